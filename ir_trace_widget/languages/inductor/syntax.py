"""Scheduler nodes as operations on buffers. A fused node holds its members, and each its loop."""

import re
from collections.abc import Iterator, Sequence

from ir_trace_widget.plugin import (
    BLANK_FORM,
    NO_PARENT,
    TOP_LEVEL,
    UNBOUND,
    Form,
    Kind,
    Memo,
    Piece,
    Statements,
    Syntax,
    Unit,
    statement_texts,
)

_NODE = re.compile(r"(\w+): (\w*SchedulerNode)\(")
_MEMBER = re.compile(r"(\w+)\.snodes\[\d+\] =")
_EDGES = re.compile(r"\w+\.(?:writes|unmet_dependencies|met_dependencies) =| ")
_FIELDS = re.compile(r"\w+\.(?!snodes)|\w+_layout = |[ \]]")
_NAMED = r"(?:op\d+_)*op\d+|buf\d+"
_NAME = re.compile(rf"(?<![\w.])({_NAMED})(?=\b|_layout\b|_loop_body\b)")
_ASSIGNMENT = re.compile(r" {8}(\w+) = ((?:ops|self)\.\w+\(.*|\w+\[\d+\])")
_LOOP_NAME = re.compile(
    rf"'({_NAMED})'|('[^']*')|(?<![\w.])(?!(?:None|True|False|return)\b)([^\W\d]\w*)(?![\w.(]| = )"
)


class SchedulerSyntax(Syntax):
    def __init__(self) -> None:
        self._forms = Memo(_scan)

    def functions(self, lines: Sequence[str]) -> list[Piece]:
        return [Piece(TOP_LEVEL, 0, len(lines))] if any(map(_NODE.match, lines)) else []

    def parse(self, unit: Unit) -> Statements:
        lines = unit.lines
        if not unit.name:
            return super().parse(unit)
        starts = [*_starts(lines), len(lines)]
        forms = [self._forms[text] for text in statement_texts(lines, starts)]
        parents: list[int] = []
        nodes: dict[str, int] = {}
        shared: dict[str, int] = {}
        node = group = NO_PARENT
        count = 0
        for index, form in enumerate(forms):
            if form.opcode.endswith("SchedulerNode"):
                parents.append(group)
                node = nodes[form.defs[0]] = index
                shared.update((name, count + at) for at, name in enumerate(form.defs))
                group = NO_PARENT
            elif form.opcode == "member":
                node = group = nodes.get(form.uses[0], NO_PARENT)
                parents.append(group)
            else:
                parents.append(node)
            count += len(form.defs)
        return Statements(forms, starts, parents, _reads(forms, shared))


def _starts(lines: Sequence[str]) -> Iterator[int]:
    """A node's first statement runs on through its edges, and its second through its fields."""
    running: re.Pattern[str] | None = None
    for index, line in enumerate(lines):
        if running and running.match(line):
            continue
        if "SchedulerNode(" in line and _NODE.match(line):
            running = _EDGES
        else:
            running = _FIELDS if running is _EDGES and _FIELDS.match(line) else None
        yield index


def _reads(forms: list[Form], shared: dict[str, int]) -> list[tuple[int, ...]]:
    reads, count = [], 0
    local: dict[str, int] = {}
    for form in forms:
        reads.append(tuple([local.get(name, shared.get(name, UNBOUND)) for name in form.uses]))
        if form.opcode == "def" or form.opcode.endswith("SchedulerNode"):
            local = {}
        elif form.defs:
            local[form.defs[0]] = count
        count += len(form.defs)
    return reads


def _scan(text: str) -> Form:
    if not text.strip():
        return BLANK_FORM
    if node := _NODE.match(text):
        return _node(node[1], node[2], text)
    if assignment := _ASSIGNMENT.fullmatch(text):
        operation, uses = _in_loop(assignment[2])
        opcode = operation.partition("(")[0] if "(" in operation else "getitem"
        return Form(Kind.OPERATION, opcode, operation, "", "", (assignment[1],), uses, len(uses))
    if text.startswith("        return "):
        operation, uses = _in_loop(text)
        return Form(Kind.TEXT, "", operation, uses=uses, operand_count=len(uses))
    parts = _NAME.split(text.rstrip())
    opcode = "def" if text.startswith("    def ") else ""
    opcode = "member" if len(parts) > 1 and _MEMBER.match(text) else opcode
    uses = tuple(parts[1::2])
    return Form(Kind.TEXT, opcode, "$".join(parts[::2]), uses=uses, operand_count=len(uses))


def _in_loop(code: str) -> tuple[str, tuple[str, ...]]:
    uses = tuple(each[1] or each[3] for each in _LOOP_NAME.finditer(code) if not each[2])
    return _LOOP_NAME.sub(lambda found: found[2] or "$", code), uses


def _node(name: str, opcode: str, text: str) -> Form:
    writes, mark, dependencies = (
        " ".join(part.split()) for part in text[len(name) :].partition(f"{name}.unmet_dependencies")
    )
    written = _NAME.split(writes.replace(f"{name}.", ""))
    read = _NAME.split(dependencies.replace(f"{name}.", ""))
    operation = "$".join(written[::2]) + (" reads " if mark else "") + "$".join(read[::2])
    buffers, operands = tuple(written[1::2]), tuple(read[1::2])
    if "Fused" in opcode or "Group" in opcode or "Foreach" in opcode:
        # Its members define the buffers.
        return Form(
            Kind.OPERATION, opcode, operation, "", "", (name,), operands + buffers, len(operands)
        )
    return Form(
        Kind.OPERATION, opcode, operation, "", "", (name, *buffers), operands, len(operands)
    )


def scheduler_nodes(lines: Sequence[str]) -> Iterator[tuple[str, int, int]]:
    """Each node's name and line, and the line of the outermost node that it is fused into."""
    outermost = -1
    for index, line in enumerate(lines):
        if "SchedulerNode(" in line and (node := _NODE.match(line)):
            if not (index and _MEMBER.match(lines[index - 1])):
                outermost = index
            yield node[1], index, outermost
