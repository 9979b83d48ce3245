"""Small programs with addresses, and faults planted in real ones."""

from dataclasses import replace

import ir_trace_widget as irt
from ir_trace_widget.api.trace import trace_of
from ir_trace_widget.store import Store
from tests.corpus import ROOT

SAMPLES = ROOT / "tests/samples/rlx"


def tile(name, offset, call="load(x)", *, size=64, base=None, space="Vec"):
    memref = f"pl.MemRef({base or f'mem_{name}'}, pl.const({offset}, pl.INT64), {size})"
    call = call if call.startswith("pl.") else f"pl.tile.{call}"
    return f"{name}: pl.Tile[[1, {size // 4}], pl.FP32, {memref}, pl.Mem.{space}] = {call}"


def store(name):
    return f"pl.tile.store({name}, x)"


def indented(*lines):
    return [f"    {line}" for line in lines]


def kernel(*lines):
    return "\n".join(["def kernel(x):", *indented(*lines), ""])


def allocated(*lines):
    """A trace whose one step is the allocator, and leaves these statements from line 2 on."""
    snapshots = [("input", kernel("pass")), ("AllocateMemoryAddr", kernel(*lines))]
    return irt.Trace.from_snapshots(snapshots, language="python")


def overflowed():
    """As a capture records it: 192 bytes of tiles, and an allocator that has 160."""
    text = kernel(*(tile(name, 0) for name in "abc"), *map(store, "abc"))
    snapshots = [("input", kernel("pass")), ("MemoryReuse", text), ("AllocateMemoryAddr", text)]
    record = irt.Trace.from_snapshots(snapshots, language="python")._store.record
    error = "ValueError: Vec buffer usage (192 bytes) exceeds platform limit (160 bytes)"
    failed = replace(record.steps[1], status="failed", error=error)
    return trace_of(Store(replace(record, steps=(record.steps[0], failed))))


def views_lir(*edits):
    """A trace of the sample with views, with pairs of old and new text replaced."""
    text = irt.load(SAMPLES / "views_dynamic.ir.txt").steps[-1].after.text
    for old, new in edits:
        assert text.count(old) == 1
        text = text.replace(old, new)
    return irt.Trace.from_snapshots([("input", ""), ("LIR", text)], language="rlx")


def faults(plan):
    return [
        (each.kind, *(plan.buffers[place].name for place in each.buffers))
        for each in plan.conflicts
    ]
