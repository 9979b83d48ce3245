"""FHElium's way in: a pass that draws a program and hands it back."""

import sys
from collections.abc import MutableMapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from ir_trace_widget import Graph
from ir_trace_widget.plugin import (
    PathLike,
    SvgGraphPresentation,
    TraceError,
    check_drawing,
    is_instance,
    write_atomically,
)


class SvgGraphError(TraceError, RuntimeError):
    """The pass could not draw or write its picture."""


class OutputExistsError(SvgGraphError, FileExistsError):
    """Either name catches it."""


@dataclass(frozen=True)
class SvgGraphOutput:
    """The file that the pass wrote. It is in the workspace, with this class as its key."""

    path: Path
    temporary: bool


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
    decisions: tuple[object, ...] = ()


class SvgGraphVisualizationPass:
    """Creates missing folders, and replaces a file only with `overwrite`.

    With no `output_path`, each run writes to a new temporary folder, and leaves it.
    """

    def __init__(
        self,
        output_path: PathLike | None = None,
        *,
        presentation: SvgGraphPresentation | None = None,
        rank_direction: str = "TB",
        overwrite: bool = False,
        entry: str | None = None,
        name: str = "visualize-svg",
    ) -> None:
        check_drawing(presentation, rank_direction)
        self.output_path = None if output_path is None else Path(output_path).expanduser()
        if self.output_path and self.output_path.suffix.lower() != ".svg":
            raise ValueError(f"the output's name must end in .svg, got {self.output_path}")
        self.name = name
        self.presentation = presentation or SvgGraphPresentation()
        self.rank_direction, self.overwrite, self.entry = rank_direction, overwrite, entry

    def run(self, program: Any, workspace: object = None) -> Any:
        """Takes a program, a compilation that holds one, an xDSL module or text.

        For a compilation the result is of FHElium's own class, as its `Pipeline` requires.
        """
        given, program = program, getattr(program, "program", program)
        try:
            output, matched = self._write(program)
        except SvgGraphError:
            raise
        except TraceError as error:
            raise SvgGraphError(str(error)) from error
        workspace = getattr(given, "workspace", workspace)
        if isinstance(workspace, MutableMapping):
            workspace[SvgGraphOutput] = output
        diagnostics = (f"wrote Program SVG to {output.path}",)
        if not is_instance(given, "fhelium.compile", "Compilation"):
            return PassResult(program, PassStats(matched), diagnostics)
        theirs = sys.modules["fhelium.compile"]
        given.workspace[theirs.SvgGraphOutput] = theirs.SvgGraphOutput(**vars(output))
        return theirs.PassResult.unchanged(program, matched=matched, diagnostics=diagnostics)

    def _write(self, program: Any) -> tuple[SvgGraphOutput, int]:
        path = self.output_path
        if path and path.exists() and not self.overwrite:
            raise OutputExistsError(f"{path} exists; choose another name, or pass overwrite=True")
        graph = Graph(
            program, self.entry, presentation=self.presentation, rank_direction=self.rank_direction
        )
        picture = graph.to_svg()
        try:
            path = path or Path(
                mkdtemp(prefix="ir-trace-svg-"), Path(f"{self.entry or 'main'}.svg").name
            )
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise SvgGraphError(f"cannot create {error.filename}: {error.strerror}") from error
        write_atomically(path, picture)
        matched = sum(node.kind in ("operation", "constant") for node in graph.nodes)
        return SvgGraphOutput(path.resolve(), self.output_path is None), matched
