"""The ways in: a dump, a saved page, two texts or a bundled example."""

import io
import os
from collections.abc import Iterable
from pathlib import Path

from ir_trace_widget.api.diff import Diff, diff_of
from ir_trace_widget.api.source import attach_sources
from ir_trace_widget.api.timeline import timeline_of
from ir_trace_widget.api.trace import Trace, trace_of
from ir_trace_widget.api.view import store_of
from ir_trace_widget.model.entry import Entry
from ir_trace_widget.model.snapshot import SnapshotPool
from ir_trace_widget.model.steps import StepRecord, TraceRecord
from ir_trace_widget.readers.loading import is_html, open_entry, read_entries
from ir_trace_widget.readers.sources import allowed_paths
from ir_trace_widget.registry import detect_language, language_named
from ir_trace_widget.report.page import is_page, read_page
from ir_trace_widget.store import Store
from ir_trace_widget.support.files import PathLike
from ir_trace_widget.timeline.detection import holds_timeline

_EXAMPLES = Path(__file__).parent.parent / "examples"


def load(
    path: PathLike | Iterable[PathLike],
    *more: PathLike,
    reader: str | None = None,
    program: str | None = None,
    trace: int | str | None = None,
    sources: PathLike | Iterable[PathLike] = (),
) -> Trace:
    """Open a dump, a log or a saved page. Several files are consecutive snapshots.

    The format is detected unless `reader` names it. The path `-` is standard input.
    `program` keeps one of the dump's programs alone. `trace` picks one of an exported notebook's
    traces, by its title or its number from 1. `sources` are the folders from which the text of
    the files that its locations name may be read. A saved page holds that text.
    """
    roots = allowed_paths(sources)
    entries = [open_entry(each) for each in _paths(path, more)]
    first = entries[0]
    if len(entries) == 1 and not reader and trace is None and holds_timeline(first):
        return trace_of(store_of(timeline_of(first, None, None)))
    whole = load_entries(entries, reader, trace)
    return with_sources(one_program(whole, program), roots)


def _paths(first: object, more: tuple[object, ...]) -> list[PathLike]:
    is_one = isinstance(first, (str, bytes, io.IOBase))
    paths: list[PathLike] = []
    for each in (*(first if isinstance(first, Iterable) and not is_one else [first]), *more):
        if not isinstance(each, (str, os.PathLike)):
            raise TypeError(f"expected a path or a list of paths, got {type(each).__name__}")
        if isinstance(each, str) and "\n" in each and not os.path.lexists(each):
            raise ValueError("load takes a path, not a text; for texts, use Trace.from_snapshots")
        paths.append(each)
    if not paths:
        raise ValueError("there is nothing to load: the list of files is empty")
    return paths


def load_entries(
    entries: list[Entry], reader: str | None = None, trace: int | str | None = None
) -> Trace:
    if len(entries) == 1 and not reader and is_html(entries[0]) and is_page(entries[0].log):
        record, state = read_page(entries[0].log, entries[0].label, trace)
        return trace_of(Store(record, state=state))
    if trace is not None:
        raise ValueError(f"`trace` picks from an exported notebook, and {entries[0].label} is none")
    return trace_of(Store(read_entries(entries, reader)))


def one_program(trace: Trace, name: str | None) -> Trace:
    return trace if name is None else trace.program(name)


def with_sources(trace: Trace, roots: list[Path]) -> Trace:
    attach_sources(store_of(trace), roots)
    return trace


def diff(before: str, after: str, *, language: str | None = None) -> Diff:
    """Pair the statements of two texts. The language is detected unless it is given."""
    if not isinstance(before, str) or not isinstance(after, str):
        raise TypeError("diff takes two texts; to compare files, use load(before, after)")
    known = language_named(language).name if language else detect_language(before)
    if known == "plain" and not language:
        known = detect_language(after)
    pool = SnapshotPool()
    old, new = (pool.framed(pool.from_text(text, known), text) for text in (before, after))
    step = StepRecord("diff", 1, old, new)
    return diff_of(Store(TraceRecord("Two texts", (step,))), 1)


def example(name: str = "pypto") -> Trace:
    """A real dump that comes with the package."""
    archives = {path.name.partition(".")[0]: path for path in sorted(_EXAMPLES.glob("*.xz"))}
    if name not in archives:
        raise ValueError(f"no example is named {name!r}; choose from {', '.join(archives)}")
    return load(archives[name])
