"""xDSL."""

from ir_trace_widget.languages.mlir import MLIR
from ir_trace_widget.plugin import Compiler, Hook, Lazy, Reader, Styling, ToolFamily

COMPILER = Compiler(
    "xDSL",
    readers=[
        Reader(
            "xdsl",
            "'IR after' banners (xDSL: xdsl-opt --print-between-passes --time-passes > log)",
            Lazy(__name__, "reader.is_log"),
            Lazy(__name__, "reader.read_log"),
            priority=35,
            is_log=True,
        )
    ],
    languages=[MLIR],
    hooks=[Hook("xdsl.passes", Lazy(__name__, "capture.install"))],
    tools=[ToolFamily("xdsl-opt", "--print-between-passes", Lazy(__name__, "tool.XdslTool"))],
    objects=Lazy(__name__, "capture.XdslObjects"),
    styling=Styling(hidden=("op_name__",)),
)
