"""FX graphs, and the IR of Inductor's scheduler."""

import re
from functools import cache
from random import Random

import pytest

import ir_trace_widget as irt
from ir_trace_widget.plugin import Location, Snapshot, detect_language
from tests.compilers.torch.dumps import BRANCHING, MLP, named
from tests.corpus import line_of
from tests.languages.located import edits, is_cosmetic, located
from tests.parsed import definers, parsed_functions, parsed_units


@cache
def stage(name, dump=MLP):
    return named(irt.load(dump), name)[0].after


def graph(*lines):
    return "\n".join(("def forward(self, x, y):", *(f"    {line}" for line in lines)))


@pytest.mark.parametrize("dump", [MLP, BRANCHING], ids=["mlp", "branching"])
def test_every_stage_is_detected_and_every_operand_is_defined(dump):
    for snapshot in {step.after for step in irt.load(dump).steps}:
        assert detect_language(snapshot.text) == snapshot.language
        for statements in parsed_functions(snapshot.text, snapshot.language).values():
            assert not statements.problem
            assert snapshot.language != "fx" or all(-1 not in at for at in statements.reads)


def test_subgraphs_are_functions_whatever_the_outer_class_is_called():
    names = parsed_functions(stage("aot_inference_graph", BRANCHING).text, "fx")
    assert list(names) == ["forward", "true_graph_0.forward", "false_graph_0.forward"]


@pytest.mark.parametrize(
    ("line", "opcode", "uses"),
    [
        ('a: "f32[2]" = torch.ops.aten.add.Tensor(x, y);  x = y = None', "aten.add.Tensor", "xy"),
        ("a = x.sum(y = 1, z = 'y');  x = a = None", "sum", "x"),
        ("a = x @ y", "@", "xy"),
        ("a = x[slice(None, y, None)]", "getitem", "xy"),
        ("a = self.x", "getattr", ""),
    ],
)
def test_what_a_node_reads(line, opcode, uses):
    form = parsed_functions(graph(line), "fx")["forward"].forms[1]
    assert (form.opcode, form.defs, form.uses) == (opcode, ("a",), tuple(uses))


def test_the_printers_layouts_differ_only_cosmetically():
    assert is_cosmetic(stage("aot_forward_graph").text, stage("before_post_grad_graph").text, "fx")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (["a = f(x);  x = None", "return a"], ["a = f(x);  y = None", "return a"]),
        (["a = f(x);  x = None"], ["a = f(x);  g(y);  x = None"]),
        (["a = f('#', 1)"], ["a = f('#', 2)"]),
        (["return (x,)"], ["return (x)"]),
        (["if x:", " a = f(x)", "b = f(y)"], ["if x:", " a = f(x)", " b = f(y)"]),
        (["# recompute: MUST_SAVE File: a.py:1 in f"], ["# recompute: PREFER File: a.py:1 in f"]),
    ],
)
def test_real_changes_show(before, after):
    assert not is_cosmetic(graph(*before), graph(*after), "fx")


@pytest.mark.parametrize(
    ("name", "numbered"),
    [
        ("aot_joint_graph", r"(?<![\w.])(mul|add|sub|primals)_(\d+)\b"),
        ("ir_post_fusion", r"(buf|op|load_|get_index_)(\d+)"),
    ],
)
def test_renumbering_is_seen_through(name, numbered):
    snapshot = stage(name)
    renumbered = re.sub(
        numbered, lambda at: at[0][: -len(at[2])] + str(int(at[2]) + 1), snapshot.text
    )
    assert irt.diff(snapshot.text, renumbered, language=snapshot.language).changes == {"names"}


@pytest.mark.parametrize(
    ("name", "meaningful"),
    [
        ("dynamo_output_graph", r"^ {8}\w+(: [^;#]*)"),
        ("aot_joint_graph", r"^ {8,}\w+([: ,][^;#]*)"),
        ("ir_post_fusion", r"[=:] (.*)"),
    ],
)
def test_no_edit_of_a_token_is_hidden(name, meaningful):
    snapshot = stage(name)
    for line, text in edits(snapshot, Random(0), 60, re.compile(meaningful)):
        assert not is_cosmetic(snapshot.text, text, snapshot.language), line


@pytest.mark.parametrize("name", ["aot_joint_graph", "ir_post_fusion"])
def test_any_damage_is_covered_by_statements(name):
    snapshot, random = stage(name), Random(0)
    for _ in range(60):
        start = random.randrange(len(snapshot.text))
        noise = random.choice(["", "def ", "\nclass ", "\nop1.snodes[0] =\n", *"\n\"'#()[]:=;"])
        text = snapshot.text[:start] + noise + snapshot.text[start + random.choice([0, 1, 300]) :]
        assert parsed_units(text, snapshot.language)


def test_a_file_comment_covers_the_nodes_down_to_the_next():
    lines = ["# File: C:\\a.py:7 in f, code: x", "a = f(x)", "", "b = f(a)"]
    lines += ["# No stacktrace found for following nodes", "c = f(b)", "return c"]
    found = located(Snapshot(tuple(graph(*lines).split("\n")), "fx"))
    assert found == dict.fromkeys((3, 5), (Location("C:\\a.py", 7),))


def test_a_fused_node_holds_its_members_which_read_each_others_buffers():
    snapshot = stage("ir_post_fusion")
    (statements,) = parsed_functions(snapshot.text, "inductor").values()
    group, first, second = (
        statements.at_line(line_of(snapshot, f"{name}: ") - 1)
        for name in ("op1_op2_op3_op4_op7", "op1", "op2")
    )
    assert [statements.parents[at] for at in (first, second)] == [group, group]
    assert definers(statements, second) == [first]


def test_a_removed_node_is_printed_under_its_own_source_line():
    kept = ["# File: m.py:7 in forward, code: x.relu()", "b = torch.relu(x)", "return b"]
    gone = ["# File: m.py:6 in forward, code: y.neg()", "a = torch.neg(y)"]
    texts = [("input", graph(*gone, *kept)), ("dce", graph(*kept))]
    diff = irt.Trace.from_snapshots(texts, language="fx").diff(1).unified(ignore=["debug"])
    assert [line[1:].strip() for line in diff.splitlines() if line[0] == "-"] == gone
