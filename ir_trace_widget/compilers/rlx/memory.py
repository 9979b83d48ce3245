"""The memory plan of an LIR dump. No dump prints lifetimes, so they come from the edges."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from math import prod

from ir_trace_widget.compilers.rlx.printed import Printed, has_arena, printed_in, type_of
from ir_trace_widget.languages.rlx.nodes import Node
from ir_trace_widget.plugin import (
    Buffer,
    Conflict,
    Parsed,
    Plan,
    Role,
    Side,
    Span,
    StepRecord,
    Unit,
    Unplanned,
    past_limit,
    sweep,
    views_outside_owners,
)

HELD_THROUGHOUT: dict[str, Role] = {"Input": "input", "Param": "param", "Constant": "constant"}
_BITS = re.compile(r"\d{1,3}")


class Lifetimes:
    def __init__(self, printed: Printed) -> None:
        self._printed = printed
        self.schedule = printed.schedule()
        self.times = {node: time for time, node in enumerate(self.schedule)}
        self.roots = self._find_roots()
        """The owner of each view."""
        self._deaths = self._find_deaths()

    def span(self, name: str) -> Span:
        if self._printed.nodes[name].kind in HELD_THROUGHOUT:
            return Span(0, len(self.schedule))
        return Span(self.times[name], self._deaths[name])

    def _find_roots(self) -> dict[str, str]:
        nodes, rows = self._printed.nodes, self._printed.rows
        roots: dict[str, str] = {}
        for name in self.schedule:
            source = rows[name].root if name in rows else _viewed(nodes[name], nodes)
            if source and source != name:
                roots[name] = roots.get(source, source)
        return roots

    def _find_deaths(self) -> dict[str, int]:
        deaths = dict(self.times)
        reads = [(self.times[name], node.operands) for name, node in self._printed.nodes.items()]
        for time, operands in (*reads, (len(self.schedule), self._printed.outputs)):
            for operand in operands:
                for held in (operand, self.roots.get(operand, operand)):
                    deaths[held] = max(deaths.get(held, 0), time)
        return deaths


class Demand:
    """What a graph needs by its shapes alone, so that one with no plan can be weighed too."""

    def __init__(self, printed: Printed) -> None:
        lifetimes = Lifetimes(Printed(printed.nodes, outputs=printed.outputs))
        self.sizes = {
            name: 0 if name in lifetimes.roots else _size(node)
            for name, node in printed.nodes.items()
        }
        """A view takes nothing. A dynamic shape has None, and is left out of the peak."""
        spans = {name: lifetimes.span(name) for name in self.sizes}
        changes = [0] * (len(spans) + 2)
        for name, span in spans.items():
            changes[span.first] += self.sizes[name] or 0
            changes[span.last + 1] -= self.sizes[name] or 0
        live_bytes = list(accumulate(changes))
        self.peak_bytes = max(live_bytes)
        peak = live_bytes.index(self.peak_bytes)
        self.at_peak = {name for name, span in spans.items() if span.first <= peak <= span.last}

    def total(self, nodes: Iterable[Node]) -> int | None:
        sizes = [self.sizes[node.name] for node in nodes]
        return None if None in sizes else sum(filter(None, sizes))


def _size(node: Node) -> int | None:
    if not all(extent.isdecimal() and len(extent) < 20 for extent in node.dimensions):
        return None
    bits = _BITS.search(node.dtype)
    return prod(map(int, node.dimensions)) * (int(bits[0]) if bits else 8) // 8


def _viewed(node: Node, nodes: dict[str, Node]) -> str:
    """The operand that a node with no row is a view of, by the planner's own rule."""
    source = nodes.get(node.operands[0]) if node.operands else None
    if source and (
        node.kind == "Reshape"
        or node.operation.startswith("narrow(0,")
        or (node.kind == "Cast" and node.dtype == source.dtype)
    ):
        return source.name
    return ""


_SPACE = "arena"
_NO_LIFETIMES = (
    "The graph is missing or cut off, so lifetimes are unknown: every buffer is drawn as "
    "always live, and overlaps are not checked. Open a whole LIR dump to see them."
)


class RlxPlanner:
    def __init__(self, parser: Parsed, _steps: Sequence[StepRecord]) -> None:
        self._parser = parser

    def has_addresses(self, step: StepRecord, side: Side) -> bool:
        return any(has_arena(unit.lines) for unit in self._parser.module(getattr(step, side)).units)

    def plans(self, unit: Unit) -> tuple[Plan, ...]:
        return (LirPlanner(unit.name, printed_in(unit)).plan(),) if has_arena(unit.lines) else ()


class LirPlanner:
    def __init__(self, name: str, printed: Printed) -> None:
        self._name, self._printed = name, printed
        self._lifetimes = lifetimes = Lifetimes(printed)
        self._schedule, self._times, self._roots = (
            lifetimes.schedule,
            lifetimes.times,
            lifetimes.roots,
        )
        self._has_graph = printed.rows.keys() <= printed.nodes.keys()
        self._outputs = set(printed.outputs)
        # Rows at one offset are printed in any order, so the schedule decides.
        planned = [node for node in self._schedule if node in printed.rows]
        self._places = {node: place for place, node in enumerate(planned)}

    def plan(self) -> Plan:
        printed = self._printed
        buffers = tuple(self._buffer(name) for name in self._places)
        lines = [self._line(name) for name in self._schedule]
        lines.append(printed.return_line or max(lines, default=1))
        live_bytes, overlaps, notes = sweep(
            buffers, len(lines), None if self._has_graph else lambda *_: True
        )
        phases = tuple(printed.phases.get(name, "") for name in self._schedule)
        arena = printed.arena_bytes or 0
        outside = (
            *past_limit(buffers, arena, "past_arena", "arena"),
            *views_outside_owners(buffers),
        )
        return Plan(
            self._name,
            _SPACE,
            buffers,
            tuple(self._unplanned()),
            (*overlaps, *outside, *self._read_too_early()),
            tuple(lines),
            live_bytes,
            arena,
            sum(each.size for each in buffers if not printed.rows[each.name].root),
            printed.claim,
            phases=phases if any(phases) else (),
            notes=notes if self._has_graph else (_NO_LIFETIMES,),
        )

    def _line(self, name: str) -> int:
        return self._printed.lines.get(name) or self._printed.rows[name].line

    def _buffer(self, name: str) -> Buffer:
        row, node = self._printed.rows[name], self._printed.nodes.get(name)
        return Buffer(
            name,
            row.offset,
            row.size,
            (self._lifetimes.span(name) if self._has_graph else Span(0, len(self._schedule)),),
            self._line(name),
            node.label if node else "",
            node.kind if node else "",
            type_of(node) if node else "",
            HELD_THROUGHOUT.get(node.kind, "") if node else "",
            name in self._outputs,
            self._printed.phases.get(name, ""),
            self._places.get(self._roots.get(name, "")),
        )

    def _unplanned(self) -> Iterator[Unplanned]:
        for name, node in self._printed.nodes.items():
            if name in self._places:
                continue
            if any(extent.startswith("?") for extent in node.dimensions):
                reason = "dynamic shape"
            elif "0" in node.dimensions:
                reason = "empty shape"
            elif name in self._roots:
                reason = f"view of {self._roots[name]}"
            else:
                reason = "planned elsewhere" if node.kind == "Param" else "no row in the plan"
            yield Unplanned(name, self._line(name), node.label, node.kind, type_of(node), reason)

    def _read_too_early(self) -> Iterator[Conflict]:
        for name, node in self._printed.nodes.items():
            time = self._times[name]
            for operand in dict.fromkeys(node.operands):
                if self._times.get(operand, -1) >= time:
                    message = f"{name} runs before its operand {operand} is computed"
                    pair = operand, name
                    places = tuple(self._places[each] for each in pair if each in self._places)
                    yield Conflict("order", message, places, tuple(map(self._line, pair)), time)
