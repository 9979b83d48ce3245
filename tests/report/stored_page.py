"""Writes the sample page of the current format. Run it once for each new version.

usage: python -m tests.report.stored_page
"""

import re
import tempfile
from dataclasses import replace
from pathlib import Path

from ir_trace_widget.plugin import Remark, Snapshot
from ir_trace_widget.report.page import render_page
from ir_trace_widget.report.payload import PayloadBuilder
from ir_trace_widget.report.stored import FORMAT_VERSION
from tests.corpus import ROOT
from tests.made_traces import trace_of
from tests.timeline.encoding import device, kernel, load_words, packets, writes

FOLDER = ROOT / "tests/samples/pages"
STATE = {
    "step": 2,
    "layout": "stacked",
    "ignore": ["names"],
    "selection": {"side": "after", "line": 2},
}
_PROGRAM = "def f(x):\n    y = scale(x, {})\n    return y  # </script> \u2028 größer\n"


def sample_trace(version=FORMAT_VERSION):
    """Every field of a step is away from its default somewhere."""
    first, second, third = (_PROGRAM.format(factor) for factor in ("2", "2.0", "3"))
    said = {"warnings": ("a warning",), "notes": ("a note",)}
    failed = {"status": "failed", "error": "no lowering", "missing": "after", "chain": "device"}
    opening = {"phase": "front", "seconds": 0.25}
    if version > 1:
        opening |= {
            "inferred": ("before",),
            "start": Snapshot((*first.split("\n")[:-1],), "python"),
        }
        said |= {"origins": ((1, 1),), "shared": True}
        said["remarks"] = (Remark("missed", "not folded", "f.py", 2, 5, "y = scale(x, 2)"),)
        failed["program"] = "kernel"
        said["whole"] = tuple(
            Snapshot((*each.splitlines(), "z = 1"), "python") for each in (second, third)
        )
    return trace_of(
        ("lower", first, second, opening),
        ("fold", second, third, {"phase": "front", "depth": 1, "scope": "f", **said}),
        ("emit", third, "", failed),
        warnings=("a stale file",),
        notes=("read from memory",),
    )


def _run(text, x):
    return x * float(re.search(r"x, ([\d.]+)", text)[1])


if __name__ == "__main__":
    trace = sample_trace()
    # In two chunks, the second of which replaces a step, as a live trace is saved.
    builder, record = PayloadBuilder(trace._store.analyzer), trace._store.record
    builder.add(replace(record, steps=(replace(record.steps[0], seconds=None),)))
    trace.check(_run, {"x": 1.5}, iters=2, isolate=False)
    with tempfile.TemporaryDirectory() as folder:
        trace.attach(load_words(Path(folder), packets(kernel()), device(writes())))
    page = render_page(trace.title, builder.add(trace._store.record), STATE, graphs=False)
    without_viewer = re.sub(r"<script>.*</script>\n", "", page, flags=re.DOTALL)
    (FOLDER / f"format-{FORMAT_VERSION}.html").write_text(without_viewer, encoding="utf-8")
