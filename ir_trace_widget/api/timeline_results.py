"""The parts of a timeline: its tracks, their events and the cycles summary."""

import json
from dataclasses import dataclass
from typing import Any

from ir_trace_widget.api.view import Tabular
from ir_trace_widget.report.table import Table
from ir_trace_widget.support.wording import counted
from ir_trace_widget.timeline.records import DesignRecord, GroupRecord, TrackRecord
from ir_trace_widget.timeline.summary import TileSummary, covered_ticks, figures_of


@dataclass(frozen=True, slots=True)
class TimelineEvent:
    name: str
    start: float
    end: float
    """The same as the start for an instant or a counter's sample."""
    is_unclosed: bool
    """Whether the capture ended first, in which case `end` is where it did."""
    arguments: dict[str, Any]


class TimelineTrack:
    """One slot of a trace unit, one thread's spans or instants, or one counter."""

    def __init__(self, design: DesignRecord, group: GroupRecord, track: TrackRecord) -> None:
        self._design, self._group, self._track = design, group, track
        self.name = f"{track.name} {track.series}" if track.series else track.name
        self.group = design.qualified(group)
        self.kind = track.kind
        self.unit = design.unit if group.is_timed else "order"

    @property
    def events(self) -> list[TimelineEvent]:
        """In the order of their starts, with the times that the viewer shows."""
        design, track, offset = self._design, self._track, self._group.offset
        unclosed, ends, events = set(track.unclosed), track.ends or track.starts, []
        for at, start in enumerate(track.starts):
            name, _, text = design.label_of(track, at)
            arguments = {track.series: track.values[at]} if track.values else {}
            times = design.in_units(start + offset), design.in_units(ends[at] + offset)
            arguments = json.loads(text) if text else arguments
            events.append(TimelineEvent(name, *times, at in unclosed, arguments))
        return events

    def __len__(self) -> int:
        return len(self._track.starts)

    def _row(self) -> tuple[str, str, str, str]:
        busy = f"{self._design.in_units(covered_ticks([self._track])):,} {self.unit}"
        return self.group, self.name, f"{len(self):,}", busy if self.kind == "spans" else ""

    def __repr__(self) -> str:
        return f"<TimelineTrack {self.name} of {self.group}: {counted(len(self), 'event')}>"


def track_row(track: TimelineTrack) -> tuple[str, str, str, str]:
    return track._row()


class CyclesSummary(Tabular):
    """Get one from `Timeline.summary`."""

    def __init__(self, tiles: list[TileSummary]) -> None:
        self.tiles = tiles
        """One for each trace unit. A timeline in microseconds has none."""

    def _table(self) -> Table:
        columns = ("tile", "invocations", "first", "min", "mean", "max", "stalled", "vector")
        caption = "Cycles from INSTR_EVENT_0 to INSTR_EVENT_1" if self.tiles else "No AIE tiles"
        return Table(caption, columns, [_row(tile) for tile in self.tiles])

    def __repr__(self) -> str:
        invocations = counted(sum(len(tile.invocations) for tile in self.tiles), "invocation")
        return f"<CyclesSummary of {counted(len(self.tiles), 'trace unit')}: {invocations}>"


def _row(tile: TileSummary) -> list[str]:
    shares = tile.stall_share, tile.vector_share
    return [
        tile.name,
        f"{len(tile.invocations):,}",
        *([f"{round(each, 1):,}" for each in figures_of(tile)] or [""] * 4),
        *("" if share is None else f"{share:.1%}" for share in shares),
    ]
