"""The graph view, in a saved page with no network and in JupyterLab."""

from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

import ir_trace_widget as irt
from ir_trace_widget.graph import SvgGraphPresentation, SvgGraphTheme
from tests.browser.accessibility import serious_findings
from tests.browser.fitting import redrawn
from tests.browser.viewer import button, cell, heading
from tests.graphs import AWKWARD, BRANCHES, LOOP, chain, hub, named, switch

SELECTED = '.graph-node[data-role="selected"]'


def settled(page):
    page.locator('.graph-canvas[aria-busy="false"]').wait_for()
    return page


def node(page, text):
    return page.locator(".graph-node").filter(
        has=page.locator("tspan").get_by_text(text, exact=True)
    )


def titles(page, selector):
    """The bold words of some boxes: a sign of change, and an opcode."""
    found = settled(page).locator(f".graph-node{selector}").all()
    return ["".join(each.locator(".graph-title").all_text_contents()) for each in found]


def place(box):
    found = box.locator(".graph-box").first.evaluate("box => box.getBoundingClientRect()")
    return found["x"] + found["width"] / 2, found["y"] + found["height"] / 2, found["width"]


def status(page):
    return page.locator(".status-line")


def test_selection_is_shared_and_leads_to_producers_and_consumers(show):
    graph = irt.Graph(LOOP)
    page = settled(show(graph))
    expect(page.locator(".graph-node")).to_have_count(len(graph.nodes))
    expect(page.locator(".graph-canvas .graph-edge")).to_have_count(len(graph.edges))

    node(page, "arith.addf").click()
    details = page.get_by_label("Selected node")
    expect(details.locator("pre")).to_have_text("%next = arith.addf %partial, %x : f32")
    assert titles(page, '[data-role="producer"]') == ["scf.for", "memref.load"]
    assert titles(page, '[data-role="consumer"]') == ["scf.yield"]
    details.get_by_label("Producers").get_by_role("button", name="memref.load").click()
    expect(details.locator("h3")).to_have_text("%x")
    page.keyboard.press("Shift+ArrowUp")
    expect(details.locator("h3")).to_have_text("%buffer")
    page.keyboard.press("Shift+ArrowRight")
    expect(details.locator("h3")).to_have_text("%n")

    details.get_by_role("button", name="Diff").click()
    cell(page, "after", 12).locator(".gutter").click()
    page.keyboard.press("2")
    expect(page.locator(SELECTED)).to_contain_text("%again")
    page.get_by_label("Neighbourhood").select_option("1")
    expect(page.locator(".graph-node")).to_have_count(len(graph.around("%again", 1).nodes))
    expect(status(page)).to_contain_text("Showing 4 of 12 nodes")


def test_pan_zoom_fit_clusters_and_direction(show):
    page = settled(show(irt.Graph(LOOP)))
    box = node(page, "return")
    x, y, width = place(box)
    page.mouse.move(400, 400)
    page.mouse.down()
    page.mouse.move(440, 370)
    page.mouse.up()
    assert place(box) == pytest.approx((x + 40, y - 30, width), abs=0.5)
    button(page, "Zoom in").click()
    assert place(box)[2] == pytest.approx(width * 1.3, abs=1)
    page.keyboard.press("f")
    assert place(box) == pytest.approx((x, y, width), abs=0.5)

    page.locator(".graph-frame text").click()
    closed = page.locator('[data-shape="closed"]')
    expect(closed).to_contain_text("4 nodes")
    expect(node(page, "arith.addf")).to_have_count(0)
    closed.click()
    expect(node(page, "arith.addf")).to_have_count(1)
    button(page, "Collapse all").click()
    page.get_by_label("Find a node").fill("ADDF")
    expect(closed).to_have_attribute("data-match", "true")
    page.keyboard.press("Enter")
    expect(page.locator(SELECTED)).to_contain_text("arith.addf")

    page.get_by_label("Direction").select_option("RL")
    assert place(node(settled(page), "return"))[0] < place(node(page, "%n"))[0] - 300


def test_changes_are_marked_the_rest_is_folded_and_the_selection_stays_put(show):
    first = chain(60)
    second = first.replace(
        "%v31 = arith.mulf %v30, %v29", "%v31 = arith.mulf %v30, %fresh"
    ).replace("%v31 =", "%fresh = math.sqrt %v29 : f32\n%v31 =")
    third = second.replace("%v1 = math.exp %x", "%v1 = math.log %x")
    trace = irt.Trace.from_snapshots(
        zip(("in", "add", "edit", "undo"), (first, second, third, first), strict=True)
    )
    page = settled(show(trace.graph("add").diff()))
    expect(status(page)).to_contain_text("+1 addedΔ1 changed")
    assert titles(page, "[data-status]") == ["+ math.sqrt", "Δ arith.mulf"]
    assert page.locator('[data-shape="fold"] text').all_text_contents() == [
        "… 30 unchanged",
        "… 27 unchanged",
    ]
    expect(page.locator('.graph-edge[data-status="added"]')).to_have_count(2)
    expect(page.locator('.graph-edge[data-status="removed"]')).to_have_count(1)

    node(page, "%v31").click()
    held = place(page.locator(SELECTED))[:2]
    for name, marked in [
        ("edit", ["Δ math.log"]),
        ("undo", ["Δ math.exp", "− math.sqrt", "Δ arith.mulf"]),
    ]:
        page.keyboard.press("j")
        expect(heading(page)).to_contain_text(name)
        assert titles(page, "[data-status]") == marked
        expect(page.locator(SELECTED)).to_contain_text("%v31")
        assert place(page.locator(SELECTED))[:2] == pytest.approx(held, abs=1)

    count = page.locator(".graph-node").count()
    page.keyboard.press("f")
    page.locator('[data-shape="fold"]').last.click()
    expect(page.locator(".graph-node")).to_have_count(count + 24)


def test_renaming_is_a_change_only_when_it_is_not_ignored(show):
    page = settled(show(irt.diff(LOOP, LOOP.replace("%again", "%twice")), "#view=graph"))
    page.keyboard.press("d")
    expect(status(page)).to_contain_text("No change in this function")
    button(page, "Names").click()
    assert titles(page, "[data-status]") == ["Δ memref.load", "Δ return"]


def test_control_flow_and_its_changes(show):
    trace = irt.Trace.from_snapshots([("in", BRANCHES), ("edit", BRANCHES.replace("slt", "ult"))])
    page = settled(show(trace.graph("edit", flow="control")))
    assert titles(page, "") == ["%entry", "%exit", "%loop"]
    expect(page.locator('.graph-canvas [data-kind="back"] text')).to_have_text("true")
    button(page, "Changes").click()
    assert titles(page, "[data-status]") == ["Δ %loop"]
    button(page, "Data").click()
    assert titles(page, "[data-status]") == ["Δ icmp"]


def test_large_graphs_show_less_and_a_stuck_layout_can_be_cancelled(show):
    page = settled(show(irt.Graph(hub(1000))))
    expect(page.locator('[data-shape="fold"] text')).to_have_text("… 995 more")
    page = settled(show(irt.Graph(chain(3000))))
    expect(status(page)).to_contain_text("Showing 100 of 3,002 nodes")
    page.get_by_label("Find a node").fill("%v2500 =")
    page.keyboard.press("Enter")
    expect(page.locator(SELECTED)).to_be_in_viewport()
    expect(page.locator('[data-shape="fold"]')).to_have_count(2)

    worker = page.workers[-1]
    worker.evaluate("() => { self.onmessage = () => { for (;;); }; }")
    button(page, "Show more").click()
    with worker.expect_event("close"):
        button(page, "Cancel").click()
    expect(page.locator(".empty-state")).to_contain_text("cancelled")
    page.locator(".empty-state").get_by_role("button", name="Show less").click()
    expect(page.locator(SELECTED)).to_contain_text("%v2500")


def test_names_stay_text_on_screen_and_in_the_download(show):
    page = settled(show(irt.Graph(named(AWKWARD[:24]))))
    expect(node(page, AWKWARD[:24])).to_be_visible()
    with page.expect_download() as waiting:
        button(page, "Download as SVG").click()
    root = ElementTree.parse(waiting.value.path()).getroot()
    words = {each.text.strip(): each for each in root.iterfind(".//{*}tspan")}
    assert AWKWARD[:24] in words
    assert words["Relu"].get("font-weight") == "700"
    assert all(
        each.get("fill").startswith(("rgb(", "none")) for each in root.iterfind(".//{*}rect")
    )


def test_a_page_without_the_engine_says_so(new_page, tmp_path):
    page = new_page()
    page.goto(irt.Graph(LOOP).save(tmp_path / "a.html", graphs=False).as_uri())
    expect(page.locator(".view")).to_contain_text("saved without the layout engine")


def test_a_presentation_shows_at_every_step_of_a_saved_page(show):
    trace = irt.Trace.from_snapshots([("in", LOOP), ("edit", LOOP.replace("addf", "subf"))])
    theme = SvgGraphTheme(operation_colors={"arith.addf": "#ff0000"})
    presentation = SvgGraphPresentation(fields={"opcode", "operands"}, theme=theme)
    page = settled(show(trace.graph("edit", presentation=presentation)))
    rows = ["opcode: arith.subf", "operands: %partial, %x"]
    expect(node(page, "arith.subf").locator("text")).to_have_text(rows)
    button(page, "Before").click()
    expect(node(page, "arith.addf").locator(".graph-box")).to_have_css("fill", "rgb(255, 0, 0)")


@pytest.mark.parametrize(("scheme", "width"), [("light", 1440), ("dark", 700)])
def test_accessibility(show, scheme, width):
    trace = irt.Trace.from_snapshots([("in", LOOP), ("edit", LOOP.replace("addf", "subf"))])
    page = settled(show(trace.graph("edit"), color_scheme=scheme, width=width))
    page.keyboard.press("d")
    page.keyboard.press("n")
    expect(page.get_by_label("Selected node")).to_contain_text("changed operation")
    assert serious_findings(settled(page)) == []


def test_a_graph_and_its_presentation_in_jupyterlab(lab):
    notebook = lab(
        "import ir_trace_widget as irt\nfrom ir_trace_widget.graph import SvgGraphPresentation\n"
        f"graph = irt.Graph({LOOP!r}, presentation=SvgGraphPresentation(fields={{'opcode'}}))\n"
        "widget = irt.TraceWidget(graph); widget"
    )
    output = notebook.run(0)
    box = output.locator(".graph-node", has_text="opcode: scf.for")
    box.click()
    assert notebook.evaluate("widget.selection") == "{'side': 'after', 'line': 6}"


def is_inside(page, boxes):
    frame = page.locator(".graph-canvas").bounding_box()
    return all(
        frame[start] <= box[start] and box[start] + box[size] <= frame[start] + frame[size]
        for box in (each.bounding_box() for each in boxes.all())
        for start, size in (("x", "width"), ("y", "height"))
    )


def test_enter_brings_the_match_back_at_a_readable_size_and_the_tab_keeps_its_place(show):
    page = settled(show(irt.Graph(chain(80))))
    search = page.get_by_label("Find a node")
    search.fill("%v60 =")
    search.press("Enter")
    size = place(page.locator(SELECTED))[2]
    for lose in ("Fit", "Zoom out"):
        for _ in range(3):
            page.get_by_role("button", name=lose).click()
        page.mouse.move(500, 300)
        page.mouse.wheel(3000, 0)
        expect(page.locator(SELECTED)).not_to_be_in_viewport()
        search.press("Enter")
        expect(page.locator(SELECTED)).to_be_in_viewport()
        assert place(page.locator(SELECTED))[2] >= size * 0.78
    button(page, "Zoom in").click()
    held = place(node(page, "%v61"))
    page.get_by_role("tab", name="Summary").click()
    page.get_by_role("tab", name="Graph").click()
    assert place(node(settled(page), "%v61")) == pytest.approx(held, abs=1)


def test_a_fitted_graph_refits_with_its_frame_and_a_moved_one_stays(show):
    page = settled(show(irt.Graph(LOOP)))
    button(page, "Zoom in").click()
    size = place(node(page, "return"))[2]
    page.set_viewport_size({"width": 1300, "height": 800})
    redrawn(page)
    assert place(node(page, "return"))[2] == pytest.approx(size)
    page.keyboard.press("f")
    page.set_viewport_size({"width": 700, "height": 520})
    redrawn(page)
    assert is_inside(page, page.locator(".graph-node"))
    node(page, "return").click()
    expect(page.get_by_label("Selected node")).to_be_visible()
    redrawn(page)
    assert is_inside(page, page.locator(".graph-node"))


def test_all_of_a_nodes_edges_can_be_listed(show):
    page = settled(show(irt.Graph(hub(48)).around("%hub", 1)))
    consumers = page.get_by_label("Consumers")
    button(consumers, "and 36 more").click()
    consumers.get_by_role("button", name="%v47").click()
    expect(page.locator(SELECTED)).to_contain_text("%v47")


def test_a_switch_has_its_cases_and_text_order_is_told(show):
    page = settled(show(irt.Graph(switch(3), flow="control")))
    expect(page.locator(".graph-canvas .graph-edge text")).to_have_text(["default, 0", "1", "2"])
    page = show(irt.Graph(switch(1, 1150)))
    expect(page.locator(".view .notice")).to_contain_text("follow the order of the text")


def test_a_callee_is_demangled_and_found_by_either_name(show):
    graph = irt.Graph("define i8 @_Z3barv() {\n %x = call i8 @_ZN1A3fooEi(i32 1)\n ret i8 %x\n}\n")
    assert "Graph of bar()" in repr(graph)
    assert ">@A::foo(int)<" in graph.around("A::foo").to_svg()
    page = settled(show(graph))
    for name in ("a::FOO", "_ZN1A3foo"):
        page.get_by_label("Find a node").fill(name)
        expect(node(page, "@A::foo(int)")).to_have_attribute("data-match", "true")


def test_a_block_leaves_out_what_its_language_calls_minor(show):
    body = "  br label %end\nend:\n  %v = load i32, ptr %p, align 4, !tbaa !1\n  ret i32 %v\n"
    text = f"define i32 @f(ptr %p) {{\nentry:\n{body}}}\n"
    page = settled(show(irt.Graph(text, flow="control")))
    expect(node(page, "%v = load i32, ptr %p")).to_have_count(1)
