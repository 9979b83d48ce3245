"""The viewer as a widget whose state Python can read, set and observe."""

from pathlib import Path
from typing import Any
from weakref import WeakSet

import anywidget
import traitlets
from IPython.display import publish_display_data

from ir_trace_widget.api.loading import load
from ir_trace_widget.api.lookup import function_key
from ir_trace_widget.api.trace import Trace, trace_of
from ir_trace_widget.api.view import (
    Scene,
    View,
    default_ignore,
    headline_of,
    opening_state,
    page_text,
    scene_of,
    store_of,
    table_of,
)
from ir_trace_widget.notebook.bundle import bundle_message, bundle_reference, is_connected
from ir_trace_widget.notebook.cells import Bundle, LiveOutput
from ir_trace_widget.notebook.feed import Subscription
from ir_trace_widget.notebook.output import trace_output
from ir_trace_widget.notebook.state import ViewState, refusing
from ir_trace_widget.report.page import asset
from ir_trace_widget.report.stored import Json, Payload
from ir_trace_widget.store import Store
from ir_trace_widget.support.files import PathLike, write_atomically
from ir_trace_widget.support.progress import in_notebook

_OF_ONE_TRACE = {
    "step": None,
    "to": None,
    "function": "",
    "focus": "",
    "selection": None,
    "view": "diff",
}
_widgets: WeakSet["TraceWidget"] = WeakSet()


class TraceWidget(ViewState, anywidget.AnyWidget):
    """Takes a trace, any other view of one, or a path. Keywords set traits."""

    trace = traitlets.Instance(Trace)

    _esm = traitlets.Unicode().tag(sync=True)
    _bundle = traitlets.Dict().tag(sync=True)
    # It counts the traces shown. What travels is read from the feed, so that a reloaded
    # browser tab gets what came as increments too.
    _payload = traitlets.Int().tag(
        sync=True, to_json=lambda serial, widget: {**widget._current_payload(), "serial": serial}
    )
    _is_open = False
    _has_increments = False

    def __init__(self, trace: View | PathLike | None = None, **traits: Any) -> None:
        view = Trace() if trace is None else trace if isinstance(trace, View) else load(trace)
        if unknown := sorted(traits.keys() - self.class_traits().keys()):
            raise TypeError(f"{type(self).__name__} has no trait {', '.join(unknown)}")
        scene = scene_of(view)
        self._outputs: WeakSet[LiveOutput] = WeakSet()
        self._shown = trace_of(scene.store)
        self._subscription = Subscription(scene.store, self._deliver)
        try:
            settings = self._opening_state(scene) | traits
            self._awaits_language &= "ignore" not in traits
            super().__init__(
                trace=self._shown, _esm=asset("loader.js"), _bundle=self._reference(), **settings
            )
        except BaseException:
            self._subscription.close()
            raise
        self._is_open = True
        self.on_msg(self._on_message)
        for abandoned in [each for each in _widgets if not is_connected(each)]:
            abandoned.close()
        _widgets.add(self)

    def save(self, path: PathLike, *, graphs: bool = True) -> Path:
        """Write one offline HTML page that opens in the state that this widget is in."""
        text = page_text(self._shown_store(), self._view_state(), graphs=graphs)
        return write_atomically(path, text)

    def close(self) -> None:
        """Remove the widget from the notebook, and let go of its trace."""
        super().close()
        if self._is_open:
            self._is_open = False
            _widgets.discard(self)
            self._subscription.close()
            self._box.close()
            for output in list(self._outputs):
                output.release()

    def set_state(self, sync_data: Json) -> None:
        try:
            super().set_state(sync_data)
        except traitlets.TraitError:
            # The browser speaks of a trace that was replaced while the kernel was busy.
            self.send_state(self.trait_names(view_state=True))

    def _shown_store(self) -> Store:
        return store_of(self._shown)

    def _stored_scene(self) -> Scene:
        return Scene(self._shown_store(), self._view_state())

    def _current_payload(self) -> Payload:
        return self._subscription.feed.payload

    def _reference(self) -> Json:
        return bundle_reference(with_layout=self._current_payload()["has_graphs"])

    def _opening_state(self, scene: Scene) -> Json:
        store, known = scene.store, self.class_trait_names(view_state=True)
        # What to hide depends on the language, which an empty trace does not have yet.
        self._awaits_language = not store.steps and "ignore" not in scene.state
        state = _OF_ONE_TRACE | opening_state(store, scene.state)
        return {name: value for name, value in state.items() if name in known}

    @traitlets.validate("step", "to")
    def _step_number(self, proposal: Any) -> int | None:
        value = proposal["value"]
        # A step that was just recorded must reach the browser before its number does.
        self._subscription.feed.flush()
        with refusing():
            return None if value is None else self._shown.step(value).number

    @traitlets.validate("function", "focus")
    def _function_key(self, proposal: Any) -> str:
        name: str = proposal["value"]
        store = self._shown_store()
        modules = (store.analyzer.parser.module(side) for s in store.steps for side in s.compared)
        with refusing():
            return name and function_key({key: 0 for m in modules for key in m.functions}, name)

    @traitlets.observe("trace")
    def _replace_trace(self, change: Any) -> None:
        if self._is_open:
            self._show(scene_of(change["new"]))

    def _show(self, scene: Scene) -> None:
        previous = self._subscription
        self._subscription = Subscription(scene.store, self._deliver)
        self._shown = trace_of(scene.store)
        previous.close()
        with self.hold_sync():
            self._bundle = self._reference()
            self._payload += 1
            for name, value in self._opening_state(scene).items():
                setattr(self, name, value)
        for output in list(self._outputs):
            output.notice_change()

    def _deliver(self, payload: Payload, has_ended: bool) -> None:
        if not self._is_open or payload is not self._current_payload():
            return
        self._bundle = self._reference()
        if self._awaits_language and self._shown_store().steps:
            self._awaits_language = False
            self.ignore = self.ignore or default_ignore(self._shown_store().record)
        position = len(payload["source"]) - 1
        # A browser that was still loading has missed chunks, and a busy kernel cannot be asked,
        # so all are sent again whenever their number doubles. The last time is for saved state.
        if has_ended or position.bit_count() == 1:
            self._send_whole()
        else:
            self._has_increments = True
            last = {"source": payload["source"][-1:], "derived": payload["derived"][-1:]}
            place = {"serial": self._payload, "position": position}
            self.send({"kind": "chunk", **place, **payload, **last})

    def _send_whole(self) -> None:
        self._has_increments = False
        self.send_state("_payload")

    def _on_message(self, _widget: object, content: Json, _buffers: object) -> None:
        if content.get("kind") == "need-bundle":
            self.send(bundle_message(with_layout=self._current_payload()["has_graphs"]))
        elif content.get("kind") == "need-payload":
            self._send_whole()

    def _output(self) -> Bundle:
        table = table_of(self._shown).mime_bundle()
        if not self._is_open:
            return table, {}
        self._subscription.feed.flush()
        if self._has_increments:
            self._send_whole()
        self._bundle = self._reference()
        data, metadata = super()._repr_mimebundle_() or ({}, {})
        stored = trace_output(self._current_payload()["source"], self._view_state())
        return data | stored | table, metadata

    def _repr_mimebundle_(self, **_options: Any) -> Bundle:
        return self._output()

    def _ipython_display_(self) -> None:
        if in_notebook() and self._is_open:
            self._outputs.add(LiveOutput(self._output, self._stored_scene))
        else:
            publish_display_data(table_of(self._shown).mime_bundle())  # type: ignore[no-untyped-call]

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {headline_of(self._shown)}>"


def show_once(view: View) -> None:
    """In a widget of its own, which is closed with its output."""
    widget = TraceWidget(view)
    LiveOutput(lambda: widget_bundle(widget, view), widget._stored_scene, widget.close)


def widget_bundle(widget: TraceWidget, view: View) -> Bundle:
    data, metadata = widget._output()
    return data | table_of(view).mime_bundle(), metadata
