"""`ir-trace find` and `ir-trace compare`."""

import json

import pytest

import ir_trace_widget as irt
from ir_trace_widget.cli.main import main
from tests.corpus import ROOT

LAYER = str(ROOT / "ir_trace_widget/examples/pypto.tar.xz")


@pytest.mark.parametrize("arguments", [[LAYER, "tile.load"], ["tile.load", LAYER]])
def test_find_lists_where_the_count_changes(arguments, capsys):
    assert main(["find", *arguments]) == 0
    assert capsys.readouterr().out.splitlines() == [
        "tile.load: 0 at the start, 60 at the end",
        "step  pass                    count  change",
        "11    ConvertTensorToTileOps  36     +36",
        "29    LowerPipelineLoops      60     +24",
    ]


def test_find_gives_every_count_as_json(capsys):
    assert main(["find", LAYER, r"tile\.lo[a]d", "--regex", "--all", "--format", "json"]) == 0
    counts = [step["count"] for step in json.loads(capsys.readouterr().out)["steps"]]
    assert counts == [0] * 10 + [36] * 18 + [60] * 21


@pytest.fixture
def runs(tmp_path):
    """Saved pages stand for dumps: the second run only renames, and the third really differs."""
    results = ["x = f(2)", "y = f(2)", "x = f(3)"]
    traces = [
        irt.Trace.from_snapshots([("in", "x = f(1)"), ("fold", each)], language="python")
        for each in results
    ]
    return [str(trace.save(tmp_path / f"{at}.html")) for at, trace in enumerate(traces)]


def test_a_divergence_exits_with_3_only_when_asked(runs, capsys):
    assert main(["compare", runs[0], runs[1], "--exit-code"]) == 0
    assert "never diverge" in capsys.readouterr().out
    assert main(["compare", runs[0], runs[1], "--exit-code", "--ignore", "none"]) == 3
    assert main(["compare", runs[0], runs[2]]) == 0
    output = capsys.readouterr().out
    assert "first diverge at step 1 fold" in output
    assert output.endswith("-x = f(2)\n+x = f(3)\n")


def test_compare_writes_json_and_a_page(runs, tmp_path, capsys):
    page = tmp_path / "both.html"
    assert main(["compare", runs[0], runs[2], "--format", "json", "-o", str(page)]) == 0
    found = json.loads(capsys.readouterr().out)["first_divergence"]
    assert found == {"name": "fold", "scope": "", "a": 1, "b": 1, "diverges": True}
    assert irt.load(page).step("fold").after.text == "x = f(3)\n"
