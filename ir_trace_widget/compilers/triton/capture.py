"""Triton's own dumps, turned on for one stage at a time and read from standard error."""

import os
import re
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from types import ModuleType
from typing import Any

from ir_trace_widget.compilers.triton import STAGES
from ir_trace_widget.compilers.triton.reader import compiles_in
from ir_trace_widget.compilers.triton.steps import LOWERED, Compile, Names, build_trace
from ir_trace_widget.plugin import (
    SOURCES,
    SnapshotPool,
    TraceRecord,
    compiled,
    guarded,
    is_recording,
    python_sources,
    text_entry,
    wrap_method,
)

_DUMP, _DUMP_PATH = "MLIR_ENABLE_DUMP", "MLIR_DUMP_PATH"
_LLVM_DUMP = "LLVM_IR_ENABLE_DUMP"
_PUTS_LLVM_BACK = (3, 9)
"""LLVM's options last for the process, and only from here on is Triton known to restore them."""
_OPTIONS = ("num_warps", "num_stages", "num_ctas")
_FILE = re.compile(r'loc\("([^"\\]+)":\d')
_DUMPS = re.compile(r"^// -----// .*IR Dump .*\n(?:[#!].* = .*\n|(?:module|[ }]).*\n|\n)*", re.M)
_LLVM_START = re.compile(r"^(?:Running (?:pass|analysis): |(?:[;#] )?\*\*\* IR Dump )", re.M)
_LLVM_DIAGNOSTIC = re.compile(r"\n((?:warning|error|remark|note): .*|'.*\(ignoring \w+\))")
_DIVERTED = f"{_DUMP_PATH} is set, so Triton's passes went to that file. Unset it to see them here."
# The environment and standard error belong to the whole process.
_ONE_STAGE_AT_A_TIME = threading.RLock()


def install(triton: ModuleType, undo: ExitStack) -> None:
    version = tuple(map(int, re.findall(r"\d+", triton.__version__)[:2]))
    hook = _Hook(os.path.dirname(triton.__file__ or ""), asks_llvm=version >= _PUTS_LLVM_BACK)
    for backend in triton.backends.backends.values():
        wrap_method(undo, backend.compiler, "add_stages", hook.add_stages)
    wrap_method(undo, triton.compiler.ASTSource, "make_ir", hook.make_ir)
    # Assigning to the knob would leave a variable in the environment.
    knobs = vars(triton.knobs.compilation)
    if "always_compile" in knobs:
        undo.callback(knobs.update, always_compile=knobs["always_compile"])
    else:
        undo.callback(knobs.pop, "always_compile", None)
    knobs["always_compile"] = True


class _Hook:
    def __init__(self, library: str, *, asks_llvm: bool) -> None:
        self._library, self._asks_llvm = library, asks_llvm
        self._pool, self._names = SnapshotPool(), Names()
        self._current = threading.local()

    def add_stages(
        self, original: Callable[..., Any], backend: Any, stages: Any, *rest: Any, **keywords: Any
    ) -> Any:
        result = original(backend, stages, *rest, **keywords)
        run = self._current.run = _Run(self._publish, self._asks_llvm) if is_recording() else None
        if run:
            guarded(partial(run.describe, backend, *rest[:1]))
        for stage, make in list(stages.items()):
            is_last = stage == next(reversed(stages))
            stages[stage] = partial(run.stage, stage, is_last, make) if run else _in_turn(make)
        return result

    def make_ir(
        self, original: Callable[..., Any], source: Any, *rest: Any, **keywords: Any
    ) -> Any:
        if run := getattr(self._current, "run", None):
            guarded(partial(run.take_constants, source))
        return original(source, *rest, **keywords)

    def _publish(self, run: "_Run") -> None:
        self._current.run = None
        printed = next(compiles_in(text_entry("Triton's dump", "".join(run.logs))), Compile())
        known = replace(printed, stages=run.stages, settings=run.settings)
        with _ONE_STAGE_AT_A_TIME:
            record = build_trace(known, self._pool, self._names)
        # Only Python's own code says where it lies. An IR file could name any path.
        paths = set(_FILE.findall(run.stages.get("source", ""))) if run.is_python else ()
        sources = python_sources(path for path in paths if not path.startswith(self._library))
        notes = (_DIVERTED,) if os.environ.get(_DUMP_PATH) else ()
        record = replace(record, notes=notes, attachments={SOURCES: sources} if sources else {})
        compiled(_failed(record, run.error) if run.error else record)


def _in_turn(make: Callable[..., Any]) -> Callable[..., Any]:
    """A compile that is not captured must not print into one that is."""

    def stage(*arguments: Any) -> Any:
        with _ONE_STAGE_AT_A_TIME:
            return make(*arguments)

    return stage


class _Run:
    """One compile."""

    def __init__(self, publish: Callable[["_Run"], None], asks_llvm: bool) -> None:
        self._publish, self._asks_llvm = publish, asks_llvm
        self.logs: list[str] = []
        self.stages: dict[str, str] = {}
        self.settings: dict[str, str] = {}
        self.is_python = False
        self.error = ""

    def describe(self, backend: Any, options: Any = None) -> None:
        self.settings["target"] = f"{backend.target.backend}:{backend.target.arch}"
        self.settings |= {at: str(getattr(options, at)) for at in _OPTIONS if hasattr(options, at)}

    def take_constants(self, source: Any) -> None:
        self.is_python = True
        for path, value in source.constants.items():
            shown = getattr(value, "__name__", None) or str(getattr(value, "value", value))
            self.settings[".".join([source.fn.arg_names[path[0]], *map(str, path[1:])])] = shown

    def stage(
        self, name: str, is_last: bool, make: Callable[..., Any], module: Any, *rest: Any
    ) -> Any:
        if not self.stages:
            guarded(partial(self._keep, "source", module))
        try:
            with self._listening() if name in STAGES else ExitStack():
                result = make(module, *rest)
        except BaseException as error:
            self.error = f"{type(error).__name__}: {error}"
            guarded(partial(self._publish, self))
            raise
        if name == "llir":
            # The passes have lowered the module in place.
            guarded(partial(self._keep, LOWERED, module))
        if name in STAGES:
            guarded(partial(self._keep, name, result))
        if is_last:
            guarded(partial(self._publish, self))
        return result

    def _keep(self, name: str, program: object) -> None:
        self.stages[name] = str(program)

    @contextmanager
    def _listening(self) -> Iterator[None]:
        """The variables are set after Triton has made its cache key, which therefore stays."""
        with _ONE_STAGE_AT_A_TIME, ExitStack() as undo:
            guarded(partial(self._divert, undo))
            yield

    def _divert(self, undo: ExitStack) -> None:
        log = undo.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        is_wanted = os.environ.get(_DUMP, "0") not in ("", "0")
        undo.callback(guarded, partial(self._collect, log, is_wanted))
        if not os.environ.get(_DUMP_PATH):
            _turn_on(_DUMP, undo)
        # It takes seconds, so the user's own 0 stands.
        if self._asks_llvm and _LLVM_DUMP not in os.environ:
            _turn_on(_LLVM_DUMP, undo)
        terminal = os.dup(2)
        undo.callback(os.close, terminal)
        undo.callback(os.dup2, terminal, 2)
        os.dup2(log.fileno(), 2)

    def _collect(self, log: Any, is_wanted: bool) -> None:
        """Whatever would have been printed without us still is. LLVM's dumps are not."""
        log.seek(0)
        text = log.read().decode(errors="backslashreplace")
        self.logs.append(text)
        start = found.start() if (found := _LLVM_START.search(text)) else len(text)
        sys.stderr.write(text[:start] if is_wanted else _DUMPS.sub("", text[:start]))
        sys.stderr.writelines(f"{line}\n" for line in _LLVM_DIAGNOSTIC.findall(text, start))


def _turn_on(variable: str, undo: ExitStack) -> None:
    if variable in os.environ:
        undo.callback(os.environ.update, {variable: os.environ[variable]})
    else:
        undo.callback(os.environ.pop, variable, None)
    os.environ[variable] = "1"


def _failed(record: TraceRecord, error: str) -> TraceRecord:
    """A pass that has no output is the one that failed. Otherwise none of them did."""
    steps = list(record.steps)
    last = max((at for at, step in enumerate(steps) if not step.depth), default=None)
    if last is None or steps[last].missing != "after":
        return replace(record, warnings=(*record.warnings, f"{record.title} failed. {error}"))
    steps[last] = replace(steps[last], status="failed", error=steps[last].error or error, notes=())
    return replace(record, steps=tuple(steps))
