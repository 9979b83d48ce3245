"""Pages are made of jobs, which may run anywhere."""

import os
import random
import subprocess
import sys

import loky
import pytest

import ir_trace_widget as irt
from ir_trace_widget.report import jobs, workers
from tests.corpus import SAMPLES

LOG = SAMPLES / "llvm" / "changed.log.xz"


@pytest.fixture
def done_here(monkeypatch):
    """Cuts a small log into many jobs, and lists those that this process does."""
    monkeypatch.setattr(jobs, "JOB_LINES", 200)
    monkeypatch.setattr(loky, "cpu_count", lambda: 2)
    done = []

    def run_job(analyzer, units, tasks):
        done.append(units)
        return jobs.run_job(analyzer, units, tasks)

    monkeypatch.setattr(workers, "run_job", run_job)
    return done


def page_of(trace, folder):
    return trace.save(folder / "page.html").read_bytes()


def test_a_page_has_the_same_bytes_on_one_core_and_on_two(done_here, monkeypatch, tmp_path):
    spread = page_of(irt.load(LOG), tmp_path)
    share = len(done_here)
    done_here.clear()
    monkeypatch.setattr(loky, "cpu_count", lambda: 1)
    assert page_of(irt.load(LOG), tmp_path) == spread
    assert len(done_here) > max(share, 10)


SCRIPT = """
import os, sys, threading, time, ir_trace_widget as irt
from ir_trace_widget.cli.main import run_as_program
from ir_trace_widget.report import jobs
jobs._LEAST_JOB_LINES = 200
os.register_at_fork(before=lambda: print("forked", flush=True))
mode = sys.argv.pop()
if mode == "threaded":
    threading.Thread(target=time.sleep, args=[600], daemon=True).start()
if mode == "imported":
    irt.load(sys.argv[1]).save(sys.argv[3])
else:
    sys.exit(run_as_program())
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lists a process's threads")
def test_only_the_command_line_forks_and_only_with_no_other_thread(tmp_path):
    pages = {mode: tmp_path / f"{mode}.html" for mode in ("alone", "threaded", "imported")}
    said = [
        subprocess.check_output([sys.executable, "-c", SCRIPT, LOG, "-o", page, mode], text=True)
        for mode, page in pages.items()
    ]
    assert [each.count("forked") for each in said] == [len(os.sched_getaffinity(0)) > 1, 0, 0]
    assert pages["alone"].read_bytes() == pages["threaded"].read_bytes()


def test_jobs_of_workers_that_died_are_done_here(done_here, monkeypatch, tmp_path):
    expected = page_of(irt.load(LOG), tmp_path)
    executor = loky.ProcessPoolExecutor
    monkeypatch.setattr(
        loky, "ProcessPoolExecutor", lambda n: executor(n, initializer=lambda: 1 / 0)
    )
    assert page_of(irt.load(LOG), tmp_path) == expected
    assert done_here


def test_a_language_that_a_cell_registered_is_analysed_here(done_here, monkeypatch, tmp_path):
    monkeypatch.setattr(workers, "is_installed", lambda language: language != "llvm")
    page_of(irt.load(LOG), tmp_path)
    assert len(done_here) > 10


def test_a_constant_is_stored_once_whatever_changes_around_it(tmp_path):
    blob = random.Random(0).randbytes(100_000).hex()

    def module(number):
        constant = f'%cst_{number} = arith.constant dense<"0x{blob}"> : tensor<{number}xf32>'
        return f"func.func @f() {{\n  {constant}\n  return\n}}\n"

    sizes = []
    for count in (2, 20):
        trace = irt.Trace.from_snapshots([(f"pass{at}", module(at)) for at in range(count)])
        sizes.append(len(page_of(trace, tmp_path)))
    assert sizes[1] - sizes[0] < 10_000
    assert irt.load(tmp_path / "page.html").steps[-1].after.text == module(19)
