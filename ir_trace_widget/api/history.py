"""What happened to this operation?"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import SupportsIndex

from ir_trace_widget.analysis.changes import CHANGE_NAMES, change_names, listed_names
from ir_trace_widget.analysis.history import EventKind, EventRecord, HistoryWalk
from ir_trace_widget.api.step import Step, index_of, record_of
from ir_trace_widget.api.view import Scene, View, store_of
from ir_trace_widget.model.steps import Side, check_side
from ir_trace_widget.report.table import Table

_SHOWN_CHARACTERS = 160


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
    """Whether it happened next to the step, where no pass was dumped, and not in it."""


class History(View):
    """The events in one statement's life, in order. Get one from `Trace.history`."""

    def __init__(self, step: Step, line: int, side: Side, ignored: int) -> None:
        check_side(side)
        if not isinstance(line, SupportsIndex):
            raise TypeError(f"line is a number, from 1, got {line!r}; to look for a text, use find")
        count = len(getattr(step, side).lines)
        if not 1 <= line <= count:
            raise ValueError(
                f"the {side} of step {record_of(step).label} has {count} lines, no line {line}"
            )
        self._store = store = store_of(step)
        self._state = {
            "step": step.number,
            "selection": {"side": side, "line": line},
            "ignore": listed_names(ignored),
        }
        self._caption = f"line {line} {side} step {record_of(step).label}"
        walk = HistoryWalk(store.analyzer, store.record.steps, store.flow(), ignored)
        self.events = [self._event(each) for each in walk.events(index_of(step), side, line - 1)]

    def _event(self, record: EventRecord) -> Event:
        step, (unit, offset) = Step(self._store, record.step), record.place
        parser = self._store.analyzer.parser
        statements = parser.statements(unit)
        start = parser.module(record_of(step).compared[record.side == "after"]).start_of.get(unit)
        return Event(
            step,
            record.kind,
            change_names(record.changes),
            unit.text_of(statements, statements.at_line(offset)).strip(),
            record.side,
            None if start is None else start + offset + 1,
            record.is_inferred,
            record.is_between_passes,
        )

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
            (each.step.number, each.step.name, _described(each), _one_line(each.text))
            for each in self.events
        ]
        return Table(f"History of {self._caption}", ("step", "pass", "event", "statement"), rows)

    def __repr__(self) -> str:
        return f"<History of {self._caption}: {len(self.events)} events>"


def _described(event: Event) -> str:
    details = [name for name in CHANGE_NAMES if name in event.changes - {"inserted", "deleted"}]
    details += ["inferred"] * event.inferred + ["between passes"] * event.between_passes
    return f"{event.kind} ({', '.join(details)})" if details else event.kind


def _one_line(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _SHOWN_CHARACTERS else f"{line[: _SHOWN_CHARACTERS - 1]}…"
