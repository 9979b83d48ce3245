"""How Clang and GCC lay out a file of assembly for a CPU: functions, constants and sections."""

import re
from collections.abc import Callable, Iterator, Sequence

from ir_trace_widget.languages.assembly.syntax import compact, debug_form
from ir_trace_widget.plugin import BLANK_FORM, Form, Kind, Piece, digest

CodeOf = Callable[[str], str]
"""Takes the comment off a line."""

_LLVM_MARKS = "tmp|func_begin|func_end|exception|cst_begin|cst_end|ttbase|ttbaseref|loh|pcrel_hi"
LOCAL = (
    rf"(?<![\w.])(?:\.?L(?:(?:BB|JTI)\d+_|{_LLVM_MARKS})|\.L(?!C\d|ANCHOR)(?:[A-Z]*|rtx)"
    r"|GCC_except_table)\d+(?![\w$])"
)
"""A numbered label that only its own function names. Those of Mach-O have no dot."""
_LOCAL = re.compile(LOCAL)
_CONSTANT = re.compile(
    r"(?<![\w.])(?:\.?[Ll]CPI\d+_\d+|\.LC\d+|(?:\.L|[Ll]_)\.str(?:\.\d+)?)(?![\w.])"
)
_DEFINITION = re.compile(r'([^\s:"#;/]+|"[^"]*"):')
_DECLARATION = re.compile(
    r'\s*\.(?:globa?l|def)\s+([^\s;"]+|"[^"]*")|\s*\.type\s+(.+?),\s*[@%]function'
    r"|.* -- Begin function (.+)"
)
_INSTRUCTION = re.compile(r"\s+[a-z{]")
_DEBUG_SECTION = re.compile(r'\s*\.section\s+"?(?:\.z?debug|__DWARF)')
_SECTION = re.compile(r"\.(?:section|text|data|bss)\b")
_BOUNDARY = re.compile(
    r"\.L(?:COLD|HOT)[BE]\d+:|\.?L(?:e?text(?:_cold)?|sec_end)\d+:"
    r"|\.(?:file|ident|cfi_sections)\b|\.set Lset\d"
)
"""What only debug information refers to, or only says how the file was made."""
_CLOSING = re.compile(r"\s*\.(?:size|cfi_endproc|seh_endproc)\b")
_ANOTHER_SYMBOL = re.compile(r"\s*\.(?:globa?l|weak|type|local|comm)\b")
_DATA = re.compile(
    r"\s*\.(?:[248]?byte|short|value|[hxd]?word|half|long|quad|zero|space|asci[iz]|string|[su]leb128)\b"
)


def find_functions(lines: Sequence[str]) -> list[Piece]:
    """Each with its cold part, and with the tables of jumps and exceptions that follow it."""
    declared = {
        found[1] or found[2] or found[3]
        for line in lines
        if "function" in line or ".glob" in line or ".def" in line
        if (found := _DECLARATION.match(line))
    }
    prefix = "_" * any(".section\t__" in line for line in lines[:20])
    starts = {
        index: found[1].removeprefix(prefix)
        for index, line in enumerate(lines)
        if (found := _DEFINITION.match(line))
        and not found[1].endswith((".cold", "$local"))
        and not _LOCAL.fullmatch(found[1])
        and (
            not declared.isdisjoint((found[1], found[1].removeprefix(prefix)))
            or any(".cfi_startproc" in each for each in lines[index + 1 : index + 2])
        )
    }
    pieces = []
    for start, limit in zip(starts, [*list(starts)[1:], len(lines)], strict=False):
        last = next((at for at in range(limit - 1, start, -1) if _INSTRUCTION.match(lines[at])), 0)
        if last:
            pieces.append(
                Piece(starts[start].strip('"') or "function", start, _end(lines, last, limit))
            )
    return pieces


def _end(lines: Sequence[str], last: int, limit: int) -> int:
    for index in range(last + 1, limit):
        line = lines[index]
        label = _DEFINITION.match(line)
        if _BOUNDARY.match(line):
            continue
        if (
            (label and not _LOCAL.fullmatch(label[1]))
            or _ANOTHER_SYMBOL.match(line)
            or _DEBUG_SECTION.match(line)
        ):
            break
        if _CLOSING.match(line) or _LOCAL.search(line):
            last = index
    return last + 1


def with_constants_named(lines: tuple[str, ...], code_of: CodeOf) -> tuple[str, ...]:
    """A constant's label is a mere number, so its contents name it."""
    names = {}
    for index, line in enumerate(lines):
        if (found := _CONSTANT.match(line)) and line.startswith(":", found.end()):
            stop = index + 1
            while stop < len(lines) and _DATA.match(lines[stop]):
                stop += 1
            if contents := "\n".join(map(code_of, lines[index + 1 : stop])):
                names[found[0]] = f".L{digest(contents)}"
    if not names:
        return lines
    return tuple(
        _CONSTANT.sub(lambda found: names.get(found[0], found[0]), line)
        if ("C" in line or ".str" in line) and '"' not in line
        else line
        for line in lines
    )


def outside_functions(lines: Sequence[str], code_of: CodeOf) -> list[Form]:
    """Going to a section only counts if something is put there, as `-g` visits many."""
    forms = list(_forms_outside(lines, code_of))
    current, entered = "", None
    for index, form in enumerate(forms):
        if form.kind != Kind.TEXT:
            continue
        if not _SECTION.match(form.operation):
            if entered is not None and forms[entered].debug != current:
                current = forms[entered].debug
                forms[entered] = Form(Kind.TEXT, "", current)
            entered = None
        elif "," in form.operation:
            # Its flags declare the section.
            current, entered = form.operation, None
        else:
            forms[index], entered = debug_form(form.operation), index
    if entered is not None and forms[entered].debug != current:
        forms[entered] = Form(Kind.TEXT, "", forms[entered].debug)
    return forms


def _forms_outside(lines: Sequence[str], code_of: CodeOf) -> Iterator[Form]:
    is_debug = False
    for line in lines:
        if is_debug and (_DATA.match(line) or line.startswith((".L", "L", "\t.p2align"))):
            yield debug_form(line)
            continue
        code = code_of(line)
        if is_section := _SECTION.match(code):
            is_debug = bool(_DEBUG_SECTION.match(code))
        if not line.strip():
            yield BLANK_FORM
        elif not code or _BOUNDARY.match(code) or (is_debug and is_section):
            yield debug_form(code or line.strip())
        else:
            yield Form(Kind.TEXT, "", compact(code))
