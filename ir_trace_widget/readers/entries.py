"""Files and folders as readers see them, whether on disk or inside an archive."""

import os
from functools import cached_property
from pathlib import Path

from ir_trace_widget import registry
from ir_trace_widget.model.entry import Entry as Entry
from ir_trace_widget.model.errors import TraceError
from ir_trace_widget.readers.decoding import clean_log, decode
from ir_trace_widget.readers.refusals import check_size
from ir_trace_widget.support.files import PathLike


class _Bytes(Entry):
    def read_text(self, *, strict: bool = True) -> str:
        return decode(self.read_bytes(), self.label, strict=strict)

    @cached_property
    def log(self) -> str:
        """Kept, as every log reader looks at it."""
        return "" if self.is_folder else clean_log(self.read_text(strict=False))


def is_hidden(name: str) -> bool:
    """Whether an entry is the litter of an editor or an archiver, and no part of a dump."""
    if name.startswith("."):
        return all(name not in reader.dot_folders for reader in registry.readers())
    return name == "__MACOSX"


def text_entry(name: str, text: str) -> Entry:
    """A text as a file, for a reader."""
    return MemoryEntry(name, name, text.encode(errors="backslashreplace"))


class DiskEntry(_Bytes):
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

    def read_bytes(self) -> bytes:
        check_size(self.size, self.label)
        try:
            return self.path.read_bytes()
        except OSError as error:
            raise self.unreadable(error) from error

    def unreadable(self, error: OSError) -> TraceError:
        return TraceError(f"cannot read {self.label}: {error.strerror or error}")


class MemoryEntry(_Bytes):
    """A file if it is given data, else a folder to be filled."""

    def __init__(self, name: str, label: str, data: bytes | None = None) -> None:
        self.name, self.label, self.is_folder = name, label, data is None
        self._data = data or b""
        self._children: dict[str, Entry] = {}

    @cached_property
    def children(self) -> dict[str, Entry]:
        return dict(sorted(self._children.items()))

    @property
    def size(self) -> int:
        return len(self._data)

    def read_bytes(self) -> bytes:
        return self._data

    def add(self, parts: list[str], data: bytes) -> None:
        """Put a file at a path below this folder, before `children` is first read."""
        folder = self
        for part in parts[:-1]:
            child = folder._children.get(part)
            if not isinstance(child, MemoryEntry) or not child.is_folder:
                child = folder._children[part] = MemoryEntry(part, f"{folder.label}/{part}")
            folder = child
        folder._children[parts[-1]] = MemoryEntry(parts[-1], f"{folder.label}/{parts[-1]}", data)
