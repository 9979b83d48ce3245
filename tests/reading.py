"""Opening dumps, for the tests of the readers."""

import io
import zipfile
from textwrap import dedent

from ir_trace_widget.compilers.llvm import reader as llvm_reader
from ir_trace_widget.compilers.mlir import reader as mlir_reader
from ir_trace_widget.parser import Parser
from ir_trace_widget.readers.entries import MemoryEntry, text_entry
from ir_trace_widget.readers.loading import open_entry, read_entries
from tests.corpus import ROOT

SAMPLES = ROOT / "tests" / "samples"


def read(*paths, reader=None):
    return read_entries([open_entry(path) for path in paths], reader)


def read_data(data, reader=None):
    """A file's content, as text or bytes."""
    data = data.encode() if isinstance(data, str) else data
    return read_entries([MemoryEntry("dump.log", "dump.log", data)], reader)


def files_in(folder):
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def read_folder(files, reader=None):
    """A folder given as relative paths and their contents."""
    folder = MemoryEntry("dump", "dump")
    for path, data in files.items():
        folder.add(path.split("/"), data.encode() if isinstance(data, str) else data)
    return read_entries([folder], reader)


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, data in files.items():
            # With an entry of our own, no clock reaches the bytes.
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return stream.getvalue()


def mlir_log(name):
    return (SAMPLES / "mlir" / f"{name}.log").read_text()


def function_texts(snapshot):
    """Each function as it would be printed alone."""
    functions = Parser().module(snapshot).functions
    return {name: dedent("\n".join(unit.resolved)) for name, unit in functions.items()}


def read_log(text, label, *, initial=None):
    """An MLIR or LLVM log in memory. `initial` is the compiler's input."""
    entry = text_entry(label, text)
    return (mlir_reader if mlir_reader.is_log(entry) else llvm_reader).read_log(entry, initial)
