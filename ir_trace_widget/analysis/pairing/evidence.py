"""What the compiler printed about identity, which outranks any likeness."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence

from ir_trace_widget.analysis.pairing.matching import LINKED, UNPAIRED, Matching, Program, Scope
from ir_trace_widget.analysis.pairing.result import Link, LinkKind
from ir_trace_widget.analysis.sequences import positions
from ir_trace_widget.model.actions import action_in
from ir_trace_widget.model.statements import ANCHOR, Form, Kind

Origins = tuple[tuple[int, int], ...]


def use_origins(matching: Matching, origins: Origins, *, may_pair: bool) -> list[Link]:
    """One to one is a pair. Of the others, the likest two are, and the rest are links."""
    before, after = matching.before, matching.after
    located = ((_at_line(before, old), _at_line(after, new)) for old, new in origins)
    stated = list(dict.fromkeys((old, new) for old, new in located if min(old, new) >= 0))
    heirs = Counter(old for old, _ in stated)
    sources = Counter(new for _, new in stated)

    def likeness(both: tuple[int, int]) -> tuple[bool, bool, tuple[int, int]]:
        one, other = before.forms[both[0]], after.forms[both[1]]
        return one.operation == other.operation, one.opcode == other.opcode, both

    intact = defaultdict(list)
    for old, new in stated if may_pair else ():
        if before.forms[old].opcode == after.forms[new].opcode:
            intact[old].append(new)
    links = []
    for old, new in sorted(stated, key=likeness, reverse=True):
        if may_pair and matching.forward[old] < 0 and matching.backward[new] < 0:
            matching.pair(old, new)
            matching.stated.add(old)
            continue
        is_copy = before.forms[old].opcode == after.forms[new].opcode and heirs[old] > 1
        is_fused = sources[new] > 1 or (not is_copy and _is_wrapped(matching, new, intact[old]))
        kind: LinkKind = "fused" if is_fused else "copied" if is_copy else "expanded"
        links.append(Link(kind, before.starts[old], after.starts[new], is_stated=True))
    for old, new in stated:
        if matching.backward[new] == UNPAIRED:
            matching.backward[new] = LINKED
        if matching.forward[old] == UNPAIRED and sources[new] > 1:
            matching.forward[old] = LINKED
    return links


def _is_wrapped(matching: Matching, new: int, intact: list[int]) -> bool:
    """Whether a statement stands for one that lives on in another function."""
    after = matching.after
    return len({after.module.locate(after.starts[at])[0] for at in (new, *intact)}) > 1


def _at_line(program: Program, line: int) -> int:
    index = bisect_right(program.starts, line) - 1
    return index if index >= 0 and line < program.stops[index] else UNPAIRED


def pair_anchored(scope: Scope) -> None:
    """Pair operations whose anchor is theirs alone, and look-alikes with one anchor in order."""
    matching = scope.matching
    before, after = matching.before, matching.after
    for key in (_by_text, _by_opcode):
        if not scope.is_open():
            return
        olds, news = _grouped(before, scope.olds, key), _grouped(after, scope.news, key)
        for anchor, group in olds.items():
            if len(group) == len(news.get(anchor, ())) == 1:
                matching.pair(group[0], news[anchor][0])


def mend_contradicted(matching: Matching) -> None:
    """Pairs of look-alikes, where the later has another statement's anchor."""
    before, after = matching.before, matching.after
    doubtful = [
        (old, new)
        for old, new in enumerate(matching.forward[:-1])
        if new >= 0 and matching.contradicts(old, new) and old not in matching.stated
        if before.forms[old].kind == Kind.OPERATION
    ]
    if not doubtful:
        return
    anchors = set(map(ANCHOR, before.forms))
    free = _grouped(before, positions(matching.forward, UNPAIRED), _by_text)
    for old, new in doubtful:
        if owners := free.get(_by_text(after.forms[new])):
            matching.release(old)
            matching.pair(owners.pop(0), new)
        # Releasing one that has a result would show its readers as changed too.
        elif after.forms[new].anchor in anchors and not before.forms[old].defs:
            images = tuple(matching.values[at] for at in before.reads[old])
            if images != after.reads[new]:
                matching.release(old)


def release_strangers(matching: Matching) -> None:
    """Pairs with only a place and an opcode in common: no location, type, operand or reader."""
    before, after, image = matching.before, matching.after, matching.values.__getitem__
    strangers = {
        old: new
        for old, (one, new) in enumerate(zip(before.forms, matching.forward, strict=False))
        if new >= 0 and one.anchor and one.anchor != (other := after.forms[new]).anchor
        if one.debug != other.debug and one.types != other.types and old not in matching.stated
        if one.kind == Kind.OPERATION and (operands := set(map(image, before.reads[old])))
        if min(operands) >= 0 and operands.isdisjoint(after.reads[new])
    }
    for reader in [*matching.readers(strangers, range(len(before.forms)))]:
        if (new := matching.forward[reader]) >= 0:
            sources = {after.parents[new], *after.producers(new)}
            for old in (before.parents[reader], *before.producers(reader)):
                if strangers.get(old) in sources:
                    del strangers[old]
    for old in strangers:
        matching.release(old)


def _by_text(form: Form) -> Hashable:
    return form.anchor, form.operation, form.types


def _by_opcode(form: Form) -> Hashable:
    return form.anchor, form.opcode


def _by_action(form: Form) -> Hashable:
    return form.anchor, None, action_in(form)


def _grouped(
    program: Program, indices: Sequence[int], key: Callable[[Form], Hashable]
) -> dict[Hashable, list[int]]:
    groups = defaultdict(list)
    for index in indices:
        if (form := program.forms[index]).anchor and form.kind == Kind.OPERATION:
            groups[key(form)].append(index)
    return groups


def anchored_sources(
    program: Program, unpaired: Sequence[int], other: Program, partners: Sequence[int]
) -> dict[int, int]:
    """For unpaired statements, the likest one on the other side that has their anchor."""
    wanted = {program.forms[index].anchor for index in unpaired} - {""}
    if not wanted:
        return {}
    holders: dict[Hashable, int] = {}
    # Later ones win: an unpaired one is the better source, and of those the one with the result.
    for index in sorted(range(len(other.forms)), key=lambda at: partners[at] < 0):
        if (form := other.forms[index]).anchor in wanted and form.kind == Kind.OPERATION:
            holders |= {_by_text(form): index, _by_opcode(form): index, _by_action(form): index}
            if form.defs or form.anchor not in holders:
                holders[form.anchor] = index
    found = {}
    for index in unpaired:
        form = program.forms[index]
        for key in (_by_text(form), _by_opcode(form), _by_action(form), form.anchor):
            if key in holders:
                found[index] = holders[key]
                break
    return found
