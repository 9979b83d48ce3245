"""`ir-trace run`, as a process. The scripts use a tiny compiler with FHElium's interface."""

import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from argparse import Namespace
from pathlib import Path

import pytest

import ir_trace_widget as irt
from ir_trace_widget.cli.run import chosen_mode
from tests.corpus import ROOT

# Importing xDSL for each of these processes would take most of their time.
COMPILER = """
from types import SimpleNamespace as Bag

class Pipeline:
    def __init__(self, *functions):
        self.passes = [Bag(name=each.__name__, run=as_pass(each)) for each in functions]

    def run(self, text):
        program = Bag(to_text=lambda: text)
        for each in self.passes:
            program = each.run(program).program

def as_pass(function):
    def run(program):
        text = function(program.to_text())
        return Bag(program=Bag(to_text=lambda: text), stats=Bag(), diagnostics=())
    return run
"""
COMPILE = "from fhelium.compile import Pipeline\nPipeline(str.upper, str.strip).run('a = 1')\n"


@pytest.fixture
def start(tmp_path):
    (tmp_path / "fhelium").mkdir()
    (tmp_path / "fhelium/compile.py").write_text(COMPILER)

    def start_process(source, *words, **variables):
        (tmp_path / "script.py").write_text(source)
        inherited = {name: value for name, value in os.environ.items() if "TILELANG" not in name}
        return subprocess.Popen(
            [sys.executable, "-m", "ir_trace_widget", "run", *(words or ["script.py"])],
            cwd=tmp_path,
            env=inherited | {"PYTHONPATH": str(ROOT)} | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    return start_process


@pytest.fixture
def run(start):
    def run_process(*arguments, **variables):
        process = start(*arguments, **variables)
        return (*process.communicate(timeout=60), process.returncode)

    return run_process


def outcomes(page):
    return [(step.name, step.status) for step in irt.load(page).steps]


def test_a_script_runs_as_under_python_with_real_xdsl(run, tmp_path):
    source = """
import os, sys
from tests.capturing.xdsl_programs import compile_module
os.chdir("fhelium")
print(__name__, sys.argv[1:], os.path.samefile(sys.path[0], ".."))
compile_module()
sys.exit(7)
"""
    out, err, code = run(source, "script.py", "-o", "--", "--help")
    assert (out, code) == ("__main__ ['-o', '--', '--help'] True\n", 7)
    assert err == "ir-trace: wrote ir_trace.html (script.py: 3 steps, 2 changed)\n"
    assert [name for name, _ in outcomes(tmp_path / "ir_trace.html")] == [
        "cse",
        "canonicalize",
        "dce",
    ]


@pytest.mark.parametrize(
    ("values", "mode"),
    [
        (["0", "false", "No", "OFF", "", " "], None),
        (["terminal", "1", "true", "yes", "On", "anything"], "terminal"),
        (["html", " HTML "], "html"),
        (["both"], "both"),
    ],
)
def test_the_values_of_tilelangs_variable(values, mode, monkeypatch):
    for value in values:
        monkeypatch.setenv("TILELANG_PASS_DIFF", value)
        assert chosen_mode(Namespace(mode=None, output=None)) == mode
        assert chosen_mode(Namespace(mode="html", output=None)) == "html"
        assert chosen_mode(Namespace(mode=None, output="page.html")) in ("html", "both")


@pytest.mark.parametrize(
    ("variables", "prints", "folder"),
    [
        ({"TILELANG_PASS_DIFF": "off"}, False, None),
        ({"TILELANG_PASS_DIFF": "1"}, True, None),
        ({"TILELANG_PASS_DIFF": "html"}, False, "tmp/pass_diff_output"),
        ({"TILELANG_PASS_DIFF": "both", "TILELANG_PASS_DIFF_OUTPUT": "a/b"}, True, "a/b"),
    ],
)
def test_tilelangs_variables_choose_the_reports(variables, prints, folder, run, tmp_path):
    out, _, code = run(COMPILE, **variables)
    assert code == 0
    assert out.count("=== 1 upper: +1 -1\n") == out.count("-a = 1\n+A = 1\n") == prints
    pages = " ".join(page.relative_to(tmp_path).as_posix() for page in tmp_path.rglob("*.html"))
    assert re.fullmatch(rf"{folder}/pass_diff_\d{{8}}_\d{{6}}\.html" if folder else "", pages)


def test_a_failure_gives_pythons_traceback_and_a_page(run, tmp_path):
    _, err, code = run(COMPILE.replace("str.strip", "int"), "-o", "new/page.html", "-m", "script")
    assert code == 1
    assert re.match(r'Traceback .*\n  File ".*script.py", line 2', err)
    assert outcomes(tmp_path / "new/page.html") == [("upper", "ok"), ("int", "failed")]


@pytest.mark.parametrize(
    ("stop", "code", "status"), [(signal.SIGKILL, -9, "ok"), (signal.SIGINT, 130, "failed")]
)
def test_a_process_stopped_in_a_pass_leaves_a_page(stop, code, status, start, tmp_path):
    hang = """
import signal, time
signal.signal(signal.SIGINT, signal.default_int_handler)
def hang(text): time.sleep(60)
"""
    process = start(hang + COMPILE.replace("str.strip", "hang"))
    page, deadline = tmp_path / "ir_trace.html", time.monotonic() + 50
    while time.monotonic() < deadline and not (page.exists() and len(outcomes(page)) == 2):
        time.sleep(0.05)
    process.send_signal(stop)
    process.communicate()
    assert process.returncode == code
    assert outcomes(page) == [("upper", "ok"), ("hang", status)]
    assert irt.load(page).step("hang").before.text == "A = 1\n"
    assert bool(irt.load(page).notes) == (stop == signal.SIGKILL)


def test_a_crash_with_no_time_to_spare_leaves_most_of_the_passes(run, tmp_path):
    crash = "import os\ndef crash(text): os._exit(9)\n"
    assert run(crash + COMPILE.replace("str.strip", "crash"))[2] == 9
    assert irt.load(tmp_path / "ir_trace.html").step("crash").before.text == "A = 1\n"
    assert run(crash + COMPILE.replace("str.strip", "*[str.swapcase] * 99, crash"))[2] == 9
    assert len(outcomes(tmp_path / "ir_trace.html")) > 80


def test_threads_that_outlive_the_script_are_waited_for_and_forks_write_no_page(run, tmp_path):
    source = """
import os, sys, threading
from fhelium.compile import Pipeline
if not os.fork():
    Pipeline(str.lower).run("A")
    sys.exit()
os.wait()
def late():
    threading.main_thread().join()
    Pipeline(str.upper).run("a")
threading.Thread(target=late).start()
"""
    out, err, code = run(source, "--mode", "both", "script.py")
    assert (code, err.count("wrote"), out.count("===")) == (0, 1, 2)
    assert outcomes(tmp_path / "ir_trace.html") == [("upper", "ok"), ("lower", "ok")]


WORKERS = """
import multiprocessing, os, subprocess, sys
from concurrent.futures import ProcessPoolExecutor
from fhelium.compile import Pipeline
def build(text):
    Pipeline(str.upper, str.swapcase).run(text)
def nested(text):
    subprocess.run([sys.executable, "-c", f"import script; script.build({text!r})"], check=True)
if __name__ == "__main__":
    build("own")
    context = multiprocessing.get_context(sys.argv[1])
    with context.Pool(1) as pool:
        pool.map(build, ["pooled"])
    with ProcessPoolExecutor(1, context) as pool:
        pool.submit(nested, "grandchild").result()
    context.Process(target=build, args=["never joined"]).start()
"""


@pytest.mark.parametrize("method", ["fork", "spawn", "forkserver"])
def test_child_processes_are_recorded_each_as_a_program(method, run, tmp_path):
    # A fork server's socket lies there, and pytest's folders are too long a path for one.
    with tempfile.TemporaryDirectory() as folder:
        out, err, code = run(WORKERS, "script.py", method, TMPDIR=folder)
        assert list(Path(folder).glob("ir-trace*")) == []
    assert (out, code) == ("", 0)
    assert err == "ir-trace: wrote ir_trace.html (script.py: 8 steps, 8 changed)\n"
    trace = irt.load(tmp_path / "ir_trace.html")
    assert trace.programs == ["process 1", "process 2", "process 3"]
    assert [(step.phase, step.after.text) for step in trace.steps[::2]] == [
        ("", "OWN\n"),
        ("process 1", "POOLED\n"),
        ("process 2", "GRANDCHILD\n"),
        ("process 3", "NEVER JOINED\n"),
    ]
    assert {event.step.number for event in trace.history(4, line=1)} <= {3, 4}


def test_a_child_keeps_its_output_and_its_sitecustomize_and_may_crash(run, tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/sitecustomize.py").write_text("MARK = 'theirs'")
    child = "import os, sitecustomize\nprint(sitecustomize.MARK, flush=True)\n"
    child += "def crash(text): os._exit(9)\n" + COMPILE.replace("str.strip", "crash")
    (tmp_path / "child.py").write_text(child)
    source = """
import subprocess, sys
done = subprocess.run([sys.executable, "child.py"], capture_output=True)
print(done.returncode, done.stdout, done.stderr)
"""
    paths = os.pathsep.join([str(ROOT), str(tmp_path / "site")])
    out, _, code = run(source, "--mode", "both", "script.py", PYTHONPATH=paths)
    assert (code, out.splitlines()[:2]) == (
        0,
        ["9 b'theirs\\n' b''", "=== process 1: 1 upper: +1 -1"],
    )
    crashed = irt.load(tmp_path / "ir_trace.html").step("crash")
    assert (crashed.before.text, crashed.notes) == ("A = 1\n", ("This pass was still running.",))


def test_a_child_whose_python_lacks_us_runs_and_is_warned_of(run):
    source = """
import os, subprocess, sys, venv
venv.create("bare", symlinks=True)
os.environ["PYTHONPATH"] = os.environ["PYTHONPATH"].split(os.pathsep)[0]
subprocess.run(["bare/bin/python", "-c", "print('ran')"], check=True)
"""
    out, err, code = run(source)
    assert (out, code) == ("ran\n", 0)
    assert re.search(r"child process could not be recorded. .*bare/bin/python: No module", err)


def test_a_script_with_no_passes_is_told_why(run):
    _, err, code = run("")
    assert code == 0
    assert err.startswith("ir-trace: warning: No pass was captured. None of ")


@pytest.mark.parametrize(
    ("words", "message", "expected"),
    [
        (["absent.py"], "script does not exist: absent.py", 1),
        (["-o", "script.py", "script.py"], "is the input", 1),
        (["-o", "script.py/page.html", "script.py"], "cannot create", 1),
        (["--mode", "terminal", "-o", "page.html", "script.py"], "writes no page", 2),
    ],
)
def test_bad_arguments_are_refused_before_the_script_runs(words, message, expected, run):
    out, err, code = run("print('ran')", *words)
    assert (out, code) == ("", expected)
    assert message in err
