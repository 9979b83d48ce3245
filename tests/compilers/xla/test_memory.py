import re

import pytest

import ir_trace_widget as irt
from tests.compilers.xla.dumps import EXPECTED, files_of, trace_of


def text_of(files, ending):
    return next(text for name, text in files.items() if name.endswith(ending))


def loaded(folder, files):
    for name, text in files.items():
        (folder / name).write_text(text)
    return irt.load(folder)


def test_the_corpus_has_its_figures():
    (plan,), expected = trace_of("mlp").memory(), EXPECTED["memory"]
    assert plan.arena_bytes == expected["total_bytes"]
    assert len({each.label for each in plan.buffers}) == expected["allocations"]
    assert f"temporary {expected['temp_bytes']:,}" in plan.notes[0]
    assert f"{expected['stated_live_range_peak_bytes']:,}" in plan.notes[1]
    dot = plan.buffer("%dot")
    assert (dot.offset, dot.size, dot.first, dot.last, dot.opcode) == (0, 8192, 14, 16, "dot")
    assert sum(each.is_output for each in plan.buffers) == 5


@pytest.mark.parametrize("sample", ["mlp", "decode", "medley"])
def test_a_plan_agrees_with_its_dump(sample):
    files, plans = files_of(sample), trace_of(sample).memory()
    (plan,), assignment = plans, text_of(files, "buffer-assignment.txt")
    assert f"Total bytes: {plan.arena_bytes} " in text_of(files, "usage-report.txt")
    assert len(plan.buffers) == assignment.count(" value: ")
    assert plan.conflicts == ()
    assert plan.peak_bytes <= plan.arena_bytes
    for each in plan.buffers:
        assert f"{each.name.partition('{')[0]} = " in plans.step.after.lines[each.line - 1]
    ranges = text_of(files, "live-range.txt")
    time = int(re.search(r"at (\d+) \(peak\)", ranges)[1])
    stated = int(re.search(r"peak usage: ([\d ]+) bytes", ranges)[1].replace(" ", ""))
    live = (each for each in plan.buffers if each.first <= time <= each.last)
    timed = set(re.findall(r"(\S+?)(?:\{\})?:\d+-", ranges))
    assert sum(each.size for each in live if each.name[1:] in timed) == stated


@pytest.mark.parametrize(("offset", "kind"), [(3584, "overlap"), (4100, "past_arena")])
def test_a_wrong_offset_is_a_conflict(tmp_path, offset, kind):
    files = {
        name: text.replace("(size=512,offset=4096)", f"(size=512,offset={offset})")
        for name, text in files_of("mlp").items()
    }
    (plan,) = loaded(tmp_path, files).memory()
    (conflict,) = plan.conflicts
    assert conflict.kind == kind
    assert "%broadcast_multiply_fusion" in [plan.buffers[at].name for at in conflict.buffers]


def test_without_live_ranges_no_overlap_is_claimed(tmp_path):
    files = {name: text for name, text in files_of("mlp").items() if "live-range" not in name}
    (plan,) = loaded(tmp_path, files).memory()
    assert (plan.arena_bytes, plan.conflicts) == (28220, ())
    assert "no live ranges" in plan.notes[1]


def test_programs_with_one_entry_text_keep_their_own_plans(tmp_path):
    files = files_of("mlp")
    for name, text in list(files.items()):
        files[name.replace("0000", "0001", 1)] = text.replace("size 4608", "size 9608")
    trace = loaded(tmp_path, files)
    trace.save(tmp_path / "page.html")
    for each in (trace, irt.load(tmp_path / "page.html")):
        steps = [step for step in each.steps if step.name == "buffer-assignment"]
        assert [each.memory(step)[0].arena_bytes for step in steps] == [28220, 33220]


def test_a_larger_plan_in_an_earlier_program_is_pointed_out(tmp_path):
    files = files_of("mlp")
    for name, text in list(files.items()):
        files[name.replace("0000", "0001", 1)] = text.replace("size 4608", "size 4600")
    trace = loaded(tmp_path, files)
    first = next(step for step in trace.steps if step.name == "buffer-assignment")
    assert f"takes 28,220 bytes after step {first.number}." in str(trace.memory())
    assert "larger plan" not in str(trace.memory(first))


def test_a_loops_name_for_an_array_is_no_saving(tmp_path):
    files = {
        name: text.replace(" dot @0>", " dot (phi) @0>") for name, text in files_of("mlp").items()
    }
    (plain,), (plan,) = trace_of("mlp").memory(), loaded(tmp_path, files).memory()
    assert plan.unshared_bytes == plain.unshared_bytes - 8192


def test_an_assignment_in_an_unknown_form_gives_a_warning_and_no_plan(tmp_path):
    files = {
        name: text.replace("allocation 2: size", "allocation 2: bytes")
        for name, text in files_of("mlp").items()
    }
    trace = loaded(tmp_path, files)
    assert trace.warnings[0].startswith("Line 9 of the buffer assignment of jit_train_step")
    with pytest.raises(irt.TraceError, match="has memory addresses"):
        trace.memory()
