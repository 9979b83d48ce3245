"""Inputs on which a change was once hidden, invented or laid to the wrong pass."""

import re
import subprocess
from itertools import pairwise

import pytest

import ir_trace_widget as irt
from tests.corpus import SAMPLES, corpus, line_of, program, transformer

FAULTS = SAMPLES / "faults"
COSMETIC = {"format", "names", "debug"}
NUMBERS = re.compile(r"[%!#]\d+")
LOOPS = FAULTS / "loop-pass-credited-to-next-pass/passes.log.xz"


def texts(name):
    return [next((FAULTS / name).glob(f"{side}.*")).read_text() for side in ("before", "after")]


def real_changes(before, after, language="llvm"):
    return irt.diff(before, after, language=language).changes - COSMETIC


@pytest.mark.parametrize(
    ("name", "language", "is_real"),
    [
        ("hidden-mlir-operand-taken-for-argument", "mlir", True),
        ("hidden-python-indentation-outside-functions", "python", True),
        ("hidden-indentation-in-undetected-snippet", None, True),
        ("hidden-python-name-with-outside-meaning", "python", True),
        ("llvm-blockaddress-by-spelling", "llvm", True),
        ("false-change-llvm-entry-label", "llvm", False),
        ("false-change-stablehlo-while", "mlir", False),
    ],
)
def test_a_change_is_neither_hidden_nor_invented(name, language, is_real):
    before, after = texts(name)
    assert bool(real_changes(before, after, language)) == is_real
    assert bool(real_changes(after, before, language)) == is_real


@pytest.mark.parametrize("label", ["other", '"a b"', "0"])
def test_a_block_whose_address_is_taken_may_be_renamed(label):
    before, _ = texts("llvm-blockaddress-by-spelling")
    assert not real_changes(before, before.replace("left", label))
    assert real_changes(before, before.replace("@f, %left", "@f, %right"))


def test_naming_the_entry_block_hides_nothing_else():
    before, after = texts("false-change-llvm-entry-label")
    swapped = after.replace("[ %arg, %bb ], [ %i, %bb2 ]", "[ %arg, %bb2 ], [ %i, %bb ]")
    assert real_changes(before, swapped) == {"operands"}


def test_a_renumbered_distinct_attribute_is_no_edit():
    trace = irt.load(FAULTS / "false-change-mlir-distinct-number/passes.log")
    lines = trace.step(1).after.lines
    edited = [at for pair in trace.diff(1).pairs if pair.changes - COSMETIC for at in pair.after]
    assert any("distinct[" in line for line in lines)
    assert [lines[at - 1] for at in edited if not lines[at - 1].startswith("#")] == []


def test_any_operation_that_overwrites_a_live_tile_is_a_conflict():
    text = (FAULTS / "memory-overwrite-by-unlisted-operation/program.py").read_text()
    snapshots = [("input", text), ("AllocateMemoryAddr", text)]
    conflicts = irt.Trace.from_snapshots(snapshots, language="python").memory().conflicts
    assert any("kept" in each.message and "made" in each.message for each in conflicts)


def test_what_a_loop_pass_did_is_its_own_and_counts_once():
    trace, text = irt.load(LOOPS), "icmp ne i64"
    adders = [each.step.name for each in trace.find(text).changes if each.change > 0]
    assert adders == ["IndVarSimplifyPass"]
    later = next(at for at in trace.steps if at.name == "SCCPPass" and text in at.after.text)
    blamed = trace.blame(later)[line_of(later.after, text) - 1]
    assert "IndVarSimplifyPass" in {at.step.name for at in (blamed.made, blamed.changed) if at}


def test_a_deleted_function_is_not_counted_and_its_history_ends():
    trace, text = irt.load(LOOPS), "define internal"
    assert trace.find(text).changes[-1].count == 0
    step = next(at for at in trace.steps if text in at.after.text)
    assert trace.history(step, line_of(step.after, text))[-1].kind == "removed"


def test_no_pass_is_credited_with_renumbered_metadata():
    trace = irt.load(corpus("llvm/print-changed.log"))
    step = next(at for at in reversed(trace.steps) if "!tbaa" in at.after.text)
    marked = [each.line for each in trace.blame(step) if "!tbaa" in each.text]
    assert marked
    for line in marked:
        events = trace.history(step, line).events
        for one, other in pairwise(events):
            if other.kind == "changed" and other.changes - COSMETIC == {"operation"}:
                assert NUMBERS.sub("", one.text) != NUMBERS.sub("", other.text), other


def test_the_count_at_the_start_holds_functions_that_are_printed_later():
    trace = irt.load(corpus("mlir/after-all-threaded.log"))
    assert "8 at the start" in str(trace.find("linalg.generic"))


def test_a_range_holds_the_passes_on_every_function():
    trace = irt.load(corpus("mlir/after-all-threaded.log"))
    assert "+12 affine.for" in trace.diff(8, 14, function="block0").account
    assert "+12 scf.for" in trace.diff(8, 14, function="block1").account


def test_a_range_may_start_and_end_on_a_loop_pass():
    trace = irt.load(corpus("llvm/print-changed.log"))
    first, last = trace.step(124), trace.step(132)
    assert (first.name, last.name) == ("LoopRotatePass", "IndVarSimplifyPass")
    added = trace.diff(first, last).unified(context=1000)
    assert "define " in added
    assert "+" in {line[0] for line in added.splitlines() if "phi i64" in line or "icmp" in line}


def test_passes_that_were_not_printed_are_not_laid_to_the_one_that_was(tmp_path):
    flags = ["--cse", "--canonicalize", "--cse", "--mlir-print-ir-after=cse"]
    source = "func.func @f(%x: i32) -> i32 {\n%0 = arith.constant 0 : i32\n"
    source += "%1 = arith.addi %x, %0 : i32\nreturn %1 : i32\n}"
    command = [program("mlir-opt-22"), *flags]
    done = subprocess.run(command, input=source, capture_output=True, text=True, check=True)
    (tmp_path / "log").write_text(done.stderr)
    trace = irt.load(tmp_path / "log")
    (count,) = trace.find("arith.addi").changes
    assert (count.change, count.between) == (0, -1)
    assert "may include the work of others" in " ".join(count.step.notes)


def test_tritons_dot_comes_from_its_dot_through_the_pipeliner():
    trace = irt.load(corpus("triton/a.tar.xz"))
    step = trace.step("TritonGPUPipeline")
    events = trace.history(step, line_of(step.after, "= tt.dot ")).events
    earlier = [each for each in events if each.step.number <= step.number]
    assert earlier[0].kind == "input"
    assert all("= tt.dot " in each.text for each in earlier)


def test_moved_lines_are_counted_apart():
    assert transformer().diff(9).counts() == (58, 22, 102, 0)
