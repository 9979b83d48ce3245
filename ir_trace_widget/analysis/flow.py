"""The path of a program through the steps, as hops from each state to the next.

Steps need not chain: a function pass sees one function, and a driver may change the program between
two passes. A bridge hop spans each such break, so that a statement can be followed across it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ir_trace_widget.model.statements import Module, Unit
from ir_trace_widget.model.steps import StepRecord
from ir_trace_widget.parser import Parser

HopKind = Literal["pass", "entering", "leaving"]


class Hop(NamedTuple):
    step: int
    """The step's index."""
    kind: HopKind
    """The pass's own work, or a bridge to its before, or to its after from its sub-passes'."""
    before: Module
    after: Module


@dataclass
class Flow:
    hops: list[Hop] = field(default_factory=list)
    """Those of one chain lie together, in order."""
    spans: dict[int, range] = field(default_factory=dict)
    """For each step's index, the hops that lead from its before to its after."""
    chains: dict[str, range] = field(default_factory=dict)


def has_children(steps: Sequence[StepRecord], index: int) -> bool:
    return index + 1 < len(steps) and steps[index + 1].depth > steps[index].depth


def trace_flow(parser: Parser, steps: Sequence[StepRecord]) -> Flow:
    flow = Flow()
    chains: dict[str, list[int]] = {}
    for index, step in enumerate(steps):
        chains.setdefault(step.chain, []).append(index)
    for chain, indices in chains.items():
        start = len(flow.hops)
        _Walk(parser, steps, flow).run(indices)
        flow.chains[chain] = range(start, len(flow.hops))
    return flow


class _Walk:
    def __init__(self, parser: Parser, steps: Sequence[StepRecord], flow: Flow) -> None:
        self._parser, self._steps, self._flow = parser, steps, flow
        # A function that drops out keeps its entry: it may return, as after a host/device split.
        self._latest: dict[str, Unit] = {}
        self._whole = Module(())

    def run(self, indices: list[int]) -> None:
        hops, spans = self._flow.hops, self._flow.spans
        open_passes: list[int] = []
        for index in indices:
            step = self._steps[index]
            while open_passes and self._steps[open_passes[-1]].depth >= step.depth:
                self._leave(open_passes.pop())
            before, after = map(self._parser.module, step.compared)
            self._bridge(index, "entering", before)
            start = len(hops)
            if has_children(self._steps, index):
                open_passes.append(index)
            elif before.units != after.units:
                hops.append(Hop(index, "pass", before, after))
                self._remember(step, after)
            spans[index] = range(start, len(hops))
        while open_passes:
            self._leave(open_passes.pop())

    def _leave(self, index: int) -> None:
        if self._steps[index].missing != "after":
            self._bridge(index, "leaving", self._parser.module(self._steps[index].after))
        self._flow.spans[index] = range(self._flow.spans[index].start, len(self._flow.hops))

    def _bridge(self, index: int, kind: HopKind, module: Module) -> None:
        step = self._steps[index]
        news = [
            unit
            for unit in module.functions.values()
            if self._latest.get(unit.name, unit) is not unit
        ]
        olds = [self._latest[unit.name] for unit in news]
        if not step.scope:
            old_rest, new_rest = (
                [unit for unit in each.units if not unit.name] for each in (self._whole, module)
            )
            if old_rest and new_rest and old_rest != new_rest:
                olds, news = old_rest + olds, new_rest + news
        if olds:
            self._flow.hops.append(Hop(index, kind, Module(tuple(olds)), Module(tuple(news))))
        self._remember(step, module)

    def _remember(self, step: StepRecord, module: Module) -> None:
        self._latest |= module.functions
        if not step.scope:
            self._whole = module
