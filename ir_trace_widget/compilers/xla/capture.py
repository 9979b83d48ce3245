"""Capturing JAX: each compile dumps to a folder of its own, which is then read."""

import os
import re
import shutil
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import Any
from weakref import WeakSet

from ir_trace_widget.compilers.xla.reader import read_modules
from ir_trace_widget.plugin import (
    SOURCES,
    Parser,
    StepRecord,
    compiled,
    guarded,
    is_recording,
    python_sources,
    text_entry,
    wrap_method,
)

_READ = (".txt", ".ll", ".debug_options")
_FOLDER, _PASSES = "xla_dump_to", "xla_dump_hlo_pass_re"


def install(_jax: ModuleType, undo: ExitStack) -> None:
    compiler, pjit = import_module("jax._src.compiler"), import_module("jax._src.pjit")
    computation = import_module("jax._src.interpreters.pxla").MeshComputation
    wrap_method(undo, computation, "compile", partial(_compile, WeakSet()))
    # The cache on disk would skip the passes, or keep a compile under a key that never recurs.
    wrap_method(undo, compiler, "_cache_read", partial(_unless_recording, (None, None)))
    wrap_method(undo, compiler, "_cache_write", partial(_unless_recording, None))
    # These lead straight to executables. `jax.clear_caches` would also have functions traced again,
    # which changes the result of one that reads a global.
    pjit._cpp_pjit_cache_fun_only.clear()
    pjit._cpp_pjit_cache_explicit_attributes.clear()
    import_module("jax._src.lib")._jax.PjitFunctionCache.clear_all()


def _unless_recording(
    instead: object, original: Callable[..., Any], *arguments: Any, **keywords: Any
) -> Any:
    return instead if is_recording() else original(*arguments, **keywords)


def _compile(
    seen: WeakSet[Any],
    original: Callable[..., Any],
    computation: Any,
    compiler_options: dict[str, Any] | None = None,
    *arguments: Any,
    **keywords: Any,
) -> Any:
    is_plain = compiler_options is None and not arguments and not any(keywords.values())
    if not is_recording() or (is_plain and computation in seen):
        return original(computation, compiler_options, *arguments, **keywords)
    own = dict(getattr(computation, "_compiler_options_kvs", ())) | (compiler_options or {})
    with TemporaryDirectory(prefix="ir-trace-xla-", ignore_cleanup_errors=True) as folder:
        # Options that JAX has not seen before also get round its caches in memory.
        dumping = {_FOLDER: folder, _PASSES: _setting(own, _PASSES) or ".*"}
        options = {**(compiler_options or {}), **dumping, "xla_dump_hlo_as_text": True}
        try:
            executable = original(computation, options, *arguments, **keywords)
        except Exception as error:
            guarded(partial(_hand_over, Path(folder), f"{type(error).__name__}: {error}"))
            raise
        else:
            guarded(partial(_hand_over, Path(folder), ""))
        finally:
            if (wanted := _setting(own, _FOLDER)) not in ("", "-"):
                guarded(partial(shutil.copytree, folder, wanted, dirs_exist_ok=True))
    if is_plain:
        seen.add(computation)
        # JAX keeps only what it compiled without options, and would compile this again.
        if getattr(computation, "_executable", executable) is None:
            computation._executable = executable
    return executable


def _setting(options: dict[str, Any], name: str) -> str:
    """What the user has asked XLA for."""
    flags = re.findall(rf"""--{name}=["']?([^\s"']+)""", os.environ.get("XLA_FLAGS", ""))
    return str(options.get(name, flags[-1] if flags else ""))


def _hand_over(folder: Path, error: str) -> None:
    paths = sorted(path for path in folder.iterdir() if path.suffix in _READ)
    entries = {path.name: text_entry(path.name, path.read_text("utf-8")) for path in paths}
    for record in read_modules(entries):
        if error:
            last = next(at for at in reversed(record.steps) if not at.depth).after
            failure = StepRecord(
                "compile",
                len(record.steps) + 1,
                last,
                replace(last, lines=()),
                status="failed",
                error=error,
                notes=("The dump does not say in which pass the compile failed.",),
                missing="after",
            )
            record = replace(record, steps=(*record.steps, failure))
        sources = python_sources(_files_named(record.steps[0]))
        compiled(replace(record, attachments={**record.attachments, SOURCES: sources}))


def _files_named(step: StepRecord) -> set[str]:
    parser, (text, _) = Parser(), step.compared
    module, syntax = parser.module(text), parser.syntaxes[text.language]
    stacks = {stack for unit in module.units for stack in syntax.locations(module, unit).values()}
    return {frame.file for stack in stacks for frame in stack}
