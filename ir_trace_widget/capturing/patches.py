"""Working with a compiler's classes without importing it, and replacing attributes for a while."""

import sys
from collections.abc import Callable
from contextlib import ExitStack
from functools import wraps
from typing import Any

_INHERITED = object()


def replace_attribute(undo: ExitStack, owner: object, name: str, value: object) -> None:
    """Of a class or a module, until `undo` closes."""
    original = vars(owner).get(name, _INHERITED)

    def restore() -> None:
        # If someone has since wrapped ours, theirs stays. Ours does nothing outside a capture.
        if vars(owner).get(name) is not value:
            return
        if original is _INHERITED:
            delattr(owner, name)
        else:
            setattr(owner, name, original)

    setattr(owner, name, value)
    undo.callback(restore)


def wrap_method(undo: ExitStack, owner: object, name: str, around: Callable[..., Any]) -> None:
    """`around` gets the original method, then the call's own arguments."""
    original = getattr(owner, name)

    @wraps(original)
    def method(*arguments: Any, **keywords: Any) -> Any:
        return around(original, *arguments, **keywords)

    method.ir_trace_wrapper = True  # type: ignore[attr-defined]
    replace_attribute(undo, owner, name, method)


def is_wrapped(owner: object, name: str) -> bool:
    """Whether `wrap_method` has been at it."""
    return hasattr(getattr(owner, name, None), "ir_trace_wrapper")


def is_instance(value: object, module: str, name: str) -> bool:
    """Without importing the compiler: if nobody has, no value is of its classes."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))
