"""The stored dumps, and questions that the tests of a dump and of a capture both ask."""

import json
import re
from collections import defaultdict

from tests.corpus import SAMPLES

MLP, BRANCHING = SAMPLES / "torch" / "a.tar.xz", SAMPLES / "torch" / "branching.log.xz"
EXPECTED = json.loads((SAMPLES / "torch" / "a.expected.json").read_text(encoding="utf-8"))
EXPECTED_KERNELS = [(name.split(":")[0], set(at)) for name, at in EXPECTED["kernels"].items()]


def named(trace, name):
    """The steps of a name, in all programs."""
    return [step for step in trace.steps if step.name == name]


def kernel_calls(trace, step):
    """In order, each kernel that the generated code calls, and the nodes that went into it."""
    calls = defaultdict(set)
    for link in trace.diff(step).links:
        if step.after.lines[link.after[0] - 1].startswith(" "):
            calls[link.after[0]].add(re.search(r"\w+", step.before.lines[link.before[0] - 1])[0])
    callee = re.compile(r"([\w.]+)\(")
    return [(callee.search(step.after.lines[at - 1])[1], calls[at]) for at in sorted(calls)]
