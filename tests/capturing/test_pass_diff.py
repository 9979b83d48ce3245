import copy
import difflib
import json
import pickle
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from xdsl.passes import PassPipeline

import ir_trace_widget as irt
from tests.capturing.xdsl_programs import NAMES, PASSES, compile_module, parse, raising
from tests.corpus import ROOT

CSE = PASSES[0]


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_items_have_the_seven_keys_and_the_input_is_kept():
    module = parse()
    before, after = str(module), str(compile_module([CSE]))
    steps = irt.pass_diff(module, list(PASSES), context=1)
    lines = before.splitlines(), after.splitlines()
    assert steps[0] == {
        "name": "cse",
        "before_script": before,
        "after_script": after,
        "diff_lines": list(difflib.unified_diff(*lines, "before", "after", n=1, lineterm="")),
        "insertions": 1,
        "deletions": 2,
        "changed": True,
    }
    assert (steps[-1]["changed"], steps[-1]["diff_lines"]) == (False, [])
    assert steps[-1]["after_script"] == str(compile_module())
    assert str(module) == before
    assert json.loads(json.dumps(steps)) == steps


@pytest.mark.parametrize(
    ("passes", "names"),
    [
        (CSE, ["cse"]),
        (PASSES[:2], NAMES[:2]),
        (PassPipeline(PASSES), NAMES),
        (("mine", CSE), ["mine"]),
        ([("first", CSE), str, ["last", str.upper]], ["first", "str", "last"]),
        ([], []),
    ],
)
def test_the_ways_to_give_passes(passes, names):
    assert [item["name"] for item in irt.pass_diff(parse(), passes)] == names


def test_a_callable_may_work_in_place():
    [item] = irt.pass_diff([1], lambda program: program.append(2))
    assert (item["before_script"], item["after_script"]) == ("[1]", "[1, 2]")


@pytest.mark.parametrize(
    ("mode", "prints", "writes"),
    [("terminal", True, False), ("html", False, True), (" Both", True, True), (None, False, False)],
)
def test_modes(mode, prints, writes, capsys, tmp_path):
    irt.pass_diff(parse(), CSE, mode)
    printed = capsys.readouterr().out
    assert ("=== 1 cse: +1 -2\n" in printed) == prints
    assert printed.endswith("HTML report written to: pass_diff_report.html\n") == writes
    assert (tmp_path / "pass_diff_report.html").exists() == writes


def test_the_page_opens_with_the_context_and_its_folder_is_made():
    steps = irt.pass_diff(parse(), PASSES, mode="html", context=5, html_path="tmp/selected.html")
    page = irt.load("tmp/selected.html")
    assert page._store.state["context"] == 5
    assert [step.after for step in page.steps] == [step.after for step in steps.trace.steps]
    assert repr(steps) == "<Pass diff: 3 steps, 2 changed>"
    assert "application/vnd.ir-trace+json" in steps._repr_mimebundle_()


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))]
)
def test_the_result_is_copied_and_pickled_with_its_page(clone):
    steps = irt.pass_diff(parse(), PASSES, None, context=5)
    twin = clone(steps)
    assert twin == steps
    assert (twin[0] is steps[0]) == (clone is copy.copy)
    assert twin.save("twin.html").read_bytes() == steps.save("own.html").read_bytes()
    twin.pop()
    assert len(steps) == 3


def test_another_process_reads_the_pickle():
    steps = irt.pass_diff(parse(), PASSES, None)
    load = "import pickle, sys; pickle.load(sys.stdin.buffer).save(sys.argv[1])"
    page = Path("twin.html").absolute()
    subprocess.run(
        [sys.executable, "-c", load, page], input=pickle.dumps(steps), check=True, cwd=ROOT
    )
    assert page.read_bytes() == steps.save("own.html").read_bytes()


def test_a_failing_pass_is_reported_and_raises(capsys):
    with pytest.raises(ValueError, match="no tile"):
        irt.pass_diff(parse(), [CSE, raising(ValueError("no tile")), CSE], "both")
    assert "=== 2 do: failed\n! ValueError: no tile\n" in capsys.readouterr().out
    done, failed = irt.load("pass_diff_report.html").steps
    assert (failed.status, failed.before) == ("failed", done.after)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"mode": "pdf"}, ValueError, "mode must be one of"),
        ({"context": -1}, ValueError, "non-negative"),
        ({"context": "3"}, TypeError, "an integer"),
        ({"passes": "cse"}, TypeError, "not 'cse'"),
        ({"passes": [type(CSE)]}, TypeError, "pass an instance"),
        ({"mode": "html", "html_path": "."}, irt.TraceError, "is a directory"),
    ],
)
def test_wrong_arguments_are_refused_before_any_pass_runs(arguments, error, message):
    with pytest.raises(error, match=message):
        irt.pass_diff(parse(), **{"passes": raising(SystemExit())} | arguments)


TEXTS = st.lists(st.sampled_from(["a", "b", "--c", "++d", ""]), max_size=8).map(
    lambda lines: "".join(f"{line}\n" for line in lines)
)


@given(TEXTS, TEXTS)
def test_with_full_context_the_diff_holds_both_texts(before, after):
    [item] = irt.pass_diff(before, lambda _: after, None, 99)
    body = item["diff_lines"][3:]
    assert item["changed"] == (before != after) == bool(body)
    for sign, text, count in (("+", before, "insertions"), ("-", after, "deletions")):
        assert item[count] == sum(line[0] == sign for line in body)
        assert not body or [line[1:] for line in body if line[0] != sign] == text.splitlines()
