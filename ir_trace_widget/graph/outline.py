"""Which statements become nodes and clusters. Mirrored by the viewer's outline.ts."""

from collections import Counter

from ir_trace_widget.graph.labels import argument_types, detail_of, result_type
from ir_trace_widget.graph.model import NO_CLUSTER, Cluster, Function, Node, NodeKind
from ir_trace_widget.model.statements import NO_PARENT, Kind
from ir_trace_widget.registry import language_named

NO_NODE = -1
_SPECIAL_KINDS: tuple[NodeKind, ...] = ("argument", "constant", "output")


class Outline:
    def __init__(self, function: Function) -> None:
        self.function = function
        self.is_indented = language_named(function.unit.language).indented
        forms, parents = function.statements.forms, function.statements.parents
        self.nodes: list[Node] = []
        self.clusters: list[Cluster] = []
        self.node_of = [NO_NODE] * len(forms)
        """For each statement, its operation's node."""
        self.producers: list[int] = []
        """For each value, its node."""
        self.ends = list(range(len(forms)))
        """For each statement, the last one inside it."""
        for index in reversed(range(len(forms))):
            if parents[index] != NO_PARENT and forms[index].kind < Kind.TEXT:
                self.ends[parents[index]] = max(self.ends[parents[index]], self.ends[index])
        self._labels = Counter(
            parent for parent, form in zip(parents, forms, strict=True) if form.kind == Kind.LABEL
        )
        inside: list[int] = []
        for index, parent in enumerate(parents):
            cluster = NO_CLUSTER if parent == NO_PARENT else inside[parent]
            if label := self._cluster_label(index):
                self.clusters.append(Cluster(label, cluster))
                cluster = len(self.clusters) - 1
            inside.append(cluster)
            self._add_nodes(index, cluster)

    def contains(self, outer: int, statement: int) -> bool:
        return outer <= statement <= self.ends[outer]

    def _cluster_label(self, index: int) -> str:
        statements = self.function.statements
        form, parent = statements.forms[index], statements.parents[index]
        if self.ends[index] == index or (form.kind != Kind.OPERATION and parent == NO_PARENT):
            return ""
        if form.kind == Kind.LABEL:
            is_whole_region = self._labels[parent] == 1 and index == parent + 1
            return "" if is_whole_region or not form.defs else form.defs[0]
        if form.kind == Kind.CLOSER:
            return self.function.text(index).strip("{}(), ") or "region"
        if self.is_indented:
            return self.function.text(index).removesuffix(":")
        # A module stands in for a function when it holds values itself.
        return form.opcode if index or form.defs else ""

    def _add_nodes(self, index: int, cluster: int) -> None:
        function = self.function
        form, rules = function.statements.forms[index], function.rules
        if form.kind in (Kind.HEADER, Kind.LABEL):
            types = argument_types(function.text(index), rules)
            for position, name in enumerate(form.defs):
                if form.kind == Kind.LABEL and not position:
                    self.producers.append(NO_NODE)
                    continue
                self.producers.append(len(self.nodes))
                facts = (name, "argument", types.get(name, ""), "", function.line(index), cluster)
                self.nodes.append(Node(len(self.nodes), "argument", *facts))
            return
        parent = function.statements.parents[index]
        if form.kind == Kind.CLOSER and parent != NO_PARENT:
            self.node_of[index] = self.node_of[parent]
        elif self._is_operation(index):
            self.node_of[index] = len(self.nodes)
            self.nodes.append(self._operation(index, cluster))
        self.producers += [self.node_of[index]] * len(form.defs)

    def _is_operation(self, index: int) -> bool:
        form = self.function.statements.forms[index]
        is_bare_scope = self.ends[index] > index and not form.defs and not form.uses
        if is_bare_scope and (self.is_indented or not index):
            return False
        return form.kind == Kind.OPERATION and "annotation" not in self.function.parts(index)

    def _operation(self, index: int, cluster: int) -> Node:
        function, end = self.function, self.ends[index]
        form, rules = function.statements.forms[index], function.rules
        text, parts = function.text(index), function.parts(index)
        kind: NodeKind = next((each for each in _SPECIAL_KINDS if each in parts), "operation")
        # An operation with regions may print its type after them.
        is_closed = end > index and function.statements.forms[end].kind == Kind.CLOSER
        closing = result_type(function.text(end), rules) if is_closed else ""
        facts = (closing or result_type(text, rules), detail_of(text, rules))
        name = ", ".join(form.defs)
        return Node(len(self.nodes), kind, name, form.opcode, *facts, function.line(index), cluster)
