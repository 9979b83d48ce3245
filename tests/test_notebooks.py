"""Every notebook runs from top to bottom and gives the outputs that it was committed with."""

import os
import sys
from pathlib import Path

import nbformat
import pytest
from pytest_notebook.nb_regression import NBRegressionFixture

from tests.corpus import ROOT

NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
MAX_BYTES = 60_000
# What differs from run to run, and the payload, which is left out to keep notebooks small.
IGNORED = (
    "/metadata",
    "/cells/*/metadata",
    "/cells/*/execution_count",
    "/cells/*/outputs/*/execution_count",
    "/cells/*/outputs/*/metadata",
    "/cells/*/outputs/*/data/application/vnd.jupyter.widget-view+json",
    "/cells/*/outputs/*/data/application/vnd.ir-trace+json",
)


def run_notebook(path, folder, *, regenerate=False):
    """Cells whose output varies, as times do, name it in their `nbreg.diff_ignore` metadata."""
    environment = {
        "PYTHONPATH": str(ROOT),
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    }
    NBRegressionFixture(
        exec_cwd=str(folder),
        exec_env=environment,
        exec_timeout=300,
        diff_ignore=IGNORED,
        force_regen=regenerate,
    ).check(str(path), raise_errors=not regenerate)


def needs_of(path):
    return nbformat.read(path, 4).metadata.get("ir_trace", {})


@pytest.mark.parametrize(
    "path",
    [
        pytest.param(path, marks=[pytest.mark.extended] * needs_of(path).get("extended", False))
        for path in NOTEBOOKS
    ],
    ids=lambda path: path.stem,
)
def test_notebook_runs(path, tmp_path):
    if compiler := needs_of(path).get("needs"):
        pytest.importorskip(compiler, reason="tests/capturing runs it in its own environment")
    run_notebook(path, tmp_path)


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_notebook_is_small_and_holds_outputs_but_no_widget_state(path):
    assert any(cell.get("outputs") for cell in nbformat.read(path, 4).cells)
    assert path.stat().st_size < MAX_BYTES
    assert "widgets" not in nbformat.read(path, 4).metadata
    assert "vnd.jupyter.widget-view" not in path.read_text(encoding="utf-8")
