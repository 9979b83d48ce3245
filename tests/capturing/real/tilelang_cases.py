"""Run by test_real_compilers.py, with a Python that has TileLang."""

import os
import subprocess
import sys

import pytest
import tilelang
from tilelang import tvm
from tilelang.tools.lower_trace import core as lower_trace
from tilelang.utils.pass_diff import pass_diff

import ir_trace_widget as irt
from tests.capturing.real.kernels import lower, matmul, shift


@pytest.fixture(autouse=True)
def _no_cache():
    tilelang.disable_cache()


@pytest.mark.parametrize(
    "build",
    [
        lambda: lower(matmul),
        lambda: lower(shift(64), enable_host_codegen=True),
        lambda: tilelang.compile(shift(64), target="c"),
    ],
    ids=["lower", "lower with host code", "compile"],
)
def test_the_capture_matches_lower_trace_pass_for_pass(build, tmp_path):
    lower_trace.enable(mode="terminal", trace_dir=tmp_path)
    try:
        with irt.capture() as trace:
            build()
        records = lower_trace.get_last_session().records
    finally:
        lower_trace.disable()
    assert len(records) > 30
    assert [(step.phase, step.name, step.depth, step.changed) for step in trace.steps] == [
        (record.phase, record.name, record.depth, record.changed) for record in records
    ]
    for step, record in zip(trace.steps, records, strict=True):
        assert step.before.text.splitlines() == record.before_text.splitlines()
        assert step.after.text.splitlines() == record.after_text.splitlines()
    assert trace.warnings == ()


def test_the_source_is_the_last_step_and_is_what_an_uncaptured_compile_gives():
    with irt.capture() as trace:
        source = lower(matmul).kernel_source
    assert source == lower(matmul).kernel_source
    last = trace.steps[-1]
    assert (last.phase, last.after.language) == ("codegen", "c")
    assert last.after.text.splitlines() == source.splitlines()
    assert {step.chain for step in trace._store.steps if not step.depth} == {""}
    assert not tvm.transform.PassContext.current().instruments


def test_the_users_options_reach_the_passes_of_a_captured_compile():
    def build(**options):
        with tvm.transform.PassContext(config=options):
            built = lower(matmul)
        return built.kernel_source, built.host_mod.script(), built.device_mod.script()

    options = {"tl.config_index_bitwidth": 64}
    with irt.capture() as trace:
        captured = build(**options)
    assert captured == build(**options) != build()
    assert trace.steps


@pytest.mark.parametrize("error", [ValueError("no tile"), KeyboardInterrupt()])
def test_a_failed_pass_keeps_its_input(error, monkeypatch):
    def broken(function, module, context):
        raise error

    failing = tvm.tirx.transform.prim_func_pass(broken, opt_level=0, name="tl.Broken")
    monkeypatch.setattr(tilelang.transform, "LowerTileOp", lambda: failing)
    with pytest.raises(type(error)), irt.capture() as trace:
        lower(shift(64))
    failed = trace.steps[-1]
    assert (failed.name, failed.phase, failed.status) == ("Broken", "pipeline_cuda", "failed")
    assert failed.error.startswith(type(error).__name__)
    assert "def shift(" in failed.before.text


def test_parallel_compiles_do_not_mix():
    with irt.capture() as trace:
        tilelang.par_compile([shift(111), shift(222)], target="c", num_workers=2)
    sizes = [("111" in step.before.text) - ("222" in step.before.text) for step in trace.steps]
    sizes = list(filter(None, sizes))
    assert set(sizes) == {1, -1}
    assert sizes in (sorted(sizes), sorted(sizes, reverse=True))
    assert len({step.chain for step in trace._store.steps if not step.depth}) == 2


def test_a_cache_hit_is_explained():
    tilelang.enable_cache()
    tilelang.compile(shift(32), target="c")
    with irt.capture() as trace:
        tilelang.compile(shift(32), target="c")
    assert trace.steps == []
    assert "cache hit: call tilelang.disable_cache()" in trace.warnings[0]


def test_pass_diff_gives_what_tilelangs_does():
    passes = [
        ("Launch", tilelang.transform.Simplify()),
        ("Mark", tvm.tirx.transform.Apply(lambda function: function.with_attr("mark", 1))),
        ("Again", tilelang.transform.Simplify()),
    ]
    ours = irt.pass_diff(matmul, passes, context=5)
    assert ours == pass_diff(matmul, passes, context=5)
    assert [item["changed"] for item in ours][1:] == [True, False]
    assert irt.pass_diff(matmul, tilelang.transform.ThreadSync("shared"))[0]["name"] == "ThreadSync"


def test_run_reports_once_under_tilelangs_variables(tmp_path):
    script = tmp_path / "script.py"
    script.write_text("from tests.capturing.real.kernels import *\nlower(shift(64))\n")
    variables = {"TILELANG_PASS_DIFF": "both", "TILELANG_PASS_DIFF_OUTPUT": str(tmp_path / "out")}
    command = [sys.executable, "-m", "ir_trace_widget", "run", script]
    printed = subprocess.check_output(command, env=os.environ | variables, text=True)
    [page] = (tmp_path / "out").iterdir()
    steps = irt.load(page).steps
    assert steps[-1].phase == "codegen"
    assert printed.startswith("=== ")
    assert printed.count("LowerTileOp") == 1
    assert sum(line.startswith("=== ") for line in printed.splitlines()) == len(steps)


def test_run_records_a_child_process_as_it_does_its_own(tmp_path):
    build = "from tests.capturing.real.kernels import *; lower(shift(64))"
    script, page = tmp_path / "script.py", tmp_path / "page.html"
    child = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {build!r}], check=True)"
    script.write_text(child)
    subprocess.run([sys.executable, "-m", "ir_trace_widget", "run", "-o", page, script], check=True)
    with irt.capture() as own:
        lower(shift(64))
    assert [(step.phase, step.name, step.after) for step in irt.load(page).steps] == [
        (f"process 1: {step.phase}", step.name, step.after) for step in own.steps
    ]
