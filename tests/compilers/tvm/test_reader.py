import pytest

from ir_trace_widget.model.errors import TraceError
from tests.corpus import corpus
from tests.reading import SAMPLES, files_in, read, read_folder

FILES = files_in(SAMPLES / "tvm")


def module(*functions, body="pass"):
    return "@I.ir_module\nclass Module:\n" + "".join(
        f"    def {name}():\n        {body}\n" for name in functions
    )


def test_every_file_is_a_pass_and_the_first_has_no_input():
    steps = read(SAMPLES / "tvm").steps
    assert [f"{step.number:03}_{step.name}.py" for step in steps] == list(FILES)
    assert [step.missing for step in steps] == ["before", None, None, None, None]
    assert steps[4].before == steps[3].after != steps[4].after


def test_host_and_device_are_each_followed_from_the_split():
    texts = [
        ("Split", module("host", "kernel")),
        ("tirx.Filter", module("host")),
        ("tirx.Filter", module("kernel")),
        ("LowerHost", module("host", body="1")),
        ("LowerHostMore", module("host", body="2")),
        ("LowerDevice", module("kernel", body="1")),
    ]
    files = {f"{number:03}_{name}.py": text for number, (name, text) in enumerate(texts)}
    steps = read_folder(files).steps
    assert [step.before.text for step in steps[1:]] == [texts[at][1] for at in (0, 0, 1, 3, 2)]
    assert [step.number for step in steps if "inferred" in str(step.notes)] == [2, 3, 5]


def test_a_gap_is_warned_of_and_a_duplicate_refused():
    steps = read_folder({name: FILES[name] for name in FILES if name[2] != "2"}).steps
    assert "002_*.py is missing" in steps[2].warnings[0]
    with pytest.raises(TraceError, match=r"001_Old.py has the number of DispatchSampling"):
        read_folder(FILES | {"001_Old.py": ""})


def test_the_real_dump():
    folder = corpus("tvm/mlp_dumpir")
    steps = read(folder).steps
    assert [f"{s.number:03}_{s.name}.py" for s in steps] == sorted(p.name for p in folder.iterdir())
    assert (steps[75].before, steps[76].before) == (steps[73].after, steps[74].after)
