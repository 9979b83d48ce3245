"""Each run of a Numba pipeline as a program, printed with the types and lines that a log lacks."""

import io
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import partial
from types import ModuleType
from typing import Any

from ir_trace_widget.compilers.numba.reader import NOTHING, ended, in_phases, program_name
from ir_trace_widget.plugin import (
    SOURCES,
    Snapshot,
    SnapshotPool,
    StepRecord,
    TraceRecord,
    compiled,
    guarded,
    is_recording,
    python_sources,
    wrap_method,
)

_EARLY_END, _RETRY = "_EarlyPipelineCompletion", "ForceLiteralArg"


@dataclass
class _Compile:
    state: Any
    pool: SnapshotPool = field(default_factory=SnapshotPool)
    steps: list[StepRecord] = field(default_factory=list)
    files: set[str] = field(default_factory=set)
    nested_seconds: float = 0.0

    def printed(self) -> Snapshot:
        function, types = self.state.get("func_ir"), self.state.get("typemap") or {}
        if function is None:
            return NOTHING
        return self.pool.from_text("".join(self._blocks(function.blocks, types)), "numba")

    def _blocks(self, blocks: Mapping[int, Any], types: Any) -> Iterator[str]:
        for label, block in sorted(blocks.items()):
            yield f"label {label}:\n"
            yield from self._statements(block, types)

    def _statements(self, block: Any, types: Any) -> Iterator[str]:
        for statement in block.body:
            if not hasattr(statement, "dump"):
                self.files.add(statement.loc.filename)
                yield _line(statement, types)
                continue
            # A parallel loop holds blocks, between a heading and a last line of its own.
            statement.dump(out := io.StringIO())
            heading, mark, rest = out.getvalue().partition("init block:\n")
            yield heading + mark
            if mark:
                yield from self._statements(statement.init_block, types)
                yield from self._blocks(statement.loop_body, types)
                yield rest.splitlines(keepends=True)[-1]


def _line(statement: Any, types: Any) -> str:
    line = f"    {statement!s:40} {sorted(str(each) for each in statement.list_vars())}"
    if type(statement).__name__ == "Assign" and statement.target.name in types:
        line += "  :: " + str(types[statement.target.name]).replace("\n", "\\n")
    place = statement.loc
    return f"{line}  @ {place.filename}:{place.line}\n" if (place.line or 0) > 0 else line + "\n"


# Numba holds one lock for the whole of a compile, so only one thread uses this.
_running: list[_Compile] = []


def install(numba: ModuleType, undo: ExitStack) -> None:
    manager = sys.modules["numba.core.compiler_machinery"].PassManager
    wrap_method(undo, manager, "run", _run_pipeline)
    wrap_method(undo, manager, "_runPass", _run_pass)
    wrap_method(undo, sys.modules["numba.core.caching"].Cache, "load_overload", _skip_cache)


def _skip_cache(load: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
    """What `cache=True` finds on disk has run no pass."""
    return None if is_recording() else load(*arguments, **keywords)


def _run_pipeline(run: Callable[..., Any], manager: Any, *arguments: Any, **keywords: Any) -> Any:
    if not arguments or not is_recording():
        return run(manager, *arguments, **keywords)
    _running.append(_Compile(arguments[0]))
    start = time.perf_counter()
    try:
        return run(manager, *arguments, **keywords)
    finally:
        guarded(partial(_hand_over, _running.pop(), manager))
        if _running:
            _running[-1].nested_seconds += time.perf_counter() - start


def _run_pass(run: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
    if not _running or not is_recording():
        return run(*arguments, **keywords)
    own = _running[-1]
    count = len(own.steps)
    guarded(partial(_start, own, arguments))
    start, error = time.perf_counter(), None
    try:
        return run(*arguments, **keywords)
    except BaseException as raised:
        error = raised
        raise
    finally:
        if len(own.steps) > count:
            guarded(partial(_finish, own, time.perf_counter() - start, error))


def _start(own: _Compile, arguments: tuple[Any, ...]) -> None:
    _manager, _index, compiler_pass, _state = arguments
    is_known = own.steps and own.steps[-1].missing != "after"
    before = own.steps[-1].after if is_known else own.printed()
    own.steps.append(StepRecord(compiler_pass.name(), 0, before, NOTHING, missing="after"))
    own.nested_seconds = 0.0


def _finish(own: _Compile, seconds: float, error: BaseException | None) -> None:
    step = replace(own.steps[-1], seconds=seconds - own.nested_seconds)
    kind = type(error).__name__
    if error is None or kind == _EARLY_END:
        step = ended(step, own.printed())
    elif kind == _RETRY or len(_running) > 1:
        # Numba tries a callee's overloads in turn. If none fits, the caller's pass fails.
        step = replace(step, notes=(f"Numba gave this attempt up. {kind}: {error}",))
    else:
        step = replace(step, status="failed", error=f"{kind}: {error}")
    own.steps[-1] = step


def _hand_over(own: _Compile, manager: Any) -> None:
    function = own.state.func_id
    name = f"{function.modname}.{function.func_qualname}"
    if types := own.state.get("args"):
        name += f"({', '.join(map(str, types))})"
    sources = python_sources(own.files)
    title = program_name(name, manager.pipeline_name)
    compiled(TraceRecord(title, in_phases(own.steps), attachments={SOURCES: sources}))
