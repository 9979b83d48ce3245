"""A statement of many lines, such as a kernel in a string, gets a diff of its own.

js/src/analysis/statement.ts draws it the same way.
"""

from collections.abc import Mapping, Sequence

from ir_trace_widget.analysis.changes import MOVED, OPERANDS, TYPES
from ir_trace_widget.analysis.pairing.result import Pairing, Run
from ir_trace_widget.analysis.sequences import common_order
from ir_trace_widget.model.statements import Module, Statements, Unit

_MIN_LINES = 12
_UNSEEN = MOVED | OPERANDS | TYPES
"""These may lie on a line that reads the same."""


def within_statement(pairing: Pairing, run: Run, parsed: Mapping[Unit, Statements]) -> list[Run]:
    """The lines of a changed run that are equal and the stretches that differ, or else itself."""

    def statement(module: Module, start: int, count: int) -> Sequence[str]:
        unit, offset = module.locate(start)
        stop, at_line = offset + count, parsed[unit].at_line
        is_one = stop <= len(unit.lines) and at_line(offset) == at_line(stop - 1)
        return unit.lines[offset:stop] if is_one else ()

    if min(run.before_count, run.after_count) < _MIN_LINES or run.changes & _UNSEEN:
        return [run]
    olds, news = statement(pairing.before, *run[:2]), statement(pairing.after, *run[2:4])
    if not olds or not news or olds == news:
        return [run]
    parts = []
    old = new = 0
    for left, right in (*common_order(olds, news), (len(olds), len(news))):
        if (left, right) != (old, new):
            sides = run.before + old, left - old, run.after + new, right - new
            parts.append(Run(*sides, run.changes))
        parts.append(Run(run.before + left, 1, run.after + right, 1, 0))
        old, new = left + 1, right + 1
    return parts[:-1]
