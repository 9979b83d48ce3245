"""The compilers and languages that are known: built in, installed, or registered in a cell."""

import pkgutil
import re
import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from ir_trace_widget.model.compiler import Compiler, Hook, Lazy, Objects, Reader, ToolFamily
from ir_trace_widget.model.errors import TraceError
from ir_trace_widget.model.language import PLAIN, Language

GROUP = "ir_trace_widget.compilers"
_DETECTION_CHARACTERS = 200_000


class _Registry:
    def __init__(self) -> None:
        self.compilers: dict[str, Compiler] = {}
        self.origins: dict[str, str] = {}
        self.languages = {PLAIN.name: PLAIN}

    def add(self, compiler: Compiler, origin: str) -> None:
        """Only one that was registered by a call is replaced, as its cell may be run again."""
        name = compiler.name
        if name in self.origins and {origin, self.origins[name]} != {_CALL}:
            raise _clash("compiler", name, origin, self.origins[name])
        others = [each for each in self.compilers.values() if each.name != name]
        for other in others:
            for own in compiler.languages:
                if any(each.name == own.name and each != own for each in other.languages):
                    raise _clash("language", own.name, f"{name} ({origin})", other.name)
            for reader in {each.name for each in compiler.readers}:
                if any(each.name == reader for each in other.readers):
                    raise _clash("reader", reader, f"{name} ({origin})", other.name)
        if any(each.name == PLAIN.name for each in compiler.languages):
            raise _clash("language", PLAIN.name, f"{name} ({origin})", __package__)
        if any(each.name == TEXT_READER for each in compiler.readers):
            raise _clash("reader", TEXT_READER, f"{name} ({origin})", __package__)
        self.compilers[name], self.origins[name] = compiler, origin
        languages = self.languages | {each.name: each for each in compiler.languages}
        self.languages = dict(sorted(languages.items(), key=lambda each: each[1].priority))


TEXT_READER = "text"
_CALL = "a register call"
_lock = threading.RLock()


def _clash(kind: str, name: str, one: str, other: str | None) -> TraceError:
    return TraceError(
        f"{one} and {other} both provide a {kind} named {name!r}; rename or uninstall one"
    )


@cache
def _registry() -> _Registry:
    found = _Registry()
    for origin, load in _plug_ins():
        try:
            compiler = _checked(load())
        except Exception as error:
            reason = f"{type(error).__name__}: {error}"
            warnings.warn(
                f"The plug-in {origin} is broken, and is left out. {reason}", stacklevel=2
            )
        else:
            found.add(compiler, origin)
    return found


def _plug_ins() -> Iterator[tuple[str, Callable[[], object]]]:
    """The built-in ones are found by their folders, so that a bare checkout works too."""
    from importlib.metadata import entry_points

    for folder in pkgutil.iter_modules([str(Path(__file__).with_name("compilers"))]):
        name = f"{GROUP}.{folder.name}"
        yield name, Lazy(name, "COMPILER").load
    for point in sorted(entry_points(group=GROUP), key=lambda each: each.name):
        yield f"{point.name} ({point.value})", point.load


def _checked(compiler: object) -> Compiler:
    if not isinstance(compiler, Compiler):
        raise TypeError(f"expected a Compiler, got {type(compiler).__name__}")
    parts = {"readers": Reader, "languages": Language, "hooks": Hook, "tools": ToolFamily}
    for name, kind in parts.items():
        if not all(isinstance(each, kind) for each in getattr(compiler, name)):
            raise TypeError(f"the {name} of {compiler.name} must be a list of {kind.__name__}")
    for each in compiler.languages:
        re.compile(each.signature, re.MULTILINE)
    return compiler


def register(compiler: Compiler) -> None:
    """Add a compiler to this process, in place of one that an earlier call gave that name."""
    with _lock:
        _registry().add(_checked(compiler), _CALL)


def compilers() -> list[Compiler]:
    return list(_registry().compilers.values())


def imported_compilers() -> list[Compiler]:
    return [each for each in compilers() if any(sys.modules.get(at.module) for at in each.hooks)]


def live_objects() -> list[Objects]:
    return [
        each.objects()
        for each in compilers()
        if each.objects and any(at.module.partition(".")[0] in sys.modules for at in each.hooks)
    ]


def readers() -> list[Reader]:
    return [reader for each in compilers() for reader in each.readers]


def languages() -> dict[str, Language]:
    """In the order of detection."""
    return _registry().languages


def language_named(name: str) -> Language:
    if name not in languages():
        raise ValueError(f"unknown language {name!r}; choose from {', '.join(sorted(languages()))}")
    return languages()[name]


def is_installed(language: str) -> bool:
    """Whether another process knows it too, as it does not one that a cell registered."""
    found = _registry()
    registered = (each for name, each in found.compilers.items() if found.origins[name] == _CALL)
    return all(own.name != language for each in registered for own in each.languages)


def detect_language(text: str, filename: str = "") -> str:
    """The language that the text gives away, else the one its file name does, else `plain`."""
    head = text[:_DETECTION_CHARACTERS].removeprefix("\ufeff").replace("\r", "")
    for name, each in languages().items():
        if each.signature and re.search(each.signature, head, re.MULTILINE):
            return name
    by_suffix = (name for name, each in languages().items() if filename.endswith(each.suffixes))
    return next(by_suffix, PLAIN.name)


def lazy_names(package: str, **homes: str) -> Callable[[str], Any]:
    """A `__getattr__` for a package whose public names include some from compilers' folders."""

    def find(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return Lazy(GROUP, f"{homes[name]}.{name}").load()

    return find
