"""A memory plan as plain records. Times count statements from 0, and lines count from 1."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

Role = Literal["", "input", "param", "constant", "reserved", "carried"]
ConflictKind = Literal["overlap", "past_arena", "outside_owner", "order", "over_capacity"]


class Span(NamedTuple):
    """A stretch of time in which a buffer is live. Both ends are inclusive."""

    first: int
    last: int
    is_released: bool = False
    """Whether the statement at `last` may put its result in these bytes, in place."""


class Buffer(NamedTuple):
    """One value and its bytes."""

    name: str
    offset: int
    size: int
    spans: tuple[Span, ...]
    """In order. There are several where a branch between them does not need the value."""
    line: int
    """The statement that defines it."""
    label: str = ""
    """A node's own name, or the allocation that it lies in."""
    opcode: str = ""
    type: str = ""
    role: Role = ""
    is_output: bool = False
    phase: str = ""
    owner: int | None = None
    """For a view, the place in `Plan.buffers` of the buffer whose bytes it shows."""

    @property
    def end(self) -> int:
        return self.offset + self.size

    @property
    def first(self) -> int:
        return self.spans[0].first

    @property
    def last(self) -> int:
        return self.spans[-1].last


class Unplanned(NamedTuple):
    """A value that has no address in the dump, and so counts towards no total."""

    name: str
    line: int
    label: str
    opcode: str
    type: str
    reason: str


class Conflict(NamedTuple):
    """A fault in a plan."""

    kind: ConflictKind
    message: str
    buffers: tuple[int, ...]
    """Places in `Plan.buffers`."""
    lines: tuple[int, ...]
    """The statements at fault."""
    time: int


class Claim(NamedTuple):
    """What the dump says that reuse saves, and out of how much."""

    saved_bytes: int
    unshared_bytes: int


@dataclass(frozen=True, eq=False, repr=False)
class Plan:
    """One memory space of one function."""

    function: str
    space: str
    buffers: tuple[Buffer, ...]
    unplanned: tuple[Unplanned, ...]
    conflicts: tuple[Conflict, ...]
    lines: tuple[int, ...]
    """The line of the statement that runs at each time."""
    live_bytes: tuple[int, ...]
    """How many bytes hold a live value at each time."""
    arena_bytes: int
    """The size that the dump states, or else the highest address in use."""
    unshared_bytes: int
    """What the values would take if each had bytes of its own. Views take none."""
    claim: Claim | None = None
    capacity: int | None = None
    allows_in_place: bool = False
    """Whether a statement may write its result over an operand that nothing reads later."""
    phases: tuple[str, ...] = ()
    """The compiler's label for the node that runs at each time."""
    notes: tuple[str, ...] = ()

    @property
    def peak_bytes(self) -> int:
        return max(self.live_bytes, default=0)

    @property
    def peak_time(self) -> int:
        """The first time at which the peak is reached."""
        return self.live_bytes.index(self.peak_bytes) if self.live_bytes else 0

    @property
    def saved_bytes(self) -> int:
        """What reuse saves. It is negative where gaps cost more than reuse gains."""
        return self.unshared_bytes - self.arena_bytes

    def buffer(self, name: str) -> Buffer:
        """The first buffer with this name, or else with this label."""
        found = [each for each in self.buffers if each.name == name]
        found = found or [each for each in self.buffers if name and each.label == name]
        if not found:
            raise ValueError(f"{self.function} has no buffer {name!r} in {self.space}")
        return found[0]

    def sharing(self, buffer: Buffer | str) -> list[Buffer]:
        """The other buffers, views included, that use any of this one's bytes at any time."""
        own = self.buffer(buffer) if isinstance(buffer, str) else buffer
        return [
            other
            for other in self.buffers
            if other != own and max(own.offset, other.offset) < min(own.end, other.end)
        ]


def moved_down(plan: Plan, count: int) -> Plan:
    """The plan of a function that has `count` more lines above it."""
    return replace(
        plan,
        buffers=tuple(each._replace(line=each.line + count) for each in plan.buffers),
        unplanned=tuple(each._replace(line=each.line + count) for each in plan.unplanned),
        conflicts=tuple(
            each._replace(lines=tuple(line + count for line in each.lines))
            for each in plan.conflicts
        ),
        lines=tuple(line + count for line in plan.lines),
    )
