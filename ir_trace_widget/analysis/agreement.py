"""Whether two sights of a program agree, however each was printed."""

import re
from collections.abc import Iterator, Set
from typing import Literal, NamedTuple

from ir_trace_widget.analysis.analyzer import Analyzer
from ir_trace_widget.analysis.changes import DEBUG, FORMAT
from ir_trace_widget.analysis.pairing.result import Pairing, Run
from ir_trace_widget.analysis.sightings import OUTSIDE, Sight
from ir_trace_widget.model.snapshot import Snapshot
from ir_trace_widget.model.statements import Kind, Module, Unit
from ir_trace_widget.registry import language_named

Agreement = Literal["same", "renumbered", "different"]


class Judge(NamedTuple):
    analyzer: Analyzer
    ignored: int

    def agreement(self, left: Sight, right: Sight, subjects: Set[str]) -> Agreement:
        if left.module is right.module:
            return "same"
        is_alike = left.extent == right.extent and left.is_printed and right.is_printed
        are_dumps = bool(left.text and right.text)
        has_tables = are_dumps and left.extent == right.extent == "whole"
        # Whatever else two dumps of the same functions hold was printed by both.
        if not (is_alike and are_dumps and subjects >= left.subjects | right.subjects):
            left, right = left.of(subjects), right.of(subjects)
        pairing = self.analyzer.pairing(left.module, right.module)
        if not self._differs(pairing):
            return "same"
        units = left.module.units + right.module.units
        if has_tables or not all(language_named(unit.language).renumbered for unit in units):
            return "different"
        # Debug information takes its numbers from the same count as all else.
        if is_alike and not any(run.changes & DEBUG for run in pairing.runs):
            return "different"
        olds, news = (
            Module(tuple(_numbered_afresh(self.analyzer, unit) for unit in each.module.units))
            for each in (left, right)
        )
        return "different" if self._differs(self.analyzer.pairing(olds, news)) else "renumbered"

    def changes_outside(self, left: Sight, right: Sight) -> list[Run]:
        """Outside the functions, and apart from aliases, which come and go with their uses."""
        pairing = self.analyzer.pairing(left.of({OUTSIDE}).module, right.of({OUTSIDE}).module)
        return [run for run in self._changed(pairing) if not self._is_alias(pairing, run)]

    def _differs(self, pairing: Pairing) -> bool:
        """An alias that only one text defines is format: its uses are compared spelled out."""
        return any(
            run.is_paired or not self.ignored & FORMAT or not self._is_alias(pairing, run)
            for run in self._changed(pairing)
        )

    def _changed(self, pairing: Pairing) -> Iterator[Run]:
        return (run for run in pairing.runs if run.changes & ~self.ignored)

    def _is_alias(self, pairing: Pairing, run: Run) -> bool:
        module, own = (pairing.before, run) if run.before_count else (pairing.after, run.mirrored())
        for line in range(own.before, own.before + own.before_count):
            unit, offset = module.locate(line)
            statements = self.analyzer.parser.statements(unit)
            form = statements.forms[statements.at_line(offset)]
            if unit.name or form.kind != Kind.DEFINITION or not form.defs:
                return False
        return True


def _numbered_afresh(analyzer: Analyzer, unit: Unit) -> Unit:
    """A function with its references numbered in order of use, so that equal ones stay equal."""
    parser, pattern = analyzer.parser, re.compile(language_named(unit.language).renumbered)
    alone = parser.module(Snapshot(unit.lines, unit.language)).units if unit.name else ()
    if len(alone) != 1:
        return unit
    forms = (form for form in parser.statements(alone[0]).forms if form.kind != Kind.DEBUG)
    used = dict.fromkeys(found for form in forms for found in pattern.findall(form.operation))
    numbers = {reference: str(number) for number, reference in enumerate(used, 1)}
    lines = (
        pattern.sub(lambda found: re.sub(r"\d+", numbers.get(found[0], "0"), found[0]), line)
        for line in unit.lines
    )
    return parser.module(Snapshot(tuple(lines), unit.language)).units[0]
