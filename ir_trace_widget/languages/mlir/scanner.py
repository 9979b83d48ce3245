"""One MLIR statement's text to its form, without knowing its dialect."""

import re
from collections import Counter
from typing import NamedTuple

from ir_trace_widget.languages.mlir.lexing import ALIAS_DEFINITION, STRING
from ir_trace_widget.plugin import BLANK_FORM, Form, Kind, Memo

_MASK = "\0"
_NAME = r"[\w$.]+(?:-(?!>)[\w$.]*)*(?:#\d+)?"
_VALUE = re.compile(f"([%^]{_NAME})")
_VALUE_BESIDE_STRINGS = re.compile(rf"{STRING}|//.*|%{_NAME}|\^{_NAME}")
_RESULTS = re.compile(rf"(?:{_MASK}(?::\d+)?\s*,?\s*)+=\s*")
_RESULT_COUNT = re.compile(rf"{_MASK}(?::(\d{{1,4}})\b)?")
_OPCODE = re.compile(r'"([^"]*)"|[\w$.]+')
# How custom syntax names a region's arguments: `%i = 0`, `%a: f32`, `(%i, %j) in (...)`,
# `(%i : i32) = (...)`.
_DECLARED = re.compile(
    rf"{_MASK}(?=\s*=(?!=)|:\s|\s+in\s)|\(\s*{_MASK}(?:\s*,\s*{_MASK})*\s*\)"
    rf"(?=\s*(?:=|in\b|: \w+ =))|{_MASK}(?=\s:[^()=]{{0,200}}\)\s*=\s*\()"
)
# `%v as %a` and `%v -> %a` name arguments in some dialects, and operands in others.
_HINTED = re.compile(rf"(?:(?<=\bas\s)|(?<=->\s)){_MASK}")
_PARAMETER = re.compile(rf"{_MASK}(?=:)")
_DISTINCT = re.compile(rf"{STRING}|(?<![\w.])distinct\[(\d+)\]")
_VALUE_USERS = re.compile(r"// %\S+ is (?:used by %|unused$)")
_SYMBOL = re.compile(rf"(?:\s+(?:private|public|nested|[a-z_]+))*\s+@([\w$.-]+|{STRING})\s*(\()?")
_SYMBOL_ATTRIBUTE = re.compile(rf"\bsym_name = ({STRING})")
_PARENTHESIS = re.compile(rf"{STRING}|l(?<![\w.$@#!]l)oc\(|\(|\)")
# A file or a name, or the digest of a long one: neither `unknown` nor an alias left undefined.
_REAL_LOCATION = re.compile(r'"|#h[\da-f]{24}')
_SPACE = re.compile(rf"({STRING})|(?<=[\w$])(\s)\s*(?=[\w$])|\s+")


def angle_brackets(depth: int) -> str:
    inner = f"|{angle_brackets(depth - 1)}" if depth else ""
    return rf'<(?:[^<>"-]|->|-(?!>)|{STRING}{inner})*>'


TYPE = (
    rf"(?<![\w.$@#])(?:(?:tensor|memref|vector|complex|tuple){angle_brackets(6)}"
    rf"|![A-Za-z_][\w$.]*(?:{angle_brackets(6)})?"
    r"|(?:[su]?i\d+|bf16|tf32|f\d+(?:E\w+)?|index)(?![\w.$]|\s*=))"
)
# The `i32` of `loop.stage = 0 : i32` is the type of no value.
_ANNOTATION = re.compile(r"\.[\w$-]+ = -?\d+ : ")
_TYPE_BESIDE_STRINGS = re.compile(f"{STRING}|({TYPE})")


class _Template(NamedTuple):
    """What all statements share that differ in value names alone."""

    kind: Kind
    opcode: str
    operation: str
    types: str
    debug: str
    anchor: str
    result_counts: tuple[int, ...]
    """For each result name, how many values it stands for; 0 if it has no `:N`."""
    arguments: frozenset[int]
    """The positions, among the names, of those that a function or a block receives."""
    candidates: "Candidates"


class Candidates(NamedTuple):
    """The positions, among a statement's uses, of names that may be its region's arguments."""

    declared: frozenset[int] = frozenset()
    hinted: frozenset[int] = frozenset()


class Scanner:
    def __init__(self) -> None:
        self.forms = Memo(self._scan)
        self._templates = Memo(_template)

    def candidates(self, text: str) -> Candidates:
        return self._templates[_mask(text)[0]].candidates

    def _scan(self, text: str) -> Form:
        if not text:
            return BLANK_FORM
        if text[0] in "#!" and (alias := ALIAS_DEFINITION.match(text)):
            body = _compact(alias[2])
            if body.startswith("loc("):
                return Form(Kind.DEBUG, "", "loc", "", body, (alias[1],))
            return Form(Kind.DEFINITION, "", alias[1][0] + body, defs=(alias[1],))
        if _VALUE_USERS.match(text):
            return Form(Kind.DEBUG, "", "users", "", text)
        if text.startswith("//"):
            return Form(Kind.TEXT, "", text)
        masked, names = _mask(text)
        kind, opcode, operation, types, debug, anchor, counts, arguments, _ = self._templates[
            masked
        ]
        defs, uses = names[: len(counts)], names[len(counts) :]
        if any(counts):
            defs = [
                f"{name}#{index}" if count else name
                for name, count in zip(defs, counts, strict=True)
                for index in range(count or 1)
            ]
        if arguments:
            defs += [name for at, name in enumerate(uses) if at in arguments]
            uses = [name for at, name in enumerate(uses) if at not in arguments]
        return Form(
            kind, opcode, operation, types, debug, tuple(defs), tuple(uses), len(uses), anchor
        )


def result_count(form: Form) -> int:
    """How many of a statement's values are results; the others belong to its region."""
    return (
        len(form.operation) - len(form.operation.lstrip(_MASK))
        if form.kind == Kind.OPERATION
        else 0
    )


def is_function_opcode(opcode: str) -> bool:
    return opcode.endswith(("func", "function", "kernel", "sequence"))


def symbol_name(text: str) -> str:
    """The name that a statement gives to a function or a module, if it does."""
    opcode = _OPCODE.match(text)
    found = (opcode and _SYMBOL.match(text, opcode.end())) or _SYMBOL_ATTRIBUTE.search(text)
    return found[1].strip('"') if found else ""


def _mask(text: str) -> tuple[str, list[str]]:
    text = text.replace(_MASK, "\ufffd")
    if '"' not in text and "//" not in text:
        parts = _VALUE.split(text)
        return _MASK.join(parts[::2]), parts[1::2]
    names = []

    def hide(found: re.Match[str]) -> str:
        if found[0][0] in "%^":
            names.append(found[0])
            return _MASK
        # The printer's comments only restate the branches: `// 2 preds: ^bb0, ^bb1`.
        return found[0] if found[0][0] == '"' else ""

    return _VALUE_BESIDE_STRINGS.sub(hide, text).rstrip(), names


def _template(masked: str) -> _Template:
    results = _RESULTS.match(masked)
    body = masked[results.end() :] if results else masked
    counts = tuple(
        int(count or 0) for count in _RESULT_COUNT.findall(results[0] if results else "")
    )
    body, debug, own = take_locations(body)
    anchor = _DISTINCT.sub(_without_number, own) if _REAL_LOCATION.search(own) else ""
    kind, opcode = _classify(body, has_results=bool(results))
    types = []
    annotating = {found.end() for found in _ANNOTATION.finditer(body)} if "{" in body else ()

    def take_type(found: re.Match[str]) -> str:
        if not found[1] or _MASK in found[1] or found.start() in annotating:
            return found[0]
        types.append(found[1])
        return "\1"

    operation = _compact(_TYPE_BESIDE_STRINGS.sub(take_type, body))
    operation = _MASK * sum(count or 1 for count in counts) + "=" + operation
    arguments, candidates = _arguments(kind, body)
    joined = _compact(";".join(types))
    return _Template(kind, opcode, operation, joined, debug, anchor, counts, arguments, candidates)


def _classify(body: str, *, has_results: bool) -> tuple[Kind, str]:
    if body.startswith("}"):
        return Kind.CLOSER, ""
    if body.startswith(_MASK) and body.rstrip().endswith(":"):
        return Kind.LABEL, "block"
    found = _OPCODE.match(body)
    if not found:
        return Kind.TEXT, ""
    opcode = found[1] or found[0]
    if not has_results and body.rstrip().endswith("{"):
        symbol = _SYMBOL.match(body, found.end())
        if (symbol and symbol[2]) or is_function_opcode(opcode):
            return Kind.HEADER, opcode
    return Kind.OPERATION, opcode


def _arguments(kind: Kind, body: str) -> tuple[frozenset[int], Candidates]:
    """The names that are arguments wherever the statement stands, and those that may be."""
    count = body.count(_MASK)
    if kind == Kind.LABEL:
        return frozenset(range(count)), Candidates()
    if body.startswith('"') or not body.rstrip().endswith("{"):
        return frozenset(), Candidates()
    if kind == Kind.HEADER:
        parameters = _positions(_PARAMETER, body)
        return parameters, Candidates(frozenset(range(count - len(parameters))))
    return frozenset(), Candidates(_positions(_DECLARED, body), _positions(_HINTED, body))


def _positions(pattern: re.Pattern[str], body: str) -> frozenset[int]:
    positions: set[int] = set()
    scanned = seen = 0
    for found in pattern.finditer(body):
        seen += body.count(_MASK, scanned, found.start())
        scanned = found.start()
        positions.update(range(seen, seen + found[0].count(_MASK)))
    return frozenset(positions)


def _without_number(found: re.Match[str]) -> str:
    return "distinct" if found[1] else found[0]


def with_steady_identities(forms: list[Form]) -> list[Form]:
    """The N of `distinct[N]` shifts whenever an earlier one goes, so each gets a steadier label.

    That is its last user's opcode and its rank among such. No two share a label, so an
    operation that moves from one to another still shows.
    """
    users = [at for at, form in enumerate(forms) if "distinct[" in form.operation]
    last_users = {
        number: forms[at].opcode
        for at in users
        for number in _DISTINCT.findall(forms[at].operation)
        if number
    }
    ranks: Counter[str] = Counter()
    labels = {}
    for number, opcode in last_users.items():
        ranks[opcode] += 1
        labels[number] = f"distinct[{opcode} {ranks[opcode]}]"
    forms = list(forms)
    for at in users:
        operation = _DISTINCT.sub(lambda found: labels.get(found[1], found[0]), forms[at].operation)
        forms[at] = forms[at]._replace(operation=operation)
    return forms


def take_locations(body: str) -> tuple[str, str, str]:
    """The text without locations, all of them, and the operation's own, which ends the text."""
    if "loc(" not in body:
        return body, "", ""
    kept, locations = [], []
    position = depth = 0
    for found in _PARENTHESIS.finditer(body):
        if found[0] == "loc(" and not depth:
            kept.append(body[position : found.start()])
            position, depth = found.start(), 1
        elif depth and found[0][0] != '"':
            depth += -1 if found[0] == ")" else 1
            if not depth:
                locations.append(body[position : found.end()])
                position = found.end()
    own = _compact(locations[-1]) if locations and position == len(body) else ""
    return "".join((*kept, body[position:])), _compact("".join(locations)), own


def _compact(text: str) -> str:
    return _SPACE.sub(lambda found: found[1] or (" " if found[2] else ""), text)
