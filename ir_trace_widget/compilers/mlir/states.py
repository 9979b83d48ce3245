"""The latest state of every operation, put together from dumps of its parts.

A function printed alone has its aliases spelled out and counts its values from 0. Inside a
module it has neither. Text that moves between the two is respelled, or every pass would seem
to change it.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from ir_trace_widget.compilers.mlir.operations import (
    Key,
    Operation,
    Operations,
    Outline,
    Outliner,
    shared_children,
)
from ir_trace_widget.languages.mlir.lexing import (
    ALIAS_DEFINITION,
    REFERENCE,
    STRING,
    expand_aliases,
)
from ir_trace_widget.plugin import Memo, Snapshot, SnapshotPool


class States:
    """Fed a log backwards, it tells the next state of an operation instead of the last."""

    def __init__(self, outliner: Outliner, pool: SnapshotPool) -> None:
        self.operations = Operations()
        self._outlines = outliner.outlines
        self._speller = Speller(outliner)
        self._pool = pool
        self._loose: dict[Operation, None] = {}
        """Operations that were printed, but never inside another."""

    def record(self, operation: Operation | None, snapshot: Snapshot, pass_name: str) -> Operation:
        """Take a dump as the state of an operation, or of a new one."""
        outline = self._outlines[snapshot]
        if operation:
            self.operations.remove(operation)
            operation.snapshot, operation.outline = snapshot, outline
        else:
            operation = Operation(snapshot, outline)
            self._loose[operation] = None
        _grow(operation)
        for each in operation.lineage():
            each.is_outdated = each is not operation
        if len(self._loose) > 1:
            for inner in list(operation.walk())[1:]:
                self._take_loose(inner.outline, operation)
        self.operations.add(operation)
        operation.passes.add(pass_name)
        operation.last_pass = pass_name
        return operation

    def text(self, operation: Operation, model: Snapshot) -> Snapshot:
        """The operation as it stands, printed in the manner of `model`."""
        is_dump = operation.outline is self._outlines[operation.snapshot]
        if is_dump and not operation.is_outdated:
            return operation.snapshot
        lines = self._lines(operation)
        if is_dump:
            lines += resources(operation.snapshot, operation.outline)
        return self._pool.from_lines(self._speller.like(lines, model), "mlir")

    def text_from_parts(self, model: Snapshot) -> Snapshot | None:
        """For a module not seen before: `model`, with the states of the functions that were."""
        outline = self._outlines[model]
        module = Operation(model, outline)
        _grow(module)
        if not self._loose or not self._substitute(module):
            return None
        lines = self._lines(module)
        if outline.opcode == "module":
            for gone in [each for each in self._loose if each.outline.key.is_function]:
                lines[-1:-1] = _indented(self._lines(gone), "  ")
                self._forget(gone)
        lines += resources(model, outline)
        return self._pool.from_lines(self._speller.like(lines, model), "mlir")

    def _substitute(self, container: Operation) -> bool:
        for index, child in enumerate(container.children):
            known = self._take_loose(child.outline, container)
            container.children[index] = known or child
            if known or self._substitute(child):
                container.is_outdated = True
        return container.is_outdated

    def _take_loose(self, outline: Outline, container: Operation) -> Operation | None:
        """The operation that was printed alone and now turns up inside a container."""
        for each in self.operations.with_key(outline.key):
            is_loose = each in self._loose and each not in container.lineage()
            if is_loose and shared_children(outline, each.outline):
                self._forget(each)
                return each
        return None

    def _forget(self, operation: Operation) -> None:
        del self._loose[operation]
        self.operations.remove(operation)

    def _lines(self, operation: Operation) -> list[str]:
        """Dedented and with aliases spelled out, as if it were printed alone."""
        own = operation.outline
        printed = self._speller.expanded[operation.snapshot]
        lines: list[str] = []
        position = own.start
        for slot, child in zip(own.children, operation.children, strict=True):
            if child.is_outdated or child.outline is not slot:
                inner = self._lines(child)
                # Only where builtin is the default dialect does a module go without its prefix.
                if printed[slot.start].startswith(f"{slot.indent}builtin."):
                    inner[0] = f"builtin.{inner[0]}"
                lines += [*printed[position : slot.start], *_indented(inner, slot.indent)]
                position = slot.stop
        lines += printed[position : own.stop]
        if own.indent:
            lines = [line.removeprefix(own.indent) for line in lines]
            lines[0] = lines[0].removeprefix("builtin.")
        return lines


def _grow(operation: Operation) -> None:
    operation.children = [
        Operation(operation.snapshot, child, operation) for child in operation.outline.children
    ]
    for child in operation.children:
        _grow(child)


def _indented(lines: list[str], indent: str) -> list[str]:
    return [indent + line if line else line for line in lines]


_MAX_SPELLING = 20_000
_NUMBERED = re.compile(rf"{STRING}|(%(?:arg)?)(\d{{1,9}})\b")
_PREFIX = re.compile(r"([#!][\w.]+)?<")
_BARE_OPENING = re.compile(r"<(?<![\w.]<)(?!\{)")
_BARE_ARGUMENT = re.compile(r"\b(\w+)\(<")
_PREFIXED_ARGUMENT = re.compile(r"\b(\w+)\(#[\w.]+<")
_OPCODE = re.compile(r"(?<!\S)[a-z]\w*\.[\w.]+")
_ALIASABLE = re.compile(rf"{STRING}|(?<![\w.])([#!]?[A-Za-z_][\w.]*[<(])")


class Speller:
    def __init__(self, outliner: Outliner) -> None:
        self._outliner = outliner
        self.expanded: Memo[Snapshot, tuple[str, ...]] = Memo(
            lambda snapshot: expand_aliases(snapshot.lines, _MAX_SPELLING)
        )

    def like(self, lines: list[str], model: Snapshot) -> Sequence[str]:
        """An operation with its aliases spelled out, as it would be printed in `model`'s place."""
        outline = self._outliner.outlines[model]
        if lines[0].startswith('"'):
            lines = _renumbered(lines, self._outliner.scan(lines), model.lines, outline)
        expanded = self.expanded[model]
        lines = _with_prefixes(lines, expanded)
        if expanded is model.lines:
            return lines
        if lines == [*expanded[outline.start : outline.stop], *resources(model, outline)]:
            return model.lines
        own = self._outliner.scan(lines)
        body = _with_aliases(lines[: own.stop], model.lines, expanded)
        unused = _reachable(model.lines[outline.start : outline.stop], model.lines)
        unused -= _reachable(body, model.lines)
        above, below = (
            [line for line in part if (name := _alias(line)) and name not in unused]
            for part in (model.lines[: outline.start], model.lines[outline.stop :])
        )
        return [*above, *body, *below, *lines[own.stop :]]


def resources(snapshot: Snapshot, outline: Outline) -> list[str]:
    """What follows a dump's operation, aliases apart."""
    return [line for line in snapshot.lines[outline.stop :] if not _alias(line)]


def _alias(line: str) -> str:
    found = ALIAS_DEFINITION.match(line)
    return found[1] if found else ""


def _reachable(body: Sequence[str], dump: Sequence[str]) -> set[str]:
    """The aliases that some lines use, directly or through other aliases of a dump."""
    definitions = {name: line for line in dump if line[:1] in "#!" and (name := _alias(line))}
    names: set[str] = set()
    pending = [line for line in set(body) if "#" in line or "!" in line]
    while pending:
        for name in REFERENCE.findall(pending.pop()):
            if name in definitions and name not in names:
                names.add(name)
                pending.append(definitions[name])
    return names


def _with_prefixes(lines: list[str], model: Sequence[str]) -> list[str]:
    """Where its kind is known, `#gpu.target<...>` is printed `<...>`, but its alias in full."""
    own, other = set(lines), set(model)
    if not any(_BARE_OPENING.search(line) for line in own ^ other):
        return lines
    by_bare_text = {tuple(_PREFIX.split(line)[::2]): line for line in model if line not in own}
    respelled = {}
    for line in own - other:
        parts = _PREFIX.split(line)
        if twin := by_bare_text.get(tuple(parts[::2])):
            prefixes = zip(parts[1::2], _PREFIX.split(twin)[1::2], strict=True)
            if all(left == right or not (left and right) for left, right in prefixes):
                respelled[line] = twin
    # A line that the pass changed has no twin, but its operation prints the attribute alike.
    opening = (line for line in other if "(<" in line)
    bare = {(_opcode(line), word) for line in opening for word in _BARE_ARGUMENT.findall(line)}
    for line in own - other - respelled.keys() if bare else ():
        respelled[line] = _PREFIXED_ARGUMENT.sub(partial(_bared, bare, _opcode(line)), line)
    return [respelled.get(line, line) for line in lines]


def _opcode(line: str) -> str:
    found = _OPCODE.search(line)
    return found[0] if found else ""


def _bared(bare: set[tuple[str, str]], opcode: str, found: re.Match[str]) -> str:
    return f"{found[1]}(<" if (opcode, found[1]) in bare else found[0]


def _with_aliases(lines: list[str], model: Sequence[str], expanded: Sequence[str]) -> list[str]:
    printed = dict(zip(expanded, model, strict=True))
    names: dict[str, str] = {}
    lengths: defaultdict[str, set[int]] = defaultdict(set)
    for line in expanded:
        alias = ALIAS_DEFINITION.match(line)
        if alias and (opening := _ALIASABLE.match(alias[2])) and opening[1]:
            names[alias[2]] = f"loc({alias[1]})" if opening[1] == "loc(" else alias[1]
            lengths[opening[1]].add(len(alias[2]))

    def contract(line: str) -> str:
        parts, position = [], 0
        for opening in _ALIASABLE.finditer(line):
            start = opening.start()
            for length in lengths.get(opening[1], ()) if start >= position else ():
                if name := names.get(line[start : start + length]):
                    parts += [line[position:start], name]
                    position = start + length
                    break
        return "".join((*parts, line[position:]))

    contracted = Memo(contract)
    return [printed.get(line) or contracted[line] for line in lines]


def _renumbered(lines: list[str], own: Outline, model: Sequence[str], other: Outline) -> list[str]:
    """Generic syntax numbers a module's values throughout, each function's in one run."""
    counterparts: defaultdict[Key, list[Outline]] = defaultdict(list)
    for each in reversed(list(other.walk())):
        counterparts[each.key].append(each)
    lines = list(lines)
    for function in own.walk():
        if function.key.is_function and counterparts[function.key]:
            counterpart = counterparts[function.key].pop()
            lines[function.start : function.stop] = _shifted(
                lines[function.start : function.stop],
                _lowest_numbers(model[counterpart.start : counterpart.stop]),
            )
    return lines


def _lowest_numbers(lines: Sequence[str]) -> dict[str, int]:
    lowest: dict[str, int] = {}
    for prefix, number in _NUMBERED.findall("\n".join(lines)):
        if prefix:
            lowest[prefix] = min(int(number), lowest.get(prefix, int(number)))
    return lowest


def _shifted(lines: list[str], wanted: dict[str, int]) -> list[str]:
    lowest = _lowest_numbers(lines)

    def shift(found: re.Match[str]) -> str:
        prefix = found[1]
        if not prefix:
            return found[0]
        return f"{prefix}{int(found[2]) - lowest[prefix] + wanted.get(prefix, 0)}"

    return lines if lowest == wanted else _NUMBERED.sub(shift, "\n".join(lines)).split("\n")
