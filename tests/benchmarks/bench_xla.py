"""XLA's dump of a 12-layer GPT-2's training step, in CPU time of whole processes"""

import os
import resource
import subprocess
import sys

from tests.benchmarks.harness import IR_TRACE, Skipped
from tests.corpus import ROOT

FIRST_DIFF = """
import sys, ir_trace_widget as irt
trace = irt.load(sys.argv[1])
print(trace.diff(next(step for step in trace.steps if step.changed)))
"""


def cpu_seconds(command):
    """The least of three runs."""
    env = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    times = []
    for _ in range(3):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run(command, cwd=ROOT, env=env, stdout=subprocess.DEVNULL, check=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        times.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
    return min(times)


def run(bench):
    if not (python := os.environ.get("IR_TRACE_ML_PYTHON")):
        raise Skipped("set IR_TRACE_ML_PYTHON to a Python that has JAX")
    dump, page = bench.folder / "gpt2", bench.folder / "gpt2.html"
    flags = {"XLA_FLAGS": f"--xla_dump_to={dump} --xla_dump_hlo_pass_re=.*"}
    program = ROOT / "tests/compilers/xla/jax_programs.py"
    subprocess.run([python, program, "gpt2", "12"], env=os.environ | flags, check=True)
    files = sorted(path for path in dump.rglob("*") if path.is_file())
    bench.figure("GPT-2: dump", sum(path.stat().st_size for path in files) / 1e6, "MB")
    gzip = cpu_seconds(["gzip", "-6", "--stdout", *files])
    first = cpu_seconds([sys.executable, "-c", FIRST_DIFF, dump])
    bench.ratio("GPT-2: load to first diff / gzip", first, gzip, at_most=5)
    whole = cpu_seconds([*IR_TRACE, dump, "-o", page])
    bench.ratio("GPT-2: page / gzip", whole, gzip, at_most=20)
    bench.figure("GPT-2: page", page.stat().st_size / 1e6, "MB")
