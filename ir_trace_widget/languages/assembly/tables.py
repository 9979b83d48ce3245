"""Where a jump through a register leads."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from ir_trace_widget.languages.assembly.registers import MARK
from ir_trace_widget.plugin import UNBOUND, Form, Kind, Statements

_REACH = 6
"""How many instructions may lie between a table's address and the jump."""


def jump_tables(forms: Sequence[Form]) -> dict[str, list[str]]:
    """By their labels, with each target once."""
    blocks = {form.defs[0] for form in forms if form.kind == Kind.LABEL}
    tables: dict[str, dict[str, None]] = {}
    label = ""
    for form in forms:
        if form.opcode == MARK:
            label = form.defs[0]
        elif form.kind == Kind.TEXT and label and form.uses and form.uses[0] in blocks:
            tables.setdefault(label, {})[form.uses[0]] = None
        elif form.kind < Kind.DEBUG:
            label = ""
    return {label: list(targets) for label, targets in tables.items()}


def with_bases_as_tables(forms: list[Form]) -> list[Form]:
    """AArch64's tables count from one of their targets, and taking its address is no branch."""
    bases = {
        entry.uses[1]: label.defs[0]
        for label, entry in pairwise(forms)
        if label.opcode == MARK and entry.kind == Kind.TEXT and len(entry.uses) == 2
    }
    return [
        form._replace(uses=tuple(bases.get(name, name) for name in form.uses))
        if form.opcode == "adr"
        else form
        for form in forms
    ]


def table_of(statements: Statements, jump: int, tables: Mapping[str, list[str]]) -> str | None:
    """The one that its address is worked out from."""
    layer = [jump]
    for _ in range(_REACH):
        for index in layer:
            if name := next((at for at in statements.forms[index].uses if at in tables), None):
                return name
        values = (value for index in layer for value in statements.reads[index] if value != UNBOUND)
        layer = list(dict.fromkeys(statements.owners[value] for value in values))
    return None
