"""Chrome and Perfetto JSON, in and out."""

import gzip
import json
import os
import shutil
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ir_trace_widget as irt
from tests.timeline.encoding import load_records, saved, spans


def record(phase, time, name="work", **more):
    return {"name": name, "ph": phase, "ts": time, "pid": 1, "tid": 2} | more


RECORDS = [
    {"name": "process_name", "ph": "M", "pid": 1, "args": {"name": "host"}},
    {"name": "thread_name", "ph": "M", "pid": 1, "tid": 2, "args": {"name": "main"}},
    record("X", 101.5, "inner", dur=0.25, cat="io"),
    record("B", 100, "outer", args={"a": 1}),
    record("E", 110, "", args={"b": 2}),
    record("B", 111, "never ends"),
    record("i", 103, "tick"),
    record("C", 104, "memory", args={"heap": 7, "stack": 1.5}),
    record("b", 102, "fetch", cat="net", id=1),
    record("b", 103, "fetch", cat="net", id=2),
    record("e", 105, "fetch", cat="net", id=1),
    record("e", 120, "fetch", cat="net", id=2),
]


def content(timeline):
    return {(each.group, each.name, each.kind): each.events for each in timeline.tracks}


def test_every_kind_of_event(tmp_path):
    timeline = load_records(tmp_path, RECORDS)
    assert (timeline.warnings, timeline.tracks[0].unit) == ((), "µs")
    assert {
        key: [
            (each.name, each.start, each.end, each.is_unclosed, each.arguments) for each in events
        ]
        for key, events in content(timeline).items()
    } == {
        ("host", "main", "spans"): [
            ("outer", 0, 10, False, {"a": 1, "b": 2}),
            ("inner", 1.5, 1.75, False, {}),
            ("never ends", 11, 20, True, {}),
        ],
        ("host", "main", "instants"): [("tick", 3, 3, False, {})],
        ("host", "net (async)", "spans"): [("fetch", 2, 5, False, {}), ("fetch", 3, 20, False, {})],
        ("host", "memory heap", "counter"): [("memory", 4, 4, False, {"heap": 7})],
        ("host", "memory stack", "counter"): [("memory", 4, 4, False, {"stack": 1.5})],
    }


ARRAY = json.dumps(RECORDS, indent=1)
SPELLINGS = {
    "object": json.dumps({"other": [1], "traceEvents": RECORDS, "displayTimeUnit": "ns"}),
    "unclosed": ARRAY[:-1],
    "unclosed after a comma": ARRAY[:-1] + ",\n",
    "a last comma": ARRAY[:-1] + ",]",
    "a last empty record": ARRAY[:-1] + ",{}]",
    "one record a line": "\n".join(map(json.dumps, RECORDS)),
    "gzip": gzip.compress(ARRAY.encode()),
    "byte order mark": ARRAY.encode("utf-8-sig"),
    "UTF-16": ARRAY.encode("utf-16"),
    "mixed ids": ARRAY.replace('"pid": 1', '"pid": "1"', 3).replace(": 2,", ": 2.0,", 2),
    "times as text": json.dumps([each | {"ts": str(each.get("ts", 0))} for each in RECORDS]),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_spellings(tmp_path, spelling):
    timeline = irt.load_timeline(saved(tmp_path, "trace", SPELLINGS[spelling]))
    assert (content(timeline), timeline.warnings) == (content(load_records(tmp_path, RECORDS)), ())


@pytest.mark.parametrize("wrapping", ["{}", '{{"traceEvents": {}}}'])
def test_a_file_cut_anywhere_keeps_its_whole_records(tmp_path, wrapping):
    text = wrapping.format(json.dumps([record("X", time, dur=1) for time in (0, 2, 4)]))
    for cut in range(text.rindex("{") + 1, text.index("}]") + 1):
        timeline = irt.load_timeline(saved(tmp_path, "trace", text[:cut]))
        assert spans(timeline) == {"thread 2": [(0, 1), (2, 3)]}
        assert "cut off" in timeline.warnings[0]


def test_bad_records_are_counted_and_left_out(tmp_path):
    bad = [7, {"ph": "X"}, record("X", float("nan")), record("i", 1e300), record("i", 1, args=[1])]
    timeline = load_records(tmp_path, [record("X", 0, dur=1), *bad, record("E", 0), record("s", 1)])
    assert spans(timeline) == {"thread 2": [(0, 1)]}
    assert "record 2 lacks a valid phase, time or value; 5 such records" in timeline.warnings[0]
    assert "1 end with no begin" in timeline.warnings[1]
    assert "1 of phase 's'" in timeline.notes[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[]", "holds no events"),
        ('{"a": 1}', "no list of traceEvents"),
        (ARRAY.replace('"outer"', "outer"), r"trace:29: not valid JSON"),
        ('[{"a":' + "[" * 100_000, "cannot read"),
    ],
    ids=range(4),
)
def test_refusals(tmp_path, text, message):
    with pytest.raises(irt.TraceError, match=message):
        irt.load_timeline(saved(tmp_path, "trace", text))


def test_times_since_1970_keep_their_fractions(tmp_path):
    now = 1_700_000_000_000_000
    timeline = load_records(tmp_path, [record("X", now + each, dur=0.001) for each in (0, 1.25)])
    assert spans(timeline) == {"thread 2": [(0, 0.001), (1.25, 1.251)]}
    written = json.loads(timeline.save_perfetto(tmp_path / "out.json").read_text())
    assert [each["ts"] for each in written[2:]] == [now, now + 1.25]


ANY_RECORD = st.builds(
    record,
    st.sampled_from("BEXXiC"),
    st.integers(-5, 20) | st.sampled_from([0.5, 7.125]),
    st.sampled_from(["a", '"</script>']),
    dur=st.integers(0, 9),
    tid=st.sampled_from([1, "io"]),
    pid=st.sampled_from([1, "gpu"]),
    args=st.sampled_from([{"n": 1}, {"n": 2.5}]),
)


@given(st.lists(ANY_RECORD, max_size=12))
def test_what_is_written_reads_back_the_same(tmp_path_factory, records):
    folder = tmp_path_factory.getbasetemp()
    timeline = load_records(folder, [*RECORDS, *records])
    assert content(irt.load_timeline(timeline.save_perfetto(folder / "out"))) == content(timeline)


def ended(timeline):
    return sorted(
        (each.name, each.start, None if each.is_unclosed else each.end)
        for track in timeline.tracks
        for each in track.events
    )


GLOBAL, LOCAL = {"id2": {"global": "0x1"}}, {"id2": {"local": "0x1"}}


@pytest.mark.parametrize(
    ("phases", "first", "second"),
    [
        ("BE", {"name": "a"}, {"name": "b"}),
        ("BE", {"cat": "a"}, {"cat": "b"}),
        ("be", {"id": 1, "cat": "c", "name": "a"}, {"id": 1, "cat": "c", "name": "b"}),
        ("SF", {"id": 1, "cat": "c", "name": "a"}, {"id": 1, "cat": "c", "name": "b"}),
        ("be", {"id": 1, "scope": "x"}, {"id": 1, "scope": "y"}),
        ("be", {"id": 1, "cat": "a"}, {"id": 1, "cat": "b"}),
        ("be", {"id": 2**64 - 1}, {"id": 2**64 - 2}),
        ("be", {"id": 1, "pid": 1}, {"id": 1, "pid": 2}),
        ("be", LOCAL, GLOBAL),
    ],
)
def test_an_end_closes_its_own_begin(tmp_path, phases, first, second):
    begin, end = phases
    edges = [(begin, 0, first), (begin, 10, second), (end, 30, first), (end, 100, second)]
    timeline = load_records(tmp_path, [record(phase, time) | more for phase, time, more in edges])
    assert [each[1:] for each in ended(timeline)] == [(0, 30), (10, 100)]
    assert not timeline.warnings


@pytest.mark.parametrize(("identity", "end"), [(GLOBAL, 10), ({"id": 1}, 10), (LOCAL, None)])
def test_only_a_local_id_is_bound_to_its_process(tmp_path, identity, end):
    edges = [record("e", 10, pid=2, **identity), record("b", 0, **identity)]
    timeline = load_records(tmp_path, edges)
    assert ended(timeline) == [("work", 0, end)]
    assert [track.group for track in timeline.tracks] == ["process 1"]


def test_an_end_of_another_name_closes_nothing(tmp_path):
    timeline = load_records(tmp_path, [record("B", 0), record("E", 5, "lost"), record("E", 9)])
    assert ended(timeline) == [("work", 0, 9)]
    assert "1 end with no begin" in timeline.warnings[0]


@given(st.lists(st.tuples(st.sampled_from("BE"), *[st.sampled_from(["", "a", "b"])] * 2)))
def test_ends_are_matched_as_by_searching_the_open_spans(tmp_path_factory, edges):
    edges, still_open, closed = [("B", "a", "a"), *edges], [], []
    for time, (phase, name, category) in enumerate(edges):
        fits = [each for each in still_open if name in ("", each[0]) and category in ("", each[2])]
        if phase == "B":
            still_open.append((name, time, category))
        elif fits:
            still_open.remove(fits[-1])
            closed.append((*fits[-1][:2], time))
    records = [record(each[0], time, each[1], cat=each[2]) for time, each in enumerate(edges)]
    expected = sorted(closed + [(*each[:2], None) for each in still_open])
    assert ended(load_records(tmp_path_factory.getbasetemp(), records)) == expected


def test_spans_that_begin_together_keep_their_own_arguments(tmp_path):
    records = [
        each
        for file, end in (("inner.h", 5), ("outer.h", 9))
        for each in (record("b", 0, id=0, args={"file": file}), record("e", end, id=0))
    ]
    events = load_records(tmp_path, records).tracks[0].events
    assert {each.arguments["file"]: each.end for each in events} == {"inner.h": 5, "outer.h": 9}


def about(name, pid, tid=0, /, **arguments):
    return {"name": name, "ph": "M", "pid": pid, "tid": tid, "args": arguments}


def test_labels_and_sort_indexes(tmp_path):
    records = [
        *(about("process_name", pid, name="python") for pid in range(4)),
        about("process_labels", 0, labels="GPU 0"),
        about("process_sort_index", 0, sort_index=5_000_000),
        *(about("process_labels", 1, labels=each) for each in ("CPU", "rank 1", "CPU")),
        about("process_sort_index", 1, sort_index=-1),
        about("thread_sort_index", 1, 2, sort_index=1),
        *(record("X", 0, dur=1, pid=pid) for pid in (0, 1, 2, 3, "")),
        record("X", 0, dur=1, tid=2**64 - 1),
    ]
    timeline = load_records(tmp_path, records)
    for each in (timeline, irt.load_timeline(timeline.save_perfetto(tmp_path / "out.json"))):
        assert [(track.group, track.name) for track in each.tracks] == [
            ("python (CPU, rank 1)", "thread 18446744073709551615"),
            ("python (CPU, rank 1)", "thread 2"),
            ("python (pid 2)", "thread 2"),
            ("python (pid 3)", "thread 2"),
            ("unnamed process", "thread 2"),
            ("python (GPU 0)", "thread 2"),
        ]


def test_a_counter_keeps_its_numbers_and_their_digits(tmp_path):
    numbers = {"small": 0.0003, "large": 2**64 - 1}
    others = {"kind": "hbm", "none": None, "nan": float("nan"), "quoted": str(2**63 + 1)}
    timeline = load_records(tmp_path, [record("C", 0, "m", args=others | numbers)])
    for each in (timeline, irt.load_timeline(timeline.save(tmp_path / "page.html"))):
        found = [track.events[0].arguments for track in each.tracks]
        assert found == [{"quoted": 2**63 + 1}, {"small": 0.0003}, {"large": 2**64 - 1}]
        assert "3 other values left out, the first in 'm kind'" in each.notes[0]


def assert_has_the_files_spans(path):
    """Both writers put an asynchronous end right after its begin."""
    records = json.loads(path.read_text())["traceEvents"]
    written = [
        (each["name"], each.get("dur", after.get("ts", 0) - each["ts"]), each.get("args", {}))
        for each, after in zip(records, [*records[1:], {}], strict=True)
        if each["ph"] in "Xb"
    ]
    timeline = irt.load_timeline(path)
    read = [
        (each.name, each.end - each.start, each.arguments)
        for track in timeline.tracks
        if track.kind == "spans"
        for each in track.events
    ]

    def comparable(found):
        return sorted((name, round(1000 * length), repr(more)) for name, length, more in found)

    assert comparable(read) == comparable(written)
    assert not timeline.warnings
    return timeline


def test_clangs_time_trace(tmp_path):
    clang = shutil.which("clang-22") or shutil.which("clang") or pytest.skip("needs clang")
    source = saved(tmp_path, "a.c", '#include <stdio.h>\nint main(void) { return puts(""); }')
    options = ["-O1", "-c", "-ftime-trace", "-ftime-trace-granularity=0"]
    subprocess.run([clang, *options, source, "-o", tmp_path / "a.o"], check=True)
    timeline = assert_has_the_files_spans(tmp_path / "a.json")
    assert "Source" in {name for name, *_ in ended(timeline)}


PROFILING = """
import torch
with torch.profiler.profile(profile_memory=True, record_shapes=True) as profile:
    torch.nn.Linear(8, 8)(torch.ones(2, 8)).sum().backward()
profile.export_chrome_trace("torch.json")
"""


@pytest.mark.extended
def test_pytorchs_profile(tmp_path):
    python = os.environ.get("IR_TRACE_ML_PYTHON") or pytest.skip("needs PyTorch")
    subprocess.run([python, "-c", PROFILING], cwd=tmp_path, check=True)
    timeline = assert_has_the_files_spans(tmp_path / "torch.json")
    assert any(track.group.endswith(" (CPU)") for track in timeline.tracks)
