import re
from functools import cache
from random import Random

import pytest

import ir_trace_widget as irt
from ir_trace_widget.plugin import Location, Snapshot, detect_language
from tests.corpus import SAMPLES, line_of
from tests.languages.located import edits, is_cosmetic, located
from tests.parsed import definers, parsed_functions, parsed_units


@cache
def after(name, dump="a.tar.xz"):
    return next(at for at in irt.load(SAMPLES / "numba" / dump).steps if at.name == name).after


def block(*statements):
    return "\n".join(("label 0:", *(f"    {each}" for each in statements)))


def test_every_dump_is_detected_and_every_variable_is_assigned():
    snapshots = {step.after for step in irt.load(SAMPLES / "numba" / "nested.log.xz").steps}
    assert len(snapshots) > 20
    for snapshot in snapshots:
        assert detect_language(snapshot.text) == "numba"
        (statements,) = parsed_functions(snapshot.text, "numba").values()
        if "parfor" not in snapshot.text:
            assert all(-1 not in reads for reads in statements.reads)


def test_a_use_reads_an_assignment_that_reaches_it():
    text = "\n".join(
        [
            block("x = const(int, 0) ['x']", "branch x, 1, 2 ['x']"),
            "label 1:\n    x = const(int, 1) ['x']\n    return x ['x']",
            "label 2:\n    return x ['x']",
        ]
    )
    (statements,) = parsed_functions(text, "numba").values()
    assert [definers(statements, at) for at in (2, 5, 7)] == [[1, 3, 6], [4], [1]]


@pytest.mark.parametrize("name", ["translate_bytecode", "reconstruct_ssa", "ir_legalization"])
def test_other_bytecode_offsets_are_seen_through(name):
    text = after(name).text
    moved = re.sub(r"(?<![\d.:])(42|44|54|84)(?!\d)", lambda at: str(int(at[0]) + 100), text)
    assert moved != text
    assert is_cosmetic(text, moved, "numba")


def test_an_address_is_no_change_but_in_a_string():
    function, string = (
        "f = global(f: <function f at 0x{}>) ['f']",
        "s = const(str, < at 0x{}>) ['s']",
    )
    assert is_cosmetic(block(function.format("7f01")), block(function.format("7f02")), "numba")
    assert not is_cosmetic(block(string.format("7f01")), block(string.format("7f02")), "numba")


@pytest.mark.parametrize(
    "statement",
    [
        "y = getattr(value=X, attr=X) ['X', 'y']",
        "y = static_getitem(value=X, index=X, index_var=None) ['X', 'y']",
        "y = unary(fn=<built-in function X>, value=X) ['X', 'y']",
        "(X).X = X ['X', 'X']",
    ],
)
def test_a_word_that_is_spelled_as_a_variable_is_not_one(statement):
    text = block("X = const(int, 0) ['X']", statement)
    assert not is_cosmetic(text.replace("X", "real"), text.replace("X", "imag"), "numba")


@pytest.mark.parametrize("dump", ["a.tar.xz", "nested.log.xz"])
@pytest.mark.parametrize("name", ["translate_bytecode", "reconstruct_ssa", "ir_legalization"])
def test_no_edit_of_a_token_is_hidden(name, dump):
    snapshot = after(name, dump)
    # Up to the first location or address, and the list of variables.
    meaningful = re.compile(r"^    (?:\S+ = )?(.*?)(?:, \w+\.py:| at 0x| +\[(?:'.*')?\]$)")
    for line, text in edits(snapshot, Random(0), 50, meaningful):
        assert not is_cosmetic(snapshot.text, text, "numba"), line


def test_any_damage_is_covered_by_statements():
    whole, random = after("ir_legalization", "nested.log.xz").text, Random(0)
    for _ in range(100):
        start = random.randrange(len(whole))
        noise = random.choice(["", "\nlabel 0:\n", "\nLoopNest(index_variable = ", *"\n'$()[]=, "])
        assert parsed_units(
            whole[:start] + noise + whole[start + random.choice([0, 1, 99]) :], "numba"
        )


def test_a_log_locates_only_the_variables_that_it_mentions():
    snapshot = after("reconstruct_ssa")
    found = located(snapshot)
    assert found[line_of(snapshot, "total.1 = ")] == (Location("a.py", 15),)
    assert line_of(snapshot, "getitem(") not in found


def test_what_a_capture_adds_is_a_type_and_a_location():
    line = "x = arg(0, name=x) ['x']  :: {}  @ /a b.py:{}"
    text = block(line.format("int64", 3))
    assert irt.diff(text, block(line.format("float64", 3))).changes == {"types"}
    assert irt.diff(text, block(line.format("int64", 4))).changes == {"debug"}
    assert located(Snapshot(tuple(text.split("\n")), "numba")) == {2: (Location("/a b.py", 3),)}
