"""PyPTO: passes run in a copy of the current `PassContext` that has a `CallbackInstrument` too.

A context round the whole block will not do: `compile` refuses some options inside one.
"""

import sys
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from types import ModuleType
from typing import Any

from ir_trace_widget.plugin import (
    Objects,
    PassScope,
    Printable,
    guarded,
    is_instance,
    is_recording,
    pass_finished,
    pass_started,
    wrap_method,
)

_INSTRUMENT = "ir_trace_widget"
_OPTIONS = (
    *("verification_level", "diagnostic_phase", "disabled_diagnostics", "memory_planner"),
    *("enable_pypto_l0c_double_buffer", "runtime"),
)


def install(ir: ModuleType, undo: ExitStack) -> None:
    passes = sys.modules["pypto.pypto_core"].passes

    def notify(event: Callable[[str, Printable], None], own: Any, program: object) -> None:
        # Programs are immutable, and the printer keeps this one, and so its id, alive.
        printable = Printable(partial(program_text, program), "python", id(program))
        guarded(lambda: event(own.get_name(), printable))

    def enter_context(entered: ExitStack) -> None:
        current = passes.PassContext.current()
        theirs = list(current.get_instruments()) if current else []
        if all(each.get_name() != _INSTRUMENT for each in theirs):
            ours = passes.CallbackInstrument(
                before_pass=partial(notify, pass_started),
                after_pass=partial(notify, pass_finished),
                name=_INSTRUMENT,
            )
            # Ours is first, to see the output that a verifier then rejects.
            entered.enter_context(passes.PassContext([ours, *theirs], **_options(passes, current)))

    def run(method: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Any:
        with PassScope(), ExitStack() as entered:
            if is_recording():
                guarded(partial(enter_context, entered))
            return method(*arguments, **keywords)

    def call(method: Callable[..., Any], own: Any, program: object) -> Any:
        """Some passes act differently inside a context, so a lone pass is not given one."""
        if passes.PassContext.current() or not is_recording():
            return run(method, own, program)
        with PassScope():
            notify(pass_started, own, program)
            result = method(own, program)
            notify(pass_finished, own, result)
        return result

    wrap_method(undo, passes.PassPipeline, "run", run)
    wrap_method(undo, passes.Pass, "__call__", call)


def program_text(program: object) -> str:
    """Unformatted, because formatting starts ruff for each snapshot."""
    text: str = sys.modules["pypto.ir"].python_print(program, format=False)
    return text


def _options(passes: Any, current: Any) -> dict[str, Any]:
    if current:
        getters = {name: getattr(current, f"get_{name}", None) for name in _OPTIONS}
        return {name: get() for name, get in getters.items() if get}
    # What a pipeline uses with no context, which is not what a new context defaults to.
    return {
        "verification_level": passes.get_default_verification_level(),
        "diagnostic_phase": passes.get_default_diagnostic_phase(),
        "disabled_diagnostics": passes.DiagnosticCheckSet(),
    }


class PyptoObjects(Objects):
    def text(self, program: Any) -> str | None:
        return program_text(program) if is_instance(program, "pypto.ir", "Program") else None
