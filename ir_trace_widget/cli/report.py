"""`ir-trace PATH`: the report, as a page, terminal text or JSON."""

import argparse
import sys

from ir_trace_widget.cli import options, streams, timeline

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ir_trace_widget.api.trace import Trace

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
    options.add_to(parser)
    parser.add_argument("--function", metavar="NAME", help="only this function")
    options.add_ignore(parser, "none; a page of numbered values hides format,names,debug")
    parser.add_argument(
        "--no-graphs", action="store_true", help="leave the graph layout engine out of the page"
    )
    timeline.add_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    from ir_trace_widget.api.loading import load_entries, one_program, with_sources
    from ir_trace_widget.readers.loading import open_entry
    from ir_trace_widget.readers.sources import allowed_paths
    from ir_trace_widget.support.collector import paused_collector

    output = arguments.output
    if output is None and arguments.format == "html":
        output = DEFAULT_PAGE
    if arguments.format == "html" and str(output).endswith(".json"):
        raise ValueError(f"{output} would hold a page; add --format json, or name it .html")
    if arguments.to is not None and len(arguments.passes or ()) > 1:
        raise ValueError("--to ends a range, which starts at one --pass")
    streams.check_output(output, [*arguments.paths, *filter(None, [arguments.mlir])])
    roots = allowed_paths(arguments.sources)
    with paused_collector():
        entries = [open_entry(path) for path in arguments.paths]
        if hardware := timeline.read(entries, arguments):
            timeline.report(hardware, arguments, output)
            return 0
        whole, label = load_entries(entries, arguments.reader), entries[0].label
        # A log's text is as large as all that is built from it.
        del entries
        # To save a page again, the ordinary report will do.
        if arguments.format != "html" and (hardware := timeline.saved_in(whole, label)):
            timeline.report(hardware, arguments, output)
            return 0
        trace = with_sources(one_program(whole, arguments.program), roots)
        streams.warn(trace.warnings)
        _report(trace, arguments, output)
    return 0


def _report(whole: "Trace", arguments: argparse.Namespace, output: str | None) -> None:
    from ir_trace_widget.api import output as forms
    from ir_trace_widget.api.source import lacks_sources
    from ir_trace_widget.api.view import headline_of, page_text, scene_of

    diff, ignore = None, arguments.ignore or ()
    if arguments.to is None:
        trace, function = forms.narrow(whole, arguments.passes, arguments.function)
    else:
        [first] = arguments.passes or whole.steps[:1] or [1]
        diff = whole.diff(first, arguments.to, function=arguments.function)
        trace, function = whole, scene_of(diff).state.get("function")
    if arguments.format == "json":
        text = (
            forms.range_json(diff, ignore) if diff else forms.json_report(trace, function, ignore)
        )
        streams.emit_data(text, output)
    elif arguments.format == "terminal":
        context = 3 if arguments.context is None else arguments.context
        if diff:
            streams.emit(forms.range_report(diff, ignore, context), output)
        else:
            streams.emit(forms.terminal_report(trace, function, ignore, context), output)
    else:
        given = {
            "context": arguments.context,
            "ignore": arguments.ignore,
            "function": function,
            "focus": function,
        }
        store, state = scene_of(diff or trace)
        state = state | {name: each for name, each in given.items() if each is not None}
        streams.emit_data(page_text(store, state, graphs=not arguments.no_graphs), output)
        if sys.stderr.isatty():
            streams.say(f"wrote {output} ({headline_of(trace)})")
            if not arguments.sources and lacks_sources(store):
                streams.say("note: for the text of the source files too, add --sources FOLDER")
