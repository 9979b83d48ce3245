"""IR and a pipeline in, a trace out."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ir_trace_widget.api.trace import Trace
from ir_trace_widget.model.errors import TraceError
from ir_trace_widget.model.snapshot import Snapshot, SnapshotPool
from ir_trace_widget.model.steps import StepRecord, TraceRecord
from ir_trace_widget.pipelines.base import Tool
from ir_trace_widget.pipelines.syntax import Words, split_pipeline, split_words
from ir_trace_widget.pipelines.tools import find_tool
from ir_trace_widget.readers.loading import open_entry
from ir_trace_widget.support.files import PathLike

DEFAULT_TIMEOUT = 60.0
_NO_PASS = "No pass ran, so this is the input as the tool prints it."


class Attempt(NamedTuple):
    trace: Trace
    output: str
    """The resulting program; empty if the tool failed."""
    error: str


def ir_opt(
    tool: PathLike,
    ir: object,
    args: Words = (),
    *,
    passes: str | Iterable[str] = (),
    timeout: float = DEFAULT_TIMEOUT,
) -> Trace:
    """Run `mlir-opt`, `opt`, `xdsl-opt` or a tool like them, and give the trace of its passes.

    `ir` is a text, a file's path, or an object whose `str` is IR. Name the passes in `args`, as on
    the tool's command line, or in `passes`. A pass that fails is a failed step of the trace. If
    the tool fails before its first pass, its message is raised as a `TraceError`.
    """
    found, words = find_tool(tool), split_words(args)
    if entries := pipeline_entries(passes):
        if found.take_passes(words)[0]:
            raise ValueError("both args and passes name passes; give them all in one of the two")
        words += found.pipeline_arguments(entries)
    return attempt(found, ir_text(ir), words, timeout).trace


def pipeline_entries(passes: str | Iterable[str]) -> list[str]:
    texts = [passes] if isinstance(passes, str) else list(passes)
    if not all(isinstance(text, str) for text in texts):
        raise TypeError(f"a pass is named by a text such as 'cse', got {passes!r}")
    return [entry for text in texts for entry in split_pipeline(text)]


def ir_text(ir: object) -> str:
    if ir is None or isinstance(ir, bytes):
        raise TypeError(f"expected IR as a text, a path or a module, got {type(ir).__name__}")
    if isinstance(ir, str) and "\n" not in ir and os.path.isfile(os.path.expanduser(ir)):
        ir = Path(ir)
    if isinstance(ir, os.PathLike):
        entry = open_entry(ir)
        if entry.is_folder:
            raise TraceError(f"{entry.label} is a folder; name the file that holds the IR")
        return entry.read_text()
    # A snapshot's `str` is its `repr`.
    text = ir.text if isinstance(ir, Snapshot) else str(ir)
    return text.removeprefix("\ufeff")


def attempt(tool: Tool, ir: str, arguments: Sequence[str], timeout: float) -> Attempt:
    if not timeout > 0:
        raise ValueError(f"timeout must be a positive number of seconds, got {timeout!r}")
    (record, output, message), failure = tool.run(ir, arguments, timeout)
    summary = f"{tool.name} {failure}" if failure else ""
    if not record:
        if failure:
            raise TraceError(f"{summary}\n{message}".strip())
        snapshot = SnapshotPool().from_text((output or ir).rstrip("\n"), tool.language)
        record = TraceRecord(
            tool.name, (StepRecord("input", 1, snapshot, snapshot),), (), (_NO_PASS,)
        )
    errors = [step.error for step in record.steps if step.status == "failed"]
    # An exit code adds nothing to a failed step, but a timeout or a crash does.
    is_explained = errors and failure.startswith("exited")
    warnings = [text for text in ("" if is_explained else summary, message) if text]
    record = replace(record, title=tool.name, warnings=(*record.warnings, *warnings))
    error = "\n".join(dict.fromkeys([summary, *errors[-1:]])).strip() if failure else ""
    return Attempt(Trace._of(record), output, error)
