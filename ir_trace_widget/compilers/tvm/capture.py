"""TVM: a `PassInstrument` of ours joins those of each `PassContext` in use."""

import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack
from contextvars import ContextVar
from functools import partial
from inspect import unwrap
from operator import methodcaller
from types import ModuleType
from typing import Any

from ir_trace_widget.compilers.tvm.spans import located_script
from ir_trace_widget.plugin import (
    SOURCES,
    NamedPass,
    Objects,
    PassScope,
    Printable,
    TraceRecord,
    compiled,
    guarded,
    is_instance,
    is_recording,
    pass_finished,
    pass_started,
    python_sources,
    wrap_method,
)

is_delegated: ContextVar[bool] = ContextVar("TileLang reports TVM's passes", default=False)
# Another thread may be going through a list of instruments when it is replaced.
_replaced_lists: list[object] = []
_SCRIPT = methodcaller("script")


def install(tvm: ModuleType, undo: ExitStack) -> None:
    contexts = tvm.transform.PassContext
    files: set[str] = set()
    ours = create_instrument(tvm, _describe, partial(located_script, files=files))
    joined: dict[int, Any] = {}
    lock = threading.Lock()

    def join_current() -> None:
        context = contexts.current()
        with lock:
            if not any(map(ours.same_as, context.instruments)):
                _set_instruments(context, [*context.instruments, ours])
                joined[hash(context)] = context

    def leave_all() -> None:
        with lock:
            _replaced_lists.clear()
            for context in joined.values():
                others = [each for each in context.instruments if not ours.same_as(each)]
                _set_instruments(context, others)

    def then_join(method: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Any:
        result = method(*arguments, **keywords)
        if is_recording():
            guarded(join_current)
        return result

    def run_pass(call: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Any:
        """An instrument hears neither of a pass's error nor of a new thread's default context."""
        if is_recording():
            guarded(join_current)
        try:
            with PassScope():
                return call(*arguments, **keywords)
        finally:
            guarded(attach_sources)

    def attach_sources() -> None:
        if named := files.copy():
            files.difference_update(named)
            compiled(TraceRecord("", (), attachments={SOURCES: python_sources(named)}))

    _let_interrupts_through(undo)
    undo.callback(leave_all)
    for name in ("__enter__", "__exit__", "override_instruments"):
        wrap_method(undo, contexts, name, then_join)
    wrap_method(undo, tvm.transform.Pass, "__call__", run_pass)
    join_current()


def create_instrument(
    tvm: ModuleType,
    describe: Callable[[str], tuple[str, str] | None],
    script: Callable[[Any], str] = _SCRIPT,
) -> Any:
    """`describe` gives a pass's name and phase in the trace, or None to leave it out."""

    def before(module: Any, info: Any) -> None:
        if (described := describe(str(info.name))) and is_recording():
            pass_started(described[0], program_of(module, script), described[1])

    def after(module: Any, info: Any) -> None:
        if (described := describe(str(info.name))) and is_recording():
            pass_finished(described[0], program_of(module, script))

    class IrTraceInstrument:
        def run_before_pass(self, module: Any, info: Any) -> None:
            guarded(partial(before, module, info))

        def run_after_pass(self, module: Any, info: Any) -> None:
            guarded(partial(after, module, info))

    return tvm.ir.instrument.pass_instrument(IrTraceInstrument)()


def program_of(module: Any, script: Callable[[Any], str] = _SCRIPT) -> Printable:
    return Printable(partial(script, module), "python", _Version(module))


class _Version:
    """A module can be edited in place, but its parts are copied on write while we hold them."""

    def __init__(self, module: Any) -> None:
        self._parts = (module, module.functions, module.attrs, module.global_infos)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Version) and all(
            left is right or (left is not None and left.same_as(right))
            for left, right in zip(self._parts, other._parts, strict=True)
        )


def _describe(name: str) -> tuple[str, str] | None:
    return None if is_delegated.get() else (name, "")


def _let_interrupts_through(undo: ExitStack) -> None:
    """Ctrl-C now lands in our callbacks, and TVM raises unknown errors again as RuntimeError."""
    core, name = sys.modules.get("tvm_ffi.core"), KeyboardInterrupt.__name__
    kinds, names = getattr(core, "ERROR_NAME_TO_TYPE", {}), getattr(core, "ERROR_TYPE_TO_NAME", {})
    if name not in kinds:
        kinds[name], names[KeyboardInterrupt] = KeyboardInterrupt, name
        undo.callback(kinds.pop, name)
        undo.callback(names.pop, KeyboardInterrupt)


def _set_instruments(context: Any, instruments: list[Any]) -> None:
    """`override_instruments` would end and restart the user's own, and so reset their timers."""
    _replaced_lists.append(context.instruments)
    reflection = getattr(type(context), "__tvm_ffi_type_info__", None)
    for field in getattr(reflection, "fields", ()):
        if field.name == "instruments":
            field.setter(context, instruments)
            return
    # Older releases offer nothing gentler.
    unwrap(type(context).override_instruments)(context, instruments)


class TvmObjects(Objects):
    def working_copy(self, program: Any) -> Any:
        is_function = is_instance(program, "tvm.ir", "BaseFunc")
        return sys.modules["tvm"].IRModule({"main": program}) if is_function else None

    def named_pass(self, given: Any) -> NamedPass | None:
        if not is_instance(given, "tvm.ir.transform", "Pass"):
            return None
        return NamedPass(str(given.info.name).rpartition(".")[2], given)
