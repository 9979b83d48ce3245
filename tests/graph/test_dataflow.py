"""Nodes, edges and clusters, a few lines of IR at a time."""

import json
from collections import Counter

import pytest

import ir_trace_widget as irt
from ir_trace_widget.graph.labels import short_type
from ir_trace_widget.graph.operations import contexts
from tests.corpus import SAMPLES, corpus
from tests.graphs import BRANCHES, LOOP


def edges(ir, *kinds, **options):
    graph = irt.Graph(ir, **options)
    names = [node.name or node.opcode for node in graph.nodes]
    chosen = (edge for edge in graph.edges if not kinds or edge.kind in kinds)
    return [f"{names[edge.source]} > {names[edge.target]}" for edge in chosen]


def sources(ir, opcode):
    """The lines that the last node with an opcode reads from."""
    graph = irt.Graph(ir, language="python")
    node = [each for each in graph.nodes if each.opcode == opcode][-1]
    found = [edge for edge in graph.edges if edge.target == node.id]
    return sorted((graph.nodes[edge.source].line, edge.kind) for edge in found)


def test_a_loop_is_a_cluster_whose_result_leaves_through_its_yield():
    graph = irt.Graph(LOOP)
    assert [cluster.label for cluster in graph.clusters] == ["scf.for"]
    inside = [node.opcode for node in graph.nodes if node.cluster == 0]
    assert inside == ["scf.for", "memref.load", "arith.addf", "scf.yield"]
    assert edges(LOOP, "carried") == ["scf.yield > %total, %i, %partial"]
    assert "scf.yield > memref.store" in edges(LOOP, "value")
    kinds = Counter(node.kind for node in graph.nodes)
    assert kinds == {"argument": 2, "constant": 3, "operation": 6, "output": 1}


def test_a_read_follows_the_last_write():
    assert edges(LOOP, "write") == ["%buffer > memref.store"]
    assert edges(LOOP, "read") == ["memref.store > %again"]


def test_a_write_through_an_address_reaches_the_whole_buffer():
    ir = """define i32 @f(ptr %p, ptr %other) {
      %q = getelementptr i32, ptr %p, i64 1
      store i32 1, ptr %q
      %a = load i32, ptr %p
      %b = load i32, ptr %other
      ret i32 %a
    }"""
    assert edges(ir, "write", "read") == ["%q > store", "store > %a"]


def test_tilelang_regions_say_what_is_written():
    ir = """def f(X: T.Buffer((4,), "float32")):
    v = T.alloc_buffer((4,))
    T.copy(T.region(X[0], 1, 4), T.region(v[0], 2, 4))
    X[0] = v[0]
    """
    assert edges(ir, "write", "read") == ["v > T.copy", "X > store", "T.copy > store"]


def test_a_name_assigned_in_a_loop_is_carried_round_it():
    ir = "def f(x):\n  a = g(x)\n  for i in r():\n    b = use(a)\n    a = h(b)\n    a = k(a)\n"
    assert sources(ir, "use") == [(2, "value"), (6, "carried")]
    assert sources(ir, "k") == [(5, "value")]


def test_after_a_branch_a_name_may_come_from_any_arm():
    start = "def f(x):\n  a = g(x)\n  if x:\n    a = h(x)\n"
    assert sources(f"{start}  return a", "return") == [(2, "value"), (4, "value")]
    both = f"{start}  else:\n    a = k(x)\n  return a"
    assert sources(both, "return") == [(4, "value"), (6, "value")]


def test_only_a_phi_on_a_back_edge_is_carried():
    assert edges(BRANCHES, "carried") == ["%next > %i"]
    assert "%next > %last" in edges(BRANCHES, "value")


def test_control_flow_has_a_node_for_each_block():
    graph = irt.Graph(BRANCHES, flow="control")
    assert [node.name for node in graph.nodes] == ["%entry", "%exit", "%loop"]
    assert graph.edges == [(0, 2, "branch", ""), (2, 2, "back", "true"), (2, 1, "branch", "false")]
    with pytest.raises(irt.TraceError, match="no branches"):
        irt.Graph(LOOP, flow="control")


@pytest.mark.parametrize(
    "ir",
    [
        "define void @f() {\n switch i32 5, label %a [\n i32 -1, label %b\n i32 7, label %b\n"
        " ]\na:\n ret void\nb:\n ret void\n}",
        *(
            f"func.func @f(%x: i32) {{\n {switch} -1: ^b,\n 7: ^b\n ]\n"
            "^a:\n return\n^b:\n return\n}"
            for switch in ("cf.switch %x : i32, [\n default: ^a,\n", "llvm.switch %x : i32, ^a [\n")
        ),
    ],
)
def test_a_switch_has_its_cases_on_its_edges(ir):
    graph = irt.Graph(ir, flow="control")
    assert [edge[1::2] for edge in graph.edges] == [(1, "default"), (2, "-1"), (2, "7")]
    assert "label=< -1>" in graph.to_dot()


def test_a_branch_hands_its_operands_to_the_blocks_arguments():
    ir = """func.func @f(%a: i32, %c: i1) -> i32 {
      cf.br ^head(%a : i32)
    ^head(%i: i32):
      %n = arith.addi %i, %a : i32
      cf.cond_br %c, ^head(%n : i32), ^done
    ^done:
      return %n : i32
    }"""
    assert "%a > %i" in edges(ir, "value")
    assert edges(ir, "carried") == ["%n > %i"]
    assert edges(ir, flow="control") == ["entry > ^head", "^head > ^head", "^head > ^done"]


def test_dotted_names_are_clusters_and_guesses_say_so():
    trace = irt.load(corpus("rlx/decoder_block"))
    assert ("layer0.attn", 0) in trace.graph("MIR (lowered)").clusters
    assert trace.graph("LIR").clusters == [("layer0 (inferred)", -1)]
    large = irt.load(corpus("rlx/decoder_80l")).graph("LIR")
    assert sum(node.kind != "output" for node in large.nodes) == 2329
    assert [each.label for each in large.clusters] == [f"layer{n} (inferred)" for n in range(80)]


@pytest.mark.parametrize(
    ("ir", "expected"),
    [
        (LOOP, {"%buffer": "memref<8xf32>", "%x": "f32", "%total, %i, %partial": "(f32)"}),
        (BRANCHES, {"%p": "ptr", "%kept": "i32", "%more": ""}),
        (
            "def f(x: pl.Out[pl.Tensor[[2, 3], pl.FP32]], n: pl.Scalar[pl.INDEX]):\n"
            "  t: pl.Tile[[4, 8], pl.BF16, pl.MemRef(m, 0, 64)] = pl.tile.load(x, k=1)\n"
            '  r: R.Tensor((4,), dtype="float32") = R.add(t)\n'
            '  b = T.alloc_buffer((T.int64(2), 5), scope="shared")',
            {
                "x": "[2, 3] FP32",
                "n": "INDEX",
                "t": "[4, 8] BF16",
                "r": "[4] float32",
                "b": "[2, 5]",
            },
        ),
    ],
)
def test_short_types(ir, expected):
    graph = irt.Graph(ir)
    rules = graph._network.function.rules
    types = {node.name: short_type(node.type, rules) for node in graph.nodes}
    assert {name: types[name] for name in expected} == expected


@pytest.mark.parametrize("program", ["poly_score", "v030_rotate_square"])
def test_counts_agree_with_fheliums_own(program):
    folder = corpus(f"fhelium/{program}")
    for expected in json.loads((folder / "expected.json").read_text())["snapshots"]:
        graph = irt.Graph((folder / expected["file"]).read_text())
        assert (len(graph.nodes), len(graph.edges)) == (expected["nodes"], expected["edges"])
        pairs = zip(graph.nodes, contexts(graph._network), strict=True)
        operations = [context for node, context in pairs if node.kind in ("operation", "constant")]
        assert Counter(each.opcode for each in operations) == expected["opcodes"]
        if "roles" in expected:
            assert Counter(each.role for each in operations) == expected["roles"]


def test_a_live_module_gives_the_edges_that_xdsl_has_and_is_left_alone():
    from xdsl.context import Context
    from xdsl.dialects import builtin, func
    from xdsl.parser import Parser

    context = Context(allow_unregistered=True)
    context.load_dialect(builtin.Builtin)
    context.load_dialect(func.Func)
    module = Parser(context, (SAMPLES / "fhelium/00_captured.mlir").read_text()).parse_module()
    before, block = str(module), module.body.block.first_op.body.block
    ids = {each: position for position, each in enumerate([*block.args, *block.ops])}
    expected = [
        (ids[value if value in ids else value.owner], ids[operation])
        for operation in block.ops
        for value in operation.operands
    ]
    graph = irt.Graph(module)
    assert [edge[:2] for edge in graph.edges] == expected
    assert (len(graph.nodes), graph.clusters, str(module)) == (18, [], before)
