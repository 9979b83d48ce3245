"""The widgets, the magics and the exporter."""

from ir_trace_widget.api.view import DISPLAY
from ir_trace_widget.model.compiler import Lazy

DISPLAY.bundle = Lazy(__name__, "display.view_bundle")
DISPLAY.show = Lazy(__name__, "display.show")
