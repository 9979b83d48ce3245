"""Which files a page may carry."""

import random

import pytest

import ir_trace_widget as irt
from ir_trace_widget.cli.main import main
from tests.source.programs import KERNELS, located


@pytest.fixture
def load(tmp_path):
    """Writes files that hold their own paths, and loads a dump that names some."""

    def load(names, files, sources="src", line=1):
        (tmp_path / "src").mkdir(exist_ok=True)
        for file in files:
            (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / file).write_text(file)
        dump = tmp_path / "dump.mlir"
        dump.write_text(located(*(f"{name}:{line}" for name in names)))
        return irt.load(dump, sources=sources and tmp_path / sources)

    return load


def texts(trace):
    return trace._store.record.attachments.get("sources", {})


@pytest.mark.parametrize(
    ("name", "files", "found"),
    [
        ("/ci/build/model.py", ["src/model.py"], "src/model.py"),
        ("/ci/net/ops.py", ["src/ops.py", "src/net/ops.py"], "src/net/ops.py"),
        ("/ci/net/ops.py", ["src/deep/net/ops.py", "src/deep/ops.py"], "src/deep/net/ops.py"),
        ("ops.py", ["src/deep/ops.py"], "src/deep/ops.py"),
        ("ops.py", ["src/deep/ops.py", "src/ops.py"], "src/ops.py"),
        ("../lib/a.c", ["src/lib/a.c"], "src/lib/a.c"),
        (r"C:\\work\\lib\\a.c", ["src/lib/a.c"], "src/lib/a.c"),
        ("/ci/net/ops.py", ["src/tests/ops.py"], None),
        ("/env/site-packages/jax/ops.py", ["src/ops.py"], None),
        ("ops.py", ["src/a/ops.py", "src/b/ops.py"], None),
        ("../private.txt", ["private.txt"], None),
        ("/x/.env", ["src/.env"], None),
        (".git/config", ["src/.git/config"], None),
    ],
)
def test_a_file_is_matched_by_the_end_of_its_path(load, name, files, found):
    trace = load([name], files)
    assert list(texts(trace).values()) == [found] * bool(found)
    assert bool(trace.warnings) == (not found)


def test_a_path_that_exists_is_not_opened_for_that(load, tmp_path):
    names = [tmp_path / "private.txt", tmp_path / "src/../private.txt"]
    assert texts(load(names, ["private.txt"])) == {}
    assert texts(load(names, ["private.txt"], sources=())) == {}


def test_links_do_not_lead_out(load, tmp_path):
    load([], ["away/b.py", "away/private.txt", "src/real.py", "src/.env"])
    links = {"a.py": "away/private.txt", "lib": "away", "c.py": "src/real.py", "d.py": "src/.env"}
    for name, target in links.items():
        (tmp_path / "src" / name).symlink_to(tmp_path / target)
    assert texts(load(["a.py", "lib/b.py", "c.py", "d.py"], [])) == {"c.py": "src/real.py"}


@pytest.mark.parametrize("seed", range(5))
def test_nothing_is_read_from_outside_the_folder(load, seed):
    generator = random.Random(seed)
    parts = ["..", ".", "src", "away", "lib", ""]
    names = {"/".join([*generator.choices(parts, k=at % 5), f"{at % 4}.py"]) for at in range(12)}
    files = [f"{folder}{at}.py" for at in range(4) for folder in ("", "away/", "away/src/")]
    found = texts(load([*sorted(names), "4.py"], [*files, "src/lib/0.py", "src/1.py", "src/4.py"]))
    assert {text.partition("/")[0] for text in found.values()} == {"src"}


def test_one_file_is_not_given_to_two_names(load):
    trace = load(["/a/util.py", "/b/util.py"], ["src/util.py"])
    assert texts(trace) == {}
    assert "it could as well be /b/util.py" in trace.warnings[0]


def test_a_file_that_is_too_short_is_another(load):
    trace = load(["a.py"], ["src/a.py"], line=7)
    assert texts(trace) == {}
    assert "names line 7, and the file found ends at line 1" in trace.warnings[0]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows(load, tmp_path, encoding):
    load([], [])
    (tmp_path / "src/a.py").write_bytes("π = 3\r\nx = π\r\n".encode(encoding))
    assert texts(load(["a.py"], [], line=2)) == {"a.py": "π = 3\nx = π\n"}


def test_a_missing_folder_is_an_error(load):
    with pytest.raises(irt.TraceError, match="nowhere: there is no such folder"):
        load(["a.py"], [], sources="nowhere")


def test_a_page_keeps_the_text(tmp_path):
    page = tmp_path / "page.html"
    dump = KERNELS / "changed-remarks.log.xz"
    assert main([str(dump), "--sources", str(KERNELS), "-o", str(page)]) == 0
    assert texts(irt.load(page)) == {"/src/kernels.c": (KERNELS / "kernels.c").read_text()}
