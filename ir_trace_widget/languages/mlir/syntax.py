"""The functions and statements of MLIR text."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ir_trace_widget.languages.mlir.lexing import (
    Extent,
    expand_aliases,
    find_extents,
    line_facts,
)
from ir_trace_widget.languages.mlir.locations import Locator
from ir_trace_widget.languages.mlir.scanner import Scanner, symbol_name, with_steady_identities
from ir_trace_widget.languages.mlir.scopes import bind
from ir_trace_widget.plugin import (
    NO_PARENT,
    TOP_LEVEL,
    Frames,
    Kind,
    Memo,
    Module,
    Piece,
    Statements,
    Syntax,
    Unit,
    UnreadableError,
    in_one_scope,
    statement_texts,
)

# Not `alloc(`. With the letters first, the search is several times as quick.
_LOCATION = re.compile(r"loc\((?<!\wloc\()")
_MODULE = re.compile(r'"?(?:builtin\.)?module\b')
_LONGEST_ALIAS = 100_000


class _Function(NamedTuple):
    piece: Piece
    path: str = ""
    """The symbols of the containers around it."""
    stand_in: str = ""
    """The opcode, if it only counts as a function because it holds values."""


@dataclass
class _Container:
    """An operation with regions that is not inside a function, such as a module."""

    start: int
    opcode: str
    symbol: str
    functions: list[_Function] = field(default_factory=list)
    defines_values: bool = False


class MlirSyntax(Syntax):
    def __init__(self) -> None:
        self._facts = Memo(line_facts)
        self._scanner = Scanner()
        self._forms = self._scanner.forms
        self._locator = Locator()

    def functions(self, lines: Sequence[str]) -> list[Piece]:
        """Keyed by symbol, with the enclosing modules' in front only where symbols repeat."""
        extents = find_extents(lines, self._facts)
        stops = _region_stops(extents, len(lines))
        stack = [_Container(0, TOP_LEVEL, "")]
        index = 0
        while index < len(lines):
            extent = extents.get(index) or Extent(index + 1, closes=False, opens=False)
            text = _text(lines, index, extent.stop)
            stack[-1].defines_values |= text.startswith("%")
            if extent.opens and not extent.closes:
                form, stop = self._forms[text], stops[index]
                symbol = symbol_name(text) or symbol_name(lines[stop - 1].strip())
                if form.kind == Kind.HEADER:
                    stack[-1].functions.append(_Function(Piece(symbol or form.opcode, index, stop)))
                    index = stop
                    continue
                stack.append(_Container(index, form.opcode, symbol))
            elif extent.closes and not extent.opens and len(stack) > 1:
                _close(stack, extent.stop)
            index = extent.stop
        while len(stack) > 1:
            _close(stack, len(lines))
        if stack[0].defines_values:
            return [Piece(TOP_LEVEL, 0, len(lines))]
        return _keyed(stack[0].functions)

    def resolve(self, lines: tuple[str, ...]) -> tuple[str, ...]:
        return expand_aliases(lines)

    def is_whole(self, lines: Sequence[str]) -> bool:
        return any(map(_MODULE.match, lines))

    def portable(self, module: Module, function: Unit, replaced: Unit | None) -> tuple[str, ...]:
        lines = expand_aliases(tuple(module.lines()), _LONGEST_ALIAS)
        return lines[module.start_of[function] :][: len(function.lines)]

    def parse(self, unit: Unit) -> Statements:
        lines = unit.resolved
        extents = find_extents(lines, self._facts)
        wrapped = {at for start, each in extents.items() for at in range(start + 1, each.stop)}
        starts = [index for index in range(len(lines) + 1) if index not in wrapped]
        texts = [text.strip() for text in statement_texts(lines, starts)]
        forms = [self._forms[text] for text in texts]
        if not unit.name:
            return in_one_scope(forms, starts, is_function=False)
        if sum(each.opens - each.closes for each in extents.values()):
            raise UnreadableError("braces do not match")
        own_extents = [extents.get(at) for at in starts[:-1]]
        candidates = {
            at: self._scanner.candidates(texts[at])
            for at, extent in enumerate(own_extents)
            if extent and extent.opens and forms[at].uses
        }
        forms, parents, reads = bind(
            with_steady_identities(forms), own_extents, candidates, unit.name == TOP_LEVEL
        )
        for form, parent in zip(forms, parents, strict=True):
            if form.kind == Kind.CLOSER and form.anchor and parent != NO_PARENT:
                # An operation with regions has its location after the last of them.
                forms[parent] = forms[parent]._replace(anchor=form.anchor)
        return Statements(forms, starts, parents, reads)

    def locations(self, module: Module, unit: Unit) -> Mapping[int, Frames]:
        if not _LOCATION.search("\n".join(unit.lines)):
            return {}
        return self._locator.locate(module, unit, find_extents(unit.lines, self._facts))


def _text(lines: Sequence[str], start: int, stop: int) -> str:
    return "\n".join(lines[start:stop]).strip()


def _region_stops(extents: dict[int, Extent], line_count: int) -> dict[int, int]:
    """Where each operation with regions ends. One that was cut off ends with the text."""
    stops, open_starts = {}, []
    for start, extent in extents.items():
        if extent.opens and not extent.closes:
            open_starts.append(start)
        elif extent.closes and not extent.opens and open_starts:
            stops[open_starts.pop()] = extent.stop
    return stops | dict.fromkeys(open_starts, line_count)


def _close(stack: list[_Container], stop: int) -> None:
    container = stack.pop()
    if container.defines_values:
        # Its functions may read those values, so the whole of it is one scope.
        name = container.symbol or container.opcode.removeprefix("builtin.")
        stack[-1].functions.append(
            _Function(Piece(name, container.start, stop), "", container.opcode)
        )
    else:
        prefix = f"{container.symbol}." if container.symbol and len(stack) > 1 else ""
        stack[-1].functions += [
            each._replace(path=prefix + each.path) for each in container.functions
        ]


def _keyed(functions: list[_Function]) -> list[Piece]:
    """A function keeps its symbol when an operation that merely exports it has that too."""
    true_names = {each.piece.name for each in functions if not each.stand_in}
    names = [
        f"{piece.name} ({stand_in})" if stand_in and piece.name in true_names else piece.name
        for piece, _, stand_in in functions
    ]
    repeats = Counter(names)
    return [
        each.piece._replace(name=each.path + name if repeats[name] > 1 else name)
        for each, name in zip(functions, names, strict=True)
    ]
