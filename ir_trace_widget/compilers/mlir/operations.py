"""The operations that a pass can run on: those in a dump, and those seen so far in a log."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

from ir_trace_widget.compilers.mlir.dumps import Dump
from ir_trace_widget.languages.mlir.scanner import Scanner, is_function_opcode, symbol_name
from ir_trace_widget.plugin import Kind, Memo, Snapshot

_MAX_DEPTH = 16


class Key(NamedTuple):
    """What stays the same when a pass lowers `func.func @f` to `llvm.func @f`."""

    is_function: bool
    name: str
    """The symbol, else the opcode."""
    is_symbol: bool = False


@dataclass(eq=False)
class Outline:
    key: Key
    opcode: str
    start: int
    stop: int
    indent: str
    children: "list[Outline]" = field(default_factory=list)
    defines_values: bool = False

    @cached_property
    def child_keys(self) -> frozenset[Key]:
        return frozenset(child.key for child in self.children)

    def walk(self) -> "Iterator[Outline]":
        yield self
        for child in self.children:
            yield from child.walk()


class Outliner:
    def __init__(self) -> None:
        self._forms = Scanner().forms
        self._keys = Memo(self._identify)
        self.outlines: Memo[Snapshot, Outline] = Memo(lambda snapshot: self.scan(snapshot.lines))

    def scan(self, lines: Sequence[str]) -> Outline:
        """The one operation that a dump holds between its aliases."""
        # An alias may take several lines.
        starts = (at for at, line in enumerate(lines) if line and line[0] not in "#! ]>")
        start = next(starts, None)
        if start is None:
            return Outline(Key(False, ""), "", len(lines), len(lines), "")
        return self._operation(lines, start, _stop(lines, start, len(lines), ""), "")

    def _operation(self, lines: Sequence[str], start: int, stop: int, indent: str) -> Outline:
        key, opcode = self._keys[lines[start], lines[stop - 1]]
        outline = Outline(key, opcode, start, stop, indent)
        if key.is_function or len(indent) > 2 * _MAX_DEPTH:
            return outline
        inner, index = indent + "  ", start + 1
        while index < stop - 1:
            line, end = lines[index], index + 1
            first = line[len(inner) : len(inner) + 1]
            if line.startswith(inner) and first not in " ^}/":
                end = _stop(lines, index, stop - 1, inner)
                if first == "%":
                    outline.defines_values = True
                elif end > index + 1 or is_function_opcode(line.lstrip().partition(" ")[0]):
                    outline.children.append(self._operation(lines, index, end, inner))
            index = end
        if outline.defines_values and opcode != "module":
            # The others are its loops and branches.
            outline.children = [each for each in outline.children if each.key.is_symbol]
        return outline

    def _identify(self, ends: tuple[str, str]) -> tuple[Key, str]:
        first, last = ends[0].strip(), ends[1].strip()
        form = self._forms[first]
        opcode = form.opcode.removeprefix("builtin.")
        is_function = form.kind == Kind.HEADER or is_function_opcode(opcode)
        symbol = symbol_name(first) or symbol_name(last)
        return Key(is_function, symbol or opcode, bool(symbol)), opcode


def _stop(lines: Sequence[str], start: int, limit: int, indent: str) -> int:
    if not lines[start].endswith(("{", "(", ",")):
        return start + 1
    closer = indent + "}"
    for index in range(start + 1, limit):
        if lines[index].startswith(closer) and not lines[index].endswith("{"):
            return index + 1
    return limit


_SHORTLIST = 8
_COMPARED_LINES = 2000
_WORD = re.compile(r"(?<![%^\w])\w[\w.]*")
_JUST_RAN_PENALTY = 0.3
_HAS_RUN_PENALTY = 0.05


@dataclass(eq=False)
class Operation:
    """A module or a function, and the last dump that showed it."""

    snapshot: Snapshot
    outline: Outline
    parent: "Operation | None" = None
    children: "list[Operation]" = field(default_factory=list)
    """One for each of the outline's children, though perhaps from a later dump."""
    is_outdated: bool = False
    """Whether something inside it has been printed since."""
    passes: set[str] = field(default_factory=set)
    last_pass: str = ""

    def walk(self) -> "Iterator[Operation]":
        yield self
        for child in self.children:
            yield from child.walk()

    def lineage(self) -> "Iterator[Operation]":
        operation: Operation | None = self
        while operation:
            yield operation
            operation = operation.parent


def similarity(left: Sequence[str], right: Sequence[str]) -> float:
    """The share of words that two texts have in common, value names apart."""
    first, second = (_words(tuple(each[:_COMPARED_LINES])) for each in (left, right))
    return len(first & second) / (len(first | second) or 1)


@lru_cache(maxsize=4 * _SHORTLIST)
def _words(lines: tuple[str, ...]) -> frozenset[str]:
    return frozenset(_WORD.findall("\n".join(lines)))


def shared_children(left: Outline, right: Outline) -> float:
    shared = len(left.child_keys & right.child_keys)
    total = len(left.child_keys) + len(right.child_keys) - shared
    return shared / total if total else 1.0


class Operations:
    """By key, the least recently printed first."""

    def __init__(self) -> None:
        self._by_key: defaultdict[Key, dict[Operation, None]] = defaultdict(dict)

    def add(self, operation: Operation) -> None:
        for each in operation.walk():
            self._by_key[each.outline.key][each] = None

    def remove(self, operation: Operation) -> None:
        for each in operation.walk():
            self._by_key[each.outline.key].pop(each, None)

    def with_key(self, key: Key) -> list[Operation]:
        """If there are many, those printed last and those whose turn comes next."""
        known = self._by_key[key]
        ends = [*islice(reversed(known), _SHORTLIST)], [*islice(known, _SHORTLIST)]
        return list(dict.fromkeys([*ends[0][:1], *ends[1], *ends[0]]))

    def find(self, dump: Dump, outline: Outline) -> tuple[Operation | None, bool]:
        """The operation that a dump shows, and whether that had to be guessed from its text."""
        candidates = self.with_key(outline.key)
        if not outline.key.is_function:
            candidates = self._containers(dump, outline, candidates)
        if len(candidates) > 1 and dump.folder:
            candidates = [each for each in candidates if _lies_in(each, dump.folder)] or candidates
        if len(candidates) <= 1:
            return next(iter(candidates), None), False

        def score(candidate: Operation) -> float:
            own = candidate.snapshot.lines[candidate.outline.start : candidate.outline.stop]
            return (
                similarity(own, dump.snapshot.lines[outline.start :])
                - _JUST_RAN_PENALTY * (dump.name == candidate.last_pass)
                - _HAS_RUN_PENALTY * (dump.name in candidate.passes)
            )

        return max(candidates, key=score), True

    def _containers(self, dump: Dump, outline: Outline, known: list[Operation]) -> list[Operation]:
        """Modules often have no name, or the same one, so they are told by what they hold."""
        for child in outline.children[:_SHORTLIST]:
            parents = (each.parent for each in self.with_key(child.key))
            known += [each for each in parents if each and each.outline.key == outline.key]
        known = [each for each in dict.fromkeys(known) if not (dump.anchor and each.parent)]
        shares = [shared_children(outline, each.outline) for each in known]
        if best := max(shares, default=0.0):
            return [each for each, share in zip(known, shares, strict=True) if share == best]
        # One pass may replace all that a module holds. Another program starts the passes over.
        if len(known) == 1 and outline.key not in outline.child_keys:
            return known if outline.key.is_symbol or dump.name not in known[0].passes else []
        return []


def _lies_in(operation: Operation, folder: str) -> bool:
    return bool(operation.parent and folder.endswith(f"_{operation.parent.outline.key.name}"))
