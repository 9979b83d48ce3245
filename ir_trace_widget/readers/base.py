"""What a reader provides."""

from collections.abc import Callable
from typing import NamedTuple

from ir_trace_widget.model.steps import TraceRecord
from ir_trace_widget.readers.entries import Entry


class Reader(NamedTuple):
    name: str
    """What `load(reader=...)` takes. The readers of one compiler's layouts share it."""
    priority: int
    """Readers are asked in rising order, so a general one has a high number."""
    looks_for: str
    """What it recognises and which flags produce that, for the error when nothing matches."""
    detect: Callable[[Entry], bool]
    read: Callable[[Entry], TraceRecord]
    accepts: Callable[[Entry], bool] | None = None
    """What it reads when it is asked for by name, if that is more than it detects."""
