"""Finding the loop that a loop pass printed among those of its function."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from heapq import nlargest
from typing import NamedTuple

from rapidfuzz.distance import Indel

from ir_trace_widget.compilers.llvm.bodies import Block, Lines, is_number, split_blocks
from ir_trace_widget.compilers.llvm.numbering import outline, sketch
from ir_trace_widget.languages.llvm.lexing import EXITS, LOOP, PREHEADER

_CANDIDATES = 8
_PLACE_WEIGHT = 0.25
LEAST_SIMILARITY = 0.4
_FLAG = "nuw|nsw|inbounds|nneg|samesign|exact|disjoint"
_FLAGS, _SKETCHED_FLAGS = re.compile(rf" (?:{_FLAG})\b"), re.compile(_FLAG.encode())


class ControlFlow:
    """A function's blocks by label, and its loops by header."""

    def __init__(self, lines: Lines, blocks: Sequence[Block] = ()) -> None:
        """`blocks` are those of the lines, if they are known."""
        self.lines = lines
        self.by_label = {block.label: block for block in blocks or split_blocks(lines)}
        self._predecessors: dict[str, list[str]] = {label: [] for label in self.by_label}
        self._finished: dict[str, int] = {}
        self.latches: dict[str, list[str]] = {}
        entered: set[str] = set()
        # From every block, as an earlier splice may have left a branch that leads nowhere.
        for label in self.by_label:
            if label not in entered:
                self._search_from(label, entered)

    def _search_from(self, first: str, entered: set[str]) -> None:
        stack = [(first, self._successors(first))]
        entered.add(first)
        while stack:
            label, successors = stack[-1]
            for successor in successors:
                self._predecessors[successor].append(label)
                if successor not in entered:
                    entered.add(successor)
                    stack.append((successor, self._successors(successor)))
                    break
                if successor not in self._finished:
                    self.latches.setdefault(successor, []).append(label)
            else:
                self._finished[stack.pop()[0]] = len(self._finished)

    def _successors(self, label: str) -> Iterator[str]:
        return (each for each in self.by_label[label].successors if each in self.by_label)

    def entries(self, header: str) -> list[str]:
        return [label for label in self._predecessors[header] if label not in self.latches[header]]

    def members(self, header: str) -> set[str]:
        members, waiting = {header}, list(self.latches[header])
        while waiting:
            label = waiting.pop()
            if label not in members and self._finished[label] < self._finished[header]:
                members.add(label)
                waiting += self._predecessors[label]
        return members

    def loop(self, header: str, order: Sequence[str]) -> tuple[str, ...]:
        """The loop's lines, with its blocks in the order of another dump's, where that fits."""
        members, inside = self.members(header), list(order)
        if len(order) == len(members) and all(map(is_number, [*order, *members])):
            # Numbers shift, but they rise through the function.
            shifted = dict(zip(sorted(order, key=int), sorted(members, key=int), strict=True))
            inside = [shifted[label] for label in order]
        if set(inside) != members or inside[0] != header:
            inside = sorted(members, key=self._finished.__getitem__, reverse=True)
        entries = self.entries(header)
        exits = [to for label in inside for to in self._successors(label) if to not in members]
        lines: list[str] = []
        if len(entries) == 1 and len(self.by_label[entries[0]].successors) == 1:
            lines += [PREHEADER, *self._printed(entries), LOOP]
        lines += self._printed(inside)
        if exits:
            lines += [EXITS, *self._printed(exits)]
        return tuple(lines[:-1])

    def _printed(self, labels: list[str]) -> list[str]:
        return [line for label in labels for line in (*self.by_label[label].lines, "")]


class Parts(NamedTuple):
    preheader: list[Block]
    members: list[Block]
    exits: list[Block]


def loop_parts(lines: Lines) -> Parts:
    start = lines.index(LOOP) if LOOP in lines else 0
    stop = lines.index(EXITS) if EXITS in lines else len(lines)
    exits = {block.label: block for block in split_blocks(lines[stop:])}
    preheader = split_blocks(lines[:start]) if lines[:1] == (PREHEADER,) else []
    return Parts(preheader, split_blocks(lines[start:stop]), list(exits.values()))


class Found(NamedTuple):
    header: str
    loop: Lines
    """As it was last known."""


def find_loop(flow: ControlFlow, printed: Lines, last: str, *, is_same_pass: bool) -> Found | None:
    """None if no loop is like the printed one. `last` is the header of the one printed before."""
    new = loop_parts(printed)
    # One pass after another runs on a loop, before any goes on to the next.
    leanings = {last: -_PLACE_WEIGHT if is_same_pass else _PLACE_WEIGHT / 2}
    header = _likest(flow, new, leanings) if new.members else None
    if header is None:
        return None
    return Found(header, flow.loop(header, [block.label for block in new.members]))


def has_lost_flags(before: Lines, after: Lines) -> bool:
    """A loop pass that reuses an instruction from outside its loop drops flags such as `nsw`."""
    old, new = Counter(sketch(before)), Counter(sketch(after))
    longest = {_SKETCHED_FLAGS.sub(b"", line): len(line) for line in sorted(old - new, key=len)}
    return any(len(line) < longest.get(_SKETCHED_FLAGS.sub(b"", line), 0) for line in new - old)


def similarity(one: Lines, other: Lines) -> float:
    return Indel.normalized_similarity(outline(one), outline(other))


def _likest(flow: ControlFlow, new: Parts, leanings: dict[str, float]) -> str | None:
    """The header of the loop that holds the same operations, in any order, at about that place."""
    labels = [block.label for block in new.members]
    wanted = _operations(new.members)
    hoisted = _operations(new.preheader + new.exits)

    def nearness(header: str) -> float:
        if not (is_number(header) and is_number(labels[0])):
            return (header == labels[0]) + (header in labels)
        places = [(header, labels[0], wanted.total() + 4)]
        places += zip(flow.entries(header), [at.label for at in new.preheader], [4], strict=False)
        return sum(
            1 / (1 + abs(int(old or 0) - int(own or 0)) / scale)
            for old, own, scale in places
            if is_number(old or "0") and is_number(own or "0")
        )

    best, most = None, LEAST_SIMILARITY
    for header in nlargest(_CANDIDATES, flow.latches, key=nearness):
        if 1 + leanings.get(header, 0) + _PLACE_WEIGHT * nearness(header) <= most:
            continue
        own = _operations([flow.by_label[label] for label in flow.members(header)])
        # What left the loop may be found beside it.
        shared = (own & wanted).total() + ((own - wanted) & hoisted).total() / 4
        likeness = 2 * shared / (own.total() + wanted.total())
        likeness += leanings.get(header, 0)
        if (score := likeness + _PLACE_WEIGHT * nearness(header)) > most:
            best, most = header, score
    return best


def _operations(blocks: list[Block]) -> Counter[bytes]:
    return Counter(sketch([_FLAGS.sub("", "\n".join(block.lines[1:])) for block in blocks]))
