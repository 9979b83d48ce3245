"""Everything worked out about one trace's snapshots, each thing once."""

from typing import NamedTuple

from ir_trace_widget.analysis.pairing.pair import pair_modules
from ir_trace_widget.analysis.pairing.result import Pairing
from ir_trace_widget.analysis.sequences import align
from ir_trace_widget.model.snapshot import Snapshot
from ir_trace_widget.model.statements import Module, Unit
from ir_trace_widget.model.steps import StepRecord
from ir_trace_widget.parser import Parser


class LineCounts(NamedTuple):
    inserted: int
    deleted: int


class Analyzer:
    def __init__(self) -> None:
        self.parser = Parser()
        self._pairings: dict[tuple[tuple[Unit, ...], tuple[Unit, ...]], Pairing] = {}
        self._line_counts: dict[tuple[Snapshot, Snapshot], LineCounts] = {}

    def pairing(self, before: Module, after: Module) -> Pairing:
        key = before.units, after.units
        if key not in self._pairings:
            self._pairings[key] = pair_modules(self.parser, before, after)
        return self._pairings[key]

    def snapshot_pairing(self, before: Snapshot, after: Snapshot) -> Pairing:
        return self.pairing(self.parser.module(before), self.parser.module(after))

    def step_pairing(self, step: StepRecord) -> Pairing:
        return self.snapshot_pairing(*step.compared)

    def line_counts(self, step: StepRecord) -> LineCounts:
        """What a plain line diff would count. It parses nothing."""
        before, after = key = step.compared
        if key not in self._line_counts:
            is_same = before.lines == after.lines
            common = len(before.lines if is_same else align(before.lines, after.lines).left)
            self._line_counts[key] = LineCounts(
                len(after.lines) - common, len(before.lines) - common
            )
        return self._line_counts[key]
