import gc
import weakref

import pytest

import ir_trace_widget as irt
from tests.memory_plans import SAMPLES, allocated, faults, store, tile, views_lir


@pytest.fixture(scope="module")
def trace():
    return irt.example("pypto")


def test_a_plan_for_each_function_and_space(trace):
    plans = trace.memory("AllocateMemoryAddr", function="l0_down_aic")
    assert [plan.space for plan in plans] == ["Mat", "Left", "Right", "Acc"]
    assert repr(plans) == "<MemoryPlans after step 35 AllocateMemoryAddr: 4 plans, 0 conflicts>"
    assert isinstance(plans[0], irt.MemoryPlan)
    lines = plans.step.after.lines
    for buffer in plans[0].buffers:
        assert lines[buffer.line - 1].strip().startswith(f"{buffer.name}: ")
    assert trace.memory().step.number == 49


def test_which_buffers_share_a_load():
    lines = tile("a", 0), tile("b", 64, "exp(a)"), tile("c", 32, "exp(b)"), tile("d", 128)
    [plan] = allocated(*lines).memory()
    assert [each.name for each in plan.sharing("a")] == ["c"]
    assert [each.name for each in plan.sharing(plan.buffer("c"))] == ["a", "b"]
    with pytest.raises(ValueError, match="no buffer 'e'"):
        plan.sharing("e")


@pytest.mark.parametrize(
    ("step", "side"), [(3, "after"), (32, "after"), (34, "after"), (35, "before")]
)
def test_asking_too_early_names_the_first_pass_with_addresses(trace, step, side):
    with pytest.raises(irt.TraceError, match=r"35 AllocateMemoryAddr: ask for memory\(35\)"):
        trace.memory(step, side=side)


def test_other_traces_say_where_addresses_are():
    with pytest.raises(irt.TraceError, match="first pass that has them is 4 LIR"):
        irt.example("rlx").memory(3)
    for without in (irt.load(SAMPLES / "mlp/hir.txt"), irt.Trace()):
        with pytest.raises(irt.TraceError, match=r"No step of .* has memory addresses"):
            without.memory()


def test_capacities_flag_what_does_not_fit_and_stay_with_the_saved_page(tmp_path):
    trace = allocated(tile("a", 0), tile("b", 64), store("a"), store("b"))
    assert trace.memory(capacities={"Vec": 128, "Mat": 1}).conflicts == []
    plans = trace.memory(capacities=127)
    assert (plans[0].capacity, faults(plans[0])) == (127, [("over_capacity", "b")])
    assert "b (bytes 64 to 128) ends past the capacity of 127 bytes" in str(plans)
    assert irt.load(plans.save(tmp_path / "plans.html")).memory().conflicts == plans.conflicts
    assert trace.memory().conflicts == []


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"capacities": {"vec": 1}}, ValueError, "no memory space is named 'vec'; choose from Vec"),
        ({"capacities": {"Vec": "1K"}}, TypeError, "whole number of bytes"),
        ({"capacities": [1]}, TypeError, "whole number of bytes"),
        ({"capacities": -1}, ValueError, "cannot be negative"),
        ({"side": "left"}, ValueError, "side is"),
        ({"function": "nothing"}, ValueError, "no function is named"),
        ({"function": "l0_down"}, ValueError, "has no buffers"),
    ],
)
def test_wrong_arguments(trace, arguments, error, message):
    with pytest.raises(error, match=message):
        trace.memory(**arguments)


def test_a_plan_prints_as_its_buffer_table():
    caption, _, *rows = str(views_lir().memory()[0]).splitlines()
    assert "reuse saves 1,592 of 89,148 (the dump claims 36,408 of 123,964)" in caption
    assert " ".join(rows[2].split()) == "51,200 %3 16,384 3-6 49 Narrow view of %2, SteadyState"
    assert " ".join(rows[-1].split()) == "unplanned %7 53 Cast dynamic shape"


def test_plans_are_forgotten_with_their_trace():
    trace = views_lir()
    assert trace.memory()[0].buffers
    unit = weakref.ref(trace._store.analyzer.parser.module(trace.step(1).after).units[0])
    del trace
    gc.collect()
    assert unit() is None


def test_what_shares_a_buffers_bytes_is_a_list_that_shows_as_a_table():
    [plan] = irt.example("pypto").memory(35, function="l0_softmax")
    found = plan.sharing("l0_p__tile")
    assert isinstance(found, list)
    assert found == [plan.buffer(each.name) for each in found]
    caption, columns, *rows = str(found).split("\n")
    assert caption == "l0_p__tile shares bytes 16,384 to 49,152 of Vec with 5 buffers"
    assert (columns.split()[0], rows[-1].split()[:5]) == (
        "relation",
        ["earlier,", "in", "place", "16,384", "t__tile_3"],
    )
    assert "<td" in found._repr_mimebundle_()["text/html"]
