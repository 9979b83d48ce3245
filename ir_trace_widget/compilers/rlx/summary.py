"""What RLX's own inspectors tell of a graph, and what can be inferred beside it, as tables."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from ir_trace_widget.compilers.rlx.fusions import Fusion, find_fusions
from ir_trace_widget.compilers.rlx.printed import Printed, origin_of, printed_in, type_of
from ir_trace_widget.languages.rlx.nodes import Node
from ir_trace_widget.plugin import Facts, Module, Parsed, Section, Snapshot, Unit

_MISSED = re.compile(r"\s*(\w+) @ (%\d+)(?: \(.*?\))? — (.*?)(?: → (.*))?")


class Port(NamedTuple):
    role: str
    """`input`, `param` or `output`."""
    name: str
    node: str
    type: str


class Provenance(NamedTuple):
    origin: str
    nodes: tuple[str, ...]


class MissedFusion(NamedTuple):
    pattern: str
    node: str
    reason: str
    hint: str


class RlxFacts(NamedTuple):
    fingerprint: str
    schedule: tuple[str, ...]
    """Only LIR has one."""
    manifest: tuple[Port, ...]
    provenance: tuple[Provenance, ...]
    fusions: tuple[Fusion, ...]
    fusion_peaks: tuple[int, int] | None
    """The most bytes that are live at once before fusion and after it, by the graphs' shapes."""
    missed_fusions: tuple[MissedFusion, ...]


def rlx_facts(parser: Parsed, snapshots: Sequence[Snapshot]) -> dict[Unit, Facts]:
    """Of each graph in the last snapshot. The earlier ones may hold it as it was before fusion."""
    module, found = parser.module(snapshots[-1]), {}
    for unit in module.functions.values():
        facts, lines = _facts(parser, snapshots, module, unit), printed_in(unit).lines
        sections = [
            Section(caption, columns, rows, [lines.get(node, 0) for node in nodes])
            for caption, columns, rows, nodes in _tables(facts, unit)
            if nodes
        ]
        fused = [lines[node] for fusion in facts.fusions for node in fusion.nodes]
        found[unit] = Facts(facts, sections, facts.fingerprint, facts.fusion_peaks, fused)
    return found


def _facts(parser: Parsed, snapshots: Sequence[Snapshot], module: Module, unit: Unit) -> RlxFacts:
    printed = printed_in(unit)
    following = module.units[module.units.index(unit) + 1 :][:1]
    report = [line for each in following if not each.name for line in each.lines]
    missed = (_MISSED.fullmatch(line.rstrip()) for line in report)
    unfused = _unfused(parser, snapshots, unit.name) if _is_optimized(printed) else None
    return RlxFacts(
        printed.fingerprint,
        () if printed.arena_bytes is None else tuple(printed.schedule()),
        tuple(_manifest(printed)),
        _provenance(printed),
        *find_fusions(printed, unfused),
        tuple(MissedFusion(*found.groups("")) for found in missed if found),
    )


def _is_optimized(printed: Printed) -> bool:
    return any("pass=" in node.origin for node in printed.nodes.values())


def _unfused(parser: Parsed, snapshots: Sequence[Snapshot], name: str) -> Printed | None:
    for snapshot in reversed(snapshots):
        unit = parser.module(snapshot).functions.get(name)
        if unit and "%0" in (printed := printed_in(unit)).nodes and not _is_optimized(printed):
            return printed if printed.outputs else None
    return None


def _manifest(printed: Printed) -> Iterator[Port]:
    nodes = printed.nodes
    for kind in ("Input", "Param"):
        for node in nodes.values():
            if node.kind == kind:
                # The short form of a graph has no labels.
                name = node.label or node.operation.partition('("')[2].removesuffix('")')
                yield Port(kind.lower(), name, node.name, type_of(node))
    for name in printed.outputs:
        if name in nodes:
            yield Port("output", nodes[name].label, name, type_of(nodes[name]))


def _provenance(printed: Printed) -> tuple[Provenance, ...]:
    groups: dict[str, list[str]] = {}
    for node in printed.nodes.values():
        if origin := _describe_origin(node):
            groups.setdefault(origin, []).append(node.name)
    return tuple(Provenance(origin, tuple(nodes)) for origin, nodes in groups.items())


def _describe_origin(node: Node) -> str:
    origin = origin_of(node)
    if origin.maker:
        # Such a node's block is copied from an operand, so to name it would mislead.
        return f"made by {origin.maker}"
    if origin.hir and node.kind in ("Input", "Param"):
        return "HIR's inputs and parameters"
    if origin.hir:
        return f"lowered from {origin.hir} {node.label}".rstrip()
    return f"origin dropped by {origin.pass_name}" if origin.pass_name else ""


_Table = tuple[str, Sequence[str], Sequence[Sequence[object]], Sequence[str]]
"""A caption, columns, rows, and the node that each row leads to."""


def _tables(facts: RlxFacts, unit: Unit) -> Iterator[_Table]:
    missed, manifest = facts.missed_fusions, facts.manifest
    origins = [(each.origin, len(each.nodes), _ranges(each.nodes)) for each in facts.provenance]
    firsts = [each.nodes[0] for each in facts.provenance]
    yield _fusions(facts)
    yield "Missed fusions", MissedFusion._fields, missed, [each.node for each in missed]
    yield "Inputs and outputs", Port._fields, manifest, [each.node for each in manifest]
    yield "Provenance", ("origin", "count", "nodes"), origins, firsts
    yield _schedule(facts, unit)


def _fusions(facts: RlxFacts) -> _Table:
    is_compared = facts.fusion_peaks is not None
    rows = [
        {
            "made": _tally(each.opcodes),
            **({"from (inferred)": _tally(each.replaced_opcodes)} if is_compared else {}),
            **({"bytes before": _size(each.bytes_before)} if is_compared else {}),
            "bytes after": _size(each.bytes_after),
            "at the peak": _size(each.bytes_at_peak),
            "nodes": _ranges(each.nodes),
            "pass": each.pass_name,
            **({"blocks": ", ".join(each.blocks)} if is_compared else {}),
        }
        for each in facts.fusions
    ]
    columns, cells = list(rows[0]) if rows else [], [list(row.values()) for row in rows]
    return "Fusions", columns, cells, [each.nodes[0] for each in facts.fusions]


def _schedule(facts: RlxFacts, unit: Unit) -> _Table:
    printed = printed_in(unit)
    kinds = {name: node.kind for name, node in printed.nodes.items()}
    rows = [
        (time, name, kinds.get(name, ""), printed.phases.get(name, ""))
        for time, name in enumerate(facts.schedule)
    ]
    return "Schedule", ("time", "node", "operation", "phase"), rows, facts.schedule


def _size(size: int | None) -> int | str:
    return "dynamic" if size is None else size


def _tally(opcodes: Sequence[str]) -> str:
    counts = Counter(opcodes).items()
    return ", ".join(f"{count} {opcode}" if count > 1 else opcode for opcode, count in counts)


def _ranges(nodes: Sequence[str]) -> str:
    """Such as `%3 to %7, %9`."""
    runs = groupby(enumerate(nodes), lambda each: int(each[1][1:13]) - each[0])
    names = ([name for _, name in run] for _, run in runs)
    return ", ".join(f"{run[0]} to {run[-1]}" if len(run) > 2 else ", ".join(run) for run in names)
