"""HLO as statements, and where in the source each comes from."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from ir_trace_widget.languages.hlo.instructions import (
    COMMENT,
    HEADER,
    MASK,
    computations,
    instruction_reader,
    is_closer,
)
from ir_trace_widget.plugin import (
    BLANK_FORM,
    TOP_LEVEL,
    Form,
    Grammar,
    Kind,
    Location,
    Memo,
    Module,
    Piece,
    Statements,
    Syntax,
    Unit,
    in_one_scope,
)

_TABLES = ("FileNames", "FunctionNames", "FileLocations", "StackFrames")
_TABLE_ROW = re.compile(r'(\d{1,9}) (".*"|\{file_(?:name|location)_id=.*\})')
_FIELD = re.compile(rf"(\w+)=({Grammar.STRING}|\d{{1,9}}\b)")
_PARAMETER_NAME = re.compile(r"[\w.-]+: ")


class HloSyntax(Syntax):
    def __init__(self) -> None:
        self._instructions = instruction_reader()
        self._forms = Memo(self.scan)
        self._unanchored: Memo[Form, Form] = Memo(lambda form: form._replace(anchor=""))
        self._frames = Memo(_Frames)

    def functions(self, lines: Sequence[str]) -> list[Piece]:
        found = list(computations(lines))
        if not found and any(self._instructions[line] for line in lines):
            return [Piece(TOP_LEVEL, 0, len(lines))]
        return found

    def parse(self, unit: Unit) -> Statements:
        forms = [self._forms[line] for line in unit.lines]
        # The layers of a model share their lines of source, yet none is another's copy.
        anchors = Counter(form.anchor for form in forms)
        forms = [self._unanchored[at] if anchors[at.anchor] > 1 else at for at in forms]
        return in_one_scope(forms, list(range(len(forms) + 1)), is_function=bool(unit.name))

    def scan(self, line: str) -> Form:
        if found := self._instructions[line]:
            name, is_root, shape, opcode, arguments, operands, attributes = found
            metadata, uses = attributes.metadata, operands + attributes.predecessors
            call = f"{opcode}({arguments})"
            # Constants and parameters inherit the metadata of whatever call they were in.
            is_told_apart = metadata and operands
            return Form(
                Kind.OPERATION,
                opcode,
                f"{'ROOT ' * is_root}{MASK}={call}{attributes.text}",
                shape,
                metadata,
                (name,),
                uses,
                len(uses),
                f"{call}{attributes.anonymous} {shape} {metadata}" if is_told_apart else "",
            )
        text = line.strip()
        if header := HEADER.fullmatch(text):
            name = f"ENTRY {header[2].partition('.')[0]}" if header[1] else header[2]
            shapes = _PARAMETER_NAME.sub("", COMMENT.sub("", header[3] or ""))
            return Form(Kind.HEADER, "computation", name, shapes)
        if is_closer(text):
            return Form(Kind.CLOSER, "", text.partition(" //")[0])
        if text in _TABLES or _TABLE_ROW.fullmatch(text):
            return Form(Kind.DEBUG, "", "frame table", debug=text)
        return Form(Kind.TEXT, "", text) if text else BLANK_FORM

    def locations(self, module: Module, unit: Unit) -> Mapping[int, tuple[Location, ...]]:
        stacks = self._frames[module.units[0]].stacks
        return {
            index: stack
            for index, line in enumerate(unit.lines)
            if (found := self._instructions[line]) and (stack := stacks[found.attributes.metadata])
        }


class _Frames:
    """The tables at the head of a module."""

    def __init__(self, head: Unit) -> None:
        self._tables: dict[str, dict[int, str]] = {name: {} for name in _TABLES}
        rows: dict[int, str] = {}
        for line in head.lines:
            rows = self._tables.get(line, rows)
            if row := _TABLE_ROW.fullmatch(line):
                rows[int(row[1])] = row[2]
        # Some versions print every parent one too high. The first frame, which has none, tells.
        self._excess = _number(self._row("StackFrames", 1), "parent_frame_id")
        self.stacks = Memo(self._stack)
        """By an instruction's metadata."""

    def _row(self, table: str, number: int) -> dict[str, str]:
        return dict(_FIELD.findall(self._tables[table].get(number, "")))

    def _stack(self, metadata: str) -> tuple[Location, ...]:
        fields = dict(_FIELD.findall(metadata))
        stack, number = [], _number(fields, "stack_frame_id")
        while frame := self._row("StackFrames", number):
            place = self._row("FileLocations", _number(frame, "file_location_id"))
            if file := self._tables["FileNames"].get(_number(place, "file_name_id")):
                stack.append(_location(file, place, ""))
            parent = _number(frame, "parent_frame_id") - self._excess
            number = parent if parent < number else 0
        if not stack and "source_file" in fields:
            stack.append(_location(fields["source_file"], fields, "source_"))
        return tuple(stack)


def _number(fields: Mapping[str, str], name: str) -> int:
    return int(value) if (value := fields.get(name, "")).isdecimal() else 0


def _location(quoted: str, fields: Mapping[str, str], prefix: str) -> Location:
    """Python counts columns from 0, and XLA escapes a name's bytes as C does."""
    column = _number(fields, f"{prefix}column") + (f"{prefix}column" in fields)
    file = re.sub(
        r"(?:\\[0-3][0-7]{2})+|\\(.)",
        lambda found: found[1] or _from_octal(found[0]),
        quoted[1:-1],
    )
    return Location(file, _number(fields, f"{prefix}line"), column)


def _from_octal(escapes: str) -> str:
    return bytes(int(digits, 8) for digits in escapes.split("\\")[1:]).decode(errors="replace")
