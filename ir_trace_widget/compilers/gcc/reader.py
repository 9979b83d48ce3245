"""A folder of tree dumps. A file holds only the functions that its pass ran on, among messages."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from ir_trace_widget.compilers.gcc import FILE, FLAGS
from ir_trace_widget.compilers.gcc.remarks import remarks_in, with_reports, without_remarks
from ir_trace_widget.languages.gimple import GIMPLE
from ir_trace_widget.languages.gimple.lexing import SECTION, find_bodies, name_in
from ir_trace_widget.plugin import (
    Entry,
    Snapshot,
    SnapshotPool,
    StepRecord,
    TraceError,
    TraceRecord,
    as_programs,
    first_few,
    split_lines,
    tracked,
)

Functions = dict[str, list[str]]
"""By symbol, each one's lines."""

_OTHER_FILE = re.compile(r".+\.\d{3}[ir]\.[\w-]+")
_ON_EVERY_FUNCTION = re.compile(r"fixup_cfg\d*|optimized")
_OUTLINING = re.compile(r"fnsplit|omp(?:lower|exp)\w*|parloops\d*")
_AFTER_IPA = re.compile(r"fixup_cfg[3-9]")
_ALWAYS_DUMPED = {"gimple", "lower", "cfg", "ssa"}
_MESSAGE_LINES = 200
_LISTED = 8

_AFTER_IPA_NOTE = (
    "The interprocedural passes, such as the main inliner, have no tree dump. "
    "Their work first shows here."
)
_CUT_OFF = "The dump of {} is cut off or in no known form, so the earlier text is kept."
_PARTIAL = f"Passes that were not dumped may have a part in this. For all of them, use {FLAGS}."


class PassFile(NamedTuple):
    number: int
    name: str
    entry: Entry


class Dumped(NamedTuple):
    functions: Functions
    messages: list[str]
    cut_off: list[str]


def read(entry: Entry) -> TraceRecord:
    sources: dict[str, list[PassFile]] = defaultdict(list)
    for each in entry.files():
        if found := FILE.fullmatch(each.name):
            sources[found[1]].append(PassFile(int(found[2]), found[3], each))
    if not sources:
        raise TraceError(f"{entry.label} holds no tree dump of GCC's; compile with {FLAGS}")
    pool = SnapshotPool()
    programs = {name: _SourceReader(name, files, pool).read() for name, files in sources.items()}
    if len(programs) == 1:
        record = with_reports(next(iter(programs.values())), entry)
    else:
        record = as_programs(entry.name, programs)
    if others := sum(bool(_OTHER_FILE.fullmatch(name)) for name in entry.children):
        note = f"Only tree dumps are read. The folder also has {others} of IPA or RTL passes."
        record = replace(record, notes=(*record.notes, note))
    return record


class _SourceReader:
    def __init__(self, title: str, files: list[PassFile], pool: SnapshotPool) -> None:
        self._title, self._pool = title, pool
        self._files = sorted(files, key=lambda file: file[:2])
        self._is_complete = {file.name for file in files} >= _ALWAYS_DUMPED
        self._state: Functions = {}
        self._snapshot = Snapshot((), GIMPLE.name)
        self._phase = "lowering" if self._is_complete else ""

    def read(self) -> TraceRecord:
        steps = [self._step(file) for file in tracked(self._files, f"Reading {self._title}")]
        steps[0] = replace(steps[0], before=Snapshot((), GIMPLE.name), missing="before")
        if len({step.number for step in steps}) < len(steps):
            raise TraceError(
                f"the dumps of {self._title} give one number to two passes, so they are from "
                "different versions of GCC; dump into an empty folder"
            )
        return TraceRecord(self._title, tuple(steps))

    def _step(self, file: PassFile) -> StepRecord:
        dumped = self._dumped(file)
        notes: list[str] = []
        if self._state and file.name != "gimple":
            notes += self._between_passes(file.name, dumped)
        before = self._snapshot
        # Gimplification skips what nothing uses, and is the last to print functions in GENERIC.
        kept = {} if self._is_generic() else self._state
        order = {name: dumped.functions[name] for name in self._state if name in dumped.functions}
        self._move_to(kept | order | dumped.functions)
        is_after_ipa = bool(_AFTER_IPA.fullmatch(file.name))
        is_shared = before is not self._snapshot and (is_after_ipa or not self._is_complete)
        if is_shared := is_shared and bool(before.lines):
            notes.append(_AFTER_IPA_NOTE if self._is_complete else _PARTIAL)
        if self._is_complete and (is_after_ipa or file.name == "fixup_cfg1"):
            self._phase = "optimisation" if is_after_ipa else "early optimisation"
        warnings = [_CUT_OFF.format(_listed(dumped.cut_off))] if dumped.cut_off else []
        remarks = remarks_in(dumped.messages)
        others = without_remarks(dumped.messages) if remarks else dumped.messages
        return StepRecord(
            file.name,
            file.number,
            before,
            self._snapshot,
            self._phase,
            warnings=tuple(warnings),
            notes=(*notes, *_shortened(others, file.entry.name)),
            remarks=remarks,
            shared=is_shared,
        )

    def _is_generic(self) -> bool:
        return any(lines[0].endswith(" (null)") for lines in self._state.values())

    def _between_passes(self, name: str, dumped: Dumped) -> Iterator[str]:
        """Functions come and go where no pass is dumped, and the next is not to be credited."""
        if self._is_generic():
            return
        state = dict(self._state)
        is_all = _ON_EVERY_FUNCTION.fullmatch(name) and dumped.functions and not dumped.cut_off
        if is_all and (gone := [each for each in state if each not in dumped.functions]):
            yield f"Removed before this pass, by one that has no tree dump: {_listed(gone)}."
            state = {each: state[each] for each in state if each in dumped.functions}
        new = {each: lines for each, lines in dumped.functions.items() if each not in state}
        if new and not _OUTLINING.fullmatch(name):
            yield f"First dumped here, so what this pass did to them is unknown: {_listed([*new])}."
            state |= new
        self._move_to(state)

    def _move_to(self, state: Functions) -> None:
        if state != self._state:
            lines = chain.from_iterable((*each, "") for each in state.values())
            self._state, self._snapshot = state, self._pool.from_lines(lines, GIMPLE.name)

    def _dumped(self, file: PassFile) -> Dumped:
        lines = split_lines(file.entry.read_text(strict=False))
        if file.name == "original":
            return Dumped(dict(_generic(lines)), [], [])
        return _cut(lines, self._headings(file) if file.name == "gimple" else {})

    def _headings(self, unheaded: PassFile) -> dict[str, list[str]]:
        """The gimplifier's file has none, so each signature gets the one that it has next."""
        headings = defaultdict(list)
        for file in self._files[self._files.index(unheaded) + 1 :][:1]:
            for lines in self._dumped(file).functions.values():
                signature = next((at for at in lines[1:] if not at.startswith("__attribute__")), "")
                headings[signature].append(lines[0])
        return headings


def _generic(lines: list[str]) -> Iterator[tuple[str, list[str]]]:
    counts: Counter[str] = Counter()
    starts = [index for index, line in enumerate(lines) if SECTION.fullmatch(line)]
    for start, stop in zip(starts, [*starts[1:], len(lines)], strict=False):
        body = (line for line in lines[start + 1 : stop] if not line.startswith(";; enabled by"))
        name = lines[start].removeprefix(";; Function ").removesuffix(" (null)")
        counts[name] += 1
        yield (
            name + f"#{counts[name]}" * (counts[name] > 1),
            [lines[start], *"\n".join(body).strip("\n").split("\n")],
        )


def _cut(lines: list[str], headings: dict[str, list[str]]) -> Dumped:
    """A pass may print a function several times. The last is what it left."""
    dumped, done = Dumped({}, [], []), 0
    for section, start, opener, stop, is_whole in find_bodies(lines):
        signature = lines[opener - 1]
        known = [lines[section]] if section >= 0 else headings.get(signature, [])
        found = SECTION.fullmatch(known.pop(0)) if known else None
        name, symbol = found.groups() if found else (name_in(signature),) * 2
        dumped.messages.extend(_messages(lines[done:start]))
        done = stop
        if is_whole:
            dumped.functions[symbol] = [f";; Function {name} ({symbol})", *lines[start:stop]]
        else:
            dumped.cut_off.append(name)
    sections = (SECTION.fullmatch(line) for line in lines if line[:4] == ";; F")
    bodiless = (at[1] for at in sections if at and at[2] not in dumped.functions)
    dumped.cut_off[:] = dict.fromkeys([*dumped.cut_off, *bodiless])
    dumped.messages.extend(_messages(lines[done:]))
    return dumped


def _messages(lines: list[str]) -> Iterator[str]:
    """Under the names of the functions that have any."""
    heading = ""
    for line in filter(str.strip, lines):
        if line[0] == ";" and (section := SECTION.fullmatch(line)):
            heading = f"In {section[1]}:"
            continue
        if heading:
            yield heading
        heading = ""
        yield line


def _shortened(messages: list[str], file: str) -> list[str]:
    if not messages:
        return []
    rest = len(messages) - _MESSAGE_LINES
    more = [f"{rest:,} more lines are in {file}."] * (rest > 0)
    return ["\n".join(["The pass's messages:", *messages[:_MESSAGE_LINES], *more])]


def _listed(names: Sequence[str]) -> str:
    return first_few(names, _LISTED)
