"""Run by test_real.py, in an interpreter that has Triton."""

import os

import pytest
import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget

import ir_trace_widget as irt

TARGETS = {"ptx": GPUTarget("cuda", 90, 32), "amdgcn": GPUTarget("hip", "gfx942", 64)}


@triton.jit
def square(x_ptr, y_ptr, N: tl.constexpr):
    places = tl.arange(0, N)[:, None] * N + tl.arange(0, N)[None, :]
    x = tl.load(x_ptr + places)
    tl.store(y_ptr + places, tl.dot(x, x))


def build(assembly="ptx", size=16, **options):
    signature = {"x_ptr": "*fp16", "y_ptr": "*fp32", "N": "constexpr"}
    source = triton.compiler.ASTSource(square, signature, {"N": size})
    return triton.compile(source, target=TARGETS[assembly], options=options)


@pytest.mark.parametrize("assembly", TARGETS)
def test_capture_sees_a_cached_kernel_and_changes_nothing(assembly, capfd):
    plain, environment = build(assembly), dict(os.environ)
    asm = dict(plain.asm)
    capfd.readouterr()
    with irt.capture() as trace:
        captured = build(assembly)
    assert (dict(captured.asm), captured.metadata) == (asm, plain.metadata)
    assert (dict(os.environ), triton.knobs.compilation.always_compile) == (environment, False)
    assert capfd.readouterr().err == ""
    assert not trace.warnings
    assert len(trace.steps) > 60
    assert trace.steps[-1].after.text.strip() == asm[assembly].strip()
    assert not [step.name for step in trace.steps if step.missing and not step.depth]
    allocation = next(step for step in trace.steps if "SharedMemory" in step.name)
    (plan,) = trace.memory(allocation)
    assert (plan.peak_bytes, plan.conflicts) == (plain.metadata.shared, ())


def test_each_configuration_is_a_program():
    with irt.capture() as trace:
        build()
        build(size=32, num_warps=2)
    assert list(trace.programs) == ["square", "square (num_warps=2, N=32)"]


def test_llvms_passes_come_when_they_are_asked_for(monkeypatch, capfd):
    plain = build()
    monkeypatch.setenv("LLVM_IR_ENABLE_DUMP", "1")
    with irt.capture() as trace:
        assert build().asm["ptx"] == plain.asm["ptx"]
    assert {"InstCombinePass", "Emit PTX"} <= {step.name for step in trace.steps}
    assert "IR Dump" not in capfd.readouterr().err


def test_a_failure_reaches_the_caller_and_the_trace(tmp_path, capfd):
    path = tmp_path / "broken.ttir"
    path.write_text(
        "module {\n  tt.func public @broken(%p: !tt.ptr<f32>, %x: i32) {\n"
        "    %0 = builtin.unrealized_conversion_cast %x : i32 to f32\n"
        "    tt.store %p, %0 : !tt.ptr<f32>\n    tt.return\n  }\n}\n"
    )
    with pytest.raises(RuntimeError), irt.capture() as trace:
        triton.compile(str(path), target=TARGETS["ptx"])
    assert "error" in capfd.readouterr().err
    assert trace.steps
    assert trace.warnings or any(step.status == "failed" for step in trace.steps)
