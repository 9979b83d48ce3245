"""A unit's statements as columns, for the viewer. js/src/payload/table.ts reads them."""

from itertools import chain, repeat
from operator import sub

from ir_trace_widget.analysis.sequences import positions
from ir_trace_widget.model.statements import DEFS, UNBOUND, Form, Statements, Unit
from ir_trace_widget.report.stored import Json, Numbering, column

Template = tuple[int, str, str, str, str, int, int, int]
"""A form with counts in place of its names."""


class TableEncoder:
    def __init__(self) -> None:
        self.templates: Numbering[Template] = Numbering()
        # By identity, which is far quicker than hashing a form, so the forms are kept alive.
        self._template_of: dict[int, int] = {}
        self._names = ""
        self._kept: list[list[Form]] = []

    def encode(self, unit: Unit, statements: Statements) -> Json:
        forms, reads, known = statements.bare_forms, statements.reads, self._template_of
        self._kept.append(forms)
        values = statements.values_read
        names = "\n".join(statements.names or chain.from_iterable(map(DEFS, forms)))
        # Numbered values have the same names from pass to pass.
        shared = min(len(names), len(self._names))
        shared *= names.isascii() and names[:shared] == self._names[:shared]
        self._names = names
        templates = list(map(known.get, map(id, forms), repeat(0)))
        for at in () if all(templates) else positions(templates, 0):
            templates[at] = known.get(id(forms[at])) or self._add(forms[at])
        table: Json = {
            "templates": column(templates),
            "parents": column(_runs(statements)),
            "names": [shared, names[shared:]],
            # Differences repeat where positions do not.
            "reads": column(list(map(sub, values, [0, *values]))),
        }
        unbound = [
            name
            for at in statements.unbound_readers
            for value, name in zip(reads[at], forms[at].uses, strict=True)
            if value == UNBOUND
        ]
        optional = {
            "lengths": len(forms) < len(unit.lines)
            and column(list(map(sub, statements.starts[1:], statements.starts))),
            "unbound": unbound,
            "overwrites": list(statements.overwrites.items()),
            "pinned": statements.pinned and column(list(statements.pinned)),
            "problem": statements.problem,
        }
        return table | {name: value for name, value in optional.items() if value}

    def _add(self, form: Form) -> int:
        """Counted from 1."""
        kind, opcode, operation, types, debug, defs, uses, operands, _ = form
        template = kind, opcode, operation, types, debug, len(defs), len(uses), operands
        number = self._template_of[id(form)] = self.templates[template] + 1
        return number


def _runs(statements: Statements) -> list[int]:
    """For each row of siblings, how far above its first the parent lies, and its length."""
    parents, firsts = statements.parents, statements.first_siblings
    distances = map(sub, firsts, map(parents.__getitem__, firsts))
    lengths = map(sub, [*firsts[1:], len(parents)], firsts)
    return list(chain.from_iterable(zip(distances, lengths, strict=False)))
