import os
import subprocess

import pytest

from tests.corpus import ROOT

VARIABLE = "IR_TRACE_ML_PYTHON"


@pytest.mark.extended
def test_in_an_environment_with_jax():
    if VARIABLE not in os.environ:
        pytest.fail(f"set {VARIABLE} to a Python that has JAX, or run `make test-all`")
    cases = "tests/compilers/xla/jax_cases.py"
    done = subprocess.run(
        [os.environ[VARIABLE], "-m", "pytest", "--noconftest", "-q", "-m", "", cases],
        cwd=ROOT,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
