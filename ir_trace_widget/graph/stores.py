"""Which writes can reach a statement. Mirrored by the viewer's stores.ts."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ir_trace_widget.graph.control import back_branches, find_branches, targets_of
from ir_trace_widget.graph.outline import Outline
from ir_trace_widget.model.statements import Kind

TEXT_ORDER = (
    "Memory edges follow the order of the text: this function has too many paths to follow."
)
_WORK_FLOOR, _WORK_PER_STATEMENT = 500_000, 50
_WORK_PER_EDGE = 10


class Reach(NamedTuple):
    writers: list[tuple[int, bool]]
    """Each statement, and whether it comes only round a loop."""
    is_fresh: bool
    """Whether some path from the buffer's definition has no write on it."""


def reaching_stores(
    outline: Outline, writes: Mapping[int, list[int]], uses: list[tuple[int, int]]
) -> tuple[list[Reach], bool]:
    """For each buffer and statement in `uses`, and whether control flow could be followed.

    `writes` gives each buffer's writers in order.
    """
    if not uses:
        return [], True
    search = _Search(_Paths(outline), outline.function.statements.owners, writes)
    found, budget = [], _WORK_FLOOR + _WORK_PER_STATEMENT * len(outline.node_of)
    for buffer, reader in uses:
        found.append(search.reach(buffer, reader))
        if search.work > budget:
            earlier = (_last_before(writes[buffer], reader) for buffer, reader in uses)
            return [Reach(each, not each) for each in earlier], False
    return found, True


def _last_before(statements: list[int], reader: int) -> list[tuple[int, bool]]:
    place = bisect_left(statements, reader)
    return [(statements[place - 1], False)] if place else []


@dataclass
class _Scope:
    """An operation with regions."""

    statement: int
    head: int
    """The stretch that leads into each of them."""
    exits: list[int] = field(default_factory=list)
    regions: int = 1


class _Paths:
    """A function as stretches of statements that run straight through."""

    def __init__(self, outline: Outline) -> None:
        self._outline, self._function = outline, outline.function
        statements = self._function.statements
        self.before: list[list[tuple[int, bool]]] = [[]]
        """Each stretch's predecessors, and whether the way from one closes a loop."""
        self.stretch_of = [0] * len(statements.forms)
        self._scopes: list[_Scope] = []
        branches: list[tuple[int, int]] = []
        previous = -1
        for index, form in enumerate(statements.forms):
            if form.kind >= Kind.TEXT:
                continue
            closed = None
            while self._scopes and outline.ends[self._scopes[-1].statement] < index:
                closed = self._close()
            if form.kind == Kind.LABEL:
                self._add_label(index, previous)
            self.stretch_of[index] = self._current
            if form.kind == Kind.OPERATION:
                self._add_operation(index, closed)
                branches += [(index, label) for label in targets_of(self._function, index)]
            elif form.kind == Kind.CLOSER and outline.ends[index] > index and self._scopes:
                self._add_region(self._scopes[-1])
            previous = index
        while self._scopes:
            self._close()
        back = back_branches(find_branches(self._function))
        for index, label in branches:
            is_back = (statements.parents[index], label) in back
            self.before[self.stretch_of[label]].append((self.stretch_of[index], is_back))

    @property
    def _current(self) -> int:
        return len(self.before) - 1

    def _begin(self, after: Iterable[int] = ()) -> int:
        self.before.append([(each, False) for each in after])
        return self._current

    def _add_label(self, index: int, previous: int) -> None:
        function = self._function
        if previous == function.statements.parents[index]:
            self._begin([self._current])
            return
        has_branched = previous >= 0 and bool(targets_of(function, previous))
        has_ended = function.rules.has_terminators or "output" in function.parts(max(previous, 0))
        if has_ended and not has_branched and self._scopes:
            self._scopes[-1].exits.append(self._current)
        self._begin([] if has_branched or has_ended else [self._current])

    def _add_operation(self, index: int, closed: _Scope | None) -> None:
        function, exits = self._function, []
        opcode, parts = function.statements.forms[index].opcode, function.parts(index)
        is_later_arm = "arm" in parts and opcode != "if"
        if is_later_arm and closed and "arm" in function.parts(closed.statement):
            self.stretch_of[index], exits = self._begin([closed.head]), closed.exits
        if self._outline.ends[index] > index:
            head = self._begin([self._current])
            self._scopes.append(_Scope(index, head, exits))
            self._begin([head])
        elif opcode in ("break", "continue"):
            loops = (each for each in self._scopes[::-1] if self._is_loop(each))
            if (loop := next(loops, None)) and opcode == "break":
                loop.exits.append(self._current)
            elif loop:
                self.before[loop.head].append((self._current, True))
            self._begin()
        elif "output" in parts and self._outline.is_indented:
            # Elsewhere, a return inside a region leaves that region alone.
            self._begin()

    def _is_loop(self, scope: _Scope) -> bool:
        return "loop" in self._function.parts(scope.statement)

    def _add_region(self, scope: _Scope) -> None:
        """A loop's regions run in turn, and of any other operation's, one runs."""
        scope.exits.append(self._current)
        scope.regions += 1
        self._begin([self._current if self._is_loop(scope) else scope.head])

    def _close(self) -> _Scope:
        scope = self._scopes.pop()
        parts = self._function.parts(scope.statement)
        if "loop" in parts:
            self.before[scope.head].append((self._current, True))
        else:
            scope.exits.append(self._current)
        if "arm" in parts:
            may_skip = self._function.statements.forms[scope.statement].opcode != "else"
        else:
            may_skip = scope.regions == 1 and bool(parts & {"loop", "conditional"})
        self._begin([*scope.exits, *[scope.head] * may_skip])
        return scope


class _Search:
    """Backwards from a reader. A buffer's definition ends a path as a write does."""

    def __init__(self, paths: _Paths, owners: list[int], writes: Mapping[int, list[int]]) -> None:
        self._paths, self._owners = paths, owners
        self.work = 0
        self._stops: dict[tuple[int, int], list[int]] = {}
        """By buffer and stretch, in order."""
        for buffer, writers in writes.items():
            for index in sorted({owners[buffer], *writers}):
                self._stops.setdefault((buffer, paths.stretch_of[index]), []).append(index)
        self._known: dict[tuple[int, int], list[tuple[int, bool]]] = {}

    def reach(self, buffer: int, reader: int) -> Reach:
        key = buffer, self._paths.stretch_of[reader]
        found = _last_before(self._stops.get(key, []), reader)
        if not found:
            if key not in self._known:
                self._known[key] = self._walk(*key)
            found = self._known[key]
        self.work += _WORK_PER_EDGE * len(found)
        writers = [
            (index, is_round and index > reader)
            for index, is_round in found
            if index not in (reader, self._owners[buffer])
        ]
        return Reach(writers, not writers or any(at == self._owners[buffer] for at, _ in found))

    def _walk(self, buffer: int, start: int) -> list[tuple[int, bool]]:
        """All that is reached without going round a loop comes first."""
        found, seen = [], set()
        pending: tuple[list[int], list[int]] = ([], [])
        for stretch, is_back in self._paths.before[start]:
            pending[is_back].append(stretch)
        for is_round in (False, True):
            while pending[is_round]:
                stretch = pending[is_round].pop()
                self.work += 1
                if stretch in seen:
                    continue
                seen.add(stretch)
                if stops := self._stops.get((buffer, stretch)):
                    found.append((stops[-1], is_round))
                    continue
                for earlier, is_back in self._paths.before[stretch]:
                    pending[is_round or is_back].append(earlier)
        return sorted(found)
