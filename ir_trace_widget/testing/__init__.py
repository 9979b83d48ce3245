"""Run a kernel on seeded vectors, judge its outputs and time it. Needs the `run` extra."""

# ruff: noqa: E402

from typing import TYPE_CHECKING

from ir_trace_widget.registry import lazy_names
from ir_trace_widget.testing.extras import require

require("numpy", "ml_dtypes")

from ir_trace_widget.testing.cases import Case, Sweep, Testing, pytest_params
from ir_trace_widget.testing.harness import run_test
from ir_trace_widget.testing.inputs import Vectors, vectors
from ir_trace_widget.testing.operators import Buffer, Operator
from ir_trace_widget.testing.runners import CannotRun, Runner
from ir_trace_widget.testing.runners.command import CommandRunner
from ir_trace_widget.testing.timing import DeviceTime, Latency, time_call
from ir_trace_widget.testing.tolerance import Tolerance
from ir_trace_widget.testing.verdict import Verdict
from ir_trace_widget.timeline.dumping import dump_traces

if TYPE_CHECKING:
    from ir_trace_widget.compilers.llvm.runner import LlvmRunner
    from ir_trace_widget.compilers.xdsl.runner import XdslRunner

__getattr__ = lazy_names(__name__, LlvmRunner="llvm.runner", XdslRunner="xdsl.runner")

__all__ = [
    "Buffer",
    "CannotRun",
    "Case",
    "CommandRunner",
    "DeviceTime",
    "Latency",
    "LlvmRunner",
    "Operator",
    "Runner",
    "Sweep",
    "Testing",
    "Tolerance",
    "Vectors",
    "Verdict",
    "XdslRunner",
    "dump_traces",
    "pytest_params",
    "run_test",
    "time_call",
    "vectors",
]
