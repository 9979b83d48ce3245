"""What differs between paired statements. Any pairing, however poor, hides no change."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, compress, count, repeat
from operator import contains, is_not, ne, sub
from typing import Any

from ir_trace_widget.analysis import changes as change
from ir_trace_widget.analysis.pairing.matching import UNPAIRED, Matching, Program
from ir_trace_widget.analysis.pairing.units import UnitPlan
from ir_trace_widget.analysis.sequences import differing, heaviest_chain, positions
from ir_trace_widget.model.statements import DEBUG, KIND, NO_PARENT, UNBOUND, Form, Kind
from ir_trace_widget.registry import language_named
from ir_trace_widget.support.memo import Memo

# What it is called when a statement whose place means nothing comes, goes or moves.
_WHEN_PLACELESS = {
    Kind.BLANK: change.FORMAT,
    Kind.DEBUG: change.DEBUG,
    Kind.DEFINITION: change.FORMAT,
}
_IF_RENAMED = [0, change.NAMES].__getitem__
_LINE_WEIGHT = 1 << 20
_WEIGHTS = [1 if kind in _WHEN_PLACELESS else _LINE_WEIGHT for kind in Kind]
# Names that a statement's form does not hold: aliases, and the blocks in a printer's comment.
_ALIAS = re.compile(r"[#!%^][\w.]+")


def existence_change(form: Form, otherwise: int) -> int:
    return otherwise if form.kind < Kind.DEBUG else _WHEN_PLACELESS[form.kind]


def classify(matching: Matching, plan: UnitPlan) -> list[int]:
    """The changes of each statement before."""
    _complete_values(matching)
    before, after, forward = matching.before, matching.after, matching.forward
    image = matching.values.__getitem__
    texts, others, layouts = before.texts, after.texts, Memo(_layout)
    changes, loose = _settled_changes(matching)
    for old, found in zip(loose, _plain_changes(matching, loose), strict=True):
        changes[old] = found
    for old in [at for at in loose if changes[at] < 0]:
        if (new := forward[old]) < 0:
            changes[old] = existence_change(before.forms[old], change.DELETED)
            continue
        form, other, reads = before.named(old), after.named(new), after.reads[new]
        same_reads = tuple(map(image, before.reads[old])) == reads
        if same_reads and form is other:
            found = 0
        elif same_reads and len(form.defs) == len(other.defs) and UNBOUND not in reads:
            found = _form_changes(form, other)
            if form.defs != other.defs or form.uses != other.uses:
                found |= change.NAMES
        else:
            found = _form_changes(form, other) | _value_changes(matching, old, new, form, other)
        if found & change.OPERATION and old in matching.unedited:
            found ^= change.OPERATION
        if texts[old] != others[new] and (not found or layouts[texts[old]] != layouts[others[new]]):
            found |= _spelling_change(matching, old, new, plan)
        if forward[before.parents[old]] != after.parents[new]:
            found |= _WHEN_PLACELESS.get(form.kind, change.NESTING)
        changes[old] = found
    for old in (*_with_other_overwrites(matching), *_with_pins_renamed(matching)):
        changes[old] |= change.OPERANDS
    for old in _reordered(matching, plan, loose):
        changes[old] |= _WHEN_PLACELESS.get(before.forms[old].kind, change.ORDER)
    return changes


def _settled_changes(matching: Matching) -> tuple[list[int], Sequence[int]]:
    """What is settled was at most renamed. With it, the statements of which that is not sure."""
    before, after = matching.before, matching.after
    everything = range(len(before.forms))
    changes = [0] * len(everything)
    if not matching.settled:
        return changes, everything
    loose = set(matching.played[0])
    loose.update(matching.released, matching.readers(matching.released, everything))
    for old, new, size in matching.settled:
        own, other = slice(old, old + size), slice(new, new + size)
        texts = before.texts[own], after.texts[other]
        forms = before.forms[own], after.forms[other]
        if before.shares_forms and after.shares_forms:
            changes[own] = map(_IF_RENAMED, map(ne, *texts))
            loose.update(compress(count(old), map(is_not, *forms)))
            continue
        if texts[0] == texts[1] and forms[0] == forms[1]:
            continue
        renamed = list(map(ne, *texts))
        changes[own] = map(_IF_RENAMED, renamed)
        loose.update(differing(renamed, map(ne, *forms), old))
        if any(map(DEBUG, chain(*forms))):
            loose.update(differing(map(DEBUG, forms[0]), map(DEBUG, forms[1]), old))
        loose.update(compress(count(old), map(contains, before.reads[own], repeat(UNBOUND))))
        edited = [list(compress(side, renamed)) for side in texts]
        indents = (map(sub, map(len, side), map(len, map(str.lstrip, side))) for side in edited)
        loose.update(compress(compress(count(old), renamed), map(ne, *indents)))
    for program, olds in ((before, everything), (after, matching.backward)):
        loose.update(olds[at] for at in program.several_lines() if olds[at] >= 0)
    return changes, sorted(loose)


def _plain_changes(matching: Matching, olds: Sequence[int]) -> list[int]:
    """The quick verdict on statements that were at most renamed, and -1 for the others."""
    before, after, forward = matching.before, matching.after, matching.forward
    image, names = matching.values.__getitem__, change.NAMES
    forms, texts, reads, parents = after.forms, after.texts, after.reads, after.parents
    whole: list[Any] = [before.forms, before.texts, before.reads, before.parents, forward]
    is_shared = before.shares_forms and after.shares_forms
    is_all = len(olds) == len(before.forms)
    columns = whole if is_all else [map(column.__getitem__, olds) for column in whole]
    return [
        -1
        if new < 0 or tuple(map(image, read)) != reads[new] or forward[parent] != parents[new]
        else 0
        if text == texts[new] and form == forms[new]
        else names
        if form is (other := forms[new]) and is_shared
        else names
        if form[2:5] == other[2:5]
        and form[5:7] != other[5:7]
        and len(form.defs) == len(other.defs)
        and UNBOUND not in read
        and "\n" not in text
        and "\n" not in (spelled := texts[new])
        and len(text) - len(text.lstrip()) == len(spelled) - len(spelled.lstrip())
        else -1
        for form, text, read, parent, new in zip(*columns, strict=False)
    ]


def _form_changes(form: Form, other: Form) -> int:
    return (
        (form.operation != other.operation and change.OPERATION)
        | (form.types != other.types and change.TYPES)
        | (form.debug != other.debug and change.DEBUG)
    )


def _value_changes(matching: Matching, old: int, new: int, form: Form, other: Form) -> int:
    before, after = matching.before, matching.after
    images = [matching.values[value] for value in before.reads[old]]
    # A name that nothing here defines is global: its spelling is its identity.
    olds = [name if at == UNBOUND else at for at, name in zip(images, form.uses, strict=True)]
    news = [n if at == UNBOUND else at for at, n in zip(after.reads[new], other.uses, strict=True)]
    found = 0
    if olds[: form.operand_count] != news[: other.operand_count]:
        found |= change.OPERANDS
    if olds[form.operand_count :] != news[other.operand_count :]:
        found |= change.TYPES
    if found and form.kind == Kind.DEBUG:
        found = change.DEBUG
    first = before.first_values[old]
    spellings: dict[int | str, str] = dict(enumerate(other.defs, after.first_values[new]))
    spellings |= zip(news, other.uses, strict=True)
    named = zip(
        [*matching.values[first : first + len(form.defs)], *olds],
        form.defs + form.uses,
        strict=True,
    )
    if any(spellings.get(value, name) != name for value, name in named):
        found |= change.NAMES
    return found


def _layout(text: str) -> tuple[int, int]:
    return len(text) - len(text.lstrip()), text.count("\n")


def _spelling_change(matching: Matching, old: int, new: int, plan: UnitPlan) -> int:
    before, after = matching.before, matching.after
    texts = before.texts[old], after.texts[new]
    if _layout(texts[0]) == _layout(texts[1]):
        is_renamed = (plan.is_renumbered or not matching.trust_names) and _ALIAS.findall(
            texts[0]
        ) != _ALIAS.findall(texts[1])
        return change.NAMES if is_renamed else change.FORMAT
    if before.forms[old].kind == Kind.TEXT:
        unit, _ = before.module.locate(before.starts[old])
        language = language_named(unit.language)
        if language.indented and (unit in plan.by_line or not language.parser):
            # Unparsed, its indentation cannot be proved to mean nothing.
            return change.FORMAT | change.NESTING
    return change.FORMAT


def _complete_values(matching: Matching) -> None:
    """Where a statement gained or lost values, their readers tell which are which."""
    before, after, values, forward = (
        matching.before,
        matching.after,
        matching.values,
        matching.forward,
    )
    unpaired = positions(values, UNPAIRED) if matching.has_uneven_pairs else []
    if all(forward[before.owners[value]] < 0 for value in unpaired):
        return
    for old, new in enumerate(forward[:-1]):
        if new < 0 or before.forms[old].operation != after.forms[new].operation:
            continue
        for value, image in zip(before.reads[old], after.reads[new], strict=False):
            owner = before.owners[value]
            if values[value] == UNPAIRED and image >= 0 and forward[owner] == after.owners[image]:
                first = before.first_values[owner]
                stop = first + len(before.forms[owner].defs)
                # Values that cross would pass swapped operands off as a renaming.
                if all(each < image for each in values[first:value]) and all(
                    each == UNPAIRED or each > image for each in values[value + 1 : stop]
                ):
                    values[value] = image


def _with_other_overwrites(matching: Matching) -> list[int]:
    before, after, values = matching.before, matching.after, matching.values
    if not before.overwrites and not after.overwrites:
        return []
    return [
        before.owners[value]
        for value, image in enumerate(values)
        if image >= 0
        and values[before.overwrites.get(value, UNBOUND)] != after.overwrites.get(image, UNBOUND)
    ]


def _with_pins_renamed(matching: Matching) -> list[int]:
    before, after = matching.before, matching.after
    if not before.pinned and not after.pinned:
        return []
    return [
        before.owners[value]
        for value, image in enumerate(matching.values)
        if image >= 0 and (value in before.pinned or image in after.pinned)
        if _name(before, value) != _name(after, image)
    ]


def _name(program: Program, value: int) -> str:
    owner = program.owners[value]
    return program.named(owner).defs[value - program.first_values[owner]]


def _reordered(matching: Matching, plan: UnitPlan, loose: Sequence[int]) -> list[int]:
    """The fewest lines that must have moved for siblings to stand as they do."""
    before, after, forward = matching.before, matching.after, matching.forward
    ends = (at for old, _, size in matching.settled for at in (old, old + size - 1))
    samples = sorted({*loose, *ends}) if matching.settled else loose
    images = [new for new in map(forward.__getitem__, samples) if new >= 0]
    if not plan.kept and images == sorted(images):
        return []
    kept = [(before.module.start_of[u], after.module.start_of[u], UNPAIRED) for u in plan.kept]
    siblings = defaultdict(list, {NO_PARENT: kept})
    # Settled statements keep their order among themselves.
    holders = {NO_PARENT, *map(before.parents.__getitem__, loose)}
    for old in compress(count(), map(holders.__contains__, before.parents)):
        new, parent = forward[old], before.parents[old]
        if new >= 0 and forward[parent] == after.parents[new]:
            siblings[parent].append((before.starts[old], after.starts[new], old))
    kept.sort()
    moved: list[int] = []
    weights: list[int] = []
    for group in siblings.values():
        targets = [target for _, target, _ in group]
        if targets != sorted(targets):
            weights = weights or _weights(before)
            staying = set(heaviest_chain(targets, [weights[old] for _, _, old in group]))
            moved += [old for at, (_, _, old) in enumerate(group) if at not in staying]
    return moved


def _weights(program: Program) -> list[int]:
    """A statement weighs as much as all it holds. Index `UNPAIRED` is a unit that stays put."""
    weights = list(map(_WEIGHTS.__getitem__, map(KIND, program.forms)))
    weights += [_LINE_WEIGHT * (len(weights) + 1), 0]
    for index, parent in zip(count(len(program.forms) - 1, -1), reversed(program.parents)):
        weights[parent] += weights[index]
    return weights
