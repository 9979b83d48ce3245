"""A JSON trace's records, sorted by process and track, with each end joined to its begin."""

import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from operator import itemgetter
from typing import Any, NamedTuple

from ir_trace_widget.timeline.records import Id, Label

_MAX_TICKS = 2**61
_READ_AS = {"B": "BbS", "E": "EeF", "X": "X", "i": "iIRn"}
_PHASES = {phase: plain for plain, phases in _READ_AS.items() for phase in phases}
_WHOLE_NUMBER = re.compile(r"(-?\d{1,20})(?:\.0)?")
_ASYNCHRONOUS = frozenset("beSFn")


class Mark(NamedTuple):
    """A span, phase X, with no end if it was never closed; or an instant, phase i."""

    time: int
    phase: str
    label: Label
    end: int | None = None


@dataclass
class Process:
    name: str = ""
    labels: dict[str, None] = field(default_factory=dict)
    sort_index: float = 0
    thread_names: dict[Id, str] = field(default_factory=dict)
    thread_sort_indexes: dict[Id, float] = field(default_factory=dict)
    marks: dict[Id, list[Mark]] = field(default_factory=lambda: defaultdict(list))
    counters: dict[tuple[str, str], list[tuple[int, float]]] = field(
        default_factory=lambda: defaultdict(list)
    )


class _Edge(NamedTuple):
    """A begin or an end."""

    time: int
    number: int
    label: Label
    process: Id
    marks: list[Mark] | None
    """A begin's track, and its place there. An end has neither."""
    place: int


class Sorter:
    def __init__(self, ticks: int) -> None:
        self.processes: dict[Id, Process] = defaultdict(Process)
        self.malformed: list[int] = []
        """Numbers of records, from 1."""
        self.unsupported: Counter[str] = Counter()
        self.stray_ends = 0
        self.not_numbers: Counter[str] = Counter()
        """The values that counters had to leave out, by the name of the series."""
        self._edges: dict[Hashable, list[_Edge]] = defaultdict(list)
        """By thread, or by asynchronous id."""
        self._ticks = ticks
        self._label = cache(Label)

    def add_all(self, records: list[Any]) -> None:
        for number, record in enumerate(records, 1):
            try:
                # Some writers end the array with an empty record, to be rid of the last comma.
                if record != {}:
                    self._add(record, number)
            except (LookupError, TypeError, ValueError, AttributeError, OverflowError):
                self.malformed.append(number)
        while self._edges:
            self.stray_ends += _close_spans(self._edges.popitem()[1])

    def _add(self, record: dict[str, Any], number: int) -> None:
        phase, name = record["ph"], str(record.get("name") or "")
        pid, thread = _id(record.get("pid", 0)), _id(record.get("tid", 0))
        process, arguments = self.processes[pid], record.get("args") or {}
        if phase in _PHASES:
            time, category = self._time(record["ts"]), str(record.get("cat") or "")
            label = self._label(name, category, json.dumps({**arguments}) if arguments else "")
            plain = _PHASES[phase]
            pairing: Hashable = pid, thread
            if phase in _ASYNCHRONOUS:
                thread, pairing = f"{category or name} (async)", _identity(record, pid, category)
            if plain == "E":
                self._edges[pairing].append(_Edge(time, number, label, pid, None, 0))
                return
            length = self._time(record["dur"]) if phase == "X" and "dur" in record else -1
            marks = process.marks[thread]
            if plain == "B":
                self._edges[pairing].append(_Edge(time, number, label, pid, marks, len(marks)))
            end = time + length if length >= 0 else None
            marks.append(Mark(time, "i" if plain == "i" else "X", label, end))
        elif phase == "C":
            name = f"{name} {record.get('id', '')}".rstrip()
            self._add_samples(process, name, self._time(record["ts"]), arguments)
        elif phase == "M":
            _describe(process, thread, name, arguments)
        else:
            self.unsupported[str(phase)[:8]] += 1

    def _add_samples(self, process: Process, name: str, time: int, values: dict[str, Any]) -> None:
        for series, value in values.items():
            try:
                number = _finite(value)
            except (TypeError, ValueError, OverflowError):
                self.not_numbers[f"{name} {series}"] += 1
            else:
                process.counters[name, series].append((time, number))

    def _time(self, value: Any) -> int:
        if type(value) is int:
            ticks = value * self._ticks
        else:
            # Apart, because microseconds since 1970 leave a float no room to be multiplied.
            fraction, whole = math.modf(float(value))
            ticks = int(whole) * self._ticks + round(fraction * self._ticks)
        if abs(ticks) > _MAX_TICKS:
            raise OverflowError
        return ticks


def _describe(process: Process, thread: Id, name: str, arguments: dict[str, Any]) -> None:
    if name == "process_name":
        process.name = str(arguments["name"] or "")
    elif name == "process_labels" and arguments["labels"]:
        process.labels[str(arguments["labels"])] = None
    elif name == "process_sort_index":
        process.sort_index = _finite(arguments["sort_index"])
    elif name == "thread_name" and arguments["name"]:
        process.thread_names[thread] = str(arguments["name"])
    elif name == "thread_sort_index":
        process.thread_sort_indexes[thread] = _finite(arguments["sort_index"])


def _identity(record: dict[str, Any], process: Id, category: str) -> Hashable:
    """What an asynchronous begin shares with its end. Only a local id is bound to its process."""
    ids = {"global": record["id"]} if "id" in record else record.get("id2") or {"local": None}
    owner, number = (None, ids["global"]) if "global" in ids else (process, ids["local"])
    return category, str(record.get("scope") or ""), owner, repr(number)


def _close_spans(edges: list[_Edge]) -> int:
    """Give each end to the latest open begin that it fits, and count those that fit none."""
    edges.sort(key=itemgetter(0))
    still_open: dict[int, _Edge] = {}
    # A begin waits in one stack for each kind of end that could close it, so that none is searched.
    stacks: dict[Hashable, list[_Edge]] = defaultdict(list)
    is_shared = len({edge.process for edge in edges}) > 1
    strays = 0
    for edge in edges:
        if edge.marks is not None:
            still_open[edge.number] = edge
            for key in _keys(edge, is_shared):
                stacks[key].append(edge)
            continue
        # Merged traces reuse their ids, so an end looks in its own process first.
        for process in (edge.process, None) if is_shared else (None,):
            key = (edge.label.name, edge.label.category, process)
            stack = stacks[key]
            while stack and stack[-1].number not in still_open:
                stack.pop()
            if stack:
                break
        else:
            strays += 1
            continue
        begin = stack[-1]
        # clang writes each begin with its end, inner spans first. Nothing else breaks their ties.
        neighbour = still_open.get(edge.number - 1, begin)
        if neighbour is not begin and neighbour.time == begin.time:
            begin = neighbour if key in _keys(neighbour, is_shared) else begin
        del still_open[begin.number]
        if begin.marks is not None:
            label = _with_arguments(begin.label, edge.label.arguments)
            begin.marks[begin.place] = Mark(begin.time, "X", label, edge.time)
    return strays


def _keys(begin: _Edge, is_shared: bool) -> Iterator[Hashable]:
    """An end fits if its name and its category are the begin's, or are left out."""
    return product(
        {begin.label.name, ""},
        {begin.label.category, ""},
        (begin.process, None) if is_shared else (None,),
    )


def _with_arguments(label: Label, more: str) -> Label:
    if not more:
        return label
    merged = json.loads(label.arguments or "{}") | json.loads(more)
    return label._replace(arguments=json.dumps(merged))


def _id(value: Any) -> Id:
    """7, 7.0 and "7" are one process or thread."""
    if type(value) is int:
        return value
    whole = _WHOLE_NUMBER.fullmatch(str(value))
    return int(whole[1]) if whole else str(value)


def _finite(value: Any) -> float:
    is_whole = type(value) is int or (type(value) is str and value.lstrip("-").isdecimal())
    number = int(value) if is_whole else float(value)
    if not math.isfinite(number):
        raise ValueError
    return number
