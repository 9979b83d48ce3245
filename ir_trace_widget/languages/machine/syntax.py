"""LLVM's machine IR: cut into functions, and compared line by line."""

import re
from collections.abc import Mapping, Sequence

from ir_trace_widget.languages.machine.locations import line_frames
from ir_trace_widget.plugin import BLANK_FORM, Form, Frames, Kind, Memo, Module, Piece, Syntax, Unit

OPENER, CLOSER = "# Machine code for function ", "# End machine code for function "
# Slot indexes are printed for as long as the register allocator's analyses are alive.
_SLOT_INDEX = re.compile(r"\d+B(?:\s+|$)")
_LOCATION = re.compile(r",? debug-location !\d+|,? debug-instr-number \d+|; \S+:\d+[^\"]*$")
_OPCODE = re.compile(r"(?:[^=]* = )?(?:[a-z-]+ )*([A-Za-z]\w*)(?: |$)")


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
        self._forms = Memo(_scan)

    def functions(self, lines: Sequence[str]) -> list[Piece]:
        return find_machine_functions(lines)

    def scan(self, line: str) -> Form:
        return self._forms[line]

    def locations(self, module: Module, unit: Unit) -> Mapping[int, Frames]:
        return {
            index: frames
            for index, line in enumerate(unit.lines)
            if self._forms[line].opcode and (frames := line_frames(line))
        }


def _scan(line: str) -> Form:
    slot = _SLOT_INDEX.match(line)
    text = line[slot.end() if slot else 0 :].strip()
    if not text:
        return BLANK_FORM
    if text.startswith("DBG_"):
        return Form(Kind.DEBUG, "", "debug record", debug=text)
    operation = _LOCATION.sub("", text)
    opcode = _OPCODE.match(operation) if slot or line[0].isspace() else None
    debug = "".join(_LOCATION.findall(text))
    return Form(Kind.TEXT, opcode[1] if opcode else "", operation, debug=debug)
