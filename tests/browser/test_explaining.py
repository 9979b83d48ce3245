"""Ignoring, moves, values, history, search, ranges, the overview and comparisons."""

import re

from playwright.sync_api import expect

import ir_trace_widget as irt
from tests.browser.viewer import button, cell, heading, step
from tests.corpus import corpus, line_of, transformer


def function(*body):
    return "func.func @f(%a: i32) {\n" + "".join(f"  {line} : i32\n" for line in body) + "}\n"


FIRST = function("%0 = arith.addi %a, %a", "%1 = arith.muli %a, %a", "%2 = arith.subi %0, %1")
RENAMED = FIRST.replace("%0", "%x")
SWAPPED = function("%0 = arith.muli %a, %a", "%1 = arith.addi %a, %a", "%2 = arith.subi %1, %0")


def pipeline():
    texts = FIRST, RENAMED, SWAPPED, SWAPPED.replace("i32", "i64")
    return irt.Trace.from_snapshots(zip(("input", "rename", "swap", "widen"), texts, strict=True))


def test_ignoring_drives_the_counts_and_says_what_it_hides(show):
    page = show(pipeline())
    status = page.locator(".status-line")
    expect(heading(page)).to_have_text("2 swap")
    expect(page.locator(".cell-moved")).to_have_count(2)
    expect(page.locator(".move-link")).to_have_text(["moved to line 3", "moved from line 2"])
    step(page, 1).click()
    expect(step(page, 1)).to_contain_text("ignored")
    expect(status).to_contain_text("Hidden: 2 lines that differ only in names")
    expect(button(page, "Changed 2")).to_be_visible()
    button(page, "Names").click()
    expect(status).to_contain_text("Nothing hidden")
    expect(step(page, 1).locator(".line-counts")).to_have_text("+2 −2")
    expect(page.locator(".cell-inserted .edited")).to_have_text(["%x", "%x"])
    expect(button(page, "Changed 3")).to_be_visible()
    button(page, "Types").click()
    expect(button(page, "Changed 2")).to_be_visible()


def test_nothing_starts_ignored_for_pypto(show):
    page = show(transformer())
    expect(page.get_by_label("Changes to ignore").locator("[aria-pressed=false]")).to_have_count(4)


def test_a_value_is_marked_on_both_sides(show):
    page = show(irt.TraceWidget(pipeline(), step="rename", ignore=()))
    cell(page, "before", 4).get_by_text("%0").click()
    expect(page.locator(".marked-definition")).to_have_text(["%0", "%x"])
    expect(page.locator(".marked-use")).to_have_text(["%0", "%x"])


def test_history_jumps_and_the_selection_follows_its_statement(show):
    trace = transformer()
    line = line_of(trace.step(11).after, "pl.tile.muls")
    page = show(trace, "#step=11")
    cell(page, "after", line).locator(".gutter").click()
    events = trace.history(11, line).events
    rows = page.locator(".history-event")
    expect(rows).to_contain_text([f"{event.step.name}{event.kind}" for event in events])
    rows.last.click()
    expect(heading(page)).to_contain_text(events[-1].step.name)
    expect(cell(page, "after", events[-1].line)).to_contain_class("cell-selected")
    expect(cell(page, "after", events[-1].line)).to_be_in_viewport()
    step(page, 18).click()
    expect(page.locator('.cell-selected[data-side="after"]')).to_contain_text("pl.tile.muls")
    page.keyboard.press("Shift+ArrowUp")
    expect(page.locator('.cell-selected[data-side="after"]')).to_contain_text("pl.tile.load")
    expect(rows.filter(has_text="expanded")).to_contain_text("inferred")
    page.keyboard.press("Escape")
    expect(page.locator(".history")).to_have_count(0)


def test_find_gives_the_count_after_each_pass(show):
    page = show(transformer())
    page.keyboard.press("/")
    page.keyboard.type("tile.load")
    results = page.locator(".find-results")
    expect(results.get_by_role("button")).to_contain_text(
        ["ConvertTensorToTileOps 0 → 36", "36 → 60"]
    )
    expect(step(page, 12).get_by_title("Matches after this pass")).to_have_text("36")
    page.keyboard.press("Enter")
    expect(heading(page)).to_have_text("11 ConvertTensorToTileOps")
    expect(page.locator(".match").first).to_have_text("tile.load")
    page.get_by_label("Find in every pass").fill("l0_s__tile")
    expect(page.locator(".match").first).to_have_text("l0_s__tile")
    expect(page.locator(".match").first).to_be_in_viewport()
    page.get_by_label("Find in every pass").fill("/tile.(/")
    expect(results).to_contain_text("Invalid regular expression")


def test_a_range_by_shift_click(show):
    page = show(transformer())
    step(page, 3).click()
    step(page, 20).click(modifiers=["Shift"])
    expect(heading(page)).to_have_text("3 CtrlFlowTransform to 20 ResolveBackendOpLayouts")
    expect(page.locator(".account")).to_have_text(transformer().diff(3, to=20).account)
    assert page.url.endswith("#step=3&to=20")
    page.get_by_label("Function", exact=True).select_option("Transformer.main")
    narrowed = transformer().diff(3, to=20, function="main").account
    expect(page.locator(".account")).to_have_text(f"In Transformer.main: {narrowed}")
    page.locator(".viewer").press("J")
    expect(heading(page)).to_contain_text("to 21")


def test_the_overview_leads_to_the_pass(show):
    page = show(transformer(), "#step=1&view=overview")
    chart = page.get_by_role("img", name="Size after each pass")
    band = (chart.bounding_box()["width"] - 68) / 49
    chart.hover(position={"x": 56 + band * 31.5, "y": 60})
    expect(page.locator(".chart", has_text="Size")).to_contain_text(
        f"lines {len(transformer().step(32).after.lines)}"
    )
    expect(page.locator(".legend-entry").first).to_contain_text("tile")
    chart.click(position={"x": 56 + band * 31.5, "y": 60})
    expect(heading(page)).to_have_text("32 InitMemRef")


def test_a_comparison_opens_at_the_first_divergence(show):
    other = [("input", FIRST), ("rename", FIRST), ("swap", FIRST.replace("muli", "divsi"))]
    page = show(irt.compare(pipeline(), irt.Trace.from_snapshots(other)))
    expect(heading(page)).to_have_text("2 swap")
    expect(page.locator(".notice-note")).to_contain_text("first diverge at step 2 swap")
    expect(page.locator(".pane-heading b")).to_have_text(["Run A", "Run B"])
    expect(step(page, 3)).to_contain_text("widen (only in A)")


def test_a_comparison_marks_the_passes_that_add_to_the_difference(show):
    names = "input", "keep", "spread", "hold"
    one = FIRST.replace("muli", "shli")
    two = one.replace("addi", "ori")
    runs = [(FIRST,) * 4, (one, one, two, two)]
    page = show(
        irt.compare(*(irt.Trace.from_snapshots(zip(names, run, strict=True)) for run in runs))
    )
    marked = page.locator(".step", has=page.get_by_title("More lines differ"))
    expect(marked.locator(".step-name")).to_have_text(["spread"])


def test_search_goes_to_its_match_whatever_is_selected(show):
    def module(last):
        body = "".join(f"    op({at})\n" for at in range(200))
        return f"def f():\n{body}def g():\n    needle(1)\n{body}    {last}\n"

    texts = module("needle(2)"), module("needle(3)"), module("needle(3)"), module("gone(3)")
    trace = irt.Trace.from_snapshots(zip("abcd", texts, strict=True), language="python")
    page = show(irt.TraceWidget(trace, function="f", selection={"side": "after", "line": 3}))
    page.get_by_label("Find in every pass").fill("needle")
    # First to the match that the pass touched.
    expect(cell(page, "after", 404)).to_be_in_viewport()
    expect(page.get_by_label("Function", exact=True)).to_have_value("g")
    page.keyboard.press("Escape")
    for key, position, line in (("M", 1, 203), ("m", 2, 404)):
        page.keyboard.press(key)
        expect(page.locator(".find-position")).to_have_text(f"{position} of 2 matching lines")
        expect(page.locator(".row-cursor").locator(cell(page, "after", line))).to_be_in_viewport()
    page.keyboard.press("m")
    expect(heading(page)).to_have_text("3 d")
    expect(page.locator(".row-cursor .match")).to_be_in_viewport()


def test_search_finds_a_name_that_only_the_text_before_has(show):
    page = show(irt.TraceWidget(pipeline(), step="rename", layout="unified", query="%0"))
    expect(page.locator(".row-cursor .match")).to_have_text("%0")


def test_the_overview_ranks_the_passes(show):
    page = show(transformer(), "#step=1&view=overview")
    rows = page.get_by_role("table", name="The passes that changed the most").locator("tbody tr")
    lines = [int(row.locator("td").nth(1).text_content().replace(",", "")) for row in rows.all()]
    assert lines == sorted(lines, reverse=True)
    name = rows.first.locator("td").first.text_content()
    rows.first.click()
    expect(heading(page)).to_contain_text(name)
    counts = page.locator('.step[aria-current="true"] .line-counts').text_content()
    assert sum(map(int, re.findall(r"\d+", counts))) == lines[0]


def test_on_a_comparison_search_and_the_overview_speak_of_both_runs(show):
    def run(*texts):
        return irt.Trace.from_snapshots(zip(("input", "keep", "lower"), texts, strict=True))

    one = FIRST.replace("muli", "shli")
    page = show(irt.compare(run(FIRST, FIRST, one), run(FIRST, FIRST, one.replace("addi", "shli"))))
    page.get_by_label("Find in every pass").fill("shli")
    expect(page.locator(".find-results")).to_have_text(
        "Run A has 0 and run B has 0 at the start, then2 lower A 0 → 1, B 0 → 2"
    )
    expect(step(page, 2).get_by_title("in run A and in run B")).to_have_text("1 | 2")
    page.get_by_role("tab", name="Overview").click()
    expect(page.locator("figcaption > b")).to_contain_text(["Difference", "Run A", "Run B", "Size"])
    expect(page.locator(".status-line")).to_contain_text("run B differs from run A")


def test_both_runs_are_charted_to_one_scale(show):
    page = show(irt.compare(corpus("pypto/matmul"), corpus("pypto/matmul_k256")))
    page.get_by_role("tab", name="Overview").click()
    charts = page.locator(".chart", has_text="by dialect").locator("svg")
    expect(charts).to_have_count(2)
    assert len(set(charts.all_text_contents())) == 1


def test_a_comparison_names_its_dumps_and_tells_each_line_by_its_run(show):
    page = show(irt.compare(corpus("pypto/layer"), corpus("pypto/layer_950")))
    expect(page.locator(".pane-heading")).to_contain_text(["layer ·", "layer_950 ·"])
    page.get_by_text("dual_aiv_dispatch").first.click()
    expect(page.locator(".history-event b")).to_have_text(["only in Run A"])
    page.get_by_label("Find in every pass").fill("tile.load")
    expect(page.locator(".find-results")).to_contain_text("A 0 → 36, B 0 → 36")


def test_a_comparison_counts_functions_that_are_printed_later(show):
    logs = (corpus(f"mlir/{name}.log") for name in ("after-all-threaded", "module-scope"))
    page = show(irt.compare(*logs))
    page.get_by_label("Find in every pass").fill("linalg.generic")
    expect(page.locator(".find-results")).to_contain_text("Run A has 8 and run B has 8 at the")
