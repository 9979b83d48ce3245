"""Snapshots with no layout of their own: texts or files that follow one another."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile
from pathlib import PurePath

from ir_trace_widget.model.compiler import Reader
from ir_trace_widget.model.entry import Entry
from ir_trace_widget.model.errors import TraceError
from ir_trace_widget.model.snapshot import Snapshot, SnapshotPool, with_line_feeds
from ir_trace_widget.model.steps import StepRecord, TraceRecord
from ir_trace_widget.readers.decoding import clean_log, decode
from ir_trace_widget.readers.refusals import check_lines, check_size
from ir_trace_widget.registry import TEXT_READER, detect_language, language_named, languages
from ir_trace_widget.support.progress import tracked


def from_named_texts(
    pairs: Iterable[tuple[str, str]], language: str | None = None, title: str = "Snapshots"
) -> TraceRecord:
    """The first text is the input and each later one a step. One text alone is a step too."""
    if language is not None:
        language_named(language)
    pool = SnapshotPool()
    names, snapshots, size = [], [], 0
    for pair in pairs:
        name, text = _checked_pair(pair)
        size += len(text)
        check_size(size, title)
        check_lines(text, name)
        names.append(name)
        snapshot = pool.from_text(text, language or detect_language(text, name))
        snapshots.append(pool.framed(snapshot, text))
    if not names:
        raise ValueError("there are no snapshots; give at least one (name, text) pair")
    return TraceRecord(title, consecutive_steps(names, snapshots))


def consecutive_steps(
    names: Sequence[str], snapshots: Sequence[Snapshot], numbers: Sequence[int] | None = None
) -> tuple[StepRecord, ...]:
    """A step to each snapshot but the first, or from nothing to the only one."""
    snapshots = _share_language(snapshots)
    if len(snapshots) == 1:
        return (StepRecord(names[0], 1, Snapshot((), snapshots[0].language), snapshots[0]),)
    return tuple(
        StepRecord(names[index], numbers[index] if numbers else index, before, after)
        for index, (before, after) in enumerate(pairwise(snapshots), 1)
    )


def _share_language(snapshots: Sequence[Snapshot]) -> list[Snapshot]:
    """A text too bare to give its language away is in that of the text before it."""
    language = next((each.language for each in snapshots if each.language != "plain"), "plain")
    shared = []
    for snapshot in snapshots:
        if snapshot.language != "plain":
            language = snapshot.language
        is_same = snapshot.language == language
        shared.append(snapshot if is_same else replace(snapshot, language=language))
    return shared


def _checked_pair(pair: object) -> tuple[str, str]:
    match pair:
        case (str() as name, str() as text):
            return name, text
    raise TypeError(f"each snapshot must be a (name, text) pair of strings, not {pair!r:.60}")


_BINARY_FORMATS = {
    b"7z\xbc\xaf": "a 7-Zip archive; unpack it, or pack it as .zip or .tar.xz",
}
_SNIFFED_BYTES = 8192
# Zero bytes are text only in UTF-16 or UTF-32, and then decode to nothing but text.
_TEXT = re.compile(r"(?=.*[\n -~])[^\0-\6]*\Z", re.DOTALL)


def binary_kind(file: Entry) -> str:
    """What the file is, if it is not text."""
    with file.open() as stream:
        data = stream.read(_SNIFFED_BYTES)
    formats = [_BINARY_FORMATS, *(each.advice.binaries for each in languages().values())]
    known = (kind for each in formats for magic, kind in each.items() if data.startswith(magic))
    is_binary = b"\0" in data and not _TEXT.match(decode(data, file.label, strict=False))
    return next(known, "a binary file, not text" if is_binary else "")


def read_snapshots(files: Sequence[Entry], label: str) -> list[Snapshot]:
    check_size(sum(file.size for file in files), label)
    pool = SnapshotPool()
    snapshots = []
    for file in tracked(files, "Reading snapshots"):
        if kind := binary_kind(file):
            raise TraceError(f"{file.label} is {kind}; a snapshot must be IR as text")
        verbatim = file.read_verbatim()
        text = with_line_feeds(verbatim)
        language = detect_language(text, file.name)
        # In text of no known language, what looks like a timestamp may be the content.
        if (cleaned := clean_log(text)) != text:
            cleaned_language = detect_language(cleaned, file.name)
            if cleaned_language != "plain" or "\x1b" in text:
                text, language = cleaned, cleaned_language
        snapshots.append(pool.framed(pool.from_text(text, language), verbatim))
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
    return any(piece.strip() for piece in entry.stream_log()) and not binary_kind(entry)


# An error quotes the code that it is about, and that would pass for a file of IR.
_ERROR_REPORT = re.compile(
    r"""^(?!//|\s)(?:loc\(.*\)|[^\n"=;#]*:\d+): (?:fatal )?error: |^Traceback \(most recent call""",
    re.MULTILINE,
)


def _detect(entry: Entry) -> bool:
    is_ir = _is_text(entry) and detect_language(entry.head, entry.name) != "plain"
    return is_ir and not _ERROR_REPORT.search(entry.head)


ONE_FILE = Reader(
    TEXT_READER,
    "one file of IR (the reader 'text' opens any text)",
    _detect,
    lambda entry: read_files([entry]),
    accepts=_is_text,
    priority=100,
)
