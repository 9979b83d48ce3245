"""Two modules in, their pairing out."""

from collections.abc import Callable, Iterator

from ir_trace_widget.analysis.changes import INSERTED
from ir_trace_widget.analysis.pairing.account import describe
from ir_trace_widget.analysis.pairing.classify import classify, existence_change
from ir_trace_widget.analysis.pairing.links import infer_links
from ir_trace_widget.analysis.pairing.matching import Matching, Program
from ir_trace_widget.analysis.pairing.result import Link, Pairing, Run
from ir_trace_widget.analysis.pairing.stages import match
from ir_trace_widget.analysis.pairing.units import UnitPlan, plan_units
from ir_trace_widget.model.statements import Form, Module
from ir_trace_widget.parser import Parser
from ir_trace_widget.registry import language_named
from ir_trace_widget.support.collector import paused_collector

ROUGH_NOTE = (
    "A long stretch of look-alike statements was aligned piece by piece, "
    "so more may be shown as changed than really did."
)

Matcher = Callable[[Matching, UnitPlan, Parser], list[Link]]


def match_and_link(matching: Matching, plan: UnitPlan, parser: Parser) -> list[Link]:
    return [] if plan.is_translation else match(matching, plan, parser) + infer_links(matching)


def pair_modules(
    parser: Parser, before: Module, after: Module, matcher: Matcher = match_and_link
) -> Pairing:
    if before.units == after.units:
        count = before.starts[-1]
        runs = [Run(0, count, 0, count, 0)] if count else []
        return Pairing(before, after, runs, [], [], frozenset(), "")
    with paused_collector():
        plan = plan_units(parser, before, after)
        numbered = any(
            language_named(unit.language).numbered for unit in (*plan.before, *plan.after)
        )
        programs = Program(before, plan.before), Program(after, plan.after)
        matching = Matching(*programs, trust_names=not numbered)
        links = sorted(matcher(matching, plan, parser))
        changes = classify(matching, plan)
        insertions = {
            new: existence_change(form, INSERTED)
            for new, form in enumerate(matching.after.forms)
            if matching.backward[new] < 0
        }
        return Pairing(
            before,
            after,
            _runs(matching, plan, changes, insertions),
            links,
            plan.notes + [ROUGH_NOTE] * matching.is_rough,
            plan.by_line,
            describe(_changed_forms(matching, changes, insertions)),
        )


def _changed_forms(
    matching: Matching, changes: list[int], insertions: dict[int, int]
) -> Iterator[tuple[Form, Form, int]]:
    news = matching.after.forms
    for form, new, found in zip(matching.before.forms, matching.forward, changes, strict=False):
        if found:
            yield form, news[new] if new >= 0 else form, found
    yield from ((news[new], news[new], found) for new, found in insertions.items())


def _runs(
    matching: Matching, plan: UnitPlan, changes: list[int], insertions: dict[int, int]
) -> list[Run]:
    before, after = matching.before, matching.after
    pieces = [
        (before.module.start_of[unit], count, after.module.start_of[unit], count, 0)
        for unit in plan.kept
        for count in [len(unit.lines)]
    ]
    starts, stops = after.starts, after.stops
    pieces += [
        (start, stop - start, 0, 0, found)
        if new < 0
        else (start, stop - start, starts[new], stops[new] - starts[new], found)
        for start, stop, new, found in zip(
            before.starts, before.stops, matching.forward, changes, strict=False
        )
    ]
    pieces.sort()
    pieces += [(0, 0, starts[at], stops[at] - starts[at], each) for at, each in insertions.items()]
    return _joined(pieces)


def _joined(pieces: list[tuple[int, int, int, int, int]]) -> list[Run]:
    runs = []
    old, olds, new, news, changes = pieces[0]
    for piece in pieces[1:]:
        start, count, image, images, found = piece
        if (
            found == changes
            and (start == old + olds if count else not olds)
            and (image == new + news if images else not news)
            and ((count == images and olds == news) or not (count or olds) or not (images or news))
        ):
            olds, news = olds + count, news + images
        else:
            runs.append(Run(old, olds, new, news, changes))
            old, olds, new, news, changes = piece
    return [*runs, Run(old, olds, new, news, changes)]
