"""The playground's Python side, with the real tools."""

import ipywidgets
import pytest

import ir_trace_widget as irt
from tests.pipelines.programs import LLVM, MLIR, needs


@pytest.fixture(autouse=True)
def _no_widgets_left():
    yield
    ipywidgets.Widget.close_all()


def names(trace):
    return [step.name for step in trace.steps]


@needs("opt-22")
def test_each_attempt_is_compared_with_the_one_before():
    play = irt.Playground("opt-22", LLVM, "-passes=sroa,instcombine")
    first = play.trace
    assert (play.comparison, play.passes) == (None, [("sroa", True), ("instcombine", True)])
    play.passes = ["sroa", ("instcombine", False), "globaldce"]
    assert names(play.trace)[-1] == "GlobalDCEPass"
    assert (play.comparison.a, play.comparison.b) == (first, play.trace)
    assert play.comparison.first_divergence.name in ("InstCombinePass", "GlobalDCEPass")
    assert play.command == "opt-22 '-passes=module(sroa,globaldce)'"
    assert "@unused" not in play.output
    assert first._store.listeners == []

    play.passes = "sroa,globaldce,globaldce"
    assert play._report["verdict"] == "No pass acts differently. The result is the same."
    play.ir = LLVM.replace("%v, 0", "%v, 1")
    assert play._report["verdict"].startswith("The input differs. Result: ")


@needs("mlir-opt-22")
def test_errors_stay_in_place_and_the_last_attempt_that_ran_is_kept(tmp_path):
    play = irt.Playground("mlir-opt-22", MLIR, passes="nope")
    assert ("'nope' does not refer" in play.error, play.trace.steps) == (True, [])
    play.passes = "cse"
    assert (play.error, names(play.trace), play.comparison) == ("", ["CSE"], None)
    play.passes = "cse,help"
    assert ("'help' does not refer" in play.error, names(play.trace)) == (True, ["CSE"])
    play.passes = "cse,transform-interpreter"
    assert play.trace.steps[-1].status == "failed"
    assert play.trace.steps[-1].error in play.error
    assert (play.output, play._report["hasResults"], play.step) == ("", False, 2)

    play.passes, play.showing = "canonicalize", "comparison"
    assert names(play.trace) == ["Canonicalizer"]
    assert names(irt.load(play.save(tmp_path / "page.html")))[0] == "(input)"


@pytest.mark.parametrize(
    ("tool", "ir", "args", "mended", "command"),
    [
        pytest.param(
            "mlir-opt-22",
            MLIR,
            "--cze --mlir-disable-threading --sccp",
            "cse",
            "--mlir-disable-threading --cse --sccp",
            marks=needs("mlir-opt-22"),
        ),
        pytest.param(
            "opt-22",
            LLVM,
            "-sora -verify-each -instcombine",
            "sroa",
            "-verify-each '-passes=module(sroa,instcombine)'",
            marks=needs("opt-22"),
        ),
        ("xdsl-opt", MLIR, "--cze --disable-verify", "--cse", "--disable-verify --passes=cse"),
    ],
    ids=["mlir", "llvm", "xdsl"],
)
def test_a_misspelt_pass_can_be_mended(tool, ir, args, mended, command):
    play = irt.Playground(tool, ir, args)
    typo = args.split()[0].lstrip("-")
    assert (play.passes[0], typo in play.error) == ((typo, True), True)
    play.passes = [mended, *play.passes[1:]]
    assert (play.error, play.command) == ("", f"{tool} {command}")
    assert play.ignore == ["format", "names", "debug"]

    lines = ir.split("\n")
    play.ir = "\n".join([*lines[:2], "  `", *lines[2:]])
    [(line, _, message)] = play._report["diagnostics"]
    assert (line, bool(message), message in play.error) == (3, True, True)
    assert play.command == f"{tool} {command}"


@needs("mlir-opt-22")
def test_a_misspelt_flag_is_a_flag_again_once_mended():
    play = irt.Playground(
        "mlir-opt-22", '"my.op"() : () -> ()', "--allow-unregistred-dialect --cse"
    )
    play.passes = ["allow-unregistered-dialect", "cse"]
    assert (play.error, play.command) == ("", "mlir-opt-22 --allow-unregistered-dialect --cse")


def test_the_browser_is_answered_even_where_its_edit_changes_nothing():
    play = irt.Playground("xdsl-opt", MLIR, passes="cse")
    play.set_state({"passes": [["--cse", True]], "_asked": 1})
    assert (play.passes, play._answered, play.comparison) == ([("cse", True)], 1, None)
