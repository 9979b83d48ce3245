"""Which bytes hold which value, and when?"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from operator import index
from typing import overload

from ir_trace_widget.analysis.memory import Planners, with_capacity
from ir_trace_widget.api.lookup import function_key
from ir_trace_widget.api.step import Step, StepLike, find_step, record_of, steps_of
from ir_trace_widget.api.view import Scene, Tabular, View, store_of
from ir_trace_widget.model.compiler import Memory
from ir_trace_widget.model.errors import TraceError
from ir_trace_widget.model.memory import Buffer, Conflict, Plan
from ir_trace_widget.model.steps import Side, check_side
from ir_trace_widget.report.plan_tables import (
    buffer_table,
    conflict_table,
    plans_table,
    sharing_table,
)
from ir_trace_widget.report.stored import Json
from ir_trace_widget.report.table import Table
from ir_trace_widget.store import Store
from ir_trace_widget.support.collector import paused_collector
from ir_trace_widget.support.wording import counted

CAPACITIES = "capacities"
"""The attachment that holds the size of each memory space, in bytes, by its name."""


class Sharing(list[Buffer], Tabular):
    """A list of buffers, which shows as a table of what each is to the one asked about."""

    def __init__(self, buffers: list[Buffer], plan: Plan, own: Buffer) -> None:
        super().__init__(buffers)
        self._plan, self._own = plan, own

    def _table(self) -> Table:
        return sharing_table(self._plan, self._own, self)

    def __str__(self) -> str:
        return self._table().text()


@dataclass(frozen=True, eq=False, repr=False)
class MemoryPlan(Plan, View):
    """One memory space of one function. Get one from `Trace.memory`."""

    _all: "MemoryPlans" = field(kw_only=True)

    def sharing(self, buffer: Buffer | str) -> list[Buffer]:
        """The other buffers, views included, that use any of this one's bytes at any time."""
        own = self.buffer(buffer) if isinstance(buffer, str) else buffer
        return Sharing(super().sharing(own), self, own)

    def _scene(self) -> Scene:
        store, state = self._all._scene()
        state = state | {"function": self.function, "space": self.space}
        if "selection" in state:
            # The viewer shows the side of the selected statement.
            state["selection"] = self._all._selection(self)
        return Scene(store, state)

    def _table(self) -> Table:
        return buffer_table(self)

    def __str__(self) -> str:
        return _with_conflicts(self._table(), [self])

    def __repr__(self) -> str:
        return (
            f"<MemoryPlan {self.function} {self.space}: {counted(len(self.buffers), 'buffer')}, "
            f"peak {self.peak_bytes:,} of {self.arena_bytes:,} bytes, "
            f"{counted(len(self.conflicts), 'conflict')}>"
        )


class MemoryPlans(View, Sequence[MemoryPlan]):
    """A plan for each function and memory space, in the order of the text."""

    def __init__(
        self, step: Step, side: Side, plans: list[Plan], capacities: dict[str, int]
    ) -> None:
        self.step, self._side, self._capacities = step, side, capacities
        bounded = (with_capacity(plan, capacities.get(plan.space)) for plan in plans)
        self._plans = [MemoryPlan(**vars(plan), _all=self) for plan in bounded]

    @property
    def conflicts(self) -> list[Conflict]:
        """Those of all the plans."""
        return [conflict for plan in self for conflict in plan.conflicts]

    @overload
    def __getitem__(self, key: int) -> MemoryPlan: ...
    @overload
    def __getitem__(self, key: slice) -> list[MemoryPlan]: ...
    def __getitem__(self, key: int | slice) -> MemoryPlan | list[MemoryPlan]:
        return self._plans[key]

    def __len__(self) -> int:
        return len(self._plans)

    @cached_property
    def _shown(self) -> Store:
        """Capacities reach the viewer in a copy, so that asking does not change the trace."""
        store = store_of(self.step)
        if self._capacities == store.record.attachments.get(CAPACITIES, {}):
            return store
        return store.with_attachment(CAPACITIES, self._capacities)

    def _selection(self, plan: Plan) -> Json:
        lines = [each.line for each in plan.buffers] or [each.line for each in plan.unplanned]
        return {"side": self._side, "line": (lines or plan.lines)[0]}

    def _scene(self) -> Scene:
        state: Json = {"step": self.step.number, "view": "memory"}
        if len({plan.function for plan in self}) == 1:
            state["function"] = self[0].function
        if self._side == "before":
            state["selection"] = self._selection(self[0])
        return Scene(self._shown, state)

    def _table(self) -> Table:
        notes = dict.fromkeys(note for plan in self for note in plan.notes)
        return plans_table(" ".join([self._introduction, *notes]), self)

    @cached_property
    def _introduction(self) -> str:
        """A script compiles many programs, and its last is seldom its largest."""
        store, own = store_of(self.step), record_of(self.step).program
        planners = Planners(store.analyzer.parser, store.record.steps)
        lasts = {
            step.program: (step, memory)
            for step in store.record.steps
            if step.program != own and (memory := planners.memory_of(step))
        }
        arenas = [
            (plan.arena_bytes, step.number, step.program)
            for step, memory in lasts.values()
            for plan in planners.plans(memory, step.after)
        ]
        size, number, program = max(arenas, default=(0, 0, ""))
        is_bounded = any(plan.capacity is not None for plan in self)
        heading = f"Memory {self._headline()}{'' if is_bounded else ' (no capacity was given)'}."
        if size <= max((plan.arena_bytes for plan in self), default=0):
            return heading
        return (
            f"{heading} Another program has a larger plan: "
            f"{program} takes {size:,} bytes after step {number}."
        )

    def _headline(self) -> str:
        counts = f"{counted(len(self), 'plan')}, {counted(len(self.conflicts), 'conflict')}"
        record = record_of(self.step)
        program = f" of {record.program}" * bool(record.program)
        return f"{self._side} step {record.label}{program}: {counts}"

    def __str__(self) -> str:
        return _with_conflicts(self._table(), self)

    def __repr__(self) -> str:
        return f"<MemoryPlans {self._headline()}>"


def in_detail(plans: MemoryPlans) -> str:
    """Every buffer of each."""
    has_program = record_of(plans.step).program
    return "\n\n".join([plans._introduction] * bool(has_program) + list(map(str, plans)))


def memory_of(
    store: Store,
    step: StepLike | None,
    function: str | None,
    side: Side,
    capacities: Mapping[str, int] | int | None,
) -> MemoryPlans:
    check_side(side)
    planners = Planners(store.analyzer.parser, store.record.steps)
    with paused_collector():
        for found in reversed(steps_of(store)) if step is None else [find_step(store, step)]:
            if memory := planners.memory_of(record_of(found), side):
                break
        else:
            raise TraceError(_explain(store, planners, step, side))
        plans = planners.plans(memory, getattr(found, side))
    spaces = list(dict.fromkeys(plan.space for plan in plans))
    if function is not None:
        key = function_key(store.analyzer.parser.module(getattr(found, side)).functions, function)
        plans = [plan for plan in plans if plan.function == key]
        if not plans:
            raise ValueError(f"{key} has no buffers; leave out `function` to list those that do")
    if capacities is None:
        return MemoryPlans(found, side, plans, store.record.attachments.get(CAPACITIES, {}))
    return MemoryPlans(found, side, plans, _checked(capacities, spaces, memory))


def _checked(
    capacities: Mapping[str, int] | int, spaces: list[str], memory: Memory
) -> dict[str, int]:
    given = capacities if isinstance(capacities, Mapping) else dict.fromkeys(spaces, capacities)
    # One table of a chip's spaces serves all its programs, whichever of them each uses.
    known = dict.fromkeys((*spaces, *memory.spaces))
    for space, size in given.items():
        if space not in known:
            raise ValueError(f"no memory space is named {space!r}; choose from {', '.join(known)}")
        if isinstance(size, bool) or not hasattr(size, "__index__"):
            raise TypeError(f"a capacity is a whole number of bytes, got {size!r} for {space}")
        if size < 0:
            raise ValueError(f"a capacity cannot be negative, got {size} for {space}")
    return {space: index(given[space]) for space in sorted(given)}


def _explain(store: Store, planners: Planners, step: StepLike | None, side: Side) -> str:
    having = [each for each in steps_of(store) if planners.memory_of(record_of(each))]
    if not having:
        failed = [each.label for each in store.steps if each.status == "failed"]
        ending = f", and the compile failed in step {failed[-1]}" if failed else ""
        places = ", and in ".join(each.found_in for each in planners.known)
        return (
            f"No step of {store.record.title} has memory addresses{ending}. They are in {places}."
        )
    asked = having[0] if step is None else find_step(store, step)
    first = next(
        (each for each in having if record_of(each).chain == record_of(asked).chain), having[0]
    )
    return (
        f"There are no memory addresses {side} step {record_of(asked).label}. "
        f"The first pass that has them is {record_of(first).label}: ask for memory({first.number})."
    )


def _with_conflicts(table: Table, plans: Sequence[Plan]) -> str:
    conflicts = conflict_table(plans)
    return f"{table.text()}\n\n{conflicts.text()}" if conflicts.rows else table.text()
