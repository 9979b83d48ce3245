"""The payload's envelope and its stored part: all that a reader knew, and `load` reads back."""

import base64
import json
import zlib
from collections.abc import Hashable, Iterable, Sequence
from copy import copy
from dataclasses import MISSING, fields, replace
from itertools import accumulate, chain
from operator import sub
from typing import Any, TypedDict, TypeVar

import orjson

from ir_trace_widget.model.language import PLAIN
from ir_trace_widget.model.snapshot import Framing, Snapshot
from ir_trace_widget.model.statements import Unit
from ir_trace_widget.model.steps import SIDES, Remark, StepRecord, TraceRecord
from ir_trace_widget.parser import Parser
from ir_trace_widget.registry import languages
from ir_trace_widget.report.literals import long_literals

FORMAT_VERSION = 2
"""Of the stored part. docs/architecture.md describes it."""
_GZIP = 16 + zlib.MAX_WBITS

Json = dict[str, Any]


class Payload(TypedDict):
    version: int
    source: list[str]
    derived: list[str]
    """As many as `source`: each belongs to the source chunk at its position."""
    has_graphs: bool


def pack(data: Json) -> str:
    text = json.dumps(data, separators=(",", ":"), allow_nan=False).encode()
    compressor = zlib.compressobj(4, wbits=_GZIP)
    return base64.b64encode(compressor.compress(text) + compressor.flush()).decode()


def column(numbers: list[int]) -> str:
    """JSON within a string, which is ten times as quick to write, and is parsed only if needed."""
    return orjson.dumps(numbers).decode()


def unpack(chunk: str, limit: int) -> Json:
    """Raises `ValueError` or `zlib.error` if the chunk is damaged or holds over `limit` bytes."""
    decompressor = zlib.decompressobj(_GZIP)
    text = decompressor.decompress(base64.b64decode(chunk), limit)
    if not decompressor.eof:
        raise ValueError(f"a chunk is cut short or holds more than {limit:,} bytes")
    data: Json = json.loads(text)
    return data


Key = TypeVar("Key", bound=Hashable)


class Numbering(dict[Key, int]):
    """`numbering[key]` counts from 0 in order of first use."""

    def __init__(self) -> None:
        self._fresh: list[Key] = []

    def __missing__(self, key: Key) -> int:
        number = self[key] = len(self)
        self._fresh.append(key)
        return number

    def take_fresh(self) -> list[Key]:
        """What has been numbered since the last call."""
        fresh, self._fresh = self._fresh, []
        return fresh


_UNKNOWN_LANGUAGE = (
    "No plug-in here provides the language {!r}, so its text is read as plain lines. "
    "Install that plug-in to see through renumbering."
)
_STEP_DEFAULTS = {
    field.name: field.default
    for field in fields(StepRecord)
    if field.default is not MISSING and field.compare
}


_BULKY = ("whole", "origins", "start")
_LONG_LINE = 2000


def heading(record: TraceRecord) -> Json:
    """A stored chunk that adds nothing."""
    lists = dict.fromkeys(("lines", "literals", "blocks", "snapshots", "steps"), ())
    texts = {"title": record.title, "warnings": record.warnings, "notes": record.notes}
    return {**texts, **lists, "attachments": {}}


def outlined(record: TraceRecord) -> TraceRecord:
    """With texts that only tell whether a step changed its own."""
    same, other = Snapshot(()), Snapshot(("",))
    blank = {name: _STEP_DEFAULTS[name] for name in _BULKY}
    steps = [
        replace(step, before=same, after=same if step.before == step.after else other, **blank)
        for step in record.steps
    ]
    return replace(record, steps=tuple(steps))


class StoredEncoder:
    """Each call encodes what is new. Later steps and attachments replace earlier ones."""

    def __init__(self, parser: Parser) -> None:
        self._parser = parser
        self._lines: Numbering[str] = Numbering()
        self._literals: Numbering[str] = Numbering()
        self._framings: Numbering[Framing] = Numbering()
        self._attachments: dict[str, Any] = {}
        self.units: Numbering[Unit] = Numbering()
        self.snapshots: Numbering[Snapshot] = Numbering()
        self.new_steps: list[StepRecord] = []
        self.new_units: list[Unit] = []
        self.new_snapshots: list[Snapshot] = []

    def encode(self, record: TraceRecord, indices: Sequence[int]) -> Json:
        self.new_steps = [record.steps[index] for index in indices]
        steps = [self._step(index, record.steps[index]) for index in indices]
        self.new_snapshots = self.snapshots.take_fresh()
        snapshots = [
            {
                "language": snapshot.language,
                "blocks": [self.units[unit] for unit in self._parser.module(snapshot).units],
            }
            for snapshot in self.new_snapshots
        ]
        self.new_units = self.units.take_fresh()
        blocks = [self._block(unit.lines) for unit in self.new_units]
        framings = [
            [head, tail, line_end, *([self._block(lines)] if lines else ())]
            for head, tail, line_end, lines in self._framings.take_fresh()
        ]
        attachments = {
            kind: data
            for kind, data in record.attachments.items()
            if self._attachments.get(kind) is not data
        }
        self._attachments |= attachments
        lines = self._lines.take_fresh()
        return heading(record) | {
            "lines": [line if len(line) < _LONG_LINE else self._cut(line) for line in lines],
            "literals": self._literals.take_fresh(),
            "blocks": blocks,
            "snapshots": snapshots,
            **({"framings": framings} if framings else {}),
            "steps": steps,
            "attachments": attachments,
        }

    def as_one_chunk(self, record: TraceRecord) -> "StoredEncoder":
        """A copy to which all that it has encoded of a record is new, in order."""
        whole = copy(self)
        whole.new_steps = list(record.steps)
        whole.new_snapshots = list(dict.fromkeys(at for s in record.steps for at in s.snapshots))
        modules = map(self._parser.module, whole.new_snapshots)
        whole.new_units = list(dict.fromkeys(unit for each in modules for unit in each.units))
        return whole

    def _cut(self, line: str) -> list[str | int]:
        """So that a constant is stored once, whatever changes around it."""
        pieces: list[str | int] = []
        done = 0
        for span in long_literals(line):
            pieces += line[done : span.start], self._literals[line[span]]
            done = span.stop
        return [*pieces, line[done:]]

    def _step(self, index: int, step: StepRecord) -> Json:
        optional = {name: getattr(step, name) for name in _STEP_DEFAULTS}
        optional["whole"] = step.whole and [self.snapshots[each] for each in step.whole]
        optional["start"] = step.start and self.snapshots[step.start]
        framings = {side: getattr(step, side).framing for side in SIDES}
        framed = {side: self._framings[each] for side, each in framings.items() if each}
        return {
            "index": index,
            "name": step.name,
            "number": step.number,
            "before": self.snapshots[step.before],
            "after": self.snapshots[step.after],
            # Not with the snapshots, as a pass that changes nothing has one for two files.
            **({"framed": framed} if framed else {}),
            **{name: value for name, value in optional.items() if value != _STEP_DEFAULTS[name]},
        }

    def _block(self, lines: Iterable[str]) -> str:
        """Differences of line numbers, which are mostly 1 and so compress well."""
        numbers = list(map(self._lines.__getitem__, lines))
        return column(list(map(sub, numbers, [0, *numbers])))


class UnfinishedError(ValueError):
    """A large trace's texts follow its list of steps, and may be saved while its cell runs."""


def decode_stored(chunks: Iterable[Json]) -> TraceRecord:
    """Raises `LookupError`, `TypeError` or `ValueError` if the chunks are malformed."""
    lines: list[str] = []
    literals: list[str] = []
    blocks: list[tuple[str, ...]] = []
    snapshots: list[Snapshot] = []
    framings: list[Framing] = []
    steps: dict[int, StepRecord] = {}
    attachments: dict[str, Any] = {}
    last: Json = {}
    unknown: dict[str, None] = {}

    def lines_of(block: str | list[int]) -> tuple[str, ...]:
        # Format 1 has lists.
        row = json.loads(block) if isinstance(block, str) else block
        return tuple(lines[number] for number in accumulate(row))

    for last in chunks:
        literals += last.get("literals", ())
        lines += [
            line
            if isinstance(line, str)
            else "".join(each if isinstance(each, str) else literals[each] for each in line)
            for line in last["lines"]
        ]
        blocks += map(lines_of, last["blocks"])
        framings += [
            Framing(head, tail, line_end, *map(lines_of, own))
            for head, tail, line_end, *own in last.get("framings", ())
        ]
        for each in last["snapshots"]:
            own = tuple(chain.from_iterable(blocks[number] for number in each["blocks"]))
            language = each["language"]
            if language not in languages():
                unknown[language], language = None, PLAIN.name
            snapshots.append(Snapshot(own, language))
        for each in last["steps"]:
            values: Json = {
                name: tuple(value) if isinstance(value, list) else value
                for name, value in each.items()
            }
            index = values.pop("index")
            # Format 1 lacks `program`, `shared`, `origins` and `whole`, which take their defaults.
            values["origins"] = tuple(map(tuple, each.get("origins", ())))
            values["remarks"] = tuple(Remark(*at) for at in each.get("remarks", ()))
            values |= {side: snapshots[each[side]] for side in SIDES}
            for side, number in dict(values.pop("framed", {})).items():
                values[side] = replace(values[side], framing=framings[number])
            if "whole" in each:
                values["whole"] = snapshots[each["whole"][0]], snapshots[each["whole"][1]]
            if "start" in each:
                values["start"] = snapshots[each["start"]]
            steps[index] = StepRecord(**values)
        attachments |= last["attachments"]
    if last.get("is_partial"):
        raise UnfinishedError("was saved before all its texts had arrived")
    return TraceRecord(
        last["title"],
        tuple(steps[index] for index in range(len(steps))),
        tuple(last["warnings"]),
        (*last["notes"], *map(_UNKNOWN_LANGUAGE.format, unknown)),
        attachments,
    )
