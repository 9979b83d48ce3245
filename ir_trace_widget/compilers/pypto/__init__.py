"""PyPTO."""

from ir_trace_widget.languages.python import PYTHON
from ir_trace_widget.plugin import Compiler, Hook, Lazy, Memory, Reader

FRONTEND = "00_frontend.py"
ALLOCATOR = "AllocateMemoryAddr"

COMPILER = Compiler(
    "PyPTO",
    readers=[
        Reader(
            "pypto",
            f"{FRONTEND} and NN_after_Pass.py (PyPTO: ir.compile(..., dump_passes=True))",
            Lazy(__name__, "reader.detect"),
            Lazy(__name__, "reader.read"),
            priority=10,
        ),
    ],
    languages=[PYTHON],
    hooks=[Hook("pypto.ir", Lazy(__name__, "capture.install"))],
    objects=Lazy(__name__, "capture.PyptoObjects"),
    memory=Memory(
        PYTHON.name,
        Lazy(__name__, "memory.PyptoPlanner"),
        f"PyPTO's snapshots from {ALLOCATOR} on",
        ("Vec", "Mat", "Left", "Right", "Acc", "Bias"),
    ),
)
