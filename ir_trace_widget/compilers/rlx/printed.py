"""What a dump prints around its graph: the arena, its rows, the phases and the origins."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from weakref import WeakKeyDictionary

from ir_trace_widget.languages.rlx.nodes import Node, read_node, stated_kinds
from ir_trace_widget.plugin import Claim, Unit

_NUMBER = r"(\d{1,20})"
_ARENA = re.compile(rf"arena:\s*{_NUMBER} bytes \(saved {_NUMBER} vs {_NUMBER} naive\b.*")
_REPORT_ARENA = re.compile(rf"# arena_size={_NUMBER} total_unshared={_NUMBER} saved={_NUMBER}")
_ROW = re.compile(
    rf"{_NUMBER}\s+{_NUMBER}\s+(%\d{{1,12}})(?:\s+sched=(\d{{1,12}}))?"
    r"(?:\s+view→(%\d+)\+\d+)?(?:\s+(\w+))?(?:\s.*)?"
)
_PHASE = re.compile(r"(?!outputs)(\w+):\s*\[NodeId\(.*")
_FINGERPRINT = re.compile(r"fingerprint:\s*(\w+)")


class Row(NamedTuple):
    line: int
    offset: int
    size: int
    position: int | None
    """Its place in the schedule."""
    root: str
    """For a view, the node that owns its bytes."""


@dataclass
class Printed:
    """Lines count from 1 within the text that was read."""

    nodes: dict[str, Node] = field(default_factory=dict)
    lines: dict[str, int] = field(default_factory=dict)
    outputs: list[str] = field(default_factory=list)
    return_line: int = 0
    rows: dict[str, Row] = field(default_factory=dict)
    phases: dict[str, str] = field(default_factory=dict)
    arena_bytes: int | None = None
    claim: Claim | None = None
    fingerprint: str = ""

    def schedule(self) -> list[str]:
        """The nodes in the order in which they run. One with no row runs at its id."""
        positions = {name: int(name[1:13]) for name in (*self.nodes, *self.rows)}
        for name, row in self.rows.items():
            if row.position is not None:
                positions[name] = row.position
        return sorted(positions, key=positions.__getitem__)


def has_arena(lines: Sequence[str]) -> bool:
    texts = (line.strip() for line in lines[:8])
    return any(_ARENA.fullmatch(text) or _REPORT_ARENA.fullmatch(text) for text in texts)


_READ: WeakKeyDictionary[Unit, Printed] = WeakKeyDictionary()


def printed_in(unit: Unit) -> Printed:
    """Read once for plans and summaries alike, and forgotten with the trace."""
    if unit not in _READ:
        _READ[unit] = read_printed(unit.lines)
    return _READ[unit]


def read_printed(lines: Sequence[str]) -> Printed:
    printed = Printed()
    for number, line in enumerate(lines, 1):
        text = line.strip()
        if found := _ROW.fullmatch(text):
            offset, size, name, position, root, phase = found.groups("")
            place = int(position) if position else None
            printed.rows[name] = Row(number, int(offset), int(size), place, root)
            printed.phases[name] = phase
        elif node := read_node(text):
            printed.nodes[node.name], printed.lines[node.name] = node, number
        elif text.startswith("return "):
            printed.outputs, printed.return_line = re.findall(r"[%h]\d+", text), number
        elif found := _PHASE.fullmatch(text):
            members = re.findall(r"NodeId\((\d+)\)", text)
            printed.phases.update((f"%{member}", found[1]) for member in members)
        elif found := _ARENA.fullmatch(text):
            printed.arena_bytes, printed.claim = int(found[1]), Claim(int(found[2]), int(found[3]))
        elif found := _REPORT_ARENA.fullmatch(text):
            printed.arena_bytes, printed.claim = int(found[1]), Claim(int(found[3]), int(found[2]))
        elif found := _FINGERPRINT.fullmatch(text):
            printed.fingerprint = found[1]
    nodes = {printed.lines[name] - 1: node for name, node in printed.nodes.items()}
    for index, kind in stated_kinds(lines, {at: node.kind for at, node in nodes.items()}).items():
        printed.nodes[nodes[index].name] = nodes[index]._replace(kind=kind)
    return printed


def type_of(node: Node) -> str:
    return f"[{', '.join(node.dimensions)}] {node.dtype}"


COPYING_PASS = "LowerControlFlow"
"""It stamps its name on every node, and drops their origins, although it only copies them."""
_HIR = re.compile(r"hir=(h\d+)")
_PASS = re.compile(r"(?:^|, )pass=([^\s\",]+)$")


class Origin(NamedTuple):
    hir: str
    pass_name: str

    @property
    def maker(self) -> str:
        """The pass that made the node, if one did."""
        return "" if self.pass_name == COPYING_PASS else self.pass_name


def origin_of(node: Node) -> Origin:
    hir, stamp = _HIR.match(node.origin), _PASS.search(node.origin)
    return Origin(hir[1] if hir else "", stamp[1] if stamp else "")
