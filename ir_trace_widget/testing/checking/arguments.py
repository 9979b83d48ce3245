"""The inputs that every snapshot gets."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ir_trace_widget.testing.arrays import Array, as_numbers
from ir_trace_widget.testing.inputs import Vectors, vectors
from ir_trace_widget.testing.operators import Buffer, Operator

Inputs = Vectors | Operator | Sequence[Buffer] | Mapping[str, Any]

_ALIGNMENT = 64
_MARGIN_BYTES = 4096
_MARGIN_FILL = 0xA5


def as_vectors(inputs: Inputs) -> Vectors:
    """With their buffers. An array of no declared direction may be written, so it is judged."""
    if isinstance(inputs, Mapping):
        inputs = Vectors(dict(inputs), {})
    if isinstance(inputs, Vectors):
        if inputs.buffers:
            return inputs
        given = {
            name: as_numbers(value, f"input {name!r}") for name, value in inputs.inputs.items()
        }
        buffers = [
            Buffer(name, array.shape, array.dtype, "inout" if array.ndim else "in")
            for name, array in given.items()
        ]
        buffers += [
            Buffer(name, np.shape(array), np.asarray(array).dtype, "out")
            for name, array in inputs.outputs.items()
            if name not in given
        ]
        return Vectors(given, inputs.outputs, tuple(buffers))
    declared = inputs if isinstance(inputs, list | tuple) else getattr(inputs, "buffers", [None])
    if not all(isinstance(buffer, Buffer) for buffer in declared):
        raise TypeError(
            "inputs must be a mapping of names to values, a list of Buffer, an Operator or "
            f"Vectors, not {inputs!r:.60}"
        )
    return vectors(inputs)


class GuardedArray:
    """An aligned copy of an argument, between margins that show a write out of bounds."""

    def __init__(self, buffer: Buffer, inputs: Mapping[str, Array]) -> None:
        self.buffer = buffer
        is_output = buffer.direction == "out"
        self._initial = np.zeros(buffer.shape, buffer.dtype) if is_output else inputs[buffer.name]
        size = self._initial.nbytes
        memory = np.full(size + 2 * _MARGIN_BYTES + _ALIGNMENT, _MARGIN_FILL, np.uint8)
        start = _MARGIN_BYTES + -memory.ctypes.data % _ALIGNMENT
        self._margins = memory[:start], memory[start + size :]
        inside = memory[start : start + size]
        self.array: Array = inside.view(self._initial.dtype).reshape(self._initial.shape)
        self.reset()

    def reset(self) -> None:
        self.array[...] = self._initial

    def is_overrun(self) -> bool:
        return any(np.any(margin != _MARGIN_FILL) for margin in self._margins)
