"""`ir-trace PATH`: the report, as a page, terminal text or JSON."""

import argparse
import sys

from ir_trace_widget.cli import options, streams, timeline

DEFAULT_PAGE = "ir_trace.html"


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_input(parser)
    parser.add_argument(
        "-o",
        "--output",
        metavar="PATH",
        help=f"where to write (default: {DEFAULT_PAGE} for html, else standard output)",
    )
    options.add_format(parser, "html", "terminal", "json")
    parser.add_argument(
        "--context",
        type=options.non_negative,
        metavar="N",
        help="unchanged lines around each change (default: 3)",
    )
    parser.add_argument(
        "--pass",
        "--step",
        dest="passes",
        action="append",
        type=options.step_key,
        metavar="PASS",
        help="only the step with this number, or those with this name; may be repeated",
    )
    parser.add_argument("--function", metavar="NAME", help="only this function")
    options.add_ignore(parser, "none; a page of numbered values hides format,names,debug")
    parser.add_argument(
        "--no-graphs", action="store_true", help="leave the graph layout engine out of the page"
    )
    timeline.add_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    from ir_trace_widget.api.loading import load_entries
    from ir_trace_widget.api.output import json_report, narrow, terminal_report
    from ir_trace_widget.api.view import headline_of, page_text, store_of
    from ir_trace_widget.readers.loading import open_entry
    from ir_trace_widget.support.collector import paused_collector

    output = arguments.output
    if output is None and arguments.format == "html":
        output = DEFAULT_PAGE
    if arguments.format == "html" and str(output).endswith(".json"):
        raise ValueError(f"{output} would hold a page; add --format json, or name it .html")
    streams.check_output_spares(output, arguments.paths)
    with paused_collector():
        entries = [open_entry(path) for path in arguments.paths]
        if timeline.report_if_timeline(entries, arguments, output):
            return 0
        whole = load_entries(entries, arguments.reader)
        # A log's text is as large as all that is built from it.
        del entries
        streams.warn(whole.warnings)
        trace, function = narrow(whole, arguments.passes, arguments.function)
        ignore = arguments.ignore or ()
        if arguments.format == "json":
            streams.emit_data(json_report(trace, function, ignore), output)
        elif arguments.format == "terminal":
            context = 3 if arguments.context is None else arguments.context
            streams.emit(terminal_report(trace, function, ignore, context), output)
        else:
            given = {
                "context": arguments.context,
                "ignore": arguments.ignore,
                "function": function,
                "focus": function,
            }
            state = store_of(trace).state | {
                name: each for name, each in given.items() if each is not None
            }
            streams.emit_data(
                page_text(store_of(trace), state, graphs=not arguments.no_graphs), output
            )
            if sys.stderr.isatty():
                streams.say(f"wrote {output} ({headline_of(trace)})")
    return 0
