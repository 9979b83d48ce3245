"""An IREE log as programs, each in phases, with every dispatch's passes together."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import PurePath
from typing import NamedTuple

from ir_trace_widget.compilers.iree import FLAGS, logs_in
from ir_trace_widget.compilers.iree.nesting import give_back_own_work, name_of, nest
from ir_trace_widget.compilers.iree.phases import (
    ABI,
    EITHER,
    GLOBAL,
    OPENERS,
    phase_after,
    phases_of,
)
from ir_trace_widget.compilers.mlir.dumps import Dump, read_dumps
from ir_trace_widget.compilers.mlir.operations import Outliner
from ir_trace_widget.compilers.mlir.runs import Run, find_runs, start_at_contents
from ir_trace_widget.compilers.mlir.states import States
from ir_trace_widget.compilers.mlir.steps import trace_of_runs
from ir_trace_widget.plugin import (
    Entry,
    Memo,
    Snapshot,
    SnapshotPool,
    TraceError,
    TraceRecord,
    as_programs,
)

_COMPOSITE = re.compile(r"(?<=xi8, \[)\n(?: .*\n)*(?=\]>)")

NESTING_INFERRED = "Which passes ran which is inferred from IREE's usual pipeline."
_TO_BE_SURE = f"{NESTING_INFERRED} Add --mlir-print-ir-before-all to be sure."
_BETWEEN_PHASES = (
    "Both phases run this pass where they meet, and the log does not tell which did here. "
    "Leave out --mlir-print-ir-after-change to see."
)
_FIRST_TEXT = "The log does not hold the input, so the before has the first passes' output."


class _Compile(NamedTuple):
    dumps: list[Dump]
    is_nested: bool = False
    """IREE compiles and runs a program of its own to evaluate constants."""


def read_folder(entry: Entry) -> TraceRecord:
    return read_log(logs_in(entry)[0])


def read_log(entry: Entry) -> TraceRecord:
    pool, outliner = SnapshotPool(), Outliner()
    preamble, dumps, line, warnings = read_dumps(entry, pool)
    if not any(dump.snapshot.lines for dump in dumps):
        raise TraceError(
            f"{entry.label}:{line or 1}: no IR follows the banners; "
            f"keep the whole output ({' '.join(FLAGS)} 2> log)"
        )
    unwrapped = Memo(partial(_with_composites_unwrapped, pool))
    dumps = [replace(dump, snapshot=unwrapped[dump.snapshot]) for dump in dumps]
    programs: dict[str, TraceRecord] = {}
    title = own = PurePath(entry.label).name
    for own_dumps, is_nested in _compiles(dumps):
        if not is_nested:
            keys = (outliner.outlines[each.snapshot] for each in own_dumps)
            modules = (each.key for each in keys if each.opcode == "module")
            own = next((key.name for key in modules), "module")
        name = f"{own}: constant evaluation" if is_nested else own
        name += f" ({len(programs) + 1})" * (name in programs)
        programs[name] = _read(name, "" if programs else preamble, own_dumps, outliner, pool)
    trace = as_programs(title, programs) if len(programs) > 1 else programs[own]
    return replace(trace, warnings=(*warnings, *trace.warnings))


def _with_composites_unwrapped(pool: SnapshotPool, snapshot: Snapshot) -> Snapshot:
    """Packed constants take several lines even as aliases, which nothing else in MLIR does."""
    if not any(line.startswith("]>") for line in snapshot.lines):
        return snapshot
    text = _COMPOSITE.sub(lambda found: re.sub(r"\n *", "", found[0]), snapshot.text)
    return pool.from_text(text, "mlir")


def _compiles(dumps: Sequence[Dump]) -> list[_Compile]:
    compiles = [_Compile([])]
    current, phase = compiles[0], 0
    outer = None
    for dump in dumps:
        name = dump.name.removesuffix("Pass")
        if outer and name == "JitGlobals":
            current, phase, outer = outer, GLOBAL, None
        elif phase > ABI and any(name in each for each in OPENERS[: ABI + 1]):
            is_nested = phase <= GLOBAL and not outer
            # The passes that convert an input are printed ahead of the one that ran them.
            earlier, start = current.dumps, len(current.dumps)
            while not is_nested and start > 1 and _is_input(earlier[start - 1]):
                start -= 1
            outer = current if is_nested else None
            current, phase = _Compile(earlier[start:], is_nested), 0
            compiles.append(current)
            del earlier[start:]
        phase = phase_after(phase, name)
        current.dumps.append(dump)
    return compiles


def _is_input(dump: Dump) -> bool:
    text = dump.snapshot.text
    return not any(mark in text for mark in ("util.func", "util.init", "vm.", "hal.", "stream."))


def _read(
    title: str, preamble: str, dumps: list[Dump], outliner: Outliner, pool: SnapshotPool
) -> TraceRecord:
    runs = find_runs(dumps, outliner, pool, None)
    distinct = list(dict.fromkeys(runs.values()))
    parents = nest(distinct) if all(dump.side == "after" for dump in dumps) else []
    if parents:
        start_at_contents(runs, parents, outliner, pool)
    for parent in parents:
        _mend(parent, outliner, pool)
    # IREE cleans up between any two steps, so a log without that is a selection.
    if not any(name_of(run).startswith(("Canonicalize", "CSE")) for run in distinct):
        for run in distinct:
            is_borrowed = len(run.dumps) == 1 and len(set(run.texts.values())) == 2
            run.is_shared = run.is_shared or is_borrowed
    outermost = _in_phases([run for run in distinct if not run.parent])
    ordered = {dump: run for top in outermost for run, _ in top.walk() for dump in run.dumps}
    trace = trace_of_runs(title, preamble, dumps, ordered, outliner)
    return replace(trace, notes=(_TO_BE_SURE,) if parents else ())


def _mend(parent: Run, outliner: Outliner, pool: SnapshotPool) -> None:
    give_back_own_work(parent, pool)
    if "before" in parent.texts:
        return
    if start := _first_sight(parent, outliner, pool):
        parent.texts["before"] = start
        parent.notes += (_FIRST_TEXT,)
        return
    # With no text to start from, it can only follow what it ran.
    for child in parent.children:
        child.parent = parent.parent
    if parent.parent:
        siblings = parent.parent.children
        siblings[siblings.index(parent) : siblings.index(parent)] = parent.children
    parent.children = []


def _first_sight(parent: Run, outliner: Outliner, pool: SnapshotPool) -> Snapshot | None:
    """The first dump of its operation, with the first of each function that was printed ahead."""
    states, seen = States(outliner, pool), set[object]()
    for child in parent.children:
        dump = child.dumps[0]
        if child.operation is parent.operation and "after" in child.texts:
            if seen:
                return states.text_from_parts(dump.snapshot)
            return child.texts.get("before", dump.snapshot)
        if child.children or not child.operation:
            break
        if child.operation not in seen:
            seen.add(child.operation)
            states.record(None, dump.snapshot, dump.name)
    return None


def _in_phases(outermost: Sequence[Run]) -> Iterator[Run]:
    """Dispatches do not depend on each other, so the order that threads gave them can be undone."""
    general = [run for run in outermost if not _dispatch(run)]
    names = [[name_of(run) for run, _ in top.walk()] for top in general]
    phases = dict(zip(general, phases_of(names), strict=True))
    for is_general, group in groupby(outermost, phases.__contains__):
        runs = list(group)
        if not is_general:
            places = {name: at for at, name in enumerate(dict.fromkeys(map(_dispatch, runs)))}
            runs.sort(key=lambda run: places[_dispatch(run)])
        for top in runs:
            phase = phases[top] if is_general else f"code generation: {_dispatch(top)}"
            for run, _ in top.walk():
                run.phase = phase
            top.notes += (_BETWEEN_PHASES,) * (is_general and EITHER in phase)
            yield top


def _dispatch(run: Run) -> str:
    """The executable that a run generates code for, if it does."""
    if name_of(run).startswith(("Serialize", "HoistExecutableObjects")) or not run.operation:
        return ""
    outlines = (each.outline for each in run.operation.lineage())
    return next((each.key.name for each in outlines if each.opcode == "hal.executable"), "")
