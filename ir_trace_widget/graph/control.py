"""Blocks and the branches between them. Mirrored by the viewer's control.ts."""

import re

from ir_trace_widget.graph.model import NO_CLUSTER, Edge, Function, Network, Node
from ir_trace_widget.model.statements import NO_PARENT, UNBOUND, Kind, Statements

Branches = dict[int, list[int]]
"""Each block's successors. A block is its label, or the statement that opens its region."""


def label_of(statements: Statements, value: int) -> int | None:
    """The block that a value names, if it names one."""
    if value == UNBOUND:
        return None
    owner = statements.owners[value]
    is_label = statements.forms[owner].kind == Kind.LABEL
    return owner if is_label and statements.first_values[owner] == value else None


def find_branches(function: Function) -> Branches:
    statements = function.statements
    branches: Branches = {}
    for index, form in enumerate(statements.forms):
        if form.kind == Kind.OPERATION and "merge" not in function.parts(index):
            for value in statements.reads[index]:
                if (label := label_of(statements, value)) is not None:
                    branches.setdefault(statements.parents[index], []).append(label)
    return branches


def back_branches(branches: Branches) -> set[tuple[int, int]]:
    """Those that close a loop. The order of blocks in the text does not tell."""
    found = set()
    is_open: dict[int, bool] = {}
    for root in branches:
        if root in is_open:
            continue
        is_open[root] = True
        path = [(root, iter(branches[root]))]
        while path:
            block, successors = path[-1]
            successor = next(successors, None)
            if successor is None:
                is_open[path.pop()[0]] = False
            elif successor not in is_open:
                is_open[successor] = True
                path.append((successor, iter(branches.get(successor, ()))))
            elif is_open[successor]:
                found.add((block, successor))
    return found


def control_flow(function: Function) -> Network:
    """A node for each block; its `detail` is the block's operations, one a line."""
    statements = function.statements
    branches = find_branches(function)
    blocks = sorted({*branches, *(each for targets in branches.values() for each in targets)})
    ids = {block: position for position, block in enumerate(blocks)}
    bodies: dict[int, list[str]] = {block: [] for block in blocks}
    for index, (form, parent) in enumerate(zip(statements.forms, statements.parents, strict=True)):
        if form.kind == Kind.OPERATION and parent in bodies:
            bodies[parent].append(function.text(index))
    nodes = []
    for block in blocks:
        is_label = block != NO_PARENT and statements.forms[block].kind == Kind.LABEL
        name = statements.forms[block].defs[0] if is_label else "entry"
        body, line = "\n".join(bodies[block]), function.line(max(block, 0))
        nodes.append(Node(ids[block], "block", name, "block", "", body, line, NO_CLUSTER))
    back, two_way = back_branches(branches), function.rules.two_way
    edges = []
    for block, targets in branches.items():
        is_two_way = len(targets) == 2 and two_way and re.search(two_way, bodies[block][-1])
        for position, target in enumerate(targets):
            name = ("true", "false")[position] if is_two_way else ""
            is_back = (block, target) in back
            edges.append(Edge(ids[block], ids[target], "back" if is_back else "branch", name))
    return Network(function, nodes, edges, [])
