"""Turning each thread's pass events into steps, and putting those of all threads in one trace."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from typing import Any, NamedTuple

from ir_trace_widget.model.snapshot import Snapshot, SnapshotPool
from ir_trace_widget.model.steps import SOURCES, StepRecord, TraceRecord, in_program
from ir_trace_widget.registry import detect_language
from ir_trace_widget.store import Store
from ir_trace_widget.support.memo import Memo

# Enough to reach back over a host/device split.
_REMEMBERED = 8
_SHARE_IN_COMMON = 0.5


class Lineage:
    """The recent states of one program, whose steps form one chain."""

    def __init__(self, chain: str, origin: Snapshot) -> None:
        self.chain, self._origin = chain, origin
        self._recent = deque([origin], _REMEMBERED)

    def remember(self, state: Snapshot) -> None:
        if state is not self._recent[-1]:
            self._recent.append(state)

    def leads_to(self, state: Snapshot) -> bool:
        """Drivers edit and split a program between passes, so most of its text has to do."""
        if state is self._recent[-1] or not state.lines:
            return True
        if state is self._origin:
            return False
        known = {line.strip() for each in self._recent for line in each.lines}
        lines = [line.strip() for line in state.lines]
        common = sum(len(line) for line in lines if line in known)
        return common >= _SHARE_IN_COMMON * sum(map(len, lines))


_RUNNING = "This pass was still running."
_NO_ERROR_SEEN = "The pass did not finish, and the compiler did not say why."


class Printable(NamedTuple):
    """A compiler's IR, not yet printed."""

    text: Callable[[], str]
    language: str | None
    """None to detect it."""
    version: object = None
    """If it equals that of the output just printed, so does the text. None proves nothing."""


@dataclass(eq=False)
class Run:
    """One run of a pass, which is a step from the moment it starts."""

    step: StepRecord
    lineage: Lineage
    inner: list[Lineage]
    """What the passes inside it work on: its own program, and the latest helper module."""
    seconds: float = 0.0
    index: int | None = None
    """Its place in the trace, once it has one."""
    is_over: bool = False


class Mark(NamedTuple):
    """How a lane stood when a scope began."""

    depth: int
    latest: Run | None


class Lane:
    def __init__(self, recorder: "Recorder", label: str) -> None:
        self._recorder, self._label = recorder, label
        self._open: list[Run] = []
        self._scopes = 0
        self._lineage: Lineage | None = None
        self._is_lineage_settled = False
        self._latest: Run | None = None
        self._printed: tuple[Printable, Snapshot] | None = None
        self._resumed = 0.0

    @property
    def is_busy(self) -> bool:
        return bool(self._open or self._scopes)

    def start(self, name: str, program: Printable, phase: str = "") -> None:
        self._stop_clock()
        printed, self._printed = self._printed, None
        if printed and program.version is not None and printed[0].version == program.version:
            before, warnings = printed[1], list[str]()
        else:
            before, warnings = self._print(program)
        lineage = self._lineage_of(before)
        step = StepRecord(
            name,
            0,
            before,
            Snapshot((), before.language),
            phase=": ".join(filter(None, (self._label, phase))),
            depth=len(self._open),
            warnings=tuple(warnings),
            notes=(_RUNNING,),
            missing="after",
            chain=lineage.chain,
        )
        self._open.append(Run(step, lineage, [Lineage(lineage.chain, before)]))
        self._recorder.publish(self, self._open[-1])
        self._resumed = time.perf_counter()

    def finish(
        self, name: str, program: Printable, notes: Iterable[str] = (), warnings: Iterable[str] = ()
    ) -> None:
        self._stop_clock()
        depths = [depth for depth, run in enumerate(self._open) if run.step.name == name]
        if not depths:
            # It began before the capture did.
            return
        # A compiler may swallow an inner pass's failure.
        self._fail_from(depths[-1] + 1, _NO_ERROR_SEEN)
        after, faults = self._print(program)
        step, lineage = self._open[-1].step, self._open[-1].lineage
        self._close(
            after=after,
            notes=tuple(notes),
            warnings=(*step.warnings, *faults, *warnings),
            missing="after" if faults else "before" if step.warnings else None,
        )
        if not faults:
            lineage.remember(after)
        self._printed = None if faults else (program, after)
        self._resumed = time.perf_counter()

    def enter(self) -> Mark:
        """Begin a scope: its steps stay together, and belong to one program."""
        if not self._scopes:
            self._is_lineage_settled = False
        self._scopes += 1
        return Mark(len(self._open), self._latest)

    def leave(self, mark: Mark, error: BaseException | None) -> None:
        self._scopes -= 1
        latest = self._latest
        if len(self._open) > mark.depth:
            self.abandon(error, mark.depth)
        elif error and latest and latest is not mark.latest and latest.step.status == "ok":
            # Verifiers run between passes.
            warning = f"The compiler stopped after this pass. {error_message(error)}"
            if warning not in latest.step.warnings:
                latest.step = replace(latest.step, warnings=(*latest.step.warnings, warning))
                self._recorder.publish(self, latest)
        self._recorder.admit_waiting()

    def abandon(self, error: BaseException | None, depth: int = 0) -> None:
        self._stop_clock()
        self._fail_from(depth, error_message(error) if error else _NO_ERROR_SEEN)

    def _fail_from(self, depth: int, message: str) -> None:
        while len(self._open) > depth:
            self._printed = None
            self._close(status="failed", error=message, notes=())

    def _close(self, **outcome: Any) -> None:
        run = self._latest = self._open[-1]
        run.step, run.is_over = replace(run.step, seconds=run.seconds, **outcome), True
        try:
            self._recorder.publish(self, run)
        finally:
            self._open.pop()
        self._recorder.admit_waiting()

    def _stop_clock(self) -> None:
        """Time counts for the innermost pass alone, and not while we print."""
        now = time.perf_counter()
        if self._open:
            self._open[-1].seconds += now - self._resumed
        self._resumed = now

    def _print(self, program: Printable) -> tuple[Snapshot, list[str]]:
        try:
            return self._recorder.snapshot(program.text(), program.language), []
        except Exception as error:
            empty = Snapshot((), program.language or "plain")
            return empty, [f"The compiler could not print its IR. {error_message(error)}"]

    def _lineage_of(self, before: Snapshot) -> Lineage:
        if self._open:
            inner = self._open[-1].inner
            if found := next((each for each in inner if each.leads_to(before)), None):
                return found
            # Passes on some helper module have no part in the program's history.
            inner[1:] = [Lineage(self._recorder.new_chain(), before)]
            return inner[1]
        is_settled = self._scopes and self._is_lineage_settled
        if not self._lineage or not (is_settled or self._lineage.leads_to(before)):
            self._lineage = Lineage(self._recorder.new_chain(), before)
        self._is_lineage_settled = True
        return self._lineage


def error_message(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}".rstrip().removesuffix(":")


_MAX_FAULTS = 5


class Recorder:
    """One lane at a time adds to the trace. The others' steps wait until its compile ends."""

    def __init__(self, store: Store, on_step: Callable[[int], None] | None = None) -> None:
        """`on_step` is given the index of each step that is over."""
        self._store, self._on_step = store, on_step
        self._owner = threading.current_thread()
        self._local = threading.local()
        self._lock = threading.RLock()
        self._pool = SnapshotPool()
        self._chains = count(1)
        self._speaker: Lane | None = None
        self._waiting: dict[Lane, dict[Run, None]] = {}
        self._faults: set[str] = set()
        self.is_open = True
        self.missed_other_threads = False

    @property
    def lane(self) -> Lane:
        """The calling thread's."""
        if not hasattr(self._local, "lane"):
            thread = threading.current_thread()
            self._local.lane = Lane(self, "" if thread is self._owner else thread.name)
        lane: Lane = self._local.lane
        return lane

    @property
    def has_faults(self) -> bool:
        return bool(self._faults)

    def snapshot(self, text: str, language: str | None) -> Snapshot:
        return self._pool.from_text(text, language or detect_language(text))

    def new_chain(self) -> str:
        number = next(self._chains)
        return f"program {number}" if number > 1 else ""

    def publish(self, lane: Lane, run: Run) -> None:
        with self._lock:
            if not self.is_open:
                return
            if run.index is None:
                self._waiting.setdefault(lane, {})[run] = None
                self.admit_waiting()
            else:
                self._write(run)

    def add_programs(self, record: TraceRecord) -> None:
        """A compile that was read from its own dump. Its programs get names that are free."""
        with self._lock, self._store.lock:
            store = self._store
            if not self.is_open:
                return
            taken = {step.program for step in store.steps}
            names = Memo(partial(_free_name, taken))
            for step in record.steps:
                step = in_program(step, names[step.program or record.title])
                self._write(Run(step, Lineage(step.chain, step.before), [], is_over=True))
            known = store.record
            sources = {**known.attachments.get(SOURCES, {}), **record.attachments.get(SOURCES, {})}
            store.amend(
                warnings=tuple(dict.fromkeys(known.warnings + record.warnings)),
                notes=tuple(dict.fromkeys(known.notes + record.notes)),
                attachments={**known.attachments, **({SOURCES: sources} if sources else {})},
            )

    def admit_waiting(self) -> None:
        with self._lock:
            while self._waiting:
                lane = self._speaker
                if lane not in self._waiting:
                    if lane and lane.is_busy and self.is_open:
                        return
                    lane = self._speaker = next(iter(self._waiting))
                for run in self._waiting.pop(lane):
                    self._write(run)

    def close(self, error: BaseException | None) -> None:
        try:
            self.lane.abandon(error)
        finally:
            with self._lock:
                self.is_open = False
                self.admit_waiting()
            # Lanes hold on to the compilers' last modules.
            self._local, self._speaker = threading.local(), None

    def guarded(self, work: Callable[[], object]) -> None:
        """A fault of ours becomes a warning in the trace, and the compile goes on."""
        try:
            work()
        except Exception as fault:
            self.report(fault)

    def report(self, fault: Exception) -> None:
        warning = f"The capture may be incomplete. {error_message(fault)}"
        if warning not in self._faults and len(self._faults) < _MAX_FAULTS:
            self._faults.add(warning)
            self.guarded(lambda: self._store.warn(warning))

    def _write(self, run: Run) -> None:
        store = self._store
        with store.lock:
            if run.index is None:
                run.index, number = len(store.steps), store.next_number()
            else:
                number = store.steps[run.index].number
            index, step = run.index, replace(run.step, number=number)
            self.guarded(lambda: store.put(index, step))
        if run.is_over and (on_step := self._on_step):
            self.guarded(lambda: on_step(index))


def _free_name(taken: set[str], name: str) -> str:
    numbered = (f"{name} ({number})" for number in count(2))
    free = name if name not in taken else next(each for each in numbered if each not in taken)
    taken.add(free)
    return free
