"""What became what. An instruction keeps its name, and a clone keeps all but the number."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, count
from typing import NamedTuple

from ir_trace_widget.languages.hlo.instructions import Instruction, computations, instruction_reader
from ir_trace_widget.plugin import Snapshot

Pairs = list[tuple[int, int]]
"""Each a line before and a line after."""

_DEFINE = re.compile(r'define [^@]*@"?([\w.-]+)')
_TRANSPARENT = ("fusion", "call")


class Source(NamedTuple):
    """What a kernel is made from."""

    line: int
    """Its instruction's, in the module."""
    lines: tuple[str, ...]
    """A fusion's computation. For another instruction, the one that holds it."""
    origins: tuple[tuple[int, int], ...]


class Flat:
    """A module's dataflow, as if every fusion and call stood in the place of its only caller."""

    def __init__(self, lines: tuple[str, ...], instructions: list[Instruction | None]) -> None:
        self.instructions = {each.name: each for each in instructions if each}
        self.lines = {each.name: at for at, each in enumerate(instructions) if each}
        self.spans: dict[str, range] = {}
        self.bodies: dict[str, list[Instruction]] = {}
        for name, start, stop in computations(lines):
            self.spans[name] = range(start, stop)
            self.bodies[name] = list(filter(None, instructions[start:stop]))
        self.homes = {each.name: name for name, body in self.bodies.items() for each in body}
        callers = defaultdict(list)
        for each in self.instructions.values():
            for callee in each.attributes.callees:
                callers[callee].append(each)
        self._inlined = {
            only[0].name: self.bodies[callee]
            for callee, only in callers.items()
            if len(only) == 1 and only[0].opcode in _TRANSPARENT and callee in self.bodies
        }
        self.operands: dict[str, list[str]] = {}
        """Of each instruction that does work of its own, in an order in which they could run."""
        self.standing_for: dict[str, str] = {}
        """For a fusion, a call or one of their parameters, the instruction that gives its value."""
        inner = {id(body) for body in self._inlined.values()}
        for body in self.bodies.values():
            if id(body) not in inner:
                self._walk(body)

    def _walk(self, outermost: list[Instruction]) -> None:
        stack: list[tuple[Iterator[Instruction], str, list[str]]] = [(iter(outermost), "", [])]
        standing_for = self.standing_for
        while stack:
            body, caller, arguments = stack[-1]
            for each in body:
                name = each.name
                operands = [standing_for.get(operand, operand) for operand in each.operands]
                if inner := self._inlined.pop(name, None):
                    stack.append((iter(inner), name, operands))
                    break
                if caller and each.opcode == "parameter" and each.arguments.isdecimal():
                    standing_for[name] = "".join(arguments[int(each.arguments) :][:1])
                else:
                    self.operands[name] = operands
                if each.is_root and caller:
                    standing_for[caller] = standing_for.get(name, name)
            else:
                stack.pop()
                if stack and self.instructions[caller].is_root:
                    standing_for[stack[-1][1]] = standing_for.get(caller, caller)


class Origins:
    def __init__(self) -> None:
        self._instructions = instruction_reader()
        self._flat = lru_cache(maxsize=2)(self._flatten)

    def _flatten(self, snapshot: Snapshot) -> Flat:
        return Flat(snapshot.lines, [self._instructions[line] for line in snapshot.lines])

    def between(self, before: Snapshot, after: Snapshot) -> tuple[Pairs, Pairs]:
        """The instructions that were edited and kept their names, and those that were cloned."""
        olds, news = self._edited(before, after), self._edited(after, before)
        kept = [(olds[name], line) for name, line in news.items() if name in olds]
        if len(kept) == len(news) or _headers(before) == _headers(after):
            return kept, []
        old, new = self._flat(before), self._flat(after)
        sources = _clones(old, new)
        # An original that lives on unedited would else be taken to have moved to its clone.
        staying = {name for name in sources.values() if name in new.lines and name not in news}
        kept += [(old.lines[name], new.lines[name]) for name in staying]
        sources |= _fused_results(old, new, sources)
        return kept, [(old.lines[source], new.lines[name]) for name, source in sources.items()]

    def _edited(self, snapshot: Snapshot, other: Snapshot) -> dict[str, int]:
        """By name, the instructions whose lines the other does not have."""
        known = set(other.lines)
        return {
            found.name: index
            for index, line in enumerate(snapshot.lines)
            if line not in known and (found := self._instructions[line])
        }

    def of_kernel(self, module: Snapshot, code: Snapshot) -> Source:
        flat = self._flat(module)
        headers = ((at, line) for at, line in enumerate(code.lines) if line.startswith("define "))
        emitted = [
            (at, *found)
            for at, line in headers
            if (name := _DEFINE.match(line)) and (found := _emitted(flat, name[1]))
        ]
        if not emitted:
            return Source(len(module.lines), module.lines, ())
        spans = sorted({flat.spans[home] for _, _, home, _ in emitted}, key=lambda span: span.start)
        places = {line: place for place, line in enumerate(chain(*spans))}
        origins = tuple((places[line], at) for at, _, _, lines in emitted for line in lines)
        return Source(emitted[0][1], tuple(module.lines[line] for line in places), origins)


def _emitted(flat: Flat, function: str) -> tuple[int, str, list[int]] | None:
    """The line that a function is named for, the computation to show, and what in it is emitted."""
    name = function.removesuffix("_kernel")
    own = flat.instructions.get(f"%{name}") or flat.instructions.get(name)
    if own and own.name in flat.homes:
        line, callee = flat.lines[own.name], "".join(own.attributes.callees)
        if own.opcode != "fusion" or callee not in flat.spans:
            return line, flat.homes[own.name], [line]
        working = (flat.lines[at.name] for at in flat.bodies[callee] if at.opcode != "parameter")
        return line, callee, [flat.spans[callee].start, *working]
    if function in flat.spans:
        return flat.spans[function].start, function, [flat.spans[function].start]
    return None


def _headers(snapshot: Snapshot) -> set[str]:
    return {line.partition(" (")[0] for line in snapshot.lines if line[-1:] == "{"}


def _clones(old: Flat, new: Flat) -> dict[str, str]:
    """By a new name, the old instruction that computes the same from the same values."""
    classes: dict[object, int] = defaultdict(count().__next__)
    olds, twins = _classified(old, classes, {}), defaultdict(list)
    news = _classified(new, classes, olds)
    for name, value in olds.items():
        twins[value, _stem(name)].append(name)
    sources: dict[str, str] = {}
    # Readers come first: which of several twins a reader's original read settles which was cloned.
    for name, operands in reversed(new.operands.items()):
        if name not in olds and name not in sources:
            if not operands or name not in new.homes:
                continue
            if not (source := _choose(name, twins.get((news[name], _stem(name)), []), old, new)):
                continue
            sources[name] = source
        for operand, earlier in zip(operands, old.operands[sources.get(name, name)], strict=False):
            is_twin = operand in news and news[operand] == olds.get(earlier)
            is_elsewhere = new.homes.get(operand) != old.homes.get(earlier)
            if (
                operand not in olds
                and is_twin
                and is_elsewhere
                and _stem(operand) == _stem(earlier)
            ):
                sources.setdefault(operand, earlier)
    return sources


def _fused_results(old: Flat, new: Flat, clones: dict[str, str]) -> dict[str, str]:
    """By a new fusion, the instruction that computed its result, and so owned its buffer."""
    found = {}
    for name, each in new.instructions.items():
        if each.opcode == "fusion" and name not in old.instructions:
            for result in _under_bitcasts(new, new.standing_for.get(name, "")):
                source = clones.get(result, result)
                if source in old.homes and old.homes[source] == new.homes.get(name):
                    found[name] = source
    return found


def _under_bitcasts(flat: Flat, name: str) -> Iterator[str]:
    """An instruction, then what it is only a view of, as far as that lies in its computation."""
    seen = set()
    while name in flat.operands and name not in seen:
        yield name
        seen.add(name)
        operand = "".join(flat.operands[name][:1])
        if (
            flat.instructions[name].opcode != "bitcast"
            or flat.homes.get(operand) != flat.homes[name]
        ):
            return
        name = operand


def _classified(flat: Flat, classes: dict[object, int], known: dict[str, int]) -> dict[str, int]:
    """Instructions of one class do the same to operands of the same classes."""
    found: dict[str, int] = {}
    for name, operands in flat.operands.items():
        if name in known:
            found[name] = known[name]
        else:
            _, _, shape, opcode, arguments, _, attributes = flat.instructions[name]
            read = tuple(map(found.get, operands))
            found[name] = classes[shape, opcode, arguments, attributes.anonymous, read]
    return found


def _choose(name: str, twins: list[str], old: Flat, new: Flat) -> str:
    """An original that is gone, or else one with the clone's metadata, if there is only one."""
    metadata = new.instructions[name].attributes.metadata
    twins = [each for each in twins if old.homes.get(each) != new.homes[name]]
    gone = [each for each in twins if each not in new.instructions]
    if len(gone) != 1:
        alike = (at for at in gone or twins if old.instructions[at].attributes.metadata == metadata)
        gone = list(alike) if metadata else []
    return gone[0] if len(gone) == 1 else ""


def _stem(name: str) -> str:
    return name.partition(".")[0]
