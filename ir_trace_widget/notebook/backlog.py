"""Filling in a large trace behind its list of steps, which was shown first."""

import threading
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from functools import partial

from ir_trace_widget.analysis.state import step_task
from ir_trace_widget.model.steps import TraceRecord
from ir_trace_widget.report.jobs import Job, Part, plan_jobs, run_job, step_units
from ir_trace_widget.report.payload import PayloadBuilder
from ir_trace_widget.report.workers import working_on
from ir_trace_widget.store import Store
from ir_trace_widget.support.pacing import Pacer

MAX_LINES_AT_ONCE = 30_000
"""A trace whose distinct texts hold more is shown first, and analysed behind."""
STEPS_PER_CHUNK = 400

Stage = Callable[[PayloadBuilder, TraceRecord], object]
"""Puts a part of a chunk together."""


def is_large(record: TraceRecord) -> bool:
    snapshots = {snapshot for step in record.steps for snapshot in step.snapshots}
    return sum(len(snapshot.lines) for snapshot in snapshots) > MAX_LINES_AT_ONCE


class Backlog:
    """Sends all texts, and then their analysis.

    `send` takes `lock`, and makes one chunk of some stages. It is told whether that is the last.
    """

    def __init__(
        self,
        store: Store,
        record: TraceRecord,
        lock: AbstractContextManager[object],
        send: Callable[[Iterable[Stage], bool], None],
    ) -> None:
        self._store, self._record, self._lock, self._send = store, record, lock, send
        self._without_texts = range(len(record.steps))
        self._pending = set(self._without_texts)
        """The steps that are not yet analysed."""
        self._thread = Pacer(self.finish, 0, 0)
        self._finishing = threading.Lock()
        self._is_closed = False

    @property
    def has_sent_texts(self) -> bool:
        return not self._without_texts

    def attend_to(self, number: int | None) -> None:
        """Analyse one step now, and see that the others follow."""
        steps, analyzer = self._record.steps, self._store.analyzer
        with self._lock:
            for index in [at for at in self._pending if steps[at].number == number]:
                task = step_task(analyzer.parser, steps[index])
                units = tuple(dict.fromkeys(step_units(analyzer.parser, steps[index])))
                job = Job(units, (task,), ((index, task),))
                self._send_part(job, run_job(analyzer, job.units, job.tasks))
        self._thread.request()

    def send_texts(self) -> None:
        """Two threads may share this work."""
        while self._without_texts and not self._is_closed:
            with self._lock:
                if indices := self._without_texts[:STEPS_PER_CHUNK]:
                    self._send([partial(_stage_texts, indices)], False)
                    self._without_texts = self._without_texts[STEPS_PER_CHUNK:]

    def finish(self) -> None:
        """Send all that is left, or wait for the thread that is at it."""
        with self._finishing:
            self.send_texts()
            if self._is_closed:
                return
            state = self._store.program(self._record)
            jobs = plan_jobs(state, range(len(state.steps)), (), with_flow=True)
            with working_on(jobs, self._store.analyzer, in_background=True) as parts:
                self._send([PayloadBuilder.stage_annexes], False)
                for job, part in zip(jobs, parts, strict=True):
                    if self._is_closed:
                        return
                    self._send_part(job, part)
            self._send([lambda builder, _: builder.stage_flow(state)], True)
            self.close()

    def close(self) -> None:
        self._is_closed = True
        self._thread.close()

    def _send_part(self, job: Job, part: Part) -> None:
        indices = [index for index, _ in job.steps]
        with self._lock:
            self._pending.difference_update(indices)
            texts = partial(_stage_texts, indices)
            self._send([texts, lambda builder, _: builder.stage_part(job, part)], False)


def _stage_texts(indices: Iterable[int], builder: PayloadBuilder, record: TraceRecord) -> None:
    builder.stage_texts(record, indices)
