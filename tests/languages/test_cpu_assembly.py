"""What the real compilers write, and the renamings that only look harmless."""

import random
import re
import subprocess
from functools import cache

import pytest

import ir_trace_widget as irt
from tests.corpus import program
from tests.languages.located import COSMETIC, edits, located
from tests.parsed import parsed_functions

SOURCE = """extern int g(int); extern void die(const char *) __attribute__((noreturn));
static inline int sq(int x) { return x * x; }
int pick(int k, int *p, int n) {
  int s = 0;
  switch (k) {
  case 0: s = g(1); break;
  case 1: s = p[2] + 7; break;
  case 2: s = g(n) / p[1]; break;
  case 3: return g(sq(n));
  case 4: s = g(n + 9) ^ n; break;
  case 5: s = (char)n * 3; break;
  }
  for (int i = 0; i < n; i++)
    s += sq(p[i]);
  return s;
}
double scale(double x) { return x * 2.7 + 1; }
"""
ARM = "clang-22 --target=aarch64-linux-gnu -mllvm -aarch64-min-jump-table-entries=4"
COMPILERS = {
    "clang-22": "x86",
    "clang-22 -masm=intel": "x86",
    "gcc": "x86",
    ARM: "aarch64",
    ARM.replace("aarch64-linux-gnu", "arm64-apple-macos"): "aarch64",
    "clang-22 --target=riscv64-linux-gnu": "assembly",
}
every_compiler = pytest.mark.parametrize("compiler", COMPILERS)


@cache
def compiled(compiler, flags="", source=SOURCE):
    tool, *options = f"{compiler} {flags} -O1 -S -xc - -o -".split()
    text = f'#line 1 "pick.c"\n{source}'
    return subprocess.check_output([program(tool), *options], input=text, text=True)


def trace_of(*texts):
    return irt.Trace.from_snapshots([(f"text {at}", text) for at, text in enumerate(texts)])


def lines_of(text, pattern):
    return [at for at, line in enumerate(text.split("\n"), 1) if re.search(pattern, line)]


def function(body):
    lines = (line if line.endswith(":") else f"\t{line}" for line in body.split("; "))
    return "\n".join(["\t.globl\tf", "f:", *lines, ""])


@every_compiler
@pytest.mark.parametrize("flags", ["-gdwarf-4", "-gdwarf-5"])
def test_a_line_leads_to_its_instructions(compiler, flags):
    text = compiled(compiler, flags)
    trace = trace_of(text)
    assert trace.steps[0].after.language == COMPILERS[compiler]
    (division,) = lines_of(text, r"^\t[is]?div")
    assert division in trace.lines_from(1, "pick.c", 8)
    assert [(at.file[-6:], at.line) for at in trace.locations(1, division)] == [("pick.c", 8)]
    assert irt.diff(compiled(compiler), text).changes <= COSMETIC


def test_a_path_is_unescaped_and_starts_from_the_compilers_folder():
    files = '\t.file 0 "/src" "a.c"\n\t.file 1 "lib/\\303\\251.h"\n'
    snapshot = trace_of(files + function(".loc 1 7; retq")).steps[0].after
    assert located(snapshot) == {6: (("/src/lib/é.h", 7, 0),)}


@every_compiler
def test_a_function_above_only_renumbers_labels_and_constants(compiler):
    above = "double h(double x, int k) { while (k-- > 3) x = x * 7.3 + 0.1; return x; }\n"
    old, new = compiled(compiler), compiled(compiler, "", above + SOURCE)
    assert irt.diff(old, new).changes - COSMETIC <= {"inserted", "order"}
    other = compiled(compiler, "", SOURCE.replace("2.7", "2.9"))
    assert irt.diff(old, other).changes - COSMETIC


@every_compiler
def test_a_jump_table_leads_to_each_case(compiler):
    text = compiled(compiler)
    graph = trace_of(text).graph(1, "pick", flow="control")
    entries = re.findall(r"\.(?:long|byte|word)\t\(?(\.?L\w+)-", text)
    names = {node.id: node.name for node in graph.nodes}
    (jump,) = (node for node in graph.nodes if re.search(r"jmpq?\s+(?:\*|r)|[bj]r\s", node.detail))
    targets = [names[edge.target] for edge in graph.edges if edge.source == jump.id]
    assert len(entries) == 6
    assert sorted(filter(entries.__contains__, targets)) == sorted(entries)
    assert "back" in {edge.kind for edge in graph.edges}


@every_compiler
def test_no_edit_of_an_instruction_is_hidden(compiler):
    text = compiled(compiler)
    instruction = re.compile(r"^\t([a-z](?:[^#;/]|#\d)*)|$^")
    for line, edited in edits(trace_of(text).steps[0].after, random.Random(1), 25, instruction):
        assert irt.diff(text, edited).changes - COSMETIC, line


@pytest.mark.parametrize(
    ("language", "body", "old", "new", "is_renaming"),
    [
        ("x86", "movl (%rdi), %r?d; movb %r?b, (%rsi); retq", "8", "9", True),
        ("x86", "mov r?d, [rdi]; mov [rsi], r?b; ret", "8", "9", True),
        ("x86", "xorl %r?d, %r?d; .L1:; incq %r?; cmpq %r?, %rdi; jne .L1; ret", "8", "9", True),
        ("x86", "movq %rdi, %r?; callq g; movq %r?, (%rax); ud2", "12", "13", True),
        ("x86", "movq %rdi, %r?; callq g; movq %r?, (%rax); ud2", "12", "11", False),
        ("x86", "movl $1, %?; callq g; ud2", "edi", "esi", False),
        ("x86", "movl $1, %?; jne g; ud2", "edi", "esi", False),
        ("x86", "movl $1, %?; retq", "eax", "r8d", False),
        ("x86", "movq (%rdi), %?; movq %?, (%rsi); retq", "r8", "rbx", False),
        ("x86", "movl (%rdi), %r8d; movq %?, (%rsi); retq", "r8", "r8d", False),
        ("x86", ".L1:; incq %?; cmpq %?, %rdi; jne .L1; retq", "r8", "r9", False),
        ("x86", "movl $1, %?; divl %ecx; ud2", "edx", "r8d", False),
        ("x86", "movl $1, %?; rep stosq; ud2", "ecx", "r8d", False),
        ("x86", "movl $1, %?; syscall; ud2", "r8d", "r9d", False),
        ("x86", "movl $1, %?; jmp *%rdi", "r11d", "r12d", False),
        ("x86", "movl $1, %?; je .L1; movl $2, %r8d; .L1:; pushq %r8; ud2", "r8d", "r9d", False),
        ("aarch64", "ldr w?, [x0]; str x?, [x1]; ret", "8", "9", True),
        ("aarch64", "ldr q?, [x0]; str s?, [x1]; ret", "16", "17", True),
        ("aarch64", "ldr q?, [x0]; str s?, [x1]; ret", "16", "8", False),
        ("aarch64", "mov w?, #1; bl g; brk #1", "0", "1", False),
        ("aarch64", "mov w?, #1; movk w9, #2; str w9, [x0]; ret", "9", "10", False),
        ("aarch64", "bl ?; brk #1", "x1", "x2", False),
    ],
)
def test_another_register_is_a_renaming_only_if_nothing_depends_on_which(
    language, body, old, new, is_renaming
):
    before, after = (function(body.replace("?", name)) for name in (old, new))
    changes = irt.diff(before, after, language=language).changes
    assert changes
    assert (changes <= COSMETIC) == is_renaming


@pytest.mark.parametrize(
    ("language", "line", "written", "read"),
    [
        ("x86", "addl 4(%rdi,%rcx,4), %eax", "rax", "rax rdi rcx"),
        ("x86", "lea eax, [rdi + 4*rcx]", "rax", "rdi rcx"),
        ("x86", "movb %sil, %al", "rax", "rax rsi"),
        ("x86", "vaddps %ymm1, %ymm2, %ymm3", "xmm3", "xmm2 xmm1"),
        ("x86", "vfmadd231ps %zmm1, %zmm2, %zmm3", "xmm3", "xmm3 xmm2 xmm1"),
        ("x86", "vmovups (%rdi), %zmm3 {%k1}", "xmm3", "xmm3 k1 rdi"),
        ("x86", "idivl %ecx", "rax rdx", "rcx rax rdx"),
        ("aarch64", "ldp x29, x30, [sp], #32", "x29 x30", ""),
        ("aarch64", "str w9, [x1, #4]!", "x1", "x9 x1"),
        ("aarch64", "fmla v0.4s, v1.4s, v2.s[1]", "v0", "v0 v1 v2"),
        ("aarch64", "ld3 {v0.4s - v2.4s}, [x0]", "v0 v1 v2", "x0"),
    ],
)
def test_what_an_instruction_writes_and_reads(language, line, written, read):
    form = parsed_functions(function(line), language)["f"].forms[1]
    assert (form.defs, form.uses) == (tuple(written.split()), tuple(read.split()))


@pytest.mark.parametrize("compiler", ["clang-22", ARM])
def test_history_goes_back_to_llvm_ir_or_says_that_it_cannot(compiler):
    for flags, kinds in [("-g", ["input", "converted"]), ("", ["unknown"])]:
        ir, text = compiled(compiler, f"{flags} -emit-llvm"), compiled(compiler, flags)
        (division,) = lines_of(text, r"^\t[is]div")
        events = trace_of(ir, text).history(1, division)
        assert [event.kind for event in events] == kinds
        assert not flags or "sdiv" in events[0].text


@pytest.mark.parametrize("compiler", ["clang-22", ARM])
@pytest.mark.parametrize("flags", ["-g", ""])
def test_history_goes_back_to_the_final_machine_ir(compiler, flags):
    ir = compiled(compiler, f"{flags} -emit-llvm")
    command = [program("llc-22"), "-print-after=unpack-mi-bundles"]
    done = subprocess.run(command, input=ir, capture_output=True, text=True, check=True)
    trace = trace_of(re.sub(r".*IR Dump.*\n", "", done.stderr), done.stdout)
    olds = lines_of(done.stderr, r"\b(?:CALL64pcrel32|BL) ")
    news = lines_of(done.stdout, r"^\t(?:callq|bl)\t")
    assert len(news) == 3
    assert [trace.history(1, line)[0].line for line in news] == [line - 1 for line in olds]


def test_instructions_that_are_printed_under_an_alias_keep_their_order():
    ir = """target triple = "aarch64-linux-gnu"
    define i32 @f(i32 %a, i32 %b) nounwind !dbg !3 {
      %r = srem i32 %a, %b, !dbg !DILocation(line: 0, scope: !3)
      %above = icmp sgt i32 %r, 0, !dbg !4
      %below = icmp slt i32 %r, 0, !dbg !4
      %sign = icmp slt i32 %b, 0, !dbg !4
      %off = select i1 %sign, i1 %above, i1 %below, !dbg !4
      %more = select i1 %off, i32 %b, i32 %r, !dbg !DILocation(line: 0, scope: !3)
      ret i32 %more, !dbg !DILocation(line: 9, scope: !3)
    }
    !llvm.dbg.cu = !{!0}
    !llvm.module.flags = !{!2}
    !0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
    !1 = !DIFile(filename: "f.c", directory: "")
    !2 = !{i32 2, !"Debug Info Version", i32 3}
    !3 = distinct !DISubprogram(name: "f", file: !1, scopeLine: 1, type: !5, unit: !0)
    !4 = !DILocation(line: 3, column: 7, scope: !3)
    !5 = !DISubroutineType(types: !{})"""
    command = [program("llc-22"), "-print-after=unpack-mi-bundles"]
    done = subprocess.run(command, input=ir, capture_output=True, text=True, check=True)
    machine = re.sub(r".*IR Dump.*\n", "", done.stderr)
    trace, news = trace_of(machine, done.stdout), lines_of(done.stdout, r"^\t[a-z]")
    assert lines_of(done.stdout, r"^\tcset")
    olds = lines_of(machine, r"^  (?!DBG_|liveins|successors)\S")
    assert [trace.history(1, line)[0].line for line in news] == olds


@every_compiler
def test_a_file_that_is_cut_or_shuffled_is_still_read(compiler):
    lines, chance = compiled(compiler, "-g").split("\n")[:400], random.Random(2)
    for _ in range(10):
        damaged = [
            line[: chance.randrange(40)] if chance.random() < 0.2 else line for line in lines
        ]
        damaged[30:90] = chance.sample(damaged[30:90], 60)
        assert parsed_functions("\n".join(damaged), COMPILERS[compiler]).keys() <= {"pick", "scale"}
