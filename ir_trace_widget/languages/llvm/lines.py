"""Reading a renumbered line by the first one that differed from it in numbers alone."""

import re

from ir_trace_widget.languages.llvm.lexing import line_facts
from ir_trace_widget.plugin import Form, Memo

_NUMBERED = re.compile(r"(%\d+)(?![-\w$.])")
_LABEL = re.compile(r"(\d+):(?: +;|$)")
_ANY = "%0"


class LineReader:
    def __init__(self, forms: Memo[str, Form]) -> None:
        self.forms = Memo(self._form)
        """None for a line that is only part of a statement."""
        self._scanned = forms
        self._models = Memo(self._model)
        self._label = forms["0:"]

    def _form(self, line: str) -> Form | None:
        if label := _LABEL.match(line):
            return tuple.__new__(Form, (*self._label[:5], (f"%{label[1]}",), (), 0, ""))
        parts = _NUMBERED.split(line)
        model, fits = self._models[_ANY.join(parts[::2])]
        if not (model and fits):
            return model and self._scanned[line.strip()]
        kind, opcode, operation, types, debug, defs, _, operands, anchor = model
        if defs:
            defs, uses = (parts[1],), tuple(parts[3::2])
        else:
            uses = tuple(parts[1::2])
        # Several times as quick as `Form(...)`, and this runs for every distinct line.
        return tuple.__new__(
            Form, (kind, opcode, operation, types, debug, defs, uses, operands, anchor)
        )

    def _model(self, line: str) -> tuple[Form | None, bool]:
        """With whether its numbers are its names, all of them and nothing else."""
        if not line_facts(line).is_whole:
            return None, False
        form = self._scanned[line.strip()]
        is_plain = len(form.defs) < 2 and _ANY not in form.operation + form.types + form.debug
        return form, is_plain and form.defs + form.uses == (_ANY,) * line.count(_ANY)
