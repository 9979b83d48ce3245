"""What happened to this operation?"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import dropwhile, pairwise
from pathlib import PurePath

from ir_trace_widget.analysis.changes import CHANGE_NAMES, change_names
from ir_trace_widget.analysis.history import EventKind, EventRecord, HistoryWalk, Place
from ir_trace_widget.api.lookup import function_key
from ir_trace_widget.api.source import locations_of
from ir_trace_widget.api.step import Step, check_line, index_of, record_of
from ir_trace_widget.api.view import Scene, View, ignore_state, store_of
from ir_trace_widget.model.language import Location
from ir_trace_widget.model.steps import Side, check_side
from ir_trace_widget.report.table import Table
from ir_trace_widget.store import Store
from ir_trace_widget.support.paths import is_library
from ir_trace_widget.support.wording import counted, first_few

_SHOWN_CHARACTERS = 160
_MAX_MAKINGS, _MAX_NAMED = 4, 3
_CELL_FILE = re.compile(r"ipykernel_\d+[/\\]+\d+\.py$")


@dataclass(frozen=True)
class Event:
    """One thing that happened to a statement."""

    step: Step
    kind: EventKind
    changes: frozenset[str]
    text: str
    """The statement afterwards, or as it last was if it is removed."""
    side: Side
    line: int | None
    """Where that text is in the step, from 1. None if it went between two passes."""
    inferred: bool
    between_passes: bool
    """Whether it happened next to the step, or in it with unprinted passes. No pass is credited."""
    call_site: int | None = None
    """For an inlined statement, the line of the call that it replaced, in the step's before."""
    detail: str = ""


class History(View):
    """The events in one statement's life, in order. Get one from `Trace.history`."""

    def __init__(self, step: Step, line: int, side: Side, ignored: int) -> None:
        check_line(step, line, side)
        self._store = store = store_of(step)
        self._state = {
            "step": step.number,
            "selection": {"side": side, "line": line},
            **ignore_state(record_of(step), ignored),
        }
        self._asked = step, line, side
        self._caption = f"line {line} {side} step {record_of(step).label}"
        walk = HistoryWalk(store.program(), ignored)
        self.events = [
            event_of(store, each) for each in walk.events(index_of(step), side, line - 1)
        ]
        self._makings = [
            event_of(store, each) for each in walk.makings(index_of(step), side, line - 1)
        ]
        self.made = self._makings[0]
        """The event that made this very statement. Earlier ones are of what it was made from."""

    @property
    def locations(self) -> list[Location]:
        """Those of the statement that was asked about, as `Trace.locations` gives them."""
        return locations_of(*self._asked)

    def __iter__(self) -> Iterator[Event]:
        return iter(self.events)

    def __len__(self) -> int:
        return len(self.events)

    def __getitem__(self, index: int) -> Event:
        return self.events[index]

    def _scene(self) -> Scene:
        return Scene(self._store, self._state)

    def _table(self) -> Table:
        rows = [
            (each.step.number, _pass_of(each, last), _described(each), _one_line(each.text))
            for last, each in zip([None, *self.events], self.events, strict=False)
        ]
        facts = (
            f"History of {self._caption}",
            _lineage(self._makings),
            self._retyping(),
            self._source(),
        )
        caption = " ".join(f"{fact}." for fact in facts if fact)
        return Table(caption, ("step", "pass", "event", "statement"), rows)

    def _retyping(self) -> str:
        """A value's size may come from a later pass than the value. Fusing makes no new value."""
        start = next((each for each in self._makings if each.kind != "fused"), self.made)
        asked = index_of(self._asked[0]) + (self._asked[2] == "after")
        passes = {
            f"{each.step.number} {each.step.name}": None
            for each in dropwhile(start.__ne__, self.events)
            if each.kind == "changed" and "types" in each.changes and not each.between_passes
            if index_of(each.step) < asked
        }
        return f"Retyped by {first_few(passes, _MAX_NAMED)}" if passes else ""

    def _source(self) -> str:
        frames = self.locations
        own = next((each for each in frames if not is_library(each.file)), None)
        if not (frame := own or next(iter(frames), None)):
            return ""
        place = f"{PurePath(frame.file).name}:{frame.line}"
        place = f"line {frame.line} of a cell" if _CELL_FILE.search(frame.file) else place
        return f"Source: {place}" + " (inferred)" * frame.inferred

    def __repr__(self) -> str:
        return f"<History of {self._caption}: {len(self.events)} events>"


@dataclass(frozen=True)
class BlamedLine:
    """One line of a snapshot, and the events that answer for its statement."""

    line: int
    text: str
    made: Event
    """Of the kind `input` if the statement was there from the start."""
    changed: Event | None
    """The latest change since."""


class Blame(View):
    """For each line of a snapshot, the passes that answer for it. Get one from `Trace.blame`."""

    def __init__(self, step: Step, side: Side, function: str | None, ignored: int) -> None:
        check_side(side)
        self._store = store = store_of(step)
        self._caption = f"Blame {side} step {record_of(step).label}"
        parser, walk = store.analyzer.parser, HistoryWalk(store.program(), ignored)
        module = parser.module(getattr(step, side))
        key = None if function is None else function_key(module.functions, function)
        self._state = {
            "step": step.number,
            "function": key or "",
            **ignore_state(record_of(step), ignored),
        }
        self.lines: list[BlamedLine] = []
        for unit, top in module.start_of.items():
            for start, stop in pairwise(
                parser.statements(unit).starts if key in (None, unit.name) else ()
            ):
                made, changed = walk.blame(index_of(step), side, top + start)
                events = event_of(store, made), changed and event_of(store, changed)
                self.lines += [
                    BlamedLine(top + at + 1, unit.lines[at], *events) for at in range(start, stop)
                ]

    def __iter__(self) -> Iterator[BlamedLine]:
        return iter(self.lines)

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, index: int) -> BlamedLine:
        return self.lines[index]

    def _scene(self) -> Scene:
        return Scene(self._store, self._state | {"blame": True})

    def _table(self) -> Table:
        rows = [
            (each.line, _credit(each.made), _credit(each.changed), each.text[:_SHOWN_CHARACTERS])
            for each in self.lines
        ]
        return Table(self._caption, ("line", "made by", "last changed by", "text"), rows)

    def __repr__(self) -> str:
        return f"<{self._caption}: {counted(len(self), 'line')}>"


def event_of(store: Store, record: EventRecord) -> Event:
    step, parser = Step(store, record.step), store.analyzer.parser

    def line(place: Place, side: Side) -> int | None:
        start = parser.module(record_of(step).compared[side == "after"]).start_of.get(place.unit)
        return None if start is None else start + place.offset + 1

    def text(place: Place) -> str:
        statements = parser.statements(place.unit)
        return place.unit.text_of(statements, statements.at_line(place.offset)).strip()

    call = record.call
    detail = "not followed past here" if record.kind == "unknown" else ""
    return Event(
        step,
        record.kind,
        change_names(record.changes),
        text(record.place),
        record.side,
        line(record.place, record.side),
        record.is_inferred,
        record.is_between_passes,
        call and line(call, "before"),
        f"into {call.unit.name}, at {_one_line(text(call))}" if call else detail,
    )


def _credit(event: Event | None) -> str:
    if not event:
        return ""
    if event.kind in ("input", "unknown"):
        return f"({event.kind})"
    name = f"{event.step.number} {event.step.name}"
    name = f"(unprinted, up to {name})" if event.between_passes else name
    return name + " (inferred)" * event.inferred


def _described(event: Event) -> str:
    details = [name for name in CHANGE_NAMES if name in event.changes - {"inserted", "deleted"}]
    details += ["inferred"] * event.inferred + ["between passes"] * event.between_passes
    details += [event.detail] * bool(event.detail)
    return f"{event.kind} ({', '.join(details)})" if details else event.kind


def _one_line(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _SHOWN_CHARACTERS else f"{line[: _SHOWN_CHARACTERS - 1]}…"


def _pass_of(event: Event, last: Event | None) -> str:
    if event.between_passes:
        return f"(up to {event.step.name})"
    # A pass is numbered ahead of those that it runs, but ends after them.
    is_outer = last and last.step.depth > event.step.depth and last.step.number > event.step.number
    return f"{event.step.name}, after its inner passes" if is_outer else event.step.name


def _lineage(makings: list[Event]) -> str:
    """Such as `It was created by 16 Coalesce, expanded from a statement that was in the input`."""
    words = ["It"]
    for at, each in enumerate(makings[:_MAX_MAKINGS]):
        name = f"{each.step.number} {each.step.name}"
        if each.kind == "input":
            words.append("was in the input")
        elif each.kind == "unknown":
            words.append(f"cannot be followed back past {name}")
        else:
            maker = f"an unprinted pass, up to {name}" if each.between_passes else name
            has_source = at + 1 < min(len(makings), _MAX_MAKINGS)
            words.append(f"was created by {maker}" + "," * has_source)
            if has_source:
                words.append(f"{each.kind}{' (inferred)' * each.inferred} from one that")
    return " ".join(words)
