"""The playground and `%%ir_opt` in a real JupyterLab, with the real mlir-opt."""

from playwright.sync_api import expect

from tests.browser.viewer import button, heading, step
from tests.pipelines.programs import LLVM, MLIR, needs

SETUP = f"""
import ir_trace_widget as irt
play = irt.Playground("mlir-opt-22", {MLIR!r}, passes=["cse"])
play
"""
IS_ON_TOP = """(element) => {
  const { left, bottom } = element.getBoundingClientRect();
  return element.getRootNode().elementFromPoint(left + 30, bottom - 3) === element;
}"""


@needs("mlir-opt-22")
def test_a_pipeline_is_edited_and_each_attempt_is_compared_with_the_last(lab):
    notebook = lab(SETUP)
    cell, page = notebook.run(0), notebook.page
    title, verdict = heading(cell), cell.locator(".play-verdict")
    names, add = cell.locator(".play-name"), cell.get_by_label("Add a pass")
    expect(title).to_have_text("1 CSE")
    expect(cell.get_by_role("button", name="Passes against previous")).to_be_disabled()

    # Typed key by key, as JupyterLab would take `a` and `c` for its own.
    add.click()
    page.keyboard.type("canonicalize\n")
    expect(title).to_have_text("2 Canonicalizer")
    expect(verdict).to_contain_text("First difference: Canonicalizer, new here. Result: ")
    expect(page.locator(".jp-Notebook .jp-Cell")).to_have_count(1)
    cell.get_by_role("button", name="Result against previous").click()
    expect(title).to_have_text("1 Result")
    expect(cell.locator(".view")).to_contain_text("Previous (A)")
    cell.get_by_role("button", name="Passes against previous").click()
    expect(title).to_contain_text("Canonicalizer (only in B)")
    cell.get_by_role("button", name="This attempt").click()

    earlier = cell.get_by_role("button", name="Run canonicalize earlier")
    earlier.click()
    expect(verdict).to_contain_text("The result is the same.")
    expect(names).to_have_text(["canonicalize", "cse"])
    expect(earlier).to_be_focused()
    names.first.drag_to(names.last)
    expect(names).to_have_text(["cse", "canonicalize"])
    cell.get_by_label("Run cse", exact=True).uncheck()
    expect(cell.get_by_label("Playground")).to_have_attribute("aria-busy", "false")
    expect(title).to_have_text("1 Canonicalizer")
    assert notebook.evaluate("(play.passes, play.command)") == (
        "([('cse', False), ('canonicalize', True)], 'mlir-opt-22 --canonicalize')"
    )

    names.last.click()
    cell.get_by_label("Edit the pass").fill("canonicalise")
    page.keyboard.press("Enter")
    expect(cell.get_by_role("alert")).to_contain_text("'canonicalise' does not refer to a")
    expect(verdict).to_have_text("Below is the last attempt that ran.")
    expect(title).to_have_text("1 Canonicalizer")
    cell.get_by_role("button", name="Remove canonicalise").click()
    expect(title).to_have_text("1 input")
    expect(cell.get_by_role("alert")).to_have_count(0)

    # The stored output follows, and what is being typed or clicked meanwhile is not lost.
    notebook.wait_for_stored(0, "1 step, 0 changed")
    add.click()
    page.keyboard.type("sc")
    notebook.evaluate("play.trace._store.note('half typed')")
    notebook.wait_for_stored(0, "half typed")
    expect(add).to_be_focused()
    page.keyboard.type("cp\n")
    expect(names).to_have_text(["cse", "sccp"])
    expect(title).to_have_text("1 SCCP")
    cell.get_by_label("Run cse", exact=True).hover()
    page.mouse.down()
    notebook.wait_for_stored(0, "SCCP")
    page.mouse.up()
    expect(cell.locator(".step")).to_have_count(2)


@needs("mlir-opt-22")
def test_a_mistake_is_mended_in_place_and_the_work_outlasts_the_kernel(lab):
    broken = MLIR.replace("%x, %y", "%x, %w")
    notebook = lab(
        "%load_ext ir_trace_widget", f"%%ir_opt --play --as play mlir-opt-22 --cze\n{broken}"
    )
    notebook.run(0)
    cell, page = notebook.run(1), notebook.page
    names, editor = cell.locator(".play-name"), cell.get_by_label("Input IR")
    expect(names).to_have_text(["cze"])
    names.first.click()
    cell.get_by_label("Edit the pass").fill("cse")
    editor.click()
    expect(names).to_have_text(["cse"])
    mark = cell.locator(".play-mark")
    expect(mark).to_have_text("✕ use of undeclared SSA value name")
    expect(mark).to_have_attribute("data-line", "6")

    button(cell, "Go to the error in line 6").click()
    for key in ("ArrowRight", "Delete", "y"):
        page.keyboard.press(key)
    expect(mark).to_have_count(0)
    page.keyboard.press("Shift+Enter")
    expect(heading(cell)).to_have_text("1 CSE")
    expect(editor).to_be_focused()
    assert notebook.evaluate(f"play.ir == {MLIR!r}, play.ignore") == (
        "(True, ['format', 'names', 'debug'])"
    )

    cell.get_by_label("Add a pass").press_sequentially("func.func(canon")
    expect(cell.get_by_role("option").first).to_have_text("canonicalize")
    assert cell.get_by_role("option").first.evaluate(IS_ON_TOP)
    page.keyboard.press("Tab")
    page.keyboard.type(")\n")
    expect(names).to_have_text(["cse", "func.func(canonicalize)"])
    expect(heading(cell)).to_have_text("2 Canonicalizer")

    notebook.restart_kernel()
    cell.get_by_label("Run cse", exact=True).uncheck()
    expect(cell.locator(".play-verdict")).to_contain_text("There is no kernel")
    notebook.reopen_without_kernel()
    expect(names).to_have_text(["cse", "func.func(canonicalize)"])
    expect(editor).to_have_value(MLIR)
    expect(cell.locator(".play-verdict")).to_contain_text("There is no kernel")
    expect(heading(cell)).to_have_text("2 Canonicalizer")


def test_only_a_step_that_some_tool_could_run_offers_the_playground(lab):
    cell = lab("import ir_trace_widget as irt; irt.example('xla').step('emit wrapped_tanh')").run(0)
    expect(heading(cell)).to_contain_text("emit wrapped_tanh")
    expect(button(cell, "Open in the playground")).to_have_count(0)
    cell.locator(".viewer").press("j")
    expect(button(cell, "Open in the playground")).to_be_visible()


@needs("opt-22")
def test_a_step_opens_in_a_playground_below_its_viewer(lab):
    make = f"irt.ir_opt('opt-22', {LLVM!r}, passes='sroa,instcombine,globaldce')"
    notebook = lab(f"import ir_trace_widget as irt; widget = irt.TraceWidget({make}); widget")
    cell = notebook.run(0)
    step(cell, 3).click()
    expect(heading(cell)).to_have_text("3 InstCombinePass")
    button(cell, "Open in the playground").click()
    expect(cell.locator(".play-name")).to_have_text(["instcombine"])
    expect(heading(cell)).to_have_text(["3 InstCombinePass", "1 InstCombinePass"])
    assert notebook.evaluate("widget.playground.ir == widget.trace.step(3).before.text") == "True"
    cell.get_by_label("Add a pass").press_sequentially("globaldce\n")
    expect(heading(cell).last).to_contain_text("GlobalDCEPass")
    button(cell, "Close the playground").click()
    expect(heading(cell)).to_have_count(1)
