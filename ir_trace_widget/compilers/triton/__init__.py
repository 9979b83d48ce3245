"""Triton, for NVIDIA and AMD targets."""

import re

from ir_trace_widget.languages.assembly import AMDGCN, PTX
from ir_trace_widget.plugin import Compiler, Entry, Hook, Lazy, Memory, Reader

FLAGS = "MLIR_ENABLE_DUMP=1 TRITON_ALWAYS_COMPILE=1 python kernel.py 2> log"
STAGES = ("source", "ttir", "glir", "ttgir", "llir", "ptx", "amdgcn")
"""The suffixes of the files that Triton keeps, in the order in which it makes them."""

_BANNER = re.compile(r"// -----// IR Dump (\w+) (\w+).*")
_FIRST_PASSES = ("Inliner", "InlinerPass", "GluonInline")
_LOG_SUFFIXES = (".log", ".txt", ".err", ".out", ".mlir")
_KERNEL = re.compile(r"^ +tt\.func ", re.MULTILINE)


def is_log(entry: Entry) -> bool:
    """`triton-opt` runs any passes and prints as it is told, so its logs are MLIR's."""
    first = _BANNER.search(entry.head)
    return bool(
        first
        and first[1] == "Before"
        and first[2] in _FIRST_PASSES
        and "' operation" in first[0]
        and _KERNEL.search(entry.head)
        and "// -----// IR Dump After " not in entry.head
    )


def has_stages(folder: Entry) -> bool:
    """Two, or one and a log: one text is no pipeline, and other compilers write `.ptx` too."""
    names = folder.children.keys()
    stems = [name.removesuffix("ttgir") for name in names if name.endswith(".ttgir")]
    has_two = any(sum(stem + stage in names for stage in STAGES) > 1 for stem in stems)
    return has_two or bool(stems and logs_in(folder))


def logs_in(folder: Entry) -> list[Entry]:
    return [each for each in folder.files() if each.name.endswith(_LOG_SUFFIXES) and is_log(each)]


def is_folder(entry: Entry) -> bool:
    """A cache has a folder for each compile. Folders that have logs are dumps of their own."""
    inner = [each for each in entry.folders() if has_stages(each)]
    has_logs = any(name.endswith(".log") for each in inner for name in each.children)
    return has_stages(entry) or (bool(inner) and not has_logs)


COMPILER = Compiler(
    "Triton",
    readers=[
        Reader(
            "triton",
            f"'IR Dump Before' banners (Triton: {FLAGS})",
            is_log,
            Lazy(__name__, "reader.read_log"),
            priority=18,
            accepts=lambda entry: bool(_BANNER.search(entry.head)),
            is_log=True,
        ),
        Reader(
            "triton",
            "KERNEL.ttir, .ttgir, .llir and .ptx or .amdgcn files (Triton: TRITON_CACHE_DIR=DIR)",
            is_folder,
            Lazy(__name__, "reader.read_folder"),
            priority=19,
        ),
    ],
    languages=[PTX, AMDGCN],
    hooks=[
        Hook(
            "triton",
            Lazy(__name__, "capture.install"),
            "A kernel that has run before is not compiled again: run the cell that defines it.",
        )
    ],
    memory=Memory(
        "mlir",
        Lazy(__name__, "memory.SharedMemoryPlanner"),
        "Triton's, from the pass that allocates shared memory to the conversion to LLVM",
        ("shared",),
    ),
)
