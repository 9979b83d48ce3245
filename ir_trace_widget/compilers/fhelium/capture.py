"""FHElium. Pipelines have no callback, so a copy with each pass wrapped runs in their place."""

import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from copy import copy
from dataclasses import replace
from functools import partial
from types import ModuleType
from typing import Any

from ir_trace_widget.compilers.xdsl.capture import XdslObjects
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
    wrap_method,
)

_PACKAGE = "fhelium.compile"


def install(package: ModuleType, undo: ExitStack) -> None:
    # The class was renamed after 0.10.
    for name in ("PassPipeline", "Pipeline"):
        if (pipelines := getattr(package, name, None)) and not is_wrapped(pipelines, "run"):
            wrap_method(undo, pipelines, "run", _run_pipeline)


def _run_pipeline(run: Callable[..., Any], own: Any, /, *arguments: Any, **keywords: Any) -> Any:
    pipelines = [own]
    if is_recording():
        guarded(lambda: pipelines.append(_observed_copy(own)))
    with PassScope():
        return run(pipelines[-1], *arguments, **keywords)


def _observed_copy(pipeline: Any) -> Any:
    observed, version = copy(pipeline), object()
    passes = tuple(_ObservedPass(each, version) for each in pipeline.passes)
    object.__setattr__(observed, "passes", passes)
    return observed


class _ObservedPass:
    def __init__(self, inner: Any, version: object) -> None:
        self._inner, self._version = inner, version

    def __getattr__(self, name: str) -> Any:
        return getattr(self._inner, name)

    def run(self, subject: Any, *arguments: Any, **keywords: Any) -> Any:
        """`subject` is a program, or from 0.30 a compilation that holds one."""
        pass_started(self.name, self._program(subject))
        result = self._inner.run(subject, *arguments, **keywords)
        guarded(lambda: self._report(result))
        return result

    def _report(self, result: Any) -> None:
        if not hasattr(result, "stats"):
            # The pipeline is about to reject it, and the step fails with that error.
            return
        counts = ", ".join(f"{count} {name}" for name, count in vars(result.stats).items() if count)
        notes = [f"FHElium counts {counts}."] if counts else []
        notes += map(_described, getattr(result, "decisions", ()))
        pass_finished(self.name, self._program(result), notes, result.diagnostics)

    def _program(self, holder: Any) -> Printable:
        return Printable(
            lambda: getattr(holder, "program", holder).to_text(), "mlir", self._version
        )


def _described(decision: Any) -> str:
    chosen = "" if decision.selected is None else f": {decision.selected}"
    candidates = [f"Candidates: {', '.join(decision.candidates)}"] if decision.candidates else []
    return ". ".join([f"Decision on {decision.subject}{chosen}", *candidates, *decision.details])


class FheliumObjects(Objects):
    def __init__(self) -> None:
        self._latest: Any = None
        """The compilation that holds a bare program, and its workspace, from pass to pass."""

    def text(self, program: Any) -> str | None:
        return str(program.program.to_text()) if _is_compilation(program) else None

    def explicit_text(self, program: Any) -> str | None:
        return XdslObjects().explicit_text(program.program) if _is_compilation(program) else None

    def working_copy(self, program: Any) -> Any:
        if _is_compilation(program):
            return replace(program, program=program.program.clone())
        return program.clone() if is_instance(program, "fhelium.ir", "Program") else None

    def passes_in(self, pipeline: Any) -> Sequence[Any] | None:
        return pipeline.passes if is_instance(pipeline, _PACKAGE, "Pipeline") else None

    def named_pass(self, given: Any) -> NamedPass | None:
        if is_instance(given, _PACKAGE, "Pipeline"):
            return NamedPass("Pipeline", partial(self._run, given))
        if isinstance(given, type) or not is_instance(given, _PACKAGE, "Pass"):
            return None
        return NamedPass(given.name, partial(self._run, sys.modules[_PACKAGE].Pipeline((given,))))

    def _run(self, pipeline: Any, subject: Any) -> Any:
        if _is_compilation(subject):
            return pipeline.run(subject)
        held = self._latest or sys.modules[_PACKAGE].Compilation(subject)
        self._latest = pipeline.run(replace(held, program=subject))
        return self._latest.program


def _is_compilation(value: object) -> bool:
    return is_instance(value, _PACKAGE, "Compilation")
