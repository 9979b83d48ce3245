"""What the assemblies share: labels, blocks, `.loc` lines, and text outside functions."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import ClassVar, NamedTuple

from ir_trace_widget.languages.gpu_assembly.locations import line_locations
from ir_trace_widget.languages.gpu_assembly.registers import bind_registers
from ir_trace_widget.plugin import (
    BLANK_FORM,
    Form,
    Frames,
    Grammar,
    Kind,
    Memo,
    Module,
    Statements,
    Syntax,
    Unit,
    in_one_scope,
)

MASK = "\0"
LABEL = r"(?:\$L__|\.L)BB\d+_\d+"
_BLOCK = re.compile(rf"({LABEL}):|(?://|;) %(bb\.\d+):")
_DEBUG = re.compile(r"\.(?:loc|file|cfi_\w+)\b|(?:\$L__|\.L)(?:tmp|func_begin|func_end)\d+:")
_SECTION = re.compile(r"\s*\.(?:section\s+(\S+)|text\b|amdgpu_metadata\b)")
_SPACE = re.compile(rf"({Grammar.STRING})|(?<=\w)(\s)\s*(?=\w)|\s+")


class Instruction(NamedTuple):
    opcode: str
    masked: str
    """Its text with `MASK` for each register and label."""
    written: list[str]
    read: list[str]


class AssemblySyntax(Syntax):
    comment: ClassVar[str]
    """What starts one."""
    never_falls_through: ClassVar[re.Pattern[str]]
    """Matches the text of a jump or a return that has no condition."""

    def __init__(self) -> None:
        self._forms = Memo(self._scan)
        self._code = re.compile(rf"(?:{Grammar.STRING}|(?!{self.comment}).)*")

    def instruction(self, code: str) -> Instruction | None:
        raise NotImplementedError

    def header_length(self, lines: tuple[str, ...]) -> int:
        return 1

    def code_of(self, line: str) -> str:
        found = self._code.match(line)
        return (found[0] if found else line).strip().replace(MASK, "\ufffd")

    def scan(self, line: str) -> Form:
        return self._forms[line]

    def _scan(self, line: str) -> Form:
        text, code = line.strip(), self.code_of(line)
        if not text:
            return BLANK_FORM
        if block := _BLOCK.match(text):
            return Form(Kind.LABEL, "block", "block", defs=(block[1] or block[2],))
        if not code or _DEBUG.match(code):
            return Form(Kind.DEBUG, "", "debug", debug=code or text)
        if not (found := self.instruction(code)):
            return Form(Kind.TEXT, "", compact(code))
        opcode, masked, written, read = found
        kind = Kind.OPERATION if opcode else Kind.TEXT
        return Form(kind, opcode, compact(masked), "", "", tuple(written), tuple(read), len(read))

    def parse(self, unit: Unit) -> Statements:
        lines = unit.lines
        if not unit.name:
            forms = list(_outside_functions(lines))
            return in_one_scope(forms, list(range(len(lines) + 1)), is_function=False)
        first = self.header_length(lines)
        header = compact(" ".join(map(self.code_of, lines[:first])))
        forms = [Form(Kind.HEADER, "function", header), *map(self.scan, lines[first:])]
        starts = [0, *range(first, len(lines) + 1)]
        self._add_falls(forms, [lines[at] for at in starts[:-1]])
        reads, overwrites = bind_registers(forms)
        statements = in_one_scope(forms, starts, is_function=True)
        return replace(statements, reads=reads, overwrites=overwrites)

    def _add_falls(self, forms: list[Form], lines: list[str]) -> None:
        """A block's last instruction also leads to the block below, unless it always leaves."""
        below: tuple[str, ...] = ()
        is_empty = False
        for index in reversed(range(len(forms))):
            form = forms[index]
            if form.kind == Kind.LABEL and is_empty and form.defs[0].startswith("bb."):
                # Nothing jumps to a block that only a comment names.
                forms[index] = Form(Kind.DEBUG, "", "debug", debug=lines[index].strip())
            elif form.kind == Kind.LABEL:
                below, is_empty = form.defs, True
            elif form.kind == Kind.OPERATION:
                if is_empty and not self.never_falls_through.match(lines[index].strip()):
                    uses = form.uses + below
                    forms[index] = form._replace(uses=uses, operand_count=len(uses))
                is_empty = False

    def locations(self, module: Module, unit: Unit) -> Mapping[int, Frames]:
        return {
            index: frames
            for index, frames in line_locations(module, unit)
            if self.scan(unit.lines[index]).kind == Kind.OPERATION
        }


def compact(text: str) -> str:
    return _SPACE.sub(lambda found: found[1] or (" " if found[2] else ""), text)


def _outside_functions(lines: Iterable[str]) -> Iterable[Form]:
    """Comments count here, as they give the numbers of registers and the occupancy."""
    is_debug = False
    for line in lines:
        text = compact(line)
        if section := _SECTION.match(line):
            is_debug = (section[1] or "").startswith(".debug")
        if not text:
            yield BLANK_FORM
        elif is_debug or _DEBUG.match(line.strip()):
            yield Form(Kind.DEBUG, "", "debug", debug=text)
        else:
            yield Form(Kind.TEXT, "", text)
