"""RLX dumps: one stage, the combined dump, or a folder of either."""

import re
from dataclasses import replace

from ir_trace_widget.model.errors import TraceError
from ir_trace_widget.model.snapshot import SnapshotPool, split_lines
from ir_trace_widget.model.steps import StepRecord, TraceRecord
from ir_trace_widget.readers.base import Reader
from ir_trace_widget.readers.entries import Entry
from ir_trace_widget.readers.formats.rlx_stages import (
    FUSION_REPORT,
    HIR,
    LIR,
    LOWERED,
    OPTIMIZED,
    PIPELINE,
    Stage,
    find_stages,
    report_lines,
)
from ir_trace_widget.readers.refusals import check_size

_GRAPH = re.compile(r"^(?:hir|mir|lir|graph) @.* (?:\{[ \t]*$|\(\d+ nodes, )", re.MULTILINE)
_SUMMARY = re.compile(rf"{FUSION_REPORT.pattern}|  arena: \d+ bytes \(saved |# arena_size=\d")
_TEXT_SUFFIXES = (".txt", ".log", ".ir", ".hir", ".mir", ".lir", ".rlx")
_COMBINED_SUFFIX = ".ir.txt"
_FLAGS = "RLX_IR_DUMP=folder/, or inspect_hir, inspect_mir or inspect_lir"
_CUT_OFF = "The dump is cut off in or just after this stage; print it again to see the rest."


def _has_graph(file: Entry) -> bool:
    # The plain searches dismiss another compiler's long log far sooner than the pattern.
    return ("ir @" in file.log or "graph @" in file.log) and bool(_GRAPH.search(file.log))


def _text_files(folder: Entry) -> list[Entry]:
    """Shortest name first, which prefers `lir.txt` to `lir_unfused.txt`."""
    files = [file for file in folder.files() if file.name.endswith(_TEXT_SUFFIXES)]
    check_size(sum(file.size for file in files), folder.label)
    return sorted(files, key=lambda file: len(file.name))


def _detect(entry: Entry) -> bool:
    if not entry.is_folder:
        return bool(_SUMMARY.match(entry.log)) or _has_graph(entry)
    # Numbered files give their own order, and are read as any numbered snapshots are.
    return any(
        _has_graph(file)
        for file in _text_files(entry)
        if file.name.endswith(_COMBINED_SUFFIX) or not file.name[0].isdigit()
    )


def _read(entry: Entry) -> TraceRecord:
    if entry.is_folder:
        return _read_folder(entry)
    if stages := find_stages(entry.log):
        return _trace(stages)
    lines = split_lines(entry.log)
    note = "This file holds totals but no graph. Open a HIR, MIR or LIR dump to see the nodes."
    summary = Stage("Summary", entry.name, lines, [], is_whole=True, next_pass="")
    return replace(_trace([summary]), notes=(note,))


def _read_folder(folder: Entry) -> TraceRecord:
    files = _text_files(folder)
    found = {file.name: stages for file in files if (stages := find_stages(file.log))}
    if not found:
        raise TraceError(f"{folder.label} holds no RLX graph; write one with {_FLAGS}")
    combined = [name for name, stages in found.items() if len(stages) > 1]
    used = sorted(name for name in found if name.endswith(_COMBINED_SUFFIX)) or combined[:1]
    if used:
        stages = [stage for name in used for stage in found[name]]
        note = f"Read the combined dump{'s' * (len(used) > 1)} {', '.join(used)}."
    else:
        used, stages = _stage_files({name: stages[0] for name, stages in found.items()})
        reports = [file for file in files if file.log.startswith("fusion report:")]
        fused = [stage for stage in stages if stage.title in (OPTIMIZED, LIR)]
        if reports and len(fused) in (1, 2):
            fused[0].report.extend(report_lines(split_lines(reports[0].log)))
            used.append(reports[0].name)
        note = f"There is no combined dump, so these were read: {', '.join(used)}."
    if unused := sorted(set(found) - set(used)):
        rest = f" and {len(unused) - 3} more" if unused[3:] else ""
        note += f" Not read: {', '.join(unused[:3])}{rest}. Open one by its own path to see it."
    return replace(_trace(stages), notes=(note,))


def _stage_files(stages: dict[str, Stage]) -> tuple[list[str], list[Stage]]:
    """The best file for each stage of each model, in pipeline order."""
    chosen: dict[tuple[str, int], str] = {}
    # A full dump is better than a bare graph body, and that than statistics.
    for name in sorted(stages, key=lambda name: _plainness(stages[name])):
        stage = stages[name]
        if stage.title in PIPELINE:
            chosen.setdefault((stage.model, PIPELINE.index(stage.title)), name)
    names = [chosen[key] for key in sorted(chosen)] or sorted(stages)
    return names, [stages[name] for name in names]


def _plainness(stage: Stage) -> tuple[bool, bool]:
    return len(stage.lines) <= 2, stage.lines[0].startswith("graph")


def _trace(stages: list[Stage]) -> TraceRecord:
    pool = SnapshotPool()
    empty = before = pool.from_lines([], "rlx")
    models = list(dict.fromkeys(stage.model for stage in stages))
    steps: list[StepRecord] = []
    previous: Stage | None = None
    for stage in stages:
        if previous and (previous.model != stage.model or stage.title == HIR):
            previous = None
        if previous and stage.title == LIR and not stage.report:
            # LIR keeps the optimized graph's ids, so the missed fusions still apply.
            stage.report.extend(previous.report)
        after = pool.from_lines(stage.lines + stage.report, "rlx")
        ran = previous.next_pass if previous else ""
        steps.append(
            StepRecord(
                ran or stage.title,
                len(steps) + 1,
                before if previous else empty,
                after,
                phase=stage.model if len(models) > 1 else "",
                warnings=() if stage.is_whole else (_CUT_OFF,),
                notes=_notes(previous, stage),
                missing=None if previous else "before",
                chain=stage.model if len(models) > 1 else "",
            )
        )
        before, previous = after, stage
    return TraceRecord(", ".join(models) or "RLX", tuple(steps))


def _notes(previous: Stage | None, stage: Stage) -> tuple[str, ...]:
    if not previous:
        return ("This is the first stage in the dump, so there is nothing to compare it with.",)
    if previous.title == HIR and stage.title in (OPTIMIZED, LIR):
        return (f"The dump lacks {LOWERED}, so this step shows lowering and fusion together.",)
    if previous.title == LOWERED and stage.title == LIR:
        return (f"The dump lacks {OPTIMIZED}, so this step shows fusion and planning together.",)
    return ()


READER = Reader("rlx", 40, f"hir @, mir @ or lir @ (RLX: {_FLAGS})", _detect, _read)
