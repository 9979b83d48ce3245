"""IR and a pipeline in, a trace out."""

import os
import re
import shutil
import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from ir_trace_widget.api.trace import Trace, trace_of
from ir_trace_widget.model.compiler import Tool
from ir_trace_widget.model.errors import TraceError
from ir_trace_widget.model.snapshot import Snapshot, SnapshotPool
from ir_trace_widget.model.steps import StepRecord, TraceRecord
from ir_trace_widget.pipelines.process import run_process
from ir_trace_widget.pipelines.tools import (
    PROBE_SECONDS,
    Words,
    shortened,
    split_pipeline,
    split_words,
)
from ir_trace_widget.readers.loading import open_entry
from ir_trace_widget.registry import compilers
from ir_trace_widget.store import Store
from ir_trace_widget.support.files import PathLike
from ir_trace_widget.support.wording import either

DEFAULT_TIMEOUT = 60.0
_NO_PASS = "No pass ran, so this is the input as the tool prints it."


class Attempt(NamedTuple):
    trace: Trace
    output: str
    """The resulting program; empty if the tool failed."""
    error: str


class Origin(NamedTuple):
    """The command that made a trace."""

    tool: Tool
    passes: list[str]
    arguments: list[str]


# Not in the record, so that a saved page holds no path.
_origins: "WeakKeyDictionary[Store, Origin]" = WeakKeyDictionary()


def origin_of(store: Store) -> Origin | None:
    return _origins.get(store)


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
    store = Store(record)
    _origins[store] = Origin(tool, *tool.take_passes(arguments))
    return Attempt(trace_of(store), output, error)


def find_tool(tool: PathLike) -> Tool:
    """A path, or a name on PATH. Failing that, `opt` stands for the newest `opt-NN`."""
    name = os.path.expanduser(tool)
    path = shutil.which(name, path=os.pathsep.join(_folders()))
    if not path and not os.path.dirname(name):
        path = next(iter(installed_versions(name)), None)
    if not path:
        if os.path.dirname(name):
            raise TraceError(f"{name} is not a program that can be run; check its path")
        raise TraceError(f"found no {name} or {name}-NN on PATH; install it, or give its path")
    return _probed(Path(name).name, os.path.abspath(path), os.stat(path).st_mtime_ns)


def _folders() -> list[str]:
    """A kernel's PATH often lacks its own environment, where `xdsl-opt` is."""
    return [*os.get_exec_path(), os.path.dirname(sys.executable)]


def installed_versions(name: str) -> list[str]:
    """The paths of `name`, and then of each `name-NN` from the newest."""
    folders = _folders()
    versioned = re.compile(rf"{re.escape(name)}-(\d+(?:\.\d+)*)")
    versions = {
        path: tuple(map(int, found[1].split(".")))
        for folder in filter(os.path.isdir, folders)
        for path in Path(folder).glob("*-[0-9]*")
        if (found := versioned.fullmatch(path.name)) and shutil.which(path)
    }
    plain = shutil.which(name, path=os.pathsep.join(folders))
    newest = sorted(versions, key=versions.__getitem__, reverse=True)
    distinct: dict[str, str] = {}
    for each in map(str, filter(None, [plain, *newest])):
        distinct.setdefault(os.path.realpath(each), each)
    return list(distinct.values())


@lru_cache(maxsize=16)
def _probed(name: str, path: str, _modified: int) -> Tool:
    """A tool that was built again is asked again, as it may have new passes."""
    finished = run_process([path, "--help"], "", PROBE_SECONDS)
    families = [family for each in compilers() for family in each.tools]
    families.sort(key=lambda family: -len(family.sign))
    for family in families:
        if family.sign in finished.stdout:
            return family.create(name, path, finished.stdout)
    if finished.failure:
        raise TraceError(f"{path} --help {finished.failure}\n{shortened(finished.stderr)}".strip())
    raise TraceError(
        f"{path} is not a tool like {either(each.example for each in families)}: its --help lists "
        f"none of {', '.join(each.sign for each in families)}. Run it yourself, "
        "and open its dump with load"
    )
