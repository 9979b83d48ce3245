"""PyTorch's `torch.compile`."""

from ir_trace_widget.languages.fx import FX
from ir_trace_widget.languages.inductor import INDUCTOR
from ir_trace_widget.languages.python import PYTHON
from ir_trace_widget.plugin import Compiler, Hook, Lazy, Reader

_ALREADY_COMPILED = (
    "torch.compile reuses what it has compiled in this process; "
    "call torch.compiler.reset() before the block."
)

COMPILER = Compiler(
    "PyTorch",
    readers=[
        Reader(
            "torch",
            "a TORCH_TRACE=DIR log, or the folder of TORCH_COMPILE_DEBUG=1 (PyTorch)",
            Lazy(__name__, "layouts.detect"),
            Lazy(__name__, "reader.read"),
            priority=35,
        ),
        Reader(
            "torch",
            "pairs of numbered files, NNN_pass_before.py and NNN_pass_after.py",
            Lazy(__name__, "layouts.detect_pairs"),
            Lazy(__name__, "reader.read_pairs"),
            priority=85,
        ),
    ],
    languages=[FX, INDUCTOR, PYTHON],
    hooks=[
        Hook("torch._dynamo", Lazy(__name__, "capture.hook_stages"), _ALREADY_COMPILED),
        Hook("torch._inductor.compile_fx", Lazy(__name__, "capture.hook_inductor")),
        Hook("torch._inductor.codegen.cpp", Lazy(__name__, "capture.hook_kernels")),
        Hook("torch._inductor.codegen.triton", Lazy(__name__, "capture.hook_kernels")),
    ],
)
