import codecs
import shutil
from collections import Counter

import pytest

import ir_trace_widget as irt
from ir_trace_widget.model.errors import TraceError
from tests.corpus import corpus
from tests.reading import SAMPLES, files_in, read, read_folder

FILES = files_in(SAMPLES / "pypto")
SECOND = "02_after_UnrollLoops.py"


def under(folder, files):
    return {f"{folder}/{name}": data for name, data in files.items()}


def without(*names):
    return {name: data for name, data in FILES.items() if name not in names}


def test_each_file_after_the_frontend_is_a_step():
    trace = read(SAMPLES / "pypto")
    assert trace.title == "Softmax"
    assert [(step.number, step.name) for step in trace.steps[:2]] == [
        (1, "InlineFunctions"),
        (2, "UnrollLoops"),
    ]
    texts = [data.decode().rstrip("\n") + "\n" for data in FILES.values()]
    assert [step.before.text for step in trace.steps] == texts[:-1]
    assert [step.after.text for step in trace.steps] == texts[1:]


def test_the_folder_or_its_parent_as_text_or_path_with_a_tilde(tmp_path, monkeypatch):
    shutil.copytree(SAMPLES / "pypto", tmp_path / "build" / "passes_dump")
    (tmp_path / "build" / "kernels").mkdir()
    monkeypatch.setenv("HOME", str(tmp_path))
    expected = read(SAMPLES / "pypto")
    for path in (tmp_path / "build", "~/build", "~/build/passes_dump/", str(tmp_path)):
        assert read(path) == expected


@pytest.mark.parametrize(
    "save",
    [
        lambda data: codecs.BOM_UTF8 + data,
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: data.rstrip(b"\n"),
        lambda data: data.decode().encode("utf-16"),
    ],
    ids=["bom", "crlf", "no last newline", "utf-16"],
)
def test_how_a_file_was_saved_changes_nothing(save):
    assert read_folder(FILES | {SECOND: save(FILES[SECOND])}) == read_folder(FILES)


def test_stray_files_change_nothing():
    strays = ["notes.py", ".DS_Store", f"._{SECOND}", f"{SECOND}~", "__pycache__/01_x.pyc", "1.txt"]
    assert read_folder(FILES | dict.fromkeys(strays, b"\xff\0")) == read_folder(FILES)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (without("00_frontend.py"), r"dump/00_frontend.py is missing"),
        (without(SECOND), r"02_after_\*.py is missing before dump/03_after_CtrlFlowTransform.py"),
        (FILES | {"02_after_Old.py": ""}, rf"dump/{SECOND} and 02_after_Old.py have the same"),
        (FILES | {"2_after_Old.py": ""}, r"have the same number"),
        (FILES | {"00_after_Old.py": ""}, r"dump/00_after_Old.py: number 00"),
        (FILES | {"05_mine.py": ""}, r"dump/05_mine.py is numbered like a snapshot"),
        (FILES | {SECOND: b"a\nb\n\xff\n"}, rf"dump/{SECOND}:3: not valid UTF-8"),
        ({"00_frontend.py": "x = 1\n"}, r"dump has no NN_after_PassName.py"),
    ],
)
def test_a_broken_dump_names_the_file(files, message):
    with pytest.raises(TraceError, match=message):
        read_folder(files)


def test_a_log_is_its_passes_warning():
    steps = read_folder(FILES | {"02_after_UnrollLoops.log": "a.py:1: warning: <b>\r\n"}).steps
    assert [step.warnings for step in steps] == [(), ("a.py:1: warning: <b>",), (), ()]


def test_stale_files_are_warned_of_and_not_blamed_on_this_compile():
    stale = {name: FILES[name].replace(b": Softmax", b": Other") for name in list(FILES)[3:]}
    trace = read_folder(FILES | stale)
    (warning,) = trace.warnings
    assert "03_after_CtrlFlowTransform.py holds the program Other, not Softmax" in warning
    assert [(step.chain, step.missing, len(step.warnings)) for step in trace.steps[1:]] == [
        ("", None, 0),
        ("Other", "before", 1),
        ("Other", None, 1),
    ]


def test_a_snapshot_that_does_not_parse_is_kept():
    assert read_folder(FILES | {SECOND: "def f(:\n"}).steps[1].after.text == "def f(:\n"


def test_an_empty_snapshot_is_warned_of():
    assert f"{SECOND} is empty" in read_folder(FILES | {SECOND: ""}).steps[1].warnings[0]


def test_the_backends_units_are_further_phases():
    tree = files_in(SAMPLES / "mlir" / "tree")
    units = under("ptoas_passes/add", tree) | under("ptoas_passes/mul", tree)
    trace = read_folder(under("passes_dump", FILES) | units | {"ptoas_passes/sub/out.txt": ""})
    assert Counter((step.phase, step.chain, step.after.language) for step in trace.steps) == {
        ("PyPTO", "", "python"): 4,
        ("ptoas: add", "ptoas: add", "mlir"): 9,
        ("ptoas: mul", "ptoas: mul", "mlir"): 9,
    }
    assert [step.number for step in trace.steps] == list(range(1, 23))
    assert [step.number for step in trace.steps if step.missing] == [5, 14]
    assert "ptoas_passes/sub holds no MLIR dumps" in trace.warnings[0]
    assert len(read_folder(units).steps) == 18


PTO = """module {
  func.func @add(%arg0: !pto.ptr<f32>) {
    %0 = pto.alloc_tile : !pto.tile_buf<loc=vec, dtype=f32> loc("kernels/add.py":7:9)
    pto.texp ins(%0 : !pto.tile_buf<loc=vec, dtype=f32>) outs(%0 : !pto.tile_buf<loc=vec, dtype=f32>) loc("kernels/add.py":8:9)
    return
  }
}
"""  # noqa: E501


@pytest.mark.parametrize("path", ["ptoas/add.pto", "kernels/aiv/add.pto", "kernels/add.pto"])
def test_the_emitted_code_names_its_lines_of_source(path, tmp_path):
    tree = under("ptoas_passes/add", files_in(SAMPLES / "mlir" / "tree"))
    for name, data in (under("passes_dump", FILES) | tree | {path: PTO.encode()}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(data)
    trace = irt.load(tmp_path)
    assert [step.number for step in trace.steps] == list(range(1, 15))
    step = trace.step("Emit PTO")
    assert (step.number, step.phase, step.before) == (5, "ptoas: add", trace.step(4).after)
    assert trace.locations(step, 3) == [("kernels/add.py", 7, 9)]
    assert trace.lines_from(step, "add.py", 8) == [4]


@pytest.mark.parametrize("name", ["layer", "failed_overflow", "warn_forced"])
def test_real_dumps(name):
    folder = corpus(f"pypto/{name}")
    trace = read(folder)
    assert len(trace.steps) == len(list(folder.glob("*_after_*.py")))
    assert sum(bool(step.warnings) for step in trace.steps) == len(list(folder.glob("*.log")))
    assert not trace.warnings
