"""Everything worked out about one trace's snapshots."""

from collections.abc import Hashable
from functools import partial
from typing import NamedTuple

from ir_trace_widget.analysis.pairing.evidence import Origins
from ir_trace_widget.analysis.pairing.pair import match_and_link, pair_modules
from ir_trace_widget.analysis.pairing.result import NOTHING, Pairing
from ir_trace_widget.analysis.sequences import align
from ir_trace_widget.model.snapshot import Snapshot
from ir_trace_widget.model.statements import Module
from ir_trace_widget.model.steps import StepRecord
from ir_trace_widget.parser import Parser
from ir_trace_widget.support.memo import Recent

_KEPT_RUNS = 500_000


class LineCounts(NamedTuple):
    inserted: int
    deleted: int


class Analyzer:
    def __init__(self) -> None:
        self.parser = Parser()
        self._pairings: Recent[Hashable, Pairing] = Recent(
            _KEPT_RUNS, lambda pairing: 1 + len(pairing.runs) + len(pairing.links)
        )
        self._line_counts: dict[tuple[Snapshot, Snapshot], LineCounts] = {}

    def pairing(
        self, before: Module, after: Module, context: Module = NOTHING, origins: Origins = ()
    ) -> Pairing:
        key = before.units, after.units, context.units, origins
        matcher = partial(match_and_link, origins=origins)
        return self._pairings.get(key) or self._pairings.put(
            key, pair_modules(self.parser, before, after, matcher, context)
        )

    def forget(self) -> None:
        """Let go of what is held for single units. What syntaxes know of lines stays."""
        self._pairings.clear()
        self.parser.forget_statements()

    def step_pairing(self, step: StepRecord) -> Pairing:
        """By its own texts alone. The program's state also knows the functions that it inlined."""
        before, after = map(self.parser.module, step.compared)
        return self.pairing(before, after, origins=step.origins)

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
