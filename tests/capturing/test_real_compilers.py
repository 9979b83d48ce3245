"""These compilers cannot all share an environment, so their tests run in several."""

import os
import subprocess

import pytest

from tests.corpus import ROOT

_NOTEBOOK = "tests/test_notebooks.py::test_notebook_runs[{}]".format
CASES = {
    "tvm": ("TVM", "tests/capturing/real/tvm_cases.py"),
    "tvm_notebook": ("TVM", _NOTEBOOK("tvm_lowering")),
    "tilelang": ("TILELANG", "tests/capturing/real/tilelang_cases.py"),
    "fhelium": ("FHELIUM", "tests/capturing/real/fhelium_cases.py"),
    "pypto": ("PYPTO", "tests/compilers/pypto/test_capture.py"),
    "jax": ("ML", "tests/compilers/xla/jax_cases.py"),
    "jax_notebook": ("ML", _NOTEBOOK("jax_copies")),
    "torch": ("ML", "tests/compilers/torch/torch_cases.py"),
    "torch_notebook": ("ML", _NOTEBOOK("torch_kernels")),
    "triton": ("ML", "tests/compilers/triton/triton_cases.py"),
    "triton_notebook": ("ML", _NOTEBOOK("triton_stages")),
    "cells": ("ML", "tests/source/cell_cases.py"),
    "iree": ("ML", "tests/compilers/iree/iree_cases.py"),
    "numba": ("ML", "tests/compilers/numba/numba_cases.py"),
}
CACHES = ("TILELANG_CACHE_DIR", "TORCHINDUCTOR_CACHE_DIR", "TRITON_CACHE_DIR")


@pytest.mark.extended
@pytest.mark.parametrize(("environment", "tests"), CASES.values(), ids=CASES)
def test_in_the_compilers_environment(environment, tests, tmp_path):
    variable = f"IR_TRACE_{environment}_PYTHON"
    if variable not in os.environ and environment == "PYPTO":
        pytest.skip(f"PyPTO has no wheel; build it, and set {variable}")
    if variable not in os.environ:
        pytest.fail(f"set {variable} to a Python that has the compiler, or run `make test-all`")
    done = subprocess.run(
        [os.environ[variable], "-m", "pytest", "--noconftest", "-q", "-m", "", tests],
        cwd=ROOT,
        env=os.environ | {"PYTHONPATH": str(ROOT)} | dict.fromkeys(CACHES, str(tmp_path)),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
