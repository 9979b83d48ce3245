"""`ir-trace graph`: one function as SVG, DOT or a page."""

import argparse

from ir_trace_widget.cli import options, streams


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_input(parser)
    add = parser.add_argument
    add("-o", "--output", metavar="FILE", help=".svg, .dot or .html (default: DOT on stdout)")
    add(
        "--pass",
        "--step",
        dest="step",
        metavar="PASS",
        type=options.step_key,
        help="a pass's number or name (default: the last that has a graph)",
    )
    add("--function", metavar="NAME", help="default: the pass's own, else main, else the longest")
    add("--side", choices=("before", "after"), help="default: after, if the dump holds it")
    add("--flow", choices=("data", "control"), default="data", help="default: data")
    add("--around", metavar="VALUE", help="draw only what is near this value")
    add("--depth", type=int, default=2, metavar="N", help="edges from --around (default: 2)")
    add("--rank-direction", choices=("TB", "BT", "LR", "RL"), default="TB", help="default: TB")
    add("--fields", metavar="NAMES", help="rows for each node, such as name,opcode,attributes")
    add("--attributes", metavar="NAMES", help="the only attributes that get rows")


def run(arguments: argparse.Namespace) -> int:
    from ir_trace_widget.api.graph import last_drawable
    from ir_trace_widget.api.loading import load
    from ir_trace_widget.api.step import find_step
    from ir_trace_widget.api.view import headline_of, store_of
    from ir_trace_widget.graph import SvgGraphPresentation

    streams.check_output_spares(arguments.output, arguments.paths)
    fields, names = (text and text.split(",") for text in (arguments.fields, arguments.attributes))
    presentation = None
    if fields or names:
        presentation = SvgGraphPresentation(fields=fields or None, attribute_names=names or None)
    trace = load(arguments.paths, reader=arguments.reader)
    streams.warn(trace.warnings)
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
    if arguments.output in (None, "-"):
        streams.emit_data(graph.to_dot())
    else:
        streams.say(f"wrote {graph.save(arguments.output)} ({headline_of(graph)})")
    return 0
