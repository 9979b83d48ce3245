"""Where do two compilations part?"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count, groupby
from math import inf
from operator import itemgetter
from pathlib import Path

from ir_trace_widget.analysis.alignment import pair_programs
from ir_trace_widget.analysis.changes import COSMETIC, ignored_changes, listed_names
from ir_trace_widget.analysis.divergence import Finding, Omission, Row, RunPair
from ir_trace_widget.analysis.state import ProgramState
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
from ir_trace_widget.support.wording import first_few

_MAX_LISTED_STEPS = 20
_MAX_NAMED = 3
_OMISSIONS: dict[Omission, str] = {
    "input": "the input, which {lacks}",
    "outside": "what lies outside the functions, which {lacks}",
    "function": "function {names}, which {lacks}",
    "result": "the result of {names}, which {lacks}",
    "effect": "the work of {names}, which {lacks}",
    "additions": "what the last passes on functions added outside them",
    "inferred": "the result of {names}, which is only inferred from other dumps",
    "numbers": "what the numbered references in a function stand for, where it is printed alone",
}
_AHEAD = "These are the texts that the pass was given, which already differ."
_EXCUSES = {
    "numbers": "The two differ only in references that each dump numbers afresh.",
    "inferred": "One of the texts is inferred, and no printed one bears the difference out.",
    "effect": "The other run's log does not tell whether that run did the same.",
}


@dataclass(frozen=True)
class AlignedStep:
    """One pass as both runs have it, or as only one does. Both are None for input and output."""

    name: str
    number: int
    """As in run `a`. A row that has no number of its own there is numbered after all of those."""
    a: Step | None
    b: Step | None
    _comparison: "Comparison" = field(repr=False, compare=False)
    _pair: RunPair = field(repr=False, compare=False)
    _row: Row = field(repr=False, compare=False)

    @property
    def scope(self) -> str:
        """The function that either run's pass ran on; empty for a whole module."""
        return self._row.scope

    @property
    def diverges(self) -> bool:
        """Whether the two programs really differ at it, or only one run did any work."""
        return bool(_finding(self).cause)

    @property
    def diff(self) -> Diff:
        """From the program that run `a` has after this pass to the one that `b` has."""
        return diff_of(self._comparison._store, self.number)


class Comparison(View):
    """Two compilations, pass by pass. Get one from `compare`."""

    def __init__(self, a: Trace, b: Trace, ignored: int, names: tuple[str, str]) -> None:
        self.a, self.b = a, b
        self._ignored = ignored
        self._names = names
        left = store_of(a).program()
        # With one analyzer, equal functions of the two runs are one object.
        right = ProgramState(left.analyzer, store_of(b).record.steps)
        self._pairs = [RunPair(*logs, ignored) for logs in pair_programs(left, right)]

    @cached_property
    def steps(self) -> list[AlignedStep]:
        numbers = (
            [step.number for step in self._pairs[0].runs[0].state.steps] if self._pairs else []
        )
        free, spare = {*numbers}, count(max(numbers, default=0) + 1)
        steps: list[AlignedStep] = []
        for pair, row in _in_order(self._pairs):
            old = None if row.left is None else Step(store_of(self.a), row.left)
            new = None if row.right is None else Step(store_of(self.b), row.right)
            if old and old.number in free:
                free.remove(number := old.number)
            else:
                number = min(numbers) - 1 if row.moment == "input" and not steps else next(spare)
            name = own.name if (own := old or new) else f"({row.moment})"
            steps.append(AlignedStep(name, number, old, new, self, pair, row))
        return steps

    @cached_property
    def first_divergence(self) -> AlignedStep | None:
        """The first pass to finish with a real difference, or None if there is none."""
        firsts = (
            step for step in self.steps if step._pair.first and step._pair.first[0] == step._row
        )
        return next(firsts, None)

    @cached_property
    def uncompared(self) -> tuple[str, ...]:
        """What one log or both leave out, so that a difference in it would not be seen."""
        names: defaultdict[tuple[Omission, str], dict[str, None]] = defaultdict(dict)
        for pair in self._pairs:
            for each in pair.uncompared():
                names[each.what, each.runs][each.name] = None
        return tuple(
            _OMISSIONS[what].format(
                names=first_few(listed, _MAX_NAMED),
                lacks="neither log prints" if runs == "AB" else f"run {runs}'s log does not print",
            )
            for (what, runs), listed in names.items()
        )

    @cached_property
    def is_conclusive(self) -> bool:
        """False if the two logs print nothing that can be set side by side."""
        found = any(pair.has_compared for pair in self._pairs)
        return bool(self.first_divergence) or found

    @cached_property
    def _store(self) -> Store:
        a, b = self._names
        numbers = {pair: number for number, pair in enumerate(self._pairs)}
        rows = [
            [numbers[step._pair], _finding(step).left.extent, _finding(step).right.extent]
            for step in self.steps
        ]
        record = TraceRecord(
            f"{a}: run A against run B" if a == b else f"{a} (A) against {b} (B)",
            tuple(map(self._step_record, self.steps)),
            warnings=self.a.warnings + self.b.warnings,
            notes=(self._verdict(),),
            attachments={
                "comparison": {"sides": ["Run A", "Run B"], "names": [a, b], "rows": rows}
            },
        )
        return Store(record, store_of(self.a).analyzer)

    def _step_record(self, step: AlignedStep) -> StepRecord:
        own, finding, only = _record(step), _finding(step), _only_in(step)
        failed = [each for each in (step.a, step.b) if each and each.status == "failed"]
        excuses = [_EXCUSES[each.what] for each in finding.open if each.what in _EXCUSES]
        return StepRecord(
            f"{step.name} (only in {only})" if only else step.name,
            step.number,
            finding.left.snapshot(own.after.language),
            finding.right.snapshot(own.after.language),
            phase=own.phase,
            scope=step._row.scope,
            depth=step._pair.depth(step._row),
            status="failed" if failed else "ok",
            error="\n".join(each.error for each in failed),
            notes=(_AHEAD,) if finding.cause == "before" else tuple(excuses),
            # Each step compares two programs, so nothing can be followed from one to the next.
            chain=str(step.number),
            program=_record(step, is_first=True).program,
        )

    def _verdict(self) -> str:
        found = self.first_divergence
        ignoring = f" (ignoring {', '.join(listed_names(self._ignored))})" if self._ignored else ""
        if found:
            return f"{_parting(found)}{ignoring}.{self._ending}"
        if not self.uncompared and self.is_conclusive:
            return f"The runs never diverge{ignoring}."
        omitted = f" Not compared: {'; '.join(self.uncompared)}." if self.uncompared else ""
        if self.is_conclusive:
            return f"The runs never diverge in what both logs print{ignoring}.{omitted}"
        return f"The runs cannot be compared: their logs print no common point.{omitted}"

    @cached_property
    def _ending(self) -> str:
        """What the verdict adds about a divergence that heals."""
        if not all(pair.ending and pair.ending.is_same for pair in self._pairs):
            return ""
        runs = [run for pair in self._pairs for run in pair.runs]
        is_open = not all(run.is_seen_to_the_end for run in runs)
        healer = self._rejoining()
        again = f"agree again after step {healer.number} {healer.name}, and " if healer else ""
        ending = f" They {again}end the same{', as far as their dumps go' if is_open else ''}."
        steps = (store_of(each).record.steps for each in (self.a, self.b))
        left, right = (Counter((step.name, step.scope) for step in run) for run in steps)
        threads = language_named(_record(self.steps[0]).after.language).advice.threads
        if left == right and threads:
            ending += f" To rule out the order of threads, {threads}."
        return ending

    def _rejoining(self) -> AlignedStep | None:
        """The pass that follows the last difference, if both its results are printed."""
        *_, last = (step for step in self.steps if step.diverges)
        for step in self.steps[self.steps.index(last) + 1 :]:
            if step._pair is last._pair and step.scope in ("", last.scope):
                finding = _finding(step)
                is_seen = finding.is_compared and not (finding.is_inferred or finding.open)
                return step if is_seen and step.a and step.b else None
        return None

    def _scene(self) -> Scene:
        first = {"step": self.first_divergence.number} if self.first_divergence else {}
        return Scene(self._store, {"ignore": listed_names(self._ignored), **first})

    def _table(self) -> Table:
        differing = [step for step in self.steps if step.diverges or _only_in(step)]
        is_long = len(differing) > _MAX_LISTED_STEPS
        runs = _runs_alike(differing) if is_long else [[step] for step in differing]
        # Passes without effect must not crowd out those that diverge.
        ranked = sorted(range(len(runs)), key=lambda at: not runs[at][0].diverges)
        listed = [runs[at] for at in sorted(ranked[:_MAX_LISTED_STEPS])]
        rows = [
            (
                step.a.number if step.a else "-",
                step.b.number if step.b else "-",
                f"{step.name} on {step._row.scope}" if step._row.scope else step.name,
                _difference(step) + f", and likewise in the next {len(rest)}" * bool(rest),
            )
            for step, *rest in listed
        ]
        if unlisted := len(differing) - sum(map(len, listed)):
            rows.append(("", "", f"and {unlisted} more", ""))
        return Table(self._verdict(), ("A", "B", "pass", "difference"), rows)

    def _headline(self) -> str:
        return self._verdict()

    def __repr__(self) -> str:
        return f"<Comparison: {self._verdict()}>"


def _in_order(pairs: Sequence[RunPair]) -> list[tuple[RunPair, Row]]:
    """As run A took them, for a program may branch off another and end before that does."""
    placed = []
    for pair in pairs:
        last = [pair.first[0]] if pair.first and pair.first[0].moment == "output" else []
        place = pair.runs[0].first if pair.runs[0].steps else inf
        for row in pair.rows + last:
            place = max(place, row.left or 0)
            placed.append((place, pair, row))
    return [(pair, row) for _, pair, row in sorted(placed, key=itemgetter(0))]


def _finding(step: AlignedStep) -> Finding:
    return step._pair.finding(step._row)


def _record(step: AlignedStep, *, is_first: bool = False) -> StepRecord:
    """Its own, or for an input or an output that of its program's first step."""
    run = next(run for run in step._pair.runs if run.steps)
    own = step.a or step.b
    return record_of(own) if own and not is_first else run.steps[run.first]


def _only_in(step: AlignedStep) -> str:
    return "" if bool(step.a) == bool(step.b) else "AB"[step.a is None]


def _parting(step: AlignedStep) -> str:
    row, cause, only, own = step._row, _finding(step).cause, _only_in(step), _record(step)
    is_one = len(step._comparison._pairs) == 1
    program = _record(step, is_first=True)
    name = program.program or program.chain
    where = "" if is_one or not name else f" in {name}"
    if row.moment == "input":
        return f"The runs diverge from the start{where}: their inputs differ"
    if row.moment == "output":
        return f"The runs diverge{where}: they end differently, and the logs do not tell why"
    if cause == "program":
        return f"The runs diverge: only run {only} has {name or 'any pass'}"
    label = f"step {own.number} {own.name}" + f" on {row.scope}" * bool(row.scope) + where
    if cause == "before":
        return f"The runs first diverge ahead of {label}, where no printed pass answers for it"
    if cause == "function":
        return f"The runs first diverge at {label}: only run {only}'s log has that function"
    if cause == "texts" and step._pair.follows_unlisted(row):
        return f"The runs first diverge at {label}, or at a pass ahead of it that a log leaves out"
    if row.rest:
        rest = sorted(each or "what lies outside the functions" for each in row.rest)
        names = first_few(rest, _MAX_NAMED)
        return f"The runs first diverge at {label}, which only in run {only} changes {names}"
    return f"The runs first diverge at {label}" + f", which only run {only} has" * bool(only)


def _difference(step: AlignedStep) -> str:
    finding = _finding(step)
    if not finding.cause:
        return "not compared" if finding.open else "no effect"
    fallback = "the outcomes differ" if finding.cause == "outcome" else f"only in {_only_in(step)}"
    return step.diff.account or fallback


def _runs_alike(steps: list[AlignedStep]) -> list[list[AlignedStep]]:
    """What matters is where the difference changes. Each costs a diff, so this stops early."""
    runs, diverging = [], 0
    for _, run in groupby(steps, lambda step: (step._pair, step._row.scope, _difference(step))):
        runs.append(list(run))
        diverging += runs[-1][0].diverges
        if diverging == _MAX_LISTED_STEPS:
            break
    return runs


def compare(
    a: Trace | PathLike, b: Trace | PathLike, *, ignore: Iterable[str] | None = None
) -> Comparison:
    """Align two compilations. Formatting, names and debug information are ignored by default."""
    left, right = (each if isinstance(each, Trace) else load(each) for each in (a, b))
    return compare_named(
        left, right, [each for each in (a, b) if not isinstance(each, Trace)], ignore
    )


def compare_named(
    a: Trace, b: Trace, paths: Sequence[PathLike], ignore: Iterable[str] | None
) -> Comparison:
    """Two runs often share a title, so each goes by as much of its path as tells them apart."""
    ignored = COSMETIC if ignore is None else ignored_changes(ignore)
    if len(paths) < 2:
        return Comparison(a, b, ignored, (a.title, b.title))
    left, right = (Path(each).absolute().parts for each in paths)
    lengths = range(1, max(len(left), len(right)) + 1)
    length = next((at for at in lengths if left[-at:] != right[-at:]), 1)
    return Comparison(a, b, ignored, ("/".join(left[-length:]), "/".join(right[-length:])))
