"""LLVM IR, compiled for this machine by llvmlite."""

import ctypes
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from ir_trace_widget.languages.llvm.lexing import find_functions, symbols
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

_SCALARS = {
    "i1": "bool",
    **{f"i{bits}": f"int{bits}" for bits in (8, 16, 32, 64)},
    "float": "float32",
    "double": "float64",
}
# Only the code generator optimises: the IR runs as the pass left it.
_CODE_GENERATION_LEVEL = 2
_ARCHITECTURE_ALIASES = {"arm64": "aarch64", "amd64": "x86_64"}


class LlvmRunner(Runner):
    """Calls one function: an array for each pointer, and a number for each scalar."""

    languages = ("llvm",)

    def __init__(self, function: str = "main") -> None:
        require("llvmlite.binding")
        self._function = function.removeprefix("@")

    def narrow(self, text: str) -> str:
        """Without the functions that the entry cannot reach, which may not even link."""
        lines = text.split("\n")
        unreached = {piece.name: piece for piece in find_functions(lines)}
        outside = list(lines)
        for piece in unreached.values():
            outside[piece.start : piece.stop] = [""] * (piece.stop - piece.start)
        roots = "\n".join(line for line in outside if "@" in line and not line.startswith(";"))
        wanted = [self._function, *symbols(roots)]
        while wanted:
            if reached := unreached.pop(wanted.pop(), None):
                body = lines[reached.start : reached.stop]
                outside[reached.start : reached.stop] = body
                wanted += symbols("\n".join(body))
        return "\n".join(filter(None, outside))

    def declare(self, text: str) -> Sequence[Buffer]:
        _, entry = self._parse(text)
        types = [str(argument.type) for argument in entry.arguments]
        if "ptr" in types:
            raise CannotRun(
                f"@{self._function} takes pointers, whose sizes the IR does not give; "
                "pass inputs, such as [Buffer('x', 64, 'float32', 'inout')]"
            )
        return [Buffer(f"arg{index}", (), _dtype_of(each)) for index, each in enumerate(types)]

    def load(self, text: str, buffers: Sequence[Buffer], arrays: Sequence[Array]) -> Kernel:
        module, entry = self._parse(text)
        types = [str(argument.type) for argument in entry.arguments]
        spare = spare_buffers(self._function, len(types), buffers)
        arguments = list(map(_argument, types, buffers, arrays))
        returned = str(next(iter(entry.global_value_type.elements)))
        dtype = None if returned == "void" else _dtype_of(returned, spare[0] if spare else None)
        entry.linkage = "external"
        engine = _compile(module)
        signature = ctypes.CFUNCTYPE(
            None if dtype is None else np.ctypeslib.as_ctypes_type(dtype), *map(type, arguments)
        )
        function: Any = signature(engine.get_function_address(self._function))
        function.engine = engine  # The code lives only as long as its engine.
        call = partial(function, *arguments)
        if dtype is None:
            return call
        (name,), number = named_results([None], spare), dtype.type
        return lambda: {name: number(call())}

    def _parse(self, text: str) -> tuple[Any, Any]:
        import llvmlite.binding as llvm

        try:
            module = llvm.parse_assembly(text)
            module.verify()
        except RuntimeError as error:
            reason = str(error).removeprefix("LLVM IR parsing error\n").strip()
            version = llvm.llvm_version_info[0]
            raise CannotRun(f"LLVM {version} rejects it: {reason}") from error
        defined = {each.name: each for each in module.functions if not each.is_declaration}
        if self._function not in defined:
            raise CannotRun(f"it defines no function @{self._function}")
        return module, defined[self._function]

    def __repr__(self) -> str:
        return f"LlvmRunner({self._function!r})"


def _compile(module: Any) -> Any:
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    llvm.initialize_native_asmparser()
    host = llvm.get_process_triple()
    if _architecture(module.triple) not in ("", "unknown", _architecture(host)):
        raise CannotRun(f"it is for {module.triple}, and this machine is {host}")
    module.triple = host
    machine = llvm.Target.from_triple(host).create_target_machine(
        cpu=llvm.get_host_cpu_name(),
        features=llvm.get_host_cpu_features().flatten(),
        opt=_CODE_GENERATION_LEVEL,
        jit=True,
    )
    # Checked first, since a call to a symbol that is missing would pass for a crash.
    engine = llvm.create_mcjit_compiler(module, machine)
    used = set(symbols(_code_of(module)))
    for symbol in (*module.functions, *module.global_variables):
        is_needed = symbol.is_declaration and symbol.name in used
        if is_needed and not (
            symbol.name.startswith("llvm.") or llvm.address_of_symbol(symbol.name)
        ):
            raise CannotRun(
                f"@{symbol.name} is defined nowhere; "
                "llvmlite.binding.load_library_permanently can supply it"
            )
    engine.finalize_object()
    engine.run_static_constructors()
    return engine


def _code_of(module: Any) -> str:
    return "\n".join(str(each) for each in module.functions if not each.is_declaration)


def _architecture(triple: str) -> str:
    name = triple.partition("-")[0]
    return _ARCHITECTURE_ALIASES.get(name, name)


def _dtype_of(llvm_type: str, buffer: Buffer | None = None) -> np.dtype[Any]:
    """LLVM's integers have no sign, so they take the buffer's."""
    if llvm_type not in _SCALARS:
        raise CannotRun(f"a value of type {llvm_type} cannot be passed to or from Python")
    name = _SCALARS[llvm_type]
    is_unsigned = buffer is not None and buffer.dtype.kind == "u" and name.startswith("int")
    return np.dtype("u" * is_unsigned + name)


def _argument(llvm_type: str, buffer: Buffer, array: Array) -> Any:
    if llvm_type == "ptr":
        return ctypes.c_void_p(array.ctypes.data)
    dtype = _dtype_of(llvm_type, buffer)
    if array.ndim or (is_integral(dtype) and not is_integral(array.dtype)):
        given = f"{array.dtype} of shape {array.shape}"
        raise CannotRun(f"{buffer.name} is {given}, but its parameter is {llvm_type}")
    return np.ctypeslib.as_ctypes_type(dtype)(array.astype(dtype).item())
