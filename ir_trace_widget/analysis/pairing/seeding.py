"""Settling the stretches that a pass left alone, so that the stages pay for its changes only."""

from collections.abc import Sequence

from rapidfuzz.distance import Indel

from ir_trace_widget.analysis.pairing.matching import Matching
from ir_trace_widget.analysis.sequences import MAX_EXACT_CELLS
from ir_trace_widget.model.statements import Kind

_MARGIN = 2
"""Statements at each end of a stretch that are left to the stages."""
_LEAST_SHARE = 0.5


def settle(matching: Matching, olds: range, news: range) -> None:
    """Pair long stretches of equal shapes, and keep the pairs that dataflow bears out."""
    before, after, forward = matching.before, matching.after, matching.forward
    stretches = _stretches(
        before.shapes[olds.start : olds.stop], after.shapes[news.start : news.stop]
    )
    if sum(count for _, _, count in stretches) < _LEAST_SHARE * len(olds):
        return
    paired: list[int] = []
    edges: list[int] = []
    for left, right, count in stretches:
        old, new = olds.start + left, news.start + right
        if _pair_stretch(matching, old, new, count):
            paired += range(old, old + count)
            edges += (old, old + count - 1)
    image, reads, parents = matching.values.__getitem__, before.reads, before.parents
    doubtful = [
        old
        for old in paired
        if tuple(map(image, reads[old])) != after.reads[forward[old]]
        or forward[parents[old]] != after.parents[forward[old]]
    ]
    refuted = {each for old in doubtful for each in _refuted(matching, old)}
    for old in refuted:
        matching.release(old)
        edges += (old - 1, old + 1)
    if refuted:
        owners = before.owners.__getitem__
        doubtful += [old for old in paired if not refuted.isdisjoint(map(owners, reads[old]))]
    matching.settled.update(set(paired).difference(doubtful, refuted, edges))


def _stretches(left: Sequence[int], right: Sequence[int]) -> list[tuple[int, int, int]]:
    """Less the ends that could as well belong to the change beside them."""
    if len(left) * len(right) > MAX_EXACT_CELLS:
        return []
    blocks = [(0, 0, 0), *map(tuple, Indel.editops(left, right).as_matching_blocks())]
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
        if (image_of := max(known)) >= 0 and image_of != other + known.index(image_of):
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
