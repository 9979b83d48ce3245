"""Short logs of the real tools, printed in every way, that differ and that do not."""

import subprocess
from functools import cache
from itertools import combinations, product

import pytest

import ir_trace_widget as irt
from ir_trace_widget.api.loading import load_entries
from ir_trace_widget.readers.entries import text_entry
from tests.corpus import program

LLVM = """@table = constant [2 x i32] [i32 3, i32 1]
declare void @sink(i32) nounwind
define i32 @get(i64 %i) {
  %slot = alloca i64
  store i64 %i, ptr %slot
  %k = load i64, ptr %slot
  %j = add i64 %k, 0
  %p = getelementptr i32, ptr @table, i64 %j
  %v = load i32, ptr %p, !range !0
  ret i32 %v
}
define void @spin(i32 %n) nounwind {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %fixed = mul i32 %n, 7
  %same = add i32 %fixed, 0
  call void @sink(i32 %same) cold
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done, !prof !1
done:
  ret void
}
define i32 @idle(i32 %x) {
  %y = xor i32 %x, 5
  ret i32 %y
}
!0 = !{i32 0, i32 9}
!1 = !{!"branch_weights", i32 99, i32 1}
"""
MLIR = """memref.global constant @table : memref<2xi32> = dense<[3, 1]>
func.func @get(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %a = arith.muli %x, %x : i32
  %b = arith.muli %x, %x : i32
  %j = arith.addi %a, %zero : i32
  %v = arith.subi %j, %b overflow<nsw> : i32
  %w = arith.ori %v, %a : i32
  return %w : i32
}
func.func @spin(%n: index) -> index {
  %a = affine.apply affine_map<(d0) -> (d0 * 7)>(%n)
  %b = affine.apply affine_map<(d0) -> (d0 * 7)>(%n)
  %zero = arith.constant 0 : index
  %c = arith.addi %a, %zero : index
  %d = arith.muli %c, %b : index
  return %d : index
}
func.func @idle(%x: i32) -> i32 {
  %five = arith.constant 5 : i32
  %y = arith.xori %x, %five : i32
  return %y : i32
}
"""
SCOPE = "--mlir-print-ir-module-scope --mlir-disable-threading"
STYLES = {
    "opt": {
        "both": "-print-before-all -print-after-all",
        "after": "-print-after-all",
        "before": "-print-before-all",
        "changed": "-print-changed",
        "quiet": "-print-changed=quiet",
        "after, module": "-print-after-all -print-module-scope",
        "changed, module": "-print-changed -print-module-scope",
    },
    "mlir-opt": {
        "both": "--mlir-print-ir-before-all --mlir-print-ir-after-all",
        "after": "--mlir-print-ir-after-all",
        "before": "--mlir-print-ir-before-all",
        "changed": "--mlir-print-ir-after-all --mlir-print-ir-after-change",
        "local": "--mlir-print-ir-after-all --mlir-print-local-scope --mlir-print-debuginfo",
        "after, module": f"--mlir-print-ir-after-all {SCOPE}",
        "both, module": f"--mlir-print-ir-before-all --mlir-print-ir-after-all {SCOPE}",
    },
}
PIPELINES = {
    "functions": ("opt", "function(sroa,loop-mssa(licm),instcombine,dce)"),
    "mixed": ("opt", "globaldce,function(sroa,instcombine),inferattrs,function(dce)"),
    "nested": ("mlir-opt", "builtin.module(func.func(cse,canonicalize,cse))"),
    "module": ("mlir-opt", "builtin.module(cse,canonicalize,cse)"),
    "both": ("mlir-opt", "builtin.module(func.func(cse),canonicalize,func.func(cse))"),
}
EDITS = {
    "opt": {
        "constant": ("%n, 7", "%n, 11"),
        "idle function": ("%x, 5", "%x, 6"),
        "global": ("i32 3, i32 1]", "i32 3, i32 2]"),
        "metadata": ("i32 0, i32 9", "i32 0, i32 8"),
        "attribute": ("%same) cold", "%same) hot"),
        "extra function": ("!0 = ", "define void @more() {\n  ret void\n}\n!0 = "),
    },
    "mlir-opt": {
        "constant": ("d0 * 7", "d0 * 11"),
        "idle function": ("constant 5", "constant 6"),
        "global": ("[3, 1]", "[3, 2]"),
        "extra function": ("func.func @idle", "func.func @more() {\n  return\n}\nfunc.func @idle"),
    },
}


@cache
def run(pipeline, style, edit=None, passes=None):
    tool, own = PIPELINES[pipeline]
    source = LLVM if tool == "opt" else MLIR
    flag = "-disable-output -passes" if tool == "opt" else "--pass-pipeline"
    command = [program(f"{tool}-22"), *f"{flag}={passes or own} {STYLES[tool][style]}".split()]
    text = source.replace(*EDITS[tool][edit]) if edit else source
    log = subprocess.run(command, input=text, capture_output=True, text=True, check=True).stderr
    return load_entries([text_entry("passes.log", log)], None), sorted(log.splitlines())


def alike():
    return [(name, style) for name, (tool, _) in PIPELINES.items() for style in STYLES[tool]]


def is_printed(pipeline, style, edit):
    """In sorted lines, since threads print in any order."""
    return run(pipeline, style, edit)[1] != run(pipeline, style)[1]


@pytest.mark.parametrize(("pipeline", "style"), alike())
def test_an_edit_is_found_if_it_is_printed_and_else_the_verdict_says_what_is_not(pipeline, style):
    for edit in EDITS[PIPELINES[pipeline][0]]:
        comparison = irt.compare(run(pipeline, style)[0], run(pipeline, style, edit)[0])
        assert bool(comparison.first_divergence) == is_printed(pipeline, style, edit), edit
        assert comparison.first_divergence or "Not compared: " in repr(comparison)
        assert "end the same." not in repr(comparison)


@pytest.mark.parametrize(
    "pipelines", [("functions",), ("mixed",), ("nested", "module", "both")], ids="-".join
)
def test_one_compile_never_diverges_however_it_is_printed_or_nested(pipelines):
    ways = [way for way in alike() if way[0] in pipelines]
    alarms = {
        frozenset((one[1], other[1])): repr(comparison)
        for one, other in product(ways, repeat=2)
        if (comparison := irt.compare(run(*one)[0], run(*other)[0])).first_divergence
    }
    # Neither of these two shows that a pass may be idle, so an idle function looks like a new one.
    assert "has that function" in alarms.pop(frozenset(("before", "changed")), "has that function")
    assert alarms == {}


@pytest.mark.parametrize(
    ("pipeline", "passes", "name"),
    [
        (
            "functions",
            "function(sroa,instsimplify,loop-mssa(licm),instcombine,dce)",
            "InstSimplifyPass",
        ),
        (
            "nested",
            "builtin.module(cse,func.func(lower-affine),canonicalize,cse)",
            "LowerAffinePass",
        ),
    ],
)
@pytest.mark.parametrize("style", ["both", "after", "before", "changed", "after, module"])
def test_an_added_pass_is_named(pipeline, passes, name, style):
    runs = run(pipeline, style)[0], run(pipeline, style, passes=passes)[0]
    for comparison in (irt.compare(*runs), irt.compare(*runs[::-1])):
        assert comparison.first_divergence.name == name


def test_a_module_pass_stands_beside_its_run_on_each_function():
    comparison = irt.compare(run("module", "both")[0], run("nested", "both, module")[0])
    rows = [(step.a.number, step.name, step.scope) for step in comparison.steps[1:4]]
    assert rows == [(1, "CSE", name) for name in ("get", "spin", "idle")]
    assert all(step.a and step.b for step in comparison.steps[1:])
    assert (comparison.first_divergence, comparison.uncompared) == (None, ())
    assert len({step.number for step in comparison.steps}) == len(comparison.steps)


def test_a_start_that_no_pass_shows_is_searched_and_saved(tmp_path):
    trace = run("functions", "changed")[0]
    assert "@table = : 1 at the start, 1 at the end" in str(trace.find("@table = "))
    page = trace.save(tmp_path / "page.html", graphs=False)
    other = run("functions", "changed", "global")[0]
    assert irt.compare(page, other).first_divergence.name == "(input)"


def printed_by(tool, source, flags):
    command = [program(tool), *flags.split(), "-o", "/dev/null"]
    log = subprocess.run(command, input=source, capture_output=True, text=True, check=True).stderr
    return load_entries([text_entry("passes.log", log)], None)


SPILLING = """int g(int);
int f(int *p, int n, int k) {
  int s = 0;
#pragma clang loop vectorize(disable) unroll(disable)
  for (int i = 0; i < n; i++) s += p[i * k] > 3 ? g(s) : p[i] * k;
  return s + n * k;
}
long h(long a, long b) { return a / b; }
"""
PRINTINGS = [
    "-print-changed",
    "-print-changed=quiet",
    "-print-after-all",
    "-print-before-all",
    "-print-before-all -print-after-all",
    "-print-changed -print-module-scope",
    "-print-after-all -print-module-scope",
]


@cache
def generated(flags):
    options = "".join(f" -mllvm {each}" for each in flags.split())
    return printed_by("clang-22", SPILLING, f"-O2 -c -xc -{options}")


@pytest.mark.parametrize(("one", "other"), list(combinations(PRINTINGS, 2)))
def test_one_compile_never_diverges_from_itself_in_code_generation(one, other):
    comparison = irt.compare(generated(one), generated(other))
    assert comparison.is_conclusive
    assert comparison.first_divergence is None


@pytest.mark.parametrize("printing", PRINTINGS[:4])
@pytest.mark.parametrize(
    ("flag", "name"),
    [
        ("-join-liveintervals=false", "(register-coalescer)"),
        ("-enable-misched=false", "(machine-scheduler)"),
    ],
)
def test_a_divergence_beside_an_unlisted_analysis_is_found_at_its_pass(printing, flag, name):
    comparison = irt.compare(generated(printing), generated(f"-print-after-all {flag}"))
    assert comparison.first_divergence.name.endswith(name)


def test_a_pass_on_all_machine_code_that_one_log_leaves_out_is_no_other_program():
    flags = "-O2 -mtriple=aarch64 -print-"
    logs = [printed_by("llc-22", LLVM, flags + each) for each in ("changed", "after-all")]
    assert any("Outliner" in step.name for step in logs[1].steps)
    assert irt.compare(*logs).first_divergence is None


def test_instruction_selection_is_not_blamed_for_the_unlisted_passes_ahead_of_it():
    comparison = irt.compare(generated("-print-changed"), generated("-print-changed -disable-lsr"))
    assert "(x86-isel) on f, or at a pass ahead of it" in repr(comparison)


def test_a_flag_that_a_loop_pass_drops_outside_its_loop_is_not_the_next_passes_work():
    source = """
target datalayout = "n8:16:32:64"
define i32 @f(ptr %p, i32 %n) {
entry:
  %last = add nsw i32 %n, -1
  %any = icmp sgt i32 %n, 1
  br i1 %any, label %ahead, label %end
ahead:
  br label %loop
loop:
  %i = phi i32 [0, %ahead], [%next, %loop]
  %wide = zext nneg i32 %i to i64
  %at = getelementptr i32, ptr %p, i64 %wide
  store i32 0, ptr %at
  %next = add nuw nsw i32 %i, 1
  %more = icmp slt i32 %next, %last
  br i1 %more, label %loop, label %exit
exit:
  %count = phi i32 [%next, %loop]
  br label %end
end:
  %result = phi i32 [0, %entry], [%count, %exit]
  ret i32 %result
}
"""
    trace = printed_by("opt-22", source, "-passes=sroa,loop(indvars),sroa -print-after-all")
    step = [each for each in trace.steps if each.name == "SROAPass"][-1]
    assert "add nsw i32 %n" in step.before.text
    assert "add nsw i32 %n" not in step.after.text
    assert any("also shows the changes of IndVarSimplifyPass" in note for note in step.notes)
