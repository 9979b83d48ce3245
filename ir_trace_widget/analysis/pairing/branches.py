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
    unpaired = [at for at in scope.olds if forward[at] == UNPAIRED]
    for old in reversed(conditional_branches(before, unpaired)):
        if (condition := matching.values[before.reads[old][0]]) < 0:
            continue
        layer = [after.owners[condition]]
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


def conditional_branches(program: Program, indices: Sequence[int]) -> list[int]:
    forms = program.forms
    return [at for at in indices if not forms[at].defs and condition_of(program, at) >= 0]


def rewritten_branches(
    matching: Matching, gone: Sequence[int], news: Sequence[int]
) -> dict[int, int]:
    """A new branch at the end of a block that has lost its own, as when tests become a switch."""
    before, after, backward = matching.before, matching.after, matching.backward
    lost = {before.parents[old]: old for old in gone}
    found = {}
    for new in conditional_branches(after, news) if lost else ():
        if (block := after.parents[new]) >= 0:
            kept = next((at for at in range(new, block, -1) if _has_stayed(matching, at)), None)
            home = backward[block] if kept is None else before.parents[backward[kept]]
            if home in lost:
                found[new] = lost[home]
    return found


def _has_stayed(matching: Matching, new: int) -> bool:
    return matching.backward[new] >= 0 and matching.after.forms[new].kind is Kind.OPERATION


def flattened_branches(
    matching: Matching, gone: Sequence[int], news: Sequence[int]
) -> dict[int, int]:
    """Of these statements, those that go by the condition of a branch that is gone."""
    conditions = ((matching.values[matching.before.reads[old][0]], old) for old in gone)
    lost = {value: old for value, old in conditions if value >= 0}
    reads = matching.after.reads
    return {
        new: lost[reads[new][0]]
        for new in (news if lost else ())
        if reads[new] and reads[new][0] in lost
    }


def selections(matching: Matching, gone: Sequence[int], news: Sequence[int]) -> dict[int, int]:
    """A select is paired with the merge whose result it gives, and does the work of the branch."""
    before, after, backward = matching.before, matching.after, matching.backward
    return {
        new: branch
        for new, branch in flattened_branches(matching, gone, news).items()
        if (old := backward[new]) >= 0 and before.forms[old].opcode != after.forms[new].opcode
        if after.forms[new].defs
        if any(before.forms[at].kind is Kind.LABEL for at in before.producers(old))
    }
