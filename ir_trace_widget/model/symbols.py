"""Mangled C++ and Rust symbols, as people write them."""

import re
import zlib
from functools import lru_cache
from typing import NamedTuple

MANGLED = re.compile(r"(?<![\w$])(?:_{1,2}[ZR][\w$.]*[\w$]|\?[\w$?]+@[\w$?@]+)", re.ASCII)
"""js/src/ui/names.ts finds them the same way."""

# The demangler recurses, so a name of any length could overflow its stack.
_MAX_SYMBOL = 4000
_MAX_FULL = 1000
_MAX_KEPT_ARGUMENTS = 14
_NOISE = re.compile(r"\b(?:__cxx11|__1|__ndk1)::|\[abi:\w+\]|\(anonymous namespace\)::")
# An operator's name holds brackets that open nothing, and a space that ends nothing.
_TOKEN = re.compile(
    r"\boperator(?:\(\)|<=>|<<=?|>>=?|[<>]=?|->\*?| [^(<]+)|->|[<>() ]|\w+|.", re.DOTALL
)


class Spellings(NamedTuple):
    short: str
    """Without return type and long lists of arguments."""
    full: str
    tag: str
    """Tells overloads and instances apart, which may be alike when shortened."""


@lru_cache(maxsize=4096)
def demangled(symbol: str) -> Spellings | None:
    symbol = symbol.strip('"')
    if len(symbol) > _MAX_SYMBOL or not MANGLED.fullmatch(symbol):
        return None
    from pydemumble import demangle

    full: str = demangle(symbol)
    if not full:
        return None
    clipped = full if len(full) <= _MAX_FULL else f"{full[:_MAX_FULL]}…"
    return Spellings(_shortened(full), clipped, f"#{zlib.crc32(symbol.encode()) >> 16:04x}")


def readable(text: str, *, in_full: bool = False) -> str:
    """With each mangled symbol demangled."""

    def respelt(found: re.Match[str]) -> str:
        names = demangled(found[0])
        return (names.full if in_full else names.short) if names else found[0]

    return MANGLED.sub(respelt, text)


def names_of(key: str) -> list[str]:
    """All that a function may be called but its key, the most exact first."""
    found = demangled(key)
    if not found:
        return []
    signatures = [found.full, f"{found.short} {found.tag}", found.short]
    # Plain names, such as `std::vector<int>::push_back` and `std::vector::push_back`.
    heads = [_head(_pieces(text)) for text in (found.full, _NOISE.sub("", found.full))]
    bare = [piece for piece in heads[1] if not piece.startswith("<") or piece is heads[1][0]]
    return [*signatures, *map("".join, (*heads, _head(_pieces(found.short)), bare))]


def _shortened(full: str) -> str:
    pieces = _pieces(_NOISE.sub("", full))
    head = _head(pieces)
    kept = pieces[_parameters_at(pieces) - len(head) :]
    return "".join(_elided(piece, is_first=at == 0) for at, piece in enumerate(kept))


def _elided(piece: str, *, is_first: bool) -> str:
    if piece[0] not in "<(" or len(piece) - 2 <= _MAX_KEPT_ARGUMENTS or piece.startswith("(."):
        return piece
    # Rust's `<Type as Trait>::method` has its owner inside the brackets.
    if is_first:
        inner = (_elided(each, is_first=False) for each in _pieces(piece[1:-1]))
        return f"{piece[0]}{''.join(inner)}{piece[-1]}"
    return f"{piece[0]}…{piece[-1]}"


def _pieces(text: str) -> list[str]:
    """Words, marks, and brackets with all that they hold."""
    pieces: list[list[str]] = []
    opened: list[str] = []
    for token in _TOKEN.findall(text):
        if not opened:
            pieces.append([])
        pieces[-1].append(token)
        # Inside parentheses, `<` and `>` may compare.
        if token == "(" or (token == "<" and opened[-1:] != ["("]):
            opened.append(token)
        elif opened and opened[-1] + token in ("()", "<>"):
            opened.pop()
    return list(map("".join, pieces))


def _parameters_at(pieces: list[str]) -> int:
    lists = (
        at
        for at, piece in enumerate(pieces)
        if piece[0] == "(" and at and pieces[at - 1] not in (" ", ":", "decltype")
    )
    return next(lists, len(pieces))


def _head(pieces: list[str]) -> list[str]:
    """The name alone, with no return type before it and no parameters after."""
    head = pieces[: _parameters_at(pieces)]
    # Such as `vtable for Shape` and `non-virtual thunk to Shape::area()`.
    if len(head) == len(pieces) or "for" in head or "thunk" in head:
        return head
    spaces = [
        at
        for at, piece in enumerate(head)
        if piece == " " and not head[at - 1].startswith("operator")
    ]
    return head[spaces[-1] + 1 :] if spaces else head
