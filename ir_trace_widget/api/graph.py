"""One function's dataflow or control flow."""

from collections import Counter
from copy import copy
from pathlib import Path
from typing import Literal

from ir_trace_widget.api.diff import diff_of
from ir_trace_widget.api.lookup import function_key
from ir_trace_widget.api.step import Step, record_of, steps_of
from ir_trace_widget.api.view import Scene, View, store_of, table_of
from ir_trace_widget.graph.cards import presented
from ir_trace_widget.graph.control import control_flow
from ir_trace_widget.graph.dataflow import dataflow
from ir_trace_widget.graph.dot import check_drawing, dot_text, svg_text
from ir_trace_widget.graph.model import Cluster, Edge, Node, ir_text, main_function, read_function
from ir_trace_widget.graph.presentation import SvgGraphPresentation
from ir_trace_widget.model.errors import TraceError
from ir_trace_widget.model.steps import Side, TraceRecord, check_side
from ir_trace_widget.report.stored import Json
from ir_trace_widget.report.table import Table
from ir_trace_widget.store import Store
from ir_trace_widget.support.files import PathLike, write_atomically
from ir_trace_widget.support.wording import counted

Flow = Literal["data", "control"]
_PAGE_SUFFIXES = (".html", ".htm")


class Graph(View):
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
        build = dataflow if flow == "data" else control_flow
        self._network = build(read_function(parser, module, key))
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

    def around(self, value: str | int, depth: int = 2) -> "Graph":
        """The producers and consumers, up to `depth` edges away, of a named value or a line."""
        if depth < 1:
            raise ValueError(f"depth must be at least 1, got {depth}")
        spellings = {value, f"%{value}"} if isinstance(value, str) else {value}
        centres = [
            node
            for node in self._network.nodes
            if spellings & {node.line, node.detail, *node.name.split(", ")}
        ]
        if not centres:
            where = "is named" if isinstance(value, str) else "starts on line"
            raise ValueError(f"no node of {self.function} {where} {value!r}")
        part = copy(self)
        part._network = self._network.around([node.id for node in centres], depth)
        part._centre, part._depth = centres[0], depth
        return part

    def diff(self) -> "GraphDiff":
        """What the pass did to this function, as one picture in the viewer."""
        return GraphDiff(self)

    def _shown(self) -> Store:
        """The step's trace, or a copy of it that carries this graph's presentation."""
        store, unit = store_of(self._step), self._network.function.unit
        data: Json = {}
        if self._presentation:
            data = presented(store.analyzer.parser, store.record.steps, unit, self._presentation)
        if not data and "graph" not in store.record.attachments:
            return store
        return store.with_attachment("graph", data)

    def to_dot(self) -> str:
        return dot_text(self._network, self._presentation, self._direction)

    def to_svg(self) -> str:
        """Needs the `svg` extra."""
        return svg_text(self._network, self._presentation, self._direction)

    def save(self, path: PathLike, *, graphs: bool = True) -> Path:
        """Write `.svg`, `.dot` or `.html`, as the name says."""
        suffix = Path(path).suffix.lower()
        if suffix in _PAGE_SUFFIXES:
            return super().save(path, graphs=graphs)
        if suffix not in (".svg", ".dot", ".gv"):
            raise ValueError(f"a graph is saved as .svg, .dot or .html, got {str(path)!r}")
        return write_atomically(path, self.to_svg() if suffix == ".svg" else self.to_dot())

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
        return f"{self.function} {self._side} step {record_of(self._step).label}: {counts}"

    def _table(self) -> Table:
        counts = Counter(node.opcode for node in self._network.nodes).most_common()
        return Table(f"Graph of {self._headline()}", ("nodes", "opcode"), [c[::-1] for c in counts])

    def __repr__(self) -> str:
        return f"<Graph of {self._headline()}>"


class GraphDiff(View):
    """From `Graph.diff`. Its `save` writes a page, whose viewer can download the SVG."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph

    def save(self, path: PathLike, *, graphs: bool = True) -> Path:
        if Path(path).suffix.lower() not in _PAGE_SUFFIXES:
            raise ValueError(f"a graph diff is saved as .html, got {str(path)!r}")
        return super().save(path, graphs=graphs)

    def _scene(self) -> Scene:
        return self._graph._scene(shows_changes=True)

    def _table(self) -> Table:
        step = self._graph._step
        return table_of(diff_of(store_of(step), step, function=self._graph.function))

    def __repr__(self) -> str:
        return f"<GraphDiff of {self._graph.function} in step {record_of(self._graph._step).label}>"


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
        units = parser.module(record_of(step).compared[1]).functions.values()
        named = [u for u in units if not function or f".{u.name}".endswith(f".{function}")]
        if any(parser.statements(unit).owners for unit in named):
            return step
    return steps[-1]
