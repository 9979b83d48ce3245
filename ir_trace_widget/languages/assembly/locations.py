"""Where in the source an instruction comes from. A `.loc` covers every line down to the next."""

import codecs
import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping

from ir_trace_widget.plugin import MAX_FRAMES, Frames, Grammar, Location

_FILE = re.compile(rf"\s*\.file\s+(\d{{1,9}})\s+({Grammar.STRING})(?:\s+({Grammar.STRING}))?")
_POSITION = r"(\d{1,9})\s+(\d{1,9})(?:\s+(\d{1,9}))?"
LOC = re.compile(rf"\s*\.loc\s+{_POSITION}(?:.*inlined_at {_POSITION})?")
_CALLER = re.compile(r"@\[ ([^\[\]:]+):(\d{1,9})(?::(\d{1,9}))?")
_ESCAPES = re.compile(r'(?:\\(?:[0-3][0-7]{2}|[\\"]))+')


def line_locations(files: Mapping[str, str], lines: Iterable[str]) -> Iterator[tuple[int, Frames]]:
    latest: dict[tuple[str, ...], Frames] = {}
    frames: Frames = ()
    for index, line in enumerate(lines):
        if found := LOC.match(line):
            own, caller = found.groups("0")[:3], found.groups("0")[3:]
            # PTX names the caller's own `.loc`, and elsewhere LLVM's comment lists all callers.
            callers = latest.get(caller) or _frame(files, caller)
            callers += tuple(
                Location(_full_path(files, name), int(number), int(column or 0))
                for name, number, column in _CALLER.findall(line)
                if int(number)
            )
            frames = latest[own] = (_frame(files, own) + callers)[:MAX_FRAMES]
        elif frames:
            yield index, frames


def file_table(lines: Iterable[str]) -> dict[str, str]:
    """In DWARF 5, file 0 also gives the folder that other paths start from."""
    files, folder = {}, ""
    for line in lines:
        if ".file" in line and (found := _FILE.match(line)):
            parts = [_unquoted(part) for part in found.groups()[1:] if part]
            folder = parts[0] if found[1] == "0" and len(parts) == 2 else folder
            files[found[1]] = posixpath.join("" if found[1] == "0" else folder, *parts)
    return files


def _unquoted(string: str) -> str:
    return _ESCAPES.sub(
        lambda found: codecs.escape_decode(found[0])[0].decode(errors="replace"), string[1:-1]
    )


def _full_path(files: Mapping[str, str], name: str) -> str:
    ending = f"/{name.removeprefix('./')}"
    return next((path for path in files.values() if path.endswith(ending)), name)


def _frame(files: Mapping[str, str], position: tuple[str, ...]) -> Frames:
    """Line 0 marks code that belongs to no line."""
    file, line, column = position
    return (Location(files[file], int(line), int(column)),) if file in files and int(line) else ()
