"""MLIR, and the compilers that are built on it."""

from ir_trace_widget.languages.mlir import MLIR
from ir_trace_widget.plugin import Compiler, Lazy, Reader, ToolFamily

FLAGS = "--mlir-print-ir-after-all 2> log"
TREE_FLAGS = "--mlir-print-ir-after-all --mlir-print-ir-tree-dir=DIR"

COMPILER = Compiler(
    "MLIR",
    readers=[
        Reader(
            "mlir",
            f"'// -----// IR Dump' banners (MLIR: {FLAGS})",
            Lazy(__name__, "reader.is_log"),
            Lazy(__name__, "reader.read_log"),
            priority=20,
            is_log=True,
        ),
        Reader(
            "mlir",
            f"folders of N_pass.mlir (MLIR: {TREE_FLAGS})",
            Lazy(__name__, "reader.is_tree"),
            Lazy(__name__, "reader.read_tree"),
            priority=21,
        ),
    ],
    languages=[MLIR],
    tools=[ToolFamily("mlir-opt", "--mlir-print-ir-after-all", Lazy(__name__, "tool.MlirTool"))],
)
