"""Small traces whose steps do not chain, built from records."""

from ir_trace_widget.api import trace
from ir_trace_widget.model.snapshot import SnapshotPool
from ir_trace_widget.model.steps import StepRecord, TraceRecord
from ir_trace_widget.store import Store


def trace_of(*steps, language="python", **fields):
    """Each step is `(name, before, after)`, with a dictionary of further fields if it has any."""
    pool = SnapshotPool()
    records = [
        StepRecord(
            name,
            number,
            *(pool.from_text(text, language) for text in (before, after)),
            **(rest[0] if rest else {}),
        )
        for number, (name, before, after, *rest) in enumerate(steps, 1)
    ]
    return trace.trace_of(Store(TraceRecord("test", tuple(records), **fields)))


HOST = "def host(x):\n    y = launch(x)\n    return y\n"
DEVICE = "def device(x):\n    y = load(x)\n    z = add(y, 1)\n    return z\n"


def split_pipeline():
    """Host and device part ways, passes nest, and a driver edits the text between two passes."""
    lowered = DEVICE.replace("add(y, 1)", "add(y, 2)")
    patched = lowered.replace("load(x)", "load(x, fast=True)")
    packed = HOST.replace("launch(x)", "launch(x, 0)")
    return trace_of(
        ("keep-host", HOST + DEVICE, HOST),
        ("pack", HOST, packed),
        ("device-passes", DEVICE, patched),
        ("lower", DEVICE, lowered, {"depth": 1, "scope": "device"}),
        ("nothing", lowered, lowered, {"depth": 1, "scope": "device"}),
        ("link", packed + patched, packed + patched.replace("y", "w")),
    )
