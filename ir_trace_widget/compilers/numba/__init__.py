"""Numba."""

import re

from ir_trace_widget.languages.numba import NUMBA
from ir_trace_widget.plugin import Compiler, Entry, Hook, Lazy, Reader

BANNER = r"^-*([^\s-]\S*): (\w+): (BEFORE|AFTER) ([^\n]*?)-*\n"


def _detect(entry: Entry) -> bool:
    head = entry.head
    is_likely = ": AFTER " in head or ": BEFORE " in head
    return is_likely and bool(re.search(rf"{BANNER}(?:label \d+:|func_ir is None)", head, re.M))


COMPILER = Compiler(
    "Numba",
    readers=[
        Reader(
            "numba",
            "'AFTER pass' banners (Numba: NUMBA_DEBUG_PRINT_AFTER=all, on standard output)",
            _detect,
            Lazy(__name__, "reader.read"),
            priority=35,
            is_log=True,
        ),
    ],
    languages=[NUMBA],
    hooks=[
        Hook(
            "numba",
            Lazy(__name__, "capture.install"),
            "Numba compiles a function once for each signature; call its recompile() in the block.",
        )
    ],
)
