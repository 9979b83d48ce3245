"""RLX."""

from ir_trace_widget.languages.rlx import RLX
from ir_trace_widget.plugin import Compiler, Lazy, Memory, Reader, Summariser

FLAGS = "RLX_IR_DUMP=folder/, or inspect_hir, inspect_mir or inspect_lir"

COMPILER = Compiler(
    "RLX",
    readers=[
        Reader(
            "rlx",
            f"hir @, mir @ or lir @ (RLX: {FLAGS})",
            Lazy(__name__, "reader.detect"),
            Lazy(__name__, "reader.read"),
            priority=40,
        ),
    ],
    languages=[RLX],
    memory=Memory(RLX.name, Lazy(__name__, "memory.RlxPlanner"), "RLX's LIR"),
    summary=Summariser(RLX.name, Lazy(__name__, "summary.rlx_facts")),
)
