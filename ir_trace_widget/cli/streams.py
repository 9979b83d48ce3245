"""Where a job's words go: standard output, standard error or a file."""

import os
import sys
from collections.abc import Iterable

from ir_trace_widget.model.errors import TraceError

PROGRAM = "ir-trace"


def say(message: str) -> None:
    """One line on standard error."""
    from ir_trace_widget.report.terminal import printable

    print(f"{PROGRAM}: {printable(message)}", file=sys.stderr)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        say(f"warning: {warning}")


def emit(lines: Iterable[str], output: str | None = None) -> None:
    """Text for people: made safe to print, and coloured on a terminal."""
    from ir_trace_widget.report.terminal import print_lines, printable

    if output in (None, "-"):
        print_lines(lines)
    else:
        emit_data("".join(f"{printable(line)}\n" for line in lines), output)


def emit_data(text: str, output: str | None = None) -> None:
    from ir_trace_widget.support.files import write_atomically

    if output is None or output == "-":
        sys.stdout.write(text)
    else:
        write_atomically(output, text)


def check_output(output: str | None, inputs: list[str]) -> None:
    from ir_trace_widget.support.files import writable_path

    if output is not None and output != "-":
        check_output_spares(output, inputs)
        writable_path(output)


def check_output_spares(output: str | None, inputs: list[str]) -> None:
    """A slip such as `-o dump.log` must not destroy the dump."""
    target = os.path.expanduser(output or "")
    for path in map(os.path.expanduser, inputs):
        if os.path.isfile(target) and os.path.isfile(path) and os.path.samefile(target, path):
            raise TraceError(f"output {output} is the input; choose another name")
