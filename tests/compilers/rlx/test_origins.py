import re

import pytest

import ir_trace_widget as irt
from ir_trace_widget.api.step import record_of
from tests.corpus import corpus

MODELS = ["mlp", "decoder_block", "views_dynamic", "decoder_80l"]


def origins(step):
    """For each node after the step, the nodes that it is said to come from."""
    found = {}
    for old, new in record_of(step).origins:
        heir, source = step.after.lines[new].split()[0], step.before.lines[old].split()[0]
        found.setdefault(heir, []).append(source)
    return found


def joined(folder, *names):
    return "\n".join((folder / name).read_text(encoding="utf-8") for name in names)


def loaded(text, tmp_path):
    (tmp_path / "dump.txt").write_text(text, encoding="utf-8")
    return irt.load(tmp_path / "dump.txt")


def test_a_block_leads_to_its_nodes_and_those_to_their_fusions():
    trace = irt.example("rlx")
    lowered, fused = origins(trace.step(2)), origins(trace.step(3))
    assert [node for node, hir in lowered.items() if hir == ["h23"]] == ["%24", "%25"]
    assert {node: fused.get(node) for node in ("%16", "%17", "%19", "%25", "%28", "%29")} == {
        "%16": None,
        "%17": ["%16", "%17", "%18"],
        "%19": ["%17"],
        "%25": ["%24", "%25"],
        "%28": ["%27", "%28"],
        "%29": ["%29", "%30"],
    }


@pytest.mark.parametrize("model", MODELS)
def test_origins_agree_with_the_dump_and_with_the_table_of_fusions(model):
    trace = irt.load(corpus(f"rlx/{model}"))
    stated = re.findall(r"(%\d+) .*// hir=(h\d+)", trace.step(2).after.text)
    assert origins(trace.step(2)) == {node: [hir] for node, hir in stated}
    found = origins(trace.step(3))
    for fusion in trace.summary(3).rlx.fusions:
        assert {old for new in fusion.nodes for old in found.get(new, ())} == set(fusion.replaced)
    constants = re.findall(r"(%\d+) .*= const\(", trace.step(2).after.text)
    assert {node for node, _ in stated} - set().union(*found.values()) <= set(constants)


@pytest.mark.parametrize("model", MODELS)
def test_nodes_that_keep_their_hir_bear_the_origins_out(model, tmp_path):
    folder = corpus(f"rlx/{model}")
    step = loaded(joined(folder, "mir_before.txt", "lir_provenance.txt"), tmp_path).step(2)
    lines = [
        (step.before.lines[old], step.after.lines[new]) for old, new in record_of(step).origins
    ]
    kept = [[re.search(r"hir=h\d+", at)[0] for at in two] for two in lines if "pass=" not in two[1]]
    assert len(kept) >= len(re.findall(r"= (?!const).* // hir=(?!.*pass=)", step.after.text)) > 0
    assert [two for two in kept if two[0] != two[1]] == []


def test_the_hir_that_a_fused_node_copied_from_its_operand_is_no_origin(tmp_path):
    text = joined(corpus("rlx/decoder_block"), "hir.txt", "lir_provenance.txt")
    found = origins(loaded(text, tmp_path).step(2))
    assert (found["%23"], found.get("%29")) == (["h21"], None)


def test_a_fusion_that_reads_other_values_than_its_counterparts_gets_none(tmp_path):
    trace = irt.example("rlx")
    altered = trace.step(3).after.text.replace("(%24, %0, %5, %6)", "(%24, %0, %3, %6)")
    found = origins(loaded(trace.step(2).after.text + altered, tmp_path).step(2))
    assert (found["%24"], found.get("%25"), found.get("%30")) == (["%22", "%23"], None, None)
