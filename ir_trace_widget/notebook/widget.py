"""The viewer as a widget whose state Python can read, set and observe."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any
from weakref import WeakSet

import anywidget
import ipywidgets
import traitlets
from IPython.core.getipython import get_ipython
from IPython.display import publish_display_data

from ir_trace_widget.api.checks import watch_verdict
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
from ir_trace_widget.model.compiler import Lazy
from ir_trace_widget.model.errors import TraceError
from ir_trace_widget.notebook.bundle import bundle_message, bundle_reference, is_connected
from ir_trace_widget.notebook.cells import Bundle, LiveOutput, before_cell_ends
from ir_trace_widget.notebook.feed import Subscription
from ir_trace_widget.notebook.output import MIME_TYPE, stored_viewer
from ir_trace_widget.notebook.state import ViewState, refusing
from ir_trace_widget.pipelines.replaying import families_for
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
    "source": None,
    "view": "diff",
}
_widgets: WeakSet["TraceWidget"] = WeakSet()
# A playground is a widget too, so its module imports this one.
_PLAYGROUND = Lazy("ir_trace_widget.notebook", "playground.Playground")


class TraceWidget(ViewState, anywidget.AnyWidget):
    """Takes a trace, any other view of one, or a path. Keywords set traits."""

    trace = traitlets.Instance(Trace)
    playground = traitlets.Any(None, read_only=True)
    """The one that "Open in the playground" put below this viewer, or None."""

    _esm = traitlets.Unicode().tag(sync=True)
    _bundle = traitlets.Dict().tag(sync=True)
    # It counts the traces shown. What travels is read from the feed, so that a reloaded
    # browser tab gets what came as increments too.
    _payload = traitlets.Int().tag(
        sync=True, to_json=lambda serial, widget: {**widget._current_payload(), "serial": serial}
    )
    _playable = traitlets.List(traitlets.Unicode()).tag(sync=True)
    """The languages whose steps can be opened in the playground."""
    _opened = traitlets.Dict().tag(sync=True)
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
            if "ignore" in traits:
                settings["auto_ignore"] = traits.get("auto_ignore", False)
            elif settings["auto_ignore"]:
                del settings["ignore"]
            super().__init__(
                trace=self._shown, _esm=asset("loader.js"), _bundle=self._reference(), **settings
            )
        except BaseException:
            self._subscription.close()
            raise
        self._is_open = True
        self._follow_language()
        self._announce()
        self._attend()
        self.on_msg(self._on_message)
        _watch_boxes()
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
            if self.playground:
                self.playground.close()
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
        """What the stored output is made of."""
        facts = {"is_whole": self._is_whole(), "lacks_texts": self._lacks_texts()}
        return Scene(self._shown_store(), self._view_state() | facts | self._stored_controls())

    def _lacks_texts(self) -> bool:
        backlog = self._subscription.feed.backlog
        return bool(backlog and not backlog.has_sent_texts)

    def _is_whole(self) -> bool:
        return self._subscription.feed.is_complete and not self._shown_store().is_growing

    def _complete(self) -> None:
        if self._is_open:
            if backlog := self._subscription.feed.backlog:
                backlog.finish()
            self._subscription.feed.flush()

    def _stored_controls(self) -> Json:
        return {}

    def _stored(self) -> Json:
        backlog = self._subscription.feed.backlog
        if backlog and not backlog.has_sent_texts and in_notebook():
            # From its texts a saved output gets its viewer back, so a cell that has run holds all.
            before_cell_ends(backlog.send_texts)
        # In this order: once it is seen to be whole, so is the payload.
        is_whole = self._is_whole()
        stored = stored_viewer(self._current_payload(), self._view_state(), with_analysis=is_whole)
        return stored | self._stored_controls()

    def _current_payload(self) -> Payload:
        return self._subscription.feed.payload

    def _reference(self) -> Json:
        return bundle_reference(with_layout=self._current_payload()["has_graphs"])

    def _announce(self) -> None:
        self._bundle = self._reference() | {"own": self.model_id}
        languages = {step.before.language for step in self._shown_store().steps}
        self._playable = [] if self._stored_controls() else sorted(filter(families_for, languages))

    def _opening_state(self, scene: Scene) -> Json:
        store, known = scene.store, self.class_trait_names(view_state=True)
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

    @traitlets.observe("step", "to")
    def _attend(self, _change: Any = None) -> None:
        if self._is_open:
            self._subscription.feed.flush()
            if backlog := self._subscription.feed.backlog:
                backlog.attend_to(self.step)

    def _usual_ignore(self) -> list[str]:
        steps, number = self._shown_store().steps, self.to or self.step
        shown = (step for step in steps if number in (None, step.number))
        return default_ignore(next(shown, None))

    @traitlets.observe("step", "to", "auto_ignore")
    def _follow_language(self, _change: Any = None) -> None:
        if self._is_open and self.auto_ignore:
            self.ignore = self._usual_ignore()

    @traitlets.observe("ignore")
    def _keep_ignore(self, _change: Any) -> None:
        if self._is_open and self.ignore != self._usual_ignore():
            self.auto_ignore = False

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
            self._announce()
            self._payload += 1
            for name, value in self._opening_state(scene).items():
                setattr(self, name, value)
        self._attend()
        self._notice_change()

    def _move_to(self, store: Store) -> None:
        self._show(Scene(store, self._view_state()))

    def _notice_change(self) -> None:
        for output in list(self._outputs):
            output.notice_change()

    def _deliver(self, payload: Payload, has_ended: bool) -> None:
        if not self._is_open or payload is not self._current_payload():
            return
        self._announce()
        self._follow_language()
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
        if has_ended:
            self._notice_change()

    def _send_whole(self) -> None:
        self._has_increments = False
        self.send_state("_payload")

    def _on_message(self, _widget: object, content: Json, _buffers: object) -> None:
        if content.get("kind") == "need-bundle":
            self.send(bundle_message(with_layout=self._current_payload()["has_graphs"]))
        elif content.get("kind") == "need-payload":
            self._send_whole()
        elif content.get("kind") == "playground":
            self._open_playground(content["step"])

    def _open_playground(self, number: int | None) -> None:
        """In place of any that is open. With no number, that one is only closed."""
        previous, playground = self.playground, None
        opened: Json = {"request": self._opened.get("request", 0) + 1}
        try:
            if number is not None:
                opened["title"] = f"Playground from step {number}."
                step = self._shown.step(number)
                playground = _PLAYGROUND.load().from_step(step, theme=self.theme)
                opened["model"] = playground.model_id
        except (TraceError, ValueError) as error:
            opened["problem"] = f"It cannot start: {error}"
        finally:
            self.set_trait("playground", playground)
            self._opened = opened
            if previous:
                previous.close()

    def _output(self) -> Bundle:
        table = table_of(self._shown).mime_bundle()
        if not self._is_open:
            return table, {}
        self._subscription.feed.flush()
        if self._has_increments:
            self._send_whole()
        self._announce()
        data, metadata = super()._repr_mimebundle_() or ({}, {})
        return data | {MIME_TYPE: self._stored()} | table, metadata

    def _repr_mimebundle_(self, **_options: Any) -> Bundle:
        return self._output()

    def _ipython_display_(self) -> None:
        if in_notebook() and self._is_open:
            self._outputs.add(LiveOutput(self._output, self._stored_scene, None, self._complete))
        else:
            publish_display_data(table_of(self._shown).mime_bundle())  # type: ignore[no-untyped-call]

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {headline_of(self._shown)}>"


def show_once(view: View) -> None:
    """In a widget of its own, which is closed with its output."""
    widget = TraceWidget(view)

    def close() -> None:
        stop_watching()
        widget.close()

    stop_watching = watch_verdict(widget._shown_store(), widget._move_to)
    render = partial(widget_bundle, widget, view)
    widget._outputs.add(LiveOutput(render, widget._stored_scene, close, widget._complete))


def widget_bundle(widget: TraceWidget, view: View) -> Bundle:
    data, metadata = widget._output()
    return data | table_of(view).mime_bundle(), metadata


def _watch_boxes() -> None:
    """A box's output stores the viewers in it. Those put in later, JupyterLab adds at a save."""
    shell: Any = get_ipython()
    if in_notebook():
        shell.display_formatter.mimebundle_formatter.for_type(ipywidgets.Box, _box_bundle)


def _box_bundle(box: Any) -> Any:
    bundle: Any = getattr(box, "_repr_mimebundle_", dict)()
    viewers = [each._stored() for each in _viewers_in(box)]
    if not viewers:
        return bundle
    data, metadata = bundle if isinstance(bundle, tuple) else (bundle, {})
    return {**data, MIME_TYPE: {"viewers": viewers} if viewers[1:] else viewers[0]}, metadata


def _viewers_in(widget: Any) -> Iterator[TraceWidget]:
    if isinstance(widget, TraceWidget) and widget._is_open:
        yield widget
    elif isinstance(widget, ipywidgets.Box):
        for child in widget.children:
            yield from _viewers_in(child)
