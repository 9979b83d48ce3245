"""A design as it is stored in a page, whose attachment `timelines` is a list of them.

Times are whole ticks: cycles, or nanoseconds where the unit is `µs`.

- A design has `title`, `name` (in its buffer), `unit`, `origin` (ticks taken off the file's times),
  `warnings`, `notes`, `groups` and `labels` (each a name, a category, and arguments as JSON text).
- A group has `name`, `process`, `offset` (of its zero on the shared clock), `is_timed`, `tracks`,
  and `summary`, which is for the viewer and is not read back.
- A track has `name`, `thread`, `kind`, `gaps` (from each start to the next), `lengths` (of spans),
  `unclosed` (indices), `values` and `series` (of counters), `digits` (the whole values as text,
  only if one is beyond 2^53) and `labels` (indices; empty if every event has the track's name).
"""

from collections.abc import Sequence
from itertools import accumulate, chain
from operator import add, sub
from typing import Any

from ir_trace_widget.timeline.records import (
    TICKS,
    DesignRecord,
    GroupRecord,
    Label,
    TrackRecord,
    column,
)
from ir_trace_widget.timeline.summary import tile_summary

KIND = "timelines"
_LARGEST_EXACT = 2**53
"""Of the whole numbers that a browser can hold."""
_Json = dict[str, Any]

# The fields that are stored as they are.
_OF_DESIGN = ("title", "unit", "name", "origin", "warnings", "notes")
_OF_GROUP = ("name", "process", "offset", "is_timed")
_OF_TRACK = ("name", "thread", "kind", "series", "unclosed", "values")


def encode(design: DesignRecord) -> _Json:
    return _picked(vars(design), _OF_DESIGN) | {
        "groups": [_encoded_group(group, design) for group in design.groups],
        "labels": [list(label) for label in design.labels],
    }


def decode(data: _Json) -> DesignRecord:
    """Raises `LookupError`, `OverflowError`, `TypeError` or `ValueError` if it is malformed."""
    labels = [Label(*each) for each in data["labels"]]
    design = DesignRecord(**_picked(data, _OF_DESIGN), labels=labels)
    if design.unit not in TICKS:
        raise ValueError(f"unknown unit {design.unit!r}")
    for group in data["groups"]:
        tracks = [_decoded_track(track, len(labels)) for track in group["tracks"]]
        design.groups.append(GroupRecord(**_picked(group, _OF_GROUP), tracks=tracks))
    return design


def _picked(data: _Json, names: Sequence[str]) -> _Json:
    return {name: data[name] for name in names}


def _encoded_group(group: GroupRecord, design: DesignRecord) -> _Json:
    data = _picked(vars(group), _OF_GROUP)
    data["tracks"] = [_encoded_track(track) for track in group.tracks]
    if design.unit == "cycles":
        tile = tile_summary(design, group)
        starts = [start - group.offset for start, _ in tile.invocations]
        shares = {"stall_share": tile.stall_share, "vector_share": tile.vector_share}
        data["summary"] = {"gaps": _differences(starts), "lengths": tile.cycles, **shares}
    return data


def _encoded_track(track: TrackRecord) -> _Json:
    """Differences and lengths are short and repeat, so they compress well."""
    data = _picked(vars(track), _OF_TRACK)
    if any(type(value) is int and abs(value) > _LARGEST_EXACT for value in track.values):
        data["digits"] = [str(value) if type(value) is int else "" for value in track.values]
    return data | {
        "gaps": _differences(track.starts),
        "lengths": list(map(sub, track.ends, track.starts)),
        "labels": track.labels.tolist(),
    }


def _decoded_track(data: _Json, label_count: int) -> TrackRecord:
    starts, labels = column(accumulate(data["gaps"])), column(data["labels"])
    ends = column(map(add, starts, data["lengths"]))
    track = TrackRecord(**_picked(data, _OF_TRACK), starts=starts, ends=ends, labels=labels)
    count = {"spans": len(ends), "instants": len(starts), "counter": len(track.values)}[track.kind]
    is_labelled = not labels or (len(labels) == count and max(labels) < label_count)
    if count != len(starts) or not is_labelled:
        raise ValueError(f"the columns of {track.name!r} do not agree")
    return track


def _differences(times: Sequence[int]) -> list[int]:
    return list(map(sub, times, chain([0], times)))
