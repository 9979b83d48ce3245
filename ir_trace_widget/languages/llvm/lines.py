"""Reading statements at a cost that follows distinct shapes of line.

A pass renumbers most of a function. So the numbers are lifted out of all its text at once, and each
line is read by the first one that differed from it in those alone.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, compress, count, repeat
from operator import ne, not_
from typing import Any, NamedTuple, TypeVar

from ir_trace_widget.languages.llvm.lexing import (
    EMPTY_COMMENT,
    LABEL,
    NAME,
    NUMBERED,
    is_define,
    line_facts,
    statement_starts,
)
from ir_trace_widget.languages.llvm.scanner import Scanner
from ir_trace_widget.plugin import UNBOUND, Form, Memo, Statements, in_one_scope

ENTRY = "%(entry)"
"""What an entry block with no label is read as. Its number only counts the arguments."""
_LABELLED = re.compile(rf"\n(?![ \n])({NAME}):(?: +; preds = .*)?$", re.MULTILINE | re.ASCII)
_LABEL_END = "\0:"
_AS_NAME = f"\n%{{}}{_LABEL_END}".format
_ANY = "%0"
_DEFINED, _READ, _NO_NAME = b"d", b"r", b"-"
_IS_DEFINED, _IS_READ, _IS_NAME = (
    bytes(code in wanted for code in range(256)) for wanted in (_DEFINED, _READ, _DEFINED + _READ)
)
_Item = TypeVar("_Item")


class _Pattern(NamedTuple):
    """What all statements share that differ in numbered names alone."""

    form: Form
    shape: int
    defs: int
    uses: int
    lifted: bytes
    """The role of each number in the text."""
    roles: bytes
    """That of each of the form's names."""
    spelled: tuple[str, ...]
    """The form's names, with an empty one for each that is lifted."""


class LineReader:
    def __init__(self) -> None:
        self.forms = Scanner().forms
        self.facts = Memo(line_facts)
        self._of_text = Memo(self._shared_pattern)
        self._of_line = Memo[str, _Pattern | None](
            lambda line: self._of_text[line] if _is_shared(line) else None
        )
        self._outside = Memo[str, Form | None](
            lambda line: self._form([line]) if _is_shared(line) else None
        )
        self._latest: tuple[Sequence[str], Statements] | None = None

    def statements(self, lines: Sequence[str], *, is_function: bool) -> Statements:
        if not is_function:
            forms, starts = self._by_statement(
                lines, self._outside, lambda at: self._form(lines[at])
            )
            defs = [name for form in forms for name in form.defs]
            return in_one_scope(forms, starts, is_function=False, names=defs)
        latest = self._latest
        statements = (latest and self._edited_in_place(*latest, lines)) or self._function(lines)
        self._latest = lines, statements
        return statements

    def _edited_in_place(
        self, others: Sequence[str], known: Statements, lines: Sequence[str]
    ) -> Statements | None:
        """Another function's statements with a few forms replaced, if all names stay put."""
        if len(others) != len(lines) or EMPTY_COMMENT in lines[:1]:
            return None
        forms, shapes = list(known.bare_forms), list(known.shapes)
        for line in compress(count(), map(ne, others, lines)):
            old, new = NUMBERED.split(others[line]), NUMBERED.split(lines[line])
            was, now = (self._of_line[_ANY.join(parts[::2])] for parts in (old, new))
            at = known.at_line(line)
            if not (was and now and was.form is forms[at] and old[1::2] == new[1::2]):
                return None
            if was[2:] != now[2:] or was.form.kind != now.form.kind:
                return None
            forms[at], shapes[at] = now.form, now.shape
        return known.with_forms(forms, shapes)

    def _function(self, lines: Sequence[str]) -> Statements:
        parts = _LABELLED.split("\n".join(lines))
        parts[1::2] = map(_AS_NAME, parts[1::2])
        parts = NUMBERED.split("".join(parts))
        masked = _ANY.join(parts[::2]).split("\n")
        patterns, starts = self._by_statement(
            masked, self._of_line, lambda own: self._pattern(masked[own], lines[own])
        )
        forms, shapes, def_counts, sizes, *rest, spelled = map(list, zip(*patterns, strict=True))
        (lifted, roles), names = map(b"".join, rest), parts[1::2]
        if lifted != roles:
            numbers = compress(names, lifted.translate(_IS_NAME))
            names = [at or next(numbers) for at in chain.from_iterable(spelled)]
        defs, uses = (list(compress(names, roles.translate(at))) for at in (_IS_DEFINED, _IS_READ))
        values = list(map(dict(zip(defs, count())).get, uses, repeat(UNBOUND)))
        reads = _in_rows(values, sizes)
        own = in_one_scope(forms, starts, is_function=True, reads=reads, shapes=shapes, names=defs)
        if own.knowing(
            def_counts=def_counts, read_counts=sizes, values_read=values
        ).unbound_readers:
            _name_unbound(own, uses, self._entry(lines))
        return own

    def _by_statement(
        self,
        lines: Sequence[str],
        of_line: Memo[str, _Item | None],
        of_lines: Callable[[slice], _Item],
    ) -> tuple[list[_Item], list[int]]:
        """With where each starts. `of_lines` reads those that `of_line` cannot."""
        items: list[Any] = list(map(of_line.__getitem__, lines))
        odd = [] if all(items) else list(compress(count(), map(not_, items)))
        starts = statement_starts(lines, self.facts, odd)
        if len(starts) <= len(lines):
            items = list(map(items.__getitem__, starts[:-1]))
        for at in {bisect_right(starts, line) - 1 for line in odd}:
            items[at] = of_lines(slice(starts[at], starts[at + 1]))
        return items, starts

    def _form(self, lines: Sequence[str]) -> Form:
        """A copy, as one object stands for one layout too."""
        return tuple.__new__(Form, self.forms["\n".join(lines).strip()])

    def _pattern(self, masked: Sequence[str], lines: Sequence[str]) -> _Pattern:
        text = "\n".join(masked)
        if text != EMPTY_COMMENT and _LABEL_END not in text and (shared := self._of_text[text]):
            return shared
        form = self._form(lines)
        return _with_roles(form, _NO_NAME * len(NUMBERED.findall(text)), form.defs + form.uses)

    def _shared_pattern(self, masked: str) -> _Pattern | None:
        """None unless its numbers are all names of values."""
        is_label = masked.startswith("%") and masked.endswith(_LABEL_END)
        form = self._form([f"{masked[1:-2]}:" if is_label else masked])
        lifted = _DEFINED * form.defs.count(_ANY) + _READ * form.uses.count(_ANY)
        is_spelled_out = _ANY in form.operation + form.types + form.debug
        if is_spelled_out or len(lifted) != len(NUMBERED.findall(masked)):
            return None
        spelled = tuple(["" if name == _ANY else name for name in form.defs + form.uses])
        return _with_roles(form, lifted, spelled)

    def _entry(self, lines: Sequence[str]) -> str | None:
        """The entry block's name, if it has no label."""
        header = next((at for at, line in enumerate(lines[:2]) if is_define(line)), None)
        if header is None:
            return None
        first = next((line for line in map(str.strip, lines[header + 1 :]) if line), "")
        if LABEL.fullmatch(first) or not self.facts[lines[header]].is_whole:
            return None
        return f"%{sum(name[1:].isdigit() for name in self.forms[lines[header].strip()].defs)}"


def _is_shared(line: str) -> bool:
    """An empty comment stands for any list of attributes, and these differ in more than names."""
    return line != EMPTY_COMMENT and line_facts(line).is_whole


def _with_roles(form: Form, lifted: bytes, spelled: tuple[str, ...]) -> _Pattern:
    roles = _DEFINED * len(form.defs) + _READ * len(form.uses)
    return _Pattern(form, form.shape, len(form.defs), len(form.uses), lifted, roles, spelled)


def _in_rows(values: list[int], sizes: list[int]) -> list[tuple[int, ...]]:
    # All rows draw on one iterator, which is three times as quick as slicing.
    rest = iter(values)
    rows: dict[int, Iterator[tuple[int, ...]]] = {
        size: zip(*[rest] * size, strict=False) if size else repeat(()) for size in set(sizes)
    }
    return list(map(next, map(rows.__getitem__, sizes)))


def _name_unbound(statements: Statements, uses: list[str], entry: str | None) -> None:
    """A form that reads what nothing defines gets its names."""
    forms, firsts = statements.bare_forms, statements.first_reads
    for at in statements.unbound_readers:
        own = uses[firsts[at] : firsts[at + 1]]
        named = tuple([ENTRY if name == entry else name for name in own])
        forms[at] = tuple.__new__(Form, (*forms[at][:6], named, *forms[at][7:]))
