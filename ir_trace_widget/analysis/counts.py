"""Counting operations and changed rows. The viewer's two counts.ts count the same way."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from ir_trace_widget.analysis.changes import FORMAT, MOVED
from ir_trace_widget.analysis.pairing.result import Pairing, Run, stretches
from ir_trace_widget.model.compiler import Facts
from ir_trace_widget.model.snapshot import Snapshot
from ir_trace_widget.model.statements import Kind, Module, Unit
from ir_trace_widget.parser import Parser
from ir_trace_widget.registry import compilers, language_named


class RowCounts(NamedTuple):
    inserted: int
    deleted: int
    moved: int
    """Each once, though it is drawn on both sides. They are in neither count above."""
    hidden: int
    """Lines whose changes are all ignored."""


def row_counts(pairing: Pairing, runs: list[Run], ignored: int) -> RowCounts:
    """Of the rows that the viewer draws."""
    inserted = deleted = moved = hidden = 0
    has_changes = any(run.changes for run in runs)
    aligned = {each.aligned for each in stretches(pairing, runs)} if has_changes else {*runs}
    for run in runs:
        shown = run.changes & ~ignored
        is_only_moved = shown & MOVED and not shown & ~MOVED & ~FORMAT
        if (run.is_paired and run not in aligned) or is_only_moved:
            moved += run.after_count
        elif shown:
            inserted, deleted = inserted + run.after_count, deleted + run.before_count
        elif run.changes:
            hidden += max(run.before_count, run.after_count)
    return RowCounts(inserted, deleted, moved, hidden)


def counted_units(module: Module, function: str) -> list[Unit]:
    """What surrounds functions, such as a module, is no node; but a fragment may have none."""
    units = module.functions.values() if module.functions else module.units
    return [unit for unit in units if function in ("", unit.name)]


def histogram(parser: Parser, units: Iterable[Unit]) -> dict[str, int]:
    """Commonest first. A return is no node: it names the outputs."""
    counts = Counter(
        form.opcode
        for unit in units
        for counted in [language_named(unit.language).counted]
        for form in parser.statements(unit).bare_forms
        if form.kind == counted and form.opcode
    )
    ranked = sorted(counts.items(), key=lambda each: (-each[1], each[0]))
    return {opcode: count for opcode, count in ranked if not is_return(opcode)}


def delta(before: dict[str, int], after: dict[str, int]) -> dict[str, int]:
    """By name, and only where the count changed."""
    changes = {name: after.get(name, 0) - before.get(name, 0) for name in sorted(before | after)}
    return {name: change for name, change in changes.items() if change}


def outermost(units: list[Unit]) -> list[Unit]:
    """Those whose outputs count: the entry, if it is among them, and else all."""
    entries = [
        unit
        for unit in units
        if (entry := language_named(unit.language).graph_rules.entry)
        if unit.name and re.search(entry, unit.lines[0])
    ]
    return entries or units


def output_count(parser: Parser, unit: Unit) -> int:
    """How many values a function's last return gives, or the statement marked as its result."""
    result = language_named(unit.language).graph_rules.result
    for form in reversed(parser.statements(unit).bare_forms):
        is_marked = result and re.search(result, form.operation)
        if form.kind == Kind.OPERATION and (is_marked or is_return(form.opcode)):
            return parser.syntaxes[unit.language].output_count(form)
    return 0


def is_return(opcode: str) -> bool:
    return opcode in ("ret", "return") or opcode.endswith(".return")


def facts_of(parser: Parser, snapshots: Sequence[Snapshot]) -> Mapping[Unit, Facts]:
    """What its compiler tells of the functions in the last snapshot."""
    for summary in (each.summary for each in compilers()):
        is_own = summary and summary.language == snapshots[-1].language
        if summary and is_own and (found := summary.facts(parser, snapshots)):
            return found
    return {}
