"""The writes whose register cannot be another, since something reads it without naming it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ir_trace_widget.plugin import Form, Kind, Statements

Registers = frozenset[str]
NONE: Registers = frozenset()


class Convention(NamedTuple):
    """What an instruction does to registers that it does not name."""

    reads: Registers = NONE
    may_destroy: Registers = NONE


class _Step(NamedTuple):
    position: int
    form: Form
    convention: Convention
    leaves: bool


def pinned_values(
    statements: Statements, conventions: Mapping[int, Convention], leaving: Sequence[bool]
) -> list[int]:
    """`leaving` says of each statement whether control never goes on below it."""
    steps = [
        _Step(index, form, conventions.get(index, Convention()), leaving[index])
        for index, form in enumerate(statements.forms)
        if form.kind in (Kind.OPERATION, Kind.LABEL)
    ]
    labels = {step.form.defs[0] for step in steps if step.form.kind == Kind.LABEL}
    inputs = _input_reads(steps, labels)
    entries: dict[str, tuple[Registers, Registers]] = dict.fromkeys(labels, (NONE, NONE))
    while True:
        known = dict(entries)
        pinned = sorted(
            statements.first_values[index] + position
            for index, position in _sweep(steps, inputs, entries)
        )
        if entries == known:
            return pinned


def _sweep(
    steps: list[_Step],
    inputs: Mapping[int, Registers],
    entries: dict[str, tuple[Registers, Registers]],
) -> Iterator[tuple[int, int]]:
    """Upwards, with the registers that are yet to be read by name, and by convention."""
    live = needed = NONE
    for index, form, convention, leaves in reversed(steps):
        if form.kind == Kind.LABEL:
            entries[form.defs[0]] = live, needed
            continue
        if leaves:
            live = needed = NONE
        for name in entries.keys() & form.uses:
            live, needed = live | entries[name][0], needed | entries[name][1]
        yield from ((index, at) for at, name in enumerate(form.defs) if name in needed)
        live = live.difference(form.defs)
        needed = needed.difference(form.defs).union(
            convention.reads, live & convention.may_destroy, inputs.get(index, NONE)
        )
        live = live.union(name for name in form.uses if name not in entries)


def _input_reads(steps: list[_Step], labels: set[str]) -> dict[int, Registers]:
    """What each statement reads that may still be as the caller left it."""
    written = frozenset(name for step in steps for name in step.form.defs) - labels
    entries: defaultdict[str, Registers] = defaultdict(frozenset)
    while True:
        known, untouched, inputs = dict(entries), written, {}
        for index, form, _, leaves in steps:
            if form.kind == Kind.LABEL:
                untouched |= entries[form.defs[0]]
                continue
            inputs[index] = untouched.intersection(form.uses)
            untouched = untouched.difference(form.defs)
            for name in labels.intersection(form.uses):
                entries[name] |= untouched
            untouched = NONE if leaves else untouched
        if entries == known:
            return inputs
