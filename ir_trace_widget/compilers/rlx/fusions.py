"""What became of each node, what RLX fused, and what that did to the memory that is needed.

Passes renumber nodes and leave no mapping, so one is inferred by following the edges of both
graphs back from the outputs.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ir_trace_widget.compilers.rlx.memory import Demand
from ir_trace_widget.compilers.rlx.printed import Printed, origin_of, type_of
from ir_trace_widget.languages.rlx.nodes import Node

_FUSING_PASSES = ("fuse_", "mark_")


class Fusion(NamedTuple):
    """One rewrite. What it replaced is inferred, and empty if the trace has no unfused graph."""

    pass_name: str
    nodes: tuple[str, ...]
    opcodes: tuple[str, ...]
    replaced: tuple[str, ...]
    """Nodes of the graph before fusion, under their ids there."""
    replaced_opcodes: tuple[str, ...]
    blocks: tuple[str, ...]
    """The names of the blocks that those belonged to."""
    bytes_before: int | None
    bytes_after: int | None
    """The size of its nodes' tensors, less views; None if a shape is dynamic."""
    bytes_at_peak: int | None
    """How much of that is live when the fused graph needs the most."""


class Fused(NamedTuple):
    fusions: tuple[Fusion, ...] = ()
    peaks: tuple[int, int] | None = None
    """The most bytes that are live at once before fusion, and after it."""


def find_fusions(fused: Printed, unfused: Printed | None) -> Fused:
    groups = _groups(fused)
    if not groups:
        return Fused()
    earlier = unfused or Printed()
    counterparts = Counterparts(earlier, fused)
    before, after = Demand(earlier), Demand(fused)
    settled = set(counterparts.values())
    fusions = []
    for nodes in groups:
        results = [counterparts[node.name] for node in nodes if node.name in counterparts]
        replaced = _replaced(earlier, results, settled)
        fusions.append(
            Fusion(
                origin_of(nodes[-1]).maker,
                tuple(node.name for node in nodes),
                tuple(node.kind for node in nodes),
                tuple(node.name for node in replaced),
                tuple(node.kind for node in replaced),
                tuple(dict.fromkeys(node.label for node in replaced if node.label)),
                before.total(replaced),
                after.total(nodes),
                after.total(node for node in nodes if node.name in after.at_peak),
            )
        )
    return Fused(tuple(fusions), (before.peak_bytes, after.peak_bytes) if unfused else None)


def _groups(fused: Printed) -> list[list[Node]]:
    """The nodes that fusion made. Those that are tied by its scaffolding are one rewrite."""
    added = scaffolding(fused)
    groups: list[list[Node]] = []
    group_of: dict[str, list[Node]] = {}
    for name, node in fused.nodes.items():
        if not origin_of(node).maker.startswith(_FUSING_PASSES):
            continue
        tied = (group_of[each] for each in node.operands if each in added and each in group_of)
        group_of[name] = next(tied, [])
        if not group_of[name]:
            groups.append(group_of[name])
        group_of[name].append(node)
    return groups


def _replaced(unfused: Printed, results: list[str], settled: set[str]) -> list[Node]:
    """The nodes that computed the results, back to those that are still there or `settled`."""
    found = [unfused.nodes[name] for name in dict.fromkeys(results) if name in unfused.nodes]
    for node in found:
        for name in node.operands:
            source = unfused.nodes.get(name)
            if source and source.operands and name not in settled:
                settled.add(name)
                found.append(source)
    return sorted(found, key=lambda node: unfused.lines[node.name])


def node_origins(before: Printed, after: Printed) -> tuple[tuple[int, int], ...]:
    """For `StepRecord.origins`: what `hir=` states, or what the edges of both graphs bear out."""
    if before.nodes == after.nodes:
        return ()
    is_lowering = any(name.startswith("h") for name in before.nodes)
    pairs = _lowered(before, after) if is_lowering else _rewritten(before, after)
    return tuple(sorted((before.lines[old] - 1, after.lines[new] - 1) for old, new in pairs))


def _lowered(hir: Printed, mir: Printed) -> Iterator[tuple[str, str]]:
    for name, node in mir.nodes.items():
        origin = origin_of(node)
        # A pass copies the `hir=` of a node that it makes from an operand.
        if origin.hir in hir.nodes and not origin.pass_name:
            yield origin.hir, name


def _rewritten(before: Printed, after: Printed) -> Iterator[tuple[str, str]]:
    """Counterparts are inferred from the outputs, so each must also hold from the inputs on."""
    counterparts, added = Counterparts(before, after), scaffolding(after)
    settled = set(counterparts.values())
    groups = {node.name: group for group in _groups(after) for node in group}
    olds, news = _named_once(before), _named_once(after)
    same = {new: olds[key] for key, new in news.items() if key in olds}
    yield from ((old, new) for new, old in same.items())
    for name, node in after.nodes.items():
        old = before.nodes.get(counterparts.get(name, ""))
        if not old or name in same or type_of(old) != type_of(node):
            continue
        if (old.operation, old.operands) == (node.operation, tuple(map(same.get, node.operands))):
            same[name] = old.name
            yield old.name, name
        elif group := groups.get(name):
            results = {at.name: counterparts[at.name] for at in group if at.name in counterparts}
            replaced = _replaced(before, list(results.values()), settled)
            if set(map(same.get, _read_by(group, after))) == _read_by(replaced, before):
                same |= results
                products = [at.name for at in group if at.name in added and at.kind == "MatMul"]
                yield from _shares(replaced, results, products)


def _named_once(graph: Printed) -> dict[str, str]:
    """The inputs and parameters, by their text, less any that share it."""
    named = [node for node in graph.nodes.values() if node.kind in _NAMED]
    counts = Counter(node.operation for node in named)
    return {node.operation: node.name for node in named if counts[node.operation] == 1}


def _read_by(nodes: Sequence[Node], graph: Printed) -> set[str]:
    """What they read of other nodes. Constants print no value, so they prove nothing."""
    read = {name for node in nodes for name in node.operands} - {node.name for node in nodes}
    return {
        name for name in read if name not in graph.nodes or graph.nodes[name].kind != "Constant"
    }


def _shares(
    replaced: Sequence[Node], results: dict[str, str], products: Sequence[str]
) -> Iterator[tuple[str, str]]:
    """Which of a fusion's nodes took over each replaced one. Joined weights replace nothing."""
    heirs = {old: {new} for new, old in results.items()}
    for node in reversed(replaced):
        own = heirs.get(node.name, set())
        if products and node.kind == "MatMul":
            own = {*products, *(new for new in own if results[new] == node.name)}
        yield from ((node.name, new) for new in own)
        for operand in set(node.operands) - set(results.values()):
            heirs.setdefault(operand, set()).update(own & results.keys())


_NAMED = ("Input", "Param")
_MAX_CANDIDATES = 64
"""How far behind a fused node's counterpart those of its operands are looked for."""


def scaffolding(fused: Printed) -> set[str]:
    """The tensors that only fusion needs: weights that it joined, and their product."""
    made = {name: node for name, node in fused.nodes.items() if origin_of(node).maker}
    joined = {name for name, node in made.items() if node.kind == "Concat"}
    products = (name for name, node in made.items() if node.kind == "MatMul")
    return joined | {name for name in products if joined.intersection(made[name].operands)}


class Counterparts(dict[str, str]):
    """From a node after fusion to the one before it that holds the same tensor."""

    def __init__(self, unfused: Printed, fused: Printed) -> None:
        self._old = unfused.nodes
        self._taken: set[str] = set()
        ranks = _ranks_by_first_use(unfused)
        self._old_reach, self._new_reach = _reach(unfused, ranks), _reach(fused, ranks)
        self._pair_all(fused.outputs, unfused.outputs)
        added = scaffolding(fused)
        # For each node, the old nodes that lie downstream of its counterpart.
        anchors: dict[str, list[str]] = defaultdict(list)
        for name, node in reversed(fused.nodes.items()):
            if name not in self and name not in added and node.operands:
                self._pair_all([name], self._search(node, anchors[name])[:1])
            old = self._old.get(self.get(name, ""))
            if old and (old.operation, len(old.operands)) == (node.operation, len(node.operands)):
                self._pair_all(node.operands, old.operands)
                continue
            for operand in node.operands:
                anchors[operand] += [old.name] if old else anchors[name][:_MAX_CANDIDATES]

    def _pair_all(self, news: Sequence[str], olds: Sequence[str]) -> None:
        for new, old in zip(news, olds, strict=False):
            self._taken.add(self.setdefault(new, old))

    def _search(self, node: Node, anchors: list[str]) -> list[str]:
        """The free nodes behind the anchors that could be this one, likeliest first."""
        queue = list(dict.fromkeys(anchors))
        start = len(queue)
        for name in queue:
            if len(queue) < start + _MAX_CANDIDATES:
                operands = dict.fromkeys(self._old[name].operands)
                free = (each for each in operands if each in self._old and each not in self._taken)
                queue += [each for each in free if each not in queue]
        reach, is_made = self._new_reach[node.name], origin_of(node).maker
        fitting = [
            old.name
            for old in map(self._old.__getitem__, queue[start:])
            if old.operands
            and type_of(old) == type_of(node)
            and self._old_reach[old.name] <= reach
            and (is_made or old.operation == node.operation)
        ]
        return sorted(fitting, key=lambda name: self._old_reach[name] != reach)


def _ranks_by_first_use(graph: Printed) -> dict[str, int]:
    read = (graph.nodes.get(name) for node in graph.nodes.values() for name in node.operands)
    named = dict.fromkeys(node.operation for node in read if node and node.kind in _NAMED)
    return {operation: rank for rank, operation in enumerate(named, 1)}


def _reach(graph: Printed, ranks: dict[str, int]) -> dict[str, int]:
    """The latest input or parameter that each node depends on. Fusion never makes it earlier."""
    reach: dict[str, int] = {}
    for name, node in graph.nodes.items():
        behind = (reach.get(operand, 0) for operand in node.operands)
        reach[name] = max(behind, default=ranks.get(node.operation, 0))
    return reach
