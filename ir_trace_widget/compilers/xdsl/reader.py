"""What `xdsl-opt --print-between-passes` prints: a dump after each pass but the last."""

import re
from dataclasses import replace
from pathlib import PurePath

from ir_trace_widget.plugin import Entry, Snapshot, SnapshotPool, StepRecord, TraceRecord, tracked

_BANNER = re.compile(r"IR after (?<![^\n]IR after )(\S+):\n")
_MODULE = re.compile(r'^(?:builtin\.module\b|"builtin\.module"\()', re.MULTILINE)
_END = re.compile(r"\n\}[^\n]*(?:\n+\{-#\n(?s:.*?)\n#-\})?")
_TIME = re.compile(r"^Pass (\S+) took ([\d.]+(?:e-\d+)?) seconds$", re.MULTILINE)
_TRACEBACK = re.compile(r"^Traceback \(most recent call last\):\n(?: .*\n)*(.+)", re.MULTILINE)
_NOTHING = Snapshot((), "mlir")
_UNNAMED = "(last pass)"
_NO_BEFORE = "xDSL does not print the first pass's input. Capture the compile to see it."
_RESULT = "The after is the tool's result, which its flags may print differently from the dumps."
_NO_NAME = "xDSL does not name the last pass. Add --time-passes to have it named."
_LAST_UNSEEN = (
    "xDSL does not name the last pass, and the log shows no change by it, so it is not listed. "
    "Add --time-passes to list it."
)
_CUT_OFF = "The log is cut off in this dump, so whatever it lacks looks like a change."


def is_log(entry: Entry) -> bool:
    return any(_MODULE.match(entry.head, each.end()) for each in _BANNER.finditer(entry.head))


def read_log(entry: Entry) -> TraceRecord:
    pool = SnapshotPool()
    steps: list[StepRecord] = []
    before, runs, seconds, is_last_unseen = _NOTHING, 1, None, False

    def add(name: str, after: Snapshot) -> StepRecord:
        step = StepRecord(name, len(steps) + 1, before, after, seconds=seconds, chain=str(runs))
        return step if before.lines else replace(step, missing="before", notes=(_NO_BEFORE,))

    sections = entry.sections(_BANNER)
    for section in tracked(sections, "Reading dumps"):
        rest = section.text
        if section.banner:
            text, rest, is_whole = _module(rest)
            steps.append(add(section.banner[1], pool.from_text(text, "mlir")))
            before = steps[-1].after
            if not is_whole and section.is_last:
                steps[-1] = replace(steps[-1], warnings=(_CUT_OFF,))
            elif not is_whole:
                sections.mark_damaged(section)
        times = _TIME.findall(rest)
        result, _, is_whole = _module(rest)
        failure = _TRACEBACK.search(rest)
        # The result ends a run, and --split-input-file starts another.
        if section.banner and (result or failure or section.is_last):
            name, seconds = (times[0][0], float(times[0][1])) if times else (_UNNAMED, None)
            last = add(name, pool.from_text(result, "mlir"))
            if failure:
                last = replace(last, status="failed", error=failure[1], missing="after")
                steps.append(replace(last, after=_NOTHING))
            elif result and (times or last.after != before):
                notes = (_RESULT,) if times else (_NO_NAME, _RESULT)
                steps.append(replace(last, notes=notes, warnings=() if is_whole else (_CUT_OFF,)))
            else:
                is_last_unseen = True
            before, runs = _NOTHING, runs + (not section.is_last)
        seconds = float(times[-1][1]) if times else None
    steps = [
        replace(step, phase=f"input {step.chain}") if runs > 1 else replace(step, chain="")
        for step in steps
    ]
    warnings = sections.verdict("give each run of the tool a log of its own")
    remarks = (_LAST_UNSEEN,) if is_last_unseen else ()
    return TraceRecord(PurePath(entry.label).name, tuple(steps), warnings, remarks)


def _module(text: str) -> tuple[str, str, bool]:
    """The first module, what follows it, and whether it has its end."""
    start = _MODULE.search(text)
    if not start:
        return "", text, False
    end = _END.search(text, start.end())
    stop = end.end() if end else len(text)
    return text[start.start() : stop], text[stop:], bool(end)
