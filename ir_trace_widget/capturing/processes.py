"""Recording the processes that a script starts. Each keeps a journal, which the parent reads."""

import atexit
import json
import os
import shutil
import time
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import mkdtemp

from ir_trace_widget.capturing import hooks
from ir_trace_widget.capturing.events import compiled, guarded, open_recorders, serve
from ir_trace_widget.capturing.recorder import Recorder
from ir_trace_widget.model.steps import StepRecord, TraceRecord
from ir_trace_widget.report.stored import StoredEncoder, decode_stored
from ir_trace_widget.store import Store

# startup/sitecustomize.py knows the variable too, and writes the `.unrecorded` files.
_VARIABLE = "IR_TRACE_CHILDREN"
_STARTUP = Path(__file__).with_name("startup")


class Children:
    """From now on, Python processes that this one forks or starts record their passes."""

    def __init__(self) -> None:
        self._folder = os.environ[_VARIABLE] = mkdtemp(prefix="ir-trace-run-")
        paths = (str(_STARTUP), os.environ.get("PYTHONPATH"))
        os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
        _follow_forks(self._folder)

    def collect(self) -> None:
        """Give this thread's captures a program for each process, in the order of their starts."""
        folder = Path(self._folder)
        for number, journal in enumerate(sorted(folder.glob("*.journal")), 1):
            guarded(partial(_hand_over, journal, f"process {number}"))
        reasons = {file.read_text("utf-8") for file in folder.glob("*.unrecorded")}
        warnings = [f"A child process could not be recorded. {each}" for each in sorted(reasons)]
        compiled(TraceRecord("", (), tuple(warnings)))
        shutil.rmtree(folder, ignore_errors=True)


def _hand_over(journal: Path, name: str) -> None:
    # The process may have ended in the middle of a line.
    if lines := journal.read_bytes().split(b"\n")[:-1]:
        record = decode_stored(map(json.loads, lines))
        steps = (
            replace(step, phase=": ".join(filter(None, (name, step.phase))))
            for step in record.steps
        )
        compiled(replace(record, title=name, steps=tuple(steps)))


class _Journal:
    """Appends each change at once, since a worker may be ended without notice."""

    def __init__(self, folder: str) -> None:
        self._path = Path(folder, f"{time.time_ns():020}-{os.getpid()}.journal")
        self._store = Store(TraceRecord("", ()))
        self._encoder = StoredEncoder(self._store.analyzer.parser)
        self._written: tuple[StepRecord, ...] = ()
        self._store.listeners.append(self._append)
        self.recorder = Recorder(self._store)

    def _append(self) -> None:
        with self._store.lock:
            record, written = self._store.record, self._written
            changed = [at for at, step in enumerate(written) if step is not record.steps[at]]
            changed += range(len(written), len(record.steps))
            line, self._written = json.dumps(self._encoder.encode(record, changed)), record.steps
            # The folder goes when the parent ends.
            with suppress(FileNotFoundError), self._path.open("a", encoding="utf-8") as file:
                file.write(f"{line}\n")


def record_this_process(folder: str) -> None:
    recorder, process = _Journal(folder).recorder, os.getpid()
    hooks.attach(recorder)
    _follow_forks(folder)

    def close() -> None:
        if os.getpid() == process:
            recorder.guarded(partial(recorder.close, None))
            recorder.guarded(partial(hooks.detach, recorder))

    atexit.register(close)


def _follow_forks(folder: str) -> None:
    def in_child() -> None:
        """It has inherited the hooks, and recorders that are the parent's alone."""
        if not open_recorders:
            return
        for inherited in open_recorders:
            inherited.is_open = False
        recorder = _Journal(folder).recorder
        open_recorders.append(recorder)
        serve((recorder,))

    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=in_child)
