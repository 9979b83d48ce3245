"""Names, strings and comments: where LLVM functions and statements begin and end."""

import re
from collections.abc import Iterable, Sequence
from itertools import compress, count, repeat
from operator import contains
from typing import NamedTuple

from ir_trace_widget.plugin import Memo, Piece

STRING = r'"[^"\n]*"'
NAME = rf"(?:[-\w$.]+|{STRING})"
LABEL = re.compile(rf"({NAME}):\s*(?:;.*)?")
NUMBERED = re.compile(r"(%[0-9][-0-9A-Za-z_$.]*)")
ATTRIBUTES_COMMENT = "; Function Attrs: "
EMPTY_COMMENT = ";"
ADDRESS_MARK = ":;address "
"""Follows, in resolved text, the label of a block whose address is taken."""
LOOP_TITLE = "; A loop in function "
"""Put above a loop's blocks, which LLVM prints without saying whose they are."""
PREHEADER, LOOP, EXITS = "; Preheader:", "; Loop:", "; Exit blocks"

_SYMBOL = re.compile(rf"{STRING}|@({NAME})")
_ESCAPE = re.compile(rb"\\([0-9A-Fa-f]{2}|\\)")
_STRING_OR_COMMENT = re.compile(rf"{STRING}|;.*")
_CONTINUATION = re.compile(r"[,=)\]\[({]|(?:to|unwind|catch|filter|cleanup)(?![-\w$.:])")


def symbols(text: str) -> list[str]:
    """The global names in a text, as LLVM's banners spell them."""
    return [unquoted(name) for name in _SYMBOL.findall(text) if name]


def unquoted(name: str) -> str:
    if "\\" not in name:
        return name.strip('"')
    data = name.strip('"').encode(errors="surrogatepass")
    data = _ESCAPE.sub(lambda found: bytes.fromhex(found[1].replace(b"\\", b"5c").decode()), data)
    return data.decode(errors="backslashreplace")


def find_functions(lines: Sequence[str]) -> list[Piece]:
    """Each with its attributes comment. One that is cut off ends at the next, or with the text."""
    if lines and lines[0].startswith(LOOP_TITLE):
        return [Piece(lines[0].removeprefix(LOOP_TITLE), 0, len(lines))]
    # Nearly every dump is one function, which needs no look at each of its lines.
    if is_one_function(lines) and "".join(lines).count("define ") == 1:
        return [_piece(lines, 0, int(not is_define(lines[0])), len(lines))]
    marked = compress(count(), map(contains, lines, repeat("define ")))
    defines = [at for at in marked if is_define(lines[at])]
    starts = [at - (at > 0 and is_attributes_comment(lines[at - 1])) for at in defines]
    pieces = []
    for start, define, limit in zip(starts, defines, [*starts[1:], len(lines)], strict=False):
        braces = compress(count(define), map(contains, lines[define:limit], repeat("}")))
        stop = next((at + 1 for at in braces if _closes(lines[at])), limit)
        pieces.append(_piece(lines, start, define, stop))
    return pieces


def _piece(lines: Sequence[str], start: int, define: int, stop: int) -> Piece:
    names = symbols(lines[define])
    return Piece(names[0] if names and names[0] else "define", start, stop)


def is_one_function(lines: Sequence[str]) -> bool:
    """Whether a text opens as a function, and first closes with its last line."""
    if len(lines) < 2 or lines[-1] != "}":
        return False
    header = lines[is_attributes_comment(lines[0])]
    return header.startswith("define ") and lines.index("}") == len(lines) - 1


def is_attributes_comment(line: str) -> bool:
    return line.lstrip().startswith(ATTRIBUTES_COMMENT)


def is_define(line: str) -> bool:
    return line.lstrip().startswith("define ")


def _closes(line: str) -> bool:
    return line.partition(";")[0].strip() == "}"


class LineFacts(NamedTuple):
    depth_change: int
    continues: bool
    """Whether it can only be the rest of the line above."""
    dangles: bool
    """Whether the next line must be the rest of it."""
    is_boundary: bool
    """Whether no bracket that was left open can reach it."""
    is_empty: bool

    @property
    def is_whole(self) -> bool:
        """Whether it is a statement, unless a line beside it reaches it."""
        return not (self.depth_change or self.continues or self.dangles)


def line_facts(line: str) -> LineFacts:
    code = line
    if '"' in code or ";" in code:
        code = _STRING_OR_COMMENT.sub(lambda found: '""' if found[0][0] == '"' else "", code)
    code = code.strip()
    return LineFacts(
        code.count("(") + code.count("[") - code.count(")") - code.count("]"),
        bool(_CONTINUATION.match(code)),
        code.endswith((",", "=")),
        code == "}" or code.endswith(":"),
        not code,
    )


def statement_starts(
    lines: Sequence[str], facts: Memo[str, LineFacts], suspects: Iterable[int] | None = None
) -> list[int]:
    """The first line of each statement, and last the line count.

    `suspects` are the only lines that may open a bracket, dangle or continue, if that is known.
    """
    starts: list[int] = []
    stop = 0
    for index in range(len(lines)) if suspects is None else suspects:
        own = facts[lines[index]]
        if index < stop or own.is_whole:
            continue
        above = (at for at in range(index - 1, stop - 1, -1) if not facts[lines[at]].is_empty)
        start = next(above, index) if own.continues and not own.is_boundary else index
        starts += range(stop, start + 1)
        depth, dangled = 0, False
        for at in range(start, len(lines)):
            change, continues, dangles, is_boundary, is_empty = facts[lines[at]]
            if is_empty:
                continue
            if at > start and (is_boundary or not (depth > 0 or dangled or continues)):
                break
            depth, dangled, stop = depth + change, dangles, at + 1
    return [*starts, *range(stop, len(lines) + 1)]
