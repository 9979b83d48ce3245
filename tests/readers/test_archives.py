import bz2
import gzip
import io
import lzma
import shutil
import tarfile

import pytest

from ir_trace_widget.model.errors import TraceError
from ir_trace_widget.readers.archives import unpack
from ir_trace_widget.readers.loading import read_entries
from ir_trace_widget.support import limits
from tests.reading import SAMPLES, files_in, mlir_log, read, read_data, zipped

LOG = mlir_log("both").encode()


def read_packed(data):
    return read_entries([unpack("dump.log.gz", "packed", data)])


@pytest.mark.parametrize(
    "pack", [gzip.compress, lzma.compress, bz2.compress, lambda data: zipped({"a/dump.log": data})]
)
def test_a_compressed_log_opens_directly(pack):
    assert read_packed(pack(LOG)).steps == read_data(LOG).steps


@pytest.mark.parametrize("kind", ["zip", "tar", "gztar", "xztar", "bztar"])
@pytest.mark.parametrize("sample", ["pypto", "mlir/tree", "tilelang"])
def test_an_archived_folder_opens_without_touching_the_disk(tmp_path, kind, sample):
    archive = shutil.make_archive(str(tmp_path / "dump"), kind, SAMPLES, sample)
    assert read(archive).steps == read(SAMPLES / sample).steps
    assert len(list(tmp_path.iterdir())) == 1


def test_what_macos_and_windows_put_in_archives():
    files = {f"dump\\{name}": data for name, data in files_in(SAMPLES / "pypto").items()}
    assert read_packed(zipped(files | {"__MACOSX/._dump": b"\0"})) == read(SAMPLES / "pypto")


def test_hard_links_in_a_tar_are_files():
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w") as archive:
        first, second = tarfile.TarInfo("0_a.txt"), tarfile.TarInfo("1_b.txt")
        first.size, second.type, second.linkname = 2, tarfile.LNKTYPE, "0_a.txt"
        archive.addfile(first, io.BytesIO(b"x\n"))
        archive.addfile(second)
    assert read_packed(stream.getvalue()).steps[0].after.text == "x\n"


def test_a_compressed_log_that_is_cut_off_gives_what_it_has():
    packed = gzip.compress(LOG)
    trace = read_packed(packed[: len(packed) * 2 // 3])
    assert trace.warnings == ("packed is cut off; what comes before the cut was read.",)
    assert trace.steps[0] == read_data(LOG).steps[0]


def test_a_damaged_archive_says_so():
    with pytest.raises(TraceError, match=r"cannot unpack packed: .*pack it again"):
        read_packed(zipped({"dump.log": LOG})[:-30])


def test_archives_nest_only_so_deep():
    assert read_packed(zipped({"dump.log.gz": gzip.compress(LOG)})).steps
    with pytest.raises(TraceError, match="archives nest more than the limit of 2"):
        read_packed(gzip.compress(gzip.compress(gzip.compress(LOG))))


@pytest.mark.parametrize(
    ("limit", "data", "message"),
    [
        ("MAX_TOTAL_BYTES", gzip.compress(LOG), "limit of 100 bytes"),
        ("MAX_TOTAL_BYTES", zipped({"a": b"x" * 60, "b": b"x" * 60}), "limit of 100 bytes"),
        ("MAX_FILE_LINES", gzip.compress(b"\n" * 101), "limit of 100 lines"),
        ("MAX_LINE_CHARACTERS", gzip.compress(b"a\n" + b"x" * 500), "packed:2: the line is longer"),
        ("MAX_ARCHIVE_MEMBERS", zipped({str(n): b"" for n in range(101)}), "limit of 100 entries"),
        ("MAX_FOLDER_DEPTH", zipped({"a/" * 101 + "b": b""}), "limit of 100 folders deep"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_limits_are_applied_while_unpacking(monkeypatch, limit, data, message):
    monkeypatch.setattr(limits, limit, 100)
    with pytest.raises(TraceError, match=message):
        read_packed(data)
