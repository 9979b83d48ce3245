"""xDSL. `apply` is wrapped, as a pipeline's callback misses direct and nested passes."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from contextvars import ContextVar
from functools import cached_property, partial
from importlib import import_module
from inspect import isfunction
from io import StringIO
from types import ModuleType
from typing import Any

from ir_trace_widget.plugin import (
    NamedPass,
    Objects,
    PassScope,
    Printable,
    guarded,
    is_instance,
    is_recording,
    is_wrapped,
    pass_finished,
    pass_started,
    replace_attribute,
    wrap_method,
)


class _Sealed:
    """A run of a pipeline in which only the passes that we see touch the module."""


_innermost: ContextVar[object] = ContextVar("innermost pass or pipeline", default=None)


def install(passes: ModuleType, undo: ExitStack) -> None:
    base = passes.ModulePass
    later = undo.enter_context(ExitStack())

    def hook(kind: type) -> None:
        # Where it is defined, or a wrapper would hide the `apply` of another base class.
        for owner in kind.__mro__:
            is_defined = owner is not base and isfunction(vars(owner).get("apply"))
            if is_defined and not is_wrapped(owner, "apply"):
                wrap_method(later, owner, "apply", _apply_pass)

    def on_subclass(kind: type, /, **keywords: Any) -> None:
        super(base, kind).__init_subclass__(**keywords)
        guarded(partial(hook, kind))

    kinds = base.__subclasses__()
    for kind in kinds:
        hook(kind)
        kinds += kind.__subclasses__()
    # xDSL imports each pass when it is first needed.
    replace_attribute(undo, base, "__init_subclass__", classmethod(on_subclass))
    wrap_method(undo, passes.PassPipeline, "apply", _apply_pipeline)


def module_text(module: object) -> str:
    try:
        return str(module)
    except Exception:
        # An operation's own syntax may take for granted what a faulty pass has broken.
        return _generic_text(module)


def _apply_pipeline(
    apply: Callable[..., Any], pipeline: Any, /, *arguments: Any, **keywords: Any
) -> Any:
    is_sealed = not getattr(pipeline, "callback", True) and all(
        is_wrapped(each, "apply") for each in pipeline.passes
    )
    token = _innermost.set(_Sealed() if is_sealed else None)
    try:
        with PassScope():
            return apply(pipeline, *arguments, **keywords)
    finally:
        _innermost.reset(token)


def _apply_pass(apply: Callable[..., Any], own: Any, /, *arguments: Any, **keywords: Any) -> Any:
    outer = _innermost.get()
    given = (*arguments, *keywords.values())
    module = next((each for each in given if hasattr(each, "regions")), None)
    # A pass that calls `super().apply` is still one pass.
    if outer is own or module is None or not is_recording():
        return apply(own, *arguments, **keywords)
    name = str(getattr(own, "name", type(own).__name__))
    version = outer if isinstance(outer, _Sealed) else None
    program = Printable(partial(module_text, module), "mlir", version)
    token = _innermost.set(own)
    try:
        with PassScope():
            pass_started(name, program)
            result = apply(own, *arguments, **keywords)
            pass_finished(name, program)
    finally:
        _innermost.reset(token)
    return result


class XdslObjects(Objects):
    def text(self, program: Any) -> str | None:
        return module_text(program) if _is_operation(program) else None

    def explicit_text(self, program: Any) -> str | None:
        """Also of a program that holds a module, as FHElium's does."""
        module = getattr(program, "module", program)
        return _generic_text(module) if _is_operation(module) else None

    def working_copy(self, program: Any) -> Any:
        return program.clone() if _is_operation(program) else None

    def passes_in(self, pipeline: Any) -> Sequence[Any] | None:
        is_plain = is_instance(pipeline, "xdsl.passes", "PassPipeline") and not pipeline.callback
        return pipeline.passes if is_plain else None

    def named_pass(self, given: Any) -> NamedPass | None:
        if not any(is_instance(given, "xdsl.passes", at) for at in ("ModulePass", "PassPipeline")):
            return None
        name = getattr(given, "name", type(given).__name__)
        return NamedPass(name, partial(given.apply, self._context))

    @cached_property
    def _context(self) -> object:
        """One for all passes, as a pass may load dialects for the next."""
        context = import_module("xdsl.context").Context(allow_unregistered=True)
        for name, load in import_module("xdsl.dialects").get_all_dialects().items():
            context.register_dialect(name, load)
        return context


def _is_operation(value: object) -> bool:
    return is_instance(value, "xdsl.ir", "Operation")


def _generic_text(module: object) -> str:
    stream = StringIO()
    import_module("xdsl.printer").Printer(stream, print_generic_format=True).print_op(module)
    return stream.getvalue()
