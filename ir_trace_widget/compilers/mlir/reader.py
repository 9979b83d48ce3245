"""What an MLIR tool prints around its passes: a log, or a tree of folders."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import PurePath
from typing import NamedTuple

from ir_trace_widget.compilers.mlir import FLAGS, TREE_FLAGS
from ir_trace_widget.compilers.mlir.dumps import Dump, has_banner, read_dumps, split_log
from ir_trace_widget.compilers.mlir.operations import Outline, Outliner
from ir_trace_widget.compilers.mlir.steps import build_trace
from ir_trace_widget.plugin import (
    Entry,
    SnapshotPool,
    TraceError,
    TraceRecord,
    check_folder_depth,
    check_size,
    tracked,
    with_line_feeds,
)

_LLVM_BANNER = re.compile(r"^(?:[;#] )?\*\*\* IR Dump ", re.MULTILINE)
_ALSO_LLVM = "The log holds LLVM's dumps too. Choose the reader 'llvm' to see those."


def is_log(entry: Entry) -> bool:
    return has_banner(entry.head)


def read_log(entry: Entry, initial: str | None = None) -> TraceRecord:
    """`initial` is the tool's input, which a log of afters does not hold."""
    pool, label = SnapshotPool(), entry.label
    preamble, dumps, line, warnings = read_dumps(entry, pool)
    if not any(dump.snapshot.lines for dump in dumps):
        raise TraceError(
            f"{label}:{line or 1}: no IR follows the banners; keep the whole output ({FLAGS})"
        )
    trace = build_trace(PurePath(label).name, preamble, dumps, pool, initial)
    trace = replace(trace, warnings=(*warnings, *trace.warnings))
    if any(_LLVM_BANNER.search(text) for text in [preamble, *(dump.trailer for dump in dumps)]):
        return replace(trace, notes=(_ALSO_LLVM,))
    return trace


_FILE = re.compile(r"((?:[0-9]{1,9}_)+).*\.mlir", re.DOTALL)
_FOLDER = re.compile(r"[a-z]\w*?_\w+?_.", re.DOTALL)
"""Dialect, operation and symbol."""


class _PassFile(NamedTuple):
    folders: tuple[str, ...]
    numbers: tuple[int, ...]
    """How many dumps each operation had had, from the outermost to its own."""
    file: Entry


class _Visit(NamedTuple):
    """An operation, between two passes on the operations around it."""

    folders: tuple[str, ...]
    outer_numbers: tuple[int, ...]


def _pass_files(folder: Entry, path: tuple[str, ...] = ()) -> Iterator[_PassFile]:
    check_folder_depth(len(path), folder.label)
    for file in folder.files():
        if found := _FILE.fullmatch(file.name):
            numbers = tuple(map(int, found[1].split("_")[:-1]))
            if len(numbers) >= len(path):
                yield _PassFile(path, numbers, file)
    for child in folder.folders():
        if _FOLDER.match(child.name):
            yield from _pass_files(child, (*path, child.name))


def is_tree(entry: Entry) -> bool:
    first = next((each.file for each in _pass_files(entry) if each.file.size), None)
    return first is not None and has_banner(first.head)


def read_tree(entry: Entry) -> TraceRecord:
    files = list(_pass_files(entry))
    check_size(sum(each.file.size for each in files), entry.label)
    pool = SnapshotPool()
    dumps: dict[_PassFile, list[Dump]] = {}
    for each in tracked(files, "Reading snapshots"):
        enclosing = each.folders[-2] if len(each.folders) > 1 else ""
        text = each.file.read_verbatim()
        dumps[each] = split_log(with_line_feeds(text) + "\n", pool, enclosing)[1]
        if len(dumps[each]) == 1 and (dump := dumps[each][0]).snapshot.lines:
            dumps[each] = [replace(dump, snapshot=pool.framed(dump.snapshot, text))]
    files.sort(key=partial(_order, places=_places(dumps)))
    ordered = [dump for each in files for dump in dumps[each]]
    if not any(dump.snapshot.lines for dump in ordered):
        raise TraceError(f"the files in {entry.label} hold no IR; dump it again with {TREE_FLAGS}")
    warnings = [
        f"{'/'.join((*each.folders, each.file.name))} has no banner, so it was left out."
        for each in files
        if not dumps[each]
    ]
    return replace(build_trace(entry.name, "", ordered, pool), warnings=tuple(warnings))


def _places(dumps: dict[_PassFile, list[Dump]]) -> dict[_Visit, int]:
    """Where each operation stood among its siblings, which is the order that passes took.

    That matters under module scope alone, where a file also shows the passes on earlier siblings.
    """
    outlines = Outliner().outlines
    places: dict[_Visit, int] = {}
    for file, own in dumps.items():
        visits = _visits(file)[1:]
        if visits and visits[-1] not in places and own and own[0].anchor:
            outline = outlines[own[0].snapshot]
            for visit in visits:
                names = [_folder_name(child) for child in outline.children]
                if (name := visit.folders[-1].removeprefix("builtin_")) in names:
                    places[visit] = names.index(name)
                    outline = outline.children[places[visit]]
    return places


def _folder_name(outline: Outline) -> str:
    symbol = outline.key.name if outline.key.is_symbol else "no-symbol-name"
    return re.sub(r"[/\\]", "_", f"{outline.opcode.replace('.', '_')}_{symbol}")


def _visits(file: _PassFile) -> list[_Visit]:
    """One for each number. The folders above the one that was opened are unknown."""
    folders = ("",) * (len(file.numbers) - len(file.folders)) + file.folders
    return [_Visit(folders[: depth + 1], file.numbers[:depth]) for depth in range(len(folders))]


def _order(file: _PassFile, places: dict[_Visit, int]) -> list[tuple[int, str, int]]:
    """`f/1_3_x` comes after `1_y` and before `2_z` of the folder above."""
    return [
        (places.get(visit, 0), visit.folders[-1], number)
        for visit, number in zip(_visits(file), file.numbers, strict=True)
    ]
