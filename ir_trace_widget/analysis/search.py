"""Counting a pattern in the whole program after every pass."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ir_trace_widget.analysis.flow import has_children
from ir_trace_widget.model.statements import Module, Unit
from ir_trace_widget.model.steps import StepRecord
from ir_trace_widget.parser import Parser
from ir_trace_widget.support.memo import Memo


class Tally(NamedTuple):
    total: int
    """In the whole program after the step, with each function as it was last seen."""
    change: int
    """The step's own doing."""


@dataclass
class _Program:
    total: int
    functions: dict[str, int]


def tally(parser: Parser, steps: Sequence[StepRecord], pattern: re.Pattern[str]) -> list[Tally]:
    """Matches are counted line by line, and empty ones are not counted."""
    in_line: Memo[str, int] = Memo(
        lambda line: sum(1 for found in pattern.finditer(line) if found[0])
    )
    in_unit: Memo[Unit, int] = Memo(lambda unit: sum(map(in_line.__getitem__, unit.lines)))
    in_module: Memo[Module, int] = Memo(lambda module: sum(map(in_unit.__getitem__, module.units)))

    def counts_in(module: Module) -> dict[str, int]:
        return {name: in_unit[unit] for name, unit in module.functions.items()}

    chains: dict[str, _Program] = {}
    tallies: list[Tally] = []
    for index, step in enumerate(steps):
        before, after = map(parser.module, step.compared)
        # Sub-passes start from the before of the pass that runs them.
        current = before if has_children(steps, index) else after
        if not step.scope:
            chains[step.chain] = _Program(in_module[current], counts_in(current))
        elif step.chain not in chains and tallies:
            # A chain on a fragment, such as a loop, carries on from the program around it.
            chains[step.chain] = _Program(tallies[-1].total, counts_in(before))
        program = chains.setdefault(step.chain, _Program(0, {}))
        for name, count in counts_in(current).items():
            program.total += count - program.functions.get(name, 0)
            program.functions[name] = count
        total = program.total + in_module[after] - in_module[current]
        tallies.append(Tally(total, in_module[after] - in_module[before]))
    return tallies
