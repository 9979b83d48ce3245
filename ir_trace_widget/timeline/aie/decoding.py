"""From a trace buffer and its MLIR to a timeline for each design."""

from collections import Counter
from functools import partial
from itertools import chain

from ir_trace_widget.model.entry import Entry
from ir_trace_widget.model.errors import TraceError
from ir_trace_widget.timeline.aie.commands import (
    COUNTER_MODE,
    START,
    SYNC_CYCLES,
    commands,
    fill_instants,
    fill_spans,
)
from ir_trace_widget.timeline.aie.design import Device, Slice, SlotNames, named_units, read_devices
from ir_trace_widget.timeline.aie.packets import Words, unit_streams
from ir_trace_widget.timeline.records import DesignRecord, GroupRecord, Label, TrackRecord

MAX_SPANS = 10_000_000


def decode_buffer(
    words: Words,
    title: str,
    label: str,
    mlir: Entry | None,
    colshift: int | None,
    dispatched: tuple[str, str] | None = None,
) -> list[DesignRecord]:
    """`dispatched` is the device and the runtime sequence that ran, where they are known."""
    if not any(words):
        raise TraceError(
            f"{label} is {'all zeros' if words else 'empty'}, so nothing was captured; "
            "check that the design enables tracing and that the buffer was read after the run"
        )
    devices = read_devices(mlir.read_text(strict=False)) if mlir else []
    warnings: list[str] = []
    slices = _dispatched_slices(devices, dispatched, warnings)
    if slices:
        designs = _decode_slices(words, slices, devices, title, label, colshift)
    else:
        own = [each for each in devices if dispatched and each.name == dispatched[0] and each.slots]
        designs = [DesignRecord(title, "cycles")]
        _decode(designs[0], words, label, _merged_slots(own or devices, warnings), colshift)
    if not any(design.groups for design in designs):
        raise TraceError(f"{label} holds no packets; check that this is the trace buffer, whole")
    if not mlir:
        designs[0].notes.append(
            "The events have no names, and there is no cycles summary, without the design's "
            "lowered MLIR (mlir=, --mlir)."
        )
    elif not any(device.slots for device in devices):
        warnings.append(
            f"{mlir.name} sets up no trace events, so they have no names; "
            "give the lowered module, usually input_with_addresses.mlir."
        )
    for design in designs:
        design.warnings[:0] = warnings
    return designs


def _dispatched_slices(
    devices: list[Device], dispatched: tuple[str, str] | None, warnings: list[str]
) -> list[Slice]:
    found = {(each.name, name): cut for each in devices for name, cut in each.slices.items()}
    if dispatched or not found:
        return found.get(dispatched, []) if dispatched else []
    chosen = max(found, key=lambda key: (key[0] == "main", len(found[key])))
    if any(cut != found[chosen] for cut in found.values()):
        warnings.append(f"Several sequences slice the buffer; {':'.join(chosen)} was taken.")
    return found[chosen]


def _merged_slots(devices: list[Device], warnings: list[str]) -> SlotNames:
    slots = {unit: names for device in devices for unit, names in device.slots.items()}
    if any(slots[unit] != names for device in devices for unit, names in device.slots.items()):
        warnings.append(
            "Several devices in the MLIR trace the same tiles, and it does not say which one ran; "
            "the events are named after the last."
        )
    return slots


def _decode_slices(
    words: Words,
    slices: list[Slice],
    devices: list[Device],
    title: str,
    label: str,
    colshift: int | None,
) -> list[DesignRecord]:
    slots = {device.name: device.slots for device in devices}
    repeated, seen = Counter(each.device for each in slices), Counter[str]()
    designs, outside = [], list(words)
    for each in slices:
        seen[each.device] += 1
        name = each.device + f"_{seen[each.device]}" * (repeated[each.device] > 1)
        design = DesignRecord(f"{title}: {name}", "cycles", name=name)
        cut = slice(each.offset // 4, (each.offset + each.size) // 4)
        own = words[cut]
        outside[cut] = [0] * len(own)
        if not any(own):
            design.warnings.append(f"Nothing was captured for {name}.")
        elif each.device not in slots:
            design.warnings.append(f"The MLIR has no device @{each.device} to name the events.")
        try:
            _decode(design, own, f"{label} ({name})", slots.get(each.device, {}), colshift)
        except TraceError as error:
            design.warnings.append(f"{error}.")
        designs.append(design)
    if any(outside):
        designs[0].warnings.append(
            f"{label} has words outside the MLIR's trace slices; check that it is this run's MLIR."
        )
    return designs


def _decode(
    design: DesignRecord, words: Words, label: str, slots: SlotNames, colshift: int | None
) -> None:
    streams = unit_streams(words, label, design.warnings)
    names = named_units(streams, slots, colshift, design)
    processes = {unit: process for process, unit in enumerate(names)}
    number_of = partial(design.label_number, known=dict[Label, int]())
    timers: list[tuple[GroupRecord, int]] = []
    stretched = 0
    # In the order in which mlir-aie writes their events.
    for unit in sorted(streams | dict.fromkeys(names), key=lambda unit: unit.kind):
        tracks = [TrackRecord(name, slot) for slot, name in enumerate(names[unit])]
        group = GroupRecord(str(unit), processes[unit], tracks)
        problems: list[str] = []
        rest = commands(streams.get(unit, b""), problems)
        first = next(rest, None)
        if first and first[:2] == (START, COUNTER_MODE):
            group.is_timed = False
            fill_instants(tracks, rest, number_of)
        elif first:
            kind, _, timer = first
            if kind == START:
                timers.append((group, timer))
            else:
                problems.append("has no start command, so its beginning is missing")
            budget = MAX_SPANS - design.event_count
            stretched += fill_spans(tracks, chain([first], rest), budget, problems)
        design.groups.append(group)
        design.warnings += [f"{label}: {unit} {problem}." for problem in problems]
    if stretched:
        design.notes.append(
            f"Where no event occurs for {SYNC_CYCLES:,} cycles or more, the one before "
            "is drawn across the pause, as in mlir-aie, though it may have lasted one cycle."
        )
    _align(design, timers)


def _align(design: DesignRecord, timers: list[tuple[GroupRecord, int]]) -> None:
    """The start timers put the units on one clock, if the design reset them together."""
    starts = [timer for _, timer in timers]
    if len(starts) < 2:
        return
    if max(starts) - min(starts) > max(group.end for group, _ in timers):
        design.notes.append(
            "The tiles' timers are too far apart to have been reset together, "
            "so each tile counts from its own start."
        )
        return
    for group, timer in timers:
        group.offset = timer - min(starts)
