"""The gutter that names the pass behind each line."""

import re

from playwright.sync_api import expect

import ir_trace_widget as irt
from tests.browser.accessibility import serious_findings
from tests.browser.viewer import button, cell, heading
from tests.corpus import line_of, transformer
from tests.made_traces import trace_of


def program(*body):
    return "def f(x):\n" + "".join(f"    {line}\n" for line in body)


def test_each_line_names_its_pass_and_a_click_goes_there(show):
    first = program("a = load(x)", "b = add(a, 1)", "return b")
    second = program("a = load(x)", "sync()", "b = add(a, 1)", "return b")
    third = second.replace("add(a, 1)", "add(a, 2)")
    patched = third.replace("load(x)", "load(x, fast=True)")
    page = show(
        trace_of(("fence", first, second), ("tune", second, third), ("idle", patched, patched)),
        "#step=3",
    )
    page.keyboard.press("e")
    page.keyboard.press("a")
    gutter = page.locator('[data-side="after"] .blame')
    expect(gutter).to_have_text(["input", "input›gap at 3", "1 fence", "input›2 tune", "input"])
    titles = [each.get_attribute("title") for each in gutter.nth(3).locator("button").all()]
    assert titles == ["In the input", "Last changed by 2 tune"]
    assert serious_findings(page) == []
    gutter.nth(2).locator("button").click()
    expect(heading(page)).to_have_text("1 fence")
    expect(cell(page, "after", 3)).to_contain_class("cell-selected")
    button(page, "Blame").click()
    expect(page.locator(".blame")).to_have_count(0)


def test_a_later_change_does_not_hide_the_pass_that_made_a_line(show):
    first = program("a = load(x)", "return a")
    second = program("a = load(x)", "sync(a, stage=1)", "return a")
    third = second.replace("stage=1", "stage=2")
    page = show(trace_of(("fence", first, second), ("tune", second, third)), "#step=2")
    page.keyboard.press("a")
    links = cell(page, "after", 3).locator(".blame button")
    expect(links).to_have_text(["1 fence", "›2"])
    links.first.click()
    expect(heading(page)).to_have_text("1 fence")


def test_what_is_inferred_says_so_and_a_narrow_diff_keeps_its_room(show):
    line = line_of(transformer().step(11).after, "pl.tile.load")
    selection = {"side": "after", "line": line}
    page = show(irt.TraceWidget(transformer(), step=11, selection=selection), width=700)
    button(page, "Blame").click()
    own = cell(page, "after", line)
    expect(own.locator(".blame b")).to_have_text("~11")
    assert "(inferred)" in own.locator(".blame button").first.get_attribute("title")
    expect(page.locator(".history-heading .muted").first).to_have_text(
        re.compile("^probably made by 11 ")
    )
    assert own.locator(".blame").bounding_box()["width"] < own.bounding_box()["width"] / 7


def test_history_names_the_maker_and_leaves_the_clicked_line_in_sight(show):
    first = program("return x")
    second = program(*(f"sync({at})" for at in range(60)), "return x")
    page = show(trace_of(("fence", first, second)), height=500)
    bottom = page.locator(".pane").last.bounding_box()
    page.mouse.click(bottom["x"] + bottom["width"] - 40, bottom["y"] + bottom["height"] - 25)
    expect(page.locator(".history-heading")).to_contain_text("made by 1 fence")
    expect(page.locator(".cell-selected").last).to_be_in_viewport(ratio=0.9)
