"""The source pane, and what its selected line marks."""

import subprocess

import pytest
from playwright.sync_api import expect

import ir_trace_widget as irt
from tests.browser.accessibility import serious_findings
from tests.browser.fitting import misfits
from tests.browser.viewer import button, cell, heading
from tests.corpus import line_of, program
from tests.source.programs import located, sample

HOSTILE = "</script><img src=x onerror=alert(1)> <b>bold</b>"


def source_line(page, line):
    return page.locator(f'.source-line[data-line="{line}"]')


@pytest.fixture
def trace(tmp_path):
    """Line 2 is tripled, and then the locations are stripped."""
    first = located("/ci/model.py:1", "/ci/model.py:2")
    called = 'loc(callsite("/env/site-packages/ops.py":9:1 at "/ci/model.py":2:1))'
    more = f'  %7 = "test.a"(%1) : (i32) -> i32 {called}\n  %8 = "test.b"() : () -> i32 {called}\n'
    second = first.replace("  return", more + "  return")
    third = "\n".join(line.partition(" loc(")[0] for line in second.split("\n"))
    texts = [("input", first), ("expand", second), ("strip", third)]
    (tmp_path / "src").mkdir()
    (tmp_path / "src/model.py").write_text(f"a = f()\nb = g(a)  # {HOSTILE}\n")
    bare = irt.Trace.from_snapshots(texts).save(tmp_path / "bare.html")
    return irt.load(bare, sources=tmp_path / "src")


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_a_line_marks_what_it_became_and_a_statement_its_line(show, trace, theme):
    page = show(irt.TraceWidget(trace, step=1, theme=theme))
    expect(source_line(page, 2).locator("code")).to_have_text(f"b = g(a)  # {HOSTILE}")
    expect(page.locator(".source-count")).to_have_text(["\u00d71", "\u00d73"])
    expect(page.locator(".source-change")).to_have_text(["", "+2"])

    cell(page, "after", 4).locator(".gutter").click()
    expect(page.locator(".source-frames button")).to_have_text(["model.py:2", "ops.py:9"])
    expect(source_line(page, 2)).to_have_attribute("data-role", "own")

    source_line(page, 2).click()
    expect(page.locator('[data-side="after"][data-source="stated"]')).to_have_count(3)
    expect(page.locator(".source-turns > button")).to_have_text(["1 expand+23"])
    assert serious_findings(page) == []

    page.keyboard.press("j")
    expect(heading(page)).to_have_text("2 strip")
    expect(page.locator('[data-side="after"][data-source="inferred"]')).to_have_count(3)
    expect(page.locator(".source-frames .badge")).to_have_text("inferred")
    page.keyboard.press("{")
    expect(source_line(page, 1)).to_have_attribute("aria-pressed", "true")
    page.keyboard.press("Escape")
    expect(page.locator("[data-source]")).to_have_count(0)


@pytest.mark.parametrize("printing", ["-print-after-all", "-print-changed -print-module-scope"])
def test_text_that_clang_embeds_needs_no_folder(show, printing, tmp_path):
    lines = ["const char *f(int x) {", rf'  return x ? "\"é\n" : "{HOSTILE}"; // source: "\5C', "}"]
    source = tmp_path / "a b.c"
    source.write_text("\n".join(lines) + "\n", encoding="utf-8")
    flags = [each for flag in printing.split() for each in ("-mllvm", flag)]
    command = [program("clang-22"), "-O1", "-gdwarf-5", "-gembed-source", "-S", source, *flags]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stderr
    source.unlink()
    (tmp_path / "passes.log").write_bytes(log)
    trace = irt.load(tmp_path / "passes.log")
    page = show(irt.TraceWidget(trace, step=trace.steps[-1].number, show_source=True))
    expect(page.locator(".source-line code")).to_have_text(lines)
    expect(source_line(page, 2).locator(".source-count")).to_contain_text("\u00d7")


def test_in_a_narrow_cell_it_waits_to_be_asked_and_leaves_the_diff_its_width(show, trace):
    page = show(trace, width=700, height=620)
    expect(page.locator(".source")).to_have_count(0)
    alone = page.locator(".view").bounding_box()
    button(page, "Source").click()
    expect(source_line(page, 1)).to_be_visible()
    shared = page.locator(".view").bounding_box()
    assert shared["width"] == alone["width"]
    assert shared["height"] > 0.65 * alone["height"]


@pytest.mark.parametrize("width", [700, 1440])
def test_with_every_pane_open_nothing_is_cut_off_and_the_diff_has_room(show, trace, width):
    chosen = {"source": {"file": "model.py", "line": 2}, "selection": {"side": "after", "line": 4}}
    page = show(irt.TraceWidget(trace, step=1, **chosen), width=width, height=620)
    assert misfits(page.locator(".viewer")) == []
    assert page.locator(".top-bar").bounding_box()["height"] < 40
    assert page.locator(".pane").bounding_box()["height"] >= 10 * 18


def test_marks_in_the_graph_and_the_plan_need_no_text(show):
    source = {"file": "a.py", "line": 11}
    mlp = sample("xla/mlp.tar.xz")
    page = show(irt.TraceWidget(mlp, step="buffer-assignment", view="graph", source=source))
    expect(page.locator(".source-heading").first).to_contain_text("--sources")
    expect(source_line(page, 11)).to_have_attribute("aria-pressed", "true")
    expect(page.locator(".graph-node[data-source]", has_text="%tanh.0")).to_have_count(1)
    expect(page.locator(".graph-node[data-source]", has_text="%y.1")).to_have_count(0)
    page.get_by_role("tab", name="Memory").click()
    assert page.locator(".memory-from-source").get_attribute("d").count("M") == 5


def test_the_lines_that_a_dump_quotes(show):
    page = show(irt.TraceWidget(sample("torch/a.tar.xz"), source={"file": "a.py", "line": 36}))
    expect(source_line(page, 36).locator("code")).to_have_text("h = F.gelu(x @ w1 + b1)")
    expect(page.locator(".source-heading").first).to_contain_text("only quoted lines: use sources=")


def test_what_ran_the_users_code_is_not_listed_among_the_frames(show):
    inner, outer = '"/env/site-packages/ops.py":9:1', '"/env/site-packages/kernel.py":5:1'
    stack = f'loc(callsite({inner} at callsite("/ci/model.py":2:1 at {outer})))'
    text = f'func.func @f() {{\n  %0 = "test.a"() : () -> i32 {stack}\n  return\n}}'
    trace = irt.Trace.from_snapshots([("input", text), ("pass", text.replace("test.a", "test.b"))])
    page = show(irt.TraceWidget(trace, selection={"side": "after", "line": 2}))
    expect(page.locator(".source-frames button")).to_have_text(["model.py:2", "ops.py:9"])


def test_with_no_locations_it_names_the_flag(show):
    trace = sample("mlir/both.log")
    selection = {"side": "after", "line": line_of(trace.step(1).after, " = ")}
    page = show(irt.TraceWidget(trace, step=1, selection=selection))
    expect(page.locator(".source-frames")).to_contain_text("--mlir-print-debuginfo")
    expect(button(page, "Source")).to_have_count(0)


def test_the_trait_refuses_what_is_no_line(trace):
    with pytest.raises(ValueError, match="source is None or like"):
        irt.TraceWidget(trace, source={"file": "model.py"})


def test_what_is_ignored_follows_the_language_until_it_is_chosen(show):
    page = show(sample("xla/mlp.tar.xz").step(15))
    expect(button(page, "Names")).to_have_attribute("aria-pressed", "false")
    page.keyboard.press("j")
    expect(button(page, "Names")).to_have_attribute("aria-pressed", "true")
    button(page, "Format").click()
    page.keyboard.press("k")
    expect(heading(page)).to_contain_text("15")
    expect(button(page, "Names")).to_have_attribute("aria-pressed", "true")


def test_a_remark_stands_by_its_pass_and_at_its_line(show):
    trace = sample("source/changed-remarks.log.xz")
    step = next(
        at for at in trace.steps if at.name == "LoopVectorizePass" and at.scope == "checksum"
    )
    page = show(step)
    expect(page.locator(".remarks")).to_contain_text("Missed loop not vectorized")
    button(page, "kernels.c:11").first.click()
    expect(source_line(page, 11).locator("code")).to_contain_text("while (n--)")
    expect(source_line(page, 11).locator(".source-sign")).to_have_text("✗")
    expect(source_line(page, 4).locator(".source-sign")).to_have_text("✓")
    expect(page.locator('.source-turns [aria-current="true"]')).to_contain_text("as reduction")
    expect(page.locator(".source-turns > button:not(:has(.remark))")).to_have_count(0)
    button(page, "Remarks").click()
    expect(page.locator(".source-turns > button:not(:has(.remark))").first).to_be_attached()
    expect(page.locator(f'[data-step="{step.number}"] .remark')).to_contain_text("✗")
    assert serious_findings(page) == []

    page.evaluate("location.hash = 'step=1'")
    page.locator(".find").fill("as reduction")
    expect(page.locator(".find-results")).to_contain_text("not in the IR of any pass.It is in the")
    expect(page.get_by_title("Matches after this pass")).to_have_count(0)
    page.locator(".find-results").get_by_role("button").first.click()
    expect(heading(page)).to_have_text(f"{step.number} LoopVectorizePass")
