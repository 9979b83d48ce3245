"""A folder that XLA dumped to: each module's passes, its buffer assignment and its kernels."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple

from ir_trace_widget.compilers.xla import FLAGS
from ir_trace_widget.compilers.xla.memory import unknown_line, with_assignment
from ir_trace_widget.compilers.xla.origins import Origins
from ir_trace_widget.languages.hlo import HLO
from ir_trace_widget.languages.llvm import LLVM
from ir_trace_widget.plugin import (
    Entry,
    Snapshot,
    SnapshotPool,
    StepRecord,
    TraceError,
    TraceRecord,
    as_programs,
    tracked,
    with_line_feeds,
)

_MODULE = re.compile(r"((?:\d+\.)?module_(\d{1,12}))\.(.+)")
_PASS = re.compile(r"(.+?)\.(\d{4,9})\.(.+?)\.after_(.+?)(?:\.before_(.+))?\.txt")
_INPUT = re.compile(r"(.+)\.before_optimizations\.txt")
_OUTPUT = re.compile(r"(.+?)\.(?:sm_[\w.]+_|\w+_)?after_optimizations\.txt")
_PATTERN = re.compile(r'^xla_dump_hlo_pass_re: "(.*)"$', re.MULTILINE)
_START, _END = "pipeline-start", "pipeline-end"
_UNOPTIMISED, _OPTIMISED = ".ir-no-opt.ll", ".ir-with-opt.ll"
_CODE_GENERATION = "code generation"
_SCHEDULED = "is_scheduled=true"

_UNNAMED = "passes that were not dumped"
_NOT_DUMPED = f"The dump does not say which pass made this change. For every pass, use {FLAGS}."
_SHARED = "The pass before this one was not dumped, so earlier passes may have a part in this."
_SCHEDULER = "XLA dumps nothing for its scheduler. This is the change up to the next pipeline."
_CLONES = (
    "XLA renames what it clones. Clones are traced to their originals by name, "
    "operation and operands."
)
_ONLY_CHANGES = "XLA dumped only passes that reported a change. For all: --xla_dump_hlo_pass_re=.+"

Files = Mapping[str, Entry]
"""One module's files, by what follows `module_NNNN.` in their names."""


class PassFile(NamedTuple):
    number: int
    pipeline: str
    name: str
    following: str
    """The pass that runs next. It is empty for a stage inside a pass."""
    entry: Entry


@dataclass
class Run:
    """One run of a pipeline, with all its rounds."""

    name: str
    before: Snapshot
    leading: list[StepRecord] = field(default_factory=list)
    """A change that first shows at its start."""
    steps: list[StepRecord] = field(default_factory=list)
    following: str = ""
    """The pass that its latest file announced."""


def modules_in(entries: Mapping[str, Entry]) -> list[Files]:
    """Those that have any HLO, in the order in which they were compiled."""
    modules: dict[tuple[int, str], dict[str, Entry]] = {}
    for name, entry in entries.items():
        if (found := _MODULE.fullmatch(name)) and not entry.is_folder:
            modules.setdefault((int(found[2]), _module_name(found[3])), {})[found[3]] = entry
    return [files for _, files in sorted(modules.items()) if any(map(_hlo_file, files))]


def _module_name(file: str) -> str:
    """Two processes that dump to one folder both count their modules from 0."""
    return file.partition(".")[0]


def _hlo_file(name: str) -> re.Match[str] | None:
    return _PASS.fullmatch(name) or _INPUT.fullmatch(name) or _OUTPUT.fullmatch(name)


def read(entry: Entry) -> TraceRecord:
    programs: dict[str, TraceRecord] = {}
    counts: Counter[str] = Counter()
    for record in read_modules(entry.children):
        counts[record.title] += 1
        count = counts[record.title]
        programs[f"{record.title} ({count})" if count > 1 else record.title] = record
    return as_programs(next(iter(programs)) if len(programs) == 1 else entry.name, programs)


def read_modules(entries: Mapping[str, Entry]) -> Iterator[TraceRecord]:
    pool, origins = SnapshotPool(), Origins()
    for files in modules_in(entries):
        yield _ModuleReader(files, pool, origins).read()


class _ModuleReader:
    def __init__(self, files: Files, pool: SnapshotPool, origins: Origins) -> None:
        self._files, self._pool, self._origins = files, pool, origins
        self._name = next(filter(None, map(_hlo_file, files)))[1]
        self._passes = sorted(
            (
                PassFile(int(found[2]), found[3], found[4], found[5] or "", entry)
                for name, entry in files.items()
                if (found := _PASS.fullmatch(name))
            ),
            key=lambda file: file.number,
        )
        stated = _PATTERN.search(self._ending(".debug_options"))
        self._has_only_changes = stated[1] == ".*" if stated else _has_only_changes(self._passes)
        self._text = ""
        self._snapshot = Snapshot((), HLO.name)
        self._warnings: list[str] = []

    def read(self) -> TraceRecord:
        first, last = self._named(_INPUT), self._named(_OUTPUT)
        state = self._hlo(next(filter(None, (first, *(at.entry for at in self._passes), last))))
        steps = list(self._pipelines(state, is_input_known=bool(first)))
        state = self._snapshot
        if last:
            final = self._hlo(last)
            if final != state:
                steps.append(_unnamed(state, final))
            assignment = list(self._assignment(final))
            steps += [*assignment, *self._kernels(assignment[0].after if assignment else final)]
        else:
            ending = f"before {self._passes[-1].following or _END}" if self._passes else "at once"
            self._warnings.append(
                f"The dump of {self._name} ends {ending}, with no optimised module: "
                "the compile failed or was stopped, or files are missing."
            )
        if not steps:
            steps = [StepRecord("input" if first else "output", 0, state, state)]
        numbered = tuple(replace(step, number=at) for at, step in enumerate(steps, 1))
        notes = (_ONLY_CHANGES,) * self._has_only_changes
        return TraceRecord(self._name, numbered, tuple(self._warnings), notes)

    def _named(self, pattern: re.Pattern[str]) -> Entry | None:
        return next((each for name, each in self._files.items() if pattern.fullmatch(name)), None)

    def _ending(self, suffix: str) -> str:
        found = (each for name, each in self._files.items() if name.endswith(suffix))
        return next((each.read_text() for each in found), "")

    def _hlo(self, entry: Entry) -> Snapshot:
        verbatim = entry.read_verbatim()
        text = with_line_feeds(verbatim)
        entry_start = text.rfind("\nENTRY ")
        if not text.startswith("HloModule ") or entry_start < 0 or text.rfind("\n}") < entry_start:
            raise TraceError(
                f"{entry.label} is not a whole HLO module; it may have been cut off, "
                "so remove it or dump again"
            )
        if (bare := text.rstrip()) != self._text:
            self._text, self._snapshot = bare, self._pool.from_text(text, HLO.name)
        self._snapshot = self._pool.framed(self._snapshot, verbatim)
        return self._snapshot

    def _pipelines(self, state: Snapshot, *, is_input_known: bool) -> Iterator[StepRecord]:
        """Only a later file of an outer pipeline shows that those since its last were inside it."""
        runs: list[Run] = []
        previous = None
        for file in tracked(self._passes, f"Reading {self._name}"):
            before, state = state, self._hlo(file.entry)
            names = [run.name for run in runs]
            if file.name == _START:
                unnamed = [] if state == before else [_unnamed(before, state)]
                if names[-1:] == [file.pipeline]:
                    runs[-1].steps += unnamed
                else:
                    runs.append(Run(file.pipeline, state, unnamed))
            else:
                if file.pipeline not in names:
                    runs.append(Run(file.pipeline, before))
                inner: list[Run] = []
                while runs[-1].name != file.pipeline:
                    inner.insert(0, runs.pop())
                step = self._step(file.name, before, state)
                is_direct = self._follows(previous, runs[-1], file)
                if not previous and not is_input_known:
                    step = replace(step, before=Snapshot((), HLO.name), missing="before")
                elif state != before and not is_direct:
                    step = replace(step, shared=True, notes=(*step.notes, _SHARED))
                runs[-1].steps += _with_inner(step, inner, is_inside=is_direct)
            runs[-1].following, previous = file.following, file
        for run in runs:
            yield from run.leading
            yield from (replace(step, phase=run.name) for step in run.steps)

    def _follows(self, previous: PassFile | None, run: Run, file: PassFile) -> bool:
        """Whether no other pass of its pipeline can have changed the module since the last file."""
        if not previous or previous.number + 1 != file.number:
            return False
        is_next_stage = not file.following and file.pipeline in (
            previous.pipeline,
            previous.following,
        )
        return self._has_only_changes or run.following == file.name or is_next_stage

    def _step(self, name: str, before: Snapshot, after: Snapshot) -> StepRecord:
        # Shardy prints the module anew, and hands the old names to other instructions.
        if before == after or name == "shardy-xla":
            return StepRecord(name, 0, before, after)
        kept, cloned = self._origins.between(before, after)
        notes = (_CLONES,) * bool(cloned)
        return StepRecord(name, 0, before, after, notes=notes, origins=tuple(sorted(kept + cloned)))

    def _assignment(self, final: Snapshot) -> Iterator[StepRecord]:
        texts = self._ending("-buffer-assignment.txt"), self._ending("-live-range.txt")
        if line := unknown_line(texts[0]):
            self._warnings.append(
                f"Line {line} of the buffer assignment of {self._name} is in no known form, "
                "so there is no memory plan."
            )
        elif texts[0]:
            after = self._pool.from_lines(with_assignment(final.lines, *texts), HLO.name)
            note = "The lines that follow the module are from XLA's files on buffers and lifetimes."
            yield StepRecord("buffer-assignment", 0, final, after, "scheduling", notes=(note,))

    def _kernels(self, module: Snapshot) -> Iterator[StepRecord]:
        """In the module's order. Each is a chain of its own, which forks from the module."""
        kernels = []
        for name, entry in self._files.items():
            if name.endswith(_UNOPTIMISED):
                code = self._pool.from_file(entry, LLVM.name)
                stem = name.removesuffix(_UNOPTIMISED)
                kernels.append((self._origins.of_kernel(module, code), stem, code))
        for source, stem, code in sorted(kernels, key=lambda each: (each[0].line, each[1])):
            kernel = stem.removeprefix(self._name).lstrip(".").removeprefix("__compute_module_")
            kernel = kernel.removesuffix("_kernel_module") or self._name
            before = self._pool.from_lines(source.lines, HLO.name)
            step = StepRecord(f"emit {kernel}", 0, before, code, _CODE_GENERATION, chain=stem)
            yield replace(step, origins=source.origins)
            if optimised := self._files.get(stem + _OPTIMISED):
                after = self._pool.from_file(optimised, LLVM.name)
                yield replace(step, name=f"optimise {kernel}", before=code, after=after)


def _has_only_changes(passes: list[PassFile]) -> bool:
    """The pattern `.*` dumps every pipeline's start. Another dumps one only before a match."""
    return any(
        one.name == _START
        and one.following not in (other.name, other.pipeline, _END)
        and one.number + 1 == other.number
        for one, other in pairwise(passes)
    )


def _is_scheduling(before: Snapshot, after: Snapshot) -> bool:
    is_new = _SCHEDULED in after.lines[0] and _SCHEDULED not in before.lines[0]
    return is_new and sorted(before.lines[1:]) == sorted(after.lines[1:])


def _unnamed(before: Snapshot, after: Snapshot) -> StepRecord:
    if _is_scheduling(before, after):
        return StepRecord("scheduler", 0, before, after, "scheduling", notes=(_SCHEDULER,))
    return StepRecord(_UNNAMED, 0, before, after, notes=(_NOT_DUMPED,), shared=True)


def _with_inner(step: StepRecord, inner: list[Run], *, is_inside: bool) -> list[StepRecord]:
    """The step of a file, and those of the pipelines that ran since its own pipeline's last."""
    is_pipeline = bool(inner) and inner[-1].name == step.name
    earlier = [each for run in inner[: len(inner) - is_pipeline] for each in _group(run)]
    if is_pipeline:
        own = inner[-1]
        return [*earlier, *own.leading, *_nested(step.name, own.before, step.after, own.steps)]
    if not earlier or not is_inside:
        return [*earlier, step]
    # A pass such as the SPMD partitioner does part of its work, and then runs a pipeline.
    parts = [
        StepRecord(step.name, 0, each.before, each.after) if each.name == _UNNAMED else each
        for each in earlier
    ]
    rest = [step] * (step.before != step.after)
    return _nested(step.name, earlier[0].before, step.after, parts + rest)


def _group(run: Run) -> list[StepRecord]:
    """A pipeline that has no file of its own."""
    outer = [step for step in run.steps if not step.depth]
    return run.leading + (
        _nested(run.name, run.before, outer[-1].after, run.steps) if outer else []
    )


def _nested(
    name: str, before: Snapshot, after: Snapshot, steps: list[StepRecord]
) -> list[StepRecord]:
    inner = (replace(step, depth=step.depth + 1) for step in steps)
    return [StepRecord(name, 0, before, after), *inner]
