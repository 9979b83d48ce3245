"""What running the snapshots showed."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ir_trace_widget.api.step import Step, StepLike, find_step, index_of, record_of, steps_of
from ir_trace_widget.api.view import Scene, View, store_of
from ir_trace_widget.report.stored import Json
from ir_trace_widget.report.table import Table
from ir_trace_widget.store import Store

if TYPE_CHECKING:
    from ir_trace_widget.testing.timing import Latency
    from ir_trace_widget.testing.verdict import Verdict

ATTACHMENT = "checks"
_MAX_NAMED = 4


@dataclass(frozen=True)
class StepCheck:
    """How the program fared after one step."""

    step: Step
    status: str
    """`passed`, `wrong`, `crashed`, `hung`, or `skipped` if it cannot run."""
    detail: str
    verdicts: "dict[str, Verdict]"
    """By output."""
    latency: "Latency | None"

    def __repr__(self) -> str:
        return f"<StepCheck {record_of(self.step).label}: {self.status}>"


class Checks(View):
    """The results of `Trace.check`. `Checks(trace)` gives those that a loaded page holds."""

    def __init__(self, trace: View) -> None:
        store = store_of(trace)
        if ATTACHMENT not in store.record.attachments:
            raise ValueError("this trace has not been checked; call trace.check(runner)")
        self._hold(store, store.record.attachments[ATTACHMENT])

    def _hold(self, store: Store, data: Json) -> None:
        self._store, self._data = store, data
        # A copy, as the trace's own results are replaced by those of its next check.
        self._shown = store.with_attachment(ATTACHMENT, data)

    def _step(self, step: StepLike) -> Step:
        return find_step(self._store, step)

    @property
    def ok(self) -> bool:
        """Whether no pass was found to break the program. A slowdown does not count."""
        return self._failure is None

    @property
    def first_bad(self) -> Step | None:
        """The pass that broke the program or, if that is in doubt, the last of the suspects."""
        return self.suspects[-1] if self.suspects else None

    @property
    def suspects(self) -> list[Step]:
        """Several where the snapshots between the last good and the first bad one cannot run."""
        return list(map(self._step, self._failure["suspects"])) if self._failure else []

    @property
    def slowdowns(self) -> dict[Step, float]:
        """The passes that slowed the program beyond the noise, and by what factor."""
        slowed = (each for each in self._data["findings"] if each["kind"] == "slowed")
        return {self._culprit(each): self._factor(each) for each in slowed}

    @property
    def runs(self) -> int:
        """How many distinct programs the runner was given."""
        return int(self._data["executions"])

    @property
    def results(self) -> list[StepCheck]:
        """One for each step whose program was examined."""
        afters = {number: run for number, side, run in self._data["points"] if side == "after"}
        steps = (step for step in steps_of(self._store) if step.number in afters)
        return [_step_check(step, self._data["runs"][afters[step.number]]) for step in steps]

    def result(self, step: StepLike) -> StepCheck:
        chosen = self._step(step)
        for each in self.results:
            if each.step == chosen:
                return each
        raise ValueError(f"the program after step {record_of(chosen).label} was not run")

    @property
    def _failure(self) -> Json | None:
        return next((each for each in self._data["findings"] if each["kind"] != "slowed"), None)

    def _culprit(self, finding: Json) -> Step:
        return self._step([finding["step"], *finding["suspects"]][-1])

    def _factor(self, finding: Json) -> float:
        after, before = (self._data["runs"][finding[key]]["latency"] for key in ("run", "baseline"))
        return float(after["median_us"] / before["median_us"]) if before["median_us"] else math.inf

    def _blame(self, finding: Json) -> str:
        """js/src/views/checks/wording.ts says the same."""
        place = f"{finding['side']} step {record_of(self._step(finding['step'])).label}"
        if finding["kind"] == "began":
            return f"the program is already bad {place}"
        names = [record_of(self._step(number)).label for number in finding["suspects"]]
        if len(names) > _MAX_NAMED:
            names = [f"{names[0]} to {names[-1]}"]
        who = f"step {names[0]}" if names else f"something {place}"
        if len(finding["suspects"]) > 1:
            who = f"one of steps {', '.join(names)}"
        factor = f" {self._factor(finding):.1f}×" if finding["kind"] == "slowed" else ""
        return f"{who} {finding['kind']} the program{factor}"

    def _headline(self) -> str:
        if self._failure:
            return self._blame(self._failure)
        skipped = any(run["status"] == "skipped" for run in self._data["runs"])
        return "no bad pass" + " among the snapshots that ran" * skipped

    def _scene(self) -> Scene:
        findings = [self._failure] if self._failure else self._data["findings"]
        state = {"step": self._culprit(findings[0]).number} if findings else {}
        return Scene(self._shown, {"view": "checks", **state})

    def _table(self) -> Table:
        from ir_trace_widget.testing.timing import Latency

        rows, previous = [], None
        steps = {step.number: step for step in steps_of(self._store)}
        for number, side, index in self._data["points"]:
            run = self._data["runs"][index]
            shown = run["detail"] if run["status"] == "skipped" else index
            if shown != previous:
                title = "before " * (side == "before") + record_of(steps[number]).title
                status = "reference" if run["reference"] else run["status"]
                latency = Latency(**run["latency"]) if run["latency"] else ""
                rows.append((number, title, status, latency, run["detail"].partition("\n")[0]))
            previous = shown
        others = [self._blame(each) for each in self._data["findings"] if each is not self._failure]
        caption = f"{self._data['runner']}: {'; '.join([self._headline(), *others])}"
        return Table(caption, ("step", "pass", "verdict", "latency", "detail"), rows)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self.runs} programs: {self._headline()}>"


class Bisection(Checks):
    """The result of `Trace.bisect`. It displays as the diff of the first bad pass."""

    def __init__(self, store: Store, data: Json) -> None:
        self._hold(store, data)

    def _scene(self) -> Scene:
        store, state = super()._scene()
        return Scene(store, state | {"view": "diff"} if self.first_bad else state)


def watch_verdict(store: Store, keep: Callable[[Store], None]) -> Callable[[], None]:
    """When a check replaces a trace's results, `keep` gets a copy with those that it had.

    Gives what stops watching.
    """
    shown = store.record.attachments.get(ATTACHMENT)

    def on_change() -> None:
        nonlocal shown
        latest = None if store.is_growing else store.record.attachments.get(ATTACHMENT)
        if shown is not None and latest is not None and latest is not shown:
            stop()
            keep(store.with_attachment(ATTACHMENT, shown))
        shown = latest or shown

    def stop() -> None:
        with suppress(ValueError):
            store.listeners.remove(on_change)

    store.listeners.append(on_change)
    return stop


def _step_check(step: Step, run: Json) -> StepCheck:
    from ir_trace_widget.testing.timing import Latency
    from ir_trace_widget.testing.verdict import Verdict

    verdicts = {}
    for output in run["outputs"]:
        error = output["verdict"]["max_abs_err"]
        fields = output["verdict"] | {"max_abs_err": math.inf if error is None else error}
        verdicts[output["name"]] = Verdict(**fields)
    latency = Latency(**run["latency"]) if run["latency"] else None
    return StepCheck(step, run["status"], run["detail"], verdicts, latency)


def examine(store: Store, runner: object, inputs: Any, reference: Any, **options: Any) -> Json:
    """The only call that runs a snapshot."""
    from ir_trace_widget.testing.checking.session import examine_trace

    if reference is not None and not callable(reference):
        reference = index_of(find_step(store, reference))
    parser, steps = store.analyzer.parser, store.record.steps
    return examine_trace(parser, steps, runner, inputs, reference=reference, **options)
