"""A unit's statements as columns, for the viewer. js/src/payload/table.ts reads them."""

from operator import sub

from ir_trace_widget.model.statements import UNBOUND, Form, Statements, Unit
from ir_trace_widget.report.stored import Json, Numbering

Template = tuple[int, str, int, int, int, int, int, int]


class TableEncoder:
    def __init__(self) -> None:
        self.templates: Numbering[Template] = Numbering()
        self._texts: Numbering[str] = Numbering()
        # By identity, which is far quicker than hashing a form, so the forms are kept alive.
        self._template_of: dict[int, int] = {}
        self._kept: list[list[Form]] = []

    def encode(self, unit: Unit, statements: Statements) -> Json:
        forms, known = statements.forms, self._template_of
        self._kept.append(forms)
        table: Json = {
            "name": unit.name,
            "templates": [
                known[id(form)] if id(form) in known else self._add(form) for form in forms
            ],
            # Distances repeat where positions do not.
            "parents": [
                index - parent if parent >= 0 else 0
                for index, parent in enumerate(statements.parents)
            ],
            "names": "\n".join([name for form in forms for name in form.defs]),
            "reads": [
                None if value == UNBOUND else first - value
                for first, reads in zip(statements.first_values, statements.reads, strict=False)
                for value in reads
            ],
        }
        optional = {
            "lengths": len(forms) < len(unit.lines)
            and list(map(sub, statements.starts[1:], statements.starts)),
            "unbound": [
                name
                for form, reads in zip(forms, statements.reads, strict=True)
                if UNBOUND in reads
                for name, value in zip(form.uses, reads, strict=True)
                if value == UNBOUND
            ],
            "overwrites": list(statements.overwrites.items()),
            "problem": statements.problem,
        }
        return table | {name: value for name, value in optional.items() if value}

    def _add(self, form: Form) -> int:
        """The viewer only asks whether two texts are equal, so numbers stand in for them."""
        texts = self._texts
        number = self._template_of[id(form)] = self.templates[
            int(form.kind),
            form.opcode,
            texts[form.operation],
            texts[form.types],
            texts[form.debug],
            len(form.defs),
            len(form.uses),
            form.operand_count,
        ]
        return number
