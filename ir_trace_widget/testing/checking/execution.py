"""Loading, running and timing one program."""

import time
import traceback
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Literal

import numpy as np

from ir_trace_widget.testing.arrays import Array, as_numbers
from ir_trace_widget.testing.checking.arguments import GuardedArray
from ir_trace_widget.testing.inputs import Vectors, vectors
from ir_trace_widget.testing.isolation import Died, TimedOut, isolated
from ir_trace_widget.testing.operators import Buffer
from ir_trace_widget.testing.runners import (
    CannotRun,
    Crash,
    FunctionRunner,
    Kernel,
    Runner,
    named_results,
)
from ir_trace_widget.testing.timing import MIN_SAMPLES, DeviceTime, Latency, summarize

Status = Literal["passed", "wrong", "crashed", "hung", "skipped"]
Outputs = dict[str, Array | str]

TIMING_SECONDS = 0.5
"""After this long, a slow program is timed no more often than its noise needs."""
_HEARTBEAT_SECONDS = 0.01


@dataclass(frozen=True)
class Execution:
    """What happened. With outputs, `passed` only means that they are there to be judged."""

    status: Status
    detail: str = ""
    outputs: Outputs = field(default_factory=dict)
    latency: Latency | None = None
    vectors: Vectors | None = None
    """Those drawn from the program's signature, if none were given."""


@dataclass(frozen=True)
class Executor:
    runner: Runner
    iters: int
    timeout: float
    isolate: bool

    def execute(self, text: str, given: Vectors | None) -> Execution:
        work = partial(self._stages, text, given)
        has_loaded, execution = False, None
        try:
            for message in isolated(work, self.timeout) if self.isolate else work():
                has_loaded, execution = True, message or execution
        except Died as death:
            if not has_loaded:
                return Execution("skipped", f"the runner did not get it loaded: {death}")
            return Execution("hung" if isinstance(death, TimedOut) else "crashed", str(death))
        assert execution
        return execution

    def _stages(self, text: str, given: Vectors | None) -> Iterator[Execution | None]:
        """Yields None as a sign of life, the first once the program is loaded."""
        try:
            drawn = given or vectors(self.runner.declare(text))
            guards = [GuardedArray(buffer, drawn.inputs) for buffer in drawn.buffers]
            kernel = self.runner.load(text, drawn.buffers, [guard.array for guard in guards])
        except Exception as error:
            yield Execution("skipped", _explain(error))
            return
        yield None
        try:
            values, _ = _call(kernel)
        except Exception as error:
            yield Execution(
                "skipped" if isinstance(error, CannotRun) else "crashed", _explain(error)
            )
            return
        execution = self._first_run(values, guards)
        if execution.outputs and self.iters:
            try:
                samples: list[DeviceTime | float] = []
                yield from self._time(kernel, guards, samples)
                execution = replace(execution, latency=summarize(samples))
            except Exception as error:
                execution = Execution("crashed", f"on a later run, {_explain(error)}")
        yield replace(execution, vectors=None if given else drawn)

    def _first_run(self, values: Sequence[Any], guards: Sequence[GuardedArray]) -> Execution:
        if overrun := [guard.buffer.name for guard in guards if guard.is_overrun()]:
            return Execution("crashed", f"it wrote outside the bounds of {', '.join(overrun)}")
        if isinstance(self.runner, FunctionRunner) and not guards:
            match values:
                case []:
                    return Execution("skipped", "the function returned None")
                case [bool() | np.bool_() as holds]:
                    return Execution("passed") if holds else Execution("wrong", "predicate false")
        written = {
            guard.buffer.name: guard.array for guard in guards if guard.buffer.direction != "in"
        }
        outputs = as_outputs(values, [guard.buffer for guard in guards], written)
        if not outputs:
            return Execution("skipped", "it returns nothing and has no output buffer to judge")
        return Execution("passed", outputs=outputs)

    def _time(
        self, kernel: Kernel, guards: Sequence[GuardedArray], samples: list[DeviceTime | float]
    ) -> Iterator[None]:
        yield None
        started = signalled = time.monotonic()
        while len(samples) < self.iters:
            # Every run starts from the same data, which an in-out buffer would not keep.
            for guard in guards:
                guard.reset()
            samples.append(_call(kernel)[1])
            now = time.monotonic()
            if len(samples) >= MIN_SAMPLES and now - started > TIMING_SECONDS:
                return
            if now - signalled > _HEARTBEAT_SECONDS:
                signalled = now
                yield None


def as_outputs(
    values: Sequence[Any], buffers: Sequence[Buffer], written: dict[str, Any]
) -> Outputs:
    """Copies of the arrays written in place, and over them the values returned."""
    return {
        str(name): value if isinstance(value, str) else as_numbers(value, "a result").copy()
        for name, value in (written | named_results(values, buffers)).items()
    }


def values_of(result: Any) -> list[Any]:
    values = result if isinstance(result, tuple) else (result,)
    return [value for value in values if value is not None]


def _call(kernel: Kernel) -> tuple[list[Any], DeviceTime | float]:
    start = time.perf_counter_ns()
    result = kernel()
    elapsed = (time.perf_counter_ns() - start) / 1e9
    values = values_of(result)
    if values and isinstance(values[-1], DeviceTime):
        return values_of(values[0]) if len(values) == 2 else values[:-1], values[-1]
    return values, elapsed


def _explain(error: Exception) -> str:
    if isinstance(error, CannotRun | Crash):
        return str(error) or "the runner cannot run it"
    last = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {error}\nin {last.name}, line {last.lineno}: {last.line}"
