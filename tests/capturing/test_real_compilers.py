"""These compilers cannot share an environment, so their tests run in one each."""

import os
import subprocess

import pytest

from tests.corpus import ROOT


@pytest.mark.extended
@pytest.mark.parametrize(
    ("variable", "tests"),
    [
        ("IR_TRACE_TVM_PYTHON", "tests/capturing/real/tvm_cases.py"),
        ("IR_TRACE_TVM_PYTHON", "tests/test_notebooks.py::test_notebook_runs[tvm_lowering]"),
        ("IR_TRACE_ML_PYTHON", "tests/test_notebooks.py::test_notebook_runs[jax_copies]"),
        ("IR_TRACE_TILELANG_PYTHON", "tests/capturing/real/tilelang_cases.py"),
        ("IR_TRACE_FHELIUM_PYTHON", "tests/capturing/real/fhelium_cases.py"),
    ],
    ids=["tvm", "tvm_notebook", "jax_notebook", "tilelang", "fhelium"],
)
def test_in_the_compilers_environment(variable, tests, tmp_path):
    if variable not in os.environ:
        pytest.fail(f"set {variable} to a Python that has the compiler, or run `make test-all`")
    done = subprocess.run(
        [os.environ[variable], "-m", "pytest", "--noconftest", "-q", "-m", "", tests],
        cwd=ROOT,
        env=os.environ | {"PYTHONPATH": str(ROOT), "TILELANG_CACHE_DIR": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
