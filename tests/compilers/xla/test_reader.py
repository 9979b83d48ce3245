import re

import pytest

import ir_trace_widget as irt
from tests.compilers.xla.dumps import EXPECTED, files_of, trace_of
from tests.reading import read_folder


def passes(record):
    """Those on HLO that ran no others."""
    steps = [step for step in record.steps if step.after.language == "hlo"]
    following = [*(step.depth for step in steps[1:]), 0]
    return [step for step, depth in zip(steps, following, strict=True) if depth <= step.depth]


def changes(record):
    changed = (step for step in passes(record) if step.before != step.after)
    return [(step.phase, step.depth, step.name, step.after.lines[-20:]) for step in changed]


def without(files, pattern):
    return {name: text for name, text in files.items() if not re.search(pattern, name)}


def test_the_corpus_has_its_passes_and_changes():
    record = read_folder(files_of("mlp"))
    named = [name for name in EXPECTED["passes"] if name != "pipeline-start"]
    found = [step.name for step in record.steps if step.after.language == "hlo"]
    assert sorted(found) == sorted([*named, "scheduler", "buffer-assignment"])
    changed = [name for _, _, name, _ in changes(record)]
    assert changed == [*EXPECTED["changed"][:-1], "scheduler", "buffer-assignment"]
    assert not any(step.shared for step in record.steps)


def test_pipelines_are_phases_and_inner_ones_nest():
    steps = [(each.phase, each.depth, each.name) for each in trace_of("mlp").steps[:13]]
    through, after = "HLO_passes_through_layout_assignment", "HLO_passes_after_layout_assignment"
    assert steps == [
        (through, 0, "simplification"),
        *((through, 1, name) for name in ("algsimp", "dce", "constant_folding")),
        *((through, 0, name) for name in ("cse", "layout-assignment", "shape-canonicalizer")),
        ("dot-library-passes", 0, "dot-library-rewriter"),
        (after, 0, "fusion"),
        (after, 0, "copy-insertion"),
        (after, 1, "adding_copies_to_resolve_interference"),
        (after, 1, "removing_unnecessary_copies"),
        (after, 1, "adding_special-case_copies"),
    ]


@pytest.mark.parametrize("dropped", ["^$", "debug_options"])
def test_a_dump_of_every_pass_credits_the_same_passes(dropped):
    few, every = (
        read_folder(without(files_of(name), dropped)) for name in ("decode", "decode_every_pass")
    )
    assert changes(few) == changes(every)
    assert len(passes(every)) > 200 > 40 > len(passes(few))
    assert not any(step.shared for step in few.steps + every.steps)
    assert (bool(few.notes), bool(every.notes)) == (True, False)


def test_a_filtered_dump_credits_no_pass_with_the_work_of_others():
    files = files_of("decode_every_pass")
    kept = without(files, r"debug_options|\.\d{4}\.(?!.*(?:after|before)_fusion\.)")
    steps = read_folder(kept).steps
    assert [(step.name, step.shared) for step in steps] == [
        ("reshape-decomposer", True),
        ("fusion", False),
        ("passes that were not dumped", True),
        ("buffer-assignment", False),
    ]


def test_a_lost_file_is_not_blamed_on_the_next_pass():
    steps = read_folder(without(files_of("mlp"), "after_dce")).steps
    assert [step.name for step in steps if step.shared] == ["constant_folding"]


def test_a_dump_with_no_passes_names_the_flag():
    first = read_folder(without(files_of("mlp"), r"\.\d{4}\.|debug_options")).steps[0]
    assert first.shared
    assert "--xla_dump_hlo_pass_re=.*" in first.notes[0]


def test_a_compile_that_stopped_says_so():
    record = read_folder(without(files_of("mlp"), r"\.002[1-9]\.|after_optimizations"))
    assert record.steps[-1].name == "fusion"
    assert "ends before fusion-wrapper" in record.warnings[0]


@pytest.mark.parametrize("kept", [0, 2000, -10])
def test_a_cut_file_is_named(kept):
    files = files_of("mlp")
    name = next(name for name in files if "after_fusion" in name)
    with pytest.raises(irt.TraceError, match=r"after_fusion.* is not a whole HLO module"):
        read_folder(files | {name: files[name][:kept]})


def test_modules_are_programs(tmp_path):
    for number, sample in (("0000", "mlp"), ("0002", "decode"), ("0010", "mlp")):
        for name, text in files_of(sample).items():
            (tmp_path / name.replace("0000", number, 1)).write_text(text)
    assert irt.load(tmp_path).programs == ["jit_train_step", "jit_decode", "jit_train_step (2)"]
    alone = irt.load(tmp_path, program="jit_decode")
    assert [step.name for step in alone.steps] == [step.name for step in irt.example("xla").steps]


@pytest.mark.parametrize("sample", ["mlp", "decode", "medley"])
def test_each_kernel_comes_from_the_instruction_that_it_is_named_for(sample):
    files = files_of(sample)
    steps = read_folder(files).steps
    emitted = [step for step in steps if step.name.startswith("emit ")]
    assert len(emitted) == len({step.chain for step in emitted})
    assert len(emitted) == sum(name.endswith("no-opt.ll") for name in files)
    module = next(step.after for step in steps if step.name == "buffer-assignment").text
    for step in emitted:
        before, after = step.origins[0]
        name = re.match(r"\s*(?:ROOT )?%(\S+)", step.before.lines[before])[1]
        if caller := re.search(rf"%(\S+) = .* fusion\(.*calls=%{re.escape(name)}(?![\w.])", module):
            name = caller[1]
        assert re.match(rf"define .*@{re.escape(name)}(?:_kernel)?\(", step.after.lines[after])


def origins_in(sample, name):
    step = next(step for step in read_folder(files_of(sample)).steps if step.name == name)
    named = re.compile(r"%\S+")
    return {
        named.search(step.after.lines[after])[0]: named.search(step.before.lines[before])[0]
        for before, after in step.origins
    }


def test_clones_lead_to_their_originals():
    fused = origins_in("mlp", "fusion")
    assert fused["%tanh.0"] == "%tanh.1"
    assert fused["%sub.5"] == fused["%sub.12"], "one subtraction went into two fusions"
    assert fused["%add_tanh_fusion"] == "%tanh.1"
    assert not any(name.startswith("%param_") for name in fused)
    assert origins_in("decode", "call-inliner")["%scatter.0"] == "%scatter.5"


def test_a_new_copy_has_no_origin():
    found = origins_in("decode", "adding_copies_to_resolve_interference")
    assert found
    assert all(new == old for new, old in found.items())


@pytest.mark.parametrize("sample", ["mlp", "decode", "medley"])
def test_every_operation_in_a_new_fusion_has_an_origin_with_its_metadata(sample):
    """Clones are matched by dataflow, so the metadata, which XLA copies, is a check."""
    checked = 0
    for step in read_folder(files_of(sample)).steps:
        if step.name not in ("fusion", "fusion-wrapper", "dot-library-rewriter"):
            continue
        sources = {after: step.before.lines[before] for before, after in step.origins}
        known = set(step.before.lines)
        for index, line in enumerate(step.after.lines):
            if (
                " = " in line
                and line not in known
                and not re.search(r" (parameter|fusion)\(", line)
            ):
                assert line.partition("metadata=")[2] == sources[index].partition("metadata=")[2]
                checked += 1
    assert checked > 20


def test_a_pass_that_runs_a_pipeline_keeps_its_own_work():
    steps = read_folder(files_of("sharded")).steps
    start = [step.name for step in steps].index("spmd-partitioning")
    assert [(step.depth, step.name) for step in steps[start : start + 5]] == [
        (0, "spmd-partitioning"),
        (1, "spmd-partitioning"),
        (1, "spmd-cleanup"),
        (2, "dce"),
        (1, "spmd-partitioning"),
    ]
    assert "all-gather(" in steps[start + 1].after.text
    assert "all-gather(" not in steps[start + 1].before.text
    assert not any(step.shared for step in steps)
