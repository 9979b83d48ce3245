"""A kernel's shared memory, from the offsets that the allocation pass leaves on operations."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import prod

from ir_trace_widget.plugin import (
    NO_PARENT,
    UNBOUND,
    Buffer,
    Kind,
    Memo,
    Parsed,
    Plan,
    Side,
    Span,
    Statements,
    StepRecord,
    Unit,
    Unplanned,
    past_limit,
    statement_texts,
    sweep,
)

_OFFSET = re.compile(r"\ballocation\.offset = (\d{1,12})")
_SIZE = re.compile(r"\ballocation\.size = (\d{1,12})")
_TOTAL = re.compile(r'\bttg\.shared"? = (\d{1,12})')
_DESCRIPTOR = re.compile(r"-> !ttg\.memdesc<((?:\d{1,9}x){1,8})(!tt\.ptr|[a-z]+(\d+)\w*)")
_PADDING = re.compile(r"(\d{1,9}):\+(\d{1,9})")
_BLOCK_ARGUMENTS = re.compile(r"\^[\w$.]+(?:\(([^:]*):)?")
_IRREGULAR = ("fp4Padded = true", "partitioned_shared")
_NO_SIZE = "The dump gives its offset, but not its size."


class SharedMemoryPlanner:
    def __init__(self, parser: Parsed, steps: Sequence[StepRecord]) -> None:
        self._parser = parser
        self._is_allocated = Memo(_is_allocated)
        self._plans = Memo(self._plan)
        self._totals: dict[Unit, int] = {}

    def has_addresses(self, step: StepRecord, side: Side) -> bool:
        snapshot = getattr(step, side)
        total = next(filter(None, map(_TOTAL.search, _module_lines(snapshot.lines))), None)
        if not total:
            return False
        units = [unit for unit in self._parser.module(snapshot).units if self._is_allocated[unit]]
        # A callee's offsets count from the scratch space of its call.
        self._totals |= {unit: int(total[1]) for unit in units if " public " in unit.lines[0]}
        return bool(units)

    def plans(self, unit: Unit) -> tuple[Plan, ...]:
        return self._plans[unit] if self._is_allocated[unit] else ()

    def _plan(self, unit: Unit) -> tuple[Plan, ...]:
        statements = self._parser.statements(unit)
        if statements.problem:
            note = f"{unit.name} does not parse, so its buffers are unknown and unchecked."
            return (Plan(unit.name, "shared", (), (), (), (1,), (0,), 0, 0, notes=(note,)),)
        return (_FunctionPlanner(unit, statements).plan(self._totals.get(unit)),)


def _module_lines(lines: Iterable[str]) -> Iterator[str]:
    """The first line that is no alias."""
    for line in lines:
        if not line.startswith(("#", "!")):
            yield line
            return


def _is_allocated(unit: Unit) -> bool:
    """Lowering to LLVM leaves some offsets behind, with nothing to tell their use."""
    is_triton = bool(unit.name) and "tt.func" in unit.lines[0]
    return is_triton and any("allocation.offset" in line for line in unit.lines)


def _size(text: str) -> int | None:
    if stated := _SIZE.search(text):
        return int(stated[1])
    found = _DESCRIPTOR.search(text)
    layout = text[found.end() :] if found else ""
    if not found or any(each in layout for each in _IRREGULAR) or "CGALayout = [[" in layout:
        return None
    count = prod(map(int, found[1].split("x")[:-1]))
    # No padding follows the last stretch.
    count += sum(
        (count - 1) // int(each) * int(pad) for each, pad in _PADDING.findall(layout) if int(each)
    )
    return count * max(int(found[3] or 64), 8) // 8


class _FunctionPlanner:
    def __init__(self, unit: Unit, statements: Statements) -> None:
        self._name, self._statements = unit.name, statements
        self._texts = statement_texts(unit.resolved, statements.starts)
        forms, parents = statements.forms, statements.parents
        self._order = [
            at for at, form in enumerate(forms) if form.kind in (Kind.OPERATION, Kind.HEADER)
        ]
        # What happens inside an operation's regions happens while it runs.
        self._outermost = list(range(len(forms)))
        self._block = [0] * len(forms)
        for index, parent in enumerate(parents):
            is_block = parent in (NO_PARENT, 0) or (
                forms[parent].kind == Kind.LABEL and not parents[parent]
            )
            self._outermost[index] = index if is_block else self._outermost[parent]
            self._block[index] = max(parent, 0) if is_block else self._block[parent]
        self._ends = {owner: index for index, owner in enumerate(self._outermost)}
        self._readers: defaultdict[int, list[int]] = defaultdict(list)
        self._predecessors: defaultdict[int, list[int]] = defaultdict(list)
        self._passed_to: defaultdict[int, list[int]] = defaultdict(list)
        self._members: defaultdict[int, list[int]] = defaultdict(list)
        for index in self._order:
            self._members[self._block[index]].append(index)
            self._link(index)

    def _link(self, index: int) -> None:
        statements = self._statements
        parameter = None
        sizes = iter(_BLOCK_ARGUMENTS.findall(self._texts[index]))
        remaining = 0
        for value in statements.reads[index]:
            if value == UNBOUND:
                continue
            owner = statements.owners[value]
            if (
                statements.forms[owner].kind == Kind.LABEL
                and statements.first_values[owner] == value
            ):
                self._predecessors[owner].append(self._block[index])
                parameter, remaining = value + 1, next(sizes, "").count("%")
                continue
            self._readers[value].append(index)
            if parameter is not None and remaining:
                self._passed_to[value].append(parameter)
                parameter, remaining = parameter + 1, remaining - 1

    def plan(self, total: int | None) -> Plan:
        statements = self._statements
        times = {index: time for time, index in enumerate(self._order)}
        buffers, unplanned = [], []
        for index, text in enumerate(self._texts):
            if not (offset := _OFFSET.search(text)):
                continue
            # An operation with regions has its attributes after them.
            owner = (
                statements.parents[index] if statements.forms[index].kind == Kind.CLOSER else index
            )
            form, line = statements.forms[owner], statements.starts[owner] + 1
            if owner not in times:
                continue
            is_scratch = not form.opcode.endswith("local_alloc")
            name = form.defs[0] if form.defs else f"{form.opcode} on line {line}"
            label = "scratch" if is_scratch else ""
            shape = None if is_scratch else _DESCRIPTOR.search(text)
            kind = shape[1] + shape[2] if shape else ""
            if (size := _size(text)) is None:
                unplanned.append(Unplanned(name, line, label, form.opcode, kind, _NO_SIZE))
                continue
            live = [owner] if is_scratch else self._live(owner)
            spans = _spans(sorted(times[each] for each in live if each in times))
            buffers.append(
                Buffer(name, int(offset[1]), size, spans, line, label, form.opcode, kind)
            )
        swept = sweep(buffers, len(self._order))
        arena = total if total is not None else max((each.end for each in buffers), default=0)
        return Plan(
            self._name,
            "shared",
            tuple(buffers),
            tuple(unplanned),
            (*swept.conflicts, *past_limit(buffers, arena, "past_arena", "ttg.shared")),
            tuple(statements.starts[index] + 1 for index in self._order),
            swept.live_bytes,
            arena,
            sum(each.size for each in buffers),
            notes=swept.notes,
        )

    def _live(self, allocation: int) -> set[int]:
        """The statements at which the buffer, or any descriptor made from it, is still needed."""
        statements = self._statements
        live = {allocation}
        pending = [statements.first_values[allocation]] if statements.forms[allocation].defs else []
        seen = set(pending)
        while pending:
            value = pending.pop()
            live |= self._live_range(value)
            derived = list(self._passed_to[value])
            for reader in self._readers[value]:
                if _gives_descriptor(statements.forms[reader].opcode):
                    derived += range(*statements.first_values[reader : reader + 2])
            pending += [each for each in derived if each not in seen]
            seen.update(derived)
        return live

    def _live_range(self, value: int) -> set[int]:
        if value >= len(self._statements.owners):
            return set()
        definer = self._statements.owners[value]
        is_argument = self._statements.forms[definer].kind == Kind.LABEL
        home = (
            definer
            if is_argument and not self._statements.parents[definer]
            else self._block[definer]
        )
        stops: dict[int, int] = {}
        pending = []
        for reader in self._readers[value]:
            is_beside = self._outermost[reader] == self._outermost[definer]
            stop = reader if is_beside else self._ends[self._outermost[reader]]
            pending.append((self._block[reader], stop))
        while pending:
            block, stop = pending.pop()
            if block not in stops and block != home:
                pending += [(each, len(self._block)) for each in self._predecessors[block]]
            stops[block] = max(stop, stops.get(block, 0))
        return {
            index
            for block, stop in stops.items()
            for index in self._members[block]
            if index <= stop and (block != home or index >= definer)
        }


def _gives_descriptor(opcode: str) -> bool:
    return "memdesc_" in opcode or opcode == "arith.select"


def _spans(times: Sequence[int]) -> tuple[Span, ...]:
    spans: list[Span] = []
    for time in times:
        if spans and spans[-1].last == time - 1:
            spans[-1] = spans[-1]._replace(last=time)
        else:
            spans.append(Span(time, time))
    return tuple(spans)
