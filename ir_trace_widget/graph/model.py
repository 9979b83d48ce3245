"""A function as a table of nodes, edges and clusters."""

import re
from bisect import bisect_right
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

from ir_trace_widget.graph.labels import parts_of
from ir_trace_widget.model.errors import TraceError
from ir_trace_widget.model.language import GraphRules
from ir_trace_widget.model.statements import UNBOUND, Kind, Module, Statements, Unit
from ir_trace_widget.parser import Parser
from ir_trace_widget.registry import language_named, live_objects

NO_CLUSTER = -1
_MAIN = re.compile(r"(?:^|\.)main(?:\.\d+)?$")

NodeKind = Literal["argument", "constant", "operation", "output", "block"]
EdgeKind = Literal["value", "carried", "read", "write", "branch", "back"]


class Function(NamedTuple):
    unit: Unit
    statements: Statements
    start: int = 0
    """Its first line in the snapshot, from 0."""

    @property
    def rules(self) -> GraphRules:
        return language_named(self.unit.language).graph_rules

    def parts(self, statement: int) -> frozenset[str]:
        return parts_of(self.rules, self.statements.forms[statement].opcode)

    def text(self, statement: int) -> str:
        """On one line, however it was wrapped."""
        starts = self.statements.starts
        lines = self.unit.lines[starts[statement] : starts[statement + 1]]
        text = " ".join([line.strip() for line in lines])
        return re.sub(aside, "", text, count=1) if (aside := self.rules.aside) else text

    def operands(self, statement: int) -> list[str]:
        """Named as their definitions are, which a use need not be."""
        statements = self.statements
        names = list(statements.forms[statement].uses)
        for position, value in enumerate(statements.reads[statement]):
            if value != UNBOUND:
                owner = statements.owners[value]
                names[position] = statements.forms[owner].defs[
                    value - statements.first_values[owner]
                ]
        return names

    def line(self, statement: int) -> int:
        return self.start + self.statements.starts[statement] + 1


class Node(NamedTuple):
    id: int
    """Its position in `nodes`."""
    kind: NodeKind
    name: str
    """The values that it defines, as the text spells them."""
    opcode: str
    type: str
    """As printed; empty where the text does not say."""
    detail: str
    """What the opcode leaves out: a literal, a callee, a label or a loop's range."""
    line: int
    """In the snapshot, from 1."""
    cluster: int
    """A position in `clusters`, or -1."""


class Edge(NamedTuple):
    source: int
    target: int
    kind: EdgeKind
    name: str
    """The value or the buffer; for a branch, `true`, `false`, a switch's case or nothing."""


class Cluster(NamedTuple):
    label: str
    parent: int


@dataclass(frozen=True)
class Network:
    function: Function
    nodes: list[Node]
    edges: list[Edge]
    clusters: list[Cluster]
    notes: tuple[str, ...] = ()
    """Where it had to fall back to something simpler."""
    bodies: tuple[Function, ...] = ()
    """The functions that are drawn inside it."""

    @cached_property
    def _functions(self) -> list[Function]:
        return sorted((*self.bodies, self.function), key=lambda each: each.start)

    def function_of(self, node: Node) -> Function:
        functions = self._functions
        return functions[bisect_right(functions, node.line - 1, key=lambda each: each.start) - 1]

    def statement(self, node: Node) -> int:
        function = self.function_of(node)
        return function.statements.at_line(node.line - 1 - function.start)

    def text(self, node: Node) -> str:
        return self.function_of(node).text(self.statement(node))

    def only(self, kept: list[int]) -> "Network":
        nodes, edges = among(self.nodes, self.edges, kept)
        return replace(self, nodes=nodes, edges=list(edges.values()))


def near(edges: list[Edge], centres: list[int], depth: int) -> list[int]:
    """The nodes within `depth` edges upstream or downstream of some."""
    kept = set(centres)
    for pairs in ([edge[:2] for edge in edges], [edge[1::-1] for edge in edges]):
        seen, frontier = set(centres), set(centres)
        for _ in range(depth):
            frontier = {far for close, far in pairs if close in frontier} - seen
            if not frontier:
                break
            seen |= frontier
        kept |= seen
    return sorted(kept)


def among(
    nodes: list[Node], edges: list[Edge], kept: list[int]
) -> tuple[list[Node], dict[int, Edge]]:
    """Some nodes, numbered anew, and by their former positions the edges between them."""
    ids = {old: new for new, old in enumerate(kept)}
    return [nodes[old]._replace(id=new) for old, new in ids.items()], {
        position: edge._replace(source=ids[edge.source], target=ids[edge.target])
        for position, edge in enumerate(edges)
        if edge.source in ids and edge.target in ids
    }


def ir_text(ir: Any) -> str:
    """Only prints, so the program is left as it was."""
    if isinstance(ir, str):
        return ir
    for objects in live_objects():
        if (text := objects.explicit_text(ir)) is not None:
            return text
    if hasattr(ir, "to_text"):
        return str(ir.to_text())
    raise TypeError(
        f"expected IR text or a compiler's module, got {type(ir).__name__}; "
        "for a file, use irt.load(path).graph(step)"
    )


def main_function(module: Module) -> str:
    """The key of the function called `main`, else of the longest."""
    if not module.functions:
        raise TraceError("there is no function to draw: the text is empty, or not IR with values")
    functions = module.functions
    return max(functions, key=lambda key: (bool(_MAIN.search(key)), len(functions[key].lines)))


def find_function(parser: Parser, module: Module, key: str) -> Function | None:
    """None if there is no such function, or it does not parse."""
    unit = module.functions.get(key)
    if unit is None or parser.statements(unit).problem:
        return None
    return Function(unit, parser.statements(unit), module.start_of[unit])


def read_function(parser: Parser, module: Module, key: str) -> Function:
    unit = module.functions[key]
    statements, start = parser.statements(unit), module.start_of[unit]
    if statements.problem:
        raise TraceError(f"line {start + 1}: {statements.problem} It has no graph until it does.")
    if all(form.kind > Kind.CLOSER for form in statements.forms):
        raise TraceError(f"function {key} has no graph: {unit.language} text is read as lines only")
    return Function(unit, statements, start)
