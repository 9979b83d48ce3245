"""Snapshots to units and statements, paying once for each distinct function."""

import re
from bisect import bisect_right
from collections import Counter
from dataclasses import replace
from operator import attrgetter

from ir_trace_widget.model.language import BLANK_FORM, Piece, Syntax, UnreadableError
from ir_trace_widget.model.snapshot import Snapshot
from ir_trace_widget.model.statements import (
    NO_PARENT,
    Form,
    Kind,
    Module,
    Statements,
    Unit,
    several_lines,
)
from ir_trace_widget.registry import language_named
from ir_trace_widget.support.memo import Memo, Recent

Lines = tuple[str, ...]

_KEPT_STATEMENTS = 200_000
_CALL = re.compile(r"(?<![\w.])[A-Za-z_][\w.]*(?=\()")


class PlainSyntax(Syntax):
    """Text of no known syntax: every line is a statement that defines and reads nothing."""

    def __init__(self) -> None:
        self._forms = Memo(self.scan)

    def parse(self, unit: Unit) -> Statements:
        count = len(unit.lines)
        forms = [self._forms[line] for line in unit.lines]
        return Statements(forms, list(range(count + 1)), [NO_PARENT] * count, [()] * count)

    def scan(self, line: str) -> Form:
        text = line.strip()
        if not text:
            return BLANK_FORM
        call = _CALL.search(text)
        return Form(Kind.TEXT, call[0] if call else "", text)


class Parser:
    """Holds what has been read of one trace."""

    def __init__(self) -> None:
        self._plain = PlainSyntax()
        self.syntaxes: Memo[str, Syntax] = Memo(self._create)
        self._units: dict[tuple[str, str, Lines, Lines | None, int], Unit] = {}
        self._modules: dict[Snapshot, Module] = {}
        self._continued: dict[Unit, list[range]] = {}
        self._statements: Recent[Unit, Statements] = Recent(
            _KEPT_STATEMENTS, lambda statements: len(statements.bare_forms)
        )

    def module(self, snapshot: Snapshot) -> Module:
        """Cut a snapshot at its functions, without reading their statements."""
        if snapshot not in self._modules:
            self._modules[snapshot] = self._cut(snapshot)
        return self._modules[snapshot]

    def statements(self, unit: Unit) -> Statements:
        return self._statements.get(unit) or self._statements.put(unit, self._parse(unit))

    def statement_start(self, unit: Unit, line: int) -> int:
        """History asks this of every unit on its way, which would not all stay parsed."""
        if unit not in self._continued:
            starts = self.statements(unit).starts
            self._continued[unit] = [range(*starts[at : at + 2]) for at in several_lines(starts)]
        spans = self._continued[unit]
        at = bisect_right(spans, line, key=attrgetter("start")) - 1
        return spans[at].start if at >= 0 and line in spans[at] else line

    def forget_statements(self) -> None:
        self._statements.clear()

    def _parse(self, unit: Unit) -> Statements:
        try:
            return self.syntaxes[unit.language].parse(unit)
        except UnreadableError as error:
            where = f"Function {unit.name}" if unit.name else "Text outside functions"
            problem = f"{where} does not parse ({error}), so it is compared line by line."
            return replace(self._plain.parse(unit), problem=problem)

    def plain_statements(self, unit: Unit) -> Statements:
        """One statement a line, for comparing with a unit that does not parse."""
        return self._plain.parse(unit)

    def _create(self, language: str) -> Syntax:
        create = language_named(language).parser
        return create() if create else self._plain

    def _cut(self, snapshot: Snapshot) -> Module:
        language = self.syntaxes[snapshot.language]
        lines = snapshot.lines
        resolved = language.resolve(lines)
        names: Counter[str] = Counter()
        repeats: Counter[Unit] = Counter()
        units = []
        for name, start, stop in _with_gaps(language.functions(lines), len(lines)):
            names[name] += 1
            key = f"{name}#{names[name]}" if name and names[name] > 1 else name
            own = lines[start:stop]
            spelled = own if resolved is lines else resolved[start:stop]
            unit = self._unit(key, snapshot.language, own, spelled, 0)
            # A unit stands for a place in a module, so equal gaps need units of their own.
            if repeat := repeats[unit]:
                units.append(self._unit(key, snapshot.language, own, spelled, repeat))
            else:
                units.append(unit)
            repeats[unit] += 1
        return Module(tuple(units))

    def _unit(self, name: str, language: str, lines: Lines, resolved: Lines, repeat: int) -> Unit:
        differing = None if resolved is lines or resolved == lines else resolved
        key = name, language, lines, differing, repeat
        return self._units.get(key) or self._units.setdefault(
            key, Unit(name, language, lines, differing or lines)
        )


def _with_gaps(functions: list[Piece], line_count: int) -> list[Piece]:
    pieces, position = [], 0
    for function in functions:
        if position < function.start:
            pieces.append(Piece("", position, function.start))
        pieces.append(function)
        position = function.stop
    if position < line_count:
        pieces.append(Piece("", position, line_count))
    return pieces
