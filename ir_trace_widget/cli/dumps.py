"""What the jobs that ask about one dump share: opening it, and handing over the answer."""

import argparse
import sys
from collections.abc import Callable

from ir_trace_widget.cli import streams
from ir_trace_widget.model.errors import TraceError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ir_trace_widget.api.step import Step
    from ir_trace_widget.api.trace import Trace
    from ir_trace_widget.api.view import View


def open_dump(paths: list[str], arguments: argparse.Namespace) -> "Trace":
    """The output is checked first, since reading may take minutes."""
    from ir_trace_widget.api.loading import load

    streams.check_output(arguments.output, paths)
    trace = load(
        paths, reader=arguments.reader, program=arguments.program, sources=arguments.sources
    )
    streams.warn(trace.warnings)
    return trace


def chosen_step(trace: "Trace", arguments: argparse.Namespace) -> "Step":
    if not trace.steps:
        raise TraceError(f"{trace.title} has no passes")
    return trace.steps[-1] if arguments.step is None else trace.step(arguments.step)


def answer(
    result: "View",
    arguments: argparse.Namespace,
    as_json: Callable[[], str],
    text: str | None = None,
) -> None:
    """In the format that was asked for, or else that the output's name tells."""
    from ir_trace_widget.api.view import headline_of, page_text, scene_of

    output = arguments.output
    suffix = (output or "").lower().rpartition(".")[2]
    chosen = arguments.format or {"json": "json", "html": "html", "htm": "html"}.get(suffix)
    if chosen == "json":
        streams.emit_data(as_json(), output)
    elif chosen == "html":
        streams.emit_data(page_text(*scene_of(result)), output)
    else:
        streams.emit((str(result) if text is None else text).split("\n"), output)
    if output not in (None, "-") and sys.stderr.isatty():
        streams.say(f"wrote {output} ({headline_of(result)})")
