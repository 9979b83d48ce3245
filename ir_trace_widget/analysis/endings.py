"""Whether two runs end with the same program, as far as both logs show its end."""

from functools import cached_property

from ir_trace_widget.analysis.agreement import Judge
from ir_trace_widget.analysis.sightings import OUTSIDE, Log


class Ending:
    def __init__(self, judge: Judge, left: Log, right: Log, shuffled: set[str]) -> None:
        self._judge, self._logs, self._shuffled = judge, (left, right), shuffled
        self.left, self.right = left.output, right.output
        self._are_whole = self.left.extent == self.right.extent == "whole"
        self._pending = {subject for _, subject in _pending(left) ^ _pending(right)}
        """What one log shows after its last pass, and the other only before."""
        self.is_outside_stale = self._are_whole and _unseen(left) != _unseen(right)
        """A pass on a function may add a declaration, which only a whole program shows."""

    @cached_property
    def subjects(self) -> set[str]:
        """Those that both logs last show at the same point."""
        if OUTSIDE in self._shuffled:
            return set()
        olds, news = self.left.subjects, self.right.subjects
        subjects = olds | news if self._are_whole else olds & news
        return subjects - self._shuffled - self._pending - {*[OUTSIDE] * self.is_outside_stale}

    @cached_property
    def differs(self) -> bool:
        is_comparable = self.is_outside_stale and OUTSIDE not in self._pending | self._shuffled
        outside = self._judge.changes_outside(self.left, self.right) if is_comparable else ()
        if any(run.is_paired for run in outside):
            return True
        return self._judge.agreement(self.left, self.right, self.subjects) == "different"

    @cached_property
    def is_same(self) -> bool:
        """False also where the logs do not tell."""
        if self.differs or not self.subjects or self._shuffled or self._pending:
            return False
        if self.left.module.functions.keys() != self.right.module.functions.keys():
            return False
        if any(step.status == "failed" for log in self._logs for step in log.steps.values()):
            return False
        if self._are_whole and self._judge.agreement(self.left, self.right, {OUTSIDE}) != "same":
            return False
        return not any(map(self._has_namesakes, self._logs))

    def _has_namesakes(self, log: Log) -> bool:
        """A function that changes between two of its passes may be another of its name."""
        state, last = log.state, _last_whole(log)
        hops = map(state.hops.__getitem__, state.chains[log.chain].hops)
        gaps = (hop for hop in hops if hop.kind == "gap" and hop.step > last)
        return any(state.pairing(hop).differs(self._judge.ignored) for hop in gaps)


def _last_whole(log: Log) -> int:
    return log.wholes[-1] if log.wholes else -1


def _unseen(log: Log) -> set[str]:
    """The passes that changed a function since the whole program was printed."""
    later = (at for at, step in log.steps.items() if at > _last_whole(log) and not step.depth)
    return {log.steps[at].title for at in later if log.changed(at)}


def _pending(log: Log) -> set[tuple[str, str]]:
    """The last passes whose results were not printed, with each of their subjects."""
    ends = {step.scope: step for at, step in log.steps.items() if at >= _last_whole(log)}
    return {
        (step.name, subject)
        for scope, step in ends.items()
        if step.missing == "after"
        for subject in ([scope] if scope else log.functions | {OUTSIDE})
    }
