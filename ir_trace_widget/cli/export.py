"""`ir-trace export NOTEBOOK`: a saved notebook as one offline page."""

import argparse
import sys

from ir_trace_widget.cli import streams


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("notebook", metavar="NOTEBOOK", help="a saved .ipynb; it is not run again")
    parser.add_argument(
        "-o", "--output", metavar="PATH", help="where to write (default: beside it, as .html)"
    )
    parser.add_argument("--no-input", action="store_true", help="leave the cells' code out")


def run(arguments: argparse.Namespace) -> int:
    from ir_trace_widget.notebook.export import export_with_problems

    streams.check_output(arguments.output, [arguments.notebook])
    path, problems = export_with_problems(
        arguments.notebook, arguments.output, with_code=not arguments.no_input
    )
    streams.warn(problems)
    if sys.stderr.isatty():
        streams.say(f"wrote {path}")
    return 0
