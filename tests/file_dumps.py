"""Dumps whose snapshots are whole files, and those files as people save them."""

import tarfile

from tests.corpus import corpus
from tests.reading import files_in

FOLDERS = (
    "fhelium/poly_score",
    "llvm/dump-directory",
    "mlir/tree-dir",
    "mlir/tree-dir-local",
    "pypto/matmul",
    "rlx/mlp",
    "tilelang/gemm_failed_sm80",
    "tvm/mlp_dumpir",
    "torch:a/observed/",
    "torch:a/debug/",
    "triton:a/",
    "xla:a/",
)
# With these, the steps would come from a log.
_LOGS = ("passes.log", ".ir.txt", "pipeline_compiled.txt", "pipeline.txt")

SAVINGS = {
    "as written": lambda data: data,
    "windows": lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"),
    "mixed": lambda data: data.replace(b"\n", b"\r\n", 2),
}


def files_of(folder, saving="as written"):
    """By relative path. A name with a colon is of a folder in that compiler's archive."""
    name, _, inner = folder.partition(":")
    if inner:
        with tarfile.open(corpus(f"{name}/a.tar.xz")) as archive:
            files = {
                each.name.partition(inner)[2]: archive.extractfile(each).read()
                for each in archive
                if each.isfile() and inner in each.name
            }
    else:
        files = files_in(corpus(name))
    kept = (path for path in files if not path.endswith((*_LOGS, ".o", ".json")))
    return {path: SAVINGS[saving](files[path]) for path in kept}
