"""Keeping the outputs that a notebook stores as whole as the traces that they show."""

import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from uuid import uuid4

from IPython.core.getipython import get_ipython
from IPython.display import publish_display_data

from ir_trace_widget.api.view import Scene
from ir_trace_widget.notebook.output import MIME_TYPE, WIDGET_MIME_TYPE
from ir_trace_widget.report.stored import Json
from ir_trace_widget.store import Store
from ir_trace_widget.support.pacing import Pacer

MAX_LIVE_OUTPUTS = 100
"""Not every host tells which cell runs, so the oldest outputs beyond this many are let go."""
PAUSE_SECONDS = 2.0
"""How soon a change is stored if no cell ends first."""
IDLE_SHARE = 10

Bundle = tuple[Json, Json]

_outputs: list["LiveOutput"] = []
_due: list[Callable[[], None]] = []
_lock = threading.RLock()


class LiveOutput:
    """Displays `render()`, and rewrites that output when `scene()` has changed.

    `owned` lets go of what was made for this output alone, once nothing can show it.
    """

    def __init__(
        self,
        render: Callable[[], Bundle],
        scene: Callable[[], Scene],
        owned: Callable[[], None] | None = None,
        complete: Callable[[], None] = lambda: None,
    ) -> None:
        self._render, self._scene, self._owned = render, scene, owned
        self.complete = complete
        """Waits until `render()` is whole."""
        self._display_id = uuid4().hex
        self._store: Store | None = None
        self._pacer = Pacer(self._refresh_unless_growing, PAUSE_SECONDS, IDLE_SHARE)
        self.cell, self.run = _running_cell()
        with _lock:
            _release_stale()
            self._publish(update=False)
            _outputs.append(self)
            _watch_cells()
            for oldest in _outputs[:-MAX_LIVE_OUTPUTS]:
                oldest.release(is_shown=True)

    def refresh(self) -> None:
        with _lock:
            store, state = self._scene()
            is_stale = store.record is not self._record or state != self._state
            if is_stale and self in _outputs:
                self._publish(update=True)

    def release(self, *, is_shown: bool = False) -> None:
        """Stop following. If the output may still be shown, it falls back to what it stores."""
        with _lock:
            if self not in _outputs:
                return
            _outputs.remove(self)
            self._pacer.close()
            if self._owned and is_shown:
                self._publish(update=True, without=WIDGET_MIME_TYPE)
            self._follow(None)
            if self._owned:
                self._owned()

    def notice_change(self) -> None:
        self._pacer.request()

    def _refresh_unless_growing(self) -> None:
        if not self._scene().store.is_growing:
            self.refresh()

    def _follow(self, store: Store | None) -> None:
        if store is self._store:
            return
        if self._store:
            self._store.listeners.remove(self.notice_change)
        self._store = store
        if store:
            store.listeners.append(self.notice_change)

    def _publish(self, *, update: bool, without: str = "") -> None:
        store, self._state = self._scene()
        self._record = store.record
        data, metadata = self._render()
        data.pop(without, None)
        if self._owned and WIDGET_MIME_TYPE in data:
            metadata = metadata | {MIME_TYPE: {"outlives_widget": True}}
        transient = {"display_id": self._display_id}
        publish_display_data(data, metadata, transient=transient, update=update)  # type: ignore[no-untyped-call]
        self._follow(store)


def _request() -> Json:
    """The message that the kernel is working on."""
    with suppress(AttributeError):
        return dict(_shell().get_parent())
    return {}


def _shell() -> Any:
    return get_ipython()


def _running_cell() -> tuple[str | None, str | None]:
    request = _request()
    return request.get("metadata", {}).get("cellId"), request.get("header", {}).get("msg_id")


def _release_stale() -> None:
    """Running a cell again clears its outputs, and so does deleting it."""
    cell, run = _running_cell()
    gone = {cell, *_request().get("metadata", {}).get("deletedCells", ())} - {None}
    for output in list(_outputs):
        if output.cell in gone and output.run != run:
            output.release()


def before_cell_ends(work: Callable[[], None]) -> None:
    """Once the running cell's code is done, and ahead of storing its outputs anew."""
    _due.append(work)
    _watch_cells()


def _after_cell(_result: object) -> None:
    # Whoever will not wait interrupts, and the work goes on behind.
    with suppress(KeyboardInterrupt):
        while _due:
            _due.pop()()
    # A run with nobody at it, as nbconvert's, ends the kernel as soon as the last cell has.
    if _request().get("content", {}).get("allow_stdin") is False:
        for output in list(_outputs):
            output.complete()
    with _lock:
        _release_stale()
        for output in list(_outputs):
            output.refresh()


def _watch_cells() -> None:
    events = _shell().events
    if _after_cell not in events.callbacks["post_run_cell"]:
        events.register("post_run_cell", _after_cell)
