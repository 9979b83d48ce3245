import pytest

from tests.compilers.torch.environment import run_with_ml_python


@pytest.mark.extended
def test_in_an_environment_with_numba(tmp_path):
    run_with_ml_python("tests/compilers/numba/numba_cases.py", tmp_path)
