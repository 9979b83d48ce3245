"""Functions, blocks and values of LLVM IR."""

import re
from collections.abc import Iterator, Mapping, Sequence

from ir_trace_widget.languages.llvm.blocks import (
    entry_label,
    with_addresses_resolved,
    without_label,
)
from ir_trace_widget.languages.llvm.lexing import (
    LOOP_TITLE,
    STRING,
    find_functions,
    is_define,
)
from ir_trace_widget.languages.llvm.lines import LineReader
from ir_trace_widget.languages.llvm.locations import (
    Metadata,
    embedded_files,
    node_fields,
    statement_locations,
)
from ir_trace_widget.languages.llvm.references import Resolver
from ir_trace_widget.plugin import (
    TOP_LEVEL,
    Form,
    Frames,
    Kind,
    Location,
    Memo,
    Module,
    Piece,
    Statements,
    Syntax,
    Unit,
)

_NUMBERED = re.compile(rf"({STRING})| #\d+|,? !\w[\w.]* !\d+")
_GROUP = re.compile(r" #\d+")
_HEADER_END = re.compile(r"(?: (?:section|partition|comdat|align|gc|prefix|personality)\b.*)? \{$")


class LlvmSyntax(Syntax):
    def __init__(self) -> None:
        self._reader = LineReader()
        self._facts, self._forms = self._reader.facts, self._reader.forms
        self._resolver = Resolver()
        self._fields = Memo(node_fields)
        self._metadata: tuple[Module, Metadata] | None = None

    def functions(self, lines: Sequence[str]) -> list[Piece]:
        return find_functions(lines) or self._bare_body(lines)

    def _bare_body(self, lines: Sequence[str]) -> list[Piece]:
        """Instructions with no function around them, as in a pasted snippet, form one."""
        forms = (self._forms[line.strip()] for line in lines)
        if any(form.kind == Kind.OPERATION and (form.defs or form.uses) for form in forms):
            return [Piece(TOP_LEVEL, 0, len(lines))]
        return []

    def resolve(self, lines: tuple[str, ...]) -> tuple[str, ...]:
        return with_addresses_resolved(self._resolver.resolve(lines))

    def aligned(self, own: Statements, other: Statements) -> Statements:
        label = entry_label(own)
        return own if label is None or entry_label(other) else without_label(own, label)

    def parse(self, unit: Unit) -> Statements:
        return self._reader.statements(unit.resolved, is_function=bool(unit.name))

    def locations(self, module: Module, unit: Unit) -> Mapping[int, Frames]:
        if not unit.name or unit.resolved is unit.lines:
            return {}
        if not self._metadata or self._metadata[0] is not module:
            self._metadata = module, Metadata(module, self._fields)
        if not self._metadata[1].lines:
            return {}
        return statement_locations(unit.lines, self._facts, self._metadata[1])

    def quoted_source(self, unit: Unit) -> Iterator[tuple[Location, str]]:
        return embedded_files(() if unit.name else unit.lines)

    def output_count(self, form: Form) -> int:
        return int(form.types != "void")

    def is_whole(self, lines: Sequence[str]) -> bool:
        return any(line.startswith(("; ModuleID", "source_filename")) for line in lines)

    def is_fragment(self, lines: Sequence[str]) -> bool:
        return bool(lines) and lines[0].startswith(LOOP_TITLE)

    def portable(self, module: Module, function: Unit, replaced: Unit | None) -> tuple[str, ...]:
        return _without_numbers(function.lines, replaced.lines if replaced else ())

    def code(self, function: Unit) -> Sequence[str]:
        return _without_numbers(function.lines, ())


def _without_numbers(lines: Sequence[str], old_lines: Sequence[str]) -> tuple[str, ...]:
    """A lone LLVM function cites attribute groups and metadata that its dump does not hold.

    They are hints, and are dropped. Its own group, which names the CPU, is the module's.
    """
    old_header = next(filter(is_define, old_lines), "")
    group = "".join(_GROUP.findall(re.sub(STRING, "", old_header)))
    kept = []
    for line in lines:
        if (
            line.lstrip().startswith("#dbg_")
            or "@llvm.dbg." in line
            or "noalias.scope.decl" in line
        ):
            continue
        bare = _NUMBERED.sub(lambda found: found[1] or "", line)
        if is_define(bare):
            bare = _HEADER_END.sub(lambda found: group + found[0], bare, count=1)
        kept.append(bare)
    return tuple(kept)
