"""`ir-trace history`: where did this statement come from, and what became of it?"""

import argparse

from ir_trace_widget.cli import dumps, options

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ir_trace_widget.api.step import Step
    from ir_trace_widget.model.steps import Side

_MAX_LISTED = 8


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_input(parser)
    options.add_pass(parser, "default: the last")
    options.add_side(parser)
    which = parser.add_mutually_exclusive_group(required=True).add_argument
    which("--line", type=int, metavar="N", help="the statement's line in that pass's text, from 1")
    which("--text", metavar="TEXT", help="a part of the statement that no other line has")
    options.add_ignore(parser, "format,names,debug where values are numbered")
    options.add_answer(parser)


def run(arguments: argparse.Namespace) -> int:
    from ir_trace_widget.api.output import history_json

    trace = dumps.open_dump(arguments.paths, arguments)
    step, side = dumps.chosen_step(trace, arguments), arguments.side
    line = _line_with(arguments.text, step, side) if arguments.line is None else arguments.line
    history = trace.history(step, line, side, ignore=arguments.ignore)
    dumps.answer(history, arguments, lambda: history_json(history, step, side, line))
    return 0


def _line_with(text: str, step: "Step", side: "Side") -> int:
    found = [at for at, line in enumerate(getattr(step, side).lines, 1) if text in line]
    where = f"{side} step {step.number} {step.name}"
    if not found:
        raise ValueError(f"no line {where} holds {text!r}")
    if len(found) > 1:
        listed = ", ".join(map(str, found[:_MAX_LISTED])) + ", …" * (len(found) > _MAX_LISTED)
        raise ValueError(f"{len(found)} lines {where} hold {text!r}; choose a --line: {listed}")
    return found[0]
