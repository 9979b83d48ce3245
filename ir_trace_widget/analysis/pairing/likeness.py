"""Keys under which statements count as alike, from the strictest to the loosest."""

import re
from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache
from itertools import compress

from ir_trace_widget.analysis.pairing.matching import Matching, Program, Scope
from ir_trace_widget.model.statements import OPCODE, Form, Kind, Unit
from ir_trace_widget.registry import language_named

Likeness = Callable[[Program, Iterable[int]], dict[int, Hashable]]
Keys = dict[int, Hashable]

# `arith.addf`, `llvm.fadd` and `tile.add` are one family.
_TYPE_LETTERS = re.compile(r"^[fisu](?=add|sub|mul|div|rem|cmp|neg)|(?<=\w{3})(?:[su]?i|f)$")
_NUMBER = re.compile(r"(?<![\w.])-?\d[\w.+-]*")


def same_shape(program: Program, indices: Iterable[int]) -> Keys:
    return {index: program.shapes[index] for index in indices}


def same_text(program: Program, indices: Iterable[int]) -> Keys:
    return {index: program.forms[index] for index in indices}


def same_operation(program: Program, indices: Iterable[int]) -> Keys:
    return {index: program.forms[index].operation for index in indices}


def same_names(program: Program, indices: Iterable[int]) -> Keys:
    return {index: defs for index in indices if (defs := program.forms[index].defs)}


def same_opcode(program: Program, indices: Iterable[int]) -> Keys:
    return {index: program.forms[index][:2] for index in indices}


def same_typed_opcode(program: Program, indices: Iterable[int]) -> Keys:
    forms = program.forms
    return {index: (*forms[index][:2], forms[index].types) for index in indices}


def same_family(program: Program, indices: Iterable[int]) -> Keys:
    return {
        index: (form.kind, _family(form.opcode), _literal(form), _is_in_formula(program, index))
        for index in indices
        for form in [program.forms[index]]
    }


def _literal(form: Form) -> str:
    """Constants are all of one family, and only their values tell them apart."""
    is_constant = form.kind == Kind.OPERATION and not form.uses
    found = _NUMBER.search(form.operation) if is_constant else None
    return found[0] if found else ""


def _is_in_formula(program: Program, index: int) -> bool:
    """An `add` of tensors becomes the operation that holds the `add` of their elements."""
    forms, parents = program.forms, program.parents
    block = parents[index]
    if block < 0 or forms[block].kind != Kind.LABEL or parents[block] < 0:
        return False
    holder = forms[parents[block]]
    return holder.kind == Kind.OPERATION and bool(holder.defs)


def same_kind(program: Program, indices: Iterable[int]) -> Keys:
    return {index: program.forms[index].kind for index in indices}


@lru_cache(maxsize=4096)
def _family(opcode: str) -> str:
    return _TYPE_LETTERS.sub("", opcode.rpartition(".")[2].lower())


def candidates(scope: Scope, likeness: Likeness) -> tuple[Keys, Keys]:
    """The keys of the unpaired statements that have a like one on the other side."""
    if not scope.is_open():
        return {}, {}
    olds = likeness(scope.matching.before, scope.olds)
    news = likeness(scope.matching.after, scope.news)
    if not (shared := set(olds.values()).intersection(news.values())):
        return {}, {}
    return (
        {old: key for old, key in olds.items() if key in shared},
        {new: key for new, key in news.items() if key in shared},
    )


def set_apart_by_allocation(matching: Matching, old: Unit, new: Unit) -> None:
    """Where allocations go, so do their loads and stores, which look like any others."""
    pattern = language_named(old.language).graph_rules.allocation
    if not pattern or len(old.lines) <= len(new.lines):
        return
    sides = (
        (matching.before, matching.before.spans[old]),
        (matching.after, matching.after.spans[new]),
    )
    slots = []
    for program, span in sides:
        opcodes = list(map(OPCODE, program.forms[span.start : span.stop]))
        allocating = set(filter(re.compile(pattern).search, set(opcodes)))
        found = compress(span, map(allocating.__contains__, opcodes)) if allocating else ()
        slots.append({program.first_values[at] for at in found if program.forms[at].defs})
    if len(slots[0]) > len(slots[1]):
        for (program, span), own in zip(sides, slots, strict=True):
            program.shapes = shapes = list(program.shapes)
            for at in span:
                if not own.isdisjoint(program.reads[at]):
                    shapes[at] += 1
