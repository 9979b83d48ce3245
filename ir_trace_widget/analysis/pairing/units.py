"""Which functions of two snapshots correspond, and which need no second look."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from ir_trace_widget.analysis.sequences import heaviest_chain
from ir_trace_widget.model.statements import Kind, Module, Statements, Unit
from ir_trace_widget.parser import Parser

MIN_LIKENESS = 0.6
"""How much of their bodies two functions share if one is the other, renamed."""
MAX_RENAME_TRIALS = 20_000

StandIns = Mapping[Unit, Unit]


class UnitPlan(NamedTuple):
    kept: list[Unit]
    """In both snapshots, and in the same order."""
    before: dict[Unit, Statements]
    after: dict[Unit, Statements]
    functions: list[tuple[Unit, Unit]]
    by_line: frozenset[Unit]
    """Compared line by line, because they or their counterparts do not parse."""
    is_translation: bool
    """Whether the two are in different languages, so that no statement has a counterpart."""
    notes: list[str]
    clones: Sequence[tuple[Unit, Unit]] = ()
    """Each new function that is a copy of one that stays, after that one."""
    is_renumbered: bool = False
    """Whether functions correspond by their contents, and not by their names."""


def plan_units(parser: Parser, before: Module, after: Module) -> UnitPlan:
    was, now = _restated(parser, before, after)
    kept = _kept_units(before, after, was, now)
    skipped = set(kept)
    olds = {u: parser.statements(was.get(u, u)) for u in before.units if u not in skipped}
    news = {u: parser.statements(now.get(u, u)) for u in after.units if u not in skipped}
    both = olds | news
    notes = list(dict.fromkeys(each.problem for each in both.values() if each.problem))
    if len({unit.language for unit in both}) > 1:
        return UnitPlan(kept, olds, news, [], frozenset(), True, notes)
    broken = {unit.name for unit, statements in both.items() if statements.problem}
    by_line = frozenset(unit for unit in both if unit.name in broken)
    named = {unit.name: unit for unit in news if unit.name}
    functions = [(unit, named[key]) for unit in olds if (key := was.get(unit, unit).name) in named]
    for side in (olds, news):
        side.update({unit: parser.plain_statements(unit) for unit in side if unit in by_line})
    staying = by_line.union(old for old, _ in functions), by_line.union(new for _, new in functions)
    removed = [unit for unit in olds if unit.name and unit not in staying[0]]
    added = [unit for unit in news if unit.name and unit not in staying[1]]
    functions += _renamed(removed, added, both)
    for old, new in functions:
        aligned = parser.syntaxes[old.language].aligned
        olds[old], news[new] = aligned(olds[old], news[new]), aligned(news[new], olds[old])
    taken = {new for _, new in functions}
    fresh = [unit for unit in added if unit not in taken]
    clones = _clones(parser, before, fresh)
    return UnitPlan(kept, olds, news, functions, by_line, False, notes, clones, bool(was))


def _restated(parser: Parser, before: Module, after: Module) -> tuple[StandIns, StandIns]:
    languages = {unit.language for module in (before, after) for unit in module.units[:1]}
    if len(languages) != 1:
        return {}, {}
    return parser.syntaxes[languages.pop()].restated(before, after)


def _clones(parser: Parser, before: Module, added: list[Unit]) -> list[tuple[Unit, Unit]]:
    """A compiler names a clone after its model, as in `f.specialized.1`."""
    clones = []
    for new in added:
        stems = (new.name[: found.start()] for found in re.finditer(r"[._$]", new.name))
        for model in reversed([before.functions[at] for at in stems if at in before.functions]):
            bodies = (_body(parser.statements(unit)) for unit in (model, new))
            old, own = (Counter(body) for body in bodies)
            if 2 * (old & own).total() >= MIN_LIKENESS * (old.total() + own.total()) > 0:
                clones.append((model, new))
                break
    return clones


def _kept_units(before: Module, after: Module, was: StandIns, now: StandIns) -> list[Unit]:
    olds = [unit for unit in before.units if was.get(unit, unit).name in after.functions]
    news = [after.functions[was.get(unit, unit).name] for unit in olds]
    chain = heaviest_chain([after.start_of[u] for u in news], [len(u.lines) for u in olds])
    ranks = (
        _ranks(before, {olds[at] for at in chain}),
        _ranks(after, {news[at] for at in chain}),
    )
    in_chain = {olds[at] for at in chain if olds[at] is news[at]}
    # Its text may stand while a name in it comes to mean another function.
    in_chain -= {unit for unit in was.keys() & in_chain if was[unit].resolved != now[unit].resolved}
    kept = [
        unit
        for unit in before.units
        if unit in after.start_of
        and (unit in in_chain or not unit.name)
        and ranks[0][unit] == ranks[1][unit]
        # Blank lines are all alike: beside a function that comes or goes, any of them might stay.
        and (unit.name or any(unit.lines) or len(before.units) == len(after.units))
    ]
    return [kept[at] for at in heaviest_chain([after.start_of[unit] for unit in kept])]


def _ranks(module: Module, anchors: set[Unit]) -> dict[Unit, int]:
    """For each unit, how many anchors lie above it."""
    counts = accumulate(map(anchors.__contains__, module.units), initial=0)
    return dict(zip(module.units, counts, strict=False))


def _renamed(
    removed: list[Unit], added: list[Unit], parsed: dict[Unit, Statements]
) -> list[tuple[Unit, Unit]]:
    if not removed or not added:
        return []
    bodies = {unit: _body(parsed[unit]) for unit in (*removed, *added)}
    twins: dict[tuple[str, ...], list[Unit]] = {}
    for unit in reversed(added):
        twins.setdefault(bodies[unit], []).append(unit)
    found = {old: twins[bodies[old]].pop() for old in removed if twins.get(bodies[old])}
    taken = set(found.values())
    olds = [unit for unit in removed if unit not in found]
    news = [unit for unit in added if unit not in taken]
    counts = {unit: Counter(bodies[unit]) for unit in (*olds, *news)}
    # With very many candidates, only those at about the same place in the file are tried.
    reach = max(MAX_RENAME_TRIALS // max(len(olds), 1) // 2, 1)
    trials = []
    for position, old in enumerate(olds):
        middle = position * len(news) // len(olds)
        for new in news[max(middle - reach, 0) : middle + reach + 1]:
            shared = (counts[old] & counts[new]).total()
            likeness = 2 * shared / max(len(bodies[old]) + len(bodies[new]), 1)
            if likeness >= MIN_LIKENESS:
                trials.append((likeness, old, new))
    for _, old, new in sorted(trials, key=lambda trial: -trial[0]):
        if old not in found and new not in taken:
            found[old] = new
            taken.add(new)
    return list(found.items())


def _body(statements: Statements) -> tuple[str, ...]:
    return tuple(form.operation for form in statements.bare_forms if form.kind == Kind.OPERATION)
