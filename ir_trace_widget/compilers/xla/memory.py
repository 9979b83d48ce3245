"""The buffer assignment as a memory plan. Offsets, sizes and lifetimes are all XLA's own."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ir_trace_widget.languages.hlo.instructions import computations, instruction_reader
from ir_trace_widget.plugin import (
    Buffer,
    Conflict,
    Module,
    Parsed,
    Plan,
    Role,
    Side,
    Span,
    StepRecord,
    Unit,
    digest,
    past_limit,
    split_lines,
    sweep,
)

_ASSIGNMENT = "BufferAssignment:"
_N = r"(\d{1,18})"
_ALLOCATION = re.compile(rf"allocation {_N}: (?:0x\w+, )?size {_N}(.*):")
_VALUE = re.compile(
    rf" value: <\d+ ([\w.-]+)(\{{[\d,]*\}})?( \(phi\))? ?@\d+> \(size={_N},offset={_N}\): (.*)"
)
_SCHEDULED = re.compile(r" {4}\d+:([\w.-]+)")
_LIFETIME = re.compile(rf" {{4}}([\w.-]+\{{[\d,]*\}}):{_N}-{_N}")
_PEAK = re.compile(r" {2}Live ranges at \d+ \(peak\):")
_AT_PEAK = re.compile(rf" {{4}}\S+: {_N} bytes\b.*")
_HEADINGS = re.compile(r"Total bytes used: .*|HloLiveRange .*| {2}(?:InstructionS|BufferLiveR)\w+:")
_KEPT = (_ALLOCATION, _VALUE, _SCHEDULED, _LIFETIME, _PEAK, _AT_PEAK, _HEADINGS)

_KINDS: dict[str, tuple[str, Role]] = {
    ", parameter ": ("parameters", "input"),
    ", constant": ("constants", "constant"),
    ", thread-local": ("thread-local", "reserved"),
    ", maybe-live-out": ("outputs", ""),
    "": ("temporary", ""),
}
_NO_LIFETIMES = (
    "The dump has no live ranges, so every value is drawn as always live, "
    "and overlaps are not checked."
)


def unknown_line(assignment: str) -> int:
    """The first that is no allocation or value, from 1, or else 0. A plan without it would lie."""
    for number, line in enumerate(split_lines(assignment), 1):
        if _HEADINGS.fullmatch(line):
            break
        if line not in ("", _ASSIGNMENT) and not (
            _ALLOCATION.fullmatch(line) or _VALUE.fullmatch(line)
        ):
            return number
    return 0


def with_assignment(module: Sequence[str], assignment: str, live_ranges: str) -> list[str]:
    """A module, then XLA's files on its buffers, less the uses, which the module shows."""
    wanted = re.compile("|".join(each.pattern for each in _KEPT))
    added = filter(wanted.fullmatch, split_lines(assignment) + split_lines(live_ranges))
    lines = [*module, _ASSIGNMENT, *added]
    # A plan belongs to a function's text, and two modules that differ may have one entry.
    last = max((piece.stop for piece in computations(module)), default=1) - 1
    lines[last] += " // buffer assignment " + digest("\n".join(lines))[:12]
    return lines


class Allocation(NamedTuple):
    number: str
    start: int
    size: int
    kind: str
    role: Role
    is_live_out: bool
    values: list[re.Match[str]]


class XlaPlanner:
    def __init__(self, parser: Parsed, steps: Sequence[StepRecord]) -> None:
        self._parser, self._steps = parser, steps
        self._modules: dict[Unit, Module] = {}
        """By the entry computation, which holds the plan."""

    def has_addresses(self, step: StepRecord, side: Side) -> bool:
        snapshot = getattr(step, side)
        if _ASSIGNMENT not in snapshot.lines:
            return False
        module = self._parser.module(snapshot)
        self._modules.update(dict.fromkeys(list(module.functions.values())[-1:], module))
        return bool(module.functions)

    def plans(self, unit: Unit) -> tuple[Plan, ...]:
        module = self._modules.get(unit)
        return (_Assignment(module, unit).plan(),) if module else ()


class _Assignment:
    def __init__(self, module: Module, entry: Unit) -> None:
        self._name, self._text = entry.name, module.units[-1].lines
        read = instruction_reader()
        # A loop's body stands above the entry, so its lines are below 1.
        self._instructions = {
            found.name.removeprefix("%"): (line, found)
            for line, text in enumerate(module.lines(), 1 - module.start_of[entry])
            if (found := read[text])
        }
        self._schedule = [found[1] for found in self._matching(_SCHEDULED)]
        self._lifetimes = {at[1]: (int(at[2]), int(at[3])) for at in self._matching(_LIFETIME)}
        self._end = len(self._schedule)
        self._last_line = len(entry.lines)

    def _matching(self, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        return filter(None, map(pattern.fullmatch, self._text))

    def _allocations(self) -> list[Allocation]:
        allocations: list[Allocation] = []
        start = 0
        for line in self._text:
            if found := _ALLOCATION.fullmatch(line):
                number, size, flags = found[1], int(found[2]), found[3]
                kind = next(kind for flag, kind in _KINDS.items() if flag in flags)
                allocations.append(Allocation(number, start, size, *kind, "live-out" in flags, []))
                start += size
            elif allocations and (found := _VALUE.fullmatch(line)):
                allocations[-1].values.append(found)
        return allocations

    def plan(self) -> Plan:
        allocations = self._allocations()
        buffers: list[Buffer] = []
        outside: list[Conflict] = []
        for each in allocations:
            own = [self._buffer(each, value) for value in each.values]
            limit = f"end of allocation {each.number}, at a total"
            for fault in past_limit(own, each.start + each.size, "past_arena", limit):
                outside.append(fault._replace(buffers=(fault.buffers[0] + len(buffers),)))
            buffers += own
        is_timed = [_key(value) in self._lifetimes for at in allocations for value in at.values]
        live_bytes, overlaps, notes = sweep(
            buffers, self._end + 1, lambda one, other: not (is_timed[one] and is_timed[other])
        )
        return Plan(
            self._name,
            "memory",
            tuple(buffers),
            (),
            (*overlaps, *outside),
            (*map(self._line, self._schedule), self._last_line),
            live_bytes,
            sum(each.size for each in allocations),
            # A loop's own names for its arrays would need no bytes of their own.
            sum(each.size for each in buffers if each.role != "carried"),
            allows_in_place=True,
            notes=(*self._notes(allocations), *notes),
        )

    def _line(self, name: str) -> int:
        return self._instructions[name][0] if name in self._instructions else 1

    def _buffer(self, allocation: Allocation, value: re.Match[str]) -> Buffer:
        name, index, is_phi, size, offset, shape = value.groups()
        _, instruction = self._instructions.get(name, (1, None))
        first, last = self._lifetimes.get(_key(value), (0, self._end))
        last = min(last, self._end)
        first = min(first, last)
        return Buffer(
            (instruction.name if instruction else name) + (index or "").replace("{}", ""),
            allocation.start + int(offset),
            int(size),
            (Span(first, last, is_released=first < last),),
            self._line(name),
            f"allocation {allocation.number} ({allocation.kind})",
            instruction.opcode if instruction else "",
            shape,
            "carried" if is_phi else allocation.role,
            allocation.is_live_out and last == self._end and bool(self._lifetimes),
        )

    def _notes(self, allocations: list[Allocation]) -> Iterator[str]:
        sizes: Counter[str] = Counter()
        for each in allocations:
            sizes[each.kind] += each.size
        parts = ", ".join(f"{kind} {size:,}" for kind, size in sizes.most_common())
        yield f"XLA's {len(allocations):,} allocations are drawn end to end. In bytes: {parts}."
        if not self._lifetimes:
            yield _NO_LIFETIMES
        elif stated := sum(int(found[1]) for found in self._matching(_AT_PEAK)):
            yield (
                f"XLA states a peak of {stated:,} bytes. That is the sum of the values at one "
                "time that it picks, which need not be the fullest, and shared bytes count twice. "
                "Values with no live range, such as thread-local ones, are drawn as always live."
            )


def _key(value: re.Match[str]) -> str:
    return value[1] + (value[2] or "{}")
