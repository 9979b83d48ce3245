"""Two modules in, their pairing out."""

from collections.abc import Callable, Iterator
from itertools import pairwise, repeat

from ir_trace_widget.analysis.changes import INSERTED, NAMES
from ir_trace_widget.analysis.pairing.account import describe
from ir_trace_widget.analysis.pairing.classify import classify, existence_change
from ir_trace_widget.analysis.pairing.crossing import link_across
from ir_trace_widget.analysis.pairing.evidence import Origins, use_origins
from ir_trace_widget.analysis.pairing.links import infer_links
from ir_trace_widget.analysis.pairing.matching import Matching, Program
from ir_trace_widget.analysis.pairing.result import NOTHING, Link, Pairing, Run
from ir_trace_widget.analysis.pairing.stages import match
from ir_trace_widget.analysis.pairing.units import UnitPlan, plan_units
from ir_trace_widget.analysis.sequences import differing
from ir_trace_widget.model.statements import Form, Module
from ir_trace_widget.parser import Parser
from ir_trace_widget.registry import language_named
from ir_trace_widget.support.collector import paused_collector

ROUGH_NOTE = (
    "A long stretch of look-alike statements was aligned piece by piece, "
    "so more may be shown as changed than really did."
)

Rows = list[tuple[int, int]]
"""Starts and stops of statements before that changed alike."""
Matcher = Callable[[Matching, UnitPlan, Parser], list[Link]]


def match_and_link(
    matching: Matching, plan: UnitPlan, parser: Parser, origins: Origins = ()
) -> list[Link]:
    links = use_origins(matching, origins, may_pair=not plan.is_translation) if origins else []
    if plan.is_translation:
        return links + link_across(matching, parser, links)
    return links + match(matching, plan, parser) + infer_links(matching)


def unchanged(before: Module, after: Module, changes: int = 0) -> Pairing:
    """Of two texts that correspond line by line."""
    size = before.starts[-1]
    runs = [Run(0, size, 0, size, changes)] if size else []
    return Pairing(before, after, runs, [], [], frozenset(), "")


def pair_modules(
    parser: Parser,
    before: Module,
    after: Module,
    matcher: Matcher = match_and_link,
    context: Module = NOTHING,
) -> Pairing:
    if before.units == after.units:
        return unchanged(before, after)
    with paused_collector():
        plan = plan_units(parser, before, after)
        numbered = any(
            language_named(unit.language).numbered for unit in (*plan.before, *plan.after)
        )
        programs = Program(before, plan.before), Program(after, plan.after)
        matching = Matching(*programs, context, trust_names=not numbered)
        links = sorted(matcher(matching, plan, parser))
        changes = classify(matching, plan)
        news = matching.single_news()
        insertions = {new: existence_change(programs[1].forms[new], INSERTED) for new in news}
        rows = list(pairwise(_breaks(matching, changes)))
        return Pairing(
            before,
            after,
            _runs(matching, plan, rows, changes, insertions),
            links,
            plan.notes + [ROUGH_NOTE] * matching.is_rough,
            plan.by_line,
            f"{next(iter(plan.before)).language} to {next(iter(plan.after)).language}"
            if plan.is_translation and plan.before and plan.after
            else describe(
                _changed_forms(matching, rows, changes, insertions), changes.count(NAMES)
            ),
            context,
            plan.is_translation,
        )


def _changed_forms(
    matching: Matching, rows: Rows, changes: list[int], insertions: dict[int, int]
) -> Iterator[tuple[Form, Form, int]]:
    news = matching.after.forms
    for old in [at for row in rows if changes[row[0]] & ~NAMES for at in range(*row)]:
        form, new = matching.before.forms[old], matching.forward[old]
        yield form, news[new] if new >= 0 else form, changes[old]
    yield from ((news[new], news[new], found) for new, found in insertions.items())


def _runs(
    matching: Matching, plan: UnitPlan, rows: Rows, changes: list[int], insertions: dict[int, int]
) -> list[Run]:
    before, after = matching.before, matching.after
    pieces = [
        (before.module.start_of[unit], size, after.module.start_of[unit], size, 0)
        for unit in plan.kept
        for size in [len(unit.lines)]
    ]
    starts, stops = after.starts, after.stops
    forward = matching.forward
    for first, stop in rows:
        start, new = before.starts[first], forward[first]
        image = (starts[new], stops[forward[stop - 1]] - starts[new]) if new >= 0 else (0, 0)
        pieces.append((start, before.stops[stop - 1] - start, *image, changes[first]))
    pieces.sort()
    pieces += [(0, 0, starts[at], stops[at] - starts[at], each) for at, each in insertions.items()]
    return joined(pieces)


def _breaks(matching: Matching, changes: list[int]) -> list[int]:
    """Where each row of statements starts whose lines correspond one to one, and last the end."""
    before, after, forward = matching.before, matching.after, matching.forward
    size = len(changes)
    breaks = set(differing(changes, changes[1:], 1))
    # Within a settled stretch, nothing jumps but at a pair that was undone.
    loose = {*matching.played[0], *matching.released, *(at + 1 for at in matching.released)}
    loose.update(at for old, _, length in matching.settled for at in (old, old + length))
    breaks.update(
        old
        for old in loose
        if 0 < old < size and (new := forward[old]) != (last := forward[old - 1]) + 1
        if new >= 0 or last >= 0
    )
    breaks.update(span.start for span in before.spans.values())
    breaks.update(matching.backward[span.start] for span in after.spans.values())
    for program, olds in ((before, range(size)), (after, matching.backward)):
        for at in program.several_lines():
            breaks.update((olds[at], olds[at] + 1) if olds[at] >= 0 else ())
    return sorted({size, *(old for old in breaks if old >= 0)})


def joined(pieces: list[tuple[int, int, int, int, int]]) -> list[Run]:
    runs = []
    old, olds, new, news, changes = pieces[0]
    for piece in pieces[1:]:
        start, size, image, images, found = piece
        if (
            found == changes
            and (start == old + olds if size else not olds)
            and (image == new + news if images else not news)
            and ((size == images and olds == news) or not (size or olds) or not (images or news))
        ):
            olds, news = olds + size, news + images
        else:
            runs.append((old, olds, new, news, changes))
            old, olds, new, news, changes = piece
    runs.append((old, olds, new, news, changes))
    return list(map(tuple.__new__, repeat(Run), runs))
