"""Everything worked out about one trace's snapshots."""

from collections.abc import Hashable
from functools import partial
from typing import NamedTuple

from ir_trace_widget.analysis.changes import NAMES
from ir_trace_widget.analysis.pairing.evidence import Origins
from ir_trace_widget.analysis.pairing.pair import match_and_link, pair_modules, unchanged
from ir_trace_widget.analysis.pairing.result import NOTHING, Pairing
from ir_trace_widget.analysis.parts import projected
from ir_trace_widget.analysis.sequences import align
from ir_trace_widget.model.snapshot import Snapshot
from ir_trace_widget.model.statements import Module, Unit
from ir_trace_widget.model.steps import StepRecord
from ir_trace_widget.parser import Parser
from ir_trace_widget.support.memo import Recent

_KEPT_RUNS = 500_000

Units = tuple[Unit, ...]


class Task(NamedTuple):
    """All that a pairing depends on, in a form that another process can take."""

    before: Units
    after: Units
    context: Units = ()
    origins: Origins = ()
    is_respelled: bool = False
    shown: tuple[Units, Units] | None = None
    """The parts of the two that a step is shown with."""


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

    def pairing_for(self, task: Task) -> Pairing:
        before, after = Module(task.before), Module(task.after)
        if task.is_respelled:
            return unchanged(before, after, NAMES)
        pairing = self.pairing(before, after, Module(task.context), task.origins)
        return projected(pairing, *map(Module, task.shown)) if task.shown else pairing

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
