"""xDSL."""

from ir_trace_widget.languages.mlir import MLIR
from ir_trace_widget.plugin import Compiler, Hook, Lazy, Styling, ToolFamily

COMPILER = Compiler(
    "xDSL",
    languages=[MLIR],
    hooks=[Hook("xdsl.passes", Lazy(__name__, "capture.install"))],
    tools=[ToolFamily("xdsl-opt", "--print-between-passes", Lazy(__name__, "tool.XdslTool"))],
    objects=Lazy(__name__, "capture.XdslObjects"),
    styling=Styling(hidden=("op_name__",)),
)
