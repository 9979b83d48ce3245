"""A called body as a group under its call."""

import ir_trace_widget as irt
from ir_trace_widget.graph import inlining
from tests.graphs import FUSED


def test_operands_go_into_the_body_and_its_result_goes_to_the_call(fusing):
    graph = irt.Graph(FUSED, language=fusing)
    assert graph.clusters == [("test.fusion %f", -1), ("test.fusion %r", 0), ("test.fusion %g", -1)]
    names = [f"{node.name or node.opcode}/{node.cluster}" for node in graph.nodes]
    assert sorted(f"{names[source]} {names[target]}" for source, target, *_ in graph.edges) == [
        *("%f/0 %m/2", "%f/0 %m/2", "%f/0 %s/2", "%g/2 %h/-1", "%h/-1 return/-1", "%m/1 %s/1"),
        *("%m/2 %s/2", "%r/1 %f/0", "%s/1 return/1", "%s/2 return/2"),
        *("%w/-1 %late/0", "%w/-1 %m/1", "%w/-1 %m/1", "%x/-1 %s/1"),
        *("return/1 %r/1", "return/2 %g/2"),
    ]
    lines = FUSED.split("\n")
    assert all(node.name in lines[node.line - 1] for node in graph.nodes)
    assert [node.line for node in graph.nodes if node.kind == "output"] == [20]
    assert "%m = arith.mulf %q, %q" in graph.to_svg()


def test_recursion_stays_a_node_and_running_out_of_room_is_told(fusing, monkeypatch):
    assert irt.Graph(FUSED, "again", language=fusing).clusters == []
    monkeypatch.setattr(inlining, "MAX_NODES", 8)
    graph = irt.Graph(FUSED, language=fusing)
    assert graph.clusters == [("test.fusion %f", -1)]
    assert "too large" in graph.notes[0]
