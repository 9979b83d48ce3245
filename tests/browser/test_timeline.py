"""The timeline view."""

import re

import pytest
from playwright.sync_api import expect

import ir_trace_widget as irt
from tests.browser.accessibility import serious_findings
from tests.timeline.encoding import device, kernel, load_records, load_words, packets, writes
from tests.timeline.test_perfetto import RECORDS, record

_INK = """(canvas, [x, y]) => {
    const [box, context] = [canvas.getBoundingClientRect(), canvas.getContext("2d")];
    const pixels = (row) => `${context.getImageData(x - box.x - 2, row, 5, 1).data}`;
    return pixels(y - box.y) !== pixels(canvas.height - 1);
}"""


@pytest.fixture
def timeline(tmp_path):
    words = packets(kernel()) + packets(kernel(timer=1005), row=3)
    return load_words(tmp_path, words, device(writes() + writes(row=3)))


def frame(page):
    shown = re.search(r"Showing (\S+) to (\S+)", page.locator(".status-aside").inner_text())
    return tuple(float(each.replace(",", "")) for each in shown.groups())


def place(page, track, time, lane=0):
    """Where a time lies on the first track with a name, by the ruler's outer ticks."""
    ticks = [page.locator(".timeline-ruler > span").nth(at) for at in (0, -1)]
    (first, left), (second, right) = (
        (float(each.inner_text().replace(",", "")), each.bounding_box()["x"]) for each in ticks
    )
    top = page.locator(".timeline-name", has_text=track).first.bounding_box()["y"]
    return left + (time - first) / (second - first) * (right - left), top + 10 + 20 * lane


def is_drawn(page, point):
    """Whether it differs from the bare grid below the tracks."""
    return page.locator("canvas").evaluate(_INK, point)


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=3)
    page.mouse.up()


def rows(page):
    return [each.split() for each in page.locator(".sheet tbody tr").all_inner_texts()]


def test_tracks_hover_and_summary(show, timeline):
    page = show(timeline)
    expect(page.locator(".aside")).to_have_count(0)
    expect(page.locator(".timeline-unit")).to_have_text("cycles")
    expect(page.locator(".timeline-heading").nth(1)).to_contain_text("began at cycle 5")
    assert rows(page)[0][3:] == ["3", "20", "20", "20", "20", "25", "40"]
    drawn = [is_drawn(page, place(page, "INSTR_VECTOR", each)) for each in (55, 65, 75, 145)]
    assert drawn == [False, True, False, True]
    page.mouse.move(*place(page, "INSTR_VECTOR", 145))
    expect(page.get_by_role("tooltip")).to_have_text("INSTR_VECTOR141 to 149 (8 cycles)")
    page.mouse.move(*place(page, "INSTR_VECTOR", 110))
    expect(page.get_by_role("tooltip")).to_have_count(0)

    names = page.locator(".timeline-name")
    expect(names).to_have_count(14)
    page.get_by_role("button", name="Empty tracks").click()
    expect(names).to_have_count(18)
    page.locator(".timeline-heading").first.click()
    expect(names).to_have_count(9)
    page.get_by_label("Filter tracks").fill("stall tile3")
    expect(names).to_have_count(2)
    page.get_by_label("Filter tracks").fill("nothing")
    expect(page.locator(".empty-state")).to_have_text("No track matches the filter.")


def test_a_range_has_statistics(show, timeline):
    page = show(timeline)
    page.keyboard.down("Shift")
    drag(page, place(page, "INSTR_VECTOR", 165), place(page, "INSTR_VECTOR", 65))
    page.keyboard.up("Shift")
    expect(page.locator(".timeline-caption")).to_contain_text("65 to 165 (100 cycles)")
    by_event = {row[0]: row[1:7] for row in rows(page) if row[-1] == "tile2,1"}
    assert by_event["INSTR_VECTOR"] == ["2", "12", "12", "8", "8", "8"]
    assert by_event["LOCK_STALL"] == ["4", "62", "62", "4", "27", "50"]
    page.keyboard.press("z")
    assert frame(page) == (55, 175)
    ruler = page.locator(".timeline-ruler").bounding_box()["y"] + 9
    drag(page, *((place(page, "INSTR_VECTOR", each)[0], ruler) for each in (70, 90)))
    expect(page.locator(".timeline-caption")).to_contain_text("70 to 90")
    page.keyboard.press("Escape")
    expect(page.locator(".timeline-caption")).to_contain_text("Cycles per invocation")


def test_zoom_pan_and_keys(show, timeline):
    page = show(timeline)
    point = place(page, "INSTR_VECTOR", 145)
    page.mouse.move(*point)
    page.mouse.wheel(0, -600)
    expect(page.locator(".status-aside")).not_to_contain_text("Showing 0")
    assert place(page, "INSTR_VECTOR", 145) == pytest.approx(point, abs=6)
    low, high = frame(page)
    drag(page, point, place(page, "INSTR_VECTOR", 125))
    assert frame(page) == pytest.approx((low + 20, high + 20), abs=1)
    page.keyboard.press("f")
    assert frame(page) == (0, 245)
    for key in "++++ssnnn":
        page.keyboard.press(key)
    expect(page.locator(".status-line")).to_contain_text("INSTR_EVENT_0 220 to 221 (1 cycle)")
    low, high = frame(page)
    assert low < 220 < high < low + 20
    page.keyboard.press("ArrowLeft")
    assert frame(page)[0] < low


def test_overlapping_unclosed_and_other_events(show, tmp_path):
    markup = "<img src=x onerror=alert(1)>"
    odd = record("X", 114, markup, dur=2, tid=3, args={"loss": float("nan")})
    page = show(load_records(tmp_path, [*RECORDS, odd]))
    for point, text in {
        place(page, "main", 1.6): "outer0 to 10 (10 µs)a: 1b: 2",
        place(page, "main", 1.6, lane=1): "inner1.5 to 1.75 (0.25 µs)category: io",
        place(page, "main", 3, lane=2): "tickat 3 µs",
        place(page, "main", 15.1): "still open when the capture ended",
        place(page, "net", 4.1): "fetch2 to 5",
        place(page, "net", 4.1, lane=1): "fetch3 to 20",
        place(page, "thread 3", 15.1): f"{markup}14 to 16 (2 µs)loss: NaN",
    }.items():
        page.mouse.move(*point)
        expect(page.get_by_role("tooltip")).to_contain_text(text)
        assert is_drawn(page, point), text
    page.mouse.move(*place(page, "memory heap", 9))
    expect(page.get_by_role("tooltip")).to_have_text("memory heap7at 4 µs")
    assert is_drawn(page, place(page, "main", 20.1))
    assert not is_drawn(page, place(page, "net", 20.1, lane=1))


def test_a_brief_event_among_many_stays_visible(show, tmp_path):
    times = [*range(20_000), 510_000, 1_000_000]
    page = show(load_records(tmp_path, [record("X", time, dur=0.5) for time in times]))
    drawn = [is_drawn(page, place(page, "thread", each)) for each in (9_000, 450_000, 510_000)]
    assert drawn == [True, False, True]


def test_many_tracks_scroll(show, tmp_path):
    records = [record("X", thread, f"job {thread}", dur=500, tid=thread) for thread in range(2000)]
    page = show(load_records(tmp_path, records))
    assert page.locator(".timeline-name").count() < 80
    page.locator(".timeline-tracks").evaluate("(each) => { each.scrollTop = 1e6; }")
    page.mouse.click(*place(page, "thread 1999", 2200))
    expect(page.locator(".status-line")).to_contain_text("job 1999 1,999 to 2,499")


@pytest.mark.parametrize(("theme", "width"), [("light", 1440), ("dark", 700)])
def test_as_a_tab_of_a_trace(show, timeline, tmp_path, theme, width):
    trace = irt.Trace.from_snapshots([("input", "a"), ("pass", "b")])
    trace.attach(timeline)
    trace.attach(load_words(tmp_path, packets(kernel())[:16]))
    page = show(trace, color_scheme=theme, width=width)
    page.get_by_role("tab", name="Timeline").click()
    for key in "+n":
        page.keyboard.press(key)
    zoomed = frame(page)
    assert serious_findings(page) == []
    page.get_by_role("tab", name="Diff").click()
    page.get_by_role("tab", name="Timeline").click()
    assert frame(page) == zoomed
    page.get_by_label("Timeline", exact=True).select_option(index=1)
    expect(page.locator(".notice-warning")).to_contain_text("ends before the capture does")
    expect(page.locator(".timeline-name").first).to_contain_text("slot 4")


def test_in_a_notebook_only_ctrl_gives_it_the_wheel(lab, timeline, tmp_path):
    path = timeline.save(tmp_path / "timeline.html")
    cell = lab(f"import ir_trace_widget as irt; irt.load_timeline({str(path)!r})").run(0)
    expect(cell.locator(".timeline-name")).to_have_count(14)
    wheel = """(canvas, ctrlKey) => canvas.dispatchEvent(
        new WheelEvent("wheel", { deltaY: -300, ctrlKey, bubbles: true, cancelable: true }))"""
    assert cell.locator("canvas").evaluate(wheel, False)
    assert frame(cell) == (0, 245)
    assert not cell.locator("canvas").evaluate(wheel, True)
    assert frame(cell)[1] < 200


def test_small_values_and_long_ids_keep_their_digits(show, tmp_path):
    records = [
        record("X", 0, "copy", dur=100, args={"id": 2**64 - 1}),
        *(record("C", time, "m", args={"loss": 0.0003, "at": 2**63 + time}) for time in (31, 51)),
    ]
    page = show(load_records(tmp_path, records))
    page.mouse.move(*place(page, "thread 2", 40))
    expect(page.get_by_role("tooltip")).to_contain_text("id: 18446744073709551615")
    page.keyboard.down("Shift")
    drag(page, place(page, "thread 2", 20), place(page, "thread 2", 70))
    page.keyboard.up("Shift")
    expect(page.locator(".sheet tbody tr")).to_have_count(3)
    figures = {row[1]: row[3:6] for row in rows(page)}
    assert figures["loss"] == ["0.0003"] * 3
    assert figures["at"] == [f"{2**63 + time:,}" for time in (31, 41, 51)]
