import random
import re

import pytest

import ir_trace_widget as irt
from tests.corpus import line_of
from tests.languages.located import COSMETIC, edits, is_cosmetic
from tests.source.programs import sample

PASSES = ["x86-isel", "twoaddressinstruction", "register-coalescer", "x86-asm-printer"]


def after(name):
    steps = sample("source/after-all.log.xz").steps
    return next(each for each in steps if f"({name})" in each.name and each.scope == "checksum")


@pytest.mark.parametrize("name", PASSES)
def test_renumbering_is_cosmetic(name):
    text = after(name).after.text
    renumbered = re.sub(r"(%|\bbb\.)(\d+)", lambda at: f"{at[1]}{500 - int(at[2])}", text)
    assert irt.diff(text, renumbered).changes <= COSMETIC
    assert "names" in irt.diff(text, renumbered).changes


@pytest.mark.parametrize("name", PASSES)
def test_no_edit_to_an_instruction_is_hidden(name):
    snapshot = after(name).after
    instruction = re.compile(r"^(?!.*DBG_)(?:\d+B)?\s+.*?\b([A-Z]{2}\w+ .*?)(?:, debug-|$)")
    for line, text in edits(snapshot, random.Random(0), 25, instruction):
        assert not is_cosmetic(snapshot.text, text, "machine"), line


@pytest.mark.parametrize("name", PASSES)
def test_control_flow_is_what_the_blocks_list(name):
    step = after(name)
    graph = sample("source/after-all.log.xz").graph(step, flow="control")
    listed = [
        (f"%{block}", target)
        for block, targets in re.findall(
            r"(bb\.\d+).*:\n(?:.*predecessors.*\n)?\s*successors: ([^;\n]*)", step.after.text
        )
        for target in re.findall(r"%bb\.\d+", targets)
    ]
    names = {node.id: node.name for node in graph.nodes}
    assert sorted((names[edge.source], names[edge.target]) for edge in graph.edges) == sorted(
        listed
    )
    assert len(listed) > 5


def test_a_location_that_is_printed_in_full_with_its_call():
    text = after("x86-asm-printer").after.text
    full = "!DILocation(line: 11, scope: !5, inlinedAt: !DILocation(line: 0, scope: !1), atom: 1)"
    spelled = re.sub(r"(?<=debug-location )!\d+", full, text)
    trace = irt.Trace.from_snapshots([("input", text), ("pass", spelled)])
    assert trace.diff(1).changes == {"debug"}
    assert trace.locations(1, line_of(trace.step(1).after, "SHL32ri")) == [("kernels.c", 11, 21)]
