"""A long log is never held whole."""

import gzip
import io
import sys
import tracemalloc

import pytest
from xopen import xopen

import ir_trace_widget as irt
from ir_trace_widget.model.errors import TraceError
from ir_trace_widget.model.snapshot import SnapshotPool
from ir_trace_widget.readers import entries
from tests.reading import mlir_log, read, read_data, zipped

DUMPS = {
    "llvm": "; *** IR Dump After P on f ***\ndefine void @f() {\n%s  ret void\n}\n",
    "mlir": "// -----// IR Dump After P (p) //----- //\nfunc.func @f() {\n%s  return\n}\n\n",
}


def long_log(name):
    """Of 12 MB and 40 dumps."""
    dump = DUMPS[name] % "".join(f"  call @{'g' * 950}{n}()\n" for n in range(300))
    return "".join(f"05:06:07 {line}" for line in dump.splitlines(keepends=True)).encode() * 40


@pytest.mark.parametrize("name", DUMPS)
@pytest.mark.parametrize("way", ["file", "gzip", "zip", "pipe", "two files"])
def test_memory_follows_distinct_content(tmp_path, monkeypatch, name, way):
    data, path = long_log(name), tmp_path / "log"
    pack = {"gzip": gzip.compress, "zip": lambda data: zipped({"a.log": data})}.get(way, bytes)
    path.write_bytes(pack(data))
    monkeypatch.setattr(entries, "_PLAIN_BYTES", 1000)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    paths = {"pipe": ["-"], "two files": [path, path]}.get(way, [path])
    read_data(DUMPS[name] % "")  # Imports take memory too.
    load = irt.load
    tracemalloc.start()
    try:
        trace = load(paths)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert len(trace.steps) == 40 * len(paths)
    assert peak < len(data) * 0.6


@pytest.mark.parametrize("kind", ["gz", "xz", "bz2", "zst"])
def test_the_content_tells_the_compression_whatever_the_name(tmp_path, kind):
    packed, plain, text = tmp_path / "a.log", tmp_path / f"a.{kind}", mlir_log("both")
    with xopen(packed, "wt", format=kind, threads=0) as stream:
        stream.write(text)
    plain.write_text(text)
    assert read(packed).steps == read(plain).steps == read_data(text).steps


def test_running_out_of_memory_is_a_refusal(monkeypatch):
    def fail(*_):
        raise MemoryError

    monkeypatch.setattr(SnapshotPool, "_shared", fail)
    with pytest.raises(TraceError, match="more distinct text than fits in memory; dump fewer"):
        read_data(mlir_log("both"))
