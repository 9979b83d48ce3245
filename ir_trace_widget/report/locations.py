"""The locations that dumps print, for the viewer. js/src/payload/locations.ts reads them."""

from operator import sub

from ir_trace_widget.analysis.locations import Printed, Stated
from ir_trace_widget.model.language import Frames, Location
from ir_trace_widget.model.statements import Unit
from ir_trace_widget.model.steps import TraceRecord
from ir_trace_widget.parser import Parser
from ir_trace_widget.report.stored import Json, Numbering, StoredEncoder
from ir_trace_widget.support.paths import is_library


class LocationsAnnex:
    def __init__(self, parser: Parser) -> None:
        self._parser, self._printed = parser, Printed(parser)
        self._files: Numbering[str] = Numbering()
        self._frames: Numbering[Location] = Numbering()
        self._stacks: Numbering[Frames] = Numbering()
        self._stacks[()]
        self._quotes: Numbering[tuple[Location, str]] = Numbering()

    def __call__(self, stored: StoredEncoder, _record: TraceRecord) -> Json:
        usual: dict[str, Json] = {}
        unusual: dict[int, Json] = {}
        for program, snapshot, unit, stated in self._printed.read(stored.new_steps):
            if self._printed.usual[program, unit] is stated:
                tables = usual.setdefault(program, {})
            else:
                tables = unusual.setdefault(stored.snapshots[snapshot], {})
            tables[str(stored.units[unit])] = self._column(unit, stated)
        remarks = [each for step in stored.new_steps for each in step.remarks if each.line]
        if not (usual or unusual or remarks):
            return {}
        for remark in remarks:
            self._frames[place := Location(remark.file, remark.line)]
            if remark.quote:
                self._quotes[place, remark.quote]
        for unit in stored.new_units:
            for quote in self._parser.syntaxes[unit.language].quoted_source(unit):
                self._quotes[quote]
        stacks = [[self._frames[at] for at in stack] for stack in self._stacks.take_fresh()]
        frames = [(self._files[file], *rest) for file, *rest in self._frames.take_fresh()]
        return {
            "files": [(name, is_library(name)) for name in self._files.take_fresh()],
            "frames": frames,
            "stacks": stacks,
            "usual": usual,
            "unusual": unusual,
            "quotes": [(at.file, at.line, text) for at, text in self._quotes.take_fresh()],
        }

    def _column(self, unit: Unit, stated: Stated) -> list[int]:
        """By line, which needs no parse. As differences, which are mostly 0 or 1.

        The number of a stack is negative where it is inferred.
        """
        numbers = [0] * len(unit.lines)
        for line, stack in zip(stated, map(self._stacks.__getitem__, stated.values()), strict=True):
            numbers[line] = -stack if stated[line][0].inferred else stack
        return list(map(sub, numbers, [0, *numbers]))
