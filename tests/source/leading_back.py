"""How many final machine instructions lead back to an input instruction of their source line.

python -m tests.source.leading_back LOG...   for logs of `clang -O2 -g -mllvm -print-after-all`
"""

import random
import re
import sys
from collections import Counter
from dataclasses import replace

import ir_trace_widget as irt
from ir_trace_widget.api.trace import trace_of
from ir_trace_widget.api.view import store_of
from ir_trace_widget.plugin import SnapshotPool
from ir_trace_widget.store import Store

_LOCATION = re.compile(
    r",? !dbg !\d+|,? debug-location (?:!\d+|!DILocation\(.*?\)(?!\)|, \w+: ))"
    r"|; [^\";]+:\d+[^\";]*$"
)
_RECORD = re.compile(r"\s*(?:#dbg_|DBG_|!\d+ = (?:distinct )?!DI)")


def stripped(trace):
    """The same steps with no location. Each line stays where it is, so the two correspond."""
    pool, record, lines, snapshots = SnapshotPool(), store_of(trace).record, {}, {}

    def bare(snapshot):
        if snapshot not in snapshots:
            for line in set(snapshot.lines) - lines.keys():
                lines[line] = "" if _RECORD.match(line) else _LOCATION.sub("", line)
            snapshots[snapshot] = pool.from_lines(map(lines.get, snapshot.lines), snapshot.language)
        return snapshots[snapshot]

    steps = [
        replace(
            step,
            before=bare(step.before),
            after=bare(step.after),
            start=step.start and bare(step.start),
            whole=step.whole and tuple(map(bare, step.whole)),
        )
        for step in record.steps
    ]
    return trace_of(Store(replace(record, steps=tuple(steps))))


def place(trace, step, line, side="after"):
    """The innermost frame, if the dump itself gives it."""
    frames = [each for each in trace.locations(step, line, side) if not each.inferred]
    return frames and (frames[0].file.rpartition("/")[2], frames[0].line)


def final_instructions(trace):
    lasts = {step.scope: step for step in trace.steps if step.after.language == "machine"}
    return [
        (step.number, line)
        for step in lasts.values()
        for line, text in enumerate(step.after.lines, 1)
        if re.search(r"debug-location !.*; [^;]*?:[1-9]\d*(?::\d+)?(?: @\[.*)?$", text)
        if "DBG_" not in text and not re.search(r"; [^;@]*:0\b", text)
    ]


def outcomes(trace, followed, most=None):
    """`followed` is the trace whose history is asked. The truth is read from `trace`."""
    lines, counts = final_instructions(trace), Counter()
    for step, line in random.Random(0).sample(lines, min(most or len(lines), len(lines))):
        first = followed.history(step, line)[0]
        if first.kind != "input" or not first.line:
            counts["no input"] += 1
        else:
            origin = place(trace, first.step.number, first.line, first.side)
            counts["right" if origin == place(trace, step, line) else "other line"] += 1
    return counts


if __name__ == "__main__":
    for path in sys.argv[1:]:
        whole = irt.load(path)
        for name, each in (("with locations", whole), ("stripped", stripped(whole))):
            found = outcomes(whole, each, 500)
            print(f"{path}, {name}: {found['right'] / found.total():.1%}", dict(found))
