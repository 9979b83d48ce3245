"""Clusters from dotted names. Mirrored by the viewer's groups.ts."""

from collections import Counter
from dataclasses import replace

from ir_trace_widget.graph.model import NO_CLUSTER, Cluster, Network

_MAX_DEPTH = 8


def grouped_by_name(network: Network) -> Network:
    """Optimising drops all names but the parameters', so a node may go by those it reads."""
    nodes = network.nodes
    inputs: list[list[int]] = [[] for _ in nodes]
    users: list[list[int]] = [[] for _ in nodes]
    for edge in network.edges:
        inputs[edge.target].append(edge.source)
        users[edge.source].append(edge.target)
    paths = [""] * len(nodes)
    inferred = set()
    for node in (each for each in nodes if each.kind == "operation"):
        own = [at for at in inputs[node.id] if nodes[at].kind == "constant" and len(users[at]) == 1]
        names = [nodes[at].detail for at in own if nodes[at].detail]
        if "." in node.detail:
            paths[node.id] = node.detail
        elif not node.detail:
            latest = paths[max(inputs[node.id], default=node.id)]
            paths[node.id] = names[0].rpartition(".")[0].partition(".")[0] if names else latest
            inferred.add(paths[node.id])
    sizes = Counter(prefix for path in paths for prefix in _prefixes(path))
    for node in nodes:
        if node.kind == "constant" and len(users[node.id]) == 1:
            paths[node.id] = paths[users[node.id][0]]
    ids: dict[str, int] = {}
    clusters, grouped = [], []
    for node, path in zip(nodes, paths, strict=True):
        cluster = NO_CLUSTER
        for prefix in (each for each in _prefixes(path) if sizes[each] > 1):
            if prefix not in ids:
                ids[prefix] = len(ids)
                clusters.append(Cluster(prefix + " (inferred)" * (prefix in inferred), cluster))
            cluster = ids[prefix]
        grouped.append(node._replace(cluster=cluster))
    return replace(network, nodes=grouped, clusters=clusters)


def _prefixes(path: str) -> list[str]:
    parts = path.split(".")[:_MAX_DEPTH] if path else []
    return [".".join(parts[: count + 1]) for count in range(len(parts))]
