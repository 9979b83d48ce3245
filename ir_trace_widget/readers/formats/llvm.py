"""LLVM's logs, printed after each pass, before it, both, or on change."""

from ir_trace_widget.model.snapshot import SnapshotPool
from ir_trace_widget.model.steps import TraceRecord
from ir_trace_widget.readers.base import Reader
from ir_trace_widget.readers.entries import Entry
from ir_trace_widget.readers.formats.llvm_dumps.banners import BANNER, Dump, DumpReader
from ir_trace_widget.readers.formats.llvm_dumps.bodies import Body, Shape
from ir_trace_widget.readers.formats.llvm_dumps.trace import build_trace


def is_llvm_log(text: str) -> bool:
    return bool(BANNER.search(text))


def read_llvm_log(text: str, label: str, initial: str | None = None) -> TraceRecord:
    """`initial` is the module that the compiler was given, which an after-only log lacks."""
    pool = SnapshotPool()
    dumps = DumpReader(pool).read(text, label)
    if initial and dumps and dumps[0].event == "after":
        dumps.insert(0, Dump("start", body=Body(Shape.MODULE, pool.from_text(initial, "llvm"))))
    return build_trace(dumps, pool, label)


def _detect(entry: Entry) -> bool:
    return is_llvm_log(entry.log)


def _read(entry: Entry) -> TraceRecord:
    return read_llvm_log(entry.log, entry.label)


READER = Reader(
    "llvm",
    30,
    "*** IR Dump banners (LLVM: -print-after-all or -print-changed, each after -mllvm for clang)",
    _detect,
    _read,
)
