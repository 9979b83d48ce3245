"""Reports that are made while passes run: diffs on the terminal, and a page kept up to date."""

import sys
import threading
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ir_trace_widget.api.diff import diff_of
from ir_trace_widget.api.output import step_report
from ir_trace_widget.api.step import Step
from ir_trace_widget.api.trace import Trace
from ir_trace_widget.api.view import opening_state, store_of
from ir_trace_widget.model.errors import TraceError
from ir_trace_widget.report.page import render_page
from ir_trace_widget.report.payload import PayloadBuilder
from ir_trace_widget.report.terminal import print_lines
from ir_trace_widget.support.files import PathLike, write_atomically
from ir_trace_widget.support.pacing import Pacer

MODES = ("terminal", "html", "both")
REFRESH_SECONDS = 1.0
IDLE_SHARE = 5
"""After a refresh, how many times as long to leave the compiler alone."""
GROWTH = 1.2
"""Whatever the time, the page is rewritten when the trace has grown by this factor."""
_UNFINISHED = "The program was still running when this page was written."


def print_step(step: Step, context: int = 3) -> None:
    print_lines(step_report(step, diff_of(store_of(step), step), (), context))
    sys.stdout.flush()


def prepared_path(path: PathLike) -> Path:
    """Its folder is made. It is absolute, in case the program moves."""
    target = Path(path).expanduser().absolute()
    if target.is_dir():
        raise TraceError(f"output path is a directory: {target}; name a file in it")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise TraceError(f"cannot create {target.parent}: {error.strerror or error}") from error
    return target


class LivePage:
    """Rewrites a page as its trace grows. Each step is analysed once, however many the rewrites."""

    def __init__(self, trace: Trace, path: Path) -> None:
        self._trace, self._path = trace, path
        self._builder = PayloadBuilder(store_of(trace).analyzer)
        self._pacer = Pacer(self._refresh, REFRESH_SECONDS, IDLE_SHARE)
        self._lock = threading.Lock()
        self._is_finished = False
        self._due_at = 1
        store_of(trace).listeners.append(self._on_change)

    def finish(self) -> None:
        self._pacer.close()
        self._is_finished = True
        with self._lock:
            self._trace.save(self._path)

    def _on_change(self) -> None:
        self._pacer.request()
        count = len(store_of(self._trace).steps)
        # Before the pass runs, as a crash would come too soon for the clock.
        if count >= self._due_at:
            self._due_at = int(count * GROWTH) + 1
            self._refresh()

    def _refresh(self) -> None:
        # Never waits: the caller may hold the store's lock, which the other writer needs.
        if not self._lock.acquire(blocking=False):
            self._pacer.request()
            return
        try:
            if not self._is_finished and store_of(self._trace).steps:
                self._write()
        finally:
            self._lock.release()

    def _write(self) -> None:
        store = store_of(self._trace)
        record = replace(store.record, notes=(*store.record.notes, _UNFINISHED))
        state = opening_state(store, {})
        builder, self._builder = self._builder, PayloadBuilder(store.analyzer)
        page = render_page(record.title, builder.add(record), state)
        # Only now, as an interrupt would have left it half way.
        self._builder = builder
        # The last write reports the trouble, if it lasts.
        with suppress(TraceError):
            write_atomically(self._path, page)
