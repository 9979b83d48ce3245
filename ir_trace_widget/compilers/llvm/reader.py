"""LLVM's logs and dump folders as a trace: its compilations, their phases and their steps."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from ir_trace_widget.compilers.llvm import notes
from ir_trace_widget.compilers.llvm.banners import Dump, DumpReader, has_banner
from ir_trace_widget.compilers.llvm.bodies import Body, Shape
from ir_trace_widget.compilers.llvm.program import Program, Sides
from ir_trace_widget.languages.llvm.lexing import LOOP_TITLE
from ir_trace_widget.plugin import (
    Entry,
    Side,
    Snapshot,
    SnapshotPool,
    StepRecord,
    TraceError,
    TraceRecord,
    check_size,
    tracked,
)


def read_log(entry: Entry, initial: str | None = None) -> TraceRecord:
    """`initial` is the module that the compiler was given, which an after-only log lacks."""
    pool = SnapshotPool()
    reader = DumpReader(pool)
    dumps = reader.read(entry)
    if initial and dumps and dumps[0].event == "after":
        dumps.insert(0, Dump("start", body=Body(Shape.MODULE, pool.from_text(initial, "llvm"))))
    trace = build_trace(dumps, pool, entry.label)
    return replace(trace, warnings=(*reader.warnings, *trace.warnings))


def is_log(entry: Entry) -> bool:
    return has_banner(entry)


_FILE = re.compile(
    r"([0-9]{1,9})-([0-9a-f]+)-(?:module|scc|function|loop|machine-function)-.*"
    r"-(before|after|invalidated)\.ll"
)


def is_folder(entry: Entry) -> bool:
    return any(_FILE.fullmatch(name) for name in entry.children)


def read_folder(entry: Entry) -> TraceRecord:
    files = [(found, file) for file in entry.files() if (found := _FILE.fullmatch(file.name))]
    files.sort(key=lambda each: (each[0][2], int(each[0][1]), each[0][3] != "before"))
    check_size(sum(file.size for _, file in files), entry.label)
    pool = SnapshotPool()
    reader = DumpReader(pool)
    dumps: list[Dump] = []
    warnings = []
    previous_module = ""
    for found, file in tracked(files, "Reading snapshots"):
        own = reader.read(file)
        if not own and file.size:
            warnings.append(f"{file.label} has no *** IR Dump banner, so it was left out.")
        if len(own) == 1 and (body := own[0].body):
            whole = pool.framed(body.snapshot, file.read_verbatim(strict=False))
            own = [replace(own[0], body=replace(body, snapshot=whole))]
        if own and found[2] != previous_module:
            dumps.append(Dump("start"))
            previous_module = found[2]
        dumps += [replace(dump, number=int(found[1])) for dump in own]
    return replace(
        build_trace(dumps, pool, entry.label), warnings=(*warnings, *reader.warnings[:1])
    )


OPTIMISATION, CODE_GENERATION = "optimisation", "code generation"


def build_trace(dumps: list[Dump], pool: SnapshotPool, label: str) -> TraceRecord:
    compilations = list(_compilations(dumps))
    titles = [_title(each) for each in compilations]
    steps: list[StepRecord] = []
    for chain, compilation in zip(_chains(titles), compilations, strict=True):
        steps += _compilation_steps(compilation, chain, pool)
    if not steps:
        raise TraceError(
            f"{label} shows no pass: it is cut off, no pass changed anything, or "
            "-filter-print-funcs or -filter-passes matched nothing; try -print-after-all alone"
        )
    if dumps[-1].is_cut_off and not steps[-1].warnings:
        steps[-1] = replace(steps[-1], warnings=(notes.CUT_OFF_LATER,))
    numbers = {step.number for step in steps}
    if 0 in numbers or len(numbers) < len(steps):
        steps = [replace(step, number=number) for number, step in enumerate(steps, 1)]
    remarks = []
    if any(dump.body and dump.body.shape is Shape.FUNCTIONS for dump in dumps):
        remarks.append(notes.FUNCTION_DUMPS)
    if filtered := sum(dump.event == "filtered" for dump in dumps):
        remarks.append(f"Runs of passes that LLVM filtered out are not listed: {filtered}.")
    title = ", ".join(list(dict.fromkeys(filter(None, titles)))[:3])
    return TraceRecord(title or "LLVM", tuple(steps), notes=tuple(remarks))


def _compilations(dumps: list[Dump]) -> Iterator[list[Dump]]:
    """A build's log holds one after another."""
    start, module_id, has_machine_code = 0, "", False
    for index, dump in enumerate(dumps):
        own_id = dump.body.module_id if dump.body else ""
        starts_over = has_machine_code and own_id and (not dump.is_legacy or _is_lowering(dump))
        is_another = module_id and own_id and own_id != module_id
        follows_crash = index and dumps[index - 1].event == "crash"
        is_start = dump.event == "start" and not dump.is_cut_off
        if start < index and (is_start or starts_over or is_another or follows_crash):
            yield dumps[start:index]
            start, module_id, has_machine_code = index, "", False
        module_id = own_id or module_id
        has_machine_code |= _is_machine(dump) and dump.is_legacy
    yield dumps[start:]


def _title(dumps: list[Dump]) -> str:
    return next((name for dump in dumps if dump.body and (name := dump.body.module_id)), "")


def _chains(titles: list[str]) -> Iterator[str]:
    seen: Counter[str] = Counter()
    for title in (title or "module" for title in titles):
        seen[title] += 1
        yield "" if len(titles) == 1 else title + f" ({seen[title]})" * (seen[title] > 1)


def _compilation_steps(dumps: list[Dump], chain: str, pool: SnapshotPool) -> Iterator[StepRecord]:
    if [dump.event for dump in dumps[-2:]] == ["before", "crash"]:
        *dumps, last, crash = dumps
        dumps.append(replace(last, error=crash.error))
    is_backward = all(dump.event in ("before", "start") for dump in dumps)
    shapes = {dump.body.shape for dump in dumps if dump.body and dump.scope}
    prints_modules = Shape.MODULE in shapes and shapes <= {Shape.MODULE, Shape.MACHINE}
    program = Program(pool, is_backward=is_backward, prints_modules=prints_modules)
    steps = (backward_steps if is_backward else forward_steps)(dumps, program)
    if steps and dumps[0].event == "start" and dumps[0].body and not dumps[0].is_cut_off:
        steps[min(steps)] = replace(steps[min(steps)], start=dumps[0].body.snapshot)
    lowering = _start_of_code_generation(dumps)
    selection = next((at for at, dump in enumerate(dumps) if _is_machine(dump)), len(dumps))
    for index in sorted(steps):
        step = steps[index]
        phase = OPTIMISATION if index < lowering else CODE_GENERATION
        first_line = (step.after.lines or step.before.lines or ("",))[0]
        # A loop's blocks are not the function, so where that is unknown they stand alone.
        is_apart = first_line.startswith(LOOP_TITLE) and not step.whole
        own_chain = f"{chain} loop {index}".strip() if is_apart else chain
        # A pass on all the machine code, such as the outliner, prints the IR that it came from.
        if index > selection and not step.scope and step.compared[1].language == "llvm":
            own_chain = f"{chain} module {index}".strip()
        yield replace(step, phase=f"{chain}: {phase}" if chain else phase, chain=own_chain)


def _start_of_code_generation(dumps: list[Dump]) -> int:
    """Until version 13 the legacy pass manager ran the optimisation passes too."""
    has_new_manager = False
    for index, dump in enumerate(dumps):
        if _is_lowering(dump) or _is_machine(dump) or (has_new_manager and dump.is_legacy):
            return index
        has_new_manager |= dump.event in ("before", "after", "unchanged") and not dump.is_legacy
    return len(dumps)


def _is_lowering(dump: Dump) -> bool:
    return dump.name.startswith(("Pre-ISel", "PreISel"))


def _is_machine(dump: Dump) -> bool:
    return dump.body is not None and dump.body.shape is Shape.MACHINE


_EMPTY = Snapshot((), "llvm")


def backward_steps(dumps: list[Dump], program: Program) -> dict[int, StepRecord]:
    """By the place of their dumps, the steps of a log that was printed before each pass."""
    steps = {}
    for index in reversed(range(len(dumps))):
        dump = dumps[index]
        if dump.event == "before":
            sides = program.advance(dump, dump.body) if dump.body else Sides(_EMPTY, None)
            steps[index] = _step(dump, sides, printed="before")
    return steps


def forward_steps(dumps: list[Dump], program: Program) -> dict[int, StepRecord]:
    """By the place of their first dumps, the steps of any other log."""
    steps: dict[int, StepRecord] = {}
    openers = _openers(dumps)
    closed, depth = set(openers.values()), 0
    for index, dump in enumerate(dumps):
        depth -= index in openers
        first = openers.get(index, index)
        if dump.event == "filtered":
            program.record_unseen(dump)
        elif dump.event in ("start", "before") and dump.body:
            program.record(dump, dump.body)
        if dump.event == "before" and index not in closed:
            own = program.printed(dump.body, dump.scope) if dump.body else _EMPTY
            steps[index] = replace(_step(dump, Sides(own, None), printed="before"), depth=depth)
        elif dump.event in ("after", "unchanged", "lost", "crash"):
            before = dumps[first].body if first != index else None
            step = _finished(dump, before, program)
            if first != index and dumps[first].remarks:
                step = replace(step, remarks=(*dumps[first].remarks, *step.remarks))
            step = _with_unshown(step, before, dump.body, program)
            steps[first] = replace(step, depth=depth) if depth else step
        depth += index in closed
    return steps


def _openers(dumps: list[Dump]) -> dict[int, int]:
    """For each dump that ends a pass, the one that was printed before that pass."""
    openers: dict[int, int] = {}
    waiting: dict[tuple[str, str], int] = {}
    for index, dump in enumerate(dumps):
        key = dump.name, dump.scope
        if dump.event == "before":
            waiting.pop(key, None)
            waiting[key] = index
        elif dump.event in ("after", "unchanged", "lost"):
            # A pass may change what its unit is called, and a cut-off dump may not say.
            previous = dumps[index - 1] if index else dump
            if previous.event == "before" and previous.name == dump.name:
                key = previous.name, previous.scope
            while key in waiting:
                openers[index] = waiting.popitem()[1]
    return openers


def _finished(dump: Dump, before: Body | None, program: Program) -> StepRecord:
    if dump.body and before and _hold_the_same(before, dump.body):
        own, other = (program.printed(body, dump.scope) for body in (dump.body, before))
        whole = None
        if before.shape is Shape.LOOP:
            first, last = (program.advance(dump, body).whole for body in (before, dump.body))
            whole = first and last and (last[0], first[0])
        program.record(dump, dump.body)
        return replace(_step(dump, Sides(own, other, whole=whole), printed="after"), inferred=())
    if dump.body:
        return _step(dump, program.advance(dump, dump.body), printed="after")
    known = program.current(dump.scope)
    if dump.event == "unchanged":
        sides = known or Sides(_EMPTY, _EMPTY, (notes.NOT_PRINTED,))
        return replace(_step(dump, sides, printed="after"), inferred=("before", "after"))
    program.record_unseen(dump)
    sides = known._replace(other=None) if known else Sides(_EMPTY, None)
    return replace(_step(dump, sides, printed="before"), inferred=() if before else ("before",))


def _with_unshown(
    step: StepRecord, before: Body | None, after: Body | None, program: Program
) -> StepRecord:
    """A pass that deletes its loop prints the module, of which its step shows one function."""
    printed = (program.printed(body, step.scope) for body in (before, after) if body)
    unshown = tuple(text for text in printed if text not in (step.before, step.after))
    return replace(step, unshown=unshown) if unshown else step


def _hold_the_same(before: Body, after: Body) -> bool:
    if before.shape is after.shape is Shape.FUNCTIONS:
        return before.functions.keys() == after.functions.keys()
    return before.shape is after.shape


def _step(dump: Dump, sides: Sides, printed: Side) -> StepRecord:
    other = sides.other or Snapshot((), sides.own.language)
    before, after = (sides.own, other) if printed == "before" else (other, sides.own)
    unprinted: Side = "after" if printed == "before" else "before"
    remarks = sides.notes
    if not sides.other:
        reason = notes.NO_AFTER if printed == "before" else notes.NO_BEFORE
        if not dump.is_cut_off and not dump.error:
            remarks = (notes.LOST if dump.event == "lost" else reason, *remarks)
    return StepRecord(
        dump.name,
        dump.number,
        before,
        after,
        scope=dump.scope,
        status="failed" if dump.error else "ok",
        error=dump.error,
        warnings=(notes.CUT_OFF,) if dump.is_cut_off else (),
        notes=remarks,
        remarks=dump.remarks,
        missing=None if sides.other else unprinted,
        inferred=(unprinted,) if sides.other else (),
        shared=sides.is_shared,
        whole=sides.whole and (sides.whole if printed == "before" else sides.whole[::-1]),
    )
