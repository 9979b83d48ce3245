"""Finding the reader for a path."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import BinaryIO

from ir_trace_widget.model.compiler import Reader
from ir_trace_widget.model.entry import HEAD_CHARACTERS, Entry
from ir_trace_widget.model.errors import TraceError
from ir_trace_widget.model.steps import TraceRecord
from ir_trace_widget.readers.archives import unpack
from ir_trace_widget.readers.decoding import decode
from ir_trace_widget.readers.entries import DiskEntry, text_entry
from ir_trace_widget.readers.numbered import NUMBERED_FILES
from ir_trace_widget.readers.refusals import check_size
from ir_trace_widget.readers.snapshots import ONE_FILE, binary_kind, read_files
from ir_trace_widget.registry import readers
from ir_trace_widget.support import limits
from ir_trace_widget.support.collector import paused_collector
from ir_trace_widget.support.files import PathLike

_HTML = re.compile(r"\s*<(?:!|html)", re.IGNORECASE)
_SNIFFED_BYTES = 4096
_LISTED_DUMPS = 8
_CHUNK_BYTES = 16 * 1024**2


def all_readers() -> list[Reader]:
    listed = [*readers(), NUMBERED_FILES, ONE_FILE]
    return sorted(listed, key=lambda reader: (reader.priority, reader.name))


def reader_names() -> list[str]:
    return sorted({reader.name for reader in all_readers()})


def open_entry(path: PathLike) -> Entry:
    """A file or folder, an archive's content, or standard input for `-`."""
    if os.fspath(path) == "-":
        return unpack("stdin", "standard input", _read_standard_input())
    entry = DiskEntry.existing(path)
    if entry.is_folder:
        return entry
    check_size(entry.size, entry.label)
    try:
        with entry.path.open("rb") as stream:
            return unpack(entry.name, entry.label, _read_stream(stream, entry.label))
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
    with paused_collector():
        if len(entries) == 1:
            trace = _read_one(entries[0], candidates, is_forced=reader is not None)
        else:
            trace = _read_several(entries, candidates)
    warnings = [warning for entry in entries for warning in entry.warnings]
    return replace(trace, warnings=(*warnings, *trace.warnings))


def _read_standard_input() -> bytes:
    if sys.stdin is None or sys.stdin.isatty():
        raise TraceError("nothing is piped to standard input; try: COMPILER ... 2>&1 | ir-trace -")
    if not hasattr(sys.stdin, "buffer"):
        return sys.stdin.read().encode(errors="backslashreplace")
    return _read_stream(sys.stdin.buffer, "standard input")


def _read_stream(stream: BinaryIO, label: str) -> bytes:
    """In chunks, because a pipe does not tell its size."""
    chunks, size = [], 0
    while chunk := stream.read(_CHUNK_BYTES):
        size += len(chunk)
        check_size(size, label)
        chunks.append(chunk)
    return b"".join(chunks)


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
            return found.read(inner)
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
    raise _unrecognised(entry, candidates)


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


def _unrecognised(entry: Entry, candidates: list[Reader]) -> TraceError:
    looked_for = "; ".join(each.looks_for for each in candidates)
    return TraceError(f"{entry.label} is {_what_it_is(entry)}. Looked for: {looked_for}")


def _what_it_is(entry: Entry) -> str:
    if entry.is_folder:
        if not entry.children:
            return "an empty folder"
        return "not a dump folder that can be read; to open a log in it, name that file"
    if not entry.log.strip():
        return "empty; compilers print their dumps to standard error, so redirect that (2> log)"
    return binary_kind(entry) or "not a dump that can be read"


def _read_several(entries: Sequence[Entry], candidates: list[Reader]) -> TraceRecord:
    for entry in entries:
        if entry.is_folder:
            raise TraceError(
                f"{entry.label} is a folder, and several inputs must all be files; "
                "open one dump at a time, or set two side by side with compare"
            )
    check_size(sum(entry.size for entry in entries), f"the list of {len(entries)} files")
    for reader in candidates:
        if reader.is_log and all(map(reader.detect, entries)):
            name = f"{entries[0].name} → {entries[-1].name}"
            joined = "\n".join(entry.log for entry in entries)
            trace = reader.read(text_entry(name, joined))
            note = "Every file has pass banners, so they were read as one log, in the order given."
            return replace(trace, notes=(note, *trace.notes))
    if ONE_FILE not in candidates:
        raise TraceError(
            f"{entries[0].label} is one of several files, but the reader {candidates[0].name!r} "
            "takes one dump; name one, or leave the reader out"
        )
    return read_files(entries)
