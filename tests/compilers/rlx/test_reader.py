import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ir_trace_widget.model.errors import TraceError
from ir_trace_widget.readers.entries import MemoryEntry
from ir_trace_widget.readers.loading import open_entry, read_entries
from tests.corpus import ROOT, corpus
from tests.parsed import parsed_units

SAMPLES = ROOT / "tests" / "samples" / "rlx"
COMBINED = (SAMPLES / "views_dynamic.ir.txt").read_text(encoding="utf-8")
STAGES = ["HIR", "MIR (lowered)", "MIR (optimized)", "LIR"]


def load(path):
    return read_entries([open_entry(path)])


def read(text):
    return read_entries([MemoryEntry("dump.txt", "dump.txt", text.encode())], "rlx")


def stage(name):
    return (SAMPLES / "mlp" / f"{name}.txt").read_text(encoding="utf-8")


def names(trace):
    return [step.name for step in trace.steps]


def test_the_stages_of_a_combined_dump_become_steps():
    trace = read(COMBINED)
    assert (trace.title, names(trace)) == ("views_dynamic", STAGES)
    assert [step.missing for step in trace.steps] == ["before", None, None, None]
    assert [step.before for step in trace.steps[1:]] == [step.after for step in trace.steps[:-1]]
    assert not any(step.warnings for step in trace.steps)


def test_lir_keeps_its_plan_and_the_missed_fusions():
    lowered, optimized, lir = (step.after.text for step in read(COMBINED).steps[1:])
    assert lir.startswith(COMBINED[COMBINED.index("lir @") :].rstrip())
    assert ["@ %18 (%18) — MultiConsumer" in text for text in (lowered, optimized, lir)] == [
        False,
        True,
        True,
    ]


@pytest.mark.parametrize(
    ("file", "name"),
    [
        ("hir", "HIR"),
        ("hir_stats", "HIR"),
        ("mir_before", "MIR (lowered)"),
        ("mir_after", "MIR (optimized)"),
        ("mir_with_diff", "MIR (optimized)"),
        ("graph_display", "MIR"),
        ("lir", "LIR"),
        ("fusion_report", "Summary"),
    ],
)
def test_one_stage_is_one_step(file, name):
    (step,) = load(SAMPLES / "mlp" / f"{file}.txt").steps
    assert (step.name, step.before.text, step.warnings) == (name, "", ())
    assert step.after.text.rstrip() == stage(file).rstrip()


def test_a_folder_of_stage_files_is_read_in_pipeline_order():
    trace = load(SAMPLES / "mlp")
    assert names(trace) == STAGES
    assert "hir.txt, mir_before.txt, mir_after.txt, lir.txt, fusion_report.txt." in trace.notes[0]
    assert "missed_swiglu=0" in trace.steps[-1].after.text


def test_a_folder_prefers_its_combined_dumps(tmp_path):
    shutil.copytree(SAMPLES / "mlp", tmp_path, dirs_exist_ok=True)
    for model in ("one", "two"):
        text = COMBINED.replace("@views_dynamic", f"@{model}")
        (tmp_path / f"{model}.ir.txt").write_text(text, encoding="utf-8")
    trace = load(tmp_path)
    assert trace.notes[0].startswith("Read the combined dumps one.ir.txt, two.ir.txt. Not read: ")
    assert [(step.number, step.chain) for step in trace.steps if step.missing] == [
        (1, "one"),
        (5, "two"),
    ]


def test_dumps_printed_back_to_back_among_chatter():
    clean = [stage(name) for name in ("hir", "mir_before", "mir_after", "lir")]
    trace = read("   Compiling mlp\n" + "".join(clean) + "\n    Finished in 2s\n")
    assert names(trace) == STAGES
    assert [step.after.text.rstrip() for step in trace.steps] == [each.rstrip() for each in clean]


def test_a_dump_that_runs_on_from_statistics():
    assert names(read(stage("hir_stats") + stage("lir"))) == ["HIR", "LIR"]


def test_a_dump_pasted_from_a_terminal_or_a_web_page():
    assert read(COMBINED.replace("\n", "  \n")) == read(COMBINED)
    assert read(COMBINED.replace("\n  ", "\n\xa0 ")) == read(COMBINED)


@given(st.randoms(use_true_random=False))
def test_no_truncation_or_mutation_raises_anything_else(random):
    text = random.choice([COMBINED, stage("mir_with_diff"), stage("graph_display")])
    for _ in range(random.randint(1, 6)):
        start, source = random.randrange(len(text) + 1), random.randrange(len(text) + 1)
        noise = random.choice(["", text[source : source + 80], *'\n"%h@:{}[]()=═²'])
        text = text[:start] + noise + text[start + random.choice([0, 1, 40, len(text)]) :]
    try:
        trace = read(text)
    except TraceError:
        return
    for step in trace.steps:
        assert parsed_units(step.after.text, "rlx")


def test_verbose_passes_name_the_step_that_follows_them():
    graph = stage("graph_display")
    changed = graph.replace("Relu", "Gelu")
    trace = read(f"--- before a ---\n{graph}--- before b ---\n{graph}--- final ---\n{changed}")
    assert [(step.name, step.before != step.after) for step in trace.steps[1:]] == [
        ("a", False),
        ("b", True),
    ]


def test_a_skipped_stage_is_admitted():
    assert "lowering and fusion together" in read(stage("hir") + stage("lir")).steps[1].notes[0]


@pytest.mark.parametrize("marker", ['h9 ["mix"]', "%12 [", "══ FUSION ══\n═", "  phases:"])
def test_a_dump_that_is_cut_off_warns_on_its_last_step(marker):
    *whole, last = read(COMBINED[: COMBINED.index(marker) + len(marker)]).steps
    assert "cut off" in last.warnings[0]
    assert not any(step.warnings for step in whole)


def test_everything_in_the_corpus_opens():
    for folder in [path for path in corpus("rlx").iterdir() if path.is_dir()]:
        assert names(load(folder)) == STAGES
        for path in folder.glob("*.txt"):
            assert not any(step.warnings for step in load(path).steps), path
