"""Called bodies, drawn as groups where they are called. Mirrored by the viewer's inlining.ts."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from ir_trace_widget.graph.dataflow import dataflow
from ir_trace_widget.graph.labels import pick
from ir_trace_widget.graph.model import NO_CLUSTER, Cluster, Edge, Function, Network, Node

MAX_DEPTH = 4
MAX_NODES = 100_000
_TOO_LARGE = "The graph is too large for all called bodies to be drawn; some calls are plain nodes."


def with_bodies(function: Function, named: Callable[[str], Function | None]) -> Network:
    """A body reads the call's operands directly, and hands its result to the call's node."""
    return _Inliner(named).build(function, ()) if function.rules.inlined else dataflow(function)


class _Inliner:
    def __init__(self, named: Callable[[str], Function | None]) -> None:
        self._named, self._room = named, MAX_NODES

    def build(self, function: Function, callers: tuple[str, ...]) -> Network:
        own, callers = dataflow(function), (*callers, function.unit.name)
        self._room -= len(own.nodes)
        bodies, notes = {}, list(own.notes)
        for node in own.nodes:
            text = function.text(own.statement(node)) if node.kind == "operation" else ""
            name = pick([function.rules.inlined], text)
            if name and name not in callers and (callee := self._named(name)):
                if self._room > 0 and len(callers) <= MAX_DEPTH:
                    bodies[node.id] = self.build(callee, callers)
                else:
                    notes.append(_TOO_LARGE)
        notes += [note for body in bodies.values() for note in body.notes]
        return replace(_spliced(own, bodies), notes=tuple(dict.fromkeys(notes)))


def _spliced(own: Network, bodies: dict[int, Network]) -> Network:
    inputs = defaultdict(list)
    for edge in own.edges:
        inputs[edge.target].append(edge)
    nodes: list[Node] = []
    clusters, ids, inner_ids, functions = list(own.clusters), [], {}, list(own.bodies)
    operands = {call: _operands(own, call, body, inputs[call]) for call, body in bodies.items()}
    for node in own.nodes:
        cluster = node.cluster
        if body := bodies.get(node.id):
            cluster = len(clusters)
            homes = {at: cluster + 1 + at for at in range(NO_CLUSTER, len(body.clusters))}
            clusters.append(Cluster(f"{node.opcode} {node.name}".strip(), node.cluster))
            clusters += [each._replace(parent=homes[each.parent]) for each in body.clusters]
            functions += [body.function, *body.bodies]
            for each in body.nodes:
                if each.id not in operands[node.id]:
                    inner_ids[node.id, each.id] = len(nodes)
                    kind = "operation" if each.kind == "output" else each.kind
                    place = homes[each.cluster]
                    nodes.append(each._replace(id=len(nodes), kind=kind, cluster=place))
        ids.append(len(nodes))
        nodes.append(node._replace(id=len(nodes), cluster=cluster))
    passed = {edge for each in operands.values() for edges in each.values() for edge in edges}
    edges = [
        edge._replace(source=ids[edge.source], target=ids[edge.target])
        for edge in own.edges
        if edge not in passed
    ]
    for call, body in bodies.items():
        results = [Edge(each.id, -1, "value", each.name) for each in _results(body)]
        for edge in (*body.edges, *results):
            target = inner_ids.get((call, edge.target), ids[call])
            if edge.source in operands[call]:
                given = operands[call][edge.source]
                edges += [each._replace(source=ids[each.source], target=target) for each in given]
            else:
                edges.append(edge._replace(source=inner_ids[call, edge.source], target=target))
    return Network(own.function, nodes, edges, clusters, bodies=tuple(functions))


def _operands(own: Network, call: int, body: Network, inputs: list[Edge]) -> dict[int, list[Edge]]:
    """For a body's arguments, the edges into the call that each stands for."""
    index = own.statement(own.nodes[call])
    names = own.function.operands(index)[: own.function.statements.forms[index].operand_count]
    by_name = defaultdict(list)
    for edge in dict.fromkeys(inputs):
        by_name[edge.name].append(edge)
    found = {}
    arguments = (each for each in _top_level(body) if each.kind == "argument")
    for order, node in enumerate(arguments):
        stated = pick([body.function.rules.argument_position], body.text(node))
        position = int(stated) if re.fullmatch("[0-9]{1,9}", stated) else order
        if position < len(names) and names[position] in by_name:
            found[node.id] = by_name[names[position]]
    return found


def _top_level(body: Network) -> list[Node]:
    """Less the nodes of the bodies that it calls in turn."""
    return [node for node in body.nodes if body.function_of(node) is body.function]


def _results(body: Network) -> list[Node]:
    nodes, rule = _top_level(body), body.function.rules.result
    marked = [node for node in nodes if rule and re.search(rule, body.text(node))]
    return marked or [node for node in nodes if node.kind == "output"] or nodes[-1:]
