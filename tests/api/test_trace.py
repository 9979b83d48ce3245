import subprocess
import sys

import pytest

import ir_trace_widget as irt
from tests.corpus import ROOT, SAMPLES, line_of, transformer


def test_a_step_is_found_by_number_name_or_itself():
    trace = transformer()
    step = trace.step(34)
    assert (
        trace.step("MemoryReuse")
        == trace.step("memory-reuse")
        == trace.step(step)
        == trace.steps[33]
    )
    assert repr(step) == "<Step 34 MemoryReuse: +121 -208>"
    assert repr(trace) == "<Trace Transformer: 49 steps, 20 changed>"


@pytest.mark.parametrize(
    ("key", "error", "message"),
    [
        ("Simplify", ValueError, "choose a number: 5, 45"),
        ("MemoryRuse", ValueError, "did you mean MemoryReuse"),
        (50, ValueError, "from 1 to 49"),
        (1.5, TypeError, "got float"),
        (True, TypeError, "got bool"),
    ],
)
def test_a_wrong_step_lists_the_choices(key, error, message):
    with pytest.raises(error, match=message):
        transformer().step(key)


def test_a_step_of_another_trace_is_refused():
    with pytest.raises(ValueError, match="another trace"):
        irt.Trace().step(transformer().step(1))


def test_a_diff_narrows_to_a_function_and_keeps_its_line_numbers():
    trace = transformer()
    diff = trace.diff(11, function="emit")
    assert diff.pairs == trace.diff(11, function="Transformer.emit").pairs
    start = line_of(trace.step(11).after, "def emit(") - 1
    assert [line for pair in diff.pairs for line in pair.after] == [*range(start, start + 6)]
    with pytest.raises(ValueError, match="no function is named 'absent'"):
        trace.diff(11, function="absent")


def test_returning_another_variable_is_no_renaming():
    assert transformer().diff("NormalizeReturnOrder").changes == {"operands"}


def test_loading_analyses_nothing_and_a_diff_only_its_own_step():
    trace = irt.example("pypto")
    analyzer = trace._store.analyzer
    assert not analyzer.parser._statements._young
    trace.diff(26)
    assert len(analyzer._pairings._young) == 1
    assert len(analyzer.parser._statements._young) == 4


def test_diff_takes_texts_and_a_known_language():
    assert irt.diff("", "").pairs == []
    with pytest.raises(TypeError, match="two texts"):
        irt.diff(ROOT, ROOT)
    with pytest.raises(ValueError, match="unknown language"):
        irt.diff("a", "b", language="cobol")
    with pytest.raises(ValueError, match="cannot ignore 'order'"):
        irt.diff("a", "b").unified(ignore={"order"})


def test_saving_imports_neither_jupyter_nor_a_compiler(tmp_path):
    script = (
        "import sys, ir_trace_widget as irt; irt.example().save(sys.argv[1]); "
        "print(*{name.partition('.')[0] for name in sys.modules})"
    )
    command = [sys.executable, "-c", script, tmp_path / "page.html"]
    loaded = set(subprocess.check_output(command, cwd=ROOT, text=True).split())
    assert "rapidfuzz" in loaded
    assert not loaded & {"IPython", "anywidget", "traitlets", "numpy", "xdsl", "llvmlite", "tvm"}


def test_a_function_tells_which_run_of_a_pass_is_meant():
    trace = irt.load(SAMPLES / "mlir/module-scope.log")
    with pytest.raises(ValueError, match=r"\d \(on scale\)"):
        trace.step("CSE")
    (run,) = [step for step in trace.steps if (step.name, step.scope) == ("CSE", "scale")]
    assert trace.diff("CSE", function="scale").pairs == trace.diff(run, function="scale").pairs


@pytest.mark.parametrize(
    ("slip", "error", "message"),
    [
        (lambda trace: trace.history(11, "tile.load"), TypeError, "use find"),
        (lambda trace: irt.load(trace), TypeError, "got Trace"),
        (lambda trace: irt.load(trace.step(1).after.text), ValueError, "not a text"),
        (lambda trace: trace.memory(35, "softmax"), ValueError, "mean Transformer.l0_softmax"),
    ],
)
def test_slips_get_a_way_out(slip, error, message):
    with pytest.raises(error, match=message):
        slip(transformer())


@pytest.mark.parametrize(
    ("name", "cause"), [("no/a.html", "does not exist"), ("", "is a directory")]
)
def test_a_bad_output_path_is_reported_before_the_work(name, cause, tmp_path, monkeypatch):
    monkeypatch.setattr("ir_trace_widget.api.view.page_text", lambda *_, **__: pytest.fail("late"))
    with pytest.raises(irt.TraceError, match=cause):
        irt.Trace.from_snapshots([("input", "a"), ("pass", "b")]).save(tmp_path / name)
