"""Following statements into the callers that a function was inlined in, and into its clones.

A caller is paired as it would read with the vanished calls written out, so the usual stages tell
its own statements from the callee's.
"""

import re
from collections import Counter
from collections.abc import Callable, Hashable
from typing import NamedTuple

from ir_trace_widget.analysis.counts import is_return
from ir_trace_widget.analysis.pairing.calls import Callees, called, callee_of, is_calling, may_call
from ir_trace_widget.analysis.pairing.matching import LINKED, UNPAIRED, Matching
from ir_trace_widget.analysis.pairing.result import Link
from ir_trace_widget.analysis.sequences import align
from ir_trace_widget.model.statements import (
    NO_PARENT,
    OPCODE,
    UNBOUND,
    Form,
    Kind,
    Statements,
    Unit,
)
from ir_trace_widget.parser import Parser
from ir_trace_widget.registry import language_named
from ir_trace_widget.support.memo import Memo

_MAX_DEPTH = 4
_MAX_GROWTH = 20
"""How many times the size of the function after its calls may be written out to."""

Path = tuple[int, ...]
"""A call, by the statements that lead to it from the caller."""
Match = Callable[[Unit, Statements, Unit], list[int]]
"""Pairs some statements with those of a function after, and gives each one's counterpart."""


class _Origin(NamedTuple):
    unit: Unit
    statement: int
    path: Path


class _WrittenOut:
    """A function with some calls replaced by their callees' bodies."""

    def __init__(self, parser: Parser, caller: Unit, callees: Callees, inlined: set[Path]) -> None:
        self._parser, self._callees, self._inlined = parser, callees, inlined
        self.forms: list[Form] = []
        self.origins: list[_Origin] = []
        self.calls: dict[int, Unit] = {}
        """The statements that still call a known function."""
        self._parents: list[int] = []
        self._reads: list[tuple[Path, tuple[int, ...]]] = []
        self._values: dict[tuple[Path, int], int] = {}
        self._aliases: dict[tuple[Path, int], tuple[Path, int]] = {}
        kinds = [form.kind for form in parser.statements(caller).bare_forms]
        self._header = kinds.index(Kind.HEADER) if Kind.HEADER in kinds else NO_PARENT
        self._write(caller, (), NO_PARENT)

    def _write(self, unit: Unit, path: Path, outer: int) -> int:
        """Gives the block that is open at its end."""
        statements = self._parser.statements(unit)
        places, block = {NO_PARENT: outer}, outer
        for index, form in enumerate(statements.bare_forms):
            parent = statements.parents[index]
            is_top = parent < 0 or statements.bare_forms[parent].kind == Kind.HEADER
            if path and (parent < 0 or (is_top and form.kind == Kind.CLOSER)):
                places[index] = outer
                continue
            if path and is_return(form.opcode):
                # It hands its value on, and the return that is left is the caller's.
                continue
            callee = may_call(form.opcode, self._callees) and callee_of(
                form, unit.text_of(statements, index), self._callees
            )
            if callee and (*path, index) in self._inlined:
                self._bind(statements, index, path, self._parser.statements(callee))
                places[index] = places[parent]
                # What follows the call lies in the callee's last block.
                places[parent] = self._write(callee, (*path, index), places[parent])
                continue
            places[index] = len(self.forms)
            if callee:
                self.calls[len(self.forms)] = callee
            is_block = form.kind == Kind.LABEL and is_top
            self._parents.append(self._header if is_block else places[parent])
            self.forms.append(form)
            self.origins.append(_Origin(unit, index, path))
            self._reads.append((path, statements.reads[index]))
            first = statements.first_values[index]
            for value in range(first, first + len(form.defs)):
                self._values[path, value] = len(self._values)
            block = places[index] if is_block else places[parent] if is_top else block
        return block

    def _bind(self, caller: Statements, call: int, path: Path, callee: Statements) -> None:
        inner = (*path, call)
        header = next(
            (at for at, each in enumerate(callee.bare_forms) if each.kind == Kind.HEADER), 0
        )
        parameters = range(*callee.first_values[header : header + 2])
        # Constants are no values, so with some among the arguments their order tells nothing.
        if len(parameters) == len(caller.reads[call]):
            for parameter, argument in zip(parameters, caller.reads[call], strict=True):
                self._aliases[inner, parameter] = path, argument
        returns = [at for at, form in enumerate(callee.bare_forms) if is_return(form.opcode)]
        results = range(*caller.first_values[call : call + 2])
        for result, value in zip(
            results, callee.reads[returns[-1]] if returns else (), strict=False
        ):
            self._aliases[path, result] = inner, value

    def _value(self, path: Path, value: int) -> int:
        key = path, value
        for _ in range(2 * _MAX_DEPTH):
            if key not in self._aliases:
                break
            key = self._aliases[key]
        return self._values.get(key, UNBOUND)

    def statements(self) -> Statements:
        reads = [tuple([self._value(path, at) for at in own]) for path, own in self._reads]
        return Statements(self.forms, list(range(len(reads) + 1)), self._parents, reads)


def pair_inlined(
    matching: Matching, old: Unit, new: Unit, callees: Callees, parser: Parser, match: Match
) -> list[Link] | None:
    """Pair a function in which calls were inlined. None if none was."""
    before, after = matching.before, matching.after
    counts = [
        Counter(called(side, side.spans[unit], callees))
        for side, unit in ((before, old), (after, new))
    ]
    if not (vanished := counts[0] - counts[1]):
        return None
    written = _with_calls_written_out(parser, old, parser.statements(new), callees, set(vanished))
    if not any(origin.path for origin in written.origins):
        return None
    lines = ("",) * len(written.forms)
    images = match(Unit(old.name, old.language, lines, lines), written.statements(), new)
    olds, news, links = before.spans[old], after.spans[new], []
    for (unit, index, path), image in zip(written.origins, images, strict=False):
        if image < 0 or matching.backward[news[image]] != UNPAIRED:
            continue
        # A callee that is gone has moved here, the first time.
        is_gone = unit in before.spans and unit.name not in after.module.functions
        own = olds[index] if not path else before.spans[unit][index] if is_gone else UNPAIRED
        if own >= 0 and matching.forward[own] == UNPAIRED:
            matching.pair(own, news[image])
        if path and parser.statements(unit).bare_forms[index].kind == Kind.OPERATION:
            if matching.backward[news[image]] == UNPAIRED:
                matching.backward[news[image]] = LINKED
            line = matching.line_before(unit) + parser.statements(unit).starts[index]
            call = before.starts[olds[path[0]]]
            links.append(Link("copied", line, after.starts[news[image]], call=call))
    return links


def _with_calls_written_out(
    parser: Parser, caller: Unit, after: Statements, callees: Callees, vanished: set[Unit]
) -> _WrittenOut:
    """A call is inlined if its callee's body lines up with the text after, and it does not."""
    spelled = {form.operation for form in after.bare_forms if is_calling(form.opcode)}
    shapes: Memo[Unit, list[Hashable]] = Memo(
        lambda unit: _loosely(parser.statements(unit).bare_forms, callees)
    )
    wanted = _loosely(after.bare_forms, callees)
    inlined: set[Path] = set()
    written = _WrittenOut(parser, caller, callees, inlined)
    for depth in range(_MAX_DEPTH):
        calls = {at: unit for at, unit in written.calls.items() if depth or unit in vanished}
        # Each call is followed by its body, and the alignment takes one or the other.
        offered: list[tuple[int, bool]] = []
        texts: list[Hashable] = []
        for at, text in enumerate(_loosely(written.forms, callees)):
            offered.append((at, False))
            texts.append(text)
            is_open = at in calls and len(texts) < _MAX_GROWTH * len(wanted)
            if is_open and not (depth and written.forms[at].operation in spelled):
                offered += [(at, True)] * len(shapes[calls[at]])
                texts += shapes[calls[at]]
        aligned = [offered[at] for at in align(texts, wanted).left]
        kept = {at for at, is_body in aligned if not is_body}
        chosen = {at for at, is_body in aligned if is_body} - kept
        if not chosen:
            break
        inlined |= {(*written.origins[at].path, written.origins[at].statement) for at in chosen}
        written = _WrittenOut(parser, caller, callees, inlined)
    return written


def _loosely(forms: list[Form], callees: Callees) -> list[Hashable]:
    """An inlined body has constants for arguments, and other flags. A call keeps its callee."""
    calling = {at for at in set(map(OPCODE, forms)) if may_call(at, callees)}
    return [
        callee_of(form, form.operation, callees) or form.operation
        if form.opcode in calling
        else (form.opcode, form.types)
        for form in forms
    ]


def unnumbered_shapes(unit: Unit, forms: list[Form]) -> list[int]:
    pattern = re.compile(language_named(unit.language).renumbered or "$^")
    shapes: Memo[tuple[str, str], int] = Memo(
        lambda shape: hash((pattern.sub("", shape[0]), shape[1]))
    )
    return [shapes[form[2:4]] for form in forms]


def link_clone(
    matching: Matching, model: Unit, clone: Unit, parser: Parser, match: Match
) -> list[Link]:
    """Link a new function's statements to those of the one that it was copied from."""
    statements, news = parser.statements(model), matching.after.spans[clone]
    links = []
    for index, image in enumerate(match(model, statements, clone)):
        is_free = image >= 0 and matching.backward[news[image]] == UNPAIRED
        if is_free and statements.bare_forms[index].kind == Kind.OPERATION:
            matching.backward[news[image]] = LINKED
            line = matching.line_before(model) + statements.starts[index]
            links.append(Link("copied", line, matching.after.starts[news[image]]))
    return links
