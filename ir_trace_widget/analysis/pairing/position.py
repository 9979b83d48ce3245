"""Pairing by where statements stand among those that are paired already."""

from collections import defaultdict
from collections.abc import Sequence

from ir_trace_widget.analysis.pairing.dataflow import follow_users
from ir_trace_widget.analysis.pairing.likeness import Keys
from ir_trace_widget.analysis.pairing.matching import UNPAIRED, Matching, Program, Scope
from ir_trace_widget.analysis.sequences import align
from ir_trace_widget.model.statements import Kind


def align_gaps(scope: Scope, old_keys: Keys, new_keys: Keys) -> None:
    """Between neighbouring pairs, pair as many like statements as order allows."""
    matching = scope.matching
    for olds, news in scope.gaps(old_keys, new_keys):
        alignment = align([old_keys[old] for old in olds], [new_keys[new] for new in news])
        matching.is_rough |= alignment.is_rough
        for left, right in zip(alignment.left, alignment.right, strict=True):
            matching.pair(olds[left], news[right])


def follow_neighbours(scope: Scope, olds: Keys, news: Keys) -> None:
    """Extend each pair over the like statements next to it, which carries a moved stretch along."""
    forward, backward = scope.matching.forward, scope.matching.backward
    for step, order in ((1, olds), (-1, reversed(olds))):
        for old in order:
            new = forward[old - step] + step
            is_free = forward[old] == UNPAIRED and new in news and backward[new] == UNPAIRED
            if is_free and forward[old - step] >= 0 and news[new] == olds[old]:
                scope.matching.pair(old, new)


def pair_replacements(scope: Scope, olds: Keys, news: Keys) -> None:
    """Pair unlike operations that stand in one gap and have the same users or the same operands."""
    matching = scope.matching
    gaps = scope.gaps(olds, news)
    old_keys: Keys = {old: (at, olds[old]) for at, gap in enumerate(gaps) for old in gap[0]}
    new_keys: Keys = {new: (at, news[new]) for at, gap in enumerate(gaps) for new in gap[1]}
    follow_users(scope, old_keys, new_keys)
    readers = {
        (new_keys[new], _operands(matching.after, new)): new
        for new in reversed(new_keys)
        if matching.backward[new] == UNPAIRED
    }
    for old, key in old_keys.items():
        images = frozenset(matching.values[value] for value in _operands(matching.before, old))
        if images and matching.forward[old] == UNPAIRED and (key, images) in readers:
            matching.pair(old, readers.pop((key, images)))


def _operands(program: Program, index: int) -> frozenset[int]:
    operands = program.reads[index][: program.forms[index].operand_count]
    return frozenset(value for value in operands if value >= 0)


def pair_closers(matching: Matching) -> None:
    """The last closer of each paired operation pairs with its last; the others pair in order."""
    befores = _closers(matching.before, matching.forward, matching.single_olds())
    afters = _closers(matching.after, matching.backward, matching.single_news()) if befores else {}
    for opener, olds in befores.items():
        if news := afters.get(matching.forward[opener]):
            matching.pair(olds.pop(), news.pop())
            for old, new in zip(olds, news, strict=False):
                matching.pair(old, new)


def _closers(program: Program, partners: list[int], singles: list[int]) -> dict[int, list[int]]:
    closers = defaultdict(list)
    closer = Kind.CLOSER
    for index in singles:
        is_free = partners[index] == UNPAIRED and program.parents[index] >= 0
        if is_free and program.forms[index].kind is closer:
            closers[program.parents[index]].append(index)
    return closers


def pair_blanks(scope: Scope) -> None:
    matching = scope.matching
    olds = _blanks(matching.before, scope.all_olds, matching.forward)
    if olds:
        align_gaps(scope, olds, _blanks(matching.after, scope.all_news, matching.backward))


def _blanks(program: Program, indices: Sequence[int], partners: list[int]) -> Keys:
    forms, blank = program.forms, Kind.BLANK
    return {at: 0 for at in indices if forms[at].kind is blank and partners[at] == UNPAIRED}
