import json
import re

import pytest

import ir_trace_widget as irt
from tests.corpus import corpus


def printed_counts(pattern, text):
    return {name: int(count) for name, count in re.findall(pattern, text)}


@pytest.mark.parametrize("model", ["mlp", "decoder_block", "views_dynamic", "decoder_80l"])
def test_counts_are_those_that_rlx_prints(model):
    trace = irt.load(corpus(f"rlx/{model}/{model}.ir.txt"))
    for step in trace.steps:
        summary = trace.summary(step)
        header = re.search(r"\((\d+) nodes, (\d+) outputs.*\n(.*)", step.after.text)
        assert (summary.node_count, summary.output_count) == (int(header[1]), int(header[2]))
        assert summary.histogram == printed_counts(r"(\w+)=(\d+)", header[3])
    printed = corpus(f"rlx/{model}/mir_diff.txt").read_text(encoding="utf-8")
    assert trace.summary(3).delta == printed_counts(r"(\w+)([+-]\d+)", printed)


@pytest.mark.parametrize("program", ["poly_score", "v030_rotate_square"])
def test_counts_are_those_of_fhelium(program):
    folder = corpus(f"fhelium/{program}")
    trace, expected = irt.load(folder), json.loads((folder / "expected.json").read_text())
    for step, snapshot in zip(trace.steps, expected["snapshots"][1:], strict=True):
        assert trace.summary(step).histogram == snapshot["opcodes"]


@pytest.mark.parametrize(
    ("language", "text", "histogram", "outputs"),
    [
        ("python", "def f(a):\n  b = pl.exp(a)\n  return b + a, (a, b)", {"exp": 1}, 2),
        ("python", "def f(a):\n  return None", {}, 0),
        ("python", "def f(a):\n  return 'a,b'", {}, 1),
        ("llvm", "define i32 @f() {\n  %a = add i32 1, 2\n  ret i32 0\n}", {"add": 1}, 1),
        ("llvm", "define void @f() {\n  ret void\n}", {}, 0),
        (
            "mlir",
            "func.func @f(%a: i8) {\n  %b = a.b %a : i8\n  return %a, %b : i8, i8\n}",
            {"a.b": 1},
            2,
        ),
        (
            "machine",
            "# Machine code for function f: x\nbb.0:\n  $a = MOV32rr $b",
            {"MOV32rr": 1},
            0,
        ),
        (
            "hlo",
            "ENTRY %f {\n  %a = s8[] parameter(0)\n  ROOT %t = (s8[], s8[]) tuple(%a, %a)\n}",
            {"parameter": 1, "tuple": 1},
            2,
        ),
        ("hlo", "ENTRY %f {\n  ROOT %a = s8[] parameter(0)\n}", {"parameter": 1}, 1),
        (
            "hlo",
            "%g {\n  ROOT %a = s8[] parameter(0)\n}\nENTRY %f {\n  ROOT %b = s8[] parameter(0)\n}",
            {"parameter": 2},
            1,
        ),
        ("plain", "some\nwords", {}, 0),
    ],
)
def test_nodes_and_outputs_in_each_language(language, text, histogram, outputs):
    summary = irt.Trace.from_snapshots([("input", ""), ("pass", text)], language=language).summary()
    assert (summary.histogram, summary.delta, summary.output_count) == (
        histogram,
        histogram,
        outputs,
    )
    assert ("output" in str(summary)) == bool(outputs)
