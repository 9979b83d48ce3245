"""Blocks that are more than their labels: the entry, and those whose address is taken."""

import re

from ir_trace_widget.languages.llvm.lexing import (
    ADDRESS_MARK,
    LABEL,
    NAME,
    STRING,
    find_functions,
    symbols,
)
from ir_trace_widget.languages.llvm.lines import ENTRY
from ir_trace_widget.plugin import BLANK_FORM, Kind, Statements, in_one_scope

_ADDRESS = re.compile(rf"{STRING}|;.*|(blockaddress\(\s*(@{NAME})\s*,\s*)%({NAME})")


def entry_label(statements: Statements) -> int | None:
    """The index of the entry block's label, if it has one."""
    is_inside = False
    for index, form in enumerate(statements.bare_forms):
        if is_inside and form.kind in (Kind.LABEL, Kind.OPERATION):
            return index if form.kind == Kind.LABEL else None
        is_inside |= form.kind == Kind.HEADER and form.opcode == "define"
    return None


def without_label(statements: Statements, label: int) -> Statements:
    """As the function would be read if its entry block had no label."""
    (name,) = statements.forms[label].defs
    forms = [
        form._replace(uses=tuple(ENTRY if use == name else use for use in form.uses))
        if name in form.uses
        else form
        for form in statements.forms
    ]
    forms[label] = BLANK_FORM
    return in_one_scope(forms, statements.starts, is_function=True)


def with_addresses_resolved(lines: tuple[str, ...]) -> tuple[str, ...]:
    """A `blockaddress` may stand outside its function, so it and its block get a shared number."""
    if "blockaddress" not in "".join(lines):
        return lines
    citing = [at for at, line in enumerate(lines) if "blockaddress" in line]
    cited = (found for at in citing for found in _ADDRESS.finditer(lines[at]) if found[1])
    taken = set(map(_block, cited))
    resolved, numbers = list(lines), dict[tuple[str, str], int]()
    for name, start, stop in find_functions(lines):
        labels = ((at, LABEL.fullmatch(lines[at].strip())) for at in range(start, stop))
        own = [(at, label[1]) for at, label in labels if label and (name, label[1]) in taken]
        for number, (at, label) in enumerate(own):
            numbers[name, label] = number
            resolved[at] = f"{label}{ADDRESS_MARK}{number}"

    def respelled(found: re.Match[str]) -> str:
        number = numbers.get(_block(found)) if found[1] else None
        return found[0] if number is None else f"{found[1]}address{number}"

    for at in citing:
        resolved[at] = _ADDRESS.sub(respelled, resolved[at])
    return tuple(resolved)


def _block(found: re.Match[str]) -> tuple[str, str]:
    return symbols(found[2])[0], found[3]
