"""Reading statements at a cost that follows distinct lines.

A renumbered line is read by the first one that differed from it in numbers alone. Where all values
are numbered in order, as compilers print them, a line also tells by itself which it reads.
"""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import chain, compress, count
from operator import itemgetter, not_
from typing import Any

from ir_trace_widget.languages.llvm.lexing import LABEL, is_define, line_facts, statement_starts
from ir_trace_widget.languages.llvm.scanner import Scanner
from ir_trace_widget.plugin import UNBOUND, Form, Kind, Memo, Statements, in_one_scope

ENTRY = "%(entry)"
"""What an entry block with no label is read as. Its number only counts the arguments."""
_NUMBERED = re.compile(r"(%\d+)(?![-\w$.])")
_LABEL = re.compile(r"(\d+):(?: +;|$)")
_ANY = "%0"
_NAMED = 10**9
"""In place of the value of a name that is no number."""
_MOST_LINES = 40_000
"""Few are met again after a few passes, and they are quicker to let go of while still warm."""

_Record = tuple[Form, tuple[int, ...], int, int]
"""A form, the values that it reads, its shape, and one more than the value that it defines."""
_FORM, _READS, _SHAPE, _DEFINED = map(itemgetter, range(4))
_new_tuple = tuple.__new__


class LineReader:
    def __init__(self) -> None:
        self.forms = Scanner().forms
        self.facts = Memo(line_facts)
        self._models = Memo(self._model)
        self._numberings: Memo[int | None, _Numbering] = Memo(
            lambda entry: _Numbering(entry, self.forms, self._models)
        )

    def statements(self, lines: Sequence[str], *, is_function: bool) -> Statements:
        if sum(map(len, self._numberings.values())) > _MOST_LINES:
            for each in self._numberings.values():
                each.clear()
        entry = self._entry(lines) if is_function else None
        numbering = self._numberings[entry]
        records: list[Any] = list(map(numbering.__getitem__, lines))
        partial = [] if all(records) else list(compress(count(), map(not_, records)))
        starts = statement_starts(lines, self.facts, partial)
        if partial:
            records = list(map(records.__getitem__, starts[:-1]))
            for at in {bisect_right(starts, line) - 1 for line in partial}:
                text = "\n".join(lines[starts[at] : starts[at + 1]])
                records[at] = numbering.record(self.forms[text.strip()])
        reads = None
        if entry is not None:
            defined = list(filter(None, map(_DEFINED, records)))
            total, reads = entry + len(defined), list(map(_READS, records))
            is_in_order = defined == list(range(entry + 1, total + 1))
            if not is_in_order or max(chain.from_iterable(reads), default=0) >= total:
                reads = None
        forms, shapes = list(map(_FORM, records)), list(map(_SHAPE, records))
        return in_one_scope(forms, starts, is_function=is_function, reads=reads, shapes=shapes)

    def _entry(self, lines: Sequence[str]) -> int | None:
        """The entry block's number, if it has no label."""
        header = next((at for at, line in enumerate(lines[:2]) if is_define(line)), None)
        if header is None:
            return None
        first = next((line for line in map(str.strip, lines[header + 1 :]) if line), "")
        if LABEL.fullmatch(first) or not self.facts[lines[header]].is_whole:
            return None
        return sum(name[1:].isdigit() for name in self.forms[lines[header].strip()].defs)

    def _model(self, line: str) -> tuple[Form | None, int | None]:
        """With its shape, if its numbers are its names, all of them and nothing else."""
        if not line_facts(line).is_whole:
            return None, None
        form = self.forms[line.strip()]
        is_plain = form.kind != Kind.HEADER and _ANY not in form.operation + form.types + form.debug
        fits = is_plain and form.defs + form.uses == (_ANY,) * line.count(_ANY)
        return form, form.shape if fits else None


class _Numbering(dict[str, _Record | None]):
    """The lines of functions whose entry blocks have one number, which no value then has.

    A line that is only part of a statement gives None.
    """

    def __init__(
        self,
        entry: int | None,
        forms: Memo[str, Form],
        models: Memo[str, tuple[Form | None, int | None]],
    ) -> None:
        self._entry, self._forms, self._models = entry, forms, models
        self._values = Memo(self._value)
        self._label = forms["0:"]
        self._label_shape = self._label.shape

    def _value(self, name: str) -> int:
        if self._entry is None or not re.fullmatch(r"%(?:0|[1-9][0-9]{0,8})", name):
            return _NAMED
        number = int(name[1:])
        return UNBOUND if number == self._entry else number - (number > self._entry)

    def record(self, form: Form) -> _Record:
        reads, defined = (tuple(map(self._values.__getitem__, at)) for at in (form.uses, form.defs))
        if UNBOUND in reads:
            form = form._replace(uses=self._with_entry(form.uses))
        if UNBOUND in defined:
            form = form._replace(defs=self._with_entry(form.defs))
        if form.kind == Kind.HEADER:
            is_in_order = defined == tuple(range(self._entry or 0))
            return form, reads, form.shape, 0 if is_in_order else _NAMED
        return form, reads, form.shape, (defined[0] + 1 or _NAMED) if defined else 0

    def _with_entry(self, names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(ENTRY if self._values[name] == UNBOUND else name for name in names)

    def __missing__(self, line: str) -> _Record | None:
        """The same as `record` of the scanned line, and several times as quick."""
        if line[:1] != " " and (label := _LABEL.match(line)):
            form = _new_tuple(Form, (*self._label[:5], (f"%{label[1]}",), (), 0, ""))
            if defined := self._values[form.defs[0]] + 1:
                return self.setdefault(line, (form, (), self._label_shape, defined))
            return self.setdefault(line, self.record(form))
        parts = _NUMBERED.split(line)
        model, shape = self._models[_ANY.join(parts[::2])]
        if model is None or shape is None:
            return self.setdefault(line, model and self.record(self._forms[line.strip()]))
        kind, opcode, operation, types, debug, defs, _, operands, anchor = model
        if defs:
            defs, uses, defined = (parts[1],), tuple(parts[3::2]), self._values[parts[1]] + 1
        else:
            uses, defined = tuple(parts[1::2]), 0
        form = _new_tuple(
            Form, (kind, opcode, operation, types, debug, defs, uses, operands, anchor)
        )
        reads = tuple(map(self._values.__getitem__, uses))
        is_odd = UNBOUND in reads or (defs and not defined)
        record = self[line] = self.record(form) if is_odd else (form, reads, shape, defined)
        return record
