"""Compressed files and archives, opened in memory."""

import bz2
import gzip
import io
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from ir_trace_widget.model.entry import Entry
from ir_trace_widget.model.errors import TraceError
from ir_trace_widget.readers import refusals
from ir_trace_widget.readers.entries import MemoryEntry, is_hidden
from ir_trace_widget.support import limits

_DECOMPRESSORS: dict[bytes, Callable[[io.BytesIO], io.BufferedIOBase]] = {
    b"\x1f\x8b": lambda stream: gzip.GzipFile(fileobj=stream),
    b"\xfd7zXZ\0": lzma.LZMAFile,
    **{b"BZh%d1AY&SY" % level: bz2.BZ2File for level in range(1, 10)},
}
_ZIP = (b"PK\3\4", b"PK\5\6")
_SUFFIX = re.compile(r"(?<=.)(?:\.tar)?\.(?:gz|xz|bz2|zip|tar|tgz|txz|tbz2?)$", re.IGNORECASE)
_CHUNK_BYTES = 1024**2
# `zipfile` raises RuntimeError for a password or an unknown method, ValueError for bad offsets.
_DAMAGE = (
    *(OSError, EOFError, RuntimeError, ValueError, OverflowError),
    *(zlib.error, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile),
)


class _Member(NamedTuple):
    path: str
    size: int
    read: Callable[[], bytes] | None
    """None for what is not a file."""


def unpack(name: str, label: str, data: bytes, depth: int = 0) -> Entry:
    """What the bytes hold, told by their content. An archive of one entry stands for it."""
    opener = next((each for magic, each in _DECOMPRESSORS.items() if data.startswith(magic)), None)
    if not (opener or data.startswith(_ZIP) or _is_tar(data)):
        return MemoryEntry(name, label, data)
    if depth >= limits.MAX_ARCHIVE_DEPTH:
        raise TraceError(
            f"{label}: archives nest more than the limit of {limits.MAX_ARCHIVE_DEPTH} deep; "
            "unpack it first"
        )
    name = _SUFFIX.sub("", name)
    try:
        if opener and not _is_tar(_head(opener(io.BytesIO(data)))):
            content, warnings = _decompress(opener(io.BytesIO(data)), label)
            entry = unpack(name, label, content, depth + 1)
            entry.warnings += warnings
            return entry
        if data.startswith(_ZIP):
            entry = _folder(name, label, _zip_members(data, label))
        else:
            stream = io.BytesIO(data)
            entry = _folder(name, label, _tar_members(opener(stream) if opener else stream))
    except _DAMAGE as error:
        raise TraceError(f"cannot unpack {label}: {error}; copy or pack it again") from error
    while len(entry.children) == 1:
        (entry,) = entry.children.values()
    if entry.is_folder:
        return entry
    return unpack(entry.name, entry.label, entry.read_bytes(), depth + 1)


def _is_tar(data: bytes) -> bool:
    return data[257:263] in (b"ustar\0", b"ustar ")


def _head(stream: io.BufferedIOBase) -> bytes:
    try:
        return stream.read(tarfile.BLOCKSIZE)
    except EOFError:
        return b""


def _decompress(stream: io.BufferedIOBase, label: str) -> tuple[bytes, tuple[str, ...]]:
    """One file's content, checked as it grows so that an endless one is refused early."""
    content = io.BytesIO()
    line_count = line_start = 0
    try:
        while chunk := stream.read1(_CHUNK_BYTES):
            if (end := chunk.rfind(b"\n")) >= 0:
                line_count += chunk.count(b"\n")
                line_start = content.tell() + end
            content.write(chunk)
            refusals.check_size(content.tell(), label)
            refusals.check_line_count(line_count, label)
            # No character takes more than four bytes; `decode` applies the exact limit.
            if content.tell() - line_start > 4 * limits.MAX_LINE_CHARACTERS:
                raise refusals.long_line_error(label, line_count + 1)
    except EOFError:
        if not content.tell():
            raise
        return content.getvalue(), (f"{label} is cut off; what comes before the cut was read.",)
    return content.getvalue(), ()


def _zip_members(data: bytes, label: str) -> Iterator[_Member]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        refusals.check_size(sum(info.file_size for info in archive.infolist()), label)

        def read(info: zipfile.ZipInfo) -> bytes:
            with archive.open(info) as stream:
                return stream.read(info.file_size + 1)

        for info in archive.infolist():
            is_file = not info.filename.endswith(("/", "\\"))
            yield _Member(info.filename, info.file_size, partial(read, info) if is_file else None)


def _tar_members(stream: io.BufferedIOBase) -> Iterator[_Member]:
    with tarfile.open(fileobj=stream, mode="r:") as archive:
        contents: dict[str, bytes] = {}

        def read(info: tarfile.TarInfo) -> bytes:
            file = archive.extractfile(info)
            return contents.setdefault(info.name, file.read() if file else b"")

        for info in archive:
            if info.islnk() and info.linkname in contents:
                # Tools that remove duplicates link the equal snapshots of passes that did nothing.
                linked = contents[info.linkname]
                yield _Member(info.name, len(linked), partial(bytes, linked))
            else:
                size = max(info.size, 0)
                yield _Member(info.name, size, partial(read, info) if info.isfile() else None)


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
