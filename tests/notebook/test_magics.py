"""`%%ir_trace` in terminal IPython. tests/browser/test_capture.py has it in JupyterLab."""

import sys

import pytest
from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from tests.capturing.xdsl_programs import NAMES, names

IMPORT = "from tests.capturing.xdsl_programs import *\n"


@pytest.fixture
def shell(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    shell.run_line_magic("load_ext", "ir_trace_widget")
    yield shell
    InteractiveShell.clear_instance()


def test_the_cell_runs_as_usual_and_its_trace_is_shown_and_kept(shell, capsys):
    cell = IMPORT + "import inspect\n%pwd\ndef f(): compile_module()\nf()\ninspect.getsource(f)"
    result = shell.run_cell(f"%%ir_trace mine  # keep it\n{cell}")
    assert result.result == "def f(): compile_module()\n"
    assert names(shell.user_ns["mine"]) == NAMES
    assert "Capture: 3 steps, 2 changed" in capsys.readouterr().out


def test_an_error_fails_the_cell_and_the_trace_is_still_shown(shell, capsys):
    result = shell.run_cell(f"%%ir_trace\n{IMPORT}compile_module([raising(KeyError(1))])")
    assert isinstance(result.error_in_exec, KeyError)
    assert "1 failed" in capsys.readouterr().out


def test_ir_opt_gets_its_braces_unexpanded(shell):
    shell.user_ns["x"] = 1
    with pytest.raises(UsageError, match=r"no-\{x\}-opt"):
        shell.run_cell_magic("ir_opt", "no-{x}-opt --cse", "module {}")


def test_the_line_is_a_name_or_nothing(shell):
    with pytest.raises(UsageError, match="name of a variable"):
        shell.run_cell_magic("ir_trace", "a b", "pass")
    with pytest.raises(UsageError, match="name of a variable"):
        shell.run_cell_magic("ir_opt", "--as class some-opt", "module {}")
