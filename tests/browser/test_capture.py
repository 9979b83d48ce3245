"""A capture that grows in a real JupyterLab."""

import nbformat
from playwright.sync_api import expect

from ir_trace_widget.notebook.output import MIME_TYPE
from ir_trace_widget.report.stored import decode_stored, unpack
from tests.browser.viewer import heading, step

SETUP = """
%load_ext ir_trace_widget
import os, time, ir_trace_widget as irt
from tests.capturing.xdsl_programs import *

def until(name):
    def wait(_module):
        while not os.path.exists(name):
            time.sleep(0.02)
    return Do(wait)
"""
GROWING = """%%ir_trace trace
compile_module([*PASSES[:2], until("more"), *PASSES, until("never")])
"""
PLAIN = """
with irt.capture() as plain:
    display(plain)
    compile_module()
"""


def stored_steps(cell):
    chunks = cell.outputs[0].data[MIME_TYPE]["source"]
    return decode_stored(unpack(chunk, 10**8) for chunk in chunks).steps


def test_a_trace_grows_in_place_and_is_kept_when_the_user_interrupts(lab):
    notebook = lab(SETUP, GROWING, PLAIN, "irt.pass_diff(parse(), PASSES, None)")
    notebook.run(0)
    cell = notebook.run(1, wait=False)
    expect(cell.locator(".step")).to_have_count(3)
    expect(heading(cell)).to_have_text("1 cse")
    step(cell, 2).click()
    cell.locator('[data-side="after"][data-line="3"] .gutter').click()
    selected = cell.locator('.cell-selected[data-side="after"]')
    expect(selected).to_have_attribute("data-line", "3")

    (notebook.path.parent / "more").touch()
    expect(cell.locator(".step")).to_have_count(7)
    expect(cell.locator(".jp-InputPrompt")).to_have_text("[*]:")
    notebook.page.evaluate("jupyterapp.commands.execute('notebook:interrupt-kernel')")
    expect(cell).to_contain_text("KeyboardInterrupt")
    expect(step(cell, 7)).to_contain_text("failed")
    expect(heading(cell)).to_have_text("2 canonicalize")
    expect(selected).to_have_attribute("data-line", "3")
    assert notebook.evaluate("len(trace.steps)") == "7"

    for index in (2, 3):
        expect(heading(notebook.run(index))).to_have_text("1 cse")
        expect(notebook.cell(index).locator(".step")).to_have_count(3)
    cells = nbformat.read(notebook.save(), 4).cells
    assert [each.status for each in stored_steps(cells[1])] == ["ok"] * 6 + ["failed"]
    assert [each.name for each in stored_steps(cells[2])] == ["cse", "canonicalize", "dce"]
