"""The paired statements of two snapshots."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from ir_trace_widget.analysis.changes import change_names, ignored_changes
from ir_trace_widget.analysis.counts import RowCounts, row_counts
from ir_trace_widget.analysis.long_statements import within_statement
from ir_trace_widget.analysis.pairing.account import describe
from ir_trace_widget.analysis.pairing.result import (
    LinkKind,
    Pairing,
    Run,
    in_reading_order,
    narrowed,
)
from ir_trace_widget.api.lookup import function_key
from ir_trace_widget.api.step import StepLike, find_step, index_of, record_of
from ir_trace_widget.api.view import Scene, View
from ir_trace_widget.model.statements import Form, Module, Statements, Unit
from ir_trace_widget.report.stored import Json
from ir_trace_widget.report.table import Table
from ir_trace_widget.report.unified import paired_lines, plain_lines, unified
from ir_trace_widget.store import Store
from ir_trace_widget.support.memo import Memo


@dataclass(frozen=True)
class Pair:
    """A statement before and its counterpart after, as line numbers from 1."""

    before: range
    """Empty for an insertion."""
    after: range
    """Empty for a deletion."""
    changes: frozenset[str]


@dataclass(frozen=True)
class Link:
    """A relation, one to many or many to one, between two statements."""

    kind: LinkKind
    before: range
    after: range
    inferred: bool = True


class Diff(View):
    """What differs between two snapshots. Get one from `Trace.diff` or `diff`."""

    def __init__(self, store: Store, pairing: Pairing, state: Json, label: str) -> None:
        self._store, self._whole, self._state, self._label = store, pairing, state, label
        self._function: str = state.get("function", "")
        self._runs = narrowed(pairing, self._function) if self._function else pairing.runs
        parser = store.analyzer.parser
        self._statements: Memo[Unit, Statements] = Memo(
            lambda unit: (
                parser.plain_statements if unit in pairing.by_line else parser.statements
            )(unit)
        )

    @cached_property
    def pairs(self) -> list[Pair]:
        """In reading order. They cover every line of both texts, or of the function, once."""
        return [
            pair for run in in_reading_order(self._whole, self._runs) for pair in self._split(run)
        ]

    @cached_property
    def links(self) -> list[Link]:
        before, after = self._whole.before, self._whole.after
        return [
            Link(
                link.kind,
                self._statement(before, link.before),
                self._statement(after, link.after),
                not link.is_stated,
            )
            for link in self._whole.links
            if link.before < before.starts[-1]
            if self._function
            in ("", before.locate(link.before)[0].name, after.locate(link.after)[0].name)
        ]

    @cached_property
    def account(self) -> str:
        """One line, such as `+24 tile.load, 154 retyped`."""
        if not self._function:
            return self._whole.account
        changed = []
        for run in self._runs:
            for pair in self._split(run) if run.changes else ():
                sides = (self._whole.before, pair.before), (self._whole.after, pair.after)
                forms = [
                    self._statement_at(side, lines[0] - 1)[0] for side, lines in sides if lines
                ]
                changed.append((forms[0], forms[-1], run.changes))
        return describe(changed)

    @property
    def notes(self) -> tuple[str, ...]:
        """Where the pairing had to fall back to something simpler, and why."""
        return tuple(self._whole.notes)

    @property
    def changes(self) -> frozenset[str]:
        """Every kind of change that any pair has."""
        return frozenset().union(*{change_names(run.changes) for run in self._runs})

    def counts(self, *, ignore: Iterable[str] = ()) -> RowCounts:
        """The rows that the viewer draws as inserted, deleted and moved, and those it hides."""
        ignored = ignored_changes(ignore)
        return row_counts(self._whole, self._drawn(ignored), ignored)

    def unified(self, *, context: int = 3, ignore: Iterable[str] = ()) -> str:
        """The hunks of a unified diff. With nothing ignored, it is a plain diff of lines."""
        if context < 0:
            raise ValueError(f"context must be non-negative, got {context}")
        pairing, ignored = self._whole, ignored_changes(ignore)
        if ignored:
            lines = paired_lines(pairing, self._drawn(ignored), ignored)
        else:
            lines = plain_lines(pairing, self._function)
        return "".join(f"{line}\n" for line in unified(lines, context))

    def _drawn(self, ignored: int) -> list[Run]:
        runs = []
        for run in self._runs:
            is_shown = run.changes & ~ignored
            runs += within_statement(self._whole, run, self._statements) if is_shown else [run]
        return runs

    def _split(self, run: Run) -> Iterator[Pair]:
        changes = change_names(run.changes)
        if run.is_paired and run.before_count != run.after_count:
            yield Pair(
                _lines(run.before, run.before_count), _lines(run.after, run.after_count), changes
            )
            return
        module = self._whole.before if run.before_count else self._whole.after
        start = run.before if run.before_count else run.after
        total, done = run.before_count or run.after_count, 0
        while done < total:
            count = min(self._statement(module, start + done).stop - 1 - start, total) - done
            yield Pair(
                _lines(run.before + done, count if run.before_count else 0),
                _lines(run.after + done, count if run.after_count else 0),
                changes,
            )
            done += count

    def _statement(self, module: Module, line: int) -> range:
        return self._statement_at(module, line)[1]

    def _statement_at(self, module: Module, line: int) -> tuple[Form, range]:
        unit, offset = module.locate(line)
        statements = self._statements[unit]
        index = statements.at_line(offset)
        start, stop = statements.starts[index : index + 2]
        return statements.forms[index], _lines(line - offset + start, stop - start)

    def _scene(self) -> Scene:
        return Scene(self._store, self._state)

    def _table(self) -> Table:
        return Table(f"{self._label}: {self.account or 'no change'}", (), ())

    def __str__(self) -> str:
        return self.unified()

    def __repr__(self) -> str:
        return f"<Diff of {self._table().caption}>"


def diff_of(
    store: Store, step: StepLike, to: StepLike | None = None, function: str | None = None
) -> Diff:
    first = find_step(store, step, function)
    last = first if to is None else find_step(store, to, function)
    pairing = store.pairing(index_of(first), index_of(last))
    state: Json = {"step": first.number}
    label = f"step {record_of(first).label}"
    if last != first:
        state["to"] = last.number
        label = f"steps {record_of(first).label} to {record_of(last).label}"
    if function is not None:
        keys = pairing.before.functions | pairing.after.functions
        state["function"] = function_key(keys, function)
        label += f" in {state['function']}"
    return Diff(store, pairing, state, label)


def _lines(start: int, count: int) -> range:
    return range(start + 1, start + 1 + count) if count else range(0)
