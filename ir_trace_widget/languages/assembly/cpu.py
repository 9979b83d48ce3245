"""What Clang and GCC write for any CPU. Labels are values here, and registers in the subclasses."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import ClassVar

from ir_trace_widget.languages.assembly import layout
from ir_trace_widget.languages.assembly.layout import LOCAL
from ir_trace_widget.languages.assembly.pins import Convention, pinned_values
from ir_trace_widget.languages.assembly.registers import MARK
from ir_trace_widget.languages.assembly.syntax import (
    MASK,
    AssemblySyntax,
    Instruction,
    also_reading,
    debug_form,
)
from ir_trace_widget.languages.assembly.tables import jump_tables, table_of, with_bases_as_tables
from ir_trace_widget.plugin import Form, Kind, Piece, Statements

NO_RETURN = (
    r"_?(?:abort|_?exit|__assert_fail|__assert_rtn|__stack_chk_fail|_Unwind_Resume|__cxa_(?:re)?throw"
    r"|_ZSt\d+__throw\w+)(?![\w.$])"
)
_LOCAL = re.compile(LOCAL)
_MNEMONIC = re.compile(r"[a-z][\w.]*(?![\w.$]*\s*[:=])")
_OUT_OF_SIGHT = re.compile(r"(?:#|//|;) ?(?:APP|InlineAsm Start)|\.cfi_lsda|\.seh_|\.inst\b")
"""Inline assembly, landing pads and the conventions of Windows."""
_BLOCK = re.compile(r"\.?LBB\d+_\d+|\.L\d+")
_DATA = (
    ".long",
    ".quad",
    ".byte",
    ".2byte",
    ".4byte",
    ".short",
    ".word",
    ".hword",
    ".xword",
    ".dword",
)
_IS_TAKEN = "address taken"


class CpuSyntax(AssemblySyntax):
    comment = r"#(?![-\d:])|@(?!\S)|//"
    never_falls_through = re.compile(r"(?:j|jr|tail|ret|b|br|bx|bctr)(?!\S)|blr$|pop\s.*\bpc\b")
    indirect_jump: ClassVar = re.compile(r"jr\s+(?!ra\b)|bctr\b")
    block = re.compile(rf"({LOCAL}):|(?:#|//|;|@) %(bb\.\d+):")
    debug = re.compile(r"\.(?:loc|file|cv_\w+|cfi_(?!personality|lsda)\w+)\b")

    def functions(self, lines: Sequence[str]) -> list[Piece]:
        return layout.find_functions(lines)

    def resolve(self, lines: tuple[str, ...]) -> tuple[str, ...]:
        return layout.with_constants_named(lines, self.code_of)

    def outside_functions(self, lines: Sequence[str]) -> Iterable[Form]:
        return layout.outside_functions(lines, self.code_of)

    def instruction(self, code: str) -> Instruction | None:
        if '"' in code and code.startswith("."):
            return None
        found = _MNEMONIC.match(code)
        opcode = found[0] if found else ""
        return Instruction(opcode, _LOCAL.sub(MASK, code), [], _LOCAL.findall(code))

    def convention(self, form: Form, *, is_local: bool) -> Convention | None:
        """`is_local` is for an instruction that leads to a block of its own function."""
        return None

    def bound(self, forms: list[Form], starts: list[int], texts: Sequence[str]) -> Statements:
        forms = _with_blocks_told(forms, texts)
        jumps = [
            at
            for at, form in enumerate(forms)
            if form.kind == Kind.OPERATION and self.indirect_jump.match(texts[at])
            if "TAILCALL" not in texts[at]
        ]
        tables = jump_tables(forms)
        forms = with_bases_as_tables(forms) if tables else forms
        found: dict[int, str | None] = dict.fromkeys(jumps)
        if jumps and tables:
            # A table's address may be kept in a register across another jump.
            rough = super().bound(_leading_on(forms, found, tables), starts, texts)
            found = {jump: table_of(rough, jump, tables) for jump in jumps}
        statements = super().bound(_leading_on(forms, found, tables), starts, texts)
        is_lost = [*found.values()].count(None) > len(tables.keys() - found.values())
        return replace(statements, pinned=self._pinned(statements, texts, is_lost=is_lost))

    def _pinned(self, statements: Statements, texts: Sequence[str], *, is_lost: bool) -> list[int]:
        """Where control flow is not known, no renaming can be proved to be one."""
        forms, owners = statements.forms, statements.owners
        if is_lost:
            return list(range(len(owners)))
        has_named_labels = any(
            form.kind == Kind.TEXT and ":" in form.operation and not form.uses
            for form in forms
            if not form.operation.endswith((".cold:", "$local:"))
        )
        if has_named_labels or any(map(_OUT_OF_SIGHT.match, texts)):
            return [value for value, at in enumerate(owners) if forms[at].kind == Kind.OPERATION]
        blocks = {form.defs[0] for form in forms if form.kind == Kind.LABEL}
        leaving = [bool(self.never_falls_through.match(text)) for text in texts]
        conventions = {}
        for index, form in enumerate(forms):
            if form.kind == Kind.OPERATION:
                # One that does not leave also names the block below it.
                named = form.uses if leaving[index] else _LOCAL.findall(texts[index])
                if own := self.convention(form, is_local=not blocks.isdisjoint(named)):
                    conventions[index] = own
        return pinned_values(statements, conventions, leaving) if conventions else []


def _with_blocks_told(forms: list[Form], texts: Sequence[str]) -> list[Form]:
    """A local label starts a block, marks a place for a table, or serves debug information."""
    named = {name for form in forms for name in form.uses}
    forms, heads = list(forms), {}
    head, is_above_code = "", False
    for index in reversed(range(len(forms))):
        form = forms[index]
        if form.kind == Kind.OPERATION:
            head, is_above_code = "", True
        elif form.kind == Kind.TEXT and form.operation.startswith(_DATA):
            head, is_above_code = "", False
        elif form.kind == Kind.LABEL and not (name := form.defs[0]).startswith("bb."):
            if not _BLOCK.fullmatch(name) or not is_above_code:
                is_needed = name in named or _IS_TAKEN in texts[index] or _BLOCK.fullmatch(name)
                forms[index] = _mark(name) if is_needed else debug_form(name)
            elif head:
                forms[index], heads[name] = _mark(name), head
            else:
                head = name
    # Of several labels on one block, the last stands for all.
    return [
        form._replace(uses=tuple(heads.get(name, name) for name in form.uses))
        if heads and form.uses
        else form
        for form in forms
    ]


def _mark(name: str) -> Form:
    return Form(Kind.TEXT, MARK, MARK, defs=(name,))


def _leading_on(
    forms: list[Form], found: dict[int, str | None], tables: dict[str, list[str]]
) -> list[Form]:
    """A jump whose table is unknown may use any that no other does."""
    forms, spare = list(forms), [name for name in tables if name not in found.values()]
    for jump, table in found.items():
        targets = (target for name in ([table] if table else spare) for target in tables[name])
        forms[jump] = also_reading(forms[jump], dict.fromkeys(targets))
    return forms
