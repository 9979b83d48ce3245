"""Lining up the programs and the passes of two compilations."""

from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterator, Sequence
from operator import eq, itemgetter
from typing import NamedTuple

from ir_trace_widget.analysis.sequences import align
from ir_trace_widget.analysis.sightings import Log, Steps
from ir_trace_widget.analysis.state import ProgramState
from ir_trace_widget.model.steps import StepRecord

Pair = tuple[int, int]
Partners = tuple[int | None, int | None]


class Alignment(NamedTuple):
    rows: list[Partners]
    """A module pass that the other run takes function by function is in a row with each."""
    shuffled: set[str]
    """The scopes whose steps are the same in another order: threads at work on namesakes."""


def pair_programs(left: ProgramState, right: ProgramState) -> list[tuple[Log, Log]]:
    """Chains pair by name, and the others in order, if they begin with the same pass."""
    olds, news = _chains(left), _chains(right)
    partners = {name: name for name in olds if name in news}
    spare = [name for name in news if name not in partners]
    unnamed = [name for name in olds if name not in partners]
    is_even = len(unnamed) == len(spare)
    for name in unnamed:
        alike = (at for at in spare if is_even or _first(olds[name]).name == _first(news[at]).name)
        if (other := next(alike, None)) is not None:
            partners[name] = other
            spare.remove(other)
    pairs = [(own, news[partners[name]] if name in partners else {}) for name, own in olds.items()]
    pairs += [({}, news[name]) for name in spare]
    return [(Log(left, old), Log(right, new)) for old, new in pairs]


def _first(steps: Steps) -> StepRecord:
    return next(iter(steps.values()))


def _chains(state: ProgramState) -> dict[str, dict[int, StepRecord]]:
    """A loop whose function is unknown has a chain to itself, and joins the one around it."""
    chains: dict[str, dict[int, StepRecord]] = {}
    name = None
    for index, step in enumerate(state.steps):
        text = step.observed[1]
        if name is None or not state.analyzer.parser.syntaxes[text.language].is_fragment(
            text.lines
        ):
            name = step.chain
        chains.setdefault(name, {})[index] = step
    return chains


def align_steps(*logs: Log) -> Alignment:
    """Each function's passes are aligned apart, as threads print them in any order."""
    left, right = (log.steps for log in logs)
    pairs: list[Pair] = []
    shuffled: set[str] = set()
    right_tracks = _tracks(right)
    for scope, olds in _tracks(left).items():
        news = right_tracks.get(scope, [])
        shared = _same_work([left[at] for at in olds], [right[at] for at in news])
        pairs += [(olds[a], news[b]) for a, b in enumerate(shared)]
        shuffled |= {scope} if shared != sorted(shared) else set()
    old_rest, new_rest = (
        _without(steps, {pair[side] for pair in pairs}) for side, steps in enumerate((left, right))
    )
    anchors = _module_pairs(logs, old_rest, new_rest)
    stretches = _cut(old_rest, {a for a, _ in anchors}), _cut(new_rest, {b for _, b in anchors})
    pairs += anchors
    for ours, theirs in zip(*stretches, strict=True):
        pairs += _by_scope(logs, ours, theirs)
    return Alignment(_in_order(left, right, sorted(pairs)), shuffled)


def _without(steps: Steps, taken: set[int]) -> Steps:
    return {index: step for index, step in steps.items() if index not in taken}


def _tracks(steps: Steps) -> dict[str, list[int]]:
    tracks: dict[str, list[int]] = {}
    for index, step in steps.items():
        tracks.setdefault(step.scope, []).append(index)
    return tracks


def _same_work(left: Sequence[StepRecord], right: Sequence[StepRecord]) -> list[int]:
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


def _by_name(logs: Sequence[Log], olds: list[int], news: list[int]) -> list[Pair]:
    """Where a pass runs several times, those with the same effect go together."""
    left, right = logs
    names = [left.steps[at].name for at in olds], [right.steps[at].name for at in news]
    if names[0] == names[1]:
        return list(zip(olds, news, strict=True))
    ours, theirs = [_likenesses(left, at) for at in olds], [_likenesses(right, at) for at in news]
    found = align([key for each in ours for key in each], [key for each in theirs for key in each])
    rising: list[Pair] = []
    matched = zip(found.left, found.right, strict=True)
    for a, b in reversed([(a // len(ours[0]), b // len(ours[0])) for a, b in matched]):
        if not rising or (a < rising[-1][0] and b < rising[-1][1]):
            rising.append((a, b))
    pairs, first, second = [], 0, 0
    for a, b in reversed(rising):
        # Of partners that are equally alike, the earliest.
        old = max(range(first, a + 1), key=lambda at: sum(map(eq, ours[at], theirs[b])))
        new = max(range(second, b + 1), key=lambda at: sum(map(eq, ours[old], theirs[at])))
        pairs.append((olds[old], news[new]))
        first, second = old + 1, new + 1
    return pairs


def _likenesses(log: Log, index: int) -> tuple[Hashable, ...]:
    """From the loosest to the closest. Each that two steps share counts for their alignment."""
    step = log.steps[index]
    before, after = map(log.gist, step.compared)
    marks = None, step.missing or before == after, after, step.compared[1]
    return tuple((step.name, level, mark) for level, mark in enumerate(marks))


def _module_pairs(logs: Sequence[Log], left: Steps, right: Steps) -> list[Pair]:
    olds, news = (_tracks(steps).get("", []) for steps in (left, right))
    if [left[at].name for at in olds] != [right[at].name for at in news]:
        olds, news = _pipeline(left), _pipeline(right)
    pairs = _by_name(logs, olds, news)
    return [(a, b) for a, b in pairs if not left[a].scope and not right[b].scope]


def _pipeline(steps: Steps) -> list[int]:
    """The module passes, and between them the passes of the function that has the most."""
    modules = _tracks(steps).get("", [])
    longest = (max(_tracks(each).values(), key=len, default=[]) for each in _cut(steps, {*modules}))
    return sorted([*modules, *(index for track in longest for index in track)])


def _cut(steps: Steps, cuts: set[int]) -> list[Steps]:
    stretches: list[dict[int, StepRecord]] = [{}]
    for index, step in steps.items():
        if index in cuts:
            stretches.append({})
        else:
            stretches[-1][index] = step
    return list(stretches)


def _by_scope(logs: Sequence[Log], left: Steps, right: Steps) -> Iterator[Pair]:
    """A module pass counts among the passes of each function."""
    tracks = _tracks(left), _tracks(right)
    for scope in (tracks[0] | tracks[1]).keys() - {""}:
        olds, news = (
            sorted(own.get(scope, []) + [at for at in own.get("", []) if log.reaches(at, scope)])
            for log, own in zip(logs, tracks, strict=True)
        )
        pairs = _by_name(logs, olds, news)
        yield from ((a, b) for a, b in pairs if left[a].scope or right[b].scope)


def _in_order(left: Steps, right: Steps, pairs: list[Pair]) -> list[Partners]:
    """The left run's order, with a pass that only the right one has after its predecessor."""
    paired = {old for old, _ in pairs}
    lone = [(old, None) for old in left if old not in paired]
    rows = sorted([*pairs, *lone], key=itemgetter(0))
    places = defaultdict(list)
    for place, (old, new) in enumerate(rows):
        if new is not None:
            places[new].append((place, left[old].scope or right[new].scope))
    slots, slot = {}, 0
    for new in right:
        slots[new] = slot = places[new][-1][0] + 1 if new in places else slot
    # It must still come ahead of the later passes on its text, which the left run may take sooner.
    earliest: dict[str, int] = {}
    extras = []
    for new, step in reversed(list(right.items())):
        for place, scope in places.get(new, ()):
            earliest[scope] = min(place, earliest.get(scope, place))
        if new not in places:
            scopes = earliest.keys() & {step.scope, ""} if step.scope else earliest
            extras.append((min([slots[new], *(earliest[at] for at in scopes)]), 0, new))
    merged = sorted([*extras, *((place, 1, 0) for place in range(len(rows)))])
    return [rows[place] if is_row else (None, new) for place, is_row, new in merged]
