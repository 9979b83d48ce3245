"""Undoing pairs that were guessed from position, where dataflow turns out to know better."""

from collections import Counter, defaultdict

from ir_trace_widget.analysis.pairing.branches import condition_of
from ir_trace_widget.analysis.pairing.matching import HOLDS, LINKED, UNPAIRED, Scope
from ir_trace_widget.model.statements import NO_PARENT, Kind

MAX_FAN_OUT = 12
"""A value with more readers than this says little about any one of them."""
MAX_TWINS = 500
SAME_OPERAND, SWAPPED_OPERAND, LOST_OPERAND, SAME_USER = 4, 3, 1, 3
SAME_CONDITION = 2 * SAME_OPERAND
"""It outweighs a branch's targets, which are paired by their branches in turn."""


def repair(scope: Scope) -> bool:
    """Give each doubtful statement the like one that agrees with it best. True if any changed."""
    matching = scope.matching
    forward, backward = matching.forward, matching.backward
    is_repaired = False
    doubtful = _doubtful(scope)
    shapes = set(map(matching.before.shapes.__getitem__, scope.all_olds if doubtful else ()))
    for new in [new for new in doubtful if matching.after.shapes[new] in shapes]:
        in_its_place = _read_in_its_place(scope, new)
        rivals = _rivals(scope, new, in_its_place)
        if not rivals:
            continue
        scores = {old: _agreement(scope, old, new, in_its_place) for old in dict.fromkeys(rivals)}
        best = max(scores, key=scores.__getitem__)
        score, image = scores[best], forward[best]
        if (
            score > LOST_OPERAND * len(matching.after.reads[new])
            and score > _agreement(scope, backward[new], new, in_its_place)
            and score > _agreement(scope, best, image, _read_in_its_place(scope, image))
        ):
            matching.release(best)
            matching.release(backward[new])
            matching.pair(best, new)
            is_repaired = True
    return is_repaired


def _doubtful(scope: Scope) -> list[int]:
    """Paired statements that read something else than before, and what they read."""
    matching = scope.matching
    before, after, image = matching.before, matching.after, matching.values.__getitem__
    doubtful = set()
    for new in scope.all_news:
        old = matching.backward[new]
        if old >= 0 and (images := tuple(map(image, before.reads[old]))) != after.reads[new]:
            doubtful.add(new)
            doubtful.update(map(after.owners.__getitem__, set(after.reads[new]).difference(images)))
    return sorted(doubtful.intersection(scope.all_news))


def _rivals(scope: Scope, new: int, in_its_place: list[int]) -> list[int]:
    matching = scope.matching
    before, after, backward = matching.before, matching.after, matching.backward
    found = list(in_its_place)
    for value in after.reads[new]:
        users = scope.old_users.get(backward[after.owners[value]], ()) if value >= 0 else ()
        if len(users) <= MAX_FAN_OUT:
            found += [user for user, position in users if position != HOLDS]
    shape, current = after.shapes[new], backward[new]
    if current == LINKED or current in matching.stated:
        return []
    alike = [old for old in found if before.shapes[old] == shape]
    return [old for old in alike if old >= 0 and old != current and old not in matching.stated]


def _read_in_its_place(scope: Scope, new: int) -> list[int]:
    before, backward = scope.matching.before, scope.matching.backward
    return [
        before.owners[before.reads[reader][position]]
        for user, position in scope.users.get(new, ())[:MAX_FAN_OUT]
        if (reader := backward[user]) >= 0 and 0 <= position < len(before.reads[reader])
    ]


def _agreement(scope: Scope, old: int, new: int, in_its_place: list[int]) -> int:
    if old < 0 or new < 0:
        return 0
    matching = scope.matching
    before, after = matching.before, matching.after
    reads = after.reads[new]
    any_place = set(reads)
    score = SAME_USER if old in in_its_place else 0
    if (condition := condition_of(before, old)) >= 0 and reads[:1] == (matching.values[condition],):
        shapes = before.shapes[before.owners[condition]], after.shapes[after.owners[reads[0]]]
        score += SAME_CONDITION * (shapes[0] == shapes[1])
    for value, read in zip(before.reads[old], reads, strict=False):
        image = matching.values[value]
        if image == read:
            score += SAME_OPERAND
        elif image in any_place:
            score += SWAPPED_OPERAND
        elif image == UNPAIRED:
            # It may have been merged with its twin.
            shapes = before.shapes[before.owners[value]], after.shapes[after.owners[read]]
            score += SWAPPED_OPERAND if read >= 0 and shapes[0] == shapes[1] else LOST_OPERAND
    return score


def prefer_twins_in_place(scope: Scope) -> None:
    """Of statements that compute the same, the one that stays is the first where it stands."""
    matching = scope.matching
    before, forward = matching.before, matching.forward
    shapes = {before.shapes[old] for old in scope.all_olds if forward[old] == UNPAIRED}
    numbers: dict[int, int] = {}
    twins = defaultdict(list)
    for old in scope.all_olds:
        if before.shapes[old] in shapes and before.reads[old] and before.forms[old].defs:
            own = hash((before.shapes[old], *[numbers.get(at, at) for at in before.reads[old]]))
            numbers[before.first_values[old]] = own
            twins[own].append(old)
    rivals: dict[int, list[int]] = {}
    # Among very many, order has paired them already.
    for group in [each for each in twins.values() if len(each) <= MAX_TWINS]:
        free: list[int] = []
        for old in group:
            if forward[old] == UNPAIRED:
                free.append(old)
            elif free and forward[old] >= 0:
                rivals[forward[old]] = [*free[-MAX_FAN_OUT:], old]
    for group in rivals.values():
        matching.release(group[-1])
    olds = sorted({old for group in rivals.values() for old in group})
    gaps = scope.gaps(olds, sorted(rivals)) if rivals else []
    beside = {new: own for gap in gaps for own in [set(gap[0])] for new in gap[1]}
    for new, group in sorted(rivals.items()):
        near = (old for old in group if old in beside.get(new, ()) and forward[old] == UNPAIRED)
        matching.pair(next(near, group[-1]), new)


def repair_labels(scope: Scope) -> None:
    """A block is what it holds: when one is split, the branch to it points at the wrong half."""
    matching = scope.matching
    before, after, forward = matching.before, matching.after, matching.forward
    holders = set(map(before.parents.__getitem__, scope.all_olds)) - {NO_PARENT}
    if not any(before.forms[holder].kind == Kind.LABEL for holder in holders):
        return
    shared = Counter(
        (before.parents[old], after.parents[forward[old]])
        for old in scope.all_olds
        if forward[old] >= 0
    )
    for (old, new), count in shared.most_common():
        if forward[old] == new or min(old, new) < 0:
            continue
        # A block that takes other arguments is another block, whatever was merged into it.
        are_labels = (
            before.forms[old].kind == Kind.LABEL and before.shapes[old] == after.shapes[new]
        )
        if are_labels and count > max(
            shared[old, forward[old]], shared[matching.backward[new], new]
        ):
            matching.release(old)
            matching.release(matching.backward[new])
            matching.pair(old, new)
