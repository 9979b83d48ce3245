"""The text of source files. A name from a dump is only ever compared, and never opened."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple, TypeVar

from ir_trace_widget.model.errors import TraceError
from ir_trace_widget.model.snapshot import split_lines
from ir_trace_widget.readers.decoding import decode
from ir_trace_widget.support.files import PathLike
from ir_trace_widget.support.paths import full_names, is_library, parts_of, shared_end

MAX_BYTES = 4_000_000
Key = TypeVar("Key")


class Found(NamedTuple):
    texts: dict[str, str]
    """By the name in the dump."""
    warnings: list[str]


def allowed_paths(sources: PathLike | Iterable[PathLike]) -> list[Path]:
    given = [sources] if isinstance(sources, (str, os.PathLike)) else sources
    if isinstance(given, bytes) or not isinstance(given, Iterable):
        raise TypeError(f"sources is a folder or a list of folders, got {type(sources).__name__}")
    paths = [Path(each).expanduser() for each in given]
    for path in paths:
        if not path.exists():
            raise TraceError(f"{path}: there is no such folder of sources")
    return paths


def read_sources(last_lines: Mapping[str, int], roots: list[Path]) -> Found:
    """`last_lines` has the files that a dump names, each with the last line that it does."""
    full = full_names(last_lines)
    names = {name: parts_of(name) for name in sorted(set(full.values()))}
    by_name = defaultdict(list)
    for file in _files(roots, {parts[-1] for parts in names.values() if parts}):
        by_name[file.path.name].append(file)
    found = Found({}, [])
    claims: dict[Path, dict[str, tuple[int, bool]]] = defaultdict(dict)
    for name, parts in names.items():
        fits = {each.real: _fit(name, parts, each) for each in by_name[parts[-1] if parts else ""]}
        best = _best(fits)
        if len(best) > 1:
            found.warnings.append(
                f"{len(best)} files among the sources could be {name}; name the right one's folder."
            )
        elif best:
            claims[best[0]][name] = fits[best[0]]
    for path, rivals in claims.items():
        name, *others = _best(rivals)
        needed = max(line for at, line in last_lines.items() if full[at] == name)
        try:
            if others:
                raise TraceError(f"it could as well be {others[0]}")
            found.texts[name] = _text(path, needed)
        except (TraceError, OSError) as error:
            reason = getattr(error, "strerror", error)
            found.warnings.append(f"The source of {name} is left out: {reason}.")
    return found


class _File(NamedTuple):
    path: Path
    depth: int
    """How many of its path's parts lie below the folder that was given."""
    real: Path


def _files(roots: list[Path], names: set[str]) -> Iterator[_File]:
    """Hidden files are left out, and links unless they lead to a file that is allowed itself."""
    roots = [root.resolve() for root in roots]
    for root in roots:
        if root.is_file() and root.name in names:
            yield _File(root, 1, root)
        for folder, below, files in os.walk(root):
            below[:] = sorted(name for name in below if not name.startswith("."))
            for path in (Path(folder, name) for name in sorted(names.intersection(files))):
                real = Path(os.path.realpath(path))
                if any(_is_inside(real, each) for each in roots) and real.is_file():
                    yield _File(path, len(path.relative_to(root).parts), real)


def _is_inside(path: Path, root: Path) -> bool:
    return path.is_relative_to(root) and not any(
        part.startswith(".") for part in path.relative_to(root).parts
    )


def _fit(name: str, parts: list[str], file: _File) -> tuple[int, bool]:
    """How many parts agree, and whether those are all below the folder. 0 is no fit."""
    shared = shared_end(parts, file.path.parts)
    is_whole = shared == len(parts) - parts.count("..")
    if is_library(name) != is_library(str(file.path)) and shared < 2:
        return 0, False
    # A file name alone will do only where no folder speaks against it.
    return (
        (shared, shared >= file.depth) if shared > 1 or is_whole or file.depth == 1 else (0, False)
    )


def _best(fits: Mapping[Key, tuple[int, bool]]) -> list[Key]:
    best = max(fits.values(), default=(0, False))
    return [key for key, fit in fits.items() if fit == best and fit[0]]


def _text(path: Path, needed: int) -> str:
    if path.stat().st_size > MAX_BYTES:
        raise TraceError(f"it is larger than {MAX_BYTES:,} bytes")
    text = decode(path.read_bytes(), path.name, strict=False)
    if "\0" in text:
        raise TraceError("it is not text")
    if (count := len(split_lines(text))) < needed:
        raise TraceError(f"the dump names line {needed}, and the file found ends at line {count}")
    return text
