"""Aligning sequences in near-linear time, however long or repetitive they are."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import compress, count, pairwise, repeat
from operator import ne, sub
from typing import TypeVar

from rapidfuzz.distance import Indel

MAX_EXACT_CELLS = 2**28
"""The largest table that an exact alignment may fill: it takes a bit a cell."""
WINDOW = 4096
_MAX_ROUNDS = 8

Items = Sequence[Hashable]
Item = TypeVar("Item")


def positions(items: list[Item], item: Item) -> list[int]:
    """Several times as quick as a loop, where there are few."""
    found, at = [], -1
    with suppress(ValueError):
        while True:
            at = items.index(item, at + 1)
            found.append(at)
    return found


def differing(one: Iterable[object], other: Iterable[object], start: int = 0) -> Iterator[int]:
    """The positions at which two rows differ."""
    return compress(count(start), map(ne, one, other))


def heaviest_chain(targets: Sequence[int], weights: Sequence[int] | None = None) -> Sequence[int]:
    """The positions of the rising subsequence of greatest weight. Targets are distinct."""
    if list(targets) == sorted(targets):
        return range(len(targets))
    # The chains worth extending: each ends later and weighs more than the one before it.
    ends, totals, lasts = [-1], [0], [-1]
    previous = []
    for position, target in enumerate(targets):
        weight = weights[position] if weights else 1
        if target > ends[-1]:
            previous.append(lasts[-1])
            ends.append(target)
            totals.append(totals[-1] + weight)
            lasts.append(position)
            continue
        place = bisect_left(ends, target)
        previous.append(lasts[place - 1])
        total = totals[place - 1] + weight
        beaten = slice(place, bisect_right(totals, total, place))
        ends[beaten], totals[beaten], lasts[beaten] = [target], [total], [position]
    chain = [lasts[-1]]
    while previous[chain[-1]] >= 0:
        chain.append(previous[chain[-1]])
    return chain[::-1]


@dataclass
class Alignment:
    """The positions, both rising, at which two sequences hold equal items."""

    left: list[int] = field(default_factory=list)
    right: list[int] = field(default_factory=list)
    is_rough: bool = False
    """Whether some stretch was too long and too uniform to align in one piece."""

    def extend(self, left: int, right: int, size: int) -> None:
        self.left += range(left, left + size)
        self.right += range(right, right + size)


def align(left: Items, right: Items) -> Alignment:
    """A longest common subsequence, or a long one where that would cost too much."""
    blocks, is_rough = common_blocks(left, right)
    alignment = Alignment(is_rough=is_rough)
    for block in blocks:
        alignment.extend(*block)
    return alignment


def common_blocks(left: Items, right: Items) -> tuple[list[tuple[int, ...]], bool]:
    """The same as a start on either side and a length each, and whether it is rough.

    The last is empty, at the two ends.
    """
    if len(left) * len(right) <= MAX_EXACT_CELLS:
        return list(map(tuple, Indel.editops(left, right).as_matching_blocks())), False
    alignment = Alignment()
    shared = set(left) & set(right)
    left_places = [place for place, item in enumerate(left) if item in shared]
    right_places = [place for place, item in enumerate(right) if item in shared]
    _align_between_anchors(
        alignment, [left[at] for at in left_places], [right[at] for at in right_places]
    )
    olds = [left_places[at] for at in alignment.left]
    news = [right_places[at] for at in alignment.right]
    steps = (differing(map(sub, side[1:], side), repeat(1), 1) for side in (olds, news))
    bounds = sorted({0, len(olds)}.union(*steps))
    blocks = [(olds[first], news[first], stop - first) for first, stop in pairwise(bounds)]
    return [*blocks, (len(left), len(right), 0)], alignment.is_rough


def common_order(left: Items, right: Items) -> list[tuple[int, int]]:
    """Positions that hold equal items, both rising. The viewer's `commonOrder` finds the same.

    It has no budget to run out of: the nth of each item pairs with the nth, the longest rising
    chain of those stays, and the stretches between them are tried again.
    """
    pairs: list[tuple[int, int]] = []

    def fill(old: int, old_stop: int, new: int, new_stop: int, rounds: int) -> None:
        while old < old_stop and new < new_stop and left[old] == right[new]:
            pairs.append((old, new))
            old, new = old + 1, new + 1
        while old < old_stop and new < new_stop and left[old_stop - 1] == right[new_stop - 1]:
            old_stop, new_stop = old_stop - 1, new_stop - 1
            pairs.append((old_stop, new_stop))
        if old == old_stop or new == new_stop or rounds == _MAX_ROUNDS:
            return
        places: dict[Hashable, list[int]] = {}
        for at in reversed(range(new, new_stop)):
            places.setdefault(right[at], []).append(at)
        turns = [(at, free.pop()) for at in range(old, old_stop) if (free := places.get(left[at]))]
        for at in heaviest_chain([place for _, place in turns]):
            pairs.append(turns[at])
            fill(old, turns[at][0], new, turns[at][1], rounds + 1)
            old, new = turns[at][0] + 1, turns[at][1] + 1
        if turns:
            fill(old, old_stop, new, new_stop, rounds + 1)

    fill(0, len(left), 0, len(right), 0)
    return sorted(pairs)


def unique_matches(left: Items, right: Items) -> list[tuple[int, int]]:
    """The positions of the items that occur exactly once on each side, in left order."""
    left_counts, right_counts = Counter(left), Counter(right)
    places = {item: place for place, item in enumerate(right)}
    return [
        (place, places[item])
        for place, item in enumerate(left)
        if left_counts[item] == 1 and right_counts.get(item) == 1
    ]


def _align_exactly(
    alignment: Alignment, left: Items, right: Items, left_start: int, right_start: int
) -> None:
    for block in Indel.editops(left, right).as_matching_blocks():
        alignment.extend(left_start + block.a, right_start + block.b, block.size)


def _align_between_anchors(alignment: Alignment, left: Items, right: Items) -> None:
    unique = unique_matches(left, right) if len(left) * len(right) > MAX_EXACT_CELLS else []
    anchors = [unique[at] for at in heaviest_chain([place for _, place in unique])]
    cuts = [(0, 0)]
    for anchor in anchors:
        if anchor[0] - cuts[-1][0] >= WINDOW // 8:
            cuts.append(anchor)
    for (left_start, right_start), (left_stop, right_stop) in pairwise(
        [*cuts, (len(left), len(right))]
    ):
        pieces = left[left_start:left_stop], right[right_start:right_stop]
        _align_in_windows(alignment, *pieces, left_start, right_start)


def _align_in_windows(
    alignment: Alignment, left: Items, right: Items, left_start: int, right_start: int
) -> None:
    """Align a window at a time, trusting only the first half of each."""
    done_left = done_right = 0
    while (len(left) - done_left) * (len(right) - done_right) > MAX_EXACT_CELLS:
        window = Alignment()
        pieces = left[done_left : done_left + WINDOW], right[done_right : done_right + WINDOW]
        _align_exactly(window, *pieces, done_left, done_right)
        alignment.is_rough |= len(window.left) < WINDOW
        trusted = min(
            bisect_left(window.left, done_left + WINDOW // 2),
            bisect_left(window.right, done_right + WINDOW // 2),
        )
        kept = min(trusted + 1, len(window.left))
        alignment.left += [left_start + at for at in window.left[:kept]]
        alignment.right += [right_start + at for at in window.right[:kept]]
        if trusted < len(window.left):
            done_left, done_right = window.left[trusted] + 1, window.right[trusted] + 1
        else:
            done_left = min(done_left + WINDOW // 2, len(left))
            done_right = min(done_right + WINDOW // 2, len(right))
    pieces = left[done_left:], right[done_right:]
    _align_exactly(alignment, *pieces, left_start + done_left, right_start + done_right)
