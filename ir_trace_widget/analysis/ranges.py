"""What several passes did together, by composing the pairs of each."""

from collections.abc import Sequence
from functools import partial

from ir_trace_widget.analysis.analyzer import Analyzer
from ir_trace_widget.analysis.flow import Flow, Hop
from ir_trace_widget.analysis.pairing.matching import UNPAIRED, Matching, Scope
from ir_trace_widget.analysis.pairing.pair import pair_modules
from ir_trace_widget.analysis.pairing.result import Link, Pairing
from ir_trace_widget.analysis.pairing.units import UnitPlan
from ir_trace_widget.analysis.sequences import common_order
from ir_trace_widget.model.statements import Module, Unit
from ir_trace_widget.model.steps import StepRecord
from ir_trace_widget.parser import Parser


def range_pairing(
    analyzer: Analyzer, steps: Sequence[StepRecord], flow: Flow, first: int, last: int
) -> Pairing:
    """From the before of step `first` to the after of step `last`, both of one chain."""
    start, end = steps[first], steps[last]
    module = analyzer.parser.module
    before, after = module(start.compared[0]), module(end.compared[1])
    if start.scope != end.scope:
        between = [step for step in steps[first : last + 1] if step.chain == start.chain]
        before = _spliced([(step.scope, module(step.compared[0])) for step in reversed(between)])
        after = _spliced([(step.scope, module(step.compared[1])) for step in between])
        if all(step.scope for step in between):
            before = Module(tuple(sorted(before.units, key=partial(_position, after))))
    hops = flow.hops[flow.spans[first].start : flow.spans[last].stop]
    return pair_modules(analyzer.parser, before, after, partial(_compose, analyzer, hops))


def _position(module: Module, unit: Unit) -> int:
    return module.start_of.get(module.functions.get(unit.name, unit), module.starts[-1])


def _spliced(states: list[tuple[str, Module]]) -> Module:
    """The last whole module, with the functions that were dumped after it put in."""
    units: dict[str | Unit, Unit] = {}
    for scope, module in states:
        if not scope:
            units = {unit.name or unit: unit for unit in module.units}
        units.update(module.functions)
    return Module(tuple(units.values()))


def _compose(
    analyzer: Analyzer, hops: list[Hop], matching: Matching, _plan: UnitPlan, _parser: Parser
) -> list[Link]:
    before, after = matching.before, matching.after
    # For each unit, the statements of `before` that are in it now, by their line there.
    travellers = {
        unit: {before.starts[old] - before.module.start_of[unit]: old for old in span}
        for unit, span in before.spans.items()
    }
    for hop in hops:
        _advance(travellers, analyzer.pairing(hop.before, hop.after))
    for unit, span in after.spans.items():
        for offset, old in travellers.get(unit, {}).items():
            new = span[after.parsed[unit].at_line(offset)]
            if matching.backward[new] == UNPAIRED:
                matching.pair(old, new)
    # What one pass removed and another put back is unchanged.
    whole = Scope(matching, range(len(before.forms)), range(len(after.forms)))
    whole.admit_all()
    whole.is_open()
    for olds, news in whole.gaps(whole.olds, whole.news):
        texts = [before.texts[at].strip() for at in olds], [after.texts[at].strip() for at in news]
        for left, right in common_order(*texts):
            matching.pair(olds[left], news[right])
    return []


def _advance(travellers: dict[Unit, dict[int, int]], pairing: Pairing) -> None:
    before, after = pairing.before, pairing.after
    leaving = {
        unit: travellers.pop(unit)
        for unit in before.units
        if unit in travellers and unit not in after.start_of
    }
    for unit, statements in leaving.items():
        for offset, old in statements.items():
            image, _ = pairing.follow(before.start_of[unit] + offset)
            if image is not None:
                target, line = after.locate(image)
                travellers.setdefault(target, {})[line] = old
            elif unit.name and unit.name not in after.functions:
                # The function may only have been set aside.
                travellers.setdefault(unit, {})[offset] = old
