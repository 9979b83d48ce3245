"""A snapshot that is a whole file remembers what reading took off it."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ir_trace_widget as irt
from ir_trace_widget.model.snapshot import SnapshotPool, with_line_feeds
from tests.file_dumps import FOLDERS, SAVINGS, files_of
from tests.reading import read_folder

PIECES = ["a = 1", "é", " ", "\t", "\n", "\r\n", "\r", "\ufeff", "\x1b[0m"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)
# These hold lines from a second file too.
JOINED = {"buffer-assignment", "MIR (optimized)", "LIR"}


@settings(derandomize=True)
@given(TEXTS, st.sampled_from([str, str.strip, lambda text: text.replace(" ", "")]))
def test_whatever_reading_takes_off_is_put_back(text, clean):
    pool = SnapshotPool()
    bare = pool.from_text(clean(with_line_feeds(text)), "plain")
    assert (pool.framed(bare, text).verbatim, pool.framed(bare, text)) == (text, bare)


@pytest.mark.parametrize("folder", FOLDERS)
def test_each_after_is_its_file_and_reads_like_a_clean_one(folder):
    clean = read_folder(files_of(folder)).steps
    for saving in SAVINGS:
        files = files_of(folder, saving)
        steps = read_folder(files).steps
        assert steps == clean
        whole = [step for step in steps if step.after.lines and step.name not in JOINED]
        assert whole
        assert [at.name for at in whole if at.after.verbatim.encode() not in files.values()] == []


@pytest.mark.parametrize("folder", ["llvm/dump-directory", "mlir/tree-dir"])
def test_a_pass_that_changes_nothing_keeps_its_own_banner(folder):
    steps = read_folder(files_of(folder)).steps
    assert any(step.before == step.after for step in steps)
    assert [step for step in steps if step.name not in step.after.framing.head] == []


def test_a_page_loaded_and_saved_again_keeps_every_file(tmp_path):
    texts = ["a = 1\n", "a = 1\r\n", "\ufeffa = 1", "a = 1\r\nb = 2 \n\n", "a = 1\rb = 3\r"]
    paths = [tmp_path / f"{at}.py" for at in range(len(texts) + 1)]
    for path, text in zip(paths, texts, strict=False):
        path.write_bytes(text.encode())
    paths[-1].write_bytes("\ufeffa = 4\r\n".encode("utf-16-le"))
    first = irt.load(*paths).save(tmp_path / "first.html")
    steps = irt.load(irt.load(first).save(tmp_path / "second.html")).steps
    copies = [steps[0].before.verbatim, *(step.after.verbatim for step in steps)]
    assert copies == [*texts, "\ufeffa = 4\r\n"]
    assert [step.changed for step in steps] == [False, False, True, True, True]
