"""Apache TVM."""

from ir_trace_widget.languages.python import PYTHON
from ir_trace_widget.plugin import Compiler, Hook, Lazy, Reader

FLAGS = "PassContext(instruments=[tvm.ir.instrument.DumpIR(DIR)])"

COMPILER = Compiler(
    "TVM",
    readers=[
        Reader(
            "tvm",
            f"NNN_Pass.py (TVM: {FLAGS})",
            Lazy(__name__, "reader.detect"),
            Lazy(__name__, "reader.read"),
            priority=60,
        ),
    ],
    languages=[PYTHON],
    hooks=[Hook("tvm", Lazy(__name__, "capture.install"))],
    objects=Lazy(__name__, "capture.TvmObjects"),
)
