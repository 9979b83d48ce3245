"""Blocks and the branches between them. Mirrored by the viewer's control.ts."""

import re

from ir_trace_widget.graph.model import NO_CLUSTER, Edge, Function, Network, Node
from ir_trace_widget.model.language import GraphRules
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


def targets_of(function: Function, index: int) -> list[int]:
    """The blocks that a statement branches to."""
    statements = function.statements
    form, lister = statements.forms[index], function.rules.successors
    may_branch = form.opcode == lister if lister else form.kind == Kind.OPERATION
    if not may_branch or "merge" in function.parts(index):
        return []
    labels = (label_of(statements, value) for value in statements.reads[index])
    return [label for label in labels if label is not None]


def find_branches(function: Function) -> Branches:
    branches: Branches = {}
    for index, parent in enumerate(function.statements.parents):
        if targets := targets_of(function, index):
            branches.setdefault(parent, []).extend(targets)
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
    back, edges = back_branches(branches), []
    for block, targets in branches.items():
        names = _conditions("".join(bodies[block][-1:]), len(targets), function.rules)
        for target, name in zip(targets, names, strict=True):
            is_back = (block, target) in back
            edges.append(Edge(ids[block], ids[target], "back" if is_back else "branch", name))
    return Network(function, nodes, edges, [])


def _conditions(text: str, count: int, rules: GraphRules) -> list[str]:
    """When each of a branch's targets is taken."""
    if count == 2 and rules.two_way and re.search(rules.two_way, text):
        return ["true", "false"]
    cases = [found[1] for found in re.finditer(rules.cases, text)] if rules.cases else []
    if cases and count - len(cases) in (0, 1):
        return ["default", *cases][-count:]
    return [""] * count
