"""Sending a trace to the browser in chunks, as it grows."""

from collections.abc import Callable, Iterable
from threading import RLock
from typing import NamedTuple

from ir_trace_widget.model.steps import TraceRecord
from ir_trace_widget.notebook.backlog import Backlog, Stage, is_large
from ir_trace_widget.report.payload import PayloadBuilder
from ir_trace_widget.report.stored import Payload
from ir_trace_widget.store import Store
from ir_trace_widget.support.collector import paused_collector
from ir_trace_widget.support.pacing import Pacer

BATCH_SECONDS = 0.25
IDLE_SHARE = 3
"""After a batch, how many times as long to leave the compiler alone."""

Deliver = Callable[[Payload, bool], None]
"""Takes the payload, and whether it just became whole."""
_Chunk = Callable[[PayloadBuilder], object]


class _Batch(NamedTuple):
    is_growing: bool
    record: TraceRecord


class Feed:
    """Calls `deliver` soon after each change."""

    def __init__(self, store: Store, deliver: Deliver) -> None:
        self._store, self._deliver = store, deliver
        self._builder: PayloadBuilder | None = None
        self._chunks: list[_Chunk] = []
        self._lock = RLock()
        self._pacer = Pacer(self.flush, BATCH_SECONDS, IDLE_SHARE)
        self._has_grown = store.is_growing
        self._sent = batch = self._batch()
        self.backlog: Backlog | None = None
        """For as long as some of a large trace is still to be sent."""
        if batch.is_growing or not is_large(batch.record):
            self._add(batch)
        else:
            self.backlog = Backlog(store, batch.record, self._lock, self._send)
            self._seal([PayloadBuilder.stage_outline])
        store.listeners.append(self._on_change)
        # Another thread may have recorded while the first chunk was built.
        if not self._is_sent(self._batch()):
            self._on_change()

    def flush(self) -> None:
        if (backlog := self.backlog) and self._store.record.steps is not self._sent.record.steps:
            backlog.finish()
        with self._lock:
            batch = self._batch()
            has_ended = self._has_grown and not batch.is_growing
            is_news = not self._is_sent(batch)
            if is_news and not self.backlog:
                self._add(batch)
            elif is_news and batch.record.steps is self._sent.record.steps:
                self._sent = batch
                self._seal([lambda builder, record: builder.stage_texts(record, ())])
            if has_ended:
                self._has_grown = False
            if is_news:
                self._deliver(self.payload, has_ended)

    @property
    def is_complete(self) -> bool:
        """Whether every step that the trace has so far is analysed."""
        return not self.backlog and self._is_sent(self._batch())

    def close(self) -> None:
        self._pacer.close()
        if backlog := self.backlog:
            backlog.close()
        if self._on_change in self._store.listeners:
            self._store.listeners.remove(self._on_change)

    def _send(self, stages: Iterable[Stage], is_last: bool) -> None:
        with self._lock:
            self._seal(stages)
            if is_last:
                self.backlog = None
            self._deliver(self.payload, is_last)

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

    def _seal(self, stages: Iterable[Stage]) -> None:
        is_growing, record = self._sent

        def chunk(builder: PayloadBuilder) -> None:
            for stage in stages:
                stage(builder, record)
            builder.seal(record, is_growing=is_growing)

        self._build(chunk)

    def _build(self, chunk: _Chunk) -> None:
        """An interrupt would leave the builder half way, so then a new one retraces its steps."""
        builder, self._builder = self._builder, None
        due = [chunk] if builder else [*self._chunks, chunk]
        builder = builder or PayloadBuilder(self._store.analyzer)
        with paused_collector():
            for each in due:
                each(builder)
        self._chunks.append(chunk)
        self._builder, self.payload = builder, builder.payload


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
