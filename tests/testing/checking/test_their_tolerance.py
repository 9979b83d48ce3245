from types import SimpleNamespace

from ir_trace_widget.testing import Buffer
from tests.testing.checking.test_check import multiply
from tests.testing.pipelines import trace_of


def test_a_check_takes_mlir_aies_tolerance():
    trace, buffers = trace_of(1, 1.01), [Buffer("x", 9)]
    loose, strict = (SimpleNamespace(rtol=rtol, atol=0.0) for rtol in (0.1, 0.001))
    assert trace.check(multiply, buffers, tolerance=loose, iters=0).ok
    assert not trace.check(multiply, buffers, tolerance=strict, iters=0).ok
