"""A large trace in JupyterLab shows before it is analysed."""

from playwright.sync_api import expect

from tests.browser.viewer import heading, step
from tests.corpus import SAMPLES

# The trace counts as large, and its analysis waits for the test.
HELD = f"""
import threading, ir_trace_widget as irt
from ir_trace_widget.notebook import backlog
go_on, plan = threading.Event(), backlog.plan_jobs
backlog.MAX_LINES_AT_ONCE = 0
backlog.plan_jobs = lambda *given, **named: go_on.wait() and plan(*given, **named)
widget = irt.TraceWidget({str(SAMPLES / "llvm" / "changed.log.xz")!r})
later = [each.number for each in widget.trace.steps if each.changed][5]
widget
"""


def test_the_list_and_clicked_diffs_come_first_and_the_rest_follows(lab):
    notebook = lab(HELD)
    viewer = notebook.run(0)
    expect(viewer.locator(".cell").first).to_be_visible()
    expect(viewer.locator(".analysing")).to_be_visible()
    later = notebook.evaluate("later")
    step(viewer, int(later)).click()
    expect(heading(viewer)).to_contain_text(later)
    viewer.locator(".cell", has_text=" = ").first.click()
    expect(viewer.locator(".not-ready")).to_contain_text("The history is not ready")
    notebook.evaluate("go_on.set()")
    expect(viewer.locator(".analysing")).to_have_count(0)
    expect(viewer.locator(".not-ready")).to_have_count(0)
    expect(heading(viewer)).to_contain_text(later)


def test_saved_as_soon_as_its_cell_has_run_it_reopens_with_its_viewer(lab):
    # No thread sends anything, as if the user were quicker than it.
    idle = HELD.replace("widget = ", "backlog.Backlog.finish = lambda self: None\nwidget = ")
    notebook = lab(idle)
    viewer = notebook.run(0)
    opening = heading(viewer).text_content()
    later = int(notebook.evaluate("later"))
    notebook.reopen_without_kernel()
    expect(heading(viewer)).to_have_text(opening)
    step(viewer, later).click()
    viewer.locator(".cell", has_text=" = ").first.click()
    expect(viewer.locator(".history-event").first).to_be_visible()
