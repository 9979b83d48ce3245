"""IREE compiles in a process of its own. A second one prints the passes, to spare the first."""

import os
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

from ir_trace_widget.compilers.iree import FLAGS
from ir_trace_widget.compilers.iree.reader import NESTING_INFERRED, read_log
from ir_trace_widget.plugin import (
    SOURCES,
    compiled,
    flag_name,
    guarded,
    is_recording,
    take_option,
    text_entry,
    with_flags,
    wrap_method,
)

_LARGEST_CONSTANT = 256
_PRINTING = (
    *FLAGS,
    "--mlir-print-debuginfo",
    f"--mlir-elide-elementsattrs-if-larger={_LARGEST_CONSTANT}",
    f"--mlir-elide-resource-strings-if-larger={_LARGEST_CONSTANT}",
)
_ELIDED = f"Constants of over {_LARGEST_CONSTANT} elements are left out, and so are their changes."


def install(core: ModuleType, undo: ExitStack) -> None:
    wrap_method(undo, core, "invoke_immediate", _invoke)


def _invoke(original: Callable[..., Any], command: Sequence[str], **keywords: Any) -> Any:
    if any(flag_name(word) == "iree-input-type" for word in command) and is_recording():
        # Ours goes first, so that any file which both write is the caller's in the end.
        guarded(partial(_trace, command, keywords.get("immediate_input")))
    return original(command, **keywords)


def _trace(command: Sequence[str], given: bytes | None) -> None:
    words = take_option(take_option(command, "o")[1], "mlir-print-ir-tree-dir")[1]
    words = [word for word in words if not flag_name(word).startswith("mlir-print-ir-")]
    with tempfile.TemporaryFile() as log:
        subprocess.run(
            [*with_flags(words, _PRINTING), f"-o={os.devnull}"],
            input=given or b"",
            stdout=subprocess.DEVNULL,
            stderr=log,
            check=False,
        )
        log.seek(0)
        entry = text_entry("IREE's dump", log.read().decode(errors="backslashreplace"))
    # What does not parse reaches no pass, and the caller gets that error.
    if " IR Dump " not in entry.log:
        return
    record = read_log(entry)
    name, data = ("<stdin>", given) if given else (command[1], Path(command[1]).read_bytes())
    is_source = f'loc("{name}":' in entry.head and not data.startswith(b"ML\xefR")
    sources = {SOURCES: {name: data.decode(errors="backslashreplace")}} if is_source else {}
    notes = (NESTING_INFERRED, _ELIDED) if "__elided__" in entry.log else (NESTING_INFERRED,)
    compiled(replace(record, notes=notes, attachments=sources))
