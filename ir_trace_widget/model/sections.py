"""A log cut at its banners while it is read, and the signs that it was damaged on its way."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ir_trace_widget.model.errors import TraceError

# Where a long stretch of a log has none of these, it is neither IR nor a compiler's diagnostic.
_OF_INTEREST = re.compile(
    r"\n(?:[ \t]+[%$]|[}!@%]|#\w+ = |de(?:fine|clare) |attributes |\d+B\t|Stack dump|LLVM ERROR)"
    r"|: (?:error|remark|Assertion)|: warning: (?![^\n]*\[-W)"
)
_FOREIGN_LINE = re.compile(r"\n\S")
_FOREIGN_LINES = 100
_NARROWEST_CONSOLE, _WIDEST_CONSOLE = 60, 1000
_MOST_DAMAGED = 0.25
_FEW_DUMPS = 4


class Section(NamedTuple):
    banner: re.Match[str] | None
    """None for what comes before the first."""
    text: str
    """All up to the next banner."""
    line: int
    """The banner's, from 1."""
    is_last: bool


class Sections:
    """A log's sections, to be gone through once. Only one of them is in memory at a time."""

    def __init__(self, pieces: Iterable[str], banner: re.Pattern[str], label: str) -> None:
        self._pieces, self._banner, self._label = pieces, banner, label
        self._count = 0
        self._damaged: dict[int, None] = {}
        self._breaks: list[int] = []
        self._width = 0
        self._first_break = 0

    def __iter__(self) -> Iterator[Section]:
        banner: re.Match[str] | None = None
        parts: list[str] = []
        line = banner_line = 1
        for piece in self._pieces:
            start = counted = 0
            for found in self._banner.finditer(piece):
                # A pattern is far quicker if it starts with a literal than with a comment's mark.
                line_start = piece.rfind("\n", 0, found.start()) + 1
                text = "".join((*parts, piece[start:line_start]))
                parts.clear()
                yield Section(banner, text, banner_line, is_last=False)
                line += piece.count("\n", counted, line_start)
                banner, banner_line, start, counted = found, line, found.end(), line_start
                self._count += 1
            line += piece.count("\n", counted)
            # The build around the dumps may be most of a log.
            if start or len(parts) < 2 or not _is_chatter(parts[-1]) or not _is_chatter(piece):
                parts.append(piece[start:])
            else:
                parts[-1] = piece
        text = "".join(parts)
        parts.clear()
        yield Section(banner, text, banner_line, is_last=True)

    def mark_damaged(self, section: Section) -> None:
        """The dump lacks its end, or holds what its compiler would not print there."""
        self._damaged[section.line] = None

    def mark_strays(self, section: Section, text: str, starts: Sequence[int]) -> None:
        """Lines of a dump that are not IR, and may be the rest of the line above."""
        for start in starts:
            above = start - 1 - (text.rfind("\n", 0, max(start - 1, 0)) + 1)
            rest = text[start : start + _WIDEST_CONSOLE].partition("\n")[0].strip()
            self._breaks.append(above + 1 + len(rest.partition(" ")[0]))
            self._first_break = self._first_break or section.line
        if starts:
            own = {text[start : text.find("\n", start)] for start in starts}
            lengths = (len(line) for line in text.split("\n") if line not in own)
            self._width = max(self._width, max(lengths, default=0))

    def verdict(self, cure: str) -> tuple[str, ...]:
        """Warnings for the whole log, or a refusal. `cure` keeps the compiler to one writer."""
        full_lines = sum(length >= self._width for length in self._breaks)
        is_console = _NARROWEST_CONSOLE <= self._width <= _WIDEST_CONSOLE
        is_enough = full_lines > 1 or (full_lines and self._damaged)
        if is_console and is_enough and full_lines >= 0.8 * len(self._breaks):
            return (
                f"A console wrapped this log's lines at about {self._width} columns, from the "
                f"dump on line {self._first_break} on, so the IR is broken and changes may be "
                "false. Redirect the compiler's output straight to a file (in PowerShell: "
                'cmd /c "COMMAND 2> log").',
            )
        if not self._damaged:
            return ()
        count, first = len(self._damaged), min(self._damaged)
        if count >= _FEW_DUMPS and count > _MOST_DAMAGED * self._count:
            raise TraceError(
                f"{self._label}:{first}: several processes or threads wrote to this log at once, "
                f"and mixed up {count:,} of its dumps; {cure}"
            )
        return (
            f"Several processes or threads seem to have written to this log at once: {count:,} of "
            f"its dumps {'is' if count == 1 else 'are'} broken or out of place, first on line "
            f"{first}, so passes and changes may be false. To avoid that, {cure}.",
        )


def _is_chatter(piece: str) -> bool:
    return not _OF_INTEREST.search(piece) and len(_FOREIGN_LINE.findall(piece)) > _FOREIGN_LINES
