"""One dense layer, printed after every pass."""

import json
import re
import tarfile
from functools import cache
from itertools import groupby

import ir_trace_widget as irt
from tests.corpus import corpus, line_of
from tests.reading import SAMPLES, read, read_data

SAMPLE = SAMPLES / "iree" / "dense.tar.xz"


@cache
def steps():
    return read(SAMPLE).steps


@cache
def dumps():
    with tarfile.open(SAMPLE) as tar:
        log = tar.extractfile("a/passes.log").read().decode()
    return re.split(r"(?=// -----// IR Dump )", log)[1:]


def as_printed(listed):
    """Each pass after those that it ran."""
    ordered, running = [], []
    for step in listed:
        while running and running[-1].depth >= step.depth:
            ordered.append(running.pop())
        running.append(step)
    return ordered + running[::-1]


def phases(listed):
    return [phase for phase, _ in groupby(step.phase for step in listed)]


def test_names_nesting_and_changes_are_those_of_a_log_with_befores():
    expected, printed = json.loads(corpus("iree/a.expected.json").read_text()), as_printed(steps())
    assert [step.name for step in printed] == [each.split("::")[-1] for each in expected["passes"]]
    assert [step.depth for step in printed] == expected["depths"]
    changed = {at for at, step in enumerate(printed) if step.compared[0] != step.compared[1]}
    unknown = {at for at, step in enumerate(printed) if step.missing}
    assert (changed, unknown) == (set(expected["changed_positions"]) - unknown, {0, 42, 488})


def test_a_log_of_only_the_changes_has_the_same_nesting_and_phases():
    changed = json.loads(corpus("iree/a.expected.json").read_text())["changed_positions"]
    whole = as_printed(steps())
    listed = as_printed(read_data("".join(dumps()[at] for at in changed)).steps)
    assert [(step.name, step.depth) for step in listed] == [
        (whole[at].name, whole[at].depth) for at in changed
    ]
    for step, at in zip(listed, changed, strict=True):
        assert whole[at].phase in step.phase.split(" or ")
    assert [phase for phase in phases(listed) if " or " in phase] == ["stream or HAL"]


def test_a_phase_starts_where_compile_to_ends_the_one_before():
    firsts = {phase: next(own).name for phase, own in groupby(steps(), lambda step: step.phase)}
    assert [firsts[phase] for phase in ("dispatch creation", "flow", "stream", "VM")] == [
        "VerifyMaterializedLayoutTargetPass",
        "VerifyInputLegalityPass",
        "VerifyInitializationOrderPass",
        "InlinerPass",
    ]


def test_phases_come_in_order_with_a_dispatch_as_one():
    assert phases(steps()) == [
        *("input", "ABI", "preprocessing", "global optimisation", "dispatch creation", "flow"),
        *("stream", "HAL", "code generation: main_dispatch_0", "HAL", "VM"),
    ]


def test_the_dot_becomes_a_matmul_and_then_a_contraction():
    trace = irt.load(SAMPLE)
    step = trace.step("GenericVectorizationPass")
    events = list(trace.history(step, line_of(step.after, "vector.contract")))
    firsts = [
        next(event.step.name for event in events if text in event.text)
        for text in ("stablehlo.dot_general", "linalg.matmul", "vector.contract")
    ]
    assert events[0].kind == "input"
    assert firsts[1:] == ["ConvertStableHloToIreeInputDialects", "GenericVectorizationPass"]
    # The inliner copies it and deletes the original.
    assert [each.step.name for each in trace.find("linalg.matmul").changes] == firsts[1:]


def test_the_inputs_dot_leads_on_to_the_contraction_and_not_to_its_write():
    trace = irt.load(SAMPLE)
    first = trace.steps[0]
    events = trace.history(first, line_of(first.before, "dot_general"), side="before")
    (event,) = [each for each in events if each.step.name == "GenericVectorizationPass"]
    assert (event.kind, event.inferred) == ("converted", True)
    assert "= vector.contract" in event.text


def test_a_pass_starts_from_the_text_ahead_of_those_that_it_ran():
    lowering = next(step for step in steps() if step.name == "LLVMCPULowerExecutableTargetPass")
    first = steps()[lowering.number]
    assert (first.depth, first.before) == (lowering.depth + 1, lowering.before)
    assert "linalg.matmul" in lowering.before.text
    assert "linalg.matmul" not in lowering.after.text


def test_what_a_pass_does_between_its_contents_is_not_theirs():
    conversion = next(step for step in steps() if step.name == "ConvertToLLVMPass")
    assert "func.func" in conversion.before.text
    assert "llvm.func" in conversion.after.text
    assert steps()[conversion.number].missing == "before"
    assert as_printed(steps())[42].notes[0].startswith("InlinerPass changed this text")


def test_dispatches_that_threads_mixed_are_put_apart():
    def twin(dump):
        return dump.replace("main_dispatch_0", "main_dispatch_1")

    executable = re.search(r"^  hal\.executable .*?^  \}\n", dumps()[372], re.DOTALL | re.MULTILINE)
    module = dumps()[372].replace(executable[0], executable[0] + twin(executable[0]))
    mixed = [each for dump in dumps()[373:498] for each in (dump, twin(dump))]
    listed = read_data(module + "".join(mixed)).steps[1:]
    assert phases(listed) == [f"code generation: main_dispatch_{number}" for number in (0, 1)]
    alone = [step for step in steps() if step.phase.startswith("code generation")]
    shape = [(step.name, step.depth, step.compared[0] == step.compared[1]) for step in alone]
    assert [(at.name, at.depth, at.compared[0] == at.compared[1]) for at in listed] == shape * 2


def test_compiles_in_turn_and_the_one_for_constants_are_programs():
    jit = next(at for at, dump in enumerate(dumps()) if "After JitGlobalsPass" in dump)
    nested = [*dumps()[:jit], *dumps()[33:60], *dumps()[jit:200]]
    listed = read_data("".join(nested + dumps()[:50])).steps
    assert [(name, len(list(own))) for name, own in groupby(step.program for step in listed)] == [
        ("jit_dense", 200),
        ("jit_dense: constant evaluation", 27),
        ("jit_dense (3)", 50),
    ]


def test_a_selection_of_passes_is_not_credited_with_the_others():
    chosen = [
        dump for dump in dumps() if re.search("After (OutlineDispatchR|ConvertToStream)", dump)
    ]
    assert [step.shared for step in read_data("".join(chosen)).steps] == [False, True]


def test_packed_constants_on_several_lines_are_no_change():
    constant = "#util.composite<8xi8, [\n    dense<1> : tensor<2xi32>,\n]>"
    log = (
        f"// -----// IR Dump After PackPass: iree-pack //----- //\n#c = {constant}\n"
        "module {\n  util.func @f() {\n    a.use #c\n  }\n}\n\n"
        "// -----// IR Dump After CSEPass: cse //----- //\n"
        f"util.func @f() {{\n  a.use {constant}\n}}\n\n"
    )
    step = read_data(log).steps[1]
    assert (step.missing, step.before) == (None, step.after)


def test_the_mlir_reader_still_takes_the_log():
    listed = read_data("".join(dumps()[:50]), "mlir").steps
    assert (len(listed), {(step.depth, step.phase) for step in listed}) == (50, {(0, "")})


def test_operations_are_followed_into_linalg_past_constants_that_it_takes_in():
    def generic(result, inputs, output, opcode):
        return (
            f"  {output} = tensor.empty() : tensor<4xf32>\n"
            f"  {result} = linalg.generic ins({inputs} : tensor<4xf32>) outs({output} : T) {{\n"
            f"  ^bb0(%in: f32, %out: f32):\n    %9 = {opcode} : f32\n    linalg.yield %9 : f32\n"
            "  } -> tensor<4xf32>\n"
        )

    head, tail = "func.func @f(%x: tensor<4xf32>) {\n", "  return %3 : tensor<4xf32>\n}\n"
    before = (
        "  %a = stablehlo.constant dense<2.0> : tensor<4xf32>\n"
        "  %b = stablehlo.constant dense<7.0> : tensor<4xf32>\n"
        "  %1 = stablehlo.tanh %x : tensor<4xf32>\n  %3 = stablehlo.add %b, %1 : tensor<4xf32>\n"
    )
    after = (
        "  %b = arith.constant 7.0 : f32\n"
        + generic("%1", "%x", "%0", "math.tanh %in")
        + generic("%3", "%1", "%2", "arith.addf %b, %in")
    )
    diff = irt.diff(head + before + tail, head + after + tail, language="mlir")
    images = {pair.before[0]: pair.after[0] for pair in diff.pairs if pair.before and pair.after}
    assert [images.get(line) for line in (2, 3, 4, 5)] == [None, 2, 4, 10]
