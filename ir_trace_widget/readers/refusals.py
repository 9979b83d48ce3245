"""Refusing input that is beyond the limits, before any work is spent on it."""

from ir_trace_widget.model.errors import TraceError
from ir_trace_widget.registry import languages
from ir_trace_widget.support import limits

_DUMP_LESS = "dump fewer passes or functions"


def check_size(size: int, label: str) -> None:
    """Of all that is about to be read, in bytes."""
    if size > limits.MAX_TOTAL_BYTES:
        raise TraceError(
            f"{label} holds more than the limit of {limits.MAX_TOTAL_BYTES:,} bytes; {_DUMP_LESS}"
        )


def memory_error(label: str) -> TraceError:
    return TraceError(f"{label} holds more distinct text than fits in memory; {_DUMP_LESS}")


def check_line_count(count: int, label: str) -> None:
    if count > limits.MAX_FILE_LINES:
        raise TraceError(
            f"{label} has more than the limit of {limits.MAX_FILE_LINES:,} lines; {_DUMP_LESS}"
        )


def check_lines(text: str, label: str, lines_above: int = 0) -> None:
    if len(text) > limits.MAX_FILE_LINES:
        check_line_count(text.count("\n"), label)
    start = 0
    while len(text) - start > limits.MAX_LINE_CHARACTERS:
        end = text.rfind("\n", start, start + limits.MAX_LINE_CHARACTERS + 1)
        if end < 0:
            raise long_line_error(label, lines_above + text.count("\n", 0, start) + 1)
        start = end + 1


def long_line_error(label: str, line: int) -> TraceError:
    ways = "; ".join(filter(None, (each.advice.long_lines for each in languages().values())))
    return TraceError(
        f"{label}:{line}: the line is longer than the limit of {limits.MAX_LINE_CHARACTERS:,} "
        f"characters; leave large constants out ({ways})"
    )


def check_folder_depth(depth: int, label: str) -> None:
    """A link that leads back into a folder would never end."""
    if depth > limits.MAX_FOLDER_DEPTH:
        raise TraceError(
            f"{label} lies more than the limit of {limits.MAX_FOLDER_DEPTH} folders deep; "
            "open the dump's own folder, and remove any link that leads back into it"
        )
