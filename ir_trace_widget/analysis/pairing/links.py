"""Guessing where unpaired statements came from or went: one to many, and many to one."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ir_trace_widget.analysis.pairing.branches import (
    conditional_branches,
    flattened_branches,
    rewritten_branches,
    selections,
)
from ir_trace_widget.analysis.pairing.citations import Citations
from ir_trace_widget.analysis.pairing.copies import find_copies
from ir_trace_widget.analysis.pairing.evidence import anchored_sources
from ir_trace_widget.analysis.pairing.matching import UNPAIRED, Matching, Program, Scope
from ir_trace_widget.analysis.pairing.result import Link, LinkKind
from ir_trace_widget.analysis.sequences import align, unique_matches
from ir_trace_widget.model.actions import action_in
from ir_trace_widget.model.statements import Kind, Unit

MAX_RIVALS = 16
"""How many readers of one value are tried as a statement's source."""


def infer_links(matching: Matching) -> list[Link]:
    before, after, forward = matching.before, matching.after, matching.forward
    olds, news = (
        _unpaired(before, forward, matching.single_olds()),
        _unpaired(after, matching.backward, matching.single_news()),
    )
    if not olds and not news:
        return []
    played = matching.played
    links: list[Link] = []
    cited, branches = Citations(matching, news), conditional_branches(before, olds)

    def gone(kind: LinkKind, found: dict[int, int], *, is_guess: bool = True) -> None:
        for old, new in list(found.items()):
            if is_guess and matching.contradicts(old, new):
                del found[old]
            else:
                links.append(Link(kind, before.starts[old], after.starts[new]))
        olds[:] = [old for old in olds if old not in found]

    def came(kind: LinkKind, found: dict[int, int], *, is_guess: bool = True) -> None:
        for new, old in list(found.items()):
            if is_guess and matching.contradicts(old, new):
                del found[new]
            else:
                links.append(Link(kind, before.starts[old], after.starts[new]))
        news[:] = [new for new in news if new not in found]
        cited.learn(found)

    gone("merged", _merged(matching, played[0], olds), is_guess=False)
    came("converted", selections(matching, branches, played[1]))
    came("converted", cited.agreeing(rewritten_branches(matching, branches, news)))
    came("expanded", cited.agreeing(cited.split_edges(news)))
    if not matching.trust_names:
        came("expanded", cited.agreeing(_interposed(matching, news)))
    copies = (_copied if matching.trust_names else find_copies)(matching, news)
    came("copied", cited.agreeing(copies))
    anchored = anchored_sources(after, news, before, forward)
    copies = {
        new: old
        for new, old in anchored.items()
        if before.forms[old].opcode == after.forms[new].opcode
    }
    came("copied", copies)
    expanded = {new: old for new, old in anchored.items() if new not in copies}
    working = _doing_its_work(matching, expanded)
    expanded |= working
    firsts = {old: new for new, old in reversed(working.items())}
    converted = {new: old for old, new in firsts.items()}
    came("converted", converted)
    came("expanded", {new: old for new, old in expanded.items() if new not in converted})
    sources = {*copies.values(), *expanded.values()}
    olds[:] = [old for old in olds if old not in sources]
    gone("fused", anchored_sources(before, olds, after, matching.backward))
    moved = _moved(matching, olds, news)
    gone("moved", moved)
    news[:] = sorted(set(news).difference(moved.values()))
    came("expanded", cited.agreeing(flattened_branches(matching, branches, news)))
    came("expanded", cited.sources(news))
    gone("fused", _absorbed(before, after, forward, played[0], olds))
    came("expanded", _successors(matching, played[1], news))
    feeding = _absorbed(after, before, matching.backward, played[1], news)
    came("converted", _where_operands_meet(matching, feeding, converted.values()))
    came("expanded", {new: feeding[new] for new in news if new in feeding})
    came("expanded", _replaced_in_place(matching, played, olds, news))
    if matching.trust_names:
        came("expanded", _spliced_in(matching, played[1], news), is_guess=False)
    came("converted", _writing_alike(matching, played, olds, news))
    return links


def _interposed(matching: Matching, news: Sequence[int]) -> dict[int, int]:
    """A new copy of an operand, which the next statement then writes over."""
    before, after, image = matching.before, matching.after, matching.values.__getitem__
    return {
        new: old
        for new in news
        if (old := matching.backward[new + 1]) >= 0 and len(reads := after.reads[new]) == 1
        if after.forms[new].defs and after.forms[new].defs[0] in after.forms[new + 1].defs
        if reads[0] >= 0 and reads[0] in map(image, before.reads[old])
    }


def _where_operands_meet(
    matching: Matching, expanded: dict[int, int], done: Iterable[int]
) -> dict[int, int]:
    """Of those that one statement was expanded into, the first to depend on all that it read."""
    before, after = matching.before, matching.after
    found = dict.fromkeys(done, -1)
    depends: dict[int, set[int]] = {}
    for new, old in sorted(expanded.items()):
        operands = before.reads[old][: before.forms[old].operand_count]
        if old not in found and 1 < len(operands) <= MAX_RIVALS:
            wanted = {matching.values[value] for value in operands}
            inputs = (depends.get(at, ()) for at in after.producers(new))
            depends[new] = wanted & set(after.reads[new]).union(*inputs)
            if len(depends[new]) == len(wanted) > 1:
                found[old] = new
    return {new: old for old, new in found.items() if new >= 0}


def _doing_its_work(matching: Matching, news: Iterable[int]) -> dict[int, int]:
    """A statement's pair may only take over its result, and others of its anchor its action."""
    before, after = matching.before.forms, matching.after.forms
    heirs, sources = defaultdict(list), defaultdict(list)
    for new in sorted(news):
        heirs[after[new].anchor, action_in(after[new])].append(new)
    anchors = {anchor for anchor, _ in heirs}
    for old, form in enumerate(before if anchors else ()):
        if form.anchor in anchors and form.kind == Kind.OPERATION:
            image, action = matching.forward[old], action_in(form)
            if image < 0 or action_in(after[image]) != action:
                sources[form.anchor, action].append(old)
    return {
        new: olds[at * len(olds) // len(heirs[key])]
        for key, olds in sources.items()
        for at, new in enumerate(heirs.get(key, ()))
    }


def _moved(matching: Matching, olds: list[int], news: list[int]) -> dict[int, int]:
    """The only statement of its shape that left one function, and the only one to enter another."""
    before, after = matching.before, matching.after
    if len(before.spans) < 2 or not olds or not news:
        return {}
    shapes = [before.shapes[old] for old in olds], [after.shapes[new] for new in news]
    moved = {}
    for left, right in unique_matches(*shapes):
        old, new = olds[left], news[right]
        source, target = (
            before.module.locate(before.starts[old]),
            after.module.locate(after.starts[new]),
        )
        names = source[0].name, target[0].name
        # Two functions that have nothing to do with each other change alike by chance.
        if (
            all(names)
            and names[0] != names[1]
            and (_mentions(source[0], names[1]) or _mentions(target[0], names[0]))
        ):
            moved[old] = new
    return moved


def _mentions(unit: Unit, function: str) -> bool:
    name = re.compile(rf"\b{re.escape(function.rpartition('.')[2])}\b")
    return any(map(name.search, unit.lines))


def _unpaired(program: Program, partners: list[int], singles: list[int]) -> list[int]:
    forms, operation = program.forms, Kind.OPERATION
    return [at for at in singles if partners[at] == UNPAIRED and forms[at].kind is operation]


def _merged(matching: Matching, readers: Sequence[int], olds: list[int]) -> dict[int, int]:
    """A removed statement whose readers now read its twin."""
    before, after = matching.before, matching.after
    pending, firsts = set(olds), before.first_values
    values = {value for old in olds for value in range(firsts[old], firsts[old + 1])}
    merged: dict[int, int] = {}
    for reader in reversed(readers if olds else ()):
        image = merged.get(reader, matching.forward[reader])
        if image >= 0 and not values.isdisjoint(before.reads[reader]):
            for value, other in zip(before.reads[reader], after.reads[image], strict=False):
                old = before.owners[value]
                if (
                    old in pending
                    and other >= 0
                    and before.shapes[old] == after.shapes[after.owners[other]]
                ):
                    merged[old] = after.owners[other]
    return merged


def _copied(matching: Matching, news: list[int]) -> dict[int, int]:
    """A new statement that does what an old one does, to the same values or to their copies."""
    before, after = matching.before, matching.after
    opcodes = {after.forms[new].opcode for new in news}
    readers = defaultdict(list)
    for old, form in enumerate(before.forms if news else ()):
        if form.opcode in opcodes:
            for producer in dict.fromkeys(before.producers(old)):
                readers[form.opcode, form.types, producer].append(old)
    known = {opcode for opcode, _, _ in readers}
    copied: dict[int, int] = {}
    for new in news:
        form = after.forms[new]
        if form.opcode not in known:
            continue
        origins = [copied.get(each, matching.backward[each]) for each in after.producers(new)]
        votes = Counter(
            old
            for origin in dict.fromkeys(origins)
            for old in readers.get((form.opcode, form.types, origin), ())[:MAX_RIVALS]
        )
        alike = [
            old
            for old, count in votes.items()
            if before.shapes[old] == after.shapes[new] or count == len(set(origins))
        ]
        if alike:
            copied[new] = max(alike, key=lambda old: (votes[old], _likeness(matching, old, new)))
    return copied


def _likeness(matching: Matching, old: int, new: int) -> int:
    """How many of the values that a copy reads directly are the very same."""
    images = map(matching.values.__getitem__, matching.before.reads[old])
    return len(set(images).intersection(matching.after.reads[new]))


def _successors(matching: Matching, readers: Sequence[int], news: list[int]) -> dict[int, int]:
    """A new statement that is read where one with its opcode was."""
    before, after = matching.before, matching.after
    pending = set(news)
    found: dict[int, int] = {}
    values = {
        after.first_values[new] + at for new in news for at in range(len(after.forms[new].defs))
    }
    for reader in reversed(readers if pending else ()):
        if values.isdisjoint(after.reads[reader]):
            continue
        old = found.get(reader, matching.backward[reader])
        if old >= 0 and len(before.reads[old]) == len(after.reads[reader]):
            for value, read in zip(before.reads[old], after.reads[reader], strict=True):
                source, new = before.owners[value], after.owners[read]
                if new in pending and before.forms[source].opcode == after.forms[new].opcode:
                    found[new] = source
    return found


def _spliced_in(matching: Matching, readers: Sequence[int], news: list[int]) -> dict[int, int]:
    """New statements that now give the value of one that was removed or retyped, and their feed."""
    before, after = matching.before, matching.after
    pending = set(news)
    found: dict[int, int] = {}
    for reader in readers if pending else ():
        old = matching.backward[reader]
        if old < 0 or len(before.reads[old]) != len(after.reads[reader]):
            continue
        for value, read in zip(before.reads[old], after.reads[reader], strict=True):
            source, new = before.owners[value], after.owners[read]
            if new not in pending or source < 0 or before.forms[source].kind is not Kind.OPERATION:
                continue
            types, image = before.forms[source].types, matching.forward[source]
            is_kept = image >= 0 and after.forms[image].types == types
            due = [new] if types and types == after.forms[new].types and not is_kept else []
            seen = set(due)
            while due:
                if (each := due.pop()) != image:
                    pending.remove(each)
                    found[each] = source
                feeding = {at for at in after.producers(each) if at in pending or at == image}
                due += sorted(feeding - seen)
                seen |= feeding
    # An anchor may hold more than the location, such as the opcode, which is bound to differ here.
    return {
        new: old
        for new, old in found.items()
        if not matching.contradicts(old, new) or before.forms[old].debug == after.forms[new].debug
    }


def _absorbed(
    program: Program,
    other: Program,
    partners: list[int],
    readers: Sequence[int],
    unpaired: list[int],
) -> dict[int, int]:
    """Unpaired statements that feed one whose operation changed belong to that change."""
    pending = set(unpaired)
    absorbed: dict[int, int] = {}
    for reader in reversed(readers if pending else ()):
        target = absorbed.get(reader, partners[reader])
        if target < 0:
            continue
        form, changed = program.forms[reader], other.forms[target]
        if (
            reader in absorbed
            or form.opcode != changed.opcode
            or len(form.uses) != len(changed.uses)
        ):
            for producer in program.producers(reader):
                if producer in pending:
                    absorbed[producer] = target
    return absorbed


def _replaced_in_place(
    matching: Matching, played: tuple[Sequence[int], ...], olds: list[int], news: list[int]
) -> dict[int, int]:
    """New statements come from the removed one in their place that read the same values."""
    before, after = matching.before, matching.after
    if not olds or not news:
        return {}
    expanded: dict[int, int] = {}
    whole = Scope(matching, *played)
    for removed, added in whole.gaps(olds, news):
        readers = defaultdict(list)
        for old in removed:
            for value in dict.fromkeys(before.reads[old]):
                readers[matching.values[value]].append(old)
        for nest in _nests(after, added):
            values = dict.fromkeys(value for new in nest for value in after.reads[new])
            votes = Counter(
                old for value in values if value >= 0 for old in readers[value][:MAX_RIVALS]
            )
            if votes:
                source = max(votes, key=lambda old: 2 * votes[old] - len(before.reads[old]))
                expanded |= dict.fromkeys(nest, source)
    return expanded


def _writing_alike(
    matching: Matching, played: tuple[Sequence[int], ...], olds: list[int], news: list[int]
) -> dict[int, int]:
    """Where registers are text, one statement replaces another that wrote the same in its place."""
    new_keys = _written(matching.after, news)
    old_keys = _written(matching.before, olds) if new_keys else {}
    found: dict[int, int] = {}
    for removed, added in Scope(matching, *played).gaps(old_keys, new_keys) if old_keys else ():
        common = align([old_keys[old] for old in removed], [new_keys[new] for new in added])
        found |= {added[b]: removed[a] for a, b in zip(common.left, common.right, strict=True)}
    return found


def _written(program: Program, indices: list[int]) -> dict[int, str]:
    """Of statements with no values, the first register that each writes. A return writes none."""
    keys = {}
    for index in indices:
        if not (form := program.forms[index]).defs and not form.uses:
            targets, mark, _ = form.operation.partition(" = ")
            if mark or action_in(form) == "return":
                keys[index] = targets.split(",")[0].rpartition(" ")[2] if mark else ""
    return keys


def _nests(program: Program, indices: list[int]) -> Iterator[list[int]]:
    """Group statements with the outermost of them that holds them."""
    roots: dict[int, int] = {}
    nests = defaultdict(list)
    for index in indices:
        roots[index] = roots.get(program.parents[index], index)
        nests[roots[index]].append(index)
    return iter(nests.values())
