"""LLVM, through `opt`, `llc`, Clang or any other front end."""

from ir_trace_widget.languages.assembly import CPU_ASSEMBLIES
from ir_trace_widget.languages.llvm import LLVM
from ir_trace_widget.languages.machine import MACHINE
from ir_trace_widget.plugin import Compiler, Lazy, Reader, ToolFamily

COMPILER = Compiler(
    "LLVM",
    readers=[
        Reader(
            "llvm",
            "*** IR Dump banners (LLVM: -print-after-all or -print-changed, "
            "each after -mllvm for clang)",
            Lazy(__name__, "reader.is_log"),
            Lazy(__name__, "reader.read_log"),
            priority=30,
            is_log=True,
        ),
        Reader(
            "llvm",
            "N-hash-kind-Pass-after.ll files (LLVM: -print-after-all -ir-dump-directory=folder)",
            Lazy(__name__, "reader.is_folder"),
            Lazy(__name__, "reader.read_folder"),
            priority=31,
        ),
    ],
    languages=[LLVM, MACHINE, *CPU_ASSEMBLIES],
    tools=[ToolFamily("opt", "--print-passes", Lazy(__name__, "tool.LlvmTool"))],
)
