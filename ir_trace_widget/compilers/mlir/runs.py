"""Dumps to runs of passes: which dumps belong together, and what lies on a run's other side."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ir_trace_widget.compilers.mlir.dumps import Diagnostic, Dump, ends_abruptly
from ir_trace_widget.compilers.mlir.operations import Operation, Outliner, similarity
from ir_trace_widget.compilers.mlir.states import States
from ir_trace_widget.plugin import Side, Snapshot, SnapshotPool

MAX_THREADS = 256
"""How many runs are taken to be under way at once, which keeps reading linear."""


class Pairer:
    def __init__(self, dumps: Sequence[Dump], outliner: Outliner) -> None:
        self._dumps = dumps
        self._outlines = outliner.outlines
        self._counts = Counter((dump.name, dump.side) for dump in dumps)
        self._recent: dict[Snapshot, Dump] = {}
        """The latest before with each text, since a module was last printed."""

    def befores(self) -> dict[Dump, Dump]:
        """For each after that has one."""
        begun: defaultdict[str, list[Dump]] = defaultdict(list)
        befores = {}
        for dump in self._dumps:
            waiting = begun[dump.name]
            if dump.side == "after" and waiting:
                befores[dump] = self._choose(dump, waiting)
                waiting.remove(befores[dump])
            if self._outlines[dump.snapshot].opcode == "module":
                self._recent.clear()
            if dump.side == "before":
                self._recent[dump.snapshot] = dump
                waiting.append(dump)
                del waiting[:-MAX_THREADS]
        return befores

    def _choose(self, after: Dump, waiting: list[Dump]) -> Dump:
        subject = self._subject(after)
        same = [each for each in reversed(waiting) if self._subject(each) == subject]
        if not same:
            # The pass has renamed its operation.
            return waiting[-1]
        # Threads may work on namesakes at once. But if afters are left out, most of the older
        # runs are over and changed nothing.
        if self._counts[after.name, "before"] != self._counts[after.name, "after"]:
            rivals = [each for each in same if self._recent.get(each.snapshot) is each]
            same = rivals if rivals and len(same) > 1 and subject in self._namesakes else same[:1]
        if len(same) == 1:
            return same[0]
        return max(same, key=lambda each: similarity(each.snapshot.lines, after.snapshot.lines))

    def _subject(self, dump: Dump) -> object:
        return dump.anchor or self._outlines[dump.snapshot].key

    @cached_property
    def _namesakes(self) -> set[object]:
        """The keys that several operations of one dump go by."""
        return {
            key
            for snapshot in {dump.snapshot for dump in self._dumps}
            for key, count in Counter(each.key for each in self._outlines[snapshot].walk()).items()
            if count > 1
        }


@dataclass(eq=False)
class Run:
    """One pass on one operation."""

    dumps: list[Dump]
    """The before, the after, or both."""
    texts: dict[Side, Snapshot] = field(default_factory=dict)
    parent: "Run | None" = None
    children: "list[Run]" = field(default_factory=list)
    diagnostics: list[Diagnostic] = field(default_factory=list)
    is_guessed: bool = False
    """Whether several operations go by the name of its own."""
    starts_from_input: bool = False
    has_parts_only: bool = False
    """Whether its other side was put together from functions, with no dump of their module."""
    is_shared: bool = False
    """Whether passes that were not printed may have run between its two texts."""
    operation: Operation | None = None
    phase: str = ""
    notes: tuple[str, ...] = ()

    def walk(self) -> "Iterator[tuple[Run, int]]":
        """Itself and the passes that it ran, in order, each with its depth."""
        pending = [(self, 0)]
        while pending:
            run, depth = pending.pop()
            yield run, depth
            pending += [(child, depth + 1) for child in reversed(run.children)]


def find_runs(
    dumps: Sequence[Dump], outliner: Outliner, pool: SnapshotPool, initial: Snapshot | None
) -> dict[Dump, Run]:
    """The run of each dump, with both its texts wherever the log or the input tells them."""
    runs = _pair(dumps, outliner)
    states = States(outliner, pool)
    if initial:
        states.record(None, initial, "")
    operations = _follow(dumps, runs, "before", states, outliner)
    if any("after" not in run.texts for run in runs.values()):
        _follow(dumps[::-1], runs, "after", States(outliner, pool), outliner)
    for run, operation in operations.items():
        run.operation = operation
    _nest(dumps, runs, operations)
    distinct = list(dict.fromkeys(runs.values()))
    if _prints_changes_only(distinct):
        _settle_idle(distinct, is_complete=not ends_abruptly(dumps[-1]))
    _mark_shared(distinct)
    return runs


def _pair(dumps: Sequence[Dump], outliner: Outliner) -> dict[Dump, Run]:
    befores = Pairer(dumps, outliner).befores()
    runs: dict[Dump, Run] = {}
    for dump in dumps:
        run = runs[befores[dump]] if dump in befores else Run([])
        run.dumps.append(dump)
        if dump.snapshot.lines:
            run.texts[dump.side] = dump.snapshot
        runs[dump] = run
    return runs


def _prints_changes_only(runs: Sequence[Run]) -> bool:
    """Whether afters are left out where nothing changed, and not by the name of the pass."""
    paired = [run for run in runs if len(run.dumps) == 2 and not run.dumps[1].has_failed]
    finished = [run for run in runs if run.dumps[-1].side == "before" and len(run.texts) == 2]
    if not paired or not finished:
        return False
    names = {run.dumps[0].name for run in paired}
    return any(run.dumps[0].name in names for run in finished) or all(
        run.parent or run.texts["before"] == run.texts["after"] for run in finished
    )


def _settle_idle(runs: Sequence[Run], *, is_complete: bool) -> None:
    """A pass with no after changed nothing, unless the log broke off while it ran."""
    for run in runs:
        last = run.dumps[-1]
        if last.side == "before" and last.is_whole and (is_complete or "after" in run.texts):
            run.texts["after"] = last.snapshot
            run.is_guessed = run.starts_from_input = run.has_parts_only = False


def _mark_shared(runs: Sequence[Run]) -> None:
    """A run with one dump borrows its other side, which is sound only if every pass printed.

    Passes were chosen by name if all have one name, or if some print only a before and others
    only an after.
    """
    borrowing = [
        run
        for run in runs
        if len(run.dumps) == 1 and len(run.texts) == 2 and run.texts["before"] != run.texts["after"]
    ]
    lone_sides = {run.dumps[0].side for run in borrowing}
    # The first after of a log has nothing to borrow.
    for run in runs:
        if len(run.dumps) == 1 and run.dumps[0].side == "after" and not run.dumps[0].has_failed:
            lone_sides.add("after")
    if len(lone_sides) == 2 or len({run.dumps[0].name for run in runs}) == 1:
        for run in borrowing:
            run.is_shared = True


def _follow(
    dumps: Sequence[Dump], runs: dict[Dump, Run], side: Side, states: States, outliner: Outliner
) -> dict[Run, Operation]:
    """Give the runs that lack `side` the state that earlier dumps leave their operation in."""
    operations: dict[Run, Operation] = {}
    for dump in dumps:
        run = runs[dump]
        if not dump.snapshot.lines:
            continue
        operation, is_guessed = operations.get(run), False
        if not operation:
            operation, is_guessed = states.operations.find(dump, outliner.outlines[dump.snapshot])
        if len(run.dumps) == 1 and dump.side != side:
            if operation:
                run.texts[side] = states.text(operation, dump.snapshot)
                run.is_guessed = is_guessed
                run.starts_from_input = not any(each.last_pass for each in operation.lineage())
            elif text := states.text_from_parts(dump.snapshot):
                run.texts[side], run.has_parts_only = text, True
        if dump.is_whole:
            operations[run] = states.record(operation, dump.snapshot, dump.name)
    return operations


def start_at_contents(
    runs: dict[Dump, Run], parents: Sequence[Run], outliner: Outliner, pool: SnapshotPool
) -> None:
    """Give runs that were printed only after their contents the state from before those."""
    starting: defaultdict[Dump, list[Run]] = defaultdict(list)
    for parent in parents:
        first = parent
        while first.children:
            first = first.children[0]
        starting[first.dumps[0]].append(parent)
    states = States(outliner, pool)
    for dump in runs:
        for parent in starting.get(dump, ()):
            own = parent.dumps[0]
            parent.has_parts_only = parent.is_shared = False
            parent.texts.pop("before", None)
            if operation := states.operations.find(own, outliner.outlines[own.snapshot])[0]:
                parent.texts["before"] = states.text(operation, own.snapshot)
        if dump.is_whole and dump.snapshot.lines:
            operation = states.operations.find(dump, outliner.outlines[dump.snapshot])[0]
            states.record(operation, dump.snapshot, dump.name)


def _nest(dumps: Sequence[Dump], runs: dict[Dump, Run], operations: dict[Run, Operation]) -> None:
    """A run lies inside one that is under way on the same operation or on one around it."""
    under_way: dict[Run, None] = {}
    for dump in dumps:
        run = runs[dump]
        if dump is not run.dumps[0]:
            under_way.pop(run, None)
            continue
        around = list(operations[run].lineage()) if run in operations else []
        # An operation that the outer pass has only just made is inside nothing that is known.
        is_new = len(around) == 1 and around[0].outline.key.is_function
        for outer in reversed(under_way):
            operation = operations[outer]
            if operation in around or (is_new and not operation.outline.key.is_function):
                run.parent = outer
                outer.children.append(run)
                break
        if len(run.dumps) == 2 and run in operations and len(under_way) < MAX_THREADS:
            under_way[run] = None
