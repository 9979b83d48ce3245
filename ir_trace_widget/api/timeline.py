"""What the hardware did, cycle by cycle."""

import operator
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from ir_trace_widget.api.timeline_results import CyclesSummary, TimelineTrack, track_row
from ir_trace_widget.api.view import Scene, View
from ir_trace_widget.model.entry import Entry
from ir_trace_widget.model.errors import TraceError
from ir_trace_widget.model.steps import TraceRecord
from ir_trace_widget.readers.loading import is_html, open_entry
from ir_trace_widget.report.page import is_page, read_page
from ir_trace_widget.report.table import Table
from ir_trace_widget.store import Store
from ir_trace_widget.support.collector import paused_collector
from ir_trace_widget.support.files import PathLike, write_atomically
from ir_trace_widget.support.wording import counted
from ir_trace_widget.timeline import attachment
from ir_trace_widget.timeline.records import DesignRecord
from ir_trace_widget.timeline.summary import tile_summaries


class Timeline(View):
    """Events on tracks. Get one from `load_timeline`."""

    def __init__(self, title: str, designs: Sequence[DesignRecord]) -> None:
        self.title = title
        self._designs = designs

    @property
    def designs(self) -> "list[Timeline]":
        """One for each design that shared the trace buffer. Mostly there is just one."""
        return [Timeline(design.title, [design]) for design in self._designs]

    @property
    def warnings(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(each for design in self._designs for each in design.warnings))

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(each for design in self._designs for each in design.notes))

    @property
    def tracks(self) -> list[TimelineTrack]:
        return [
            TimelineTrack(design, group, track)
            for design in self._designs
            for group in design.groups
            for track in group.tracks
        ]

    def summary(self) -> CyclesSummary:
        """Each tile's kernel invocations, with their stall and vector shares."""
        return CyclesSummary([tile for design in self._designs for tile in tile_summaries(design)])

    def save_perfetto(self, path: PathLike) -> Path:
        """Write JSON for Perfetto or Chrome, which will show cycles as microseconds."""
        return write_atomically(path, perfetto_json(self))

    @cached_property
    def _stored(self) -> list[Any]:
        with paused_collector():
            return [attachment.encode(design) for design in self._designs]

    @cached_property
    def _store(self) -> Store:
        return Store(TraceRecord(self.title, (), attachments={attachment.KIND: self._stored}))

    def _scene(self) -> Scene:
        return Scene(self._store, {"view": "timeline"})

    def _table(self) -> Table:
        rows = [track_row(track) for track in self.tracks if len(track)]
        caption = " ".join([self._headline() + ".", *self.warnings, *self.notes])
        return Table(caption, ("group", "track", "events", "busy"), rows)

    def _headline(self) -> str:
        used = [len(track) for track in self.tracks if len(track)]
        return f"{self.title}: {counted(sum(used), 'event')} on {counted(len(used), 'track')}"

    def __repr__(self) -> str:
        return f"<Timeline {self._headline()}>"


def load_timeline(
    path: PathLike, *, mlir: PathLike | None = None, colshift: int | None = None
) -> Timeline:
    """Open a raw AIE trace, Chrome or Perfetto JSON, or a saved page that holds a timeline.

    `mlir` is the lowered module, which names a raw trace's events. `colshift` is what the
    runtime added to its columns; by default it is worked out.
    """
    colshift = None if colshift is None else operator.index(colshift)
    return timeline_of(open_entry(path), mlir, colshift)


def timeline_of(entry: Entry, mlir: PathLike | None, colshift: int | None) -> Timeline:
    from ir_trace_widget.timeline.loading import read_timeline

    with paused_collector():
        if record := saved_record(entry):
            return saved_timeline(record, entry.label)
        design = None if mlir is None else open_entry(mlir)
        return Timeline(entry.name, read_timeline(entry, design, colshift))


def saved_record(entry: Entry) -> TraceRecord | None:
    if not is_html(entry):
        return None
    return read_page(entry.log, entry.label)[0] if is_page(entry.log) else None


def saved_timeline(record: TraceRecord, label: str) -> Timeline:
    if not record.attachments.get(attachment.KIND):
        raise TraceError(f"{label} is a page with no timeline; open it with load")
    try:
        designs = [attachment.decode(each) for each in record.attachments[attachment.KIND]]
    except (LookupError, OverflowError, TypeError, ValueError) as error:
        raise TraceError(f"{label} is a damaged page ({error}); save or copy it again") from error
    return Timeline(record.title, designs)


def attach_timeline(store: Store, timeline: Timeline) -> None:
    if not isinstance(timeline, Timeline):
        raise TypeError(f"expected a Timeline from load_timeline, got {type(timeline).__name__}")
    with store.lock:
        present = store.record.attachments.get(attachment.KIND, [])
        # Running a cell again must not add the same one twice.
        added = [each for each in timeline._stored if each not in present]
        store.attach(attachment.KIND, [*present, *added])


def perfetto_json(timeline: Timeline) -> str:
    from ir_trace_widget.timeline.perfetto.writing import perfetto_text

    with paused_collector():
        return perfetto_text(timeline._designs)
