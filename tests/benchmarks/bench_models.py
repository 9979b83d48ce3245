"""a 12-layer GPT-2's training step through JAX and PyTorch, in CPU time against gzip -6"""

import os
import subprocess

from tests.benchmarks.bench_real import FIRST_PICTURE, PAGE, gzip_seconds, measured
from tests.benchmarks.harness import Skipped
from tests.corpus import ROOT


def dump_gpt2(folder):
    if not (python := os.environ.get("IR_TRACE_ML_PYTHON")):
        raise Skipped("set IR_TRACE_ML_PYTHON to a Python that has JAX and PyTorch")
    environment = os.environ | {
        "XLA_FLAGS": f"--xla_dump_to={folder / 'xla'} --xla_dump_hlo_pass_re=.*",
        "TORCH_TRACE": str(folder / "torch" / "trace"),
        "TORCH_COMPILE_DEBUG": "1",
        "TORCH_COMPILE_DEBUG_DIR": str(folder / "torch" / "debug"),
        "TORCHINDUCTOR_CACHE_DIR": str(folder / "cache"),
        "INDUCTOR_PROVENANCE": "1",
    }
    for command in (["xla/jax_programs.py", "gpt2", "12"], ["torch/torch_programs.py", "gpt2"]):
        subprocess.run(
            [python, *command], cwd=ROOT / "tests/compilers", env=environment, check=True
        )


def measure(bench, name, dump):
    files = sorted(path for path in dump.rglob("*") if path.is_file())
    size, gzip = sum(path.stat().st_size for path in files), gzip_seconds(*files)
    first, whole = measured(FIRST_PICTURE, dump), measured(PAGE, dump, bench.folder / "gpt2.html")
    bench.figure(f"{name}: dump", size / 1e6, "MB")
    bench.ratio(f"{name}: from load to a first picture / gzip", first["cpu"], gzip, at_most=5)
    bench.ratio(f"{name}: a complete page / gzip", whole["cpu"], gzip, at_most=20)
    bench.figure(f"{name}: peak memory / the dump", whole["bytes"] / size, "x", at_most=10)


def run(bench):
    dump_gpt2(bench.folder)
    measure(bench, "JAX", bench.folder / "xla")
    measure(bench, "PyTorch", bench.folder / "torch")
