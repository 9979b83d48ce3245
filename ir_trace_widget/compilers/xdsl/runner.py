"""MLIR text, run by xDSL's interpreter."""

from collections.abc import Iterable, Sequence
from typing import Any, Final

import numpy as np

from ir_trace_widget.testing.runners import (
    Array,
    Buffer,
    CannotRun,
    Kernel,
    Runner,
    is_integral,
    named_results,
    require,
    spare_buffers,
)

_ELEMENTS = {
    "i1": "bool",
    "index": "int64",
    "bf16": "bfloat16",
    **{f"f{bits}": f"float{bits}" for bits in (16, 32, 64)},
    **{f"{sign}i{bits}": f"int{bits}" for sign in ("", "s") for bits in (8, 16, 32, 64)},
    **{f"ui{bits}": f"uint{bits}" for bits in (8, 16, 32, 64)},
}
_INDEX_BITS: Final = 64


class XdslRunner(Runner):
    """Interprets one function of scalars, memrefs and tensors.

    A project adds its own `dialects`, and the `InterpreterFunctions` that implement them.
    """

    languages = ("mlir",)

    def __init__(
        self,
        function: str = "main",
        *,
        dialects: Iterable[Any] = (),
        implementations: Iterable[Any] = (),
    ) -> None:
        # Imported here, so that the process of each run inherits them.
        require("xdsl.interpreters.math", "xdsl.parser", "xdsl.dialects", install="xdsl")
        self._function = function.removeprefix("@")
        self._dialects, self._implementations = tuple(dialects), tuple(implementations)

    def declare(self, text: str) -> Sequence[Buffer]:
        _, entry = self._interpreter(text)
        buffers = []
        for index, argument in enumerate(entry.regions[0].blocks[0].args):
            name, shape = argument.name_hint or f"arg{index}", _shape_of(argument.type)
            if any(extent < 0 for extent in shape):
                raise CannotRun(f"%{name} has the dynamic shape {argument.type}; pass inputs")
            direction: Any = "inout" if argument.type.name == "memref" else "in"
            buffers.append(Buffer(name, shape, _dtype_of(argument.type), direction))
        return buffers

    def load(self, text: str, buffers: Sequence[Buffer], arrays: Sequence[Array]) -> Kernel:
        from xdsl.utils.exceptions import InterpretationError

        interpreter, entry = self._interpreter(text)
        types = [argument.type for argument in entry.regions[0].blocks[0].args]
        spare = spare_buffers(self._function, len(types), buffers)
        arguments = tuple(map(_argument, types, buffers, arrays))

        def kernel() -> dict[str, Any]:
            try:
                results = interpreter.call_op(entry, arguments)
            except (InterpretationError, NotImplementedError) as error:
                if isinstance(error, NotImplementedError) or "Could not find" in str(error):
                    raise CannotRun(f"xDSL cannot interpret it: {error}") from error
                raise
            return named_results(list(map(_array_of, results, entry.function_type.outputs)), spare)

        return kernel

    def _interpreter(self, text: str) -> tuple[Any, Any]:
        from xdsl.context import Context
        from xdsl.dialects import get_all_dialects
        from xdsl.interpreter import Interpreter
        from xdsl.interpreters import register_implementations
        from xdsl.interpreters.math import MathFunctions
        from xdsl.parser import Parser
        from xdsl.traits import SymbolTable
        from xdsl.utils.exceptions import DiagnosticException, ParseError

        context = Context(allow_unregistered=True)
        for dialect in self._dialects:
            context.load_dialect(dialect)
        for name, factory in get_all_dialects().items():
            if all(dialect.name != name for dialect in self._dialects):
                context.register_dialect(name, factory)
        try:
            module = Parser(context, text, "snapshot").parse_module()
            module.verify()
        except (ParseError, DiagnosticException) as error:
            reason = error.msg if isinstance(error, ParseError) else str(error)
            raise CannotRun(f"xDSL rejects it: {reason}\n{error}") from error
        entry = SymbolTable.lookup_symbol(module, self._function)
        if entry is None or not entry.regions or not entry.regions[0].blocks:
            raise CannotRun(f"it defines no function @{self._function}")
        interpreter = Interpreter(module, index_bitwidth=_INDEX_BITS)
        register_implementations(interpreter, context)
        for functions in (MathFunctions(), *self._implementations):
            interpreter.register_implementations(functions, override=True)
        return interpreter, entry

    def __repr__(self) -> str:
        return f"XdslRunner({self._function!r})"


def _is_shaped(value_type: Any) -> bool:
    return value_type.name in ("memref", "tensor")


def _shape_of(value_type: Any) -> tuple[int, ...]:
    return tuple(value_type.get_shape()) if _is_shaped(value_type) else ()


def _dtype_of(value_type: Any) -> np.dtype[Any]:
    element = str(value_type.element_type if _is_shaped(value_type) else value_type)
    if element not in _ELEMENTS:
        raise CannotRun(f"a value of type {value_type} cannot be passed to or from Python")
    return np.dtype(_ELEMENTS[element])


def _argument(value_type: Any, buffer: Buffer, array: Array) -> Any:
    from xdsl.interpreters import builtin
    from xdsl.interpreters.shaped_array import ShapedArray
    from xdsl.interpreters.utils.ptr import RawPtr, TypedPtr

    dtype, shape = _dtype_of(value_type), _shape_of(value_type)
    fits = array.ndim == len(shape) and all(
        extent < 0 or extent == given for extent, given in zip(shape, array.shape, strict=True)
    )
    if _is_shaped(value_type):
        fits &= (array.itemsize, is_integral(array.dtype)) == (dtype.itemsize, is_integral(dtype))
    elif is_integral(dtype):
        fits &= is_integral(array.dtype)
    if not fits:
        given = f"{array.dtype} of shape {array.shape}"
        raise CannotRun(f"{buffer.name} is {given}, but its parameter is {value_type}")
    if not _is_shaped(value_type):
        # The last xDSL for Python 3.10 computes with plain numbers, not with attributes.
        wrap = getattr(builtin, "scalar_attr", None)
        return wrap(array.item(), value_type, _INDEX_BITS) if wrap else array.item()
    memory: Any = array.reshape(-1).view(np.uint8).data
    element = builtin.xtype_for_el_type(value_type.element_type, _INDEX_BITS)
    return ShapedArray(TypedPtr(RawPtr(memory), xtype=element), list(array.shape))


def _array_of(value: Any, result_type: Any) -> Array:
    if hasattr(value, "shape"):
        return np.array(value.data).astype(_dtype_of(result_type)).reshape(value.shape)
    number = value if isinstance(value, (int, float)) else value.value.data
    return np.array(number).astype(_dtype_of(result_type))
