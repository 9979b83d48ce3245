import re
from dataclasses import replace

import pytest

from ir_trace_widget.model.errors import TraceError
from ir_trace_widget.parser import Parser
from tests.reading import SAMPLES, mlir_log, read_data, read_log

MODULE = "module {\n  func.func @f() {\n    return\n  }\n}\n"


def banner(title):
    return f"// -----// IR Dump {title} //----- //\n"


def test_a_log_of_befores_and_afters_has_a_step_for_each_run():
    steps = read_data(mlir_log("both")).steps
    assert [(step.name, step.scope, step.before != step.after) for step in steps] == [
        ("StripDebugInfo", "", False),
        ("CSE", "twice", True),
        ("Canonicalizer", "twice", True),
        ("CSE", "scale", True),
        ("Canonicalizer", "scale", False),
        ("LowerAffinePass", "", False),
        ("ConvertLinalgToLoopsPass", "twice", False),
        ("ConvertLinalgToLoopsPass", "scale", True),
        ("SymbolDCE", "", True),
    ]
    assert [step.number for step in steps] == list(range(1, 10))
    assert not any(step.missing or step.notes or step.warnings for step in steps)
    assert steps[0].after.lines[0] == "#map = affine_map<(d0) -> (d0)>"
    assert steps[0].after.lines[-1] == "}"


@pytest.mark.parametrize(
    ("line", "name", "status"),
    [
        ("// -----// IR Dump After CSE (cse) //----- //", "CSE", "ok"),
        ("// -----// IR Dump After CSE //----- //", "CSE", "ok"),
        ("// -----// IR Dump After CSE Failed (cse) //----- //", "CSE", "failed"),
        ("// -----// IR Dump After CSE Failed: cse //----- //", "CSE", "failed"),
        ("// -----// IR Dump After Fix: fix{pipeline=func.func(cse)} //----- //", "Fix", "ok"),
        ("// -----// IR Dump After (anonymous namespace)::My () //----- //", "My", "ok"),
        ("// *** IR Dump After CSE ***", "CSE", "ok"),
        ("// *** IR Dump After CSE Failed ***", "CSE", "failed"),
        ("[3/9] Building// -----// IR Dump After CSE (cse) //----- //", "CSE", "ok"),
    ],
)
def test_banners_of_every_age(line, name, status):
    (step,) = read_data(f"{line}\n{MODULE}").steps
    assert (step.name, step.status) == (name, status)
    assert step.after.text == MODULE


@pytest.mark.parametrize(
    "line",
    [
        banner("After CSE (cse) ('func.func' operation: @f)"),
        banner("After CSE: cse{a=1} ('func.func' operation: @f)"),
        "// *** IR Dump After CSE *** ('func.func' operation: @f)\n",
    ],
)
def test_module_scope_names_the_function(line):
    (step,) = read_data(line + MODULE).steps
    assert (step.name, step.scope) == ("CSE", "f")


def test_scopes_are_the_parsers_keys_where_functions_share_a_name():
    steps = read_data(mlir_log("namesakes-module-scope")).steps
    assert [step.scope for step in steps if step.scope] == [
        *["left.kernel"] * 2,
        *["right.kernel"] * 2,
    ]
    assert all(step.scope in Parser().module(step.after).functions for step in steps if step.scope)


def test_a_side_that_the_log_does_not_hold_is_missing():
    first, last = (
        read_data(mlir_log("after-threaded")).steps[0],
        read_data(mlir_log("before")).steps[-1],
    )
    assert (first.missing, first.before.lines) == ("before", ())
    assert "--mlir-print-ir-before-all" in first.notes[0]
    assert (last.missing, last.after.lines) == ("after", ())
    assert "--mlir-print-ir-after-all" in last.notes[0]


def test_passes_come_before_the_passes_they_ran():
    steps = read_data(mlir_log("nested")).steps
    assert [(step.name, step.depth) for step in steps] == [
        ("Tidy", 0),
        *[("CSE", 1), ("Canonicalizer", 1)] * 4,
        ("SymbolDCE", 0),
    ]
    assert steps[0].after == steps[-1].before != steps[0].before


def test_a_pass_on_another_thread_is_not_nested():
    def dump(title, name):
        return f"{banner(title)}func.func @{name}() {{\n  return\n}}\n\n"

    log = (
        dump("Before A", "f") + dump("Before B", "g") + dump("After B", "g") + dump("After A", "f")
    )
    assert [(step.name, step.depth) for step in read_data(log).steps] == [("A", 0), ("B", 0)]


def test_threads_that_print_banner_and_ir_apart():
    f, g = (f"func.func @{name}() {{\n  return\n}}\n\n" for name in "fg")
    before, after = banner("Before A"), banner("After A")
    steps = read_data(before + before + f + after + f + g + after + g).steps
    assert [(step.scope, step.before == step.after, step.warnings) for step in steps] == [
        ("g", True, ()),
        ("f", True, ()),
    ]


def test_a_failed_pass_has_its_error():
    *others, step = read_data(mlir_log("failed")).steps
    assert step.status == "failed"
    assert step.error == (
        "input.mlir:2:1: error: could not find a nested named sequence with name: __transform_main"
    )
    (warning,) = step.warnings
    assert warning.startswith(step.error + "\nmodule @net {\n^\ninput.mlir:2:1: note: see current")
    assert warning.endswith("}) : () -> ()")
    assert all(each.status == "ok" and not each.warnings for each in others)


def test_an_error_that_threads_held_back_goes_to_the_failed_pass():
    log = (
        f"{banner('After A Failed')}{MODULE}\n{banner('After B')}{MODULE}\nx.mlir:1:1: error: no\n"
    )
    assert [step.error for step in read_data(log).steps] == ["x.mlir:1:1: error: no", ""]


def test_threads_that_fail_together_share_their_errors():
    errors = "x.mlir:1:1: error: one\nx.mlir:9:1: error: two"
    log = f"{banner('After A Failed')}{MODULE}\n" * 2 + errors
    assert [step.error for step in read_data(log).steps] == [errors, errors]


def test_diagnostics_belong_to_the_pass_that_was_running():
    remark = "x.mlir:1:1: remark: look\nmodule {\n^"
    afters = f"{banner('After A')}{MODULE}\n{remark}\n{banner('After B')}{MODULE}"
    befores = f"{banner('Before A')}{MODULE}\n{remark}\n{banner('Before B')}{MODULE}"
    assert [step.warnings for step in read_data(afters).steps] == [(), (remark,)]
    assert [step.warnings for step in read_data(befores).steps] == [(remark,), ()]


@pytest.mark.parametrize("last_words", ["LLVM ERROR: out of luck", "x.mlir:1:1: error: no"])
def test_a_log_of_befores_ends_at_the_pass_that_failed(last_words):
    step = read_data(mlir_log("before") + last_words + "\n").steps[-1]
    assert (step.status, step.error) == ("failed", last_words)


def test_times_are_given_only_where_a_row_stands_for_one_step():
    log = mlir_log("after-change-timing")
    seconds = {step.name: step.seconds for step in read_data(log).steps}
    assert seconds["SymbolDCE"] == float(re.search(r"([\d.]+) \(.*\)  SymbolDCE", log)[1])
    assert seconds["CSE"] is None


def test_passes_that_changed_nothing_have_no_after_under_after_change():
    steps = read_data(mlir_log("after-change-timing")).steps
    assert [replace(step, seconds=None, inferred=()) for step in steps] == list(
        read_data(mlir_log("both")).steps
    )


def test_the_tools_own_output_is_no_part_of_the_last_dump():
    log = mlir_log("both")
    assert read_data(log + "#map = affine_map<(d0) -> (d0)>\n" + MODULE) == read_data(log)


def test_resources_and_trailing_aliases_belong_to_their_dump():
    text = MODULE + '#loc = loc("a":1:1)\n\n{-#\n  dialect_resources: {\n  }\n#-}\n'
    (step,) = read_data(banner("After A") + text + "\n\n").steps
    assert (step.after.text, step.warnings) == (text, ())


def test_every_cut_inside_a_dump_or_a_banner_is_warned_of():
    log = mlir_log("after-threaded")
    start = log.rindex("// -----// IR Dump After ConvertLinalg")
    for stop in range(start + 1, len(log.rstrip())):
        if not log[:stop].rstrip("\n").endswith("\n}"):
            *earlier, last = read_data(log[:stop]).steps
            assert "cut off" in last.warnings[-1], log[:stop][-80:]
            assert not any(step.warnings for step in earlier)


def test_banners_with_no_ir_say_what_to_do():
    with pytest.raises(TraceError, match=r"dump.log:2: no IR follows.*print-ir-after-all"):
        read_data("ninja\n" + banner("After A"))


def test_llvms_dumps_in_the_same_log_are_pointed_out():
    log = (
        mlir_log("both")
        + "; *** IR Dump After SROAPass on f ***\ndefine void @f() {\n  ret void\n}\n"
    )
    assert "reader 'llvm'" in read_data(log).notes[0]
    assert [step.name for step in read_data(log, reader="llvm").steps] == ["SROAPass"]


def test_the_input_completes_a_log_of_afters():
    initial = (SAMPLES / "mlir" / "input.mlir").read_text()
    steps = read_log(mlir_log("failed"), "cell", initial=initial).steps
    assert not any(step.missing for step in steps)
    assert steps[0].before.lines[:2] == (
        "func.func private @twice(%x: f32) -> f32 {",
        "  %a = arith.addf %x, %x : f32",
    )
    assert "[affine_map<(i) -> (i)>]" in steps[1].before.text
    assert all("as it was given" in step.notes[0] for step in steps)


def test_input_without_a_module_gets_one():
    initial = "// A comment.\nfunc.func @f()\n{\nreturn // Another.\n    }\n"
    (step,) = read_log(banner("After A") + MODULE, "cell", initial=initial).steps
    assert step.before.text == MODULE
