"""Functions, blocks and bindings of Python-like text, which need not be in SSA form."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import pairwise, repeat
from typing import NamedTuple

from ir_trace_widget.languages.python.lexing import (
    LineFacts,
    line_facts,
    split_arguments,
    statement_starts,
)
from ir_trace_widget.languages.python.locations import MARK, statement_locations
from ir_trace_widget.languages.python.scanner import Scanner
from ir_trace_widget.languages.python.spelling import Spellings, references, spelled
from ir_trace_widget.plugin import (
    NO_PARENT,
    TOP_LEVEL,
    UNBOUND,
    Form,
    Frames,
    Kind,
    Memo,
    Module,
    Piece,
    Statements,
    Syntax,
    Unit,
    UnreadableError,
    in_one_scope,
    statement_texts,
)

_PRINTED_MODULES = ("@pl.program", "@I.ir_module")


class _Outline(NamedTuple):
    lines: Sequence[str]
    pieces: list[Piece]
    depths: dict[int, int]
    """By its last line, how deep a statement lies that neither a function nor its key places."""
    headers: list[tuple[int, int]]
    calls: list[tuple[int, int]]
    """The lines of each statement that may name one of the functions."""
    is_printed: bool


class PythonSyntax(Syntax):
    def __init__(self) -> None:
        self._facts = Memo(line_facts)
        self._forms = Scanner().forms
        self._spellings = Spellings()
        self._references = [Memo(partial(references, is_printed=each)) for each in (False, True)]
        self._latest = _Outline((), [], {}, [], [], is_printed=False)

    def functions(self, lines: Sequence[str]) -> list[Piece]:
        """Top-level functions and the methods of top-level classes, with their decorators."""
        return self._outline(lines).pieces

    def resolve(self, lines: tuple[str, ...]) -> tuple[str, ...]:
        """Says in a comment what a statement means only by the rest of the module."""
        outline = self._outline(lines)
        remarks = [(line, f"depth {depth}") for line, depth in outline.depths.items()]
        referred = self._references[outline.is_printed]
        signatures = None
        for start, stop in outline.calls:
            for reference in referred["\n".join(lines[start:stop])]:
                signatures = signatures or self._signatures(outline)
                for parameters in signatures.get(reference.name, ()):
                    remarks += [(stop - 1, each) for each in reference.reach(parameters)]
        if not remarks:
            return lines
        resolved = list(lines)
        for line, remark in remarks:
            resolved[line] += f"  # {remark}"
        return tuple(resolved)

    def _signatures(self, outline: _Outline) -> dict[str, list[Sequence[str]]]:
        signatures: dict[str, list[Sequence[str]]] = {}
        for (start, stop), piece in zip(outline.headers, outline.pieces, strict=False):
            owner, _, name = piece.name.rpartition(".")
            with suppress(UnreadableError):
                form = self._forms["\n".join(outline.lines[start:stop]).lstrip()]
                called = owner if name in ("__init__", "__new__") else name
                signatures.setdefault(called, []).append(form.defs)
        return signatures

    def _outline(self, lines: Sequence[str]) -> _Outline:
        if lines is not self._latest.lines:
            self._latest = self._outlined(lines)
        return self._latest

    def _outlined(self, lines: Sequence[str]) -> _Outline:
        pieces: list[Piece] = []
        depths: dict[int, int] = {}
        headers, calls = [], []
        enclosing: list[int] = []
        owner, name, is_printed = "", "", False
        first = last = decorated = body_of = -1
        every = list(map(self._facts.__getitem__, lines))
        for start, stop in pairwise(statement_starts(lines, self._facts, every)):
            facts = every[start]
            if facts.indent < 0:
                continue
            if not is_printed:
                if facts.keyword != "def":
                    calls.append((start, stop))
            elif facts.names_sibling or (
                stop - start > 1 and any(each.names_sibling for each in every[start:stop])
            ):
                calls.append((start, stop))
            if name and facts.indent > body_of:
                last = stop
                continue
            if name:
                pieces.append(Piece(name, first, last))
                name = ""
            del enclosing[bisect_left(enclosing, facts.indent) :]
            if facts.indent == 0:
                owner = f"{facts.name}." if facts.keyword == "class" else ""
                is_printed = is_printed or lines[start].startswith(_PRINTED_MODULES)
            if len(enclosing) != (bool(owner) and facts.keyword in ("def", "@")):
                depths[stop - 1] = len(enclosing)
            enclosing.append(facts.indent)
            if facts.keyword == "def":
                name, body_of = owner + facts.name, facts.indent
                first, last = start if decorated < 0 else decorated, stop
                headers.append((start, stop))
            if facts.keyword != "@":
                decorated = -1
            elif decorated < 0:
                decorated = start
        if name:
            pieces.append(Piece(name, first, last))
        if not pieces and (body := _bare_body(every)):
            return _Outline(lines, body, {}, [], [], is_printed)
        return _Outline(lines, pieces, depths, headers, calls, is_printed)

    def parse(self, unit: Unit) -> Statements:
        lines = unit.resolved
        every = list(map(self._facts.__getitem__, lines))
        starts = statement_starts(lines, self._facts, every)
        forms = [self._forms[text.lstrip()] for text in statement_texts(lines, starts)]
        if unit.name:
            parents = _parents([every[start].indent for start in starts[:-1]])
            reads, overwrites = bind(forms, parents)
            forms = self._spellings.pin(forms, parents, reads)
            if "." in unit.name:
                at = next(at for at, form in enumerate(forms) if form.kind == Kind.HEADER)
                forms[at] = forms[at]._replace(operation=forms[at].operation + "# method")
            return Statements(forms, starts, parents, reads, overwrites)
        # Functions see these names too, so they are global: their spelling is their identity.
        forms = [spelled(form) if form.defs else form for form in forms]
        return in_one_scope(forms, starts, is_function=False)

    def locations(self, module: Module, unit: Unit) -> Mapping[int, Frames]:
        if not unit.name or MARK not in "".join(unit.lines):
            return {}
        every = list(map(self._facts.__getitem__, unit.lines))
        return statement_locations(unit.lines, statement_starts(unit.lines, self._facts, every))

    def output_count(self, form: Form) -> int:
        values = split_arguments(form.operation.removeprefix("return"))
        return 0 if values == ["None"] else len(values)


def _bare_body(facts: list[LineFacts]) -> list[Piece]:
    """Statements with no function around them, as in a pasted snippet, form one."""
    if all(each.indent < 0 for each in facts) or any(each.keyword for each in facts):
        return []
    return [Piece(TOP_LEVEL, 0, len(facts))]


def _parents(indents: list[int]) -> list[int]:
    parents: list[int] = []
    enclosing = [(-1, NO_PARENT)]
    for index, indent in enumerate(indents):
        if indent < 0:
            # A comment's own indentation means nothing; it goes with the statement above.
            parents.append(enclosing[max(len(enclosing) - 2, 0)][1])
            continue
        while enclosing[-1][0] >= indent:
            enclosing.pop()
        parents.append(enclosing[-1][1])
        enclosing.append((indent, index))
    return parents


_LATER_ARMS = ("else", "elif")


def bind(forms: list[Form], parents: list[int]) -> tuple[list[tuple[int, ...]], dict[int, int]]:
    """Each statement's reads, and the values that are assigned over a value of another block.

    A name reads its latest assignment above it. That alone would make `x = f(x)` in a loop look
    like a renaming of `y = f(x)`, which is why overwrites are kept and compared too.
    """
    latest: dict[str, int] = {}
    owners: list[int] = []
    replaced: dict[int, int] = {}
    shadowed: dict[int, int] = {}
    overwrites: dict[int, int] = {}
    reads: list[tuple[int, ...]] = []
    arms, unbound = _Arms(forms, parents), repeat(UNBOUND)
    # For each nested function that is open, what its names meant outside it.
    outside: list[tuple[int, dict[str, int]]] = []
    for index, form in enumerate(forms):
        while outside and form.opcode and parents[index] < outside[-1][0]:
            latest.update(outside.pop()[1])
        if form.kind == Kind.HEADER and parents[index] != NO_PARENT:
            outside.append((index, {}))
        if form.opcode in _LATER_ARMS:
            arms.enter(index)
        values = tuple(map(latest.get, form.uses, unbound))
        if shadowed and arms.first_arm:
            values = tuple([_visible(value, index, shadowed, owners, arms) for value in values])
        reads.append(values)
        for name in form.defs:
            previous = latest.get(name, UNBOUND)
            if outside and name not in outside[-1][1]:
                outside[-1][1][name], previous = previous, UNBOUND
            if previous != UNBOUND and form.kind != Kind.HEADER:
                replaced[len(owners)] = previous
                if form.opcode != "for":
                    shadowed[len(owners)] = previous
                    if _is_carried(owners[previous], index, parents, previous in overwrites, arms):
                        overwrites[len(owners)] = previous
            latest[name] = len(owners)
            owners.append(index)
    if replaced:
        overwrites |= _reaching(forms, parents, reads, owners, replaced)
    return reads, overwrites


def _reaching(
    forms: list[Form],
    parents: list[int],
    reads: list[tuple[int, ...]],
    owners: list[int],
    replaced: dict[int, int],
) -> dict[int, int]:
    """The replacements across which control may bring a reader the name's other value."""
    ends = [*range(1, len(forms) + 1), len(forms)]
    for index in reversed(range(len(forms))):
        ends[parents[index]] = max(ends[parents[index]], ends[index])
    loops: list[int] = []
    for index, (form, parent) in enumerate(zip(forms, parents, strict=True)):
        around = NO_PARENT if parent == NO_PARENT else loops[parent]
        loops.append(index if form.opcode in ("for", "while") else around)
    successors = {earlier: later for later, earlier in replaced.items()}
    found: dict[int, int] = {}
    for reader, values in enumerate(reads):
        for read in values:
            value = read
            # An assignment in a block that has ended may not have run.
            while value in replaced:
                owner = owners[value]
                if reader < ends[owner if forms[owner].opcode == "for" else parents[owner]]:
                    break
                found[value] = replaced[value]
                value = replaced[value]
            # The next round of a loop brings what is assigned further down in it.
            end, loop, value = 0, loops[reader], read
            while value in successors and loop > owners[read]:
                end, loop = ends[loop], NO_PARENT if parents[loop] < 0 else loops[parents[loop]]
            while value in successors and owners[successors[value]] < end:
                found[successors[value]] = value
                value = successors[value]
    return found


class _Arms:
    """Which statements lie in different arms of one `if`."""

    def __init__(self, forms: list[Form], parents: list[int]) -> None:
        self._forms, self._parents = forms, parents
        self.first_arm: dict[int, int] = {}

    def enter(self, arm: int) -> None:
        previous = arm - 1
        while previous >= 0 and (
            self._parents[previous] != self._parents[arm] or not self._forms[previous].opcode
        ):
            previous -= 1
        self.first_arm[arm] = self.first_arm.get(previous, previous)

    def exclude_each_other(self, earlier: int, later: int) -> bool:
        while later > earlier:
            if self.first_arm.get(later, later) < earlier:
                return True
            later = self._parents[later]
        return False


def _visible(
    value: int, reader: int, shadowed: dict[int, int], owners: list[int], arms: _Arms
) -> int:
    while value in shadowed and arms.exclude_each_other(owners[value], reader):
        value = shadowed[value]
    return value


def _is_carried(
    earlier: int, later: int, parents: list[int], is_chained: bool, arms: _Arms
) -> bool:
    """Whether control can carry either assignment to a reader of the other."""
    if is_chained or arms.exclude_each_other(earlier, later):
        return True
    block = parents[later]
    while block > earlier:
        block = parents[block]
        if block in (earlier, parents[earlier]):
            return True
    return False
