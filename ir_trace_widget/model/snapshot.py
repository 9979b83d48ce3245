"""The text of a program at one point in a pipeline."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from ir_trace_widget.model.entry import Entry


class Framing(NamedTuple):
    """What reading took off a file. Its text is `head + line_end.join(lines) + tail`."""

    head: str
    """Such as a byte order mark or a banner."""
    tail: str
    line_end: str = "\n"
    lines: tuple[str, ...] | None = None
    """The file's own, where cleaning changed them or they end in several ways."""


@dataclass(frozen=True, repr=False)
class Snapshot:
    """Lines without their line ends, and the name of the language they are in."""

    lines: tuple[str, ...]
    language: str = "plain"
    framing: Framing | None = field(default=None, compare=False)
    """Where it is a whole file that differs from `text`. Equal snapshots may differ in this."""

    @property
    def text(self) -> str:
        """The whole text, each line ended by a line feed."""
        return "\n".join((*self.lines, ""))

    @property
    def verbatim(self) -> str:
        """The text as its file has it, with any banner, or else `text`."""
        if not self.framing:
            return self.text
        head, tail, line_end, lines = self.framing
        return head + line_end.join(lines or self.lines) + tail

    @property
    def is_unended(self) -> bool:
        """Whether its file's last line has no line end."""
        return self.verbatim[-1:] not in ("", "\n", "\r")

    @cached_property
    def _hash(self) -> int:
        return hash((self.lines, self.language))

    def __hash__(self) -> int:
        # Snapshots key every cache, and a tuple does not remember its hash.
        return self._hash

    def __repr__(self) -> str:
        return f"<Snapshot: {len(self.lines)} lines of {self.language}>"


def with_line_feeds(verbatim: str) -> str:
    """A file's text with LF line ends and no byte order mark."""
    text = verbatim.removeprefix("\ufeff")
    if "\r" in text:
        # Converting a file twice doubles the CR, and one with no LF at all ends its lines in CR.
        text = text.replace("\r\r\n", "\n").replace("\r\n" if "\n" in text else "\r", "\n")
    return text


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
        self._latest_file = ("", Snapshot(()))

    def from_text(self, text: str, language: str) -> Snapshot:
        return self.from_lines(split_lines(text), language)

    def from_lines(self, lines: Iterable[str], language: str) -> Snapshot:
        snapshot = Snapshot(self._shared(lines), language)
        return self._snapshots.setdefault(snapshot, snapshot)

    def from_file(self, file: Entry, language: str) -> Snapshot:
        """All of a file."""
        verbatim = file.read_verbatim()
        previous, latest = self._latest_file
        # Most passes change nothing, and most files need no framing.
        if (verbatim, language) != (previous, latest.language):
            text = with_line_feeds(verbatim)
            latest = self.from_text(text, language)
            if text != verbatim or not text.endswith("\n") or "\r" in text:
                latest = self.framed(latest, verbatim)
            self._latest_file = verbatim, latest
        return latest

    def framed(self, snapshot: Snapshot, verbatim: str) -> Snapshot:
        """An equal snapshot that remembers the whole file that it was read from."""
        line_end = "\n"
        if "\r" in verbatim:
            line_end = "\r\n" if "\n" in verbatim else "\r"
        body = line_end.join(snapshot.lines)
        start = 0 if verbatim.startswith(body) else verbatim.find(body)
        if start < 0:
            framing = Framing("", "", lines=self._shared(verbatim.split("\n")))
        else:
            framing = Framing(verbatim[:start], verbatim[start + len(body) :], line_end)
        own = None if framing == Framing("", "\n" * bool(snapshot.lines)) else framing
        return snapshot if own == snapshot.framing else replace(snapshot, framing=own)

    def _shared(self, lines: Iterable[str]) -> tuple[str, ...]:
        listed = lines if isinstance(lines, (list, tuple)) else list(lines)
        return tuple(map(self._lines.setdefault, listed, listed))
