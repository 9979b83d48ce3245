"""What NUMBA_DEBUG_PRINT_AFTER prints. A callee is compiled in the middle of its caller."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple

from ir_trace_widget.compilers.numba import BANNER
from ir_trace_widget.languages.numba import VARIABLES
from ir_trace_widget.plugin import (
    Entry,
    Snapshot,
    SnapshotPool,
    StepRecord,
    TraceError,
    TraceRecord,
    as_programs,
)

NOTHING = Snapshot((), "numba")
_BANNER = re.compile(BANNER)
_MARK = re.compile(r": (?:AFTER|BEFORE) ")
_END = re.compile(rf"{VARIABLES}$")
_ADDRESS = re.compile(r"_0x[\da-f]{8,}")
_FIRST_PASS = "translate_bytecode"
_OPENING_PASSES = (_FIRST_PASS, "fixup_args", "ir_processing")
_LAST_PASSES = ("dump_parfor_diagnostics", "object_mode_backend")
_AHEAD_OF_LIFTING = "ir_processing"
"""The next pass ends the compile if it lifts a `with` block out, and starts others."""
_PHASES = {
    "nopython_type_inference": "Typed",
    "native_lowering": "Lowering",
    "native_parfor_lowering": "Lowering",
}
_MAX_NESTING = 8
_FROM_BYTECODE = "Its input is bytecode, which is not printed."
_NOT_PRINTED = "The log does not hold this pass's input."
_SOME_PASSES = (
    "Not every pass was printed, so a step may show the work of those before it. "
    "NUMBA_DEBUG_PRINT_AFTER=all prints each."
)
_STOPPED = "The compile stops here: the next pass failed, or the log is cut off."


class _Dump(NamedTuple):
    function: str
    pipeline: str
    is_before: bool
    name: str
    text: Snapshot


@dataclass
class _Compile:
    function: str
    pipeline: str
    steps: list[StepRecord] = field(default_factory=list)
    latest: Snapshot = NOTHING

    def add(self, dump: _Dump) -> None:
        if dump.is_before:
            self.steps.append(StepRecord(dump.name, 0, dump.text, NOTHING, missing="after"))
        elif self.is_in(dump.name):
            self.steps[-1] = ended(self.steps[-1], dump.text)
        else:
            step = StepRecord(dump.name, 0, self.latest, NOTHING, shared=True)
            self.steps.append(ended(step, dump.text))
        self.latest = dump.text

    def is_in(self, name: str) -> bool:
        """Whether that pass's input is the last that was printed."""
        return bool(self.steps) and (self.steps[-1].name, self.steps[-1].missing) == (name, "after")

    def goes_on_with(self, dump: _Dump) -> bool:
        if not dump.is_before and self.is_in(dump.name):
            return True
        # Where only some passes are printed, the first of them is all that marks a new compile.
        openers = (*_OPENING_PASSES, self.steps[0].name)
        is_repeat = dump.name in openers and any(each.name == dump.name for each in self.steps)
        return (
            not is_repeat and dump.name != _FIRST_PASS and self.steps[-1].name not in _LAST_PASSES
        )


def read(entry: Entry) -> TraceRecord:
    compiles: list[_Compile] = []
    unfinished: dict[tuple[str, str], list[_Compile]] = defaultdict(list)
    for dump in _dumps(entry):
        stack = unfinished[dump.function, dump.pipeline]
        own = _owner(dump, [each for each in reversed(stack) if each.goes_on_with(dump)])
        if own is None:
            own = _Compile(dump.function, dump.pipeline)
            compiles.append(own)
            open_ones = [each for each in stack if each.steps[-1].name not in _LAST_PASSES]
            stack[:] = [*open_ones[-_MAX_NESTING:], own]
        while stack[-1] is not own:
            stack.pop()
        own.add(dump)
    if not compiles:
        raise TraceError(f"{entry.label} has no dump of Numba's; set NUMBA_DEBUG_PRINT_AFTER=all")
    is_whole = any(
        [step.name for step in each.steps[:2]] == [*_OPENING_PASSES[:2]] for each in compiles
    )
    programs, taken = {}, Counter[str]()
    for each in compiles:
        name = program_name(each.function, each.pipeline)
        taken[name] += 1
        record = TraceRecord(name, in_phases(_finished(each, is_whole=is_whole)))
        programs[name if taken[name] == 1 else f"{name} ({taken[name]})"] = record
    trace = as_programs(entry.name, programs)
    return trace if is_whole else replace(trace, notes=(_SOME_PASSES,))


def _owner(dump: _Dump, candidates: list[_Compile]) -> _Compile | None:
    """The innermost comes first. A function may be compiled inside itself, and that may fail."""
    if not candidates:
        return None
    inner, count = candidates[0], len(candidates[0].steps)
    if any(step.name == dump.name for each in candidates for step in each.steps[count : count + 1]):
        return inner
    return next((each for each in candidates if each.latest is dump.text), inner)


def ended(step: StepRecord, after: Snapshot) -> StepRecord:
    return replace(step, after=after, missing=None if step.before.lines else "before")


def _finished(compiled: _Compile, *, is_whole: bool) -> list[StepRecord]:
    steps = [
        replace(ended(step, following.before), shared=True) if step.missing == "after" else step
        for step, following in pairwise(compiled.steps)
    ] + compiled.steps[-1:]
    if not is_whole:
        return steps
    if compiled.pipeline == "nopython" and steps[-1].name not in (*_LAST_PASSES, _AHEAD_OF_LIFTING):
        steps[-1] = replace(steps[-1], warnings=(_STOPPED,))
    return [replace(step, shared=False) for step in steps]


def program_name(function: str, pipeline: str) -> str:
    name = _ADDRESS.sub("", function)
    return name if pipeline == "nopython" else f"{name} ({pipeline})"


def in_phases(steps: list[StepRecord]) -> tuple[StepRecord, ...]:
    """Numbered, with the phase that each is in, and why an input is missing."""
    placed, phase = [], "Untyped"
    is_known = any(step.name in (*_OPENING_PASSES, *_PHASES) for step in steps)
    for number, step in enumerate(steps, 1):
        phase = _PHASES.get(step.name, phase)
        why = _FROM_BYTECODE if step.name == _FIRST_PASS else _NOT_PRINTED
        notes = (*step.notes, why) if step.missing == "before" else step.notes
        placed.append(replace(step, number=number, phase=phase if is_known else "", notes=notes))
    return tuple(placed)


def _dumps(entry: Entry) -> Iterator[_Dump]:
    pool = SnapshotPool()
    latest: dict[str, tuple[str, Snapshot]] = {}
    for banner, body in _sections(entry):
        function, pipeline, side, name = banner.groups()
        text = _without_chatter(body)
        if latest.get(function, ("",))[0] != text or not text:
            latest[function] = text, pool.from_text(text, "numba")
        yield _Dump(function, pipeline, side == "BEFORE", name, latest[function][1])


def _sections(entry: Entry) -> Iterator[tuple[re.Match[str], str]]:
    banner, parts = None, list[str]()
    for piece in entry.stream_log():
        position = 0
        for mark in _MARK.finditer(piece):
            start = piece.rfind("\n", 0, mark.start()) + 1
            found = _BANNER.match(piece[start : piece.find("\n", start) + 1])
            if found and start >= position:
                if banner:
                    yield banner, "".join([*parts, piece[position:start]])
                banner, parts, position = found, [], start + found.end()
        if banner:
            parts.append(piece[position:])
    if banner:
        yield banner, "".join(parts)


def _without_chatter(body: str) -> str:
    """An empty line after a statement ends a dump. What the program prints may follow."""
    if not body.startswith("label "):
        return ""
    end = body.find("]\n\n")
    while end >= 0 and not _END.search(body[body.rfind("\n", 0, end) + 1 : end + 1]):
        end = body.find("]\n\n", end + 1)
    return body[: end + 2] if end >= 0 else body
