"""A trace's state: its record, what was worked out from it, and who is watching it grow."""

from collections.abc import Callable
from dataclasses import replace
from threading import RLock
from typing import Any

from ir_trace_widget.analysis.analyzer import Analyzer
from ir_trace_widget.analysis.pairing.result import Pairing
from ir_trace_widget.analysis.ranges import range_pairing
from ir_trace_widget.analysis.state import ProgramState
from ir_trace_widget.model.snapshot import Snapshot, SnapshotPool
from ir_trace_widget.model.steps import StepRecord, TraceRecord
from ir_trace_widget.registry import detect_language, language_named
from ir_trace_widget.report.payload import PayloadBuilder
from ir_trace_widget.report.stored import Json, Payload
from ir_trace_widget.support.collector import paused_collector


class Store:
    """Any thread may change it. A change never analyses, so recording stays cheap."""

    def __init__(
        self, record: TraceRecord, analyzer: Analyzer | None = None, state: Json | None = None
    ) -> None:
        self.state = state or {}
        """The view that it opens in, if it was read from a saved page."""
        self.analyzer = analyzer or Analyzer()
        self.steps = list(record.steps)
        self.is_growing = False
        self.listeners: list[Callable[[], None]] = []
        """Called after each change, on the thread that made it."""
        self.lock = RLock()
        self._rest = replace(record, steps=())
        self._record: TraceRecord | None = record
        self._program: ProgramState | None = None
        self._payload: tuple[TraceRecord, Payload] | None = None
        self._pool = SnapshotPool()
        self._lone_input: StepRecord | None = None

    @property
    def record(self) -> TraceRecord:
        """The trace as it stands: the same object until something changes."""
        with self.lock:
            self._record = self._record or replace(self._rest, steps=tuple(self.steps))
            return self._record

    def program(self, record: TraceRecord | None = None) -> ProgramState:
        """Of the trace as it stands, or as it stood."""
        record = record or self.record
        known = self._program
        if not known or known.steps is not record.steps:
            with paused_collector():
                known = self._program = ProgramState(self.analyzer, record.steps)
        return known

    def pairing(self, first: int, last: int) -> Pairing:
        """Of one step, or of those from one index through another."""
        start, end = self.steps[first], self.steps[last]
        if first == last:
            # A step on a whole program needs nothing from the others.
            if not start.scope:
                return self.analyzer.step_pairing(start)
            return self.program().step_pairing(first)
        if last < first:
            raise ValueError(f"step {end.label} comes before step {start.label}")
        if start.chain != end.chain:
            raise ValueError(f"steps {start.label} and {end.label} work on different programs")
        return range_pairing(self.program(), first, last)

    def payload(self) -> Payload:
        """In one chunk, so that its bytes do not depend on how the trace grew."""
        record = self.record
        if not self._payload or self._payload[0] is not record:
            self._payload = record, PayloadBuilder(self.analyzer).add(record, self.program(record))
        return self._payload[1]

    def put(self, index: int, step: StepRecord) -> None:
        """Replace the step at an index, or add one at the end."""
        with self.lock:
            self.steps[index : index + 1] = [step]
            self._record = None
        self._notify()

    def put_text(self, name: str, text: str, language: str | None, seconds: float | None) -> int:
        """Returns the step's index. The input shows as a step only until a pass follows it."""
        known = language_named(language).name if language else detect_language(text)
        if seconds is not None and not 0 <= (seconds := float(seconds)) < float("inf"):
            raise ValueError(f"seconds must be finite and non-negative, got {seconds}")
        with self.lock:
            # A pass ends after those that it ran, so its output is the latest.
            last = next((step for step in reversed(self.steps) if not step.depth), None)
            before = last.compared[1] if last else Snapshot((), known)
            if not language and known == "plain":
                known = before.language
            index = len(self.steps)
            if index == 1 and last is self._lone_input:
                index = 0
            step = StepRecord(
                str(name),
                self.next_number() if index else 1,
                before,
                self._pool.framed(self._pool.from_text(text, known), text),
                seconds=seconds,
                chain=last.chain if last else "",
            )
            self._lone_input = None if last else step
            self.put(index, step)
        return index

    def next_number(self) -> int:
        """For a step added at the end. Every trace lists its steps in order of their numbers."""
        return self.steps[-1].number + 1 if self.steps else 1

    def with_attachment(self, kind: str, data: object) -> "Store":
        """A copy for display, so that a result can show its own data and leave this one alone."""
        record = self.record
        return Store(replace(record, attachments={**record.attachments, kind: data}), self.analyzer)

    def attach(self, kind: str, data: Any) -> None:
        """Store JSON data, which must not be changed afterwards, in place of any of that kind."""
        self.amend(attachments={**self._rest.attachments, kind: data})

    def note(self, text: str) -> None:
        self.amend(notes=(*self._rest.notes, text))

    def warn(self, text: str) -> None:
        self.amend(warnings=(*self._rest.warnings, text))

    def amend(self, **fields: Any) -> None:
        with self.lock:
            self._rest = replace(self._rest, **fields)
            self._record = self._record and replace(self._record, **fields)
        self._notify()

    def set_growing(self, is_growing: bool) -> None:
        self.is_growing = is_growing
        self._notify()

    def _notify(self) -> None:
        for listener in list(self.listeners):
            listener()
