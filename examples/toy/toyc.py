"""A toy compiler, which knows nothing of the widget. `python -m toyc < FILE` logs each pass."""

import re
import sys
from collections.abc import Callable
from itertools import count

_VALUE = re.compile(r"\$\w+")


def simplify(text: str) -> str:
    return re.sub(r"times (\$\w+) 2$", r"shift \1 1", text, flags=re.MULTILINE)


def prune(text: str) -> str:
    """Removes what nothing reads, and numbers the rest afresh."""
    names = _VALUE.findall(text)
    unread = tuple(f"  {name} <-" for name in names if names.count(name) == 1)
    text = "".join(line for line in text.splitlines(True) if not line.startswith(unread))
    numbers = dict(zip(dict.fromkeys(_VALUE.findall(text)), count()))
    return _VALUE.sub(lambda found: f"${numbers[found[0]]}", text)


def run_pass(own: Callable[[str], str], text: str) -> str:
    return own(text)


def optimise(text: str, log: Callable[[str], object] = len) -> str:
    log(f"=== after parse\n{text}")
    for own in (simplify, prune):
        text = run_pass(own, text)
        log(f"=== after {own.__name__}\n{text}")
    return text


if __name__ == "__main__":
    optimise(sys.stdin.read(), sys.stdout.write)
