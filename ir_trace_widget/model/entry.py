"""What a reader is given."""

import io
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property

from ir_trace_widget.model.sections import Sections

HEAD_CHARACTERS = 256 * 1024


class Entry(ABC):
    """A file or a folder, on disk or inside an archive."""

    name: str
    label: str
    """How an error message names it."""
    is_folder: bool
    warnings: tuple[str, ...] = ()
    """What went wrong in unpacking or reading it, short of an error."""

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

    @abstractmethod
    def read_verbatim(self, *, strict: bool = True) -> str:
        """Decoded text with the file's own line ends and byte order mark."""

    @property
    @abstractmethod
    def log(self) -> str:
        """A file's text less colours and timestamps. Empty for a folder."""

    @cached_property
    def head(self) -> str:
        """The start of `log`, for `detect`. It costs little however large the file is.

        If no reader knows a file by its start, each is shown the later parts as files of their own.
        """
        head = ""
        for piece in self.stream_log():
            head += piece[: HEAD_CHARACTERS - len(head)]
            if len(head) == HEAD_CHARACTERS:
                break
        return head

    def stream_log(self) -> Iterator[str]:
        """`log` in pieces of whole lines, so that a large file is never held at once."""
        yield self.log

    def sections(self, banner: re.Pattern[str]) -> Sections:
        """`log` as a stream, cut at the lines that hold a banner."""
        return Sections(self.stream_log(), banner, self.label)

    def open(self) -> io.BufferedIOBase:
        """What `read_bytes` gives, as a stream."""
        return io.BytesIO(self.read_bytes())

    def files(self) -> "list[Entry]":
        return [child for child in self.children.values() if not child.is_folder]

    def folders(self) -> "list[Entry]":
        return [child for child in self.children.values() if child.is_folder]
