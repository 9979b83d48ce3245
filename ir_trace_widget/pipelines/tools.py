"""What the families of `*-opt` tools share: their command lines, pipeline texts and logs."""

import os
import re
import shlex
from collections.abc import Callable, Iterable, Sequence

from ir_trace_widget.model.compiler import Outcome
from ir_trace_widget.model.entry import Entry
from ir_trace_widget.model.steps import TraceRecord
from ir_trace_widget.pipelines.process import Finished
from ir_trace_widget.readers.entries import text_entry
from ir_trace_widget.support.collector import paused_collector

MAX_MODULE_SCOPE_CHARACTERS = 256 * 1024
"""Printing the whole module for each function costs its size times their number, for each pass."""
PROBE_SECONDS = 120
"""For listing options and passes. A debug build can take long to start."""
_MAX_MESSAGE_LINES = 30
# The message follows the place, or stands under the quoted line and its caret.
_DIAGNOSTIC = re.compile(
    r"<?stdin>?:(\d+):(\d+)(?:: error: (.*)|\n.*\n *\^+\n *(.*))", re.MULTILINE
)
_NAME = re.compile(r"[\w.-]*")


def with_flags(arguments: Sequence[str], flags: Sequence[str]) -> list[str]:
    """Older tools refuse a flag that is given twice."""
    given = set(map(flag_name, arguments))
    return [*arguments, *(flag for flag in flags if flag_name(flag) not in given)]


def fits_module_scope(ir: str, function: re.Pattern[str]) -> bool:
    """Whether the whole module may be printed after each pass on a function."""
    functions = len(function.findall(ir))
    return functions < 2 or functions * len(ir) <= MAX_MODULE_SCOPE_CHARACTERS


def outcome_of_log(
    finished: Finished, name: str, banner: re.Pattern[str], read: Callable[[Entry], TraceRecord]
) -> Outcome:
    """For tools that dump to standard error. `banner` matches that of a pass."""
    output = "" if finished.failure else finished.stdout
    if not banner.search(finished.stderr):
        return Outcome(None, output, shortened(finished.stderr))
    with paused_collector():
        return Outcome(read(text_entry(name, finished.stderr)), output, "")


def shortened(message: str) -> str:
    """Its first lines."""
    lines = message.strip("\n").split("\n")
    rest = len(lines) - _MAX_MESSAGE_LINES
    return "\n".join([*lines[:_MAX_MESSAGE_LINES], *[f"({rest} more lines)"] * (rest > 0)])


def diagnostics(message: str) -> list[tuple[int, int, str]]:
    """The line, the column and the text of each error in a tool's input."""
    return [
        (int(line), int(column), beside or below)
        for line, column, beside, below in _DIAGNOSTIC.findall(message)
    ]


Words = str | Iterable["str | os.PathLike[str]"]


def split_words(words: Words) -> list[str]:
    """A text is split as a shell would split it, and nothing in it is expanded."""
    if not isinstance(words, str):
        return [os.fspath(word) for word in words]
    lexer = shlex.shlex(words, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if os.name == "nt":
        lexer.escape = ""
    try:
        return list(lexer)
    except ValueError as error:
        raise ValueError(f"cannot split the arguments {words!r}: {error}".lower()) from None


def split_pipeline(text: str) -> list[str]:
    """At the commas that no brackets or quotes hold."""
    entries, start, depth, quote = [], 0, 0, ""
    for at, character in enumerate(text):
        if quote:
            quote = "" if character == quote else quote
        elif character in "\"'":
            quote = character
        elif character in "([{<":
            depth += 1
        elif character in ")]}>":
            depth = max(depth - 1, 0)
        elif character == "," and not depth:
            entries.append(text[start:at])
            start = at + 1
    return [entry.strip() for entry in (*entries, text[start:]) if entry.strip()]


def flag_name(word: str) -> str:
    """`cse` for `-cse`, `--cse` and `--cse=x`; empty for what is no flag."""
    return word.lstrip("-").partition("=")[0] if word.startswith("-") else ""


def take_option(arguments: Sequence[str], *names: str) -> tuple[str | None, list[str]]:
    """The last value of an option, as `--name=value` or `--name value`, and the other words."""
    value, rest, words = None, [], iter(arguments)
    for word in words:
        if flag_name(word) in names:
            value = word.partition("=")[2] if "=" in word else next(words, "")
        else:
            rest.append(word)
    return value, rest


def unwrapped(pipeline: str, anchor: str) -> list[str]:
    """The entries of a pipeline, less one `anchor(...)` around them all."""
    entries = split_pipeline(pipeline)
    if len(entries) == 1 and entries[0].startswith(f"{anchor}(") and entries[0].endswith(")"):
        return split_pipeline(entries[0][len(anchor) + 1 : -1])
    return entries


def pass_name(entry: str) -> str:
    """Without its options."""
    return str(_NAME.findall(entry)[0])
