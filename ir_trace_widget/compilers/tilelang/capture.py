"""TileLang: an instrumentation tool, which sees each compile's passes, phases and source."""

import sys
from collections.abc import Callable
from contextlib import ExitStack
from types import ModuleType
from typing import Any

from ir_trace_widget.compilers.tvm.capture import create_instrument, is_delegated, program_of
from ir_trace_widget.plugin import PassScope, Printable, guarded, pass_finished, pass_started

_TOOL = "ir_trace_widget"
# Phases and passes are named as in TileLang's own traces.
_NO_PHASE, _CODEGEN = "unscoped", "codegen"


def install(instrumentation: ModuleType, undo: ExitStack) -> None:
    def describe(name: str) -> tuple[str, str]:
        return name.rpartition(".")[2], instrumentation.current_pass_phase() or _NO_PHASE

    class Tool(instrumentation.PassInstrumentationTool):  # type: ignore[name-defined,misc]
        def __init__(self) -> None:
            self._scope = PassScope()
            self._was_delegated = is_delegated.get()
            is_delegated.set(True)

        def create_pass_instrument(self) -> object:
            made: list[object] = [None]
            guarded(lambda: made.append(create_instrument(sys.modules["tvm"], describe)))
            return made[-1]

        def run_codegen(self, event: Any, next_call: Callable[[], Any]) -> Any:
            role = getattr(event, "role", None)
            name = f"{_CODEGEN}_{role}" if role else _CODEGEN
            with PassScope(), instrumentation.pass_phase(_CODEGEN):
                guarded(lambda: pass_started(name, program_of(event.mod), _CODEGEN))
                built = next_call()
                pass_finished(name, Printable(lambda: built.inspect_source(), None))
            return built

        def finish(self, error: BaseException | None) -> None:
            is_delegated.set(self._was_delegated)
            self._scope.leave(error)

    instrumentation.register_pass_instrumentation_tool(_TOOL, Tool)
    undo.callback(instrumentation.unregister_pass_instrumentation_tool, _TOOL)
