"""Printing to a terminal: coloured there, and plain in a pipe or under `NO_COLOR`."""

import os
import re
import sys
from collections.abc import Iterable
from typing import TextIO

from ir_trace_widget.report.literals import with_folded_literals
from ir_trace_widget.support.progress import in_notebook

# IR may hold escape sequences, which must not reach the terminal as such.
_CONTROL = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\ud800-\udfff]")
_STYLES = {"+": "green", "-": "red", "@": "cyan", "=": "bold", "!": "yellow", "#": "dim"}


def printable(text: str) -> str:
    return _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def print_lines(lines: Iterable[str], stream: TextIO | None = None) -> None:
    """A line's first character chooses its colour. Long literals in hunks are folded."""
    from rich.console import Console
    from rich.style import Style

    stream = stream or sys.stdout
    # A notebook draws colours although its output is no terminal.
    console = Console(file=stream, force_jupyter=False, force_terminal=in_notebook() or None)
    is_coloured = console.color_system is not None and not os.environ.get("NO_COLOR")
    styles = {sign: Style.parse(name) for sign, name in _STYLES.items() if is_coloured}
    encoding = console.encoding
    for line in map(printable, with_folded_literals(lines)):
        style = styles.get(line[:1])
        text = style.render(line) if style else line
        stream.write(text.encode(encoding, "backslashreplace").decode(encoding) + "\n")
