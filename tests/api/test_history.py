import pytest

import ir_trace_widget as irt
from tests import made_traces
from tests.corpus import SAMPLES, line_of, transformer
from tests.made_traces import split_pipeline


def story(history):
    return [(event.step.number, event.kind) for event in history]


def test_a_load_is_followed_back_to_the_source_and_on_to_the_end():
    trace = transformer()
    step = trace.step("ConvertTensorToTileOps")
    history = trace.history(step, line=line_of(step.after, "pl.tile.load(w2__ssa_v0, [l0_down_k"))
    assert story(history)[:5] == [
        (1, "input"),
        (4, "changed"),
        (7, "expanded"),
        (9, "changed"),
        (11, "changed"),
    ]
    assert "tensor.matmul_acc" in history[0].text
    assert (history[2].inferred, history[4].inferred) == (True, False)
    assert history[4].changes == {"names", "types", "operation"}
    assert (29, "copied") in story(history)
    for event in history:
        assert getattr(event.step, event.side).lines[event.line - 1].strip() == event.text


def test_every_point_in_a_life_tells_the_same_story():
    trace = transformer()
    history = trace.history(32, line=line_of(trace.step(32).after, "pl.tile.muls"))
    assert len(history) > 3
    for event in history:
        assert trace.history(event.step, event.line, event.side).events == history.events


def test_creation_moves_and_removal():
    texts = [
        "f(1)\ng(2)\ng(3)",
        "f(1)\nh(9)\ng(2)\ng(3)",
        "f(1)\ng(2)\ng(3)\nh(9)",
        "f(1)\ng(2)\ng(3)",
    ]
    trace = irt.Trace.from_snapshots(zip("abcd", texts, strict=True), language="python")
    history = trace.history("b", line=2)
    assert story(history) == [(1, "created"), (2, "moved"), (3, "removed")]
    assert [(event.side, event.line) for event in history] == [
        ("after", 2),
        ("after", 4),
        ("before", 4),
    ]


def test_a_function_that_is_set_aside_is_not_removed():
    history = split_pipeline().history(1, line=6, side="before")
    assert story(history) == [(1, "input"), (4, "changed"), (6, "changed")]


def test_what_a_pass_did_beside_those_it_ran_is_its_own():
    history = split_pipeline().history(1, line=5, side="before", ignore={"names"})
    assert story(history) == [(1, "input"), (3, "changed")]
    assert not history[1].between_passes


def test_a_change_between_passes_is_not_blamed_on_one():
    first, second = (f"def f(x):\n    return load(x, {n})\n" for n in (1, 2))
    history = made_traces.trace_of(("a", first, first), ("b", second, second)).history(2, line=2)
    assert [(event.kind, event.between_passes) for event in history] == [
        ("input", False),
        ("changed", True),
    ]


def test_renumbering_is_left_out_where_the_viewer_leaves_it_out():
    trace = irt.load(SAMPLES / "llvm/after.log.xz")
    step = next(step for step in trace.steps if step.scope and " ret " in step.after.text)
    quiet, full = (
        trace.history(step, line_of(step.after, " ret "), ignore=each) for each in (None, ())
    )
    assert all(
        event.changes - {"names", "format", "debug"} for event in quiet if event.kind == "changed"
    )
    assert len(full) > len(quiet)


def test_wrong_arguments():
    with pytest.raises(ValueError, match="has 199 lines, no line 0"):
        transformer().history(11, line=0)
    with pytest.raises(ValueError, match="side is"):
        transformer().history(11, line=1, side="left")


def test_the_pass_that_made_the_very_statement_is_named_first():
    trace = transformer()
    step = trace.step("ConvertTensorToTileOps")
    history = trace.history(step, line=line_of(step.after, "pl.tile.load(w2__ssa_v0, [l0_down_k"))
    assert (history.made.step.number, history.made.kind) == (7, "expanded")
    assert (
        "It was created by 7 FlattenCallExpr, expanded (inferred) from one that was in the input. "
        "Retyped by 11 ConvertTensorToTileOps.\n"
    ) in str(history)


def test_one_piece_of_an_expansion_is_only_a_guess():
    def function(*body):
        lines = "".join(f'  {line} : i8 loc("f.py":{at}:1)\n' for at, line in body)
        return f"func.func @f(%a: i8) {{\n{lines}}}"

    before = function((2, "%0 = a.rotate %a"), (3, "%1 = a.neg %0"), (4, "return %1"))
    pieces = [(2, "%0 = b.shl %a"), (2, "%1 = b.shr %a"), (2, "%2 = b.or %0, %1")]
    after = function(*pieces, (3, "%3 = b.neg %2"), (4, "return %3"))
    trace = irt.Trace.from_snapshots([("input", before), ("lower", after)], language="mlir")
    forward = [trace.history(1, line, side="before")[-1] for line in (2, 3)]
    assert [each.inferred for each in forward] == [True, False]
    assert [trace.history(1, line)[0].inferred for line in (2, 3, 4, 5)] == [True] * 3 + [False]
