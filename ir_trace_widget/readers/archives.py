"""Compressed files and archives. A compressed file is unpacked anew each time it is read."""

import io
import re
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from typing import NamedTuple

from ir_trace_widget.model.entry import Entry
from ir_trace_widget.model.errors import TraceError
from ir_trace_widget.readers import refusals
from ir_trace_widget.readers.entries import (
    HeldBytes,
    MemoryEntry,
    StreamedEntry,
    is_hidden,
)
from ir_trace_widget.support import limits

_ZIP = (b"PK\3\4", b"PK\5\6")
_SUFFIX = re.compile(r"(?<=.)(?:\.tar)?\.(?:gz|xz|bz2|zst|zip|tar|t[gx]z|tbz2?)$", re.IGNORECASE)
_LONGEST_READ = 32 * 1024


class _Member(NamedTuple):
    path: str
    size: int
    read: Callable[[], HeldBytes] | None
    """None for what is not a file."""


def unpack(name: str, label: str, data: bytes) -> Entry:
    return unpacked(MemoryEntry(name, label, data))


def unpacked(file: Entry, depth: int = 0) -> Entry:
    """What the file holds, told by its content. An archive of one entry stands for it."""
    with _unpacking(file.label), file.open() as stream, _decompressor(stream) as inner:
        is_compressed = inner is not stream
    content = _Decompressed(file) if is_compressed else file
    with content.open() as stream:
        start = stream.read(tarfile.BLOCKSIZE)
    is_zip, is_tar = start.startswith(_ZIP) and not is_compressed, _is_tar(start)
    if not (is_compressed or is_zip or is_tar):
        return file
    if depth >= limits.MAX_ARCHIVE_DEPTH:
        raise TraceError(
            f"{file.label}: archives nest more than the limit of {limits.MAX_ARCHIVE_DEPTH} deep; "
            "unpack it first"
        )
    if not (is_zip or is_tar):
        return unpacked(content, depth + 1)
    with _unpacking(file.label):
        members = _zip_members(content) if is_zip else _tar_members(content)
        entry = _folder(_SUFFIX.sub("", file.name), file.label, members)
    while len(entry.children) == 1:
        (entry,) = entry.children.values()
    return entry if entry.is_folder else unpacked(entry, depth + 1)


def _decompressor(stream: io.BufferedIOBase) -> io.BufferedIOBase:
    """The stream itself if it is not compressed. With no threads, xopen starts no program."""
    # A folder of plain files need not wait for every codec to load.
    from xopen import xopen

    return xopen(stream, "rb", threads=0)  # type: ignore[call-overload,no-any-return]


@contextmanager
def _unpacking(label: str) -> Iterator[None]:
    try:
        yield
    except (TraceError, MemoryError):
        raise
    except Exception as error:
        # Each library has errors of its own, and which ones xopen uses depends on the platform.
        raise TraceError(f"cannot unpack {label}: {error}; copy or pack it again") from error


class _Decompressed(StreamedEntry):
    def __init__(self, packed: Entry) -> None:
        self.name, self.label, self.is_folder = _SUFFIX.sub("", packed.name), packed.label, False
        self._packed = packed

    @cached_property
    def size(self) -> int:
        return sum(map(len, self.chunks()))

    def chunks(self) -> Iterator[bytes]:
        size = 0
        with _unpacking(self.label), self._packed.open() as packed, _decompressor(packed) as stream:
            try:
                # The read that meets a cut returns nothing, so each is a small share of the whole.
                while chunk := stream.read1(min(64 + size // 256, _LONGEST_READ)):
                    size += len(chunk)
                    refusals.check_size(size, self.label)
                    yield chunk
            except EOFError:
                if not size:
                    raise
                self.warn(f"{self.label} is cut off; what comes before the cut was read.")
        self.warn(*self._packed.warnings)


def _is_tar(start: bytes) -> bool:
    try:
        tarfile.TarInfo.frombuf(start, "utf-8", "replace")
    except tarfile.HeaderError:
        return False
    return True


def _zip_members(file: Entry) -> Iterator[_Member]:
    with zipfile.ZipFile(io.BytesIO(file.read_bytes())) as archive:
        refusals.check_size(sum(info.file_size for info in archive.infolist()), file.label)

        def read(info: zipfile.ZipInfo) -> HeldBytes:
            with archive.open(info) as stream:
                return HeldBytes.read(stream, file.label)

        for info in archive.infolist():
            is_file = not info.filename.endswith(("/", "\\"))
            yield _Member(info.filename, info.file_size, partial(read, info) if is_file else None)


def _tar_members(file: Entry) -> Iterator[_Member]:
    with file.open() as stream, tarfile.open(fileobj=stream, mode="r|") as archive:
        contents: dict[str, HeldBytes] = {}

        def read(info: tarfile.TarInfo) -> HeldBytes:
            own = archive.extractfile(info) or io.BytesIO()
            return contents.setdefault(info.name, HeldBytes.read(own, file.label))

        for info in archive:
            if info.islnk() and info.linkname in contents:
                # Tools that remove duplicates link the equal snapshots of passes that did nothing.
                name = info.linkname
                yield _Member(info.name, contents[name].size, partial(contents.__getitem__, name))
            else:
                size = max(info.size, 0)
                yield _Member(info.name, size, partial(read, info) if info.isfile() else None)
    if file.warnings:
        raise EOFError("it is cut off")


def _folder(name: str, label: str, members: Iterator[_Member]) -> Entry:
    folder = MemoryEntry(name, label)
    total = 0
    for count, member in enumerate(members, 1):
        if count > limits.MAX_ARCHIVE_MEMBERS:
            raise TraceError(
                f"{label} has more than the limit of {limits.MAX_ARCHIVE_MEMBERS:,} entries; "
                "pack the dump alone"
            )
        total += member.size
        refusals.check_size(total, label)
        parts = [part for part in re.split(r"[/\\]", member.path) if part not in ("", ".", "..")]
        refusals.check_folder_depth(len(parts) - 1, f"an entry of {label}")
        if member.read and parts and not any(map(is_hidden, parts)):
            folder.add(parts, member.read())
    return folder
