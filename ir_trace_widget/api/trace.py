"""A pipeline's steps, and the questions that can be asked of them."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

from ir_trace_widget.api.checks import ATTACHMENT, Bisection, Checks, examine
from ir_trace_widget.api.diff import Diff, diff_of
from ir_trace_widget.api.graph import Flow, Graph, graph_of
from ir_trace_widget.api.history import Blame, History
from ir_trace_widget.api.lookup import program_key
from ir_trace_widget.api.memory import MemoryPlans, memory_of
from ir_trace_widget.api.search import Search
from ir_trace_widget.api.source import lines_from, locations_of
from ir_trace_widget.api.step import Step, StepLike, find_step, outcome_of, record_of, steps_of
from ir_trace_widget.api.summary import Summary, summary_of
from ir_trace_widget.api.timeline import Timeline, attach_timeline
from ir_trace_widget.api.view import Scene, View, chosen_ignore
from ir_trace_widget.graph.presentation import SvgGraphPresentation
from ir_trace_widget.model.language import Location
from ir_trace_widget.model.steps import Side, TraceRecord
from ir_trace_widget.readers.snapshots import from_named_texts
from ir_trace_widget.report.table import LazyRows, Table
from ir_trace_widget.store import Store
from ir_trace_widget.support.files import PathLike
from ir_trace_widget.support.wording import counted

if TYPE_CHECKING:
    from ir_trace_widget.testing.checking.arguments import Inputs
    from ir_trace_widget.testing.runners import Runner
    from ir_trace_widget.testing.tolerance import Tolerance

_traces: "WeakValueDictionary[Store, Trace]" = WeakValueDictionary()


class Trace(View):
    """The passes of one compilation. `Trace()` is an empty one, for `record` to fill."""

    def __init__(self, title: str = "Trace") -> None:
        self._hold(Store(TraceRecord(title, ())))

    def _hold(self, store: Store) -> None:
        self._store, _traces[store] = store, self

    @classmethod
    def from_snapshots(
        cls,
        snapshots: Iterable[tuple[str, str]],
        *,
        language: str | None = None,
        title: str = "Snapshots",
    ) -> "Trace":
        """From `(name, text)` pairs: first the input, then the program after each pass."""
        trace = cls()
        trace._hold(Store(from_named_texts(snapshots, language=language, title=title)))
        return trace

    @property
    def title(self) -> str:
        return self._store.record.title

    @property
    def warnings(self) -> tuple[str, ...]:
        """About the dump as a whole. Each step has its own too."""
        return self._store.record.warnings

    @property
    def notes(self) -> tuple[str, ...]:
        return self._store.record.notes

    @property
    def programs(self) -> list[str]:
        """The names of the programs in the dump, if it tells them apart."""
        return list(dict.fromkeys(step.program for step in self._store.steps if step.program))

    def program(self, name: str) -> "Trace":
        """One of `programs` as a trace of its own, by its name or an unambiguous part of that."""
        record, key = self._store.record, program_key(self.programs, name)
        steps = tuple(step for step in record.steps if step.program == key)
        return trace_of(Store(replace(record, title=key, steps=steps)))

    @property
    def steps(self) -> list[Step]:
        return steps_of(self._store)

    def step(self, step: StepLike) -> Step:
        """The step with this number or name."""
        return find_step(self._store, step)

    def diff(
        self, step: StepLike, to: StepLike | None = None, *, function: str | None = None
    ) -> Diff:
        """What a pass did, or what all the passes from `step` through `to` did together."""
        return diff_of(self._store, step, to, function)

    def find(self, query: str | re.Pattern[str], *, regex: bool = False) -> Search:
        """Count a text or a pattern after each pass, and find it in what the passes report."""
        return Search(self._store, query, regex=regex)

    def history(
        self,
        step: StepLike,
        line: int,
        side: Side = "after",
        *,
        ignore: Iterable[str] | None = None,
    ) -> History:
        """Follow the statement on a line. By default it ignores what the viewer does."""
        chosen = self.step(step)
        return History(chosen, line, side, chosen_ignore(record_of(chosen), ignore))

    def blame(
        self,
        step: StepLike,
        side: Side = "after",
        *,
        function: str | None = None,
        ignore: Iterable[str] | None = None,
    ) -> Blame:
        """For each line, the step that made it and the step that last changed it."""
        chosen = find_step(self._store, step, function)
        return Blame(chosen, side, function, chosen_ignore(record_of(chosen), ignore))

    def locations(self, step: StepLike, line: int, side: Side = "after") -> list[Location]:
        """Where in the source the statement on a line comes from, the innermost frame first."""
        return locations_of(self.step(step), line, side)

    def lines_from(
        self,
        step: StepLike,
        file: PathLike,
        line: int,
        side: Side = "after",
        *,
        inferred: bool = True,
    ) -> list[int]:
        """The lines of a snapshot that have a line of source among their frames.

        The end of the file's path will do. Without `inferred`, only printed locations count.
        """
        return lines_from(self.step(step), file, line, side, inferred=inferred)

    def record(
        self, name: str, ir: object, *, language: str | None = None, seconds: float | None = None
    ) -> Step:
        """Add `str(ir)` as the program after a pass. In an empty trace it is the input."""
        return Step(self._store, self._store.put_text(name, str(ir), language, seconds))

    def graph(
        self,
        step: StepLike,
        function: str | None = None,
        *,
        side: Side = "after",
        flow: Flow = "data",
        presentation: SvgGraphPresentation | None = None,
        rank_direction: str = "TB",
    ) -> Graph:
        """A function's graph: by default the pass's own function, else `main`, else the longest."""
        chosen = find_step(self._store, step, function)
        return graph_of(chosen, function, side, flow, presentation, rank_direction)

    def memory(
        self,
        step: StepLike | None = None,
        function: str | None = None,
        *,
        side: Side = "after",
        capacities: Mapping[str, int] | int | None = None,
    ) -> MemoryPlans:
        """The memory plans after a step, or else after the last that has addresses.

        `capacities` gives the bytes of each space, as in `{"Vec": 188_416}`, or one for all.
        """
        return memory_of(self._store, step, function, side, capacities)

    def summary(
        self,
        step: StepLike | None = None,
        to: StepLike | None = None,
        *,
        function: str | None = None,
    ) -> Summary:
        """Counts after a step, or the last, and their change over it or from it through `to`."""
        return summary_of(self._store, step, to, function)

    def check(
        self,
        runner: "Runner | Callable[..., Any]",
        inputs: "Inputs | None" = None,
        *,
        reference: StepLike | Callable[..., Any] | None = None,
        tolerance: "Tolerance | None" = None,
        iters: int = 20,
        timeout: float = 10.0,
        isolate: bool = True,
    ) -> Checks:
        """Run, judge and time the program after each pass. The trace keeps the results.

        `runner` comes from `ir_trace_widget.testing`, or is a `function(text, *inputs)`.
        `inputs` are values by name, buffers to draw, an operator or vectors; by default they are
        drawn for the function's signature. `reference` is a step or a function of the inputs; by
        default it is the vectors' outputs, or else the first snapshot that runs.
        Each snapshot runs in a process of its own unless `isolate` is off, with `timeout`
        seconds for each call.
        """
        options = {"tolerance": tolerance, "iters": iters, "timeout": timeout, "isolate": isolate}
        data = examine(self._store, runner, inputs, reference, **options, is_bisection=False)
        self._store.attach(ATTACHMENT, data)
        return Checks(self)

    def bisect(
        self,
        runner: "Runner | Callable[..., Any]",
        inputs: "Inputs | None" = None,
        *,
        reference: StepLike | Callable[..., Any] | None = None,
        tolerance: "Tolerance | None" = None,
        timeout: float = 10.0,
        isolate: bool = True,
    ) -> Bisection:
        """Find the first bad pass in about log n runs. The arguments are those of `check`.

        `runner` may be a predicate of the text: True for good, False for bad, None to skip.
        """
        options = {"tolerance": tolerance, "iters": 0, "timeout": timeout, "isolate": isolate}
        data = examine(self._store, runner, inputs, reference, **options, is_bisection=True)
        # A full check says more than a bisection does, so it stays.
        if self._store.record.attachments.get(ATTACHMENT, data)["bisection"]:
            self._store.attach(ATTACHMENT, data)
        return Bisection(self._store, data)

    def attach(self, timeline: Timeline) -> None:
        """Show a timeline in a tab of this trace, beside any that it already has."""
        attach_timeline(self._store, timeline)

    def _scene(self) -> Scene:
        return Scene(self._store, self._store.state)

    def _table(self) -> Table:
        rows = LazyRows(
            [step for step in self.steps if step.changed or step.status == "failed"],
            lambda step: (step.number, "  " * step.depth + record_of(step).title, outcome_of(step)),
        )
        caption = " ".join([self._headline() + ".", *self.warnings, *self.notes])
        return Table(caption, ("step", "pass", "lines"), rows)

    def _headline(self) -> str:
        steps = self.steps
        failed = sum(step.status == "failed" for step in steps)
        counts = f"{counted(len(steps), 'step')}, {sum(s.changed for s in steps):,} changed"
        return f"{self.title}: {counts}" + (f", {failed} failed" if failed else "")

    def __repr__(self) -> str:
        return f"<Trace {self._headline()}>"


def trace_of(store: Store) -> Trace:
    """The one that users hold, if they do."""
    trace = _traces.get(store)
    if trace is None:
        trace = Trace.__new__(Trace)
        trace._hold(store)
    return trace
