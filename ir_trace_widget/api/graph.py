"""One function's dataflow or control flow."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import cached_property, partial
from itertools import permutations
from pathlib import Path
from typing import Literal, get_args

from ir_trace_widget.analysis.changes import listed_names
from ir_trace_widget.api.diff import diff_of
from ir_trace_widget.api.lookup import function_key
from ir_trace_widget.api.step import Step, StepLike, find_step, index_of, record_of, steps_of
from ir_trace_widget.api.view import Scene, View, chosen_ignore, store_of, table_of
from ir_trace_widget.graph.cards import presented
from ir_trace_widget.graph.changes import Changes, Status, counterpart, graph_of_changes
from ir_trace_widget.graph.control import control_flow
from ir_trace_widget.graph.dot import (
    Drawing,
    check_drawing,
    dot_text,
    drawing_of,
    drawing_of_changes,
    svg_text,
)
from ir_trace_widget.graph.inlining import with_bodies
from ir_trace_widget.graph.model import (
    Cluster,
    Edge,
    Network,
    Node,
    find_function,
    ir_text,
    main_function,
    near,
    read_function,
)
from ir_trace_widget.graph.presentation import SvgGraphPresentation
from ir_trace_widget.model.errors import TraceError
from ir_trace_widget.model.statements import Module
from ir_trace_widget.model.steps import Side, TraceRecord, check_side
from ir_trace_widget.model.symbols import names_of, readable
from ir_trace_widget.parser import Parser
from ir_trace_widget.report.stored import Json
from ir_trace_widget.report.table import Table
from ir_trace_widget.store import Store
from ir_trace_widget.support.files import PathLike, writable_path, write_atomically
from ir_trace_widget.support.wording import counted

Flow = Literal["data", "control"]
_PAGE_SUFFIXES = (".html", ".htm")


class _Drawn(View):
    """What is saved as a picture, too."""

    _direction: str

    @abstractmethod
    def _drawing(self) -> Drawing: ...

    def to_dot(self) -> str:
        return dot_text(self._drawing(), self._direction)

    def to_svg(self) -> str:
        """Needs the `svg` extra."""
        return svg_text(self._drawing(), self._direction)

    def save(self, path: PathLike, *, graphs: bool = True) -> Path:
        """Write `.svg`, `.dot` or `.html`, as the name says."""
        suffix = checked_suffix(path)
        if suffix in _PAGE_SUFFIXES:
            return super().save(path, graphs=graphs)
        target = writable_path(path)
        return write_atomically(target, self.to_svg() if suffix == ".svg" else self.to_dot())


def checked_suffix(path: PathLike) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in (".svg", ".dot", ".gv", *_PAGE_SUFFIXES):
        raise ValueError(f"a graph is saved as .svg, .dot or .html, got {str(path)!r}")
    return suffix


class Graph(_Drawn):
    """From `Trace.graph`, or from IR text or a compiler's module."""

    def __init__(
        self,
        ir: object,
        function: str | None = None,
        *,
        language: str | None = None,
        flow: Flow = "data",
        presentation: SvgGraphPresentation | None = None,
        rank_direction: str = "TB",
    ) -> None:
        store = Store(TraceRecord("Graph", ()))
        step = Step(store, store.put_text("input", ir_text(ir), language, None))
        self._build(step, function, "after", flow, presentation, rank_direction)

    def _build(
        self,
        step: Step,
        function: str | None,
        side: Side,
        flow: Flow,
        presentation: SvgGraphPresentation | None,
        direction: str,
    ) -> None:
        check_drawing(presentation, direction)
        check_side(side)
        if flow not in ("data", "control"):
            raise ValueError(f"flow is 'data' or 'control', got {flow!r}")
        if record_of(step).missing == side:
            raise TraceError(
                f"the dump has no text {side} step {record_of(step).label}; try its other side"
            )
        parser = store_of(step).analyzer.parser
        module = parser.module(getattr(step, side))
        if function is not None:
            key = function_key(module.functions, function)
        else:
            key = step.scope if step.scope in module.functions else main_function(module)
        self._network = _network_of(parser, module, key, flow)
        if flow == "control" and not self._network.nodes:
            raise TraceError(f"function {key} has no branches between blocks; draw its dataflow")
        self._step, self._presentation = step, presentation
        self._side, self._flow, self._direction = side, flow, direction
        self._centre: Node | None = None
        self._depth = 0

    @property
    def function(self) -> str:
        return self._network.function.unit.name

    @property
    def nodes(self) -> list[Node]:
        return list(self._network.nodes)

    @property
    def edges(self) -> list[Edge]:
        """`source` and `target` are positions in `nodes`. A value used twice has two."""
        return list(self._network.edges)

    @property
    def clusters(self) -> list[Cluster]:
        return list(self._network.clusters)

    @property
    def notes(self) -> tuple[str, ...]:
        """Where the graph had to fall back to something simpler, and why."""
        return self._network.notes

    def around(self, value: str | int, depth: int = 2) -> "Graph":
        """The producers and consumers, up to `depth` edges away, of a named value or a line."""
        if depth < 1:
            raise ValueError(f"depth must be at least 1, got {depth}")
        spellings = {value, f"%{value}"} if isinstance(value, str) else {value}
        centres = [
            node
            for node in self._network.nodes
            if spellings & {node.line, node.detail, *node.name.split(", ")}
            or value in names_of(node.detail.removeprefix("@"))
        ]
        if not centres:
            where = "is named" if isinstance(value, str) else "starts on line"
            raise ValueError(f"no node of {self.function} {where} {value!r}")
        part = copy(self)
        part._network = self._network.only(
            near(self._network.edges, [node.id for node in centres], depth)
        )
        part._centre, part._depth = centres[0], depth
        return part

    def diff(
        self, *, to: StepLike | None = None, ignore: Iterable[str] | None = None
    ) -> "GraphDiff":
        """What the pass, or the passes from it up to `to`, did to this function, as one picture.

        By default, the changes that the viewer starts by hiding do not count.
        """
        return GraphDiff(self, to=to, ignore=ignore)

    def _shown(self) -> Store:
        """The step's trace, or a copy of it that carries this graph's presentation."""
        store, unit = store_of(self._step), self._network.function.unit
        data: Json = {}
        if self._presentation:
            data = presented(store.analyzer.parser, store.record.steps, unit, self._presentation)
        if not data and "graph" not in store.record.attachments:
            return store
        return store.with_attachment("graph", data)

    def _drawing(self) -> Drawing:
        return drawing_of(self._network, self._presentation)

    def _scene(self, *, shows_changes: bool = False) -> Scene:
        state: Json = {"step": self._step.number, "view": "graph", "function": self.function}
        if centre := self._centre:
            state["selection"] = {"side": self._side, "line": centre.line, "value": centre.name}
        state["graph"] = {
            "side": "changes" if shows_changes else self._side,
            "flow": self._flow,
            "direction": self._direction,
            "depth": self._depth,
        }
        return Scene(self._shown(), state)

    def _headline(self) -> str:
        nodes, edges = len(self._network.nodes), len(self._network.edges)
        counts = f"{counted(nodes, 'node')}, {counted(edges, 'edge')}"
        return (
            f"{readable(self.function)} {self._side} step {record_of(self._step).label}: {counts}"
        )

    def _table(self) -> Table:
        counts = Counter(node.opcode for node in self._network.nodes).most_common()
        caption = ". ".join([f"Graph of {self._headline()}", *self.notes])
        return Table(caption, ("nodes", "opcode"), [each[::-1] for each in counts])

    def __repr__(self) -> str:
        return f"<Graph of {self._headline()}>"


class GraphDiff(_Drawn):
    """The graphs before and after a pass as one. Get one from `Graph.diff`."""

    def __init__(
        self, graph: Graph, *, to: StepLike | None = None, ignore: Iterable[str] | None = None
    ) -> None:
        self._graph, self._direction, self._first = graph, graph._direction, graph._step
        self._store = store = store_of(self._first)
        self._last = self._first if to is None else find_step(store, to, graph.function)
        self._ignored = chosen_ignore(record_of(self._last), ignore)
        self._state: Json = {} if ignore is None else {"ignore": listed_names(self._ignored)}
        self._label = f"step {record_of(self._first).label}"
        if self._last != self._first:
            self._state["to"] = self._last.number
            self._label = f"steps {record_of(self._first).label} to {record_of(self._last).label}"
        self._subject = f"{readable(graph.function)} in {self._label}"
        self._pairing = store.pairing(index_of(self._first), index_of(self._last))

    @property
    def added(self) -> list[Node]:
        return self._having("added")

    @property
    def removed(self) -> list[Node]:
        """Their lines are in the text before."""
        return self._having("removed")

    @property
    def changed(self) -> list[Node]:
        return self._having("changed")

    def _having(self, status: Status) -> list[Node]:
        marked = zip(self._changes.nodes, self._changes.node_statuses, strict=True)
        return [node for node, own in marked if own == status]

    @cached_property
    def _networks(self) -> dict[Side, Network]:
        graph, pairing, parser = self._graph, self._pairing, self._store.analyzer.parser
        modules: dict[Side, Module] = {"before": pairing.before, "after": pairing.after}
        keys = dict.fromkeys(modules, graph.function)
        for side, other in permutations(modules):
            if own := find_function(parser, modules[side], graph.function):
                keys[other] = counterpart(own, side, pairing)
        absent = replace(graph._network, nodes=[], edges=[], clusters=[], notes=())
        return {
            side: _network_of(parser, module, keys[side], graph._flow)
            if keys[side] in module.functions
            else absent
            for side, module in modules.items()
        }

    @cached_property
    def _changes(self) -> Changes:
        before, after = self._networks.values()
        changes = graph_of_changes(before, after, self._pairing, self._ignored)
        if not (centre := self._graph._centre):
            return changes
        side = self._graph._side
        nodes = self._networks[side].nodes
        # At the end of a range it may have gone elsewhere in the text.
        found = [node for node in nodes if (node.line, node.name) == (centre.line, centre.name)]
        found = found or [node for node in nodes if centre.name and node.name == centre.name]
        if not found:
            raise ValueError(f"no node is named {centre.name!r} {side} {self._label}")
        centres = [changes.ids[side, node.id] for node in found]
        return changes.only(near(changes.edges, centres, self._graph._depth))

    def _drawing(self) -> Drawing:
        before, after = (
            drawing_of(at, self._graph._presentation) for at in self._networks.values()
        )
        return drawing_of_changes(self._changes, before, after, self._headline())

    def _scene(self) -> Scene:
        store, state = self._graph._scene(shows_changes=True)
        return Scene(store, state | self._state)

    def _headline(self) -> str:
        counts = Counter(self._changes.node_statuses)
        told = [f"{counts[each]:,} {each}" for each in get_args(Status) if each and counts[each]]
        return f"{self._subject}: {', '.join(told) or 'no node changed'}"

    def _table(self) -> Table:
        return table_of(diff_of(self._store, self._first, self._last, self._graph.function))

    def __repr__(self) -> str:
        return f"<GraphDiff of {self._subject}>"


def _network_of(parser: Parser, module: Module, key: str, flow: Flow) -> Network:
    function = read_function(parser, module, key)
    if flow == "control":
        return control_flow(function)
    return with_bodies(function, partial(find_function, parser, module))


def graph_of(
    step: Step,
    function: str | None,
    side: Side,
    flow: Flow,
    presentation: SvgGraphPresentation | None,
    direction: str,
) -> Graph:
    graph = Graph.__new__(Graph)
    graph._build(step, function, side, flow, presentation, direction)
    return graph


def last_drawable(store: Store, function: str | None) -> Step:
    """Pipelines end in machine code or C, which have no values, and in passes on one function."""
    parser, steps = store.analyzer.parser, steps_of(store)
    if not steps:
        raise TraceError(f"{store.record.title} has no passes, so it has no graph")
    for step in reversed(steps):
        functions = parser.module(record_of(step).compared[1]).functions
        with suppress(ValueError):
            keys = [function_key(functions, function)] if function else list(functions)
            if any(parser.statements(functions[key]).owners for key in keys):
                return step
    return steps[-1]
