"""Functions that are put together from the loops that a real Clang prints."""

import subprocess
from random import Random

import pytest

from ir_trace_widget.compilers.llvm.bodies import split_blocks
from ir_trace_widget.compilers.llvm.loops import ControlFlow
from ir_trace_widget.compilers.llvm.splicing import splice_loop
from tests.compilers.llvm.logs import read
from tests.corpus import program

INNER_LOOPS = [
    "while (n > 1 && k) { if (s[n - 1] != 48) break; --k; --n; }",
    "while (k) { if (((long)out & 3) == 0) break; *out++ = 48; --k; }",
    "for (;;) { if (flag && ++k == 4) { k = 0; *out++ = 44; } else { *out++ = s[n]; "
    "if (++n >= g(k)) break; } }",
    "while (n >= 4) { *(int *)out = 0; out += 4; n -= 4; }",
    "for (;;) { *--out = s[n & 7]; n >>= k; if (!n && out < s) break; if (flag) k = g(n); }",
]
AFTER_LOOP = " s[1] = n; if (s[2] < -3 || s[2] > k) { n = g(k); continue; } "


def nest(seed):
    random = Random(seed)
    cases = "".join(
        f"case {at}: n = g(n); {AFTER_LOOP.join(random.choices(INNER_LOOPS, k=3))} break;"
        for at in range(4)
    )
    return f"""int g(int); void escape(int *, char **);
    char *f(char *out, char *s, int n, int k, int flag) {{
      escape(&n, &s);
      while (*s) {{ switch (*s++) {{ {cases} }} k = g(k); }}
      return out;
    }}"""


@pytest.mark.parametrize("seed", range(2))
def test_inner_loops_leave_the_loop_around_them_whole(seed):
    command = [program("clang-22"), "-O2", "-S", "-emit-llvm", "-xc", "-", "-o", "-"]
    command += ["-mllvm", "-print-after-all"]
    done = subprocess.run(command, input=nest(seed), capture_output=True, text=True, check=True)
    spliced = [step.whole for step in read(done.stderr).steps if step.whole]
    assert len(spliced) > 50
    for before, after in spliced:
        blocks = split_blocks(after.lines)
        assert {at for block in blocks for at in block.successors} <= {at.label for at in blocks}
        assert len(after.lines) < 1.3 * len(before.lines)


@pytest.mark.parametrize("second", [19, 23])
def test_a_branch_finds_its_block_though_unprinted_ones_have_grown(second):
    function = """define void @f(i1 %0) {
  br label %2

2:
  br label %3

3:
  br i1 %0, label %4, label %5

4:
  br i1 %0, label %3, label %5

5:
  call void @g()
  call void @h()
  br i1 %0, label %2, label %6

6:
  ret void
}"""
    # Ten values were hoisted out of sight, and each way out has a block of its own.
    printed = f"""; Preheader:
12:
  br label %13

; Loop:
13:
  br i1 %0, label %14, label %15

14:
  br i1 %0, label %13, label %16

; Exit blocks
15:
  br label %19

16:
  br label %{second}"""
    flow = ControlFlow(tuple(function.split("\n")))
    spliced = splice_loop(flow, flow.loop("3", ["3", "4"]), tuple(printed.split("\n")), None)
    result = ControlFlow(spliced.function)
    assert str(second) in result.by_label
    assert "  call void @g()" in result.by_label["19"].lines
    assert result.members("12") >= {"12", "13", "14", "15", "19"}
