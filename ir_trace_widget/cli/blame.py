"""`ir-trace blame`: which pass made each line, and which last changed it?"""

import argparse

from ir_trace_widget.cli import dumps, options


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_input(parser)
    options.add_pass(parser, "default: the last")
    options.add_side(parser)
    parser.add_argument("--function", metavar="NAME", help="only this function")
    options.add_ignore(parser, "format,names,debug where values are numbered")
    options.add_answer(parser)


def run(arguments: argparse.Namespace) -> int:
    from ir_trace_widget.api.output import blame_json

    trace = dumps.open_dump(arguments.paths, arguments)
    step, side = dumps.chosen_step(trace, arguments), arguments.side
    blame = trace.blame(step, side, function=arguments.function, ignore=arguments.ignore)
    dumps.answer(blame, arguments, lambda: blame_json(blame, step, side))
    return 0
