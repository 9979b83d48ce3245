"""Building the payload, a chunk at a time, so that a live trace can grow."""

from collections.abc import Iterable

from ir_trace_widget.analysis.analyzer import Analyzer, Task
from ir_trace_widget.analysis.state import ProgramState
from ir_trace_widget.model.language import Language
from ir_trace_widget.model.statements import Unit
from ir_trace_widget.model.steps import StepRecord, TraceRecord
from ir_trace_widget.registry import language_named
from ir_trace_widget.report.annexes import ANNEXES, NEEDED_AT_ONCE
from ir_trace_widget.report.jobs import Job, Part, plan_jobs
from ir_trace_widget.report.stored import (
    FORMAT_VERSION,
    Json,
    Numbering,
    Payload,
    StoredEncoder,
    heading,
    outlined,
    pack,
)
from ir_trace_widget.report.workers import working_on
from ir_trace_widget.support.collector import paused_collector
from ir_trace_widget.support.progress import tracked

# The flow is sent whole each time, so a long live trace sends it only as it grows by a share.
_SHORT_TRACE_STEPS = 500
_FLOW_GROWTH = 1.25
_LATER = [kind for kind in ANNEXES if kind not in NEEDED_AT_ONCE]


class PayloadBuilder:
    """`add` makes a whole chunk. The `stage` methods put some of one together, for `seal`."""

    def __init__(self, analyzer: Analyzer) -> None:
        self._analyzer = analyzer
        self._stored = StoredEncoder(analyzer.parser)
        self._annexes = {kind: create(analyzer.parser) for kind, create in ANNEXES.items()}
        self._texts: Numbering[str] = Numbering()
        self._texts[""]  # So 0 is no text.
        self._tasks: Numbering[Task] = Numbering()
        self._done: set[Unit | Task] = set()
        self._sent: dict[int, StepRecord] = {}
        self._outlined: set[int] = set()
        self._steps_in_flow = 0
        self._has_graphs = False
        self.payload: Payload = {
            "version": FORMAT_VERSION,
            "source": [],
            "derived": [],
            "has_graphs": False,
        }
        self._begin()

    def _begin(self) -> None:
        self._source = ""
        self._head: Json = {"languages": {}, "names": [], "steps": [], "parts": [], "annexes": []}
        self._parts: list[str] = []

    def add(
        self, record: TraceRecord, state: ProgramState | None = None, *, is_growing: bool = False
    ) -> Payload:
        """Append one chunk, which holds whatever differs from the record last added."""
        is_early = _SHORT_TRACE_STEPS < len(record.steps) < self._steps_in_flow * _FLOW_GROWTH
        with_flow = not (is_early and is_growing)
        with paused_collector():
            state = state or ProgramState(self._analyzer, record.steps)
            indices = self._unsent(record, range(len(record.steps)))
            jobs = plan_jobs(state, indices, self._done, with_flow=with_flow)
            with working_on(jobs, self._analyzer) as parts:
                self.stage_texts(record, indices)
                self._annex(_LATER, self._stored, record)
                for job, part in zip(tracked(jobs, "Analysing passes"), parts, strict=True):
                    self.stage_part(job, part)
            if with_flow:
                self.stage_flow(state)
            return self.seal(record, is_growing=is_growing)

    def _unsent(self, record: TraceRecord, indices: Iterable[int]) -> list[int]:
        return [at for at in indices if self._sent.get(at) is not record.steps[at]]

    def stage_outline(self, record: TraceRecord) -> None:
        """The list of steps, without their texts."""
        self._outlined = set(range(len(record.steps)))
        self._stage(outlined(record), sorted(self._outlined))

    def stage_texts(self, record: TraceRecord, indices: Iterable[int]) -> None:
        """Of those steps that are new, which the viewer lists as not yet analysed."""
        indices = self._unsent(record, indices)
        self._sent |= {at: record.steps[at] for at in indices}
        self._outlined.difference_update(indices)
        self._stage(record, indices)

    def _stage(self, record: TraceRecord, indices: list[int]) -> None:
        stored = self._stored
        self._source = self._packed(stored.encode(record, indices))
        languages = dict.fromkeys(snapshot.language for snapshot in stored.new_snapshots)
        self._head["languages"] = {name: _language(language_named(name)) for name in languages}
        self._head["names"] = [unit.name for unit in stored.new_units]
        self._annex(NEEDED_AT_ONCE, stored, record)

    def stage_annexes(self, record: TraceRecord) -> None:
        """Once all the texts of an outline are staged, in whatever order."""
        self._annex(_LATER, self._stored.as_one_chunk(record), record)

    def _annex(self, kinds: Iterable[str], stored: StoredEncoder, record: TraceRecord) -> None:
        found = ([kind, self._annexes[kind](stored, record)] for kind in kinds)
        self._head["annexes"] += [each for each in found if each[1]]

    def stage_part(self, job: Job, part: Part) -> None:
        texts = self._texts
        self._parts.append(part.packed)
        self._head["parts"].append(
            {
                # The viewer only asks whether two texts are equal, so numbers stand in for them.
                "templates": [
                    (int(kind), opcode, texts[operation], texts[types], texts[debug], *counts)
                    for kind, opcode, operation, types, debug, *counts in part.templates
                ],
                "units": self._units(job.units),
                "pairings": [
                    [self._tasks[task], *map(self._units, task.shown or task[:3])]
                    for task in job.tasks
                ],
            }
        )
        self._head["steps"] += [[index, self._tasks[task]] for index, task in job.steps]
        self._done.update(job.units, job.tasks)
        self._has_graphs |= part.has_values

    def stage_flow(self, state: ProgramState) -> None:
        self._steps_in_flow, units = len(state.steps), self._stored.units
        spans = map(state.spans.__getitem__, range(len(state.steps)))
        self._head["flow"] = {
            "hops": [[hop.step, hop.kind, self._tasks[hop.task]] for hop in state.hops],
            "spans": [[span.start, len(span)] for span in spans],
            "chains": [
                {
                    "name": name,
                    "hops": [chain.hops.start, chain.hops.stop],
                    "opening": [[units[unit], *first] for unit, first in chain.opening.items()],
                    "fork": chain.fork,
                }
                for name, chain in state.chains.items()
            ],
        }

    def seal(self, record: TraceRecord, *, is_growing: bool = False) -> Payload:
        derived = " ".join((pack(self._head | {"growing": is_growing}), *self._parts))
        self.payload = {
            "version": FORMAT_VERSION,
            "source": [*self.payload["source"], self._source or self._packed(heading(record))],
            "derived": [*self.payload["derived"], derived],
            "has_graphs": self._has_graphs,
        }
        self._begin()
        return self.payload

    def _packed(self, source: Json) -> str:
        return pack(source | {"is_partial": True} if self._outlined else source)

    def _units(self, units: Iterable[Unit]) -> list[int]:
        return list(map(self._stored.units.__getitem__, units))


def _language(language: Language) -> Json:
    """js/src/payload/language.ts reads it."""
    return {
        "name": language.name,
        "numbered": language.numbered,
        "renumbered": language.renumbered,
        "indented": language.indented,
        "counted": language.counted if language.parser else None,
        "grammar": vars(language.grammar),
        "rules": vars(language.graph_rules),
        "locations": vars(language.locations),
    }
