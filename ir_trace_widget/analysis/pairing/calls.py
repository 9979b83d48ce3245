"""Following statements that moved to or from another function."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import compress

from ir_trace_widget.analysis.pairing.matching import UNPAIRED, Program, Scope
from ir_trace_widget.model.statements import OPCODE, Form, Kind, Unit

_CALLING = re.compile(r"call|invoke|launch|dispatch|submit|^(?:self|cls|Module)\.")
_NAME = re.compile(r"""@"([^"]+)"|@([\w$.-]+)|(\w+)""")

_CALLED_SYMBOL = re.compile(r'@("[^"\n]+"|[\w$.-]+)\(')

Callees = dict[str, Unit]


def by_short_name(functions: Iterable[Unit]) -> Callees:
    """Functions under the names that a call would use."""
    return {name: unit for unit in functions for name in (unit.name.rpartition(".")[2], unit.name)}


def callee_of(form: Form, text: str, callees: Callees) -> Unit | None:
    if form.kind != Kind.OPERATION or not may_call(form.opcode, callees):
        return None
    return next(map(callees.get, filter(callees.__contains__, _names_in(text))), None)


@lru_cache(maxsize=1024)
def _names_in(text: str) -> list[str]:
    return list(map("".join, _NAME.findall(text)))


@lru_cache(maxsize=4096)
def is_calling(opcode: str) -> bool:
    return bool(_CALLING.search(opcode))


def may_call(opcode: str, callees: Callees) -> bool:
    return opcode in callees or is_calling(opcode)


def called(program: Program, indices: Sequence[int], callees: Callees) -> list[Unit]:
    """The functions that these statements call, in order and once for each call."""
    forms, texts = program.forms, program.texts
    opcodes = list(map(OPCODE, map(forms.__getitem__, indices)))
    calling = {opcode for opcode in set(opcodes) if may_call(opcode, callees)}
    calls = compress(indices, map(calling.__contains__, opcodes))
    return [unit for index in calls if (unit := callee_of(forms[index], texts[index], callees))]


def symbols_called(unit: Unit) -> Counter[str]:
    """By the text alone, which is far quicker than parsing it."""
    return Counter(name.strip('"') for name in _CALLED_SYMBOL.findall("\n".join(unit.lines)))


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
