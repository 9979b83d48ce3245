import json
import os
import pty
import stat
import subprocess
import sys

import pytest

import ir_trace_widget as irt
from ir_trace_widget.cli.main import main
from tests.corpus import ROOT, SAMPLES

DUMP = str(SAMPLES / "pypto")
LAYER = str(ROOT / "ir_trace_widget/examples/pypto.tar.xz")
LOG = SAMPLES / "mlir/both.log"
COMMAND = [sys.executable, "-m", "ir_trace_widget"]


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))


def test_the_default_is_an_ordinary_file_in_the_current_folder(tmp_path, capsys):
    previous = os.umask(0o027)
    try:
        assert main([DUMP, "--context", "1"]) == 0
    finally:
        os.umask(previous)
    (page,) = tmp_path.iterdir()
    assert (page.name, stat.S_IMODE(page.stat().st_mode)) == ("ir_trace.html", 0o640)
    assert irt.load(page)._store.state["context"] == 1
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize("dump", [LAYER, SAMPLES / "llvm/changed.log.xz"], ids=["pypto", "llvm"])
def test_the_same_dump_gives_the_same_bytes(dump, tmp_path):
    pages = []
    for seed, locale in (("1", "C"), ("2", "C.UTF-8")):
        folder = tmp_path / seed
        folder.mkdir()
        environment = os.environ | {"PYTHONHASHSEED": seed, "LC_ALL": locale}
        subprocess.run([*COMMAND, dump], cwd=folder, env=environment, check=True)
        pages.append((folder / "ir_trace.html").read_bytes())
    assert pages[0] == pages[1]


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["missing/passes_dump"], 1, "does not exist: missing/passes_dump"),
        ([DUMP, "-o", "absent/page.html"], 1, "output directory does not exist: absent"),
        ([DUMP, "-o", "."], 1, "is a directory"),
        ([DUMP, "--pass", "Nope"], 2, "no step is named 'Nope'"),
        ([DUMP, "--function", "nope"], 2, "no function is named 'nope'"),
        ([DUMP, "--reader", "nope"], 2, "unknown reader"),
        ([DUMP, "-o", "out.json"], 2, "add --format json"),
    ],
)
def test_a_failure_is_one_line(arguments, code, message, capsys, tmp_path):
    assert main(arguments) == code
    error = capsys.readouterr().err
    assert error.startswith("ir-trace: error: ")
    assert message in error
    assert error.count("\n") == 1
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([DUMP, "--context", "-1"], "argument --context: must be non-negative, got -1"),
        ([DUMP, "--ignore", "order"], "cannot ignore 'order'"),
        ([], "required: PATH"),
        (["fnd", DUMP, "load"], "the jobs are find, history"),
    ],
)
def test_bad_arguments_exit_with_2(arguments, message, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(arguments)
    assert message in capsys.readouterr().err


def test_a_failed_write_leaves_the_old_page_whole(tmp_path, monkeypatch, capsys):
    page = tmp_path / "ir_trace.html"
    page.write_text("the old page")

    def full_disk(_descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    assert main([DUMP]) == 1
    assert "No space left" in capsys.readouterr().err
    assert [(path, path.read_text()) for path in tmp_path.iterdir()] == [(page, "the old page")]


def test_the_input_is_never_the_output(tmp_path):
    log = tmp_path / "passes.log"
    log.write_bytes(LOG.read_bytes())
    assert main(["passes.log", "-o", "./passes.log"]) == 1
    assert log.read_bytes() == LOG.read_bytes()


def test_json_has_each_step(capsys):
    assert main([LAYER, "--format", "json", "--pass", "26", "--pass", "Simplify"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert [step["number"] for step in report["steps"]] == [5, 26, 45]
    assert report["steps"][1] == {
        "number": 26,
        "name": "NormalizeReturnOrder",
        "phase": "",
        "scope": "",
        "depth": 0,
        "status": "ok",
        "error": "",
        "warnings": [],
        "notes": [],
        "seconds": None,
        "missing": None,
        "changed": True,
        "inserted": 2,
        "deleted": 2,
        "changes": ["operands"],
        "account": "2 rewired",
    }


def test_a_function_narrows_every_format(capsys):
    narrowed = [LAYER, "--function", "emit", "--pass", "11"]
    main([*narrowed, "--format", "json"])
    (step,) = json.loads(capsys.readouterr().out)["steps"]
    assert (step["inserted"], step["deleted"]) == (3, 2)
    main([*narrowed, "--format", "terminal", "--context", "0"])
    lines = capsys.readouterr().out.splitlines()
    assert lines[:5] == [
        "=== 11 ConvertTensorToTileOps: +3 -2",
        "# +1 tile.load, +1 tile.muls, +1 tile.store, -1 tensor.assemble, -1 other",
        "--- before",
        "+++ after",
        "@@ -8,2 +8,3 @@",
    ]
    assert "".join(line[0] for line in lines[5:]) == "--+++"
    main(narrowed)
    page = irt.load("ir_trace.html")
    assert ([step.number for step in page.steps], page._store.state["function"]) == (
        [11],
        "Transformer.emit",
    )


def test_ignored_changes_leave_the_terminal_diff(tmp_path, capsys):
    (tmp_path / "a.py").write_text("def f(x):\n    a = g(x)\n    return h(a, 1)\n")
    (tmp_path / "b.py").write_text("def f(x):\n    b = g(x)\n    return h(b, 2)\n")
    main(["a.py", "b.py", "--format", "terminal", "--ignore", "names"])
    assert capsys.readouterr().out.splitlines()[-3:] == [
        "     b = g(x)",
        "-    return h(a, 1)",
        "+    return h(b, 2)",
    ]


def on_a_terminal(arguments, **variables):
    leader, follower = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **variables}
    with subprocess.Popen(
        [*COMMAND, *arguments], stdout=follower, stderr=follower, env=environment
    ):
        os.close(follower)
        output = b""
        try:
            while chunk := os.read(leader, 65536):
                output += chunk
        except OSError:
            pass
    os.close(leader)
    return output.decode()


def test_colour_is_for_terminals_and_never_comes_from_the_ir():
    snapshots = [("input", "x = 1"), ("pass", "x = '\x1b]0;title\x07 [bold]'")]
    arguments = [irt.Trace.from_snapshots(snapshots).save("page.html"), "--format", "terminal"]
    assert "\x1b[32m+x = '\\x1b]0;title\\x07 [bold]'" in on_a_terminal(arguments)
    assert "\x1b" not in on_a_terminal(arguments, NO_COLOR="1")
    assert b"\x1b" not in subprocess.check_output([*COMMAND, *arguments])


def test_standard_input_and_a_reader_that_stops_early():
    done = subprocess.run(
        [*COMMAND, "-", "--format", "json"], input=LOG.read_bytes(), capture_output=True
    )
    assert len(json.loads(done.stdout)["steps"]) == len(irt.load(LOG).steps)
    command = [*COMMAND, LAYER, "--format", "terminal"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
@pytest.mark.parametrize("words", [[LOG, "--format", "json"], ["find", LOG, "add"]])
def test_a_full_disk_behind_standard_output_is_one_line(words):
    with open("/dev/full", "w") as full:
        done = subprocess.run([*COMMAND, *words], stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.stderr == "ir-trace: error: [Errno 28] No space left on device\n"
    assert done.returncode == 1


def test_running_out_of_memory_after_reading_is_one_line(monkeypatch, capsys):
    monkeypatch.setattr(os, "fsync", lambda _: bytearray(2**62))
    assert main([str(LOG)]) == 1
    assert capsys.readouterr().err.endswith("out of memory; dump fewer passes or functions\n")


def test_help_imports_nothing_of_the_library():
    script = "import sys, ir_trace_widget.cli.main as cli; cli.build_parser(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    ours = {name.split(".")[1] for name in loaded if name.startswith("ir_trace_widget.")}
    assert ours == {"cli", "model"}


def test_a_function_leaves_out_passes_on_others_that_print_the_whole_module(capsys):
    main([str(SAMPLES / "mlir/module-scope.log"), "--function", "scale", "--format", "json"])
    assert {step["scope"] for step in json.loads(capsys.readouterr().out)["steps"]} == {"", "scale"}


def test_a_graph_is_of_the_last_step_before_machine_code(capsys):
    log = SAMPLES / "llvm/changed.log.xz"
    assert irt.load(log).steps[-1].after.language == "machine"
    assert main(["graph", str(log)]) == 0
    assert capsys.readouterr().out.startswith("digraph")
