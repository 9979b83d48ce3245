"""The whole program at each point of a pipeline, though a step may hold only part of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ir_trace_widget.model.snapshot import Snapshot
from ir_trace_widget.model.statements import Unit
from ir_trace_widget.model.steps import Side, StepRecord
from ir_trace_widget.parser import Parser

Program = tuple[Unit, ...]


class Point(NamedTuple):
    """One side of one step."""

    step: int
    """The step's index."""
    side: Side
    program: Program | None
    """None where the dump holds only a loop."""
    unseen: tuple[int, ...] = ()
    """The loop steps whose changes first reach a program here."""


def text_of(program: Program) -> str:
    return "".join(line + "\n" for unit in program for line in unit.lines)


def pipeline_points(parser: Parser, steps: Sequence[StepRecord]) -> list[list[Point]]:
    """For each chain, in the order of events: every after, and each before that is news."""
    walks: dict[str, _Walk] = {}
    chain = ""
    for index, side in _events(steps):
        step = steps[index]
        snapshot = step.before if side == "before" else step.after
        is_loop = any(
            parser.syntaxes[each.language].is_fragment(each.lines) for each in step.compared
        )
        chain = chain if is_loop else step.chain
        walk = walks.setdefault(chain, _Walk(parser))
        if not is_loop:
            if step.missing != side and snapshot.lines:
                walk.visit(index, side, step, snapshot)
        elif side == "after":
            walk.visit_loop(index, step)
    return [walk.points for walk in walks.values() if walk.points]


def _events(steps: Sequence[StepRecord]) -> Iterator[tuple[int, Side]]:
    """A pass ends after the passes that it ran."""
    running: list[int] = []
    for index, step in enumerate(steps):
        while running and steps[running[-1]].depth >= step.depth:
            yield running.pop(), "after"
        yield index, "before"
        running.append(index)
    while running:
        yield running.pop(), "after"


@dataclass
class _Walk:
    parser: Parser
    points: list[Point] = field(default_factory=list)
    programs: dict[str, Program] = field(default_factory=dict)
    """The latest in each language: code generation lowers one function at a time."""
    originals: dict[Unit, Unit] = field(default_factory=dict)
    """For a function that was put into a module, the function as it was dumped."""
    loops: dict[int, str] = field(default_factory=dict)
    """Loop steps that no dump has shown the outcome of yet, and their functions."""

    def visit_loop(self, index: int, step: StepRecord) -> None:
        if step.compared[0] != step.compared[1] or step.missing:
            self.loops[index] = step.scope
            self.points.append(Point(index, "after", None))
        elif self.points:
            self.points.append(Point(index, "after", self.points[-1].program))

    def visit(self, index: int, side: Side, step: StepRecord, snapshot: Snapshot) -> None:
        latest = self.programs.get(snapshot.language, ())
        program = self.parser.module(snapshot).units
        if step.scope and not self.parser.syntaxes[snapshot.language].is_whole(snapshot.lines):
            program = self._spliced(latest, snapshot)
        elif (side == "before" or step.before == step.after) and self._restates(program, latest):
            program = latest
        self.programs[snapshot.language] = program
        unseen: tuple[int, ...] = ()
        if program != latest:
            unseen = tuple(at for at, name in self.loops.items() if step.scope in ("", name))
            for at in unseen:
                del self.loops[at]
        if program and (side == "after" or program != latest):
            self.points.append(Point(index, side, program, unseen))

    def _restates(self, program: Program, latest: Program) -> bool:
        """A reader puts a module together for reading, with numbers that may cite nothing."""
        return len(program) == len(latest) and all(
            new is old or (old in self.originals and self._same_code(self.originals[old], new))
            for new, old in zip(program, latest, strict=True)
        )

    def _spliced(self, program: Program, snapshot: Snapshot) -> Program:
        units = list(program)
        module = self.parser.module(snapshot)
        for name, dumped in module.functions.items():
            place = next((at for at, unit in enumerate(units) if unit.name == name), None)
            old = None if place is None else units[place]
            if old and self._same_code(self.originals.get(old, old), dumped):
                continue
            lines = self.parser.syntaxes[snapshot.language].portable(module, dumped, old)
            new = Unit(name, snapshot.language, lines, lines)
            self.originals[new] = dumped
            if place is None:
                last = max((at for at, unit in enumerate(units) if unit.name), default=len(units))
                units.insert(last + 1, new)
            else:
                units[place] = new
        return tuple(units)

    def _same_code(self, first: Unit, second: Unit) -> bool:
        """A function is indented and numbered one way in its module, and another on its own."""

        def code(unit: Unit) -> list[str]:
            return [line.strip() for line in self.parser.syntaxes[unit.language].code(unit)]

        return first is second or code(first) == code(second)
