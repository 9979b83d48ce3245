"""Runs to steps, with their functions, diagnostics, times and notes."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from ir_trace_widget.compilers.mlir.dumps import (
    Dump,
    ends_in_banner,
    find_diagnostics,
    without_namespaces,
)
from ir_trace_widget.compilers.mlir.operations import Outline, Outliner
from ir_trace_widget.compilers.mlir.remarks import remarks_among
from ir_trace_widget.compilers.mlir.runs import MAX_THREADS, Run, find_runs
from ir_trace_widget.languages.mlir.lexing import (
    ALIAS_DEFINITION,
    MAX_REGION_DEPTH,
    find_extents,
    line_facts,
    without_comment,
)
from ir_trace_widget.plugin import (
    Memo,
    Parser,
    Side,
    Snapshot,
    SnapshotPool,
    StepRecord,
    TraceRecord,
    split_lines,
)

_EMPTY = Snapshot((), "mlir")
_CUT_OFF = (
    "The dump of this pass is cut off, so its last lines are missing, whatever the diff makes "
    "of that. Print it again to see the rest."
)
_CUT_AFTER = "The log is cut off after this pass. Print it again to see the rest."
_MISSING: dict[Side, str] = {
    "before": "The dump does not hold this pass's input. Add --mlir-print-ir-before-all to see it.",
    "after": (
        "The dump does not hold this pass's output. Under --mlir-print-ir-after-change, a pass "
        "that finishes without one changed nothing. Otherwise add --mlir-print-ir-after-all."
    ),
}
_PARTS_ONLY = (
    "The {side} is inferred: the dump holds only functions for it, so changes to anything else "
    "in the module do not show. Add --mlir-print-ir-{side}-all to see them."
)
_GUESSED = (
    "Several operations have this name, so the {side} is inferred: it is the most similar one's. "
    "Add --mlir-print-ir-{side}-all to be sure."
)
_SHARED = (
    "Only some passes seem to be printed, so this change may include the work of others that ran "
    "{side} this one. Add --mlir-print-ir-{side}-all to tell them apart."
)
_AS_WRITTEN = "The before is the input as it was given, which MLIR may print differently."
_GENERIC = "MLIR printed the after in generic syntax, as it does when the IR does not verify."


def build_trace(
    title: str, preamble: str, dumps: Sequence[Dump], pool: SnapshotPool, initial: str | None = None
) -> TraceRecord:
    outliner = Outliner()
    runs = find_runs(dumps, outliner, pool, as_printed(initial, pool) if initial else None)
    return trace_of_runs(title, preamble, dumps, runs, outliner)


def trace_of_runs(
    title: str, preamble: str, dumps: Sequence[Dump], runs: dict[Dump, Run], outliner: Outliner
) -> TraceRecord:
    """The outermost runs become steps in the order of `runs`."""
    _attach_diagnostics(preamble, dumps, runs)
    scopes = Scopes(outliner)
    outermost = [run for run in dict.fromkeys(runs.values()) if not run.parent]
    ordered = [pair for run in outermost for pair in run.walk()]
    last = runs[dumps[-1]]
    steps = [
        _step(run, number, depth, scopes.of(run), is_last=run is last)
        for number, (run, depth) in enumerate(ordered, 1)
    ]
    if ends_in_banner(dumps[-1].trailer) and dumps[-1].is_whole:
        steps[-1] = replace(steps[-1], warnings=(*steps[-1].warnings, _CUT_AFTER))
    return TraceRecord(title, tuple(with_times(steps, dumps[-1].trailer)))


def _attach_diagnostics(preamble: str, dumps: Sequence[Dump], runs: dict[Dump, Run]) -> None:
    """A pass speaks while it runs: ahead of its after, else behind the last dump."""
    runs[dumps[0]].diagnostics += find_diagnostics(preamble)
    unexplained: list[Run] = []
    for dump, following in zip(dumps, [*dumps[1:], None], strict=True):
        if dump.has_failed and not any(each.is_error for each in runs[dump].diagnostics):
            unexplained.append(runs[dump])
        speaker = runs[following if following and following.side == "after" else dump]
        diagnostics = find_diagnostics(dump.trailer)
        errors = [each for each in diagnostics if each.is_error]
        if unexplained and errors and not (following and following.has_failed):
            # Threads hold their diagnostics back until all have finished, and do not sign them.
            for run in unexplained[-MAX_THREADS:]:
                run.diagnostics += errors
            unexplained, diagnostics = [], [each for each in diagnostics if not each.is_error]
        speaker.diagnostics += diagnostics


def _step(run: Run, number: int, depth: int, scope: str, *, is_last: bool) -> StepRecord:
    dump = run.dumps[-1]
    errors = [each.headline for each in run.diagnostics if each.is_error]
    # A log of befores says nothing of a failure, but it ends there.
    has_failed = dump.has_failed or (is_last and dump.side == "before" and bool(errors))
    absent: list[Side] = [side for side in _MISSING if side not in run.texts]
    missing = absent[-1] if absent else None
    is_whole = all(each.is_whole for each in run.dumps)
    return StepRecord(
        dump.name,
        number,
        run.texts.get("before", _EMPTY),
        run.texts.get("after", _EMPTY),
        phase=run.phase,
        scope=scope,
        depth=depth,
        status="failed" if has_failed else "ok",
        error=("\n".join(errors) or "The pass failed without a message.") if has_failed else "",
        warnings=(*(each.text for each in run.diagnostics), *([] if is_whole else [_CUT_OFF])),
        notes=_notes(run, missing if is_whole else None),
        remarks=tuple(remarks_among(run.diagnostics)),
        missing=missing,
        shared=run.is_shared,
        inferred=_inferred(run),
    )


def _inferred(run: Run) -> tuple[Side, ...]:
    given = {dump.side for dump in run.dumps} | ({"before"} if run.starts_from_input else set())
    return tuple(side for side in _MISSING if side in run.texts and side not in given)


def _notes(run: Run, missing: Side | None) -> tuple[str, ...]:
    other = "before" if run.dumps[0].side == "after" else "after"
    notes = [*run.notes, _MISSING[missing]] if missing else [*run.notes]
    if run.is_shared:
        notes.append(_SHARED.format(side=other))
    if run.has_parts_only:
        notes.append(_PARTS_ONLY.format(side=other))
    if run.starts_from_input:
        notes.append(_AS_WRITTEN)
    if run.is_guessed:
        notes.append(_GUESSED.format(side=other))
    if run.dumps[-1].has_failed and len({*map(_is_generic, run.texts.values())}) > 1:
        notes.append(_GENERIC)
    return tuple(notes)


def _is_generic(snapshot: Snapshot) -> bool:
    return any(line.startswith('"') for line in snapshot.lines)


class Scopes:
    def __init__(self, outliner: Outliner) -> None:
        self._outlines = outliner.outlines
        self._parser = Parser()
        self._last = self._first_pass = ""

    def of(self, run: Run) -> str:
        dump = next((each for each in reversed(run.dumps) if each.is_whole), run.dumps[0])
        outline = self._outlines[dump.snapshot]
        if not dump.anchor:
            return outline.key.name if _is_unit(outline) else ""
        opcode, symbol = dump.anchor
        name = symbol or opcode.removeprefix("builtin.")
        inner = list(outline.walk())
        namesakes = [each for each in inner if each.key.name == name and _is_unit(each)]
        if opcode.endswith("module") or not any(each.opcode == opcode for each in namesakes):
            return ""
        if len(namesakes) > 1 or any(each.defines_values and each.children for each in inner):
            name = self._among_namesakes(run, dump.snapshot, opcode, name)
            if name != self._last:
                self._last, self._first_pass = name, dump.name
        return name

    def _among_namesakes(self, run: Run, snapshot: Snapshot, opcode: str, name: str) -> str:
        """The one that changed, else the one whose turn it is."""
        pattern = re.compile(rf"(?:.*\.)?{re.escape(name)}(?:#\d+)?")
        functions = self._parser.module(snapshot).functions
        keys = [
            key
            for key, unit in functions.items()
            if pattern.fullmatch(key) and opcode in unit.lines[0]
        ]
        sides = [self._parser.module(text).functions for text in run.texts.values()]
        changed = [
            key
            for key in keys
            if any(
                key not in side or side[key].resolved != functions[key].resolved for side in sides
            )
        ]
        if changed or self._last not in keys:
            return next(iter(changed or keys), "")
        starts_over = run.dumps[0].name == self._first_pass
        return keys[(keys.index(self._last) + starts_over) % len(keys)]


def _is_unit(outline: Outline) -> bool:
    """The language takes whatever holds values for a function, `util.initializer` for one."""
    return outline.key.is_function or (outline.defines_values and outline.opcode != "module")


_HEADING = "... Execution time report ..."
# The wall time is the last column, and the name is indented by its depth in the pipeline.
_ROW = re.compile(r"^(?: +(\d+\.\d+) \( *[\d.]+%\)){1,3}  ( *)(\S.*)$", re.MULTILINE)


def with_times(steps: Sequence[StepRecord], trailer: str) -> list[StepRecord]:
    """Give a step its time where a row of the report stands for that step alone."""
    rows: defaultdict[tuple[str, bool], list[float]] = defaultdict(list)
    for seconds, indent, name in _ROW.findall(trailer.partition(_HEADING)[2]):
        rows[without_namespaces(name.rstrip()), bool(indent)].append(float(seconds))
    places: defaultdict[tuple[str, bool], list[int]] = defaultdict(list)
    for index, step in enumerate(steps):
        places[step.name, bool(step.scope)].append(index)
    # A row for a function pass is its total over all functions.
    has_one_function = len({step.scope for step in steps} - {""}) == 1
    is_list = not any(is_nested for _, is_nested in rows)
    timed = list(steps)
    for (name, is_nested), indices in places.items():
        times = rows.get((name, is_nested), [])
        is_total = not has_one_function if is_nested else is_list and (name, True) in places
        if len(times) == len(indices) and not is_total:
            for index, seconds in zip(indices, times, strict=True):
                timed[index] = replace(timed[index], seconds=seconds)
    return timed


_MODULE_OPENINGS = ("module ", "module{", "builtin.module", '"builtin.module"')


def as_printed(text: str, pool: SnapshotPool) -> Snapshot:
    """A statement a line, indented by region, without comments, and inside one module."""
    lines = split_lines(text)
    extents = find_extents(lines, Memo(line_facts))
    wrapped = {at for start, each in extents.items() for at in range(start + 1, each.stop)}
    aliases, body, depth = [], [], 0
    for start, stop in pairwise(at for at in range(len(lines) + 1) if at not in wrapped):
        statement = " ".join(without_comment(line).strip() for line in lines[start:stop]).strip()
        extent = extents.get(start)
        depth = max(depth - bool(extent and extent.closes), 0)
        if not depth and ALIAS_DEFINITION.match(statement):
            aliases.append(statement)
        elif statement:
            body.append("  " * min(depth - statement.startswith("^"), MAX_REGION_DEPTH) + statement)
        depth += bool(extent and extent.opens)
    outermost = [line for line in body if not line.startswith((" ", "}", "^"))]
    if len(outermost) != 1 or not outermost[0].startswith(_MODULE_OPENINGS):
        body = ["module {", *(f"  {line}" for line in body), "}"]
    return pool.from_lines([*aliases, *body], "mlir")
