"""The folder that LLVM's `-ir-dump-directory` fills."""

import re
from dataclasses import replace

from ir_trace_widget.model.snapshot import SnapshotPool
from ir_trace_widget.model.steps import TraceRecord
from ir_trace_widget.readers.base import Reader
from ir_trace_widget.readers.entries import Entry
from ir_trace_widget.readers.formats.llvm_dumps.banners import Dump, DumpReader
from ir_trace_widget.readers.formats.llvm_dumps.trace import build_trace
from ir_trace_widget.readers.refusals import check_size
from ir_trace_widget.support.progress import tracked

_FILE = re.compile(
    r"([0-9]{1,9})-([0-9a-f]+)-(?:module|scc|function|loop|machine-function)-.*"
    r"-(before|after|invalidated)\.ll"
)


def _detect(entry: Entry) -> bool:
    return any(_FILE.fullmatch(name) for name in entry.children)


def _read(entry: Entry) -> TraceRecord:
    files = [(found, file) for file in entry.files() if (found := _FILE.fullmatch(file.name))]
    files.sort(key=lambda each: (each[0][2], int(each[0][1]), each[0][3] != "before"))
    check_size(sum(file.size for _, file in files), entry.label)
    pool = SnapshotPool()
    reader = DumpReader(pool)
    dumps: list[Dump] = []
    warnings = []
    previous_module = ""
    for found, file in tracked(files, "Reading snapshots"):
        own = reader.read(file.read_text(strict=False), file.label)
        if not own and file.size:
            warnings.append(f"{file.label} has no *** IR Dump banner, so it was left out.")
        if own and found[2] != previous_module:
            dumps.append(Dump("start"))
            previous_module = found[2]
        dumps += [replace(dump, number=int(found[1])) for dump in own]
    return replace(build_trace(dumps, pool, entry.label), warnings=tuple(warnings))


READER = Reader(
    "llvm",
    31,
    "N-hash-kind-Pass-after.ll files (LLVM: -print-after-all -ir-dump-directory=folder)",
    _detect,
    _read,
)
