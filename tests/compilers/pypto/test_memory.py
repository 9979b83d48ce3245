import re
from dataclasses import replace
from itertools import combinations
from random import Random

import pytest

import ir_trace_widget as irt
from ir_trace_widget.api.trace import trace_of
from ir_trace_widget.report.payload import PayloadBuilder
from ir_trace_widget.report.stored import unpack
from ir_trace_widget.store import Store
from tests.corpus import corpus
from tests.memory_plans import allocated, faults, indented, kernel, overflowed, store, tile

DUMPS = (
    "layer layer_950 layer_dsa layer_ruff matmul matmul_explicit matmul_k256 softmax warn_forced"
)


def plan_of(*lines):
    return allocated(*lines).memory()[0]


@pytest.mark.parametrize("name", [*DUMPS.split(), "stack10.tar.xz"])
def test_every_real_plan_is_sound(name):
    trace = irt.load(corpus(f"pypto/{name}"))
    first = trace.step("AllocateMemoryAddr")
    # Passes that change no function with tiles leave the very same plans.
    for step in (first, *(each for each in trace.steps[first.number :] if each.changed)):
        plans = trace.memory(step)
        assert plans.conflicts == []
        assert all(plan.peak_bytes <= plan.arena_bytes and not plan.notes for plan in plans)
        placed = [line for line in step.after.lines if ": pl.Tile[" in line and "MemRef(" in line]
        named = [each for plan in plans for each in plan.buffers if each.opcode != "for"]
        assert name == "layer_ruff" or len(placed) == sum(each.role != "reserved" for each in named)


def test_a_compile_that_overflowed_shows_the_buffers_at_fault():
    [plan] = irt.load(corpus("pypto/failed_overflow")).memory(capacities={"Vec": 1 << 20})
    assert plan.peak_bytes == plan.arena_bytes == 3 * 524_288
    assert [plan.buffers[each.buffers[0]].name for each in plan.conflicts] == [
        "t__tile",
        "t__tile_2",
    ]
    assert "addresses are inferred" in plan.notes[0]


def test_an_overflows_error_gives_the_capacity_unless_the_user_does():
    [plan] = overflowed().memory()
    assert (plan.capacity, faults(plan)) == (160, [("over_capacity", "c")])
    [plan] = overflowed().memory(capacities=100)
    assert faults(plan) == [("over_capacity", "b"), ("over_capacity", "c")]


def test_what_keeps_an_overflow_from_showing_is_said():
    assert "0 conflicts (no capacity was given)" in str(allocated(tile("a", 0)).memory())
    record = overflowed()._store.record
    early = trace_of(Store(replace(record, steps=record.steps[1:])))
    with pytest.raises(irt.TraceError, match="the compile failed in step 2 AllocateMemoryAddr"):
        early.memory()


def test_a_limit_reaches_a_plan_that_was_sent_before_the_error():
    own = overflowed()._store
    builder, record = PayloadBuilder(own.analyzer), own.record
    builder.add(replace(record, steps=record.steps[:1]), is_growing=True)
    chunks = builder.add(record)["derived"]
    annexes = [dict(unpack(each.split()[0], 10**9)["annexes"])["memory"] for each in chunks]
    early, late = ([*each["plans"].values()] for each in annexes)
    assert ('"capacity":160' in early[0], '"capacity":160' in late[0]) == (False, True)


@pytest.mark.parametrize("name", sorted(set(DUMPS.split()) - {"layer_dsa"}))
def test_inferred_addresses_are_those_that_the_allocator_goes_on_to_give(name):
    trace = irt.load(corpus(f"pypto/{name}"))
    step = trace.step("MemoryReuse")
    texts = [("input", step.before.text), (step.name, step.after.text)]
    inferred, real = (
        [[(each.name, each.offset, each.size) for each in plan.buffers] for plan in plans]
        for plans in (irt.Trace.from_snapshots(texts).memory(), trace.memory("AllocateMemoryAddr"))
    )
    assert inferred == real


def test_the_reusing_planner_shares_addresses_and_works_in_place():
    pairs = [
        (one, other)
        for plan in irt.load(corpus("pypto/layer_dsa")).memory()
        for one, other in combinations(plan.buffers, 2)
        if one.label != other.label and other in plan.sharing(one)
    ]
    assert sum(one.last == other.first and one.owner is None for one, other in pairs) == 17
    assert all(one.last <= other.first for one, other in pairs)


def test_wrapping_changes_only_the_lines():
    plain, wrapped = (
        [
            [each._replace(line=0) for each in plan.buffers]
            for plan in irt.load(corpus(f"pypto/{name}")).memory()
        ]
        for name in ("layer", "layer_ruff")
    )
    assert plain == wrapped


def test_a_fault_planted_in_a_real_dump_is_caught():
    step = irt.example("pypto").step("AllocateMemoryAddr")
    unit = step.after.text.partition("def l0_softmax")
    broken = unit[2].replace("pl.const(49152, pl.INT64), 256)", "pl.const(64, pl.INT64), 256)", 1)
    texts = [("input", step.before.text), (step.name, "".join((*unit[:2], broken)))]
    [plan] = [plan for plan in irt.Trace.from_snapshots(texts).memory() if plan.conflicts]
    assert plan.function == "Transformer.l0_softmax"
    assert ("overlap", "l0_z__tile", "t__tile") in faults(plan)


def test_overlap_needs_both_address_and_time():
    a, b = tile("a", 0), tile("b", 32)
    assert faults(plan_of(a, b, store("a"), store("b"))) == [("overlap", "a", "b")]
    assert faults(plan_of(a, store("a"), b, store("b"))) == []
    assert faults(plan_of(a, tile("b", 64), store("a"), store("b"))) == []
    other_space = allocated(a, tile("b", 0, space="Mat"), store("a"), store("b")).memory()
    assert ([plan.space for plan in other_space], other_space.conflicts) == (["Vec", "Mat"], [])


def test_a_result_may_take_the_place_of_an_operand_that_is_not_read_again():
    a, b = tile("a", 0), tile("b", 0, "exp(a)")
    plan = plan_of(a, b, store("b"))
    assert (faults(plan), plan.peak_bytes, plan.saved_bytes) == ([], 64, 64)
    assert faults(plan_of(a, b, store("b"), store("a"))) == [("overlap", "a", "b")]


def test_a_value_read_in_a_loop_is_live_all_around_it():
    body = store("a"), tile("b", 0), store("b")
    assert faults(plan_of(tile("a", 0), *body)) == []
    looped = plan_of(tile("a", 0), "for i in pl.range(4):", *indented(*body))
    assert faults(looped) == [("overlap", "a", "b")]
    assert looped.conflicts[0].lines == (2, 5)


def test_a_carried_value_is_live_from_its_yield_to_its_next_read():
    def loop(*body):
        header = "for i, (acc,) in pl.range(4, init_values=(a,)):"
        total = tile("total", 0, "pl.yield_(b)", base="mem_a")
        return plan_of(tile("a", 0), header, *indented(*body, total), store("total"))

    update, scratch = tile("b", 0, "exp(acc)", base="mem_a"), (tile("t", 0), store("t"))
    assert faults(loop(update)) == []
    assert faults(loop(*scratch, update)) == [("overlap", "acc", "t")]
    assert faults(loop(update, *scratch)) == [("overlap", "b", "t")]


def test_a_name_that_both_arms_define_is_live_after_them():
    arms = "if x:", *indented(tile("a", 0)), "else:", *indented(tile("a", 0))
    assert faults(plan_of(*arms, store("a"))) == []
    clobbered = plan_of(*arms, tile("b", 0), store("b"), store("a"))
    assert set(faults(clobbered)) == {("overlap", "a", "b")}


def test_a_view_keeps_its_owner_live_and_must_lie_inside_it():
    view = tile("v", 32, "slice(a)", size=32, base="mem_a")
    plan = plan_of(tile("a", 0), view, store("v"))
    assert (plan.buffer("v").owner, plan.peak_bytes, plan.unshared_bytes) == (0, 64, 64)
    late = plan_of(tile("a", 0), view, tile("b", 0), store("b"), store("v"))
    assert faults(late) == [("overlap", "a", "b")]
    outside = tile("v", 48, "slice(a)", size=32, base="mem_a")
    assert faults(plan_of(tile("a", 0), outside, store("v"))) == [("outside_owner", "a", "v")]


def test_tiles_on_one_base_alias_unless_one_is_computed_over_the_other():
    def both_live(call):
        return plan_of(tile("a", 0), tile("b", 0, call, base="mem_a"), store("a"), store("b"))

    assert faults(both_live("reshape(a)")) == faults(both_live("create([1, 16])")) == []
    assert faults(both_live("assemble(a, x, [0, 0])")) == []
    for call in ("load(x)", "concat(x, x)", "sin(a)", "transpose(a, 0, 1)", "pl.new.thing(a)"):
        assert faults(both_live(call)) == [("overlap", "a", "b")], call


def test_writing_over_part_of_a_computed_tile_is_a_conflict_but_filling_a_new_one_is_not():
    part = tile("b", 32, size=32, base="mem_a"), store("a"), store("b")
    assert faults(plan_of(tile("a", 0), *part)) == [("overlap", "a", "b")]
    assert faults(plan_of(tile("a", 0, "create([1, 16])"), *part)) == []


def test_a_tile_must_fit_its_base():
    base = "mem_a: pl.Ptr = pl.tile.alloc(pl.Mem.Vec, 32)"
    assert faults(plan_of(base, tile("a", 0), store("a"))) == [("outside_owner", "a")]


def test_reservations_take_memory_and_popped_tiles_are_unplanned():
    reserve = "r: pl.Scalar[pl.INT32] = pl.system.reserve_buffer(name='r', size=128, base=0)"
    popped = "p: pl.Tile[[1, 16], pl.FP32, pl.Mem.Vec] = pl.tile.tpop_from_aic(split=0)"
    plan = plan_of(reserve, popped, tile("a", 128, "exp(p)"), store("a"))
    assert (faults(plan), plan.peak_bytes) == ([], 192)
    assert [(each.name, each.line) for each in plan.unplanned] == [("p", 3)]
    assert faults(plan_of(reserve, tile("a", 64), store("a"))) == [("overlap", "a", "r")]


def test_offsets_may_be_bare_numbers():
    bare = tile("a", 96).replace("pl.const(96, pl.INT64)", "96")
    assert plan_of(bare).buffer("a").offset == 96


def test_without_the_allocator_in_the_trace_the_offsets_decide():
    def snapshot(offset):
        return kernel(tile("a", 0), tile("b", offset), store("a"), store("b"))

    trace = irt.Trace.from_snapshots(
        [("in", ""), ("bases", snapshot(0)), ("mine", snapshot(64))], language="python"
    )
    assert trace.memory("mine")[0].peak_bytes == 128
    with pytest.raises(irt.TraceError, match="first pass that has them is 2 mine"):
        trace.memory("bases")


def test_damaged_functions_never_stop_a_page(tmp_path):
    lines = irt.example("pypto").step(35).after.lines
    random = Random(0)
    snapshots = [("input", "")]
    for _ in range(12):
        damaged = list(lines)
        for at in random.sample(range(len(lines)), 60):
            edits = [
                "",
                random.choice(lines),
                damaged[at].replace("pl.tile.", "pl.yield_(x) + pl.tile."),
                re.sub(r"\d+", lambda found: random.choice(["0", "9" * 30, found[0]]), damaged[at]),
                re.sub(r"\b\w+__tile\w*", "t__tile", damaged[at]),
            ]
            damaged[at] = damaged[at] if damaged[at].endswith(":") else random.choice(edits)
        snapshots.append(("AllocateMemoryAddr", "\n".join(damaged)))
    trace = irt.Trace.from_snapshots(snapshots, language="python")
    assert all(trace.memory(step) for step in trace.steps)
    assert trace.save(tmp_path / "page.html").exists()


def test_a_function_that_does_not_parse_is_not_passed_as_sound():
    plans = allocated(tile("a", 0), tile("b", 0, "load(x"), store("a")).memory()
    assert "kernel does not parse, so its buffers are unknown and unchecked" in str(plans)
