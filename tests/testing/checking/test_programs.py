"""Steps that hold a function, a loop, nested passes or another program."""

import subprocess

import numpy as np
import pytest

import ir_trace_widget as irt
from ir_trace_widget.api.trace import trace_of
from ir_trace_widget.model.snapshot import Snapshot
from ir_trace_widget.model.steps import StepRecord, TraceRecord
from ir_trace_widget.store import Store
from ir_trace_widget.testing import LlvmRunner, XdslRunner
from tests.corpus import corpus, program
from tests.testing.pipelines import SAMPLES, scale_vectors


def bisect_steps(*steps):
    records = [
        StepRecord(name, number, Snapshot((before,)), Snapshot((after,)), **fields)
        for number, (name, before, after, fields) in enumerate(steps, 1)
    ]
    trace = trace_of(Store(TraceRecord("made up", tuple(records))))
    return trace.bisect(lambda text: int(text[0]), isolate=False)


def test_the_inner_pass_is_blamed_rather_than_its_parent():
    inner = {"depth": 1}
    found = bisect_steps(("all", "1a", "2", {}), ("a", "1a", "1b", inner), ("b", "1b", "2", inner))
    assert [step.name for step in found.suspects] == ["b"]


def test_a_change_between_passes_blames_neither():
    found = bisect_steps(("a", "1a", "1b", {}), ("b", "2a", "2b", {}))
    assert (found.ok, found.first_bad) == (False, None)
    assert "something before step 2 b broke" in repr(found)


def test_each_chain_has_its_own_reference():
    other = {"chain": "other"}
    steps = [("a", "1a", "1b", {}), ("b", "2a", "2b", other), ("c", "2b", "3", other)]
    assert bisect_steps(*steps).first_bad.name == "c"


def log_of(tool, *arguments, text=None):
    done = subprocess.run(
        [program(tool), *arguments], input=text, capture_output=True, text=True, check=True
    )
    return done.stderr


def load_text(text, folder):
    (folder / "passes.log").write_text(text)
    return irt.load(folder / "passes.log")


@pytest.mark.parametrize(
    ("flags", "banner", "suspects"),
    [
        ([], "LoopRotatePass", ["LoopRotatePass", "SimplifyCFGPass"]),
        (["-print-module-scope"], "LoopRotatePass", ["LoopRotatePass"]),
        ([], "InlinerPass", ["InlinerPass"]),
    ],
)
def test_a_fault_planted_in_a_log_of_opt(flags, banner, suspects, tmp_path):
    passes = (
        "-passes=function(sroa),cgscc(inline),function(loop(loop-rotate),simplifycfg),globaldce"
    )
    log = log_of(
        "opt-22", passes, "-print-changed", *flags, "-disable-output", SAMPLES / "scale.ll"
    )
    start = log.index(f"IR Dump After {banner}")
    trace = load_text(log[:start] + log[start:].replace("fcmp ogt", "fcmp olt"), tmp_path)
    found = trace.bisect(LlvmRunner("scale"), scale_vectors())
    assert [step.name for step in found.suspects] == suspects


def test_an_mlir_function_is_run_with_its_callee(tmp_path):
    pytest.importorskip("xdsl")
    text = """
    func.func @twice(%a: i32) -> i32 {
      %0 = arith.addi %a, %a : i32
      %1 = arith.addi %a, %a : i32
      %2 = arith.addi %0, %1 : i32
      return %2 : i32
    }
    func.func @main(%a: i32) -> i32 {
      %unused = arith.constant 1 : i32
      %0 = call @twice(%a) : (i32) -> i32
      return %0 : i32
    }"""
    pipeline = "--pass-pipeline=builtin.module(symbol-dce,func.func(cse))"
    flags = ["--mlir-print-ir-after-all", "--mlir-disable-threading"]
    log = log_of("mlir-opt-22", pipeline, *flags, text=text)
    trace = load_text(log.replace("addi %0, %0", "muli %0, %0"), tmp_path)
    checks = trace.check(XdslRunner(), {"a": 5}, iters=0)
    assert [each.status for each in checks.results] == ["passed", "wrong", "wrong"]
    assert checks.first_bad.scope == "twice"


@pytest.mark.parametrize("log", ["print-changed.log", "print-after-all.log"])
def test_clang_keeps_a_kernel_right_and_only_loops_and_machine_code_cannot_run(log):
    x = np.linspace(-8, 8, 99, dtype=np.float32)
    checks = irt.load(corpus(f"llvm/{log}")).check(
        LlvmRunner("saxpy_clamped"),
        {"n": 99, "a": 0.25, "x": x, "y": np.ones_like(x)},
        reference=lambda n, a, x, y: {"y": np.clip(a * x + y, -1, 1)},
        iters=0,
    )
    assert checks.ok
    assert 20 < checks.runs < 45
    for each in checks.results:
        assert each.status == "passed" or "only a loop" in each.detail or "machine" in each.detail
