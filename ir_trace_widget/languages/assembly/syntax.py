"""What the assemblies share: labels, blocks, `.loc` lines, and text outside functions."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import ClassVar, NamedTuple

from ir_trace_widget.languages.assembly.emission import emitted_from
from ir_trace_widget.languages.assembly.locations import file_table, line_locations
from ir_trace_widget.languages.assembly.registers import bind_registers
from ir_trace_widget.languages.machine import MACHINE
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
    """A pattern for what starts one."""
    never_falls_through: ClassVar[re.Pattern[str]]
    """Matches the text of a jump or a return that has no condition."""
    block: ClassVar = re.compile(rf"({LABEL}):|(?://|;) %(bb\.\d+):")
    debug: ClassVar = re.compile(
        r"\.(?:loc|file|cfi_\w+)\b|(?:\$L__|\.L)(?:tmp|func_begin|func_end)\d+:"
    )

    def __init__(self) -> None:
        self._forms = Memo(self._scan)
        self._files: Memo[Module, dict[str, str]] = Memo(lambda module: file_table(module.lines()))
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
        text = line.strip()
        if not text:
            return BLANK_FORM
        if block := self.block.match(text):
            return Form(Kind.LABEL, "block", "block", defs=(block[1] or block[2],))
        code = self.code_of(line)
        if not code or self.debug.match(code):
            return debug_form(code or text)
        if not (found := self.instruction(code)):
            return Form(Kind.TEXT, "", compact(code))
        opcode, masked, written, read = found
        kind = Kind.OPERATION if opcode else Kind.TEXT
        return Form(kind, opcode, compact(masked), "", "", tuple(written), tuple(read), len(read))

    def parse(self, unit: Unit) -> Statements:
        lines = unit.resolved
        if not unit.name:
            forms = list(self.outside_functions(lines))
            return in_one_scope(forms, list(range(len(lines) + 1)), is_function=False)
        first = self.header_length(lines)
        header = compact(" ".join(map(self.code_of, lines[:first])))
        forms = [Form(Kind.HEADER, "function", header), *map(self.scan, lines[first:])]
        starts = [0, *range(first, len(lines) + 1)]
        return self.bound(forms, starts, [lines[at].strip() for at in starts[:-1]])

    def bound(self, forms: list[Form], starts: list[int], texts: Sequence[str]) -> Statements:
        """A function's statements, from their forms and their first lines."""
        forms = self._with_falls(forms, texts)
        reads, overwrites = bind_registers(forms)
        statements = in_one_scope(forms, starts, is_function=True, reads=reads)
        return replace(statements, overwrites=overwrites)

    def _with_falls(self, forms: list[Form], texts: Sequence[str]) -> list[Form]:
        """A block's last instruction also leads to the block below, unless it always leaves."""
        forms = list(forms)
        below: tuple[str, ...] = ()
        is_empty = False
        for index in reversed(range(len(forms))):
            form = forms[index]
            if form.kind == Kind.LABEL and is_empty and form.defs[0].startswith("bb."):
                # Nothing jumps to a block that only a comment names.
                forms[index] = debug_form(texts[index])
            elif form.kind == Kind.LABEL:
                below, is_empty = form.defs, True
            elif form.kind == Kind.OPERATION:
                if is_empty and not self.never_falls_through.match(texts[index]):
                    forms[index] = also_reading(form, below)
                is_empty = False
        return forms

    def outside_functions(self, lines: Sequence[str]) -> Iterable[Form]:
        """Comments count here, as they give a kernel's numbers of registers and its occupancy."""
        is_debug = False
        for line in lines:
            text = compact(line)
            if section := _SECTION.match(line):
                is_debug = (section[1] or "").startswith(".debug")
            if not text:
                yield BLANK_FORM
            elif is_debug or self.debug.match(line.strip()):
                yield debug_form(text)
            else:
                yield Form(Kind.TEXT, "", text)

    def locations(self, module: Module, unit: Unit) -> Mapping[int, Frames]:
        if not unit.name or not any(".loc" in line for line in unit.lines):
            return {}
        return {
            index: frames
            for index, frames in line_locations(self._files[module], unit.lines)
            if self.scan(unit.resolved[index]).kind == Kind.OPERATION
        }

    def translated_from(
        self, unit: Unit, statements: Statements, source: Unit, originals: Statements
    ) -> Mapping[int, int]:
        if source.language != MACHINE.name:
            return {}
        return emitted_from(unit, statements, originals, self.action)


def debug_form(text: str) -> Form:
    return Form(Kind.DEBUG, "", "debug", debug=text)


def also_reading(form: Form, names: Iterable[str]) -> Form:
    uses = (*form.uses, *names)
    return form._replace(uses=uses, operand_count=len(uses))


def compact(text: str) -> str:
    return _SPACE.sub(lambda found: found[1] or (" " if found[2] else ""), text)
