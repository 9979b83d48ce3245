"""From the records of PyTorch's structured log to graphs, and from a graph's stages to steps."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from ir_trace_widget.compilers.torch.origins import Call, Linker, Names, Origins
from ir_trace_widget.plugin import Snapshot, SnapshotPool, StepRecord, TraceRecord

CODE, PRE_FUSION, POST_FUSION = "inductor_output_code", "ir_pre_fusion", "ir_post_fusion"
JOINT, BACKWARD = "aot_joint_graph", "aot_backward_graph"
_PHASES = {
    "dynamo_output_graph": "Dynamo",
    "before_pre_grad_graph": "Pre-grad",
    "after_pre_grad_graph": "Pre-grad",
    JOINT: "AOTAutograd",
    "aot_inference_graph": "AOTAutograd",
    "before_joint_graph": "AOTAutograd",
    "after_joint_graph": "AOTAutograd",
    "aot_forward_graph": "AOTAutograd",
    BACKWARD: "AOTAutograd",
    "fx_graph_readable": "Post-grad",
    "before_post_grad_graph": "Post-grad",
    "fx_graph_transformed": "Post-grad",
    "inductor_post_grad_graph": "Post-grad",
    PRE_FUSION: "Scheduler",
    POST_FUSION: "Scheduler",
    "output_code": "Code generation",
    CODE: "Code generation",
}
_RANKS = {name: rank for rank, name in enumerate(_PHASES)}
_LANGUAGES = {"Scheduler": "inductor", "Code generation": "python"}
_PROVENANCE = "inductor_provenance_tracking_node_mappings"
_MAPPINGS = ("postToPre", "cppCodeToPost")
_ENDS = ("compilation_metrics", "bwd_compilation_metrics")
_CACHE_HITS = ("fx_graph_cache_hit", "aotautograd_cache_hit")
_GRAPH_BREAK = "dynamo_graph_break_reason"
KINDS = frozenset((*_PHASES, *_ENDS, *_CACHE_HITS, _PROVENANCE, _GRAPH_BREAK, "dynamo_start"))
"""The records that matter. Most of a log is others."""

_GRAPH_ID = re.compile(r"\s*# graph id: \d+")
_NO_INPUT = "This is the first stage that PyTorch prints."
_CACHED = (
    "This graph came from PyTorch's disk cache, so some stages did not run; "
    "set TORCHINDUCTOR_FORCE_DISABLE_CACHES=1."
)
_NO_KERNELS = (
    "The dump does not say which nodes went into each kernel. "
    "INDUCTOR_PROVENANCE=1 adds that; a backward graph also needs "
    "torch._functorch.config.force_non_lazy_backward_lowering = True. irt.capture() needs neither."
)
_SIDE_BRANCH = "The scheduler's IR is a branch of its own: the generated code follows the FX graph."


class Stage(NamedTuple):
    name: str
    text: Snapshot
    passes: Sequence[StepRecord] = ()
    """Those that led to it, if they were observed."""


@dataclass
class Graph:
    """One program: what became of one graph."""

    name: str
    start: Snapshot | None = None
    """For a backward graph, the joint one that it is cut from."""
    stages: list[Stage] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    error: str = ""
    passes: list[StepRecord] = field(default_factory=list)
    """Those since the last stage."""
    provenance: Mapping[str, Any] = field(default_factory=dict)
    """PyTorch's own mappings. The next three are what a capture sees in their place."""
    traced_from: Mapping[str, str] = field(default_factory=dict)
    lowered_from: Names = field(default_factory=dict)
    calls: list[Call] = field(default_factory=list)

    def add(self, name: str, text: Snapshot) -> None:
        self.stages.append(Stage(name, text, self.passes))
        self.passes = []

    def set_provenance(self, text: str) -> None:
        mappings = json.loads(text)
        tables = [mappings.get(key, {}) for key in _MAPPINGS] if isinstance(mappings, dict) else [0]
        if not all(
            isinstance(table, dict) and all(map(_is_names, table.values())) for table in tables
        ):
            raise ValueError("these are not PyTorch's provenance mappings")
        self.provenance = mappings

    def insert(self, name: str, text: Snapshot) -> None:
        self.stages.append(Stage(name, text))
        self.stages.sort(key=lambda stage: _RANKS[stage.name])

    def text(self, *names: str) -> Snapshot | None:
        """Of the last stage that has one of these names."""
        return next((each.text for each in reversed(self.stages) if each.name in names), None)

    def is_past(self, name: str) -> bool:
        return bool(self.stages) and _RANKS[self.stages[-1].name] >= _RANKS[name]

    def record(self, linker: Linker) -> TraceRecord:
        steps: list[StepRecord] = []
        latest = {"": self.start}
        for name, after, passes in self.stages:
            chain = "scheduler" if after.language == "inductor" else ""
            before = latest.get(chain, latest[""])
            step = StepRecord(name, 0, before or Snapshot((), after.language), after, chain=chain)
            if before is None:
                step = replace(step, missing="before", notes=(_NO_INPUT,))
            elif before != after:
                step = replace(step, origins=self._origins(linker, name, before, after))
            if name == PRE_FUSION and before:
                step = replace(step, notes=(_SIDE_BRANCH,))
            if after.language == "python" and before and not step.origins:
                step = replace(step, notes=(_NO_KERNELS,))
            inner = [linker.with_origins(each) for each in passes]
            steps += [replace(each, phase=_PHASES[name]) for each in (step, *inner)]
            latest[chain] = after
        if steps and self.error:
            steps += self._failure(linker, latest[""] or steps[-1].after, steps[-1].phase)
        if steps:
            steps[0] = replace(steps[0], notes=(*dict.fromkeys(self.notes), *steps[0].notes))
        numbered = (replace(step, number=number) for number, step in enumerate(steps, 1))
        return TraceRecord(self.name, tuple(numbered))

    def _failure(self, linker: Linker, last: Snapshot, phase: str) -> list[StepRecord]:
        failed = StepRecord("compile", 0, last, Snapshot((), last.language), missing="after")
        failed = replace(failed, status="failed", error=self.error)
        ran = [replace(linker.with_origins(each), depth=each.depth - 1) for each in self.passes]
        steps = ran if any(each.error for each in ran) else [*ran, failed]
        return [replace(each, phase=phase) for each in steps]

    def _origins(self, linker: Linker, name: str, before: Snapshot, after: Snapshot) -> Origins:
        if before.language == "inductor":
            return linker.fused(before, after)
        if after.language == "inductor":
            return linker.lowered(before, after, self.lowered_from)
        if after.language == "python":
            return linker.generated(before, after, self.provenance, self.calls)
        if _RANKS[name] < _RANKS[JOINT] or self._is_traced(before):
            return linker.kept(before, after)
        # Tracing names every node afresh. PyTorch's mappings are from the last graph's names.
        last = self.text("inductor_post_grad_graph") or after
        sources = self.traced_from or linker.surviving(after, last, self.provenance)
        return linker.traced(before, after, sources) if name != BACKWARD else ()

    def _is_traced(self, text: Snapshot) -> bool:
        later = (each.text for each in self.stages if _RANKS[each.name] >= _RANKS[JOINT])
        return text == self.start or text in later


@dataclass
class _Frame:
    """One compile of one Python frame."""

    forward: Graph
    backward: Graph | None = None


class Graphs:
    """Sorts records, which are fed in order, into graphs."""

    def __init__(self, pool: SnapshotPool) -> None:
        self._pool = pool
        self._frames: dict[str, _Frame] = {}
        self.all: list[Graph] = []
        self.current = Graph("")
        """The one that the latest stage belongs to."""
        self.is_compiling = False

    def snapshot(self, text: str, stage: str = JOINT) -> Snapshot:
        body, _, last = text.rstrip().rpartition("\n")
        text = body.rstrip() if _GRAPH_ID.fullmatch(last) else text.rstrip()
        return self._pool.from_text(text, _LANGUAGES.get(_PHASES[stage], "fx"))

    def feed(self, record: Mapping[str, Any], payload: str) -> list[Graph]:
        """Returns the graphs whose compile this record ends."""
        kind, key = kind_of(record), _compile_id(record)
        self.is_compiling = bool(key) and kind not in _ENDS
        if kind == "dynamo_start":
            stack = record[kind].get("stack") or [{}]
            self._begin(key, f"{stack[-1].get('name', 'graph')} {key}")
            return []
        frame = self._frames.get(key) or self._begin(key, f"graph {key}".rstrip())
        if kind in _ENDS:
            return self._end(frame, kind, record[kind])
        if kind == _GRAPH_BREAK:
            frame.forward.notes.append(_graph_break(payload))
        elif kind in _CACHE_HITS:
            self.current.notes.append(_CACHED)
        elif kind == _PROVENANCE:
            self.current.set_provenance(payload)
        elif kind in _PHASES:
            self.current = self._graph_for(key, frame, kind, payload)
            self.current.add(kind, self.snapshot(payload, kind))
            if kind == CODE and not key:
                return [self.current]
        return []

    def _begin(self, key: str, name: str) -> _Frame:
        frame = self._frames[key] = _Frame(Graph(name))
        self.current = frame.forward
        self.all.append(frame.forward)
        return frame

    def _graph_for(self, key: str, frame: _Frame, kind: str, payload: str) -> Graph:
        forward, backward = frame.forward, frame.backward
        if kind == CODE:
            is_backward = "_backward']" in payload.partition("\n")[0]
        elif _RANKS[kind] > _RANKS[BACKWARD]:
            is_due = backward is not None and forward.is_past(CODE) and not backward.is_past(kind)
            is_backward = is_due or " tangents_1: " in payload
        else:
            is_backward = kind == BACKWARD
        if not is_backward:
            # A backend may cut a frame's graph into several.
            return self._begin(key, forward.name).forward if forward.is_past(kind) else forward
        if backward is None or backward.is_past(kind):
            joint = forward.text(JOINT, "after_joint_graph") if kind == BACKWARD else None
            backward = frame.backward = Graph(f"{forward.name} backward", joint)
            self.all.append(backward)
        return backward

    def _end(self, frame: _Frame, kind: str, metrics: Mapping[str, Any]) -> list[Graph]:
        backward = frame.backward
        graph = frame.forward if kind == _ENDS[0] else backward or frame.forward
        if metrics.get("fail_type"):
            name = str(metrics["fail_type"]).removeprefix("<class '").removesuffix("'>")
            graph.error = f"{name}: {metrics.get('fail_reason')}".strip()
        ended = [each for each in self.all if each.name == graph.name or each is graph]
        return ended + ([backward] if backward and backward.is_past(CODE) else [])


def _is_names(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(each, str) for each in value)


def kind_of(record: Mapping[str, Any]) -> str:
    kind = next(iter(record), "")
    return str(record[kind]["name"]) if kind == "artifact" else kind


def _compile_id(record: Mapping[str, Any]) -> str:
    """As PyTorch spells it."""
    parts = [f"!{record['compiled_autograd_id']}"] if "compiled_autograd_id" in record else []
    parts += [str(record[key]) for key in ("frame_id", "frame_compile_id") if key in record]
    return "/".join(parts)


def _graph_break(payload: str) -> str:
    """Where and why, without the hints and tracebacks."""
    lines = [line.strip() for line in payload.split("\n")]
    reasons = [line for line in lines if line.startswith("Explanation: ")] or lines[1:2]
    return f"{lines[0]}. {''.join(reasons[:1]).removeprefix('Explanation: ')}".strip()
