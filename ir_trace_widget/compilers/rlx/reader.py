"""RLX dumps: one stage, the combined dump, a program's output, or a folder of these."""

import re
from dataclasses import replace
from typing import NamedTuple

from ir_trace_widget.compilers.rlx import FLAGS
from ir_trace_widget.compilers.rlx.fusions import node_origins
from ir_trace_widget.compilers.rlx.printed import Printed, read_printed
from ir_trace_widget.languages.rlx.nodes import read_node
from ir_trace_widget.languages.rlx.syntax import GRAPH_HEADER, RETURN, Dump, find_dumps
from ir_trace_widget.plugin import (
    Entry,
    SnapshotPool,
    StepRecord,
    TraceError,
    TraceRecord,
    check_size,
    first_few,
    split_lines,
    text_entry,
)

HIR, LOWERED, OPTIMIZED, LIR = "HIR", "MIR (lowered)", "MIR (optimized)", "LIR"
PIPELINE = (HIR, LOWERED, OPTIMIZED, LIR)
FUSION_REPORT = re.compile(r"fusion report:|  diff: \d+ → \d+ nodes")
_REPORT_LINE = re.compile(
    rf"{FUSION_REPORT.pattern}|  op delta: |  nodes=\d+→|  missed patterns:|    \w+ @ %\d+"
)
_TITLE = re.compile(r"══ (.+) ══")
_FILLED_LINE = re.compile(r"\S.*")
_NEXT_PASS = re.compile(r"--- before (.+) ---")
# Most dumps lack a final line feed, so whatever is printed next shares their last line.
_RUN_ON = re.compile(
    r"^(\}|  return [%h]\d+(?:, [%h]\d+)*|  (?:op kinds|block ops|op delta): [\w=+, -]*\d)"
    r"(?=(?:hir|mir|lir|graph) @|fusion report:|═)",
    re.MULTILINE,
)
_WEB_SPACE = re.compile('("[^"\n]*")|\N{NO-BREAK SPACE}')


class Stage(NamedTuple):
    title: str
    model: str
    lines: list[str]
    report: list[str]
    """What RLX said about fusion after it: the counts and the missed patterns."""
    is_whole: bool
    next_pass: str
    """With verbose passes, the pass that this graph was printed ahead of."""
    file: str = ""
    """The whole text of its file, if that holds nothing else."""


class _File(NamedTuple):
    verbatim: str
    log: str

    @classmethod
    def read(cls, entry: Entry) -> "_File":
        verbatim = entry.read_verbatim(strict=False)
        return cls(verbatim, text_entry(entry.label, verbatim).log)


def _stages_in(file: _File) -> list[Stage]:
    stages = find_stages(file.log)
    match stages:
        # One more line may be its title. Anything else makes the file a log.
        case [only] if len(_FILLED_LINE.findall(file.log)) <= len(only.lines + only.report) + 1:
            return [only._replace(file=file.verbatim)]
    return stages


def find_stages(text: str) -> list[Stage]:
    if "\N{NO-BREAK SPACE}" in text:
        text = _WEB_SPACE.sub(lambda found: found[1] or " ", text)
    lines = [line.rstrip() for line in split_lines(_RUN_ON.sub("\\1\n", text))]
    stages: list[Stage] = []
    position = 0
    for dump in find_dumps(lines):
        between, own = lines[position : dump.start], lines[dump.start : dump.stop]
        while not own[-1]:
            own.pop()
        title = _last(_TITLE, between) or _title(dump, own)
        next_pass = _last(_NEXT_PASS, between)
        stage = Stage(title, dump.name, own, [], _is_whole(own), next_pass)
        # The fusion diff comes ahead of the optimized graph, and the fusion report after it.
        owner = stages[-1] if stages and stages[-1].title == OPTIMIZED else stage
        owner.report.extend(report_lines(between))
        stages.append(stage)
        position = dump.stop
    if stages:
        stages[-1].report.extend(report_lines(lines[position:]))
        unfinished = [line for line in lines[position:] if line.startswith("═")]
        if unfinished:
            stages[-1] = stages[-1]._replace(is_whole=False)
    return stages


def report_lines(lines: list[str]) -> list[str]:
    return [line for line in lines if _REPORT_LINE.match(line)]


def _last(pattern: re.Pattern[str], lines: list[str]) -> str:
    matches = (pattern.fullmatch(line) for line in reversed(lines))
    return next((found[1] for found in matches if found), "")


def _title(dump: Dump, lines: list[str]) -> str:
    if dump.level in ("hir", "lir"):
        return dump.level.upper()
    origins = [node.origin for node in map(read_node, lines) if node]
    if report_lines(lines) or any("pass=" in origin for origin in origins):
        return OPTIMIZED
    return LOWERED if any(origins) else "MIR"


def _is_whole(lines: list[str]) -> bool:
    header = GRAPH_HEADER.fullmatch(lines[0])
    if not header:
        return lines[-1] == "}"
    if len(lines) == 2 and "=" in lines[1]:
        return True  # The stats form: a header and a histogram.
    if int(header[4]):
        return bool(RETURN.match(lines[-1])) and lines[-1].count(",") + 1 >= int(header[4])
    return sum(1 for line in lines if read_node(line)) >= int(header[3])


_GRAPH = re.compile(r"^(?:hir|mir|lir|graph) @.* (?:\{[ \t]*$|\(\d+ nodes, )", re.MULTILINE)
_SUMMARY = re.compile(rf"{FUSION_REPORT.pattern}|  arena: \d+ bytes \(saved |# arena_size=\d")
_TEXT_SUFFIXES = (".txt", ".log", ".ir", ".hir", ".mir", ".lir", ".rlx")
_COMBINED_SUFFIX = ".ir.txt"
_CUT_OFF = "The dump is cut off in or just after this stage; print it again to see the rest."


def _has_graph(file: Entry) -> bool:
    return bool(_GRAPH.search(file.head))


def _text_files(folder: Entry) -> list[Entry]:
    """Shortest name first, which prefers `lir.txt` to `lir_unfused.txt`."""
    files = [file for file in folder.files() if file.name.endswith(_TEXT_SUFFIXES)]
    check_size(sum(file.size for file in files), folder.label)
    return sorted(files, key=lambda file: len(file.name))


def detect(entry: Entry) -> bool:
    if not entry.is_folder:
        return bool(_SUMMARY.match(entry.head)) or _has_graph(entry)
    # Numbered files give their own order, and are read as any numbered snapshots are.
    return any(
        _has_graph(file)
        for file in _text_files(entry)
        if file.name.endswith(_COMBINED_SUFFIX) or not file.name[0].isdigit()
    )


def read(entry: Entry) -> TraceRecord:
    if entry.is_folder:
        return _read_folder(entry)
    file = _File.read(entry)
    if stages := _stages_in(file):
        return _trace(stages)
    lines = split_lines(file.log)
    note = "This file holds totals but no graph. Open a HIR, MIR or LIR dump to see the nodes."
    summary = Stage("Summary", entry.name, lines, [], is_whole=True, next_pass="")
    return replace(_trace([summary]), notes=(note,))


def _read_folder(folder: Entry) -> TraceRecord:
    files = {entry.name: _File.read(entry) for entry in _text_files(folder)}
    found = {name: stages for name, file in files.items() if (stages := _stages_in(file))}
    if not found:
        raise TraceError(f"{folder.label} holds no RLX graph; write one with {FLAGS}")
    combined = [name for name, stages in found.items() if len(stages) > 1]
    used = sorted(name for name in found if name.endswith(_COMBINED_SUFFIX)) or combined[:1]
    if used:
        stages = [stage for name in used for stage in found[name]]
        note = f"Read the combined dump{'s' * (len(used) > 1)} {', '.join(used)}."
    else:
        used, stages = _stage_files({name: stages[0] for name, stages in found.items()})
        reports = [name for name, file in files.items() if file.log.startswith("fusion report:")]
        fused = [stage for stage in stages if stage.title in (OPTIMIZED, LIR)]
        if reports and len(fused) in (1, 2):
            fused[0].report.extend(report_lines(split_lines(files[reports[0]].log)))
            used.append(reports[0])
        note = f"There is no combined dump, so these were read: {', '.join(used)}."
    if unused := sorted(set(found) - set(used)):
        note += f" Not read: {first_few(unused, 3)}. Open one by its own path to see it."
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
    graph = Printed()
    for stage in stages:
        if previous and (previous.model != stage.model or stage.title == HIR):
            previous = None
        if previous and stage.title == LIR and not stage.report:
            # LIR keeps the optimized graph's ids, so the missed fusions still apply.
            stage.report.extend(previous.report)
        after = pool.from_lines(stage.lines + stage.report, "rlx")
        if stage.file and all(line in stage.file for line in stage.report):
            after = pool.framed(after, stage.file)
        earlier, graph = graph, read_printed(after.lines)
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
                origins=node_origins(earlier, graph) if previous else (),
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
