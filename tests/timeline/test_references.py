"""Public captures from real hardware, against the results that their publishers give."""

import json

import pytest

import ir_trace_widget as irt
from ir_trace_widget.timeline.aie import commands
from ir_trace_widget.timeline.aie.event_names import event_name
from ir_trace_widget.timeline.aie.packets import KIND_NAMES, TraceUnit, unit_streams, words_of_bytes
from tests.corpus import corpus
from tests.timeline.encoding import spans


def reference(name):
    return json.loads(corpus(f"aie/{name}").read_text())


def commands_by_unit(name):
    problems = []
    streams = unit_streams(words_of_bytes(corpus(f"aie/{name}").read_bytes()), name, problems)
    decoded = {unit: list(commands.commands(each, problems)) for unit, each in streams.items()}
    assert problems == []
    return decoded


def as_command(entry, mode=commands.TIME_MODE):
    if entry["type"] == "Start":
        return commands.START, mode, entry["timer_value"]
    if entry["type"].startswith("Repeat"):
        return commands.REPEAT, 0, entry.get("repeats", entry.get("count"))
    if entry["type"] == "EventPC":
        return commands.PROGRAM_COUNTER, entry["event_bits"], entry["pc"]
    mask = sum(1 << slot for key, slot in entry.items() if key.startswith("event"))
    return commands.EVENTS, mask, entry["cycles"]


@pytest.mark.parametrize(
    ("number", "records", "cycles"), [(1, 366, [[72] * 4]), (2, 396, [[109] * 4, []])]
)
def test_golden_json_is_matched_byte_for_byte(tmp_path, number, records, cycles):
    folder = corpus(f"aie/parse_trace_test{number}")
    golden = folder / "golden_json.txt"
    raw = irt.load_timeline(
        folder / f"trace_test{number}.txt", mlir=folder / f"aie_test{number}.mlir"
    )
    for timeline in (raw, irt.load_timeline(golden)):
        written = timeline.save_perfetto(tmp_path / "trace.json").read_bytes()
        assert len(json.loads(written)) == records
        assert written == golden.read_bytes()
        assert [tile.cycles for tile in timeline.summary().tiles] == cycles
        assert timeline.warnings == ()


def test_commands_in_event_time_mode():
    kinds = reference("add_one_objfifo/mode0_add_one_objfifo_r0.expected.json")["trace_types"]
    expected = {
        TraceUnit(kind, *map(int, place.split(","))): list(map(as_command, entries))
        for kind, units in enumerate(kinds)
        for place, entries in units.items()
    }
    assert sum(map(len, expected.values())) == 182
    assert commands_by_unit("add_one_objfifo/mode0_add_one_objfifo_r0.bin") == expected


def test_span_lengths():
    name = "add_one_objfifo/mode0_add_one_objfifo_r0"
    expected = {
        (str(TraceUnit(*map(int, unit.split(",")))), f"slot {slot}"): lengths
        for unit, slots in reference(f"{name}.perfetto_expected.json").items()
        for slot, lengths in slots.items()
    }
    assert sum(map(len, expected.values())) == 96
    assert expected == {
        (track.group, track.name): sorted(event.end - event.start for event in track.events)
        for track in irt.load_timeline(corpus(f"aie/{name}.bin")).tracks
        if len(track)
    }


def test_commands_in_program_counter_mode():
    entries = reference("event_pc_mode1/mode1_mixed_r0_core_expected.json")
    decoded = commands_by_unit("event_pc_mode1/mode1_mixed_r0.bin")[TraceUnit(0, 2, 1)]
    assert len(decoded) == 169
    assert decoded == [as_command(entry, commands.COUNTER_MODE) for entry in entries]


def test_period_of_a_hardware_capture():
    folder = corpus("aie/vector_scalar_hw")
    timeline = irt.load_timeline(folder / "trace_hw.bin", mlir=folder / "input_with_addresses.mlir")
    (tile,) = timeline.summary().tiles
    starts = [start for start, _ in spans(timeline)["INSTR_EVENT_0"]]
    assert tile.cycles == [10_245] * 4
    assert [each - starts[0] for each in starts] == [0, 10_312, 2 * 10_312, 3 * 10_312]


def test_every_event_name():
    for architecture, units in reference("event_names/event_names.json").items():
        for kind, unit in enumerate(KIND_NAMES):
            published = [units.get(unit, {}).get(str(code), "Unknown") for code in range(256)]
            assert [event_name(architecture, kind, code) for code in range(256)] == published
