"""Choosing the job, and turning its failure into one line and an exit code."""

import argparse
import atexit
import gc
import os
import sys
from importlib import import_module

from ir_trace_widget.cli.streams import PROGRAM, say
from ir_trace_widget.model import host
from ir_trace_widget.model.errors import TraceError

# Each is a module here with `configure(parser)` and `run(arguments) -> int`.
SUBCOMMANDS = {
    "find": "count a text after each pass",
    "history": "follow one statement through the passes",
    "blame": "name the passes behind each line",
    "compare": "find where two compilations part",
    "graph": "draw a function's dataflow, or its changes, as SVG or DOT",
    "memory": "list memory plans, with their peaks and conflicts",
    "summary": "count the operations after a pass",
    "run": "trace the compilers that a script runs",
    "export": "turn a notebook into one offline page",
}
_INTERRUPTED = 130


class _Version(argparse.Action):
    """argparse's own wants the version beforehand, and looking it up would slow every job."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        print(PROGRAM, import_module("ir_trace_widget").__version__)
        parser.exit()


def build_parser(subcommand: str | None = None) -> argparse.ArgumentParser:
    if subcommand:
        name, summary = f"{PROGRAM} {subcommand}", SUBCOMMANDS[subcommand]
        description, epilog = f"{summary[0].upper()}{summary[1:]}.", None
    else:
        jobs = "".join(f"\n  {PROGRAM} {job:9}{summary}" for job, summary in SUBCOMMANDS.items())
        name, description = PROGRAM, "Show what each pass of a compiler did."
        epilog = f"other jobs, each with its own --help:{jobs}"
    parser = argparse.ArgumentParser(
        name,
        description=description,
        epilog=epilog,
        # An abbreviation would stop working when a later release adds a flag like it.
        allow_abbrev=False,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    module = import_module(f"{__package__}.{subcommand or 'report'}")
    module.configure(parser)
    if not subcommand:
        parser.add_argument(
            "--version", action=_Version, nargs=0, help="print the version and exit"
        )
    parser.set_defaults(job=module.run)
    return parser


def run_as_program() -> int:
    """A job builds millions of objects and then ends, so collecting them is wasted time."""
    # `run` runs the user's code.
    if sys.argv[1:2] != ["run"]:
        gc.disable()
        atexit.register(gc.freeze)
        host.is_ours = True
    return main()


def main(argv: list[str] | None = None) -> int:
    """Exit codes: 0 done, 1 bad input or a failed write, 2 bad arguments, 3 what CI looks for."""
    words = sys.argv[1:] if argv is None else argv
    subcommand = words[0] if words and words[0] in SUBCOMMANDS else None
    parser = build_parser(subcommand)
    arguments = parser.parse_args(words[bool(subcommand) :])
    first = words[0]
    if not subcommand and first.isalpha() and arguments.paths[1:] and not os.path.lexists(first):
        parser.error(f"{first} is no file, and no job; the jobs are {', '.join(SUBCOMMANDS)}")
    try:
        code: int = arguments.job(arguments)
        sys.stdout.flush()
    except (TraceError, ValueError) as error:
        say(f"error: {error}")
        return 1 if isinstance(error, TraceError) else 2
    except OSError as error:
        # Python would complain again on exit, of what is still to be written.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            # The reader, such as `head`, has had enough.
            return 0
        say(f"error: {error}")
        return 1
    except MemoryError as error:
        # Its frames hold what filled the memory.
        error.__traceback__ = error.__context__ = None
        say("error: out of memory; dump fewer passes or functions")
        return 1
    except KeyboardInterrupt:
        return _INTERRUPTED
    return code
