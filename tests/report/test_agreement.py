"""Ranges, history and search are answered in Python and in the page. Both must say the same."""

import random

import pytest

import ir_trace_widget as irt
from ir_trace_widget.api.view import default_ignore
from tests.corpus import SAMPLES, transformer
from tests.made_traces import split_pipeline
from tests.viewer_code import answerer

TRACES = {
    "pypto": transformer,
    "split": split_pipeline,
    "mlir": lambda: irt.load(SAMPLES / "mlir/after-threaded.log"),
    "llvm": lambda: irt.load(SAMPLES / "llvm/changed.log.xz"),
    "rlx": lambda: irt.load(SAMPLES / "rlx/views_dynamic.ir.txt"),
    "tvm": lambda: irt.load(SAMPLES / "tvm"),
}


@pytest.fixture(scope="module")
def ask_viewer(tmp_path_factory):
    return answerer("answers", tmp_path_factory.mktemp("viewer"))


def summary(diff):
    modules = diff._whole.before, diff._whole.after
    changes = [
        [
            kinds
            for _, kinds in sorted(
                (line, " ".join(sorted(pair.changes)))
                for pair in diff.pairs
                for line in getattr(pair, side)
            )
        ]
        for side in ("before", "after")
    ]
    texts = ["".join(f"{line}\n" for line in module.lines()) for module in modules]
    rows = diff.counts(ignore={"names"})._asdict()
    images = (diff._whole.follow(line)[0] for line in range(modules[0].starts[-1]))
    partners = [-1 if image is None else image for image in images]
    answer = {"texts": texts, "changes": changes, "partners": partners}
    return answer | {"account": diff.account, "rows": rows}


@pytest.mark.parametrize("name", TRACES)
def test_python_and_the_page_agree(name, ask_viewer):
    trace, generator = TRACES[name](), random.Random(0)
    steps = trace.steps
    main = [at for at, step in enumerate(steps) if step._record.chain == steps[0]._record.chain]
    ranges = [sorted(generator.choices(main, k=2)) for _ in range(12)]
    sides = [
        (at, side)
        for at, step in enumerate(steps)
        for side in ("before", "after")
        if getattr(step, side).lines
    ]
    lines = [
        (at, side, generator.randint(1, len(getattr(steps[at], side).lines)))
        for at, side in generator.choices(sides, k=60)
    ]
    asked = {"ranges": ranges, "lines": lines, "queries": ["load", "/a[dr]+/"]}
    answers = ask_viewer(
        {"payload": trace._store.payload(), "ignore": default_ignore(steps[0]._record), **asked}
    )

    for (first, last), answer in zip(ranges, answers["ranges"], strict=True):
        assert answer == summary(trace.diff(steps[first], to=steps[last])), (first, last)
    for (at, side, line), answer in zip(lines, answers["histories"], strict=True):
        assert answer == [
            [each.step._index, each.kind, sorted(each.changes), each.side, each.inferred, each.text]
            for each in trace.history(steps[at], line, side)
        ]
    for (at, side, line), answer in zip(lines[:8], answers["blames"], strict=False):
        own = trace.blame(steps[at], side)[line - 1]
        assert answer == [
            own.made.step._index,
            own.made.kind,
            own.changed and own.changed.step._index,
        ]
    searches = trace.find("load"), trace.find("a[dr]+", regex=True)
    assert answers["counts"] == [
        [[each.count, each.change, each.between] for each in search.counts] for search in searches
    ]


@pytest.mark.parametrize("count", [5, 2200, 20_000])
def test_lines_that_are_put_back_with_their_ends_swapped(count, ask_viewer):
    lines = [f"line {at}" for at in range(count)]
    texts = [lines, ["gone"], [lines[-1], *lines[1:-1], lines[0]]]
    trace = irt.Trace.from_snapshots((str(at), "\n".join(text)) for at, text in enumerate(texts))
    asked = {"ignore": [], "ranges": [[0, 1]], "lines": [], "queries": []}
    (answer,) = ask_viewer({"payload": trace._store.payload(), **asked})["ranges"]
    assert answer == summary(trace.diff(1, to=2))
    assert [sum(map(bool, side)) for side in answer["changes"]] == [2, 2]


@pytest.mark.parametrize("seed", range(5))
def test_repetitive_lines_that_are_put_back_in_another_order(seed, ask_viewer):
    generator = random.Random(seed)
    first, last = ("\n".join(generator.choices("abcdefg", k=3000)) for _ in range(2))
    trace = irt.Trace.from_snapshots([("a", first), ("b", "gone"), ("c", last)])
    asked = {"ignore": [], "ranges": [[0, 1]], "lines": [], "queries": []}
    (answer,) = ask_viewer({"payload": trace._store.payload(), **asked})["ranges"]
    assert answer == summary(trace.diff(1, to=2))
