"""Turning the outputs that a notebook stores into the viewers of one page."""

import re
from collections.abc import Callable, Iterator
from html import escape

from ir_trace_widget.model.errors import TraceError
from ir_trace_widget.notebook.output import MIME_TYPE, WIDGET_MIME_TYPE, viewers_in
from ir_trace_widget.notebook.state import ViewState
from ir_trace_widget.report.page import read_stored, repeated_markup, viewer_markup
from ir_trace_widget.report.stored import Json
from ir_trace_widget.store import Store

_STATE_MIME_TYPE = "application/vnd.jupyter.widget-state+json"
_IN_A_BOX = re.compile(r"<(?:TraceWidget|Playground) of ")
_NOT_STORED = (
    "a viewer inside another widget is not stored in the notebook; run its cell again, and save"
)


class Viewers:
    """Call `markup` for each output in the page's order."""

    def __init__(self, metadata: Json, warn: Callable[[str], None]) -> None:
        self._models: Json = metadata.get("widgets", {}).get(_STATE_MIME_TYPE, {}).get("state", {})
        self._warn = warn
        self._seen: dict[tuple[str, ...], tuple[int, Store]] = {}
        self.count = 0
        self.has_graphs = False

    def markup(self, data: Json, label: str) -> str | None:
        """None for an output that is not ours. A trace that cannot be read becomes a note."""
        found = self._stored_in(data)
        if not found and WIDGET_MIME_TYPE in data and _IN_A_BOX.search(data.get("text/plain", "")):
            return self._note(f"{label}: {_NOT_STORED}")
        return "".join(self._viewer(stored, label) for stored in found) or None

    def _note(self, problem: str) -> str:
        self._warn(problem)
        return f"<p><b>Not shown.</b> {escape(problem)}</p>"

    def _stored_in(self, data: Json) -> list[Json]:
        """Saved widget state is the better source: it knows where the user left the viewer."""
        model = data.get(WIDGET_MIME_TYPE, {}).get("model_id")
        saved = list(self._saved(model, set()))
        if MIME_TYPE not in data:
            return saved
        stored = viewers_in(data[MIME_TYPE])
        if "_payload" not in self._models.get(model or "", {}).get("state", {}):
            # A box may have been filled after it was displayed.
            return saved or stored
        is_same = [each.get("source") for each in saved] == [each.get("source") for each in stored]
        return saved if is_same else stored

    def _saved(self, model: str | None, visited: set[str | None]) -> Iterator[Json]:
        """The traces in a widget, its children and the outputs that it caught."""
        if model in visited:
            return
        visited.add(model)
        state = self._models.get(model or "", {}).get("state", {})
        if "_bundle" in state and "_payload" in state:
            view = {
                name: state[name]
                for name in ViewState.class_trait_names(view_state=True)
                if name in state
            }
            yield state["_payload"] | {"state": view | {"layout": state.get("_layout", "auto")}}
        for child in state.get("children", ()):
            yield from self._saved(str(child).removeprefix("IPY_MODEL_"), visited)
        for output in state.get("outputs", ()):
            yield from self._stored_in(output.get("data", {}))

    def _viewer(self, stored: Json, label: str) -> str:
        try:
            record, state = read_stored(stored, f"the trace in {label}")
        except TraceError as error:
            return self._note(str(error))
        first, store = self._seen.setdefault(tuple(stored["source"]), (self.count, Store(record)))
        self.has_graphs |= store.payload()["has_graphs"]
        self.count += 1
        if first < self.count - 1:
            return repeated_markup(first, state)
        return viewer_markup(store.payload(), state)
