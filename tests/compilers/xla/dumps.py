"""The stored XLA dumps. jax_programs.py made all but the MLP, which is the corpus's."""

import json
from functools import cache

import ir_trace_widget as irt
from ir_trace_widget.readers.loading import open_entry
from tests.corpus import ROOT, SAMPLES

ARCHIVES = {
    "decode": ROOT / "ir_trace_widget/examples/xla.tar.xz",
    **{path.name.partition(".")[0]: path for path in SAMPLES.glob("xla/*.tar.xz")},
}
EXPECTED = json.loads((SAMPLES / "xla/mlp.expected.json").read_text())


@cache
def trace_of(name):
    return irt.load(ARCHIVES[name])


def files_of(name):
    folder = open_entry(ARCHIVES[name])
    while len(folder.children) == 1:
        (folder,) = folder.children.values()
    return {each.name: each.read_text() for each in folder.files() if not each.name.endswith(".o")}
