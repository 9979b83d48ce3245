"""Following a statement back to where it came from and on to where it went. The viewer's too."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from ir_trace_widget.analysis.changes import COSMETIC, MOVED
from ir_trace_widget.analysis.pairing.result import Link, LinkKind
from ir_trace_widget.analysis.parts import placed
from ir_trace_widget.analysis.state import CREDITED, Hop, ProgramState
from ir_trace_widget.model.statements import Module, Unit
from ir_trace_widget.model.steps import Side
from ir_trace_widget.support.memo import Memo

EventKind = Literal["input", "created", "changed", "removed", "inlined", "unknown"] | LinkKind
_EDITS = ("changed", "moved")


class Place(NamedTuple):
    """A statement: its unit, and its first line there."""

    unit: Unit
    offset: int


class EventRecord(NamedTuple):
    step: int
    kind: EventKind
    side: Side
    place: Place
    changes: int = 0
    is_inferred: bool = False
    is_between_passes: bool = False
    call: Place | None = None
    """The call that an inlined statement replaced."""


class _Crossing(NamedTuple):
    """What one hop did to a statement, seen in the direction of travel."""

    events: list[EventRecord]
    place: Place | None
    is_inferred: bool = False


class HistoryWalk:
    def __init__(self, state: ProgramState, ignored: int) -> None:
        self._state, self._ignored = state, ignored
        self._parser = state.analyzer.parser
        self._placed: Memo[tuple[Unit, Unit], list[int]] = Memo(lambda units: placed(*units))

    def events(self, index: int, side: Side, line: int) -> list[EventRecord]:
        """The life of the statement on a line, counted from 0, of one side of a step."""
        shown, place, cursor = self._start(index, side, line)
        if place is None:
            return [EventRecord(index, "unknown", side, shown)]
        chain = self._state.steps[index].chain
        earlier = list(self._backward(chain, cursor, place))[::-1]
        return list(map(self._as_shown, earlier + self._forward(chain, cursor, place)))

    def blame(self, index: int, side: Side, line: int) -> tuple[EventRecord, EventRecord | None]:
        """What made the statement, and what last changed it since."""
        shown, place, cursor = self._start(index, side, line)
        changed = None
        events = self._backward(self._state.steps[index].chain, cursor, place) if place else ()
        for event in events:
            if event.kind in _EDITS:
                changed = changed or self._as_shown(event)
            elif _is_making(event):
                return self._as_shown(event), changed
        return EventRecord(index, "unknown", side, shown), changed

    def makings(self, index: int, side: Side, line: int) -> list[EventRecord]:
        """What made the statement, then what made the one that it was made from, and so on."""
        shown, place, cursor = self._start(index, side, line)
        events = self._backward(self._state.steps[index].chain, cursor, place) if place else ()
        found = [self._as_shown(event) for event in events if _is_making(event)]
        return found or [EventRecord(index, "unknown", side, shown)]

    def _start(self, index: int, side: Side, line: int) -> tuple[Place, Place | None, int]:
        step, span = self._state.steps[index], self._state.spans[index]
        shown = self._place(self._parser.module(step.compared[side == "after"]), line)
        place: Place | None = shown
        if step.whole:
            (unit,) = self._parser.module(step.whole[side == "after"]).functions.values()
            offset = self._placed[shown.unit, unit][shown.offset]
            place = Place(unit, offset) if offset >= 0 else None
        return shown, place, span.start if side == "before" else span.stop

    def _as_shown(self, event: EventRecord) -> EventRecord:
        """With its place in the loop that its step is shown with, if it lies there."""
        step = self._state.steps[event.step]
        if not step.whole:
            return event
        whole = self._parser.module(step.whole[event.side == "after"])
        for part in self._parser.module(step.compared[event.side == "after"]).units:
            places = self._placed[part, event.place.unit] if event.place.unit in whole.units else []
            if event.place.offset in places:
                return event._replace(place=Place(part, places.index(event.place.offset)))
        return event

    def _backward(self, name: str, cursor: int, place: Place) -> Iterator[EventRecord]:
        state, is_inferred = self._state, False
        while True:
            chain = state.chains[name]
            position = state.latest_making(place.unit, range(chain.hops.start, cursor))
            if position is None and chain.fork:
                name, cursor = chain.fork
                parent = state.chains[name]
                is_made = state.latest_making(place.unit, parent.hops) is not None
                if is_made or place.unit in parent.opening:
                    continue
            if position is None:
                if first := chain.opening.get(place.unit):
                    yield EventRecord(first[0], "input", first[1], place, 0, is_inferred)
                return
            crossing = self._cross_back(state.hops[position], place)
            yield from (_beyond(event, is_inferred) for event in crossing.events)
            if crossing.place is None:
                return
            place, cursor, is_inferred = (
                crossing.place,
                position,
                is_inferred or crossing.is_inferred,
            )

    def _cross_back(self, hop: Hop, place: Place) -> _Crossing:
        pairing = self._state.pairing(hop)
        line = hop.after.start_of[place.unit] + place.offset
        image, changes = pairing.origin(line)
        links = pairing.sources.get(line, [])
        if image is not None:
            events = self._edit(
                hop, changes, place, next((at for at in links if at.call >= 0), None)
            )
            source = self._place(hop.before, image)
            is_piece = self._is_piece(source, place, pairing.heirs.get(image, []))
            events = [_beyond(event, is_piece) for event in events]
            # What else went into it, where the compiler says so.
            events += [
                self._linked(hop, at, pairing.known, "before") for at in links if at.is_stated
            ]
            return _Crossing(events, source, is_piece)
        if links:
            link = links[0]
            others = [
                self._linked(hop, at, pairing.known, "before") for at in links[1:] if at.is_stated
            ]
            events = [self._linked(hop, link, hop.after, "after"), *others]
            return _Crossing(events, self._place(pairing.known, link.before), not link.is_stated)
        return _Crossing(
            [_event(hop, "unknown" if pairing.is_translation else "created", place)], None
        )

    def _forward(self, name: str, cursor: int, place: Place) -> list[EventRecord]:
        state, is_inferred = self._state, False
        events: list[EventRecord] = []
        copy: tuple[int, Place] | None = None
        while True:
            uses = state.uses(place.unit, range(cursor, state.chains[name].hops.stop))
            if not uses:
                return events + [_beyond(at, is_inferred) for at in self._into_fork(name, place)]
            for position in uses:
                hop = state.hops[position]
                crossing = self._cross_on(hop, place)
                is_gone = crossing.place is None and place.unit.name not in hop.after.functions
                if is_gone and position != uses[-1]:
                    continue  # Its function was only set aside.
                events += [_beyond(event, is_inferred) for event in crossing.events]
                inlined = (each.place for each in crossing.events if each.kind == "inlined")
                copy = copy or next(((position, each) for each in inlined), None)
                cursor = position + 1
                if crossing.place is None and is_gone and copy:
                    # Its function is deleted, and it lives on where that was inlined.
                    (position, place), copy, is_inferred = copy, None, True
                    cursor = position + 1
                    break
                if crossing.place is None:
                    return events
                if crossing.place != place:
                    place, is_inferred = crossing.place, is_inferred or crossing.is_inferred
                    break

    def _into_fork(self, name: str, place: Place) -> list[EventRecord]:
        """The first chain that takes the statement further."""
        for other, chain in self._state.chains.items():
            if chain.fork and chain.fork[0] == name and place.unit in chain.opening:
                events = self._forward(other, chain.hops.start, place)
                if events and events[0].kind not in ("removed", "unknown"):
                    return events
        return []

    def _cross_on(self, hop: Hop, place: Place) -> _Crossing:
        pairing = self._state.pairing(hop)
        line = pairing.known.start_of[place.unit] + place.offset
        links = pairing.heirs.get(line, [])
        copies = [
            self._linked(hop, link, hop.after, "after")
            for link in links
            if link.kind == "copied" or link.is_stated
        ]
        if place.unit not in hop.before.start_of:
            return _Crossing(copies, place)
        image, changes = pairing.follow(line)
        # Its pair may only have taken over its result, and another statement its work.
        if image is not None and not (links and links[0].kind == "converted"):
            other = self._place(hop.after, image)
            own = next((at for at in links if at.after == image and at.call >= 0), None)
            others = [each for each in copies if each.place != other]
            is_piece = self._is_piece(place, other, links)
            edits = [_beyond(event, is_piece) for event in self._edit(hop, changes, other, own)]
            return _Crossing(edits + others, other, is_piece)
        if links:
            first = self._linked(hop, links[0], hop.after, "after")
            return _Crossing(
                [first, *(at for at in copies if at != first)], first.place, first.is_inferred
            )
        event = _event(hop, "unknown" if pairing.is_translation else "removed", place)
        return _Crossing([event._replace(side="before")], None)

    def _is_piece(self, old: Place, new: Place, heirs: list[Link]) -> bool:
        """Of the other operations that one was expanded into, any might have been its pair."""
        is_expanded = any(link.kind == "expanded" and not link.is_stated for link in heirs)
        return is_expanded and self._verb(old) != self._verb(new)

    def _verb(self, place: Place) -> str:
        """Its opcode, less the dialect."""
        statements = self._parser.statements(place.unit)
        return statements.forms[statements.at_line(place.offset)].opcode.rpartition(".")[2]

    def _edit(
        self, hop: Hop, changes: int, place: Place, inlined: Link | None
    ) -> list[EventRecord]:
        if inlined:
            event = self._linked(hop, inlined, hop.after, "after")
            return [event._replace(changes=changes, is_inferred=False)]
        shown = changes & ~self._ignored & ~(0 if hop.kind in ("pass", "shared") else COSMETIC)
        is_moved = shown & MOVED and not shown & ~MOVED & ~COSMETIC
        event = _event(hop, "moved" if is_moved else "changed", place)
        return [event._replace(changes=changes)] if shown else []

    def _linked(self, hop: Hop, link: Link, module: Module, side: Side) -> EventRecord:
        place = self._place(module, link.after if side == "after" else link.before)
        call = self._place(hop.before, link.call) if link.call >= 0 else None
        event = _event(hop, "inlined" if call else link.kind, place)
        side = event.side if side == "after" else side
        return event._replace(side=side, is_inferred=not link.is_stated, call=call)

    def _place(self, module: Module, line: int) -> Place:
        unit, offset = module.locate(line)
        return Place(unit, self._parser.statement_start(unit, offset))


def _is_making(event: EventRecord) -> bool:
    """The other links only name what else went into a statement."""
    is_own = event.side == "after" or event.is_between_passes or event.kind == "input"
    return is_own and event.kind not in _EDITS


def _event(hop: Hop, kind: EventKind, place: Place) -> EventRecord:
    side: Side = "before" if hop.kind in ("gap", "respelled") else "after"
    return EventRecord(hop.step, kind, side, place, is_between_passes=hop.kind not in CREDITED)


def _beyond(event: EventRecord, is_inferred: bool) -> EventRecord:
    """All that lies beyond an inferred hop is inferred."""
    return event._replace(is_inferred=True) if is_inferred else event
