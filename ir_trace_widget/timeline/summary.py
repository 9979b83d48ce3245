"""How long each tile's kernel ran, and how much of that it stalled or did vector work."""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate

from ir_trace_widget.timeline.records import DesignRecord, GroupRecord, TrackRecord

_Interval = tuple[int, int]

_OPENING, _CLOSING = "INSTR_EVENT_0", "INSTR_EVENT_1"
_VECTOR = {"INSTR_VECTOR"}
_STALLS = {
    f"{cause}_STALL"
    for cause in ("GROUP", "MEMORY", "STREAM", "CASCADE", "LOCK", "ECC_ERROR", "ECC_SCRUBBING")
}


@dataclass(frozen=True)
class TileSummary:
    """The shares are of the invocations' cycles, or of the whole capture if there are none."""

    name: str
    invocations: list[_Interval] = field(repr=False)
    """The cycle of each INSTR_EVENT_0 and of the INSTR_EVENT_1 that follows it."""
    stall_share: float | None
    """None if no stall event was traced."""
    vector_share: float | None
    """None if INSTR_VECTOR was not traced."""

    @property
    def cycles(self) -> list[int]:
        """The length of each invocation."""
        return [end - start for start, end in self.invocations]


def figures_of(tile: TileSummary) -> tuple[float, ...]:
    """The first, least, mean and greatest length, if there are any."""
    cycles = tile.cycles
    return (cycles[0], min(cycles), sum(cycles) / len(cycles), max(cycles)) if cycles else ()


def tile_summaries(design: DesignRecord) -> list[TileSummary]:
    groups = design.groups if design.unit == "cycles" else []
    return [tile_summary(design, group) for group in groups]


def tile_summary(design: DesignRecord, group: GroupRecord) -> TileSummary:
    tracks = [track for track in group.tracks if track.kind == "spans" and group.is_timed]
    invocations = list(_invocations(tracks))
    measured = invocations or [(0, group.end)]
    return TileSummary(
        design.qualified(group),
        [(start + group.offset, end + group.offset) for start, end in invocations],
        _share(tracks, _STALLS, measured),
        _share(tracks, _VECTOR, measured),
    )


def summary_lines(tiles: Iterable[TileSummary]) -> Iterator[str]:
    """In the words of mlir-aie's summary, which scripts look for, and then the shares."""
    for tile in tiles:
        yield tile.name
        yield f"Total number of full kernel invocations is {len(tile.invocations)}"
        if figures := figures_of(tile):
            yield f"First/Min/Avg/Max cycles is {'/ '.join(map(str, figures))}"
        shares = {"Stalled": tile.stall_share, "Vector": tile.vector_share}
        whole = "the invocations" if figures else "the capture"
        for name, share in shares.items():
            if share is not None:
                yield f"{name} cycles are {share:.1%} of {whole}"


def covered_ticks(tracks: Iterable[TrackRecord]) -> int:
    return sum(end - start for start, end in _union(tracks))


def _invocations(tracks: list[TrackRecord]) -> Iterator[_Interval]:
    markers = sorted(
        (start, slot, track.name)
        for slot, track in enumerate(tracks)
        if track.name in (_OPENING, _CLOSING)
        for start in track.starts
    )
    opened = None
    for time, _, name in markers:
        if name == _OPENING and opened is None:
            opened = time
        elif name == _CLOSING and opened is not None:
            yield opened, time
            opened = None


def _union(tracks: Iterable[TrackRecord]) -> Iterator[_Interval]:
    """Stretches that do not overlap, so that two stalls in one cycle count once."""
    reached = 0
    spans = (span for track in tracks for span in zip(track.starts, track.ends, strict=False))
    for start, end in sorted(spans):
        if end > reached:
            yield max(start, reached), end
            reached = end


def _share(
    tracks: list[TrackRecord], names: Collection[str], measured: list[_Interval]
) -> float | None:
    chosen = [track for track in tracks if track.name in names]
    whole = sum(end - start for start, end in measured)
    if not chosen or not whole:
        return None
    spans = [(0, 0), *_union(chosen)]
    starts = [start for start, _ in spans]
    totals = list(accumulate(end - start for start, end in spans))

    def covered_before(time: int) -> int:
        at = bisect_right(starts, time) - 1
        return totals[at] - max(spans[at][1] - time, 0)

    return sum(covered_before(end) - covered_before(start) for start, end in measured) / whole
