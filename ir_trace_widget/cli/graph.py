"""`ir-trace graph`: one function as SVG, DOT or a page."""

import argparse

from ir_trace_widget.cli import dumps, options, streams


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_input(parser)
    add = parser.add_argument
    add("-o", "--output", metavar="FILE", help=".svg, .dot or .html (default: DOT on stdout)")
    options.add_pass(parser, "default: the last that has a graph")
    add("--diff", action="store_true", help="draw what the pass changed")
    options.add_to(parser)
    options.add_ignore(parser, "format,names,debug where values are numbered")
    add("--function", metavar="NAME", help="default: the pass's own, else main, else the longest")
    add("--side", choices=("before", "after"), help="default: after, if the dump holds it")
    add("--flow", choices=("data", "control"), default="data", help="default: data")
    add("--around", metavar="VALUE", help="draw only what is near this value")
    add("--depth", type=int, default=2, metavar="N", help="edges from --around (default: 2)")
    add("--rank-direction", choices=("TB", "BT", "LR", "RL"), default="TB", help="default: TB")
    add("--fields", metavar="NAMES", help="rows for each node, such as name,opcode,attributes")
    add("--attributes", metavar="NAMES", help="the only attributes that get rows")


def run(arguments: argparse.Namespace) -> int:
    from ir_trace_widget.api.graph import checked_suffix, last_drawable
    from ir_trace_widget.api.step import find_step
    from ir_trace_widget.api.view import headline_of, store_of
    from ir_trace_widget.graph import SvgGraphPresentation

    streams.check_output(arguments.output, arguments.paths)
    if arguments.output not in (None, "-"):
        checked_suffix(arguments.output)
    is_diff = arguments.diff or arguments.to is not None
    if arguments.to is not None and arguments.step is None:
        raise ValueError("--to ends a range; say where it starts with --pass")
    if arguments.ignore is not None and not is_diff:
        raise ValueError("--ignore is for a graph of changes; add --diff")
    fields, names = (text and text.split(",") for text in (arguments.fields, arguments.attributes))
    presentation = None
    if fields or names:
        presentation = SvgGraphPresentation(fields=fields or None, attribute_names=names or None)
    trace = dumps.open_dump(arguments.paths, arguments)
    if arguments.step is None:
        step = last_drawable(store_of(trace), arguments.function)
    else:
        step = find_step(store_of(trace), arguments.step, arguments.function)
    graph = trace.graph(
        step,
        arguments.function,
        side=arguments.side or ("before" if step.missing == "after" else "after"),
        flow=arguments.flow,
        presentation=presentation,
        rank_direction=arguments.rank_direction,
    )
    if arguments.around:
        graph = graph.around(arguments.around, arguments.depth)
    drawn = graph.diff(to=arguments.to, ignore=arguments.ignore) if is_diff else graph
    streams.warn(graph.notes)
    if arguments.output in (None, "-"):
        streams.emit_data(drawn.to_dot())
    else:
        streams.say(f"wrote {drawn.save(arguments.output)} ({headline_of(drawn)})")
    return 0
