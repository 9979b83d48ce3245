"""Following branches, which look all alike, by their blocks and their conditions."""

from collections.abc import Sequence

from ir_trace_widget.analysis.pairing.matching import HOLDS, UNPAIRED, Matching, Program, Scope
from ir_trace_widget.model.statements import Kind

_MAX_TESTS = 2
"""How many new statements may lie between a condition and the branch that it was folded into."""
_MAX_READERS = 12


def is_branch(program: Program, index: int) -> bool:
    forms, reads = program.forms, program.reads[index]
    return (
        not forms[index].defs
        and bool(reads)
        and reads[-1] >= 0
        and forms[program.owners[reads[-1]]].kind is Kind.LABEL
        and forms[index].kind is Kind.OPERATION
    )


def condition_of(program: Program, index: int) -> int:
    """The value that a branch goes by, or -1."""
    if not is_branch(program, index):
        return -1
    value = program.reads[index][0]
    return value if value >= 0 and program.forms[program.owners[value]].kind != Kind.LABEL else -1


def prefer_first_branch(scope: Scope) -> None:
    """`if a: if b:` becomes `if a and b:` at the first branch, with the second's targets."""
    matching = scope.matching
    before, after, forward = matching.before, matching.after, matching.forward
    for old in reversed([at for at in scope.olds if forward[at] == UNPAIRED]):
        condition = condition_of(before, old)
        if condition < 0 or matching.values[condition] < 0:
            continue
        layer = [after.owners[matching.values[condition]]]
        for depth in range(_MAX_TESTS + 1):
            users = (each for at in layer for each in scope.users.get(at, ())[:_MAX_READERS])
            layer = [user for user, position in users if position != HOLDS]
            heirs = [
                new
                for new in layer
                if (rival := matching.backward[new]) > old and rival not in matching.stated
                if after.shapes[new] == before.shapes[old] and not matching.contradicts(old, new)
                if depth or after.parents[new] == forward[before.parents[old]]
            ]
            if heirs:
                matching.release(matching.backward[heirs[0]])
                matching.pair(old, heirs[0])
                break
            layer = [new for new in layer if matching.backward[new] == UNPAIRED]


def rewritten_branches(
    matching: Matching, olds: Sequence[int], news: Sequence[int]
) -> dict[int, int]:
    """A new branch at the end of a block that has lost its own, as when tests become a switch."""
    before, after, backward = matching.before, matching.after, matching.backward
    lost = {before.parents[old]: old for old in olds if condition_of(before, old) >= 0}
    found = {}
    for new in news if lost else ():
        if condition_of(after, new) >= 0 and (block := after.parents[new]) >= 0:
            kept = next((at for at in range(new, block, -1) if _has_stayed(matching, at)), None)
            home = backward[block] if kept is None else before.parents[backward[kept]]
            if home in lost:
                found[new] = lost[home]
    return found


def _has_stayed(matching: Matching, new: int) -> bool:
    return matching.backward[new] >= 0 and matching.after.forms[new].kind is Kind.OPERATION


def flattened_branches(
    matching: Matching, olds: Sequence[int], news: Sequence[int]
) -> dict[int, int]:
    """A new statement that goes by the condition of a branch that is gone, such as a select."""
    conditions = ((condition_of(matching.before, old), old) for old in olds)
    lost = {matching.values[value]: old for value, old in conditions if value >= 0}
    reads = matching.after.reads
    return {
        new: lost[reads[new][0]]
        for new in (news if lost else ())
        if reads[new] and reads[new][0] >= 0 and reads[new][0] in lost
    }
