"""Run an operator, judge it and time it."""

import logging
from collections.abc import Mapping
from functools import partial

import numpy as np

from ir_trace_widget.testing.arrays import Array
from ir_trace_widget.testing.inputs import Vectors
from ir_trace_widget.testing.operators import Operator, inputs_of, outputs_of, require_names
from ir_trace_widget.testing.timing import Record, time_call
from ir_trace_widget.testing.tolerance import Tolerance
from ir_trace_widget.testing.verdict import Verdict

logger = logging.getLogger(__name__)


def run_test(
    operator: Operator,
    inputs: Vectors | Mapping[str, Array],
    outputs: Mapping[str, Array] | None = None,
    *,
    tolerance: Tolerance | None = None,
    timed_iters: int = 20,
    record: Record | None = None,
) -> dict[str, Verdict]:
    """The verdict of each output that fails, by name: empty if all pass.

    `outputs` are the expected results, by default the reference's. The first run is the one
    judged, since the timed runs go on rewriting an in-out buffer.
    """
    is_operator = hasattr(operator, "buffers") and hasattr(operator, "reference")
    if isinstance(operator, type) or not (is_operator and callable(operator)):
        raise TypeError(
            f"run_test needs an operator, with buffers, a reference and a call, not {operator!r}"
        )
    if isinstance(inputs, Vectors):
        outputs = outputs or inputs.outputs or None
        inputs = inputs.inputs
    require_names(operator, "takes the inputs", inputs_of(operator.buffers), inputs)
    if hasattr(operator, "compile"):
        operator.compile()

    arrays = {
        buffer.name: np.zeros(buffer.shape, buffer.dtype)
        if buffer.direction == "out"
        else np.array(inputs[buffer.name], order="C")
        for buffer in operator.buffers
    }
    operator(*arrays.values())
    written = {buffer.name: arrays[buffer.name] for buffer in outputs_of(operator.buffers)}
    judge = getattr(operator, "judge", partial(Operator.judge, operator))
    verdicts = judge(inputs, written, tolerance, outputs)
    for name, verdict in verdicts.items():
        logger.log(logging.INFO if verdict else logging.ERROR, "%s: %s", name, verdict.detail)

    if timed_iters:
        time_call(
            operator,
            *arrays.values(),
            bytes_moved=sum(array.nbytes for array in arrays.values()),
            ops=operator.ops() if hasattr(operator, "ops") else 0,
            iters=timed_iters,
            record=record,
        )
    return {name: verdict for name, verdict in verdicts.items() if not verdict}
