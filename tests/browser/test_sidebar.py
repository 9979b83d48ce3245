import re

import pytest
from playwright.sync_api import expect

import ir_trace_widget as irt
from ir_trace_widget.api.output import terminal_report
from ir_trace_widget.api.trace import trace_of as trace_from
from ir_trace_widget.api.view import store_of
from ir_trace_widget.plugin import as_programs
from ir_trace_widget.store import Store
from tests.browser.accessibility import serious_findings
from tests.browser.viewer import button, choose, heading, listed_steps, step
from tests.corpus import SAMPLES, transformer
from tests.made_traces import trace_of


def line_counts(row):
    return (*map(int, re.findall(r"\d+", row.locator(".line-counts").text_content())), 0)[:3]


def test_counts_filters_and_keys(show):
    trace = transformer()
    page = show(trace, height=2000)
    changed = [each.number for each in trace.steps if each.changed]
    expect(heading(page)).to_have_text("4 ConvertToSSA")
    expect(step(page, 11).locator(".line-counts")).to_have_text("+131 −117")
    expect(step(page, 11)).to_contain_text("+36 tile.load, -31 tensor.slice")
    expect(step(page, 12)).to_contain_text("no-op")
    counts = [line_counts(each) for each in page.locator(".step:has(.line-counts)").all()]
    assert line_counts(page.locator(".totals")) == tuple(map(sum, zip(*counts, strict=True)))

    for key, number in (("j", 5), ("ArrowDown", 6), ("k", 5), ("ArrowUp", 4)):
        page.keyboard.press(key)
        expect(step(page, number)).to_have_attribute("aria-current", "true")
    button(page, "No-op 29").click()
    assert listed_steps(page) == changed
    page.keyboard.press("j")
    expect(heading(page)).to_have_text("7 FlattenCallExpr")
    button(page, "Changed 20").click()
    expect(page.get_by_text("No pass matches the filters.")).to_be_visible()
    button(page, "No-op 29").click()
    assert listed_steps(page) == sorted(set(range(1, 50)) - set(changed))

    page.get_by_label("Filter passes by name").press_sequentially("jk")
    expect(heading(page)).to_have_text("7 FlattenCallExpr")
    page.get_by_label("Filter passes by name").fill("outline")
    assert listed_steps(page) == [8, 10]


def test_it_resizes_scrolls_on_its_own_and_lists_the_keys(show):
    page = show(transformer(), height=500)
    edge = page.get_by_label("Width of the list of passes").bounding_box()
    page.mouse.move(edge["x"] + 3, 300)
    page.mouse.down()
    page.mouse.move(edge["x"] + 103, 300)
    page.mouse.up()
    assert page.locator(".aside").bounding_box()["width"] == 400
    page.locator(".step-list").evaluate("(list) => list.scrollTo(0, list.scrollHeight)")
    expect(step(page, 49)).to_be_in_viewport()
    expect(button(page, "Changed 20")).to_be_in_viewport()
    assert page.locator(".pane").evaluate("(pane) => pane.scrollTop") == 0
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("Next and previous change")
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)
    page.keyboard.press("b")
    expect(page.locator(".sidebar")).to_be_hidden()


def test_warnings_failures_phases_and_nesting(show):
    inner = {"depth": 1, "phase": "lower"}
    trace = trace_of(
        ("idle", "a", "a", {"phase": "front", "warnings": ("f.py:3: warning: unused",)}),
        ("outer", "a", "a", {"phase": "lower"}),
        ("inner", "a", "a", inner),
        ("broken", "a", "", inner | {"status": "failed", "error": "no layout", "missing": "after"}),
        warnings=("stale files",),
    )
    page = show(trace)
    expect(heading(page)).to_have_text("4 broken")
    step(page, 1).click()
    expect(step(page, 1).get_by_label("1 warning")).to_be_visible()
    expect(page.locator(".notice-warning")).to_contain_text(
        ["stale files", "f.py:3: warning: unused"]
    )
    expect(step(page, 4)).to_contain_text("failed")
    step(page, 4).click()
    expect(page.locator(".notice-error")).to_contain_text("no layout")
    expect(page.locator(".cell")).to_have_text(["1a"])
    page.get_by_label("Passes inside outer").click()
    assert listed_steps(page) == [1, 2]
    page.locator(".phase", has_text="front").click()
    assert listed_steps(page) == [2]


def test_the_list_narrows_to_one_function(show):
    trace = irt.load(SAMPLES / "mlir/after-threaded.log")
    page = show(trace)
    page.get_by_label("List one function's passes").select_option("twice")
    assert listed_steps(page) == [
        each.number for each in trace.steps if each.scope in ("", "twice")
    ]
    assert len(listed_steps(page)) < len(trace.steps)
    expect(page.get_by_label("Function", exact=True)).to_have_value("twice")


def test_a_long_list_keeps_only_what_is_in_view(show):
    page = show(trace_of(*[(f"pass{at}", "a", "a") for at in range(5000)]), "#step=4999")
    expect(step(page, 4999)).to_be_in_viewport()
    assert len(listed_steps(page)) < 60


@pytest.mark.parametrize("ignore", [(), ("names", "types")])
def test_the_counts_are_those_of_the_rows_drawn(show, ignore):
    page = show(irt.TraceWidget(transformer(), ignore=ignore, wrap=False), height=16_000)
    for number in (9, 11, 22, 30):
        step(page, number).click()
        expect(heading(page)).to_contain_text(f"{number} ")
        kinds = ".cell-inserted", ".cell-deleted", '.cell-moved[data-side="after"]'
        drawn = tuple(page.locator(kind).count() for kind in kinds)
        assert line_counts(step(page, number)) == drawn
    assert line_counts(step(page, 9))[2] > 0


def test_a_range_grows_both_ways_from_where_it_began(show):
    page = show(transformer(), "#step=11")
    links = "11-12", "11", "10-11", "9-11", "10-11", "11", "11-12"
    for key, link in zip("JKKKJJJ", links, strict=True):
        page.keyboard.press(key)
        assert page.evaluate("location.hash") == f"#step={link.replace('-', '&to=')}"
    for number, link in ((5, "5&to=11"), (7, "7&to=11"), (20, "11&to=20")):
        step(page, number).click(modifiers=["Shift"])
        assert page.evaluate("location.hash") == f"#step={link}"


def test_keys_work_after_picking_a_function(show):
    page = show(transformer(), "#step=11")
    choose(page, "Function", "emit")
    page.keyboard.press("j")
    expect(heading(page)).to_contain_text("12 ")
    # A short list is the browser's own.
    page = show(irt.load(SAMPLES / "mlir/after-threaded.log"))
    picker = page.get_by_label("List one function's passes")
    picker.focus()
    picker.select_option("twice")
    for key in ("ArrowDown", "j"):
        shown = heading(page).text_content()
        page.keyboard.press(key)
        expect(heading(page)).not_to_have_text(shown)
        picker.focus()
    expect(picker).to_have_value("twice")


def test_a_failure_is_announced_and_not_counted_as_a_change(show):
    failure = {"status": "failed", "error": "no layout", "missing": "after"}
    page = show(trace_of(("edit", "a", "b"), ("idle", "b", "b"), ("infer", "b", "", failure)))
    expect(heading(page)).to_have_text("3 infer")
    expect(page.locator(".failure")).to_have_text("The compilation failed in pass 3 infer.")
    expect(page.get_by_text("no layout")).to_have_count(1)
    button(page, "Changed 1").click()
    button(page, "No-op 1").click()
    assert listed_steps(page) == [3]
    page.evaluate("location.hash = 'step=1'")
    button(page, "Show it").click()
    expect(heading(page)).to_have_text("3 infer")


def test_an_error_that_a_warning_gives_in_full_shows_once(show):
    said = {"error": "no layout\nno tile", "warnings": ("no layout\n  here", "slow")}
    trace = trace_of(("infer", "a", "a", said | {"status": "failed"}))
    page = show(trace)
    assert page.locator(".notice-error > span").all_text_contents() == [
        "no tile",
        said["warnings"][0],
    ]
    assert page.locator(".notice-warning > span").all_text_contents() == ["slow"]
    lines = [line for line in terminal_report(trace, None, (), 3) if line.startswith("!")]
    assert lines == ["! no tile", "! no layout", "!   here", "! slow"]


def test_a_note_that_many_passes_carry_is_put_away_once(show):
    page = show(
        trace_of(("one", "a", "b", {"notes": ("x",)}), ("two", "b", "c", {"notes": ("x", "y")}))
    )
    button(page, "Dismiss this note").click()
    page.keyboard.press("j")
    expect(page.locator(".notice > span")).to_have_text(["y"])


NAMES = ["_Z3fooi", "_ZNSt6vectorIiSaIiEE9push_backERKi", *(f"_Z2f{at}v" for at in range(8))]


def long_trace():
    """On each of ten functions in turn, a pass that changes it and 29 that do not."""
    steps = []
    for name in NAMES:
        old, new = (f"define i32 @{name}() {{\n  ret i32 {at}\n}}\n" for at in (1, 2))
        steps += [("fold", old, new, {"scope": name})]
        steps += [("idle", new, new, {"scope": name})] * 29
    return trace_of(*steps, language="llvm")


def test_a_long_trace_opens_on_the_passes_that_changed_something(show):
    page = show(long_trace())
    assert listed_steps(page) == list(range(1, 300, 30))
    page.keyboard.press("j")
    expect(heading(page)).to_have_text("31 fold")
    expect(step(page, 31)).to_contain_text("std::vector<…>::push_back(int const&)")
    expect(page.locator(".step-heading")).to_contain_text("on std::vector<…>::push_back(int")
    page.get_by_role("button", name="29 no-ops").nth(1).click()
    page.keyboard.press("j")
    expect(step(page, 32)).to_have_attribute("aria-current", "true")
    page.keyboard.press("[")
    assert listed_steps(page)[:4] == [1, 31, 32, 61]
    for spelling in ("vector::push_back", "9push_backER"):
        page.get_by_label("Filter passes by name").fill(f"fold {spelling}")
        assert listed_steps(page) == [31]


def test_passes_group_by_function_and_the_picker_is_searched(show):
    page = show(long_trace())
    button(page, "By function").click()
    expect(page.locator(".phase").first).to_have_text("foo(int)1/30")
    expect(page.locator(".step")).to_have_count(1)
    page.keyboard.press("j")
    expect(step(page, 31)).to_have_attribute("aria-current", "true")
    picker = page.get_by_label("List one function's passes")
    picker.click()
    page.keyboard.type("f7")
    expect(page.get_by_role("listbox").get_by_role("option")).to_have_text(["f7()"])
    assert serious_findings(page) == []
    page.keyboard.press("Enter")
    expect(picker).to_have_value("_Z2f7v")
    expect(heading(page)).to_have_text("271 fold")


def test_the_list_shows_one_program_at_a_time(show):
    def program(name):
        old, new = (f"def {name}():\n    {name}_op({at})\n" for at in (1, 2))
        return store_of(trace_of(("idle", old, old), ("edit", old, new))).record

    programs = {f"jit_{at}": program(f"f{at}") for at in range(12)}
    page = show(trace_from(Store(as_programs("dump", programs))), "#step=1")
    assert listed_steps(page) == [1, 2]
    choose(page, "Program", "jit_11")
    expect(heading(page)).to_have_text("24 edit")
    assert listed_steps(page) == [23, 24]
    page.get_by_label("Find in every pass").fill("f3_op")
    expect(page.locator(".find-results")).to_contain_text("Found in 1 other program:jit_3")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Program", exact=True)).to_have_value("jit_3")
    expect(page.locator(".match").first).to_be_visible()
    assert listed_steps(page) == [7, 8]
