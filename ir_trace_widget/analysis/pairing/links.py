"""Guessing where unpaired statements came from or went: one to many, and many to one."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from ir_trace_widget.analysis.pairing.matching import UNPAIRED, Matching, Program, Scope
from ir_trace_widget.analysis.pairing.result import Link
from ir_trace_widget.model.statements import Kind

MAX_RIVALS = 16
"""How many readers of one value are tried as a statement's source."""


def infer_links(matching: Matching) -> list[Link]:
    before, after = matching.before, matching.after
    olds, news = _unpaired(before, matching.forward), _unpaired(after, matching.backward)
    merged = _merged(matching, olds) if olds else {}
    copied = _copied(matching, news) if news else {}
    olds = [old for old in olds if old not in merged]
    news = [new for new in news if new not in copied]
    fused = _absorbed(before, after, matching.forward, olds)
    expanded = _absorbed(after, before, matching.backward, news)
    expanded |= _replaced_in_place(
        matching, [old for old in olds if old not in fused], [n for n in news if n not in expanded]
    )
    starts, images = before.starts, after.starts
    return [
        *(Link("merged", starts[old], images[new]) for old, new in merged.items()),
        *(Link("copied", starts[old], images[new]) for new, old in copied.items()),
        *(Link("fused", starts[old], images[new]) for old, new in fused.items()),
        *(Link("expanded", starts[old], images[new]) for new, old in expanded.items()),
    ]


def _unpaired(program: Program, partners: list[int]) -> list[int]:
    forms, operation = program.forms, Kind.OPERATION
    return [
        at for at, new in enumerate(partners) if new == UNPAIRED and forms[at].kind is operation
    ]


def _merged(matching: Matching, olds: list[int]) -> dict[int, int]:
    """A removed statement whose readers now read its twin."""
    before, after = matching.before, matching.after
    pending = set(olds)
    merged: dict[int, int] = {}
    for reader in reversed(range(len(before.forms))):
        image = merged.get(reader, matching.forward[reader])
        if image >= 0:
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
    for old, form in enumerate(before.forms):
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
            if before.shapes[old] == after.shapes[new]
            or (matching.trust_names and count == len(set(origins)))
        ]
        if alike:
            copied[new] = max(alike, key=lambda old: (votes[old], _likeness(matching, old, new)))
    return copied


def _likeness(matching: Matching, old: int, new: int) -> int:
    """How many of the values that a copy reads directly are the very same."""
    images = map(matching.values.__getitem__, matching.before.reads[old])
    return len(set(images).intersection(matching.after.reads[new]))


def _absorbed(
    program: Program, other: Program, partners: list[int], unpaired: list[int]
) -> dict[int, int]:
    """Unpaired statements that feed one whose operation changed belong to that change."""
    pending = set(unpaired)
    absorbed: dict[int, int] = {}
    for reader in reversed(range(len(program.forms) if pending else 0)):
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


def _replaced_in_place(matching: Matching, olds: list[int], news: list[int]) -> dict[int, int]:
    """New statements come from the removed one in their place that read the same values."""
    before, after = matching.before, matching.after
    if not olds or not news:
        return {}
    expanded: dict[int, int] = {}
    whole = Scope(matching, range(len(before.forms)), range(len(after.forms)))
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


def _nests(program: Program, indices: list[int]) -> Iterator[list[int]]:
    """Group statements with the outermost of them that holds them."""
    roots: dict[int, int] = {}
    nests = defaultdict(list)
    for index in indices:
        roots[index] = roots.get(program.parents[index], index)
        nests[roots[index]].append(index)
    return iter(nests.values())
