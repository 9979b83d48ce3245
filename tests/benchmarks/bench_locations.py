"""What source locations add to a page, in CPU time from load to save, and in bytes"""

import shutil
import subprocess
import sys

from tests.benchmarks.harness import Skipped
from tests.corpus import SAMPLES

SAVE = """
import os, sys, ir_trace_widget as irt
from ir_trace_widget.report.annexes import ANNEXES
if sys.argv[3] == "without":
    del ANNEXES["locations"]
load, start = irt.load, sum(os.times()[:4])
load(sys.argv[1]).save(sys.argv[2], graphs=False)
print(sum(os.times()[:4]) - start)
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


def run(bench):
    dumps = {
        "MLIR": mlir_log(bench),
        "Triton": SAMPLES / "triton/matmul-sm80.tar.xz",
        "clang -g": SAMPLES / "source/module-scope.log.xz",
        "XLA": SAMPLES / "xla/medley.tar.xz",
        "no locations": SAMPLES / "iree/dense.tar.xz",
    }
    empty, page = bench.folder / "empty.mlir", bench.folder / "located.html"
    empty.write_text("module {\n}\n")

    def cost(dump, mode):
        command = [sys.executable, "-c", SAVE, dump, page, mode]
        return float(subprocess.check_output(command)), page.stat().st_size

    # The viewer's own bytes would hide much on a small page.
    _, viewer = cost(empty, "with")
    for name, dump in dumps.items():
        # In turns, as the machine's speed drifts by more than locations cost.
        rounds = [(cost(dump, "with"), cost(dump, "without")) for _ in range(3)]
        (seconds, size), (bare_seconds, bare_size) = map(min, zip(*rounds, strict=True))
        bench.ratio(f"{name}: time / that without locations", seconds, bare_seconds, at_most=1.2)
        data = (size - viewer) / (bare_size - viewer)
        bench.figure(f"{name}: the page's data / that without", data, "x", at_most=1.2)
