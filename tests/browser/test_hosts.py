"""The widget in Notebook 7 and in marimo."""

import os
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import watched_page
from tests.browser.lab import Notebook, expect_graph, free_port, running_server, wait_for_port
from tests.browser.viewer import heading, step
from tests.corpus import ROOT
from tests.pipelines.programs import MLIR

pytestmark = pytest.mark.extended

MARIMO = f"""
import marimo
app = marimo.App(width="full")

@app.cell
def _():
    import marimo as mo, ir_trace_widget as irt
    trace = irt.example("pypto")
    trace
    return irt, mo, trace

@app.cell
def _(irt, mo, trace):
    viewer = mo.ui.anywidget(irt.TraceWidget(trace, step="MemoryReuse"))
    viewer
    return (viewer,)

@app.cell
def _(mo, viewer):
    mo.md(f"Python sees step {{viewer.step}}.")

@app.cell
def _(trace, viewer):
    trace.diff(viewer.step)

@app.cell
def _(irt):
    irt.Playground("xdsl-opt", {MLIR!r}, passes="cse")
"""


def test_notebook_7(browser, tmp_path):
    problems = []
    setup = "import ir_trace_widget as irt; widget = irt.TraceWidget(irt.example()); widget"
    cells = [setup, "widget.step = 34", "trace = irt.Trace(); trace", "trace.record('in', 'a');"]
    with running_server(tmp_path, "notebook", "notebooks") as server:
        notebook = Notebook(watched_page(browser, problems, height=1800), server, cells)
        cell = notebook.run(0)
        step(cell, 7).click()
        for key in "jadd":
            notebook.page.keyboard.press(key)
        expect(heading(cell)).to_contain_text("8 ")
        expect(notebook.page.locator(".jp-Notebook .jp-Cell")).to_have_count(4)
        notebook.run(1)
        expect(heading(cell)).to_have_text("34 MemoryReuse")
        growing = notebook.run(2)
        notebook.run(3)
        notebook.wait_for_stored(2, "1 step")
        expect(heading(growing)).to_have_text("1 in")

        # A new tab gets the state from the kernel, and the code too if its carrier has gone.
        notebook.save()
        notebook.evaluate("irt.notebook.bundle._current.close()")
        notebook.page.reload()
        notebook.wait_for_kernel()
        expect(heading(cell)).to_have_text("34 MemoryReuse")
        expect(heading(growing)).to_have_text("1 in")
        expect_graph(cell)

        step(cell, 33).click()
        notebook.restart_kernel()
        notebook.save()
        notebook.reload()
        expect(heading(cell)).to_contain_text("33 ")
        expect(heading(growing)).to_have_text("1 in")
        expect_graph(cell)
        notebook.close()
        notebook.page.context.close()
    assert [each for each in problems if "blob:" in each or "/ir-trace-widget/" in each] == []


def test_marimo(browser, tmp_path):
    (tmp_path / "app.py").write_text(MARIMO)
    port, log, problems = free_port(), tmp_path / "server.log", []
    command = [sys.executable, "-m", "marimo", "run", "app.py", "--headless", "--host=127.0.0.1"]
    private = {name: str(tmp_path) for name in ("XDG_CONFIG_HOME", "XDG_STATE_HOME")}
    environment = os.environ | private | {"PYTHONPATH": str(ROOT), "MARIMO_SKIP_UPDATE_CHECK": "1"}
    with log.open("w") as stream:
        process = subprocess.Popen(
            [*command, f"--port={port}"],
            cwd=tmp_path,
            env=environment,
            stdout=stream,
            stderr=stream,
        )
    try:
        wait_for_port(port, process, log)
        page = watched_page(browser, problems, height=2800)
        page.goto(f"http://127.0.0.1:{port}")
        opening = ["4 ConvertToSSA", "34 MemoryReuse", "34 MemoryReuse", "1 cse"]
        expect(heading(page)).to_have_text(opening, timeout=120_000)
        step(page.locator(".ir-trace").nth(1), 22).click()
        expect(page.get_by_text("Python sees step 22.")).to_be_visible()
        expect(heading(page).nth(2)).to_have_text("22 ExpandMixedKernel")
        page.get_by_label("Add a pass").press_sequentially("canonicalize\n")
        expect(heading(page).last).to_have_text("2 canonicalize")
        expect_graph(page.locator(".ir-trace").nth(2))
        page.context.close()
    finally:
        process.terminate()
        process.wait(30)
    assert [each for each in problems if "blob:" in each] == []
