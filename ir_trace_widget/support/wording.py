"""Numbers and lists in messages."""

from collections.abc import Iterable


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def either(choices: Iterable[str]) -> str:
    """Such as `a, b or c`."""
    *others, last = choices
    return f"{', '.join(others)} or {last}" if others else last
