"""Logs of every before, and of an after only where the pass changed something."""

import pytest

from tests.reading import mlir_log, read_data


def dump(title, text):
    return f"// -----// IR Dump {title} //----- //\n{text}\n"


def function(value, header="func.func @f()"):
    return f"{header} {{\n  %0 = arith.constant {value} : i32\n}}\n"


def read(*dumps):
    return read_data("".join(dumps).encode()).steps


FOLDED = (
    dump("Before Fold (fold)", function(1)),
    dump("Before Fold (fold)", function(1)),
    dump("After Fold (fold)", function(2)),
    dump("Before Last (last)", function(2)),
)


def test_the_inliner_keeps_its_own_work():
    steps = read_data(mlir_log("inliner-after-change")).steps
    assert [(step.name, step.depth, step.before != step.after) for step in steps] == [
        ("Inliner", 0, True),
        *[("Canonicalizer", 1, False)] * 3,
    ]
    assert not any(step.missing or step.notes for step in steps)


@pytest.mark.parametrize(
    ("ending", "missing"),
    [("", None), ("Stack dump:\n", "after"), ("a.mlir:1:1: error: no\n", "after")],
)
def test_the_last_pass_changed_nothing_unless_it_broke_off(ending, missing):
    assert [step.missing for step in read(*FOLDED, ending)] == [None, None, missing]


def test_afters_chosen_by_name_say_nothing_of_other_passes():
    steps = read(dump("Before First (first)", function(0)), *FOLDED[1:])
    assert steps[0].before != steps[0].after
    assert steps[-1].missing == "after"


def test_an_after_finds_its_before_among_namesakes_in_other_threads():
    def initializer(name, value):
        lines = f"  util.global.store %0, @{name} : i32\n  util.use @{name}\n}}\n"
        return function(value, "util.initializer").removesuffix("}\n") + lines

    a, b = initializer("a", 1), initializer("b", 2)
    module = "module {\n" + "".join(f"  {line}\n" for line in (a + b).splitlines()) + "}\n"
    steps = read(
        dump("Before Start (start)", module),
        dump("Before Fold (fold)", a),
        dump("Before Fold (fold)", b),
        dump("After Fold (fold)", initializer("a", 3)),
    )
    assert [(step.before.text, step.after.text) for step in steps[1:2]] == [
        (a, initializer("a", 3))
    ]


@pytest.mark.parametrize("namespace", ["mlir::iree_compiler::detail::", "(anonymous namespace)::"])
def test_names_go_without_namespaces(namespace):
    (step,) = read(dump(f"After {namespace}AdaptorPass: adaptor", function(1)))
    assert step.name == "AdaptorPass"


@pytest.mark.parametrize(
    ("titles", "shared"),
    [
        (["After CSE", "After CSE"], [False, True]),
        (["Before CSE", "Before CSE"], [True, False]),
        (["Before Fold", "After CSE"], [True, True]),
        (["After Fold", "Before CSE", "Before Last"], [False, True, False]),
        (["Before CSE", "After CSE", "Before CSE", "After CSE"], [False, False]),
        (["Before Fold", "Before CSE", "After CSE"], [False, False]),
        (["After Fold", "Before CSE", "After CSE", "After Fold"], [False, False, False]),
        (["After Fold", "After CSE", "After CSE"], [False, False, False]),
    ],
)
def test_a_pass_shares_its_change_with_those_that_may_not_have_been_printed(titles, shared):
    steps = read(*(dump(title, function(value)) for value, title in enumerate(titles)))
    assert [step.shared for step in steps] == shared
    for step in steps:
        assert step.shared == any("-all to tell them apart" in note for note in step.notes)
