"""What a cell stores, with a real kernel."""

import subprocess
import sys

import ipywidgets
import pytest

import ir_trace_widget as irt
from ir_trace_widget.notebook.output import MIME_TYPE, WIDGET_MIME_TYPE
from ir_trace_widget.report.page import read_stored, viewer_digest
from tests.corpus import ROOT
from tests.notebook.kernel import running_kernel
from tests.pipelines.programs import MLIR, needs

SETUP = """
import gc, threading, weakref, ipywidgets, ir_trace_widget as irt
from ir_trace_widget.notebook import backlog, cells, feed
def small():
    return irt.Trace.from_snapshots([("input", "a = f(1)"), ("fold", "a = 2")])
"""


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with running_kernel(tmp_path_factory.mktemp("kernel")) as session:
        session.run("setup", SETUP)
        yield session


@pytest.fixture
def kernel(running):
    yield running
    reset = "irt.set_display_mode('widget'); ipywidgets.Widget.close_all()"
    running.run("reset", reset, deletedCells=list(running.outputs))


def stored(data):
    record, _ = read_stored(data[MIME_TYPE], "the output")
    return [step.name for step in record.steps], record.attachments


@pytest.mark.parametrize("mode", ["widget", "static"])
def test_a_trace_that_changes_after_its_display_ends_up_whole(kernel, mode):
    code = f"irt.set_display_mode({mode!r}); trace = irt.Trace(); display(trace)\n"
    [data] = kernel.run("a", code + "for n in range(3): trace.record(f'p{n}', f'a = {n}')")
    assert stored(data) == (["p1", "p2"], {})
    assert "2 steps, 2 changed" in data["text/plain"]
    assert (WIDGET_MIME_TYPE in data, "<iframe" in data["text/html"]) == (
        (mode == "widget", mode == "static")
    )
    assert kernel.run("b", "trace._store.attach('marks', [1])") == []
    assert stored(data) == (["p1", "p2"], {"marks": [1]})


def test_growth_that_ends_while_no_cell_runs_is_stored_too(kernel):
    [data] = kernel.run(
        "a",
        "trace = small(); trace._store.set_growing(True); display(trace)\n"
        "def finish(): trace.record('late', 'a = 3'); trace._store.set_growing(False)\n"
        "threading.Timer(0.5, finish).start()",
    )
    while stored(data)[0] != ["fold", "late"]:
        kernel.receive()
    assert "late" in data["text/html"]


def test_a_widget_whose_trace_or_state_is_replaced_stores_the_new_one(kernel):
    [data] = kernel.run("a", "widget = irt.TraceWidget(); widget")
    kernel.run("b", "widget.trace = small()")
    assert (stored(data)[0], data[MIME_TYPE]["state"]["step"]) == (["fold"], 1)
    kernel.run("c", "widget.layout = 'stacked'")
    assert data[MIME_TYPE]["state"]["layout"] == "stacked"


def test_running_a_cell_again_or_deleting_it_lets_go_of_its_widgets_and_traces(kernel):
    kernel.run("kept", "made = weakref.WeakSet(); display(small())")
    for _ in range(5):
        kernel.run("a", "trace = small(); made.add(trace); display(trace); display(trace.diff(1))")
    census = "gc.collect(); (len(made), len(feed._feeds), len(cells._outputs))"
    assert kernel.value(census) == "(1, 2, 3)"
    kernel.run("b", "del trace", deletedCells=["a"])
    assert kernel.value(census) == "(0, 1, 1)"


def test_beyond_the_limit_the_oldest_viewers_keep_only_what_they_store(kernel):
    outputs = kernel.run(
        "a", "trace = small()\nfor _ in range(cells.MAX_LIVE_OUTPUTS + 2): display(trace)"
    )
    assert [WIDGET_MIME_TYPE in data for data in outputs] == [False] * 2 + [True] * 100
    assert stored(outputs[0])[0] == ["fold"]


@pytest.mark.parametrize("mode", ["widget", "static"])
def test_an_output_is_not_sent_again_while_nothing_changes(kernel, mode):
    views = "trace, trace.step(1), trace.diff(1), trace.find('a'), irt.compare(trace, small())"
    kernel.run("a", f"irt.set_display_mode({mode!r}); trace = small(); display({views})")
    updates = kernel.updates
    kernel.run("b", "pass")
    assert kernel.updates == updates


def test_table_mode_stores_only_the_table(kernel):
    [data] = kernel.run("a", "irt.set_display_mode('table'); display(small())")
    assert sorted(data) == ["text/html", "text/plain"]


@needs("mlir-opt-22")
def test_the_magic_shows_the_trace_or_the_tools_message(kernel):
    kernel.run("setup", "%load_ext ir_trace_widget")
    [data] = kernel.run("a", f"%%ir_opt --as run mlir-opt --cse --canonicalize\n{MLIR}")
    assert stored(data)[0] == ["CSE", "Canonicalizer"]
    assert kernel.value("run").startswith("mlir-opt: 2 steps")
    kernel.run("a", f"%%ir_opt --play --as play mlir-opt --canonicalize='top-down=0' -cse\n{MLIR}")
    assert kernel.value("play.passes") == "[('canonicalize{top-down=0}', True), ('cse', True)]"
    [error] = kernel.run("a", "%%ir_opt mlir-opt --cse\nfunc.fun")
    assert error.text.startswith("UsageError: mlir-opt exited with code 1\n<stdin>:1:1: error: ")
    [error] = kernel.run("a", "%%ir_opt --timeout soon mlir-opt\nx")
    assert "usage: %%ir_opt [--as NAME]" in error.text


def test_terminal_ipython_prints_the_table_and_makes_no_widget(tmp_path):
    code = "import ir_trace_widget as irt, ipywidgets;"
    code += "display(irt.example()); print(ipywidgets.Widget.get_manager_state()['state'])"
    command = [sys.executable, "-m", "IPython", f"--ipython-dir={tmp_path}", "-c", code]
    text = subprocess.check_output(command, cwd=ROOT, text=True)
    assert "ConvertToSSA" in text
    assert text.endswith("{}\n")


def test_an_unknown_mode_is_refused(monkeypatch):
    with pytest.raises(ValueError, match="one of widget, static, table, got 'live'"):
        irt.set_display_mode("live")
    monkeypatch.setenv("IR_TRACE_DISPLAY", "static")
    assert "<iframe" in irt.diff("a", "b")._repr_mimebundle_()["text/html"]
    monkeypatch.setenv("IR_TRACE_DISPLAY", "on")
    with pytest.raises(ValueError, match="IR_TRACE_DISPLAY must be"):
        irt.diff("a", "b")._repr_mimebundle_()


def test_a_later_check_leaves_every_earlier_verdict(kernel):
    texts = "[(f'p{n}', f'a = {n}') for n in range(5)]"
    kernel.run("a", f"trace = irt.Trace.from_snapshots({texts})")
    judge = "lambda text: int(text[4]) < {}"

    def blamed(data):
        return [each["suspects"] for each in stored(data)[1]["checks"]["findings"]]

    first = kernel.run("b", f"found = trace.bisect({judge.format(2)}); display(found, trace)")
    second = kernel.run("c", f"display(trace.bisect({judge.format(4)}), trace.step(1))")
    [widget] = kernel.run("d", "irt.TraceWidget(trace)")
    third = kernel.run("e", "display(trace.check(lambda text: 1, {}, iters=0))")
    assert list(map(blamed, [*first, *second, *third])) == [[[2]], [[2]], [[4]], [[4]], []]
    assert blamed(widget) == []
    assert kernel.value("irt.TraceWidget(found, step=found.first_bad).step") == "2"


def test_a_trace_too_large_is_stored_without_its_analysis(kernel):
    [whole] = kernel.run("a", "display(small())")
    limit = (
        "from unittest.mock import patch\nwith patch.object(irt.notebook.output, 'MAX_STORED', 9)"
    )
    [large] = kernel.run("b", f"{limit}: display(small())")
    assert whole[MIME_TYPE]["viewer"] == viewer_digest()
    assert sorted(large[MIME_TYPE]) == ["is_too_large", "source", "state", "version"]
    assert stored(large) == stored(whole)


def test_a_large_trace_is_stored_with_all_its_texts_when_its_cell_ends(kernel):
    setup = "from unittest.mock import patch\nimport contextlib\nheld = contextlib.ExitStack()\n"
    setup += "held.enter_context(patch.object(backlog, 'MAX_LINES_AT_ONCE', 0))\n"
    # No thread sends anything, as if the user were quicker than it.
    kernel.run("a", setup + "held.enter_context(patch.object(backlog.Backlog, 'finish'));")
    texts = "[(f'p{n}', f'a = {n}') for n in range(backlog.STEPS_PER_CHUNK + 9)]"
    [data] = kernel.run("b", f"irt.Trace.from_snapshots({texts})")
    kernel.run("c", "held.close()")
    assert (stored(data)[0][-1], "derived" in data[MIME_TYPE]) == ("p408", False)


@pytest.mark.skipif(ipywidgets.__version__ < "8", reason="it displays a box without a formatter")
def test_a_box_stores_its_viewers_and_other_boxes_are_left_alone(kernel):
    box = "ipywidgets.VBox([irt.TraceWidget(small()), ipywidgets.Tab([irt.TraceWidget(small())])])"
    boxed, plain = kernel.run("a", f"display({box}, ipywidgets.HBox())")
    assert [each["state"]["step"] for each in boxed[MIME_TYPE]["viewers"]] == [1, 1]
    assert (WIDGET_MIME_TYPE in boxed, sorted(plain)) == (True, [WIDGET_MIME_TYPE, "text/plain"])


def test_a_captured_cell_may_await(kernel):
    kernel.run("setup", "%load_ext ir_trace_widget")
    code = "%%ir_trace late\nimport asyncio\nfrom tests.capturing.xdsl_programs import *\n"
    code += "await asyncio.sleep(0.01)\ncompile_module()\nawait asyncio.sleep(0, 'done')"
    shown, value = kernel.run("a", code)
    assert (stored(shown)[0], value["text/plain"]) == (["cse", "canonicalize", "dce"], "'done'")
    assert len(kernel.run("a", code + ";  # silent")) == 1
