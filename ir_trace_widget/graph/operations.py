"""What presentation hooks are told about an operation."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from types import MappingProxyType

from ir_trace_widget.graph.labels import flattened, split_items
from ir_trace_widget.graph.model import Function, Network, Node
from ir_trace_widget.model.language import GraphRules
from ir_trace_widget.model.statements import Kind
from ir_trace_widget.registry import compilers


@dataclass(frozen=True)
class Operation:
    """An operation as it was printed. Attributes and types are text."""

    name: str
    """The opcode."""
    attributes: Mapping[str, str]
    """Attributes and properties, or a call's keyword arguments."""
    result_types: tuple[str, ...]
    text: str
    line: int


@dataclass(frozen=True)
class SvgOperationContext:
    operation: Operation
    result_names: tuple[str, ...]
    operand_names: tuple[str, ...]
    num_users: int = 0
    """How many times its results are used."""

    @property
    def opcode(self) -> str:
        return self.operation.name

    @property
    def role(self) -> str:
        """What the compiler's type says of a result, such as `encrypted`; otherwise empty."""
        first = next(iter(self.operation.result_types), "")
        return next(filter(None, (each.styling.role(first) for each in compilers())), "")


def contexts(network: Network) -> Iterator[SvgOperationContext]:
    """One for each node, in order."""
    counts = {each.unit: _user_counts(each) for each in (network.function, *network.bodies)}
    for node in network.nodes:
        function, index = network.function_of(node), network.statement(node)
        statements, users = function.statements, counts[function.unit]
        form, first = statements.forms[index], statements.first_values[index]
        if form.kind != Kind.OPERATION:
            count = users[first + form.defs.index(node.name)] if node.kind == "argument" else 0
            operation = Operation(node.opcode, MappingProxyType({}), _types(node), "", node.line)
            yield SvgOperationContext(operation, (node.name,), (), count)
            continue
        text, end = function.text(index), index
        found = attributes_of(text, function.rules)
        while end + 1 < len(statements.forms) and statements.parents[end + 1] >= index:
            end += 1
        if end > index and statements.forms[end].kind == Kind.CLOSER:
            found |= attributes_of(function.text(end), function.rules)
        operation = Operation(node.opcode, MappingProxyType(found), _types(node), text, node.line)
        count = sum(users[first + position] for position in range(len(form.defs)))
        yield SvgOperationContext(operation, form.defs, form.uses[: form.operand_count], count)


def _user_counts(function: Function) -> Counter[int]:
    statements = function.statements
    return Counter(
        value
        for form, values in zip(statements.forms, statements.reads, strict=True)
        if form.kind <= Kind.CLOSER
        for value in values[: form.operand_count]
    )


def attributes_of(text: str, rules: GraphRules) -> dict[str, str]:
    flat = flattened(text)
    if rules.has_dictionaries:
        spans = re.finditer(r"(?<= <)_+(?=>)|(?<=\{)_+(?=\})", flat)
        lists = [text[each.start() : each.end()] for each in spans]
        lists = [each[1:-1] if each[0] == "{" else each for each in lists]
    else:
        spans = re.finditer(
            r"(?<=\()_+(?=\))", flat[: flat.rfind(" : ")] if " : " in flat else flat
        )
        lists = [text[each.start() : each.end()] for each in spans if each.start() > flat.find("=")]
    found = {}
    for item in (item for each in lists for item in split_items(each)):
        entry = re.fullmatch(r'([\w.$-]+|"[^"]*")(?: ?=(?!=) ?(.*))?', item)
        if entry and (entry[2] is not None or rules.has_dictionaries):
            found[entry[1].strip('"')] = entry[2] or "unit"
    return found


def _types(node: Node) -> tuple[str, ...]:
    is_listed = re.fullmatch(r"\(_*\)", flattened(node.type)) and node.name[:1] in "%"
    return tuple(split_items(node.type[1:-1] if is_listed else node.type))
