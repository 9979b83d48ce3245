"""PyPTO: passes run in a copy of the current `PassContext` that has a `CallbackInstrument` too.

A context round the whole block will not do: `compile` refuses some options inside one. And some
passes act differently inside any context, so where there is none, the passes are wrapped instead.
"""

import re
import sys
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from inspect import signature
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


def install(_ir: ModuleType, undo: ExitStack) -> None:
    passes = sys.modules["pypto.pypto_core"].passes

    def run(method: Callable[..., Any], own: Any, /, *arguments: Any, **keywords: Any) -> Any:
        pipelines = [own]
        with PassScope(), ExitStack() as entered:
            if is_recording() and passes.PassContext.current():
                _or_unrecorded(partial(_enter_observed_context, passes, entered))
            elif is_recording():
                _or_unrecorded(lambda: pipelines.append(_observed_pipeline(passes, own)))
            return method(pipelines[-1], *arguments, **keywords)

    def call(method: Callable[..., Any], own: Any, program: object) -> Any:
        if passes.PassContext.current() or not is_recording():
            return run(method, own, program)
        with PassScope():
            _notify(pass_started, own, program)
            result = method(own, program)
            _notify(pass_finished, own, result)
        return result

    wrap_method(undo, passes.PassPipeline, "run", run)
    wrap_method(undo, passes.Pass, "__call__", call)


def program_text(program: object) -> str:
    """Unformatted, because formatting starts ruff for each snapshot."""
    text: str = sys.modules["pypto.ir"].python_print(program, format=False)
    return text


def _notify(event: Callable[[str, Printable], None], own: Any, program: object) -> None:
    # Programs are immutable, and the printer keeps this one, and so its id, alive.
    printable = Printable(partial(program_text, program), "python", id(program))
    guarded(lambda: event(own.get_name(), printable))


def _or_unrecorded(prepare: Callable[[], None]) -> None:
    def explained() -> None:
        try:
            prepare()
        except Exception as fault:
            raise RuntimeError(
                f"PyPTO's passes ran unrecorded, as recording could have changed them ({fault}); "
                "compile with dump_passes=True and load that folder"
            ) from fault

    guarded(explained)


def _enter_observed_context(passes: Any, entered: ExitStack) -> None:
    current = passes.PassContext.current()
    theirs = list(current.get_instruments())
    if all(each.get_name() != _INSTRUMENT for each in theirs):
        ours = passes.CallbackInstrument(
            before_pass=partial(_notify, pass_started),
            after_pass=partial(_notify, pass_finished),
            name=_INSTRUMENT,
        )
        # Ours is first, to see the output that a verifier then rejects.
        entered.enter_context(passes.PassContext([ours, *theirs], **_options(current)))


def _options(context: Any) -> dict[str, Any]:
    """All that it tells of itself. The constructor refuses whatever it cannot be given."""
    getters = [name for name in dir(context) if name.startswith("get_")]
    options = {name.removeprefix("get_"): getattr(context, name)() for name in getters}
    constructor = type(context).__init__
    # nanobind keeps a function's signatures as text.
    natives = " ".join(each[0] for each in getattr(constructor, "__nb_signature__", ()))
    declared = signature(constructor).parameters.values() if not natives else ()
    names = [each.name for each in declared if each.kind == each.POSITIONAL_OR_KEYWORD]
    if unread := sorted({*names, *re.findall(r"(\w+): ", natives)} - {"self", *options}):
        raise LookupError(f"its PassContext does not tell its {', '.join(unread)}")
    del options["instruments"]
    return options


def _observed_pipeline(passes: Any, pipeline: Any) -> Any:
    """Each pass is called through Python, under its own name and with its own properties."""
    observed = passes.PassPipeline()
    for own in pipeline.get_passes():
        properties = passes.PassProperties(
            own.get_required_properties(),
            own.get_produced_properties(),
            own.get_invalidated_properties(),
        )
        observed.add_pass(passes.create_program_pass(own, own.get_name(), properties))
    return observed


class PyptoObjects(Objects):
    def text(self, program: Any) -> str | None:
        return program_text(program) if is_instance(program, "pypto.ir", "Program") else None
