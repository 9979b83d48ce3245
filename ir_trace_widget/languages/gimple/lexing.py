"""Finding functions among a pass's messages, and the parts of one statement."""

import itertools
import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from ir_trace_widget.languages.gimple import LOCATION, PROFILE
from ir_trace_widget.plugin import Grammar, Kind

SECTION = re.compile(r";; Function (.*) \((null|[^\s,()]+)(?:, funcdef_no=.*?)?\)(?: \(.*\))?")
_OPENER = re.compile(rf"(?:{LOCATION})?\{{")
_SIGNED_NAME = re.compile(r"([^\s:]+) \((?!\*)")


class Body(NamedTuple):
    """A function's lines `start:stop`: its attributes, its signature and its braces."""

    section: int
    """The line of its `;; Function`, or -1 if it has none."""
    start: int
    opener: int
    stop: int
    is_whole: bool


def find_bodies(lines: Sequence[str]) -> Iterator[Body]:
    """A pass that outlines code prints the new function in the section of the old one."""
    sections: list[tuple[int, str]] = []
    section = opener = start = -1
    for index in [at for at, line in enumerate(lines) if line[:1] in ";{}[" and line]:
        line = lines[index]
        if line[0] == ";":
            if found := SECTION.fullmatch(line):
                if opener >= 0:
                    yield Body(section, start, opener, index, is_whole=False)
                sections.append((index, "" if found[2] == "null" else f"{found[1]} ("))
                opener = -1
        elif opener < 0 and _OPENER.fullmatch(line):
            opener = start = index
            signature = lines[index - 1] if index else ""
            named = (at for at, name in reversed(sections) if not name or f" {name}" in signature)
            section = next(named, -1)
            if signature.endswith(")") and not signature.startswith(";;"):
                start -= 1
                while start and lines[start - 1].startswith("__attribute__"):
                    start -= 1
        elif opener >= 0 and line == "}":
            yield Body(section, start, opener, index + 1, is_whole=True)
            opener = -1
    if opener >= 0:
        yield Body(section, start, opener, len(lines), is_whole=False)


def name_in(signature: str) -> str:
    return found[1] if (found := _SIGNED_NAME.search(signature)) else "function"


class Role(Enum):
    USED = auto()
    ASSIGNED = auto()
    INCOMING = auto()
    """As in `n_7(D)`: what the variable holds on entry."""
    DECLARED = auto()
    LABEL = auto()


class Lexed(NamedTuple):
    """A statement cut at the names that may be local. Its function decides which are."""

    kind: Kind
    opcode: str
    pieces: tuple[str, ...]
    """The text before each name, and after the last."""
    names: tuple[str, ...]
    roles: tuple[Role, ...]
    types: str
    """A declaration's type, or else profile data."""
    locations: tuple[str, ...]


_NAME = r"[A-Za-z_$][\w$#]*(?:\.\d[\w$#]*)*"
_LABEL = r"<(?:bb |D\.|L)\d+>"
_ANNOTATION = re.compile(rf"({Grammar.STRING})|({LOCATION})|({PROFILE})")
_TOKEN = re.compile(
    rf"{Grammar.STRING}|({_LABEL}|\.MEM_\d+|(?<![\w.$])(?<!->)(?<!struct )(?<!union ){_NAME})"
)
_PHI_TOKEN = re.compile(rf"{_TOKEN.pattern}|(?<=\()(\d+)(?=\)(?:, |>$))")
_BLOCK = re.compile(r"<bb (\d+)> ?:|;; +basic block (\d+), loop depth \d+(.*)")
_LABEL_LINE = re.compile(rf"({_LABEL}|{_NAME}):;?")
_KEYWORD = re.compile(r"(if|else|goto|return|switch|case|resx|eh_dispatch|__asm__)\b")
_DECLARATION = re.compile(rf"([A-Za-z_<][^=\"]*?) ({_NAME})((?:\(D\))?(?:\[[^=]*\])*(?: = .*)?;)")
_ASSIGNMENT = re.compile(r"(?:# )?([^\"=]+?) =(?:\{\w+\})? (.*)")
_ASM_OUTPUT = re.compile(r'"=[^"]*" $')
_WHOLE_NAME = re.compile(rf"{_NAME}|\.MEM_\d+")
_CALL = re.compile(r'(?![(*&{"]).*? \(.*\);.*')
_TREE_CODE = re.compile(r"([A-Z_]{3,}) ?<")
_BINARY = re.compile(r"\S+ (\S{1,3}) \S+;")
_MEMORY = re.compile(r"\*|MEM\b|[^&{\"]\S*(?:->|\[|\.[A-Za-z_])")
_OPERATORS = {
    "+": "plus",
    "-": "minus",
    "*": "mult",
    "/": "div",
    "%": "mod",
    "/[ex]": "div",
    "&": "and",
    "|": "or",
    "^": "xor",
    "<<": "lshift",
    ">>": "rshift",
    **dict.fromkeys(("==", "!=", "<", "<=", ">", ">="), "compare"),
}
_PREFIXES = {"(": "convert", "-": "negate", "~": "not", "&": "address", "{": "constructor"}


def lex(statement: str, *, is_signature: bool = False) -> Lexed:
    parts = _ANNOTATION.split(statement)
    places = tuple(each.rstrip() for each in parts[2::4] if each)
    profile = "".join(filter(None, parts[3::4]))
    parts[2::4] = parts[3::4] = [""] * len(parts[2::4])
    text = "".join(filter(None, parts)).strip()
    if text.startswith("if ") and '"' not in text:
        text = " ".join(text.split())
    if block := _BLOCK.fullmatch(text):
        name, profile = f"<bb {block[1] or block[2]}>", profile + (block[3] or "")
        return Lexed(Kind.LABEL, "block", ("", ":"), (name,), (Role.LABEL,), profile, places)
    if label := _LABEL_LINE.fullmatch(text):
        return Lexed(Kind.OPERATION, "label", ("", ":"), (label[1],), (Role.LABEL,), "", places)
    if is_signature:
        pieces, names = _cut(text, _parameters(text))
        roles = (Role.DECLARED,) * len(names)
        return Lexed(Kind.HEADER, "function", pieces, names, roles, profile, places)
    if not _KEYWORD.match(text) and (declared := _DECLARATION.fullmatch(text)):
        pieces, names = _cut(declared[3], _names(declared[3].replace("(D)", "   "), _TOKEN))
        roles = (Role.DECLARED, *[Role.USED] * len(names))
        types, names = declared[1] + profile, (declared[2], *names)
        kind = Kind.OPERATION if " = " in text else Kind.DEFINITION
        return Lexed(kind, "variable", ("", *pieces), names, roles, types, places)
    kind, opcode = _classify(text)
    spans = (
        [] if text[:2] in ("//", ";;") else _names(text, _PHI_TOKEN if opcode == "phi" else _TOKEN)
    )
    pieces, names = _cut(text, spans)
    roles = tuple(_role(opcode, at, pieces) for at in range(len(names)))
    names = tuple(f"<bb {name}>" if name.isdecimal() else name for name in names)
    return Lexed(kind, opcode, pieces, names, roles, profile, places)


def _names(text: str, token: re.Pattern[str]) -> list[tuple[int, int]]:
    found = (each for each in token.finditer(text) if each.lastindex)
    return [at.span() for at in found if text[at.start() - 1 : at.end() + 1] != "(D)"]


def _cut(text: str, spans: list[tuple[int, int]]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    edges = [0, *(edge for span in spans for edge in span), len(text)]
    parts = [text[start:stop] for start, stop in itertools.pairwise(edges)]
    return tuple(parts[::2]), tuple(parts[1::2])


def _parameters(signature: str) -> list[tuple[int, int]]:
    """Each is the last word of an item in the last parentheses."""
    spans: list[tuple[int, int]] = []
    depth = 0
    for found in re.finditer(rf"(?<= ){_NAME}(?=, |\)$)|[(<)>]", signature):
        if found[0] == "(" and not depth:
            spans = []
        if found[0] in "(<)>":
            depth = max(depth + (1 if found[0] in "(<" else -1), 0)
        elif depth == 1:
            spans.append(found.span())
    return spans


def _role(opcode: str, at: int, pieces: tuple[str, ...]) -> Role:
    before, after = pieces[at], pieces[at + 1]
    if after.startswith("(D)"):
        return Role.INCOMING
    is_target = not at and before in ("", "# ") and after.startswith((" = ", " ={"))
    is_output = opcode == "asm" and _ASM_OUTPUT.search(before)
    return Role.ASSIGNED if is_target or is_output else Role.USED


def _classify(text: str) -> tuple[Kind, str]:
    if not text:
        return Kind.BLANK, ""
    if text.startswith("# DEBUG "):
        return Kind.DEBUG, ""
    if (keyword := _KEYWORD.match(text)) and text != "else":
        return Kind.OPERATION, keyword[1].strip("_")
    assignment = _ASSIGNMENT.fullmatch(text)
    if text[0] == "#":
        code = _TREE_CODE.match(assignment[2] if assignment else text[2:])
        return (Kind.OPERATION, code[1].lower()) if code else (Kind.TEXT, "")
    if ";" not in text or text[:2] in ("//", ";;"):
        return Kind.TEXT, ""
    value = assignment[2] if assignment else text
    if _CALL.fullmatch(value):
        return Kind.OPERATION, "call"
    if not assignment:
        return Kind.OPERATION, "statement"
    if not _WHOLE_NAME.fullmatch(assignment[1]):
        return Kind.OPERATION, "store"
    return Kind.OPERATION, _opcode_of(value)


def _opcode_of(value: str) -> str:
    if _MEMORY.match(value) and not _BINARY.fullmatch(value):
        return "load"
    if code := _TREE_CODE.match(value):
        return code[1].lower().removesuffix("_expr")
    if " ? " in value:
        return "select"
    if (binary := _BINARY.fullmatch(value)) and binary[1] in _OPERATORS:
        return _OPERATORS[binary[1]]
    return "assign" if value[1:2].isdigit() else _PREFIXES.get(value[:1], "assign")
