"""The words on a node, read from its statement's text. Mirrored by the viewer's labels.ts."""

import re
from collections.abc import Iterable
from functools import lru_cache

from ir_trace_widget.model.language import GraphRules

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|->|>=|<=| [<>]+ |[(\[{<>}\])]')
_MAX_DETAIL_TEXT = 2000
_PARTS = (
    *("argument", "constant", "output", "loop", "arm", "yields", "merge"),
    *("annotation", "allocation", "view", "conditional"),
)


def flattened(text: str) -> str:
    """The text with `_` for all that is inside brackets or quotes, so that positions agree."""
    pieces, depth, done = [], 0, 0
    for found in _TOKEN.finditer(text):
        token, start = found[0], found.start()
        if token in "([{<":
            depth += 1
            if depth == 1:
                pieces.append(text[done : start + 1])
                done = start + 1
        elif token in ")]}>" and depth:
            depth -= 1
            if not depth:
                pieces.append("_" * (start - done))
                done = start
        elif token[0] == '"' and not depth:
            pieces += [text[done : start + 1], "_" * (len(token) - 2)]
            done = found.end() - 1
    return "".join(pieces) + ("_" * (len(text) - done) if depth else text[done:])


def split_items(text: str) -> list[str]:
    """Split at the commas that are outside brackets and quotes."""
    items, start = [], 0
    for piece in flattened(text).split(","):
        items.append(text[start : start + len(piece)].strip())
        start += len(piece) + 1
    return [item for item in items if item]


@lru_cache(maxsize=4096)
def parts_of(rules: GraphRules, opcode: str) -> frozenset[str]:
    """The parts that an opcode plays, by the names of their rules."""
    patterns = {part: getattr(rules, part) for part in _PARTS}
    return frozenset(part for part, rule in patterns.items() if rule and re.search(rule, opcode))


def result_type(text: str, rules: GraphRules) -> str:
    return pick(rules.element_types, text) or pick(rules.types, text, flattened(text))


def pick(patterns: Iterable[str], text: str, searched: str = "") -> str:
    """What the first rule that matches picks out of the text."""
    for rule in patterns:
        if rule and (found := re.search(rule, searched or text)):
            return text[found.start(1) : found.end(1)]
    return ""


def argument_types(text: str, rules: GraphRules) -> dict[str, str]:
    """By name, from a function's or a block's first line."""
    listed = re.search(r"(?:@\S+?|\^\S+?|def \S+?)\((_*)\)", flattened(text))
    types = {}
    for item in split_items(text[listed.start(1) : listed.end(1)]) if listed else ():
        flat = flattened(item)
        types[pick([rules.argument_name], item, flat)] = pick([rules.argument_type], item, flat)
    return types


def short_type(full: str, rules: GraphRules) -> str:
    for rule, replacement in rules.shortenings:
        full = re.sub(rule, replacement.replace("$", "\\"), full)
    return full


def detail_of(text: str, rules: GraphRules) -> str:
    return pick(rules.details, text[:_MAX_DETAIL_TEXT])


def title_of(text: str, rules: GraphRules) -> str:
    return pick(rules.titles, text)


def clipped(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"
