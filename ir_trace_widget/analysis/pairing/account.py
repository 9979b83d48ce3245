"""What a pass did, in one line."""

from collections import Counter
from collections.abc import Iterable

from ir_trace_widget.analysis import changes as change
from ir_trace_widget.model.statements import Form, Kind

MAX_OPCODES = 4
_KIND_LABELS = {
    Kind.HEADER: "function",
    Kind.LABEL: "block",
    Kind.TEXT: "line",
    Kind.DEFINITION: "line",
}
# A statement is counted once, under the first of these that applies.
_VERBS = (
    (change.OPERATION, "edited"),
    (change.OPERANDS, "rewired"),
    (change.TYPES, "retyped"),
    (change.MOVED, "moved"),
    (change.NAMES, "renamed"),
    (change.DEBUG, "debug only"),
    (change.FORMAT, "reformatted"),
)


def describe(changed: Iterable[tuple[Form, Form, int]], renamed: int = 0) -> str:
    """Takes each statement before and after, with its changes. One with no counterpart is both."""
    gains: Counter[str] = Counter()
    losses: Counter[str] = Counter()
    edits = Counter({change.NAMES: renamed})
    for old, new, found in changed:
        is_replaced = found & change.OPERATION and _label(old) != _label(new)
        if is_replaced or found & change.DELETED:
            losses[_label(old)] += 1
        if is_replaced or found & change.INSERTED:
            gains[_label(new)] += 1
        elif found and not found & change.DELETED:
            edits[found] += 1
    counts = [(count, "+", label) for label, count in gains.items()]
    counts += [(count, "-", label) for label, count in losses.items()]
    # Closing braces and decorators go with their operations, and count only on their own.
    counts = [each for each in counts if each[2]] or [(n, sign, "line") for n, sign, _ in counts]
    counts.sort(key=lambda each: (-each[0], each[1:]))
    parts = [
        f"{sign}{count} {label}{'s' * (count > 1 and label in _KIND_LABELS.values())}"
        for count, sign, label in counts[:MAX_OPCODES]
    ]
    for sign in "+-":
        if rest := sum(count for count, own, _ in counts[MAX_OPCODES:] if own == sign):
            parts.append(f"{sign}{rest} other")
    verbs: Counter[str] = Counter()
    for found, count in edits.items():
        verbs[next(verb for bits, verb in _VERBS if found & bits)] += count
    return ", ".join(parts + [f"{verbs[verb]} {verb}" for _, verb in _VERBS if verbs[verb]])


def _label(form: Form) -> str:
    if form.kind == Kind.OPERATION:
        return form.opcode
    return "" if form.opcode == "@" else _KIND_LABELS.get(form.kind, "")
