"""The text of a program at one point in a pipeline."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property


@dataclass(frozen=True, repr=False)
class Snapshot:
    """Lines without their line ends, and the name of the language they are in."""

    lines: tuple[str, ...]
    language: str = "plain"
    is_unended: bool = field(default=False, compare=False)
    """Whether the source's last line had no line end, so that a copy can equal the file."""

    @property
    def text(self) -> str:
        """The whole text, each line ended by a line feed."""
        return "\n".join((*self.lines, ""))

    @cached_property
    def _hash(self) -> int:
        return hash((self.lines, self.language))

    def __hash__(self) -> int:
        # Snapshots key every cache, and a tuple does not remember its hash.
        return self._hash

    def __repr__(self) -> str:
        return f"<Snapshot: {len(self.lines)} lines of {self.language}>"


def split_lines(text: str) -> list[str]:
    """Split at LF and CRLF only: `str.splitlines` would also cut at U+2028 in a string."""
    if "\r" in text:
        text = text.replace("\r\n", "\n")
    lines = text.removeprefix("\ufeff").split("\n")
    if not lines[-1]:
        lines.pop()
    return lines


class SnapshotPool:
    """Makes snapshots that share equal lines, so that memory follows distinct content."""

    def __init__(self) -> None:
        # With a key that is no string, a dict keeps the hashes itself, which saves cache misses.
        self._lines: dict[str | None, str] = {None: ""}
        self._snapshots: dict[Snapshot, Snapshot] = {}

    def from_text(self, text: str, language: str) -> Snapshot:
        return self._pooled(split_lines(text), language, text[-1:] not in ("", "\n"))

    def from_lines(self, lines: Iterable[str], language: str) -> Snapshot:
        return self._pooled(lines, language, False)

    def _pooled(self, lines: Iterable[str], language: str, is_unended: bool) -> Snapshot:
        listed = lines if isinstance(lines, (list, tuple)) else list(lines)
        snapshot = Snapshot(
            tuple(map(self._lines.setdefault, listed, listed)), language, is_unended
        )
        return self._snapshots.setdefault(snapshot, snapshot)
