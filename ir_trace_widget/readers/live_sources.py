"""The text of the Python that is running, whose files may have been edited since it was loaded."""

import inspect
import linecache
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.machinery import SourceFileLoader
from types import CodeType, FunctionType, ModuleType

from ir_trace_widget.support.paths import is_library


def python_sources(names: Iterable[str]) -> dict[str, str]:
    """For a hook: the user's own scripts and notebook cells, among the files in live frames.

    A module that was edited and not reloaded is left out, unless Python still has its old text.
    For one that was reloaded, Python's own cache of lines is brought up to date.
    """
    own = (name for name in sorted(set(names)) if name.endswith(".py") or name in linecache.cache)
    return {name: text for name in own if not is_library(name) and (text := _running_text(name))}


def _running_text(name: str) -> str:
    running = [code for code in _loaded(name) if code.co_filename == name]
    if _compiles_to(text := "".join(linecache.getlines(name)), running):
        return text
    linecache.checkcache(name)
    return text if _compiles_to(text := "".join(linecache.getlines(name)), running) else ""


def _loaded(name: str) -> Iterator[CodeType]:
    """The functions and methods of a file's module. Another loader may have rewritten them."""
    for module in list(sys.modules.values()):
        # Any attribute of a lazy module would load it.
        members = vars(module) if type(module) is ModuleType else {}
        if members.get("__file__") == name and type(members.get("__loader__")) is SourceFileLoader:
            for member in list(members.values()):
                for each in vars(member).values() if issubclass(type(member), type) else [member]:
                    function = inspect.getattr_static(each, "__wrapped__", each)
                    if type(function) is FunctionType:
                        yield function.__code__


def _compiles_to(text: str, running: list[CodeType]) -> bool:
    """A reload leaves behind the functions that the text no longer has."""
    if not running:
        return True
    with suppress(SyntaxError, ValueError), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        compiled = set(_nested(compile(text, running[0].co_filename, "exec", dont_inherit=True)))
        names = set(map(_name, compiled))
        kept = [code for code in running if _name(code) in names]
        return bool(kept) and compiled.issuperset(kept)
    return False


def _nested(code: CodeType) -> Iterator[CodeType]:
    for each in code.co_consts:
        if isinstance(each, CodeType):
            yield each
            yield from _nested(each)


def _name(code: CodeType) -> str:
    return getattr(code, "co_qualname", code.co_name)
