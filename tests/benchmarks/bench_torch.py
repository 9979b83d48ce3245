"""torch.compile's dumps of a 12-layer GPT-2's training step, in CPU time of whole processes"""

import os
import subprocess
import sys

from tests.benchmarks.bench_xla import FIRST_DIFF, cpu_seconds
from tests.benchmarks.harness import IR_TRACE, Skipped
from tests.corpus import ROOT


def compile_gpt2(folder):
    if not (python := os.environ.get("IR_TRACE_ML_PYTHON")):
        raise Skipped("set IR_TRACE_ML_PYTHON to a Python that has PyTorch")
    variables = {
        "TORCH_TRACE": str(folder / "trace"),
        "TORCH_COMPILE_DEBUG": "1",
        "TORCH_COMPILE_DEBUG_DIR": str(folder / "debug"),
        "TORCHINDUCTOR_CACHE_DIR": str(folder / "cache"),
        "INDUCTOR_PROVENANCE": "1",
    }
    script = ROOT / "tests" / "compilers" / "torch" / "torch_programs.py"
    subprocess.run([python, script, "gpt2"], env=os.environ | variables, check=True)


def measure(bench, dump):
    files = sorted(path for path in dump.rglob("*") if path.is_file())
    bench.figure(f"{dump.name}: dump", sum(path.stat().st_size for path in files) / 1e6, "MB")
    gzip = cpu_seconds(["gzip", "-6", "--stdout", *files])
    first = cpu_seconds([sys.executable, "-c", FIRST_DIFF, dump])
    bench.ratio(f"{dump.name}: load to first diff / gzip", first, gzip, at_most=5)
    whole = cpu_seconds([*IR_TRACE, dump, "-o", bench.folder / "torch.html"])
    bench.ratio(f"{dump.name}: page / gzip", whole, gzip, at_most=20)


def run(bench):
    folder = bench.folder / "gpt2"
    compile_gpt2(folder)
    for layout in ("trace", "debug"):
        measure(bench, folder / layout)
