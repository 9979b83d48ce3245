"""Whether two compilations agree in all that both logs print, and what they leave open."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import dataclass
from functools import cache, cached_property
from math import inf
from typing import Literal, NamedTuple

from ir_trace_widget.analysis.agreement import Judge
from ir_trace_widget.analysis.alignment import align_steps
from ir_trace_widget.analysis.changes import DEBUG, FORMAT, TYPES
from ir_trace_widget.analysis.endings import Ending
from ir_trace_widget.analysis.sightings import NO_SIGHT, OUTSIDE, Log, Sight
from ir_trace_widget.model.steps import Side, StepRecord

Moment = Literal["input", "pass", "output"]
Cause = Literal["", "texts", "before", "outcome", "pass", "function", "program"]
"""What differs: the texts at a row, those ahead of its pass, or whether that failed. Otherwise,
what only one run has."""
Omission = Literal[
    "input", "result", "effect", "function", "outside", "additions", "numbers", "inferred"
]
_ANNOTATIONS = FORMAT | DEBUG | TYPES


class Open(NamedTuple):
    """Something that could not be compared."""

    what: Omission
    runs: str = ""
    """Those whose log lacks it: `A`, `B` or `AB`."""
    name: str = ""
    """The step or the function."""


@dataclass(frozen=True)
class Row:
    """One pass in both runs or in one, or the two programs at either end."""

    moment: Moment
    left: int | None = None
    right: int | None = None
    scope: str = ""
    rest: frozenset[str] = frozenset()
    """For a module pass: what it changed that the other run took no such pass on."""


class Finding(NamedTuple):
    left: Sight
    right: Sight
    cause: Cause = ""
    is_compared: bool = False
    open: tuple[Open, ...] = ()
    is_inferred: bool = False
    """Whether it rests on a text that was put together from other dumps, which may be off."""


class RunPair:
    """One program in both runs. If only one has it, the other has no steps."""

    def __init__(self, left: Log, right: Log, ignored: int) -> None:
        self.runs, self._judge = (left, right), Judge(left.state.analyzer, ignored)
        self._aligned, self._shuffled = align_steps(left, right)
        self._inputs = [run.input() if run.steps else None for run in self.runs]
        # What a branch starts from has been compared where it was made.
        self._is_branch = all(run.steps and run.is_fork for run in self.runs)
        self.rows = list(self._rows())
        self._places = {row: place for place, row in enumerate(self.rows)}
        self._found = cache(self._finding)

    def _rows(self) -> Iterator[Row]:
        if all(self._inputs) and not self._is_branch:
            yield Row("input")
        covered: defaultdict[tuple[int, int], set[str]] = defaultdict(set)
        rows = [Row("pass", *pair, self._scope(*pair)) for pair in self._aligned]
        last = {key: row for row in rows for key in self._module_passes(row)}
        for row in rows:
            yield row
            for key in self._module_passes(row):
                covered[key].add(row.scope)
                side, index = key
                if last[key] is row and (rest := self._really_changed(side, index) - covered[key]):
                    left, right = (None, index) if side else (index, None)
                    yield Row("pass", left, right, rest=frozenset(rest))

    def _steps(self, left: int | None, right: int | None) -> list[tuple[int, int, StepRecord]]:
        places = ((side, at) for side, at in enumerate((left, right)) if at is not None)
        return [(side, at, self.runs[side].steps[at]) for side, at in places]

    def _scope(self, left: int | None, right: int | None) -> str:
        return max(step.scope for *_, step in self._steps(left, right))

    def _module_passes(self, row: Row) -> list[tuple[int, int]]:
        """The one that a function's pass is aligned with, if any."""
        steps = self._steps(row.left, row.right) if row.scope else []
        return [(side, at) for side, at, step in steps if not step.scope]

    def _really_changed(self, side: int, index: int) -> set[str]:
        run = self.runs[side]
        before, after = run.sight(index, "before"), run.sight(index, "after")
        if not before or not after:
            return set()
        names = run.changed(index) - {OUTSIDE}
        changed = {at for at in names if self._judge.agreement(before, after, {at}) == "different"}
        # A log of lone functions does not tell what its passes did outside them.
        is_outside = self.runs[1 - side].wholes and self._judge.changes_outside(before, after)
        return changed | {OUTSIDE} if is_outside else changed

    @cached_property
    def first(self) -> tuple[Row, Finding] | None:
        """The first row to finish with a real difference."""
        found: tuple[Row, Finding] | None = None
        # By scope, differences between inferred texts. They count once printed ones bear them out.
        suspects: dict[str, tuple[Row, Finding]] = {}
        for row in self.rows:
            # A pass is listed before the passes that it ran, one of which may be the cause.
            if found and (found[1].cause == "before" or self.depth(row) <= self.depth(found[0])):
                return found
            ahead, own = self._ahead(row), self._found(row)
            for finding in filter(None, (ahead, own)):
                related = [at for at in suspects if not row.scope or at in ("", row.scope)]
                if finding.cause and (found or not finding.is_inferred):
                    is_borne_out = related and not found and finding.cause in ("texts", "before")
                    found = suspects[related[0]] if is_borne_out else (row, finding)
                    break
                steps = self._steps(row.left, row.right) if finding.cause else ()
                if any(self._has_effect(self.runs[side], at) for side, at, _ in steps):
                    suspects.setdefault(row.scope, (row, finding))
                if finding.is_compared and not finding.is_inferred:
                    for scope in related if finding.left.extent != "fragment" else ():
                        del suspects[scope]
            if found and found[0] is not row and self.depth(row) <= self.depth(found[0]):
                return found
        if not found and (end := self.ending) and (end.differs or (suspects and not end.is_same)):
            subjects = end.subjects | {*[OUTSIDE] * end.is_outside_stale}
            finding = Finding(end.left.of(subjects), end.right.of(subjects), "texts")
            return next(iter(suspects.values()), (Row("output"), finding))
        return found

    def finding(self, row: Row) -> Finding:
        if self.first and self.first[0] == row:
            return self.first[1]
        finding = self._found(row)
        is_early = not self.first or self._places[row] < self._places.get(self.first[0], inf)
        if finding.cause and finding.is_inferred and is_early:
            title = self._steps(row.left, row.right)[0][2].title
            return finding._replace(cause="", open=(Open("inferred", "", title),))
        return finding

    def follows_unlisted(self, row: Row) -> bool:
        steps = self._steps(row.left, row.right)
        return any(self.runs[side].hides_passes_ahead(at) for side, at, _ in steps)

    def depth(self, row: Row) -> int:
        return next((step.depth for *_, step in self._steps(row.left, row.right)), 0)

    def _finding(self, row: Row) -> Finding:
        if row.moment == "input":
            return self._input()
        if row.left is None or row.right is None:
            return self._lone(row)
        steps = self._steps(row.left, row.right)
        finding = self._at(row, "after")
        if not finding:
            shown = [self.runs[side].latest_sight(at) or NO_SIGHT for side, at, _ in steps]
            lacking = "".join("AB"[side] for side, _, step in steps if step.missing == "after")
            omitted = [Open("result", lacking, steps[0][2].title)] if lacking else []
            finding = Finding(*self._common(row, *shown), open=tuple(omitted))
        finding = (
            finding if finding.cause and not finding.is_inferred else self._unshown(row) or finding
        )
        is_split = len({step.status for *_, step in steps}) > 1
        return finding._replace(cause="outcome") if is_split else finding

    def _unshown(self, row: Row) -> Finding | None:
        ours, theirs = (
            self.runs[side].unshown(at) for side, at, _ in self._steps(row.left, row.right)
        )
        for left, right in zip(ours, theirs, strict=False) if len(ours) == len(theirs) else ():
            if (finding := self._judged(left, right, left.subjects | right.subjects)).cause:
                return finding
        return None

    def _input(self) -> Finding:
        left, right = (sight or NO_SIGHT for sight in self._inputs)
        if OUTSIDE in self._shuffled:
            return Finding(left, right)
        if left.extent != right.extent or (
            self._shuffled & left.subjects and left.extent != "whole"
        ):
            subjects = (left.subjects & right.subjects) - self._shuffled
            return self._judged(left, right, subjects, is_cut=True)
        if left.extent == "whole":
            return self._judged(left, right, left.subjects | right.subjects)
        # A function's input may go unprinted in one log, which shows it later.
        late = (self.runs[0].functions - left.subjects) | (self.runs[1].functions - right.subjects)
        return self._judged(left, right, (left.subjects | right.subjects) - late, is_cut=True)

    def _ahead(self, row: Row) -> Finding | None:
        """Of what the pass was given. It counts only where no row before it differs."""
        is_paired = row.left is not None and row.right is not None
        is_given = self._is_branch and row == self.rows[0]
        finding = self._at(row, "before") if is_paired and not is_given else None
        return finding._replace(cause="before") if finding and finding.cause else finding

    def _at(self, row: Row, side: Side) -> Finding | None:
        """Of a pass that both runs have. None if one of the logs does not show that side."""
        steps = self._steps(row.left, row.right)
        left, right = (self.runs[run].sight(at, side) for run, at, _ in steps)
        if not left or not right or (left.extent == "fragment") != (right.extent == "fragment"):
            return None
        inferred = [step for *_, step in steps if side in step.inferred]
        if side == "before" and inferred:
            return None
        if len(inferred) == 1 and inferred[0].shared:
            return Finding(*self._common(row, left, right))
        subjects = left.subjects | right.subjects
        is_cut = left.extent != right.extent or steps[0][2].scope != steps[1][2].scope
        if is_cut:
            subjects = self._ran_on(row, left, right) | self._first_seen_outside(row, left, right)
        elif row.scope and left.extent == "whole":
            # The passes on other functions may come in another order.
            touched = (self.runs[run].changed(at) | self.runs[run].news(at) for run, at, _ in steps)
            subjects = {row.scope}.union(*touched) if row.scope in subjects else subjects
        # The texts may be of different moments, between which an analysis ran.
        late = {
            self.runs[run].hides_analyses(at) and step.inferred == ("after",)
            for run, at, step in steps
        }
        is_skewed = len(late) > 1
        finding = self._judged(left, right, subjects, is_cut=is_cut, is_skewed=is_skewed)
        finding = finding._replace(is_inferred=not self._is_firm(row, left, right))
        if not all(step.whole for *_, step in steps):
            return finding
        # Of a loop pass, only the loop is printed.
        left, right = (self.runs[run].sight(at, side, as_shown=True) for run, at, _ in steps)
        loops = left and right and self._judged(left, right, subjects)
        return loops._replace(is_inferred=bool(inferred)) if loops and loops.cause else finding

    def _is_firm(self, row: Row, *sights: Sight) -> bool:
        """An inferred text with no note is a printed one as it stood."""
        steps = self._steps(row.left, row.right)
        idle = [len(step.inferred) == 2 for *_, step in steps]
        if idle.count(True) == 1:
            # One log says that the pass changed nothing, and the other that it did.
            side, index, step = steps[idle.index(False)]
            is_sure = self.runs[side].names_idle_passes or not step.notes
            if is_sure and self._has_effect(self.runs[side], index):
                return True
        return all(
            sight.is_printed or not (step.notes or step.whole or is_idle)
            for sight, (*_, step), is_idle in zip(sights, steps, idle, strict=True)
        )

    def _ran_on(self, row: Row, left: Sight, right: Sight) -> set[str]:
        parts = [sight.subjects for sight in (left, right) if sight.extent != "whole"]
        return set().union(*parts) or {row.scope}

    def _first_seen_outside(self, row: Row, left: Sight, right: Sight) -> set[str]:
        """Where a module pass meets a function's, what is new outside and is not their work."""
        steps = [(self.runs[side], at) for side, at, _ in self._steps(row.left, row.right)]
        is_new = any(OUTSIDE in run.news(at) for run, at in steps)
        is_kept = not any(OUTSIDE in run.changed(at) for run, at in steps)
        is_seen = left.extent == right.extent == "whole" and is_new and is_kept
        return {OUTSIDE} if is_seen and self._judge.changes_outside(left, right) else set()

    def _common(self, row: Row, left: Sight, right: Sight) -> tuple[Sight, Sight]:
        if left.extent == right.extent:
            return left, right
        subjects = self._ran_on(row, left, right)
        return left.of(subjects), right.of(subjects)

    def _judged(
        self,
        left: Sight,
        right: Sight,
        subjects: Set[str],
        *,
        is_cut: bool = False,
        is_skewed: bool = False,
    ) -> Finding:
        """With `is_cut`, only the subjects are shown."""
        ignored = self._judge.ignored | _ANNOTATIONS * is_skewed
        result = self._judge._replace(ignored=ignored).agreement(left, right, subjects)
        return Finding(
            *((left.of(subjects), right.of(subjects)) if is_cut else (left, right)),
            cause="texts" if result == "different" else "",
            is_compared=bool(subjects),
            open=(Open("numbers"),) * (result == "renumbered"),
        )

    def _lone(self, row: Row) -> Finding:
        """A pass that only one run has diverges if it did anything, or failed."""
        ((side, index, step),) = self._steps(row.left, row.right)
        run, other = self.runs[side], self.runs[1 - side]
        earlier, later = self._neighbours[row]
        own, known = run.latest_sight(index) or NO_SIGHT, NO_SIGHT
        if other.steps:
            known = self._state_of(other, earlier, own)
        is_unknown = step.scope in own.subjects - other.functions - {OUTSIDE}
        if row.rest or own.extent != known.extent:
            subjects = row.rest or ({step.scope} if step.scope else known.subjects)
            own, known = own.of(subjects), known.of(subjects)
        finding = Finding(known, own) if side else Finding(own, known)
        if not other.steps:
            is_unlisted = other.leaves_out(step) and not run.changed(index) and run.is_aside
            return finding._replace(cause="" if is_unlisted else "program")
        if step.status == "failed":
            return finding._replace(cause="pass")
        if is_unknown and own.extent != "fragment" and not self._prints_changes_only[1 - side]:
            return finding._replace(cause="function")
        has_effect = bool(row.rest) or self._has_effect(run, index)
        is_hidden = other.leaves_out(step) or (later is not None and other.follows_gap(later))
        if step.missing or (has_effect and is_hidden):
            return finding._replace(open=(Open("effect", "AB"[1 - side], step.title),))
        # A shared change may be that of a pass which both runs have.
        return finding._replace(cause="pass" if has_effect else "", is_inferred=step.shared)

    @cached_property
    def _prints_changes_only(self) -> list[bool]:
        """For each run: it has no idle pass, and lacks some that the other has on its functions."""
        idle = [
            {
                step.scope
                for at, step in run.steps.items()
                if not step.missing and not run.changed(at)
            }
            for run in self.runs
        ]
        return [
            not idle[at] and bool(idle[1 - at] & {"", *self.runs[at].functions}) for at in (0, 1)
        ]

    def _has_effect(self, run: Log, index: int) -> bool:
        """What only the other log shows to be an analysis's work is not the pass's."""
        is_mixed = run.hides_analyses(index) and any(
            each.lists_optional(run.steps[index]) for each in self.runs
        )
        ignored = self._judge.ignored | _ANNOTATIONS * is_mixed
        return bool(run.changed(index)) and run.state.step_pairing(index).differs(ignored)

    def _state_of(self, run: Log, index: int | None, like: Sight) -> Sight:
        """A run's program after a step, or as much of it as `like` shows."""
        latest = None if index is None else run.latest_sight(index)
        if (
            latest
            and latest.extent == like.extent == "functions"
            and latest.subjects == like.subjects
        ):
            return latest
        program = run.program(index)
        return program if like.extent == "whole" else program.of(like.subjects)

    @cached_property
    def _neighbours(self) -> dict[Row, tuple[int | None, int | None]]:
        """For a pass in one run, the other run's steps on the same text ahead of it and behind."""
        earlier, later = self._nearest(self.rows, max), self._nearest(self.rows[::-1], min)
        return {row: (earlier[row], later[row]) for row in earlier}

    def _nearest(
        self, rows: Sequence[Row], nearest: Callable[..., int | None]
    ) -> dict[Row, int | None]:
        seen: list[dict[str, int]] = [{}, {}]
        found = {}
        for row in rows:
            steps = self._steps(row.left, row.right)
            for side, index, step in steps:
                seen[side][step.scope] = index
            if len(steps) == 1:
                other = seen[1 - steps[0][0]]
                scopes = other.keys() & {row.scope, ""} if row.scope else other
                found[row] = nearest((other[scope] for scope in scopes), default=None)
        return found

    @cached_property
    def ending(self) -> Ending | None:
        left, right = self.runs
        return (
            Ending(self._judge, left, right, self._shuffled) if left.steps and right.steps else None
        )

    @property
    def has_compared(self) -> bool:
        findings = (each for row in self.rows for each in (self._found(row), self._ahead(row)))
        is_compared = any(each and each.is_compared for each in findings)
        return is_compared or bool(self.ending and self.ending.subjects)

    def uncompared(self) -> Iterator[Open]:
        if not all(run.steps for run in self.runs):
            return
        if lacking := "".join("AB"[at] for at, sight in enumerate(self._inputs) if not sight):
            yield Open("input", lacking)
        has_all = [bool(run.wholes or run.steps[run.first].start) for run in self.runs]
        if lacking := "".join("AB"[at] for at, is_there in enumerate(has_all) if not is_there):
            yield Open("outside", lacking)
        if self.ending and self.ending.is_outside_stale:
            yield Open("additions")
        for side, (run, other) in enumerate((self.runs, self.runs[::-1])):
            for name in () if has_all[side] else sorted(other.functions - run.functions):
                yield Open("function", "AB"[side], name)
        for row in self.rows:
            yield from self.finding(row).open
