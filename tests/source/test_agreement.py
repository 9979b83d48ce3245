"""Locations are inferred in Python and in the page. Both must say the same."""

import random

import pytest

import ir_trace_widget as irt
from tests.source.programs import MATMUL, sample
from tests.viewer_code import answerer

SOURCES = {
    "source/after-all.log.xz": ("kernels.c", 11),
    "xla/mlp.tar.xz": ("a.py", 11),
    "torch/a.tar.xz": ("a.py", 36),
    MATMUL: ("a.py", 18),
}


@pytest.fixture(scope="module")
def ask_viewer(tmp_path_factory):
    return answerer("locations", tmp_path_factory.mktemp("viewer"))


@pytest.mark.parametrize("path", SOURCES)
def test_python_and_the_page_agree(path, ask_viewer):
    trace, generator = sample(path), random.Random(0)
    steps = trace.steps
    sides = [
        (at, side)
        for at, step in enumerate(steps)
        for side in ("before", "after")
        if getattr(step, side).lines
    ]
    lines = [
        (at, side, generator.randint(1, len(getattr(steps[at], side).lines)))
        for at, side in generator.choices(sides, k=1000)
    ]
    asked = {"payload": trace._store.payload(), "lines": lines, "source": SOURCES[path]}
    answers = ask_viewer(asked)
    assert sum(map(bool, answers["locations"])) > 100
    assert answers["locations"] == [
        [[each.line, each.column, each.inferred] for each in trace.locations(steps[at], line, side)]
        for at, side, line in lines
    ]
    assert answers["charted"] == answers["listed"]
    first = steps[0].number
    assert answers["listed"][0] == len(trace.lines_from(first, *SOURCES[path])) > 0


def test_one_computation_under_two_frame_tables(ask_viewer):
    before = sample("xla/mlp.tar.xz").steps[0].before
    texts = [("a", before.text), ("b", before.text.replace(" line=11 ", " line=21 "))]
    trace = irt.Trace.from_snapshots(texts)
    line = next(at for at, text in enumerate(before.lines, 1) if " tanh(" in text)
    lines = [(0, side, line) for side in ("before", "after")]
    assert [trace.locations(1, line, side)[0].line for _, side, _ in lines] == [11, 21]
    answers = ask_viewer({"payload": trace._store.payload(), "lines": lines, "source": ("a.py", 1)})
    assert [frames[0][0] for frames in answers["locations"]] == [11, 21]


def test_a_borrowed_location_is_inferred_in_the_page_too(ask_viewer):
    text = (
        "HloModule m\n\nENTRY %main (x: f32[]) -> f32[] {\n"
        '  %x = f32[] parameter(0), metadata={source_file="a.py" source_line=3}\n'
        "  ROOT %copy = f32[] copy(%x)\n}\n"
    )
    trace = irt.Trace.from_snapshots([("a", text), ("b", text)])
    lines = [(0, "after", 4), (0, "after", 5)]
    answers = ask_viewer({"payload": trace._store.payload(), "lines": lines, "source": ("a.py", 3)})
    assert answers["locations"] == [[[3, 0, False]], [[3, 0, True]]]
