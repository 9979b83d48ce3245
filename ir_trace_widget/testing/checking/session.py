"""One call of `check` or `bisect`, from its arguments to the data that the trace keeps."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from itertools import groupby
from typing import Any

from ir_trace_widget.model.errors import TraceError
from ir_trace_widget.model.steps import StepRecord
from ir_trace_widget.parser import Parser
from ir_trace_widget.support.progress import tracked
from ir_trace_widget.testing.checking.arguments import Inputs, as_vectors
from ir_trace_widget.testing.checking.bisection import bisect
from ir_trace_widget.testing.checking.examiner import Examiner, Run
from ir_trace_widget.testing.checking.execution import Executor
from ir_trace_widget.testing.checking.findings import Finding, findings_of
from ir_trace_widget.testing.checking.judging import Json
from ir_trace_widget.testing.checking.programs import Point, pipeline_points
from ir_trace_widget.testing.runners import as_runner
from ir_trace_widget.testing.tolerance import Tolerance, as_tolerance

MAX_DETAIL_CHARACTERS = 2500


def examine_trace(
    parser: Parser,
    steps: Sequence[StepRecord],
    runner: object,
    inputs: Inputs | None,
    *,
    reference: int | Callable[..., Any] | None,
    tolerance: Tolerance | None,
    iters: int,
    timeout: float,
    isolate: bool,
    is_bisection: bool,
) -> Json:
    """The `checks` attachment of a page. A `reference` that is a number is a step's index.

    The attachment gives steps by their number, and runs by their index in `runs`. It holds:

    - `runner`, `bisection` and `executions`: the runner's name, whether `bisect` made it, and how
      many programs were tried.
    - `runs`: each has `status`, `detail`, `reference` (whether it is the reference), `latency`
      (`median_us`, `mad_us` and `runs`; or null) and `outputs`.
    - An output has `name`, `dtype`, `shape` and `verdict`, in which an infinite error is null.
      With mismatches it adds `samples` (flat index, actual, expected) and a `picture`: the `width`
      in elements, a `cell`'s height and width, and `rows` of digits from 0 (none differs) to 9.
    - `points`: `[step, side, run]`, in the order of events.
    - `findings`: each has a `kind` (`broke`, `slowed`, or `began` for bad from the start), the
      `step` and `side` where it shows, `suspects`, `run` and `baseline`.
    """
    if iters < 0 or not 0 < timeout < 1e6:
        raise ValueError(f"iters must be 0 or more and timeout positive, not {iters} and {timeout}")
    try:
        tolerance = None if tolerance is None else as_tolerance(tolerance)
    except TypeError:
        message = f"tolerance must be like Tolerance(rtol=1e-3), not {tolerance!r:.60}"
        raise TypeError(message) from None
    vectors = None if inputs is None else as_vectors(inputs)
    executor = Executor(as_runner(runner), iters, timeout, isolate)
    template = Examiner(executor, tolerance, vectors, reference if callable(reference) else None)
    if reference is None and vectors and vectors.outputs:
        template.reference = lambda *_inputs: dict(vectors.outputs)

    chains = pipeline_points(parser, steps)
    if isinstance(reference, int):
        chains = [_from_reference(chains, reference, template, steps[reference], is_bisection)]
    report = _Report(steps)
    for points in chains:
        examiner = template if isinstance(reference, int) else template.for_another_chain()
        _examine(points, examiner, is_bisection=is_bisection)
        report.add(points, examiner)
        if is_bisection and report.findings:
            break
    if all(run.status == "skipped" for run in report.runs):
        reasons = list(dict.fromkeys(run.detail for run in report.runs))[:3]
        cause = "; or ".join(reasons) or "the trace holds no program"
        raise TraceError(f"{executor.runner!r} could run no snapshot: {cause}")
    return {"runner": repr(executor.runner), "bisection": is_bisection, **report.data()}


def _from_reference(
    chains: list[list[Point]], index: int, examiner: Examiner, step: StepRecord, is_bisection: bool
) -> list[Point]:
    """Run the chosen step first. Gives its chain, which a bisection takes from there on."""
    reason = "the dump holds no program after it"
    for points in chains:
        for position, point in enumerate(points):
            if (point.step, point.side) == (index, "after"):
                run = examiner.examine(point.program)
                if run.status == "passed":
                    return points[position:] if is_bisection else points
                reason = run.detail
    raise TraceError(f"step {step.number} cannot be the reference: {reason}")


def _examine(points: list[Point], examiner: Examiner, *, is_bisection: bool) -> None:
    programs = [program for program, _ in groupby(point.program for point in points)]
    if is_bisection:
        bisect(len(programs), lambda index: examiner.examine(programs[index]))
    else:
        for program in tracked(programs, "Running snapshots"):
            examiner.examine(program)


class _Report:
    def __init__(self, steps: Sequence[StepRecord]) -> None:
        self._steps = steps
        self._points: list[list[Any]] = []
        self._executions = 0
        self.runs: dict[Run, int] = {}
        self.findings: list[Finding] = []

    def add(self, points: list[Point], examiner: Examiner) -> None:
        for point in points:
            if run := examiner.known(point.program):
                place = self.runs.setdefault(run, len(self.runs))
                self._points.append([self._steps[point.step].number, point.side, place])
        self.findings += findings_of(points, examiner)
        self._executions += examiner.executions

    def data(self) -> Json:
        return {
            "executions": self._executions,
            "runs": [
                {
                    "status": run.status,
                    "detail": run.detail[:MAX_DETAIL_CHARACTERS],
                    "reference": run.is_reference,
                    "latency": run.latency and asdict(run.latency),
                    "outputs": run.outputs,
                }
                for run in self.runs
            ],
            "points": self._points,
            "findings": [
                {
                    "kind": finding.kind,
                    "step": self._steps[finding.point.step].number,
                    "side": finding.point.side,
                    "suspects": [self._steps[index].number for index in finding.suspects],
                    "run": self.runs[finding.run],
                    "baseline": finding.baseline and self.runs[finding.baseline],
                }
                for finding in self.findings
            ],
        }
