"""Folding the long literals in printed hunks. js/src/syntax/literals.ts finds the same ones."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

MIN_LENGTH = 500
_HEAD, _TAIL = 48, 12
_ESCAPE = re.compile(r"\\.")
# A string, or else something that cannot be part of a list of numbers.
_LANDMARK = re.compile(
    r"""("[^"]*"|'[^']*')|[^\w\s.,+\-\[\](){}]"""
    r"|(?<![\w.])(?!(?:[iuf]\d+|x|float|double|half|bfloat|true|false|inf|nan)\b)[A-Za-z_]\w*",
    re.ASCII,
)
_DIGIT = re.compile("[0-9]")
_NOTE = "# Long literals are folded. They are whole in -o FILE and in Diff.unified()."


def long_literals(line: str) -> list[slice]:
    """Strings and lists of numbers."""
    if len(line) < MIN_LENGTH:
        return []
    found, start = [], 0
    for mark in _LANDMARK.finditer(_ESCAPE.sub("__", line) + ";"):
        if mark.start() - start >= MIN_LENGTH and _DIGIT.search(line, start, mark.start()):
            found.append(slice(start, mark.start()))
        if mark[1] and mark.end() - mark.start() >= MIN_LENGTH:
            found.append(slice(*mark.span()))
        start = mark.end()
    return found


def with_folded_literals(lines: Iterable[str]) -> Iterator[str]:
    """Lines outside hunks, such as a compiler's error, stay whole."""
    hunks: list[str] = []
    for line in lines:
        if line.startswith("@@ ") or (hunks and line.startswith((" ", "+", "-"))):
            hunks.append(line)
        else:
            yield from _folded_hunks(hunks)
            hunks = []
            yield line
    yield from _folded_hunks(hunks)


def _folded_hunks(lines: list[str]) -> Iterator[str]:
    spans = {line: found for line in lines if (found := long_literals(line[1:]))}
    if not spans:
        yield from lines
        return

    def literals(among: list[str], sign: str) -> list[str]:
        own = [line for line in among if line[0] == sign]
        return [line[1:][span] for line in own for span in spans.get(line, ())]

    everywhere = {sign: set(literals(lines, sign)) for sign in "-+"}
    for _, group in groupby(lines, lambda line: line[0] in "-+"):
        block = list(group)
        olds, news = literals(block, "-"), literals(block, "+")
        # Each stands against the one in its place, or two that were swapped would look unchanged.
        verdicts = {
            "-": iter(_verdicts(olds, news, everywhere["+"], "after", "removed")),
            "+": iter(_verdicts(news, olds, everywhere["-"], "before", "added")),
        }
        for line in block:
            text, done, parts = line[1:], 0, [line[0]]
            for span in spans.get(line, ()):
                verdict = next(verdicts[line[0]]) if line[0] in verdicts else "same"
                size = f"{span.stop - span.start:,} characters"
                parts += [text[done : span.start + _HEAD], f" ... {size}, {verdict} ... "]
                done = span.stop - _TAIL
            yield "".join((*parts, text[done:]))
    yield _NOTE


def _verdicts(
    own: list[str], facing: list[str], other_side: set[str], side: str, alone: str
) -> list[str]:
    if len(own) == len(facing):
        return ["same" if a == b else "differs" for a, b in zip(own, facing, strict=True)]
    return [f"also {side}" if each in other_side else alone for each in own]
