"""Python and the viewer each build graphs from the same statements. They must agree."""

import pygraphviz
import pytest

import ir_trace_widget as irt
from ir_trace_widget.api.graph import _network_of
from ir_trace_widget.graph.labels import short_type
from tests.corpus import SAMPLES, corpus
from tests.graphs import (
    AWKWARD,
    BRANCHES,
    FUSED,
    LOOP,
    chain,
    hub,
    named,
    random_blocks,
    random_nest,
    switch,
)
from tests.source.programs import SCRIPT
from tests.viewer_code import answerer


def texts(*programs):
    return lambda: irt.Trace.from_snapshots(("pass", text) for text in ("", *programs))


def samples(*names):
    return lambda: irt.load([SAMPLES / name for name in names])


TRACES = {
    "mlir": texts(LOOP, chain(200), chain(250), hub(100)),
    "llvm": texts(BRANCHES, "%c = icmp eq i32 %a, 0\nbr i1 %c, label %x, label %x\nx:\n"),
    "blocks": texts(*(random_blocks(seed)[0] for seed in range(15))),
    "nests": texts(*map(random_nest, range(15))),
    # The first two lie on either side of the budget for following control flow.
    "budget": texts(switch(1, 1149), switch(1, 1150), switch(3)),
    "spans": texts(SCRIPT),
    "names": texts(named(AWKWARD)),
    "dialects": samples("mlir/dialects.mlir", "mlir/dialects.generic.mlir"),
    "syntax": samples("llvm/odd.ll", "llvm/syntax.ll", "llvm/program.ll"),
    **{name: samples(name) for name in ("pypto", "tvm", "tilelang", "fhelium")},
    "rlx": samples("rlx/views_dynamic.ir.txt"),
    **{
        name: lambda name=name: irt.load(corpus(name))
        for name in (
            *("pypto/matmul_k256", "tilelang/softmax_sm80", "mlir/after-change-timing.log"),
            *("llvm/print-changed.log", "rlx/decoder_block", "fhelium/v030_rotate_square"),
            *("xla/a.tar.xz", "gcc/a.tar.xz"),
        )
    },
}
MAX_FUNCTIONS = 16


@pytest.fixture(scope="module")
def ask_viewer(tmp_path_factory):
    return answerer("graphs", tmp_path_factory.mktemp("viewer"))


def table(network):
    nodes = [
        [
            *(
                node.kind,
                node.name,
                node.opcode,
                node.type,
                short_type(node.type, network.function.rules),
            ),
            *("" if node.kind == "block" else node.detail, node.line - 1, node.cluster),
        ]
        for node in network.nodes
    ]
    edges, clusters = (list(map(list, rows)) for rows in (network.edges, network.clusters))
    return {"nodes": nodes, "edges": edges, "clusters": clusters, "notes": list(network.notes)}


def check_agreement(trace, ask_viewer, most=MAX_FUNCTIONS):
    parser, first_steps = trace._store.analyzer.parser, {}
    for index, step in enumerate(trace._store.steps):
        for unit in parser.module(step.compared[1]).functions.values():
            first_steps.setdefault(unit, index)
    units = list(first_steps)[:: len(first_steps) // most + 1]
    asked = [(first_steps[unit], unit.name) for unit in units]
    answers = ask_viewer({"payload": trace._store.payload(), "asked": asked})
    assert any(answer["data"]["edges"] for answer in answers)
    for unit, place, answer in zip(units, asked, answers, strict=True):
        step = trace.steps[place[0]]
        module = parser.module(trace._store.steps[place[0]].compared[1])
        for flow, statuses in zip(("data", "control"), answer["statuses"], strict=True):
            if parser.statements(unit).problem:
                continue
            network = _network_of(parser, module, unit.name, flow)
            assert answer[flow] == table(network), place
            if network.nodes and not step.missing:
                changes = trace.graph(step, unit.name, flow=flow).diff(ignore=())._changes
                assert statuses == [changes.node_statuses, changes.edge_statuses], place
        # Less what was added, the graph of changes is the graph before; and likewise after.
        assert answer["changes"] == answer["sides"], place
        for picture in answer["pictures"]:
            assert picture["accounted"] == answer["total"], place
            assert picture["isFramed"], place
            assert picture["items"] <= 200, place
            assert pygraphviz.AGraph(string=picture["dot"]).order() == picture["items"], place
        assert not answer["total"] or answer["pictures"][1]["anchor"] in ("node", "cluster")


@pytest.mark.parametrize("name", TRACES)
def test_the_viewer_has_the_same_graphs_and_its_pictures_lose_no_node(name, ask_viewer):
    check_agreement(TRACES[name](), ask_viewer)


def test_the_viewer_draws_the_same_called_bodies(fusing, ask_viewer):
    versions = [FUSED, FUSED.replace("mulf", "divf"), FUSED.replace("@absent", "@body")]
    trace = irt.Trace.from_snapshots([("pass", text) for text in versions], language=fusing)
    check_agreement(trace, ask_viewer)
