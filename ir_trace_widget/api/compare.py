"""Where do two compilations part?"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

from ir_trace_widget.analysis.changes import COSMETIC, ignored_changes, listed_names
from ir_trace_widget.analysis.divergence import Row, align_runs, diverges, end_the_same
from ir_trace_widget.api.diff import Diff, diff_of
from ir_trace_widget.api.loading import load
from ir_trace_widget.api.step import Step, record_of
from ir_trace_widget.api.trace import Trace
from ir_trace_widget.api.view import Scene, View, store_of
from ir_trace_widget.model.steps import StepRecord, TraceRecord
from ir_trace_widget.registry import language_named
from ir_trace_widget.report.table import Table
from ir_trace_widget.store import Store
from ir_trace_widget.support.files import PathLike

INPUT = "(input)"
_MAX_LISTED_STEPS = 20


@dataclass(frozen=True)
class AlignedStep:
    """One pass as both runs have it, or as only one does. Both are None for the input."""

    name: str
    number: int
    """As in run `a`. A pass that only `b` has is numbered after all of those."""
    a: Step | None
    b: Step | None
    _comparison: "Comparison" = field(repr=False, compare=False)
    _row: Row = field(repr=False, compare=False)

    @cached_property
    def diverges(self) -> bool:
        """Whether the two programs really differ after it, or only one run did any work."""
        return self._comparison._diverges(self._row)

    @property
    def diff(self) -> Diff:
        """From the program that run `a` has after this pass to the one that `b` has."""
        return diff_of(self._comparison._store, self.number)


class Comparison(View):
    """Two compilations, pass by pass. Get one from `compare`."""

    def __init__(self, a: Trace, b: Trace, ignored: int) -> None:
        self.a, self.b = a, b
        self._ignored = ignored
        self._left, self._right = store_of(a).record.steps, store_of(b).record.steps
        self.steps = self._aligned()

    def _aligned(self) -> list[AlignedStep]:
        left, right = self._left, self._right
        spare = max((step.number for step in left), default=0)
        steps = []
        for row in align_runs(left, right):
            old = None if row.left is None else Step(store_of(self.a), row.left)
            new = None if row.right is None else Step(store_of(self.b), row.right)
            spare += old is None
            name = old.name if old else new.name if new else ""
            steps.append(AlignedStep(name, old.number if old else spare, old, new, self, row))
        if (
            left
            and right
            and left[0].scope == right[0].scope
            and not (left[0].missing or right[0].missing)
        ):
            row = Row(None, None, left[0].before, right[0].before)
            number = min(step.number for step in left) - 1
            steps.insert(0, AlignedStep(INPUT, number, None, None, self, row))
        return steps

    @cached_property
    def first_divergence(self) -> AlignedStep | None:
        """The first pass to finish with a real difference, or None if there is none."""
        found = None
        for step in self.steps:
            # A pass is listed before the passes that it ran, one of which may be the cause.
            if found and _depth(step) <= _depth(found):
                break
            found = step if step.diverges else found
        return found

    def _diverges(self, row: Row) -> bool:
        return diverges(store_of(self.a).analyzer, self._left, self._right, row, self._ignored)

    @cached_property
    def _store(self) -> Store:
        record = TraceRecord(
            f"{self.a.title}: run A against run B"
            if self.a.title == self.b.title
            else f"{self.a.title} (A) against {self.b.title} (B)",
            tuple(map(self._step_record, self.steps)),
            warnings=self.a.warnings + self.b.warnings,
            notes=(self._verdict(),),
            attachments={"comparison": {"sides": ["Run A", "Run B"]}},
        )
        return Store(record, store_of(self.a).analyzer)

    def _step_record(self, step: AlignedStep) -> StepRecord:
        own, row = step.a or step.b, step._row
        only = self._only_in(step)
        failed = [each for each in (step.a, step.b) if each and each.status == "failed"]
        return replace(
            record_of(own) if own else self._left[0],
            name=f"{step.name} (only in {only})" if only else step.name,
            number=step.number,
            before=row.left_state,
            after=row.right_state,
            status="failed" if failed else "ok",
            error="\n".join(each.error for each in failed),
            warnings=(),
            notes=(),
            seconds=None,
            missing=None,
            # Each step compares two programs, so nothing can be followed from one to the next.
            chain=str(step.number),
        )

    def _only_in(self, step: AlignedStep) -> str:
        return "" if bool(step.a) == bool(step.b) else "AB"[step.a is None]

    def _verdict(self) -> str:
        found = self.first_divergence
        ignoring = f" (ignoring {', '.join(listed_names(self._ignored))})" if self._ignored else ""
        if not found:
            return f"The runs never diverge{ignoring}."
        own = found.a or found.b
        if not own:
            return f"The runs diverge from the start: their inputs differ{ignoring}.{self._ending}"
        only = self._only_in(found)
        cause = f", which only run {only} has" if only else ""
        return (
            f"The runs first diverge at step {record_of(own).label}{cause}{ignoring}.{self._ending}"
        )

    @cached_property
    def _ending(self) -> str:
        """What the verdict adds about a divergence that heals."""
        runs = self._left, self._right
        if not end_the_same(store_of(self.a).analyzer, *runs, self._ignored):
            return ""
        is_open = any(run[-1].missing == "after" for run in runs)
        ending = f" They end the same{', as far as their dumps go' if is_open else ''}."
        left, right = (Counter((step.name, step.scope) for step in run) for run in runs)
        threads = language_named(self._left[0].after.language).advice.threads
        if left == right and threads:
            ending += f" To rule out the order of threads, {threads}."
        return ending

    def _scene(self) -> Scene:
        first = {"step": self.first_divergence.number} if self.first_divergence else {}
        return Scene(self._store, {"ignore": listed_names(self._ignored), **first})

    def _table(self) -> Table:
        differing = [step for step in self.steps if step.diverges or self._only_in(step)]
        # Passes without effect must not crowd out those that diverge.
        ranked = sorted(range(len(differing)), key=lambda at: not differing[at].diverges)
        listed = [differing[at] for at in sorted(ranked[:_MAX_LISTED_STEPS])]
        rows = [
            (
                step.a.number if step.a else "-",
                step.b.number if step.b else "-",
                step.name,
                step.diff.account or "the outcomes differ" if step.diverges else "no effect",
            )
            for step in listed
        ]
        if rest := len(differing) - len(listed):
            rows.append(("", "", f"and {rest} more", ""))
        return Table(self._verdict(), ("A", "B", "pass", "difference"), rows)

    def __repr__(self) -> str:
        return f"<Comparison: {self._verdict()}>"


def _depth(step: AlignedStep) -> int:
    own = step.a or step.b
    return own.depth if own else 0


def compare(
    a: Trace | PathLike, b: Trace | PathLike, *, ignore: Iterable[str] | None = None
) -> Comparison:
    """Align two compilations. Formatting, names and debug information are ignored by default."""
    ignored = COSMETIC if ignore is None else ignored_changes(ignore)
    left, right = (each if isinstance(each, Trace) else load(each) for each in (a, b))
    return Comparison(left, right, ignored)
