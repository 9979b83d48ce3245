import json
import re

import pytest

import ir_trace_widget as irt
from ir_trace_widget.report.stored import unpack
from tests.corpus import corpus, line_of, program, transformer
from tests.source.programs import MATMUL, SCRIPT, lines_with, located, sample


@pytest.mark.parametrize("compiler", ["triton", "xla", "torch", "gcc"])
def test_the_source_lines_of_the_corpus(compiler):
    """Numba's are not in its log, so numba_cases.py checks them in a capture."""
    origins = json.loads(corpus(f"{compiler}/a.expected.json").read_text())["origins"]
    trace = irt.load(corpus(f"{compiler}/a.tar.xz"))
    for origin in [each for each in origins if each["source_line"]]:
        step, side, line = next(
            (step, side, line)
            for step in trace.steps
            for side in ("before", "after")
            for line in lines_with(getattr(step, side), origin["text"])
            if "=" in getattr(step, side).lines[line - 1]
        )
        own = trace.locations(step, line, side)[0]
        assert (own.line, own.inferred) == (origin["source_line"], False), origin
        assert line in trace.lines_from(step, own.file.rpartition("/")[2], own.line, side)


def test_llvm_names_the_call_that_a_statement_was_inlined_at():
    trace = sample("source/module-scope.log.xz")
    step = next(each for each in trace.steps if each.name == "LoopVectorizePass" and each.changed)
    frames = trace.locations(step, line_of(step.after, "fcmp olt <4 x float>"))
    assert frames == [("/src/kernels.c", 1, 68), ("/src/kernels.c", 4, 38)]
    assert not frames[0].inferred
    first = trace.steps[0].before
    for text in ("switch i32", "i32 7, label"):
        assert trace.locations(1, line_of(first, text), "before") == [("/src/kernels.c", 7, 3)]


def test_a_function_that_is_printed_alone_inherits_what_its_module_said():
    trace = sample("source/after-all.log.xz")
    step = next(each for each in trace.steps if each.name == "LoopVectorizePass" and each.changed)
    frames = trace.locations(step, line := line_of(step.after, "fcmp olt <4 x float>"))
    assert frames == [("/src/kernels.c", 1, 68), ("/src/kernels.c", 4, 38)]
    assert frames[0].inferred
    assert line in trace.lines_from(step, "kernels.c", 4)
    assert trace.lines_from(step, "kernels.c", 4, inferred=False) == []


def test_machine_code_is_found_by_either_name_of_its_file():
    trace = sample("source/after-all.log.xz")
    last = trace.steps[-1]
    line = line_of(last.after, "SHL32ri")
    assert trace.locations(last, line) == [("kernels.c", 11, 21)]
    assert line in trace.lines_from(last, "/src/kernels.c", 11)
    assert line in trace.lines_from(last, "/elsewhere/src/kernels.c", 11)


def test_line_18_of_the_matmul_is_found_in_every_language():
    trace = sample(MATMUL)
    for step, text in [
        (1, "tt.dot "),
        ("Translate to LLVM IR", "mma.sync"),
        ("Emit PTX", "mma.sync"),
    ]:
        lines = lines_with(trace.step(step).after, text)
        assert lines
        assert set(lines) <= set(trace.lines_from(step, "a.py", 18))
        assert not set(lines) & set(trace.lines_from(step, "a.py", 17))


def test_a_span_is_no_part_of_its_statement():
    bare = re.sub("  # @ .*", "", SCRIPT)
    trace = irt.Trace.from_snapshots([("input", SCRIPT), ("strip", bare)])
    assert trace.diff(1).changes == {"debug"}
    assert trace.locations(1, 4, "before") == [("/src/my model.py", 10, 9)]
    assert [(at.line, at.inferred) for at in trace.locations(1, 3)] == [(9, True)]
    assert "# @" not in trace.graph(1, side="before").to_dot()
    assert "operation" in irt.diff(SCRIPT, SCRIPT.replace("2.0", "3.0")).changes


def test_numbas_log_tells_the_lines_of_some_variables_and_no_others():
    """It names lines only as `Var(name, FILE:LINE)`, for what calls and phis read."""
    trace = irt.load(corpus("numba/a.tar.xz"))
    step = trace.step("reconstruct_ssa")
    assert trace.locations(step, line_of(step.after, "total.1 = ")) == [("a.py", 15, 0)]
    mentions = {
        at for each in trace.steps for at in re.findall(r"\S+ a\.py:1[45]\b", each.after.text)
    }
    assert {at.rpartition("(")[2] for at in mentions} == {"total.1, a.py:15"}
    assert trace.locations(1, line_of(trace.step(1).after, "const(float, -1.0)")) == []


def test_locations_outlive_the_pass_that_strips_them():
    passes = ["strip-debuginfo", "cse"]
    ir = "func.func @f(%x: f32) -> f32 {\n%0 = math.exp %x : f32\nreturn %0 : f32\n}"
    trace = irt.ir_opt(program("mlir-opt-22"), ir, "--mlir-print-debuginfo", passes=passes)
    (found,) = trace.locations(2, line_of(trace.step(2).after, "math.exp"))
    assert (found, found.inferred) == (("<stdin>", 2, 6), True)
    assert trace._store.record.attachments["sources"] == {"<stdin>": ir}


def test_a_dump_with_none_names_the_flag_and_carries_nothing():
    trace = sample("mlir/both.log")
    assert trace.locations(1, 2) == []
    with pytest.raises(ValueError, match="no source locations; print with --mlir-print-debuginfo"):
        trace.lines_from(1, "a.py", 1)
    for each in (trace, transformer()):
        (chunk,) = each._store.payload()["derived"]
        assert "locations" not in dict(unpack(chunk.split()[0], 10**9)["annexes"])


def test_wrong_arguments():
    text = located("/a/util.py:1", "/b/util.py:2")
    trace = irt.Trace.from_snapshots([("input", text), ("pass", text)])
    assert trace.lines_from(1, "b/util.py", 2) == [3]
    with pytest.raises(ValueError, match=r"2 files are named 'util\.py'"):
        trace.lines_from(1, "util.py", 1)
    with pytest.raises(ValueError, match=r"no location names the file 'til\.py'; did you mean"):
        trace.lines_from(1, "til.py", 1)
    with pytest.raises(ValueError, match="count from 1"):
        trace.lines_from(1, "a/util.py", 0)
    with pytest.raises(ValueError, match="has 5 lines, no line 6"):
        trace.locations(1, 6)
