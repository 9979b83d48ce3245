"""Unified diffs, of plain lines or of pairs with some changes ignored."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ir_trace_widget.analysis.changes import DELETED
from ir_trace_widget.analysis.pairing.result import Pairing, Run, stretches
from ir_trace_widget.analysis.sequences import align
from ir_trace_widget.model.statements import Module
from ir_trace_widget.registry import language_named


class Line(NamedTuple):
    sign: str
    text: str
    before: int
    after: int
    """How many lines of each text lie above it."""


def plain_lines(pairing: Pairing, function: str) -> list[Line]:
    (top, before), (start, after) = (
        _text(each, function) for each in (pairing.before, pairing.after)
    )
    found = align(before, after)
    lines = []
    old = new = 0
    for left, right in zip([*found.left, len(before)], [*found.right, len(after)], strict=True):
        lines += [Line("-", before[at], top + at, start + new) for at in range(old, left)]
        lines += [Line("+", after[at], top + left, start + at) for at in range(new, right)]
        lines += [Line(" ", text, top + left, start + right) for text in after[right : right + 1]]
        old, new = left + 1, right + 1
    return lines


def _text(module: Module, function: str) -> tuple[int, Sequence[str]]:
    """The first line and the lines of a function, or of the whole."""
    if not function:
        return 0, list(module.lines())
    unit = module.functions.get(function)
    return (module.start_of[unit], unit.lines) if unit else (0, ())


def paired_lines(pairing: Pairing, runs: list[Run], ignored: int) -> list[Line]:
    """A statement that differs only in ignored ways is context, in its spelling after."""
    before, after = list(pairing.before.lines()), list(pairing.after.lines())
    old = min((run.before for run in runs if run.before_count), default=0)
    new = min((run.after for run in runs if run.after_count), default=0)
    lines: list[Line] = []
    added: list[Line] = []
    shown = {run for run in runs if run.changes & ~ignored} | _headings(pairing.before, runs)
    for leaving, arriving, aligned in stretches(pairing, runs):
        both = [aligned] if aligned else []
        for run in leaving + both:
            if run in shown or (run.is_paired and run is not aligned):
                olds = range(run.before, run.before + run.before_count)
                lines += [
                    Line("-", before[at], at, added[0].after if added else new) for at in olds
                ]
                old = olds.stop
        for run in arriving + both:
            news = range(run.after, run.after + run.after_count)
            if run in shown or (run.is_paired and run is not aligned):
                added += [Line("+", after[at], old, at) for at in news]
            else:
                # Additions wait so that each stretch of changes lists its deletions first.
                lines += added
                added = []
                old = run.before if run.is_paired else old
                step = run.before_count == run.after_count
                lines += [Line(" ", after[at], old + (at - run.after) * step, at) for at in news]
                old += run.before_count
            new = news.stop
    return lines + added


def _headings(before: Module, runs: list[Run]) -> set[Run]:
    """Without their own, removed statements would stand under another line's location."""
    removed = {run.before for run in runs if run.changes & DELETED}
    found = set()
    for run in runs:
        if run.changes and run.before_count and run.before + run.before_count in removed:
            unit, offset = before.locate(run.before + run.before_count - 1)
            heading = language_named(unit.language).locations.heading
            if heading and re.match(heading, unit.lines[offset]):
                found.add(run)
    return found


def unified(lines: list[Line], context: int) -> Iterator[str]:
    """Hunks with their `@@` headers."""
    spans: list[list[int]] = []
    for at in [at for at, line in enumerate(lines) if line.sign != " "]:
        if spans and at - context <= spans[-1][1]:
            spans[-1][1] = at + context + 1
        else:
            spans.append([max(at - context, 0), at + context + 1])
    for start, stop in spans:
        hunk = lines[start:stop]
        old = _span(hunk[0].before, sum(line.sign != "+" for line in hunk))
        new = _span(hunk[0].after, sum(line.sign != "-" for line in hunk))
        yield f"@@ -{old} +{new} @@"
        yield from (line.sign + line.text for line in hunk)


def _span(above: int, count: int) -> str:
    return f"{above + 1}" if count == 1 else f"{above + bool(count)},{count}"
