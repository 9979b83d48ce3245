"""RLX graphs as statements. A whole HIR, MIR or LIR dump is one function, named as its model."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ir_trace_widget.languages.rlx.nodes import NODE_ID, Node, read_node, stated_kinds
from ir_trace_widget.plugin import (
    BLANK_FORM,
    NO_PARENT,
    Form,
    Kind,
    Memo,
    Piece,
    Statements,
    Syntax,
    Unit,
    in_one_scope,
)

GRAPH_HEADER = re.compile(r"(hir|graph) @(.*) \((\d{1,12}) nodes, (\d{1,12}) outputs\b[^()]*\)")
_OPENER = re.compile(r"(mir|lir|graph) @(.*) \{")
RETURN = re.compile(r"\s*return\s+[%h]\d")


class Dump(NamedTuple):
    level: str
    """`hir`, `mir`, `lir`, or `graph` for a body that was printed alone."""
    name: str
    start: int
    stop: int


def find_dumps(lines: Sequence[str]) -> Iterator[Dump]:
    """One that was cut off ends where the next begins, or with the text."""
    index = 0
    while index < len(lines):
        line = lines[index].rstrip()
        if found := _OPENER.fullmatch(line):
            stop = _braced_stop(lines, index)
        elif found := GRAPH_HEADER.fullmatch(line):
            stop = _bare_stop(lines, index)
        else:
            index += 1
            continue
        yield Dump(found[1], found[2], index, stop)
        index = stop


def _braced_stop(lines: Sequence[str], start: int) -> int:
    for index in range(start + 1, len(lines)):
        line = lines[index].rstrip()
        if line == "}":
            return index + 1
        if line.startswith(("hir @", "═")) or _OPENER.fullmatch(line):
            return index
    return len(lines)


def _bare_stop(lines: Sequence[str], start: int) -> int:
    for index in range(start + 1, len(lines)):
        if RETURN.match(lines[index]):
            return index + 1
        if lines[index][:1].strip():
            return index
    return len(lines)


_MASK = "\0"
_ROW = re.compile(r"\d+\s+\d+\s+%(\d+)")
_NODE_LIST = re.compile(r"\w+:\s*\[NodeId\(")
_MANIFEST_ENTRY = re.compile(r'((?:input|param) ".*")\s*→\s*(%\d+)')
_REFERENCE = re.compile(r"%(\d+)|NodeId\((\d+)\)")
_HIR_CONSTANT = re.compile(r"^constant\((\d+)bytes\)$")


class RlxSyntax(Syntax):
    def __init__(self) -> None:
        self._forms = Memo(_scan)

    def functions(self, lines: Sequence[str]) -> list[Piece]:
        return [Piece(dump.name or dump.level, dump.start, dump.stop) for dump in find_dumps(lines)]

    def parse(self, unit: Unit) -> Statements:
        forms = [self._forms[line] if unit.name else _text(line) for line in unit.lines]
        guessed = {index: form.opcode for index, form in enumerate(forms) if form.defs}
        for index, kind in stated_kinds(unit.lines, guessed).items():
            forms[index] = forms[index]._replace(opcode=kind)
        statements = in_one_scope(forms, list(range(len(forms) + 1)), is_function=True)
        kinds = [form.kind for form in forms]
        header = kinds.index(Kind.HEADER) if Kind.HEADER in kinds else len(forms)
        parents = [header if index > header else NO_PARENT for index in range(len(forms))]
        return replace(statements, parents=parents)


def _scan(line: str) -> Form:
    text = line.strip()
    if node := read_node(text):
        return _node_form(node)
    if RETURN.match(text):
        uses = tuple(re.findall(NODE_ID, text))
        operation = "".join(re.sub(NODE_ID, _MASK, text).split())
        return Form(Kind.OPERATION, "return", operation, uses=uses, operand_count=len(uses))
    if GRAPH_HEADER.fullmatch(text) or (text.startswith("graph @") and text.endswith("{")):
        return Form(Kind.HEADER, "graph", text)
    if text == "}":
        return Form(Kind.CLOSER, "", text)
    return _plan_form(text) or _text(text)


def _node_form(node: Node) -> Form:
    operation = node.operation
    if '"' not in operation:
        operation = _HIR_CONSTANT.sub(r"const(\1B)", "".join(operation.split()))
    if node.kind == "Mir" and operation.startswith("mir(") and operation.endswith(")"):
        # Lowering leaves such a node as it is.
        operation = operation[4:-1]
    # The output mark only restates the `return` line, where a real change shows.
    debug = (node.label, node.origin, "output" if node.is_output else "")
    return Form(
        Kind.OPERATION,
        node.kind,
        f"{_MASK}={operation}({','.join(_MASK * len(node.operands))})",
        f"[{', '.join(node.dimensions)}] {node.dtype}",
        "\n".join(debug) if any(debug) else "",
        (node.name,),
        node.operands,
        len(node.operands),
    )


def _plan_form(text: str) -> Form | None:
    """Rows at one offset are printed in any order, so their position means nothing."""
    if entry := _MANIFEST_ENTRY.fullmatch(text):
        return Form(Kind.DEFINITION, "", f"{entry[1]}→{_MASK}", uses=(entry[2],), operand_count=1)
    row = _ROW.match(text)
    if not row and not _NODE_LIST.match(text):
        return None
    uses = tuple(f"%{plain or listed}" for plain, listed in _REFERENCE.findall(text))
    words = _REFERENCE.sub(_MASK, text).split()
    if row:
        words = ["sched" if word == f"sched={row[1]}" else word for word in words]
    return Form(Kind.DEFINITION, "", " ".join(words), uses=uses, operand_count=len(uses))


def _text(line: str) -> Form:
    text = line.strip() if '"' in line else " ".join(line.split())
    return Form(Kind.TEXT, "", text) if text else BLANK_FORM
