"""Lining up the passes of two compilations, and telling whether they end the same."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ir_trace_widget.analysis.analyzer import Analyzer
from ir_trace_widget.analysis.pairing.result import Run, narrowed
from ir_trace_widget.analysis.sequences import align
from ir_trace_widget.model.snapshot import Snapshot
from ir_trace_widget.model.steps import StepRecord

Steps = Sequence[StepRecord]


class Row(NamedTuple):
    """One pass in both runs or in one, and the program that each run has after it."""

    left: int | None
    right: int | None
    left_state: Snapshot
    right_state: Snapshot


def align_runs(left: Steps, right: Steps) -> list[Row]:
    """Each function's passes are aligned apart, as threads print them in any order."""
    partners: dict[int, int] = {}
    right_tracks = _tracks(right)
    for scope, olds in _tracks(left).items():
        news = right_tracks.get(scope, [])
        shared = _same_work([left[at] for at in olds], [right[at] for at in news])
        partners |= {olds[a]: news[b] for a, b in enumerate(shared)}
        old_rest, new_rest = olds[len(shared) :], news[len(shared) :]
        found = align([left[at].name for at in old_rest], [right[at].name for at in new_rest])
        partners |= {old_rest[a]: new_rest[b] for a, b in zip(found.left, found.right, strict=True)}
    rows = []
    left_states: dict[str, Snapshot] = {}
    right_states: dict[str, Snapshot] = {}
    for old, new in _in_order(len(left), len(right), partners):
        own = left[old] if old is not None else right[new or 0]
        if old is not None:
            left_states[own.scope] = left[old].compared[1]
        if new is not None:
            right_states[own.scope] = right[new].compared[1]
        states = (each.get(own.scope, own.compared[0]) for each in (left_states, right_states))
        rows.append(Row(old, new, *states))
    return rows


def _same_work(left: Steps, right: Steps) -> list[int]:
    """The partners of the longest start in which both runs take the same steps, in any order.

    Operations that share a name share a track, where only their texts tell them apart.
    """
    kinds: dict[object, int] = {}
    olds, news = (
        [kinds.setdefault((step.name, step.status, *step.compared), len(kinds)) for step in steps]
        for steps in (left, right)
    )
    surplus: Counter[int] = Counter()
    length = 0
    for count, (old, new) in enumerate(zip(olds, news, strict=False), 1):
        for kind, change in ((old, 1), (new, -1)):
            surplus[kind] += change
            if not surplus[kind]:
                del surplus[kind]
        length = length if surplus else count
    places: defaultdict[int, deque[int]] = defaultdict(deque)
    for index, kind in enumerate(news[:length]):
        places[kind].append(index)
    return [places[kind].popleft() for kind in olds[:length]]


def _tracks(steps: Steps) -> dict[str, list[int]]:
    tracks: dict[str, list[int]] = {}
    for index, step in enumerate(steps):
        tracks.setdefault(step.scope, []).append(index)
    return tracks


def _in_order(
    left_count: int, right_count: int, partners: dict[int, int]
) -> Iterator[tuple[int | None, int | None]]:
    """The left run's order, with a pass that only the right one has after its predecessor."""
    taken = set(partners.values())

    def extras(start: int) -> Iterator[tuple[None, int]]:
        while start < right_count and start not in taken:
            yield None, start
            start += 1

    yield from extras(0)
    for old in range(left_count):
        yield old, partners.get(old)
        if old in partners:
            yield from extras(partners[old] + 1)


def diverges(analyzer: Analyzer, left: Steps, right: Steps, row: Row, ignored: int) -> bool:
    """A pass that only one run has diverges if it did anything, or failed."""
    steps = [run[at] for run, at in ((left, row.left), (right, row.right)) if at is not None]
    if len(steps) == 1:
        return steps[0].status == "failed" or analyzer.step_pairing(steps[0]).differs(ignored)
    if len({step.status for step in steps}) > 1:
        return True
    if any(step.missing == "after" for step in steps):
        return False
    scope = steps[0].scope if steps else ""
    return states_differ(analyzer, row.left_state, row.right_state, scope, ignored)


def states_differ(
    analyzer: Analyzer, left: Snapshot, right: Snapshot, scope: str, ignored: int
) -> bool:
    pairing = analyzer.snapshot_pairing(left, right)
    # One log may print the whole module after a function pass, and the other only the function.
    runs = narrowed(pairing, scope) if scope in pairing.before.functions else pairing.runs
    return any(run.changes & ~ignored for run in runs)


def end_the_same(analyzer: Analyzer, left: Steps, right: Steps, ignored: int) -> bool:
    """False also where the dumps do not tell."""
    old, new = _final_states(analyzer, left), _final_states(analyzer, right)
    if not old or not new:
        return False
    scopes = (old.keys() | new.keys()) - {""}
    for scope in scopes:
        first, second = (states.get(scope, states.get("")) for states in (old, new))
        if not first or not second or states_differ(analyzer, first, second, scope, ignored):
            return False
    wholes = [step for step in (*left, *right) if not step.scope]
    if not wholes:
        return True
    # A run of function passes alone leaves all else as it was in the input.
    start = wholes[0].compared[0]
    pairing = analyzer.snapshot_pairing(old.get("", start), new.get("", start))
    settled = sum(_changed_lines(narrowed(pairing, scope), ignored) for scope in scopes)
    return _changed_lines(pairing.runs, ignored) == settled


def _final_states(analyzer: Analyzer, steps: Steps) -> dict[str, Snapshot]:
    """The last whole program, under "", and each function that passes ran on since."""
    if any(step.status == "failed" for step in steps):
        return {}
    outermost = [step for step in steps if not step.depth]
    wholes = [step for step in outermost if not step.scope]
    states = {}
    if wholes:
        states[""] = wholes[-1].compared[1]
        if not _is_one_program(analyzer, wholes):
            return {}
    last_whole = max((at for at, step in enumerate(outermost) if not step.scope), default=-1)
    for step in outermost[last_whole + 1 :]:
        before, after = step.compared
        earlier = states.get(step.scope, before)
        # Functions of one name cannot be told apart.
        if earlier != before and states_differ(analyzer, earlier, before, step.scope, 0):
            return {}
        states[step.scope] = after
    return states


def _is_one_program(analyzer: Analyzer, wholes: Steps) -> bool:
    """As against sibling modules, of which the last says nothing about the others."""
    if all(one.compared[1] == other.compared[0] for one, other in pairwise(wholes)):
        return True
    pairing = analyzer.snapshot_pairing(wholes[0].compared[0], wholes[-1].compared[1])
    return bool(pairing.before.functions.keys() & pairing.after.functions.keys())


def _changed_lines(runs: Iterable[Run], ignored: int) -> int:
    return sum(run.before_count + run.after_count for run in runs if run.changes & ~ignored)
