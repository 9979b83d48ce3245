"""Capturing real xDSL."""

import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from xdsl.dialects import arith, builtin
from xdsl.passes import ModulePass, PassPipeline

import ir_trace_widget as irt
from ir_trace_widget.capturing import recorder
from ir_trace_widget.compilers.xdsl import capture as adapter
from tests.capturing.xdsl_programs import (
    CONTEXT,
    NAMES,
    PASSES,
    Do,
    chains,
    compile_module,
    names,
    parse,
    raising,
)

CSE, CANONICALIZE, DCE = PASSES


def rename(module, name):
    module.body.block.first_op.properties["sym_name"] = builtin.StringAttr(name)


def test_steps_are_what_the_users_own_callback_sees():
    seen = []
    with irt.capture("mine") as trace:
        compile_module(callback=lambda _previous, module, _next: seen.append(f"{module!s}\n"))
    assert trace.title == "mine"
    assert [(step.number, step.name) for step in trace.steps] == list(enumerate(NAMES, 1))
    assert [step.before.text for step in trace.steps] == seen[:-1]
    assert [step.after.text for step in trace.steps] == seen[1:]
    assert [step.changed for step in trace.steps] == [True, True, False]
    assert {step.after.language for step in trace.steps} == {"mlir"}
    assert trace.warnings == ()


def test_the_output_is_what_an_uncaptured_compile_gives():
    with irt.capture() as trace:
        captured = compile_module()
    assert captured.is_structurally_equivalent(compile_module())
    assert str(captured) == str(compile_module()) != str(parse())
    assert names(trace) == NAMES


def test_a_pipeline_is_printed_once_a_pass_and_never_analysed(monkeypatch):
    printed = []
    monkeypatch.setattr(adapter, "module_text", lambda op: printed.append(1) or str(op))
    with irt.capture() as trace:
        compile_module()
    assert len(printed) == len(PASSES) + 1
    assert not trace._store.analyzer.parser._modules


def test_edits_between_passes_are_not_blamed_on_a_pass():
    with irt.capture() as trace:
        module = compile_module([DCE, DCE], callback=lambda done, op, _: done and rename(op, "g"))
        rename(module, "h")
        DCE.apply(ctx=CONTEXT, op=module)
    assert [step.changed for step in trace.steps] == [False] * 3
    assert "@g" in trace.step(2).before.text
    assert "@h" in trace.step(3).before.text


def test_a_pass_has_its_own_time_without_inner_passes_or_printing(monkeypatch):
    clock = [0.0]

    def spend(seconds):
        clock[0] += seconds

    def outer(module):
        spend(1)
        Do(lambda _: spend(10)).apply(CONTEXT, module)
        spend(2)

    monkeypatch.setattr(recorder.time, "perf_counter", lambda: clock[0])
    monkeypatch.setattr(adapter, "module_text", lambda op: spend(100) or str(op))
    with irt.capture() as trace:
        compile_module([Do(outer)])
    assert [(step.depth, step.seconds) for step in trace.steps] == [(0, 3), (1, 10)]


TREES = st.recursive(st.just([]), lambda inner: st.lists(inner, max_size=3), max_leaves=8)


@given(TREES, st.integers(0, 12))
def test_any_nesting_is_kept_and_a_failure_marks_the_passes_that_were_running(tree, failing):
    expected = []

    def run(children, depth, module):
        position = len(expected)
        expected.append([depth, "failed", f"{module!s}\n"])
        rename(module, f"f{position}")
        if position == failing:
            raise ArithmeticError
        for child in children:
            Do(lambda op, child=child: run(child, depth + 1, op)).apply(CONTEXT, module)
        expected[position][1] = "ok"

    with irt.capture() as trace:
        try:
            compile_module([Do(lambda op: run(tree, 0, op))])
        except ArithmeticError:
            assert failing < len(expected)
    assert [[step.depth, step.status, step.before.text] for step in trace.steps] == expected


@pytest.mark.parametrize(
    ("error", "message"),
    [(ValueError("no tile"), "ValueError: no tile"), (KeyboardInterrupt(), "KeyboardInterrupt")],
)
def test_a_failure_propagates_and_the_trace_keeps_the_pass_and_its_input(error, message, tmp_path):
    with pytest.raises(type(error)) as caught, irt.capture() as trace:
        compile_module([CSE, raising(error), DCE])
    assert caught.value is error
    done, failed = irt.load(trace.save(tmp_path / "page.html")).steps
    assert (failed.status, failed.error, failed.missing) == ("failed", message, "after")
    assert failed.before == done.after
    assert failed.notes == ()


def test_a_verifier_that_stops_the_pipeline_is_told_of_on_the_last_pass():
    def verify(previous, _module, _next):
        if previous is CANONICALIZE:
            raise ValueError("broken")

    with pytest.raises(ValueError, match="broken"), irt.capture() as trace:
        compile_module(callback=verify)
    assert [step.warnings for step in trace.steps] == [
        (),
        ("The compiler stopped after this pass. ValueError: broken",),
    ]


def test_a_pass_defined_in_the_block_that_calls_its_base_is_one_step():
    with irt.capture() as trace:

        class Again(type(CSE)):
            name = "again"

            def apply(self, ctx, op):
                super().apply(ctx, op)

        compile_module([Again()])
    assert names(trace) == ["again"]
    assert not hasattr(Again.apply, "__wrapped__")


def test_a_pass_with_several_bases_keeps_its_own_apply():
    class Tagged(ModulePass):
        name = "tagged"

    class Both(Tagged, type(CSE)):
        pass

    with irt.capture() as trace:
        compile_module([Both()])
    assert [(step.name, step.changed) for step in trace.steps] == [("tagged", True)]


def test_the_work_of_something_that_only_looks_like_a_pass_is_not_blamed_on_the_next():
    lookalike = SimpleNamespace(apply=lambda _context, module: rename(module, "g"))
    with irt.capture() as trace:
        compile_module([DCE, lookalike, DCE])
    assert [step.changed for step in trace.steps] == [False, False]


def test_everything_is_restored():
    owners = (ModulePass, PassPipeline, type(CSE), Do, threading.Thread, ThreadPoolExecutor)

    def state():
        return [dict(vars(owner)) for owner in owners], list(sys.meta_path)

    before = state()
    with pytest.raises(OSError, match="full"), irt.capture() as trace:
        compile_module([raising(OSError("full"))])
    assert state() == before
    compile_module()
    assert names(trace) == ["do"]


def test_captures_nest_even_inside_a_pass():
    inner = []

    def action(module):
        with irt.capture() as trace:
            CSE.apply(CONTEXT, module)
        inner.append(trace)

    with irt.capture() as outer:
        compile_module([Do(action), DCE])
    assert [(step.name, step.depth) for step in outer.steps] == [("do", 0), ("cse", 1), ("dce", 0)]
    assert [(step.name, step.depth) for step in inner[0].steps] == [("cse", 0)]


def test_each_program_has_a_chain_of_its_own():
    helper = "func.func @helper(%p: f64) -> f64 { func.return %p : f64 }"
    on_helper = PassPipeline((DCE, CSE))
    with irt.capture() as trace:
        module = compile_module([CSE, Do(lambda _: on_helper.apply(CONTEXT, parse(source=helper)))])
        rename(module, "edited")
        CANONICALIZE.apply(CONTEXT, module)
        compile_module([CSE])
        DCE.apply(CONTEXT, parse(source=helper))
    assert chains(trace) == ["", "", "program 2", "program 2", "", "program 3", "program 4"]


def test_ir_that_its_own_syntax_cannot_print_is_printed_generically(monkeypatch):
    monkeypatch.setattr(arith.MuliOp, "print", lambda *_: 1 / 0)
    with irt.capture() as trace:
        compile_module([CSE])
    assert trace.step(1).after.text.count('"arith.muli"(') == 1


def test_ir_that_cannot_be_printed_costs_only_that_snapshot(monkeypatch):
    texts = iter(["a", None, "b", "c"])
    monkeypatch.setattr(adapter, "module_text", lambda _: next(texts).lower())
    with irt.capture() as trace:
        compile_module([CSE, DCE])
    assert [(step.status, step.missing) for step in trace.steps] == [("ok", "after"), ("ok", None)]
    assert "could not print" in trace.step(1).warnings[0]


@pytest.mark.parametrize("part", ["start", "finish", "enter", "leave", "abandon", "listener"])
def test_a_fault_of_ours_is_a_warning_and_the_compile_goes_on(part, monkeypatch):
    expected = str(compile_module())
    if part != "listener":
        monkeypatch.setattr(recorder.Lane, part, lambda *_: 1 / 0)
    with irt.capture() as trace:
        if part == "listener":
            trace._store.listeners.append(lambda: 1 / 0)
        assert str(compile_module()) == expected
    fault = "The capture may be incomplete. ZeroDivisionError: division by zero"
    assert trace.warnings.count(fault) == 1


def test_recording_by_hand_continues_from_the_outermost_pass():
    def action(module):
        CSE.apply(CONTEXT, module)
        rename(module, "last")

    with irt.capture() as trace:
        compile_module([Do(action)])
        step = trace.record("emit", "ret")
        compile_module([DCE])
    assert step.before == trace.step("do").after
    assert [each.number for each in trace.steps] == [1, 2, 3, 4]


def test_capturing_nothing_says_why():
    with irt.capture() as trace:
        pass
    assert "xDSL ran none: the result may have come from a cache" in trace.warnings[0]
    with pytest.raises(KeyError), irt.capture() as trace:
        raise KeyError
    assert trace.warnings == ("No pass was captured. KeyError was raised before the first one.",)


def test_a_compiler_is_imported_only_by_the_user_and_may_be_inside_the_block():
    script = """
import sys, ir_trace_widget as irt
with irt.capture() as trace:
    pass
print(trace.warnings[0], "xdsl" in sys.modules, "IPython" in sys.modules)
with irt.capture() as trace:
    from tests.capturing.xdsl_programs import compile_module
    compile_module()
print(trace._headline(), type(sys.modules["xdsl.passes"].__loader__).__name__)
"""
    nothing, something = subprocess.check_output([sys.executable, "-c", script]).splitlines()
    assert nothing.endswith(b"For another compiler, use trace.record(name, ir). False False")
    assert something == b"Capture: 3 steps, 2 changed SourceFileLoader"
