import gzip
import json
from collections import Counter

import pytest

from ir_trace_widget.model.errors import TraceError
from ir_trace_widget.model.statements import Kind
from ir_trace_widget.parser import Parser
from tests.corpus import corpus
from tests.reading import read, read_folder


def outline(trace):
    return [(step.number, step.name, step.before.text + step.after.text) for step in trace.steps]


@pytest.mark.parametrize("name", ["poly_score", "v030_rotate_square"])
def test_fheliums_own_counts_are_matched(name):
    folder = corpus(f"fhelium/{name}")
    expected = json.loads((folder / "expected.json").read_text())["snapshots"]
    steps, parser = read(folder).steps, Parser()
    assert [(step.name, step.before != step.after) for step in steps] == [
        (each["pass_name"], each["changed"]) for each in expected[1:]
    ]
    for snapshot, each in zip([steps[0].before, *(s.after for s in steps)], expected, strict=True):
        (function,) = parser.module(snapshot).functions.values()
        statements = parser.statements(function)
        own = [
            form
            for form, parent in zip(statements.forms, statements.parents, strict=True)
            if form.kind == Kind.OPERATION and parent == 0
        ]
        assert Counter(form.opcode for form in own[:-1]) == each["opcodes"]
        assert sum(form.operand_count for form in own) == each["edges"]


@pytest.mark.parametrize(
    ("pattern", "names"),
    [
        ("{}_{}.txt", ["b", "c"]),
        ("model.{}.{}.mlir", ["b", "c"]),
        ("module_0000.jit_f.{:04}.{}.txt", ["b", "c"]),
        ("step{}.ll", ["step2", "step10"]),
        ("{}", ["2", "10"]),
    ],
)
def test_files_follow_their_numbers_wherever_those_stand(pattern, names):
    files = {pattern.format(number, name): name for number, name in [(1, "a"), (2, "b"), (10, "c")]}
    assert outline(read_folder(files)) == [(2, names[0], "a\nb\n"), (10, names[1], "b\nc\n")]


def test_what_lies_beside_the_snapshots_is_left_out():
    files = {"0_a.ir": "a", "1_b.ir.gz": gzip.compress(b"b"), "2_c.ir": "c"}
    strays = {
        "0_a.log": "x",
        "2_c.log": "x",
        "2_c.ir~": "x",
        "3_c.png": b"\x89PNG\0",
        "old.ir": "x",
    }
    trace = read_folder(files | strays)
    assert outline(trace) == [(1, "b", "a\nb\n"), (2, "c", "b\nc\n")]
    assert trace.notes == ("Not numbered like the rest, so not read: old.ir",)


def test_a_repeated_number_is_warned_of_and_nothing_is_lost():
    trace = read_folder({"0_a.ir": "a", "1_b.ir": "b", "1_c.ir": "c"})
    assert outline(trace) == [(1, "b", "a\nb\n"), (2, "c", "b\nc\n")]
    assert "1_b.ir and 1_c.ir have the same number" in trace.warnings[0]


def test_two_chance_numbers_do_not_make_a_dump():
    with pytest.raises(TraceError, match="not a dump folder"):
        read_folder(dict.fromkeys(["notes1.txt", "notes2.txt", "a.c", "b.c", "Makefile"], "x"))


def test_an_empty_snapshot_is_warned_of():
    assert read_folder({"0_a.ir": "a", "1_b.ir": ""}).warnings == ("1_b.ir is empty.",)
