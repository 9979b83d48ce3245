"""What TVM's `DumpIR` instrument writes: a file after each pass."""

import re
from dataclasses import replace
from itertools import pairwise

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

_FILE = re.compile(r"([0-9]{3,9})_(.+)\.py", re.DOTALL)
_SCRIPT = re.compile(r"^(?:# from tvm\.script import |@I\.ir_module)", re.MULTILINE)
_FUNCTION = re.compile(r" {0,4}def (\w+)")
_NO_INPUT = "DumpIR writes only after a pass, so the dump does not hold this pass's input."
_SEQUENCE = "This marks the end of a sequence of passes. Their changes are in the steps above."


def _pass_files(folder: Entry) -> list[tuple[int, str, Entry]]:
    matches = ((_FILE.fullmatch(file.name), file) for file in folder.files())
    listed = [(int(found[1]), found[2], file) for found, file in matches if found]
    return sorted(listed, key=lambda each: each[:2])


def detect(entry: Entry) -> bool:
    return any(_SCRIPT.search(file.log) for _, _, file in _pass_files(entry)[:2])


def read(entry: Entry) -> TraceRecord:
    files = _pass_files(entry)
    check_size(sum(file.size for _, _, file in files), entry.label)
    pool = SnapshotPool()
    steps: list[StepRecord] = []
    before = Snapshot((), "python")
    for number, name, file in tracked(files, "Reading snapshots"):
        last = steps[-1].number if steps else number - 1
        if number == last:
            raise TraceError(
                f"{file.label} has the number of {steps[-1].name}, so one is left from another "
                "compile; empty the folder, or give DumpIR refresh=True"
            )
        step = StepRecord(name, number, before, pool.from_file(file, "python"))
        if number > last + 1:
            gap = f"{last + 1:03}_*.py is missing, so this step shows that pass's changes too."
            step = replace(step, warnings=(gap,))
        if not step.after.lines:
            step = replace(step, missing="after", warnings=(f"{file.name} is empty.",))
        elif not before.lines:
            step = replace(step, missing="before", notes=(_NO_INPUT,))
        elif name in ("sequential", "_pipeline"):
            step = replace(step, notes=(_SEQUENCE,))
        steps.append(step)
        before = step.after if step.after.lines else before
    return TraceRecord(entry.name, _follow_splits(steps))


def _follow_splits(steps: list[StepRecord]) -> tuple[StepRecord, ...]:
    """Filters in a row each take a part of one module; the parts are then lowered in turn."""
    result = list(steps)
    parts: dict[frozenset[str], StepRecord] = {}
    for index, (previous, step) in enumerate(pairwise(steps), 1):
        if step.missing:
            continue
        if _is_filter(step):
            if _is_filter(previous) and not previous.missing:
                note = f"The before is inferred: step {previous.number} split the same module."
                result[index] = replace(step, before=result[index - 1].before, notes=(note,))
            else:
                parts = {}
            parts[_function_names(step.after)] = step
        elif len(parts) > 1:
            names = _function_names(step.after)
            part = parts.get(names, previous)
            if part is not previous:
                note = f"The module was split, so the before is inferred from step {part.number}."
                result[index] = replace(step, before=part.after, notes=(note,))
            parts = {key: each for key, each in parts.items() if each is not part} | {names: step}
    return tuple(result)


def _is_filter(step: StepRecord) -> bool:
    return step.name.rpartition(".")[2] == "Filter"


def _function_names(snapshot: Snapshot) -> frozenset[str]:
    return frozenset(found[1] for line in snapshot.lines if (found := _FUNCTION.match(line)))
