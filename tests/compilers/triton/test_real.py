"""Triton and IREE share an environment, which is not that of the other tests."""

import os
import subprocess

import pytest

from tests.corpus import ROOT

VARIABLE = "IR_TRACE_ML_PYTHON"


@pytest.mark.extended
@pytest.mark.parametrize("compiler", ["triton", "iree"])
def test_in_the_compilers_environment(compiler, tmp_path):
    if VARIABLE not in os.environ:
        pytest.fail(f"set {VARIABLE} to a Python that has {compiler}, or run `make test-all`")
    cases = f"tests/compilers/{compiler}/real_cases.py"
    done = subprocess.run(
        [os.environ[VARIABLE], "-m", "pytest", "--noconftest", "-q", "-m", "", cases],
        cwd=ROOT,
        env=os.environ | {"PYTHONPATH": str(ROOT), "TRITON_CACHE_DIR": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
