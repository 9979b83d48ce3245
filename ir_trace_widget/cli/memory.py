"""`ir-trace memory`: how large is each plan's peak, and is the plan sound?"""

import argparse

from ir_trace_widget.cli import dumps, options
from ir_trace_widget.cli.streams import say

_UNITS = {"KiB": 1 << 10, "MiB": 1 << 20, "GiB": 1 << 30}


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_input(parser)
    options.add_pass(parser, "default: the last that has addresses")
    options.add_side(parser)
    add = parser.add_argument
    add("--function", metavar="NAME", help="only this function, with its buffers")
    add(
        "--capacity",
        action="append",
        type=_capacity,
        metavar="[SPACE=]BYTES",
        help="the size of one memory space, as in Vec=184KiB (repeatable), or of them all",
    )
    add(
        "--exit-code", action="store_true", help=f"exit with {options.FOUND} if there is a conflict"
    )
    options.add_answer(parser)


def _capacity(text: str) -> tuple[str, int]:
    space, _, size = text.rpartition("=")
    unit = next((each for each in _UNITS if size.endswith(each)), "")
    return space, options.non_negative(size.removesuffix(unit)) * _UNITS.get(unit, 1)


def run(arguments: argparse.Namespace) -> int:
    from ir_trace_widget.api.memory import in_detail
    from ir_trace_widget.api.output import memory_json

    given = dict(arguments.capacity or ())
    if "" in given and len(given) > 1:
        raise ValueError("give --capacity once for all spaces, or with a name for each")
    trace = dumps.open_dump(arguments.paths, arguments)
    capacities = given.get("", given or None)
    side = arguments.side
    plans = trace.memory(arguments.step, arguments.function, side=side, capacities=capacities)
    is_detailed = arguments.function or len(plans) == 1
    text = in_detail(plans) if is_detailed else None
    dumps.answer(plans, arguments, lambda: memory_json(plans, side), text)
    if arguments.exit_code and all(plan.capacity is None for plan in plans):
        say("note: overflow was not checked, as dumps record no capacities; give --capacity")
    return options.FOUND if arguments.exit_code and plans.conflicts else 0
