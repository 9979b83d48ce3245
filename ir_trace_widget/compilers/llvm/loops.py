"""Finding the other side of a loop pass, whose banner need not say which loop it ran on."""

import re
from heapq import nsmallest
from typing import NamedTuple

from rapidfuzz.distance import Indel

from ir_trace_widget.compilers.llvm.bodies import ControlFlow, Lines, is_number, loop_blocks
from ir_trace_widget.compilers.llvm.numbering import LineTable, Numbering, follow_debug_shift

_NUMBER = re.compile(r"(?:%|^(?=\d+:))(\d+)(?:: +)?|([!#]\d+)", re.MULTILINE)
_CANDIDATES = 8
_LEAST_SIMILARITY = 0.5


class _Loop(NamedTuple):
    header: str
    lines: Lines
    """Empty until a pass prints the loop."""
    changes_seen: int


class Match(NamedTuple):
    lines: Lines | None
    other_changes: tuple[str, ...] = ()
    """The passes that changed other loops since `lines` were printed; those may nest in this."""


class Loops:
    """One function's loops, from one dump of the whole function to the next."""

    def __init__(self, function: Lines, table: LineTable) -> None:
        self._flow = ControlFlow(function)
        self._table = table
        self._loops = [_Loop(header, (), 0) for header in self._flow.latches]
        self._by_header = {loop.header: index for index, loop in enumerate(self._loops)}
        self._current: int | None = None
        self._changes = 0
        self._last_change: dict[str, int] = {}

    def advance(self, name: str, lines: Lines) -> Match:
        """Take what a pass printed, and give the same loop as it was last known."""
        labels = [block.label for block in loop_blocks(lines)]
        header = labels[0] if labels else ""
        index = self._find(header, labels, lines)
        match = Match(None) if index is None else self._match(index, labels, lines)
        if match.lines != lines:
            self._changes += 1
            self._last_change[name] = self._changes
        loop = _Loop(header, lines, self._changes)
        if index is None or (match.lines != lines and not self._loops[index].lines):
            # This may be a new loop that only resembles the known one, so both are kept.
            index = len(self._loops)
            self._loops.append(loop)
        self._loops[index] = loop
        self._current = self._by_header[header] = index
        return match

    def _match(self, index: int, labels: list[str], lines: Lines) -> Match:
        loop, known = self._loops[index], self._text(index, labels)
        if not loop.lines and known != lines:
            (known,) = Numbering(lines, self._table).restate([(known, lines)])
        else:
            known = follow_debug_shift(known, lines, self._table)
        others = tuple(name for name, at in self._last_change.items() if at > loop.changes_seen)
        # Changes elsewhere in the function shift the numbers here.
        is_shifted = bool(others) and _renumbered(known) == _renumbered(lines)
        return Match(lines if is_shifted else known, others)

    def _text(self, index: int, order: list[str]) -> Lines:
        loop = self._loops[index]
        return loop.lines or self._flow.loop(loop.header, order)

    def _find(self, header: str, labels: list[str], lines: Lines) -> int | None:
        likely = [at for at in (self._current, self._by_header.get(header)) if at is not None]
        for index in likely:
            if self._text(index, labels) == lines:
                return index

        def distance(index: int) -> int:
            other = self._loops[index].header
            if is_number(header) and is_number(other):
                return abs(int(header) - int(other))
            return other not in labels

        outline = self._table.outline(lines)
        candidates = [*nsmallest(_CANDIDATES, range(len(self._loops)), key=distance), *likely]
        similarity = {
            index: Indel.normalized_similarity(
                self._table.outline(self._text(index, labels)), outline
            )
            for index in candidates
        }
        best = max(similarity, key=similarity.__getitem__, default=None)
        return best if best is not None and similarity[best] >= _LEAST_SIMILARITY else None


def _renumbered(lines: Lines) -> str:
    """Values, blocks and metadata numbered in order of first mention."""
    numbers: dict[str, int] = {}

    def renumber(found: re.Match[str]) -> str:
        return f"%{numbers.setdefault(found[1] or found[2], len(numbers))}"

    return _NUMBER.sub(renumber, "\n".join(lines))
