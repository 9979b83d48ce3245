"""Where in the source an instruction comes from: its `!dbg`, and the calls it was inlined at."""

import posixpath
import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence

from ir_trace_widget.languages.llvm.lexing import STRING, LineFacts, statement_starts, unquoted
from ir_trace_widget.plugin import MAX_FRAMES, Frames, Location, Memo, Module

CITATION = re.compile(r" !dbg (!\d{1,9})\b")
_FIELD = re.compile(
    rf"\b(line|column|scope|inlinedAt|file|filename|directory|source): (!\d+|\d{{1,9}}\b|{STRING})"
    rf"|{STRING}"
)
_CONTINUED = re.compile(r"\s*(?:\]|(?:to|catch|filter|cleanup)\b)")
_ABSOLUTE = re.compile(r"[/\\<]|[A-Za-z]:")


def node_fields(line: str) -> dict[str, str]:
    return dict(_FIELD.findall(line))


class Metadata:
    """A module's numbered nodes. A dump of one function has none."""

    def __init__(self, module: Module, fields: Mapping[str, dict[str, str]]) -> None:
        lines = (line for unit in module.units if not unit.name for line in unit.lines)
        self.lines = {line.partition(" ")[0]: line for line in lines if "!DI" in line}
        self._fields = fields
        self.frames = Memo(self._frames)
        self._files = Memo(self._file)

    def _node(self, name: str) -> Mapping[str, str]:
        return self._fields[self.lines.get(name, "")]

    def _frames(self, name: str) -> Frames:
        """Line 0 marks code that belongs to no line."""
        frames = []
        for _ in range(MAX_FRAMES):
            if not (node := self._node(name)):
                break
            file = self._files[
                node.get("file") or self._node(node.get("scope", "")).get("file", "")
            ]
            if file and (line := _number(node, "line")):
                frames.append(Location(file, line, _number(node, "column")))
            name = node.get("inlinedAt", "")
        return tuple(frames)

    def _file(self, name: str) -> str:
        return _path(self._node(name))


def statement_locations(
    lines: Sequence[str], facts: Memo[str, LineFacts], metadata: Metadata
) -> dict[int, Frames]:
    """A statement of several lines, such as a switch, has its `!dbg` on the last."""
    located = {
        index: frames
        for index, line in enumerate(lines)
        if (cited := CITATION.search(line)) and "@llvm.dbg." not in line
        if (frames := metadata.frames[cited[1]])
    }
    if not any(_CONTINUED.match(lines[index]) for index in located):
        return located
    starts = statement_starts(lines, facts)
    return {starts[bisect_right(starts, at) - 1]: frames for at, frames in located.items()}


def embedded_files(lines: Sequence[str]) -> Iterator[tuple[Location, str]]:
    """As `clang -gembed-source` prints them."""
    for line in lines:
        if ' source: "' in line and "!DIFile(" in line:
            fields = node_fields(line)
            yield Location(_path(fields), 1), unquoted(fields.get("source", ""))


def _number(node: Mapping[str, str], field: str) -> int:
    return int(value) if (value := node.get(field, "")).isdecimal() else 0


def _path(file: Mapping[str, str]) -> str:
    name, folder = (unquoted(file.get(field, "")) for field in ("filename", "directory"))
    return (
        name
        if not name or _ABSOLUTE.match(name)
        else posixpath.normpath(posixpath.join(folder, name))
    )
