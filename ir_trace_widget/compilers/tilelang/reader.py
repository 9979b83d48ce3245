"""TileLang's `lower_trace` folders: a before and an after file for each pass."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ir_trace_widget.compilers.tilelang import FLAGS, RUNS
from ir_trace_widget.plugin import (
    Entry,
    Side,
    Snapshot,
    SnapshotPool,
    StepRecord,
    TraceError,
    TraceRecord,
    check_size,
    tracked,
)

_FILE = re.compile(r"([0-9]{1,9})_(.+)_(before|after)\.(?:tir|cpp)", re.DOTALL)
_FAILED = "The pass left no output, so it raised an error. TileLang does not save the message."
_LISTED_RUNS = 5


class _Pass(NamedTuple):
    number: int
    name: str
    phase: str


class _Run(NamedTuple):
    script: str
    folder: Entry


def _is_phase(folder: Entry) -> bool:
    return any(name.endswith("_before.tir") and _FILE.fullmatch(name) for name in folder.children)


def _phases(run: Entry) -> list[Entry]:
    return [run] if _is_phase(run) else list(filter(_is_phase, run.folders()))


def _runs(entry: Entry) -> list[_Run]:
    """Newest first. A run is named for when it began, which outlives copying as times do not."""
    if _phases(entry):
        return [_Run(entry.name, entry)]
    runs = [_Run("", each) for each in entry.folders() if each.name.startswith("run_")]
    for script in (entry, *entry.folders()):
        if records := script.children.get(RUNS):
            runs += [_Run(script.name, each) for each in records.folders()]
    runs = [run for run in runs if _phases(run.folder)]
    return sorted(runs, key=lambda run: run.folder.name, reverse=True)


def read(entry: Entry) -> TraceRecord:
    newest, *older = _runs(entry)
    files = _pass_files(newest.folder)
    pool = SnapshotPool()
    steps = [_step(each, files[each], pool) for each in tracked(sorted(files), "Reading snapshots")]
    notes = []
    if older:
        names = ["/".join(filter(None, (run.script, run.folder.name))) for run in older]
        notes.append(
            f"Read the newest of {len(older) + 1} runs, {newest.folder.name}. Open another by its "
            f"folder in {RUNS}: {', '.join(names[:_LISTED_RUNS])}."
        )
    title = newest.script or newest.folder.name
    return TraceRecord(title, nested(steps), notes=tuple(notes))


def _pass_files(run: Entry) -> dict[_Pass, dict[str, Entry]]:
    files: dict[_Pass, dict[str, Entry]] = {}
    by_number: dict[int, _Pass] = {}
    for phase in _phases(run):
        for file in phase.files():
            if found := _FILE.fullmatch(file.name):
                own = _Pass(int(found[1]), found[2], phase.name)
                other = by_number.setdefault(own.number, own)
                if other != own:
                    raise TraceError(
                        f"{file.label} has the number of {other.name} in {other.phase}, so two "
                        f"runs are mixed; open one run's folder, or trace again with {FLAGS}"
                    )
                files.setdefault(own, {})[found[3]] = file
    check_size(sum(file.size for sides in files.values() for file in sides.values()), run.label)
    return files


def _step(own: _Pass, files: dict[str, Entry], pool: SnapshotPool) -> StepRecord:
    def snapshot(side: Side) -> Snapshot:
        file = files.get(side)
        language = "c" if file and file.name.endswith(".cpp") else "python"
        return pool.from_file(file, language) if file else Snapshot((), language)

    step = StepRecord(own.name, own.number, snapshot("before"), snapshot("after"), own.phase)
    if "after" in files and not step.after.lines:
        return replace(step, status="failed", error=_FAILED, missing="after")
    if step.before.lines and step.after.lines:
        return step
    side: Side = "before" if step.after.lines else "after"
    return replace(step, missing=side, warnings=(f"The {side} file is missing or empty.",))


def detect(entry: Entry) -> bool:
    return bool(_runs(entry))


# These end with passes that may change nothing, and then the texts give nothing away.
_KNOWN_INNER_PASSES = {
    "HoistIfThenElse": ["InsertHoistIfThenElse", "Simplify", "RemoveNoOp"],
    "SplitHostDevice": ["ConvertSSA"],
}
_MAX_INNER_PASSES = 200


def nested(steps: Sequence[StepRecord]) -> tuple[StepRecord, ...]:
    result = list(steps)
    for index, outer in enumerate(steps):
        following = steps[index + 1 : index + 2 + _MAX_INNER_PASSES]
        known = _known_count(outer, following)
        count = known or _detour_length(outer, following)
        if result[index].depth or not count:
            continue
        note = f"It is inferred that {outer.name} ran this pass; TileLang's files do not say."
        # Passes on some helper function have no part in the kernel's history.
        is_apart = not known and following[0].before != outer.before
        for place in range(index + 1, index + 1 + count):
            chain = f"inside {outer.number}" if is_apart else ""
            result[place] = replace(steps[place], depth=1, notes=(note,), chain=chain)
    return tuple(result)


def _known_count(outer: StepRecord, following: Sequence[StepRecord]) -> int:
    names = _KNOWN_INNER_PASSES.get(outer.name, [])
    return len(names) if [step.name for step in following[: len(names)]] == names else 0


def _detour_length(outer: StepRecord, following: Sequence[StepRecord]) -> int:
    """How many passes come before the one that takes up this pass's output."""
    for count, step in enumerate(following):
        if step.phase != outer.phase or step.name == "Filter":
            break
        if step.before == outer.after:
            return count
    return 0
