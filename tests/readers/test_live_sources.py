import importlib
import linecache
import sys

import pytest

from ir_trace_widget.plugin import python_sources

OLD = "def gone():\n    pass\n\n\nclass Model:\n    def run(self, x):\n        return x.sum()\n"
NEW = "class Model:\n    def run(self, x):\n        return x.tanh()\n"


@pytest.fixture
def module(tmp_path, monkeypatch):
    (tmp_path / "edited_model.py").write_text(OLD)
    monkeypatch.syspath_prepend(tmp_path)
    yield importlib.import_module("edited_model")
    del sys.modules["edited_model"]


@pytest.mark.parametrize(
    ("was_read", "is_reloaded", "expected"),
    [(True, True, NEW), (False, True, NEW), (True, False, OLD), (False, False, None)],
)
def test_the_text_of_an_edited_file_is_that_which_runs(
    module, tmp_path, was_read, is_reloaded, expected
):
    path = module.__file__
    if was_read:
        assert python_sources([path]) == {path: OLD}
    (tmp_path / "edited_model.py").write_text(NEW)
    if is_reloaded:
        importlib.reload(module)
    assert python_sources([path]).get(path) == expected
    assert expected is None or "".join(linecache.getlines(path)) == expected


def test_a_module_that_another_loader_rewrote_is_taken_as_it_lies():
    assert "def test_a_module" in python_sources([__file__])[__file__]
