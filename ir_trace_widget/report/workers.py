"""Doing jobs on every core. The parts are the same wherever they were made."""

import gc
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from weakref import WeakKeyDictionary

from ir_trace_widget.analysis.analyzer import Analyzer
from ir_trace_widget.registry import is_installed
from ir_trace_widget.report.jobs import Job, Part, Task, Units, run_job

JOBS_PER_WORKER = 3
"""With fewer, starting a process costs more than it saves."""
MAX_WORKERS = 8

_finished: WeakKeyDictionary[Analyzer, dict[Job, Part]] = WeakKeyDictionary()
"""So that a page takes over what a widget has analysed."""


@contextmanager
def working_on(jobs: Sequence[Job], analyzer: Analyzer) -> Iterator[Iterator[Part]]:
    """Starts the jobs, and gives their parts in order."""
    if len(jobs) < 2 * JOBS_PER_WORKER:
        yield (run_job(analyzer, job.units, job.tasks) for job in jobs)
        return
    finished, scratch = _finished.setdefault(analyzer, {}), Analyzer()

    def part_of(job: Job) -> Part:
        if job in started:
            # A worker that the system killed leaves its job to this process.
            with suppress(BrokenExecutor):
                finished[job] = started.pop(job).result()
        if job not in finished:
            finished[job] = _run_alone(scratch, job.units, job.tasks)
        return finished[job]

    with ExitStack() as stack:
        started = _start([job for job in jobs if job not in finished], stack)
        yield map(part_of, jobs)


def _start(jobs: list[Job], stack: ExitStack) -> dict[Job, Future[Part]]:
    if not all(map(is_installed, {unit.language for job in jobs for unit in job.units})):
        return {}
    # A browser's Python has no processes, and a sandbox may refuse them.
    with suppress(ImportError, OSError, NotImplementedError):
        # Unlike `multiprocessing`, it neither forks a kernel's threads nor runs a script again.
        import loky

        count = min(loky.cpu_count(), len(jobs) // JOBS_PER_WORKER, MAX_WORKERS)
        if count > 1:
            pool = loky.ProcessPoolExecutor(count)
            stack.callback(pool.shutdown, kill_workers=True)
            return {job: pool.submit(_run_in_worker, job.units, job.tasks) for job in jobs}
    return {}


def _run_in_worker(units: Units, tasks: Sequence[Task]) -> Part:
    # Analysis makes no cycles, and the process ends with the jobs.
    gc.disable()
    return _run_alone(_worker_analyzer(), units, tasks)


_worker_analyzer = cache(Analyzer)


def _run_alone(analyzer: Analyzer, units: Units, tasks: Sequence[Task]) -> Part:
    part = run_job(analyzer, units, tasks)
    analyzer.forget()
    return part
