"""What every result shares: it displays in a cell, and a view also saves as a page."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from ir_trace_widget.analysis.changes import COSMETIC, ignored_changes, listed_names
from ir_trace_widget.model.steps import StepRecord
from ir_trace_widget.registry import language_named
from ir_trace_widget.report.page import render_page
from ir_trace_widget.report.stored import Json
from ir_trace_widget.report.table import Table
from ir_trace_widget.store import Store
from ir_trace_widget.support.files import PathLike, writable_path, write_atomically


class Scene(NamedTuple):
    """A trace's store, and the viewer's state under the names of `TraceWidget`'s traits."""

    store: Store
    state: Json


class Tabular(ABC):
    """Shows as a table in a cell, and prints as one."""

    @abstractmethod
    def _table(self) -> Table: ...

    def _headline(self) -> str:
        return self._table().caption

    def __str__(self) -> str:
        return self._table().text()

    def _repr_mimebundle_(self, **_options: Any) -> Json | None:
        return self._table().mime_bundle()


class View(Tabular):
    """Shows as the viewer in a cell, with its table for where scripts cannot run."""

    @abstractmethod
    def _scene(self) -> Scene: ...

    def save(self, path: PathLike, *, graphs: bool = True) -> Path:
        """Write one offline HTML page. Without `graphs` it leaves out the layout engine."""
        target = writable_path(path)
        store, state = self._scene()
        return write_atomically(target, page_text(store, state, graphs=graphs))

    def _repr_mimebundle_(self, **_options: Any) -> Json | None:
        return DISPLAY.bundle(self)

    def _ipython_display_(self) -> None:
        DISPLAY.show(self)


class Display:
    """How a view shows itself. The `notebook` package puts the viewer in place of these."""

    bundle: Callable[[View], Json | None] = staticmethod(lambda view: view._table().mime_bundle())
    show: Callable[[View], None] = staticmethod(print)


DISPLAY = Display()


# A result's public names are promises, so the rest of the package reads it through these.
def scene_of(view: View) -> Scene:
    return view._scene()


def store_of(view: View) -> Store:
    return view._scene().store


def table_of(result: Tabular) -> Table:
    return result._table()


def headline_of(result: Tabular) -> str:
    return result._headline()


def page_text(store: Store, state: Json, *, graphs: bool = True) -> str:
    state = opening_state(store, state)
    return render_page(store.record.title, store.payload(), state, graphs=graphs)


def opening_state(store: Store, state: Json) -> Json:
    """With the step and the changes to hide filled in, where `state` leaves them open."""
    step = state["step"] if "step" in state else _first_step(store, state.get("ignore"))
    shown = next((each for each in store.steps if each.number == step), None)
    ignore = default_ignore(shown or next(iter(store.steps), None))
    return {"ignore": ignore, "auto_ignore": "ignore" not in state, "step": step} | state


def _first_step(store: Store, ignore: Iterable[str] | None) -> int | None:
    """The step that failed, or else the first of the largest program that shows a change."""
    if failed := _first_failure(store.record.steps):
        return failed.number
    steps, pairing = _largest_program(store.record.steps), store.analyzer.step_pairing
    edited = (step for step in steps if step.compared[0].lines != step.compared[1].lines)
    changed = (step for step in edited if pairing(step).differs(chosen_ignore(step, ignore)))
    return next((step.number for step in chain(changed, steps)), None)


def _first_failure(steps: Sequence[StepRecord]) -> StepRecord | None:
    """A pass fails with the pass that it ran, and that one is the cause."""
    found = None
    for step in steps:
        if found and step.depth <= found.depth:
            break
        found = step if step.status == "failed" else found
    return found


def _largest_program(steps: Sequence[StepRecord]) -> list[StepRecord]:
    largest = max(steps, key=lambda step: len(step.compared[1].lines), default=None)
    return [step for step in steps if largest and step.program == largest.program]


def default_ignore(step: StepRecord | None) -> list[str]:
    """Where the printer renumbers values, cosmetic changes would drown the real ones."""
    is_numbered = step and language_named(step.compared[1].language).numbered
    return listed_names(COSMETIC if is_numbered else 0)


def chosen_ignore(step: StepRecord, ignore: Iterable[str] | None) -> int:
    return ignored_changes(default_ignore(step) if ignore is None else ignore)


def ignore_state(step: StepRecord, ignored: int) -> Json:
    """Nothing for the usual choice, which then follows each step's language."""
    return {} if ignored == chosen_ignore(step, None) else {"ignore": listed_names(ignored)}
