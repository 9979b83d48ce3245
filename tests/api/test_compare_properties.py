"""Change any one real thing anywhere in one of two equal logs, and they diverge."""

import lzma
import random
import re
import tarfile

import pytest

import ir_trace_widget as irt
from ir_trace_widget.api.trace import trace_of
from ir_trace_widget.store import Store
from tests.corpus import SAMPLES
from tests.reading import files_in, read_data, read_folder

QUICK = """llvm/odd-names-loops.log llvm/llvm14.log llvm/filtered-invalidated.log llvm/machine.log
    llvm/llvm14-legacy.log.xz mlir/after-threaded.log mlir/before.log mlir/both-generic.log
    mlir/after-change-timing.log mlir/module-scope.log mlir/namesakes.log mlir/nested.log mlir/tree
    pypto tvm fhelium tilelang/pipeline_cuda gcc/relu.tar.xz numba/a.tar.xz xla/mlp.tar.xz
    torch/a.tar.xz"""
SLOW = """llvm/after.log.xz llvm/before.log.xz llvm/both.log.xz llvm/changed.log.xz
    llvm/module-scope.log.xz iree/dense.tar.xz"""
# Comments and debug information, in any of these languages.
REMARK = re.compile(r"\bloc\(|; |;;|//|# |metadata=|!DI|#dbg|DBG_|debug-|^\d+ [{\"]")
NUMBER = re.compile(r"(?<=[ (\[,<=])\d+(?=[ ,)\];>]|$)")
OPERATION = re.compile(r"(?<=[ .\"])(?:add|mul)(?=[fi]?[ (\".])")


def files_of(path):
    if path.is_dir():
        return files_in(path)
    if path.name.endswith(".tar.xz"):
        with tarfile.open(path) as archive:
            # What a hook observed lies beside PyTorch's dump, and is no part of it.
            files = [at for at in archive if at.isfile() and "/observed/" not in at.name]
            return {at.name: archive.extractfile(at).read() for at in files}
    return {"": lzma.decompress(path.read_bytes()) if path.suffix == ".xz" else path.read_bytes()}


def load(files):
    return trace_of(Store(read_data(files[""]) if "" in files else read_folder(files)))


def edits(line):
    """Another number, or another operation."""
    code = REMARK.split(line)[0]
    return [
        line[: found.start()] + new(found[0]) + line[found.end() :]
        for pattern, new in ((NUMBER, lambda old: str(int(old) + 7)), (OPERATION, lambda _: "sub"))
        for found in pattern.finditer(code)
    ]


@pytest.mark.parametrize(
    ("name", "count"),
    [(name, 8) for name in QUICK.split()]
    + [pytest.param(name, 40, marks=pytest.mark.extended) for name in SLOW.split()],
)
def test_one_edit_anywhere_is_a_divergence(name, count):
    files = files_of(SAMPLES / name)
    trace, chance = load(files), random.Random(name)
    same = irt.compare(trace, load(files))
    assert (same.first_divergence, same.is_conclusive) == (None, True)
    code = {
        line for step in trace.steps for text in (step.before, step.after) for line in text.lines
    }
    texts = {file: data.decode(errors="replace").split("\n") for file, data in files.items()}
    choices = {line: edits(line) for line in code}
    places = [
        (file, at) for file in texts for at, line in enumerate(texts[file]) if choices.get(line)
    ]
    assert places
    for file, at in chance.sample(places, min(count, len(places))):
        lines = list(texts[file])
        lines[at] = chance.choice(choices[lines[at]])
        runs = chance.sample([trace, load(files | {file: "\n".join(lines).encode()})], 2)
        assert irt.compare(*runs).first_divergence, (file, at + 1, lines[at])
