"""Whatever a name holds, it comes out of Graphviz as the same text."""

from xml.etree import ElementTree

from hypothesis import example, given, settings
from hypothesis import strategies as st

import ir_trace_widget as irt
from ir_trace_widget.graph import SvgGraphPresentation, SvgNodeSection
from ir_trace_widget.graph.dot import edges_to_cut
from tests.graphs import AWKWARD, LOOP, hub, named

SVG = "{http://www.w3.org/2000/svg}"
TITLE = "{http://www.w3.org/1999/xlink}title"
PIECES = [*"\"\\{}<>|&;#[]'-éNGnl", "&amp;", "&#10;", "<b>", "--", "x y", "漢"]


def words(graph):
    root = ElementTree.fromstring(graph.to_svg())
    texts = [each.text.replace("\xa0", " ") for each in root.iter(f"{SVG}text")]
    return texts, [each.get(TITLE) for each in root.iter(f"{SVG}a")]


def saying(text):
    class Saying(SvgGraphPresentation):
        def operation_sections(self, context):
            return (SvgNodeSection("a", text[:100], text),)

    return irt.Graph(named("x"), presentation=Saying())


@settings(max_examples=60, deadline=None)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join))
@example(AWKWARD)
@example("\\" * 40_001)
def test_rows_and_tooltips_stay_text(text):
    texts, tooltips = words(saying(text))
    assert f"a={text[:100]}" in texts
    assert f"a={text}" in tooltips


def test_names_and_cluster_labels_stay_text():
    assert AWKWARD in words(irt.Graph(named(AWKWARD)))[0]
    scope = 'with at("<b>&lt;{|\\\\N")'
    texts, tooltips = words(irt.Graph(f"def f(x):\n  {scope}:\n    y = g(x)\n"))
    assert scope in texts
    assert scope in tooltips


def test_control_characters_are_spelled_out():
    assert "a=\\x1b[0m\\x00" in words(saying("\x1b[0m\0"))[0]


def test_the_same_graph_gives_the_same_bytes():
    assert irt.Graph(LOOP).to_svg() == irt.Graph(LOOP).to_svg()


def test_a_small_graph_with_many_long_edges_has_only_those_cut():
    """A backward pass reads the forward one in reverse. Uncut, this takes Graphviz minutes."""
    lines = [f"%v{at} = a.op %v{at - 1}, %v{min(at - 1, 289 - at)} : f32" for at in range(1, 290)]
    network = irt.Graph("\n".join(["func.func @f(%v0: f32) {", *lines, "}"]))._network
    cut = edges_to_cut(network.nodes, network.edges)
    spans = [edge.target - edge.source for edge in network.edges]
    assert cut == {at for at, span in enumerate(spans) if span > 31}
    small = irt.Graph(hub(100))
    assert not edges_to_cut(small.nodes, small.edges)


def test_a_large_picture_cuts_long_edges_and_says_so_but_dot_keeps_them():
    graph = irt.Graph(hub(300))
    assert any("long edges are cut" in text for text in words(graph)[0])
    assert graph.to_dot().count(" -> ") == len(graph.edges)
    assert "stub" not in graph.to_dot()
