"""XLA, and JAX, which compiles through it."""

from ir_trace_widget.languages.hlo import HLO
from ir_trace_widget.languages.llvm import LLVM
from ir_trace_widget.plugin import Compiler, Entry, Hook, Lazy, Memory, Reader

FLAGS = 'XLA_FLAGS="--xla_dump_to=DIR --xla_dump_hlo_pass_re=.*"'


def detect(entry: Entry) -> bool:
    return any(
        "module_" in name and name.endswith(".txt") and (".after_" in name or "_optimiz" in name)
        for name in entry.children
    ) and bool(Lazy(__name__, "reader.modules_in")(entry.children))


COMPILER = Compiler(
    "XLA",
    readers=[
        Reader(
            "xla",
            f"module_NNNN.NAME.*.txt (XLA: {FLAGS})",
            detect,
            Lazy(__name__, "reader.read"),
            priority=35,
        ),
    ],
    languages=[HLO, LLVM],
    hooks=[
        Hook(
            "jax",
            Lazy(__name__, "capture.install"),
            "JAX compiles nothing for an executable that `compile()` has already returned; "
            "call the jitted function, or `compile()`, inside the block.",
        )
    ],
    memory=Memory(HLO.name, Lazy(__name__, "memory.XlaPlanner"), "XLA's buffer assignment"),
)
