"""`ir-trace compare`: where do two compilations part?"""

import argparse

from ir_trace_widget.cli import dumps, options, streams


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("a", metavar="A", help="one dump, log, archive or saved page")
    parser.add_argument("b", metavar="B", help="the other")
    options.add_reader(parser)
    parser.set_defaults(sources=[])
    options.add_ignore(parser, "format,names,debug")
    parser.add_argument("-o", "--output", metavar="PATH", help="also write a page of every pair")
    options.add_format(parser, "terminal", "json")
    parser.add_argument(
        "--exit-code",
        action="store_true",
        help=f"exit with {options.FOUND} unless the runs are seen to agree",
    )


def run(arguments: argparse.Namespace) -> int:
    from ir_trace_widget.api.compare import compare_named
    from ir_trace_widget.api.output import comparison_json, comparison_report

    paths = [arguments.a, arguments.b]
    streams.check_output(arguments.output, paths)
    a, b = (dumps.open_dump([path], arguments) for path in paths)
    comparison = compare_named(a, b, paths, arguments.ignore)
    if arguments.output:
        comparison.save(arguments.output)
    if arguments.format == "json":
        streams.emit_data(comparison_json(comparison))
    else:
        streams.emit(comparison_report(comparison))
    is_cleared = comparison.is_conclusive and not comparison.first_divergence
    return options.FOUND if arguments.exit_code and not is_cleared else 0
