"""Pairing by what statements read and by who reads them, wherever they stand."""

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import repeat

from ir_trace_widget.analysis.pairing.likeness import Keys
from ir_trace_widget.analysis.pairing.matching import HOLDS, UNPAIRED, Matching, Program, Scope
from ir_trace_widget.analysis.sequences import unique_matches
from ir_trace_widget.model.statements import UNBOUND, Kind


def pair_unique_trees(scope: Scope) -> None:
    """Pair statements whose whole tree of operands occurs once on each side."""
    if not scope.is_open():
        return
    matching = scope.matching
    before, after = matching.before, matching.after
    # Where much is settled, a tree ends at the values that are paired already.
    paired = [at for old in scope.olds for at in before.reads[old]] if matching.settled else []
    images = {value: image for value in paired if (image := matching.values[value]) >= 0}
    read = [at for new in scope.news for at in after.reads[new]] if matching.settled else []
    olds = _tree_hashes(before, scope.olds, images)
    news = _tree_hashes(
        after, scope.news, {at: at for at in read if matching.backward[after.owners[at]] >= 0}
    )
    for old, new in unique_matches(olds, news):
        matching.pair(scope.olds[old], scope.news[new])


def _tree_hashes(program: Program, indices: Sequence[int], by_value: dict[int, int]) -> list[int]:
    forms, shapes, reads, firsts = (
        program.forms,
        program.shapes,
        program.reads,
        program.first_values,
    )
    if indices and not by_value:
        # Arguments are told apart by position alone, as a signature often changes.
        header = program.parents[indices[-1]]
        while header >= 0 and forms[header].kind != Kind.HEADER:
            header = program.parents[header]
        if header >= 0:
            by_value = {firsts[header] + at: at for at in range(len(forms[header].defs))}
    hashes, hash_of, unknown = [], by_value.get, repeat(-1)
    for index in indices:
        own = hash((shapes[index], *map(hash_of, reads[index], unknown)))
        hashes.append(own)
        if (size := len(forms[index].defs)) == 1:
            by_value[firsts[index]] = own
        elif size:
            by_value.update(enumerate(range(own, own + size), firsts[index]))
    return hashes


def pair_unique(scope: Scope, olds: Keys, news: Keys) -> None:
    old_indices, new_indices = list(olds), list(news)
    for old, new in unique_matches(list(olds.values()), list(news.values())):
        scope.matching.pair(old_indices[old], new_indices[new])


def follow_users(scope: Scope, olds: Keys, news: Keys, *, prefer_first: bool = False) -> None:
    """Pair what paired statements read, and what holds them, from the last statement up."""
    matching, users = scope.matching, scope.users
    before, after = matching.before, matching.after
    forward, backward = matching.forward, matching.backward
    for new in reversed(news):
        votes: dict[int, int] = {}
        holds = False
        for user, position in users.get(new, ()):
            reader = backward[user]
            if reader < 0:
                continue
            if position == HOLDS:
                old, holds = before.parents[reader], True
            elif before.forms[reader].opcode != after.forms[user].opcode:
                old = _in_place_of(matching, reader, user, position)
            elif position < len(before.reads[reader]):
                old = before.owners[before.reads[reader][position]]
            else:
                continue
            if forward[old] == UNPAIRED and olds.get(old) == news[new]:
                # The operands of a user that became something else need not line up.
                is_intact = before.forms[reader].operation == after.forms[user].operation
                votes[old] = votes.get(old, 0) + 1 + is_intact
        if votes:
            best = min(votes) if prefer_first and not holds else max(votes, key=votes.__getitem__)
            matching.pair(best, new)


def _in_place_of(matching: Matching, reader: int, user: int, position: int) -> int:
    """A lowering takes constants in and adds empty results. Other operands keep their order."""
    before, after = matching.before, matching.after
    olds = [before.owners[value] for value in before.reads[reader]]
    news = [after.owners[value] for value in after.reads[user][: position + 1]]
    level = olds[position] if position < len(olds) else UNBOUND
    if _is_leaf(after, news.pop()):
        return level if _is_leaf(before, level) else UNBOUND
    rank = sum(not _is_leaf(after, at) for at in news)
    computed = [at for at in olds if not _is_leaf(before, at)]
    return computed[rank] if rank < len(computed) else level


def _is_leaf(program: Program, index: int) -> bool:
    return index >= 0 and not program.reads[index] and program.forms[index].kind == Kind.OPERATION


def follow_first_users(scope: Scope, olds: Keys, news: Keys) -> None:
    """Of several equal statements the first is the one that elimination keeps, however voted."""
    follow_users(scope, olds, news, prefer_first=True)


def follow_operands(scope: Scope, olds: Keys, news: Keys, *, ambiguous: bool = False) -> None:
    """Pair a statement with the only like one that reads the same values."""
    matching = scope.matching
    before_reads, after_reads = matching.before.reads, matching.after.reads
    readers: dict[Hashable, list[int]] = {}
    for new in reversed(news):
        readers.setdefault((news[new], after_reads[new]), []).append(new)
    rivals = Counter([(key, before_reads[old]) for old, key in olds.items()])
    image = matching.values.__getitem__
    for old, key in olds.items():
        reads = before_reads[old]
        if found := readers.get((key, tuple(map(image, reads)))):
            is_certain = len(found) == rivals[key, reads] == 1 and max(reads, default=-1) >= 0
            if is_certain or ambiguous:
                matching.pair(old, found.pop())


def follow_ambiguous_operands(scope: Scope, olds: Keys, news: Keys) -> None:
    """As a last resort, rivals pair in order."""
    follow_operands(scope, olds, news, ambiguous=True)
