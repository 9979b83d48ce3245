"""The corpus's dump, and those that the installed GCC makes."""

import json
import subprocess
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import ir_trace_widget as irt
from tests.corpus import SAMPLES, program
from tests.reading import files_in

EXPECTED = json.loads((SAMPLES / "gcc/relu.expected.json").read_text())
MEDLEY = (SAMPLES / "gcc/medley.c").read_text()


@cache
def relu():
    return irt.load(SAMPLES / "gcc/relu.tar.xz")


@cache
def dumped(*flags, source=MEDLEY, name="medley.c"):
    with TemporaryDirectory() as folder:
        Path(folder, name).write_text(source)
        Path(folder, "dump").mkdir()
        command = [program("gcc"), "-c", name, "-dumpdir", "dump/", "-dumpbase", name, *flags]
        subprocess.run(command, cwd=folder, check=True)
        return files_in(Path(folder, "dump"))
