"""However one pipeline was printed, it must come out the same."""

import re
from collections import Counter, defaultdict

import pytest

from tests.corpus import corpus
from tests.reading import SAMPLES, function_texts, mlir_log, read, read_data

BANNER = re.compile(r"(?=^// -----// IR Dump)", re.MULTILINE)
LOCATION = re.compile(r' loc\((?:"[^"]*":\d+:\d+|unknown|fused\[[^\]]*\])\)')


def histories(trace, side):
    """For each function, every pass on it and its text on one side of that pass."""
    result = defaultdict(list)
    for step in trace.steps:
        for name, text in function_texts(getattr(step, side)).items():
            if step.scope in ("", name):
                result[name].append((step.name, LOCATION.sub("", text)))
    return result


@pytest.mark.parametrize(
    "name", ["after-threaded.log", "module-scope.log", "tree", "tree-local", "before.log"]
)
def test_samples_agree_on_every_function(name):
    truth, trace = read(SAMPLES / "mlir" / "both.log"), read(SAMPLES / "mlir" / name)
    known, inferred = ("before", "after") if name == "before.log" else ("after", "before")
    assert histories(trace, known) == histories(truth, known)
    absent = "SymbolDCE" if name == "before.log" else "StripDebugInfo"
    assert histories(trace, inferred) == {
        function: [each for each in passes if each[0] != absent]
        for function, passes in histories(truth, inferred).items()
    }


@pytest.mark.parametrize(
    "name", ["after-all-threaded.log", "module-scope.log", "tree-dir", "tree-dir-local"]
)
def test_the_corpus_agrees_on_every_function(name):
    truth, trace = read(corpus("mlir/before-after-debuginfo.log")), read(corpus(f"mlir/{name}"))
    assert len(trace.steps) == 29
    assert histories(trace, "after") == histories(truth, "after")
    befores = histories(trace, "before")
    for function, passes in histories(truth, "before").items():
        assert befores[function] in (passes, passes[1:])


def test_the_corpus_agrees_on_which_passes_change_anything():
    def changes(name):
        steps = read(corpus(f"mlir/{name}")).steps
        return Counter((step.name, step.scope) for step in steps if step.before != step.after)

    truth = changes("before-after-debuginfo.log")
    assert changes("after-change-timing.log") == changes("after-all-threaded.log") == truth
    # The last pass changes nothing, but a log of befores cannot tell.
    assert changes("before-only-generic.log") == truth + Counter([("SymbolDCE", "")])


def test_the_corpus_agrees_on_the_texts_that_after_change_prints():
    every = histories(read(corpus("mlir/module-scope.log")), "after")
    for function, passes in histories(
        read(corpus("mlir/after-change-timing.log")), "after"
    ).items():
        remaining = iter(every[function])
        assert all(each in remaining for each in passes)


def test_the_large_log_opens_compressed():
    steps = read(corpus("mlir/large.log.xz")).steps
    assert len(steps) == 65
    assert {step.scope for step in steps} == {"", *(f"block{index}" for index in range(6))}


def only(side, log):
    return "".join(dump for dump in BANNER.split(log) if f"IR Dump {side}" in dump)


@pytest.mark.parametrize("side", ["Before", "After"])
@pytest.mark.parametrize("name", ["both", "both-generic", "namesakes"])
def test_the_other_side_is_rebuilt_to_the_letter(name, side):
    truth, steps = read_data(mlir_log(name)).steps, read_data(only(side, mlir_log(name))).steps
    known = slice(1, None) if side == "After" else slice(-1)
    if (name, side) == ("both-generic", "After"):
        # The last pass removes a function. The other keeps its numbers, which is better than true.
        assert function_texts(steps[-1].before)["scale"] == function_texts(steps[-1].after)["scale"]
        known = slice(1, -1)
    assert [(step.before.text, step.after.text) for step in steps[known]] == [
        (step.before.text, step.after.text) for step in truth[known]
    ]


def test_a_guess_between_namesakes_says_so():
    steps = read_data(only("After", mlir_log("namesakes"))).steps
    assert [bool(step.scope) for step in steps] == ["most similar" in str(s.notes) for s in steps]


def test_a_module_never_printed_before_is_inferred_from_its_functions():
    dumps = BANNER.split(only("After", mlir_log("both")))
    step = read_data("".join(dumps[-3:])).steps[-1]
    assert sorted(function_texts(step.before)) == ["scale", "twice"]
    assert list(function_texts(step.after)) == ["scale"]
    assert "holds only functions" in step.notes[0]


def test_another_program_is_not_compared_with_the_first():
    def compiled(name):
        module = f"module {{\n  tt.func @{name}() {{\n    tt.return\n  }}\n}}\n\n"
        return "".join(f"// -----// IR Dump After {each} //----- //\n{module}" for each in "AB")

    steps = read_data(compiled("add") + compiled("softmax")).steps
    assert [step.missing for step in steps] == ["before", None, "before", None]


def test_an_attribute_printed_without_its_prefix_is_no_change():
    inner = 'hal.variant @v target(<"cpu">) {\n}\n'
    module = '#target = #hal.target<"cpu">\nmodule {\n  hal.variant @v target(#target) {\n  }\n}\n'
    log = "".join(
        f"// -----// IR Dump After A //----- //\n{each}\n" for each in [module, inner, module]
    )
    assert [step.before == step.after for step in read_data(log).steps[1:]] == [True, True]
