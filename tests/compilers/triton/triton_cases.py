"""Real compiles. test_real_compilers.py runs these in an environment that has Triton."""

import os
from types import SimpleNamespace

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
    assert {"InstCombinePass", "TritonGPUCoalesce"} <= {step.name for step in trace.steps}
    assert [step for step in trace.steps if step.after.language == "machine"]
    assert trace.steps[-1].after.text.strip() == asm[assembly].strip()
    mlir = [step for step in trace.steps if step.phase.startswith("TT")]
    assert not [step.name for step in mlir if step.missing and not step.depth]
    allocation = next(step for step in trace.steps if "SharedMemory" in step.name)
    (plan,) = trace.memory(allocation)
    assert (plan.peak_bytes, plan.conflicts) == (plain.metadata.shared, ())
    with triton.knobs.compilation.scope():
        triton.knobs.compilation.always_compile = True
        assert dict(build(assembly).asm) == asm
    assert tuple(capfd.readouterr()) == ("", "")


class Pointer:
    """What Triton asks of a tensor."""

    def __init__(self, dtype):
        self.dtype, self.data_ptr = dtype, lambda: 0


def test_each_compile_of_an_autotuner_is_a_program_and_two_can_be_compared(monkeypatch):
    gpu = SimpleNamespace(
        get_current_device=lambda: 0,
        get_current_stream=lambda device: 0,
        get_current_target=lambda: TARGETS["ptx"],
    )
    monkeypatch.setattr(triton.runtime.driver, "_active", gpu)
    monkeypatch.setenv("LLVM_IR_ENABLE_DUMP", "0")
    configurations = [triton.Config({"N": 16}, num_warps=warps) for warps in (4, 2)]
    tuned = triton.autotune([*configurations, triton.Config({"N": 32})], key=[])(square)
    traces = []
    for _ in range(2):
        with irt.capture() as trace:
            tuned.warmup(Pointer(tl.float16), Pointer(tl.float32), grid=(1,))
        traces.append(trace)
    first, again = traces
    assert first.programs == ["square", "square (num_warps=2)", "square (N=32)"]
    comparison = irt.compare(first.program("square"), first.program("num_warps=2"))
    assert comparison.first_divergence.name == "ConvertTritonToTritonGPU"
    assert "run the cell that defines it" in again.warnings[0]


def test_an_unknown_version_of_a_hook_warns_and_the_compile_goes_on(monkeypatch):
    with monkeypatch.context() as patch:
        patch.delattr(triton.compiler.ASTSource, "make_ir")
        with irt.capture() as trace:
            patch.undo()
            assert "mma" in build().asm["ptx"]
    assert "cannot be hooked" in trace.warnings[0]


@pytest.mark.parametrize(
    ("version", "variable", "has_llvm"),
    [("3.9.0", "0", False), ("3.5.1", None, False), ("3.5.1", "1", True)],
)
def test_llvm_is_not_asked_against_the_users_wish_nor_where_it_would_go_on_printing(
    version, variable, has_llvm, monkeypatch, capfd
):
    monkeypatch.setattr(triton, "__version__", version)
    if variable:
        monkeypatch.setenv("LLVM_IR_ENABLE_DUMP", variable)
    with irt.capture() as trace:
        build()
    assert ("InstCombinePass" in {step.name for step in trace.steps}) == has_llvm
    assert ("LLVM_IR_ENABLE_DUMP=1" in "".join(trace.steps[-1].notes)) != has_llvm
    assert capfd.readouterr().err == ""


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
