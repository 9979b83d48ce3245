"""A trace's analysis cut into jobs, each of which any process can do alone and packs alike."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

from ir_trace_widget.analysis.analyzer import Analyzer, Task, Units
from ir_trace_widget.analysis.counts import output_count
from ir_trace_widget.analysis.pairing.result import Pairing
from ir_trace_widget.analysis.state import ProgramState, step_task
from ir_trace_widget.model.statements import Unit
from ir_trace_widget.model.steps import StepRecord
from ir_trace_widget.parser import Parser
from ir_trace_widget.report.statements import TableEncoder, Template
from ir_trace_widget.report.stored import Json, column, pack
from ir_trace_widget.support.collector import paused_collector

JOB_LINES = 80_000
"""Under a second's work."""
_LEAST_JOB_LINES = 10_000


class Job(NamedTuple):
    units: Units
    """Those whose statements it packs."""
    tasks: tuple[Task, ...]
    steps: tuple[tuple[int, Task], ...]
    """Those that are ready once it and all earlier jobs are done."""


class Part(NamedTuple):
    """A job's outcome."""

    packed: str
    templates: list[Template]
    has_values: bool


def step_units(parser: Parser, step: StepRecord) -> Iterator[Unit]:
    for snapshot in dict.fromkeys(step.snapshots):
        yield from parser.module(snapshot).units


def plan_jobs(
    state: ProgramState, indices: Iterable[int], done: Container[Unit | Task], *, with_flow: bool
) -> list[Job]:
    """For some steps, and for the hops of all if the flow is wanted too."""
    parser, own = state.analyzer.parser, set(indices)
    hops = defaultdict(list)
    for hop in state.hops if with_flow else ():
        if (task := hop.task) not in done:
            hops[hop.step].append(task)
    pieces: list[Job] = []
    planned: set[Unit | Task] = set()
    for index in sorted(own | hops.keys()):
        wanted: list[Unit | Task] = [*hops[index]]
        steps = []
        if index in own:
            steps.append((index, step_task(parser, state.steps[index], state.step_hop(index))))
            wanted += [steps[-1][1], *step_units(parser, state.steps[index])]
        new = [each for each in dict.fromkeys(wanted) if each not in planned and each not in done]
        planned.update(new)
        units = tuple(each for each in new if not isinstance(each, Task))
        pieces.append(Job(units, tuple(at for at in new if isinstance(at, Task)), tuple(steps)))
    return list(_gathered(pieces))


def _gathered(pieces: list[Job]) -> Iterator[Job]:
    """A short trace gets two jobs, for two cores to share."""
    sizes = [sum(len(unit.lines) for unit in piece.units) for piece in pieces]
    limit = min(JOB_LINES, max(sum(sizes) // 2 + 1, _LEAST_JOB_LINES))
    start = lines = 0
    for stop, size in enumerate(sizes, 1):
        if (lines := lines + size) >= limit:
            yield _joined(pieces[start:stop])
            start, lines = stop, 0
    yield _joined(pieces[start:])


def _joined(pieces: list[Job]) -> Job:
    return Job(
        tuple(unit for piece in pieces for unit in piece.units),
        tuple(task for piece in pieces for task in piece.tasks),
        tuple(step for piece in pieces for step in piece.steps),
    )


def run_job(analyzer: Analyzer, units: Units, tasks: Iterable[Task]) -> Part:
    """js/src/payload/format.ts describes what it packs."""
    parser, encoder = analyzer.parser, TableEncoder()
    places = {unit: at for at, unit in enumerate(units, 1)}
    tables: list[Json] = []
    pairings = []
    has_values = False

    def pack_tables(stop: int) -> None:
        nonlocal has_values
        for unit in units[len(tables) : stop]:
            statements = parser.statements(unit)
            has_values |= bool(unit.name and statements.owners)
            outputs = output_count(parser, unit)
            tables.append(encoder.encode(unit, statements) | {"outputs": outputs})

    with paused_collector():
        for task in tasks:
            pairings.append(_encoded(analyzer.pairing_for(task)))
            # At once, while the processor's cache still holds what was parsed for it.
            pack_tables(max((places.get(unit, 0) for unit in task.after), default=0))
        pack_tables(len(units))
        packed = pack({"tables": tables, "pairings": pairings})
    return Part(packed, encoder.templates.take_fresh(), has_values)


def _encoded(pairing: Pairing) -> Json:
    # Positions are given from where the previous run ended, which is mostly 0.
    runs: list[int] = []
    new = 0
    for _, olds, start, news, changes in pairing.runs:
        runs += olds, start - new if news else 0, news, changes
        new = start + news if news else new
    links: dict[str, list[int]] = {}
    old = new = 0
    for link in pairing.links:
        # Last the call's line, or -1 for no call, or -2 for a link that the compiler states.
        extra = -2 if link.is_stated else link.call
        links.setdefault(link.kind, []).extend((link.before - old, link.after - new, extra))
        old, new = link.before, link.after
    return {
        "runs": column(runs),
        "links": links,
        "account": pairing.account,
        "notes": pairing.notes,
        **({"isTranslation": True} if pairing.is_translation else {}),
    }
