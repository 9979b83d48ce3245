"""Runs that take different ways, in threads or by their pipelines."""

import pytest

import ir_trace_widget as irt


def function(name, value):
    return f"func.func @{name}() {{\n  %0 = arith.constant {value} : i32\n}}\n"


def module(*parts, name=""):
    body = "".join(f"  {line}\n" for line in "".join(parts).splitlines())
    return f"module {name}{{\n{body}}}\n"


@pytest.fixture
def compare(tmp_path):
    def run(*runs):
        for name, steps in zip("ab", runs, strict=True):
            dumps = [
                f"// -----// IR Dump {side} {title} (x) //----- //\n{text}\n"
                for title, *texts in steps
                for side, text in zip(("Before", "After"), texts, strict=True)
            ]
            (tmp_path / name).write_text("".join(dumps))
        return irt.compare(tmp_path / "a", tmp_path / "b")

    return run


def fold(name, before, after, title="Fold"):
    return title, function(name, before), function(name, after)


def test_namesakes_are_matched_by_their_text(compare):
    start, one, other = fold("g", 0, 0), fold("f", 1, 2), fold("f", 3, 4)
    assert compare([start, one, other], [start, other, one]).first_divergence is None
    later = compare(
        [start, one, other, fold("f", 2, 5, "Late")], [start, other, one, fold("f", 2, 6, "Late")]
    )
    assert later.first_divergence.name == "Late"


@pytest.mark.parametrize(
    ("value", "extra", "is_same"), [(2, "", True), (9, "", False), (2, function("h", 0), False)]
)
def test_function_passes_against_a_module_pass(compare, value, extra, is_same):
    before = module(function("f", 1), function("g", 3))
    after = module(function("f", value), function("g", 4), extra)
    runs = [fold("f", 1, 2), fold("g", 3, 4)], [("Fold", before, after)]
    for comparison in (compare(*runs), compare(*runs[::-1])):
        assert (comparison.first_divergence is None) == is_same
        assert "end the same" not in repr(comparison)


def test_a_divergence_that_heals_under_the_same_passes_names_threads(compare):
    a, b = ([fold("f", 1, value), fold("f", value, 4)] for value in (2, 3))
    assert "end the same, as far as their dumps go. To rule out" in repr(compare(a, b))
    assert "--mlir-disable-threading" in repr(compare(a, b))


def test_the_last_of_several_modules_does_not_speak_for_all(compare):
    def step(name, value):
        return "Fold", *(module(function(name, each), name=f"@{name} ") for each in (1, value))

    comparison = compare([step("f", 2), step("g", 2)], [step("f", 3), step("g", 2)])
    assert comparison.first_divergence
    assert "end the same" not in repr(comparison)


def test_the_table_lists_twenty_steps_and_counts_the_rest(compare):
    a, b = ([fold(f"f{at}", 0, value) for at in range(25)] for value in (1, 2))
    comparison = compare(a, b)
    lines = str(comparison).splitlines()
    assert (len(lines), lines[-1].strip()) == (23, "and 5 more")
    assert sum(step.diverges for step in comparison.steps) == 25


@pytest.fixture
def logs(tmp_path):
    def run(*runs):
        for name, dumps in zip("ab", runs, strict=True):
            texts = (
                f"// -----// IR Dump {title} (x) //----- //\n{text}\n" for title, text in dumps
            )
            (tmp_path / name).write_text("".join(texts))
        return irt.compare(tmp_path / "a", tmp_path / "b")

    return run


def test_steps_with_one_side_are_compared_by_what_they_print(logs):
    one, two = (module(function("f", value)) for value in (1, 2))
    assert logs([("After CSE", one)], [("After Fold", two)]).first_divergence.name == "(output)"
    assert logs([("Before CSE", one)], [("Before Fold", two)]).first_divergence.name == "(input)"
    same = logs([("After CSE", one)], [("After Fold", one)])
    assert (same.first_divergence, same.is_conclusive) == (None, True)
    assert same.uncompared[0] == "the input, which neither log prints"
    assert "the work of CSE" in repr(same)


def test_a_before_and_an_after_cannot_be_compared(logs):
    comparison = logs([("Before CSE", function("f", 1))], [("After CSE", function("f", 2))])
    assert not comparison.is_conclusive
    assert "cannot be compared" in repr(comparison)
    assert "never diverge" not in repr(comparison)


def test_a_function_that_only_one_run_has_diverges_though_no_pass_changes_it(compare, logs):
    assert compare([fold("f", 1, 2)], [fold("f", 1, 2), fold("g", 0, 0)]).first_divergence
    f, g = (("After CSE", function(name, 1)) for name in "fg")
    assert "only run A's log has that function" in repr(logs([f, g], [f]))


def test_a_change_between_passes_is_laid_to_no_pass(compare):
    a, b = ([fold("f", 1, 2), fold("f", value, 4, "Late")] for value in (2, 3))
    comparison = compare(a, b)
    assert "ahead of step 2 Late on f, where no printed pass answers" in repr(comparison)
    assert "constant 3" in comparison.first_divergence.diff.unified()


def test_a_long_table_lists_where_the_difference_changes():
    def run(first, second):
        texts = [
            f"x = f({first})\ny = g({second if at > 27 else 0})\nz = {at}\n" for at in range(31)
        ]
        return irt.Trace.from_snapshots([(f"p{at}", text) for at, text in enumerate(texts)])

    rows = [
        line.split(maxsplit=3)[2:] for line in str(irt.compare(run(1, 1), run(2, 2))).split("\n")
    ]
    assert rows[2:] == [
        ["(input)", "1 edited, and likewise in the next 27"],
        ["p28", "2 edited, and likewise in the next 2"],
    ]


def test_the_pass_that_erases_a_difference_is_named():
    def run(*texts):
        names = ["input", "fold", "idle", "simplify", "last"]
        return irt.Trace.from_snapshots(list(zip(names, texts, strict=True)))

    a, b = (run("x = f(1)", *[f"x = f({each})"] * 2, *["x = 0"] * 2) for each in (2, 3))
    assert "They agree again after step 3 simplify, and end the same" in repr(irt.compare(a, b))
