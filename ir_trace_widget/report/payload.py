"""Building the payload, a chunk at a time, so that a live trace can grow."""

from collections.abc import Sequence

from ir_trace_widget.analysis.analyzer import Analyzer
from ir_trace_widget.analysis.pairing.result import Pairing
from ir_trace_widget.analysis.state import ProgramState
from ir_trace_widget.model.language import Language
from ir_trace_widget.model.statements import Module
from ir_trace_widget.model.steps import StepRecord, TraceRecord
from ir_trace_widget.registry import language_named
from ir_trace_widget.report.annexes import ANNEXES
from ir_trace_widget.report.statements import TableEncoder
from ir_trace_widget.report.stored import (
    FORMAT_VERSION,
    Json,
    Numbering,
    Payload,
    StoredEncoder,
    pack,
)
from ir_trace_widget.support.collector import paused_collector
from ir_trace_widget.support.progress import tracked

# The flow is sent whole each time, so a long live trace sends it only as it grows by a share.
_SHORT_TRACE_STEPS = 500
_FLOW_GROWTH = 1.25


class PayloadBuilder:
    def __init__(self, analyzer: Analyzer) -> None:
        self._analyzer = analyzer
        self._stored = StoredEncoder(analyzer.parser)
        self._tables = TableEncoder()
        self._annexes = {kind: create(analyzer.parser) for kind, create in ANNEXES.items()}
        self._pairings: Numbering[Pairing] = Numbering()
        self._sent: Sequence[StepRecord] = ()
        self._steps_in_flow = 0
        self.payload: Payload = {
            "version": FORMAT_VERSION,
            "source": [],
            "derived": [],
            "has_graphs": False,
        }

    def add(self, record: TraceRecord, *, is_growing: bool = False) -> Payload:
        """Append one chunk, which holds whatever differs from the record last added."""
        sent, steps = self._sent, record.steps
        indices = [at for at, step in enumerate(steps) if at >= len(sent) or sent[at] is not step]
        with paused_collector():
            state = ProgramState(self._analyzer, steps)
            analysed = [self._step(state, at) for at in tracked(indices, "Analysing passes")]
            stored = pack(self._stored.encode(record, indices))
            derived: Json = {"steps": analysed, "growing": is_growing}
            is_flow_due = not _SHORT_TRACE_STEPS < len(steps) < self._steps_in_flow * _FLOW_GROWTH
            derived |= {"flow": self._flow(state)} if is_flow_due or not is_growing else {}
            derived |= self._new_tables(record)
            self.payload = {
                "version": FORMAT_VERSION,
                "source": [*self.payload["source"], stored],
                "derived": [*self.payload["derived"], pack(derived)],
                "has_graphs": self.payload["has_graphs"] or self._has_values(),
            }
        self._sent = steps
        return self.payload

    def _step(self, state: ProgramState, index: int) -> list[int]:
        pairing = self._pairings[state.step_pairing(index)]
        return [index, pairing, *self._analyzer.line_counts(state.steps[index])]

    def _flow(self, state: ProgramState) -> Json:
        self._steps_in_flow, units = len(state.steps), self._stored.units
        spans = map(state.spans.__getitem__, range(len(state.steps)))
        return {
            "hops": [
                [hop.step, hop.kind, self._pairings[state.pairing(hop)]] for hop in state.hops
            ],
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

    def _new_tables(self, record: TraceRecord) -> Json:
        statements, units = self._analyzer.parser.statements, self._stored.new_units
        tables = [self._tables.encode(unit, statements(unit)) for unit in tracked(units, "Packing")]
        annexes = {kind: annex(self._stored, record) for kind, annex in self._annexes.items()}
        languages = dict.fromkeys(snapshot.language for snapshot in self._stored.new_snapshots)
        return {
            "languages": {name: _language(language_named(name)) for name in languages},
            "templates": self._tables.templates.take_fresh(),
            "tables": tables,
            "pairings": [self._pairing(each) for each in self._pairings.take_fresh()],
            "annexes": {kind: data for kind, data in annexes.items() if data},
        }

    def _pairing(self, pairing: Pairing) -> Json:
        # Positions are given from where the previous run ended, which is mostly 0.
        runs, new = [], 0
        for run in pairing.runs:
            runs += [run.before_count, run.after - new if run.after_count else 0]
            runs += [run.after_count, run.changes]
            new = run.after + run.after_count if run.after_count else new
        links: dict[str, list[int]] = {}
        old = new = 0
        for link in pairing.links:
            # Last the call's line, or -1 for no call, or -2 for a link that the compiler states.
            extra = -2 if link.is_stated else link.call
            links.setdefault(link.kind, []).extend((link.before - old, link.after - new, extra))
            old, new = link.before, link.after
        return {
            "before": self._units(pairing.before),
            "after": self._units(pairing.after),
            "runs": runs,
            "links": links,
            "account": pairing.account,
            "notes": pairing.notes,
            **({"context": self._units(pairing.context)} if pairing.context.units else {}),
            **({"isTranslation": True} if pairing.is_translation else {}),
        }

    def _units(self, module: Module) -> list[int]:
        return [self._stored.units[unit] for unit in module.units]

    def _has_values(self) -> bool:
        statements = self._analyzer.parser.statements
        return any(unit.name and statements(unit).owners for unit in self._stored.new_units)


def _language(language: Language) -> Json:
    """js/src/payload/language.ts reads it."""
    return {
        "numbered": language.numbered,
        "indented": language.indented,
        "counted": language.counted if language.parser else None,
        "grammar": vars(language.grammar),
        "rules": vars(language.graph_rules),
    }
