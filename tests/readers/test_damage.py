"""Most damaged samples still open, and the others raise nothing but TraceError."""

import gzip
import io
import lzma
import tarfile
from contextlib import suppress
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ir_trace_widget.model.errors import TraceError
from ir_trace_widget.parser import Parser
from ir_trace_widget.readers.archives import unpack
from ir_trace_widget.readers.loading import read_entries
from tests.reading import SAMPLES, files_in, mlir_log, read_data, read_folder, read_log, zipped

PIECES = [
    b"",
    b"\n",
    b"{",
    b"}",
    b"{\n",
    b"\n}\n",
    b"(",
    b'"',
    b"%",
    b"@",
    b"#",
    b"\0",
    b"\xff",
    b" ",
]
FILES = sorted(path.name for path in (SAMPLES / "mlir").iterdir() if path.is_file())
FOLDERS = ["mlir/tree", "mlir/tree-local", "pypto", "tilelang", "tvm", "fhelium"]


@st.composite
def damaged(draw, data):
    random = Random(draw(st.integers(0, 2**32)))
    for _ in range(random.randint(1, 4)):
        start, other = random.randint(0, len(data)), random.randint(0, len(data))
        if random.random() < 0.5:
            start, other = data.rfind(b"\n", 0, start) + 1, data.rfind(b"\n", 0, other) + 1
        piece = random.choice([*PIECES, *[data[other : other + random.randint(1, 400)]] * 5])
        length = random.choice([0, 0, 1, 1, 10, 60, 400, len(data)])
        data = data[:start] + piece + data[start + length :]
    return data


def check(trace):
    parser = Parser()
    assert len({step.number for step in trace.steps}) == len(trace.steps) > 0
    for step in trace.steps:
        assert not step.missing or not getattr(step, step.missing).lines
        for snapshot in (step.before, step.after):
            module = parser.module(snapshot)
            assert tuple(module.lines()) == snapshot.lines
            for unit in module.units:
                assert parser.statements(unit).starts[-1] == len(unit.lines)


def share_opened(read, damage):
    """Of many damaged inputs. Each is read soundly or refused."""
    outcomes = []

    @given(damage)
    def attempt(data):
        outcomes.append(False)
        with suppress(TraceError):
            check(read(data))
            outcomes[-1] = True

    attempt()
    return sum(outcomes) / len(outcomes)


@pytest.mark.parametrize("name", FILES)
def test_files(name):
    assert share_opened(read_data, damaged((SAMPLES / "mlir" / name).read_bytes())) > 0.6


@st.composite
def damaged_folder(draw, name):
    files = files_in(SAMPLES / name)
    victim = draw(st.sampled_from(sorted(files)))
    files[victim] = draw(damaged(files[victim]))
    for lost in draw(st.sets(st.sampled_from(sorted(files)), max_size=1)):
        content = files.pop(lost)
        if draw(st.booleans()):
            files[draw(damaged(lost.encode())).decode(errors="replace")] = content
    return files


@pytest.mark.parametrize("name", FOLDERS)
def test_folders(name):
    # A missing snapshot is rightly refused where the files are numbered without gaps.
    assert share_opened(read_folder, damaged_folder(name)) > 0.1


@given(damaged((SAMPLES / "mlir" / "input.mlir").read_bytes()))
def test_a_logs_input(initial):
    check(read_log(mlir_log("failed"), "cell", initial=initial.decode(errors="replace")))


def tarred(files):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return stream.getvalue()


SNAPSHOTS = {"0_a.txt": b"a\n" * 50, "1_b.txt": b"b\n" * 50}
ARCHIVES = {
    "gz": gzip.compress(mlir_log("failed").encode(), mtime=0),
    "zip": zipped(SNAPSHOTS),
    "tar": tarred(SNAPSHOTS)[:3072],
    "tar.xz": lzma.compress(tarred(SNAPSHOTS)),
}


@pytest.mark.parametrize("kind", ARCHIVES)
def test_archives(kind):
    def read(data):
        return read_entries([unpack("dump", "dump", data)])

    check(read(ARCHIVES[kind]))
    assert share_opened(read, damaged(ARCHIVES[kind])) < 1
