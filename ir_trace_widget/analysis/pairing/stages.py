"""The order in which evidence is used: the strongest first, so that the weak cannot mislead."""

from collections.abc import Callable
from functools import partial

from ir_trace_widget.analysis.pairing import calls, dataflow, likeness, position
from ir_trace_widget.analysis.pairing.branches import prefer_first_branch
from ir_trace_widget.analysis.pairing.evidence import (
    mend_contradicted,
    pair_anchored,
    release_strangers,
)
from ir_trace_widget.analysis.pairing.inlining import link_clone, pair_inlined, unnumbered_shapes
from ir_trace_widget.analysis.pairing.likeness import Keys, Likeness
from ir_trace_widget.analysis.pairing.matching import UNPAIRED, Matching, Program, Scope
from ir_trace_widget.analysis.pairing.repair import prefer_twins_in_place, repair, repair_labels
from ir_trace_widget.analysis.pairing.result import NOTHING, Link
from ir_trace_widget.analysis.pairing.seeding import pair_in_order, settle
from ir_trace_widget.analysis.pairing.units import UnitPlan
from ir_trace_widget.model.statements import ANCHOR, Kind, Module, Statements, Unit
from ir_trace_widget.parser import Parser

MAX_REPAIRS = 3


def match(matching: Matching, plan: UnitPlan, parser: Parser) -> list[Link]:
    """Fill `matching`. Returns the links from functions to their inlined copies and clones."""
    before, after = matching.before, matching.after
    is_anchored = any(map(ANCHOR, before.forms))
    may_settle = not (matching.trust_names or is_anchored) and max(matching.forward) < 0
    known = (*matching.context.units, *before.module.functions.values())
    callees = calls.by_short_name(known) if len(known) > 1 and plan.functions else {}
    removed = calls.by_short_name(_unmatched(before, {old for old, _ in plan.functions}))
    added = calls.by_short_name(_unmatched(after, {new for _, new in plan.functions}))
    if matching.trust_names:
        # Where names are kept, they follow a callee that is gone better than its order does.
        callees = {name: unit for name, unit in callees.items() if name not in removed}
    alone = partial(_match_alone, parser, matching.trust_names)
    scopes = [Scope(matching, _outside_functions(before, after), _outside_functions(after, before))]
    links: list[Link] = []
    for old, new in plan.functions:
        spans = before.spans[old], after.spans[new]
        is_free = max(matching.forward[spans[0].start : spans[0].stop]) == UNPAIRED
        if is_free and _have_one_structure(plan.before[old], plan.after[new]):
            pair_in_order(matching, *spans)
            continue
        _pair_headers(matching, *spans)
        likeness.set_apart_by_allocation(matching, old, new)
        inlined = pair_inlined(matching, old, new, callees, parser, alone) if callees else None
        if inlined is None and may_settle:
            settle(matching, *spans)
        links += inlined or ()
        scopes.append(Scope(matching, *matching.in_play(*spans)))
    if is_anchored:
        for scope in (*scopes, Scope(matching, range(len(before.forms)), range(len(after.forms)))):
            pair_anchored(scope)
    for scope in scopes:
        _pair_scope(scope, removed, added)
    if is_anchored:
        mend_contradicted(matching)
        release_strangers(matching)
    for model, clone in plan.clones:
        links += link_clone(matching, model, clone, parser, alone)
    position.pair_closers(matching)
    for scope in scopes:
        position.pair_blanks(scope)
    return links


def _match_alone(
    parser: Parser, trust_names: bool, old: Unit, statements: Statements, new: Unit
) -> list[int]:
    sides = {old: statements}, {new: parser.statements(new)}
    before, after = (Program(Module(tuple(side)), side) for side in sides)
    matching = Matching(before, after, NOTHING, trust_names=trust_names)
    spans = before.spans[old], after.spans[new]
    # Each function was printed with numbers of its own.
    before.shapes, after.shapes = (unnumbered_shapes(new, at.forms) for at in (before, after))
    _pair_headers(matching, *spans)
    if not trust_names:
        settle(matching, *spans)
    scope = Scope(matching, *matching.in_play(*spans))
    pair_anchored(scope)
    _pair_scope(scope, {}, {})
    return matching.forward[:-1]


def _pair_scope(scope: Scope, removed: calls.Callees, added: calls.Callees) -> None:
    _pair_unedited(scope)
    for moved in calls.moved_scopes(scope, removed, added):
        _pair_unedited(moved)
        _run(position.align_gaps, moved, likeness.same_opcode)
    _pair_edited(scope)
    for _ in range(MAX_REPAIRS):
        if not repair(scope):
            break
        scope.reopen()
        _pair_alike(scope, likeness.same_shape)
    if not scope.matching.trust_names:
        prefer_twins_in_place(scope)
    repair_labels(scope)
    prefer_first_branch(scope)


def _pair_unedited(scope: Scope) -> None:
    dataflow.pair_unique_trees(scope)
    if scope.matching.trust_names:
        _run(dataflow.pair_unique, scope, likeness.same_text)
    _pair_alike(scope, likeness.same_shape)
    # A constant may change with the type, and then reads like its neighbour's.
    _run(dataflow.follow_users, scope, likeness.same_operation)
    _run(dataflow.follow_operands, scope, likeness.same_typed_opcode)
    _run(dataflow.follow_users, scope, likeness.same_opcode)
    for alike in (likeness.same_operation, likeness.same_opcode):
        _run(dataflow.follow_operands, scope, alike)
    _pair_alike(scope, likeness.same_operation)
    _run(dataflow.follow_ambiguous_operands, scope, likeness.same_shape)


def _pair_alike(scope: Scope, alike: Likeness) -> None:
    users = dataflow.follow_first_users if alike is likeness.same_shape else dataflow.follow_users
    operands = dataflow.follow_operands
    stages = (
        users,
        operands,
        users,
        position.align_gaps,
        users,
        operands,
        position.follow_neighbours,
    )
    for stage in stages:
        if not _run(stage, scope, alike):
            return


def _pair_edited(scope: Scope) -> None:
    for stage in (dataflow.follow_users, dataflow.follow_operands):
        _run(stage, scope, likeness.same_opcode)
    for alike in (likeness.same_typed_opcode, likeness.same_opcode):
        _run(position.align_gaps, scope, alike)
    loose = scope.olds if scope.is_open() else []
    _run(position.align_gaps, scope, likeness.same_family)
    if scope.matching.trust_names:
        _run(position.align_gaps, scope, likeness.same_names)
    _run(position.pair_replacements, scope, likeness.same_kind)
    matching = scope.matching
    for old in loose:
        if (new := matching.forward[old]) >= 0 and matching.contradicts(old, new):
            matching.release(old)


def _run(stage: Callable[[Scope, Keys, Keys], None], scope: Scope, alike: Likeness) -> bool:
    """Give a stage the unpaired statements that have a like one. False if there are none."""
    olds, news = likeness.candidates(scope, alike)
    if olds:
        stage(scope, olds, news)
    return bool(olds)


def _have_one_structure(old: Statements, new: Statements) -> bool:
    """Whether each statement was at most edited where it stands, as after most passes."""
    if old.reads != new.reads or old.parents != new.parents:
        return False
    edited = [
        (a, b)
        for a, b in zip(old.bare_forms, new.bare_forms, strict=True)
        if a.operation != b.operation
    ]
    # An operation that turns up at another place has moved, and is not two edits.
    is_moved = {a.operation for a, _ in edited} & {b.operation for _, b in edited}
    return not is_moved and all(a[:2] == b[:2] and len(a.defs) == len(b.defs) for a, b in edited)


def _pair_headers(matching: Matching, olds: range, news: range) -> None:
    old = next((at for at in olds if matching.before.forms[at].kind == Kind.HEADER), UNPAIRED)
    new = next((at for at in news if matching.after.forms[at].kind == Kind.HEADER), UNPAIRED)
    if UNPAIRED not in (old, new) and matching.forward[old] == matching.backward[new] == UNPAIRED:
        matching.pair(old, new)


def _outside_functions(program: Program, other: Program) -> list[int]:
    """With any that is none on the other side, as a module is one only while it holds values."""
    outside = {line for unit in other.spans if not unit.name for line in unit.lines if line}
    return [
        index
        for unit, span in program.spans.items()
        if not unit.name or (unit.lines[0] in outside and unit.name not in other.module.functions)
        for index in span
    ]


def _unmatched(program: Program, matched: set[Unit]) -> list[Unit]:
    return [unit for unit in program.spans if unit.name and unit not in matched]
