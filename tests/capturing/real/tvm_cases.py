"""Run by test_real_compilers.py, with a Python that has Apache TVM."""

import re
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from pathlib import Path

import pytest
import tvm
from tvm import relax, te
from tvm.ir.instrument import PassTimingInstrument, pass_instrument
from tvm.ir.transform import PassContext, Sequential, module_pass
from tvm.relax.frontend import nn
from tvm.script import tirx as T

import ir_trace_widget as irt


def doubling(size=64):
    source = te.placeholder((size,), name="source")
    return te.create_prim_func([source, te.compute((size,), lambda i: source[i] * 2, name="out")])


def network():
    class Layer(nn.Module):
        def __init__(self):
            self.linear = nn.Linear(8, 4)

        def forward(self, x):
            return nn.relu(self.linear(x))

    return Layer().export_tvm({"forward": {"x": nn.spec.Tensor((2, 8), "float32")}})[0]


def named(name, function=lambda module: module):
    return module_pass(lambda module, _context: function(module), opt_level=0, name=name)


@pass_instrument
class Witness:
    def __init__(self):
        self.calls, self.passes, self.running = [], [], []

    def enter_pass_ctx(self):
        self.calls.append("enter")

    def exit_pass_ctx(self):
        self.calls.append("exit")

    def should_run(self, module, info):
        return info.name != "vetoed"

    def run_before_pass(self, module, info):
        self.passes.append([info.name, len(self.running), module.script().splitlines()])
        self.running.append(self.passes[-1])

    def run_after_pass(self, module, info):
        self.running.pop().append(module.script().splitlines())


def passes_of(trace):
    return [[s.name, s.depth, list(s.before.lines), list(s.after.lines)] for s in trace.steps]


@pytest.mark.parametrize("capture_is_outside", [True, False])
def test_every_pass_of_a_build_is_what_the_users_own_instrument_sees(capture_is_outside):
    witness, module = Witness(), network()
    context, capture = PassContext(opt_level=3, instruments=[witness]), irt.capture()
    outer, inner = (capture, context) if capture_is_outside else (context, capture)
    with outer as first, inner as second:
        tvm.compile(relax.get_pipeline("zero")(module), "llvm")
    trace = first if capture_is_outside else second
    assert len(witness.passes) > 60
    assert passes_of(trace) == witness.passes
    assert witness.calls == ["enter", "exit"]
    assert len(context.instruments) == 1
    assert trace.warnings == ()
    assert {step.chain for step in trace._store.steps if not step.depth} == {""}


@pytest.mark.parametrize("options", [None, {"opt_level": 3, "disabled_pass": ["FuseOps"]}])
def test_the_generated_code_is_what_an_uncaptured_build_gives(options):
    def build():
        with PassContext(**options) if options else nullcontext():
            module = relax.get_pipeline("zero")(network())
            source = tvm.compile(doubling(), "llvm").mod.inspect_source()
        # TVM names its alias classes by addresses in its own heap.
        return module.script(), re.sub(r'!"0x[0-9a-f]+', '!"address', source)

    with irt.capture() as trace:
        captured = build()
    assert captured == build()
    assert trace.steps


def test_a_statement_of_a_script_keeps_its_line_through_a_build():
    @T.prim_func(s_tir=True)
    def scale(source: T.Buffer((16, 8), "float32"), out: T.Buffer((16, 8), "float32")):
        for i, j in T.grid(16, 8):
            with T.sblock("out"):
                row, column = T.axis.remap("SS", [i, j])
                out[row, column] = source[row, column] * 2.5

    witness, text = Witness(), Path(__file__).read_text()
    with irt.capture() as trace, PassContext(instruments=[witness]):
        tvm.compile(scale, "llvm")
    assert trace.warnings == ()
    for step, (*_, printed) in zip(trace.steps, witness.passes, strict=True):
        assert [line.partition("  # @ ")[0] for line in step.after.lines] == printed
    step = [each for each in trace.steps if "(2.5)" in each.after.text][-1]
    line = next(at for at, each in enumerate(step.after.lines, 1) if "(2.5)" in each)
    (frame,) = trace.locations(step, line)
    assert text.splitlines()[frame.line - 1].endswith("column] * 2.5")
    assert trace._store.record.attachments["sources"] == {frame.file: text}


def test_the_users_options_and_timers_are_kept():
    passes = Sequential([named("kept"), named("disabled"), named("vetoed")])
    with PassContext(disabled_pass=["disabled"], instruments=[PassTimingInstrument(), Witness()]):
        named("earlier")(tvm.IRModule())
        with irt.capture() as trace:
            passes(tvm.IRModule())
        timings = PassTimingInstrument.render()
    assert [step.name for step in trace.steps] == ["sequential", "kept"]
    assert "earlier" in timings
    assert "kept" in timings


def test_everything_is_restored_even_after_the_user_overrides_instruments():
    before, witness = [dict(vars(each)) for each in (PassContext, tvm.transform.Pass)], Witness()
    with irt.capture() as trace, PassContext() as context:
        context.override_instruments([witness])
        named("seen")(tvm.IRModule())
    assert passes_of(trace) == witness.passes != []
    assert [dict(vars(each)) for each in (PassContext, tvm.transform.Pass)] == before
    assert (len(context.instruments), len(PassContext.current().instruments)) == (1, 0)


def test_an_edit_in_place_between_passes_is_not_blamed_on_one():
    with irt.capture() as trace:
        module = named("first")(tvm.IRModule({"main": doubling()}))
        module["main"] = doubling(128)
        named("second")(module)
    assert not trace.step("second").changed
    assert "128" in trace.step("second").before.text


@pytest.mark.parametrize("error", [ValueError("no tile"), KeyboardInterrupt()])
def test_a_failure_propagates_and_later_passes_are_not_nested_in_it(error):
    def broken(_module):
        raise error

    module = tvm.IRModule({"main": doubling()})
    with irt.capture() as trace:
        with pytest.raises(type(error)):
            Sequential([named("fine"), named("broken", broken)])(module)
        named("later")(module)
    assert [(step.name, step.depth, step.status) for step in trace.steps] == [
        ("sequential", 0, "failed"),
        ("fine", 1, "ok"),
        ("broken", 1, "failed"),
        ("later", 0, "ok"),
    ]
    assert trace.step("broken").error.startswith(type(error).__name__)
    assert list(trace.step("broken").before.lines) == module.script().splitlines()


def test_ctrl_c_during_native_passes_is_a_keyboard_interrupt():
    module = tvm.IRModule({"main": doubling()})
    many = Sequential([tvm.tirx.transform.RemoveNoOp()] * 100_000)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt), irt.capture() as trace:
        many(module)
    assert (trace.step(1).error, trace.step(2).status) == ("KeyboardInterrupt", "ok")


def test_builds_on_threads_have_the_passes_of_one_build_each():
    def build(size):
        tvm.compile(doubling(size), "llvm")

    with irt.capture() as alone:
        build(111)
    with irt.capture() as trace, ThreadPoolExecutor(2) as pool:
        list(pool.map(build, (111, 222)))
    by_thread = {}
    for step in trace.steps:
        by_thread.setdefault(step.phase, []).append((step.name, step.depth))
    joined = [each for steps in by_thread.values() for each in steps]
    assert joined == [(step.name, step.depth) for step in alone.steps] * 2 != []


def test_pass_diff_wraps_a_function_as_main():
    [item] = irt.pass_diff(doubling(), tvm.s_tir.transform.ConvertBlocksToOpaque())
    assert (item["name"], item["changed"]) == ("ConvertBlocksToOpaque", True)
    assert item["before_script"] == tvm.IRModule({"main": doubling()}).script()
