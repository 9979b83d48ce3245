"""How far an output may be from what was expected."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields, is_dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from ir_trace_widget.testing.arrays import BFLOAT16, Array, as_numbers, is_integral
from ir_trace_widget.testing.verdict import Verdict

DEFAULT_RTOL = {"float16": 1e-2, "bfloat16": 0.128}
FLOAT32 = np.finfo(np.float32)


@dataclass(frozen=True)
class Tolerance:
    """With nothing set, outputs must be equal. docs/checking.md gives each rule."""

    rtol: float | None = None
    atol: float | None = None
    ulps: int | None = None
    range_frac: float | None = None
    max_mismatch_frac: float = 0.0
    note: str = ""
    bound: Callable[..., ArrayLike] | None = None
    """Given the inputs, the largest error allowed for each element."""

    def __post_init__(self) -> None:
        for name in ("rtol", "atol", "ulps"):
            value = getattr(self, name)
            if value is not None and not value >= 0:
                raise ValueError(f"{name} must be 0 or more, not {value}")
        if not 0 <= self.max_mismatch_frac <= 1:
            raise ValueError(f"max_mismatch_frac must be from 0 to 1, not {self.max_mismatch_frac}")
        if self.range_frac is not None and not self.range_frac > 0:
            raise ValueError(f"range_frac must be positive, not {self.range_frac}")
        if self.range_frac is not None and self.kind == "exact":
            raise ValueError("range_frac cannot widen an exact tolerance; set rtol, atol or ulps")

    @classmethod
    def exact(cls, *, note: str = "") -> "Tolerance":
        """Equal to the expected value, once that is cast to the output's type."""
        return cls(note=note)

    @classmethod
    def relative(
        cls,
        rtol: float = DEFAULT_RTOL["bfloat16"],
        atol: float | None = None,
        *,
        range_frac: float | None = None,
        max_mismatch_frac: float = 0.0,
        note: str = "",
    ) -> "Tolerance":
        """Closer than `rtol` times the sum of the two magnitudes, or than `atol`."""
        return cls(rtol, atol, None, range_frac, max_mismatch_frac, note)

    @classmethod
    def bf16_ulps(
        cls,
        n: int = 1,
        *,
        atol: float | None = None,
        max_mismatch_frac: float = 0.0,
        note: str = "",
    ) -> "Tolerance":
        """At most `n` bfloat16 values apart, or closer than `atol`."""
        return cls(None, atol, n, None, max_mismatch_frac, note)

    @classmethod
    def lsb(cls, n: int = 1, *, max_mismatch_frac: float = 0.0, note: str = "") -> "Tolerance":
        """Integers that differ by `n` at most."""
        return cls.relative(0.0, n + 0.5, max_mismatch_frac=max_mismatch_frac, note=note)

    @classmethod
    def bounded(
        cls, bound: Callable[..., ArrayLike], *, max_mismatch_frac: float = 0.0, note: str = ""
    ) -> "Tolerance":
        """No further off than what `bound(*inputs)` gives for that element."""
        return cls(bound=bound, max_mismatch_frac=max_mismatch_frac, note=note)

    @classmethod
    def default_for(cls, dtype: DTypeLike) -> "Tolerance":
        """Exact for integers, and relative for floats, by their precision."""
        element = np.dtype(dtype)
        return cls() if is_integral(element) else cls(rtol=DEFAULT_RTOL.get(element.name, 1e-4))

    @property
    def kind(self) -> Literal["bound", "ulps", "relative", "exact"]:
        if self.bound is not None:
            return "bound"
        if self.ulps is not None:
            return "ulps"
        return "exact" if self.rtol is None and self.atol is None else "relative"

    def judge(self, actual: ArrayLike, expected: ArrayLike, inputs: Iterable[Any] = ()) -> Verdict:
        """Compare two arrays. Only a `bound` needs the `inputs`."""
        return compare(actual, expected, self, inputs)[0]


def as_tolerance(given: Any) -> Tolerance:
    """Ours, or mlir-aie's, which has the same fields. Its older releases lack `bound`."""
    if isinstance(given, Tolerance):
        return given
    if isinstance(given, type) or not all(hasattr(given, name) for name in ("rtol", "atol")):
        raise TypeError(f"expected a Tolerance, ours or mlir-aie's, not {given!r:.60}")
    known = [each.name for each in fields(Tolerance)]
    for each in fields(given) if is_dataclass(given) else ():
        # To ignore a rule would be to judge by another tolerance than the one asked for.
        if each.name not in (*known, "kind") and getattr(given, each.name) != each.default:
            raise ValueError(f"this tolerance sets {each.name}, and only {known} are understood")
    return Tolerance(**{name: getattr(given, name) for name in known if hasattr(given, name)})


def compare(
    actual: ArrayLike, expected: ArrayLike, tolerance: Tolerance, inputs: Iterable[Any]
) -> tuple[Verdict, Array | None]:
    """The verdict, and which elements mismatch unless the shapes do."""
    tolerance = as_tolerance(tolerance)
    output, reference = as_numbers(actual, "an output"), as_numbers(expected, "an expected result")
    if output.shape != reference.shape:
        detail = f"shape mismatch {output.shape} vs {reference.shape}"
        return Verdict(False, max_abs_err=math.inf, detail=detail), None
    limit = None
    if tolerance.bound is not None:
        limit = np.asarray(tolerance.bound(*inputs), np.float64)
        limit = limit if limit.size == output.size else np.broadcast_to(limit, output.shape)
        limit = limit.ravel()
    with np.errstate(all="ignore"):
        elements = _Elements(output.ravel(), reference.ravel(), tolerance)
        mismatches = ~elements.matches(limit)
        return elements.verdict(mismatches), mismatches.reshape(output.shape)


class _Elements:
    """Two flat arrays, in the type that the tolerance compares them in."""

    def __init__(self, actual: Array, expected: Array, tolerance: Tolerance) -> None:
        self.tolerance = tolerance
        self.is_integral = is_integral(actual.dtype)
        self.ulps: Array | None = None
        self.remark = ""
        if self.is_integral:
            self._take_integers(actual, expected)
        else:
            self._take_floats(actual, expected)
        self.finite = np.isfinite(self.actual) & np.isfinite(self.expected)
        self.largest = float(np.abs(self.expected[np.isfinite(self.expected)]).max(initial=0))

    def _take_integers(self, actual: Array, expected: Array) -> None:
        cast = expected.astype(actual.dtype)
        if np.any(np.abs(cast.astype(np.float64) - expected.astype(np.float64)) >= 1):
            self.remark = f"; the reference overflows {actual.dtype}"
        # Unsigned, so that the distance is exact even between the ends of a 64-bit type.
        high, low = np.maximum(actual, cast), np.minimum(actual, cast)
        self.error: Array = (high.astype(np.uint64) - low.astype(np.uint64)).astype(np.float64)
        self.equal: Array = actual == cast
        self.actual: Array = actual.astype(np.float64)
        self.expected: Array = cast.astype(np.float64)

    def _take_floats(self, actual: Array, expected: Array) -> None:
        kind = self.tolerance.kind
        if kind == "ulps":
            if actual.dtype != BFLOAT16:
                raise ValueError(f"ulps are counted in bfloat16, not {actual.dtype}; use rtol")
            expected = expected.astype(BFLOAT16)
            self.ulps = np.abs(_ordinals(actual) - _ordinals(expected))
        if kind == "exact":
            expected = expected.astype(actual.dtype)
        is_wide = kind == "exact" or _exceeds_float32(actual) or _exceeds_float32(expected)
        common = np.dtype(np.float64 if is_wide else np.float32)
        if actual.dtype.kind == "c":
            common = np.result_type(common, np.complex64)
        self.actual, self.expected = actual.astype(common), expected.astype(common)
        self.error = np.abs(self.actual - self.expected)
        self.equal = (self.actual == self.expected) | np.isnan(self.actual) & np.isnan(expected)

    def matches(self, limit: Array | None) -> Array:
        tolerance = self.tolerance
        close = self.equal
        if limit is not None:
            close = close | (self.error <= limit)
        elif self.ulps is not None:
            close = (self.ulps <= (tolerance.ulps or 0)) | (self.error < (tolerance.atol or 0))
        elif tolerance.kind == "relative":
            rtol, atol = tolerance.rtol or 0, tolerance.atol
            if atol is None:
                atol = 0 if self.is_integral else float(FLOAT32.tiny)
            inside = self.error < np.maximum(atol, rtol * (abs(self.actual) + abs(self.expected)))
            close = inside if self.is_integral else close | inside
        if tolerance.range_frac is not None:
            close = close | (self.error <= tolerance.range_frac * self.largest)
        return np.where(self.finite, close, self.equal)

    def verdict(self, mismatches: Array) -> Verdict:
        tolerance = self.tolerance
        size, count = mismatches.size, int(mismatches.sum())
        error = float(self.error[self.finite].max(initial=0))
        ulps = None if self.ulps is None else int(self.ulps[self.finite].max(initial=0))
        first = int(mismatches.argmax()) if count else None
        allowed = math.floor(tolerance.max_mismatch_frac * size)
        if count <= allowed and not np.any(mismatches & ~self.finite):
            return Verdict(True, size, count, error, ulps, first)
        detail = f"{count}/{size} mismatches; first at flat index {first}; max_abs_err={error:.4g}"
        if ulps is not None:
            detail += f"; max_ulp={ulps}"
        if tolerance.range_frac is not None:
            share = error / self.largest if self.largest else math.inf
            detail += f"; max_abs_err/max|expected|={share:.4g}"
            detail += f" vs range_frac={tolerance.range_frac:g}"
        if tolerance.note:
            detail += f" [{tolerance.kind}: {tolerance.note}]"
        return Verdict(False, size, count, error, ulps, first, detail + self.remark)


def _ordinals(values: Array) -> Array:
    """Each bfloat16's place on the number line, with both zeros at 0."""
    bits = values.view(np.uint16).astype(np.int32)
    return np.where(bits & 0x8000, -(bits & 0x7FFF), bits)


def _exceeds_float32(values: Array) -> bool:
    """Whether float32 would overflow on these values or their sums, and so call all alike."""
    magnitudes = np.abs(values[np.isfinite(values)]).astype(np.float64)
    return bool(np.any(magnitudes > float(FLOAT32.max) / 2))
