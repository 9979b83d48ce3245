import pytest
from playwright.sync_api import expect

import ir_trace_widget as irt
from tests.browser.viewer import button, cell, heading, step
from tests.corpus import transformer
from tests.made_traces import trace_of

POSITIONS = "(panes) => panes.map((pane) => [pane.scrollLeft, pane.scrollTop])"
# How far the text of any cell reaches past the cell, sideways or down.
SPILL = """(cells) => Math.max(...cells.flatMap((cell) => {
  const text = document.createRange();
  text.selectNodeContents(cell.querySelector("code"));
  const [inner, outer] = [text, cell].map((each) => each.getBoundingClientRect());
  return [inner.right - outer.right, inner.bottom - outer.bottom];
}))"""


def numbered(count, edits=()):
    return "def f(x):\n" + "".join(f"    op({at}{', 1' * (at in edits)})\n" for at in range(count))


def test_layouts_scroll_as_one_and_are_kept_until_a_reload(show):
    page = show(transformer(), "#step=32")
    expect(button(page, "Side by side")).to_have_attribute("aria-pressed", "true")
    before, after = (cell(page, *each).bounding_box() for each in (("before", 8), ("after", 10)))
    assert (before["y"], before["x"] < after["x"]) == (after["y"], True)

    button(page, "Wrap").click()
    page.locator(".pane").evaluate("(pane) => pane.scrollTo(200, 0)")
    for side, line in (("before", 8), ("after", 10)):
        expect(cell(page, side, line).locator("code")).to_have_css("margin-left", "-200px")

    button(page, "Stacked").click()
    step(page, 34).click()
    panes = page.locator(".pane")
    expect(panes).to_have_count(2)
    for leader, position in ((0, [120, 300]), (1, [40, 700])):
        panes.nth(leader).evaluate("(pane, [x, y]) => pane.scrollTo(x, y)", position)
        expect(panes.nth(1 - leader)).to_have_js_property("scrollTop", position[1])
        assert panes.evaluate_all(POSITIONS) == [position, position]
    expect(button(page, "Stacked")).to_be_in_viewport()
    page.reload()
    expect(heading(page)).to_have_text("34 MemoryReuse")
    expect(panes).to_have_count(1)


@pytest.mark.parametrize(("width", "layout"), [(1440, "Side by side"), (700, "Unified")])
def test_wrapped_text_is_never_out_of_sight(show, width, layout):
    awkward = f"\tx = '{'漢字😀' * 60}' + {'y' * 400}\n"
    source = transformer().step(35)
    page = show(
        irt.diff(awkward + source.before.text, f" {awkward}{source.after.text}"), width=width
    )
    expect(button(page, layout)).to_have_attribute("aria-pressed", "true")
    for top in (0, 3000, 9000):
        page.locator(".pane").evaluate("(pane, top) => pane.scrollTo(0, top)", top)
        page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        assert page.locator(".cell[data-line]").evaluate_all(SPILL) <= 0


def test_highlights_cover_whole_tokens_in_syntax_colours(show):
    page = show(
        irt.diff(
            "def f(x):\n    return pl.add(x, 128)\n", "def f(x):\n    return pl.adds(x, 1280)\n"
        )
    )
    expect(cell(page, "before", 2).locator(".edited")).to_have_text(["pl.add", "128"])
    expect(cell(page, "after", 2).locator(".edited")).to_have_text(["pl.adds", "1280"])
    colours = page.locator(".syntax-keyword, .syntax-operation, .syntax-number").evaluate_all(
        "(tokens) => tokens.map((token) => getComputedStyle(token).color)"
    )
    assert len(set(colours)) == 3


def test_folds_and_jumps(show):
    widget = irt.TraceWidget(irt.diff(numbered(3000), numbered(3000, (100, 2000))), context=2)
    page = show(widget)
    folds = page.locator(".fold")
    hidden = ["99 unchanged lines in f", "1,895 unchanged lines in f", "997 unchanged lines in f"]
    expect(folds).to_have_text(hidden)
    expect(page.locator(".row")).to_have_count(10)
    folds.first.click()
    expect(cell(page, "after", 1)).to_be_visible()
    button(page, "Expand all").click()
    expect(folds).to_have_count(0)
    for key, line, status in (("n", 102, "1 of 2"), ("n", 2002, "2 of 2"), ("p", 102, "1 of 2")):
        page.keyboard.press(key)
        expect(cell(page, "after", line)).to_be_in_viewport()
        expect(page.locator(".status-line")).to_contain_text(status)
        assert page.locator(".row").count() < 80
    button(page, "Collapse all").click()
    expect(folds).to_have_text(hidden)


def test_the_function_selector(show):
    def module(*methods):
        return "".join(
            f"class {owner}:\n    def {name}(self):\n        {body}\n"
            for owner, name, body in methods
        )

    run, twin, old, new = (
        ("A", "run", "a()"),
        ("B", "run", "b()"),
        ("C", "old", "c()"),
        ("D", "new", "d(1)"),
    )
    trace = trace_of(
        ("swap", module(run, twin, old), module(run, twin, new)),
        ("keep", module(run, twin, new), module(run, ("B", "run", "b(1)"), new)),
        ("drop", module(run, twin), module(run)),
        ("break", module(run), module(("A", "run", "a("))),
    )
    page = show(trace)
    selector = page.get_by_label("Function", exact=True)
    expect(selector.locator("option")).to_have_text(
        ["Whole file", "A.run", "B.run", "new (added)", "old (deleted)"]
    )
    selector.select_option("D.new")
    expect(page.locator(".cell[data-line] code")).to_have_text(["def new(self):", "d(1)"])
    step(page, 2).click()
    expect(selector).to_have_value("D.new")
    expect(page.locator(".fold")).to_have_text("2 unchanged lines in D.new")
    assert page.url.endswith("#step=2&function=D.new")
    page.reload()
    expect(selector).to_have_value("D.new")
    step(page, 3).click()
    expect(selector).to_have_value("")
    selector.select_option("A.run")
    step(page, 4).click()
    expect(selector).to_be_disabled()
    expect(selector).to_have_value("")
    expect(page.locator(".notice-note")).to_contain_text("does not parse")


@pytest.mark.parametrize("inserted", [[], ["extra();"]])
def test_a_kernel_in_a_string_shows_only_its_lines_that_differ(show, inserted):
    old = [f"step({n});" for n in range(60)]
    new = [*old[:20], *inserted, *old[20:40], "step(-1);", *old[41:]]
    texts = ("\n".join(["kernel = build('''", *lines, "''')"]) for lines in (old, new))
    trace = irt.Trace.from_snapshots(zip("ab", texts, strict=True), language="python")
    diff, added = trace.diff(1), 1 + len(inserted)
    assert diff.counts() == (added, 1, 0, 0)
    assert diff.unified(ignore=["names"]) == diff.unified()
    page = show(diff)
    expect(page.locator('[data-step="1"]')).to_have_accessible_name(f"1 b +{added} −1 1 edited")
    expect(page.locator(".cell-deleted code")).to_have_text(["step(40);"])
    expect(page.locator(".cell-inserted code")).to_have_text([*inserted, "step(-1);"])
    expect(page.locator(".fold")).to_have_count(2 + len(inserted))


def test_one_line_of_megabytes_is_drawn_in_part(show):
    page = show(irt.diff("x = 1\n", f"x = '{'ab' * 1_000_000}END'\n"))
    page.locator(".literal").click()
    page.locator(".pane").evaluate("(pane) => pane.scrollTo(0, pane.scrollHeight)")
    code = cell(page, "after", 1).locator("code")
    expect(code).to_contain_text("END")
    assert len(code.text_content()) < 50_000


def test_a_long_literal_folds_and_says_whether_it_differs(show):
    weights = f'dense<"0x{"AB" * 500_000}"> : tensor<250000xf32>'
    table = f"dense<{list(range(1000))}> : tensor<1000xi32>"
    text = (
        f"func.func @f() {{\n  %w = arith.constant {weights}\n  %t = arith.constant {table}\n}}\n"
    )
    edited = text.replace("250000xf32", "500000xf16").replace(" 700,", " 777,")
    page = show(irt.diff(text, edited))
    chips = ["1,000,004 characters, same", "4,890 characters, differs from character 3,393"]
    expect(page.locator('[data-side="after"] .literal')).to_contain_text(chips)
    expect(cell(page, "after", 2).locator(".edited")).to_contain_text(["500000"])
    expect(cell(page, "after", 4)).to_be_in_viewport()
    page.get_by_label("Find in every pass").fill("777, 701")
    cell(page, "after", 3).locator(".literal.match").first.click()
    expect(cell(page, "after", 3)).to_contain_text("500, 501")
    page.keyboard.press("m")
    expect(cell(page, "after", 3).locator("span.match").first).to_be_in_viewport()
    cell(page, "after", 3).get_by_title("Fold the literal").click()
    expect(cell(page, "after", 3)).not_to_contain_text("500, 501")


def test_the_diff_keeps_its_place_while_another_tab_is_shown(show):
    page = show(transformer(), "#step=32")
    page.locator(".cell-inserted .gutter").first.click()
    button(page, "Expand all").click()
    pane = page.locator(".pane")
    pane.evaluate("(pane) => pane.scrollTo(0, 4321)")
    expect(page.locator(".cell-selected")).to_have_count(0)
    top_line = page.locator(".cell[data-line]").first.get_attribute("data-line")
    for tab in ("Overview", "Diff"):
        page.get_by_role("tab", name=tab).click()
    expect(pane).to_have_js_property("scrollTop", 4321)
    expect(page.locator(".cell[data-line]").first).to_have_attribute("data-line", top_line)
