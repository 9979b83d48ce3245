"""What a cell's output holds beside the widget, as JupyterLab saves no widget state by default."""

from collections.abc import Sequence
from html import escape

from ir_trace_widget.api.view import opening_state, page_text
from ir_trace_widget.report.stored import FORMAT_VERSION, Json
from ir_trace_widget.report.table import Table
from ir_trace_widget.store import Store

MIME_TYPE = "application/vnd.ir-trace+json"
WIDGET_MIME_TYPE = "application/vnd.jupyter.widget-view+json"
DEFAULT_HEIGHT = 620


def trace_output(source: Sequence[str], state: Json) -> Json:
    """For the exporter. It works the derived part out again, as that may differ by release."""
    return {MIME_TYPE: {"version": FORMAT_VERSION, "source": list(source), "state": state}}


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
    return shown | trace_output(store.payload()["source"], state)
