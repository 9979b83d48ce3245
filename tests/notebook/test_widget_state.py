"""The widget's Python side, with no browser."""

import copy
import json
import re
from unittest.mock import Mock

import ipywidgets
import pytest
from ipykernel.kernelbase import Kernel

import ir_trace_widget as irt
from ir_trace_widget.report.page import asset
from tests.corpus import ROOT


def small(title="small"):
    texts = [("input", "a = f(1)\n"), ("idle", "a = f(1)\n"), ("fold", "a = 2\n")]
    return irt.Trace.from_snapshots(texts, title=title)


@pytest.fixture(autouse=True)
def _no_widgets_left():
    yield
    ipywidgets.Widget.close_all()


def with_kernel(widget):
    """Without one, ipywidgets 7 sends no change, and its channel counts as closed."""
    if ipywidgets.__version__ < "8":
        widget.comm.kernel, widget.comm._closed = (
            Mock(spec=Kernel, session=Mock(), iopub_socket=None, comm_manager=Mock()),
            False,
        )
    return widget


def sent_by(widget):
    messages = []
    with_kernel(widget)
    widget._send = lambda message, buffers=None: messages.append(message)
    return messages


def test_it_opens_on_the_first_change_and_saves_the_state_that_it_is_in(tmp_path):
    widget = irt.TraceWidget(small(), theme="dark")
    assert (widget.step, widget.layout) == (2, "auto")
    widget.step, widget.layout, widget.ignore = "idle", "stacked", {"names"}
    reopened = irt.TraceWidget(widget.save(tmp_path / "page.html"))
    assert reopened._view_state() == widget._view_state()
    assert (reopened.step, reopened.layout, reopened.theme) == (1, "stacked", "dark")


@pytest.mark.parametrize(
    "traits",
    [{"step": 9}, {"function": "g"}, {"layout": "wide"}, {"selection": {}}, {"ignore": ["order"]}],
)
def test_a_wrong_value_is_refused_and_leaves_nothing_behind(traits):
    trace = small()
    with pytest.raises(ValueError):  # noqa: PT011
        irt.TraceWidget(trace, **traits)
    assert trace._store.listeners == []


def test_widgets_of_one_trace_share_a_feed_that_ends_with_the_last():
    trace, other = small(), small("other")
    widgets = [irt.TraceWidget(trace) for _ in range(3)]
    assert len(trace._store.listeners) == 1
    widgets[0].close()
    widgets[0].close()
    widgets[1].trace = other
    assert len(trace._store.listeners) == 1
    widgets[2].close()
    assert (len(trace._store.listeners), len(other._store.listeners)) == (0, 1)


def test_hosts_that_ask_for_bundles_leave_a_bounded_number_of_feeds(monkeypatch):
    monkeypatch.setattr("ir_trace_widget.notebook.display.MAX_LIVE_OUTPUTS", 2)
    traces = [small() for _ in range(4)]
    for trace in traces:
        trace._repr_mimebundle_()
    assert [len(trace._store.listeners) for trace in traces] == [0, 0, 1, 1]

    # As marimo does when the cell runs again.
    with_kernel(irt.TraceWidget(traces[0])).comm.close()
    irt.TraceWidget()
    assert traces[0]._store.listeners == []


def test_twenty_widgets_send_and_store_the_code_once():
    trace = small()
    for _ in range(20):
        irt.TraceWidget(trace)._repr_mimebundle_()
    state = json.dumps(ipywidgets.Widget.get_manager_state())
    assert state.count(json.dumps(asset("widget.js"))) == 1
    assert len(state) < len(json.dumps([asset("widget.js"), asset("layout.txt")])) + 20 * 6000


def test_the_code_gets_a_new_carrier_when_the_last_was_closed():
    first = irt.TraceWidget(small())._bundle["model"]
    ipywidgets.Widget.close_all()
    second = irt.TraceWidget(small())._bundle["model"]
    assert first != second
    assert ipywidgets.Widget.get_manager_state()["state"][second]["state"]["code"]


def test_growth_is_sent_in_increments_and_whole_whenever_it_has_doubled():
    trace = irt.Trace()
    widget = irt.TraceWidget(trace)
    messages = sent_by(widget)
    for number in range(9):
        trace.record(f"pass {number}", f"a = {number}")
        widget._subscription.feed.flush()
    sizes = [len((m.get("content") or m["state"]["_payload"])["source"]) for m in messages]
    assert sizes == [2, 3, 1, 5, 1, 1, 1, 9, 1]
    widget._repr_mimebundle_()
    assert len(messages[-1]["state"]["_payload"]["source"]) == 10


def test_a_step_that_was_just_recorded_arrives_before_it_is_selected():
    trace = small()
    widget = irt.TraceWidget(trace)
    messages = sent_by(widget)
    widget.step = trace.record("new", "a = 3")
    assert [list(message["state"]) for message in messages] == [["_payload"], ["step"]]


def test_an_empty_trace_gets_its_languages_default_once_it_has_one():
    trace = irt.Trace()
    usual, chosen = irt.TraceWidget(trace), irt.TraceWidget(trace, ignore=[])
    trace.record("input", "module {\n}", language="mlir")
    usual._subscription.feed.flush()
    assert (usual.ignore, chosen.ignore) == (["format", "names", "debug"], [])


def test_a_click_on_a_trace_that_was_replaced_meanwhile_is_answered_with_the_true_state():
    widget = irt.TraceWidget(small())
    messages = sent_by(widget)
    widget.set_state({"step": 34})
    assert widget.step == messages[-1]["state"]["step"] == 2


def test_layout_serves_ipywidgets_too():
    widget = irt.TraceWidget(small(), layout="stacked")
    for box in (ipywidgets.VBox, ipywidgets.HBox, ipywidgets.Tab, ipywidgets.Accordion):
        assert box([widget]).children == (widget,)
    ipywidgets.AppLayout(center=widget)
    widget.layout.width = "50%"
    widget.layout = ipywidgets.Layout(width="50%", grid_area="center", margin="4px")
    box = ipywidgets.widget_serialization["from_json"](widget.get_state()["layout"], None)
    assert (box.grid_area, box.width, box.margin) == ("center", "50%", "4px")
    assert (
        widget.layout == copy.deepcopy(widget.layout) == widget.get_state()["_layout"] == "stacked"
    )
    with pytest.raises(AttributeError, match="widht"):
        widget.layout.widht = "1px"
    assert irt.TraceWidget(small(), layout={"width": "9em"}).layout.width == "9em"

    choice = ipywidgets.Dropdown(options=["auto", "stacked", "unified"])
    ipywidgets.link((widget, "layout"), (choice, "value"))
    choice.value = "unified"
    assert widget.layout == "unified"
    widget.set_state({"_layout": "auto"})
    assert choice.value == "auto"


def test_python_and_the_viewer_hold_the_same_state():
    source = (ROOT / "js/src/app/state.ts").read_text()
    entries = re.search(r"DEFAULT_STATE: ViewState = \{\n(.*?)\n\};", source, re.DOTALL)[1]
    defaults = {name: json.loads(value) for name, value in re.findall(r"(\w+): (.*),", entries)}
    assert irt.TraceWidget()._view_state() == defaults
