import subprocess
import sys

import pytest

from tests.reading import read_data

pytest.importorskip("xdsl")

PROGRAM = """\
func.func @twice(%x: i32) -> i32 {
  %z = arith.constant 0 : i32
  %a = arith.muli %x, %x : i32
  %b = arith.muli %x, %x : i32
  %c = arith.addi %a, %b : i32
  %d = arith.addi %c, %z : i32
  func.return %d : i32
}
"""


@pytest.fixture(scope="module")
def log():
    flags = ["--print-between-passes", "--time-passes", "--split-input-file"]
    command = [sys.executable, "-m", "xdsl.tools.xdsl_opt", "-p", "dce,cse,canonicalize", *flags]
    return subprocess.check_output(command, input=f"{PROGRAM}// -----\n{PROGRAM}", text=True)


@pytest.fixture
def one_run(log):
    return log.partition("// -----\n")[0]


def untimed(log):
    return "".join(line for line in log.splitlines(keepends=True) if not line.startswith("Pass "))


def test_each_input_has_its_passes_with_their_times(log):
    steps = read_data(log).steps
    assert [step.name for step in steps] == ["dce", "cse", "canonicalize"] * 2
    assert [step.after.text.count("arith.") for step in steps] == [5, 4, 2] * 2
    assert [step.missing for step in steps] == ["before", None, None] * 2
    assert [step.phase for step in steps] == ["input 1"] * 3 + ["input 2"] * 3
    assert all(f"Pass {step.name} took {step.seconds} " in log for step in steps)


def test_without_times_the_last_pass_has_no_name(one_run):
    steps = read_data(untimed(one_run)).steps
    assert [step.name for step in steps] == ["dce", "cse", "(last pass)"]
    assert "--time-passes" in steps[-1].notes[0]


def test_a_last_pass_that_is_not_seen_is_a_note(one_run):
    trace = read_data(untimed(one_run).rpartition("builtin.module")[0])
    assert [step.name for step in trace.steps] == ["dce", "cse"]
    assert "not listed" in trace.notes[0]


def test_a_prefix_and_a_cut(one_run):
    indented = "".join(f"# | {line}" for line in one_run.splitlines(keepends=True))
    assert read_data(indented) == read_data(one_run)
    for at in (one_run.index("func.return"), one_run.rindex("func.return")):
        assert "cut off" in read_data(one_run[:at]).steps[-1].warnings[0]


def test_a_traceback_fails_the_pass_that_was_running(one_run):
    start = one_run.partition("Pass cse")[0]
    trace = read_data(f"{start}Traceback (most recent call last):\n  File\nValueError: no\n")
    assert [(step.status, step.error) for step in trace.steps] == [
        ("ok", ""),
        ("failed", "ValueError: no"),
    ]
