"""Strings, comments, brackets, and the punctuation that a formatter may add."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress, count
from operator import attrgetter, not_
from typing import NamedTuple

from ir_trace_widget.plugin import Memo

_STRING_OR_COMMENT = re.compile(
    r'''"""(?:[^\\]|\\.)*?"""|\'\'\'(?:[^\\]|\\.)*?\'\'\''''
    r'''|(?P<unclosed>"""|\'\'\')'''
    r"""|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|(?P<comment>\#[^\n]*)|(?P<stray>["'].*)""",
    re.DOTALL,
)
_ESCAPE = re.compile(r"""\\(['"])|(\\.)""", re.DOTALL)
_AS_PARENTHESES = bytes.maketrans(b"[{", b"((")
_NOT_BRACKETS = bytes(set(range(256)) - set(b"()[]{}"))
_DEFINITION = re.compile(r"(?:async +)?(def|class) +(\w+)")


class LineFacts(NamedTuple):
    indent: int
    """-1 for a line with no code."""
    depth_change: int
    keyword: str
    """`def`, `class`, `@` or empty."""
    name: str
    open_quote: str
    """The quotes of a string that the line leaves open."""
    is_simple: bool
    """Whether a statement that starts on this line ends on it."""
    names_sibling: bool = False
    """Whether it may call a function of its own class."""


def depth_change(code: str) -> int:
    marks = code.encode(errors="surrogatepass").translate(_AS_PARENTHESES, _NOT_BRACKETS)
    return 2 * marks.count(b"(") - len(marks)


def hide_strings(text: str) -> tuple[str, str, str]:
    """Code with each string as an inert word, the comments, and the quotes left open.

    The word spells the content in hexadecimal, so quote style is lost and nothing else.
    """
    if '"' not in text and "'" not in text and "#" not in text:
        return text, "", ""
    if "'" not in text and "#" not in text and "\\" not in text and '""' not in text:
        # Printers write little else, and splitting is several times quicker than searching.
        parts = text.split('"')
        if len(parts) % 2 and "\n" not in text:
            parts[1::2] = [f"0{each.encode(errors='surrogatepass').hex()}" for each in parts[1::2]]
            return '"'.join(parts), "", ""
    pieces, comments, position = [], [], 0
    for found in _STRING_OR_COMMENT.finditer(text):
        pieces.append(text[position : found.start()])
        position = found.end()
        if found.lastgroup == "comment":
            comments.append(found[0].rstrip())
        elif found.lastgroup:
            return "".join(pieces), "", found[0] if found.lastgroup == "unclosed" else found[0][0]
        else:
            pieces.append(_inert(found[0], is_raw=pieces[-1].endswith(("r", "R"))))
    pieces.append(text[position:])
    return "".join(pieces), " ".join(comments), ""


def _inert(literal: str, *, is_raw: bool) -> str:
    width = 3 if literal[:3] in ('"""', "'''") else 1
    content = literal[width:-width]
    if "\\" in content and not is_raw:
        content = _ESCAPE.sub(r"\1\2", content)
    return f'"0{content.encode(errors="surrogatepass").hex()}"'


def line_facts(line: str) -> LineFacts:
    text = line.lstrip()
    code, _, open_quote = hide_strings(text)
    if not code and not open_quote:
        return LineFacts(-1, 0, "", "", "", True)
    found = _DEFINITION.match(code)
    keyword, name = found.groups() if found else ("@" if text[0] == "@" else "", "")
    change = depth_change(code)
    is_simple = change <= 0 and len(open_quote) < 3 and not code.endswith("\\")
    indent = len(line[: len(line) - len(text)].expandtabs())
    names_sibling = "self." in code or "cls." in code
    return LineFacts(indent, change, keyword, name, open_quote, is_simple, names_sibling)


_IS_SIMPLE = attrgetter("is_simple")


def statement_starts(
    lines: Sequence[str], facts: Memo[str, LineFacts], every: list[LineFacts] | None = None
) -> list[int]:
    """The first line of each statement, and last the line count. `every` is the lines' facts."""
    starts: list[int] = []
    stop = 0
    for index in compress(
        count(), map(not_, map(_IS_SIMPLE, every or map(facts.__getitem__, lines)))
    ):
        if index >= stop:
            starts += range(stop, index + 1)
            stop = _end(lines, index, facts)
    return [*starts, *range(stop, len(lines) + 1)]


def _end(lines: Sequence[str], start: int, facts: Memo[str, LineFacts]) -> int:
    depth, quote = 0, ""
    for index in range(start, len(lines)):
        line = lines[index]
        if quote:
            _, closed, line = line.partition(quote)
            if not closed:
                continue
        own = facts[line]
        if index > start and not quote and own.keyword in ("def", "class"):
            # A bracket that was never closed must not swallow the functions after it.
            return index
        depth += own.depth_change
        quote = own.open_quote if len(own.open_quote) == 3 else ""
        if depth <= 0 and not quote and not line.endswith("\\"):
            return index + 1
    return len(lines)


_GROUPING_OR_TRAILING = re.compile(r"""(?<![\w\])"$])\(|\b(?:and|or|not|in|is|if|else)\(|,[)\]}]""")
_TOKEN = re.compile(r"""[\w.$"]+|\*\*|//|<<|>>|[<>=!:]=|\S""")
_LEVELS = (
    "lambda := yield for",
    "if else",
    "or",
    "and",
    "not",
    "< > <= >= == != in is",
    "|",
    "^",
    "&",
    "<< >>",
    "+ -",
    "* / // % @",
    "~",
    "**",
)
_PRECEDENCE = {token: level for level, row in enumerate(_LEVELS, 1) for token in row.split()}
_LOOSEST, _COMPARISON, _UNARY = _PRECEDENCE["lambda"], _PRECEDENCE["<"], _PRECEDENCE["~"]
_ATOM = len(_LEVELS) + 1
_LEFT_ASSOCIATIVE = range(_PRECEDENCE["|"], _UNARY)
_SEPARATORS = frozenset("([{,:=;")


@dataclass
class _Bracket:
    position: int
    is_grouping: bool
    commas: int = 0
    loosest: int = _ATOM


def canonical_punctuation(code: str) -> str:
    """`code` has no spaces but between words, and no strings but inert ones."""
    if not _GROUPING_OR_TRAILING.search(code):
        return code
    tokens = _TOKEN.findall(code)
    dropped: set[int] = set()
    stack = [_Bracket(-1, is_grouping=False)]
    for position, token in enumerate(tokens):
        if token in ("(", "[", "{"):
            stack.append(_Bracket(position, not _follows_operand(tokens, position)))
        elif token in (")", "]", "}") and len(stack) > 1:
            bracket = stack.pop()
            if tokens[position - 1] == "," and not _makes_tuple(tokens, bracket):
                dropped.add(position - 1)
            if token == ")" and _is_redundant(tokens, bracket, position):
                dropped |= {bracket.position, position}
                stack[-1].loosest = min(stack[-1].loosest, bracket.loosest)
        elif token == ",":
            stack[-1].commas += 1
        elif token in _PRECEDENCE:
            stack[-1].loosest = min(stack[-1].loosest, _binding(tokens, position))
    return compact(" ".join(token for at, token in enumerate(tokens) if at not in dropped))


_NEEDLESS_SPACE = re.compile(r" (?:(?![\w$])|(?<![\w$] ))")


def compact(code: str) -> str:
    """Keep a space only where it parts two words."""
    return _NEEDLESS_SPACE.sub("", code)


def _follows_operand(tokens: list[str], position: int) -> bool:
    previous = tokens[position - 1] if position else "("
    return previous not in _PRECEDENCE and previous not in _SEPARATORS


def _binding(tokens: list[str], position: int) -> int:
    token = tokens[position]
    if token in ("+", "-") and not _follows_operand(tokens, position):
        return _UNARY
    if token in ("*", "**") and not _follows_operand(tokens, position):
        return _LOOSEST
    if token == "not" and position and tokens[position - 1] == "is":
        return _COMPARISON
    if token == "not" and _follows_operand(tokens, position):
        return _COMPARISON
    return _PRECEDENCE[token]


def _makes_tuple(tokens: list[str], bracket: _Bracket) -> bool:
    """Whether a lone trailing comma matters, as in `(a,)` and `x[a,]`."""
    opener = tokens[bracket.position]
    return bracket.commas == 1 and opener == ("(" if bracket.is_grouping else "[")


def _is_redundant(tokens: list[str], bracket: _Bracket, end: int) -> bool:
    start = bracket.position
    if not bracket.is_grouping or end == start + 1 or bracket.loosest == _LOOSEST:
        return False
    if bracket.commas:
        is_single = bracket.commas == 1 and tokens[end - 1] == ","
        return not is_single and start == 0 and end == len(tokens) - 1
    has_left_operator = start > 0 and tokens[start - 1] in _PRECEDENCE
    if has_left_operator and _binding(tokens, start - 1) >= bracket.loosest:
        return False
    following = tokens[end + 1] if end + 1 < len(tokens) else ")"
    if following in ("(", "[") or following[0] == ".":
        return bracket.loosest == _ATOM
    right = _binding(tokens, end + 1) if following in _PRECEDENCE else 0
    return right < bracket.loosest or (right == bracket.loosest and right in _LEFT_ASSOCIATIVE)


_PUNCTUATION = re.compile(r"[()\[\]{},]|$")
_OPENERS, _CLOSERS = frozenset("([{"), frozenset(("", *")]}"))


def split_arguments(text: str) -> list[str]:
    """The items of the list that a text starts in, up to the bracket that closes it."""
    arguments, start, depth = [], 0, 0
    for mark in _PUNCTUATION.finditer(text):
        depth += (mark[0] in _OPENERS) - (mark[0] in _CLOSERS)
        if depth < 0 or (depth == 0 and mark[0] == ","):
            arguments.append(text[start : mark.start()].strip())
            start = mark.end()
        if depth < 0:
            break
    return [argument for argument in arguments if argument]
