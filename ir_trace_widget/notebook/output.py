"""What a cell's output holds beside the widget, as JupyterLab saves no widget state by default."""

from html import escape

from ir_trace_widget.api.view import opening_state, page_text
from ir_trace_widget.report.page import viewer_digest
from ir_trace_widget.report.stored import Json, Payload
from ir_trace_widget.report.table import Table
from ir_trace_widget.store import Store

MIME_TYPE = "application/vnd.ir-trace+json"
WIDGET_MIME_TYPE = "application/vnd.jupyter.widget-view+json"
DEFAULT_HEIGHT = 620
MAX_STORED = 8_000_000
"""In characters. A larger trace is stored without its analysis."""


def stored_viewer(payload: Payload, state: Json, *, with_analysis: bool) -> Json:
    """js/src/notebook/stored.ts reads it, and writes the same when a notebook is saved."""
    stored = {"version": payload["version"], "source": payload["source"], "state": state}
    if sum(map(len, [*payload["source"], *payload["derived"]])) > MAX_STORED:
        return stored | {"is_too_large": True}
    return {**payload, "state": state, "viewer": viewer_digest()} if with_analysis else stored


def viewers_in(output: Json) -> list[Json]:
    """The output of a box may hold several."""
    return list(output.get("viewers", [output]))


def static_output(store: Store, state: Json, table: Table, *, graphs: bool) -> Json:
    """A page in a frame. A host that strips the frame strips the style, so the table shows."""
    shown = table.mime_bundle()
    state = opening_state(store, state)
    page = escape(page_text(store, state, graphs=graphs), quote=False).replace('"', "&quot;")
    height = state.get("height", DEFAULT_HEIGHT)
    shown["text/html"] = (
        "<div><style>.ir-trace-frame+div{display:none}</style>"
        f'<iframe class="ir-trace-frame" title="IR trace" srcdoc="{page}" style="display:block;'
        f'box-sizing:border-box;width:100%;height:{height}px;border:1px solid #8886"></iframe>'
        f"{shown['text/html']}</div>"
    )
    return shown | {MIME_TYPE: stored_viewer(store.payload(), state, with_analysis=False)}
