"""Run an operator, judge it and time it."""

import logging
import sys
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from ir_trace_widget.testing.arrays import Array
from ir_trace_widget.testing.inputs import Vectors
from ir_trace_widget.testing.operators import (
    Buffer,
    Operator,
    buffers_of,
    inputs_of,
    is_operand,
    outputs_of,
    require_names,
)
from ir_trace_widget.testing.timing import Record, time_call
from ir_trace_widget.testing.tolerance import Tolerance, as_tolerance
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
    is_operator = hasattr(operator, "buffers") and any(
        hasattr(operator, name) for name in ("reference", "call_reference", "_call_reference")
    )
    if isinstance(operator, type) or not (is_operator and callable(operator)):
        raise TypeError(
            f"run_test needs an operator, with buffers, a reference and a call, not {operator!r}"
        )
    if isinstance(inputs, Vectors):
        outputs = outputs or inputs.outputs or None
        inputs = inputs.inputs
    require_names(operator, "takes the inputs", inputs_of(buffers_of(operator)), inputs)
    if hasattr(operator, "compile"):
        operator.compile()

    # Read again, as compiling may settle a shape or a type.
    buffers = buffers_of(operator)
    is_irons = any(map(is_operand, operator.buffers))
    arrays = {
        buffer.name: np.zeros(buffer.shape, buffer.dtype)
        if buffer.direction == "out"
        else np.array(inputs[buffer.name], order="C")
        for buffer in buffers
    }
    arguments: dict[str, Any] = {
        buffer.name: _tensor(buffer, arrays[buffer.name]) if is_irons else arrays[buffer.name]
        for buffer in buffers
    }
    operator(*arguments.values())
    written = {
        buffer.name: arguments[buffer.name].numpy() if is_irons else arrays[buffer.name]
        for buffer in outputs_of(buffers)
    }
    judge = getattr(operator, "judge", partial(Operator.judge, operator))
    if is_irons and hasattr(operator, "judge") and not isinstance(operator, Operator):
        tolerance = tolerance or _common_default(outputs_of(buffers))
    elif tolerance is not None:
        tolerance = as_tolerance(tolerance)
    verdicts = judge(inputs, written, tolerance, outputs)
    for name, verdict in verdicts.items():
        logger.log(logging.INFO if verdict else logging.ERROR, "%s: %s", name, verdict.detail)

    if timed_iters:
        counter = operator.resolved() if is_irons and hasattr(operator, "resolved") else operator
        time_call(
            operator,
            *arguments.values(),
            bytes_moved=sum(array.nbytes for array in arrays.values()),
            ops=counter.ops() if hasattr(counter, "ops") else 0,
            iters=timed_iters,
            record=record,
        )
    return {name: verdict for name, verdict in verdicts.items() if not verdict}


class _HostTensor(np.ndarray[Any, Any]):
    """An array that can also be read as mlir-aie's tensors are."""

    def numpy(self) -> Array:
        return self.view(np.ndarray)

    @property
    def data(self) -> Any:
        return self.numpy()


def _tensor(buffer: Buffer, array: Array) -> Any:
    """What IRON's operators are called with. One that drives an NPU has imported mlir-aie."""
    tensor_class = getattr(sys.modules.get("aie.utils"), "DEFAULT_TENSOR_CLASS", None)
    if tensor_class is None:
        return array.view(_HostTensor)
    if buffer.direction == "out":
        return tensor_class(buffer.shape, dtype=buffer.dtype)
    return tensor_class(array)


def _common_default(outputs: list[Buffer]) -> Tolerance:
    """IRON's `judge` has no default, and takes one tolerance for all outputs."""
    defaults = {Tolerance.default_for(buffer.dtype) for buffer in outputs}
    if len(defaults) != 1:
        raise ValueError("these outputs have no default tolerance in common; give a tolerance")
    return defaults.pop()
