"""`ir-trace summary`: what does the program hold, and how did a pass change that?"""

import argparse

from ir_trace_widget.cli import dumps, options


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_input(parser)
    options.add_pass(parser, "default: the last, or with --to the first")
    options.add_to(parser)
    parser.add_argument("--function", metavar="NAME", help="only this function")
    options.add_answer(parser)


def run(arguments: argparse.Namespace) -> int:
    from ir_trace_widget.api.output import summary_json

    trace = dumps.open_dump(arguments.paths, arguments)
    summary = trace.summary(arguments.step, arguments.to, function=arguments.function)
    dumps.answer(summary, arguments, lambda: summary_json(summary))
    return 0
