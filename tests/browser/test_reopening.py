"""A saved notebook in a real JupyterLab, with its kernel and without."""

import json
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_output
from playwright.sync_api import expect

import ir_trace_widget as irt
from ir_trace_widget.notebook.output import MIME_TYPE
from ir_trace_widget.report.stored import pack, unpack
from tests.browser.lab import expect_graph
from tests.browser.viewer import button, heading, step

EXAMPLE = """
import time, ipywidgets, ir_trace_widget as irt
def small(name):
    return irt.Trace.from_snapshots([("input", "a = f(1)"), ("fold", "a = 2"), (name, "a = 3")])
trace = irt.example("pypto")
trace
"""
BOX = """
caught = ipywidgets.Output()
boxed = irt.TraceWidget(small("boxed"), height=200)
ipywidgets.VBox([ipywidgets.IntSlider(), boxed, caught])
"""
FILLED_LATER = "late = ipywidgets.VBox(); late"
FILL = """
with caught:
    display(small("caught"))
late.children = [irt.TraceWidget(small("late"), step=2, height=200)]
"""
FORMAT_1 = json.loads((Path(__file__).parents[1] / "notebook/output-format-1.json").read_text())


def shown_heading(cell):
    """While one viewer takes over from another, the cell holds both."""
    return heading(cell).filter(visible=True)


def saved(data):
    return new_code_cell("trace", outputs=[new_output("display_data", data)])


def test_each_viewer_reopens_and_exports_where_it_was_at_the_last_save(lab, new_page):
    notebook = lab(EXAMPLE, BOX, FILLED_LATER, FILL, "time.sleep(600)")
    page, (first, box, late, _) = notebook.page, map(notebook.run, range(4))
    expect(shown_heading(box)).to_have_text(["1 fold", "1 fold"])
    expect(shown_heading(late)).to_have_text("2 late")
    notebook.run(4, wait=False)
    step(box, 2).last.click()
    step(first, 11).click()
    first.locator('[data-side="after"][data-line="9"] .gutter').click()
    places = ["11 ConvertTensorToTileOps", "1 fold", "2 caught", "2 late"]
    expect(shown_heading(page)).to_have_text(places)
    with page.expect_response(
        lambda response: response.request.method == "PUT" and ".ipynb" in response.url
    ):
        page.keyboard.press("Control+s")
    assert "widgets" not in nbformat.read(notebook.path, 4).metadata
    assert notebook.path.stat().st_size < 250_000

    exported = new_page()
    exported.goto(irt.export_notebook(notebook.path).as_uri())
    expect(shown_heading(exported)).to_have_text(places)

    notebook.restart_kernel()
    notebook.save()
    notebook.reload()
    expect(shown_heading(page)).to_have_text(places)
    expect(first.locator('.cell-selected[data-side="after"]')).to_have_attribute("data-line", "9")
    expect(first.locator("table")).to_be_hidden()

    step(first, 22).click()
    notebook.reopen_without_kernel()
    expect(shown_heading(page)).to_have_text(["22 ExpandMixedKernel", *places[1:]])
    expect_graph(first)
    expect(page.get_by_text("model not found")).to_have_count(0)

    page.get_by_role("menuitem", name="File").click()
    page.get_by_text("Save and Export Notebook As").click()
    with page.expect_download() as download:
        page.get_by_role("menuitem", name="HTML with IR Traces").click()
    assert irt.load(download.value.path(), trace=3).steps[1].name == "caught"


def test_after_a_reload_the_stored_viewer_serves_until_the_kernel_answers(lab):
    wait = "import os\nwhile not os.path.exists('answer'): time.sleep(0.05)"
    notebook = lab(EXAMPLE.replace("\ntrace\n", "\nwidget = irt.TraceWidget(trace)\nwidget"), wait)
    cell = notebook.run(0)
    expect(shown_heading(cell)).to_have_text("4 ConvertToSSA")
    notebook.save()
    notebook.reload()
    # The kernel's viewer has taken over once Python can move it.
    notebook.evaluate("setattr(widget, 'step', 7)")
    expect(shown_heading(cell)).to_contain_text("7 ")
    expect(cell.locator(".ir-trace")).to_have_count(1)

    notebook.run(1, wait=False)
    notebook.save()
    notebook.page.reload()
    step(cell, 11).click()
    (notebook.path.parent / "answer").touch()
    notebook.wait_for_kernel()
    notebook.wait_until("widget.step == 11")
    expect(shown_heading(cell)).to_contain_text("11 ")


def test_an_output_with_no_analysis_for_this_viewer(lab):
    fresh = irt.Trace.from_snapshots([("input", "a = 1"), ("fold", "a = 2")])._repr_mimebundle_()
    stored = fresh[MIME_TYPE]
    source = {name: stored[name] for name in ("version", "source", "state")}
    others = [
        stored | {"viewer": "of another release", "derived": ["AAAA"]},
        source | {"is_too_large": True},
        source | {"version": 99},
        source | {"source": [pack(unpack(stored["source"][0], 10**6) | {"is_partial": True})]},
    ]
    notebook = lab(saved(FORMAT_1), *(saved(fresh | {MIME_TYPE: each}) for each in others))
    old, other, large, newer, early = map(notebook.cell, range(5))
    expect(shown_heading(old)).to_have_text("2 rename")
    expect(shown_heading(other)).to_have_text("1 fold")
    expect(newer.get_by_role("status")).to_contain_text("upgrade ir-trace-widget")
    expect(newer.locator("table")).to_be_visible()
    expect(early.get_by_role("status")).to_contain_text("stored trace was saved before all its")
    expect(large.locator("table")).to_be_visible()
    expect(large.get_by_role("status")).to_contain_text("too large to store with its analysis. Run")
    button(large, "Analyse it now").click()
    expect(shown_heading(large)).to_have_text("1 fold")

    # As before a server that was running during the install has been restarted.
    notebook.page.route("**/ir-trace/analysis*", lambda route: route.fulfill(status=404))
    notebook.reopen_without_kernel()
    expect(old.get_by_role("status")).to_contain_text("Run the cell again to get the viewer back.")
    expect(old.get_by_text("2 rename: +1 -1")).to_be_visible()


def test_no_key_is_lost_while_an_output_is_rewritten(lab):
    notebook = lab(
        "import ir_trace_widget as irt, time\n"
        "trace = irt.Trace.from_snapshots([(f'p{n}', f'a = {n}') for n in range(200)]); trace",
        "from ir_trace_widget.notebook import cells; print('rewriting', flush=True)\n"
        "for n in range(10**6):\n"
        "    cells._outputs[0]._publish(update=True); time.sleep(0.02)",
    )
    cell = notebook.run(0)
    expect(shown_heading(cell)).to_have_text("1 p1")
    step(cell, 2).click()
    expect(shown_heading(cell)).to_have_text("2 p2")
    expect(notebook.run(1, wait=False)).to_contain_text("rewriting")
    cell.locator(".viewer").focus()
    notebook.page.keyboard.type("j" * 60, delay=15)
    expect(shown_heading(cell)).to_have_text("62 p62")
