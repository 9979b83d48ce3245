"""Stages from PyTorch's structured log, and between them each FX pass and the scheduler's IR."""

import linecache
import logging
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import partial
from types import ModuleType
from typing import Any

from ir_trace_widget.compilers.torch.origins import Call, Linker
from ir_trace_widget.compilers.torch.stages import (
    CODE,
    JOINT,
    KINDS,
    POST_FUSION,
    PRE_FUSION,
    Graph,
    Graphs,
    kind_of,
)
from ir_trace_widget.plugin import (
    SOURCES,
    Snapshot,
    SnapshotPool,
    StepRecord,
    compiled,
    guarded,
    is_recording,
    is_wrapped,
    python_sources,
    wrap_method,
)

_SOURCE_FILE = re.compile(r"# .*?File: (.*?):\d+ in ")
_BACKWARD_DUE = "Its backward graph is a program of its own once backward() runs in the capture."


@dataclass
class _Session:
    """What the hooks share. Dynamo compiles one frame at a time."""

    graphs: Graphs = field(default_factory=lambda: Graphs(SnapshotPool()))
    module: Any = None
    """The outermost graph module that FX passes are running on."""
    running: list[tuple[object, int, float]] = field(default_factory=list)
    """Each open observer, its place in the current graph's passes, and when it began."""
    source_graph: int = 0
    """The id of the graph that AOTAutograd traces."""

    def printed(self) -> Snapshot:
        text = self.module.print_readable(False, include_stride=True, include_device=True)
        return self.graphs.snapshot(text)


_session = _Session()


def _watch(work: Callable[..., object], *arguments: Any) -> None:
    if is_recording():
        guarded(partial(work, *arguments))


class _Handler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        _watch(_hear, record)


def hook_stages(dynamo: ModuleType, undo: ExitStack) -> None:
    # PyTorch quotes from Python's cache of lines, which a reload leaves as it was.
    guarded(partial(python_sources, list(linecache.cache)))
    logger, handler = logging.getLogger("torch.__trace"), _Handler()
    logger.addHandler(handler)
    undo.callback(logger.removeHandler, handler)
    undo.callback(lambda: vars(_session).update(vars(_Session())))


def _hear(record: Any) -> None:
    if kind_of(record.metadata) not in KINDS:
        return
    graphs = _session.graphs
    for graph in graphs.feed(record.metadata, record.payload or ""):
        if any(each is graph for each in graphs.all):
            graphs.all = [each for each in graphs.all if each is not graph]
            _hand_over(graph)


def _hand_over(graph: Graph) -> None:
    if not graph.stages:
        return
    waiting = (each for each in _session.graphs.all if each.name == f"{graph.name} backward")
    if any(not each.is_past(CODE) for each in waiting):
        graph.notes.append(_BACKWARD_DUE)
    found = filter(None, map(_SOURCE_FILE.search, set(graph.stages[0].text.lines)))
    sources = python_sources(each[1] for each in found)
    compiled(replace(graph.record(Linker()), attachments={SOURCES: sources}))


def hook_inductor(compile_fx: ModuleType, undo: ExitStack) -> None:
    for name in ("compile_fx", "_compile_fx_inner"):
        wrap_method(undo, compile_fx, name, _uncached)
    for phase in ("pre_grad", "joint_graph", "post_grad"):
        wrap_method(undo, compile_fx, f"_recursive_{phase}_passes", partial(_run_phase, phase))
    observer = sys.modules["torch.fx.passes.graph_transform_observer"].GraphTransformObserver
    wrap_method(undo, observer, "__enter__", _enter)
    wrap_method(undo, observer, "__exit__", _exit)
    debug = sys.modules["torch._inductor.debug"]
    for stage in (PRE_FUSION, POST_FUSION):
        wrap_method(undo, debug, f"log_{stage}", partial(_log_schedule, stage))
    hook_kernels(debug, undo)


def _uncached(compile_graph: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
    """A graph from a cache has run no pass. The caches are neither read nor written."""
    with ExitStack() as patches:
        _watch(_turn_caches_off, patches)
        return compile_graph(*arguments, **keywords)


def _turn_caches_off(patches: ExitStack) -> None:
    inductor, autograd = (sys.modules[f"torch.{at}.config"] for at in ("_inductor", "_functorch"))
    patches.enter_context(inductor.patch(fx_graph_cache=False, fx_graph_remote_cache=False))
    patches.enter_context(
        autograd.patch(enable_autograd_cache=False, enable_remote_autograd_cache=False)
    )


def _run_phase(phase: str, run: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
    """It calls itself for each subgraph, whose passes are shown in the whole graph."""
    if _session.module is not None or not arguments or not is_recording():
        return run(*arguments, **keywords)
    _session.module = arguments[0]
    try:
        if phase == "joint_graph":
            guarded(_note_sources)
        result = run(*arguments, **keywords)
        guarded(partial(_end_phase, phase, result))
        return result
    finally:
        _session.module, _session.running = None, []


def _note_sources() -> None:
    def names(sources: Any) -> Iterator[str]:
        for source in sources:
            if source.graph_id == _session.source_graph:
                yield source.name
            yield from names(source.from_node)

    nodes = _session.module.graph.nodes
    found = {node.name: next(names(node.meta.get("from_node", ())), "") for node in nodes}
    _session.graphs.current.traced_from = {name: at for name, at in found.items() if at}


def _end_phase(phase: str, result: Any) -> None:
    graph = _session.graphs.current
    if phase == "pre_grad":
        _session.source_graph = id(result.graph)
    elif phase == "joint_graph" and graph.stages and graph.stages[-1].name == JOINT:
        # PyTorch logs this stage only for inference.
        _session.module = result or _session.module
        graph.add("after_joint_graph", _session.printed())


def _enter(enter: Callable[[Any], Any], observer: Any) -> Any:
    _watch(_start_pass, observer)
    return enter(observer)


def _exit(leave: Callable[..., Any], observer: Any, kind: Any, error: Any, traceback: Any) -> Any:
    _watch(_finish_pass, observer, error)
    return leave(observer, kind, error, traceback)


def _start_pass(observer: Any) -> None:
    # Passes also run on the small graphs that are traced for patterns.
    if _session.module is None or not any(at is observer.gm for at in _session.module.modules()):
        return
    passes, before = _session.graphs.current.passes, _session.printed()
    name, depth = observer.passname, len(_session.running) + 1
    passes.append(StepRecord(name, 0, before, Snapshot((), "fx"), depth=depth, missing="after"))
    _session.running.append((observer, len(passes) - 1, time.perf_counter()))


def _finish_pass(observer: Any, error: BaseException | None) -> None:
    if not _session.running or _session.running[-1][0] is not observer:
        return
    _, index, start = _session.running.pop()
    passes = _session.graphs.current.passes
    inner = sum(each.seconds or 0 for each in passes[index + 1 :])
    step = replace(passes[index], seconds=time.perf_counter() - start - inner)
    if error:
        passes[index] = replace(step, status="failed", error=f"{type(error).__name__}: {error}")
    else:
        passes[index] = replace(step, after=_session.printed(), missing=None)


def _lowering() -> Any:
    return sys.modules["torch._inductor.virtualized"].V.graph


def _subgraph() -> str:
    """The name of the one that is being lowered; empty for the graph itself."""
    return str(_lowering().name) if hasattr(_lowering(), "parent") else ""


def _log_schedule(stage: str, log: Callable[[Any], None], nodes: Any) -> None:
    _watch(_add_schedule, stage, nodes)
    log(nodes)


def _add_schedule(stage: str, nodes: Any) -> None:
    graph = _session.graphs.current
    if _subgraph() or graph.is_past(stage):
        return
    text = "\n\n\n".join(node.debug_str() for node in nodes)
    graph.add(stage, _session.graphs.snapshot(text, stage))
    if stage == PRE_FUSION:
        graph.lowered_from = {each.get_name(): _computed(each.node) for each in nodes}


def _computed(operation: Any) -> list[str]:
    """The FX nodes of an operation of Inductor's. An external kernel knows its own exactly."""
    if operation is None:
        return []
    # One with several results has no origin, and its origins include what fed it.
    if hasattr(operation, "python_kernel_name") and (
        own := operation.origin_node or operation.fx_node
    ):
        return [own.name]
    # Inside a subgraph, the origins include nodes of the graph around it.
    return [node.name for node in operation.origins if node.graph is _lowering().graph]


def hook_kernels(module: ModuleType, undo: ExitStack) -> None:
    """Turning PyTorch's own provenance on would put comments into the generated code."""
    name = "set_kernel_post_grad_provenance_tracing"
    # A module that is imported during a capture takes the wrapper from `debug`, and keeps it.
    if not is_wrapped(module, name):
        wrap_method(undo, module, name, _name_kernel)


def _name_kernel(note: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
    _watch(lambda: _add_call(*arguments, **keywords))
    return note(*arguments, **keywords)


def _add_call(node_schedule: Any, kernel_name: str, is_extern: bool = False) -> None:
    parts = [node_schedule] if is_extern else [getattr(at, "node", None) for at in node_schedule]
    nodes = [name for part in parts for name in _computed(part)]
    _session.graphs.current.calls.append(Call(_subgraph(), kernel_name, nodes))
