"""What `Trace.check` asks of the thing that runs a snapshot."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from ir_trace_widget.testing.arrays import Array, is_integral
from ir_trace_widget.testing.extras import require
from ir_trace_widget.testing.operators import Buffer, inputs_of

__all__ = [
    "Array",
    "Buffer",
    "CannotRun",
    "Crash",
    "Kernel",
    "Runner",
    "is_integral",
    "named_results",
    "require",
    "spare_buffers",
]

Kernel = Callable[[], Any]


class CannotRun(Exception):
    """Raised by a runner for a snapshot that says nothing of right or wrong."""


class Crash(Exception):
    """A failure that its message explains without a traceback."""


class Runner(ABC):
    """Turns the text of a program into something to call."""

    languages: tuple[str, ...] = ()
    """The languages that it reads; none means any."""

    @abstractmethod
    def load(self, text: str, buffers: Sequence[Buffer], arrays: Sequence[Array]) -> Kernel:
        """Compile the program and bind it to one array per buffer. Only the kernel is timed.

        The kernel writes the arrays in place, or returns its outputs: a value, a tuple of
        them, or a mapping by name. A `DeviceTime` may stand alone or end the tuple.
        """

    def declare(self, text: str) -> Sequence[Buffer]:
        """The buffers to draw when the user gave no inputs."""
        return ()

    def narrow(self, text: str) -> str:
        """The part of a program that matters. Programs that agree in it are run once."""
        return text

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


class FunctionRunner(Runner):
    """Any `function(text, *inputs)`."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def load(self, text: str, buffers: Sequence[Buffer], arrays: Sequence[Array]) -> Kernel:
        inputs = [arrays[buffers.index(buffer)] for buffer in inputs_of(buffers)]
        return lambda: self._function(text, *inputs)

    def __repr__(self) -> str:
        return str(getattr(self._function, "__name__", type(self._function).__name__))


def as_runner(runner: object) -> Runner:
    if isinstance(runner, Runner):
        return runner
    if isinstance(runner, type) or not callable(runner):
        raise TypeError(
            "expected a runner, such as CommandRunner('lli {ir}'), "
            f"or a function of a snapshot's text, not {runner!r:.60}"
        )
    return FunctionRunner(runner)


def named_results(values: Sequence[Any], buffers: Iterable[Buffer]) -> dict[str, Any]:
    """Returned values go to the `out` buffers; any beyond are `result`, or `result0` and on."""
    if len(values) == 1 and isinstance(values[0], Mapping):
        return dict(values[0])
    names = [buffer.name for buffer in buffers if buffer.direction == "out"]
    extra = len(values) - len(names)
    names += ["result"] if extra == 1 else [f"result{index}" for index in range(extra)]
    return dict(zip(names, values, strict=False))


def spare_buffers(function: str, parameter_count: int, buffers: Sequence[Buffer]) -> list[Buffer]:
    """The `out` buffers beyond a function's parameters, which take what it returns."""
    spare = list(buffers[parameter_count:])
    if len(buffers) < parameter_count or any(buffer.direction != "out" for buffer in spare):
        names = [buffer.name for buffer in buffers]
        raise CannotRun(f"@{function} has {parameter_count} parameters, but was given {names}")
    return spare
