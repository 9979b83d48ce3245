import random
import re

import pytest

import ir_trace_widget as irt
from tests.compilers.triton.test_reader import AMD, NVIDIA, files_of
from tests.parsed import definers, parsed_functions

COSMETIC = {"format", "names", "debug"}


def ptx(body):
    return f".version 8.8\n.target sm_80\n.visible .entry k(\n.param .u32 n\n)\n{{\n{body}\n}}\n"


def amdgcn(body):
    return f'.amdgcn_target "gfx942"\n.type k,@function\nk:\n{body}\n.Lfunc_end0:\n'


LOOP = ptx("""\
mov.b32 %r1, 0;
mov.b32 %r2, 1;
$L__BB0_1:
add.s32 %r3, %r1, %r2;
mov.b32 %r1, %r3;
setp.lt.s32 %p1, %r3, 9;
@%p1 bra $L__BB0_1;
// %bb.2:
st.global.b32 [%r3], %r3;
ret;""")


def test_renumbered_registers_and_labels_are_a_change_of_names():
    text = files_of(NVIDIA)["matmul.ptx"]
    numbers = random.Random(1).sample(range(1000), 200)
    renumbered = re.sub(
        r"(%r|%rd|%p|BB0_)(\d+)\b", lambda at: f"{at[1]}{numbers[int(at[2])]}", text
    )
    assert {"names"} <= irt.diff(text, renumbered).changes <= COSMETIC
    text = files_of(AMD)["rowmax.amdgcn"]
    assert irt.diff(text, re.sub(r"\bv3\b", "v9", text)).changes == {"names"}


@pytest.mark.parametrize("seed", range(5))
def test_any_other_register_for_one_that_is_read_shows(seed):
    text, chance = files_of(NVIDIA)["matmul.ptx"], random.Random(seed)
    read = chance.choice(list(re.finditer(r", (%r\d\d+);", text)))
    changed = f"{text[: read.start(1)]}%r1{text[read.end(1) :]}"
    assert irt.diff(text, changed).changes - COSMETIC


def test_a_write_that_only_the_next_iteration_reads_is_no_mere_name():
    assert irt.diff(LOOP, LOOP.replace("mov.b32 %r1, %r3", "mov.b32 %r2, %r3")).changes - COSMETIC
    assert irt.diff(LOOP, LOOP.replace("mov.b32 %r1, %r3", "mov.b32 %r9, %r3")).changes - COSMETIC


def test_a_register_that_is_used_again_for_something_else_may_be_any():
    text = amdgcn("v_mov_b32 v1, 0\nds_write_b32 v1, v1\nv_mov_b32 ?, 1\nds_write_b32 ?, ?")
    assert irt.diff(text.replace("?", "v1"), text.replace("?", "v7")).changes == {"names"}


@pytest.mark.parametrize(
    ("text", "written", "read"),
    [
        (ptx("ld.v2.b32 {%r1, %r2}, [%rd1+4];"), "%r1 %r2", "%rd1"),
        (ptx("st.shared.b32 [%r1], %r2;"), "", "%r1 %r2"),
        (ptx("@!%p1 mov.b32 %r1, %tid.x;"), "%r1", "%p1 %r1"),
        (ptx("shfl.sync.bfly.b32 %r1|%p2, %r3, 1, 31, -1;"), "%r1 %p2", "%r3"),
        (ptx("bar.sync %r1;"), "", "%r1"),
        (amdgcn("s_load_dwordx2 s[2:3], s[0:1], 0x0"), "s2 s3", "s0 s1"),
        (amdgcn("v_add_co_u32_e64 v0, s[0:1], v1, v2"), "v0 s0 s1", "v1 v2"),
        (amdgcn("v_fmac_f32_e32 v0, v1, v2"), "v0", "v0 v1 v2"),
        (amdgcn("buffer_load_dword v1, s[0:1], 0 offen lds"), "", "v1 s0 s1"),
        (amdgcn("s_cmp_lt_i32 s1, s2"), "", "s1 s2"),
    ],
)
def test_what_an_instruction_writes_and_reads(text, written, read):
    form = parsed_functions(text, "ptx" if ".entry" in text else "amdgcn")["k"].forms[1]
    assert (form.defs, form.uses) == (tuple(written.split()), tuple(read.split()))


def test_blocks_lead_to_their_targets_and_to_the_block_below():
    statements = parsed_functions(LOOP, "ptx")["k"]
    assert [definers(statements, at) for at in (2, 7)] == [[3], [6, 3, 8]]
    assert statements.parents[4:11] == [3, 3, 3, 3, 0, 8, 8]
