"""IREE, whose logs are MLIR's with phases, dispatches and passes that run others."""

import re

from ir_trace_widget.plugin import Compiler, Entry, Hook, Lazy, Reader

FLAGS = ("--mlir-print-ir-after-all", "--mlir-disable-threading")

_BANNER = re.compile(r"// -----// IR Dump (?:Before|After) ")
_OWN_BANNER = re.compile(rf"{_BANNER.pattern}\S+ (?:Failed:? )?\(?iree-")
_LOG_SUFFIXES = (".log", ".txt", ".err", ".out")


def is_log(entry: Entry) -> bool:
    return bool(_OWN_BANNER.search(entry.head))


def logs_in(folder: Entry) -> list[Entry]:
    return [each for each in folder.files() if each.name.endswith(_LOG_SUFFIXES) and is_log(each)]


COMPILER = Compiler(
    "IREE",
    readers=[
        Reader(
            "iree",
            f"'// -----// IR Dump' banners (IREE: iree-compile {' '.join(FLAGS)} 2> log)",
            is_log,
            Lazy(__name__, "reader.read_log"),
            priority=18,
            accepts=lambda entry: bool(_BANNER.search(entry.head)),
            is_log=True,
        ),
        Reader(
            "iree",
            "a folder with one such log",
            lambda entry: len(logs_in(entry)) == 1,
            Lazy(__name__, "reader.read_folder"),
            priority=19,
        ),
    ],
    hooks=[
        Hook(
            "iree.compiler.tools.core",
            Lazy(__name__, "capture.install"),
            "Of IREE's calls, only compile_str and compile_file are captured.",
        )
    ],
)
