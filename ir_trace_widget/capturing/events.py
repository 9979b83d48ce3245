"""What a hook reports, and to which captures. Nothing here raises our faults into a compiler."""

import os
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from types import TracebackType
from typing import Any
from weakref import WeakKeyDictionary

from ir_trace_widget.capturing.patches import wrap_method
from ir_trace_widget.capturing.recorder import Lane, Mark, Printable, Recorder
from ir_trace_widget.model.steps import TraceRecord

open_recorders: list[Recorder] = []
"""Those of every thread."""


def is_recording() -> bool:
    """Ask when a pass is about to run, so that a capture can tell that it missed some."""
    if recorders():
        return True
    for recorder in list(open_recorders):
        recorder.missed_other_threads = True
    return False


def guarded(work: Callable[[], object]) -> None:
    """For a hook's own work, which is done once whatever the number of captures."""
    try:
        work()
    except Exception as fault:
        for recorder in recorders():
            recorder.report(fault)


def pass_started(name: str, program: Printable, phase: str = "") -> None:
    """Passes may nest."""
    for recorder in recorders():
        recorder.guarded(partial(recorder.lane.start, name, program, phase))


def pass_finished(
    name: str, program: Printable, notes: Iterable[str] = (), warnings: Iterable[str] = ()
) -> None:
    """Ends the innermost pass of this name."""
    for recorder in recorders():
        recorder.guarded(partial(recorder.lane.finish, name, program, notes, warnings))


def compiled(record: TraceRecord) -> None:
    """A whole compile at once, as a program of its own that is named by the record's title."""
    for recorder in recorders():
        recorder.guarded(partial(recorder.add_programs, record))


class PassScope:
    """Goes round a pass or a pipeline. Passes that it leaves unfinished have failed."""

    def __init__(self) -> None:
        self._marks: list[tuple[Recorder, Lane, Mark]] = []
        for recorder in recorders():
            recorder.guarded(partial(self._enter, recorder))

    def _enter(self, recorder: Recorder) -> None:
        self._marks.append((recorder, recorder.lane, recorder.lane.enter()))

    def __enter__(self) -> None:
        pass

    def __exit__(
        self, kind: object, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self.leave(error)

    def leave(self, error: BaseException | None) -> None:
        for recorder, lane, mark in self._marks:
            recorder.guarded(partial(lane.leave, mark, error))


_served: WeakKeyDictionary[threading.Thread, tuple[Recorder, ...]] = WeakKeyDictionary()

if hasattr(os, "register_at_fork"):
    # A child's steps could never reach the trace, and it may have inherited a held lock.
    os.register_at_fork(after_in_child=_served.clear)


def recorders() -> tuple[Recorder, ...]:
    return tuple(each for each in _served.get(threading.current_thread(), ()) if each.is_open)


def serve(served: tuple[Recorder, ...]) -> None:
    _served[threading.current_thread()] = served


def follow_threads(undo: ExitStack) -> None:
    wrap_method(undo, threading.Thread, "start", _start)
    wrap_method(undo, ThreadPoolExecutor, "submit", _submit)
    undo.callback(_served.clear)


def _start(start: Callable[..., None], thread: threading.Thread) -> None:
    if served := recorders():
        _served[thread] = served
    start(thread)


def _submit(
    submit: Callable[..., Any], pool: object, job: Any, /, *arguments: Any, **keywords: Any
) -> Any:
    """A pool's threads may be older than the capture, or shared with another."""
    served = recorders()

    def serving(*arguments: Any, **keywords: Any) -> Any:
        serve(served)
        try:
            return job(*arguments, **keywords)
        finally:
            serve(())

    # That pool pickles its jobs for other interpreters.
    is_local = type(pool).__name__ != "InterpreterPoolExecutor"
    return submit(pool, serving if is_local else job, *arguments, **keywords)
