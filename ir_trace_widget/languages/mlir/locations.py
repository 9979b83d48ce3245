"""Where in the source an operation comes from, through aliases, names, call sites and fusions."""

import re
from collections.abc import Iterable, Mapping, Sequence

from ir_trace_widget.languages.mlir.lexing import ALIAS_DEFINITION, STRING, Extent, without_comment
from ir_trace_widget.languages.mlir.scanner import angle_brackets, take_locations
from ir_trace_widget.plugin import MAX_FRAMES, Frames, Location, Memo, Module, Unit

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


class Locator:
    """Reads each location once, by its spelling with no aliases, which every dump shares."""

    def __init__(self) -> None:
        self._spellings = Memo(_own_location)
        self._known: dict[str, Frames] = {"": ()}
        self._aliases: tuple[Module, Aliases] | None = None

    def locate(
        self, module: Module, unit: Unit, extents: Mapping[int, Extent]
    ) -> dict[int, Frames]:
        """By first line. An operation with regions has its location after the last of them."""
        located: dict[int, Frames] = {}
        openers: list[int] = []
        start, lines = 0, unit.resolved
        while start < len(lines):
            stop, closes, opens = extents.get(start) or (start + 1, False, False)
            owner = openers.pop() if closes and openers else start
            if opens:
                openers.append(owner)
            elif spelling := self._spellings[_joined(lines, start, stop)]:
                if spelling not in self._known:
                    self._known[spelling] = self._read(spelling, module, unit.lines, start, stop)
                if frames := self._known[spelling]:
                    located[owner] = frames
            start = stop
        return located

    def _read(
        self, spelling: str, module: Module, lines: Sequence[str], start: int, stop: int
    ) -> Frames:
        if "#" not in spelling:
            return Aliases(()).frames(spelling)
        # A long alias is spelled as a digest.
        if not self._aliases or self._aliases[0] is not module:
            self._aliases = module, Aliases(module.lines())
        return self._aliases[1].frames(_own_location(_joined(lines, start, stop)))


def _joined(lines: Sequence[str], start: int, stop: int) -> str:
    return lines[start] if stop == start + 1 else "\n".join(lines[start:stop])


def _own_location(statement: str) -> str:
    text = without_comment(statement) if "//" in statement else statement
    text, start = text.strip(), text.lstrip().rfind(" loc(")
    if text.startswith("#") or not text.endswith(")") or "loc(" not in text:
        return ""
    own = text[start + 1 :]
    # Mostly it is all that follows the last `loc(`, and need not be scanned.
    is_plain = start >= 0 and text.count("loc(") == 1 and text.count('"', 0, start) % 2 == 0
    return own if is_plain and own.count("(") == own.count(")") else take_locations(text)[2]


def _unquoted(string: str) -> str:
    """MLIR prints each byte beyond ASCII as a backslash and two digits."""
    text = string[1:-1].encode(errors="replace")
    unescaped = _ESCAPE.sub(lambda found: found[2] or bytes([int(found[1], 16)]), text)
    return unescaped.decode(errors="replace")
