"""Putting a module together from the latest dump of each of its functions."""

import re
from collections.abc import Mapping, Set
from typing import NamedTuple

from ir_trace_widget.compilers.llvm.bodies import Body, Lines, mentioned
from ir_trace_widget.compilers.llvm.numbering import Numbering, outline
from ir_trace_widget.languages.llvm.lexing import (
    NAME,
    find_functions,
    is_attributes_comment,
    symbols,
)
from ir_trace_widget.languages.llvm.references import defined_number

_TYPE_OR_COMDAT = re.compile(rf"[%$]{NAME}")


class _Entity(NamedTuple):
    blank_lines: int
    lines: Lines


class Interval(NamedTuple):
    """What the dumps between two module dumps tell."""

    functions: Mapping[str, Lines]
    """As printed nearest to the pass."""
    mentioned: Set[str]
    deleted: Set[str]
    is_backward: bool
    """Whether the interval follows the pass."""


def splice(lines: Lines, functions: Mapping[str, Lines]) -> Lines:
    """The lines with these functions in place of their namesakes."""
    spliced = list(lines)
    for name, start, stop in reversed(find_functions(lines)):
        spliced[start:stop] = functions.get(name, lines[start:stop])
    return tuple(spliced)


def differ_elsewhere(one: Body, other: Body, scope: str) -> bool:
    """Whether two modules hold this function, and another differs in more than numbering."""
    if one is other or scope not in one.functions or scope not in other.functions:
        return False
    pairs = (
        (lines, other.functions.get(n, ())) for n, lines in one.functions.items() if n != scope
    )
    return any(old != new and outline(old) != outline(new) for old, new in pairs)


def with_function_of(far: Body, near: Body, scope: str) -> Lines:
    """The near module, but for one function, which is the far one's."""
    pair = far.functions[scope], near.functions[scope]
    (restated,) = Numbering(near.snapshot.lines).restate([pair])
    return splice(near.snapshot.lines, {scope: restated})


def assemble(far: Lines, near: Lines, interval: Interval) -> Lines:
    """The other side of the pass that printed `near`, from the dump `far` beyond the interval.

    Numbered definitions are taken from `near`, since no function's dump holds any.
    """
    known, own = _entities(far), _entities(near)
    parts = {key: each.lines for key, each in known.items() if not defined_number(each.lines[0])}
    spliced = {f"@{name}": lines for name, lines in interval.functions.items()}
    numbering = Numbering(near)
    for group in ([key for key in parts if key not in spliced], *([key] for key in spliced)):
        pairs = [(spliced.get(k) or parts[k], own[k].lines if k in own else ()) for k in group]
        parts.update(zip(group, numbering.restate(pairs), strict=True))
    absent = {f"@{name}" for name in interval.deleted}
    present = {f"@{name}" for name in interval.mentioned}
    if interval.is_backward:
        code = (line for lines in parts.values() for line in lines if line.startswith(" "))
        in_use = spliced.keys() | {f"@{name}" for name in mentioned(code)}
        absent |= (present | _unused_declarations(known, far)) - in_use
    else:
        present |= _unused_declarations(own, near)
    parts = {key: lines for key, lines in parts.items() if key in own or key not in absent}
    for key, each in own.items():
        if key not in parts and (key in present or defined_number(each.lines[0])):
            parts[key] = each.lines
    # Types and comdats are printed for as long as something uses them.
    either = {**known, **own}
    doubtful = {
        key: each
        for key, each in either.items()
        if key[0] in "%$" and (key in known) != (key in own)
    }
    if doubtful:
        code = (line for key, lines in parts.items() for line in lines if key not in doubtful)
        names = set(_TYPE_OR_COMDAT.findall("\n".join(code)))
        for key in doubtful:
            parts.pop(key, None)
            if key in names or f"@{key[1:]}" in parts or (key[0] == "%" and key in own):
                parts[key] = either[key].lines
    lines: list[str] = []
    for key in _order(parts, known, own):
        lines += [""] * (either[key].blank_lines if key in either else 1)
        lines += parts[key]
    return tuple(lines)


def _entities(lines: Lines) -> dict[str, _Entity]:
    """The functions, globals and other top-level lines, by what they define."""
    entities: dict[str, _Entity] = {}
    start = blank_lines = 0
    head = ""
    for index, line in enumerate(lines):
        if index == start and not line:
            start, blank_lines = index + 1, blank_lines + 1
        elif head or not is_attributes_comment(line):
            head = head or line
            if line == "}" or not head.startswith("define ") or index + 1 == len(lines):
                key = _key(head)
                unique = f"{key} {len(entities)}" if key in entities else key
                entities[unique] = _Entity(blank_lines, lines[start : index + 1])
                start, blank_lines, head = index + 1, 0, ""
    return entities


def _key(line: str) -> str:
    if line.startswith(("@", "define ", "declare ")) and (names := symbols(line)):
        return f"@{names[0]}"
    return line.partition(" = ")[0] or "(nothing)"


def _unused_declarations(entities: dict[str, _Entity], lines: Lines) -> set[str]:
    """Function passes leave these behind when they try an intrinsic and drop it again."""
    used = mentioned(line for line in lines if not line.startswith("declare "))
    declared = (key for key, each in entities.items() if each.lines[-1].startswith("declare "))
    return {key for key in declared if key[1:] not in used}


def _order(
    parts: dict[str, Lines], known: dict[str, _Entity], own: dict[str, _Entity]
) -> list[str]:
    """The layout of the near dump, with the symbols that both hold in the far one's order."""
    followers: dict[str, list[str]] = {}
    anchor = ""
    for key in dict.fromkeys([*known, *parts]):
        if key in own and key in parts:
            anchor = key if key[0] == "@" or not defined_number(parts[key][0]) else anchor
        elif key in parts:
            followers.setdefault(anchor, []).append(key)
    shared = (key for key in known if key[0] == "@" and key in own)
    keys = [next(shared) if key[0] == "@" and key in known else key for key in own if key in parts]
    return [*followers.get("", []), *(k for key in keys for k in (key, *followers.get(key, [])))]
