"""One run of one pass."""

from collections.abc import Iterable
from pathlib import Path
from typing import SupportsIndex

from ir_trace_widget.api.lookup import step_index
from ir_trace_widget.api.view import Scene, View
from ir_trace_widget.model.compiler import Lazy
from ir_trace_widget.model.snapshot import Snapshot
from ir_trace_widget.model.steps import Remark, Side, Status, StepRecord, check_side
from ir_trace_widget.report.table import Table
from ir_trace_widget.store import Store
from ir_trace_widget.support.files import PathLike

# Running a tool gives a trace, so that package imports this one.
_REPRODUCE = Lazy("ir_trace_widget.pipelines", "replaying.reproduce")


class Step(View):
    """A pass with its input and output. Get one from `Trace.step` or `Trace.steps`."""

    def __init__(self, store: Store, index: int) -> None:
        self._store, self._index = store, index

    @property
    def _record(self) -> StepRecord:
        return self._store.steps[self._index]

    @property
    def name(self) -> str:
        return self._record.name

    @property
    def number(self) -> int:
        """The number that the viewer shows: the dump's own, or else counted from 1."""
        return self._record.number

    @property
    def phase(self) -> str:
        return self._record.phase

    @property
    def program(self) -> str:
        """One of `Trace.programs`, or empty."""
        return self._record.program

    @property
    def scope(self) -> str:
        """The function that the pass ran on; empty for a whole module."""
        return self._record.scope

    @property
    def depth(self) -> int:
        """How many passes this one ran inside."""
        return self._record.depth

    @property
    def status(self) -> Status:
        return self._record.status

    @property
    def error(self) -> str:
        return self._record.error

    @property
    def warnings(self) -> tuple[str, ...]:
        return self._record.warnings

    @property
    def notes(self) -> tuple[str, ...]:
        return self._record.notes

    @property
    def remarks(self) -> tuple[Remark, ...]:
        """What the pass said that it did to lines of source, or why it did not."""
        return self._record.remarks

    @property
    def seconds(self) -> float | None:
        return self._record.seconds

    @property
    def before(self) -> Snapshot:
        return self._record.before

    @property
    def after(self) -> Snapshot:
        return self._record.after

    @property
    def missing(self) -> Side | None:
        """The side that the dump does not hold, if any. It is empty, and no change is claimed."""
        return self._record.missing

    @property
    def changed(self) -> bool:
        """Whether the text differs at all."""
        before, after = self._record.compared
        return before.lines != after.lines

    @property
    def inserted(self) -> int:
        """Lines added, as any diff tool would count them."""
        return self._store.analyzer.line_counts(self._record).inserted

    @property
    def deleted(self) -> int:
        return self._store.analyzer.line_counts(self._record).deleted

    def reproduce(
        self,
        folder: PathLike,
        *,
        tool: PathLike | None = None,
        args: str | Iterable[str] = (),
        passes: str | Iterable[str] = (),
    ) -> Path:
        """Write this pass's input and a script that runs the pass on it, and give the script.

        The command is tried first, and a warning says if it does not do what this step did.
        `tool`, `args` and `passes` are those of `ir_opt`, for where they cannot be worked out.
        """
        return Path(_REPRODUCE(self, folder, tool, args, passes))

    def _scene(self) -> Scene:
        return Scene(self._store, {"step": self.number})

    def _table(self) -> Table:
        return Table(f"{self._record.label}: {outcome_of(self)}", (), ())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Step) and (self._store, self._index) == (
            other._store,
            other._index,
        )

    def __hash__(self) -> int:
        return hash((self._store, self._index))

    def __repr__(self) -> str:
        return f"<Step {self._record.label}: {outcome_of(self)}>"


StepLike = Step | str | int
"""A step, its name or its number."""


def find_step(store: Store, step: StepLike, function: str | None = None) -> Step:
    if not isinstance(step, Step):
        return Step(store, step_index(store.steps, step, function))
    if step._store is store:
        return step
    # A result shows a copy of its trace.
    if any(each is step._record for each in store.steps[step._index : step._index + 1]):
        return Step(store, step._index)
    raise ValueError(f"step {step._record.label} belongs to another trace")


def check_line(step: Step, line: int, side: Side) -> None:
    check_side(side)
    if not isinstance(line, SupportsIndex):
        raise TypeError(f"line is a number, from 1, got {line!r}; to look for a text, use find")
    count = len(getattr(step, side).lines)
    if not 1 <= line <= count:
        raise ValueError(
            f"the {side} of step {step._record.label} has {count} lines, no line {line}"
        )


def steps_of(store: Store) -> list[Step]:
    return [Step(store, index) for index in range(len(store.steps))]


def record_of(step: Step) -> StepRecord:
    return step._record


def index_of(step: Step) -> int:
    return step._index


def outcome_of(step: Step) -> str:
    if step.status == "failed":
        return "failed"
    if step.missing:
        return f"no {step.missing} dumped"
    return f"+{step.inserted} -{step.deleted}" if step.changed else "no change"
