"""Memory plans as text."""

from collections.abc import Sequence

from ir_trace_widget.model.memory import Buffer, Plan
from ir_trace_widget.report.table import Table
from ir_trace_widget.support.wording import counted, first_few

_LONG_TABLE, _MAX_NAMED = 20, 3
_BUFFER_COLUMNS = ("offset", "buffer", "size", "live", "line", "operation", "remarks")
_PLAN_COLUMNS = ("function", "space", "buffers", "arena", "peak", "reuse saves", "conflicts")


def plans_table(caption: str, plans: Sequence[Plan]) -> Table:
    rows = [
        (
            *(plan.function, plan.space, len(plan.buffers)),
            *(f"{size:,}" for size in (plan.arena_bytes, plan.peak_bytes, _saved(plan))),
            len(plan.conflicts),
        )
        for plan in plans
    ]
    return Table(caption, _PLAN_COLUMNS, rows)


def buffer_table(plan: Plan) -> Table:
    """By address, and last the values that have none."""
    ordered = sorted(plan.buffers, key=lambda each: (each.offset, each.first))
    rows = [_buffer_row(each, plan) for each in ordered]
    rows += [
        ("unplanned", f"{name} {label}".rstrip(), "", "", line, opcode, reason)
        for name, line, label, opcode, _, reason in plan.unplanned
    ]
    return Table(_describe(plan), _BUFFER_COLUMNS, rows)


def _buffer_row(buffer: Buffer, plan: Plan) -> Sequence[object]:
    return (
        *(f"{buffer.offset:,}", f"{buffer.name} {buffer.label}".rstrip(), f"{buffer.size:,}"),
        ", ".join(f"{span.first}-{span.last}" for span in buffer.spans),
        *(buffer.line, buffer.opcode, _remarks(buffer, plan)),
    )


def sharing_table(plan: Plan, own: Buffer, others: Sequence[Buffer]) -> Table:
    pairs = (
        [plan.buffers[at] for at in each.buffers]
        for each in plan.conflicts
        if each.kind == "overlap"
    )
    colliding = {buffer for pair in pairs if own in pair for buffer in pair}
    rows = [
        ("conflict" if each in colliding else _relation(plan, own, each), *_buffer_row(each, plan))
        for each in others
    ]
    sharers = counted(len(others), "buffer") if others else "no other buffer"
    caption = (
        f"{own.name} shares bytes {own.offset:,} to {own.end:,} of {plan.space} with {sharers}"
    )
    return Table(caption, ("relation", *_BUFFER_COLUMNS), rows)


def _relation(plan: Plan, own: Buffer, other: Buffer) -> str:
    """In the words of the viewer's Sharing table."""
    if other.owner is not None and plan.buffers[other.owner] == own:
        return "its view"
    if own.owner is not None and plan.buffers[own.owner] == other:
        return "its owner"
    for word, gap in (("earlier", own.first - other.last), ("later", other.first - own.last)):
        if gap > 0 or (gap == 0 and plan.allows_in_place):
            return word if gap else f"{word}, in place"
    meet = any(a.first <= b.last and b.first <= a.last for a in own.spans for b in other.spans)
    return "alias" if meet else "in another branch"


def conflict_table(plans: Sequence[Plan]) -> Table:
    rows = [
        (plan.function, plan.space, ", ".join(map(str, each.lines)), each.message)
        for plan in plans
        for each in plan.conflicts
    ]
    return Table("Conflicts", ("function", "space", "lines", "fault"), rows)


def _saved(plan: Plan) -> int:
    """Padding can make an arena larger than its values."""
    return max(plan.saved_bytes, 0)


def _describe(plan: Plan) -> str:
    capacity = "" if plan.capacity is None else f" of {plan.capacity:,}"
    saving = f"reuse saves {_saved(plan):,} of {plan.unshared_bytes:,}"
    if plan.claim:
        saving += f" (the dump claims {plan.claim.saved_bytes:,} of {plan.claim.unshared_bytes:,})"
    facts = (
        f"{plan.arena_bytes:,}{capacity} bytes",
        f"peak {plan.peak_bytes:,} at time {plan.peak_time}",
        saving,
        counted(len(plan.conflicts), "conflict"),
    )
    heading = f"{plan.function} {plan.space}: {', '.join(facts)}.".lstrip()
    return " ".join([heading, *_largest(plan), *plan.notes])


def _largest(plan: Plan) -> list[str]:
    """Where the table is too long to see that at a glance."""
    owners = [each for each in plan.buffers if each.owner is None]
    if len(owners) < _LONG_TABLE:
        return []
    size = max(each.size for each in owners)
    names = [each.name for each in owners if each.size == size]
    return [f"The largest, at {size:,} bytes: {first_few(names, _MAX_NAMED)}."]


def _remarks(buffer: Buffer, plan: Plan) -> str:
    owner = "" if buffer.owner is None else f"view of {plan.buffers[buffer.owner].name}"
    return ", ".join(filter(None, (buffer.role, "output" * buffer.is_output, owner, buffer.phase)))
