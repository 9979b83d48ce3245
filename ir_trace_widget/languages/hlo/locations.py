"""Where in the source an instruction comes from: by the frame tables, or by `source_line`."""

import re
from collections.abc import Mapping

from ir_trace_widget.plugin import Frames, Grammar, Location, Memo, Unit

TABLES = ("FileNames", "FunctionNames", "FileLocations", "StackFrames")
TABLE_ROW = re.compile(r'(\d{1,9}) (".*"|\{file_(?:name|location)_id=.*\})')
_RUNS_A_CELL = re.compile(r"[/\\]IPython[/\\]+core[/\\]+interactiveshell\.py")
_FIELD = re.compile(rf"(\w+)=({Grammar.STRING}|\d{{1,9}}\b)")


class FrameTables:
    """The tables at the head of a module."""

    def __init__(self, head: Unit) -> None:
        self._tables: dict[str, dict[int, str]] = {name: {} for name in TABLES}
        rows: dict[int, str] = {}
        for line in head.lines:
            rows = self._tables.get(line, rows)
            if row := TABLE_ROW.fullmatch(line):
                rows[int(row[1])] = row[2]
        # Some versions print every parent one too high. The first frame, which has none, tells.
        self._excess = _number(self._row("StackFrames", 1), "parent_frame_id")
        self.stacks = Memo(self._stack)
        """By an instruction's metadata."""

    def _row(self, table: str, number: int) -> dict[str, str]:
        return dict(_FIELD.findall(self._tables[table].get(number, "")))

    def _stack(self, metadata: str) -> Frames:
        fields = dict(_FIELD.findall(metadata))
        stack, number = list[Location](), _number(fields, "stack_frame_id")
        while frame := self._row("StackFrames", number):
            place = self._row("FileLocations", _number(frame, "file_location_id"))
            file = self._tables["FileNames"].get(_number(place, "file_name_id"), "")
            if stack and _RUNS_A_CELL.search(file):
                break
            if file:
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
