"""Timelines in saved pages, on traces and on the command line."""

import json

import pytest

import ir_trace_widget as irt
from ir_trace_widget.cli.main import main
from ir_trace_widget.readers.loading import open_entry
from ir_trace_widget.timeline.detection import is_timeline
from tests.corpus import ROOT
from tests.timeline import test_decoding, test_perfetto
from tests.timeline.encoding import device, kernel, load_records, load_words, packets, saved, writes
from tests.timeline.test_perfetto import RECORDS, content

STORED = {
    "title": "t",
    "unit": "µs",
    "name": "",
    "origin": 5000,
    "warnings": ["w"],
    "notes": [],
    "labels": [["a", "io", '{"n": 1}']],
    "groups": [
        {
            "name": "g",
            "process": 1,
            "offset": 0,
            "is_timed": True,
            "tracks": [
                {
                    "name": "x",
                    "thread": 2,
                    "kind": "spans",
                    "series": "",
                    "values": [],
                    "gaps": [0, 2000],
                    "lengths": [500, 1000],
                    "labels": [0, 0],
                    "unclosed": [1],
                }
            ],
        }
    ],
}


@pytest.fixture
def timeline(tmp_path):
    return load_words(
        tmp_path, packets(kernel()) + packets(kernel(timer=1003), 1), device(writes())
    )


def page_with(folder, stored):
    trace = irt.Trace()
    trace._store.attach("timelines", stored)
    return trace.save(folder / "page.html")


def test_a_saved_page_reopens_and_saves_the_same(tmp_path, timeline):
    for each in (timeline, load_records(tmp_path, RECORDS)):
        page = each.save(tmp_path / "page.html")
        again = irt.load_timeline(page)
        assert (content(again), again.warnings) == (content(each), each.warnings)
        assert again.save(tmp_path / "again.html").read_bytes() == page.read_bytes()


def test_the_stored_format_stays_readable(tmp_path):
    (track,) = irt.load_timeline(page_with(tmp_path, [STORED])).tracks
    assert [(each.start, each.end, each.is_unclosed, each.arguments) for each in track.events] == [
        (0, 0.5, False, {"n": 1}),
        (2, 3, True, {"n": 1}),
    ]


@pytest.mark.parametrize(
    ("stored", "message"),
    [([], "no timeline"), ([{}], "damaged"), ([STORED | {"labels": []}], "do not agree")],
)
def test_pages_without_a_sound_timeline(tmp_path, stored, message):
    with pytest.raises(irt.TraceError, match=message):
        irt.load_timeline(page_with(tmp_path, stored))


def test_attached_timelines_travel_with_their_trace(tmp_path, timeline):
    trace = irt.Trace.from_snapshots([("input", "a"), ("pass", "b")])
    trace.attach(timeline)
    trace = irt.load(trace.save(tmp_path / "page.html"))
    trace.attach(timeline)
    trace.attach(load_records(tmp_path, RECORDS))
    both = irt.load_timeline(trace.save(tmp_path / "page.html"))
    assert [each.title for each in both.designs] == ["trace.txt", "trace.json"]
    with pytest.raises(ValueError, match="both cycles and µs"):
        both.save_perfetto(tmp_path / "both.json")
    with pytest.raises(TypeError, match="got str"):
        trace.attach("trace.txt")


def test_the_command_writes_each_format(tmp_path, timeline, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    given = ["trace.txt", "--mlir", "design.mlir", "--colshift", "1"]
    assert main(given) == 0
    assert content(irt.load_timeline("ir_trace.html")) == content(timeline)
    assert "warning: With colshift 1" in capsys.readouterr().err
    assert main([*given, "--format", "json", "-o", "out.json"]) == 0
    assert len(json.loads((tmp_path / "out.json").read_text())) > 80
    for path in ("out.json", "ir_trace.html"):
        assert main([path, "--format", "terminal"]) == 0
        assert "First/Min/Avg/Max cycles is 20/ 20/ 20.0/ 20" in capsys.readouterr().out


@pytest.mark.usefixtures("timeline")
@pytest.mark.parametrize(
    ("words", "code", "message"),
    [
        ("trace.txt design.mlir", 2, "name its module with --mlir"),
        ("trace.txt --pass 3", 2, "--pass is for the passes"),
        ("trace.txt --mlir design.mlir -o design.mlir", 1, "is the input"),
        ("trace.txt --mlir .", 1, "is a folder"),
        ("design.mlir --mlir trace.txt", 1, "design.mlir:1"),
    ],
)
def test_slips_on_the_command_line(tmp_path, capsys, monkeypatch, words, code, message):
    monkeypatch.chdir(tmp_path)
    assert main(words.split()) == code
    assert message in capsys.readouterr().err


def test_every_spelling_is_recognised(tmp_path):
    for name, data in [*test_decoding.SPELLINGS.items(), *test_perfetto.SPELLINGS.items()]:
        assert is_timeline(open_entry(saved(tmp_path, "trace", data)).read_bytes()), name


def test_no_dump_is_taken_for_a_timeline():
    paths = [path for path in (ROOT / "tests" / "samples").rglob("*") if path.is_file()]
    sources = [source for source in map(open_entry, paths) if not source.is_folder]
    texts = [source.log for source in sources]
    texts += [
        '[{"name": "cse"}]',
        '{"op": "add"}',
        '// "ph": "X"\n',
        "deadbeef\nx = 1\ny = 2\n",
        "",
    ]
    assert len(texts) > 50
    for text in texts:
        for encoding in ("utf-8", "utf-16"):
            assert not is_timeline(text.encode(encoding)), text[:80]


def test_load_opens_a_hardware_trace_as_a_trace_with_no_steps(tmp_path):
    path = tmp_path / "trace.json"
    path.write_text(json.dumps(RECORDS))
    trace = irt.load(path)
    assert trace.steps == []
    assert content(irt.load_timeline(trace.save(tmp_path / "page.html"))) == content(
        irt.load_timeline(path)
    )
