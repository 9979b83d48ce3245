"""`ir-trace run SCRIPT`: trace the compilers that a script runs, with no change to it."""

import argparse
import os
import sys
import time
from collections.abc import Callable
from typing import Any

from ir_trace_widget.cli import streams
from ir_trace_widget.cli.report import DEFAULT_PAGE
from ir_trace_widget.model.compiler import Switches
from ir_trace_widget.model.errors import TraceError
from ir_trace_widget.registry import compilers

_OFF = ("0", "false", "no", "off", "")


def _switches() -> Switches:
    """Those of the compiler whose variables are set, else of the first that has any."""
    known = [each.switches for each in compilers() if each.switches]
    return next((each for each in known if os.environ.keys() & each[:2]), known[0])


def configure(parser: argparse.ArgumentParser) -> None:
    switches = _switches()
    parser.add_argument(
        "-o",
        "--output",
        metavar="PATH",
        help=f"the page (default: a timestamped name in ${switches.folder}, or {DEFAULT_PAGE})",
    )
    parser.add_argument(
        "--mode",
        choices=("terminal", "html", "both"),
        help=f"where to report (default: ${switches.mode}, or html)",
    )
    parser.add_argument(
        "-m", dest="is_module", action="store_true", help="SCRIPT is a module, as for python -m"
    )
    parser.add_argument(
        "command",
        nargs=argparse.PARSER,
        metavar="SCRIPT",
        help="a Python file, and its own arguments",
    )


def run(arguments: argparse.Namespace) -> int:
    from ir_trace_widget.capturing.script import report_exit, run_as_main

    script, *own = arguments.command[arguments.command[0] == "--" :]
    if not arguments.is_module and not os.path.exists(script):
        raise TraceError(f"script does not exist: {script}; for a module, use -m")
    mode, switches = chosen_mode(arguments), _switches()
    page = None if mode in (None, "terminal") else arguments.output or _default_page()
    streams.check_output_spares(page, [script])
    if mode is None:
        streams.say(f"not tracing, because {switches.mode} is {os.environ[switches.mode]!r}")
        return report_exit(run_as_main(script, own, is_module=arguments.is_module))
    if switches.mode in os.environ:
        # Or the compiler would install its own hook, and report each pass again.
        os.environ[switches.mode] = "0"
    finish = _start_tracing(os.path.basename(script), page, is_printed=mode != "html")
    ending = run_as_main(script, own, is_module=arguments.is_module)
    code = report_exit(ending)
    return code if finish(ending) else code or 1


def chosen_mode(arguments: argparse.Namespace) -> str | None:
    """Flags come before the environment. None is for no tracing."""
    if arguments.mode == "terminal" and arguments.output:
        raise ValueError("--mode terminal writes no page; with --output, use html or both")
    if arguments.mode:
        return str(arguments.mode)
    value = os.environ.get(_switches().mode, "html").strip().lower()
    mode = None if value in _OFF else value if value in ("html", "both") else "terminal"
    return {None: "html", "terminal": "both"}.get(mode, mode) if arguments.output else mode


def _default_page() -> str:
    switches = _switches()
    if switches.mode not in os.environ and switches.folder not in os.environ:
        return DEFAULT_PAGE
    folder = os.environ.get(switches.folder) or switches.default_folder
    stem = os.path.join(folder, time.strftime("pass_diff_%Y%m%d_%H%M%S"))
    # Runs that begin in the same second keep a page each.
    return f"{stem}_{os.getpid()}.html" if os.path.exists(f"{stem}.html") else f"{stem}.html"


def _start_tracing(
    title: str, page: str | None, *, is_printed: bool
) -> Callable[[BaseException | None], bool]:
    """Returns what to call when the script has ended, which tells whether all was written."""
    import atexit
    import threading

    from ir_trace_widget.api.step import Step
    from ir_trace_widget.api.trace import Trace
    from ir_trace_widget.api.view import headline_of, store_of
    from ir_trace_widget.capturing.capture import Capture
    from ir_trace_widget.capturing.processes import Children
    from ir_trace_widget.capturing.reports import LivePage, prepared_path, print_step

    trace, process = Trace(title), os.getpid()
    live = LivePage(trace, prepared_path(page)) if page else None
    capture = Capture(
        trace, (lambda index: print_step(Step(store_of(trace), index))) if is_printed else None
    )
    capture.__enter__()
    children = Children()

    def report(ending: BaseException | None) -> bool:
        if os.getpid() != process:
            # A forked child has come back out of the script.
            return True
        children.collect()
        capture.__exit__(None, ending, None)
        streams.warn(trace.warnings)
        try:
            if live:
                live.finish()
                streams.say(f"wrote {page} ({headline_of(trace)})")
        except TraceError as error:
            streams.say(f"error: {error}")
            return False
        return True

    # Registered before the script's own, and `multiprocessing`'s, so that it runs after them.
    postponed: list[BaseException | None] = []
    atexit.register(lambda: postponed and report(postponed[0]))

    def finish(ending: BaseException | None) -> bool:
        workers: list[Any] = getattr(sys.modules.get("multiprocessing"), "active_children", list)()
        if sum(not each.daemon for each in (*threading.enumerate(), *workers)) == 1:
            return report(ending)
        # Python waits for the script's other threads and processes, which may still be compiling.
        postponed.append(ending)
        return True

    return finish
