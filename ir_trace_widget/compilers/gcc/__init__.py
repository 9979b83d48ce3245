"""GCC's tree passes."""

import re

from ir_trace_widget.languages.assembly import CPU_ASSEMBLIES
from ir_trace_widget.languages.gimple import GIMPLE
from ir_trace_widget.plugin import Compiler, Entry, Lazy, Reader

FLAGS = "-fdump-tree-all -dumpdir DIR/"
FILE = re.compile(r"(.+)\.(\d{3})t\.(?!(?:statistics|earlydebug|debug)$)([\w-]+)")
"""The source's name, the number of the pass, and its name."""


def detect(entry: Entry) -> bool:
    return any(map(FILE.fullmatch, entry.children))


COMPILER = Compiler(
    "GCC",
    readers=[
        Reader(
            "gcc",
            f"NAME.c.NNNt.PASS (GCC: {FLAGS})",
            detect,
            Lazy(__name__, "reader.read"),
            priority=36,
        ),
    ],
    languages=[GIMPLE, *CPU_ASSEMBLIES],
)
