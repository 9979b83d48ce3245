"""Sending a growing trace to the browser in batches."""

import threading
from collections.abc import Callable
from threading import RLock
from typing import NamedTuple

from ir_trace_widget.model.steps import TraceRecord
from ir_trace_widget.report.payload import PayloadBuilder
from ir_trace_widget.report.stored import Payload
from ir_trace_widget.store import Store
from ir_trace_widget.support.pacing import Pacer

BATCH_SECONDS = 0.25
IDLE_SHARE = 3
"""After a batch, how many times as long to leave the compiler alone."""


class _Batch(NamedTuple):
    is_growing: bool
    record: TraceRecord


class Feed:
    """Calls `deliver` soon after each change, with the payload and whether growth just ended."""

    def __init__(self, store: Store, deliver: Callable[[Payload, bool], None]) -> None:
        self._store, self._deliver = store, deliver
        self._builder: PayloadBuilder | None = None
        self._batches: list[_Batch] = []
        self._lock = threading.RLock()
        self._pacer = Pacer(self.flush, BATCH_SECONDS, IDLE_SHARE)
        self._has_grown = store.is_growing
        self.payload = self._add(self._batch())
        store.listeners.append(self._on_change)
        # Another thread may have recorded while the first chunk was built.
        if not self._is_sent(self._batch()):
            self._on_change()

    def flush(self) -> None:
        with self._lock:
            batch = self._batch()
            has_ended = self._has_grown and not batch.is_growing
            is_news = not self._is_sent(batch)
            if is_news:
                self.payload = self._add(batch)
            if has_ended:
                self._has_grown = False
            if is_news:
                self._deliver(self.payload, has_ended)

    @property
    def is_complete(self) -> bool:
        """Whether every step that the trace has so far is analysed."""
        return self._is_sent(self._batch())

    def attend_to(self, first: int | None, last: int | None) -> None:
        """Analyse the steps from one number through another before any others."""
        self.flush()

    def complete(self) -> None:
        self.flush()

    def close(self) -> None:
        self._pacer.close()
        if self._on_change in self._store.listeners:
            self._store.listeners.remove(self._on_change)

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
        last = self._batches[-1]
        return batch.record is last.record and batch.is_growing == last.is_growing

    def _add(self, batch: _Batch) -> Payload:
        """An interrupt would leave the builder half way, so then a new one retraces its steps."""
        builder, self._builder = self._builder, None
        due = [batch] if builder else [*self._batches, batch]
        builder = builder or PayloadBuilder(self._store.analyzer)
        for each in due:
            builder.add(each.record, is_growing=each.is_growing)
        self._batches.append(batch)
        self._builder = builder
        return builder.payload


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
