"""Real compiles. test_real_compilers.py runs these in an environment that has IREE."""

import iree.compiler
import pytest

import ir_trace_widget as irt
from tests.corpus import line_of

PROGRAM = """\
func.func @scale(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %0 = arith.mulf %x, %y : tensor<4xf32>
  return %0 : tensor<4xf32>
}
"""
OPTIONS = {"target_backends": ["llvm-cpu"], "extra_args": ["--iree-llvmcpu-target-cpu=generic"]}


def test_capture_changes_nothing(capsys):
    plain = iree.compiler.compile_str(PROGRAM, **OPTIONS)
    with irt.capture() as trace:
        assert iree.compiler.compile_str(PROGRAM, **OPTIONS) == plain
    assert "IR Dump" not in capsys.readouterr().err
    assert not trace.warnings
    phases = list(dict.fromkeys(step.phase for step in trace.steps))
    step = trace.step("GenericVectorizationPass")
    line = line_of(step.after, "arith.mulf")
    assert trace.locations(step, line)[0][:2] == ("<stdin>", 2)
    assert trace.history(step, line)[0].kind == "input"
    assert phases[-3:] == ["HAL", "code generation: scale_dispatch_0", "VM"]


def test_a_file_is_compiled_to_the_callers_file(tmp_path):
    source, plain, captured = (tmp_path / name for name in ("in.mlir", "plain", "captured"))
    source.write_text(PROGRAM)
    options = {"target_backends": ["vmvx"], "extra_args": ["--compile-to=flow"]}
    iree.compiler.compile_file(str(source), output_file=str(plain), **options)
    with irt.capture() as trace:
        iree.compiler.compile_file(str(source), output_file=str(captured), **options)
    assert captured.read_bytes() == plain.read_bytes()
    assert trace.steps[-1].phase == "flow"


def test_a_failure_reaches_the_caller_and_the_trace():
    program = PROGRAM.replace("arith.mulf %x, %y : tensor<4xf32>", "tosa.abs %x : (T) -> T")
    with pytest.raises(iree.compiler.CompilerToolError), irt.capture() as trace:
        iree.compiler.compile_str(
            program.replace("T", "tensor<4xf32>"), input_type="none", **OPTIONS
        )
    assert [step for step in trace.steps if step.status == "failed"]


def test_an_unknown_version_of_the_hook_warns_and_the_compile_goes_on(monkeypatch):
    with monkeypatch.context() as patch:
        patch.delattr(iree.compiler.tools.core, "invoke_immediate")
        with irt.capture() as trace:
            patch.undo()
            assert iree.compiler.compile_str(PROGRAM, **OPTIONS)
    assert "cannot be hooked" in trace.warnings[0]
