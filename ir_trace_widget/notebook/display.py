"""How a view shows itself in a cell."""

import os
from typing import Literal, get_args

from IPython.core.getipython import get_ipython
from IPython.display import publish_display_data

from ir_trace_widget.api.checks import watch_verdict
from ir_trace_widget.api.view import Scene, View, scene_of, table_of
from ir_trace_widget.notebook.bundle import is_connected
from ir_trace_widget.notebook.cells import MAX_LIVE_OUTPUTS, LiveOutput
from ir_trace_widget.notebook.output import static_output
from ir_trace_widget.notebook.widget import TraceWidget, show_once, widget_bundle
from ir_trace_widget.report.stored import Json
from ir_trace_widget.store import Store
from ir_trace_widget.support.progress import in_notebook

Mode = Literal["widget", "static", "table"]
VARIABLE = "IR_TRACE_DISPLAY"

_chosen: tuple[str, bool] | None = None
_bundled: list[TraceWidget] = []


def set_display_mode(mode: Mode, *, graphs: bool = True) -> None:
    """Choose how traces and other views display from now on.

    A `widget` speaks to the kernel. A `static` viewer is stored with its code, for any host, and
    with the graph layout engine unless `graphs` is false. A `table` only lists the passes.
    """
    global _chosen
    _chosen = _checked(mode, "the display mode"), graphs


def show(view: View) -> None:
    """Display a view in IPython, so that the stored output keeps up with its trace."""
    if not in_notebook():
        publish_display_data(table_of(view).mime_bundle())  # type: ignore[no-untyped-call]
    elif _settings()[0] == "widget":
        show_once(view)
    else:
        # Asked for once, as some views make a new trace each time.
        _show_plain(view, scene_of(view), *_settings())


def _show_plain(view: View, scene: Scene, mode: str, graphs: bool) -> None:
    def keep(store: Store) -> None:
        nonlocal scene
        scene = scene._replace(store=store)

    stop_watching = watch_verdict(scene.store, keep)
    LiveOutput(lambda: (_plain_bundle(view, scene, mode, graphs), {}), lambda: scene, stop_watching)


def view_bundle(view: View) -> Json:
    """For hosts that ask for a MIME bundle, as marimo does."""
    mode, graphs = _settings()
    # The terminal of IPython 7 asks too.
    if get_ipython() and not in_notebook():
        mode = "table"
    if mode == "widget":
        _bundled[:] = [*filter(is_connected, _bundled), TraceWidget(view)]
        for oldest in _bundled[:-MAX_LIVE_OUTPUTS]:
            oldest.close()
        return widget_bundle(_bundled[-1], view)[0]
    return _plain_bundle(view, scene_of(view), mode, graphs)


def _plain_bundle(view: View, scene: Scene, mode: str, graphs: bool) -> Json:
    if mode == "table":
        return table_of(view).mime_bundle()
    return static_output(scene.store, scene.state, table_of(view), graphs=graphs)


def _settings() -> tuple[str, bool]:
    return _chosen or (_checked(os.environ.get(VARIABLE) or "widget", VARIABLE), True)


def _checked(mode: str, subject: str) -> str:
    if mode not in get_args(Mode):
        raise ValueError(f"{subject} must be one of {', '.join(get_args(Mode))}, got {mode!r}")
    return mode
