"""Any program that can run a snapshot."""

import os
import re
import shlex
import shutil
import subprocess
import time
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from ir_trace_widget.registry import detect_language, language_named, languages
from ir_trace_widget.testing.arrays import Array
from ir_trace_widget.testing.isolation import describe_exit
from ir_trace_widget.testing.operators import Buffer, outputs_of
from ir_trace_widget.testing.runners import CannotRun, Crash, Kernel, Runner
from ir_trace_widget.testing.timing import DeviceTime

_PLACEHOLDER = re.compile(r"\{(\w+)\}")


class CommandRunner(Runner):
    """Runs a command, with no shell. `{ir}` in it is the snapshot's file, else it is piped in.

    `{x}` is a file of buffer `x`'s raw bytes, which is read back if `x` is an output. With no
    such output, what the command prints is judged: as numbers if it is, or as `parse` reads it.
    An exit status in `skip_codes` means that the snapshot cannot run; any other but 0, a crash.
    With a `language`, snapshots in the pipeline's other languages are skipped.
    """

    def __init__(
        self,
        command: str | Iterable[str | os.PathLike[str]],
        *,
        parse: Callable[[str], Any] | None = None,
        skip_codes: Collection[int] = (125,),
        language: str | None = None,
    ) -> None:
        readable = tuple(name for name, each in languages().items() if each.is_input)
        self.languages = (language_named(language).name,) if language else readable
        words = shlex.split(command) if isinstance(command, str) else map(str, command)
        self._words, self._parse, self._skip_codes = list(words), parse, skip_codes
        if not self._words or not shutil.which(self._words[0]):
            raise ValueError(f"there is no program to run in {command!r}; is it on the PATH?")

    def load(self, text: str, buffers: Sequence[Buffer], arrays: Sequence[Array]) -> Kernel:
        return partial(self._run, text, dict(zip(buffers, arrays, strict=True)))

    def _run(self, text: str, arrays: dict[Buffer, Array]) -> tuple[Any, DeviceTime]:
        mentioned = set(_PLACEHOLDER.findall(" ".join(self._words)))
        passed = [buffer for buffer in arrays if buffer.name in mentioned]
        suffix = next(iter(language_named(detect_language(text)).suffixes), ".txt")
        with TemporaryDirectory() as folder:
            files = {buffer.name: Path(folder, f"{buffer.name}.bin") for buffer in passed}
            for buffer in passed:
                files[buffer.name].write_bytes(arrays[buffer].tobytes())
            files["ir"] = Path(folder, f"snapshot{suffix}")
            files["ir"].write_bytes(text.encode())
            words = [
                _PLACEHOLDER.sub(lambda found: str(files.get(found[1], found[0])), word)
                for word in self._words
            ]
            piped = b"" if "ir" in mentioned else text.encode()
            started = time.perf_counter()
            done = subprocess.run(words, input=piped, capture_output=True)
            elapsed = DeviceTime(time.perf_counter() - started)
            if done.returncode:
                errors = done.stderr.decode(errors="replace").replace(folder + os.sep, "")
                failure = CannotRun if done.returncode in self._skip_codes else Crash
                raise failure(f"{describe_exit(done.returncode)}\n{errors}")
            written = {each.name: _read(files[each.name], each) for each in outputs_of(passed)}
        printed = done.stdout.decode(errors="replace")
        if self._parse:
            return self._parse(printed), elapsed
        return written or {"stdout": _numbers_or_text(printed)}, elapsed

    def __repr__(self) -> str:
        words = [Path(self._words[0]).name, *self._words[1:]]
        return f"CommandRunner({' '.join(words)!r:.80})"


def _read(file: Path, buffer: Buffer) -> Array:
    data = file.read_bytes()
    values = np.frombuffer(data, buffer.dtype, len(data) // buffer.dtype.itemsize)
    return values.reshape(buffer.shape) if values.size == np.prod(buffer.shape) else values


def _numbers_or_text(printed: str) -> Array | str:
    words = printed.replace(",", " ").split()
    try:
        return np.array([int(word) for word in words], np.int64) if words else printed
    except (ValueError, OverflowError):
        pass
    try:
        return np.array([float(word) for word in words])
    except ValueError:
        return printed
