"""Arguments that several jobs take."""

import argparse

FOUND = 3
"""The exit code, with `--exit-code`, for runs that diverge and for plans with conflicts."""


def add_input(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="+",
        metavar="PATH",
        help="a dump folder, log, archive or saved page; several snapshots; - for standard input",
    )
    add_reader(parser)
    add_sources(parser)


def add_reader(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--reader", metavar="NAME", help="the dump's format (default: detected)")
    parser.add_argument("--program", metavar="NAME", help="only this one of the dump's programs")


def add_sources(parser: argparse.ArgumentParser) -> None:
    told = (
        "a folder from which a page may take the source files that the dump names; may be repeated"
    )
    parser.add_argument("--sources", action="append", default=[], metavar="FOLDER", help=told)


def add_pass(parser: argparse.ArgumentParser, default: str) -> None:
    told = f"a pass's number or name ({default})"
    parser.add_argument("--pass", "--step", dest="step", metavar="PASS", type=step_key, help=told)


def add_to(parser: argparse.ArgumentParser) -> None:
    told = "take all passes from --pass through this one together"
    parser.add_argument("--to", metavar="PASS", type=step_key, help=told)


def add_side(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--side", choices=("before", "after"), default="after", help="default: after")


def add_output(parser: argparse.ArgumentParser) -> None:
    told = "where to write (default: standard output)"
    parser.add_argument("-o", "--output", metavar="PATH", help=told)


def add_answer(parser: argparse.ArgumentParser) -> None:
    add_output(parser)
    told = "default: as the output's name says, else terminal"
    parser.add_argument("--format", choices=("terminal", "json", "html"), help=told)


def add_format(parser: argparse.ArgumentParser, *choices: str) -> None:
    default = choices[0]
    parser.add_argument("--format", choices=choices, default=default, help=f"default: {default}")


def add_ignore(parser: argparse.ArgumentParser, default: str) -> None:
    parser.add_argument(
        "--ignore",
        type=_ignore_list,
        metavar="KINDS",
        help=f"changes to hide: any of format,names,debug,types, or none (default: {default})",
    )


def _ignore_list(text: str) -> list[str]:
    from ir_trace_widget.analysis.changes import ignored_changes, listed_names

    try:
        return listed_names(ignored_changes(set(text.split(",")) - {"", "none"}))
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from error


def non_negative(text: str) -> int:
    try:
        number = int(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(f"must be an integer, got {text!r}") from error
    if number < 0:
        raise argparse.ArgumentTypeError(f"must be non-negative, got {number}")
    return number


def step_key(text: str) -> int | str:
    """Digits are a step's number, and anything else is a name."""
    return int(text) if text.isascii() and text.isdigit() else text
