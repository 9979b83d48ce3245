"""What the MLIR says about a trace, and which of its units sent the buffer's packets."""

import re
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from ir_trace_widget.timeline.aie.event_names import architecture_of, event_name
from ir_trace_widget.timeline.aie.packets import CORE, MEMORY, MEMORY_TILE, SHIM, SLOTS, TraceUnit
from ir_trace_widget.timeline.records import DesignRecord

SlotNames = dict[TraceUnit, list[str]]

_NUMBER = r"-?(?:0[xX][0-9a-fA-F]{1,16}|\d{1,20})"
_VALUE = r"%[\w$.-]+"
_COMMENT = re.compile(r'("(?:[^"\\\n]|\\.)*")|//[^\n]*')
_DEVICE = re.compile(r'\baie\.device\b(?:\((\w+)\))?(?:\s*@"?([\w$.-]+))?')
_CONSTANT_OR_WRITE = re.compile(
    rf"({_VALUE})\s*=\s*(?:\"?arith\.constant\"?(?:\(\)\s*<?\{{\s*value\s*=)?\s*({_NUMBER})\b)?"
    r"|\baiex\.npu\.write32\"?\s*(?:\(([^()]*)\))?\s*(?:<?\{([^{}]*)\})?"
)
_FIELD = re.compile(rf'(\w+)\s*=\s*(?:({_NUMBER})\b|[@"]+([^"\s,>]*))')
_SEQUENCE_OR_SLICES = re.compile(
    r'\baiex?\.runtime_sequence\b\s*(?:@"?([\w$.-]+))?|\btrace_slices\s*=\s*\[([^\]]*)\]'
)
_TILE = re.compile(rf"({_VALUE})\s*=\s*aie\.tile\(\s*(\d{{1,3}})\s*,\s*(\d{{1,3}})\s*\)")
_DECLARATION = re.compile(rf"\baie\.trace\s+@[^\s(]+\s*\(\s*({_VALUE})\s*\)\s*\{{([^{{}}]*)\}}")
_DECLARED_EVENT = re.compile(r'\baie\.trace\.event\s*<\s*(?:\w+::)?"?(\w+)')
_DECLARED_KIND = re.compile(r'\baie\.trace\.packet\b[^\n]*?type\s*=\s*"?(\w+)')
_KINDS = {"core": CORE, "mem": MEMORY, "shimtile": SHIM, "memtile": MEMORY_TILE}
# The register of slots 0 to 3. That of slots 4 to 7 follows it.
_EVENT_REGISTERS = {0x340E0: CORE, 0x140E0: MEMORY, 0x940E0: MEMORY_TILE}


class Slice(NamedTuple):
    device: str
    sequence: str
    offset: int
    size: int
    """In bytes, like the offset."""


class Device(NamedTuple):
    name: str
    slots: SlotNames
    """By logical column, in the order of their first writes."""
    slices: dict[str, list[Slice]]
    """By runtime sequence, for those that run several designs."""


def read_devices(text: str) -> list[Device]:
    text = _COMMENT.sub(lambda found: found[1] or "", text)
    before, *parts = _DEVICE.split(text)
    devices = zip(parts[::3], parts[1::3], parts[2::3], strict=True)
    return [
        _device(name or "main", architecture_of(target or ""), body)
        for target, name, body in (devices if parts else [("", "", before)])
    ]


def _device(name: str, architecture: str, text: str) -> Device:
    slots = _written_slots(text, architecture) or _declared_slots(text, architecture)
    return Device(name, slots, _slices(text))


def _integer(text: str) -> int:
    return int(text, 16 if "x" in text.lower() else 10) % 2**32


def _fields(text: str) -> tuple[dict[str, int], dict[str, str]]:
    found = _FIELD.findall(text)
    return (
        {name: _integer(number) for name, number, _ in found if number},
        {name: word for name, number, word in found if not number},
    )


def _written_slots(text: str, architecture: str) -> SlotNames:
    slots: SlotNames = {}
    constants: dict[str, str] = {}
    for value, number, operands, attributes in _CONSTANT_OR_WRITE.findall(text):
        if value:
            constants[value] = number
            continue
        fields, symbols = _fields(attributes)
        for name, operand in zip(("address", "value"), operands.split(","), strict=False):
            if known := constants.get(operand.strip()):
                fields[name] = _integer(known)
        if "buffer" in symbols or not fields.keys() >= {"address", "value"}:
            continue
        register, row, column = _place(fields, architecture)
        kind = _EVENT_REGISTERS.get(register & ~4)
        if kind is not None:
            unit = TraceUnit(SHIM if kind == CORE and row == 0 else kind, row, column)
            names = slots.setdefault(unit, ["NONE" for _ in SLOTS])
            for slot, code in enumerate(fields["value"].to_bytes(4, "little"), register & 4):
                names[slot] = event_name(architecture, unit.kind, code)
    return slots


def _place(fields: dict[str, int], architecture: str) -> tuple[int, int, int]:
    """A write's register, row and column."""
    address = fields["address"]
    if "row" in fields or "column" in fields:
        return address, fields.get("row", 0), fields.get("column", 0)
    bits = 18 if architecture == "aie1" else 20
    return address % 2**bits, address >> bits & 0x1F, address >> bits + 5


def _declared_slots(text: str, architecture: str) -> SlotNames:
    """The form that a design has before it is lowered."""
    tiles = {value: (int(row), int(column)) for value, column, row in _TILE.findall(text)}
    slots: SlotNames = {}
    for tile, body in _DECLARATION.findall(text):
        if tile in tiles:
            row, column = tiles[tile]
            usual = (
                SHIM if row == 0 else MEMORY_TILE if row == 1 and architecture != "aie1" else CORE
            )
            given = _DECLARED_KIND.search(body)
            kind = _KINDS.get(given[1].lower(), usual) if given else usual
            names = _DECLARED_EVENT.findall(body) + ["NONE"] * len(SLOTS)
            slots[TraceUnit(kind, row, column)] = names[: len(SLOTS)]
    return slots


def _slices(text: str) -> dict[str, list[Slice]]:
    slices: dict[str, list[Slice]] = {}
    sequence = ""
    for name, listed in _SEQUENCE_OR_SLICES.findall(text):
        sequence = sequence if listed else name or "sequence"
        for entry in listed.split("#aie.trace_slice")[1:]:
            numbers, words = _fields(entry)
            names = words.get("device", ""), words.get("sequence", "")
            each = Slice(*names, numbers.get("offset", 0), numbers.get("size", 0))
            slices.setdefault(sequence, []).append(each)
    return slices


_LISTED_UNITS = 4


def named_units(
    sent: Collection[TraceUnit], slots: SlotNames, colshift: int | None, design: DesignRecord
) -> SlotNames:
    """Every unit of either kind by physical column, in the order of mlir-aie's process ids."""
    matches = Counter(
        unit.column - known.column for unit in sent for known in slots if unit[:2] == known[:2]
    )
    fitting = sorted(shift for shift, count in matches.items() if count == len(sent))
    shift = _likeliest_shift(sent, slots, matches) if colshift is None else colshift
    names = {unit.shifted(shift): each for unit, each in slots.items()}
    strangers = [unit for unit in sent if unit not in names]
    if slots and strangers:
        listed = ", ".join(map(str, strangers[:_LISTED_UNITS]))
        more = ", ..." * (len(strangers) > _LISTED_UNITS)
        cure = f"colshift {fitting[0]} fits" if fitting else "check that it is this run's MLIR"
        design.warnings.append(
            f"With colshift {shift}, the MLIR does not name the events of {listed}{more}; {cure}."
        )
    elif colshift is None and len(fitting) > 1:
        design.warnings.append(
            f"Some traced tiles sent nothing, so colshift could be any of {fitting}. "
            f"{shift} was taken; give it if the names look wrong."
        )
    names |= {unit: [f"slot {slot}" for slot in SLOTS] for unit in strangers}
    return dict(sorted(names.items(), key=lambda entry: entry[0].kind))


def _likeliest_shift(sent: Collection[TraceUnit], slots: SlotNames, matches: Counter[int]) -> int:
    """mlir-aie lines up the leftmost columns. That stands unless another shift names more units."""
    if not sent or not slots:
        return 0
    leftmost = min(unit.column for unit in sent) - min(unit.column for unit in slots)
    return max([leftmost, *sorted(matches, key=abs)], key=lambda shift: matches[shift])
