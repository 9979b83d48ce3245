"""Finding the compiles in Triton's log and among its stage files."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import PurePath

from ir_trace_widget.compilers.triton import FLAGS, STAGES, has_stages, logs_in
from ir_trace_widget.compilers.triton.steps import INTERNAL, Compile, Names, build_trace
from ir_trace_widget.plugin import (
    Entry,
    SnapshotPool,
    TraceError,
    TraceRecord,
    as_programs,
    check_size,
    with_line_feeds,
)

# MLIR's, the pipeliner's and LLVM's. A pattern is far quicker if it starts with a literal.
_BANNER = re.compile(
    r"IR Dump (?:(?<=// -----// IR Dump )Before (\w+)|(?<=\w internal IR Dump )After: (.*)"
    r"|(?<=\*\*\* IR Dump )).*\n?"
)
_TO_LLVM = ("ConvertTritonGPUToLLVM", "ConvertTritonAMDGPUToLLVM")


def read_log(entry: Entry) -> TraceRecord:
    return _joined(entry, compiles_in(entry))


def read_folder(entry: Entry) -> TraceRecord:
    folders = [each for each in (entry, *entry.folders()) if has_stages(each)]
    check_size(sum(file.size for folder in folders for file in folder.files()), entry.label)
    unclaimed = [stages for folder in folders for stages in _stage_files(folder)]

    def compiles() -> Iterator[Compile]:
        for log in logs_in(entry):
            for each in compiles_in(log):
                own = next((stages for stages in unclaimed if _is_of(stages, each)), None)
                if own:
                    unclaimed.remove(own)
                yield replace(each, stages=own or {})
        yield from (Compile(stages=stages) for stages in unclaimed)

    return _joined(entry, compiles())


def compiles_in(entry: Entry) -> Iterator[Compile]:
    """One at a time, as an autotuner's log holds dozens."""
    mlir: list[str] = []
    llvm: list[str] = []
    preamble, first_pass, is_lowered = "", "", False
    for banner, text, _, _ in entry.sections(_BANNER):
        if not banner:
            preamble = text
        elif banner[2] is not None:
            name = re.sub(r"\W+", "_", banner[2].strip())
            mlir += [f"// -----// IR Dump Before {INTERNAL}{name} (internal) //----- //\n", text]
        elif banner[1]:
            # One that fails may stop anywhere. Gluon runs its inliner twice.
            starts_over = banner[1] == first_pass != "GluonInline"
            if mlir and (starts_over or (is_lowered and _is_unlowered(text))):
                yield Compile(preamble + "".join(mlir), "".join(llvm), label=entry.label)
                mlir, llvm, preamble, is_lowered = [], [], "", False
            first_pass = first_pass if mlir else banner[1]
            is_lowered = is_lowered or banner[1].startswith(_TO_LLVM)
            mlir += ["// -----// ", banner[0], text]
        else:
            start = banner.string.rfind("\n", 0, banner.start()) + 1
            llvm += [banner.string[start : banner.end()], text]
    if mlir or llvm:
        yield Compile(preamble + "".join(mlir) if mlir else "", "".join(llvm), label=entry.label)


def _is_unlowered(dump: str) -> bool:
    return " tt.func " in dump and " llvm.func " not in dump


def _stage_files(folder: Entry) -> list[dict[str, str]]:
    kernels: dict[str, dict[str, str]] = {}
    for file in folder.files():
        kernel, _, stage = file.name.rpartition(".")
        if stage in STAGES and f"{kernel}.ttgir" in folder.children:
            kernels.setdefault(kernel, {})[stage] = file.read_verbatim()
    return list(kernels.values())


def _is_of(stages: dict[str, str], compile_: Compile) -> bool:
    """The compiles of one kernel share their names, but the log prints each one's TTGIR."""
    text = with_line_feeds(stages["ttgir"]).strip()
    return bool(text) and text in compile_.mlir_log


def _joined(entry: Entry, compiles: Iterable[Compile]) -> TraceRecord:
    pool, names = SnapshotPool(), Names()
    records = [build_trace(each, pool, names) for each in compiles]
    programs = {record.title: record for record in records if record.steps}
    if not programs:
        raise TraceError(f"{entry.label} holds no pass of Triton's; make a log with {FLAGS}")
    if len(programs) == 1:
        return next(iter(programs.values()))
    return as_programs(PurePath(entry.label).name, programs)
