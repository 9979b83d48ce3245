"""A folder of text files with numbers in their names, each a snapshot."""

import re
from collections import Counter, defaultdict
from itertools import islice, pairwise
from pathlib import PurePath
from typing import NamedTuple

from ir_trace_widget.model.compiler import Reader
from ir_trace_widget.model.entry import Entry
from ir_trace_widget.model.errors import TraceError
from ir_trace_widget.model.steps import TraceRecord
from ir_trace_widget.readers.archives import unpacked
from ir_trace_widget.readers.refusals import check_size
from ir_trace_widget.readers.snapshots import binary_kind, consecutive_steps, read_snapshots
from ir_trace_widget.registry import TEXT_READER

_NUMBER = re.compile(r"(?<![0-9])[0-9]{1,15}(?![0-9])")
_SUFFIX = re.compile(r"(?:\.[A-Za-z]\w{0,9})?(?:\.gz|\.xz|\.bz2|\.zst)?$")
_BACKUPS = ("~", "#", ".bak", ".orig", ".swp", ".tmp")
_NUMBERS_TRIED = 4
_LISTED_FILES = 5


class _Numbered(NamedTuple):
    number: int
    name: str
    """What follows the number, as in `03_cse.mlir`, or else the whole stem."""
    suffix: str
    file: Entry


def _series(folder: Entry) -> list[_Numbered]:
    """The most files whose names are alike up to a number, in order of that number."""
    groups: defaultdict[str, list[_Numbered]] = defaultdict(list)
    for file in folder.files():
        stem = _SUFFIX.sub("", file.name, count=1)
        numbers = () if file.name.endswith(_BACKUPS) else _NUMBER.finditer(stem)
        for found in islice(numbers, _NUMBERS_TRIED):
            name = stem[found.end() :].lstrip("_.- ") or stem
            own = _Numbered(int(found[0]), name, file.name[len(stem) :], file)
            groups[stem[: found.start()]].append(own)
    start = max(groups, key=lambda key: len({each.number for each in groups[key]}), default="")
    best = groups[start]
    # Beside a snapshot may lie its log or its picture.
    suffixes = Counter(each.suffix for each in best)
    rank = {suffix: (suffix not in (".log", ".json"), suffixes[suffix]) for suffix in suffixes}
    chosen: dict[int, str] = {}
    for each in sorted(best, key=lambda each: (rank[each.suffix], each.suffix)):
        chosen[each.number] = each.suffix
    series = [each for each in best if chosen[each.number] == each.suffix]
    # Any folder may have a `notes1.txt` and a `notes2.txt`, so such names must be most of it.
    is_series = len(chosen) > 1 and (not start or 2 * len(best) >= len(folder.children))
    return sorted(series, key=lambda each: each.number) if is_series else []


def _read_numbered(folder: Entry) -> TraceRecord:
    series = _series(folder)
    check_size(sum(each.file.size for each in series), folder.label)
    texts, size = [], 0
    for each in series:
        file = unpacked(each.file)
        size += file.size
        check_size(size, folder.label)
        if not file.is_folder and not binary_kind(file):
            texts.append((each, file))
    if not texts:
        raise TraceError(f"the numbered files in {folder.label} are binary; dump the IR as text")
    kept = [each for each, _ in texts]
    clashes = [(left, right) for left, right in pairwise(kept) if left.number == right.number]
    warnings = [
        f"{left.file.name} and {right.file.name} have the same number, so they are in order of "
        "name. One may be left from another compile."
        for left, right in clashes[:_LISTED_FILES]
    ]
    warnings += [warning for _, file in texts for warning in file.warnings]
    warnings += [f"{file.name} is empty." for _, file in texts if not file.size]
    steps = consecutive_steps(
        [each.name for each in kept],
        read_snapshots([file for _, file in texts], folder.label),
        None if clashes else [each.number for each in kept],
    )
    return TraceRecord(folder.name, steps, tuple(warnings), _notes(folder, kept))


def _notes(folder: Entry, kept: list[_Numbered]) -> tuple[str, ...]:
    used = {each.file.name for each in kept}
    suffixes = {PurePath(name).suffix for name in used}
    others = [
        file.name
        for file in folder.files()
        if file.name not in used and PurePath(file.name).suffix in suffixes
    ]
    if not others:
        return ()
    more = ", ..." if len(others) > _LISTED_FILES else ""
    return (f"Not numbered like the rest, so not read: {', '.join(others[:_LISTED_FILES])}{more}",)


NUMBERED_FILES = Reader(
    TEXT_READER,
    "a folder of numbered text files, such as 00_input.mlir and 01_cse.mlir",
    lambda entry: bool(_series(entry)),
    _read_numbered,
    priority=90,
)
