"""Whatever a text holds, locations and links are read from it without a fault."""

import random
import re

import pytest

import ir_trace_widget as irt
from tests.source.programs import MATMUL, sample

TRANSLATIONS = [
    ("source/after-all.log.xz", "machine"),
    ("xla/mlp.tar.xz", "llvm"),
    (MATMUL, "ptx"),
]
_TOKEN = re.compile(r"\w+|\S")


def damaged(snapshot, generator):
    lines = list(snapshot.lines[:400])
    for at in generator.sample(range(len(lines)), len(lines) // 6):
        tokens = list(_TOKEN.finditer(lines[at]))
        if not tokens:
            continue
        token, other = generator.choice(tokens), generator.choice(tokens)[0]
        start, rest = lines[at][: token.start()], lines[at][token.end() :]
        choices = ["", start, start + rest, start + other + rest, start + "9" * 5000 + rest]
        lines[at] = generator.choice([*choices, generator.choice(lines)])
    return "\n".join(lines[: generator.choice([None, generator.randrange(1, len(lines))])])


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(("path", "language"), TRANSLATIONS)
def test_links_stay_inside_damaged_texts(path, language, seed):
    generator = random.Random(seed)
    step = next(
        each
        for each in reversed(sample(path).steps)
        if each.before.language != each.after.language == language
    )
    trace = irt.Trace()
    for side in (step.before, step.after):
        own = trace.record("pass", damaged(side, generator), language=side.language)
    for link in trace.diff(own).links:
        assert link.before[-1] <= len(own.before.lines)
        assert link.after[-1] <= len(own.after.lines)
    for side in ("before", "after"):
        for line in range(1, len(getattr(own, side).lines) + 1):
            assert all(each.line > 0 for each in trace.locations(own, line, side))
