"""The graphs before and after a pass as one. Mirrored by the viewer's changes.ts."""

from collections import defaultdict
from typing import Literal, NamedTuple

from ir_trace_widget.analysis.changes import DELETED, FORMAT, INSERTED, NAMES, TYPES
from ir_trace_widget.analysis.pairing.result import Pairing
from ir_trace_widget.graph.model import NO_CLUSTER, Cluster, Edge, Function, Network, Node, among
from ir_trace_widget.model.statements import NO_PARENT, Kind
from ir_trace_widget.model.steps import Side

Status = Literal["", "added", "removed", "changed"]


class Changes(NamedTuple):
    nodes: list[Node]
    """A removed one is as it was before, and any other as it is after."""
    edges: list[Edge]
    clusters: list[Cluster]
    origins: list[tuple[Side, int]]
    """For each node, its side and its id there."""
    node_statuses: list[Status]
    edge_statuses: list[Status]
    ids: dict[tuple[Side, int], int]
    """For each node of either side, its id here."""

    def only(self, kept: list[int]) -> "Changes":
        nodes, edges = among(self.nodes, self.edges, kept)
        places = {old: new for new, old in enumerate(kept)}
        return self._replace(
            nodes=nodes,
            edges=list(edges.values()),
            origins=[self.origins[at] for at in kept],
            node_statuses=[self.node_statuses[at] for at in kept],
            edge_statuses=[self.edge_statuses[at] for at in edges],
            ids={origin: places[at] for origin, at in self.ids.items() if at in places},
        )


def graph_of_changes(before: Network, after: Network, pairing: Pairing, ignored: int) -> Changes:
    formers = _formers(before, after, pairing)
    survivors = {old: new for new, old in formers.items()}
    clusters, homes = _merged_clusters(before, after, survivors)
    # A removed node goes after the last survivor that it followed.
    removed: dict[int, list[int]] = defaultdict(list)
    latest = -1
    for node in before.nodes:
        latest = survivors.get(node.id, latest)
        if node.id not in survivors:
            removed[latest].append(node.id)
    origins: list[tuple[Side, int]] = []
    for new in range(-1, len(after.nodes)):
        if new >= 0:
            origins.append(("after", new))
        origins += [("before", old) for old in removed[new]]
    nodes: list[Node] = []
    statuses: list[Status] = []
    for side, own in origins:
        node = (before if side == "before" else after).nodes[own]
        if side == "before":
            node = node._replace(cluster=homes[node.cluster])
            statuses.append("removed")
        elif own in formers:
            changes = _changes_of(before, before.nodes[formers[own]], after, node, pairing)
            statuses.append("changed" if changes & ~ignored & ~FORMAT else "")
        else:
            statuses.append("added")
        nodes.append(node._replace(id=len(nodes)))
    ids = {origin: position for position, origin in enumerate(origins)}
    ids |= {("before", old): ids["after", new] for old, new in survivors.items()}
    edges, edge_statuses = _merged_edges(_moved(before, "before", ids), _moved(after, "after", ids))
    return Changes(nodes, edges, clusters, origins, statuses, edge_statuses, ids)


def _formers(before: Network, after: Network, pairing: Pairing) -> dict[int, int]:
    """For a node after, its node before."""
    free: dict[int, list[Node]] = defaultdict(list)
    for node in after.nodes:
        free[node.line - 1].append(node)
    formers, unnamed = {}, []
    # Arguments share a statement. They keep their names, or else their order.
    for old in before.nodes:
        line = pairing.follow(old.line - 1)[0]
        candidates = [] if line is None else free[line]
        place = next((at for at, new in enumerate(candidates) if new.name == old.name), None)
        if place is None:
            unnamed.append((old, candidates))
        else:
            formers[candidates.pop(place).id] = old.id
    return formers | {candidates.pop(0).id: old.id for old, candidates in unnamed if candidates}


def _changes_of(before: Network, old: Node, after: Network, new: Node, pairing: Pairing) -> int:
    changes = _changes_in(before, old, pairing, backward=False)
    changes |= _changes_in(after, new, pairing, backward=True)
    if new.opcode != "argument" or not changes:
        return changes
    return NAMES * (old.name != new.name) | changes & TYPES * (old.type != new.type)


def _changes_in(network: Network, node: Node, pairing: Pairing, *, backward: bool) -> int:
    """Those of its statement, of the lines that close its regions, and of a block's operations."""
    function, own = network.function_of(node), network.statement(node)
    forms, parents = function.statements.forms, function.statements.parents

    def at(index: int) -> int:
        return pairing.follow(function.line(index) - 1, backward=backward)[1]

    is_block, is_entry = node.kind == "block", node.kind == "block" and node.name == "entry"
    if not is_block and forms[own].kind != Kind.OPERATION:
        return at(own)
    changes = 0 if is_entry else at(own)
    # In a pasted snippet, nothing opens the entry block.
    if is_entry and parents[own + 1 : own + 2] != [own]:
        own = NO_PARENT
    for index in range(own + 1, len(forms)):
        kind, is_child = forms[index].kind, parents[index] == own
        if parents[index] < own or (is_block and is_child and kind == Kind.LABEL):
            break
        if is_child and is_block and kind == Kind.OPERATION:
            changes |= at(index)
        elif is_child and not is_entry and kind == Kind.CLOSER:
            changes |= at(index) & ~(INSERTED | DELETED)
    return changes


def _merged_clusters(
    before: Network, after: Network, survivors: dict[int, int]
) -> tuple[list[Cluster], dict[int, int]]:
    """A cluster is the one that its first survivor is in, or one that keeps its label and place."""
    clusters, homes = list(after.clusters), {NO_CLUSTER: NO_CLUSTER}
    known = {cluster: position for position, cluster in enumerate(clusters)}
    landed: dict[int, int] = {}
    for old, new in sorted(survivors.items()):
        landed.setdefault(before.nodes[old].cluster, after.nodes[new].cluster)
    for position, cluster in enumerate(before.clusters):
        moved = cluster._replace(parent=homes[cluster.parent])
        home = landed.get(position, NO_CLUSTER)
        if home in (NO_CLUSTER, moved.parent):
            home = known.get(moved, len(clusters))
        if home == len(clusters):
            clusters.append(moved)
        homes[position] = home
    return clusters, homes


def _moved(network: Network, side: Side, ids: dict[tuple[Side, int], int]) -> list[Edge]:
    return [
        edge._replace(source=ids[side, edge.source], target=ids[side, edge.target])
        for edge in network.edges
    ]


def _merged_edges(olds: list[Edge], news: list[Edge]) -> tuple[list[Edge], list[Status]]:
    def key(edge: Edge) -> Edge:
        return edge if edge.kind in ("branch", "back") else edge._replace(name="")

    unmatched: dict[Edge, list[Edge]] = defaultdict(list)
    for edge in olds:
        unmatched[key(edge)].append(edge)
    statuses: list[Status] = []
    for edge in news:
        same = unmatched[key(edge)]
        statuses.append("" if same and same.pop() else "added")
    gone = [edge for each in unmatched.values() for edge in each]
    for _ in gone:
        statuses.append("removed")
    return [*news, *gone], statuses


def counterpart(function: Function, side: Side, pairing: Pairing) -> str:
    """A function's key on the other side, even if the pass renamed it."""
    own, other = (pairing.before, pairing.after)[:: 1 if side == "before" else -1]
    key, forms = function.unit.name, function.statements.forms
    header = next((at for at, form in enumerate(forms) if form.kind == Kind.HEADER), 0)
    line = pairing.follow(function.line(header) - 1, backward=side == "after")[0]
    renamed = "" if key in other.functions or line is None else other.locate(line)[0].name
    return renamed if renamed and renamed not in own.functions else key
