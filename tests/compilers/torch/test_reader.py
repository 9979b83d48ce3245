import lzma
import shutil
import tarfile

import pytest

import ir_trace_widget as irt
from ir_trace_widget.api.step import record_of
from ir_trace_widget.compilers.torch.origins import Linker
from ir_trace_widget.plugin import SnapshotPool, TraceError
from tests.compilers.torch.dumps import (
    BRANCHING,
    EXPECTED,
    EXPECTED_KERNELS,
    MLP,
    kernel_calls,
    named,
)
from tests.corpus import line_of
from tests.languages.located import located


@pytest.fixture(scope="module")
def dump(tmp_path_factory):
    folder = tmp_path_factory.mktemp("torch")
    with tarfile.open(MLP) as packed:
        packed.extractall(folder, filter="data")
    return folder / "a"


@pytest.fixture(scope="module")
def log(dump):
    return next((dump / "trace").iterdir())


def programs(trace):
    found = {}
    for step in trace.steps:
        found.setdefault(record_of(step).program, []).append(step.name)
    return found


def test_a_log_has_every_stage_and_the_backward_graph_is_a_program(log):
    stages = EXPECTED["stages"]["0/0"]
    assert programs(irt.load(log)) == {
        "mlp 0/0": stages[:5] + stages[6:9],
        "mlp 0/0 backward": stages[5:6] + stages[9:],
    }
    assert irt.load(log.parent).warnings == ()


@pytest.mark.parametrize("inner", ["", "*", "*/*", "*/*/torchinductor"])
def test_a_debug_folder_opens_at_any_level(dump, inner):
    folder = next((dump / "debug").glob(inner)) if inner else dump / "debug"
    stages = ["fx_graph_readable", "fx_graph_transformed", "ir_pre_fusion", "ir_post_fusion"]
    graphs = ["model__0_forward_1.0", "model__0_backward_3.1"]
    assert programs(irt.load(folder)) == {name: [*stages, "output_code"] for name in graphs}


def test_a_comparison_lists_the_stages_in_their_order(dump):
    trace = irt.load(dump / "debug")
    compared = [step.name for step in irt.compare(trace, trace).steps]
    assert compared == [step.name for step in trace.steps]


def test_a_comparison_shows_the_schedulers_result_though_its_input_differs(dump, tmp_path):
    edited = shutil.copytree(dump / "debug", tmp_path / "debug")
    for path in (*edited.rglob("fx_graph_*.py"), *edited.rglob("ir_*.txt")):
        path.write_text(path.read_text().replace("rsqrt", "cos"))
    steps = irt.compare(dump / "debug", edited).steps
    assert steps[0].diverges
    assert (steps[2].name, steps[2].diverges) == ("ir_pre_fusion", True)
    assert "ops.cos(" in steps[2].diff.unified()


def test_the_scheduler_starts_from_a_graph_that_no_stage_has_changed(dump):
    trace = irt.load(dump / "debug")
    [first, *_] = trace.history(3, line=4, side="before")
    assert (first.kind, first.step.name) == ("input", "fx_graph_readable")


def test_a_log_beside_a_debug_folder_gains_the_schedulers_stages():
    found = programs(irt.load(MLP))
    ending = ["inductor_post_grad_graph", "ir_pre_fusion", "ir_post_fusion", "inductor_output_code"]
    assert [names[-4:] for names in found.values()] == [ending, ending]


def test_numbered_files_open_as_pairs(dump):
    trace = irt.load(dump / "observed")
    assert [step.name for step in trace.steps] == EXPECTED["passes"]
    assert [step.number for step in trace.steps if step.changed] == EXPECTED["changed_positions"]
    assert [trace.step(number).depth for number in (7, 8, 9, 12)] == [0, 0, 1, 0]
    assert len(programs(trace)) == 4
    step = trace.step(5)
    deleted = [each.before[0] for each in trace.diff(step).pairs if "deleted" in each.changes]
    assert deleted == [line_of(step.before, "aten.clone.default")]
    assert [step.name for step in irt.load(dump / "xform").steps] == ["remove_noop_ops"]


def test_a_pair_that_lacks_a_file_claims_no_change(dump, tmp_path):
    folder = shutil.copytree(dump / "observed", tmp_path / "observed")
    (folder / "005_remove_noop_ops_after.py").unlink()
    step = irt.load(folder).step(5)
    assert (step.changed, step.warnings) == (False, ("It has no file for after.",))


@pytest.mark.parametrize("fact", EXPECTED["origins"], ids=lambda fact: fact["text"])
def test_where_a_text_first_appears_and_its_source_line(fact):
    step = next(step for step in irt.load(MLP).steps if fact["text"] in step.after.text)
    frames = located(step.after).get(line_of(step.after, fact["text"]))
    assert (step.name, frames and frames[0].line) == (fact["introduced_by"], fact["source_line"])


@pytest.mark.parametrize(
    ("folder", "stage"), [("trace", "inductor_output_code"), ("debug", "output_code")]
)
def test_which_nodes_went_into_each_kernel(dump, folder, stage):
    trace = irt.load(dump / folder)
    forward, backward = named(trace, stage)
    assert kernel_calls(trace, forward) == EXPECTED_KERNELS
    assert kernel_calls(trace, backward) == []
    assert "does not say which nodes" in backward.notes[0]


def test_history_leads_from_dynamos_node_to_its_kernel(log):
    trace = irt.load(log)
    (step, _) = named(trace, "inductor_post_grad_graph")
    events = trace.history(step, line_of(step.after, "aten.erf"))
    assert "_nn.gelu(" in events[0].text
    assert "cpp_fused_add_gelu" in events[-1].text


def test_fusion_links_each_member_to_its_group():
    trace = irt.load(MLP)
    step = named(trace, "ir_post_fusion")[0]
    group = line_of(step.after, "op1_op2_op3_op4_op7: ")
    members = [link.before[0] for link in trace.diff(step).links if link.after[0] == group]
    assert sorted(members) == [line_of(step.before, f"op{n}: ") for n in (1, 2, 3, 4, 7)]


def test_graph_breaks_and_recompiles_are_programs():
    trace = irt.load(BRANCHING)
    names = [name.replace("torch_dynamo_", "").split("_at_")[0] for name in programs(trace)]
    assert names == ["branching 0/0", "resume_in_branching", "branching 0/1", "resume_in_branching"]
    assert "Graph break" in trace.steps[0].notes[0]
    assert "`print`" in trace.steps[0].notes[0]
    assert not any(trace.diff(step).notes for step in trace.steps)


def test_a_subgraphs_kernel_links_to_the_subgraphs_nodes():
    trace = irt.load(BRANCHING)
    step = named(trace, "inductor_output_code")[0]
    call = line_of(step.after, "    cpp_fused_add_gt_sin")
    sources = [link.before[0] for link in trace.diff(step).links if link.after[0] == call]
    sine = line_of(step.before, "aten.sin")
    assert sorted(sources) == [sine, sine + 1]


def test_a_second_compile_under_one_id_is_another_program(log, tmp_path):
    (tmp_path / "twice.log").write_text(log.read_text() * 2)
    assert list(programs(irt.load(tmp_path / "twice.log")))[2:] == [
        "mlp 0/0 (2)",
        "mlp 0/0 backward (2)",
    ]


def test_a_log_that_is_cut_off_says_so(log, tmp_path):
    text = log.read_text()
    (tmp_path / "cut.log").write_text(text[: text.index("aten.erf")])
    trace = irt.load(tmp_path / "cut.log")
    assert trace.steps[-1].name == "aot_joint_graph"
    assert "ends in the middle of a compile" in trace.warnings[0]
    (tmp_path / "cut.log").write_text(text[: text.index('{"dynamo_output_graph')])
    with pytest.raises(TraceError, match="holds no graph"):
        irt.load(tmp_path / "cut.log")


def test_a_failed_compile_ends_in_a_failed_step(tmp_path):
    text = lzma.decompress(BRANCHING.read_bytes()).decode()
    failure = '"fail_type": "InductorError", "fail_reason": "no compiler"'
    text = text.replace('"fail_type": null, "fail_reason": null', failure, 1)
    (tmp_path / "failed.log").write_text(text)
    errors = [step.error for step in irt.load(tmp_path / "failed.log").steps if step.error]
    assert errors == ["InductorError: no compiler"]


def test_malformed_provenance_is_left_out(dump, tmp_path):
    folder = shutil.copytree(next(dump.rglob("*forward*")), tmp_path / "graph")
    next(folder.glob("*.json")).write_text('{"cppCodeToPost": {"a": 1}}')
    assert "is malformed" in irt.load(folder).warnings[0]


def test_the_comment_above_a_triton_kernel_lists_its_nodes():
    pool = SnapshotPool()
    graph = pool.from_text("def forward(self, x):\n    a = f(x)\n    b = g(a)\n    return b", "fx")
    code = [
        "# Graph fragment:",
        '#   %x : Tensor "f32[4][1]cuda:0" = PlaceHolder[target=x]',
        "#   %b : [num_users=1] = call_function[target=g](args = (%a,), kwargs = {})",
        "triton_poi_0 = async_compile.triton('triton_poi_0', '''",
        "''', device_str='cuda')",
        "def call(args):",
        "        triton_poi_0.run(x, buf0, 4, stream=stream0)",
    ]
    assert Linker().generated(graph, pool.from_lines(code, "python"), {}, []) == ((2, 3), (2, 6))


def test_two_compiles_of_one_process_agree_though_it_counts_their_graphs(log, tmp_path):
    (tmp_path / "later.log").write_text(log.read_text().replace("AOT ID: ['0_", "AOT ID: ['7_"))
    first, later = irt.load(log), irt.load(tmp_path / "later.log")
    assert first.steps[-1].after.text != later.steps[-1].after.text
    assert irt.compare(first, later).first_divergence is None


def test_a_library_call_is_not_linked_to_what_fed_it():
    pool, sort = SnapshotPool(), "torch.ops.aten.sort.default"
    graph = pool.from_text(f"def forward(self, x):\n    a = f(x)\n    b = {sort}(a)", "fx")
    code = ["def call(args):", f"    # [Provenance debug handles] {sort}:1", f"    c = {sort}(d)"]
    provenance = {"cppCodeToPost": {f"{sort}:1": ["b", "a"]}}
    assert Linker().generated(graph, pool.from_lines(code, "python"), provenance, []) == ((2, 2),)
