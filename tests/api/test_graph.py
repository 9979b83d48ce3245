"""`Trace.graph`, `Graph` and `ir-trace graph`."""

import sys

import pytest

import ir_trace_widget as irt
from ir_trace_widget.cli.main import main
from ir_trace_widget.graph import SvgGraphPresentation
from tests.corpus import SAMPLES
from tests.graphs import BRANCHES, LOOP, chain

FHELIUM = SAMPLES / "fhelium"


def test_either_side_of_a_step():
    trace = irt.load(FHELIUM)
    before, after = trace.graph(1, side="before"), trace.graph(1, function="@main")
    assert repr(after) == "<Graph of main after step 1 eliminate-dead-values: 17 nodes, 19 edges>"
    assert (len(before.nodes), len(before.edges)) == (18, 21)
    node = after.nodes[5]
    assert trace.step(1).after.lines[node.line - 1].split()[0] == node.name


def test_a_neighbourhood_goes_up_and_down_but_not_sideways():
    graph = irt.Graph(LOOP)
    near = graph.around("again", depth=1)
    assert [node.name or node.opcode for node in near.nodes] == [
        *("%c1", "memref.store", "%again", "return")
    ]
    assert [edge[:2] for edge in near.edges] == [(1, 2), (0, 2), (2, 3)]
    assert graph.around(near.nodes[2].line, depth=1).nodes == near.nodes
    with pytest.raises(ValueError, match="no node of sum is named 'nothing'"):
        graph.around("nothing")


def test_saving_goes_by_the_suffix(tmp_path):
    graph = irt.Graph(LOOP)
    for name, start in [("a.svg", "<?xml"), ("a.dot", "digraph"), ("a.html", "<!doctype")]:
        assert graph.save(tmp_path / name).read_text().startswith(start)
    with pytest.raises(ValueError, match=r"\.svg, \.dot or \.html"):
        graph.save(tmp_path / "a.png")
    with pytest.raises(irt.TraceError, match="does not exist"):
        graph.save(tmp_path / "missing/a.svg")


def test_a_graph_diff_is_a_page(tmp_path):
    changes = irt.load(FHELIUM).graph(1).diff()
    assert repr(changes) == "<GraphDiff of main in step 1 eliminate-dead-values>"
    assert "fhelium.semantic.add" in str(changes)
    assert irt.load(changes.save(tmp_path / "a.html"))._store.state["view"] == "graph"


def test_a_graph_diff_is_drawn_with_signs_and_over_a_range(tmp_path):
    edited = LOOP.replace("addf", "subf").replace("%again", "%twice")
    cut = edited.replace("  memref.store %total, %buffer[%c0] : memref<8xf32>\n", "")
    trace = irt.Trace.from_snapshots([("in", LOOP), ("edit", edited), ("cut", cut)])
    graph = trace.graph("edit")
    assert [node.opcode for node in graph.diff().changed] == ["arith.subf"]
    assert len(graph.diff(ignore=()).changed) == 3
    both = graph.diff(to="cut")
    assert [(node.opcode, node.line) for node in both.removed] == [("memref.store", 11)]
    svg = both.save(tmp_path / "a.svg").read_text()
    assert "\N{MINUS SIGN} memref.store" in svg
    assert "Δ arith.subf" in svg
    assert "sum in steps 1 edit to 2 cut: 1 removed, 1 changed" in svg
    assert (svg.count('class="edge value added"'), svg.count('class="edge read removed"')) == (1, 1)
    near = graph.around("%twice", 1).diff(to="cut")
    assert (len(near.removed), near.changed, near.to_dot().count("<table")) == (1, [], 5)


def test_a_graph_diff_follows_a_renamed_function_and_shows_a_new_one():
    renamed = LOOP.replace("@sum", "@total").replace("addf", "subf")
    trace = irt.Trace.from_snapshots(
        [("in", LOOP), ("rename", renamed), ("add", renamed + chain(3))]
    )
    changes = trace.graph("rename").diff()
    assert (changes.added, [node.opcode for node in changes.changed]) == ([], ["arith.subf"])
    assert len(trace.graph("add", "main").diff().added) == 5


def test_dot_needs_no_extra_and_svg_names_its_own(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    assert irt.Graph(LOOP).save(tmp_path / "a.dot").exists()
    with pytest.raises(irt.TraceError, match=r"ir-trace-widget\[svg\]"):
        irt.Graph(LOOP).to_svg()


def test_a_graph_too_large_for_one_picture_says_what_to_do():
    graph = irt.Graph(chain(5200))
    with pytest.raises(irt.TraceError, match=r"5,202 nodes.*around one value"):
        graph.to_svg()
    assert "%v2601" in graph.around("%v2600").to_svg()


def test_a_presentation_is_saved_without_changing_the_trace(tmp_path):
    trace = irt.load(FHELIUM)
    graph = trace.graph(1, presentation=SvgGraphPresentation(fields={"role"}), rank_direction="LR")
    saved = irt.load(graph.save(tmp_path / "a.html"))
    stored = saved._store.record.attachments["graph"]
    assert irt.TraceWidget(saved).graph["direction"] == "LR"
    assert stored["functions"][0]["places"] == [[1, "after"], [2, "before"]]
    assert stored["functions"][0]["nodes"][0]["rows"] == [["roles", "encrypted"]]
    assert not trace._store.record.attachments


def test_only_a_page_with_graphs_carries_the_layout_engine(tmp_path):
    def has_engine(text, **options):
        page = irt.diff(text, text).save(tmp_path / "a.html", **options).read_text()
        return '<script type="text/plain" data-ir-trace-layout>' in page

    assert has_engine(LOOP)
    assert not has_engine(LOOP, graphs=False)
    assert not has_engine("just words\n")


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (lambda: irt.Graph("just words"), irt.TraceError, "no function to draw"),
        (lambda: irt.Graph("def f(x):\n  y = g(x\n"), irt.TraceError, "does not parse"),
        (lambda: irt.Graph(42), TypeError, "IR text or a compiler"),
        (lambda: irt.Graph(FHELIUM), TypeError, r"irt\.load"),
        (lambda: irt.Graph(LOOP, "sun"), ValueError, "did you mean sum"),
        (lambda: irt.Graph(LOOP, flow="both"), ValueError, "'data' or 'control'"),
        (lambda: irt.Graph(LOOP, presentation={}), TypeError, "SvgGraphPresentation"),
    ],
)
def test_refusals(make, error, message):
    with pytest.raises(error, match=message):
        make()


def test_the_command(tmp_path, capsys):
    assert main(["graph", str(FHELIUM), "--step", "1", "--fields", "role"]) == 0
    assert "roles=encrypted" in capsys.readouterr().out

    source, output = tmp_path / "count.ll", tmp_path / "count.svg"
    source.write_text(BRANCHES)
    assert main(["graph", str(source), "--flow", "control", "-o", str(output)]) == 0
    assert output.read_text().count('class="node block"') == 3
    assert main(["graph", str(source), "--around", "%more", "--depth", "1"]) == 0
    assert capsys.readouterr().out.count(" -> ") == 3
    assert main(["graph", str(source), "--function", "absent"]) == 2
    assert main(["graph", str(source), "-o", str(source)]) == 1
    assert source.read_text() == BRANCHES
