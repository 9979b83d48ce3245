"""Writing a timeline as JSON. For one AIE design it is what mlir-aie writes, byte for byte."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, count
from operator import itemgetter, le

from ir_trace_widget.timeline.records import DesignRecord, GroupRecord, Id, Label, TrackRecord

# Among the records of one time, in this order.
_END, _OTHER = 0, 1


def perfetto_text(designs: Sequence[DesignRecord]) -> str:
    if len({design.unit for design in designs}) > 1:
        raise ValueError("one file cannot hold both cycles and µs; save each of `designs` apart")
    groups = [(design, group) for design in designs for group in design.groups]
    if len(designs) > 1:
        processes = count()
        groups = [
            (design, replace(group, name=f"{design.title}: {group.name}", process=next(processes)))
            for design, group in groups
        ]
    listed = sorted((group for _, group in groups), key=_process_order)
    order = _sort_indexes([group for design, group in groups if design.unit == "µs"])
    records = chain(*map(_metadata, listed), order, *(_events(*each) for each in groups))
    return "[" + ",\n".join(records) + "]\n"


def _process_order(group: GroupRecord) -> tuple[bool, int | str]:
    return isinstance(group.process, str), group.process


def _metadata(group: GroupRecord) -> Iterator[str]:
    place = {"ph": "M", "pid": group.process}
    yield json.dumps({"name": "process_name", **place, "args": {"name": group.name}})
    names = {track.thread: track.name for track in group.tracks if track.kind != "counter"}
    for thread, name in names.items():
        yield json.dumps({"name": "thread_name", **place, "tid": thread, "args": {"name": name}})


def _sort_indexes(groups: list[GroupRecord]) -> Iterator[str]:
    """So that other viewers, and reading it back, keep our order."""

    def record(kind: str, index: int, **place: Id) -> str:
        arguments = {"sort_index": index}
        return json.dumps({"name": f"{kind}_sort_index", "ph": "M", **place, "args": arguments})

    for index, group in enumerate(groups):
        if len(groups) > 1:
            yield record("process", index, pid=group.process)
        threads = dict.fromkeys(each.thread for each in group.tracks if each.kind != "counter")
        for index, thread in enumerate(threads if len(threads) > 1 else ()):
            yield record("thread", index, pid=group.process, tid=thread)


def _events(design: DesignRecord, group: GroupRecord) -> Iterator[str]:
    records = [record for track in group.tracks for record in _track_events(design, group, track)]
    records.sort(key=itemgetter(0, 1))
    return map(itemgetter(2), records)


def _track_events(
    design: DesignRecord, group: GroupRecord, track: TrackRecord
) -> Iterator[tuple[int, int, str]]:
    place = f'"pid": {json.dumps(group.process)}, "tid": {json.dumps(track.thread)}'

    @cache
    def opening(name: str, category: str) -> str:
        return json.dumps({"name": name} | ({"cat": category} if category else {}))[:-1]

    def record(label: Label, ticks: int, phase: str, more: str = "") -> tuple[int, int, str]:
        time = design.in_units(ticks + design.origin)
        text = f'{opening(*label[:2])}, "ts": {time}{more}, "ph": "{phase}", {place}'
        order = _END if phase == "E" else _OTHER
        return ticks, order, f'{text}, "args": {label.arguments or "{}"}}}'

    unclosed = set(track.unclosed)
    is_paired = design.unit == "cycles" and all(map(le, track.ends, track.starts[1:]))
    for index, start in enumerate(track.starts):
        label = design.label_of(track, index)
        if track.kind == "counter":
            value = json.dumps({track.series: track.values[index]})
            yield record(label._replace(arguments=value), start, "C")
        elif track.kind == "instants":
            yield record(label, start, "i")
        elif index in unclosed:
            yield record(label, start, "B")
        elif is_paired and track.ends[index] > start:
            yield record(label, start, "B")
            yield record(label, track.ends[index], "E")
        else:
            yield record(
                label, start, "X", f', "dur": {design.in_units(track.ends[index] - start)}'
            )
