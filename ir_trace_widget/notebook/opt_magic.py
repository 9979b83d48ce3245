"""The cell magic `%%ir_opt`."""

import argparse
from keyword import iskeyword
from typing import Any, NoReturn

from IPython.core.error import UsageError

from ir_trace_widget.api.trace import Trace
from ir_trace_widget.model.errors import TraceError
from ir_trace_widget.notebook.playground import Playground
from ir_trace_widget.pipelines.running import DEFAULT_TIMEOUT, ir_opt
from ir_trace_widget.pipelines.tools import split_words

_USAGE = "%%ir_opt [--as NAME] [--play] [--timeout SECONDS] TOOL [ARGS ...]"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}\nusage: {_USAGE}")


def is_variable(name: str) -> bool:
    return name.isidentifier() and not iskeyword(name)


def ir_opt_magic(line: str, cell: str, shell: Any) -> Trace | Playground:
    """Run an `*-opt` tool on the cell's IR, and show what each pass did.

    Usage: %%ir_opt [--as NAME] [--play] [--timeout SECONDS] TOOL [ARGS ...]

    TOOL is mlir-opt, opt, xdsl-opt or a tool like them, by name or by path. ARGS are its own
    and name the passes; the flags that print them are added. `--as` keeps the result in a
    variable. `--play` shows a playground, in which the pipeline can be changed.
    """
    parser = _Parser(add_help=False, allow_abbrev=False)
    parser.add_argument("--as", dest="name")
    parser.add_argument("--play", action="store_true")
    parser.add_argument("--timeout", type=float, default=DEFAULT_TIMEOUT)
    parser.add_argument("command", nargs=argparse.REMAINDER)
    try:
        options = parser.parse_args(split_words(line))
        if not options.command:
            parser.error("name a tool, as in: %%ir_opt mlir-opt --cse")
        if options.name is not None and not is_variable(options.name):
            parser.error(f"--as takes the name of a variable, got {options.name!r}")
        tool, *arguments = options.command
        run = Playground if options.play else ir_opt
        result = run(tool, cell, arguments, timeout=options.timeout)
    except (TraceError, ValueError) as error:
        # IPython shows this kind without a traceback, which would bury the tool's message.
        raise UsageError(str(error)) from None
    if options.name:
        shell.user_ns[options.name] = result
    return result
