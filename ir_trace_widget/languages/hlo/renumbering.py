"""Which computations of two modules are one, where their numbers have shifted."""

from collections import defaultdict, deque
from collections.abc import Mapping
from dataclasses import replace

from rapidfuzz.distance import LCSseq

from ir_trace_widget.languages.hlo.instructions import (
    HEADER,
    Instruction,
    header_shapes,
    with_computations,
)
from ir_trace_widget.plugin import Memo, Module, Unit, digest

Instructions = Memo[str, Instruction | None]


def restated(
    before: Module, after: Module, instructions: Instructions
) -> tuple[dict[Unit, Unit], dict[Unit, Unit]]:
    """With counterparts under one name, and calls alike where their callees are."""
    olds, news = before.functions, after.functions
    held = {name for name in olds.keys() & news if _is_one(olds[name], news[name], instructions)}
    if len(held) in (len(olds), len(news)):
        return {}, {}
    contents = _contents(before, instructions), _contents(after, instructions)
    # A small computation may share its namesake's names by chance.
    seen = [{at for name, at in each.items() if name not in held} for each in contents]
    edited = (name for name in held if contents[0][name] != contents[1][name])
    held -= {at for at in edited if contents[0][at] in seen[1] and contents[1][at] in seen[0]}
    loose = ({name: at for name, at in each.items() if name not in held} for each in contents)
    partners = _with_equal_contents(*loose)
    if all(old == new for old, new in partners.items()):
        return {}, {}
    free = news.keys() - partners.values()
    partners |= {name: name for name in olds if name in free and name not in partners}
    # One that has no counterpart must not be taken for its namesake.
    keys = {name: partners.get(name, f"{name}-gone" if name in news else name) for name in olds}
    same = {
        new: contents[1][new]
        for old, new in partners.items()
        if contents[0][old] == contents[1][new]
    }
    called = {name: same.get(key, key) for name, key in keys.items()}
    return (
        {unit: _as(keys[name], unit, called) for name, unit in olds.items()},
        {unit: _as(name, unit, same) for name, unit in news.items()},
    )


def _is_one(old: Unit, new: Unit, instructions: Instructions) -> bool:
    """A pass leaves most instructions their names, and another compile numbers those afresh too."""
    if old is new or old.lines[0].startswith("ENTRY "):
        return True
    own, other = (
        {(at.name, at.opcode) for line in unit.lines if (at := instructions[line]) and at.operands}
        for unit in (old, new)
    )
    return 2 * len(own & other) > min(len(own), len(other))


def _contents(module: Module, instructions: Instructions) -> dict[str, str]:
    """Digests of all but names and metadata. XLA prints a computation after those that it calls."""
    contents: dict[str, str] = {}
    for name, unit in module.functions.items():
        header = HEADER.fullmatch(unit.lines[0])
        parts: list[object] = [header[1], header_shapes(header)] if header else []
        places: dict[str, int] = {}
        for line in unit.lines[bool(header) :]:
            if not (found := instructions[line]):
                parts.append(line.strip().partition(" //")[0])
                continue
            own, is_root, shape, opcode, arguments, operands, attributes = found
            uses = [places.get(each, each) for each in operands + attributes.predecessors]
            callees = [contents.get(each, each) for each in attributes.callees]
            places[own] = len(parts)
            parts.append((is_root, shape, opcode, arguments, attributes.anonymous, uses, callees))
        contents[name] = digest(repr(parts))
    return contents


def _with_equal_contents(olds: Mapping[str, str], news: Mapping[str, str]) -> dict[str, str]:
    """Of many twins, those that keep the module's order come first."""
    names = list(olds), list(news)
    blocks = LCSseq.opcodes(list(olds.values()), list(news.values())).as_matching_blocks()
    partners = {names[0][a + at]: names[1][b + at] for a, b, size in blocks for at in range(size)}
    taken, twins = set(partners.values()), defaultdict[str, deque[str]](deque)
    for name, content in news.items():
        if name not in taken:
            twins[content].append(name)
    for name, content in olds.items():
        if name not in partners and twins[content]:
            partners[name] = twins[content].popleft()
    return partners


def _as(name: str, unit: Unit, called: Mapping[str, str]) -> Unit:
    resolved = tuple(with_computations(line, called) for line in unit.lines)
    return replace(unit, name=name, resolved=resolved)
