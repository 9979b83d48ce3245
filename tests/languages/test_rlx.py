import re
from collections import Counter

import pytest

from ir_trace_widget.compilers.rlx.printed import printed_in
from ir_trace_widget.languages.rlx.nodes import Node, kind_of, read_node
from ir_trace_widget.model.snapshot import SnapshotPool
from ir_trace_widget.model.statements import UNBOUND, Kind
from ir_trace_widget.parser import Parser
from tests.corpus import ROOT, corpus

SAMPLES = ROOT / "tests" / "samples" / "rlx"


def graphs(text):
    parser = Parser()
    module = parser.module(SnapshotPool().from_text(text, "rlx"))
    return [(unit, parser.statements(unit)) for unit in module.functions.values()]


def form_of(line):
    ((_, statements),) = graphs(f"graph @g {{\n{line}\n}}")
    return statements.forms[1]


def check_histograms(path):
    checked = 0
    for unit, statements in graphs(path.read_text(encoding="utf-8")):
        printed = re.search(r"(?:op kinds|block ops): (.*)", "\n".join(unit.lines))
        nodes = Counter(form.opcode for form in statements.forms if form.defs)
        if printed and nodes:
            assert nodes == {kind: int(n) for kind, n in re.findall(r"(\w+)=(\d+)", printed[1])}
            checked += 1
        assert not any(UNBOUND in reads for reads in statements.reads)
    return checked


def test_opcodes_match_the_printed_histograms():
    assert check_histograms(SAMPLES / "views_dynamic.ir.txt") == 4


def test_opcodes_match_every_histogram_in_the_corpus():
    assert sum(map(check_histograms, corpus("rlx").glob("*/*.txt"))) == 57


def test_a_node_is_read_in_full():
    line = '  %7 ["a (b) [c]"] = attention(h=8,causal),scale=0.5(%1, %1) : [?0, 4] f32  // hir=h2'
    assert read_node(line + "  ← output") == Node(
        "%7",
        "a (b) [c]",
        "Attention",
        "attention(h=8,causal),scale=0.5",
        ("%1", "%1"),
        ("?0", "4"),
        "f32",
        "hir=h2",
        is_output=True,
    )


def test_a_name_that_looks_like_syntax_stays_a_name():
    name = "x(%1) : [2] f32  // y"
    node = read_node(f'  %0 [input "{name}"] = input("{name}") : [] i8')
    assert (node.label, node.operands, node.dimensions, node.dtype) == (name, (), (), "i8")


@pytest.mark.parametrize(
    ("operation", "kind"),
    [
        ("grouped_matmul", "GroupedMatMul"),
        ("Gelu_backward", "ActivationBackward"),
        ("relu_backward", "ReluBackward"),
        ("pool_Max([2, 2])", "Pool"),
        ("conv_transpose2d([3])", "ConvTranspose2d"),
        ("resize_nearest_2x", "ResizeNearest2x"),
        ("from_a_later_release()", "FromALaterRelease"),
    ],
)
def test_kinds_that_no_sample_shows(operation, kind):
    assert kind_of(operation, is_hir=False) == kind


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ('%9 ["q"] = Add(%1, %2) : [4] f32  // hir=h5', "%3   = Add(%0, %1) : [4] f32  // pass=P"),
        ("h3 = mir(reshape([1, -1]))(h2) : [1, 4] f32", "%5 = reshape([1, -1])(%4) : [1, 4] f32"),
        ("h3 = constant(4 bytes) : [] f32", "%5 = const(4B) : [] f32  ← output"),
        ("0\t64\t%3 sched=3 view→%2+0 Prologue", "0 64 %7 sched=7 view→%1+0 Prologue"),
        ("return h1, h2", "return %4, %9"),
    ],
)
def test_numbers_labels_and_origins_are_not_the_operation(one, other):
    assert form_of(one)[2:4] == form_of(other)[2:4]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ('%0 = param("a b") : [4] f32', '%0 = param("ab") : [4] f32'),
        ("%2 = Add(%0, %1) : [4] f32", "%2 = Sub(%0, %1) : [4] f32"),
        ("0\t64\t%3 sched=3", "0\t64\t%3 sched=4"),
        ("0\t64\t%3", "64\t64\t%3"),
        ('input "%1" → %0', 'input "%2" → %0'),
    ],
)
def test_real_changes_are_the_operation(one, other):
    assert form_of(one).operation != form_of(other).operation


def test_a_plan_reads_the_nodes_below_it():
    ((unit, statements),) = graphs((SAMPLES / "mlp" / "lir.txt").read_text(encoding="utf-8"))
    index = unit.lines.index("    outputs: [NodeId(11)]")
    owner = statements.owners[statements.reads[index][0]]
    assert (unit.name, statements.forms[owner].opcode) == ("mlp", "Softmax")
    assert statements.forms[statements.parents[owner]].kind == Kind.HEADER


@pytest.mark.parametrize(
    ("operations", "kinds"),
    [
        ("argmax(axis=1)(%0) im2col([1])(%0) sce(%0,%0)", "ArgMax Im2Col SoftmaxCrossEntropy"),
        ("logsumexp(%0) kl_div(%0) kl_div(%0)", "LogSumExp KullbackLeibler KullbackLeibler"),
        ("Mish(%0) Softplus(%0) Relu(%0) Mod(%0,%0)", "Activation Activation Activation Binary"),
        ("fa3(%0) xent_bwd(%0) moe_route(%0)", "FlashAttention3 CrossEntropyBackward ExpertRoute"),
        ("fused_mm_bias_skip(%0) fused_mm_bias(%0)", "FusedMatMulBiasSkip FusedMatMulBiasAct"),
    ],
)
def test_operations_of_later_releases_get_the_kinds_that_the_dump_counts(operations, kinds):
    kinds = ["Input", *kinds.split()]
    nodes = enumerate(['input("x")', *operations.split()])
    text = "\n".join(
        [
            f"graph @m ({len(kinds)} nodes, 1 outputs)",
            "  op kinds: " + ", ".join(f"{kind}={n}" for kind, n in sorted(Counter(kinds).items())),
            *(f"  %{at} = {operation} : [2] f32" for at, operation in nodes),
            "  return %1",
        ]
    )
    ((unit, statements),) = graphs(text)
    assert [form.opcode for form in statements.forms if form.defs] == kinds
    assert [node.kind for node in printed_in(unit).nodes.values()] == kinds


@pytest.mark.parametrize("counted", ["Up=1, Down=1", "Up=1, Down=2"], ids=["unclear", "cut off"])
def test_a_kind_that_the_dump_leaves_open_is_not_guessed(counted):
    nodes = "  %0 = left() : [2] f32\n  %1 = right() : [2] f32"
    ((_, statements),) = graphs(f"graph @m (2 nodes, 0 outputs)\n  op kinds: {counted}\n{nodes}")
    assert [form.opcode for form in statements.forms if form.defs] == ["Left", "Right"]
