"""The memory plans of a PyPTO function, one for each space."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from weakref import WeakKeyDictionary

from ir_trace_widget.compilers.pypto import ALLOCATOR
from ir_trace_widget.compilers.pypto.liveness import live_spans, mention_spans
from ir_trace_widget.compilers.pypto.tiles import (
    Tile,
    TileReader,
    base_sizes,
    laid_end_to_end,
    reservation,
)
from ir_trace_widget.plugin import (
    Buffer,
    Conflict,
    Kind,
    Memo,
    Parsed,
    Plan,
    Role,
    Side,
    Snapshot,
    Span,
    Statements,
    StepRecord,
    Unit,
    Unplanned,
    sweep,
    views_outside_owners,
    with_capacity,
)

_RESERVE = "system.reserve_buffer"
_DECLARATIONS = ("tile.alloc", "func_attr")
_MAX_DEFINITIONS = 32
"""How many earlier assignments to a name, in other blocks, one read is traced to."""
_TOO_TANGLED = (
    "Too many tiles are live across too many blocks: lifetimes run from first to last mention, "
    "and overlaps are not checked."
)
_OVERFLOW = re.compile(
    r"(\w+) buffer usage \(\d+ bytes\) exceeds platform limit \((\d{1,18}) bytes"
)
_REUSE = "MemoryReuse"
_NOT_ALLOCATED = (
    f"The trace ends before {ALLOCATOR} is done, as it does when a space overflows. Sizes and "
    "lifetimes are the dump's, but addresses are inferred: allocations are laid end to end. "
    "What ends past the capacity, if that is known, is a conflict."
)

_PLANS: WeakKeyDictionary[Unit, dict[bool, tuple[Plan, ...]]] = WeakKeyDictionary()
"""By whether the addresses are inferred, which depends on the trace that holds the unit."""


class PyptoPlanner:
    def __init__(self, parser: Parsed, steps: Sequence[StepRecord]) -> None:
        self._parser = parser
        self._allocators = {step.chain: step for step in reversed(steps) if step.name == ALLOCATOR}
        self._tiles = TileReader()
        self._mentions_memory = Memo(_mentions_memory)
        self._starts = Memo(self._base_starts)
        self._unallocated = _left_unallocated(steps)
        modules = map(parser.module, self._unallocated)
        self._inferred = {unit for module in modules for unit in module.units}
        self._limits = {
            unit: {space: int(size) for space, size in stated}
            for step in steps
            if (stated := _OVERFLOW.findall("\n".join([step.error, *step.warnings])))
            for snapshot in (step.before, step.after)
            for unit in parser.module(snapshot).units
        }
        """An overflow's error is the only place that states a capacity."""

    def has_addresses(self, step: StepRecord, side: Side) -> bool:
        units = self._parser.module(getattr(step, side)).units
        if getattr(step, side) in self._unallocated:
            return any(map(self._mentions_memory.__getitem__, units))
        allocator = self._allocators.get(step.chain)
        if not allocator:
            return self._shows_addresses(units)
        # Before that pass every offset is a placeholder, whatever it looks like.
        is_done = allocator is step and side == "after" and step.status == "ok"
        return (is_done or allocator.number < step.number) and any(map(self.plans, units))

    def plans(self, unit: Unit) -> tuple[Plan, ...]:
        known, is_inferred = _PLANS.setdefault(unit, {}), unit in self._inferred
        if is_inferred not in known:
            known[is_inferred] = self._plan(unit) if self._mentions_memory[unit] else ()
        limits = self._limits.get(unit, {})
        return tuple(with_capacity(plan, limits.get(plan.space)) for plan in known[is_inferred])

    def _shows_addresses(self, units: Sequence[Unit]) -> bool:
        """By the text alone: until addresses are assigned, all bases start at 0."""
        spaces: list[list[int]] = []
        for unit in units:
            if any(map(any, self._starts[unit])):
                return True
            spaces += self._starts[unit]
        return bool(spaces) and all(len(starts) == 1 for starts in spaces)

    def _plan(self, unit: Unit) -> tuple[Plan, ...]:
        statements = self._parser.statements(unit)
        if statements.problem:
            note = f"{unit.name} does not parse, so its buffers are unknown and unchecked."
            return (Plan(unit.name, "unknown", (), (), (), (1,), (0,), 0, 0, notes=(note,)),)
        tiles, is_inferred = self._tiles.read(statements), unit in self._inferred
        return FunctionPlanner(unit.name, statements, tiles, is_inferred=is_inferred).plans()

    def _base_starts(self, unit: Unit) -> list[list[int]]:
        if not self._mentions_memory[unit]:
            return []
        return _lowest_offsets(self._tiles.read(self._parser.statements(unit)).values())


def _left_unallocated(steps: Sequence[StepRecord]) -> set[Snapshot]:
    """The last text of each compile that chose its allocations and never placed them."""
    done = [step for step in steps if step.status == "ok"]
    chains = {step.chain for step in done if step.name == _REUSE}
    chains -= {step.chain for step in done if step.name == ALLOCATOR}
    return set({step.chain: step.after for step in done if step.chain in chains}.values())


def _mentions_memory(unit: Unit) -> bool:
    return bool(unit.name) and any(
        "pl.MemRef(" in each or "reserve_buffer(" in each for each in unit.lines
    )


def _lowest_offsets(tiles: Iterable[Tile]) -> list[list[int]]:
    """For each space, where each of its bases starts."""
    spaces: dict[str, dict[str, int]] = {}
    for tile in tiles:
        if placed := tile.type.placement:
            starts = spaces.setdefault(tile.type.space, {})
            starts[tile.base] = min(placed.offset, starts.get(tile.base, placed.offset))
    return [list(starts.values()) for starts in spaces.values()]


class FunctionPlanner:
    def __init__(
        self, name: str, statements: Statements, tiles: dict[int, Tile], *, is_inferred: bool
    ) -> None:
        self._name, self._statements, self._tiles = name, statements, tiles
        self._is_inferred = is_inferred
        order = [
            index
            for index, form in enumerate(statements.forms)
            if form.kind in (Kind.OPERATION, Kind.HEADER) and form.opcode not in _DECLARATIONS
        ]
        self._lines = tuple(statements.starts[index] + 1 for index in order)
        born = {value: tile.statement for value, tile in tiles.items() if tile.type.placement}
        needs = {index: needed for index in order if (needed := self._needs(index, born))}
        spans = live_spans(statements, order, born, needs)
        self._is_exact = spans is not None
        self._spans = spans or mention_spans(order, born, needs)
        self._outputs = {
            value
            for index, needed in needs.items()
            if statements.forms[index].opcode == "return"
            for value in needed
        }
        self._base_sizes = base_sizes(statements)

    def plans(self) -> tuple[Plan, ...]:
        spaces: dict[str, list[int]] = defaultdict(list)
        for value in sorted(self._tiles):
            spaces[self._tiles[value].type.space].append(value)
        reserved = list(self._reserved())
        # A reservation names no space: it lies in the buffer of the core that runs the function.
        is_cube = any("FunctionType.AIC" in form.operation for form in self._statements.forms[:2])
        reserved_space = "Mat" if is_cube else "Vec"
        if reserved:
            spaces.setdefault(reserved_space, [])
        if self._is_inferred:
            taken = {reserved_space: max((each.end for each in reserved), default=0)}
            self._tiles = laid_end_to_end(self._tiles, self._base_sizes, taken)
        return tuple(
            self._plan(space, values, reserved if space == reserved_space else [])
            for space, values in spaces.items()
        )

    def _needs(self, index: int, born: dict[int, int]) -> list[int]:
        """What a statement keeps alive: its operands, their other definitions and their owners."""
        statements, needed = self._statements, []
        for operand in statements.reads[index][: statements.forms[index].operand_count]:
            value = operand
            for _ in range(_MAX_DEFINITIONS):
                if value in born:
                    needed.append(value)
                    if (owner := self._tiles[value].owner) is not None:
                        needed.append(owner)
                if value not in statements.overwrites:
                    break
                value = statements.overwrites[value]
        return needed

    def _reserved(self) -> Iterator[Buffer]:
        free = 0
        for index, form in enumerate(self._statements.forms):
            size, base = reservation(form.operation) if form.opcode == _RESERVE else (0, None)
            if size and (base is not None or self._is_inferred):
                base = free if base is None else base
                free = max(free, base + size)
                name = form.defs[0] if form.defs else "reserve_buffer"
                whole = (Span(0, len(self._lines) - 1),)
                line = self._statements.starts[index] + 1
                yield Buffer(name, base, size, whole, line, "", _RESERVE, role="reserved")

    def _plan(self, space: str, values: list[int], reserved: list[Buffer]) -> Plan:
        planned = [value for value in values if value in self._spans]
        places = {value: place for place, value in enumerate(planned)}
        tiles = [self._tiles[value] for value in planned]
        buffers = (*(self._buffer(value, places) for value in planned), *reserved)
        may_share = partial(_may_share, tiles, buffers) if self._is_exact else lambda *_: True
        live_bytes, overlaps, notes = sweep(buffers, len(self._lines), may_share)
        unshared = sum(each.size for each in reserved) + sum(
            tile.type.needed_bytes
            for tile, buffer in zip(tiles, buffers, strict=False)
            # An accumulator has to lie on its operand, so that is no reuse.
            if tile.owner is None and not tile.is_carried and not buffer.opcode.endswith("_acc")
        )
        return Plan(
            self._name,
            space,
            buffers,
            tuple(self._unplanned(value) for value in values if value not in places),
            (*overlaps, *views_outside_owners(buffers), *self._outgrown_bases(buffers)),
            self._lines,
            live_bytes,
            max((each.end for each in buffers), default=0),
            unshared,
            allows_in_place=True,
            notes=(_NOT_ALLOCATED,) * self._is_inferred
            + (_TOO_TANGLED,) * (not self._is_exact)
            + notes,
        )

    def _buffer(self, value: int, places: dict[int, int]) -> Buffer:
        tile = self._tiles[value]
        form = self._statements.forms[tile.statement]
        assert tile.type.placement
        role: Role = "carried" if tile.is_carried else "input" if form.kind == Kind.HEADER else ""
        return Buffer(
            tile.name,
            tile.type.placement.offset,
            tile.type.placement.size,
            tuple(self._spans[value]),
            self._statements.starts[tile.statement] + 1,
            tile.base,
            form.opcode,
            tile.type.text,
            role,
            value in self._outputs,
            "",
            None if tile.owner is None else places[tile.owner],
        )

    def _unplanned(self, value: int) -> Unplanned:
        tile = self._tiles[value]
        opcode = self._statements.forms[tile.statement].opcode
        reason = "held in a slot of the pipe" if "tpop" in opcode else tile.type.reason
        line = self._statements.starts[tile.statement] + 1
        return Unplanned(tile.name, line, "", opcode, tile.type.text, reason)

    def _outgrown_bases(self, buffers: tuple[Buffer, ...]) -> Iterator[Conflict]:
        """The dump gives a base's size but not its address, so only the spread can be checked."""
        on_base: dict[str, list[int]] = defaultdict(list)
        for place, buffer in enumerate(buffers):
            if buffer.owner is None:
                on_base[buffer.label].append(place)
        for base, places in on_base.items():
            low = min(places, key=lambda place: buffers[place].offset)
            high = max(places, key=lambda place: buffers[place].end)
            spread, size = buffers[high].end - buffers[low].offset, self._base_sizes.get(base)
            if size is not None and spread > size:
                ends = tuple(sorted({low, high}))
                names = " and ".join(buffers[place].name for place in ends)
                message = f"{base} has {size:,} bytes, but {spread:,} are needed to hold {names}"
                lines = tuple(buffers[place].line for place in ends)
                yield Conflict("outside_owner", message, ends, lines, buffers[ends[-1]].first)


def _may_share(tiles: list[Tile], buffers: tuple[Buffer, ...], earlier: int, later: int) -> bool:
    """Tiles on one base are meant to alias, unless one is computed over the other."""
    one, other = buffers[earlier], buffers[later]
    if one.name == other.name:
        return True
    if not one.label or one.label != other.label:
        return False
    # A tile that was only declared, or handed on, may be filled a part at a time.
    is_whole = (one.offset, one.size) == (other.offset, other.size)
    return not (tiles[later].is_written and (is_whole or tiles[earlier].is_written))
