"""One hidden widget that carries the viewer's code for all the others."""

import anywidget
import traitlets

from ir_trace_widget.report.page import asset, viewer_digest
from ir_trace_widget.report.stored import Json


class Carrier(anywidget.AnyWidget):
    _esm = "export default { render() {} };\n"
    code = traitlets.Unicode().tag(sync=True)
    layout_engine = traitlets.Unicode().tag(sync=True)
    """Filled in only once a trace has graphs."""


_current: Carrier | None = None


def is_connected(widget: anywidget.AnyWidget) -> bool:
    """When a cell runs again, marimo closes its widgets' channels but not the widgets."""
    comm = widget.comm
    # Outside a kernel, an old ipykernel's channel is closed from the start.
    is_closed = getattr(comm, "_closed", False) and getattr(comm, "kernel", True) is not None
    return comm is not None and not is_closed


def bundle_reference(*, with_layout: bool) -> Json:
    """Where a widget finds the code: in a new carrier if the last was closed."""
    global _current
    if _current and not is_connected(_current):
        _current.close()
        _current = None
    if not _current:
        _current = Carrier(code=asset("widget.js"))
    if with_layout and not _current.layout_engine:
        _current.layout_engine = asset("layout.txt")
    return {"model": _current.model_id, "digest": viewer_digest()}


def bundle_message(*, with_layout: bool) -> Json:
    """For a browser that cannot find the carrier."""
    engine = asset("layout.txt") if with_layout else ""
    return {"kind": "bundle", "code": asset("widget.js"), "layout_engine": engine}
