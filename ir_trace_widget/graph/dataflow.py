"""The edges between a function's nodes. Mirrored by the viewer's dataflow.ts."""

import re
from functools import lru_cache

from ir_trace_widget.graph.control import back_branches, find_branches, label_of
from ir_trace_widget.graph.groups import grouped_by_name
from ir_trace_widget.graph.model import Edge, EdgeKind, Function, Network
from ir_trace_widget.graph.outline import NO_NODE, Outline
from ir_trace_widget.graph.stores import TEXT_ORDER, Reach, reaching_stores
from ir_trace_widget.model.language import GraphRules
from ir_trace_widget.model.statements import NO_PARENT, UNBOUND, Kind


def dataflow(function: Function) -> Network:
    outline = Outline(function)
    wiring = _Wiring(outline)
    network = Network(function, outline.nodes, wiring.edges, outline.clusters, wiring.notes)
    return grouped_by_name(network) if function.rules.groups_by_detail else network


class _Wiring:
    def __init__(self, outline: Outline) -> None:
        self.edges: list[Edge] = []
        self._outline, self._parts = outline, outline.function.parts
        self._statements = statements = outline.function.statements
        self._reaching = Reaching(outline)
        self._back = back_branches(find_branches(outline.function))
        self._buffers = self._find_buffers()
        self._written: set[tuple[int, int]] = set()
        """Statements, each with the position of an operand that it writes."""
        self._stores, is_followed = self._find_stores()
        self.notes = () if is_followed else (TEXT_ORDER,)
        for index, form in enumerate(statements.forms):
            if outline.node_of[index] != NO_NODE:
                self._add_operands(index)
                self._add_iteration(index)
            elif form.kind == Kind.LABEL and statements.parents[index] == index - 1 >= 0:
                for target, name in self._arguments(index):
                    self._add(outline.node_of[index - 1], target, "value", name)

    def _add(self, source: int, target: int, kind: EdgeKind, name: str) -> None:
        if source != NO_NODE:
            self.edges.append(Edge(source, target, kind, name))

    def _arguments(self, label: int) -> list[tuple[int, str]]:
        first, names = self._statements.first_values[label], self._statements.forms[label].defs
        return [(self._outline.producers[first + at], names[at]) for at in range(1, len(names))]

    def _find_buffers(self) -> dict[int, int]:
        """For a view or an address, the value that it points into."""
        statements = self._statements
        bases = {
            statements.first_values[index]: values[0]
            for index, values in enumerate(statements.reads)
            if values and values[0] != UNBOUND and statements.forms[index].defs
            if "view" in self._parts(index)
        }
        buffers: dict[int, int] = {}
        for view in bases:
            # A base may come later in the text, and in dead code may even be the view itself.
            path, value = set(), view
            while value in bases and value not in buffers and value not in path:
                path.add(value)
                value = bases[value]
            buffers.update(dict.fromkeys(path, buffers.get(value, value)))
        return buffers

    def _find_stores(self) -> tuple[dict[tuple[int, int], Reach], bool]:
        """By a buffer that is written somewhere, and a statement that touches it."""
        statements = self._statements
        touched: dict[tuple[int, int], None] = {}
        writes: dict[int, list[int]] = {}
        for index, node in enumerate(self._outline.node_of):
            if node == NO_NODE or self._parts(index) & {"view", "merge"}:
                continue
            names = self._outline.function.operands(index)
            written = self._written_names(index, set(names))
            for position, value in enumerate(statements.reads[index]):
                buffer = self._buffers.get(value, value)
                touched[buffer, index] = None
                if value != UNBOUND and names[position] in written:
                    written.remove(names[position])
                    self._written.add((index, position))
                    writes.setdefault(buffer, []).append(index)
        uses = [use for use in touched if use[0] in writes]
        found, is_followed = reaching_stores(self._outline, writes, uses)
        return dict(zip(uses, found, strict=True)), is_followed

    def _add_operands(self, index: int) -> None:
        statements, node_of = self._statements, self._outline.node_of
        names, values = self._outline.function.operands(index), statements.reads[index]
        passed = {} if "merge" in self._parts(index) else self._add_branches(index)
        for position, (name, value) in enumerate(zip(names, values, strict=True)):
            if value == UNBOUND or label_of(statements, value) is not None:
                continue
            target, kind = passed.get(position) or (node_of[index], self._kind(index, position))
            buffer = self._buffers.get(value, value)
            if (index, position) in self._written:
                kind = "write"
            if reach := self._stores.get((buffer, index)):
                access: EdgeKind = "write" if kind == "write" else "read"
                for writer, is_carried in reach.writers:
                    self._add(node_of[writer], target, "carried" if is_carried else access, name)
                if buffer == value and not reach.is_fresh:
                    continue
            for source, is_carried in self._reaching.sources(value, index):
                self._add(source, target, "carried" if is_carried else kind, name)

    def _kind(self, index: int, position: int) -> EdgeKind:
        statements = self._statements
        form, values = statements.forms[index], statements.reads[index]
        if "merge" in self._parts(index) and position + 1 < len(values):
            branch = (label_of(statements, values[position + 1]), statements.parents[index])
            return "carried" if branch in self._back else "value"
        # A type that names an allocation says where the result is kept.
        producer = statements.owners[values[position]]
        is_home = position >= form.operand_count and "allocation" in self._parts(producer)
        return "write" if is_home else "value"

    def _written_names(self, index: int, operands: set[str]) -> set[str]:
        """A use may add a version to its definition's name, as `p_3` does to a parameter `p`."""
        return {
            name if name in operands else re.sub(r"_[0-9]+$", "", name)
            for pattern in _writes(
                self._outline.function.rules, self._statements.forms[index].opcode
            )
            for names in pattern.findall(self._outline.function.text(index))
            for name in re.split(r"[\s,]+", names)
        }

    def _add_branches(self, index: int) -> dict[int, tuple[int, EdgeKind]]:
        """By position, the operands that a branch hands to a block's arguments."""
        statements = self._statements
        labels = [label_of(statements, value) for value in statements.reads[index]]
        passed: dict[int, tuple[int, EdgeKind]] = {}
        for position, label in enumerate(labels):
            if label is None:
                continue
            arguments = self._arguments(label)
            is_back = (statements.parents[index], label) in self._back
            kind: EdgeKind = "carried" if is_back else "value"
            following = labels[position + 1 : position + 1 + len(arguments)]
            for offset, (target, name) in enumerate(arguments, position + 1):
                if following == [None] * len(arguments):
                    passed[offset] = (target, kind)
                else:
                    # The generic syntax does not say which operand goes where.
                    self._add(self._outline.node_of[index], target, kind, name)
        return passed

    def _add_iteration(self, index: int) -> None:
        """What a loop's body yields, its next iteration starts from."""
        form, node_of = self._statements.forms[index], self._outline.node_of
        if "yields" in self._parts(index) and form.uses:
            loop = self._reaching.operation_around(index)
            if loop != NO_PARENT and "loop" in self._parts(loop):
                self._add(
                    node_of[index],
                    node_of[loop],
                    "carried",
                    ", ".join(self._outline.function.operands(index)),
                )


class Reaching:
    def __init__(self, outline: Outline) -> None:
        self._outline, self._parts = outline, outline.function.parts
        self._statements = statements = outline.function.statements
        self._successors = {old: new for new, old in statements.overwrites.items()}
        self._yields: dict[int, list[int]] = {}
        for index, form in enumerate(statements.forms):
            if "yields" in self._parts(index) and not form.defs:
                found = self._yields.setdefault(self.operation_around(index), [])
                # The results of a `while` leave through its condition, which comes first.
                if not (found and statements.forms[found[0]].opcode.endswith("condition")):
                    found.append(index)

    def operation_around(self, statement: int) -> int:
        forms, parents = self._statements.forms, self._statements.parents
        outer = parents[statement]
        while outer != NO_PARENT and forms[outer].kind in (Kind.LABEL, Kind.CLOSER):
            outer = parents[outer]
        return outer

    def sources(self, value: int, reader: int) -> list[tuple[int, bool]]:
        """Each node, and whether its value comes round a loop."""
        outline, owner = self._outline, self._statements.owners[value]
        is_result = self._statements.forms[owner].kind == Kind.OPERATION
        if is_result and owner in self._yields and not outline.contains(owner, reader):
            return [(outline.node_of[each], False) for each in self._yields[owner]]
        if not self._successors:
            return [(outline.producers[value], False)]
        return [
            *((outline.producers[each], False) for each in self._merged(value, reader)),
            *((outline.producers[each], True) for each in self._carried(value, reader)),
        ]

    def _merged(self, value: int, reader: int) -> list[int]:
        """After an `if`, a name holds what any arm assigned, or what it held before."""
        statements, values, has_else = self._statements, [value], False
        while value in statements.overwrites:
            arm = statements.parents[statements.owners[value]]
            opcode = "" if arm == NO_PARENT else statements.forms[arm].opcode
            if not opcode or "arm" not in self._parts(arm) or self._outline.contains(arm, reader):
                break
            if has_else and opcode == "if":
                break
            has_else |= opcode == "else"
            value = statements.overwrites[value]
            # An arm's own earlier assignments never leave it.
            if statements.parents[statements.owners[value]] != arm:
                values.append(value)
        return values

    def _carried(self, value: int, reader: int) -> list[int]:
        """The last assignment to the name in each loop that the value enters from outside."""
        statements, values = self._statements, []
        loop, last = statements.parents[reader], value
        while loop > statements.owners[value]:
            if "loop" in self._parts(loop):
                previous, end = last, self._outline.ends[loop]
                while last in self._successors and statements.owners[self._successors[last]] <= end:
                    last = self._successors[last]
                if last != previous and statements.owners[last] >= reader:
                    values.append(last)
            loop = statements.parents[loop]
        return values


@lru_cache(maxsize=4096)
def _writes(rules: GraphRules, opcode: str) -> tuple[re.Pattern[str], ...]:
    return tuple(re.compile(text) for rule, text in rules.writes if re.search(rule, opcode))
