"""`ir-trace memory`, `summary`, `history` and `blame`, and the flags that all jobs share."""

import json

import pytest

import ir_trace_widget as irt
from ir_trace_widget.api import loading, timeline
from ir_trace_widget.cli.main import main
from tests.corpus import ROOT
from tests.graphs import LOOP
from tests.made_traces import trace_of

LAYER, RLX = (
    str(ROOT / "ir_trace_widget/examples" / at) for at in ("pypto.tar.xz", "rlx.ir.txt.xz")
)


@pytest.fixture
def ask(capsys):
    def run(*words, code=0):
        assert main(list(map(str, words))) == code
        out, error = capsys.readouterr()
        return error if code in (1, 2) else json.loads(out) if "json" in words else out

    return run


def test_memory_lists_plans_or_one_functions_buffers(ask):
    trace = irt.example("pypto")
    assert ask("memory", LAYER, "--pass", 35) == f"{trace.memory(35)}\n"
    [plan] = trace.memory(function="l0_softmax")
    assert ask("memory", LAYER, "--function", "l0_softmax") == f"{plan}\n"
    [told] = ask("memory", LAYER, "--function", "l0_softmax", "--format", "json")["plans"]
    assert (told["space"], told["peak_bytes"], told["conflicts"]) == ("Vec", 49408, [])
    assert [told["buffers"][0][at] for at in ("name", "spans")] == ["l0_s__tile", [[1, 2]]]
    assert "first pass that has them is 35" in ask("memory", LAYER, "--pass", 3, code=1)


def test_a_gate_without_capacities_says_what_it_did_not_check(capsys):
    assert main(["memory", RLX, "--exit-code"]) == 0
    out, error = capsys.readouterr()
    largest = max(irt.example("rlx").memory()[0].buffers, key=lambda buffer: buffer.size)
    assert f"The largest, at {largest.size:,} bytes: {largest.name}" in out
    assert "overflow was not checked" in error


def test_memory_is_a_gate_on_capacities(ask):
    gate = "memory", RLX, "--exit-code", "--format", "json", "--capacity"
    assert ask(*gate, "arena=20883456")["plans"][0]["capacity"] == 20883456
    [conflict] = ask(*gate, 20883455, code=3)["plans"][0]["conflicts"]
    assert conflict["kind"] == "over_capacity"
    assert ask(*gate, "20MiB")["plans"][0]["capacity"] == 20 * 1024 * 1024
    assert "no memory space is named 'Vec'" in ask(*gate, "Vec=1", code=2)
    assert "once for all spaces" in ask(*gate, "arena=1", "--capacity", 1, code=2)


def test_summary_of_a_range_and_of_a_compilers_own_facts(ask, tmp_path):
    told = ask("summary", LAYER, "--pass", 11, "--to", 35, "--format", "json")
    assert (told["first"]["number"], told["last"]["name"]) == (11, "AllocateMemoryAddr")
    assert (told["histogram"]["tile.load"], told["delta"]["tile.load"]) == (60, 60)
    assert ask("summary", RLX) == f"{irt.example('rlx').summary()}\n"
    for name in ("a.json", "a.html"):
        ask("summary", RLX, "-o", tmp_path / name)
    [facts] = json.loads((tmp_path / "a.json").read_text())["facts"]
    assert facts["fusion_peaks"] == [15575040, 20883456]
    assert irt.TraceWidget(irt.load(tmp_path / "a.html")).view == "summary"


@pytest.fixture
def page(tmp_path):
    """Two programs: in `one`, a pass undoes half of what the one before did."""
    both, half = LOOP.replace("addf", "subf").replace("0.0", "1.0"), LOOP.replace("addf", "subf")
    steps = [("do", LOOP, both, "one"), ("undo", both, half, "one"), ("other", LOOP, LOOP, "two")]
    made = ((*each[:3], {"program": each[3], "chain": each[3]}) for each in steps)
    return trace_of(*made, language="mlir").save(tmp_path / "both.html")


def test_to_takes_passes_together(ask, page, tmp_path):
    span = "--pass", "do", "--to", "undo"
    text = ask(page, *span, "--format", "terminal", "--context", 0).splitlines()
    assert (text[0], text[-1]) == (
        "=== 1 do to 2 undo: +1 -1",
        "+    %next = arith.subf %partial, %x : f32",
    )
    told = ask(page, "--to", 2, "--format", "json")
    assert (told["first"]["name"], told["inserted"], told["changes"]) == ("do", 1, ["operation"])
    ask(page, *span, "-o", tmp_path / "a.html")
    assert irt.TraceWidget(irt.load(tmp_path / "a.html")).to == 2
    assert "sum in steps 1 do to 2 undo: 1 changed" in ask("graph", page, *span)
    assert "sum in step 1 do: 2 changed" in ask("graph", page, "--pass", 1, "--diff")
    assert "one --pass" in ask(page, *span, "--pass", 2, code=2)


def test_blame_names_the_pass_that_last_changed_each_line(ask, page):
    asked = "blame", page, "--program", "one"
    lines = ask(*asked, "--format", "json")["lines"]
    changed = {each["line"]: each["changed"]["step"]["name"] for each in lines if each["changed"]}
    assert changed == {5: "undo", 8: "do"}
    assert {each["made"]["kind"] for each in lines if each["text"]} == {"input"}
    assert ask(*asked, "--pass", 1) == f"{irt.load(page, program='one').blame(1)}\n"


def test_history_of_a_line_given_by_its_number_or_its_text(ask, page):
    asked = "history", page, "--program", "one"
    told = ask(*asked, "--text", "%zero =", "--format", "json")
    assert (told["step"]["name"], told["line"]) == ("undo", 5)
    edits = [(each["step"]["name"], each["changes"], each["text"]) for each in told["events"][-2:]]
    assert edits == [
        ("do", ["operation"], "%zero = arith.constant 1.0 : f32"),
        ("undo", ["operation"], "%zero = arith.constant 0.0 : f32"),
    ]
    assert (
        ask(*asked, "--pass", 1, "--line", 5) == f"{irt.load(page, program='one').history(1, 5)}\n"
    )
    assert "choose a --line: 5, 6" in ask(*asked, "--text", "%zero", code=2)
    assert "no line 99" in ask(*asked, "--line", 99, code=2)


def test_every_job_takes_a_program(ask, page):
    def names(*words):
        return [step["name"] for step in ask(*words, "--format", "json")["steps"]]

    assert names(page, "--program", "one") == ["do", "undo"]
    assert names("find", page, "subf", "--all", "--program", "two") == ["other"]
    assert names("compare", page, page, "--program", "two") == ["(input)", "other"]
    assert "arith.subf" in ask("graph", page, "--program", "one")
    assert "arith.subf" in ask("summary", page, "--program", "one")
    assert "one" in ask("memory", page, "--program", "three", code=2)


JOBS = ["", "find x", "compare x", "graph", "memory", "summary", "history --line 1", "export"]


@pytest.mark.parametrize("job", JOBS)
def test_a_bad_output_is_reported_before_the_input_is_opened(ask, tmp_path, job):
    words = *job.split(), tmp_path / "no-input", "-o"
    assert "output directory does not exist" in ask(*words, tmp_path / "no/a.html", code=1)
    (tmp_path / "b.html").mkdir()
    assert "output path is a directory" in ask(*words, tmp_path / "b.html", code=1)


@pytest.mark.parametrize("form", ["json", "terminal"])
def test_a_saved_page_is_decoded_once(ask, page, monkeypatch, form):
    calls, read_page = [], loading.read_page
    for module in (loading, timeline):
        monkeypatch.setattr(
            module, "read_page", lambda *given: calls.append(1) or read_page(*given)
        )
    ask(page, "--format", form)
    assert len(calls) == 1


def test_the_version(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out == f"ir-trace {irt.__version__}\n"
