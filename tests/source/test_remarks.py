import json
import lzma
import re
import subprocess

import pytest

import ir_trace_widget as irt
from ir_trace_widget.cli.main import main
from ir_trace_widget.compilers.llvm.remarks import find_remarks
from tests.corpus import program
from tests.source.programs import KERNELS, sample

LOG = "source/changed-remarks.log.xz"
DECLINED = (
    "loop not vectorized: value that could not be identified as reduction is used outside the loop"
)


def said(trace):
    return [(step.name, step.scope, each) for step in trace.steps for each in step.remarks]


def test_each_of_clangs_is_on_the_pass_that_it_names(tmp_path):
    found = said(sample(LOG))
    assert len(found) == lzma.decompress((KERNELS.parent / LOG).read_bytes()).count(b"remark: ")
    assert [each for *_, each in found if "(from the pass" in each.text] == []
    quote = "  while (n--) s = s * 31 + *p++;"
    assert [each for *where, each in found if where == ["LoopVectorizePass", "checksum"]] == [
        ("note", DECLINED, "kernels.c", 11, 3, quote),
        ("missed", "loop not vectorized", "kernels.c", 11, 3, ""),
    ]
    assert sample(LOG).warnings == ()
    assert said(irt.load(sample(LOG).save(tmp_path / "page.html"))) == found


def test_the_terminal_has_them(capsys):
    assert (
        main([str(KERNELS.parent / LOG), "--pass", "LoopVectorizePass", "--format", "terminal"])
        == 0
    )
    assert "# kernels.c:11: missed: loop not vectorized\n" in capsys.readouterr().out


def test_one_from_a_pass_that_is_not_printed_says_so(tmp_path):
    log = lzma.decompress((KERNELS.parent / LOG).read_bytes()).decode()
    (tmp_path / "quiet.log").write_text(re.sub(r"(?m)^.*omitted because no change.*\n", "", log))
    texts = [each.text for *_, each in said(irt.load(tmp_path / "quiet.log"))]
    assert "loop not vectorized (from the pass loop-vectorize)" in texts


@pytest.mark.parametrize("printing", ["before", "after", "before after"])
def test_opts_are_on_their_pass_however_it_is_printed(tmp_path, printing):
    module = sample("source/module-scope.log.xz").steps[0].before.text
    flags = [f"-print-{each}-all" for each in printing.split()]
    command = [
        program("opt-22"),
        "-passes=function(sroa),inline,globaldce",
        "-pass-remarks=.*",
        *flags,
    ]
    done = subprocess.run(
        [*command, "-disable-output"], input=module, capture_output=True, text=True
    )
    (tmp_path / "opt.log").write_text(done.stderr)
    found = said(irt.load(tmp_path / "opt.log"))
    assert [(name, each.line) for name, _, each in found] == [
        ("InlinerPass", 4),
        ("InlinerPass", 7),
    ]
    assert found[0][2].text.startswith("'clampf' inlined into 'saxpy_clamped'")


def test_mlirs():
    ir = "func.func @f() {\n  return\n}"
    passes = ["cse", "test-remark", "canonicalize"]
    trace = irt.ir_opt(program("mlir-opt-22"), ir, "--remarks-filter=.*", passes=passes)
    assert [bool(step.remarks) for step in trace.steps] == [False, True, False]
    kind, text, *place = trace.step(2).remarks[0]
    assert (kind, place) == ("missed", ["<stdin>", 2, 3, "  return"])
    assert "This is a test missed remark" in text


@pytest.mark.parametrize(
    "flags", ["-fdump-tree-all-optimized-missed", "-fdump-tree-all -fopt-info-all=remarks.txt"]
)
def test_gccs(tmp_path, flags):
    command = [program("gcc"), "-O3", "-c", KERNELS / "kernels.c", *flags.split()]
    subprocess.run(command, cwd=tmp_path, check=True)
    trace = irt.load(tmp_path, sources=KERNELS)
    found = {
        (each.kind, each.line, each.text.partition(":")[0]) for each in trace.step("vect").remarks
    }
    assert {("missed", 11, "couldn't vectorize loop"), ("missed", 11, "not vectorized")} <= found
    assert ("done", 4, "loop vectorized using 16 byte vectors") in found
    assert len(trace._store.record.attachments["sources"]) == 1


def test_a_loops_refusal_cites_the_reason_that_is_given_at_another_line(tmp_path):
    lines = ["float f(float *p, int n) {", "float s = 0;", "for (int i = 0; i < n; i++)"]
    lines += ["s += p[i];", "return s; }", "void h(int);", "void g(int n) {"]
    lines += ["for (int i = 0; i < n; i++)", "h(i); }"]
    (tmp_path / "a.c").write_text("\n".join(lines))
    clang = [program("clang-22"), "-O2", "-c", "a.c", "-Rpass-missed=.*", "-Rpass-analysis=vector"]
    log = subprocess.run(clang, cwd=tmp_path, capture_output=True, text=True).stderr
    texts = {each.line: each.text for each, _ in find_remarks(log) if "not vector" in each.text}
    assert texts[3].startswith("loop not vectorized (at a.c:4: cannot prove it is safe to reorder")
    assert texts[8].startswith("loop not vectorized (at a.c:9: call instruction cannot be")
    skipped = "a.c:1:1: remark: loop not vectorized: explicitly disabled [-Rpass-analysis=x]\n"
    found = find_remarks(skipped + "a.c:2:1: remark: loop not vectorized [-Rpass-missed=x]")
    assert found[1][0].text == "loop not vectorized"


@pytest.mark.parametrize("flag", ["-fopt-info-vec-missed=a.txt", "-fdump-tree-vect-missed"])
def test_gccs_refusal_cites_no_other_loops_reason(tmp_path, flag):
    lines = ["void h(int *a, int *b, int n) {", "for (int i = 0; i < n; i++)", "a[b[i]] += 1;"]
    lines += ["for (int i = 1; i < n; i++)", "a[i] = a[i - 1] * b[i]; }"]
    (tmp_path / "a.c").write_text("\n".join(lines))
    gcc = [program("gcc"), "-O3", "-c", "a.c", "-fdump-tree-all", flag]
    subprocess.run(gcc, cwd=tmp_path, check=True)
    remarks = irt.load(tmp_path).step("vect").remarks
    assert {2, 4} <= {each.line for each in remarks}
    cited = {
        each.line: re.findall(r"at a.c:(\d)", each.text) for each in remarks if "(at" in each.text
    }
    assert cited == ({} if "dump" in flag else {2: ["3"], 4: ["5"]})


def test_a_search_finds_them_apart_from_the_counts(capsys):
    path = KERNELS.parent / LOG
    printed = len(re.findall(rb"remark: .*not vectorized", lzma.decompress(path.read_bytes())))
    search = sample(LOG).find("not vectorized")
    assert (search.changes, len(search.mentions)) == ([], printed)
    assert {each.step.name for each in search.mentions} == {"LoopVectorizePass"}
    assert "kernels.c:11: missed: loop not vectorized" in str(search)
    assert sample(LOG).find("x*", regex=True).mentions == sample(LOG).find("x").mentions
    assert main(["find", str(path), "not vectorized", "--format", "json"]) == 0
    assert len(json.loads(capsys.readouterr().out)["mentions"]) == printed


@pytest.mark.parametrize("flags", [[], ["--sources", str(KERNELS.parent)]])
def test_the_command_says_how_to_add_the_source(flags, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    page = ["-o", str(tmp_path / "a.html"), "--pass", "LoopVectorizePass"]
    assert main([str(KERNELS.parent / LOG), *page, *flags]) == 0
    assert ("add --sources" in capsys.readouterr().err) == (not flags)


def test_one_of_several_lines_is_read_to_its_end():
    first, second = "unsafe dependent memory operations", "Backward loop carried data dependence."
    clang = f"a.c:3:9: remark: {first}\n{second} [-Rpass-analysis=loop-vectorize]\n"
    quote = "    3 | a[i] = a[i - 1];\n      |      ^\n"
    assert find_remarks(clang + quote) == [
        (("note", f"{first}. {second}", "a.c", 3, 9, "a[i] = a[i - 1];"), "loop-vectorize")
    ]
    opt = f"remark: a.c:3:9: {first}\n{second}\nremark: a.c:2:3: no\nBuild finished\n"
    texts = [each.text for each, _ in find_remarks(opt + clang)]
    assert texts == [f"{first}. {second}", "no", f"{first}. {second}"]
