"""The names that dumps give source files, which may be another machine's paths."""

import posixpath
import re
from collections.abc import Collection, Sequence

_LIBRARY = re.compile(
    r"(?:^|/)(?:(?:site|dist)-packages|lib/python3[\d.]*|\.cargo/registry|lib/(?:gcc|clang))/"
    r"|^/(?:usr/(?:local/)?include|usr/lib|rustc)/|/include/c\+\+/|^<frozen "
)


def parts_of(name: str) -> list[str]:
    return [part for part in posixpath.normpath(name.replace("\\", "/")).split("/") if part]


def is_library(name: str) -> bool:
    """Whether a file is installed, and so not the user's own."""
    return bool(_LIBRARY.search(name.replace("\\", "/")))


def shared_end(one: Sequence[str], other: Sequence[str]) -> int:
    """How many of their last parts two paths have in common."""
    pairs = zip(reversed(one), reversed(other), strict=False)
    return next((at for at, (a, b) in enumerate(pairs) if a != b), min(len(one), len(other)))


def is_same_file(name: str, other: str) -> bool:
    """Whether one path is the end of the other."""
    one, two = parts_of(name), parts_of(other)
    return 0 < shared_end(one, two) == min(len(one), len(two))


def full_names(names: Collection[str]) -> dict[str, str]:
    """One stage prints `a.c` and the next `/src/a.c`. A name that could be two stays apart."""
    found = {}
    for name in names:
        longer = sorted((at for at in names if _ends_in(at, name)), key=len, reverse=True)
        is_clear = longer and all(_ends_in(longer[0], at) for at in longer[1:])
        found[name] = longer[0] if is_clear else name
    return found


def _ends_in(name: str, end: str) -> bool:
    return name.endswith("/" + end.removeprefix("./"))
