import pytest

from tests.compilers.torch.environment import run_with_ml_python


@pytest.mark.extended
def test_in_an_environment_with_torch(tmp_path):
    run_with_ml_python("tests/compilers/torch/torch_cases.py", tmp_path)
