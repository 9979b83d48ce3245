"""Which value each name stands for, region by region."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ir_trace_widget.languages.mlir.lexing import MAX_REGION_DEPTH, Extent
from ir_trace_widget.languages.mlir.scanner import Candidates, result_count
from ir_trace_widget.plugin import NO_PARENT, UNBOUND, Form, Kind, UnreadableError


def bind(
    forms: list[Form],
    extents: list[Extent | None],
    candidates: Mapping[int, Candidates],
    is_excerpt: bool,
) -> tuple[list[Form], list[int], list[tuple[int, ...]]]:
    """The forms with their regions' arguments among their values, their parents and their reads.

    Dialects declare arguments in any syntax, so a name is one only if it can be no operand:
    nothing around its operation defines it. In an excerpt that proves little.
    """
    binder = _Binder(forms, candidates, is_excerpt, frozenset())
    binder.run(extents)
    if binder.defined_later:
        binder = _Binder(forms, candidates, is_excerpt, frozenset(binder.defined_later))
        binder.run(extents)
    return binder.forms, binder.parents, binder.reads


@dataclass
class _Region:
    operation: int
    """The statement that opened the first of the operation's regions."""
    opener: int
    outer_block: int
    arguments: dict[str, int] = field(default_factory=dict)
    """Those that the operation names ahead of its regions, which all of them may read."""
    outer_names: dict[str, int] = field(default_factory=dict)
    """What each name defined here meant outside, to be restored at the end."""
    labels: dict[str, int] = field(default_factory=dict)
    pending: list[int] = field(default_factory=list)
    """Statements that read a name which was not defined yet."""


class _Binder:
    def __init__(
        self,
        forms: list[Form],
        candidates: Mapping[int, Candidates],
        is_excerpt: bool,
        operands: frozenset[tuple[int, str]],
    ) -> None:
        self.forms = list(forms)
        self.parents: list[int] = []
        self.reads: list[tuple[int, ...]] = []
        self.defined_later: set[tuple[int, str]] = set()
        """Statements with a name that was taken for an argument, and is a forward reference."""
        self._candidates, self._is_excerpt, self._operands = candidates, is_excerpt, operands
        self._guesses: dict[str, list[int]] = {}
        self._visible: dict[str, int] = {}
        self._region = _Region(NO_PARENT, NO_PARENT, NO_PARENT)
        self._next_value = 0

    def run(self, extents: list[Extent | None]) -> None:
        enclosing: list[_Region] = []
        block, visible = NO_PARENT, self._visible
        for index, extent in enumerate(extents):
            parent, closed = block, None
            if extent and extent.closes:
                if not enclosing:
                    raise UnreadableError("braces do not match")
                closed = self._region
                enclosing[-1].pending += self._finish()
                parent, block, self._region = closed.operation, closed.outer_block, enclosing.pop()
            if index in self._candidates:
                self._take_arguments(index)
            form = self.forms[index]
            values = tuple([visible.get(name, UNBOUND) for name in form.uses])
            self.reads.append(values)
            if UNBOUND in values:
                self._region.pending.append(index)
            names = form.defs
            if form.kind is Kind.LABEL and names:
                parent, block = self._region.opener, index
                self._region.labels[names[0]] = self._next_value
                names = names[1:]
                self._next_value += 1
            self.parents.append(parent)
            if not (extent and extent.opens):
                self._define(names)
                continue
            results = result_count(form)
            self._define(names[:results])
            enclosing.append(self._region)
            if len(enclosing) > MAX_REGION_DEPTH:
                raise UnreadableError(f"regions nest more than {MAX_REGION_DEPTH} deep")
            self._enter(index, block, names[results:], closed)
            block = index
        self._finish()

    def _enter(
        self, index: int, block: int, arguments: tuple[str, ...], previous: _Region | None
    ) -> None:
        self._region = region = _Region(previous.operation if previous else index, index, block)
        if previous:
            region.arguments = previous.arguments
            for name, value in region.arguments.items():
                region.outer_names[name] = self._visible.get(name, UNBOUND)
                self._visible[name] = value
        self._define(arguments)
        if not previous:
            region.arguments = {name: self._visible[name] for name in arguments}

    def _define(self, names: tuple[str, ...]) -> None:
        region, visible = self._region, self._visible
        for name in names:
            guessed = self._guesses.get(name)
            while guessed and guessed[-1] > region.opener:
                self.defined_later.add((guessed.pop(), name))
            region.outer_names.setdefault(name, visible.get(name, UNBOUND))
            visible[name] = self._next_value
            self._next_value += 1

    def _take_arguments(self, index: int) -> None:
        form = self.forms[index]
        declared, hinted = self._candidates[index]
        may_guess = index and not self._is_excerpt and form.operation.lstrip("\0=")[:1] != '"'
        arguments, uses = [], []
        for position, name in enumerate(form.uses):
            if self._visible.get(name, UNBOUND) != UNBOUND or (index, name) in self._operands:
                uses.append(name)
            elif position in declared:
                arguments.append(name)
            elif may_guess and (position in hinted or name.startswith("%arg")):
                arguments.append(name)
                self._guesses.setdefault(name, []).append(index)
            else:
                uses.append(name)
        self.forms[index] = form._replace(
            defs=(*form.defs, *arguments), uses=tuple(uses), operand_count=len(uses)
        )

    def _finish(self) -> list[int]:
        """Resolve forward references and leave the region. Returns the readers still waiting."""
        region, visible, reads = self._region, self._visible, self.reads
        for index in region.pending:
            reads[index] = tuple(
                region.labels.get(name, visible.get(name, UNBOUND)) if value == UNBOUND else value
                for name, value in zip(self.forms[index].uses, reads[index], strict=True)
            )
        visible.update(region.outer_names)
        return [index for index in region.pending if UNBOUND in reads[index]]
