"""Which pass introduced this?"""

import re
from dataclasses import dataclass
from typing import Literal

from ir_trace_widget.analysis.search import matches, tally
from ir_trace_widget.api.step import Step, record_of, steps_of
from ir_trace_widget.api.view import Scene, View
from ir_trace_widget.model.steps import RemarkKind
from ir_trace_widget.report.table import Table
from ir_trace_widget.store import Store
from ir_trace_widget.support.wording import counted


@dataclass(frozen=True)
class Count:
    step: Step
    count: int
    """Matches in the whole program after the step."""
    change: int
    """How many of them the step added, or removed if negative."""
    between: int = 0
    """The same for what no printed pass answers for, up to this step."""


@dataclass(frozen=True)
class Mention:
    """A match outside the IR, in what a pass reported."""

    step: Step
    kind: RemarkKind | Literal["error", "warning"]
    text: str
    file: str = ""
    line: int = 0


class Search(View):
    """How often a text or pattern occurs after each pass. Get one from `Trace.find`."""

    def __init__(self, store: Store, query: str | re.Pattern[str], *, regex: bool) -> None:
        if not isinstance(query, (str, re.Pattern)):
            raise TypeError(f"expected text or a compiled pattern, got {type(query).__name__}")
        try:
            pattern = re.compile(query if regex or not isinstance(query, str) else re.escape(query))
        except re.error as error:
            raise ValueError(f"invalid regular expression {query!r}: {error}") from error
        if not pattern.pattern:
            raise ValueError("there is nothing to find in an empty text")
        self._store, self._pattern = store, pattern
        is_text = isinstance(query, str) and not regex
        flags = "i" if pattern.flags & re.IGNORECASE else ""
        self._query = str(query) if is_text else f"/{pattern.pattern}/{flags}"
        state, measure = store.program(), matches(pattern)
        tallies = tally(state, measure)
        firsts = {step.program: step.chain for step in reversed(state.steps)}.values()
        self._start = sum(measure(unit) for name in firsts for unit in state.chains[name].opening)
        ends = {
            step.chain: each.total
            for step, each in zip(state.steps, tallies, strict=True)
            if not step.depth
        }
        self._end = sum(ends.get(name, 0) for name in firsts)
        self.counts = [
            Count(step, *each) for step, each in zip(steps_of(store), tallies, strict=False)
        ]
        """One for each step."""
        self.mentions = [each for step in steps_of(store) for each in _mentions(step, pattern)]
        """The remarks, warnings and errors that match. They are no part of the counts."""

    @property
    def changes(self) -> list[Count]:
        """The steps at which the count changes."""
        return [each for each in self.counts if each.change or each.between]

    def _scene(self) -> Scene:
        found = self.changes or self.mentions
        first = {"step": found[0].step.number} if found else {}
        return Scene(self._store, {"query": self._query, **first})

    def _table(self) -> Table:
        return count_table(self, self.changes)

    def __repr__(self) -> str:
        return f"<Search for {self._table().caption}>"


def _mentions(step: Step, pattern: re.Pattern[str]) -> list[Mention]:
    said = [Mention(step, each.kind, each.text, each.file, each.line) for each in step.remarks]
    said += [Mention(step, "error", step.error)]
    said += [Mention(step, "warning", text) for text in step.warnings]
    found: list[Mention] = []
    for each in said:
        # One diagnostic may be a remark, the error and a warning all at once.
        is_repeat = each.kind in ("error", "warning") and any(at.text in each.text for at in found)
        if not is_repeat and any(match[0] for match in pattern.finditer(each.text)):
            found.append(each)
    return found


def count_table(search: Search, counts: list[Count]) -> Table:
    rows: list[tuple[object, ...]] = []
    for each in counts:
        step = record_of(each.step)
        if each.between:
            count = each.count - each.change
            rows.append(
                (step.number, f"(unprinted, up to {step.title})", count, f"{each.between:+}")
            )
        if each.change or not each.between:
            rows.append((step.number, step.title, each.count, f"{each.change:+}"))
    caption = f"{search._query}: {search._start} at the start, {search._end} at the end"
    columns: tuple[str, ...] = ("step", "pass", "count", "change")
    if search.mentions:
        caption += (
            f" in the IR, and {counted(len(search.mentions), 'mention')} in what passes report"
        )
        reported = [
            (
                each.step.number,
                record_of(each.step).title,
                *[""] * 2 * bool(rows),
                _said(each, search._pattern),
            )
            for each in search.mentions
        ]
        columns = (*columns[: 4 if rows else 2], "reported")
        rows = [*((*row, "") for row in rows), *reported]
    return Table(caption, columns, rows)


def _said(mention: Mention, pattern: re.Pattern[str]) -> str:
    """Only the line that matches, as a diagnostic may quote a whole function."""
    lines = mention.text.split("\n")
    place = f"{mention.file}:{mention.line}: " * bool(mention.line)
    return f"{place}{mention.kind}: {next(filter(pattern.search, lines), lines[0]).strip()}"
