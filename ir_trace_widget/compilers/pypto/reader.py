"""PyPTO's `passes_dump` folder."""

import re
from dataclasses import replace
from typing import NamedTuple

from ir_trace_widget.compilers.mlir.reader import is_tree, read_tree
from ir_trace_widget.compilers.pypto import FRONTEND
from ir_trace_widget.plugin import (
    Entry,
    Snapshot,
    SnapshotPool,
    StepRecord,
    TraceError,
    TraceRecord,
    check_size,
    tracked,
)

_BACKEND = "ptoas_passes"
_AFTER = re.compile(r"([0-9]{1,9})_after_(.+)\.py", re.DOTALL)
_NUMBERED = re.compile(r"[0-9]+_.*\.py", re.DOTALL)
_PROGRAM = "# pypto.program:"
_DUMP_AGAIN = "empty the folder and compile again with dump_passes=True"


class _PassFile(NamedTuple):
    number: int
    name: str
    file: Entry


def _dump_folder(entry: Entry) -> Entry:
    child = entry.children.get("passes_dump")
    return child if child and child.is_folder else entry


def _units(entry: Entry) -> list[Entry]:
    """The backend's dumps, one MLIR tree for each kernel or group."""
    folder = entry if entry.name == _BACKEND else entry.children.get(_BACKEND)
    return folder.folders() if folder else []


def _emitted(entry: Entry) -> dict[str, Entry]:
    """The backend's input, by unit. It alone names lines of source.

    Where `ptoas` was skipped, it lies among the kernels.
    """
    tops = [entry.children[name] for name in ("kernels", "ptoas") if name in entry.children]
    folders = [each for top in tops if top.is_folder for each in (top, *top.folders())]
    files = (file for folder in folders for file in folder.files() if file.name.endswith(".pto"))
    return {file.name.removesuffix(".pto"): file for file in files}


def detect(entry: Entry) -> bool:
    return _has_passes(entry) or any(map(is_tree, _units(entry)))


def _has_passes(entry: Entry) -> bool:
    folder = _dump_folder(entry)
    if folder.name == "passes_dump":
        return folder.is_folder
    return any(name == FRONTEND or _AFTER.fullmatch(name) for name in folder.children)


def read(entry: Entry) -> TraceRecord:
    has_passes = _has_passes(entry)
    trace = _read_passes(_dump_folder(entry)) if has_passes else TraceRecord(entry.name, ())
    units = {unit.name: unit for unit in _units(entry)}
    # After a stale file, the last snapshot is not what the code was generated from.
    emitted = _emitted(entry) if trace.steps and not trace.steps[-1].chain else {}
    if not units and not emitted:
        return trace
    steps = [replace(step, phase=step.phase or "PyPTO") for step in trace.steps]
    warnings, pool = list(trace.warnings), SnapshotPool()
    for name in units | emitted:
        phase = f"ptoas: {name}"
        if name in emitted:
            program, code = trace.steps[-1].after, pool.from_text(emitted[name].read_text(), "mlir")
            steps.append(
                StepRecord("Emit PTO", len(steps) + 1, program, code, phase=phase, chain=phase)
            )
        if (unit := units.get(name)) is None:
            continue
        if not is_tree(unit):
            warnings.append(f"{_BACKEND}/{unit.name} holds no MLIR dumps; ptoas may have failed.")
            continue
        backend, last = read_tree(unit), len(steps)
        steps += [
            replace(step, number=last + step.number, phase=phase, chain=phase)
            for step in backend.steps
        ]
        warnings += [f"{_BACKEND}/{unit.name}/{warning}" for warning in backend.warnings]
    return TraceRecord(trace.title, tuple(steps), tuple(warnings))


def _read_passes(folder: Entry) -> TraceRecord:
    passes = _pass_files(folder)
    frontend = folder.children[FRONTEND]
    check_size(frontend.size + sum(each.file.size for each in passes), folder.label)
    pool = SnapshotPool()
    before = pool.from_file(frontend, "python")
    program = _program_name(before)
    steps, warnings = [], []
    current = program
    for number, name, file in tracked(passes, "Reading snapshots"):
        after = pool.from_file(file, "python")
        own = _log(folder, file)
        if not after.lines:
            own = (f"{file.name} is empty, so writing it failed; {_DUMP_AGAIN}.", *own)
        named = _program_name(after) or current
        is_foreign = bool(program) and named != program
        starts_another = bool(current) and named != current
        if is_foreign:
            own = (_stale_warning(file, named, program), *own)
            if starts_another:
                warnings.append(own[0])
        steps.append(
            StepRecord(
                name,
                number,
                # Nothing that separates two programs is the work of this pass.
                Snapshot((), "python") if starts_another else before,
                after,
                phase=f"stale: {named}" if is_foreign else "",
                warnings=own,
                missing="before" if starts_another else None,
                chain=named if is_foreign else "",
            )
        )
        before, current = after, named
    return TraceRecord(program or "PyPTO", tuple(steps), tuple(warnings))


def _pass_files(folder: Entry) -> list[_PassFile]:
    if FRONTEND not in folder.children:
        raise TraceError(f"{folder.label}/{FRONTEND} is missing; {_DUMP_AGAIN}")
    by_number: dict[int, _PassFile] = {}
    for file in folder.files():
        found = _AFTER.fullmatch(file.name)
        if not found:
            if file.name != FRONTEND and _NUMBERED.fullmatch(file.name):
                raise TraceError(
                    f"{file.label} is numbered like a snapshot but is not named "
                    "NN_after_PassName.py; rename or remove it"
                )
            continue
        number = int(found[1])
        if number == 0:
            raise TraceError(f"{file.label}: number 00 belongs to {FRONTEND}; {_DUMP_AGAIN}")
        if number in by_number:
            raise TraceError(
                f"{file.label} and {by_number[number].file.name} have the same number, "
                f"so one is left from another compile; {_DUMP_AGAIN}"
            )
        by_number[number] = _PassFile(number, found[2], file)
    if not by_number:
        raise TraceError(f"{folder.label} has no NN_after_PassName.py files; {_DUMP_AGAIN}")
    passes = [by_number[number] for number in sorted(by_number)]
    for expected, each in enumerate(passes, 1):
        if each.number != expected:
            raise TraceError(
                f"{expected:02}_after_*.py is missing before {each.file.label}; {_DUMP_AGAIN}"
            )
    return passes


def _log(folder: Entry, snapshot: Entry) -> tuple[str, ...]:
    log = folder.children.get(snapshot.name.removesuffix(".py") + ".log")
    text = log.log.rstrip() if log else ""
    return (text,) if text else ()


def _program_name(snapshot: Snapshot) -> str:
    headers = (line for line in snapshot.lines[:5] if line.startswith(_PROGRAM))
    return next(headers, "").removeprefix(_PROGRAM).strip()


def _stale_warning(file: Entry, named: str, program: str) -> str:
    return (
        f"{file.name} holds the program {named}, not {program}: it is stale, left from another "
        f"compile. This compile may have stopped before it. To be sure, {_DUMP_AGAIN}."
    )
