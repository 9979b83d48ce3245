"""Settling the stretches that a pass left alone, so that the stages pay for its changes only."""

from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ir_trace_widget.analysis.pairing.matching import UNPAIRED, Matching, Settled
from ir_trace_widget.analysis.sequences import common_blocks, differing
from ir_trace_widget.model.statements import Kind

_MARGIN = 2
"""Statements at each end of a stretch that are left to the stages."""
_LEAST_SHARE = 0.5


def settle(matching: Matching, olds: range, news: range) -> None:
    """Pair long stretches of equal shapes, and keep the pairs that dataflow bears out."""
    before, after = matching.before, matching.after
    stretches = _stretches(
        matching, before.shapes[olds.start : olds.stop], after.shapes[news.start : news.stop]
    )
    if sum(count for _, _, count in stretches) < _LEAST_SHARE * len(olds):
        return
    paired = [Settled(olds.start + old, news.start + new, size) for old, new, size in stretches]
    paired = [each for each in paired if _pair_stretch(matching, *each)]
    loose = {old for each in paired for old in _doubtful(matching, *each)}
    refuted = {each for old in loose for each in _refuted(matching, old)}
    earlier = len(matching.released)
    for old in refuted:
        matching.release(old)
        loose.update((old - 1, old, old + 1))
    del matching.released[earlier:]
    loose.update(matching.readers(refuted, olds))
    cuts = sorted(loose)
    for old, new, size in paired:
        # The ends stay in play too, so that the stages have pairs to start from.
        inner = cuts[bisect_right(cuts, old) : bisect_left(cuts, old + size - 1)]
        for cut, stop in pairwise((old, *inner, old + size - 1)):
            if stop - cut > 1:
                insort(matching.settled, Settled(cut + 1, new + cut + 1 - old, stop - cut - 1))


def pair_in_order(matching: Matching, olds: range, news: range) -> None:
    """Of two functions with the same reads and parents."""
    whole = Settled(olds.start, news.start, len(olds))
    # Only shared forms tell at a glance which of these were edited.
    is_shared = matching.before.shares_forms and matching.after.shares_forms
    if is_shared and olds and _pair_stretch(matching, *whole):
        insort(matching.settled, whole)
    else:
        for pair in zip(olds, news, strict=True):
            matching.pair(*pair)


def _doubtful(matching: Matching, old: int, new: int, size: int) -> Iterator[int]:
    before, after = matching.before, matching.after
    own, other = slice(old, old + size), slice(new, new + size)
    parents = list(map(matching.forward.__getitem__, before.parents[own]))
    if parents != after.parents[other]:
        yield from differing(parents, after.parents[other], old)
    image, olds, news = matching.values.__getitem__, before.whole, after.whole
    if olds.read_counts[own] != news.read_counts[other]:
        images = (tuple(map(image, each)) for each in before.reads[own])
        yield from differing(images, after.reads[other], old)
        return
    firsts, start = olds.first_reads, news.first_reads[new]
    read = list(map(image, olds.values_read[firsts[old] : firsts[old + size]]))
    if read != (values := news.values_read[start : start + len(read)]):
        yield from (bisect_right(firsts, at) - 1 for at in differing(read, values, firsts[old]))


def _stretches(
    matching: Matching, left: Sequence[int], right: Sequence[int]
) -> list[tuple[int, int, int]]:
    """Less the ends that could as well belong to the change beside them."""
    common, is_rough = common_blocks(left, right)
    matching.is_rough |= is_rough
    blocks = [(0, 0, 0), *common]
    stretches = []
    for previous, (old, new, count), following in zip(blocks, blocks[1:], blocks[2:], strict=False):
        head = tail = 0
        for side, items, start in ((0, left, old), (1, right, new)):
            gap = previous[side] + previous[2]
            if gap < start:
                head = max(head, _repeats(items, gap, start, 1, count))
            if (stop := start + count) < following[side]:
                tail = max(tail, _repeats(items, stop - 1, following[side] - 1, -1, count))
        head, tail = head + _MARGIN * bool(old or new), tail + _MARGIN
        if count - head - tail > 1:
            stretches.append((old + head, new + head, count - head - tail))
    return stretches


def _repeats(items: Sequence[int], one: int, other: int, step: int, most: int) -> int:
    count = 0
    while count < most and items[one + count * step] == items[other + count * step]:
        count += 1
    return count


def _pair_stretch(matching: Matching, old: int, new: int, count: int) -> bool:
    before, after = matching.before, matching.after
    first, image = before.first_values[old], after.first_values[new]
    values = before.first_values[old + count] - first
    if values != after.first_values[new + count] - image:
        return False
    for own, partners, other in ((old, matching.forward, new), (new, matching.backward, old)):
        # Only a header is paired by now.
        known = partners[own : own + count]
        is_free = known.count(UNPAIRED) == count
        if not is_free and (partner := max(known)) >= 0 and partner != other + known.index(partner):
            return False
    matching.forward[old : old + count] = range(new, new + count)
    matching.backward[new : new + count] = range(old, old + count)
    matching.values[first : first + values] = range(image, image + values)
    return True


def _refuted(matching: Matching, old: int) -> list[int]:
    """A statement and what it reads, if their pairs cannot all be right."""
    before, after = matching.before, matching.after
    suspects = []
    for value, read in zip(before.reads[old], after.reads[matching.forward[old]], strict=False):
        image, owner, rival = matching.values[value], before.owners[value], after.owners[read]
        if image != read and (image >= 0 or matching.backward[rival] >= 0):
            suspects.append(old)
            if before.shapes[owner] == after.shapes[rival]:
                suspects += (owner, matching.backward[rival])
    return [each for each in suspects if each >= 0 and before.forms[each].kind != Kind.HEADER]
