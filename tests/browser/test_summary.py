"""The summary tab."""

import pytest
from playwright.sync_api import expect

import ir_trace_widget as irt
from tests.browser.accessibility import serious_findings
from tests.browser.fitting import misfits
from tests.browser.sheets import rows
from tests.browser.viewer import button
from tests.corpus import ROOT


@pytest.mark.parametrize(
    ("sample", "whole_run"),
    [
        ("pypto", True),
        ("fhelium", True),
        ("tvm", False),
        ("../../ir_trace_widget/examples/xla.tar.xz", False),
        ("mlir/both.log", True),
        ("llvm/after.log.xz", False),
        ("rlx/views_dynamic.ir.txt", True),
    ],
)
def test_the_browser_counts_as_python_does(show, sample, whole_run):
    trace = irt.load(ROOT / "tests/samples" / sample)
    last = [step for step in trace.steps if step.changed][-1]
    summary = trace.summary(trace.steps[0], to=last) if whole_run else trace.summary(last)
    page = show(summary, height=2000)
    totals = page.locator(".summary-totals")
    expect(totals).to_contain_text(f"{summary.node_count} node")
    assert (f"{summary.output_count} output" in totals.inner_text()) == bool(summary.output_count)
    assert summary.histogram
    assert [(name, int(count), int(change or 0)) for name, count, change in rows(page)] == [
        (name, summary.histogram.get(name, 0), summary.delta.get(name, 0))
        for name in summary.histogram | summary.delta
    ]


@pytest.mark.parametrize(("theme", "width"), [("light", 1440), ("dark", 700)])
def test_rlx_sections_lead_to_their_nodes(show, theme, width):
    summary = irt.example("rlx").summary()
    permissions = ["clipboard-read", "clipboard-write"]
    page = show(summary, color_scheme=theme, width=width, permissions=permissions)
    expect(page.locator(".summary-totals")).to_contain_text("Fingerprint 23b03ac9ee6ccd34")
    assert page.locator(".toolbar button").all_text_contents() == [
        *("Operations 12", "Buffers 32", "Fusions 4", "Missed fusions 3"),
        *("Inputs and outputs 16", "Provenance 5", "Schedule 32", "Copy"),
    ]
    assert serious_findings(page) == []
    button(page, "Missed fusions 3").click()
    # In a narrow frame the columns are stacked, each part headed by the first.
    parts = rows(page)
    missed = [list(each) for each in summary.rlx.missed_fusions]
    joined = [
        [row[0], *(cell for part in parts[at::3] for cell in part[1:])]
        for at, row in enumerate(parts[:3])
    ]
    assert joined == missed
    button(page, "Copy").click()
    expect(button(page, "Copied")).to_be_visible()
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied.startswith("pattern\tnode\treason\thint\nmatmul_bias_act\t%17\tMultiConsumer")
    page.locator(".sheet tr", has_text="%28").first.click()
    page.get_by_role("tab", name="Memory").click()
    expect(page.locator(".status-line")).to_contain_text("%28 shares its bytes with none")


def test_one_function_and_its_first_load(show):
    trace = irt.example("pypto")
    page = show(trace.summary(35))
    page.get_by_label("Function", exact=True).select_option("Transformer.emit")
    expect(page.locator(".summary-totals")).to_contain_text("4 nodes")
    page.locator(".sheet tr", has_text="tile.load").click()
    line = trace.memory(35, function="emit")[0].buffers[0].line
    expect(page.locator(".history-heading")).to_contain_text(
        f"probably made by 11 ConvertTensorToTileOps · line {line} after"
    )


def test_nothing_is_cut_off_in_a_box_in_jupyterlab(lab):
    notebook = lab(
        "import ipywidgets, ir_trace_widget as irt\ntrace = irt.example('rlx')\n"
        "views = trace.memory(), trace.graph('LIR')\n"
        "ipywidgets.HBox([irt.TraceWidget(each) for each in views])"
    )
    output = notebook.run(0)
    output.locator(".graph-node").first.wait_for()
    output.locator(".sheet tr", has_text="FusedSwiGLU").wait_for()
    parts = output.locator(".view :is(.toolbar, .status-line, .sheet, .memory-tabs)")
    assert parts.count() == 6
    assert [misfits(each) for each in output.locator(".viewer").all()] == [[], []]
    assert (
        parts.evaluate_all("(all) => all.filter((it) => it.scrollWidth > it.clientWidth).length")
        == 0
    )
