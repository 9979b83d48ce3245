"""Finding tools, and tools that hang, flood or are none."""

import os
import subprocess
import sys
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ir_trace_widget import TraceError
from ir_trace_widget.pipelines.running import find_tool, ir_opt
from ir_trace_widget.pipelines.tools import split_pipeline, split_words
from ir_trace_widget.support import limits
from tests.corpus import ROOT
from tests.pipelines.programs import MLIR, script

DUMP = "// -----// IR Dump Before Slow (slow) //----- //\nmodule {\n}\n\n"


def test_a_bare_name_stands_for_the_newest_version(tmp_path, monkeypatch):
    for name in ("toy-opt-9", "toy-opt-18", "toy-opt-18-old", "my-toy-opt-30"):
        script(tmp_path / name, "")
    (tmp_path / "toy-opt-99").write_text("not a program")
    monkeypatch.setenv("PATH", str(tmp_path))
    assert find_tool("toy-opt").path == str(tmp_path / "toy-opt-18")
    assert find_tool("toy-opt-9").path == str(tmp_path / "toy-opt-9")
    script(tmp_path / "toy-opt", "")
    assert find_tool("toy-opt").path == str(tmp_path / "toy-opt")


def test_what_is_no_tool_is_refused(tmp_path):
    with pytest.raises(TraceError, match="found no absent-opt or absent-opt-NN on PATH"):
        ir_opt("absent-opt", MLIR)
    with pytest.raises(TraceError, match="is not a program"):
        ir_opt(tmp_path, MLIR)
    with pytest.raises(TraceError, match="is not a tool like mlir-opt"):
        ir_opt(script(tmp_path / "other", "", usage="usage: other"), MLIR)


def test_arguments_reach_the_tool_untouched_by_a_shell(tmp_path):
    tool = script(tmp_path / "echo-opt", "sys.exit(repr(sys.argv[1:6]))")
    with pytest.raises(TraceError) as caught:
        ir_opt(tool, MLIR, "'--x=a b' $HOME * ; #")
    assert str(caught.value).endswith("['--x=a b', '$HOME', '*', ';', '#']")


def test_a_timeout_ends_the_tool_with_its_children_and_keeps_the_passes_so_far(tmp_path):
    # The pipe reaches its end only when the child that holds it has gone.
    os.mkfifo(tmp_path / "pipe")
    pipe = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    body = f"sys.stderr.write({DUMP!r})\n"
    body += f"subprocess.run(['sleep', '100'], stdout=open({str(tmp_path / 'pipe')!r}, 'w'))"
    trace = ir_opt(script(tmp_path / "slow-opt", body), MLIR, timeout=1.5)
    assert [step.name for step in trace.steps] == ["Slow"]
    assert trace.warnings == ("slow-opt was ended after 1.5 s; give it a longer timeout",)
    os.set_blocking(pipe, True)
    started = time.monotonic()
    assert os.read(pipe, 1) == b""
    assert time.monotonic() - started < 50
    os.close(pipe)


def test_a_tool_that_floods_is_ended(tmp_path, monkeypatch):
    tool = script(tmp_path / "loud-opt", "while True: print('x' * 999); time.sleep(0.001)")
    monkeypatch.setattr(limits, "MAX_TOTAL_BYTES", 10_000)
    with pytest.raises(TraceError, match="was ended after printing 10,000 bytes"):
        ir_opt(tool, MLIR)


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ({"timeout": 0}, ValueError),
        ({"args": "'open"}, ValueError),
        ({"passes": [3]}, TypeError),
        ({"ir": None}, TypeError),
    ],
)
def test_wrong_arguments(tmp_path, arguments, error):
    with pytest.raises(error):
        ir_opt(script(tmp_path / "toy-opt", ""), **{"ir": MLIR, **arguments})


entries = st.recursive(
    st.sampled_from(["cse", "a{x=1,2 y=3}", "b<c;d>", 'e{s="),"}']),
    lambda inner: st.lists(inner, max_size=3).map(lambda each: f"func.func({','.join(each)})"),
)


@given(st.lists(entries, max_size=5), st.sampled_from([",", " ,\n "]))
def test_a_pipeline_splits_into_the_entries_it_was_made_of(parts, comma):
    assert split_pipeline(comma.join(parts)) == parts


def test_words_may_be_paths(tmp_path):
    assert split_words(["-I", tmp_path]) == ["-I", str(tmp_path)]


def test_running_a_pipeline_imports_no_jupyter():
    code = "import sys, ir_trace_widget as irt; irt.ir_opt; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert not {"IPython", "anywidget", "traitlets"} & set(loaded)
