from collections import Counter

import pytest

import ir_trace_widget as irt
from tests.corpus import corpus
from tests.memory_plans import SAMPLES


def test_what_was_fused_and_what_it_cost():
    facts = irt.example("rlx").summary().rlx
    assert [(each.pass_name, each.nodes, each.replaced) for each in facts.fusions] == [
        ("fuse_shared_input_matmul", ("%16", "%17", "%18", "%19", "%20"), ("%16", "%17", "%18")),
        ("fuse_matmul_bias_act", ("%24",), ("%22", "%23")),
        ("fuse_residual_rms_norm", ("%25",), ("%24", "%25")),
        ("fuse_swiglu_dual_matmul", ("%27", "%28", "%29"), ("%27", "%28", "%29", "%30")),
    ]
    swiglu = facts.fusions[-1]
    assert (swiglu.blocks, swiglu.bytes_at_peak) == (("layer0.ffn",), 5_767_168 + 1_441_792)
    assert facts.fusion_peaks == (15_575_040, 20_883_456)


@pytest.mark.parametrize("model", ["mlp", "decoder_block", "views_dynamic"])
def test_the_peaks_are_the_arenas_that_rlx_plans_without_and_with_fusion(model):
    folder = corpus(f"rlx/{model}")
    arenas = [irt.load(folder / f"{name}.txt").memory()[0] for name in ("lir_unfused", "lir")]
    assert irt.load(folder).summary().rlx.fusion_peaks == tuple(each.arena_bytes for each in arenas)


@pytest.mark.parametrize("fused", ["lir.txt", "lir_provenance.txt"])
@pytest.mark.parametrize("model", ["mlp", "decoder_block", "views_dynamic", "decoder_80l"])
def test_the_fusions_account_for_the_whole_delta(model, fused):
    folder = corpus(f"rlx/{model}")
    summary = irt.load(folder / "mir_before.txt", folder / fused).summary()
    changes = Counter()
    for fusion in summary.rlx.fusions:
        changes.update(fusion.opcodes)
        changes.subtract(fusion.replaced_opcodes)
    assert {name: change for name, change in changes.items() if change} == summary.delta


def test_chained_fusions_of_equal_shapes_are_told_apart():
    def graph(*nodes):
        lines = [f"  %{at} = {node}" for at, node in enumerate(nodes)]
        return "\n".join(["graph @m {", *lines, f"  return %{len(nodes) - 1}", "}"])

    shape, fused = " : [4, 4] f32", " : [4, 4] f32  // pass=fuse_matmul_bias_act"
    leaves = [f'param("{name}"){shape}' for name in "xwbvc"]
    layers = "matmul(%0, %1) Add(%5, %2) Relu(%6) matmul(%7, %3) Add(%8, %4) Relu(%9)"
    before = graph(*leaves, *(f"{node}){shape}" for node in layers[:-1].split(") ")))
    after = graph(
        *leaves, *(f"fused_mm_bias_Relu({each}){fused}" for each in ("%0, %1, %2", "%5, %3, %4"))
    )
    facts = irt.Trace.from_snapshots([("input", before), ("fuse", after)]).summary().rlx
    assert [each.replaced for each in facts.fusions] == [("%5", "%6", "%7"), ("%8", "%9", "%10")]


def test_without_the_unfused_graph_nothing_is_inferred():
    summary = irt.load(SAMPLES / "mlp/lir.txt").summary()
    assert [(each.nodes, each.replaced) for each in summary.rlx.fusions] == [
        ((name,), ()) for name in ("%3", "%6", "%10")
    ]
    assert summary.rlx.fusion_peaks is None
    assert "inferred" not in str(summary)


def test_fingerprint_schedule_manifest_and_missed_fusions():
    facts = irt.load(SAMPLES / "views_dynamic.ir.txt").summary().rlx
    assert facts.fingerprint == "86195cce215824e0"
    assert facts.schedule == tuple(f"%{number}" for number in range(22))
    assert facts.manifest[0] == ("input", "tokens", "%0", "[?0, ?1, 64] f32")
    outputs = [each.node for each in facts.manifest if each.role == "output"]
    assert outputs == ["%21", "%20", "%13", "%16"]
    assert facts.missed_fusions[1] == (
        *("matmul_bias_act", "%18", "MultiConsumer"),
        "single-consumer chain required — clone input or use HirOp::LinearFused",
    )
    assert facts.fusions[0].bytes_after is None, "a dynamic shape is not zero bytes"


def test_provenance_does_not_repeat_what_misleads():
    trace = irt.example("rlx")
    lowered, optimized = (dict(trace.summary(step).rlx.provenance) for step in (2, 3))
    assert lowered["lowered from h22 layer0.attn.out"] == ("%22", "%23")
    assert len(optimized["origin dropped by LowerControlFlow"]) == 22
    kept = dict(irt.load(corpus("rlx/decoder_block/lir_provenance.txt")).summary().rlx.provenance)
    assert kept["lowered from h21 layer0.attn.sdpa"] == ("%23",)
    assert "%29" in kept["made by fuse_swiglu_dual_matmul"]
