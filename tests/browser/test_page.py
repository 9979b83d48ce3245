"""The saved page as a whole: its themes, its safety and its accessibility."""

import pytest
from playwright.sync_api import expect

import ir_trace_widget as irt
from tests.browser.accessibility import serious_findings
from tests.browser.fitting import misfits_by_tab
from tests.browser.viewer import button, cell, choose, heading, step
from tests.corpus import SAMPLES, transformer
from tests.made_traces import trace_of

HOSTILE = "</script><!--<script>\"'\u2028<img src=x onerror=alert(1)>&amp;"


@pytest.mark.parametrize(("scheme", "other"), [("light", "dark"), ("dark", "light")])
def test_both_themes_start_from_the_browser_and_pass_axe(show, scheme, other):
    page = show(transformer(), "#step=9", color_scheme=scheme)
    viewer = page.locator(".viewer")
    expect(viewer).to_contain_class(scheme)
    page.locator(".cell-moved [data-value]").first.click()
    page.get_by_label("Find in every pass").fill("muls")
    expect(page.locator(".match").first).to_be_visible()
    assert serious_findings(page) == []
    step(page, 11).click()
    page.keyboard.press("?")
    assert serious_findings(page) == []
    page.get_by_role("tab", name="Overview").click()
    assert serious_findings(page) == []
    button(page, "Theme").click()
    expect(viewer).to_contain_class(other)


def test_text_stays_text_wherever_it_comes_from(show):
    warning = f"also {HOSTILE}"
    fields = {"warnings": (warning,), "phase": HOSTILE, "status": "failed", "error": HOSTILE}
    trace = trace_of((HOSTILE, "", f"{HOSTILE}\n", fields), language="plain", notes=(HOSTILE,))
    trace._store.amend(title=HOSTILE)
    page = show(irt.TraceWidget(trace, query=HOSTILE))
    assert cell(page, "after", 1).locator("code").text_content() == HOSTILE
    assert heading(page).text_content() == f"1 {HOSTILE}"
    assert page.locator(".notice > span").all_text_contents() == [HOSTILE, HOSTILE, warning]
    assert page.title().startswith(HOSTILE)
    assert page.locator("img").count() == 0


def test_the_policy_allows_no_request_and_no_other_script(show):
    page = show(irt.load(SAMPLES / "pypto"))
    refused = page.evaluate("""() => new Promise((done) => {
      const refused = [];
      addEventListener("securitypolicyviolation", ({ effectiveDirective }) => {
        if (refused.push(effectiveDirective) === 3) done(refused.sort());
      });
      fetch("other.html").catch(() => {});
      new Image().src = "other.png";
      document.body.append(Object.assign(document.createElement("script"), { text: "1" }));
    })""")
    assert refused == ["connect-src", "img-src", "script-src-elem"]


def test_a_widget_saves_its_state_and_a_link_overrides_it(show):
    state = {"step": 34, "function": "emit", "layout": "stacked", "theme": "dark", "wrap": False}
    page = show(irt.TraceWidget(transformer(), **state))
    expect(heading(page)).to_have_text("34 MemoryReuse")
    expect(page.locator(".dark .pane")).to_have_count(2)
    expect(page.get_by_label("Function", exact=True)).to_have_value("Transformer.emit")
    expect(button(page, "Wrap")).to_have_attribute("aria-pressed", "false")
    page.evaluate("location.hash = 'step=7'")
    expect(heading(page)).to_have_text("7 FlattenCallExpr")
    page.evaluate("location.hash = 'step=999&function=absent&view=absent'")
    expect(heading(page)).to_have_text("4 ConvertToSSA")


def test_the_graph_options_are_part_of_the_saved_state(show):
    widget = irt.TraceWidget(transformer(), step=11, view="graph", graph={"side": "changes"})
    with pytest.raises(ValueError, match="no option side='left'"):
        widget.graph = {"side": "left"}
    expect(button(show(widget), "Changes")).to_have_attribute("aria-pressed", "true")


def test_links_carry_the_choices_and_back_undoes_them(show):
    page = show(transformer())
    step(page, 11).click()
    page.keyboard.press("j")
    picker = page.get_by_label("List one function's passes", exact=True)
    choose(page, "List one function's passes", "emit")
    page.get_by_role("tab", name="Graph").click()
    button(page, "Changes").click()
    page.reload()
    expect(picker).to_have_value("Transformer.emit")
    expect(button(page, "Changes")).to_have_attribute("aria-pressed", "true")
    page.go_back()
    expect(button(page, "Changes")).to_have_attribute("aria-pressed", "false")
    page.go_back()
    expect(page.locator(".diff")).to_be_visible()
    page.go_back()
    expect(picker).to_have_value("")
    expect(heading(page)).to_contain_text("12 ")
    page.go_back()
    expect(heading(page)).to_have_text("4 ConvertToSSA")
    page.go_forward()
    expect(heading(page)).to_contain_text("12 ")


# Controls that reach out of the viewer or of a bar that hides the rest, or that lie on each other.
MISPLACED = """(viewer) => {
  const controls = [...viewer.querySelectorAll(
    ":is(.top-bar, .toolbar, .status-line, .sidebar-controls, .pane-headings, .step-heading)"
    + " :is(button, input, select, b, .status-aside, .totals, .muted)"
  )].filter((each) => each.checkVisibility() && !each.parentElement.closest(".clipped, h2"));
  const boxes = controls.map((each) => each.getBoundingClientRect());
  return controls.filter((each, at) => {
    const [box, room] = [boxes[at], each.closest("div").getBoundingClientRect()];
    const overlaps = (other, position) => position > at
      && Math.min(box.right, other.right) - Math.max(box.left, other.left) > 1.5
      && Math.min(box.bottom, other.bottom) - Math.max(box.top, other.top) > 1.5;
    return box.right > Math.min(room.right, viewer.clientWidth) + 1 || boxes.some(overlaps);
  }).map((each) => each.outerHTML);
}"""


@pytest.mark.parametrize("width", [700, 480])
def test_nothing_overlaps_or_is_cut_off_in_a_narrow_cell(show, width):
    state = {"step": 34, "query": "tile.load", "ignore": ["types"]}
    page = show(irt.TraceWidget(transformer(), **state), width=width, height=620)
    for tab in ("Diff", "Overview"):
        page.get_by_role("tab", name=tab).click()
        expect(page.locator(".status-line")).to_be_visible()
        assert page.locator(".viewer").evaluate(MISPLACED) == []
    assert misfits_by_tab(page.locator(".viewer")) == {}
