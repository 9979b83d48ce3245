"""A TORCH_TRACE log, a TORCH_COMPILE_DEBUG folder, and files from before and after each pass."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from ir_trace_widget.compilers.torch import layouts
from ir_trace_widget.compilers.torch.origins import Linker
from ir_trace_widget.compilers.torch.stages import (
    CODE,
    KINDS,
    POST_FUSION,
    PRE_FUSION,
    Graph,
    Graphs,
)
from ir_trace_widget.plugin import (
    Entry,
    Side,
    Snapshot,
    SnapshotPool,
    StepRecord,
    TraceError,
    TraceRecord,
    as_programs,
    check_size,
    detect_language,
    tracked,
    with_line_feeds,
)

_RECORD = re.compile(rf'{layouts.RECORD}(?=\{{"(?:artifact": \{{"name": ")?([^"\n]*))')
_PAYLOAD_END = re.compile(r"\n(?!\t)")
_STAGE_FILES = (
    "fx_graph_readable.py",
    "fx_graph_transformed.py",
    f"{PRE_FUSION}.txt",
    f"{POST_FUSION}.txt",
    "output_code.py",
)
_PROVENANCE_FILE = "inductor_provenance_tracking_node_mappings.json"
_RUNS_A_MATCHER = ("pass_pattern_", "decompose_")


def read(entry: Entry) -> TraceRecord:
    logs, folders = layouts.dumps(entry)
    files = [file for _, each in folders for file in each.files() if file.name in _STAGE_FILES]
    check_size(sum(file.size for file in logs + files), entry.label)
    pool, warnings = SnapshotPool(), list[str]()
    traced = [(log.name, graph) for log in logs for graph in _read_log(log, pool, warnings)]
    folders.sort(key=lambda each: (each[0], [int(n) for n in re.findall(r"\d+", each[1].name)]))
    debugged = [
        (run, _read_folder(each, pool, warnings))
        for run, each in tracked(folders, "Reading graphs")
    ]
    graphs = traced + [each for each in debugged if not _merged(each[1], traced)]
    if not graphs:
        raise TraceError(
            f"{entry.label} holds no graph: Dynamo skipped every frame, or the log is cut off"
        )
    linker, programs, taken = Linker(), {}, Counter[str]()
    has_several = len({source for source, _ in graphs}) > 1
    for source, graph in graphs:
        name = f"{graph.name} in {source}" if has_several and source else graph.name
        taken[name] += 1
        programs[name if taken[name] == 1 else f"{name} ({taken[name]})"] = graph.record(linker)
    return replace(as_programs(entry.name, programs), warnings=tuple(warnings))


def _records(log: Entry) -> Iterator[tuple[str, str, str]]:
    """The kind, JSON and payload of those that matter. A payload has a tab before each line."""
    kind, header, parts = "", "", list[str]()
    for piece in log.stream_log():
        position = 0
        while position < len(piece):
            if piece.startswith("\t", position):
                end = _PAYLOAD_END.search(piece, position)
                stop = end.end() if end else len(piece)
                parts += [piece[position:stop]] if header else []
            else:
                if header:
                    yield kind, header, _unindented(parts)
                stop = piece.find("\n", position) + 1 or len(piece)
                found = _RECORD.match(piece, position, stop)
                kind, parts = found[1] if found else "", []
                header = piece[found.end() : stop] if found and kind in KINDS else ""
            position = stop
    if header:
        yield kind, header, _unindented(parts)


def _unindented(parts: list[str]) -> str:
    return "".join(parts)[1:].replace("\n\t", "\n").removesuffix("\n")


def _read_log(log: Entry, pool: SnapshotPool, warnings: list[str]) -> list[Graph]:
    graphs, kind = Graphs(pool), ""
    for kind, header, payload in _records(log):
        try:
            graphs.feed(json.loads(header), payload)
        except (ValueError, TypeError, AttributeError, LookupError):
            warnings.append(f"In {log.name}, a record of {kind} is malformed, and is left out.")
    if graphs.is_compiling:
        warnings.append(f"{log.name} ends in the middle of a compile, at {kind}, which may be cut.")
    return [graph for graph in graphs.all if graph.stages]


def _read_folder(folder: Entry, pool: SnapshotPool, warnings: list[str]) -> Graph:
    graph, graphs = Graph(folder.name), Graphs(pool)
    for name in _STAGE_FILES:
        if file := folder.children.get(name):
            stage, text = name.partition(".")[0], file.read_verbatim()
            graph.add(stage, pool.framed(graphs.snapshot(with_line_feeds(text), stage), text))
        else:
            warnings.append(f"{folder.name} has no {name}: its compile failed, or was cached.")
    if file := folder.children.get(_PROVENANCE_FILE):
        try:
            graph.set_provenance(file.read_text())
        except ValueError:
            warnings.append(f"{file.label} is malformed, and is left out.")
    return graph


def _merged(debugged: Graph, traced: list[tuple[str, Graph]]) -> bool:
    """Give the log's graph that has the same code the stages that only a debug folder holds."""
    code = debugged.text("output_code")
    for _, graph in traced:
        if code and graph.text(CODE) == code and not graph.text(PRE_FUSION):
            for name in (PRE_FUSION, POST_FUSION):
                if text := debugged.text(name):
                    graph.insert(name, text)
            return True
    return False


def read_pairs(folder: Entry) -> TraceRecord:
    pairs: dict[tuple[int, str], dict[Side, Entry]] = defaultdict(dict)
    for file in folder.files():
        if found := layouts.PAIRED.fullmatch(file.name):
            side: Side = "before" if found[3] in ("before", "input") else "after"
            pairs[int(found[1]), found[2]][side] = file
    check_size(sum(file.size for each in pairs.values() for file in each.values()), folder.label)
    pool, linker = SnapshotPool(), Linker()
    steps: list[StepRecord] = []
    language = ""
    for (number, name), files in tracked(sorted(pairs.items()), "Reading snapshots"):
        if language != "fx":
            text = "\n".join(file.read_text() for file in files.values())
            language = detect_language(text, next(iter(files.values())).name)
        texts = {side: pool.from_file(file, language) for side, file in files.items()}
        before, after = (texts.get(at, Snapshot((), language)) for at in ("before", "after"))
        step = StepRecord(
            name, max(number, steps[-1].number + 1) if steps else number, before, after
        )
        if len(files) == 1:
            missing: Side = "after" if "before" in files else "before"
            step = replace(step, missing=missing, warnings=(f"It has no file for {missing}.",))
        steps.append(linker.with_origins(step))
    return TraceRecord(folder.name, tuple(_in_graphs(_nested(steps))))


def _nested(steps: list[StepRecord]) -> list[StepRecord]:
    """A pass that starts from the input of the one ahead, and not its output, ran inside it."""
    for index in range(1, len(steps)):
        outer, step = steps[index - 1], steps[index]
        runs_it = step.name == "pattern_matcher" and outer.name.startswith(_RUNS_A_MATCHER)
        is_repeat = outer.before != outer.after and step.after == outer.after
        if step.before == outer.before and (runs_it or is_repeat):
            steps[index] = replace(step, depth=outer.depth + 1)
    return steps


def _in_graphs(steps: list[StepRecord]) -> list[StepRecord]:
    """The files do not say which graph they hold, but its inputs do."""
    placed, count, inputs = [], 0, None
    for step in steps:
        before, after = step.compared
        count += inputs != _inputs(before)
        inputs = _inputs(after)
        placed.append(replace(step, program=f"graph {count}", chain=f"graph {count}"))
    return placed if count > 1 else steps


def _inputs(graph: Snapshot) -> str:
    headers = (line for line in graph.lines if line.lstrip().startswith("def "))
    return next(headers, "") if graph.language == "fx" else ""
