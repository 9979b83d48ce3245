"""`ir-trace find`: which pass introduced this?"""

import argparse
from os.path import exists

from ir_trace_widget.cli import dumps, options, streams


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_input(parser)
    parser.add_argument("query", metavar="TEXT", help="what to count")
    parser.add_argument("--regex", action="store_true", help="TEXT is a regular expression")
    parser.add_argument(
        "--all", action="store_true", help="list every pass, not only those that change the count"
    )
    options.add_output(parser)
    options.add_format(parser, "terminal", "json")


def run(arguments: argparse.Namespace) -> int:
    from ir_trace_widget.api.output import counts_json
    from ir_trace_widget.api.search import count_table

    paths, query = arguments.paths, arguments.query
    # `grep` takes the text first, and so will many hands.
    if len(paths) == 1 and paths[0] != "-" and not exists(paths[0]) and exists(query):
        paths, query = [query], paths[0]
    trace = dumps.open_dump(paths, arguments)
    search = trace.find(query, regex=arguments.regex)
    counts = search.counts if arguments.all else search.changes
    if arguments.format == "json":
        streams.emit_data(counts_json(query, counts, search.mentions), arguments.output)
    else:
        streams.emit(count_table(search, counts).text().split("\n"), arguments.output)
    return 0
