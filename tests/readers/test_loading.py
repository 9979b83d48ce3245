import gzip
import io
import os
import shutil
import sys

import pytest

from ir_trace_widget.model.errors import TraceError
from ir_trace_widget.readers.snapshots import from_named_texts
from ir_trace_widget.support import limits
from tests.corpus import corpus
from tests.reading import SAMPLES, files_in, mlir_log, read, read_data, read_folder, read_log

INPUT = SAMPLES / "mlir" / "input.mlir"


def test_one_file_is_a_step_from_nothing():
    (step,) = read(INPUT).steps
    assert (step.name, step.before.text, step.after.text) == ("input.mlir", "", INPUT.read_text())
    assert step.before.language == step.after.language == "mlir"


def test_several_files_are_taken_in_the_order_given(tmp_path):
    paths = [tmp_path / name / "out.txt" for name in "cab"]
    for path in paths:
        path.parent.mkdir()
        path.write_text(path.parent.name)
    assert [(step.name, step.before.text, step.after.text) for step in read(*paths).steps] == [
        ("a/out.txt", "c\n", "a\n"),
        ("b/out.txt", "a\n", "b\n"),
    ]


def test_several_inputs_must_be_text_files(tmp_path):
    (tmp_path / "a.bin").write_bytes(b"\0\1\2")
    with pytest.raises(TraceError, match="pypto is a folder"):
        read(INPUT, SAMPLES / "pypto")
    with pytest.raises(TraceError, match=r"a\.bin is a binary file"):
        read(INPUT, tmp_path / "a.bin")


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_standard_input(monkeypatch, pack):
    data = pack(mlir_log("both").encode())
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    assert read("-").steps == read_data(mlir_log("both")).steps


@pytest.mark.parametrize(
    ("data", "what"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n", "empty"),
        (b"\x7fELF\2\1\1\0\0\0", "a binary file"),
        (b"ML\xefR\x0d", "MLIR bytecode"),
        (b"BC\xc0\xde5", "LLVM bitcode"),
        (b"Dear reader,\n", "not a dump"),
    ],
)
def test_what_is_no_dump_is_refused_in_a_sentence_or_two(data, what):
    with pytest.raises(TraceError, match=f"dump.log is {what}") as caught:
        read_data(data)
    assert len(str(caught.value)) < 250


@pytest.mark.parametrize(
    "error",
    [
        "a.c:3:7: error: use of undeclared identifier 'x'",
        "error[E0425]: cannot find value `x` in this scope",
        "opt: unknown pass name 'instcombin'",
        "mlir-opt: Unknown command line argument '--print'. Try: 'mlir-opt --help'",
        "bash: line 1: clang-99: command not found",
        "ModuleNotFoundError: No module named 'xdsl'",
    ],
)
def test_a_log_of_nothing_but_an_error_is_refused_with_it(error):
    with pytest.raises(TraceError) as caught:
        read_data(f"make: Entering directory '/src'\n{error}\n")
    assert str(caught.value) == f"dump.log holds no dump, only an error: {error}"


FUNCTION = "func.func @f() {\n  return\n}\n"


@pytest.mark.parametrize(
    ("before", "error", "after"),
    [
        ("", "opt: <stdin>:1:23: error: bad type", "define i32 @f() { ret i64 1 }\n     ^\n"),
        ("a.mlir:1:1: warning: old\n", "/my files/a.mlir:1:23: error: no such op", FUNCTION),
        ("", 'loc("a.py":3:1): error: no such op', FUNCTION),
        (f"Traceback (most recent call last):\n{FUNCTION}", "ValueError: no tile", ""),
    ],
)
def test_the_code_that_an_error_quotes_is_no_dump(before, error, after):
    with pytest.raises(TraceError) as caught:
        read_data(f"{before}{error}\n{after}")
    assert str(caught.value) == f"dump.log holds no dump, only an error: {error}"


@pytest.mark.parametrize("line", ["// CHECK: a.c:1:2: error: no", '%0 = f "a.c:1:2: error: no"'])
def test_ir_may_quote_an_error(line):
    assert read_data(f"{line}\n{FUNCTION}").steps[0].after.text == f"{line}\n{FUNCTION}"


def test_paths_that_lead_nowhere(tmp_path):
    with pytest.raises(TraceError, match="is an empty folder"):
        read(tmp_path)
    with pytest.raises(TraceError, match=r"input does not exist: .*absent"):
        read(tmp_path / "absent")
    with pytest.raises(TraceError, match="input does not exist: ''"):
        read("")


def test_a_folder_with_one_dump_in_it_opens_and_one_with_more_lists_them():
    files = {f"dumps/{name}": data for name, data in files_in(SAMPLES / "tvm").items()}
    assert read_folder(files | {"README": "x"}).notes == ("Read the dump in the folder dumps.",)
    with pytest.raises(TraceError, match=r"holds 2 dumps \(dumps, old\); name one"):
        read_folder(files | {name.replace("dumps", "old"): data for name, data in files.items()})


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="there are no named pipes")
def test_stray_pipes_and_looping_links_do_not_hang(tmp_path):
    shutil.copytree(SAMPLES / "mlir" / "tree", tmp_path, dirs_exist_ok=True)
    os.mkfifo(tmp_path / "builtin_module_net" / "9_pipe.mlir")
    assert len(read(tmp_path).steps) == 9
    (tmp_path / "func_func_loop").symlink_to(tmp_path)
    with pytest.raises(TraceError, match="folders deep"):
        read(tmp_path)


def test_a_reader_can_be_forced():
    assert read_data("Dear reader,\n", reader="text").steps[0].after.text == "Dear reader,\n"
    assert len(read_data(mlir_log("both"), reader="text").steps) == 1
    assert read(SAMPLES / "pypto", reader="text").steps[0].name == "after_InlineFunctions"
    with pytest.raises(TraceError, match=r"Looked for: NNN_Pass.py \(TVM"):
        read(INPUT, reader="tvm")
    with pytest.raises(ValueError, match=r"unknown reader 'cobol'; choose from .*llvm, mlir"):
        read(INPUT, reader="cobol")


@pytest.mark.parametrize(
    ("limit", "path", "message"),
    [
        ("MAX_TOTAL_BYTES", "mlir/both.log", "both.log holds more than the limit of 50 bytes"),
        *[("MAX_TOTAL_BYTES", each, "limit of 50 bytes") for each in ("pypto", "mlir/tree", "tvm")],
        ("MAX_LINE_CHARACTERS", "mlir/input.mlir", "input.mlir:10: the line is longer"),
        ("MAX_FILE_LINES", "mlir/both.log", "more than the limit of 50 lines"),
    ],
)
def test_limits(monkeypatch, limit, path, message):
    monkeypatch.setattr(limits, limit, 50)
    with pytest.raises(TraceError, match=message):
        read(SAMPLES / path)


def test_a_log_in_memory_is_cleaned_and_may_be_llvms():
    assert read_log("\x1b[0m" + mlir_log("both"), "dump.log") == read_data(mlir_log("both"))
    function = "define void @f() {\n  ret void\n}\n"
    (step,) = read_log(f"; *** IR Dump After A on f ***\n{function}", "x", initial=function).steps
    assert step.before.text == function
    with pytest.raises(TraceError, match="cell shows no pass"):
        read_log("nothing", "cell")


def test_named_texts():
    trace = from_named_texts(iter([("in", "module {\n}"), ("a", "x\r\n"), ["b", ""]]), title="T")
    assert [(step.number, step.name, step.after.text) for step in trace.steps] == [
        (1, "a", "x\n"),
        (2, "b", ""),
    ]
    assert {step.after.language for step in trace.steps} == {"mlir"}
    (step,) = from_named_texts([("only", "x")], "llvm").steps
    assert (step.before.text, step.after.text, step.after.language) == ("", "x\n", "llvm")


@pytest.mark.parametrize(
    ("pairs", "language", "error"),
    [
        ([], None, ValueError),
        ([("a", "x")], "cobol", ValueError),
        (["ab"], None, TypeError),
        ([("a", b"x")], None, TypeError),
    ],
)
def test_named_texts_check_their_arguments(pairs, language, error):
    with pytest.raises(error):
        from_named_texts(pairs, language)


@pytest.mark.parametrize("compiler", ["mlir", "tilelang", "tvm", "fhelium"])
def test_every_dump_in_the_corpus_opens(compiler):
    paths = [path for path in corpus(compiler).iterdir() if path.suffix not in (".json", ".txt")]
    assert paths
    for path in paths:
        trace = read(path)
        assert len({step.number for step in trace.steps}) == len(trace.steps) > 0
        assert not trace.warnings
