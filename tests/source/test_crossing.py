"""History through a change of language."""

import re
import subprocess

import pytest

import ir_trace_widget as irt
from tests.corpus import corpus, line_of, program
from tests.source.leading_back import outcomes, stripped
from tests.source.programs import MATMUL, lines_with, sample


def links(trace, step):
    """By the text of each line after, that of its source."""
    return {
        step.after.lines[link.after[0] - 1].strip(): step.before.lines[link.before[0] - 1].strip()
        for link in trace.diff(step).links
    }


def translations(trace):
    return [step for step in trace.steps if step.before.language != step.after.language]


def test_a_product_leads_to_the_instruction_that_computes_it_and_back():
    trace = sample(MATMUL)
    last = trace.steps[-1]
    end = trace.history(1, line_of(trace.step(1).before, "tt.dot "), "before")[-1]
    assert (end.step, end.kind, end.inferred) == (last, "converted", True)
    assert end.text.startswith("mma.sync")
    for line in lines_with(last.after, "mma.sync"):
        first = trace.history(last, line)[0]
        assert (first.kind, first.inferred, "tt.dot " in first.text) == ("input", True, True)
        assert trace.locations(first.step, first.line, first.side)[0].line == 18


@pytest.mark.parametrize("log", ["after-all", "changed-remarks", "module-scope", "aarch64"])
def test_machine_instructions_lead_back_to_their_lines(log):
    trace = sample(f"source/{log}.log.xz")
    found = outcomes(trace, trace)
    assert found.total() > 50
    assert found["right"] >= 0.95 * found.total()


def test_structure_alone_is_seldom_wrong():
    trace = sample("source/after-all.log.xz")
    found = outcomes(trace, stripped(trace))
    assert found["right"] >= 80
    assert found["other line"] <= 8


def test_a_fused_instruction_is_followed_into_its_kernel():
    trace = sample("xla/mlp.tar.xz")
    step = trace.step("emit add_tanh_fusion")
    line = line_of(step.after, "call float @xla.tanh")
    assert " tanh(" in trace.history(step, line)[0].text
    assert (trace.locations(step, line)[0].line, trace.locations(step, line)[0].inferred) == (
        11,
        True,
    )


def test_generated_source_is_linked_by_its_words_or_not_at_all():
    trace = irt.load(corpus("tilelang/softmax_sm80"))
    (step,) = translations(trace)
    found = links(trace, step)
    assert found["float peak[4];"].startswith("peak = T.alloc_buffer")
    assert "T.max(" in found["peak[i_1] = max(peak[i_1], v[((i_1 * 4) + rv)]);"]
    (event,) = trace.history(step, line_of(step.after, "float4 __2;"))
    assert (event.kind, event.detail) == ("unknown", "not followed past here")


def test_a_translation_with_no_locations_lines_up():
    text = """llvm.func @f(%p: !llvm.ptr, %x: f32) -> f32 {
      %c = llvm.mlir.constant(2.0 : f32) : f32
      %0 = llvm.load %p : !llvm.ptr -> f32
      %1 = llvm.fmul %0, %c : f32
      %2 = llvm.fadd %1, %x : f32
      %3 = llvm.fmul %2, %2 : f32
      llvm.return %3 : f32
    }"""
    command = [program("mlir-opt-22").replace("-opt-", "-translate-"), "--mlir-to-llvmir"]
    code = subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout
    trace = irt.Trace.from_snapshots([("input", text), ("translate", code)])
    found = links(trace, trace.step(1))
    assert found["%4 = fmul float %3, 2.000000e+00"].startswith("%1 = llvm.fmul")
    assert found["%6 = fmul float %5, %5"].startswith("%3 = llvm.fmul")
    other = re.sub("fmul|fadd", "fdiv", code)
    trace = irt.Trace.from_snapshots([("input", text), ("translate", other)])
    assert trace.history(1, line_of(trace.step(1).after, "load "))[0].kind == "unknown"


def test_what_is_ignored_follows_the_language_until_it_is_chosen():
    widget = irt.TraceWidget(sample("xla/mlp.tar.xz"))
    assert widget.ignore == []
    widget.step = "optimise add_tanh_fusion"
    assert widget.ignore == ["format", "names", "debug"]
    widget.ignore = ["types"]
    widget.step = 1
    assert (widget.ignore, widget.auto_ignore) == (["types"], False)
    assert irt.TraceWidget(sample("xla/mlp.tar.xz"), step=17, ignore=[]).ignore == []
