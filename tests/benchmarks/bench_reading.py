"""cutting a log into dumps, and the memory that a long log takes"""

import gzip
import lzma
import sys
import time

from ir_trace_widget.compilers.llvm.banners import DumpReader
from ir_trace_widget.model.snapshot import SnapshotPool
from ir_trace_widget.readers.loading import all_readers, open_entry
from ir_trace_widget.support.collector import paused_collector
from tests.benchmarks.harness import cost_of

STAMPED_BYTES = 200_000_000


def cpu_seconds(work):
    started = time.process_time()
    work()
    return time.process_time() - started


def read_dumps(path):
    with paused_collector():
        entry = open_entry(path)
        assert next(each for each in all_readers() if each.detect(entry)).name == "llvm"
        DumpReader(SnapshotPool()).read(entry)


def write_stamped(path):
    calls = (f"  %{n + 1} = call noundef i32 @g(i32 noundef %{n}) #3" for n in range(5000))
    lines = [
        "; *** IR Dump After P on f ***",
        "define void @f(i32 %0) {",
        *calls,
        "  ret void",
        "}",
    ]
    dump = "".join(f"2026-03-04T05:06:07.1234567Z {line}\n" for line in lines)
    with path.open("w", encoding="utf-8") as log:
        log.write("\N{ROCKET} \x1b[1mmake\x1b[0m\n")
        log.writelines([dump] * (STAMPED_BYTES // len(dump)))


def run(bench):
    log = bench.folder / "stamped.log"
    write_stamped(log)
    load = [sys.executable, "-c", "import sys, ir_trace_widget as irt; irt.load(sys.argv[1])", log]
    share = cost_of(load, repeats=1).megabytes * 1e6 / STAMPED_BYTES
    bench.figure("a stamped log of 200 MB: peak memory / its size", share, "x", at_most=1)
    log.unlink()
    packed = bench.corpus("real/stb_image") / "passes.log.xz"
    data = lzma.decompress(packed.read_bytes())
    reference = cpu_seconds(lambda: gzip.compress(data, 6))
    ours = cpu_seconds(lambda: read_dumps(packed))
    bench.ratio("stb_image, from .xz to dumps: CPU / gzip -6", ours, reference, at_most=2)
