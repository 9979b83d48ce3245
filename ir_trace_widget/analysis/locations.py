"""Where in the source each statement comes from. js/src/analysis/locations.ts does the same."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from ir_trace_widget.analysis.parts import placed
from ir_trace_widget.analysis.state import ProgramState
from ir_trace_widget.model.language import MAX_FRAMES, Frames
from ir_trace_widget.model.snapshot import Snapshot
from ir_trace_widget.model.statements import Kind, Module, Unit
from ir_trace_widget.model.steps import Side, StepRecord
from ir_trace_widget.parser import Parser
from ir_trace_widget.registry import language_named

Stated = Mapping[int, Frames]
"""By a statement's first line in its unit."""

_INHERITING = (Kind.OPERATION, Kind.HEADER, Kind.TEXT)


class Printed:
    """What the dumps themselves say."""

    def __init__(self, parser: Parser) -> None:
        self._parser = parser
        self._known: dict[Hashable, Stated] = {}
        self._seen: set[tuple[str, Snapshot]] = set()
        self.usual: dict[tuple[str, Unit], Stated] = {}
        """By program and unit, as its first dump has them. Those with none are left out."""

    def in_module(
        self, module: Module, units: Iterable[Unit] | None = None
    ) -> Iterator[tuple[Unit, Stated]]:
        language = module.units[0].language if module.units else ""
        has_tables = language and language_named(language).locations.has_tables
        tables = (
            tuple(at for at in module.units if not at.name and any(at.lines)) if has_tables else ()
        )
        for unit in module.units if units is None else units:
            key = (unit, tables) if has_tables else unit
            if key not in self._known:
                self._known[key] = self._parser.syntaxes[language].locations(module, unit)
            if stated := self._known[key]:
                yield unit, stated

    def read(self, steps: Iterable[StepRecord]) -> list[tuple[str, Snapshot, Unit, Stated]]:
        """Gives what is news: a unit's first locations in a program, and any that differ."""
        news = []
        for step in steps:
            for snapshot in (step.before, step.after, *(step.whole or ())):
                if (step.program, snapshot) in self._seen:
                    continue
                self._seen.add((step.program, snapshot))
                for unit, stated in self.in_module(self._parser.module(snapshot)):
                    usual = self.usual.get((step.program, unit))
                    if usual is not stated and usual != stated:
                        self.usual.setdefault((step.program, unit), stated)
                        news.append((step.program, snapshot, unit, stated))
        return news


def last_lines(parser: Parser, steps: Sequence[StepRecord]) -> dict[str, int]:
    """Each file that the steps name, and the last of its lines that they do."""
    stacks = {stack for *_, stated in Printed(parser).read(steps) for stack in stated.values()}
    remarked = {(each.file, each.line) for step in steps for each in step.remarks if each.line}
    return dict(sorted({frame[:2] for stack in stacks for frame in stack} | remarked))


class Located(NamedTuple):
    frames: Frames
    is_inferred: bool

    @classmethod
    def printed(cls, frames: Frames) -> "Located":
        return cls(frames, frames[0].inferred)


Table = list[Located | None]
"""For each statement of a unit."""


class _Version(NamedTuple):
    """A unit as one hop made it, or with no position as it was from the start."""

    program: str
    unit: Unit
    position: int | None


_Origins = dict[int, list[tuple[_Version, int]]]


class Locator:
    """A statement with no location takes that of its origin in history."""

    def __init__(self, state: ProgramState) -> None:
        self._state, self._parser = state, state.analyzer.parser
        self._printed = Printed(self._parser)
        self._tables: dict[_Version, Table] = {}

    @cached_property
    def _usual(self) -> Mapping[tuple[str, Unit], Stated]:
        self._printed.read(self._state.steps)
        return self._printed.usual

    @cached_property
    def files(self) -> list[str]:
        stacks = {stack for stated in self._usual.values() for stack in stated.values()}
        return sorted({frame.file for stack in stacks for frame in stack})

    def stated(self, module: Module, unit: Unit) -> Stated:
        return dict(self._printed.in_module(module, [unit])).get(unit, {})

    def shown(self, index: int, side: Side, units: Sequence[Unit]) -> Iterator[Table]:
        """For units of the text that a step is shown with."""
        step, span = self._state.steps[index], self._state.spans[index]
        cursor = span.start if side == "before" else span.stop
        module = self._parser.module(step.compared[side == "after"])
        own = dict(self._printed.in_module(module, units))
        for unit in units:
            starts = self._parser.statements(unit).starts[:-1]
            if not self._usual:
                table: Table = [None] * len(starts)
            elif step.whole:
                (whole,) = self._parser.module(step.whole[side == "after"]).functions.values()
                outer = self._table(self._version(index, cursor, whole))
                places, at_line = placed(unit, whole), self._parser.statements(whole).at_line
                table = [outer[at_line(places[at])] if places[at] >= 0 else None for at in starts]
            else:
                table = self._table(self._version(index, cursor, unit))
            stated = own.get(unit, {})
            yield [
                Located.printed(stated[at]) if at in stated else each
                for at, each in zip(starts, table, strict=True)
            ]

    def _version(self, index: int, cursor: int, unit: Unit) -> _Version:
        state, step = self._state, self._state.steps[index]
        own = state.chains[step.chain]
        while True:
            position = state.latest_making(unit, range(own.hops.start, cursor))
            if position is not None or not own.fork:
                return _Version(step.program, unit, position)
            parent, cursor = own.fork
            own = state.chains[parent]

    def _table(self, wanted: _Version) -> Table:
        """With a stack of its own: a function may have thousands of versions."""
        stack: list[tuple[_Version, _Origins | None]] = [(wanted, None)]
        while stack:
            version, origins = stack.pop()
            if version in self._tables:
                continue
            if origins is None:
                origins = self._origins(version)
                earlier = dict.fromkeys(at for each in origins.values() for at, _ in each)
                stack += [(version, origins), *((at, None) for at in earlier)]
            else:
                self._tables[version] = self._inherited(version, origins)
        return self._tables[wanted]

    def _origins(self, version: _Version) -> _Origins:
        """For each statement that lacks a location, those that it was made from."""
        program, unit, position = version
        if position is None:
            return {}
        statements, stated = self._parser.statements(unit), self._usual.get((program, unit), {})
        lacking = [
            at
            for at, form in enumerate(statements.forms)
            if form.kind in _INHERITING and statements.starts[at] not in stated
        ]
        if not lacking:
            return {}
        hop = self._state.hops[position]
        pairing, top = self._state.pairing(hop), hop.after.start_of[unit]
        versions: dict[Unit, _Version] = {}

        def origin(line: int) -> tuple[_Version, int]:
            old, offset = pairing.known.locate(line)
            if old not in versions:
                versions[old] = self._version(hop.step, position, old)
            return versions[old], self._parser.statements(old).at_line(offset)

        origins = {}
        for at in lacking:
            line = top + statements.starts[at]
            image, links = pairing.origin(line)[0], pairing.sources.get(line, [])
            lines = [link.before for link in links[:1]] if image is None else [image]
            lines += [link.before for link in links if link.is_stated]
            origins[at] = list(map(origin, dict.fromkeys(lines)))
        return origins

    def _inherited(self, version: _Version, origins: _Origins) -> Table:
        unit, statements = version.unit, self._parser.statements(version.unit)
        stated = self._usual.get((version.program, unit), {})
        table = [
            Located.printed(stated[at]) if at in stated else None for at in statements.starts[:-1]
        ]
        for at, sources in origins.items():
            found = [each.frames for old, index in sources if (each := self._tables[old][index])]
            if len(found) > 1:
                found = [tuple(dict.fromkeys(chain(*found)))[:MAX_FRAMES]]
            table[at] = Located(found[0], True) if found else None
        if not stated and language_named(unit.language).locations.is_cited:
            citing = defaultdict(list)
            for at in origins:
                citing[statements.forms[at].debug].append(at)
            citing.pop("", None)
            for group in citing.values():
                votes = Counter(filter(None, map(table.__getitem__, group)))
                for at in group if votes else ():
                    table[at] = max(votes, key=votes.__getitem__)
        return table
