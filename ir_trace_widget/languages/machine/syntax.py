"""The functions, blocks and values of LLVM's machine IR."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ir_trace_widget.languages.assembly.registers import bind_registers
from ir_trace_widget.languages.llvm import LLVM
from ir_trace_widget.languages.machine.locations import line_frames
from ir_trace_widget.languages.machine.scanner import CLOSER, OPENER, scan
from ir_trace_widget.languages.machine.selection import machine_action, selected_from
from ir_trace_widget.plugin import (
    Form,
    Frames,
    Kind,
    Memo,
    Module,
    Piece,
    Statements,
    Syntax,
    Unit,
)


def find_machine_functions(lines: Sequence[str]) -> list[Piece]:
    starts = [at for at, line in enumerate(lines) if line.startswith(OPENER)]
    pieces = []
    for start, limit in zip(starts, [*starts[1:], len(lines)], strict=False):
        title = lines[start].removeprefix(OPENER).rstrip()
        name = title.rpartition(": ")[0] or title.removesuffix(":")
        stop = next((at + 1 for at in range(start, limit) if lines[at].startswith(CLOSER)), limit)
        pieces.append(Piece(name or "function", start, stop))
    return pieces


class MachineSyntax(Syntax):
    def __init__(self) -> None:
        self._forms = Memo(scan)
        self._frames = Memo(line_frames)

    def functions(self, lines: Sequence[str]) -> list[Piece]:
        return find_machine_functions(lines)

    def scan(self, line: str) -> Form:
        return self._forms[line]

    def parse(self, unit: Unit) -> Statements:
        statements = super().parse(unit)
        names = [name for form in statements.forms for name in form.defs]
        if not unit.name or len(set(names)) == len(names):
            return statements
        # Once the PHIs are gone, a register may be written many times.
        reads, overwrites = bind_registers(statements.forms, lists_successors=True)
        return replace(statements, reads=reads, overwrites=overwrites)

    def locations(self, module: Module, unit: Unit) -> Mapping[int, Frames]:
        return {
            index: frames
            for index, line in enumerate(unit.lines)
            if "debug-location" in line and (form := self._forms[line]).kind == Kind.OPERATION
            if (frames := self._frames[form.debug])
        }

    def action(self, form: Form) -> str:
        return machine_action(form)

    def translated_from(
        self, unit: Unit, statements: Statements, source: Unit, originals: Statements
    ) -> Mapping[int, int]:
        if source.language != LLVM.name:
            return {}
        return selected_from(unit, statements, source, originals)
