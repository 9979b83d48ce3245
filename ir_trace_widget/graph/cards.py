"""How each node looks: compact, or as a presentation has it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ir_trace_widget.graph.dataflow import dataflow
from ir_trace_widget.graph.labels import clipped, short_type, title_of
from ir_trace_widget.graph.model import Function, Network, Node
from ir_trace_widget.graph.operations import SvgOperationContext, contexts
from ir_trace_widget.graph.presentation import SvgGraphPresentation, SvgGraphTheme, SvgNodeSection
from ir_trace_widget.model.language import GraphRules
from ir_trace_widget.model.statements import Unit
from ir_trace_widget.model.steps import StepRecord
from ir_trace_widget.model.symbols import readable
from ir_trace_widget.parser import Parser

_MAX_ROW = 44
_MAX_CODE_ROW = 72
_MAX_BLOCK_ROWS = 12


class Card(NamedTuple):
    rows: list[tuple[str, str]]
    """Each row's name, which may be empty, and its value."""
    tooltip: str
    fill: str


def check_presentation(presentation: object) -> None:
    if presentation is not None and not isinstance(presentation, SvgGraphPresentation):
        given = type(presentation).__name__
        raise TypeError(f"presentation must be an SvgGraphPresentation, got {given}")


def cards(network: Network, presentation: SvgGraphPresentation | None) -> list[Card]:
    theme = presentation.theme if presentation else SvgGraphTheme()
    made, rules = [], network.function.rules
    for node, context in zip(network.nodes, contexts(network), strict=True):
        if node.kind == "block":
            rows, tooltip = _block_rows(node), node.detail
        elif presentation:
            rows, tooltip = _presented(node, context, presentation)
        else:
            text = context.operation.text
            title = title_of(text, rules) or node.opcode
            rows, tooltip = _compact_rows(node, title, rules), text or f"{node.name}: {node.type}"
            if (callee := readable(node.detail, in_full=True)) != node.detail:
                tooltip += f"\n{callee}"
        made.append(Card(rows, tooltip, _fill(node, context, theme)))
    return made


def _fill(node: Node, context: SvgOperationContext, theme: SvgGraphTheme) -> str:
    if node.kind in ("argument", "block"):
        return theme.input_fill_color
    return theme.output_fill_color if node.kind == "output" else theme.operation_color(context)


def _compact_rows(node: Node, title: str, rules: GraphRules) -> list[tuple[str, str]]:
    name, kind = clipped(node.name, _MAX_ROW), short_type(node.type, rules)
    texts = [title, readable(node.detail), f"{name}  {kind}".strip()]
    if node.opcode == "argument":
        texts = [name, kind]
    return [("", clipped(text, _MAX_ROW + 16)) for text in texts if text]


def _block_rows(node: Node) -> list[tuple[str, str]]:
    lines = readable(node.detail).split("\n")
    if (hidden := len(lines) - _MAX_BLOCK_ROWS + 1) > 1:
        lines = [*lines[: _MAX_BLOCK_ROWS - 2], f"… {hidden} more", lines[-1]]
    return [("", clipped(text, _MAX_CODE_ROW)) for text in (node.name, *lines)]


def _presented(
    node: Node, context: SvgOperationContext, presentation: SvgGraphPresentation
) -> tuple[list[tuple[str, str]], str]:
    # Hooks are for operations; an argument's rows follow `fields` alone.
    hooks = presentation
    if node.opcode == "argument":
        hooks = SvgGraphPresentation(fields=presentation.fields)
    sections = hooks.operation_sections(context)
    if not isinstance(sections, tuple) or not all(isinstance(s, SvgNodeSection) for s in sections):
        raise TypeError(
            f"operation_sections must return a tuple of SvgNodeSection, got {sections!r}"
        )
    tooltip = hooks.operation_tooltip(context, sections)
    if not isinstance(tooltip, str):
        raise TypeError(f"operation_tooltip must return a string, got {tooltip!r}")
    return [(row.name, row.value) for row in sections], tooltip


MAX_LINES = 20_000
"""Beyond this much distinct text, further functions keep the compact nodes."""


def presented(
    parser: Parser, steps: Sequence[StepRecord], shown: Unit, presentation: SvgGraphPresentation
) -> dict[str, Any]:
    """The `graph` attachment, since hooks cannot run in a browser. All its keys are optional.

    `colors` has `canvas`, `text`, `stroke` and `edge`. `functions` has, for each version of a
    function, its `name`, its `places` as `[step, side]`, and its `nodes`. A node has `line` (from
    1 in the function), `name`, `rows` as `[name, value]`, `tooltip` and `fill`.
    """
    places: dict[Unit, list[tuple[int, str]]] = {}
    for step in steps:
        for side, snapshot in zip(("before", "after"), step.compared, strict=True):
            for unit in parser.module(snapshot).functions.values():
                places.setdefault(unit, []).append((step.number, side))
    functions, lines = [], 0
    for unit in sorted(places, key=lambda each: (each is not shown, each.name != shown.name)):
        if lines > MAX_LINES:
            break
        lines += len(unit.lines)
        network = dataflow(Function(unit, parser.statements(unit)))
        nodes = [
            {"line": node.line, "name": node.name, **card._asdict()}
            for node, card in zip(network.nodes, cards(network, presentation), strict=True)
        ]
        functions.append({"name": unit.name, "places": places[unit], "nodes": nodes})
    theme = presentation.theme
    colors = {
        "canvas": theme.canvas_color,
        "text": theme.node_font_color,
        "stroke": theme.node_stroke_color,
        "edge": theme.edge_color,
    }
    return {"colors": colors, "functions": functions}
