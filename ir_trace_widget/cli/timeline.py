"""`ir-trace PATH` on a hardware trace."""

import argparse
import sys

from ir_trace_widget.cli import streams

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ir_trace_widget.api.timeline import Timeline
    from ir_trace_widget.api.trace import Trace
    from ir_trace_widget.model.entry import Entry

_FOR_PASSES = {
    "passes": "--pass",
    "to": "--to",
    "program": "--program",
    "function": "--function",
    "context": "--context",
    "ignore": "--ignore",
    "reader": "--reader",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "hardware traces",
        "PATH may be a raw AIE trace or Perfetto JSON. Then --format terminal gives\n"
        "the cycles summary, and --format json gives Perfetto JSON.",
    )
    group.add_argument("--mlir", metavar="PATH", help="the lowered module, which names the events")
    group.add_argument(
        "--colshift",
        type=int,
        metavar="N",
        help="what the runtime added to the module's columns (default: worked out)",
    )


def report(timeline: "Timeline", arguments: argparse.Namespace, output: str | None) -> None:
    from ir_trace_widget.api.timeline import perfetto_json
    from ir_trace_widget.api.view import headline_of, page_text, scene_of, table_of
    from ir_trace_widget.timeline.summary import summary_lines

    streams.warn(timeline.warnings)
    if arguments.format == "json":
        streams.emit_data(perfetto_json(timeline), output)
    elif arguments.format == "terminal":
        table = table_of(timeline)._replace(caption=headline_of(timeline))
        tiles = timeline.summary().tiles
        has_figures = any(
            each.invocations or each.stall_share or each.vector_share for each in tiles
        )
        summary = ["", *summary_lines(tiles)] if has_figures else []
        streams.emit([*table.text().split("\n"), *summary, *timeline.notes], output)
    else:
        store, state = scene_of(timeline)
        streams.emit_data(page_text(store, state), output)
        if sys.stderr.isatty():
            streams.say(f"wrote {output} ({headline_of(timeline)})")


def read(entries: "list[Entry]", arguments: argparse.Namespace) -> "Timeline | None":
    """None unless the input is a hardware trace, or the flags say that it is."""
    from ir_trace_widget.api.timeline import timeline_of
    from ir_trace_widget.timeline.detection import holds_timeline

    is_asked_for = arguments.mlir is not None or arguments.colshift is not None
    if not is_asked_for and (arguments.reader or not any(map(holds_timeline, entries))):
        return None
    if len(entries) > 1:
        raise ValueError("a hardware trace is read on its own; name its module with --mlir")
    for name, flag in _FOR_PASSES.items():
        if getattr(arguments, name) is not None:
            raise ValueError(f"{flag} is for the passes of a compiler, not for a hardware trace")
    return timeline_of(entries[0], arguments.mlir, arguments.colshift)


def saved_in(trace: "Trace", label: str) -> "Timeline | None":
    """That of a saved page which holds nothing else."""
    from ir_trace_widget.api.timeline import saved_timeline
    from ir_trace_widget.api.view import store_of
    from ir_trace_widget.timeline.attachment import KIND

    record = store_of(trace).record
    return (
        saved_timeline(record, label) if KIND in record.attachments and not record.steps else None
    )
