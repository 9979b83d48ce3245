"""Which machine instruction each line of assembly was printed for. Both are in one order."""

import re
from collections.abc import Callable, Hashable, Iterator
from itertools import pairwise

from rapidfuzz.distance import Levenshtein

from ir_trace_widget.languages.assembly.locations import LOC
from ir_trace_widget.languages.machine.locations import line_frames
from ir_trace_widget.languages.machine.selection import machine_action
from ir_trace_widget.plugin import Form, Kind, Statements, Unit

_NEVER_PRINTED = re.compile(
    r"CFI_INSTRUCTION|(?:EH|GC|ANNOTATION)_LABEL|KILL|IMPLICIT_DEF|BUNDLE|MEMBARRIER|FAKE_USE"
)
_BLOCK_NUMBER = re.compile(r"(?:bb\.|BB\d+_)(\d+)$")


def emitted_from(
    unit: Unit, assembly: Statements, machine: Statements, action: Callable[[Form], str]
) -> dict[int, int]:
    """Nothing for machine code that still has virtual registers, as its order will change."""
    if any(form.defs for form in machine.forms if form.kind == Kind.OPERATION):
        return {}
    olds, news = dict(_machine_keys(machine)), dict(_assembly_keys(unit, assembly, action))
    old_places, new_places = list(olds), list(news)
    edits = Levenshtein.editops(list(olds.values()), list(news.values()))
    alike = [
        (run.a + at, run.b + at) for run in edits.as_matching_blocks() for at in range(run.size)
    ]
    # What lies between is spelled otherwise, as an alias is, if both sides have as much of it.
    between = [
        (old + at, new + at)
        for (old, new), (next_old, next_new) in pairwise([(-1, -1), *alike, (len(olds), len(news))])
        if next_old - old == next_new - new
        for at in range(1, next_old - old)
    ]
    pairs = ((new_places[new], old_places[old]) for old, new in alike + between)
    return {new: old for new, old in pairs if assembly.forms[new].kind == machine.forms[old].kind}


def _machine_keys(machine: Statements) -> Iterator[tuple[int, Hashable]]:
    """As in the assembly, an instruction with no location is under the one before it."""
    place = (0, 0)
    for index, form in enumerate(machine.forms):
        if form.kind == Kind.LABEL:
            yield index, _block_key(form)
        elif form.kind == Kind.OPERATION and not _NEVER_PRINTED.fullmatch(form.opcode):
            place = next(((at.line, at.column) for at in line_frames(form.debug)), place)
            yield index, (machine_action(form), place)


def _assembly_keys(
    unit: Unit, assembly: Statements, action: Callable[[Form], str]
) -> Iterator[tuple[int, Hashable]]:
    place = (0, 0)
    for index, form in enumerate(assembly.forms):
        if form.kind == Kind.LABEL:
            yield index, _block_key(form)
        elif form.kind == Kind.OPERATION:
            yield index, (action(form), place)
        elif (found := LOC.match(unit.lines[assembly.starts[index]])) and int(found[2]):
            place = int(found[2]), int(found[3] or 0)


def _block_key(form: Form) -> str:
    found = _BLOCK_NUMBER.search(form.defs[0])
    return found[1] if found else ""
