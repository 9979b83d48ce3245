"""Results as lines for a terminal and as JSON for scripts. docs/cli.md describes the JSON."""

import json
from collections.abc import Collection, Iterator
from dataclasses import replace

from ir_trace_widget.analysis.analyzer import Analyzer
from ir_trace_widget.analysis.changes import CHANGE_NAMES, COSMETIC
from ir_trace_widget.analysis.pairing.result import narrowed
from ir_trace_widget.api.compare import AlignedStep, Comparison
from ir_trace_widget.api.diff import Diff, diff_of
from ir_trace_widget.api.history import Blame, Event, History
from ir_trace_widget.api.lookup import function_key, indices_named, step_index
from ir_trace_widget.api.memory import MemoryPlans
from ir_trace_widget.api.search import Count, Mention
from ir_trace_widget.api.step import Step, find_step, outcome_of, record_of
from ir_trace_widget.api.summary import Summary, facts_in
from ir_trace_widget.api.trace import Trace, trace_of
from ir_trace_widget.api.view import View, headline_of, scene_of, store_of, table_of
from ir_trace_widget.model.memory import Plan
from ir_trace_widget.model.steps import Side, StepRecord
from ir_trace_widget.report.stored import Json
from ir_trace_widget.store import Store

_COPIED_FIELDS = (
    *("number", "name", "phase", "scope", "depth", "status", "error"),
    *("warnings", "notes", "seconds", "missing", "changed", "inserted", "deleted"),
)
_PLAN_TOTALS = (
    "function space peak_bytes peak_time arena_bytes unshared_bytes saved_bytes capacity notes"
)


def narrow(
    trace: Trace, passes: list[int | str] | None, function: str | None
) -> tuple[Trace, str | None]:
    """The steps that were asked for and that hold the function, and that function's key."""
    if passes is None and function is None:
        return trace, None
    record, analyzer = store_of(trace).record, store_of(trace).analyzer
    steps: Collection[StepRecord] = record.steps
    if passes is not None:
        chosen = {
            index
            for key in passes
            for index in (
                indices_named(record.steps, key)
                if isinstance(key, str)
                else [step_index(record.steps, key)]
            )
        }
        steps = [record.steps[index] for index in sorted(chosen)]
    if function is not None:
        held = [
            {key: 0 for side in step.compared for key in analyzer.parser.module(side).functions}
            for step in steps
        ]
        function = function_key({key: 0 for keys in held for key in keys}, function)
        steps = [
            step
            for step, keys in zip(steps, held, strict=True)
            # A pass on another function may be dumped with the whole module.
            if function in keys
            and (step.scope in ("", function) or _changes(analyzer, step, function))
        ]
    return trace_of(Store(replace(record, steps=tuple(steps)), analyzer)), function


def _changes(analyzer: Analyzer, step: StepRecord, function: str) -> bool:
    old, new = (analyzer.parser.module(side).functions.get(function) for side in step.compared)
    return old is not new and any(
        run.changes & ~COSMETIC for run in narrowed(analyzer.step_pairing(step), function)
    )


def terminal_report(
    trace: Trace, function: str | None, ignore: Collection[str], context: int
) -> Iterator[str]:
    yield from (f"# {note}" for note in trace.notes)
    for step in trace.steps:
        yield from step_report(step, trace.diff(step, function=function), ignore, context)


def step_report(step: Step, diff: Diff, ignore: Collection[str], context: int) -> Iterator[str]:
    hunks = diff.unified(context=context, ignore=ignore).split("\n")[:-1]
    is_odd = step.status == "failed" or step.missing
    outcome = outcome_of(step) if is_odd else _outcome(diff, hunks)
    yield f"=== {f'{step.phase}: ' if step.phase else ''}{record_of(step).label}: {outcome}"
    # A warning that begins with a line of the error is that error in full.
    told = {text.partition("\n")[0] for text in step.warnings}
    untold = [line for line in step.error.splitlines() if line not in told]
    for text in (*untold, *step.warnings):
        yield from (f"! {line}" for line in text.splitlines())
    remarks = [
        (f"{each.file}:{each.line}: " if each.line else "") + f"{each.kind}: {each.text}"
        for each in step.remarks
        if not any(line.endswith(each.text) for line in told)
    ]
    yield from _body(diff, hunks, (*step.notes, *remarks), ignore)


def range_report(diff: Diff, ignore: Collection[str], context: int) -> Iterator[str]:
    hunks = diff.unified(context=context, ignore=ignore).split("\n")[:-1]
    first, last = (record_of(each).label for each in _ends(diff))
    yield f"=== {first} to {last}: {_outcome(diff, hunks)}"
    yield from _body(diff, hunks, (), ignore)


def _ends(view: View) -> list[Step]:
    """The first and the last step of what it shows."""
    store, state = scene_of(view)
    return [find_step(store, state["step"]), find_step(store, state.get("to") or state["step"])]


def _outcome(diff: Diff, hunks: list[str]) -> str:
    if hunks:
        return "+{} -{}".format(*_line_counts(hunks))
    return "only ignored changes" if diff.changes else "no change"


def _body(
    diff: Diff, hunks: list[str], notes: Collection[str], ignore: Collection[str]
) -> Iterator[str]:
    account = [diff.account] if hunks and diff.account else []
    if hunks and "names" in diff.changes and "names" in ignore:
        account.append("Names are ignored: - lines have the old ones, and all others the new.")
    yield from (f"# {note}" for note in (*account, *notes, *diff.notes))
    if hunks:
        yield from ("--- before", "+++ after", *hunks)


def json_report(trace: Trace, function: str | None, ignore: Collection[str]) -> str:
    steps = [_step_json(step, function, ignore) for step in trace.steps]
    report = {
        "title": trace.title,
        "warnings": trace.warnings,
        "notes": trace.notes,
        "steps": steps,
    }
    return _document(report)


def _step_json(step: Step, function: str | None, ignore: Collection[str]) -> Json:
    diff = diff_of(store_of(step), step, function=function)
    entry = {name: getattr(step, name) for name in _COPIED_FIELDS}
    if function:
        inserted, deleted = _line_counts(diff.unified(context=0).split("\n"))
        entry |= {"changed": bool(diff.changes), "inserted": inserted, "deleted": deleted}
    if step.remarks:
        entry["remarks"] = [each._asdict() for each in step.remarks]
    return entry | {"notes": step.notes + diff.notes} | _changes_json(diff, ignore)


def _changes_json(diff: Diff, ignore: Collection[str]) -> Json:
    changes = [name for name in CHANGE_NAMES if name in diff.changes and name not in ignore]
    return {"changes": changes, "account": diff.account}


def range_json(diff: Diff, ignore: Collection[str]) -> str:
    inserted, deleted = _line_counts(diff.unified(context=0).split("\n"))
    counts = {"changed": bool(diff.changes), "inserted": inserted, "deleted": deleted}
    return _document(
        _ends_json(diff) | counts | {"notes": diff.notes} | _changes_json(diff, ignore)
    )


def _ends_json(view: View) -> Json:
    return dict(zip(("first", "last"), map(_named, _ends(view)), strict=True))


def _named(step: Step) -> Json:
    return _fields(step, "number name scope")


def _fields(record: object, names: str) -> Json:
    return {name: getattr(record, name) for name in names.split()}


def _line_counts(hunks: list[str]) -> tuple[int, int]:
    signs = [line[:1] for line in hunks]
    return signs.count("+"), signs.count("-")


def comparison_report(comparison: Comparison) -> Iterator[str]:
    """The verdict and the steps that differ, then the first difference in full."""
    yield from table_of(comparison).text().split("\n")
    if found := comparison.first_divergence:
        hunks = found.diff.unified(ignore=scene_of(comparison).state["ignore"]).split("\n")[:-1]
        yield from ("", "--- A", "+++ B", *hunks) if hunks else ()


def comparison_json(comparison: Comparison) -> str:
    def entry(step: AlignedStep) -> Json:
        numbers = {"a": step.a and step.a.number, "b": step.b and step.b.number}
        return {"name": step.name, "scope": step.scope, **numbers, "diverges": step.diverges}

    found = comparison.first_divergence
    report = {
        "first_divergence": found and entry(found),
        "verdict": headline_of(comparison),
        "is_conclusive": comparison.is_conclusive,
        "uncompared": comparison.uncompared,
        "steps": list(map(entry, comparison.steps)),
    }
    return _document(report)


def counts_json(query: str, counts: list[Count], mentions: list[Mention]) -> str:
    steps = [_named(each.step) | _fields(each, "count change between") for each in counts]
    said = [vars(each) | {"step": _named(each.step)} for each in mentions]
    return _document({"query": query, "steps": steps, "mentions": said})


def history_json(history: History, step: Step, side: Side, line: int) -> str:
    events = list(map(_event, history))
    frames = [each._asdict() | {"inferred": each.inferred} for each in history.locations]
    asked = {"step": _named(step), "side": side, "line": line}
    return _document(asked | {"locations": frames, "made": _event(history.made), "events": events})


def blame_json(blame: Blame, step: Step, side: Side) -> str:
    lines = [
        vars(each) | {"made": _event(each.made), "changed": each.changed and _event(each.changed)}
        for each in blame
    ]
    return _document({"step": _named(step), "side": side, "lines": lines})


def _event(event: Event) -> Json:
    return vars(event) | {"step": _named(event.step), "changes": sorted(event.changes)}


def memory_json(plans: MemoryPlans, side: Side) -> str:
    return _document({"step": _named(plans.step), "side": side, "plans": list(map(_plan, plans))})


def _plan(plan: Plan) -> Json:
    buffers = [
        each._asdict() | {"spans": [span[:2] for span in each.spans]} for each in plan.buffers
    ]
    return _fields(plan, _PLAN_TOTALS) | {
        "conflicts": [each._asdict() for each in plan.conflicts],
        "buffers": buffers,
        "unplanned": [each._asdict() for each in plan.unplanned],
    }


def summary_json(summary: Summary) -> str:
    plans = [_fields(plan, _PLAN_TOTALS) for plan in summary.plans]
    facts = [
        {"function": unit.name}
        | _fields(each, "fingerprint fusion_peaks")
        | {"tables": [_fields(section, "caption columns rows") for section in each.sections]}
        for unit, each in facts_in(summary).items()
    ]
    counts = _fields(summary, "node_count output_count histogram delta")
    return _document(_ends_json(summary) | counts | {"plans": plans, "facts": facts})


def _document(data: Json) -> str:
    return json.dumps(data, indent=1) + "\n"
