"""`pass_diff`: apply chosen passes in order, and report what each did."""

import os
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypedDict

from ir_trace_widget.api.trace import Trace
from ir_trace_widget.api.view import Scene, View, headline_of, store_of, table_of
from ir_trace_widget.capturing.recorder import error_message
from ir_trace_widget.capturing.reports import MODES, prepared_path, print_step
from ir_trace_widget.model.compiler import NamedPass, Objects
from ir_trace_widget.model.errors import TraceError
from ir_trace_widget.model.snapshot import Snapshot, SnapshotPool
from ir_trace_widget.model.steps import StepRecord
from ir_trace_widget.registry import detect_language, live_objects
from ir_trace_widget.report.stored import Json, StoredEncoder, decode_stored
from ir_trace_widget.report.table import Table
from ir_trace_widget.report.terminal import print_lines
from ir_trace_widget.support.files import PathLike


class PassDiffItem(TypedDict):
    name: str
    before_script: str
    after_script: str
    diff_lines: list[str]
    insertions: int
    deletions: int
    changed: bool


class PassDiff(View, list[PassDiffItem]):
    """A list with a dictionary for each pass, which displays as the viewer."""

    def __init__(self, context: int) -> None:
        self.trace = Trace("Pass diff")
        self._context = context

    def _add(self, record: StepRecord, before: str, after: str) -> None:
        store_of(self.trace).put(len(self), record)
        step = self.trace.step(record.number)
        hunks = self.trace.diff(step).unified(context=self._context).split("\n")[:-1]
        self.append(
            {
                "name": step.name,
                "before_script": before,
                "after_script": after,
                "diff_lines": ["--- before", "+++ after", *hunks] if hunks else [],
                "insertions": step.inserted,
                "deletions": step.deleted,
                "changed": step.changed,
            }
        )

    def _scene(self) -> Scene:
        return Scene(store_of(self.trace), {"context": self._context})

    def _table(self) -> Table:
        return table_of(self.trace)

    def __reduce__(self) -> tuple[Any, ...]:
        """The trace holds locks and caches, so it travels as a saved page stores it."""
        store = store_of(self.trace)
        record = store.record
        stored = StoredEncoder(store.analyzer.parser).encode(record, range(len(record.steps)))
        return PassDiff, (self._context,), stored, iter(self)

    def __setstate__(self, stored: Json) -> None:
        record, store = decode_stored([stored]), store_of(self.trace)
        for index, step in enumerate(record.steps):
            store.put(index, step)
        store.amend(warnings=record.warnings, notes=record.notes, attachments=record.attachments)

    def __repr__(self) -> str:
        return f"<{headline_of(self.trace)}>"


def pass_diff(
    func_or_mod: Any,
    passes: Any,
    mode: str | None = "terminal",
    context: int = 3,
    html_path: PathLike = "pass_diff_report.html",
) -> PassDiff:
    """Apply one pass, a list of passes or a list of `(name, pass)` pairs.

    A pass is a known compiler's, or a callable that returns the new program or changes it in place.
    `mode` is `terminal`, `html`, `both`, or None for the result alone. If a pass raises, the
    report is made as far as that pass, and the exception propagates.
    """
    chosen = None if mode is None else str(mode).strip().lower()
    if chosen not in (*MODES, None):
        raise ValueError(f"mode must be one of {', '.join(MODES)} or None, got {mode!r}")
    if not isinstance(context, int):
        raise TypeError(f"context must be an integer, got {context!r}")
    if context < 0:
        raise ValueError(f"context must be non-negative, got {context}")
    listed = _named_passes(passes)
    page = prepared_path(html_path) if chosen in ("html", "both") else None
    result = PassDiff(context)
    try:
        _apply(_working_copy(func_or_mod), listed, result, chosen in ("terminal", "both"))
    except BaseException:
        # The pass's own exception matters more than a page that cannot be written.
        with suppress(TraceError):
            if page and result:
                _save(result, page, html_path)
        raise
    if page:
        _save(result, page, html_path)
    return result


def _save(result: PassDiff, page: Path, as_given: PathLike) -> None:
    result.save(page)
    print_lines([f"HTML report written to: {os.fspath(as_given)}"])


def _apply(program: Any, passes: list[NamedPass], result: PassDiff, is_printed: bool) -> None:
    pool = SnapshotPool()
    text = _text_of(program)
    state = pool.from_text(text, detect_language(text))
    for number, (name, run) in enumerate(passes, 1):
        before = text
        step = StepRecord(name, number, state, Snapshot((), state.language))
        started = time.perf_counter()
        try:
            output = run(program)
            seconds = time.perf_counter() - started
            program = program if output is None or isinstance(output, bool) else output
            text = _text_of(program)
            language = detect_language(text)
            state = pool.from_text(text, state.language if language == "plain" else language)
            step = replace(step, after=state, seconds=seconds)
        except BaseException as error:
            step = replace(step, status="failed", error=error_message(error), missing="after")
            raise
        finally:
            result._add(step, before, text)
            if is_printed:
                print_step(result.trace.step(number), result._context)


def _first(answers: Iterable[Any]) -> Any:
    return next((each for each in answers if each is not None), None)


def _text_of(program: Any) -> str:
    if (text := _first(each.text(program) for each in live_objects())) is not None:
        return str(text)
    printer = getattr(program, "script", None) or getattr(program, "to_text", None)
    return str(printer() if callable(printer) else program)


def _working_copy(program: Any) -> Any:
    return _first([*(each.working_copy(program) for each in live_objects()), program])


def _named_passes(given: Any) -> list[NamedPass]:
    objects = live_objects()
    passes = _first([*(each.passes_in(given) for each in objects), given])
    is_many = isinstance(passes, Iterable) and not (callable(passes) or isinstance(passes, str))
    listed = passes if is_many and not _is_pair(passes) else [passes]
    return [_named(each, objects) for each in listed]


def _named(given: Any, objects: list[Objects]) -> NamedPass:
    name, own = given if _is_pair(given) else (None, given)
    if isinstance(own, type) and hasattr(own, "apply"):
        raise TypeError(f"{own.__name__} is a class; pass an instance, {own.__name__}()")
    known: NamedPass | None = _first(each.named_pass(own) for each in objects)
    if not known and not callable(own):
        raise TypeError(f"a pass is a known compiler's, or a callable, not {own!r:.60}")
    known = known or NamedPass(_name_of(own), own)
    return known if name is None else known._replace(name=name)


def _is_pair(given: Any) -> bool:
    return isinstance(given, (list, tuple)) and len(given) == 2 and isinstance(given[0], str)


def _name_of(own: Any) -> str:
    if hasattr(own, "get_name"):
        return str(own.get_name())
    own = own.func if isinstance(own, partial) else own
    return str(getattr(own, "name", None) or getattr(own, "__name__", type(own).__name__))
