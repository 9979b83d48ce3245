"""A trace as one program over time.

Each dump observes part of the program. A hop leads from what was known of some functions to what is
seen next, and is a pass's work or a gap that no printed pass answers for. History, blame, search,
ranges and comparison all read these hops.
"""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from ir_trace_widget.analysis.analyzer import Analyzer, Task
from ir_trace_widget.analysis.pairing.calls import symbols_called
from ir_trace_widget.analysis.pairing.evidence import Origins
from ir_trace_widget.analysis.pairing.result import NOTHING, Pairing
from ir_trace_widget.model.snapshot import Snapshot
from ir_trace_widget.model.statements import Module, Unit
from ir_trace_widget.model.steps import Side, StepRecord
from ir_trace_widget.parser import Parser
from ir_trace_widget.registry import language_named
from ir_trace_widget.support.memo import Memo

HopKind = Literal["pass", "inner", "shared", "gap", "respelled"]
"""A step's own work; the same between the passes that it ran; a step's change, in which unprinted
passes may have a part; a change ahead of a step; the same text as another dump numbers it."""
CREDITED = ("pass", "inner")
_MAX_CONTEXT = 64
_MAX_PARENTS = 8


class Hop(NamedTuple):
    step: int
    """The step's index."""
    kind: HopKind
    before: Module
    after: Module
    context: Module = NOTHING
    """The functions whose calls vanish in it, where `before` lacks them."""
    origins: Origins = ()

    @property
    def task(self) -> Task:
        sides = self.before.units, self.after.units, self.context.units
        return Task(*sides, self.origins, self.kind == "respelled")


def step_task(parser: Parser, step: StepRecord, hop: Hop | None = None) -> Task:
    """With no hop, by the step's own texts, which may lack the functions that it inlined."""
    before, after = (parser.module(side).units for side in step.observed)
    task = hop.task if hop else Task(before, after, origins=step.origins)
    if not step.whole:
        return task
    before, after = (parser.module(side).units for side in step.compared)
    return Task(before, after) if before == after else task._replace(shown=(before, after))


@dataclass
class Chain:
    """The steps that work on one text."""

    hops: range = range(0)
    opening: dict[Unit, tuple[int, Side]] = field(default_factory=dict)
    """What no hop made, and the step that first shows it. It was there from the start."""
    fork: tuple[str, int] | None = None
    """The chain that it branches off, and the position in the hops."""


class ProgramState:
    def __init__(self, analyzer: Analyzer, steps: Sequence[StepRecord]) -> None:
        self.analyzer, self.steps = analyzer, steps
        self.hops: list[Hop] = []
        """Those of one chain lie together, in order."""
        self.spans: dict[int, range] = {}
        """For each step's index, the hops that lead from its before to its after."""
        self.chains: dict[str, Chain] = {}
        self._by_program: dict[str, list[str]] = defaultdict(list)
        members = defaultdict(list)
        for index, step in enumerate(steps):
            members[step.chain].append(index)
        for name, indices in members.items():
            start = len(self.hops)
            chain = _Walk(self, indices).chain
            chain.hops = range(start, len(self.hops))
            chain.fork = self._fork(indices[0], chain, members)
            self.chains[name] = chain
            if not chain.fork:
                self._by_program[steps[indices[0]].program].append(name)

    def _fork(
        self, first: int, chain: Chain, members: Mapping[str, Sequence[int]]
    ) -> tuple[str, int] | None:
        own = [unit for unit, (index, _) in chain.opening.items() if index == first and unit.name]
        for name in reversed(self._by_program[self.steps[first].program][-_MAX_PARENTS:]):
            other = self.chains[name]
            if other.opening.keys() & own:
                # The same input again is another compile, unless the first has yet to change it.
                is_running = members[name][-1] > first and self._is_idle(other, until=first)
                passes = (self.steps[index].name for index in members[name])
                if is_running and self.steps[first].name not in passes:
                    return name, other.hops.start
                continue
            for position in reversed(other.hops):
                hop = self.hops[position]
                if hop.step < first and hop.after.start_of.keys() & own:
                    return name, position + 1
        return None

    def _is_idle(self, chain: Chain, until: int) -> bool:
        return not chain.hops or self.hops[chain.hops.start].step > until

    def pairing(self, hop: Hop) -> Pairing:
        return self.analyzer.pairing_for(hop.task)

    def step_hop(self, index: int) -> Hop:
        """From a step's before to its after, whatever passes it ran."""
        step = self.steps[index]
        before, after = map(self.analyzer.parser.module, step.observed)
        own = (self.hops[at] for at in self.spans[index][:1])
        found = (hop for hop in own if (hop.before, hop.after) == (before, after))
        return next(found, Hop(index, "pass", before, after, origins=step.origins))

    def step_pairing(self, index: int) -> Pairing:
        """Of the texts that a step is shown with."""
        task = step_task(self.analyzer.parser, self.steps[index], self.step_hop(index))
        return self.analyzer.pairing_for(task)

    def functions_at(self, name: str, position: int) -> dict[str, Unit]:
        """Those of a chain, ahead of the hop at a position."""
        chain = self.chains[name]
        functions = {unit.name: unit for unit in chain.opening if unit.name}
        for hop in self.hops[chain.hops.start : position]:
            for gone in hop.before.functions.keys() - hop.after.functions.keys():
                functions.pop(gone, None)
            functions |= hop.after.functions
        return functions

    def latest_making(self, unit: Unit, within: range) -> int | None:
        positions = self._index[0].get(unit, [])
        at = bisect_left(positions, within.stop) - 1
        return positions[at] if at >= 0 and positions[at] in within else None

    def uses(self, unit: Unit, within: range) -> list[int]:
        """The hops that change a unit, or may copy from it."""
        return [position for position in self._index[1].get(unit, ()) if position in within]

    @cached_property
    def _index(self) -> tuple[dict[Unit, list[int]], dict[Unit, list[int]]]:
        making, using = defaultdict(list), defaultdict(list)
        for position, hop in enumerate(self.hops):
            for unit in hop.after.units:
                if unit not in hop.before.start_of:
                    making[unit].append(position)
            for unit in (*hop.before.units, *hop.context.units):
                using[unit].append(position)
        return making, using


def has_children(steps: Sequence[StepRecord], index: int) -> bool:
    return index + 1 < len(steps) and steps[index + 1].depth > steps[index].depth


class _Walk:
    """Goes through one chain's steps, and adds their hops to the state."""

    def __init__(self, state: ProgramState, indices: list[int]) -> None:
        self._parser, self._steps = state.analyzer.parser, state.steps
        self._hops, self._spans = state.hops, state.spans
        self.chain = Chain()
        self._functions: dict[str, Unit] = {}
        self._outside: dict[str, list[Unit]] = {}
        """By language, the text around the functions."""
        self._calls: Memo[Unit, Counter[str]] = Memo(symbols_called)
        self._running: list[int] = []
        self._has_whole = False
        self._last_seen: dict[str, int] = {}
        seen: set[Module] = set()
        for index in reversed(indices):
            start = self._steps[index].start
            shown = {*self._modules(index), self._parser.module(start) if start else NOTHING}
            for module in shown - seen:
                seen.add(module)
                for name in module.functions.keys() - self._last_seen.keys():
                    self._last_seen[name] = index
        self._latest: Module | None = None
        self._visited = 0
        for index in indices:
            self._visit(index)
        while self._running:
            self._leave()

    def _modules(self, index: int) -> tuple[Module, Module]:
        before, after = self._steps[index].observed
        return self._parser.module(before), self._parser.module(after)

    def _visit(self, index: int) -> None:
        step, running = self._steps[index], self._running
        while running and self._steps[running[-1]].depth >= step.depth:
            self._leave()
        before, after = self._modules(index)
        if step.start:
            self._observe(self._parser.module(step.start), index, "before", index, "gap")
        if running:
            self._observe(before, index, "before", running[-1], "inner")
        else:
            self._observe(before, index, "before", index, "gap")
        start, self._visited = len(self._hops), index
        following = self._steps[index + 1 : index + 2]
        if has_children(self._steps, index) and following[0].chain == step.chain:
            running.append(index)
        elif before.units != after.units:
            kind: HopKind = "shared" if step.shared else "pass"
            origins = () if step.whole else step.origins
            self._hops.append(
                Hop(index, kind, before, after, self._context(before, after), origins)
            )
            self._replace(before, after)
        self._spans[index] = range(start, len(self._hops))

    def _leave(self) -> None:
        index = self._running.pop()
        if self._steps[index].missing != "after":
            self._observe(self._modules(index)[1], index, "after", index, "inner")
        self._spans[index] = range(self._spans[index].start, len(self._hops))

    def _observe(self, module: Module, index: int, side: Side, owner: int, kind: HopKind) -> None:
        """Take a dump as the truth, with hops from whatever was known otherwise."""
        if module is self._latest or not module.units:
            return
        step = self._steps[index]
        # A step with no before shows its after in that place.
        is_blind = side == "before" and step.missing == "before" and not step.whole
        shown: Side = "after" if is_blind else side
        language, functions = module.units[0].language, self._functions
        is_start = step.start is not None and module is self._parser.module(step.start)
        is_whole = is_start or self._is_whole(module, step.observed[side == "after"])
        olds: list[Unit] = []
        news: list[Unit] = []
        respelled: list[tuple[Unit, Unit]] = []
        for name, unit in module.functions.items():
            known = functions.get(name)
            if known is unit:
                continue
            if known is None and not (self._has_whole and self._is_news(kind, is_whole)):
                self.chain.opening.setdefault(unit, (index, shown))
            elif known and _is_respelled(known, unit):
                respelled.append((known, unit))
            else:
                olds += [known] if known else []
                news.append(unit)
        if is_whole:
            # A pass's after comes later than those of the passes that it ran.
            future = self._visited + 1 if side == "after" else index + (not self._running)
            olds += self._deleted(module, future)
            outside = [unit for unit in module.units if not unit.name]
            if language not in self._outside and not (self._has_whole and kind == "inner"):
                self.chain.opening |= {
                    at: (index, shown) for at in outside if at not in self.chain.opening
                }
            elif (earlier := self._outside.get(language, [])) != outside:
                olds, news = earlier + olds, outside + news
            self._outside[language], self._has_whole = outside, True
        if respelled:
            spellings = [Module(side) for side in zip(*respelled, strict=True)]
            self._hops.append(Hop(index, "respelled", spellings[0], spellings[1]))
        if olds or news:
            before, after = Module(tuple(olds)), Module(tuple(news))
            kind = "shared" if is_blind and kind == "gap" else kind
            self._hops.append(Hop(owner, kind, before, after, self._context(before, after)))
            for name in before.functions:
                del functions[name]
        functions |= module.functions
        self._latest = module

    def _is_news(self, kind: HopKind, is_whole: bool) -> bool:
        """Whether a function that is seen for the first time was not there at the start."""
        return kind == "inner" or is_whole

    def _is_whole(self, module: Module, snapshot: Snapshot) -> bool:
        """As against some functions, a module inside the program, or one beside it."""
        if len(module.units) == 1 and module.functions:
            return not self._functions.keys() - module.functions.keys() and not self._outside
        if not self._parser.syntaxes[snapshot.language].is_whole(snapshot.lines):
            return False
        shared = [
            (self._functions[name], unit)
            for name, unit in module.functions.items()
            if name in self._functions
        ]
        if not shared:
            return not (self._has_whole and self._functions and module.functions)
        return all(_indent(old) <= _indent(new) for old, new in shared)

    def _deleted(self, module: Module, future: int) -> list[Unit]:
        """One that is seen again was only set aside, as by a split into host and device."""
        return [
            unit
            for name, unit in self._functions.items()
            if name not in module.functions
            and self._last_seen[name] < future
            and unit.language == module.units[0].language
        ]

    def _replace(self, before: Module, after: Module) -> None:
        for name in before.functions.keys() - after.functions.keys():
            self._functions.pop(name, None)
        self._functions |= after.functions
        if after.units and before.units:
            old, new = before.units[0].language, after.units[0].language
            if self._outside.get(old) == [unit for unit in before.units if not unit.name]:
                del self._outside[old]
                self._outside[new] = [unit for unit in after.units if not unit.name]
        self._latest = after

    def _context(self, before: Module, after: Module) -> Module:
        """The known functions that may have been inlined, and those that they call."""
        if len(self._functions) <= len(before.functions):
            return NOTHING
        names = [
            callee
            for name, old in before.functions.items()
            if (new := after.functions.get(name, old)) is not old
            for callee in self._calls[old] - self._calls[new]
        ]
        found: dict[str, Unit] = {}
        for name in names:
            if name not in found and name not in before.functions and name in self._functions:
                found[name] = self._functions[name]
                names += self._calls[found[name]] if len(found) < _MAX_CONTEXT else ()
        return Module(tuple(found.values())) if found else NOTHING


def _indent(unit: Unit) -> int:
    return len(unit.lines[0]) - len(unit.lines[0].lstrip())


def _is_respelled(one: Unit, other: Unit) -> bool:
    pattern = language_named(one.language).renumbered
    if not pattern or one.language != other.language or len(one.lines) != len(other.lines):
        return False
    differing = [(old, new) for old, new in zip(one.lines, other.lines, strict=True) if old != new]
    texts = ("\n".join(side) for side in zip(*differing, strict=True))
    return len({re.sub(pattern, "", text) for text in texts}) <= 1
