"""One compile as one pipeline: MLIR's passes, LLVM's, and the translations between them."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from ir_trace_widget.compilers.llvm import reader as llvm_reader
from ir_trace_widget.compilers.mlir import reader as mlir_reader
from ir_trace_widget.compilers.triton import STAGES
from ir_trace_widget.plugin import (
    Snapshot,
    SnapshotPool,
    StepRecord,
    TraceRecord,
    text_entry,
    with_line_feeds,
)

INTERNAL = "Internal_"
"""Ahead of the name of a dump that a pass prints of its own accord."""
LOWERED = "lowered"
"""A stage that Triton keeps no file of: the output of its last MLIR pass."""

_PHASES = {
    "ttir": "TTIR",
    "glir": "TTIR",
    "ttgir": "TTGIR",
    LOWERED: "TTGIR to LLVM",
    "llir": "LLVM IR",
    "ptx": "PTX",
    "amdgcn": "AMDGCN",
}
_LANGUAGES = {"llir": "llvm", "ptx": "ptx", "amdgcn": "amdgcn"}
_INLINERS = ("Inliner", "InlinerPass", "GluonInline")
_NESTED = ("Canonicalizer", "CanonicalizerPass", "GluonSimplifyControlFlow")
_LOWERING = re.compile(
    "TritonGPUAllocateWarpGroups|TritonAMDGPUUpdateAsyncWaitCount|SCFToControlFlow|Allocate"
    "|ConvertTriton(?:AMD)?GPUToLLVM"
)
# AMD's code generator is another LLVM, whose name for the module would start another program.
_MODULE, _AMD_MODULE = "; ModuleID = 'LLVMDialectModule'", "; ModuleID = 'triton-amd-codegen'"
_KERNEL = re.compile(r"\btt\.func public @([\w$.]+)")
_SETTINGS = {
    "num_ctas": re.compile(r'ttg\.num-ctas"? = (\d+)'),
    "num_warps": re.compile(r'ttg\.num-warps"? = (\d+)'),
    "target": re.compile(r'ttg\.target"? = "([\w:-]+)'),
    "num_stages": re.compile(r"num(?<!\wnum)[-_]stages=(\d+)"),
}

_INLINED = (
    "The inliner changed the module before the next dump, so this pass's output is unknown, and "
    "its change counts as the inliner's."
)
_BARE = "Triton prints its internal dumps without locations or value names."
_WHOLE_STAGE = "This is a whole stage. Set MLIR_ENABLE_DUMP=1 to see its passes."
_NO_LLVM_PASSES = "This includes LLVM's passes. Set LLVM_IR_ENABLE_DUMP=1 to see each of them."
_LAST_PASS = "Triton prints no output for its last MLIR pass."
_FIRST_LLVM_PASS = "Triton prints no input for LLVM's first pass."
_NO_STAGES = (
    "A log holds no assembly. To see it, open a folder with the log and the kernel's stage files, "
    "which are in TRITON_CACHE_DIR."
)


@dataclass(frozen=True)
class Compile:
    """What is known of one compile. Any part may be missing."""

    mlir_log: str = ""
    llvm_log: str = ""
    stages: Mapping[str, str] = field(default_factory=dict)
    """Texts by the suffix of their files."""
    settings: Mapping[str, str] = field(default_factory=dict)
    label: str = "Triton's dump"


class Names:
    """A kernel's first compile has its name, and later ones add what they set otherwise."""

    def __init__(self) -> None:
        self._first: dict[str, Mapping[str, str]] = {}
        self._counts: Counter[str] = Counter()

    def take(self, kernel: str, settings: Mapping[str, str]) -> str:
        first = self._first.setdefault(kernel, settings)
        differing = _listed({key: own for key, own in settings.items() if first.get(key) != own})
        name = f"{kernel} ({differing})" if differing else kernel
        self._counts[name] += 1
        return f"{name} ({self._counts[name]})" if self._counts[name] > 1 else name


def build_trace(compile_: Compile, pool: SnapshotPool, names: Names) -> TraceRecord:
    stages = {
        stage: pool.framed(
            pool.from_text(with_line_feeds(text).strip("\n"), _LANGUAGES.get(stage, "mlir")), text
        )
        for stage, text in compile_.stages.items()
    }
    warnings: tuple[str, ...] = ()
    if compile_.mlir_log:
        printed = mlir_reader.read_log(text_entry(compile_.label, compile_.mlir_log))
        steps, warnings = list(_mlir_steps(printed.steps, stages.get(LOWERED))), printed.warnings
    else:
        steps = _stage_steps(stages)
    llvm: Sequence[StepRecord] = ()
    if compile_.llvm_log:
        log = compile_.llvm_log.replace(_AMD_MODULE, _MODULE)
        printed = llvm_reader.read_log(text_entry(compile_.label, log))
        llvm, warnings = printed.steps, warnings + printed.warnings
    steps += _back_end(steps, llvm, stages)

    texts = [compile_.mlir_log, *compile_.stages.values()]
    kernel = next((found[1] for text in texts if (found := _KERNEL.search(text))), "kernel")
    settings = {**_settings(compile_), **compile_.settings}
    if steps and settings:
        steps[0] = replace(steps[0], notes=(f"Compiled with {_listed(settings)}.", *steps[0].notes))
    return TraceRecord(
        names.take(kernel, settings),
        tuple(replace(step, number=number) for number, step in enumerate(steps, 1)),
        warnings,
        () if "llir" in stages or not compile_.mlir_log else (_NO_STAGES,),
    )


def _settings(compile_: Compile) -> dict[str, str]:
    text = compile_.mlir_log or compile_.stages.get("ttgir", "")
    return {name: found[1] for name, each in _SETTINGS.items() if (found := each.search(text))}


def _listed(settings: Mapping[str, str]) -> str:
    return ", ".join(f"{key}={value}" for key, value in settings.items())


def _mlir_steps(printed: Sequence[StepRecord], last: Snapshot | None) -> Iterator[StepRecord]:
    """Each dump is of the whole module, so a pass's output is the next dump that is not its own."""
    starts: list[int] = []
    for index, step in enumerate(printed):
        in_inliner = starts and printed[starts[-1]].name in _INLINERS
        is_nested = in_inliner and step.name in _NESTED and step.scope
        if not starts or not (is_nested or step.name.startswith(INTERNAL)):
            starts.append(index)
    phase = "ttgir" if any("ttg.target" in line for line in printed[0].before.lines) else "ttir"
    for start, stop in pairwise([*starts, len(printed)]):
        step, inner = printed[start], printed[start + 1 : stop]
        if step.name == "ConvertTritonToTritonGPU":
            phase = "ttgir"
        elif phase == "ttgir" and _starts_lowering(printed[start : stop + 1]):
            phase = LOWERED
        after = printed[stop].before if stop < len(printed) else last
        own = _between(step, step.before, after)
        if after is None and phase == LOWERED and own.status == "ok" and not own.warnings:
            own = replace(own, notes=(_LAST_PASS,))
        children = _in_inliner(inner, after) if step.name in _INLINERS else _internal(step, inner)
        yield replace(own, phase=_PHASES[phase])
        yield from (replace(child, phase=_PHASES[phase], depth=1) for child in children)


def _starts_lowering(steps: Sequence[StepRecord]) -> bool:
    """NVIDIA's lowering opens with a pass that also runs in the stage before."""
    opener = steps[0].name == "TritonGPUCombineTensorSelectAndIf"
    return bool(_LOWERING.match(steps[-1 if opener else 0].name))


def _between(step: StepRecord, before: Snapshot, after: Snapshot | None) -> StepRecord:
    return replace(
        step,
        before=before,
        after=after or Snapshot((), "mlir"),
        missing=None if after else "after",
        depth=0,
        notes=(),
        shared=False,
    )


def _internal(parent: StepRecord, inner: Sequence[StepRecord]) -> Iterator[StepRecord]:
    for earlier, step in pairwise([parent, *inner]):
        own = _between(step, earlier.before, step.before)
        yield replace(own, name=step.name.removeprefix(INTERNAL), notes=(_BARE,))


def _in_inliner(inner: Sequence[StepRecord], last: Snapshot | None) -> Iterator[StepRecord]:
    """The inliner works between these dumps, which shows in the calls and the functions left."""
    for step, after in zip(inner, [*(each.before for each in inner[1:]), last], strict=False):
        if after and _calls(step.before) != _calls(after):
            yield replace(_between(step, step.before, None), notes=(_INLINED,))
        else:
            yield _between(step, step.before, after)


def _calls(snapshot: Snapshot) -> list[str]:
    return re.findall(r"\btt\.(?:call|func \w+) @\S+?\(", snapshot.text)


def _stage_steps(stages: Mapping[str, Snapshot]) -> list[StepRecord]:
    known = [stage for stage in (*STAGES[:4], LOWERED) if stage in stages]
    return [
        StepRecord(
            "make_llir" if stage == LOWERED else f"make_{stage}",
            0,
            stages[earlier],
            stages[stage],
            phase=_PHASES[stage],
            notes=(_WHOLE_STAGE,),
        )
        for earlier, stage in pairwise(known)
    ]


def _back_end(
    mlir: Sequence[StepRecord], llvm: Sequence[StepRecord], stages: Mapping[str, Snapshot]
) -> Iterator[StepRecord]:
    """LLVM's passes, with a step for each change of language around them."""
    outermost = [step for step in mlir if not step.depth]
    latest = outermost[-1].compared[1] if outermost else stages.get("ttgir")
    first = llvm[0].compared[0] if llvm else stages.get("llir")
    if latest and first:
        unseen = [step.name for step in outermost[-1:] if step.missing]
        unseen += [step.name for step in llvm[:1] if step.missing]
        notes = [f"This includes the work of {' and '.join(unseen)}."] if unseen else []
        is_stage = not outermost or outermost[-1].phase != _PHASES[LOWERED]
        notes += [_WHOLE_STAGE] * is_stage + [_NO_LLVM_PASSES] * (not llvm)
        name = "make_llir" if is_stage else "Translate to LLVM IR"
        yield StepRecord(name, 0, latest, first, phase=_PHASES["llir"], notes=tuple(notes))
    for step in llvm:
        is_late = step.phase.endswith("code generation")
        own = (_FIRST_LLVM_PASS,) if step is llvm[0] and step.missing else step.notes
        yield replace(step, phase="code generation" if is_late else _PHASES["llir"], notes=own)
    machine = [step.after for step in llvm if step.after.language == "machine" and not step.missing]
    latest = machine[-1] if machine else stages.get("llir")
    for stage in ("ptx", "amdgcn"):
        if latest and stage in stages:
            phase, notes = _PHASES[stage], [_NO_LLVM_PASSES] * (not machine)
            yield StepRecord(f"Emit {phase}", 0, latest, stages[stage], phase, notes=tuple(notes))
