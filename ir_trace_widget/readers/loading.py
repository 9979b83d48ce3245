"""Finding the reader for a path."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from textwrap import shorten

from ir_trace_widget.model.compiler import Reader
from ir_trace_widget.model.entry import HEAD_CHARACTERS, Entry
from ir_trace_widget.model.errors import TraceError
from ir_trace_widget.model.steps import TraceRecord
from ir_trace_widget.readers.archives import unpacked
from ir_trace_widget.readers.decoding import decode
from ir_trace_widget.readers.entries import (
    DiskEntry,
    HeldBytes,
    JoinedLogs,
    MemoryEntry,
    text_entry,
)
from ir_trace_widget.readers.numbered import NUMBERED_FILES
from ir_trace_widget.readers.refusals import check_size, memory_error
from ir_trace_widget.readers.snapshots import ONE_FILE, binary_kind, read_files
from ir_trace_widget.registry import readers
from ir_trace_widget.support import limits
from ir_trace_widget.support.collector import paused_collector
from ir_trace_widget.support.files import PathLike
from ir_trace_widget.support.wording import either

_HTML = re.compile(r"\s*<(?:!|html)", re.IGNORECASE)
_SNIFFED_BYTES = 4096
_ERROR = re.compile(
    r"^(?:[^\s%][^\n]{0,300}?: )?(?:(?:fatal )?error(?:\[\w+\])?: |LLVM ERROR: |[\w.]+Error: "
    r"|[Uu]nknown (?:command line argument|\w* ?pass)|for the --?\S+ option: "
    r"|(?:command )?not found$|No such file or directory).*",
    re.MULTILINE,
)
_QUOTED_CHARACTERS = 240
_LISTED_DUMPS = 8


def all_readers() -> list[Reader]:
    listed = [*readers(), NUMBERED_FILES, ONE_FILE]
    return sorted(listed, key=lambda reader: (reader.priority, reader.name))


def reader_names() -> list[str]:
    return sorted({reader.name for reader in all_readers()})


def open_entry(path: PathLike) -> Entry:
    """A file or folder, an archive's content, or standard input for `-`."""
    if os.fspath(path) == "-":
        return unpacked(MemoryEntry("stdin", "standard input", _read_standard_input()))
    entry = DiskEntry.existing(path)
    if entry.is_folder:
        return entry
    if entry.path.is_file():
        return unpacked(entry)
    try:
        with entry.path.open("rb") as pipe:
            return unpacked(MemoryEntry(entry.name, entry.label, HeldBytes.read(pipe, entry.label)))
    except OSError as error:
        raise entry.unreadable(error) from error


def is_html(entry: Entry) -> bool:
    """By its first bytes alone: what is not HTML may be binary, or one enormous line."""
    if entry.is_folder:
        return False
    with entry.open() as stream:
        return bool(_HTML.match(decode(stream.read(_SNIFFED_BYTES), entry.label, strict=False)))


def read_entries(entries: Sequence[Entry], reader: str | None = None) -> TraceRecord:
    """Read one dump, or take several files as consecutive snapshots."""
    candidates = [each for each in all_readers() if reader in (None, each.name)]
    if not candidates:
        raise ValueError(f"unknown reader {reader!r}; choose from {', '.join(reader_names())}")
    if not entries:
        raise ValueError("there is nothing to read; give at least one path")
    trace = None
    # Past the `with`, nothing holds what was read, so there is room for the error.
    with suppress(MemoryError), paused_collector():
        if len(entries) == 1:
            trace = _read_one(entries[0], candidates, is_forced=reader is not None)
        else:
            trace = _read_several(entries, candidates)
    if trace is None:
        raise memory_error(entries[0].label)
    warnings = [warning for entry in entries for warning in entry.warnings]
    return replace(trace, warnings=(*warnings, *trace.warnings))


def _read_standard_input() -> bytes | HeldBytes:
    if sys.stdin is None or sys.stdin.isatty():
        raise TraceError("nothing is piped to standard input; try: COMPILER ... 2>&1 | ir-trace -")
    if not hasattr(sys.stdin, "buffer"):
        return sys.stdin.read().encode(errors="backslashreplace")
    return HeldBytes.read(sys.stdin.buffer, "standard input")


def _read_one(entry: Entry, candidates: list[Reader], *, is_forced: bool) -> TraceRecord:
    def reader_of(each: Entry) -> Reader | None:
        specific = [one for one in candidates if one is not ONE_FILE]
        asked = chain(
            ((one, part) for part in _parts(each) for one in specific),
            [(ONE_FILE, each)] if ONE_FILE in candidates else [],
        )
        return next(
            (one for one, part in asked if ((is_forced and one.accepts) or one.detect)(part)), None
        )

    inner = entry
    for _ in range(limits.MAX_FOLDER_DEPTH):
        if found := reader_of(inner):
            trace = found.read(inner)
            own = () if inner is entry else inner.warnings
            return replace(trace, warnings=(*own, *trace.warnings))
        if len(inner.children) != 1:
            break
        (inner,) = inner.children.values()
    dumps = [(folder, found) for folder in inner.folders() if (found := reader_of(folder))]
    if len(dumps) == 1:
        folder, found = dumps[0]
        trace = found.read(folder)
        return replace(trace, notes=(f"Read the dump in the folder {folder.name}.", *trace.notes))
    if dumps:
        names = ", ".join(folder.name for folder, _ in dumps[:_LISTED_DUMPS])
        more = ", ..." if len(dumps) > _LISTED_DUMPS else ""
        raise TraceError(f"{inner.label} holds {len(dumps)} dumps ({names}{more}); name one")
    raise _unrecognised(entry, candidates, is_forced=is_forced)


def _parts(entry: Entry) -> Iterator[Entry]:
    """The entry, then all of a long file in parts that fit a head: dumps may follow a build."""
    yield entry
    if entry.is_folder or len(entry.head) < HEAD_CHARACTERS:
        return
    for piece in entry.stream_log():
        start = 0
        while start < len(piece):
            yield text_entry(entry.name, piece[start : start + HEAD_CHARACTERS])
            # Parts overlap, so that the lines at a cut are whole in one of them.
            start = piece.find("\n", start + HEAD_CHARACTERS * 3 // 4) + 1 or len(piece)


def _unrecognised(entry: Entry, candidates: list[Reader], *, is_forced: bool) -> TraceError:
    if kind := _what_it_is(entry):
        return TraceError(f"{entry.label} is {kind}")
    if error := _compiler_error(entry):
        return TraceError(f"{entry.label} holds no dump, only an error: {error}")
    if is_forced:
        looked_for = "; ".join(each.looks_for for each in candidates)
        hint = "; to open a log in it, name that file" * entry.is_folder
        return TraceError(
            f"{entry.label} is not what that reader takes{hint}. Looked for: {looked_for}"
        )
    what = "a dump folder that can be read; to open a log in it, name that file"
    return TraceError(
        f"{entry.label} is not {what if entry.is_folder else 'a dump that can be read'}. To learn "
        f"which flags make one, name its reader: {either(reader_names())}"
    )


def _what_it_is(entry: Entry) -> str:
    if entry.is_folder:
        return "" if entry.children else "an empty folder"
    if not any(piece.strip() for piece in entry.stream_log()):
        return "empty; compilers print their dumps to standard error, so redirect that (2> log)"
    return binary_kind(entry)


def _compiler_error(entry: Entry) -> str:
    found = _ERROR.search(entry.head)
    return shorten(found[0], _QUOTED_CHARACTERS, placeholder=" ...") if found else ""


def _read_several(entries: Sequence[Entry], candidates: list[Reader]) -> TraceRecord:
    for entry in entries:
        if entry.is_folder:
            raise TraceError(
                f"{entry.label} is a folder, and several inputs must all be files; "
                "open one dump at a time, or set two side by side with compare"
            )
    check_size(sum(entry.size for entry in entries), f"the list of {len(entries)} files")
    for reader in candidates:
        if reader.is_log and all(any(map(reader.detect, _parts(each))) for each in entries):
            name = f"{entries[0].name} → {entries[-1].name}"
            trace = reader.read(JoinedLogs(name, entries))
            note = "Every file has pass banners, so they were read as one log, in the order given."
            return replace(trace, notes=(note, *trace.notes))
    if ONE_FILE not in candidates:
        raise TraceError(
            f"{entries[0].label} is one of several files, but the reader {candidates[0].name!r} "
            "takes one dump; name one, or leave the reader out"
        )
    return read_files(entries)
