"""Doing jobs on every core. The parts are the same wherever they were made."""

import gc
import os
from collections import deque
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from ir_trace_widget.analysis.analyzer import Analyzer, Task, Units
from ir_trace_widget.model import host
from ir_trace_widget.registry import is_installed
from ir_trace_widget.report.jobs import Job, Part, run_job

JOBS_PER_WORKER = 3
"""With fewer, starting a process costs more than it saves."""
MAX_WORKERS = 8

_finished: WeakKeyDictionary[Analyzer, dict[Job, Part]] = WeakKeyDictionary()
"""So that a page takes over what a widget has analysed."""

_Runner = Callable[[Analyzer, Units, Sequence[Task]], Part]


class _Crew(NamedTuple):
    run: _Runner
    analyzer: Analyzer
    """That of this process."""
    pool: Executor | None = None
    room: int = 0
    """How many jobs the pool should hold, so that no worker waits for this process."""


@contextmanager
def working_on(
    jobs: Sequence[Job], analyzer: Analyzer, *, in_background: bool = False
) -> Iterator[Iterator[Part]]:
    """Starts the jobs, and gives their parts in order.

    This process does its share from the far end, unless it is to stay free for other work.
    """
    is_short = len(jobs) < 2 * JOBS_PER_WORKER
    if is_short and not _can_fork(jobs):
        yield (run_job(analyzer, job.units, job.tasks) for job in jobs)
        return
    finished = _finished.setdefault(analyzer, {})
    waiting = deque(job for job in jobs if job not in finished)
    started: dict[Job, Future[Part]] = {}

    def hand_out() -> None:
        with suppress(BrokenExecutor):
            while pool and waiting and sum(not at.done() for at in started.values()) < room:
                started[waiting[0]] = pool.submit(_run_in_worker, run, *waiting[0][:2])
                waiting.popleft()

    def part_of(job: Job) -> Part:
        while job not in finished:
            hand_out()
            if job in started and (in_background or not waiting or started[job].done()):
                # A worker that the system killed leaves its job to this process.
                with suppress(BrokenExecutor):
                    finished[job] = started.pop(job).result()
                continue
            own = waiting[-1] if job in started else job
            with suppress(ValueError):
                waiting.remove(own)
            finished[own] = run(own_analyzer, own.units, own.tasks)
        return finished[job]

    with ExitStack() as stack:
        crew = _fork(jobs, analyzer, stack) if is_short else _pool(waiting, stack, in_background)
        run, own_analyzer, pool, room = crew
        hand_out()
        yield map(part_of, jobs)


def _can_fork(jobs: Collection[Job]) -> bool:
    """Only a process with no other thread, be it a library's, is safe to copy."""
    threads = Path("/proc/self/task")
    is_alone = host.is_ours and threads.is_dir() and len([*threads.iterdir()]) == 1
    has_work_for_two = sum(bool(job.tasks) for job in jobs) > 1
    return is_alone and has_work_for_two and len(os.sched_getaffinity(0)) > 1


def _fork(jobs: Collection[Job], analyzer: Analyzer, stack: ExitStack) -> _Crew:
    """A copy of this process has nothing to import, so it pays for a second's work too."""
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    with suppress(OSError, NotImplementedError):
        pool = stack.enter_context(ProcessPoolExecutor(1, multiprocessing.get_context("fork")))
        pool.submit(int)
        return _Crew(run_job, analyzer, pool, len(jobs) // 2)
    return _Crew(run_job, analyzer)


def _pool(jobs: Collection[Job], stack: ExitStack, in_background: bool) -> _Crew:
    """What is parsed of a long trace is too much to keep, so each job is run alone."""
    alone = _Crew(_run_alone, Analyzer())
    if not all(map(is_installed, {unit.language for job in jobs for unit in job.units})):
        return alone
    # A browser's Python has no processes, and a sandbox may refuse them.
    with suppress(ImportError, OSError, NotImplementedError):
        # Unlike `multiprocessing`, it neither forks a kernel's threads nor runs a script again.
        import loky

        cores = min(loky.cpu_count(), len(jobs) // JOBS_PER_WORKER, MAX_WORKERS)
        if cores > 1:
            count = cores - (not in_background)
            pool = loky.ProcessPoolExecutor(count)
            stack.callback(pool.shutdown, kill_workers=True)
            pool.submit(int)  # This starts the processes, if they can be.
            return alone._replace(pool=pool, room=JOBS_PER_WORKER * count)
    return alone


def _run_in_worker(run: _Runner, units: Units, tasks: Sequence[Task]) -> Part:
    # Analysis makes no cycles, and the process ends with the jobs.
    gc.disable()
    return run(_worker_analyzer(), units, tasks)


_worker_analyzer = cache(Analyzer)


def _run_alone(analyzer: Analyzer, units: Units, tasks: Sequence[Task]) -> Part:
    part = run_job(analyzer, units, tasks)
    analyzer.forget()
    return part
