"""Sending a trace to the browser in batches, as it grows and as it is analysed."""

import threading
from collections.abc import Callable, Iterable
from functools import partial
from threading import RLock
from typing import NamedTuple

from ir_trace_widget.model.steps import TraceRecord
from ir_trace_widget.report.jobs import Job, Part, plan_jobs, run_job, step_task, step_units
from ir_trace_widget.report.payload import PayloadBuilder
from ir_trace_widget.report.stored import Payload
from ir_trace_widget.report.workers import working_on
from ir_trace_widget.store import Store
from ir_trace_widget.support.collector import paused_collector
from ir_trace_widget.support.pacing import Pacer

BATCH_SECONDS = 0.25
IDLE_SHARE = 3
"""After a batch, how many times as long to leave the compiler alone."""
MAX_LINES_AT_ONCE = 30_000
"""A trace whose distinct texts hold more is shown first, and analysed behind."""
STEPS_PER_CHUNK = 400

_Staging = Callable[[PayloadBuilder], object]


class _Batch(NamedTuple):
    is_growing: bool
    record: TraceRecord


class Feed:
    """Calls `deliver` soon after each change, with the payload and whether it just became whole."""

    def __init__(self, store: Store, deliver: Callable[[Payload, bool], None]) -> None:
        self._store, self._deliver = store, deliver
        self._builder: PayloadBuilder | None = None
        self._chunks: list[_Staging] = []
        self._lock = threading.RLock()
        self._pacer = Pacer(self.flush, BATCH_SECONDS, IDLE_SHARE)
        self._has_grown = store.is_growing
        self._sent = batch = self._batch()
        self._pending: set[int] = set()
        """The steps that are listed, and not yet analysed."""
        self._filler = Pacer(self._fill, 0, 0)
        self._filling = threading.Lock()
        self._is_filled = batch.is_growing or not _is_large(batch.record)
        self._is_closed = False
        if self._is_filled:
            self._add(batch)
        else:
            self._pending = set(range(len(batch.record.steps)))
            self._seal(lambda builder: builder.stage_outline(batch.record))
        store.listeners.append(self._on_change)
        # Another thread may have recorded while the first chunk was built.
        if not self._is_sent(self._batch()):
            self._on_change()

    def flush(self) -> None:
        if self._store.record.steps is not self._sent.record.steps:
            self._fill()
        with self._lock:
            batch = self._batch()
            has_ended = self._has_grown and not batch.is_growing
            is_news = not self._is_sent(batch)
            if is_news and self._is_filled:
                self._add(batch)
            elif is_news and batch.record.steps is self._sent.record.steps:
                self._sent = batch
                self._seal(lambda builder: builder.stage_texts(batch.record, ()))
            if has_ended:
                self._has_grown = False
            if is_news:
                self._deliver(self.payload, has_ended)

    @property
    def is_complete(self) -> bool:
        """Whether every step that the trace has so far is analysed."""
        return self._is_filled and self._is_sent(self._batch())

    def attend_to(self, number: int | None) -> None:
        """Analyse one step now, and see that the others follow."""
        self.flush()
        with self._lock:
            steps, analyzer = self._sent.record.steps, self._store.analyzer
            for index in [at for at in self._pending if steps[at].number == number]:
                task = step_task(analyzer.parser, steps[index])
                units = tuple(dict.fromkeys(step_units(analyzer.parser, steps[index])))
                job = Job(units, (task,), ((index, task),))
                self._send_part(job, run_job(analyzer, job.units, job.tasks))
        if not self._is_filled:
            self._filler.request()

    def complete(self) -> None:
        self._fill()
        self.flush()

    def close(self) -> None:
        self._is_closed = True
        self._pacer.close()
        self._filler.close()
        if self._on_change in self._store.listeners:
            self._store.listeners.remove(self._on_change)

    def _fill(self) -> None:
        """Analyse what is pending, or wait for the thread that is at it."""
        with self._filling:
            if self._is_filled:
                return
            record = self._sent.record
            state = self._store.program(record)
            jobs = plan_jobs(state, range(len(record.steps)), (), with_flow=True)
            with working_on(jobs, self._store.analyzer, in_background=True) as parts:
                for start in range(0, len(record.steps), STEPS_PER_CHUNK):
                    indices = range(len(record.steps))[start : start + STEPS_PER_CHUNK]
                    self._send(partial(self._stage_texts, indices))
                self._send(lambda builder: builder.stage_annexes(record))
                for job, part in zip(jobs, parts, strict=True):
                    if self._is_closed:
                        return
                    self._send_part(job, part)
            with self._lock:
                self._seal(lambda builder: builder.stage_flow(state))
                self._is_filled = True
                self._deliver(self.payload, True)

    def _send_part(self, job: Job, part: Part) -> None:
        with self._lock:
            indices = [index for index, _ in job.steps]
            self._pending.difference_update(indices)
            self._send(partial(self._stage_texts, indices), lambda at: at.stage_part(job, part))

    def _stage_texts(self, indices: Iterable[int], builder: PayloadBuilder) -> None:
        builder.stage_texts(self._sent.record, indices)

    def _send(self, *stages: _Staging) -> None:
        with self._lock:
            self._seal(*stages)
            self._deliver(self.payload, False)

    def _on_change(self) -> None:
        self._has_grown |= self._store.is_growing
        # Also when growth ends, in case the user interrupts the flush below.
        self._pacer.request()
        if self._has_grown and not self._store.is_growing:
            self.flush()

    def _batch(self) -> _Batch:
        # In this order: once growth is seen to have ended, the record is complete.
        return _Batch(self._store.is_growing, self._store.record)

    def _is_sent(self, batch: _Batch) -> bool:
        return batch.record is self._sent.record and batch.is_growing == self._sent.is_growing

    def _add(self, batch: _Batch) -> None:
        self._build(lambda builder: builder.add(batch.record, is_growing=batch.is_growing))
        self._sent = batch

    def _seal(self, *stages: _Staging) -> None:
        is_growing, record = self._sent

        def chunk(builder: PayloadBuilder) -> None:
            for stage in stages:
                stage(builder)
            builder.seal(record, is_growing=is_growing)

        self._build(chunk)

    def _build(self, chunk: _Staging) -> None:
        """An interrupt would leave the builder half way, so then a new one retraces its steps."""
        builder, self._builder = self._builder, None
        due = [chunk] if builder else [*self._chunks, chunk]
        builder = builder or PayloadBuilder(self._store.analyzer)
        with paused_collector():
            for each in due:
                each(builder)
        self._chunks.append(chunk)
        self._builder, self.payload = builder, builder.payload


def _is_large(record: TraceRecord) -> bool:
    snapshots = {snapshot for step in record.steps for snapshot in step.snapshots}
    return sum(len(snapshot.lines) for snapshot in snapshots) > MAX_LINES_AT_ONCE


Deliver = Callable[[Payload, bool], None]

_feeds: dict[Store, tuple[Feed, list[Deliver]]] = {}
_lock = RLock()


class Subscription:
    """The feed is closed with its last subscription."""

    def __init__(self, store: Store, deliver: Deliver) -> None:
        self._store, self._deliver = store, deliver
        with _lock:
            if store not in _feeds:
                _feeds[store] = _shared_feed(store)
            self.feed, self._receivers = _feeds[store]
        self.feed.flush()
        self._receivers.append(deliver)

    def close(self) -> None:
        with _lock:
            self._receivers.remove(self._deliver)
            if not self._receivers:
                self.feed.close()
                del _feeds[self._store]


def _shared_feed(store: Store) -> tuple[Feed, list[Deliver]]:
    receivers: list[Deliver] = []

    def deliver(payload: Payload, has_ended: bool) -> None:
        for receiver in list(receivers):
            receiver(payload, has_ended)

    return Feed(store, deliver), receivers
