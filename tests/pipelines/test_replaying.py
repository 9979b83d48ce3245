"""One step's pass run again, with the real tools."""

import subprocess
from dataclasses import replace

import pytest

import ir_trace_widget as irt
from ir_trace_widget.api.trace import trace_of
from ir_trace_widget.store import Store
from tests.pipelines.programs import LLVM, MLIR, needs

CALLER = (
    MLIR
    + "func.func @g(%a: i32) -> i32 {\n  %r = call @f(%a) : (i32) -> i32\n  return %r : i32\n}\n"
)
NESTED = f"module {{\nmodule @inner {{\n{MLIR}}}\n}}\n"
USES_GLOBAL = "@n = global i32 0\n" + LLVM.replace(
    "  ret i32 %x", "  store i32 %x, ptr @n\n  ret i32 %x"
)


def logged(tmp_path, ir, *command):
    """As a user's own log, of which nothing is known but its text."""
    done = subprocess.run(command, input=ir, capture_output=True, text=True)
    (tmp_path / "run.log").write_text(done.stderr)
    return irt.load(tmp_path / "run.log")


def mlir_log(tmp_path, ir, pipeline, *flags):
    flags = ["--mlir-disable-threading", "--mlir-print-ir-after-all", *flags]
    return logged(
        tmp_path, ir, "mlir-opt-22", f"--pass-pipeline=builtin.module({pipeline})", *flags
    )


def result_of(script):
    return subprocess.run([script], cwd="/", capture_output=True, text=True)


@needs("mlir-opt-22")
@pytest.mark.parametrize(
    ("ir", "pipeline", "expected"),
    [
        (CALLER, "func.func(cse,canonicalize)", "func.func(canonicalize)"),
        (NESTED, "builtin.module(func.func(cse,sccp))", "builtin.module(func.func(sccp))"),
        (MLIR, "cse,convert-arith-to-llvm", "--convert-arith-to-llvm"),
    ],
    ids=["function", "nested", "module"],
)
def test_an_mlir_step_gives_a_script_that_does_what_it_did(tmp_path, ir, pipeline, expected):
    step = mlir_log(tmp_path, ir, pipeline, "--mlir-print-ir-module-scope").step(2)
    script = step.reproduce(tmp_path / "bug report")
    assert (script.parent / "input.mlir").read_text() == step.before.text
    assert expected in script.read_text()
    assert result_of(script).stdout.strip() == step.after.text.strip()


@needs("opt-22")
def test_an_llvm_pass_is_found_by_its_class_and_a_part_names_the_flag(tmp_path):
    command = [
        "opt-22",
        "-passes=globaldce,function(mem2reg,instcombine)",
        "-print-changed",
        "-disable-output",
    ]
    step = logged(tmp_path, USES_GLOBAL, *command, "-print-module-scope").step(2)
    script = step.reproduce(tmp_path)
    assert (step.name, "'-passes=module(mem2reg)' -S input.ll" in script.read_text()) == (
        ("PromotePass", True)
    )
    assert result_of(script).stdout.split("\n")[1:] == step.after.text.split("\n")[1:]

    step = logged(tmp_path, USES_GLOBAL, *command).step(3)
    with pytest.raises(irt.TraceError, match="only a part of the program, so add -print-module-sc"):
        step.reproduce(tmp_path / "part")
    assert not (tmp_path / "part").exists()
    play = irt.Playground.from_step(step)
    assert (play.error, "@n = global" in play.ir, "add i32" in play.output) == ("", True, False)
    assert "-print-module-scope" in play._report["note"]
    play.close()


@needs("mlir-opt-22")
def test_what_a_dump_lacks_is_said(tmp_path):
    trace = mlir_log(tmp_path, CALLER, "func.func(cse,canonicalize)")
    with pytest.raises(irt.TraceError, match=r"input of step 1 .* add --mlir-print-ir-before-all"):
        trace.step(1).reproduce(tmp_path)
    with pytest.raises(irt.TraceError, match="add --mlir-print-ir-module-scope"):
        trace.step(4).reproduce(tmp_path)
    with pytest.raises(irt.TraceError, match="in python, on which no tool"):
        irt.example().step(4).reproduce(tmp_path)
    own = irt.Trace.from_snapshots([("input", MLIR), ("MyOwnPass", CALLER)])
    with pytest.raises(irt.TraceError, match="no pass that is known to be MyOwnPass; name it"):
        own.step(1).reproduce(tmp_path, tool="xdsl-opt")
    foreign = MLIR.replace("arith.", "mine.")
    own = irt.Trace.from_snapshots([("input", foreign), ("MyOwnPass", CALLER)])
    with pytest.raises(irt.TraceError, match=r"MyOwnPass; .* give the `tool` that has it"):
        irt.Playground.from_step(own.step(1), tool="mlir-opt-22")


@needs("mlir-opt-22")
def test_options_are_kept_where_known_and_their_loss_is_a_warning(tmp_path):
    entry = "convert-func-to-llvm{index-bitwidth=32}"
    ir = "func.func @f(%a: index) -> index {\n  return %a : index\n}\n"
    trace = irt.ir_opt("mlir-opt-22", ir, passes=["cse", entry])
    assert "index-bitwidth=32" in trace.step(2).reproduce(tmp_path).read_text()
    step = trace_of(Store(replace(trace._store.record))).step(2)
    with pytest.warns(UserWarning, match="does not do what step 2 .* give `passes`"):
        assert "# Warning: " in step.reproduce(tmp_path).read_text()
    assert "i32" in result_of(step.reproduce(tmp_path, passes=entry)).stdout


@needs("mlir-opt-22")
def test_a_failure_is_reproduced_and_no_other_file_is_replaced(tmp_path):
    step = irt.ir_opt("mlir-opt-22", MLIR, passes="cse,transform-interpreter").step(2)
    done = result_of(step.reproduce(tmp_path / "bug"))
    assert (done.returncode, "__transform_main" in done.stderr) == (1, True)
    (tmp_path / "input.mlir").write_text("mine")
    with pytest.raises(irt.TraceError, match=r"already holds input\.mlir"):
        step.reproduce(tmp_path)
    assert (tmp_path / "input.mlir").read_text() == "mine"


@needs("mlir-opt-22")
def test_a_switch_that_the_dump_does_not_name_is_found(tmp_path):
    ir = "func.func @f(%a: tensor<4xf32>) -> tensor<4xf32> {\n  return %a : tensor<4xf32>\n}\n"
    step = mlir_log(tmp_path, ir, "cse,one-shot-bufferize{bufferize-function-boundaries}").step(2)
    script = step.reproduce(tmp_path)
    assert "--one-shot-bufferize=bufferize-function-boundaries=true input" in script.read_text()
    assert result_of(script).stdout.strip() == step.after.text.strip()


@needs("llc-22")
def test_a_pass_of_the_code_generator_names_flags_that_work(tmp_path):
    llc = ["llc-22", "-mtriple=x86_64", "-o"]
    trace = logged(tmp_path, LLVM, *llc, "-", "-print-after-all")
    for name in ("x86-isel", "machine-cse"):
        step = next(each for each in trace.steps if each.name.endswith(f"({name})"))
        with pytest.raises(irt.TraceError, match=f"add -stop-before={name} .* -stop-after={name} "):
            step.reproduce(tmp_path)
        before = tmp_path / "before.mir"
        subprocess.run([*llc, before, f"-stop-before={name}"], input=LLVM, text=True, check=True)
        alone = [f"-start-before={name}", f"-stop-after={name}", "-print-after-all", before]
        again = logged(tmp_path, "", *llc, "-", *alone)
        assert [each.after.text for each in again.steps if each.name == step.name][:1] == [
            step.after.text
        ]


@needs("opt-22")
def test_a_script_repeats_why_the_pass_declined(tmp_path):
    ir = """
define float @sum(ptr %p, i64 %n) {
entry:
  %unused = add i64 %n, 1
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop]
  %total = phi float [0.0, %entry], [%more, %loop]
  %at = getelementptr float, ptr %p, i64 %i
  %x = load float, ptr %at
  %more = fadd float %total, %x
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %end, label %loop
end:
  %result = phi float [%more, %loop]
  ret float %result
}
define void @other() {
  ret void
}
"""
    flags = ["-print-changed", "-print-module-scope", "-pass-remarks-missed=.", "-disable-output"]
    step = logged(tmp_path, ir, "opt-22", "-passes=dce,loop-vectorize", *flags).step(2)
    script = step.reproduce(tmp_path)
    assert "loop not vectorized" in result_of(script).stderr
    assert "@other" not in (tmp_path / "input.ll").read_text()
    assert "every function" not in script.read_text()


@needs("opt-22")
def test_a_pass_that_reads_other_functions_keeps_them(tmp_path):
    ir = "define i32 @g() {\n  ret i32 1\n}\n"
    ir += "define i32 @f() {\n  %a = call i32 @g() noinline\n  ret i32 %a\n}\n"
    flags = ["-print-before-all", "-print-after-all", "-print-module-scope", "-disable-output"]
    trace = logged(tmp_path, ir, "opt-22", "-passes=cgscc(inline)", *flags)
    step = next(each for each in trace.steps if each.scope == "f")
    assert "The step ran on f." in step.reproduce(tmp_path).read_text()
    assert "ret i32 1" in (tmp_path / "input.ll").read_text()
