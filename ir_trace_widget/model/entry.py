"""What a reader is given."""

from abc import ABC, abstractmethod


class Entry(ABC):
    """A file or a folder, on disk or inside an archive."""

    name: str
    label: str
    """How an error message names it."""
    is_folder: bool
    warnings: tuple[str, ...] = ()
    """What went wrong in unpacking it, short of an error."""

    @property
    @abstractmethod
    def children(self) -> "dict[str, Entry]":
        """A folder's entries, sorted by name and without hidden ones. A file has none."""

    @property
    @abstractmethod
    def size(self) -> int: ...

    @abstractmethod
    def read_bytes(self) -> bytes: ...

    @abstractmethod
    def read_text(self, *, strict: bool = True) -> str:
        """Decoded text with LF line ends. Unless `strict`, bad bytes are shown as escapes."""

    @property
    @abstractmethod
    def log(self) -> str:
        """A file's text less colours and timestamps. Empty for a folder."""

    def files(self) -> "list[Entry]":
        return [child for child in self.children.values() if not child.is_folder]

    def folders(self) -> "list[Entry]":
        return [child for child in self.children.values() if child.is_folder]
