"""What several passes did together, by composing the pairs of each."""

from functools import partial

from ir_trace_widget.analysis.changes import OPERATION
from ir_trace_widget.analysis.pairing.matching import UNPAIRED, Matching, Scope
from ir_trace_widget.analysis.pairing.pair import pair_modules
from ir_trace_widget.analysis.pairing.result import Link, Pairing
from ir_trace_widget.analysis.pairing.units import UnitPlan
from ir_trace_widget.analysis.sequences import common_order
from ir_trace_widget.analysis.state import Hop, ProgramState
from ir_trace_widget.model.statements import Module, Unit
from ir_trace_widget.parser import Parser


def range_pairing(state: ProgramState, first: int, last: int) -> Pairing:
    """From the before of step `first` to the after of step `last`, both of one chain."""
    parser, start, end = state.analyzer.parser, state.steps[first], state.steps[last]
    hops = state.hops[state.spans[first].start : state.spans[last].stop]
    before, after = parser.module(start.observed[0]), parser.module(end.observed[1])
    rolled = _rolled(before, [(hop.before, hop.after) for hop in hops], after)
    after = after if set(rolled.units) <= set(after.units) else rolled
    rolled = _rolled(after, [(hop.after, hop.before) for hop in reversed(hops)], before)
    before = before if set(rolled.units) <= set(before.units) else rolled
    return pair_modules(parser, before, after, partial(_compose, state, hops))


def _rolled(module: Module, hops: list[tuple[Module, Module]], end: Module) -> Module:
    """A text with what each hop changes put in, and the functions of `end` that it lacks."""
    units = list(module.units)
    for old, new in hops:
        if all(unit in old.start_of for unit in units):
            units = list(new.units)
            continue
        present = set(units)
        gone = [unit for unit in old.units if unit not in new.start_of]
        come = [unit for unit in new.units if unit not in old.start_of and unit not in present]
        outside = iter([unit for unit in come if not unit.name])
        successors = {
            unit: new.functions.get(unit.name) if unit.name else next(outside, None)
            for unit in gone
        }
        units = [own for unit in units if (own := successors.get(unit, unit))]
        present = set(units)
        units += [unit for unit in come if unit not in present]
    names = {unit.name for unit in units}
    units += [unit for name, unit in end.functions.items() if name not in names]
    return Module(tuple(dict.fromkeys(units)))


def _compose(
    state: ProgramState, hops: list[Hop], matching: Matching, _plan: UnitPlan, _parser: Parser
) -> list[Link]:
    before, after = matching.before, matching.after
    # For each unit, the statements of `before` that are in it now, by their line there.
    travellers = {
        unit: {before.starts[old] - before.module.start_of[unit]: old for old in span}
        for unit, span in before.spans.items()
    }
    edited: set[int] = set()
    for hop in hops:
        _advance(travellers, state.pairing(hop), edited)
    for unit, span in after.spans.items():
        for offset, old in travellers.get(unit, {}).items():
            new = span[after.parsed[unit].at_line(offset)]
            if matching.backward[new] == UNPAIRED:
                matching.pair(old, new)
                if old not in edited:
                    matching.unedited.add(old)
    # What one pass removed and another put back is unchanged.
    whole = Scope(matching, range(len(before.forms)), range(len(after.forms)))
    whole.admit_all()
    whole.is_open()
    for olds, news in whole.gaps(whole.olds, whole.news):
        texts = [before.texts[at].strip() for at in olds], [after.texts[at].strip() for at in news]
        for left, right in common_order(*texts):
            matching.pair(olds[left], news[right])
    return []


def _advance(travellers: dict[Unit, dict[int, int]], pairing: Pairing, edited: set[int]) -> None:
    before, after = pairing.before, pairing.after
    leaving = {
        unit: travellers.pop(unit)
        for unit in before.units
        if unit in travellers and unit not in after.start_of
    }
    for unit, statements in leaving.items():
        for offset, old in statements.items():
            image, changes = pairing.follow(before.start_of[unit] + offset)
            if changes & OPERATION:
                edited.add(old)
            if image is not None:
                target, line = after.locate(image)
                travellers.setdefault(target, {})[line] = old
            elif unit.name and unit.name not in after.functions:
                # The function may only have been set aside.
                travellers.setdefault(unit, {})[offset] = old
