"""Real compiles. test_real_compilers.py runs these in an environment that has PyTorch."""

import os
import re
import subprocess
import sys

import pytest
import torch
from torch._inductor.utils import run_and_get_code

import ir_trace_widget as irt
from ir_trace_widget.api.step import record_of
from tests.compilers.torch import torch_programs
from tests.compilers.torch.dumps import EXPECTED, EXPECTED_KERNELS, kernel_calls, named
from tests.corpus import line_of


def train():
    torch.compiler.reset()
    torch.manual_seed(0)
    weights = [torch.randn(shape, requires_grad=True) for shape in [(32, 64), (64,), (64, 8)]]
    compiled = torch.compile(torch_programs.mlp)
    _, code = run_and_get_code(lambda: compiled(torch.randn(16, 32), *weights).backward())
    return [each.grad.tolist() for each in weights], [re.sub(r"AOT ID.*", "", at) for at in code]


@pytest.fixture(scope="module")
def training():
    """The second compile would come from the disk cache."""
    plain = train()
    with irt.capture() as trace:
        captured = train()
    return trace, plain, captured


def test_capture_changes_neither_the_code_nor_the_result(training):
    trace, plain, captured = training
    assert (captured, len(plain[1]), trace.warnings) == (plain, 2, ())
    assert torch._inductor.config.fx_graph_cache


def test_every_fx_pass_is_a_step_inside_its_stage(training):
    passes = [step for step in training[0].steps if step.depth]
    assert [step.name for step in passes] == EXPECTED["passes"]
    assert [at for at, step in enumerate(passes) if step.changed] == EXPECTED["changed_positions"]
    assert [passes[at].depth for at in (7, 8, 9)] == [1, 1, 2]


def test_kernels_link_to_their_nodes_in_both_graphs(training):
    trace = training[0]
    forward, backward = named(trace, "inductor_output_code")
    assert kernel_calls(trace, forward) == EXPECTED_KERNELS
    assert record_of(backward).program == "mlp 0/0 backward"
    stated = re.findall(r"Source Nodes: \[.*?(mm_\d)\].*\n +extern_kernels", backward.after.text)
    linked = [nodes for name, nodes in kernel_calls(trace, backward) if "mm" in name]
    assert (linked, len(stated)) == ([{name} for name in stated], 3)


def test_a_backward_graph_that_is_compiled_at_once_has_the_links_of_a_capture(training, tmp_path):
    script = """
import torch._functorch.config
from tests.compilers.torch.torch_cases import train
torch._functorch.config.force_non_lazy_backward_lowering = True
train()
"""
    variables = {"TORCH_TRACE": str(tmp_path), "INDUCTOR_PROVENANCE": "1"}
    subprocess.run([sys.executable, "-c", script], env=os.environ | variables, check=True)
    dumped, captured = (
        kernel_calls(trace, named(trace, "inductor_output_code")[1])
        for trace in (irt.load(tmp_path), training[0])
    )
    assert dumped == captured != []


def test_a_library_call_with_several_results_links_to_its_own_node_alone():
    with irt.capture() as trace:
        torch.compile(lambda x: torch.sort(x.sin() + 1))(torch.ones(4, 8))
    calls = dict(kernel_calls(trace, trace.step("inductor_output_code")))
    assert [nodes for name, nodes in calls.items() if name.startswith("torch.ops")] == [{"sort"}]


def test_history_follows_a_clone_from_dynamo_to_the_pass_that_removes_it(training):
    trace = training[0]
    (step,) = named(trace, "aot_joint_graph")
    events = trace.history(step, line_of(step.after, "aten.clone"))
    assert "layer_norm.clone()" in events[0].text
    assert "remove_noop_ops" in [event.step.name for event in events]


def test_graph_breaks_and_subgraphs():
    torch.compiler.reset()
    with irt.capture() as trace:
        torch.compile(torch_programs.branching)(torch.ones(4, 8), torch.ones(4, 8))
    first, _resumed = named(trace, "inductor_output_code")
    assert {"sin", "add"} in [nodes for _, nodes in kernel_calls(trace, first)]
    assert not any(trace.diff(step).notes for step in trace.steps)


def test_a_function_that_is_compiled_already_is_explained():
    compiled = torch.compile(lambda x: x + 1, backend="eager")
    compiled(torch.ones(2))
    with irt.capture() as trace:
        compiled(torch.ones(2))
    assert "torch.compiler.reset()" in trace.warnings[0]


def test_a_failing_pass_is_a_failed_step():
    def refuse(graph):
        raise ValueError("no")

    failing = torch._inductor.config.patch(post_grad_custom_pre_pass=refuse)
    with pytest.raises(Exception, match="ValueError: no"), irt.capture() as trace, failing:
        torch.compile(lambda x: x * 3)(torch.ones(2))
    last = trace.steps[-1]
    assert (last.name, last.error) == ("post_grad_custom_pre_pass", "ValueError: no")


def test_an_unknown_version_of_a_hook_warns_and_the_compile_goes_on(monkeypatch):
    monkeypatch.delattr(sys.modules["torch._inductor.debug"], "log_ir_post_fusion")
    with irt.capture() as trace:
        result = torch.compile(lambda x: x - 1, backend="aot_eager")(torch.ones(2))
    assert result.tolist() == [0, 0]
    assert "cannot be hooked" in trace.warnings[0]
    assert trace.steps[0].name == "dynamo_output_graph"


def test_pytorch_may_be_imported_inside_the_block():
    script = """
import ir_trace_widget as irt
with irt.capture() as trace:
    import torch
    torch.compile(lambda x: x @ x)(torch.ones(2, 2))
assert not trace.warnings and len(trace.diff("inductor_output_code").links) == 1
"""
    subprocess.run([sys.executable, "-c", script], check=True)
