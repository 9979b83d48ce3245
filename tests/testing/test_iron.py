"""Tests written for AMD IRON, whose operators, results and tolerances are imitated here."""

import sys
from dataclasses import dataclass, make_dataclass
from itertools import count
from types import SimpleNamespace

import numpy as np
import pytest
from ml_dtypes import bfloat16

from ir_trace_widget.testing import Case, Testing, Tolerance, run_test, time_call, vectors


@dataclass(frozen=True)
class Operand:
    name: str
    host_shape: tuple
    dtype: object = bfloat16
    fills: bool = True
    drains: bool = False

    @property
    def host_dtype(self):
        return self.dtype


@dataclass(frozen=True)
class TheirTolerance:
    rtol: float | None = None
    atol: float | None = None
    ulps: int | None = None
    range_frac: float | None = None
    max_mismatch_frac: float = 0.0
    note: str = ""


class Add:
    test = Testing([Case({"size": 500})], draw=lambda op: {"normal": (op.A,)})

    def __init__(self, size, error=0):
        self.A, self.B = Operand("A", (size,)), Operand("B", (size,))
        self.buffers = [self.A, self.B, Operand("C", (size,), fills=False, drains=True)]
        self.size, self.error, self.times = size, error, count(40_000, 1000)

    def reference(self, a, b):
        return a + b

    def resolved(self):
        return SimpleNamespace(ops=lambda: self.size)

    def __call__(self, a, b, c):
        c.data[:] = a.numpy() + b.numpy()
        c.numpy()[7] += self.error
        return "handle", SimpleNamespace(npu_time=next(self.times))


def test_a_catalogue_test_records_irons_figures():
    (case,) = Add.test.resolve(Add, None)
    op, figures = Add(**case.kwargs), {}
    drawn = vectors(op, **Add.test.draw(op))
    assert run_test(op, drawn, tolerance=Tolerance.exact(), record=figures.__setitem__) == {}
    # The judged run reports 40 µs, and the timed ones 41 to 60.
    assert figures == pytest.approx(
        {"Latency": 50.5, "Latency MAD": 5, "Bandwidth": 3 / 50.5, "Throughput": 0.5 / 50.5}
    )
    normal = np.random.default_rng(42).standard_normal(500) * 4
    assert np.array_equal(drawn["A"], normal.astype(bfloat16))
    assert np.array_equal(drawn["C"], drawn["A"] + drawn["B"])


REPORT = SimpleNamespace(npu_time=np.uint64(50_000))


@pytest.mark.parametrize("result", [REPORT, (None, REPORT), (None, REPORT, None)])
def test_the_npus_time_is_recorded(result):
    figures = {}
    time_call(lambda: result, bytes_moved=10**6, record=figures.__setitem__)
    assert figures == {"Latency": 50, "Latency MAD": 0, "Bandwidth": pytest.approx(20)}


def test_a_missing_npu_time_is_not_mixed_with_the_hosts():
    results = iter([REPORT, SimpleNamespace(npu_time=None)])
    with pytest.raises(RuntimeError, match="did not report"):
        time_call(next, results, iters=2)


@pytest.mark.parametrize(
    ("tolerance", "dtype", "passing", "failing"),
    [
        (Tolerance.exact(), "int8", 100, 101),
        (Tolerance.relative(), "float32", 129, 130),
        (Tolerance.relative(0.01, 5), "float32", 104, 105),
        (Tolerance.relative(0.01, range_frac=0.1), "float32", 110, 111),
        (Tolerance.bf16_ulps(), bfloat16, 100.5, 101),
        (Tolerance.bf16_ulps(2, atol=2), bfloat16, 101.5, 102),
        (Tolerance.lsb(), "int8", 101, 102),
        (Tolerance.lsb(3), "uint8", 97, 96),
        (Tolerance.bounded(lambda x: x / 2), "float32", 104, 104.5),
    ],
)
def test_constructors(tolerance, dtype, passing, failing):
    assert tolerance.judge(np.array([passing], dtype), [100], [8])
    assert not tolerance.judge(np.array([failing], dtype), [100], [8])


def test_errors_in_ulps_are_from_the_rounded_reference():
    assert Tolerance.bf16_ulps().judge(np.array([100], bfloat16), [100.2]).max_abs_err == 0


def test_mlir_aies_tolerance_is_accepted():
    op = Add(20, error=4)
    failures = run_test(op, vectors(op), tolerance=TheirTolerance(rtol=0.01, note="measured"))
    assert failures["C"].first_bad_index == 7
    assert failures["C"].detail.endswith("[relative: measured]")
    assert not run_test(op, vectors(op), tolerance=TheirTolerance(max_mismatch_frac=0.05))


def test_a_rule_that_we_do_not_know_is_refused():
    newer = make_dataclass("Newer", [("cosine", float, 0)], bases=(TheirTolerance,), frozen=True)
    assert not run_test(Add(20), vectors(Add(20)), tolerance=newer())
    with pytest.raises(ValueError, match="sets cosine"):
        run_test(Add(20), vectors(Add(20)), tolerance=newer(cosine=0.9))
    with pytest.raises(TypeError, match="expected a Tolerance"):
        run_test(Add(20), vectors(Add(20)), tolerance=0.1)


@pytest.mark.parametrize("name", ["call_reference", "_call_reference"])
def test_an_operators_own_reference_call_and_judge_are_used(name):
    op, judged = Add(20), []
    setattr(op, name, lambda inputs: {"C": -inputs["A"]})
    op.judge = lambda inputs, written, tolerance, expected: judged.append(tolerance) or {}
    drawn = vectors(op)
    assert np.array_equal(drawn["C"], -drawn["A"])
    run_test(op, drawn, tolerance=TheirTolerance(ulps=1))
    run_test(op, drawn)
    assert judged == [TheirTolerance(ulps=1), Tolerance.relative()]


def test_the_runtimes_tensors_are_used_where_it_is_loaded(monkeypatch):
    made = []

    def tensor(source, dtype=None):
        copy = np.zeros(source, dtype) if dtype else source.copy()
        made.append(copy)
        return SimpleNamespace(data=copy, numpy=lambda: copy)

    monkeypatch.setitem(sys.modules, "aie.utils", SimpleNamespace(DEFAULT_TENSOR_CLASS=tensor))
    drawn = vectors(Add(20))
    assert not run_test(Add(20), drawn)
    assert np.array_equal(made[2], drawn["C"])


def test_operands_of_every_role():
    operands = [Operand("open", (3,), None), Operand("both", (2,), np.int8, drains=True)]
    drawn = vectors(operands, given={operands[0]: (4, 2)})
    assert (drawn["open"].dtype, drawn["open"].shape) == (bfloat16, (4, 2))
    assert [each.direction for each in drawn.buffers] == ["in", "inout"]


def test_what_is_no_buffer_or_no_operator_is_named():
    with pytest.raises(TypeError, match=r"a buffer is a Buffer.*'host_dtype'"):
        vectors([SimpleNamespace(name="x", fills=True)])
    with pytest.raises(TypeError, match="expected an operator with buffers"):
        vectors(object())
