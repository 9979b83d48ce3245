"""Replacing `#N` and `!N`, which every dump numbers afresh, by digests of what they stand for."""

import re
from collections import Counter
from typing import NamedTuple

from ir_trace_widget.languages.llvm.lexing import (
    ATTRIBUTES_COMMENT,
    EMPTY_COMMENT,
    STRING,
    is_one_function,
)
from ir_trace_widget.languages.llvm.scanner import is_debug_node
from ir_trace_widget.plugin import Memo, digest

REFERENCE = re.compile(rf"{STRING}|;.*|([#!]\d+)\b")
_DEFINITION = re.compile(r"\s*(?:attributes\s+(?=#))?([#!]\d+)\s*=\s*")
_SIGNS_OF_TABLES = ("!{", "DI", "attributes")
_PLACE = re.compile(r"!DILocation\(line: ([1-9]\d*)(?:, column: (\d+))?")
_HOLE = "\0"
_DEBUG_OPERAND = "!debug"


class Split(NamedTuple):
    """A line cut at its references."""

    texts: tuple[str, ...]
    references: tuple[str, ...]

    def join(self, references: list[str]) -> str:
        parts = [""] * (2 * len(references) + 1)
        parts[::2], parts[1::2] = self.texts, references
        return "".join(parts)


def split_references(line: str) -> Split:
    texts, references, position = [], [], 0
    if "!" in line or "#" in line:
        for found in REFERENCE.finditer(line):
            if found[1]:
                texts.append(line[position : found.start()])
                references.append(found[1])
                position = found.end()
    return Split((*texts, line[position:]), tuple(references))


def defined_number(line: str) -> str:
    """`!5` or `#0`, if the line defines one."""
    found = _DEFINITION.match(line)
    return found[1] if found else ""


class _Node(NamedTuple):
    name: str
    body: Split
    is_debug: bool
    is_distinct: bool
    place: str
    """For a location, such as `L4.21.`. It is spelled out, for pairing to go by."""


def _node(line: str) -> _Node | None:
    found = _DEFINITION.match(line)
    body = line[found.end() :].rstrip() if found else ""
    if not found or not body.endswith((")", "}")):
        return None
    where = _PLACE.match(body)
    place = f"L{where[1]}.{where[2] or 0}." if where else ""
    is_distinct = body.startswith("distinct")
    return _Node(found[1], split_references(body), is_debug_node(body), is_distinct, place)


class Resolver:
    def __init__(self) -> None:
        self._splits = Memo(split_references)
        self._nodes = Memo(_node)
        self._digests = Memo(_digest)

    def resolve(self, lines: tuple[str, ...]) -> tuple[str, ...]:
        if is_one_function(lines) or not any(map("\n".join(lines).__contains__, _SIGNS_OF_TABLES)):
            return lines
        marked = [line for line in lines if "!" in line or "#" in line]
        nodes = {node.name: node for node in map(self._nodes.__getitem__, marked) if node}
        if not nodes:
            return lines
        loops = {self._splits[line].references[-1:] for line in marked if "!llvm.loop " in line}
        spellings = self._spell(nodes, loops)
        debug_bodies = [node.body for node in nodes.values() if node.is_debug]
        in_debug = {name for body in debug_bodies for name in body.references}
        changed = {}
        for line in marked:
            if node := self._nodes[line]:
                is_debug_list = node.name in in_debug and not node.is_debug
                keyword = "attributes " if node.name[0] == "#" else ""
                body = _body(node, nodes, spellings, keeps_debug=node.is_debug or is_debug_list)
                changed[line] = f"{keyword}{node.name} = {'!DIList' * is_debug_list}{body}"
            elif (split := self._splits[line]).references:
                changed[line] = split.join([spellings.get(name, name) for name in split.references])
        resolved = list(map(changed.get, lines, lines))
        comment = None
        for index, line in enumerate(lines):
            if line.startswith(ATTRIBUTES_COMMENT):
                comment = index
            elif comment is not None and "#" in line:
                groups = [nodes.get(name) for name in self._splits[line].references]
                if any(group and _restates(lines[comment], group) for group in groups):
                    resolved[comment] = EMPTY_COMMENT
                comment = None
        return tuple(resolved)

    def _spell(self, nodes: dict[str, _Node], loops: set[tuple[str, ...]]) -> dict[str, str]:
        spellings: dict[str, str] = {}
        twins: Counter[str] = Counter()
        for root in nodes:
            stack = [root]
            while stack:
                node = nodes[stack[-1]]
                # Debug information is one great cycle, and its distinct nodes are where to cut it.
                is_cut = node.is_debug and node.is_distinct
                if node.name not in spellings:
                    spellings[node.name] = ""
                    if not is_cut:
                        references = reversed(node.body.references)
                        stack += [at for at in references if at in nodes and at not in spellings]
                    continue
                if spellings[stack.pop()]:
                    continue
                if is_cut:
                    body = _HOLE.join(node.body.texts)
                else:
                    body = _body(node, nodes, spellings, keeps_debug=node.is_debug)
                if node.is_distinct and not is_cut and (node.name,) not in loops:
                    # Alias scopes and access groups may differ in nothing but identity.
                    twins[body] += 1
                    body += str(twins[body])
                spellings[node.name] = node.name[0] + node.place + self._digests[body]
        return spellings


def _digest(body: str) -> str:
    # Spaces mean nothing outside strings, which are every second part.
    parts = body.split('"')
    parts[::2] = [" ".join(re.findall(r"\w+|\S", part)) for part in parts[::2]]
    return digest('"'.join(parts))


def _body(
    node: _Node, nodes: dict[str, _Node], spellings: dict[str, str], *, keeps_debug: bool
) -> str:
    """A loop's properties also list its source range, which is no part of them."""
    spelled = []
    for name in node.body.references:
        if name == node.name:
            spelled.append("!self")
        elif not keeps_debug and name in nodes and nodes[name].is_debug:
            spelled.append(_DEBUG_OPERAND)
        else:
            # A node on a cycle has no digest yet, so its own text stands for it.
            spelled.append(spellings.get(name, name) or _HOLE.join(nodes[name].body.texts))
    return node.body.join(spelled).replace(f", {_DEBUG_OPERAND}", "")


def _restates(comment: str, group: _Node) -> bool:
    """The comment lists a group's attributes, less those that are strings."""
    listed = group.body.texts[0].partition('"')[0].strip("{ }")
    return listed == comment.removeprefix(ATTRIBUTES_COMMENT).strip()
