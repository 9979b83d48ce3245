"""Keys under which statements count as alike, from the strictest to the loosest."""

import re
from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache

from ir_trace_widget.analysis.pairing.matching import Program, Scope
from ir_trace_widget.model.statements import Kind

Likeness = Callable[[Program, Iterable[int]], dict[int, Hashable]]
Keys = dict[int, Hashable]

# `arith.addf`, `llvm.fadd` and `tile.add` are one family.
_TYPE_LETTERS = re.compile(r"^[fisu](?=add|sub|mul|div|rem|cmp|neg)|(?<=\w{3})(?:[su]?i|f)$")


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


def same_family(program: Program, indices: Iterable[int]) -> Keys:
    forms = program.forms
    return {
        index: (forms[index].kind, _family(forms[index].opcode), _is_in_formula(program, index))
        for index in indices
    }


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
    shared = set(olds.values()).intersection(news.values())
    return (
        {old: key for old, key in olds.items() if key in shared},
        {new: key for new, key in news.items() if key in shared},
    )
