"""Functions, blocks and bindings of Python-like text, which need not be in SSA form."""

from collections.abc import Sequence
from itertools import pairwise

from ir_trace_widget.languages.python.lexing import line_facts, split_arguments, statement_starts
from ir_trace_widget.languages.python.scanner import Scanner
from ir_trace_widget.plugin import (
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
    in_one_scope,
    statement_texts,
)


class PythonSyntax(Syntax):
    def __init__(self) -> None:
        self._facts = Memo(line_facts)
        self._forms = Scanner().forms

    def functions(self, lines: Sequence[str]) -> list[Piece]:
        """Top-level functions and the methods of top-level classes, with their decorators."""
        pieces: list[Piece] = []
        owner, name = "", ""
        first = last = decorated = body_of = -1
        for start, stop in pairwise(statement_starts(lines, self._facts)):
            facts = self._facts[lines[start]]
            if facts.indent < 0:
                continue
            if name and facts.indent > body_of:
                last = stop
                continue
            if name:
                pieces.append(Piece(name, first, last))
                name = ""
            if facts.indent == 0:
                owner = f"{facts.name}." if facts.keyword == "class" else ""
            if facts.keyword == "def":
                name, body_of = owner + facts.name, facts.indent
                first, last = start if decorated < 0 else decorated, stop
            if facts.keyword != "@":
                decorated = -1
            elif decorated < 0:
                decorated = start
        if name:
            pieces.append(Piece(name, first, last))
        return pieces or self._bare_body(lines)

    def _bare_body(self, lines: Sequence[str]) -> list[Piece]:
        """Statements with no function around them, as in a pasted snippet, form one."""
        facts = [self._facts[line] for line in lines]
        if all(each.indent < 0 for each in facts) or any(each.keyword for each in facts):
            return []
        return [Piece(TOP_LEVEL, 0, len(lines))]

    def parse(self, unit: Unit) -> Statements:
        lines = unit.resolved
        starts = statement_starts(lines, self._facts)
        forms = [self._forms[text.lstrip()] for text in statement_texts(lines, starts)]
        parents = _parents([self._facts[lines[start]].indent for start in starts[:-1]])
        if unit.name:
            return Statements(forms, starts, parents, *bind(forms, parents))
        # Functions see these names too, so they are global: their spelling is their identity.
        forms = [
            form._replace(operation=" ".join((*form.defs, form.operation))) if form.defs else form
            for form in forms
        ]
        return in_one_scope(forms, starts, is_function=False)

    def output_count(self, form: Form) -> int:
        values = split_arguments(form.operation.removeprefix("return"))
        return 0 if values == ["None"] else len(values)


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
    shadowed: dict[int, int] = {}
    overwrites: dict[int, int] = {}
    reads: list[tuple[int, ...]] = []
    arms = _Arms(forms, parents)
    # For each nested function that is open, what its names meant outside it.
    outside: list[tuple[int, dict[str, int]]] = []
    for index, form in enumerate(forms):
        while outside and form.opcode and parents[index] < outside[-1][0]:
            latest.update(outside.pop()[1])
        if form.kind == Kind.HEADER and parents[index] != NO_PARENT:
            outside.append((index, {}))
        if form.opcode in _LATER_ARMS:
            arms.enter(index)
        values = [latest.get(name, UNBOUND) for name in form.uses]
        if shadowed and arms.first_arm:
            values = [_visible(value, index, shadowed, owners, arms) for value in values]
        reads.append(tuple(values))
        for name in form.defs:
            previous = latest.get(name, UNBOUND)
            if outside and name not in outside[-1][1]:
                outside[-1][1][name], previous = previous, UNBOUND
            if previous != UNBOUND and form.opcode != "for" and form.kind != Kind.HEADER:
                shadowed[len(owners)] = previous
                if _is_carried(owners[previous], index, parents, previous in overwrites, arms):
                    overwrites[len(owners)] = previous
            latest[name] = len(owners)
            owners.append(index)
    return reads, overwrites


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
