"""What does the program hold, and how did a pass change that?"""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from ir_trace_widget.analysis.counts import (
    counted_units,
    delta,
    facts_of,
    histogram,
    outermost,
    output_count,
)
from ir_trace_widget.analysis.memory import Planners
from ir_trace_widget.api.lookup import function_key
from ir_trace_widget.api.memory import MemoryPlan, memory_of
from ir_trace_widget.api.step import Step, StepLike, find_step, index_of, record_of, steps_of
from ir_trace_widget.api.view import Scene, View, store_of
from ir_trace_widget.model.compiler import Facts
from ir_trace_widget.model.statements import Unit
from ir_trace_widget.report.stored import Json
from ir_trace_widget.report.table import Table
from ir_trace_widget.report.terminal import printable
from ir_trace_widget.store import Store
from ir_trace_widget.support.wording import counted


class Summary(View):
    """The program after a step. Get one from `Trace.summary`; `print` gives it all as text."""

    def __init__(self, first: Step, last: Step, function: str | None) -> None:
        self._first, self._last = first, last
        self._store = store_of(first)
        self._parser = parser = self._store.analyzer.parser
        if last == first:
            modules = list(map(parser.module, record_of(first).compared))
        else:
            # Steps that hold one function each add up to a program only in a range's diff.
            pairing = self._store.pairing(index_of(first), index_of(last))
            modules = [pairing.before, pairing.after]
        keys = modules[0].functions | modules[1].functions
        self._function = "" if function is None else function_key(keys, function)
        before, self._units = (counted_units(module, self._function) for module in modules)
        self._before = histogram(parser, before)
        self.histogram = histogram(parser, self._units)
        """How often each operation occurs, commonest first."""
        self.delta = delta(self._before, self.histogram)
        """By how much the step, or the range of steps, changed each of those counts."""
        self.node_count = sum(self.histogram.values())
        self.output_count = sum(output_count(parser, unit) for unit in outermost(self._units))

    @cached_property
    def plans(self) -> list[MemoryPlan]:
        """The memory plans, or none if there are no addresses yet."""
        if not Planners(self._parser, self._store.steps).memory_of(record_of(self._last)):
            return []
        plans = memory_of(self._store, self._last, None, "after", None)
        return [plan for plan in plans if self._function in ("", plan.function)]

    @property
    def rlx(self) -> Any:
        """What the compiler tells of the first function, such as its fusions, or None."""
        return next((each.value for each in self._facts.values()), None)

    @cached_property
    def _facts(self) -> dict[Unit, Facts]:
        steps = self._store.steps[: index_of(self._last) + 1]
        snapshots = [side for step in steps for side in step.compared]
        facts = facts_of(self._parser, snapshots)
        return {unit: each for unit, each in facts.items() if self._function in ("", unit.name)}

    def _scene(self) -> Scene:
        state: Json = {"step": self._first.number, "view": "summary", "function": self._function}
        return Scene(self._store, state | ({"to": self._last.number} if self._is_range else {}))

    @property
    def _is_range(self) -> bool:
        return self._first != self._last

    def _headline(self) -> str:
        side = "before" if self._last.missing == "after" else "after"
        subject = self._function or self._store.record.title
        where = f"{subject} {side} step {record_of(self._last).label}"
        # Assembly and kernels give results that no return names.
        outputs = f", {counted(self.output_count, 'output')}" if self.output_count else ""
        return f"{where}: {counted(self.node_count, 'node')}{outputs}"

    def _table(self) -> Table:
        rows = [
            (name, self.histogram.get(name, 0), f"{change:+}" if change else "")
            for name in self.histogram | self.delta
            for change in [self.delta.get(name)]
        ]
        caption = self._headline()
        if self.delta:
            earlier = counted(sum(self._before.values()), "node")
            start = f"step {record_of(self._first).label}" if self._is_range else "it"
            caption += f" ({earlier} before {start})"
        return Table(caption, ("operation", "count", "change"), rows)

    def _paragraphs(self) -> Iterator[str]:
        yield self._table().text()
        for unit, facts in self._facts.items():
            if facts.fingerprint:
                yield printable(f"Fingerprint of {unit.name}: {facts.fingerprint}")
            if peaks := facts.fusion_peaks:
                yield f"Fusion took the peak of live bytes from {peaks[0]:,} to {peaks[1]:,}."
            yield from (Table(*section[:3]).text() for section in facts.sections)
        yield from map(str, self.plans)

    def __str__(self) -> str:
        return "\n\n".join(self._paragraphs())

    def __repr__(self) -> str:
        return f"<Summary of {self._headline()}>"


def facts_in(summary: Summary) -> dict[Unit, Facts]:
    return summary._facts


def summary_of(
    store: Store, step: StepLike | None, to: StepLike | None, function: str | None
) -> Summary:
    if not store.steps:
        raise ValueError("there is nothing to summarise: the trace is empty")
    if step is None:
        step = steps_of(store)[-1 if to is None else 0]
    first = find_step(store, step, function)
    return Summary(first, first if to is None else find_step(store, to, function), function)
