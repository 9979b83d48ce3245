"""Snapshots with no layout of their own: one file, or several in the order given."""

from collections.abc import Sequence
from itertools import takewhile
from pathlib import PurePath

from ir_trace_widget.languages.registry import detect_language
from ir_trace_widget.model.errors import TraceError
from ir_trace_widget.model.snapshot import Snapshot, SnapshotPool
from ir_trace_widget.model.steps import TraceRecord
from ir_trace_widget.readers.base import Reader
from ir_trace_widget.readers.decoding import clean_log
from ir_trace_widget.readers.entries import Entry
from ir_trace_widget.readers.refusals import check_size
from ir_trace_widget.readers.snapshots import consecutive_steps
from ir_trace_widget.support.progress import tracked

_BINARY_FORMATS = {
    b"ML\xefR": "MLIR bytecode; turn it into text with mlir-opt",
    b"BC\xc0\xde": "LLVM bitcode; turn it into text with llvm-dis",
    b"\x28\xb5\x2f\xfd": "compressed with Zstandard; pipe it through zstd -dc and read -",
    b"7z\xbc\xaf": "a 7-Zip archive; unpack it, or pack it as .zip or .tar.xz",
}
_SNIFFED_CHARACTERS = 8192


def binary_kind(file: Entry) -> str:
    """What the file is, if it is not text."""
    data = file.read_bytes()
    known = (kind for magic, kind in _BINARY_FORMATS.items() if data.startswith(magic))
    is_binary = b"\0" in data[:_SNIFFED_CHARACTERS] and "\0" in file.log[:_SNIFFED_CHARACTERS]
    return next(known, "a binary file, not text" if is_binary else "")


def read_snapshots(files: Sequence[Entry], label: str) -> list[Snapshot]:
    check_size(sum(file.size for file in files), label)
    pool = SnapshotPool()
    snapshots = []
    for file in tracked(files, "Reading snapshots"):
        if kind := binary_kind(file):
            raise TraceError(f"{file.label} is {kind}; a snapshot must be IR as text")
        text = file.read_text()
        language = detect_language(text, file.name)
        # In text of no known language, what looks like a timestamp may be the content.
        if (cleaned := clean_log(text)) != text:
            cleaned_language = detect_language(cleaned, file.name)
            if cleaned_language != "plain" or "\x1b" in text:
                text, language = cleaned, cleaned_language
        snapshots.append(pool.from_text(text, language))
    return snapshots


def read_files(files: Sequence[Entry]) -> TraceRecord:
    names = [file.name for file in files]
    if len(set(names)) < len(names):
        # Name them by as much of their paths as tells them apart.
        paths = [PurePath(file.label).parts for file in files]
        folders = zip(*(path[:-1] for path in paths), strict=False)
        shared = len(list(takewhile(lambda parts: len(set(parts)) == 1, folders)))
        names = [PurePath(*path[shared:]).as_posix() for path in paths]
    title = names[0] if len(names) == 1 else f"{names[0]} → {names[-1]}"
    return TraceRecord(title, consecutive_steps(names, read_snapshots(files, title)))


def _is_text(entry: Entry) -> bool:
    return bool(entry.log) and not entry.log.isspace() and not binary_kind(entry)


def _detect(entry: Entry) -> bool:
    return _is_text(entry) and detect_language(entry.log, entry.name) != "plain"


READER = Reader(
    "text",
    100,
    "one file of IR (the reader 'text' opens any text)",
    _detect,
    lambda entry: read_files([entry]),
    accepts=_is_text,
)
