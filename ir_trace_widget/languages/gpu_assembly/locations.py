"""Where in the source an instruction comes from. A `.loc` covers every line down to the next."""

import re
from collections.abc import Iterable, Iterator, Mapping

from ir_trace_widget.plugin import MAX_FRAMES, Frames, Grammar, Location, Module, Unit

_FILE = re.compile(rf"\s*\.file\s+(\d{{1,9}})\s+({Grammar.STRING})(?:\s+({Grammar.STRING}))?")
_POSITION = r"(\d{1,9})\s+(\d{1,9})\s+(\d{1,9})"
_LOC = re.compile(rf"\s*\.loc\s+{_POSITION}(?:.*inlined_at {_POSITION})?")
_CALLER = re.compile(r"@\[ ([^\[\]:]+):(\d{1,9})(?::(\d{1,9}))?")


def line_locations(module: Module, unit: Unit) -> Iterator[tuple[int, Frames]]:
    if not unit.name or not any(".loc" in line for line in unit.lines):
        return
    files = _files(module.lines())
    by_name = {path.rpartition("/")[2]: path for path in files.values()}
    latest: dict[tuple[str, ...], Frames] = {}
    frames: Frames = ()
    for index, line in enumerate(unit.lines):
        if found := _LOC.match(line):
            own, caller = found.groups()[:3], found.groups()[3:]
            # PTX names the caller's own `.loc`, and AMD's comment lists all callers.
            callers = latest.get(caller) or (_frame(files, caller) if caller[0] else ())
            callers += tuple(
                Location(by_name.get(name, name), int(number), int(column or 0))
                for name, number, column in _CALLER.findall(line)
            )
            frames = latest[own] = (_frame(files, own) + callers)[:MAX_FRAMES]
        elif frames:
            yield index, frames


def _files(lines: Iterable[str]) -> dict[str, str]:
    files = {}
    for line in lines:
        if ".file" in line and (found := _FILE.match(line)):
            parts = [part[1:-1] for part in found.groups()[1:] if part and part != '""'] or [""]
            files[found[1]] = parts[-1] if parts[-1].startswith("/") else "/".join(parts)
    return files


def _frame(files: Mapping[str, str], position: tuple[str, ...]) -> Frames:
    """Line 0 marks code that belongs to no line."""
    file, line, column = position
    return (Location(files[file], int(line), int(column)),) if file in files and int(line) else ()
