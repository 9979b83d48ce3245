"""From a statement to its lines of source, and back."""

from collections.abc import Collection
from os import fspath
from pathlib import Path
from typing import SupportsIndex
from weakref import WeakKeyDictionary

from ir_trace_widget.analysis.locations import Locator, last_lines
from ir_trace_widget.api.lookup import hint
from ir_trace_widget.api.step import Step, check_line, index_of, record_of
from ir_trace_widget.api.view import store_of
from ir_trace_widget.model.language import InferredLocation, Location
from ir_trace_widget.model.statements import Module
from ir_trace_widget.model.steps import SOURCES, Side, StepRecord, check_side
from ir_trace_widget.readers.sources import read_sources
from ir_trace_widget.registry import language_named
from ir_trace_widget.store import Store
from ir_trace_widget.support.files import PathLike
from ir_trace_widget.support.paths import full_names, is_library, is_same_file

_MAX_LISTED = 3
_locators: WeakKeyDictionary[Store, tuple[tuple[StepRecord, ...], Locator]] = WeakKeyDictionary()


def _locator(store: Store) -> Locator:
    steps = store.record.steps
    if store not in _locators or _locators[store][0] is not steps:
        _locators[store] = steps, Locator(store.program())
    return _locators[store][1]


def _module(step: Step, side: Side) -> Module:
    return store_of(step).analyzer.parser.module(getattr(step, side))


def locations_of(step: Step, line: int, side: Side) -> list[Location]:
    check_line(step, line, side)
    store, module = store_of(step), _module(step, side)
    unit, offset = module.locate(line - 1)
    statements, locator = store.analyzer.parser.statements(unit), _locator(store)
    index = statements.at_line(offset)
    if stated := locator.stated(module, unit).get(statements.starts[index]):
        return list(stated)
    (table,) = locator.shown(index_of(step), side, [unit])
    frames, is_inferred = table[index] or ((), False)
    return [InferredLocation(*frame) if is_inferred else frame for frame in frames]


def lines_from(step: Step, file: PathLike, line: int, side: Side, *, inferred: bool) -> list[int]:
    check_side(side)
    if isinstance(line, bool) or not isinstance(line, SupportsIndex):
        raise TypeError(f"line is a number, from 1, got {line!r}")
    if line < 1:
        raise ValueError(f"lines count from 1, got {line}")
    store, module = store_of(step), _module(step, side)
    locator = _locator(store)
    if not locator.files:
        raise ValueError(_why_none(record_of(step)))
    names = _spellings(locator.files, fspath(file))
    found: list[int] = []
    tables = locator.shown(index_of(step), side, module.units)
    for (unit, top), table in zip(module.start_of.items(), tables, strict=True):
        starts = store.analyzer.parser.statements(unit).starts
        for at, located in enumerate(table):
            frames = located.frames if located and (inferred or not located.is_inferred) else ()
            if any(frame.line == line and frame.file in names for frame in frames):
                found += range(top + starts[at] + 1, top + starts[at + 1] + 1)
    return found


def attach_sources(store: Store, roots: list[Path]) -> None:
    if not roots:
        return
    record = store.record
    named = last_lines(store.analyzer.parser, record.steps)
    texts, warnings = read_sources(named, roots)
    if texts:
        store.attach(SOURCES, {**record.attachments.get(SOURCES, {}), **texts})
    elif not named and record.steps:
        warnings.append(f"No source was read: {_why_none(record.steps[0])}.")
    elif named and not warnings:
        own = sorted(named, key=is_library)[:_MAX_LISTED]
        warnings.append(f"The sources hold no file that the dump names, such as {', '.join(own)}.")
    store.amend(warnings=tuple(dict.fromkeys((*record.warnings, *warnings))))


def lacks_sources(store: Store) -> bool:
    """Whether it names files of the user's and holds no text of any. A few steps will tell."""
    steps = store.record.steps
    telling = (*steps[:1], *steps[-1:], *[step for step in steps if step.remarks][:1])
    named = (
        () if SOURCES in store.record.attachments else last_lines(store.analyzer.parser, telling)
    )
    return not all(map(is_library, named))


def _why_none(step: StepRecord) -> str:
    cure = language_named(step.compared[1].language).locations.cure
    return "the dump has no source locations" + f"; {cure}" * bool(cure)


def _spellings(files: Collection[str], name: str) -> set[str]:
    """The names that a dump has for one file, from the end of its path."""
    full = full_names(files)
    found = {full[name]} if name in full else {full[at] for at in files if is_same_file(at, name)}
    if not found:
        raise ValueError(f"no location names the file {name!r}{hint(name, set(full.values()))}")
    if len(found) > 1:
        raise ValueError(f"{len(found)} files are named {name!r}: {', '.join(sorted(found))}")
    return {each for each in files if full[each] in found}
