"""Files and folders as readers see them, whether on disk or inside an archive."""

import io
import os
import zlib
from abc import abstractmethod
from collections.abc import Generator, Iterator, Sequence
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import IO, Any, NamedTuple

from ir_trace_widget.model.entry import Entry as Entry
from ir_trace_widget.model.errors import TraceError
from ir_trace_widget.readers.cleaning import LogCleaner
from ir_trace_widget.readers.decoding import decode, decode_stream, decode_verbatim
from ir_trace_widget.readers.refusals import check_size
from ir_trace_widget.registry import readers
from ir_trace_widget.support.files import PathLike

CHUNK_BYTES = 256 * 1024
_PLAIN_BYTES = 16 * 1024**2


class StreamedEntry(Entry):
    """An entry whose bytes come in chunks, as often as they are asked for."""

    @abstractmethod
    def chunks(self) -> Iterator[bytes]: ...

    @property
    def children(self) -> dict[str, Entry]:
        return {}

    def open(self) -> io.BufferedIOBase:
        return io.BufferedReader(_ChunkStream(self.chunks()))

    def read_bytes(self) -> bytes:
        return b"".join(self.chunks())

    def read_text(self, *, strict: bool = True) -> str:
        return decode(self.read_bytes(), self.label, strict=strict)

    def read_verbatim(self, *, strict: bool = True) -> str:
        return decode_verbatim(self.read_bytes(), self.label, strict=strict)

    @cached_property
    def log(self) -> str:
        return "".join(self.stream_log())

    def stream_log(self) -> Iterator[str]:
        if self.is_folder:
            return
        cleaner = LogCleaner()
        with self.open() as stream:
            chunks = iter(partial(stream.read, CHUNK_BYTES), b"")
            yield from cleaner.clean(decode_stream(chunks, self.label))
        if cleaner.rivals:
            self.warn(
                "Several processes wrote to this log at once: the dumps of {!r} and {!r} take "
                "turns, so passes and changes may be false. Give each a log of its own, or keep "
                "the lines of one, as grep -F does.".format(*cleaner.rivals)
            )

    def warn(self, *warnings: str) -> None:
        self.warnings = tuple(dict.fromkeys((*self.warnings, *warnings)))


class _ChunkStream(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks, self._rest = chunks, memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._rest = self._rest or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(self._rest))
        buffer[:size], self._rest = self._rest[:size], self._rest[size:]
        return size

    def close(self) -> None:
        if isinstance(self._chunks, Generator):
            self._chunks.close()
        super().close()


class HeldBytes(NamedTuple):
    """What cannot be read a second time, as from a pipe. If it is long, it is kept compressed."""

    start: bytes
    rest: tuple[bytes, ...]
    size: int

    @classmethod
    def read(cls, stream: IO[bytes], label: str) -> "HeldBytes":
        start, rest, size = [], [], 0
        while chunk := stream.read(CHUNK_BYTES):
            size += len(chunk)
            check_size(size, label)
            if size <= _PLAIN_BYTES:
                start.append(chunk)
            else:
                rest.append(zlib.compress(chunk, 1))
        return cls(b"".join(start), tuple(rest), size)


def is_hidden(name: str) -> bool:
    """Whether an entry is the litter of an editor or an archiver, and no part of a dump."""
    if name.startswith("."):
        return all(name not in reader.dot_folders for reader in readers())
    return name == "__MACOSX"


def text_entry(name: str, text: str) -> Entry:
    """A text as a file, for a reader."""
    return MemoryEntry(name, name, text.encode(errors="backslashreplace"))


class DiskEntry(StreamedEntry):
    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = Path(os.path.abspath(path)).name
        self.label = str(path)
        self.is_folder = os.path.isdir(path)

    @classmethod
    def existing(cls, path: PathLike) -> "DiskEntry":
        expanded = os.path.expanduser(path)
        if not os.path.lexists(expanded):
            raise TraceError(f"input does not exist: {expanded or repr(expanded)}; check the path")
        return cls(Path(expanded))

    @cached_property
    def children(self) -> dict[str, Entry]:
        try:
            paths = sorted(self.path.iterdir()) if self.is_folder else []
            # Reading a stray pipe would wait for ever.
            kept = [path for path in paths if not is_hidden(path.name) and not path.is_fifo()]
        except OSError as error:
            raise self.unreadable(error) from error
        return {path.name: DiskEntry(path) for path in kept}

    @property
    def size(self) -> int:
        try:
            return self.path.stat().st_size
        except OSError as error:
            raise self.unreadable(error) from error

    def chunks(self) -> Iterator[bytes]:
        check_size(self.size, self.label)
        try:
            with self.path.open("rb") as stream:
                yield from iter(partial(stream.read, CHUNK_BYTES), b"")
        except OSError as error:
            raise self.unreadable(error) from error

    def unreadable(self, error: OSError) -> TraceError:
        return TraceError(f"cannot read {self.label}: {error.strerror or error}")


class MemoryEntry(StreamedEntry):
    """A file if it is given data, else a folder to be filled."""

    def __init__(self, name: str, label: str, data: bytes | HeldBytes | None = None) -> None:
        self.name, self.label, self.is_folder = name, label, data is None
        self._data = (
            data if isinstance(data, HeldBytes) else HeldBytes(data or b"", (), len(data or b""))
        )
        self._children: dict[str, Entry] = {}

    @cached_property
    def children(self) -> dict[str, Entry]:
        return dict(sorted(self._children.items()))

    @property
    def size(self) -> int:
        return self._data.size

    def chunks(self) -> Iterator[bytes]:
        return filter(None, chain([self._data.start], map(zlib.decompress, self._data.rest)))

    def add(self, parts: list[str], data: bytes | HeldBytes) -> None:
        """Put a file at a path below this folder, before `children` is first read."""
        folder = self
        for part in parts[:-1]:
            child = folder._children.get(part)
            if not isinstance(child, MemoryEntry) or not child.is_folder:
                child = folder._children[part] = MemoryEntry(part, f"{folder.label}/{part}")
            folder = child
        folder._children[parts[-1]] = MemoryEntry(parts[-1], f"{folder.label}/{parts[-1]}", data)


class JoinedLogs(StreamedEntry):
    """Several logs as one."""

    def __init__(self, name: str, logs: Sequence[Entry]) -> None:
        self.name, self.label, self.is_folder = name, name, False
        self._logs = logs

    @property
    def size(self) -> int:
        return sum(log.size for log in self._logs)

    def chunks(self) -> Iterator[bytes]:
        return (piece.encode() for piece in self.stream_log() if piece)

    def stream_log(self) -> Iterator[str]:
        for index, log in enumerate(self._logs):
            yield "\n" * bool(index)
            yield from log.stream_log()
