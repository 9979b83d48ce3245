"""What the harness asks of the thing it tests."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from ir_trace_widget.testing.arrays import BFLOAT16, Array, as_numbers
from ir_trace_widget.testing.tolerance import Tolerance, as_tolerance
from ir_trace_widget.testing.verdict import Verdict

_Direction = Literal["in", "out", "inout"]


@dataclass(frozen=True, init=False)
class Buffer:
    """One argument of a kernel. A shape of `()` declares a scalar."""

    name: str
    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    direction: _Direction

    def __init__(
        self,
        name: str,
        shape: int | Iterable[int],
        dtype: Any = "float32",
        direction: _Direction = "in",
    ) -> None:
        if direction not in ("in", "out", "inout"):
            raise ValueError(f"direction must be 'in', 'out' or 'inout', not {direction!r}")
        extents = tuple(shape) if isinstance(shape, Iterable) else (shape,)
        vars(self).update(name=name, shape=extents, dtype=np.dtype(dtype), direction=direction)


class Operator(ABC):
    """A kernel with declared buffers and a reference.

    Deriving from this is optional: any callable with `buffers` and `reference` will do.
    """

    buffers: Sequence[Buffer]

    @abstractmethod
    def reference(self, *inputs: Any) -> Any:
        """The right outputs for these inputs: an array, a tuple of them, or a mapping by name."""

    @abstractmethod
    def __call__(self, *arrays: Any) -> Any:
        """Run on one array per buffer, writing in place. A device returns its `DeviceTime`."""

    def compile(self) -> None:  # noqa: B027
        """Called once before the first run."""

    def ops(self) -> float:
        """Operations per call, for the throughput; 0 records none."""
        return 0

    def judge(
        self,
        inputs: Mapping[str, Array],
        written: Mapping[str, Array],
        tolerance: Tolerance | None,
        expected: Mapping[str, Array] | None = None,
    ) -> dict[str, Verdict]:
        """A verdict for each output. Without a tolerance, each has the default for its type."""
        if expected is None:
            expected = reference_outputs(self, inputs)
        buffers = buffers_of(self)
        outputs = outputs_of(buffers)
        require_names(self, "writes the outputs", outputs, written)
        require_names(self, "writes the outputs", outputs, expected)
        ordered_inputs = [inputs[buffer.name] for buffer in inputs_of(buffers)]
        verdicts = {}
        for name in (buffer.name for buffer in outputs):
            if expected[name] is None:
                raise ValueError(f"the expected result for {name!r} is None")
            actual, wanted = np.asarray(written[name]), np.asarray(expected[name])
            if actual.size == wanted.size:
                actual = actual.reshape(wanted.shape)
            rule = as_tolerance(tolerance or Tolerance.default_for(actual.dtype))
            verdicts[name] = rule.judge(actual, wanted, ordered_inputs)
        return verdicts


def buffers_of(operator: Any) -> tuple[Buffer, ...]:
    """Its buffers, whether it declares them as we do or as IRON does."""
    if not hasattr(operator, "buffers"):
        raise TypeError(f"expected an operator with buffers, not {operator!r:.60}")
    return tuple(map(as_buffer, operator.buffers))


def as_buffer(declared: Any) -> Buffer:
    if isinstance(declared, Buffer):
        return declared
    try:
        if not is_operand(declared):
            return Buffer(declared.name, declared.shape, declared.dtype, declared.direction)
        # IRON leaves a type open until the operator is tuned, and draws bfloat16 for it.
        is_open = getattr(declared, "dtype", True) is None
        dtype = BFLOAT16 if is_open else declared.host_dtype
        direction: _Direction = (
            "out" if not declared.fills else "inout" if declared.drains else "in"
        )
        return Buffer(declared.name, declared.host_shape, dtype, direction)
    except AttributeError as error:
        raise TypeError(
            "a buffer is a Buffer, or has IRON's name, host_shape, host_dtype, fills and drains: "
            f"{error}"
        ) from error


def is_operand(declared: object) -> bool:
    """Whether a buffer is declared as IRON's are."""
    return hasattr(declared, "fills")


def inputs_of(buffers: Iterable[Buffer]) -> list[Buffer]:
    return [buffer for buffer in buffers if buffer.direction != "out"]


def outputs_of(buffers: Iterable[Buffer]) -> list[Buffer]:
    return [buffer for buffer in buffers if buffer.direction != "in"]


def require_names(operator: object, verb: str, buffers: list[Buffer], given: Iterable[str]) -> None:
    declared = [buffer.name for buffer in buffers]
    if sorted(declared) != sorted(given):
        raise ValueError(f"{type(operator).__name__} {verb} {declared}, not {sorted(given)}")


def reference_outputs(operator: Operator, inputs: Mapping[str, Array]) -> dict[str, Array]:
    """The reference's outputs by name. It gets copies, so it may work in place."""
    buffers = buffers_of(operator)
    copies = {buffer.name: np.array(inputs[buffer.name]) for buffer in inputs_of(buffers)}
    # IRON's operators wrap `reference` in their fused steps. Its releases differ in the name.
    whole = getattr(operator, "call_reference", getattr(operator, "_call_reference", None))
    result = whole(copies) if whole else operator.reference(*copies.values())
    outputs = outputs_of(buffers)
    owner = f"{type(operator).__name__}.reference"
    if not isinstance(result, Mapping):
        values = result if isinstance(result, tuple) else (result,)
        if len(values) != len(outputs):
            raise ValueError(f"{owner} gave {len(values)} results for {len(outputs)} outputs")
        result = {buffer.name: value for buffer, value in zip(outputs, values, strict=True)}
    require_names(operator, "writes the outputs", outputs, result)
    for name, value in result.items():
        if value is None:
            raise ValueError(f"{owner} gave None for {name!r}")
    return {name: as_numbers(value, f"the result of {owner}") for name, value in result.items()}
