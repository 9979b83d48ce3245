"""Where in the source an operation comes from, through aliases, names, call sites and fusions."""

import re
from collections.abc import Iterable, Mapping, Sequence

from ir_trace_widget.languages.mlir.lexing import ALIAS_DEFINITION, STRING, Extent, without_comment
from ir_trace_widget.languages.mlir.scanner import angle_brackets, take_locations
from ir_trace_widget.plugin import MAX_FRAMES, Frames, Location

# A call site prints its callee first, so the order of the text is that of the frames.
_PART = re.compile(
    rf"fused{angle_brackets(6)}|({STRING})(?::(\d{{1,9}})(?::(\d{{1,9}}))?)?|(#[\w$.-]+)"
)
_ESCAPE = re.compile(rb'\\([0-9A-Fa-f]{2})|\\(["\\])')


class Aliases:
    """The locations that a module names. The printer defines each ahead of those that use it."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._frames: dict[str, Frames] = {}
        for line in lines:
            found = ALIAS_DEFINITION.match(line) if line.startswith("#") else None
            if found and found[2].startswith("loc("):
                self._frames[found[1]] = self.frames(found[2])

    def frames(self, location: str) -> Frames:
        frames: list[Location] = []
        for file, line, column, alias in _PART.findall(location):
            if alias:
                frames += self._frames.get(alias, ())
            elif line and int(line):
                frames.append(Location(_unquoted(file), int(line), int(column or 0)))
        return tuple(dict.fromkeys(frames))[:MAX_FRAMES]


def statement_locations(
    lines: Sequence[str], extents: Mapping[int, Extent], aliases: Aliases
) -> dict[int, Frames]:
    """By first line. An operation with regions has its location after the last of them."""
    located: dict[int, Frames] = {}
    openers: list[int] = []
    start = 0
    while start < len(lines):
        stop, closes, opens = extents.get(start) or (start + 1, False, False)
        owner = openers.pop() if closes and openers else start
        text = " ".join(map(without_comment, lines[start:stop])).strip()
        if opens:
            openers.append(owner)
        elif not text.startswith("#") and (frames := aliases.frames(take_locations(text)[2])):
            located[owner] = frames
        start = stop
    return located


def _unquoted(string: str) -> str:
    """MLIR prints each byte beyond ASCII as a backslash and two digits."""
    text = string[1:-1].encode(errors="replace")
    unescaped = _ESCAPE.sub(lambda found: found[2] or bytes([int(found[1], 16)]), text)
    return unescaped.decode(errors="replace")
