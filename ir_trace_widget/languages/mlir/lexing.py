"""Strings, comments, brackets and aliases: what comes before reading a statement."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ir_trace_widget.plugin import Memo, digest

# One that is never closed ends with its line, or each quote inside it would be tried in turn.
STRING = r'"[^"\\\n]*(?:\\.[^"\\\n]*)*(?:"|\\?(?![^\n]))'
_STRING_OR_COMMENT = re.compile(rf"{STRING}|//.*")
_BRACKET = re.compile(r"[()\[\]{}]")
_CONTINUATION = re.compile(
    r"[:,=)\]<(\[]|->|\{(?!-#)|(?:ins|outs|iter_args|loc)\(|(?:to|into|attributes) "
    r"|cond \{|reducer\("
)
_ATTRIBUTE_ENTRY = re.compile(r'\s*(?:[A-Za-z_][\w.$]*|"")\s*(?:=|,$)')


class LineFacts(NamedTuple):
    code: str
    """Trimmed, with strings emptied and without its comment."""
    closed: str
    """The brackets that it closes without opening them."""
    opened: str
    continues: bool
    """Whether it can only be the rest of the line above."""
    is_simple: bool
    """Whether a statement that starts on this line opens and closes nothing, and may end here."""


def line_facts(line: str) -> LineFacts:
    code = line
    if '"' in code or "//" in code:
        code = _STRING_OR_COMMENT.sub(lambda found: '""' if found[0][0] == '"' else "", code)
    code = code.strip()
    closed, opened = "", []
    for bracket in _BRACKET.findall(code):
        if bracket in "([{":
            opened.append(bracket)
        elif opened:
            opened.pop()
        else:
            closed += bracket
    is_simple = not closed and not opened and not _dangles(code)
    return LineFacts(code, closed, "".join(opened), bool(_CONTINUATION.match(code)), is_simple)


def without_comment(line: str) -> str:
    return _STRING_OR_COMMENT.sub(lambda found: found[0] if found[0][0] == '"' else "", line)


def _dangles(code: str) -> bool:
    return code.endswith((",", "=", "->", "<")) or (code.endswith(":") and code[0] != "^")


class Extent(NamedTuple):
    """A statement that is wrapped, or that opens or closes a region."""

    stop: int
    closes: bool
    opens: bool


def find_extents(lines: Sequence[str], memo: Memo[str, LineFacts]) -> dict[int, Extent]:
    """By first line, every statement that is not one plain line."""
    facts = [memo[line] for line in lines]
    extents: dict[int, Extent] = {}
    stop = 0
    for index in [at for at, own in enumerate(facts) if not own.is_simple or own.continues]:
        if index >= stop:
            start = index - 1 if facts[index].continues and index > stop else index
            extents[start] = _extent(facts, start if facts[start].code else index)
            stop = extents[start].stop
    return extents


def _extent(facts: list[LineFacts], start: int) -> Extent:
    closes = facts[start].closed.startswith("}")
    is_label = facts[start].code.startswith("^")
    stack = ""
    for index in range(start, len(facts)):
        own = facts[index]
        following = facts[index + 1] if index + 1 < len(facts) else None
        stack = stack[: max(len(stack) - len(own.closed), 0)] + own.opened
        if own.code.endswith("{") and stack.count("{") == 1:
            is_dictionary = following and _ATTRIBUTE_ENTRY.match(following.code)
            if not is_dictionary and not own.code.endswith("<{"):
                return Extent(index + 1, closes, opens=True)
        elif not stack:
            goes_on = _dangles(own.code) or (following and following.continues)
            if not goes_on or (is_label and own.code.endswith(":")):
                return Extent(index + 1, closes, opens=False)
    return Extent(len(facts), closes, opens=False)


MAX_REGION_DEPTH = 500
MAX_SPELLING = 2000
ALIAS_DEFINITION = re.compile(r"([#!][\w$.-]+) = (.*)", re.DOTALL)
# A search skips ahead only if every branch starts with a literal.
REFERENCE = re.compile(rf"({STRING}|#(?<!\w#)[A-Za-z_][\w$.-]*|!(?<!\w!)[A-Za-z_][\w$.-]*)")


def expand_aliases(lines: tuple[str, ...], longest: int = MAX_SPELLING) -> tuple[str, ...]:
    """The lines as local-scope printing would give them; the definitions keep their names."""
    spellings: dict[str, str] = {}

    def expand(text: str) -> str:
        parts = REFERENCE.split(text)
        parts[1::2] = map(spellings.get, parts[1::2], parts[1::2])
        return "".join(parts)

    definitions = {}
    for line in [line for line in lines if line.startswith(("#", "!"))]:
        if found := ALIAS_DEFINITION.match(line):
            body = expand(found[2].strip())
            definitions[line] = f"{found[1]} = {body}"
            spellings[found[1]] = _spelling(found[1][0], body, longest)
    if not definitions:
        return lines
    changed = {line: expand(line) for line in set(lines) if "#" in line or "!" in line}
    changed.update(definitions)
    return tuple(map(changed.get, lines, lines))


def _spelling(sigil: str, body: str, longest: int) -> str:
    if body.startswith("loc(") and body.endswith(")"):
        body = body[4:-1]
    return body if len(body) <= longest else sigil + digest(body)
