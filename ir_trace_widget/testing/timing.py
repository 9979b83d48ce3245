"""Latency and its spread."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import median
from time import perf_counter_ns
from typing import Any, NamedTuple

Record = Callable[[str, float], object]

logger = logging.getLogger(__name__)

MIN_SAMPLES = 5
"""Fewer say nothing about the noise."""
NOISE_MADS = 3 * 1.4826
"""Three standard deviations, were the samples normal."""
NOISE_SHARE = 0.1
"""Where code and data happen to lie moves a latency by this much, with no spread to show it."""
NOISE_FLOOR_US = 0.5
"""About what a call from Python costs."""


@dataclass(frozen=True)
class DeviceTime:
    """A call returns this to be timed by its device's clock instead of the host's."""

    seconds: float


@dataclass(frozen=True)
class Latency:
    """The median of some timed runs and their median absolute deviation, in microseconds."""

    median_us: float
    mad_us: float
    runs: int

    def __str__(self) -> str:
        unit, size = next(
            (unit, size)
            for unit, size in (("s", 1e6), ("ms", 1e3), ("µs", 1))
            if self.median_us >= size or size == 1
        )
        median_time = self.median_us / size
        digits = 2 if median_time < 10 else 1 if median_time < 100 else 0
        return f"{median_time:.{digits}f} ± {self.mad_us / size:.{digits}f} {unit}"


def time_call(
    fn: Callable[..., Any],
    *args: Any,
    bytes_moved: int = 0,
    ops: float = 0.0,
    warmup: int = 0,
    iters: int = 20,
    record: Record | None = None,
    **kwargs: Any,
) -> Latency:
    """Time `iters` runs of `fn(*args, **kwargs)`, after `warmup` untimed ones.

    A call that returns a `DeviceTime`, or IRON's result with its `npu_time`, is timed by that.
    `record`, such as pytest's `record_property`, gets `Latency` and `Latency MAD` in µs,
    `Bandwidth` in GB/s if `bytes_moved` is given, and `Throughput` in 1e9 `ops` a second.
    """
    if iters < 1 or warmup < 0:
        raise ValueError(f"iters must be 1 or more and warmup 0 or more, not {iters} and {warmup}")
    call = partial(fn, *args, **kwargs)
    for _ in range(warmup):
        call()
    latency = _latency([_timed(call) for _ in range(iters)])

    metrics = {"Latency": latency.median_us, "Latency MAD": latency.mad_us}
    for name, amount in (("Bandwidth", bytes_moved), ("Throughput", ops)):
        if amount and latency.median_us:
            metrics[name] = amount / (latency.median_us * 1e-6) / 1e9
    if record is not None:
        for name, value in metrics.items():
            record(name, value)
    line = f"Latency (us): {latency.median_us:.1f} ± {latency.mad_us:.1f}"
    if "Bandwidth" in metrics:
        line += f"  Effective Bandwidth: {metrics['Bandwidth']:.6e} GB/s"
    logger.info(line)
    return latency


class _Sample(NamedTuple):
    microseconds: float
    is_of_device: bool


def _timed(call: Callable[[], Any]) -> _Sample:
    start = perf_counter_ns()
    result = call()
    elapsed = perf_counter_ns() - start
    if isinstance(result, DeviceTime):
        return _sample(result)
    # IRON's callables return their runtime's result, alone or after a handle.
    report = result[1] if isinstance(result, tuple) and len(result) > 1 else result
    nanoseconds = getattr(report, "npu_time", None)
    if nanoseconds is None:
        return _Sample(elapsed / 1e3, False)
    return _Sample(float(nanoseconds) / 1e3, True)


def _sample(time: DeviceTime | float) -> _Sample:
    if isinstance(time, DeviceTime):
        return _Sample(1e6 * time.seconds, True)
    return _Sample(1e6 * time, False)


def summarize(samples: Sequence[DeviceTime | float]) -> Latency:
    """Of what a device reported, or of the seconds that passed on the host."""
    return _latency([_sample(time) for time in samples])


def _latency(samples: Sequence[_Sample]) -> Latency:
    if len({sample.is_of_device for sample in samples}) > 1:
        raise RuntimeError("the callable did not report its device's time on every run")
    times = [sample.microseconds for sample in samples]
    middle = float(median(times))
    return Latency(middle, float(median(abs(time - middle) for time in times)), len(times))


def is_slower(after: Latency, before: Latency) -> bool:
    """Whether the gap between two latencies is beyond their noise."""
    noise = max(
        NOISE_MADS * (before.mad_us + after.mad_us), NOISE_SHARE * before.median_us, NOISE_FLOOR_US
    )
    return (
        min(before.runs, after.runs) >= MIN_SAMPLES and after.median_us - before.median_us > noise
    )
