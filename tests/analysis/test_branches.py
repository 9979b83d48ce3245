"""Branches and returns look all alike. What real passes make of them, and where that leads back."""

import re
import subprocess

import pytest

import ir_trace_widget as irt
from tests.corpus import line_of, program

NESTED = """define void @f(i32 %a, i32 %b) {
entry:
  %first = icmp sgt i32 %a, 0
  br i1 %first, label %inner, label %end
inner:
  %second = icmp sgt i32 %b, 7
  br i1 %second, label %both, label %end
both:
  call void @g(i32 1)
  br label %end
end:
  ret void
}
declare void @g(i32)
"""
CHAIN = """define void @f(i32 %a, i32 %b) {
entry:
  switch i32 %b, label %tests [ i32 1, label %one
                                i32 9, label %end ]
tests:
  call void @g(i32 0)
  %is3 = icmp eq i32 %a, 3
  br i1 %is3, label %one, label %next
next:
  %is50 = icmp eq i32 %a, 50
  br i1 %is50, label %two, label %end
one:
  call void @g(i32 1)
  br label %end
two:
  call void @h()
  br label %end
end:
  ret void
}
declare void @g(i32)
declare void @h()
"""
CALLS = """define i32 @twice(i32 %x) {
  %y = shl i32 %x, 1
  ret i32 %y
}
define i32 @f(i32 %a) {
  %b = xor i32 %a, 5
  %c = call i32 @twice(i32 %b)
  ret i32 %c
}
"""


def after(text, passes):
    """With numbers for names, as clang prints them."""
    stages = []
    for each in ("strip", f"strip,{passes}"):
        command = [program("opt-22"), "-S", f"-passes={each}"]
        done = subprocess.run(command, input=text, capture_output=True, text=True, check=True)
        stages.append((each, done.stdout))
    return irt.Trace.from_snapshots(stages)


def origin(trace, line):
    event = trace.history(1, line)[0]
    assert event.kind == "input"
    return event.line


def test_two_tests_that_are_folded_keep_the_first_branch():
    trace = after(NESTED, "function(simplifycfg)")
    step = trace.step(1)
    assert sum("br i1" in line for line in step.after.lines) == 1
    assert origin(trace, line_of(step.after, "br i1")) == line_of(step.before, "br i1 %3")


def test_a_switch_comes_from_the_tests_that_it_replaced():
    trace = after(CHAIN, "function(simplifycfg)")
    step = trace.step(1)
    first_test = line_of(step.before, ", 3") + 1
    assert origin(trace, line_of(step.after, "switch i32 %0")) == first_test


CHOICE = """define i32 @f(i32 %a, i32 %b) {
entry:
  %low = icmp slt i32 %a, 3
  br i1 %low, label %raise, label %end
raise:
  %more = add i32 %b, 5
  br label %end
end:
  %chosen = phi i32 [ %more, %raise ], [ %b, %entry ]
  ret i32 %chosen
}
"""


def test_a_select_comes_from_the_branch_and_leaves_its_readers_alone():
    trace = after(CHOICE, "function(simplifycfg)")
    step = trace.step(1)
    select = line_of(step.after, "select ")
    assert origin(trace, select) == line_of(step.before, "br i1")
    assert trace.history(1, line_of(step.before, "phi "), "before")[-1].line == select
    assert (
        "operands" not in next(at for at in trace.diff(1).pairs if select + 1 in at.after).changes
    )


def test_a_caller_keeps_its_own_return():
    trace = after(CALLS, "cgscc(inline)")
    step = trace.step(1)
    assert not any("call " in line for line in step.after.lines)
    old, new = (
        max(at for at, line in enumerate(side.lines, 1) if "ret " in line)
        for side in (step.before, step.after)
    )
    assert origin(trace, new) == old


LOOP = """define void @f(ptr %p, i64 %n) !dbg !1 {
entry:
  %far = add i64 %n, 7, !dbg !2
  store i64 %far, ptr %p, !dbg !2
  %any = icmp sgt i64 %n, 0, !dbg !3
  br i1 %any, label %ENTER, label %end, !dbg !4
NEW
loop:
  %i = phi i64 [ 0, %FROM ], [ %next, %loop ]
  %next = add i64 %i, 1, !dbg !5
  %more = icmp slt i64 %next, %n, !dbg !6
  br i1 %more, label %loop, label %end, !dbg !7
end:
  ret void, !dbg !8
}
"""
PLAIN = LOOP.replace("ENTER", "loop").replace("FROM", "entry").replace("NEW\n", "")


def with_preheader(*lines):
    block = "\n".join(("ahead:", *lines))
    return LOOP.replace("ENTER", "ahead").replace("FROM", "ahead").replace("NEW", block)


def shifted(text):
    return re.sub(r"!(\d+)", lambda number: f"!{int(number[1]) + 1}", text)


@pytest.mark.parametrize("renumber", [str, shifted])
def test_a_new_block_ahead_of_a_loop_is_the_loops(renumber):
    text = renumber(with_preheader("  br label %loop, !dbg !9"))
    trace = irt.Trace.from_snapshots([("input", PLAIN), ("pass", text)])
    step = trace.step(1)
    assert origin(trace, line_of(step.after, "br label")) == line_of(step.before, "br i1 %more")


@pytest.mark.parametrize("renumber", [str, shifted])
def test_a_location_that_only_new_statements_cite_is_told_by_its_neighbours(renumber):
    def function(*body):
        lines = "".join(f"  {line}, !dbg !{number}\n" for number, line in body)
        return f"define void @f(ptr %p, ptr %own, i8 %x) {{\n{lines}}}\n"

    start, end = (4, "%to = getelementptr i8, ptr %p, i64 9"), (6, "ret void")
    before = function(
        (2, "%at = getelementptr i8, ptr %own, i64 1"),
        (3, "store i8 %x, ptr %at"),
        start,
        (5, "call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %own, i64 2, i1 false)"),
        end,
    )
    pieces = ["%a = getelementptr i8, ptr %to, i64 1", "store i8 0, ptr %to", "store i8 %x, ptr %a"]
    after = function(start, *((5, line) for line in pieces), end)
    trace = irt.Trace.from_snapshots([("input", before), ("sroa", renumber(after))])
    assert origin(trace, 4) == line_of(trace.step(1).before, "memcpy")


@pytest.mark.parametrize("renumber", [str, shifted])
def test_a_location_that_is_only_cited_outranks_likeness(renumber):
    before = with_preheader("  br label %loop, !dbg !9")
    text = with_preheader("  %last = add i64 %n, -1, !dbg !9", "  br label %loop, !dbg !9")
    trace = irt.Trace.from_snapshots([("input", before), ("pass", renumber(text))])
    step = trace.step(1)
    assert origin(trace, line_of(step.after, "%last =")) == line_of(step.before, "br label")
