"""Counting a pattern in the whole program after every pass."""

import re
from collections.abc import Callable
from typing import NamedTuple

from ir_trace_widget.analysis.state import CREDITED, ProgramState
from ir_trace_widget.model.statements import Unit
from ir_trace_widget.support.memo import Memo


class Tally(NamedTuple):
    total: int
    """In the whole program after the step."""
    change: int
    """The step's own doing, less that of the passes that it ran."""
    between: int
    """What changed at this point that no printed pass answers for."""


def matches(pattern: re.Pattern[str]) -> Callable[[Unit], int]:
    """Matches are counted line by line, and empty ones are not counted."""
    in_line: Memo[str, int] = Memo(
        lambda line: sum(1 for found in pattern.finditer(line) if found[0])
    )
    in_unit: Memo[Unit, int] = Memo(lambda unit: sum(map(in_line.__getitem__, unit.lines)))
    return in_unit.__getitem__


def tally(state: ProgramState, measure: Callable[[Unit], int]) -> list[Tally]:
    """js/src/analysis/totals.ts counts the same way."""
    own, between = [0] * len(state.steps), [0] * len(state.steps)
    totals: dict[tuple[str, int], int] = {}
    for name, chain in state.chains.items():
        total = totals[name, chain.hops.start] = sum(map(measure, chain.opening))
        for position in chain.hops:
            hop = state.hops[position]
            change = sum(map(measure, hop.after.units)) - sum(map(measure, hop.before.units))
            (own if hop.kind in CREDITED else between)[hop.step] += change
            total = totals[name, position + 1] = total + change
    return [
        Tally(totals[step.chain, state.spans[index].stop], own[index], between[index])
        for index, step in enumerate(state.steps)
    ]
