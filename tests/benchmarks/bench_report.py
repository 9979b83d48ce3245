"""a dump to a page, as a whole process with every analysis on"""

import lzma
import re
import shlex
import subprocess
import sys
from itertools import pairwise

from tests.benchmarks.harness import IR_TRACE, cost_of, seconds_of

GIT_DIFF = ["git", "diff", "--no-index", "--histogram"]
BANNER = re.compile(r"^// -----// IR Dump .*\n", re.MULTILINE)
FUNCTION = re.compile(r"^  \w+\.func .*\{\n(?:.+\n)*?  \}$", re.MULTILINE)
OWN_DEPTH = re.compile(r"    [%a-z]")
# Only the diffs and the page are timed: importing TileLang takes seconds more.
TILELANG_REPORT = """
import itertools, pathlib, sys, time
from tilelang.tools.lower_trace import LowerRecord
from tilelang.tools.lower_trace.html import generate_html
started = time.perf_counter()
texts = [path.read_text() for path in sorted(pathlib.Path(sys.argv[1]).glob("*.py"))]
records = [
    LowerRecord("phase", f"pass{at}", at, before, after, before != after)
    for at, (before, after) in enumerate(itertools.pairwise(texts))
]
generate_html(records, sys.argv[2])
print(time.perf_counter() - started)
"""


def git_seconds(files):
    def diff_all():
        for pair in pairwise(files):
            subprocess.run([*GIT_DIFF, *pair], stdout=subprocess.DEVNULL, check=False)

    return seconds_of(diff_all, repeats=5)


def report(bench, dump, repeats=3):
    page = bench.folder / "report.html"
    cost = cost_of([*IR_TRACE, dump, "-o", page], repeats)
    return cost, page.stat().st_size / 1e6


def run(bench):
    bare = cost_of([sys.executable, "-c", "pass"], 15)
    bench.ratio(
        "--help / a bare Python",
        cost_of([*IR_TRACE, "--help"], 15).seconds,
        bare.seconds,
        at_most=5,
    )
    pypto(bench)
    mlir(bench)


def pypto(bench):
    layer, stack10 = bench.corpus("pypto/layer"), bench.corpus("pypto/stack10")
    small, size = report(bench, layer)
    bench.figure("layer: page", size, "MB", at_most=1)
    cost, size = report(bench, stack10, repeats=5)
    bench.ratio(
        "stack10: ours / git", cost.seconds, git_seconds(sorted(stack10.glob("*.py"))), at_most=15
    )
    bench.figure("stack10: memory", cost.megabytes, "MB", at_most=400)
    bench.figure("stack10: page", size, "MB", at_most=3)
    large, size = report(bench, bench.corpus("pypto/stack100"), repeats=1)
    bench.ratio("stack100 / stack10", large.seconds, cost.seconds, at_most=12)
    bench.figure("stack100: memory", large.megabytes, "MB", at_most=2000)
    bench.figure("stack100: page", size, "MB")
    page = bench.folder / "peer.html"
    if bench.options.pypto_ir_trace:
        peer = cost_of([*shlex.split(bench.options.pypto_ir_trace), stack10, "-o", page], 1)
        bench.ratio("stack10: pypto-ir-trace / ours", peer.seconds, cost.seconds, at_least=100)
        bench.figure("stack10: pypto-ir-trace's memory", peer.megabytes, "MB")
        bench.figure("stack10: pypto-ir-trace's page", page.stat().st_size / 1e6, "MB")
    if bench.options.tilelang_python:
        command = [bench.options.tilelang_python, "-c", TILELANG_REPORT, layer, page]
        seconds = float(subprocess.check_output(command).split()[-1])
        bench.ratio("layer: TileLang's report generator / ours", seconds, small.seconds)
        bench.figure("layer: TileLang's page", page.stat().st_size / 1e6, "MB")


def mlir(bench):
    packed = bench.corpus("mlir/large.log.xz")
    text = lzma.decompress(packed.read_bytes()).decode()
    files = []
    for at, snapshot in enumerate(BANNER.split(text)[1:]):
        files.append(bench.folder / f"{at}.mlir")
        files[-1].write_text(snapshot)
    cost, size = report(bench, packed)
    bench.ratio("large.log.xz: ours / git", cost.seconds, git_seconds(files), at_most=40)
    bench.figure("large.log.xz: memory", cost.megabytes, "MB")
    bench.figure("large.log.xz: page", size, "MB", at_most=4)
    tenth = bench.folder / "tenth.log"
    tenth.write_text(FUNCTION.sub(first_tenth, text))
    whole = bench.folder / "whole.log"
    whole.write_text(text)
    times = [
        report(bench, log, repeats=1 if log is whole else 3)[0].seconds for log in (whole, tenth)
    ]
    bench.ratio("large.log / a tenth of each of its functions", *times, at_most=12)


def first_tenth(function):
    """Cut at a line of the function's own depth, so that its braces still match."""
    lines = function[0].split("\n")
    own_depth = (at for at in range(len(lines) // 10, len(lines)) if OWN_DEPTH.match(lines[at]))
    return "\n".join([*lines[: next(own_depth, -1)], lines[-1]])
