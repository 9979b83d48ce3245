"""Statements as nodes and edges, and pictures of them. The public names are FHElium's."""

from typing import TYPE_CHECKING

from ir_trace_widget.graph.operations import Operation, SvgOperationContext
from ir_trace_widget.graph.presentation import (
    SvgGraphDirection,
    SvgGraphField,
    SvgGraphPresentation,
    SvgGraphTheme,
    SvgNodeSection,
    default_svg_operation_color_key,
)
from ir_trace_widget.registry import lazy_names

if TYPE_CHECKING:
    from ir_trace_widget.compilers.fhelium.svg_pass import (
        SvgGraphError,
        SvgGraphOutput,
        SvgGraphVisualizationPass,
    )

__getattr__ = lazy_names(
    __name__,
    SvgGraphError="fhelium.svg_pass",
    SvgGraphOutput="fhelium.svg_pass",
    SvgGraphVisualizationPass="fhelium.svg_pass",
)

__all__ = [
    "Operation",
    "SvgGraphDirection",
    "SvgGraphError",
    "SvgGraphField",
    "SvgGraphOutput",
    "SvgGraphPresentation",
    "SvgGraphTheme",
    "SvgGraphVisualizationPass",
    "SvgNodeSection",
    "SvgOperationContext",
    "default_svg_operation_color_key",
]
