"""What every memory plan is checked for: live bytes, collisions, and buffers out of bounds."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ir_trace_widget.model.compiler import Memory, Planner
from ir_trace_widget.model.memory import Buffer, Conflict, ConflictKind, Plan, moved_down
from ir_trace_widget.model.snapshot import Snapshot
from ir_trace_widget.model.statements import Unit
from ir_trace_widget.model.steps import Side, StepRecord
from ir_trace_widget.parser import Parser
from ir_trace_widget.registry import compilers
from ir_trace_widget.support.memo import Memo

MAX_OVERLAPS = 500
_WORK_FLOOR, _WORK_PER_BUFFER = 1_000_000, 20

_Events = dict[int, list[int]]
MayShare = Callable[[int, int], bool]
"""Whether an earlier and a later buffer are meant to be live in the same bytes."""


class Swept(NamedTuple):
    live_bytes: tuple[int, ...]
    conflicts: list[Conflict]
    notes: tuple[str, ...]


class _Occupancy:
    """How many live buffers cover each address: `depths[i]` from `edges[i]` to the next edge."""

    def __init__(self) -> None:
        self._edges, self._depths = [-1], [0]
        self.covered = 0
        self.work = 0

    def change(self, buffer: Buffer, amount: int) -> None:
        edges, depths = self._edges, self._depths
        start, stop = self._cut(buffer.offset), self._cut(buffer.offset + buffer.size)
        self.work += stop - start
        for index in range(start, stop):
            before = depths[index]
            depths[index] = before + amount
            if not before or not depths[index]:
                self.covered += amount * (edges[index + 1] - edges[index])
        for index in (stop, start):
            if depths[index] == depths[index - 1]:
                del edges[index], depths[index]

    def is_shared(self, buffer: Buffer) -> bool:
        start = bisect_right(self._edges, buffer.offset) - 1
        return max(self._depths[start : bisect_left(self._edges, buffer.end)]) > 1

    def _cut(self, address: int) -> int:
        index = bisect_left(self._edges, address)
        if index == len(self._edges) or self._edges[index] != address:
            self._edges.insert(index, address)
            self._depths.insert(index, self._depths[index - 1])
        return index


class _Sweep:
    def __init__(self, buffers: Sequence[Buffer], may_share: MayShare | None) -> None:
        self._buffers, self._may_share = buffers, may_share
        self.occupancy = _Occupancy()
        self.overlaps: dict[tuple[int, int], int] = {}
        self._live: set[int] = set()
        self._born: _Events = defaultdict(list)
        self._resumed: _Events = defaultdict(list)
        self._released: _Events = defaultdict(list)
        self._ended: _Events = defaultdict(list)
        for index, buffer in enumerate(buffers):
            if buffer.owner is None and buffer.size:
                for place, (first, last, is_released) in enumerate(buffer.spans):
                    (self._resumed if place else self._born)[first].append(index)
                    (self._released if is_released else self._ended)[last].append(index)

    def advance(self, time: int) -> int:
        """Run one statement, which reads before it writes, and give the bytes live in it."""
        for index in self._resumed.get(time, ()):
            self.occupancy.change(self._buffers[index], 1)
            self._admit(index, time)
        born = self._born.get(time, ())
        for index in born:
            self.occupancy.change(self._buffers[index], 1)
        live_bytes = self.occupancy.covered
        self._retire(self._released.get(time, ()))
        for index in born:
            self._admit(index, time)
        self._retire(self._ended.get(time, ()))
        return live_bytes

    def _admit(self, index: int, time: int) -> None:
        own = self._buffers[index]
        if len(self.overlaps) < MAX_OVERLAPS and self.occupancy.is_shared(own):
            self.occupancy.work += len(self._live)
            for other in sorted(each for each in self._live if _shared(self._buffers[each], own)):
                pair = min(other, index), max(other, index)
                if not (self._may_share and self._may_share(*pair)):
                    self.overlaps.setdefault(pair, time)
        self._live.add(index)

    def _retire(self, indices: Sequence[int]) -> None:
        for index in indices:
            self.occupancy.change(self._buffers[index], -1)
            self._live.remove(index)


def sweep(buffers: Sequence[Buffer], duration: int, may_share: MayShare | None = None) -> Swept:
    """Pairs are looked for only where bytes are covered twice, so a sound plan costs n log n."""
    state = _Sweep(buffers, may_share)
    budget = _WORK_FLOOR + _WORK_PER_BUFFER * len(buffers)
    live_bytes, notes = [0] * duration, []
    for time in range(duration):
        if state.occupancy.work > budget:
            notes.append(f"Too many buffers overlap: nothing is counted from time {time} on.")
            break
        live_bytes[time] = state.advance(time)
    if len(state.overlaps) >= MAX_OVERLAPS:
        notes.append(f"Only the first {MAX_OVERLAPS} overlaps are listed.")
    return Swept(tuple(live_bytes), _conflicts(state.overlaps, buffers), tuple(notes))


def _shared(one: Buffer, other: Buffer) -> range:
    return range(max(one.offset, other.offset), min(one.end, other.end))


def _conflicts(overlaps: dict[tuple[int, int], int], buffers: Sequence[Buffer]) -> list[Conflict]:
    conflicts = []
    for pair, time in list(overlaps.items())[:MAX_OVERLAPS]:
        earlier, later = (buffers[index] for index in pair)
        shared = _shared(earlier, later)
        message = (
            f"{earlier.name} and {later.name} are both live "
            f"in bytes {shared.start:,} to {shared.stop:,}"
        )
        conflicts.append(Conflict("overlap", message, pair, (earlier.line, later.line), time))
    return conflicts


def views_outside_owners(buffers: Sequence[Buffer]) -> Iterator[Conflict]:
    """The views that show bytes which their owners do not have."""
    for index, view in enumerate(buffers):
        if view.owner is None:
            continue
        owner = buffers[view.owner]
        if view.offset < owner.offset or view.end > owner.end:
            message = f"view {_with_bytes(view)} lies outside its owner {_with_bytes(owner)}"
            lines = (owner.line, view.line)
            yield Conflict("outside_owner", message, (view.owner, index), lines, view.first)


def past_limit(
    buffers: Sequence[Buffer], limit: int, kind: ConflictKind, limit_name: str
) -> Iterator[Conflict]:
    """The buffers that end beyond a size."""
    for index, buffer in enumerate(buffers):
        # A view is at fault only where its owner is not.
        if buffer.end > limit and (buffer.owner is None or buffers[buffer.owner].end <= limit):
            message = f"{_with_bytes(buffer)} ends past the {limit_name} of {limit:,} bytes"
            yield Conflict(kind, message, (index,), (buffer.line,), buffer.first)


def with_capacity(plan: Plan, capacity: int | None) -> Plan:
    """In place of any that it has."""
    if capacity is None:
        return plan
    kept = (each for each in plan.conflicts if each.kind != "over_capacity")
    excess = past_limit(plan.buffers, capacity, "over_capacity", "capacity")
    return replace(plan, capacity=capacity, conflicts=(*kept, *excess))


def _with_bytes(buffer: Buffer) -> str:
    return f"{buffer.name} (bytes {buffer.offset:,} to {buffer.end:,})"


class Planners:
    """Asks the compilers whose language a snapshot is in."""

    def __init__(self, parser: Parser, steps: Sequence[StepRecord]) -> None:
        self._parser = parser
        self._planners: Memo[Memory, Planner] = Memo(lambda each: each.planner(parser, steps))
        self.known = [each.memory for each in compilers() if each.memory]

    def memory_of(self, step: StepRecord, side: Side = "after") -> Memory | None:
        """Whose addresses a side of a step has, if any."""
        language = getattr(step, side).language
        likely = (each for each in self.known if each.language == language)
        return next((at for at in likely if self._planners[at].has_addresses(step, side)), None)

    def unit_plans(self, memory: Memory, unit: Unit) -> tuple[Plan, ...]:
        return self._planners[memory].plans(unit)

    def plans(self, memory: Memory, snapshot: Snapshot) -> list[Plan]:
        """With lines counted in the whole text."""
        return [
            moved_down(plan, start)
            for unit, start in self._parser.module(snapshot).start_of.items()
            for plan in self.unit_plans(memory, unit)
        ]
