"""The tiles of a function, read from its annotations: where each lies, and which are views."""

import re
from math import prod
from typing import NamedTuple

from ir_trace_widget.languages.python.lexing import split_arguments
from ir_trace_widget.plugin import Form, Kind, Memo, Statements

_TILE = re.compile(r"pl\.Tile\[\[(.*?)\],(?:pl\.)?(\w+)")
_SPACE = re.compile(r"\bpl\.Mem(?:orySpace)?\.(\w+)")
_NUMBER = r"(?:pl\.const\()?(\d{1,20})(?:,pl\.\w+\))?"
_MEMREF = re.compile(rf'pl\.MemRef\((?:\$|"0([0-9a-f]*)"),{_NUMBER},{_NUMBER}[,)]')
_ALLOCATION = re.compile(rf"pl\.tile\.alloc\([^,]*,{_NUMBER}")
_RESERVED_SIZE, _RESERVED_BASE = (re.compile(rf"\b{key}={_NUMBER}") for key in ("size", "base"))
_ALIGNMENT = 32
_BITS = re.compile(r"\d{1,3}")


class Placement(NamedTuple):
    base: str | int
    """Its name if that is quoted, else its place among the names in the annotation."""
    offset: int
    size: int


class TileType(NamedTuple):
    space: str
    text: str
    placement: Placement | None
    reason: str
    """Why it has no placement."""
    needed_bytes: int
    """Reuse gives a tile the size of the largest on its base; this is what it takes alone."""


def tile_type(annotation: str) -> TileType | None:
    tile, space = _TILE.search(annotation), _SPACE.search(annotation)
    if not tile or not space:
        return None
    shape, element = tile[1].split(","), tile[2]
    text = f"[{', '.join(shape).replace('$', '?')}] {element}"
    memref = _MEMREF.search(annotation)
    if not memref:
        reason = "address computed at run time" if "pl.MemRef(" in annotation else "no MemRef"
        return TileType(space[1], text, None, reason, 0)
    base: str | int = annotation.count("$", 0, memref.start())
    if memref[1] is not None:
        base = bytes.fromhex(memref[1]).decode(errors="replace")
    placement = Placement(base, int(memref[2]), int(memref[3]))
    needed, bits = placement.size, _BITS.search(element)
    if bits and all(extent.isdecimal() and len(extent) < 20 for extent in shape):
        needed = min(needed, prod(map(int, shape)) * int(bits[0]) // 8)
    return TileType(space[1], text, placement, "", needed)


def allocated_bytes(operation: str) -> int | None:
    found = _ALLOCATION.search(operation)
    return int(found[1]) if found else None


def reservation(operation: str) -> tuple[int, int | None]:
    """The size of a `reserve_buffer`, and its base once addresses are assigned."""
    size, base = _RESERVED_SIZE.search(operation), _RESERVED_BASE.search(operation)
    return int(size[1]) if size else 0, int(base[1]) if base else None


def carried_operands(operation: str) -> list[int | None]:
    """For each value that a loop starts with or a yield passes on, its place among the operands."""
    found = re.search(r"init_values=[(\[]|pl\.yield_\(", operation)
    if not found:
        return []
    place = operation.count("$", operation.find("=") + 1, found.end())
    places: list[int | None] = []
    for argument in split_arguments(operation[found.end() :]):
        places.append(place if argument == "$" else None)
        place += argument.count("$")
    return places


# Any other operation computes its result, so that one which is new to us hides no overwriting.
_SHARING = re.compile(
    r"assign|tile\.(?:create|slice|reshape|(?:\w+_)?view|set_validshape|tget_scale_addr"
    # These are defined to change part of their first operand where it lies.
    r"|assemble|scatter(?:_mask|_update)?|gather_row|\w+_inplace)"
)
_CARRIERS = ("for", "while", "yield_")


class Tile(NamedTuple):
    name: str
    statement: int
    type: TileType
    base: str
    owner: int | None = None
    """For a view, the value whose bytes it shows."""
    is_carried: bool = False
    """Whether it only passes a value into or out of a loop or a branch."""
    is_written: bool = False


class TileReader:
    def __init__(self) -> None:
        self._types = Memo(tile_type)
        self._carried = Memo(carried_operands)
        self._shares = Memo(_SHARING.fullmatch)

    def read(self, statements: Statements) -> dict[int, Tile]:
        """The tiles by value number, in order."""
        tiles: dict[int, Tile] = {}
        for index, form in enumerate(statements.forms):
            if not form.defs:
                continue
            value = statements.first_values[index]
            if form.kind == Kind.HEADER:
                tiles.update(self._arguments(form, index, value))
            elif own := self._types[form.types]:
                tiles[value] = self._result(form, index, own, statements.reads[index], tiles)
            elif form.opcode in _CARRIERS and not form.types:
                self._add_carried(statements, index, tiles)
        return tiles

    def _arguments(self, form: Form, index: int, first_value: int) -> dict[int, Tile]:
        if "pl.Tile[" not in form.types:
            return {}
        tiles = {}
        annotations = form.types.split(";")[-len(form.defs) - 1 : -1]
        names = form.uses[form.operand_count :]
        for place, (name, annotation) in enumerate(zip(form.defs, annotations, strict=False)):
            if own := self._types[annotation]:
                tiles[first_value + place] = Tile(name, index, own, _base(own, names))
            names = names[annotation.count("$") :]
        return tiles

    def _result(
        self, form: Form, index: int, own: TileType, reads: tuple[int, ...], tiles: dict[int, Tile]
    ) -> Tile:
        name, base = form.defs[0], _base(own, form.uses[form.operand_count :])
        if form.opcode in _CARRIERS:
            return Tile(name, index, own, base, is_carried=True)
        if not self._shares[form.opcode]:
            return Tile(name, index, own, base, is_written=True)
        for value in reads[: form.operand_count]:
            source = tiles.get(value)
            if base and source and source.base == base and source.type.space == own.space:
                return Tile(name, index, own, base, value if source.owner is None else source.owner)
        return Tile(name, index, own, base)

    def _add_carried(self, statements: Statements, index: int, tiles: dict[int, Tile]) -> None:
        """Loop arguments and tuples have no annotations: they lie where their sources do."""
        form, reads = statements.forms[index], statements.reads[index]
        places = self._carried[form.operation]
        values = range(statements.first_values[index], statements.first_values[index + 1])
        for value, name, place in zip(values[::-1], form.defs[::-1], places[::-1], strict=False):
            if place is not None and place < len(reads) and (source := tiles.get(reads[place])):
                tiles[value] = Tile(name, index, source.type, source.base, is_carried=True)


def base_sizes(statements: Statements) -> dict[str, int | None]:
    return {
        form.defs[0]: allocated_bytes(form.operation)
        for form in statements.forms
        if form.opcode == "tile.alloc" and form.defs
    }


def laid_end_to_end(
    tiles: dict[int, Tile], sizes: dict[str, int | None], taken: dict[str, int]
) -> dict[int, Tile]:
    """Where PyPTO's usual planner puts them: by name, after the bytes `taken` in each space."""
    extents: dict[tuple[str, str], int] = {}
    for tile in tiles.values():
        if own := tile.type.placement:
            key = tile.type.space, tile.base
            extents[key] = sizes.get(tile.base) or max(extents.get(key, 0), own.offset + own.size)
    starts, free = {}, dict(taken)
    for (space, base), size in sorted(extents.items()):
        starts[space, base] = -(-free.get(space, 0) // _ALIGNMENT) * _ALIGNMENT
        free[space] = starts[space, base] + size
    placed = dict(tiles)
    for value, tile in tiles.items():
        if own := tile.type.placement:
            moved = own._replace(offset=own.offset + starts[tile.type.space, tile.base])
            placed[value] = tile._replace(type=tile.type._replace(placement=moved))
    return placed


def _base(own: TileType, names: tuple[str, ...]) -> str:
    if own.placement is None:
        return ""
    base = own.placement.base
    return base if isinstance(base, str) else "".join(names[base : base + 1])
