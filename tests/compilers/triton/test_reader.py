"""A pipelined matmul for NVIDIA, and a reduction for AMD whose log has LLVM's passes."""

import json
import tarfile
from functools import cache

import pytest

import ir_trace_widget as irt
from ir_trace_widget import plugin
from tests.corpus import corpus, line_of
from tests.reading import SAMPLES, read, read_data, read_folder

NVIDIA, AMD = (SAMPLES / "triton" / f"{each}.tar.xz" for each in ("matmul-sm80", "rowmax-gfx942"))


@cache
def files_of(archive):
    with tarfile.open(archive) as tar:
        members = [each for each in tar if each.isfile()]
        return {each.name.split("/")[-1]: tar.extractfile(each).read().decode() for each in members}


def stage_files(archive):
    return {name: text for name, text in files_of(archive).items() if name != "passes.log"}


@cache
def steps_of(archive):
    return read(archive).steps


def named(archive, name):
    return next(step for step in steps_of(archive) if step.name == name)


def frames_of(snapshot, text):
    parser = plugin.Parser()
    module = parser.module(snapshot)
    unit, line = module.locate(line_of(snapshot, text) - 1)
    return parser.syntaxes[snapshot.language].locations(module, unit)[line]


def test_passes_changes_and_source_lines_are_those_expected():
    expected = json.loads(corpus("triton/a.expected.json").read_text())
    steps = [step for step in steps_of(NVIDIA) if step.after.language == "mlir"]
    passes = [step for step in steps if step.name not in expected["internal_dumps"]]
    assert [step.name for step in passes] == expected["passes"]
    changed = [at for at, step in enumerate(passes) if step.compared[0] != step.compared[1]]
    # The file's rule gives the inlining to the two passes that the inliner ran on the kernel.
    assert changed == sorted({0, *expected["changed_positions"]} - {2, 3})
    for origin in expected["origins"]:
        first = next(step for step in passes if origin["text"] in step.after.text)
        is_input = origin["text"] in first.before.text
        assert ("input" if is_input else first.name) == origin["introduced_by"]
        assert frames_of(first.after, origin["text"])[0].line == origin["source_line"]


@pytest.mark.parametrize(
    ("archive", "last_phases"),
    [(NVIDIA, ["LLVM IR", "PTX"]), (AMD, ["LLVM IR", "code generation", "AMDGCN"])],
)
def test_the_log_and_the_stage_files_are_one_pipeline(archive, last_phases):
    steps = steps_of(archive)
    phases = list(dict.fromkeys(step.phase for step in steps))
    assert phases == ["TTIR", "TTGIR", "TTGIR to LLVM", *last_phases]
    assert [step.number for step in steps] == list(range(1, len(steps) + 1))
    for stage, phase in [("ttir", "TTIR"), ("ttgir", "TTGIR")]:
        (text,) = [text for name, text in files_of(archive).items() if name.endswith(f".{stage}")]
        last = [step for step in steps if step.phase == phase and not step.depth][-1]
        assert last.after.text.strip() == text.strip()


def test_the_pipeliners_dumps_are_steps_inside_it():
    pipeliner = named(NVIDIA, "TritonGPUPipeline")
    lower, expand, following = steps_of(NVIDIA)[pipeliner.number :][:3]
    assert [(each.name, each.depth) for each in (lower, expand)] == [
        ("LowerLoops", 1),
        ("ExpandLoops", 1),
    ]
    assert (lower.before, lower.after) == (pipeliner.before, expand.before)
    assert pipeliner.after == following.before
    assert "async_copy" in lower.after.text
    assert "async_copy" not in named(NVIDIA, "InlinerPass").after.text


def test_inlining_is_the_inliners_work():
    inliner, *inner = steps_of(NVIDIA)[:4]
    assert ("tt.call" in inliner.before.text, "tt.call" in inliner.after.text) == (True, False)
    assert [(step.depth, step.missing) for step in inner] == [(1, None), (1, "after"), (1, "after")]


def test_assembly_leads_back_to_the_source():
    assert frames_of(steps_of(NVIDIA)[-1].after, "mma.sync")[0][:2] == ("/src/model/a.py", 18)
    frames = frames_of(steps_of(AMD)[-1].after, "v_max_f32")
    assert [(each.file.split("/")[-1], each.line) for each in frames] == [
        ("standard.py", 196),
        ("standard.py", 216),
        ("kernels.py", 31),
    ]


def test_stage_files_alone_are_a_step_each_and_a_cache_holds_programs():
    names = ["make_ttir", "make_ttgir", "make_llir", "Emit PTX"]
    assert [step.name for step in read_folder(stage_files(NVIDIA)).steps] == names
    cache = {
        f"{key}/{name}": text
        for key, archive in enumerate([NVIDIA, AMD])
        for name, text in stage_files(archive).items()
    }
    assert {step.program for step in read_folder(cache).steps} == {"matmul", "rowmax"}


def test_each_compile_is_a_program_and_takes_its_own_stage_files():
    log = files_of(NVIDIA)["passes.log"]
    other = log.replace('"ttg.num-warps" = 4', '"ttg.num-warps" = 8')
    steps = read_folder({**stage_files(NVIDIA), "passes.log": other + log + other}).steps
    assert {step.program: step.after.language for step in steps} == {
        "matmul": "mlir",
        "matmul (num_warps=4)": "ptx",
        "matmul (2)": "mlir",
    }


def test_a_compile_that_fails_ends_at_its_pass_and_spares_the_next():
    log = files_of(NVIDIA)["passes.log"]
    broken = (
        log[: log.index("// -----// IR Dump Before TritonGPUF32DotTC")] + "a.py:9:1: error: no\n"
    )
    steps = read_data(broken + log).steps
    assert [(step.name, step.program) for step in steps if step.status == "failed"] == [
        ("TritonGPUCoalesce", "matmul")
    ]
    assert len({step.program for step in steps}) == 2


def test_the_mlir_reader_still_takes_the_log():
    steps = read_data(files_of(NVIDIA)["passes.log"], "mlir").steps
    assert (len(steps), {step.phase for step in steps}) == (79, {""})


def test_shared_memory_is_a_plan_from_its_allocation_on():
    trace = irt.load(NVIDIA)
    (plan,) = trace.memory(trace.step("AllocateSharedMemoryNv"))
    assert (plan.space, plan.arena_bytes, plan.peak_bytes) == ("shared", 8192, 8192)
    assert [(each.offset, each.size, each.label) for each in plan.buffers] == [
        (0, 4096, ""),
        (4096, 4096, ""),
        (0, 2048, "scratch"),
    ]
    assert not plan.conflicts
    with pytest.raises((irt.TraceError, ValueError), match="address"):
        trace.memory(trace.step("TritonGPUPipeline"))


def plan_of(body, total=1024, layout="#shared"):
    body = body.replace("DESC", f"!ttg.memdesc<16x16xf16, {layout}, #smem>")
    text = f"module attributes {{ttg.shared = {total} : i32}} {{\n  tt.func public @k(%c: i1) {{\n"
    trace = irt.Trace.from_snapshots([("a", "module {\n}"), ("b", f"{text}{body}\n  }}\n}}")])
    return trace.memory(trace.steps[-1])[0]


ALLOCATION = "%a = ttg.local_alloc {allocation.offset = 0 : i32} : () -> DESC\n"
SCRATCH = "%s = ttg.convert_layout %c {allocation.offset = 256 : i32, allocation.size = 64 : i32}\n"


@pytest.mark.parametrize(
    ("rest", "overlaps"),
    [
        (f"ttg.local_load %a\n{SCRATCH}", False),
        (f"%v = ttg.memdesc_index %a\n{SCRATCH}ttg.local_load %v", True),
        (f"cf.br ^bb1\n^bb1:\nttg.local_load %a\n{SCRATCH}cf.br ^bb1", True),
        (f"cf.br ^bb1(%c, %a : i1, DESC)\n^bb1(%x: i1, %y: DESC):\n{SCRATCH}a.use %y", True),
        (f"cf.br ^bb1(%c, %a : i1, DESC)\n^bb1(%x: i1, %y: DESC):\n{SCRATCH}a.use %x", False),
        (f"cf.cond_br %c, ^bb1, ^bb2\n^bb1:\n{SCRATCH}tt.return\n^bb2:\na.use %a", False),
    ],
    ids=["dead", "view", "loop", "passed on", "other argument", "other branch"],
)
def test_a_buffer_lives_as_long_as_any_path_needs_it(rest, overlaps):
    assert [each.kind for each in plan_of(ALLOCATION + rest).conflicts] == ["overlap"] * overlaps


def test_sizes_count_padding_and_are_not_guessed():
    padded = plan_of(ALLOCATION, 512, "#ttg.padded_shared<[64:+4] {order = [1, 0]}>")
    assert (padded.buffers[0].size, padded.conflicts[0].kind) == (2 * (256 + 12), "past_arena")
    packed = plan_of(ALLOCATION, layout="#ttg.nvmma_shared<{fp4Padded = true}>")
    assert (packed.buffers, [each.name for each in packed.unplanned]) == ((), ["%a"])


def test_a_log_beside_one_stage_file_opens_and_says_what_it_lacks():
    kept = {
        name: text for name, text in files_of(NVIDIA).items() if name.endswith(("log", "ttgir"))
    }
    record = read_folder(kept)
    assert (len(kept), record.steps[-1].name) == (2, "LLVMDIScope")
    assert "holds no assembly" in record.notes[0]
