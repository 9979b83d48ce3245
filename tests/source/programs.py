"""Small programs with locations, and stored compiles."""

from functools import cache

import ir_trace_widget as irt
from tests.corpus import SAMPLES

KERNELS = SAMPLES / "source"
MATMUL = "triton/matmul-sm80.tar.xz"
SCRIPT = """@T.prim_func
def scale(A: T.Buffer((16,), "float32"), B: T.Buffer((16,), "float32")):
    for i in range(16):  # @ /src/my model.py:9:5
        B[i] = A[i] * T.float32(2.0)  # @ /src/my model.py:10:9
"""
"""As a capture prints TVMScript."""


def located(*places):
    """A function of one operation for each `FILE:LINE`."""
    operations = [
        f'  %{at} = "test.op{at}"() : () -> i32 loc("{file}":{line}:1)'
        for at, (file, _, line) in enumerate(place.rpartition(":") for place in places)
    ]
    return "\n".join(["func.func @f() {", *operations, "  return", "}", ""])


@cache
def sample(path):
    return irt.load(SAMPLES / path)


def lines_with(snapshot, text):
    return [at for at, line in enumerate(snapshot.lines, 1) if text in line]
