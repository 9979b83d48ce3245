"""A plug-in's page needs neither the plug-in nor a build of the viewer."""

from playwright.sync_api import expect

from tests.browser.viewer import cell
from tests.toy import install_toy


def test_colours_history_and_a_graph(new_page, tmp_path):
    install_toy(tmp_path)("-m", "ir_trace_widget", "toy.log")
    page = new_page()
    page.goto((tmp_path / "ir_trace.html").as_uri())
    line = cell(page, "after", 3)
    expect(line.locator(".syntax-operation")).to_have_text("shift")
    expect(line.locator(".syntax-value")).to_have_text(["$3", "$0"])
    expect(cell(page, "after", 1).locator(".syntax-keyword")).to_have_text("proc")
    line.click()
    expect(page.locator(".history-event b")).to_have_text(["input", "changed"])
    page.get_by_role("tab", name="Graph").click()
    expect(page.locator(".graph-node").filter(has_text="give")).to_have_count(1)
