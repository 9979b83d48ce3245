from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ir_trace_widget as irt
from ir_trace_widget.analysis.memory import MAX_OVERLAPS, sweep
from ir_trace_widget.model.memory import Buffer, Span
from tests.corpus import corpus
from tests.memory_plans import SAMPLES, faults, views_lir


def test_every_real_plan_is_sound_and_peaks_at_its_arena():
    paths = sorted(corpus("rlx").glob("*/lir*.txt"))
    assert len(paths) == 13
    for path in paths:
        [plan] = irt.load(path).memory()
        assert (plan.conflicts, plan.notes) == ((), ()), path
        assert f"arena: {plan.peak_bytes} bytes" in path.read_text(encoding="utf-8"), path


@pytest.mark.parametrize(
    ("model", "pairs"), [("mlp", 4), ("decoder_block", 39), ("views_dynamic", 10)]
)
def test_owners_that_share_bytes(model, pairs):
    [plan] = irt.load(corpus(f"rlx/{model}/lir.txt")).memory()
    owners = [each for each in plan.buffers if each.owner is None]
    assert sum(other.owner is None for each in owners for other in plan.sharing(each)) == 2 * pairs


def test_views_save_nothing_although_the_dump_counts_them():
    [plan] = views_lir().memory()
    assert (plan.saved_bytes, plan.unshared_bytes) == (1_592, 89_148)
    assert plan.claim == (36_408, 123_964)


def test_lifetimes_roles_and_phases():
    [plan] = views_lir().memory()
    lifetimes = {each.name: (each.first, each.last) for each in plan.buffers}
    assert lifetimes["%9"] == (9, 11)
    assert lifetimes["%11"] == (11, 22), "a slice of it is an output"
    assert lifetimes["%10"] == lifetimes["%17"] == (0, 22), "constants and parameters are held"
    assert plan.buffers[plan.buffer("%14").owner].name == "%11"
    assert [plan.buffer(name).role for name in ("state", "bias", "%10")] == [
        "input",
        "param",
        "constant",
    ]
    assert [each.name for each in plan.buffers if each.is_output] == ["%13", "%16", "%20", "%21"]
    assert plan.phases[5:8] == ("Prologue", "SteadyState", "SteadyState")
    assert [(each.name, each.reason) for each in plan.unplanned] == [
        (name, "dynamic shape") for name in ("%0", "%6", "%7")
    ]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("85440\t400\t%19", "84992\t400\t%19", [("overlap", "%18", "%19")]),
        ("85888\t20\t%20", "86016\t20\t%20", [("overlap", "%11", "%20")]),
        ("84992\t1024\t%9", "0\t1024\t%9", [("overlap", "%9", "%17")]),
        ("87552\t4\t%10", "87553\t4\t%10", [("past_arena", "%10")]),
        ("67584\t16384\t%4", "67585\t16384\t%4", [("outside_owner", "%2", "%4")]),
        ("%15 sched=15", "%15 sched=11", [("order", "%12", "%15")]),
    ],
)
def test_planted_faults_are_caught_and_lead_to_their_lines(old, new, expected):
    trace = views_lir((old, new))
    [plan] = trace.memory()
    assert faults(plan)[-len(expected) :] == expected
    conflict = plan.conflicts[-1]
    defined = [trace.step(1).after.lines[line - 1].split()[0] for line in conflict.lines]
    assert defined == list(expected[-1][1:])


def test_a_plan_without_its_graph_claims_no_lifetimes(tmp_path):
    text = (SAMPLES / "mlp/lir.txt").read_text(encoding="utf-8")
    (path := tmp_path / "plan.txt").write_text(text[text.index("  arena") : text.index("  phases")])
    [plan] = irt.load(path).memory()
    assert (len(plan.buffers), plan.arena_bytes, plan.conflicts) == (12, 907_560, ())
    assert "lifetimes are unknown" in plan.notes[0]


def test_a_dump_cut_anywhere_raises_no_false_alarm():
    lines = views_lir().step(1).after.lines
    for count in range(4, len(lines)):
        snapshots = [("input", ""), ("LIR", "\n".join(lines[:count]))]
        trace = irt.Trace.from_snapshots(snapshots, language="rlx")
        assert trace.memory().conflicts == [], count
        assert str(trace.summary())


def test_spaces_for_tabs_and_rows_in_any_order_change_nothing():
    lines = list(views_lir().step(1).after.lines)
    lines[8:27] = [line.replace("\t", "    ") for line in reversed(lines[8:27])]
    pasted = irt.Trace.from_snapshots([("input", ""), ("LIR", "\n".join(lines))], language="rlx")
    assert pasted.memory()[0].buffers == views_lir().memory()[0].buffers


@given(st.lists(st.tuples(*(st.integers(0, most) for most in (30, 8, 9, 4))), max_size=12))
def test_the_sweep_agrees_with_trying_every_pair_and_byte(shapes):
    buffers = [
        Buffer("", offset, size, (Span(first, first + length),), 1)
        for offset, size, first, length in shapes
    ]
    cells = [
        {(time, byte) for time in range(b.first, b.last + 1) for byte in range(b.offset, b.end)}
        for b in buffers
    ]
    live_bytes, conflicts, _ = sweep(buffers, 14)
    pairs = combinations(range(len(cells)), 2)
    assert {each.buffers for each in conflicts} == {(a, b) for a, b in pairs if cells[a] & cells[b]}
    taken = [time for time, _ in set().union(*cells)]
    assert list(live_bytes) == [taken.count(time) for time in range(14)]


def test_a_plan_that_is_all_overlaps_lists_the_first_and_says_so():
    _, conflicts, notes = sweep([Buffer("", 0, 8, (Span(0, 1),), 1)] * 20_000, 2)
    assert len(conflicts) == MAX_OVERLAPS
    assert notes == (f"Only the first {MAX_OVERLAPS} overlaps are listed.",)
