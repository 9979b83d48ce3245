import numpy as np
import pytest
from playwright.sync_api import expect

import ir_trace_widget as irt
from ir_trace_widget.testing import CannotRun, DeviceTime
from tests.browser.accessibility import serious_findings
from tests.browser.fitting import misfits, misfits_by_tab
from tests.testing.pipelines import trace_of


def runner(text):
    word, microseconds = text.split()
    if word == "skip":
        raise CannotRun("<b>not yet</b>")
    output = np.zeros((4, 6))
    output[2:, 5] = 1.5 * (word == "wrong")
    return output, DeviceTime(int(microseconds) / 1e6)


@pytest.fixture(scope="module")
def checks():
    trace = trace_of("ok 10", "ok 9", "ok 27", "skip 0", "ok 28", "wrong 28", "wrong 1500")
    return trace.check(runner, isolate=False)


def test_a_failure_shows_where_outputs_differ_even_after_loading(show, checks, tmp_path):
    page = show(irt.load(checks.save(tmp_path / "checked.html")))
    expect(page.locator(".check-finding")).to_have_text(
        ["Step 2 p2 slowed the program 3.0×", "Step 5 p5 broke the program"]
    )
    expect(page.locator(".check-headline")).to_contain_text("wrong after this pass")
    expect(page.locator(".check-facts dd")).to_have_text(["2 of 24", "[2, 5] (flat 17)", "1.5"])
    expect(page.locator(".check-samples td")).to_have_text(
        ["[2, 5]", "1.5", "0.0", "[3, 5]", "1.5", "0.0"]
    )
    picture = page.get_by_role("img", name="Where result differs")
    box, marks = picture.bounding_box(), page.locator(".check-marks").bounding_box()
    assert (marks["x"] - box["x"]) / box["width"] == pytest.approx(5 / 6, abs=0.02)
    assert (marks["y"] - box["y"]) / box["height"] == pytest.approx(2 / 4, abs=0.02)
    page.mouse.move(marks["x"] + 5, marks["y"] + 5)
    expect(page.locator(".check-picture figcaption")).to_have_text("[2, 5] differs")
    page.get_by_role("button", name="Show this pass's diff").click()
    expect(page.locator(".view")).to_have_attribute("data-view", "diff")


def test_keys_walk_the_findings_and_text_stays_text(show, checks):
    page = show(checks)
    page.locator(".checks").focus()
    page.keyboard.press("p")
    expect(page.locator(".check-timing")).to_contain_text("3.0× slower, beyond the noise")
    page.locator('[data-step="3"]').click()
    expect(page.locator(".check-detail")).to_have_text("<b>not yet</b>")
    page.keyboard.press("n")
    expect(page.locator(".step-heading h2")).to_have_text("5 p5")


@pytest.mark.parametrize(("scheme", "width"), [("light", 1440), ("dark", 700)])
def test_the_sidebar_and_the_overview(show, checks, scheme, width):
    page = show(checks, color_scheme=scheme, width=width)
    expect(page.locator(".step .badge")).to_have_text(["3.0× slower", "wrong"])
    last = page.locator('[data-step="6"]')
    expect(last.get_by_role("img", name="wrong")).to_be_visible()
    expect(last.locator(".check-latency")).to_have_text("1.50 ± 0.00 ms")
    assert misfits(page.locator(".viewer")) == []
    assert serious_findings(page) == []
    page.get_by_text("Overview").click()
    expect(page.locator(".chart", has_text="Verdict")).to_contain_text("failed ✗")
    expect(page.locator(".chart", has_text="Latency")).to_contain_text("median ± MAD 28 µs")


@pytest.mark.parametrize("width", [700, 480])
def test_latencies_and_line_counts_keep_apart_in_a_narrow_cell(show, checks, width):
    assert misfits_by_tab(show(checks, width=width, height=620).locator(".viewer")) == {}


def test_a_bisection_opens_on_the_diff_and_names_its_suspects(show):
    verdicts = [True, None, *[False] * 20]
    page = show(trace_of(*range(22)).bisect(lambda text: verdicts[int(text)], isolate=False))
    expect(page.locator(".view")).to_have_attribute("data-view", "diff")
    expect(page.locator(".step .badge")).to_have_text(["suspect", "suspect"])
    page.get_by_text("Checks").click()
    expect(page.locator(".check-finding")).to_have_text("One of steps 1 p1, 2 p2 broke the program")
    page.locator('[data-step="15"]').click()
    expect(page.locator(".empty-state")).to_contain_text("did not run this snapshot")


def test_a_displayed_trace_gains_its_verdicts_and_the_kernel_survives_a_crash(lab):
    notebook = lab(
        "import ctypes, ir_trace_widget as irt\n"
        "trace = irt.Trace.from_snapshots([('input', '1'), ('fine', '2'), ('guilty', '0')])\n"
        "trace",
        "run = lambda text: int(text) > 0 or ctypes.string_at(0)\n"
        "print('culprit:', trace.check(run).first_bad.name)",
    )
    viewer = notebook.run(0)
    expect(viewer.locator(".step")).to_have_count(2)
    expect(notebook.run(1)).to_contain_text("culprit: guilty")
    expect(viewer.locator(".step .badge")).to_have_text("crashed")
