"""what memory plans and summaries add to a page"""

import time

import ir_trace_widget as irt
from ir_trace_widget.report.annexes import ANNEXES
from ir_trace_widget.report.stored import StoredEncoder, pack
from ir_trace_widget.support.collector import paused_collector


def costs(path):
    """The CPU seconds and kilobytes of the annexes, and the seconds of the reading they follow."""
    with paused_collector():
        started = time.process_time()
        store = irt.load(path)._store
        parser, record = store.analyzer.parser, store.record
        source = StoredEncoder(parser)
        source.encode(record, range(len(record.steps)))
        for unit in source.new_units:
            parser.statements(unit)
        parsed = time.process_time()
        packed = pack({kind: create(parser)(source, record) for kind, create in ANNEXES.items()})
        return time.process_time() - parsed, len(packed) / 1000, parsed - started


def run(bench):
    small, large = (
        min(costs(bench.corpus(f"pypto/{name}")) for _ in range(repeats))
        for name, repeats in (("stack10", 3), ("stack100", 1))
    )
    bench.ratio("stack10: plans and summaries / reading", small[0], small[2], at_most=0.3)
    bench.figure("stack10: their size", small[1], "KB", at_most=200)
    bench.ratio("their time: stack100 / stack10", large[0], small[0], at_most=15)
    bench.figure("their size: stack100 / stack10", large[1] / small[1], "x", at_most=12)
    seconds, _, reading = costs(bench.corpus("mlir/large.log.xz"))
    bench.ratio(
        "an MLIR log, which has no plans: their time / reading", seconds, reading, at_most=0.02
    )
