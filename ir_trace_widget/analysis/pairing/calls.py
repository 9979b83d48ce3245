"""Following statements into a function that was outlined, and out of one that was inlined."""

import re
from collections.abc import Iterable, Iterator

from ir_trace_widget.analysis.pairing.matching import INLINED, UNPAIRED, Program, Scope
from ir_trace_widget.analysis.pairing.result import Link
from ir_trace_widget.analysis.sequences import align
from ir_trace_widget.model.statements import Kind, Unit
from ir_trace_widget.parser import Parser

_CALLING = re.compile(r"call|invoke|launch|dispatch|submit|^(?:self|cls|Module)\.")
_NAME = re.compile(r"""@"([^"]+)"|@([\w$.-]+)|(\w+)""")

Callees = dict[str, Unit]


def by_short_name(functions: Iterable[Unit]) -> Callees:
    """Functions under the names that a call would use."""
    return {name: unit for unit in functions for name in (unit.name.rpartition(".")[2], unit.name)}


def called(program: Program, indices: Iterable[int], callees: Callees) -> list[Unit]:
    """The functions that these statements call, in order and once for each call."""
    units = []
    for index in indices:
        form = program.forms[index]
        is_call = form.opcode in callees or _CALLING.search(form.opcode)
        if is_call and form.kind == Kind.OPERATION:
            names = (found[found.lastindex or 0] for found in _NAME.finditer(program.texts[index]))
            units += [callees[name] for name in names if name in callees][:1]
    return units


def moved_scopes(scope: Scope, removed: Callees, added: Callees) -> Iterator[Scope]:
    """Each function that came or went, against what its call replaced or was replaced by."""
    if not (removed or added) or not scope.is_open():
        return
    matching = scope.matching
    for olds, news in scope.gaps(scope.olds, scope.news):
        for body in _bodies(matching.after, called(matching.after, news, added)):
            yield Scope(matching, olds, body)
            olds = [old for old in olds if matching.forward[old] == UNPAIRED]
        for body in _bodies(matching.before, called(matching.before, olds, removed)):
            yield Scope(matching, body, news)
            news = [new for new in news if matching.backward[new] == UNPAIRED]


def _bodies(program: Program, units: list[Unit]) -> list[list[int]]:
    """First all in a row, as they may have stood; then each alone, as they may have been mixed."""
    bodies = [
        [index for index in program.spans[unit] if program.parents[index] >= 0]
        for unit in dict.fromkeys(units)
    ]
    return [[index for body in bodies for index in body], *bodies] if len(bodies) > 1 else bodies


def link_inlined_copies(scope: Scope, callees: Callees, parser: Parser) -> list[Link]:
    """Link the statements that replaced a call to those of the function that was called."""
    matching = scope.matching
    before, after = matching.before, matching.after
    if not scope.is_open() or not called(before, scope.olds, callees):
        return []
    links = []
    for olds, news in scope.gaps(scope.olds, scope.news):
        still_called = {unit.name for unit in called(after, news, callees)}
        sources = [
            (before.module.start_of[unit] + start, form.operation)
            for unit in called(before, olds, callees)
            if unit.name not in still_called
            for statements in [parser.statements(unit)]
            for start, form in zip(statements.starts, statements.forms, strict=False)
            if form.kind == Kind.OPERATION
        ]
        free = [new for new in news if matching.backward[new] == UNPAIRED]
        alignment = align([text for _, text in sources], [after.forms[at].operation for at in free])
        for left, right in zip(alignment.left, alignment.right, strict=True):
            matching.backward[free[right]] = INLINED
            links.append(Link("copied", sources[left][0], after.starts[free[right]]))
    return links
