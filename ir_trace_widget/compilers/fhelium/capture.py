"""FHElium. Pipelines have no callback, so a copy with each pass wrapped runs in their place."""

from collections.abc import Callable
from contextlib import ExitStack
from copy import copy
from types import ModuleType
from typing import Any

from ir_trace_widget.plugin import (
    PassScope,
    Printable,
    guarded,
    is_recording,
    is_wrapped,
    pass_finished,
    pass_started,
    wrap_method,
)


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
        pass_finished(self.name, self._program(result), notes, result.diagnostics)

    def _program(self, holder: Any) -> Printable:
        return Printable(
            lambda: getattr(holder, "program", holder).to_text(), "mlir", self._version
        )
