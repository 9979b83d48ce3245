"""Real compiles. test_real_compilers.py runs these in an environment that has Numba."""

import json
import re

import numba
import numpy as np
import pytest
from numba.core.compiler_machinery import PassManager

import ir_trace_widget as irt
from ir_trace_widget.api.step import record_of
from tests.compilers.numba import numba_programs
from tests.corpus import SAMPLES, line_of
from tests.languages.located import located

EXPECTED = json.loads((SAMPLES / "numba" / "a.expected.json").read_text(encoding="utf-8"))


def run(**options):
    compiled = numba.njit(numba_programs.scaled_sum, **options)
    result = compiled(np.arange(8.0), 8)
    return result, compiled


def test_capture_changes_neither_the_code_nor_the_result():
    def outcome():
        result, compiled = run()
        # Symbols count the compiles of the process.
        return result, re.sub(r"B\d+v\d+", "", compiled.inspect_llvm(compiled.signatures[0]))

    plain = outcome()
    with irt.capture() as trace:
        assert outcome() == plain
    assert [step.name for step in trace.steps] == EXPECTED["passes"]


def test_statements_have_types_and_the_corpus_lines():
    with irt.capture() as trace:
        run()
    assert trace.diff("nopython_type_inference").changes == {"types"}
    assert "  :: array(float64, 1d, C)" in trace.step("strip_phis").after.lines[1]
    first = trace.steps[0].after
    # In the corpus's script, the function starts at line 9.
    shift = numba_programs.scaled_sum.__code__.co_firstlineno - 9
    for fact in EXPECTED["origins"][1:]:
        (frame,) = located(first)[line_of(first, fact["text"])]
        assert (frame.file, frame.line - shift) == (numba_programs.__file__, fact["source_line"])


def test_nested_compiles_are_programs():
    with irt.capture() as trace:
        numba.njit(numba_programs.layer)(np.ones(2))
        numba.njit(numba_programs.parallel_sum, parallel=True)(np.ones(2))
    names = {record_of(step).program.partition("numba_programs.")[2] for step in trace.steps}
    assert {"halve(float64)", "layer(array(float64, 1d, C))"} <= names
    assert not trace.warnings
    assert not any(step.error or trace.diff(step).notes for step in trace.steps)


def test_a_parallel_loop_keeps_its_types_and_lines():
    with irt.capture() as trace:
        numba.njit(numba_programs.parallel_sum, parallel=True)(np.ones(2))
    after = next(step.after for step in trace.steps if step.name == "parfor_pass")
    line = line_of(after, "inplace_binop(")
    assert line_of(after, "begin parfor") < line < line_of(after, "end parfor")
    assert re.search(r"  :: float64  @ .*numba_programs.py:\d+$", after.lines[line - 1])


def test_the_disk_cache_is_got_round_and_a_compiled_function_is_explained(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    run(cache=True)
    with irt.capture() as trace:
        _, compiled = run(cache=True)
    assert len(trace.steps) == len(EXPECTED["passes"])
    with irt.capture() as again:
        compiled(np.ones(2), 2)
    assert "recompile()" in again.warnings[0]
    assert run(cache=True)[1].stats.cache_hits


def test_a_typing_error_is_a_failed_step():
    with pytest.raises(numba.TypingError), irt.capture() as trace:
        numba.njit(lambda x: x.nothing)(1)
    assert (trace.steps[-1].name, "nothing" in trace.steps[-1].error) == (
        "nopython_type_inference",
        True,
    )


def test_an_unknown_version_of_the_hook_warns_and_the_compile_goes_on(monkeypatch):
    with monkeypatch.context() as patch:
        patch.delattr(PassManager, "_runPass")
        with irt.capture() as trace:
            patch.undo()
            assert run()[0] == 14
    assert "cannot be hooked" in trace.warnings[0]
