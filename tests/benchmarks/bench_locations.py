"""What source locations add to a page, in CPU time from load to save, and in bytes"""

import os
import shutil
import subprocess
import sys
from subprocess import PIPE

from tests.benchmarks.harness import Skipped
from tests.corpus import SAMPLES

SAVE = """
import os, sys, time, ir_trace_widget as irt
from ir_trace_widget.report.annexes import ANNEXES
os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
if sys.argv[3] == "without":
    del ANNEXES["locations"]
load, start = irt.load, time.process_time()
load(sys.argv[1]).save(sys.argv[2], graphs=False)
print(time.process_time() - start)
"""


def mlir_log(bench):
    if not (tool := shutil.which("mlir-opt-22")):
        raise Skipped("mlir-opt-22 is not installed")
    pipeline = bench.corpus("mlir/pipeline.txt").read_text().strip()
    program, log = bench.corpus("pairs/mlp12-00-cse/before.mlir"), bench.folder / "mlp12.log"
    printing = ["--mlir-print-ir-after-all", "--mlir-print-debuginfo", "--mlir-disable-threading"]
    command = [tool, program, f"--pass-pipeline={pipeline}", *printing]
    with log.open("w") as stream:
        subprocess.run(command, stdout=subprocess.DEVNULL, stderr=stream, check=True)
    return log


def clang_log(bench):
    if not (tool := shutil.which("clang-22")):
        raise Skipped("clang-22 is not installed")
    source, log = bench.corpus("llvm/kernels.c"), bench.folder / "kernels.log"
    command = [tool, "-O3", "-g", "-c", source, "-o", os.devnull, "-mllvm", "-print-after-all"]
    with log.open("w") as stream:
        subprocess.run(command, stderr=stream, check=True)
    return log


def costs(dump, folder):
    """With and without, at once on one core, as its speed drifts by more than locations cost."""
    pages = {mode: folder / f"{mode}.html" for mode in ("with", "without")}
    runs = {
        page: subprocess.Popen([sys.executable, "-c", SAVE, dump, page, mode], stdout=PIPE)
        for mode, page in pages.items()
    }
    return [(float(each.communicate()[0]), page.stat().st_size) for page, each in runs.items()]


def run(bench):
    if not hasattr(os, "sched_setaffinity"):
        raise Skipped("this system cannot keep a process on one core")
    dumps = {
        "MLIR": mlir_log(bench),
        "Triton": SAMPLES / "triton/matmul-sm80.tar.xz",
        "clang -g": clang_log(bench),
        "clang -g, module scope": SAMPLES / "source/module-scope.log.xz",
        "XLA": SAMPLES / "xla/medley.tar.xz",
        "no locations": SAMPLES / "iree/dense.tar.xz",
    }
    empty = bench.folder / "empty.mlir"
    empty.write_text("module {\n}\n")
    # The viewer's own bytes would hide much on a small page.
    (_, viewer), _ = costs(empty, bench.folder)
    for name, dump in dumps.items():
        rounds = [costs(dump, bench.folder) for _ in range(3)]
        rounds.sort(key=lambda each: each[0][0] / each[1][0])
        (seconds, size), (bare_seconds, bare_size) = rounds[1]
        bench.ratio(f"{name}: time / that without", seconds, bare_seconds, at_most=1.2)
        data = (size - viewer) / (bare_size - viewer)
        bench.figure(f"{name}: the page's data / that without", data, "x", at_most=1.2)
