"""What PyTorch says became what, by name, turned into lines."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ir_trace_widget.languages.fx.syntax import MAIN, FxSyntax
from ir_trace_widget.languages.inductor.syntax import scheduler_nodes
from ir_trace_widget.plugin import Memo, Snapshot, StepRecord

Origins = tuple[tuple[int, int], ...]
Names = Mapping[str, Sequence[str]]

_HANDLE = re.compile(r"\s*# \[Provenance debug handles\] ((.+):\d+)")
_DEFINITION = re.compile(r"(\w+) = async_compile\.\w+\(")
_FRAGMENT = re.compile(r"#   %(\w+) : .* = call_function\[")
_FUNCTION = re.compile(r" {0,4}def (\w+)\((?:self, )?args\):")
_CALL = re.compile(r" +(?:\w+ = )?([\w.]+?)(?:\.run)?\(")


class Call(NamedTuple):
    """One call of a kernel, as a capture sees it."""

    subgraph: str
    kernel: str
    nodes: Sequence[str]


class _Site(NamedTuple):
    """A call in the generated code."""

    function: str
    callee: str
    line: int
    handle: str


class Linker:
    def __init__(self) -> None:
        self._syntax = FxSyntax()
        self._nodes = Memo(self._find_nodes)

    def _find_nodes(self, graph: Snapshot) -> dict[tuple[str, str], tuple[str, int]]:
        """By function and name, each node's opcode and line."""
        nodes = self._syntax.nodes(graph.lines)
        return {(function, name): (opcode, line) for function, name, opcode, line in nodes}

    def _lines(self, graph: Snapshot, names: Sequence[str], function: str = MAIN) -> list[int]:
        nodes = self._nodes[graph]
        return [nodes[function, name][1] for name in names if (function, name) in nodes]

    def kept(self, before: Snapshot, after: Snapshot) -> Origins:
        """A node keeps its name. A copy of the graph may give a lost name to another operation."""
        news = self._nodes[after]
        return tuple(
            (line, news[key][1])
            for key, (opcode, line) in self._nodes[before].items()
            if key in news and _is_same(opcode, news[key][0])
        )

    def with_origins(self, step: StepRecord) -> StepRecord:
        if step.before is step.after or step.missing or step.before.language != "fx":
            return step
        return replace(step, origins=self.kept(step.before, step.after))

    def surviving(
        self, traced: Snapshot, last: Snapshot, provenance: Mapping[str, Any]
    ) -> dict[str, str]:
        """The source of each traced node that lasts. Any further ones are nodes it replaced."""
        early, late = self._nodes[traced], self._nodes[last]
        return {
            name: sources[0]
            for name, sources in provenance.get("postToPre", {}).items()
            if sources and (key := (MAIN, name)) in early and key in late
            if _is_same(early[key][0], late[key][0])
        }

    def traced(self, before: Snapshot, after: Snapshot, sources: Mapping[str, str]) -> Origins:
        return tuple(
            (old, new)
            for name, source in sources.items()
            for old in self._lines(before, [source])
            for new in self._lines(after, [name])
        )

    def lowered(self, graph: Snapshot, scheduled: Snapshot, sources: Names) -> Origins:
        return tuple(
            (old, line)
            for name, line, _ in (scheduler_nodes(scheduled.lines) if sources else ())
            for old in self._lines(graph, sources.get(name, ()))
        )

    def fused(self, before: Snapshot, after: Snapshot) -> Origins:
        olds = {name: line for name, line, _ in scheduler_nodes(before.lines)}
        return tuple(
            (olds[name], new)
            for name, line, group in scheduler_nodes(after.lines)
            if name in olds
            for new in sorted({line, group})
        )

    def generated(
        self, graph: Snapshot, code: Snapshot, provenance: Mapping[str, Any], calls: Sequence[Call]
    ) -> Origins:
        """From each node to the calls that compute it, and to their kernels' definitions."""
        functions = {
            function.split(".")[-2]: function
            for function, _ in self._nodes[graph]
            if "." in function
        }
        definitions, fragments = _definitions(code.lines)
        sites = list(_sites(code.lines))
        handles = provenance.get("cppCodeToPost", {})
        seen = _matched(calls, sites, functions)
        counts = Counter(site.callee for site in sites)
        origins: set[tuple[int, int]] = set()
        for site in sites:
            # A comment lists the nodes of a kernel's first call, and others may share the kernel.
            listed = fragments.pop(site.callee, ()) if counts[site.callee] == 1 else ()
            names = seen.get(site) or handles.get(site.handle) or listed
            targets = [site.line, *definitions.get(site.callee, ())]
            olds = self._lines(graph, names, functions.get(site.function, MAIN))
            # For a library call with several results, PyTorch also lists all that fed it.
            own = [old for old in olds if f" = {site.callee}(" in graph.lines[old]]
            origins.update((old, new) for old in sorted(own)[-1:] or olds for new in targets)
        return tuple(sorted(origins))


def _is_same(opcode: str, later: str) -> bool:
    """Inductor turns each view into a reshape where it stands."""
    return opcode == later or opcode.replace(".view.", ".reshape.") == later


def _definitions(lines: Sequence[str]) -> tuple[dict[str, list[int]], dict[str, list[str]]]:
    """Each kernel's line, and the nodes that the comment above a Triton kernel lists."""
    definitions, fragments = {}, {}
    listed: list[str] = []
    for index, line in enumerate(lines):
        if node := _FRAGMENT.match(line):
            listed.append(node[1])
        elif definition := _DEFINITION.match(line):
            definitions[definition[1]], fragments[definition[1]], listed = [index], listed, []
    return definitions, fragments


def _sites(lines: Sequence[str]) -> Iterator[_Site]:
    function, is_quoted = "", False
    handles: dict[str, str] = {}
    for index, line in enumerate(lines):
        if "'''" in line and line.count("'''") % 2:
            is_quoted = not is_quoted
        elif is_quoted:
            continue
        elif opening := _FUNCTION.match(line):
            function = opening[1]
        elif handle := _HANDLE.match(line):
            handles[handle[2]] = handle[1]
        elif function and (call := _CALL.match(line)):
            yield _Site(function, call[1], index, handles.pop(call[1], ""))


def _matched(
    calls: Sequence[Call], sites: Sequence[_Site], subgraphs: Mapping[str, str]
) -> dict[_Site, Sequence[str]]:
    """The calls of one kernel in one graph are written in the order in which they were seen."""
    seen, written = defaultdict(list), defaultdict(list)
    for call in calls:
        seen[call.subgraph, call.kernel].append(call.nodes)
    for site in sites:
        written[site.function if site.function in subgraphs else "", site.callee].append(site)
    return {
        site: nodes
        for key, each in written.items()
        if len(each) == len(seen[key])
        for site, nodes in zip(each, seen[key], strict=True)
    }
