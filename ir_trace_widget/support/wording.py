"""Numbers and lists in messages."""

from collections.abc import Collection, Iterable
from itertools import islice


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def first_few(names: Collection[str], most: int) -> str:
    """Such as `a, b and 3 more`."""
    rest = len(names) - most
    return ", ".join(islice(names, most)) + f" and {rest:,} more" * (rest > 0)


def either(choices: Iterable[str]) -> str:
    """Such as `a, b or c`."""
    *others, last = choices
    return f"{', '.join(others)} or {last}" if others else last
