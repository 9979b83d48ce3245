"""`ir_opt` on the real mlir-opt, opt and xdsl-opt."""

import subprocess
import sys

import pytest

from ir_trace_widget import TraceError
from ir_trace_widget.pipelines.running import find_tool, ir_opt
from tests.pipelines.programs import LLVM, MLIR, needs

with_mlir, with_llvm = needs("mlir-opt-22"), needs("opt-22")


def outline(trace):
    return [(step.name, step.changed) for step in trace.steps]


def printed(command, text):
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=True)
    return done.stdout.strip()


@with_mlir
@pytest.mark.parametrize(
    "how",
    [
        {"args": "--cse --canonicalize --cse"},
        {"args": ["--pass-pipeline=builtin.module(cse,canonicalize,cse)"]},
        {"passes": ["cse", "canonicalize{max-iterations=5 top-down=true}", "cse"]},
        {"passes": "func.func(cse, canonicalize), cse"},
    ],
)
def test_mlir_passes_lead_from_the_input_to_what_the_tool_prints(how):
    trace = ir_opt("mlir-opt-22", MLIR, **how)
    assert outline(trace) == [("CSE", True), ("Canonicalizer", True), ("CSE", False)]
    assert trace.steps[0].before.text.strip() == printed(["mlir-opt-22"], MLIR)
    expected = printed(["mlir-opt-22", "--cse", "--canonicalize"], MLIR)
    assert trace.steps[-1].after.text.strip() == expected
    assert (trace.title, trace.warnings) == ("mlir-opt-22", ())


@with_mlir
def test_mlir_nests_a_function_pass_and_keeps_the_users_print_flags():
    trace = ir_opt("mlir-opt-22", MLIR, passes="affine-loop-unroll,cse,affine-loop-tile")
    assert [step.scope for step in trace.steps] == ["f", "", "f"]
    trace = ir_opt("mlir-opt-22", MLIR, "--cse --canonicalize --mlir-print-ir-after=canonicalize")
    assert outline(trace) == [("Canonicalizer", True)]


@with_mlir
def test_many_functions_are_not_printed_with_the_whole_module_each():
    many = "".join(MLIR.replace("@f", f"@f{number}") for number in range(60))
    trace = ir_opt("mlir-opt-22", many, passes="func.func(cse)")
    assert [step.scope for step in trace.steps] == [f"f{number}" for number in range(60)]
    assert all(step.changed and len(step.after.lines) < 12 for step in trace.steps)


@with_mlir
def test_an_mlir_pass_that_fails_is_a_failed_step():
    trace = ir_opt("mlir-opt-22", MLIR, "--cse --transform-interpreter --canonicalize")
    assert [step.status for step in trace.steps] == ["ok", "failed"]
    assert "entry point" in trace.steps[1].error or "__transform_main" in trace.steps[1].error


@with_llvm
def test_llvm_passes_of_every_kind_may_follow_each_other():
    trace = ir_opt("opt-22", LLVM, passes=["sroa", "licm", "globaldce", "instcombine"])
    changed = [(step.name, step.scope) for step in trace.steps if step.changed]
    assert changed == [("SROAPass", "f"), ("GlobalDCEPass", ""), ("InstCombinePass", "f")]
    expected = printed(["opt-22", "-S", "-passes=function(sroa),globaldce,instcombine"], LLVM)
    assert trace.steps[-1].after.text.strip() == expected


@with_llvm
def test_llvm_levels_and_crashes():
    assert len(ir_opt("opt-22", LLVM, "-O1").steps) > 50
    trace = ir_opt("opt-22", LLVM, passes="sroa,trigger-crash-module")
    assert trace.steps[0].changed
    assert "opt-22 crashed" in trace.warnings[-1]
    with pytest.raises(TraceError, match=r"(?s)crashed.*trigger-crash-module") as caught:
        ir_opt("opt-22", LLVM, passes="trigger-crash-module")
    assert "alloca" not in str(caught.value)


def test_xdsl_passes_lead_from_the_input_to_what_the_tool_prints():
    trace = ir_opt("xdsl-opt", MLIR, "-p cse,canonicalize,dce")
    assert outline(trace) == [("cse", True), ("canonicalize", True), ("dce", False)]
    assert trace.steps[0].before.text.startswith("builtin.module {\n  func.func @f(%a: i32)")
    command = [find_tool("xdsl-opt").path, "-p", "cse,canonicalize"]
    assert trace.steps[-1].after.text.strip() == printed(command, MLIR)
    assert all(0 < step.seconds < 30 for step in trace.steps)


def test_a_projects_own_xdsl_tool_with_a_pass_that_talks_and_one_that_fails(tmp_path):
    tool = tmp_path / "toy-opt"
    tool.write_text(f"""#!{sys.executable}
from xdsl.passes import ModulePass
from xdsl.xdsl_opt_main import xDSLOptMain
class Talk(ModulePass):
    name = "talk"
    def apply(self, ctx, op): print("hello")
class Fail(ModulePass):
    name = "fail"
    def apply(self, ctx, op): raise RuntimeError("no lowering for muli")
main = type("Main", (xDSLOptMain,), {{}})
register = main.register_all_passes
def more(self):
    register(self)
    self.register_pass("talk", lambda: Talk)
    self.register_pass("fail", lambda: Fail)
main.register_all_passes = more
main().run()
""")
    tool.chmod(0o755)
    talk, cse, fail = ir_opt(tool, MLIR, passes="talk,cse,fail,dce").steps
    assert (talk.changed, talk._record.notes) == (False, ("The pass printed:\nhello",))
    assert cse.changed
    assert (fail.name, fail.status) == ("fail", "failed")
    assert (fail.error, fail.before) == ("RuntimeError: no lowering for muli", cse.after)
    assert {"talk", "cse", "convert-arith-to-riscv"} <= set(find_tool(tool).known_passes())
    with pytest.raises(ValueError, match="cannot show its passes with --print-op-generic"):
        ir_opt(tool, MLIR, "--print-op-generic -p cse")


@pytest.mark.parametrize(
    ("tool", "ir", "complaint"),
    [
        pytest.param("mlir-opt-22", MLIR, "<stdin>:3:.*error", marks=with_mlir),
        pytest.param("opt-22", LLVM, "<stdin>:3:.*error", marks=with_llvm),
        ("xdsl-opt", MLIR, "stdin:3:"),
    ],
)
def test_what_goes_wrong_before_the_first_pass_is_raised_in_the_tools_words(tool, ir, complaint):
    with pytest.raises(TraceError, match=f"(?s){tool} exited with code 1\n.*nope") as caught:
        ir_opt(tool, ir, passes="nope")
    assert "Traceback" not in str(caught.value)
    broken = ir.replace("arith.constant 0", "arith.what 0").replace("store", "stow")
    with pytest.raises(TraceError, match=complaint):
        ir_opt(tool, broken, passes="sccp" if ir == LLVM else "cse")
    idle = ir_opt(tool, ir)
    assert (outline(idle), "@f" in idle.steps[0].after.text) == ([("input", False)], True)
    assert "No pass ran" in idle.notes[0]


@pytest.mark.parametrize(
    ("tool", "arguments", "passes", "rest"),
    [
        pytest.param(
            "mlir-opt-22",
            ["-cse", "--allow-unregistered-dialect", "--canonicalize=top-down=0", "--sparsifier"],
            ["cse", "canonicalize{top-down=0}", "sparsifier"],
            ["--allow-unregistered-dialect"],
            marks=with_mlir,
        ),
        pytest.param(
            "mlir-opt-22",
            ["--pass-pipeline", "builtin.module(func.func(cse,sccp),inline)"],
            ["func.func(cse,sccp)", "inline"],
            [],
            marks=with_mlir,
        ),
        pytest.param("opt-22", ["-O2", "-stats"], ["default<O2>"], ["-stats"], marks=with_llvm),
        ("xdsl-opt", ["-p", "cse,a{x=1,2}", "-t", "mlir"], ["cse", "a{x=1,2}"], ["-t", "mlir"]),
    ],
)
def test_passes_are_told_from_other_arguments(tool, arguments, passes, rest):
    assert find_tool(tool).take_passes(arguments) == (passes, rest)


@with_llvm
def test_llvm_suggests_passes_and_not_analyses():
    known = find_tool("opt-22").known_passes()
    assert {"instcombine", "licm", "globaldce", "default<O2>"} <= set(known)
    assert "domtree" not in known


@with_mlir
def test_ir_comes_as_a_file_a_snapshot_or_any_object(tmp_path):
    class Module:
        def __str__(self):
            return MLIR

    path = tmp_path / "in.mlir"
    path.write_text(MLIR.replace("\n", "\r\n"), encoding="utf-8-sig")
    first = ir_opt("mlir-opt-22", MLIR, "--cse").steps[0]
    for ir in (path, str(path), Module(), first.before, f"\ufeff{MLIR}"):
        assert ir_opt("mlir-opt-22", ir, "--cse").steps[0].after == first.after
    with pytest.raises(ValueError, match="both args and passes"):
        ir_opt("mlir-opt-22", MLIR, "--cse", passes="sccp")
