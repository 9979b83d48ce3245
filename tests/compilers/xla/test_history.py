import re

import pytest

import ir_trace_widget as irt
from tests.compilers.xla.dumps import EXPECTED, trace_of
from tests.corpus import line_of

FUSING = {"fusion", "fusion-wrapper", "dot-library-rewriter"}


def events_of(sample, text, step="buffer-assignment"):
    trace = trace_of(sample)
    return list(trace.history(step, line_of(trace.step(step).after, text)))


@pytest.mark.parametrize("origin", EXPECTED["origins"], ids=lambda origin: origin["text"])
def test_the_corpus_has_its_origins(origin):
    first = next(at for at in events_of("mlp", origin["text"]) if origin["text"] in at.text)
    assert ("input" if first.kind == "input" else first.step.name) == origin["introduced_by"]


def test_which_pass_fused_this_dot():
    first, *later = events_of("decode", " dot(")
    assert (first.kind, first.text.partition(" ")[0]) == ("input", "%dot_general.1")
    nested = [event.step.name for event in later if "nesting" in event.changes]
    assert nested == ["call-inliner", "dot-library-rewriter"]


def test_where_a_copy_came_from():
    first = events_of("decode", "%copy.4 = ")[0]
    assert (first.kind, first.step.name) == ("created", "adding_copies_to_resolve_interference")


def test_a_new_copy_is_not_the_elided_one_that_lies_dead_beside_it():
    events = {event.step.name: event.kind for event in events_of("decode", "%copy.10 = ")}
    assert events["adding_special-case_copies"] in ("created", "copied")


@pytest.mark.parametrize(("sample", "count"), [("mlp", 36), ("decode", 25), ("medley", 317)])
def test_no_operation_in_a_fusion_is_made_by_a_fusing_pass(sample, count):
    trace = trace_of(sample)
    step = trace.step("buffer-assignment")
    called = set(re.findall(r"calls=(%[\w.-]+)", step.after.text))
    makers, is_fused = [], False
    for number, line in enumerate(step.after.lines, 1):
        if line.endswith("{"):
            is_fused = line.split()[0] in called
        elif is_fused and " = " in line and " parameter(" not in line:
            makers.append(trace.history(step, number)[0].step.name)
    assert len(makers) == count
    assert FUSING.isdisjoint(makers)


def test_a_kernel_follows_its_fusion():
    back = events_of("mlp", "define ", "optimise add_tanh_fusion")
    assert (back[0].step.name, back[0].text[:18]) == ("fusion", "%fused_computation")
    assert any(" tanh(" in event.text for event in back)
    last = [event for event in events_of("mlp", " tanh(") if event.kind != "changed"][-1]
    assert (last.step.name, "@add_tanh_fusion(" in last.text) == ("emit add_tanh_fusion", True)


def test_emitting_a_kernel_is_not_said_to_remove_what_lies_around_its_fusion():
    changes = trace_of("decode").find("get-tuple-element(").changes
    assert changes[-1].step.name == "cse"


def test_a_fusion_is_a_group_in_the_graph():
    dot = trace_of("mlp").graph("fusion").to_dot()
    group = re.search(r"label=<fusion %add_tanh_fusion>.*?\n\}", dot, re.DOTALL)[0]
    assert all(name in group for name in ("%add.0", "%add.1", "%tanh.0"))
    assert "%x.1" not in group


def test_a_fusion_leads_back_to_the_instruction_that_gave_its_result():
    events = events_of("mlp", "%add_tanh_fusion = ")
    fusing = next(event for event in events if event.step.name == "fusion")
    assert (events[0].kind, " tanh(" in events[0].text) == ("input", True)
    assert (fusing.kind, fusing.inferred) == ("fused", False)


CUMULATIVE_SUM = """HloModule m

ENTRY %main (x: f32[96]) -> f32[96] {{
  %x = f32[96]{{0}} parameter(0)
  %zero = f32[] constant(0)
  %ones = f32[96]{{0}} broadcast(%zero), dimensions={{}}
{}
  ROOT %y = f32[96]{{0}} add(%{}, %ones), metadata={{source_file="m.py" source_line=9}}
}}
"""
WHOLE = """  %sum = f32[96]{0} reduce-window(%x, %zero), window={size=96}, \
metadata={source_file="m.py" source_line=8}"""
IN_BLOCKS = """  %reshape = f32[6,16]{1,0} reshape(%x)
  %reduce-window = f32[6,16]{1,0} reduce-window(%reshape, %zero), window={size=1x16}
  %slice = f32[6,1]{1,0} slice(%reduce-window), slice={[0:6], [15:16]}
  %map = f32[6,16]{1,0} map(%reduce-window, %slice), dimensions={0,1}
  %reshape.1 = f32[96]{0} reshape(%map)"""


def test_what_a_pass_makes_without_metadata_has_the_line_of_what_it_replaced():
    texts = CUMULATIVE_SUM.format(WHOLE, "sum"), CUMULATIVE_SUM.format(IN_BLOCKS, "reshape.1")
    trace = irt.Trace.from_snapshots(zip(("input", "rewriter"), texts, strict=True))
    found = [[(each.line, each.inferred) for each in trace.locations(1, at)] for at in range(6, 13)]
    assert found == [[(9, True)], *[[(8, True)]] * 5, [(9, False)]]
    assert str(trace.history(1, line=10)).splitlines()[0] == (
        "History of line 10 after step 1 rewriter. It was created by 1 rewriter, expanded "
        "(inferred) from one that was in the input. Source: m.py:8 (inferred)."
    )


def entry(*body):
    lines = "".join(f"  {line}\n" for line in ("%x = f32[6]{0} parameter(0)", *body))
    return f"HloModule m\n\nENTRY %main (x: f32[6]) -> f32[2,3] {{\n{lines}}}\n"


def test_a_bitcast_leads_back_to_the_reshape_that_it_replaced():
    at = ', metadata={source_file="m.py" source_line=3}'
    texts = [
        entry(f"%{op} = f32[2,3]{{1,0}} {op}(%x){at}", f"ROOT %y = f32[2,3]{{1,0}} negate(%{op})")
        for op in ("reshape", "bitcast")
    ]
    trace = irt.Trace.from_snapshots(zip(("input", "decomposer"), texts, strict=True))
    assert " reshape(" in trace.history(1, line=5)[0].text


def test_a_fusion_whose_root_is_a_bitcast_leads_to_what_lies_under_it():
    step = trace_of("medley").step("buffer-assignment")
    names = re.findall(r"%(?:\w+_)?[a-z]+_bitcast_fusion[.\d]* = ", step.after.text)
    assert names
    for name in names:
        events = events_of("medley", name)
        source = events[[each.kind for each in events].index("fused") - 1]
        assert " bitcast(" not in source.text


def test_a_copy_without_a_line_has_that_of_what_it_copies():
    at = ', metadata={source_file="m.py" source_line=3}'
    text = entry("%exp = f32[6]{0} exponential(%x)" + at, "ROOT %copy = f32[6]{0} copy(%exp)")
    trace = irt.Trace.from_snapshots([("input", text), ("same", text)])
    assert [(each.line, each.inferred) for each in trace.locations(1, line=6)] == [(3, True)]
