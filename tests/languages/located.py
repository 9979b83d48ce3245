"""What the tests of FX, Inductor's and Numba's languages share."""

import re

import ir_trace_widget as irt
from ir_trace_widget.plugin import Parser

COSMETIC = {"format", "names", "debug"}


def located(snapshot):
    """By a statement's first line, from 1, its frames."""
    parser = Parser()
    module, syntax = parser.module(snapshot), parser.syntaxes[snapshot.language]
    return {
        module.start_of[unit] + line + 1: frames
        for unit in module.units
        for line, frames in syntax.locations(module, unit).items()
    }


def is_cosmetic(before, after, language):
    return irt.diff(before, after, language=language).changes <= COSMETIC


def edits(snapshot, random, count, meaningful):
    """Texts with one token changed, inside the part of a line that a pattern's group finds."""
    parts = [(at, meaningful.search(line)) for at, line in enumerate(snapshot.lines)]
    tokens = [
        (at, token)
        for at, part in parts
        if part
        for token in re.compile(r"[$\w.]+|[-+*/]").finditer(part.string, *part.span(1))
    ]
    for at, token in random.choices(tokens, k=count):
        nearby = [each[0] for line, each in tokens if abs(line - at) < 4 and each[0] != token[0]]
        lines = list(snapshot.lines)
        lines[at] = lines[at][: token.start()] + random.choice(nearby) + lines[at][token.end() :]
        yield lines[at], "\n".join((*lines, ""))
