"""What the viewer does for the long and many-languaged pipelines of XLA and IREE."""

from playwright.sync_api import expect

import ir_trace_widget as irt
from tests.browser.viewer import button, cell, listed_steps
from tests.corpus import SAMPLES


def test_a_kernel_stands_beside_its_fusion_or_under_it(show):
    page = show(irt.example("xla").diff("emit wrapped_tanh"))
    before, after = (cell(page, side, 1).bounding_box() for side in ("before", "after"))
    assert before["y"] == after["y"]
    expect(page.locator(".step-heading")).to_contain_text("hlo to llvm")
    expect(page.get_by_text("Nothing hidden")).to_be_visible()
    button(page, "Unified").click()
    expect(page.locator(".cell[data-side]").nth(1)).to_have_attribute("data-side", "before")


def test_a_long_trace_opens_on_its_phases(show):
    trace = irt.load(SAMPLES / "iree" / "dense.tar.xz")
    page = show(trace, height=1200)
    expect(page.locator(".phase")).to_have_count(11)
    assert {trace.step(number).phase for number in listed_steps(page)} == {"input"}
    page.get_by_role("button", name="code generation: main_dispatch_0").click()
    assert "code generation: main_dispatch_0" in {
        trace.step(number).phase for number in listed_steps(page)
    }


def test_the_list_counts_as_changed_what_python_does(show):
    trace = irt.load(SAMPLES / "triton" / "matmul-sm80.tar.xz")
    unknown = sum(not (step.before.lines and step.after.lines) for step in trace.steps)
    page = show(irt.TraceWidget(trace, ignore=[]))
    expect(button(page, f"Changed {sum(step.changed for step in trace.steps)}")).to_be_visible()
    expect(page.locator(".sidebar-filters .badge")).to_have_text(f"{unknown} unknown")


def test_a_fold_tells_whether_a_match_below_it_is_in_a_loop(show):
    filler = "    a = f(a)\n" * 5
    text = f"def g(a):\n{filler}    for i in r:\n{filler.replace('  a', '      a')}"
    text += f"        inside(a)\n{filler}    outside(a)\n"
    trace = irt.Trace.from_snapshots([("input", text), ("pass", text)], language="python")
    folds = show(irt.TraceWidget(trace, query="side(")).locator(".fold")
    expect(folds).to_have_text(
        ["12 unchanged lines in g · ends inside for", "5 unchanged lines in g"]
    )
