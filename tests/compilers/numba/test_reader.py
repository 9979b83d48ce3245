import json
import lzma
import re
import tarfile
from collections import Counter

import pytest

import ir_trace_widget as irt
from ir_trace_widget.api.step import record_of
from tests.corpus import SAMPLES, line_of

LOOP, NESTED = SAMPLES / "numba" / "a.tar.xz", SAMPLES / "numba" / "nested.log.xz"
EXPECTED = json.loads((SAMPLES / "numba" / "a.expected.json").read_text(encoding="utf-8"))


@pytest.fixture
def load(tmp_path):
    def load_text(text):
        (tmp_path / "passes.log").write_text(text)
        return irt.load(tmp_path / "passes.log")

    return load_text


def dumps():
    with tarfile.open(LOOP) as packed:
        text = packed.extractfile("a/passes.log").read().decode()
    return re.split(r"(?m)^(?=-+__main__)", text)[1:]


def test_passes_and_changes():
    steps = irt.load(LOOP).steps
    assert [step.name for step in steps] == EXPECTED["passes"]
    assert [at for at, step in enumerate(steps) if step.changed] == EXPECTED["changed_positions"]
    assert {record_of(step).program for step in steps} == {EXPECTED["function"]}
    assert [steps[at].phase for at in (16, 17, 24)] == ["Untyped", "Typed", "Lowering"]


@pytest.mark.parametrize("fact", EXPECTED["origins"], ids=lambda fact: fact["text"])
def test_history_names_the_passes_that_made_and_removed_a_statement(fact):
    trace = irt.load(LOOP)
    step = trace.steps[fact["position"]]
    events = trace.history(step, line_of(step.after, fact["text"]))
    assert events[0].step.name == fact["introduced_by"]
    if "removed_by" in fact:
        assert (events[-1].kind, events[-1].step.name) == ("removed", fact["removed_by"])


def test_nested_compiles_and_specialisations_are_programs():
    trace = irt.load(NESTED)
    counts = Counter(record_of(step).program for step in trace.steps)
    names = ["layer", "affine (untyped)", "halve", "layer (2)"]
    assert [counts[f"__main__.{name}"] for name in names] == [27, 16, 27, 27]
    assert not any("0x" in name for name in counts)
    assert not any(step.warnings for step in trace.steps)
    lowered = next(step for step in trace.steps if step.name == "dump_parfor_diagnostics")
    assert (lowered.changed, "in layer" in lowered.after.lines) == (False, False)


def test_two_runs_that_differ_in_addresses_never_diverge(load):
    text = lzma.decompress(NESTED.read_bytes()).decode()
    other = load(text.replace("0x7f", "0x55"))
    assert irt.compare(irt.load(NESTED), other).first_divergence is None
    assert irt.compare(
        irt.load(NESTED), load(text.replace("float, 2.0", "float, 3.0"))
    ).first_divergence


def test_a_compile_inside_one_of_the_same_function_may_fail(load):
    every = dumps()
    inner = [each.replace("0.5", "0.25") for each in every[:17]]
    trace = load("".join(every[:17] + inner + every[17:]))
    assert list(Counter(record_of(step).program for step in trace.steps).values()) == [27, 17]
    assert "the next pass failed" in trace.steps[-1].warnings[0]


def test_a_compile_inside_one_with_the_same_text(load):
    every = dumps()
    trace = load("".join(every[:17] + every + every[17:]))
    assert list(Counter(record_of(step).program for step in trace.steps).values()) == [27, 27]


def test_a_log_of_some_passes_credits_none(load):
    trace = load("".join(each for each in dumps() if "AFTER re" in each))
    assert "Not every pass" in trace.notes[0]
    assert [record_of(step).shared for step in trace.steps if step.changed] == [True]


def test_dumps_from_before_each_pass(load):
    banners, texts = zip(*(each.split("\n", 1) for each in dumps()), strict=True)
    inputs = zip(banners, ("func_ir is None\n", *texts), strict=False)
    steps = load("".join(f"{at.replace('AFTER', 'BEFORE')}\n{text}" for at, text in inputs)).steps
    assert [at for at, step in enumerate(steps) if step.changed] == EXPECTED["changed_positions"]
