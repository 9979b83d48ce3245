"""The memory tab."""

import re

import pytest
from playwright.sync_api import expect

import ir_trace_widget as irt
from tests.browser.accessibility import serious_findings
from tests.browser.sheets import rows
from tests.browser.viewer import button, cell, heading
from tests.compilers.xla.dumps import trace_of as xla_trace
from tests.corpus import corpus
from tests.memory_plans import allocated, kernel, overflowed, store, tile, views_lir


@pytest.fixture(scope="module")
def trace():
    return irt.example("pypto")


def status(page):
    return page.locator(".status-line")


def click_buffer(page, name):
    page.locator(".memory-label", has_text=name).first.click(force=True, position={"x": 3, "y": 5})


def times(page):
    return [int(each) for each in page.locator(".memory-time").all_text_contents()]


def test_a_load_selected_before_there_are_addresses_leads_to_what_shares_its_bytes(show, trace):
    lines = trace.step(34).after.lines
    line = next(at for at, text in enumerate(lines) if "l0_z__tile: " in text)  # The one above.
    selection = {"side": "after", "line": line}
    page = show(irt.TraceWidget(trace, step=34, view="memory", selection=selection))
    button(page, "Go to 35 AllocateMemoryAddr, the first that has them").click()

    expect(heading(page)).to_have_text("35 AllocateMemoryAddr")
    expect(page.get_by_label("Function", exact=True)).to_have_value("Transformer.l0_softmax")
    expect(status(page)).to_contain_text("l0_s__tile shares its bytes with 5 buffers · tile.load")
    [plan] = trace.memory(35, function="l0_softmax")
    expected = [[each.name, "later"] for each in plan.sharing("l0_s__tile")]
    assert [row[:2] for row in rows(page)] == [["l0_s__tile", "selected"], *expected]

    page.locator(".sheet tr", has_text="l0_p__tile").click()
    assert ["t__tile_3", "earlier, in place"] in [row[:2] for row in rows(page)]
    button(page, "Show in the IR").click()
    expect(cell(page, "after", plan.buffer("l0_p__tile").line)).to_be_in_viewport()


def test_a_plan_opens_at_its_function_and_space_and_others_can_be_chosen(show, trace):
    plans = trace.memory(35, function="l0_down_aic")
    page = show(plans[3])
    expect(button(page, "Acc")).to_have_attribute("aria-pressed", "true")
    expect(page.locator(".memory-phase")).to_have_text("in a loop")
    button(page, "Left").click()
    expect(page.locator(".memory-peak")).to_have_text(f"peak {plans[1].peak_bytes // 1024} KiB")
    assert [row[:3] for row in rows(page)] == [
        [each.name, f"{each.offset:,}", f"{each.size:,}"] for each in plans[1].buffers
    ]
    page.get_by_label("Function", exact=True).select_option("Transformer.l0_down_aiv")
    button(page, "Unplanned 2").click()
    assert {row[1] for row in rows(page)} == {"held in a slot of the pipe"}


def test_what_rlx_fused_and_what_it_did_to_the_arena(show):
    page = show(irt.example("rlx").memory())
    expect(page.locator(".toolbar")).to_contain_text("Fusion: peak 14.9 MiB → 19.9 MiB (+5.1 MiB)")
    assert rows(page)[3][:5] == [
        *("Concat, MatMul, FusedSwiGLU", "2 MatMul, Activation, Binary"),
        *("2,883,584", "7,929,856", "7,208,960"),
    ]
    assert page.locator(".memory-phase").all_text_contents() == [
        *("Prologue", "SteadyState", "Epilogue")
    ]
    page.locator(".sheet tr", has_text="FusedSwiGLU").press("Enter")
    expect(status(page)).to_contain_text("%27 shares its bytes with 13 buffers · Concat · 5.5 MiB")


def test_views_claims_folds_and_sorting(show):
    page = show(views_lir().memory())
    expect(page.locator(".toolbar")).to_contain_text(
        "1.6 KiB of 87.1 KiB (the dump claims 35.6 KiB)"
    )
    expect(page.locator(".memory-fold")).to_have_text("82 KiB of parameters, folded")
    button(page, "Fold parameters").click()
    click_buffer(page, "%4")
    assert [row[:2] for row in rows(page)] == [["%2 packed_w", "its owner"], ["%4", "selected"]]
    page.keyboard.press("Escape")
    button(page, "Buffers 19").click()
    button(page, "size").click()
    assert [row[2] for row in rows(page)[:3]] == ["51,200", "32,768", "16,384"]
    button(page, "buffer").click()
    assert [row[0].split()[0] for row in rows(page)[5:8]] == ["%8", "%9", "%10"]


def test_conflicts_and_capacities_agree_with_python_and_lead_to_the_ir(show):
    lines = tile("a", 0), tile("b", 32), tile("c", 128), store("a"), store("b"), store("c")
    plans = allocated(*lines).memory(capacities={"Vec": 160})
    page = show(plans)
    expect(page.locator(".toolbar")).to_contain_text("2 conflicts")
    expect(page.locator(".memory-limit")).to_have_text("capacity 160 B")
    assert rows(page) == [
        [", ".join(map(str, each.lines)), str(each.time), each.message] for each in plans.conflicts
    ]
    page.locator(".sheet tbody tr").first.click()
    expect(status(page)).to_contain_text("b shares its bytes with 1 buffer")
    page.keyboard.press("p")
    assert [row[:2] for row in rows(page)] == [["a", "selected"], ["b", "conflict"]]
    button(page, "Show in the IR").click()
    expect(page.locator(".history-heading")).to_contain_text(
        "made by 1 AllocateMemoryAddr · line 2 after"
    )


def test_an_overflow_opens_on_its_limit_which_can_be_typed_over(show):
    page = show(overflowed().memory())
    expect(page.locator(".memory-limit")).to_have_text("capacity 160 B")
    assert len(rows(page)) == 1
    page.get_by_label("Capacity of Vec").fill("100")
    page.keyboard.press("Enter")
    expect(page.locator(".toolbar")).to_contain_text("2 conflicts")


def test_every_buffer_can_be_selected_be_it_of_a_tuple_or_of_a_loops_body(show):
    plans = xla_trace("decode").memory()
    [plan], lines = plans, plans.step.after.lines
    entry = next(at for at, text in enumerate(lines) if text.startswith("ENTRY"))
    assert any(each.line < entry for each in plan.buffers)
    assert len({each.line for each in plan.buffers}) < len(plan.buffers)
    page = show(plans)
    sizes = [int(row[2].replace(",", "")) for row in rows(page)]
    assert sizes == sorted((each.size for each in plan.buffers), reverse=True)[: len(sizes)]
    assert sizes != [each.size for each in plan.buffers[: len(sizes)]]
    loop = page.locator(".memory-phase path")
    assert (
        loop.bounding_box()["width"] > page.locator(".memory-surface").bounding_box()["width"] / 4
    )
    for each in plan.buffers:
        page.keyboard.press("n")
        expect(status(page).locator("b")).to_have_text(re.compile(rf"^{re.escape(each.name)}( |$)"))
        expect(page.locator(".history-heading")).to_contain_text(f"line {each.line} after")


def test_both_sides_of_a_pass_that_moves_a_buffer(show):
    texts = [kernel(tile("a", 0), tile("b", at), store("a"), store("b")) for at in (192, 64)]
    trace = irt.Trace.from_snapshots(zip(("input", "pack"), texts, strict=True))
    page = show(trace.memory())
    expect(page.locator(".toolbar")).to_contain_text("Vec takes 128 B (−128 B here)")
    click_buffer(page, "b tile.load")
    button(page, "Before").click()
    expect(status(page)).to_contain_text("bytes 192 to 256")
    expect(show(trace.memory(side="before")).locator(".toolbar")).to_contain_text("takes 256 B")


def test_zooming_and_panning_a_large_plan_keeps_the_page_small(show):
    page = show(irt.load(corpus("rlx/decoder_80l/lir.txt")).memory())
    whole, box = times(page), page.locator(".memory-surface").bounding_box()
    assert page.locator(".view *").count() < 600

    def drag(start, stop):
        page.mouse.move(box["x"] + box["width"] * start, box["y"] + 10)
        page.mouse.down()
        page.mouse.move(box["x"] + box["width"] * stop, box["y"] + box["height"] - 10, steps=2)
        page.mouse.up()

    page.keyboard.down("Shift")
    drag(0.5, 0.52)
    page.keyboard.up("Shift")
    assert 1160 < times(page)[0] < times(page)[-1] < 1215
    drag(0.9, 0.1)
    assert times(page)[0] > 1195
    page.keyboard.press("f")
    assert times(page) == whole
    page.mouse.wheel(0, -600)
    expect(page.locator(".memory-time").last).not_to_have_text(str(whole[-1]))

    button(page, "Buffers 2,329").click()
    button(page, "buffer").click()
    page.locator(".sheet").evaluate("(sheet) => sheet.scrollTo(0, 1e6)")
    page.locator(".sheet tr", has_text="%2328").click()
    page.keyboard.press("z")
    assert times(page)[-1] == 2329 > times(page)[0] > 2300


def test_names_stay_text(show):
    name = "</script><b>&{|}\\"
    page = show(views_lir(('[input "state"]', f'[input "{name}"]')).memory())
    expect(page.locator(".memory-label", has_text="script")).to_have_text(f"%1 {name} input")


def test_an_allocator_that_leaves_every_base_at_zero_is_caught(show):
    text = kernel(tile("a", 0), tile("b", 0), store("a"), store("b"))
    trace = irt.Trace.from_snapshots([("input", text), ("AllocateMemoryAddr", text)])
    expect(show(trace.memory()).locator(".toolbar")).to_contain_text("1 conflict")


def test_a_trace_without_addresses_has_no_tab(show):
    page = show(irt.Trace.from_snapshots([("input", kernel("a = 1")), ("fold", kernel("a = 2"))]))
    expect(page.get_by_role("tab", name="Summary")).to_be_visible()
    expect(page.get_by_role("tab", name="Memory")).to_have_count(0)


@pytest.mark.parametrize(("theme", "width"), [("light", 700), ("dark", 1440)])
def test_it_is_accessible(show, theme, width):
    plans = views_lir(("85440\t400\t%19", "84992\t400\t%19")).memory()
    page = show(plans, color_scheme=theme, width=width)
    page.keyboard.press("n")
    expect(status(page)).to_contain_text("%18 shares")
    assert serious_findings(page) == []


def test_plans_arrive_in_a_growing_trace_in_jupyterlab(lab):
    notebook = lab(
        "import ir_trace_widget as irt\n"
        "steps, trace = irt.example('rlx').steps, irt.Trace()\n"
        "for step in steps[:3]: trace.record(step.name, step.after.text)\n"
        "widget = irt.TraceWidget(trace); widget",
        "trace.record('LIR', steps[3].after.text)",
        "trace.memory(capacities=16 * 2**20)[0]",
    )
    live = notebook.run(0)
    expect(live.get_by_role("tab", name="Summary")).to_be_visible()
    notebook.run(1)
    live.get_by_role("tab", name="Memory").click()
    button(live, "Go to 3 LIR, the first that has them").click()
    expect(live.locator(".toolbar")).to_contain_text("Fusion: peak 14.9 MiB → 19.9 MiB")
    click_buffer(live, "%27")
    expect(live.locator(".history-heading")).to_be_visible()
    expect(live.locator(".history-event")).to_have_count(0)
    line = irt.example("rlx").memory()[0].buffer("%27").line
    assert notebook.evaluate("widget.selection['line']") == str(line)
    expect(notebook.run(2).locator(".toolbar")).to_contain_text("capacity 16 MiB")


def test_every_plans_peak_is_in_a_table_that_sorts_and_leads_to_the_plan(show, trace):
    plans = trace.memory(35)
    page = show(plans)
    button(page, f"Plans {len(plans)}").click()
    assert rows(page)[0][2] == f"{max(plan.peak_bytes for plan in plans):,}"
    for _ in range(2):
        page.locator(".sheet th", has_text="peak").get_by_role("button").click()
    least = min(plans, key=lambda plan: plan.peak_bytes)
    assert rows(page)[0][2] == f"{least.peak_bytes:,}"
    page.locator(".sheet tr", has_text="Left").first.click()
    expect(button(page, "Left")).to_have_attribute("aria-pressed", "true")
    expect(page.locator('.sheet tr[aria-current="true"]')).to_contain_text("Left")


def test_links_and_back_carry_the_space_and_the_tab_keeps_its_place(show, trace):
    page = show(trace.memory(35, function="l0_down_aic"))
    button(page, "Right").click()
    expect(page).to_have_url(re.compile("space=Right"))
    page.reload()
    expect(button(page, "Right")).to_have_attribute("aria-pressed", "true")
    page.locator(".sheet tbody tr").first.click()
    page.evaluate("location.hash = location.hash.replace('Right', 'Acc')")
    expect(button(page, "Acc")).to_have_attribute("aria-pressed", "true")

    whole = times(page)
    button(page, "Zoom in").click()
    button(page, "Plans 43").click()
    page.locator(".sheet").evaluate("(sheet) => sheet.scrollTo(0, 0)")
    expect(page.locator(".sheet tbody tr").first).to_have_attribute("aria-rowindex", "2")
    zoomed = times(page)
    page.get_by_role("tab", name="Diff").click()
    page.get_by_role("tab", name="Memory").click()
    expect(button(page, "Plans 43")).to_have_attribute("aria-pressed", "true")
    assert times(page) == zoomed != whole


def test_a_link_opens_on_the_buffer_that_does_not_fit(show, new_page, trace):
    assert "no capacity was given" in show(trace.memory(35)).locator(".toolbar").text_content()
    page = show(trace.memory(35, capacities={"Vec": 49152}, function="l0_norm1"))
    page.locator(".sheet tbody tr").last.click()
    chosen = page.locator(".status-line b").text_content()
    opened = new_page()
    opened.goto(page.url)
    expect(opened.locator(".status-line b")).to_have_text(chosen)
    expect(opened.locator('.sheet tr[aria-current="true"]')).to_contain_text("past the capacity")


@pytest.mark.parametrize("function", ["l0_softmax", "l0_norm1", "l0_down_aic"])
def test_in_a_narrow_frame_no_two_buffers_have_one_label(show, trace, function):
    page = show(trace.memory(35, function=function), width=700, height=620)
    texts = page.locator(".memory-label").all_text_contents()
    opcodes = re.compile(r"tile\.|[a-z_]+…?$")
    names = [text for text in texts if text and not opcodes.match(text)]
    assert len(set(names)) == len(names) > 1


def test_in_a_narrow_frame_every_column_can_be_seen_whole(show):
    page = show(irt.example("rlx").memory(), width=700, height=620)
    seen = set()
    for _ in range(5):
        assert page.locator(".sheet").evaluate("(sheet) => sheet.scrollWidth <= sheet.clientWidth")
        seen.update(page.locator(".sheet th").all_text_contents())
        page.get_by_role("button", name="More columns:").click()
    assert len(seen) == 8


def test_a_typed_capacity_finds_what_python_finds_and_is_kept_in_the_link(show, new_page, trace):
    [plan] = trace.memory(35, capacities={"Vec": 49152}, function="l0_norm1")
    page = show(trace.memory(35, function="l0_norm1"))
    field = page.get_by_label("Capacity of Vec")
    field.fill("48 kB")
    field.press("Enter")
    assert "KiB" in field.evaluate("(field) => field.validationMessage")
    expect(page.locator(".memory-limit")).to_have_count(0)
    field.fill("48KiB")
    field.press("Enter")
    expect(field).to_have_value("48 KiB")
    opened = new_page()
    opened.goto(page.url)
    widget = irt.TraceWidget(trace.memory(35, function="l0_norm1"), capacities={"Vec": 49152})
    for each in page, opened, show(widget):
        expect(button(each, f"Conflicts {len(plan.conflicts)}")).to_be_visible()
        assert [row[-1] for row in rows(each)] == [fault.message for fault in plan.conflicts]
    field.fill("")
    field.press("Enter")
    expect(page.locator(".toolbar")).to_contain_text("no capacity was given")
