"""TileLang."""

from ir_trace_widget.languages.c import C
from ir_trace_widget.languages.python import PYTHON
from ir_trace_widget.plugin import Compiler, Hook, Lazy, Reader, Switches

FLAGS = "TL_LOWER_TRACE=1"
RUNS = ".run_records"
_CACHED = (
    "TileLang runs none on a cache hit: call tilelang.disable_cache() first. A @jit "
    "function compiles when it is first called, and keeps that kernel."
)

COMPILER = Compiler(
    "TileLang",
    readers=[
        Reader(
            "tilelang",
            f"NN_Pass_before.tir (TileLang: {FLAGS})",
            Lazy(__name__, "reader.detect"),
            Lazy(__name__, "reader.read"),
            priority=50,
            dot_folders=(RUNS,),
        ),
    ],
    languages=[PYTHON, C],
    hooks=[Hook("tilelang.instrumentation", Lazy(__name__, "capture.install"), _CACHED)],
    switches=Switches("TILELANG_PASS_DIFF", "TILELANG_PASS_DIFF_OUTPUT", "tmp/pass_diff_output"),
)
