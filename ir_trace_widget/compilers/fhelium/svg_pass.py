"""FHElium's way in: a pass that draws a program and hands it back."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ir_trace_widget import Graph
from ir_trace_widget.plugin import (
    PathLike,
    SvgGraphPresentation,
    TraceError,
    check_drawing,
    write_atomically,
)


class OutputExistsError(TraceError, FileExistsError):
    """Either name catches it."""


@dataclass(frozen=True)
class PassStats:
    matched: int
    """The operations drawn, less the return."""
    transformed: int = 0
    inserted: int = 0
    removed: int = 0
    skipped: int = 0


@dataclass(frozen=True)
class PassResult:
    program: Any
    stats: PassStats
    diagnostics: tuple[str, ...] = ()
    changed: bool = False


class SvgGraphVisualizationPass:
    """Creates missing folders, and replaces a file only with `overwrite`."""

    def __init__(
        self,
        output_path: PathLike,
        *,
        presentation: SvgGraphPresentation | None = None,
        rank_direction: str = "TB",
        overwrite: bool = False,
        entry: str | None = None,
        name: str = "visualize-svg",
    ) -> None:
        check_drawing(presentation, rank_direction)
        self.output_path = Path(output_path).expanduser()
        if self.output_path.suffix.lower() != ".svg":
            raise ValueError(f"the output's name must end in .svg, got {self.output_path}")
        self.name = name
        self.presentation = presentation or SvgGraphPresentation()
        self.rank_direction, self.overwrite, self.entry = rank_direction, overwrite, entry

    def run(self, program: Any, workspace: object = None) -> PassResult:
        """Takes a program, a compilation that holds one, an xDSL module or text."""
        program = getattr(program, "program", program)
        path = self.output_path
        if path.exists() and not self.overwrite:
            raise OutputExistsError(f"{path} exists; choose another name, or pass overwrite=True")
        graph = Graph(
            program, self.entry, presentation=self.presentation, rank_direction=self.rank_direction
        )
        picture = graph.to_svg()
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise TraceError(f"cannot create {path.parent}: {error.strerror}") from error
        write_atomically(path, picture)
        matched = sum(node.kind in ("operation", "constant") for node in graph.nodes)
        return PassResult(program, PassStats(matched))
