"""Running tests in the interpreter that has PyTorch and Numba."""

import os
import subprocess

import pytest

from tests.corpus import ROOT

VARIABLE = "IR_TRACE_ML_PYTHON"


def run_with_ml_python(tests, cache):
    if VARIABLE not in os.environ:
        pytest.fail(f"set {VARIABLE} to a Python that has the compiler, or run `make test-all`")
    done = subprocess.run(
        [os.environ[VARIABLE], "-m", "pytest", "--noconftest", "-q", "-m", "", tests],
        cwd=ROOT,
        env=os.environ | {"PYTHONPATH": str(ROOT), "TORCHINDUCTOR_CACHE_DIR": str(cache)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
