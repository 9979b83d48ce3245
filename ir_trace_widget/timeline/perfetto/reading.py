"""From a JSON trace, whole or not, to a timeline."""

import json
import re
from collections import Counter
from math import inf
from operator import itemgetter
from typing import Any

from ir_trace_widget.model.errors import TraceError
from ir_trace_widget.support.wording import counted
from ir_trace_widget.timeline.aie.packets import UNIT_NAME
from ir_trace_widget.timeline.detection import EVENTS_KEY
from ir_trace_widget.timeline.perfetto.events import Mark, Process, Sorter
from ir_trace_widget.timeline.records import (
    TICKS,
    DesignRecord,
    GroupRecord,
    Id,
    Kind,
    Label,
    TrackRecord,
    column,
)


def read_json(text: str, title: str, label: str) -> DesignRecord:
    warnings: list[str] = []
    records = read_records(text, label, warnings)
    design = DesignRecord(title, "cycles" if _is_from_aie(records) else "µs", warnings=warnings)
    sorter = Sorter(TICKS[design.unit])
    sorter.add_all(records)
    del records
    builder = _Builder(design)
    for number, process in sorted(sorter.processes.items(), key=lambda each: each[1].sort_index):
        builder.add_group(number, process)
    _tell_apart(design.groups)
    _start_at_zero(design)
    if sorter.malformed:
        warnings.append(
            f"{label}: record {sorter.malformed[0]:,} lacks a valid phase, time or value; "
            f"{counted(len(sorter.malformed), 'such record')} left out."
        )
    if sorter.stray_ends:
        warnings.append(f"{label}: {counted(sorter.stray_ends, 'end')} with no begin left out.")
    if sorter.not_numbers:
        series, total = next(iter(sorter.not_numbers)), sorter.not_numbers.total()
        design.notes.append(
            f"Counters show only numbers: {counted(total, 'other value')} left out, "
            f"the first in {series[:80]!r}."
        )
    if sorter.unsupported:
        phases = sorter.unsupported.items()
        listed = ", ".join(f"{count:,} of phase {phase!r}" for phase, count in phases)
        design.notes.append(f"Flows, samples and the like are not shown: {listed}.")
    if not design.groups:
        raise TraceError(
            " ".join([f"{label} holds no events; check that tracing was on.", *warnings])
        )
    return design


def _is_from_aie(records: list[Any]) -> bool:
    """mlir-aie writes cycles where the format has microseconds. Only its names tell."""
    named = (each for each in records if type(each) is dict and each.get("name") == "process_name")
    arguments = next(named, {}).get("args")
    return type(arguments) is dict and bool(UNIT_NAME.search(str(arguments.get("name"))))


class _Builder:
    def __init__(self, design: DesignRecord) -> None:
        self._design = design
        self._known: dict[Label, int] = {}

    def add_group(self, number: Id, process: Process) -> None:
        threads = sorted(
            dict.fromkeys([*process.thread_names, *process.marks]),
            key=lambda thread: process.thread_sort_indexes.get(thread, 0),
        )
        tracks = [each for thread in threads for each in self._tracks(process, thread)]
        for (name, series), samples in process.counters.items():
            times, values = zip(*sorted(samples, key=itemgetter(0)), strict=True)
            counter = TrackRecord(name, 0, "counter", column(times), series=series)
            counter.values = list(values)
            tracks.append(counter)
        if not tracks:
            return
        name = process.name or _name_of("process", number)
        if process.labels:
            name += f" ({', '.join(process.labels)})"
        kinds = {track.kind for track in tracks if track.starts}
        is_timed = self._design.unit != "cycles" or kinds != {"instants"}
        group = GroupRecord(name, number, tracks, is_timed=is_timed)
        last = group.end
        for track in tracks:
            for at in track.unclosed:
                track.ends[at] = last
        self._design.groups.append(group)

    def _tracks(self, process: Process, thread: Id) -> list[TrackRecord]:
        name = process.thread_names.get(thread) or _name_of("thread", thread)
        marks = sorted(process.marks.pop(thread, []), key=itemgetter(0))
        spans = [mark for mark in marks if mark.phase != "i"]
        # An enclosing span comes before those that start with it.
        spans.sort(key=lambda span: (span.time, -inf if span.end is None else -span.end))
        track = self._track(name, thread, "spans", spans)
        track.ends = column(span.time if span.end is None else span.end for span in spans)
        track.unclosed = [at for at, span in enumerate(spans) if span.end is None]
        instants = [mark for mark in marks if mark.phase == "i"]
        if not instants:
            return [track] if spans or thread in process.thread_names else []
        return [*([track] if spans else []), self._track(name, thread, "instants", instants)]

    def _track(self, name: str, thread: Id, kind: Kind, marks: list[Mark]) -> TrackRecord:
        design, own = self._design, Label(name)
        track = TrackRecord(name, thread, kind, column(mark.time for mark in marks))
        if any(mark.label != own for mark in marks):
            track.labels = column(design.label_number(mark.label, self._known) for mark in marks)
        return track


def _name_of(kind: str, number: Id) -> str:
    return f"{kind} {number}" if type(number) is int else str(number) or f"unnamed {kind}"


def _tell_apart(groups: list[GroupRecord]) -> None:
    uses = Counter(group.name for group in groups)
    for group in groups:
        if uses[group.name] > 1:
            group.name += f" (pid {group.process})"


def _start_at_zero(design: DesignRecord) -> None:
    """Cycles count from the start of tracing, but a host's clock may count from 1970."""
    tracks = [track for group in design.groups for track in group.tracks if track.starts]
    earliest = min((track.starts[0] for track in tracks), default=0)
    design.origin = origin = min(earliest, 0) if design.unit == "cycles" else earliest
    for track in tracks if origin else ():
        track.starts = column(time - origin for time in track.starts)
        track.ends = column(time - origin for time in track.ends)


# NaN and Infinity are kept as text, because a browser's JSON has neither.
_DECODER = json.JSONDecoder(strict=False, parse_constant=str)
_GAP = re.compile(r"[\s,]*")


def read_records(text: str, label: str, warnings: list[str]) -> list[Any]:
    try:
        try:
            data = _DECODER.decode(text)
        except json.JSONDecodeError:
            return _salvaged(text, label, warnings)
    except (RecursionError, ValueError) as error:
        raise TraceError(f"cannot read {label} as JSON ({error}); export it again") from error
    records = data.get("traceEvents") if isinstance(data, dict) else data
    if not isinstance(records, list):
        raise TraceError(
            f"{label} is JSON, but has no list of traceEvents; export it in Chrome's trace format"
        )
    return records


def _salvaged(text: str, label: str, warnings: list[str]) -> list[Any]:
    """One at a time. The format lets a writer leave the array open, and a crash may cut it."""
    is_array = text.lstrip().startswith("[")
    listed = None if is_array else EVENTS_KEY.search(text)
    at = text.index("[") + 1 if is_array else listed.end() if listed else 0
    records: list[Any] = []
    while (at := _skipped(text, at)) < len(text) and text[at] != "]":
        try:
            record, at = _DECODER.raw_decode(text, at)
        except json.JSONDecodeError as error:
            place = f"{label}:{error.lineno}"
            if not records or '"ph"' in text[error.pos :]:
                raise TraceError(
                    f"{place}: not valid JSON at column {error.colno} ({error.msg}); "
                    "mend that record or export the trace again"
                ) from error
            warnings.append(f"{place}: the file is cut off; what comes before the cut was read.")
            return records
        records.append(record)
    if '"ph"' in text[at:]:
        line = text.count("\n", 0, at) + 1
        warnings.append(f"{label}:{line}: more follows the end of the trace, and was left out.")
    elif listed and at == len(text):
        warnings.append(f"{label} is cut off; what comes before the cut was read.")
    return records


def _skipped(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    return gap.end() if gap else at
