import json

import pytest

from ir_trace_widget.model.errors import TraceError
from tests.corpus import corpus
from tests.reading import SAMPLES, files_in, read, read_folder

FILES = files_in(SAMPLES / "tilelang")
OLD, NEW = "run_20260101_090000_000000_99_aa", "run_20260102_080000_000000_11_bb"


@pytest.mark.parametrize("name", ["attention_sm90a", "softmax_sm80"])
def test_tilelangs_own_records_are_matched(name):
    records = json.loads(corpus(f"tilelang/{name}.records.json").read_text())
    steps = read(corpus(f"tilelang/{name}")).steps
    assert [(s.number, s.phase, s.name, s.depth, s.before != s.after) for s in steps] == [
        (r["index"], r["phase"], r["name"], r["depth"], r["changed"]) for r in records
    ]
    assert [len(step.after.lines) - len(step.before.lines) for step in steps[:-1]] == [
        record["add_lines"] - record["del_lines"] for record in records[:-1]
    ]
    assert (steps[-1].before.language, steps[-1].after.language) == ("python", "c")


def test_an_empty_after_is_a_failed_pass():
    steps = read(SAMPLES / "tilelang").steps
    assert [(step.number, step.phase, step.status, step.missing) for step in steps] == [
        (2, "unscoped", "ok", None),
        (3, "pipeline_cuda", "ok", None),
        (4, "pipeline_cuda", "ok", None),
        (20, "pipeline_cuda", "failed", "after"),
    ]


@pytest.mark.parametrize("level", ["", "gemm", "gemm/.run_records", f"gemm/.run_records/{NEW}"])
def test_any_level_opens_the_newest_run(tmp_path, level):
    for run, names in ((NEW, list(FILES)), (OLD, list(FILES)[:2])):
        for name in names:
            path = tmp_path / "gemm" / ".run_records" / run / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(FILES[name])
    (tmp_path / "gemm" / "report.html").symlink_to("gone.html")
    trace = read(tmp_path / level)
    assert trace.steps == read(SAMPLES / "tilelang").steps
    assert (OLD in str(trace.notes)) == (NEW not in level)


def test_one_phase_opens_alone():
    assert [step.number for step in read(SAMPLES / "tilelang" / "unscoped").steps] == [2]


def test_a_lost_file_is_a_missing_side():
    files = {name: data for name, data in FILES.items() if "03_BindTarget_after" not in name}
    step = read_folder(files).steps[1]
    assert (step.status, step.missing, len(step.warnings)) == ("ok", "after", 1)


def test_mixed_runs_are_refused():
    with pytest.raises(TraceError, match=r"03_Other_before.tir has the number of BindTarget"):
        read_folder(FILES | {"unscoped/03_Other_before.tir": "x"})
