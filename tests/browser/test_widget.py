"""The widget in a real JupyterLab."""

from playwright.sync_api import expect

import ir_trace_widget as irt
from tests.browser.lab import expect_graph
from tests.browser.viewer import heading, step
from tests.corpus import ROOT
from tests.test_docs import examples_of

SETUP = """
import time, ipywidgets, ir_trace_widget as irt
trace = irt.example("pypto")
widget, seen = irt.TraceWidget(trace), []
widget.observe(lambda change: seen.append(change["new"]), "step")
widget
"""
BOXES = """
one = irt.diff("a = f(1)", "a = 2")
boxed = [irt.TraceWidget(one, height=200) for _ in range(4)]
boxed[2].layout.width = "600px"
caught = ipywidgets.Output()
display(ipywidgets.VBox([
    ipywidgets.HBox(boxed[:2]),
    ipywidgets.Tab([boxed[2]]),
    ipywidgets.AppLayout(center=boxed[3]),
    caught,
]))
with caught:
    display(one)
"""
GROWING = """
import os, time, ir_trace_widget as irt
trace = irt.Trace("growing")
display(trace)
def program(number):
    return "".join(f"v{line} = op{number}({line})\\n" for line in range(200))
for number in range(3):
    trace.record(f"pass{number}", program(number))
while not os.path.exists("go on"):
    time.sleep(0.05)
trace.record("last", program(9));
"""


def test_state_travels_both_ways(lab):
    notebook = lab(
        SETUP,
        "widget.step = 'MemoryReuse'; widget.layout = 'stacked'; widget.function = 'emit'",
        "box = ipywidgets.IntText(); link = ipywidgets.link((widget, 'step'), (box, 'value')); box",
        "widget.trace = irt.Trace.from_snapshots([('input', 'a = f(1)'), ('fold', 'a = 2')])",
        "widget.step = widget.trace.record('more', 'a = 3')",
    )
    cell = notebook.run(0)
    expect(heading(cell)).to_have_text("4 ConvertToSSA")

    cell.locator('[data-step="11"]').click()
    cell.locator('[data-side="after"][data-line="9"] .gutter').click()
    assert notebook.evaluate("(widget.step, seen, widget.selection)") == (
        "(11, [11], {'side': 'after', 'line': 9})"
    )

    notebook.run(1)
    expect(heading(cell)).to_have_text("34 MemoryReuse")
    expect(cell.locator(".pane")).to_have_count(2)
    expect(cell.get_by_label("Function", exact=True)).to_have_value("Transformer.emit")
    cell.get_by_role("button", name="Side by side").click()
    assert notebook.evaluate("widget.layout") == "'side-by-side'"

    box = notebook.run(2).locator("input[type=number]")
    box.fill("22")
    box.press("Enter")
    expect(heading(cell)).to_have_text("22 ExpandMixedKernel")
    cell.locator('[data-step="23"]').click()
    expect(box).to_have_value("23")

    notebook.run(3)
    expect(heading(cell)).to_have_text("1 fold")
    expect(cell.locator(".step")).to_have_count(1)
    notebook.run(4)
    expect(heading(cell)).to_have_text("2 more")


def test_widgets_share_a_notebook_and_work_while_the_kernel_is_busy(lab):
    notebook = lab(SETUP, "trace", "time.sleep(600)", BOXES)
    page = notebook.page
    first, second = notebook.run(0), notebook.run(1)
    expect(heading(second)).to_have_text("4 ConvertToSSA")
    boxes = notebook.run(3)
    expect(heading(boxes)).to_have_count(5)
    widths = [round(each.bounding_box()["width"]) for each in boxes.locator(".viewer").all()]
    assert widths[0] == widths[1] > 500
    assert widths[2] == 600
    sheets = page.evaluate("[...document.styleSheets].map((sheet) => sheet.ownerNode.textContent)")
    assert not any(".step-row" in text for text in sheets)

    busy = notebook.run(2, wait=False)
    expect(busy.locator(".jp-InputPrompt")).to_have_text("[*]:")
    first.locator('[data-step="7"]').click()
    # JupyterLab would move to another cell, add one above, and delete this one.
    for key in ("j", "j", "k", "ArrowDown", "a", "d", "d"):
        page.keyboard.press(key)
    expect(heading(first)).to_have_text("9 OutlineIncoreScopes")
    # A fold that is clicked leaves the page, and the keys must not leave with it.
    first.locator(".fold").first.click()
    expect(first.locator(".viewer")).to_be_focused()
    page.keyboard.press("j")
    expect(heading(first)).to_have_text("10 OutlineClusterScopes")
    expect(heading(second)).to_have_text("4 ConvertToSSA")
    expect(page.locator(".jp-Notebook .jp-Cell")).to_have_count(4)
    expect(busy.locator(".jp-InputPrompt")).to_have_text("[*]:")

    expect_graph(second)

    expect(first.locator(".viewer")).to_contain_class("light")
    page.evaluate(
        "jupyterapp.commands.execute('apputils:change-theme', {theme: 'JupyterLab Dark'})"
    )
    expect(first.locator(".viewer")).to_contain_class("dark")


def test_a_growing_trace_stays_put_and_outlives_its_kernel(lab, new_page):
    notebook = lab(GROWING, "irt.set_display_mode('static'); irt.example()")
    page, growing = notebook.page, notebook.run(0, wait=False)
    step(growing, 2).click()
    pane = growing.locator(".pane").first
    pane.evaluate("(element) => element.scrollTo(0, 900)")
    (notebook.path.parent / "go on").touch()
    notebook.wait_for_stored(0, "last")
    expect(growing.locator(".step")).to_have_count(3)
    expect(heading(growing)).to_have_text("2 pass2")
    expect(pane).to_have_js_property("scrollTop", 900)
    page.keyboard.press("j")
    expect(heading(growing)).to_have_text("3 last")

    static = notebook.run(1).frame_locator("iframe")
    expect(heading(static)).to_have_text("4 ConvertToSSA")
    notebook.reopen_without_kernel()
    step(static, 11).click()
    expect(heading(static)).to_contain_text("11 ")
    expect(notebook.cell(1).locator("table")).to_be_hidden()
    expect_graph(static)

    # As JupyterLab saved it, with default settings.
    exported = new_page()
    exported.goto(irt.export_notebook(notebook.path).as_uri())
    expect(heading(exported)).to_have_text(["3 last", "4 ConvertToSSA"])

    notebook.reopen_without_kernel(is_trusted=False)
    expect(notebook.cell(0).locator("table")).to_contain_text("last")
    expect(notebook.cell(1).locator("table")).to_be_visible()


def test_the_manuals_label_follows_a_click(lab):
    example = examples_of(ROOT / "docs/notebooks.md")
    cell = lab(example).run(0)
    label = cell.locator(".widget-label")
    expect(label).to_have_text("now at step 11")
    step(cell, 9).click()
    expect(label).to_have_text("now at step 9")
