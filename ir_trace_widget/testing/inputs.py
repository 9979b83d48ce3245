"""Seeded inputs, and the outputs that they should give."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ir_trace_widget.testing.arrays import Array, is_integral
from ir_trace_widget.testing.operators import (
    Buffer,
    Operator,
    as_buffer,
    buffers_of,
    inputs_of,
    reference_outputs,
)

Operand = Buffer | str


@dataclass(frozen=True)
class Vectors:
    """Inputs and expected outputs, by buffer name."""

    inputs: dict[str, Array]
    outputs: dict[str, Array]
    buffers: tuple[Buffer, ...] = field(default=(), repr=False)
    """What they were drawn for, which tells a runner the order of the arguments."""

    def __getitem__(self, name: str) -> Array:
        """The input of this name, or else the output."""
        return (self.outputs | self.inputs)[name]


def vectors(
    op: Operator | Sequence[Buffer],
    *,
    seed: int = 42,
    scale: float = 4.0,
    normal: Iterable[Operand] = (),
    centered: Iterable[Operand] = (),
    given: Mapping[Any, Any] | None = None,
) -> Vectors:
    """Draw `op`'s inputs and ask its reference for the outputs. Bare buffers get no outputs.

    Floats are uniform on `[0, scale)` and integers on `[0, scale]`. Those in `normal` are
    normal times `scale`, and those in `centered` are lowered by half of it. `given` maps an
    input to its value, or to a tuple: the shape to draw in place of the declared one.
    """
    buffers = tuple(map(as_buffer, op)) if isinstance(op, Sequence) else buffers_of(op)
    if len({buffer.name for buffer in buffers}) < len(buffers):
        raise ValueError(f"buffer names must differ: {[buffer.name for buffer in buffers]}")
    fixed = {_name_of(operand): value for operand, value in (given or {}).items()}
    normal_names, centered_names = _names_of(normal), _names_of(centered)
    declared = [buffer.name for buffer in inputs_of(buffers)]
    if unknown := {*fixed, *normal_names, *centered_names}.difference(declared):
        owner = "the kernel" if isinstance(op, Sequence) else type(op).__name__
        raise ValueError(f"{owner} has no input {sorted(unknown)}; its inputs are {declared}")

    random = np.random.default_rng(seed)
    inputs: dict[str, Array] = {}
    for buffer in inputs_of(buffers):
        name, dtype = buffer.name, buffer.dtype
        request = fixed.get(name, buffer.shape)
        if isinstance(request, np.ndarray):
            inputs[name] = request
        elif not isinstance(request, tuple):
            inputs[name] = np.asarray(request, dtype)
        elif is_integral(dtype):
            inputs[name] = np.asarray(random.integers(0, int(scale) + 1, request)).astype(dtype)
        else:
            unit = (
                random.standard_normal(request) if name in normal_names else random.random(request)
            )
            drawn = np.asarray(unit * scale).astype(dtype)
            if name in centered_names:
                drawn = np.asarray(drawn.astype(np.float32) - scale / 2).astype(dtype)
            inputs[name] = drawn
    outputs = {} if isinstance(op, Sequence) else reference_outputs(op, inputs)
    return Vectors(inputs, outputs, buffers)


def _name_of(operand: Operand) -> str:
    return operand if isinstance(operand, str) else operand.name


def _names_of(operands: Iterable[Operand]) -> set[str]:
    return {operands} if isinstance(operands, str) else set(map(_name_of, operands))
