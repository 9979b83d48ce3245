"""Derived data that only one view needs. The viewer finds it in `trace.annexes`, by kind."""

import json
import re
from collections.abc import Callable, Iterable
from operator import sub

from ir_trace_widget.analysis.counts import facts_of
from ir_trace_widget.analysis.memory import Planners
from ir_trace_widget.model.compiler import Facts
from ir_trace_widget.model.memory import Plan
from ir_trace_widget.model.snapshot import Snapshot
from ir_trace_widget.model.statements import Unit
from ir_trace_widget.model.steps import SIDES, TraceRecord
from ir_trace_widget.model.symbols import MANGLED, demangled
from ir_trace_widget.parser import Parser
from ir_trace_widget.report.locations import LocationsAnnex
from ir_trace_widget.report.stored import Json, StoredEncoder


class MemoryAnnex:
    """js/src/views/memory/plans.ts reads it."""

    def __init__(self, parser: Parser) -> None:
        self._parser = parser
        self._snapshots: set[Snapshot] = set()
        self._units: set[Unit] = set()

    def __call__(self, stored: StoredEncoder, record: TraceRecord) -> Json:
        planners = Planners(self._parser, record.steps)
        snapshots, plans = [], {}
        for step in stored.new_steps:
            # A report may state the capacity of a plan that was sent before it.
            has_news = step.error or step.warnings
            for side in SIDES:
                snapshot = getattr(step, side)
                is_known = snapshot in self._snapshots and not has_news
                if is_known or not (memory := planners.memory_of(step, side)):
                    continue
                self._snapshots.add(snapshot)
                snapshots.append(stored.snapshots[snapshot])
                for unit in self._parser.module(snapshot).units:
                    is_new = unit not in self._units
                    own = planners.unit_plans(memory, unit) if is_new or has_news else ()
                    if any(is_new or plan.capacity for plan in own):
                        self._units.add(unit)
                        plans[stored.units[unit]] = _as_text(own)
        return {"snapshots": snapshots, "plans": plans} if snapshots else {}


def _as_text(plans: Iterable[Plan]) -> str:
    """A page opens sooner for not parsing the plans of every function."""
    return json.dumps(list(map(_plan, plans)), separators=(",", ":"))


def _plan(plan: Plan) -> Json:
    return {
        "space": plan.space,
        # In columns, which compress far better than rows.
        "buffers": list(zip(*plan.buffers, strict=True)),
        "unplanned": plan.unplanned,
        "conflicts": plan.conflicts,
        "lines": list(map(sub, plan.lines, (0, *plan.lines))),
        "live": list(map(sub, plan.live_bytes, (0, *plan.live_bytes))),
        "arena": plan.arena_bytes,
        "unshared": plan.unshared_bytes,
        "claim": plan.claim,
        **({} if plan.capacity is None else {"capacity": plan.capacity}),
        "inPlace": plan.allows_in_place,
        "phases": plan.phases,
        "notes": plan.notes,
    }


class SummaryAnnex:
    """What the viewer cannot count for itself. js/src/views/summary/facts.ts reads it."""

    def __init__(self, parser: Parser) -> None:
        self._parser = parser
        self._seen: dict[str, list[Snapshot]] = {}

    def __call__(self, stored: StoredEncoder, _record: TraceRecord) -> Json:
        facts = {}
        for snapshot in stored.new_snapshots:
            seen = self._seen.setdefault(snapshot.language, [])
            seen.append(snapshot)
            if found := facts_of(self._parser, seen):
                by_unit = {stored.units[unit]: _facts(each) for unit, each in found.items()}
                facts[stored.snapshots[snapshot]] = by_unit
        return {"facts": facts} if facts else {}


def _facts(facts: Facts) -> Json:
    return {
        "fingerprint": facts.fingerprint,
        "peaks": facts.fusion_peaks,
        "fused": facts.fused_lines,
        "sections": [section._asdict() for section in facts.sections],
    }


class NamesAnnex:
    """The demangled names of what is defined or referred to. js/src/ui/names.ts reads it."""

    # Debug information names far more, which nothing lists or draws.
    _REFERENCE = re.compile(f'@"?({MANGLED.pattern})', re.ASCII)

    def __init__(self, _parser: Parser) -> None:
        self._seen: set[str] = set()

    def __call__(self, stored: StoredEncoder, _record: TraceRecord) -> Json:
        names = {unit.name for unit in stored.new_units}
        names.update(text for step in stored.new_steps for text in (step.scope, step.program))
        symbols = set(MANGLED.findall("\n".join(names)))
        for unit in stored.new_units:
            symbols.update(self._REFERENCE.findall("\n".join(unit.lines)))
        symbols -= self._seen
        self._seen |= symbols
        return {symbol: found for symbol in sorted(symbols) if (found := demangled(symbol))}


Annex = Callable[[StoredEncoder, TraceRecord], Json]
"""Called once a chunk. Gives what is new in it, or nothing."""
ANNEXES: dict[str, Callable[[Parser], Annex]] = {
    "memory": MemoryAnnex,
    "summary": SummaryAnnex,
    "names": NamesAnnex,
    "locations": LocationsAnnex,
}
NEEDED_AT_ONCE = ("names",)
"""The others may follow the first picture."""
