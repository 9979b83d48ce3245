"""What is known of a program between its dumps.

A log that was printed before each pass is read backwards, so nothing here says "before" or
"after": a dump holds one side of a pass, and the dumps taken so far give the other.
"""

from typing import NamedTuple

from ir_trace_widget.compilers.llvm import notes
from ir_trace_widget.compilers.llvm.assembly import (
    Interval,
    assemble,
    differ_elsewhere,
    splice,
    with_function_of,
)
from ir_trace_widget.compilers.llvm.banners import Dump
from ir_trace_widget.compilers.llvm.bodies import Body, Lines, Shape, loop_blocks, mentioned
from ir_trace_widget.compilers.llvm.loops import ControlFlow, find_loop, has_lost_flags, similarity
from ir_trace_widget.compilers.llvm.numbering import Numbering, cited, sketch
from ir_trace_widget.compilers.llvm.splicing import Spliced, splice_loop
from ir_trace_widget.languages.llvm.lexing import LOOP_TITLE
from ir_trace_widget.plugin import Memo, Snapshot, SnapshotPool

_SAME_LOOP = 0.5
"""How alike two dumps of one loop are at least."""
_SPLICED_LINES, _SPLICED_PER_PRINTED = 30_000, 3
"""A splice copies its function, so without a budget many loops in one would be quadratic."""


class Sides(NamedTuple):
    own: Snapshot
    other: Snapshot | None
    notes: tuple[str, ...] = ()
    whole: tuple[Snapshot, Snapshot] | None = None
    """For a loop, the function that holds `own`, and the one that holds `other`."""
    is_shared: bool = False


class Program:
    def __init__(self, pool: SnapshotPool, *, is_backward: bool, prints_modules: bool) -> None:
        self._is_backward, self._prints_modules = is_backward, prints_modules
        self._snapshots: Memo[Lines, Snapshot] = Memo(lambda lines: pool.from_lines(lines, "llvm"))
        self._module: Body | None = None
        self._assembled: Snapshot | None = None
        self._latest: tuple[Dump, Body] | None = None
        self._since_module: dict[Body, None] = {}
        self._functions: dict[str, Lines] = {}
        self._machine: dict[str, Snapshot] = {}
        self._last_loop: Snapshot | None = None
        """If nothing else has been printed since."""
        self._last_loop_pass = ""
        self._cited: Memo[Snapshot, int] = Memo(lambda each: hash(tuple(cited(each.lines))))
        self._flow = ControlFlow(())
        self._spliced: Spliced | None = None
        self._splice_budget = _SPLICED_LINES
        self._loop_passes: dict[str, dict[str, None]] = {}
        """By function, those that changed it since it was printed whole."""
        self._inlined: set[str] = set()
        self._unseen: dict[str, dict[str, None]] = {}
        """By function, the passes whose changes no dump of all of it holds yet."""

    def record(self, dump: Dump, body: Body) -> None:
        self._splice_budget += _SPLICED_PER_PRINTED * len(body.snapshot.lines)
        if body.shape is Shape.MACHINE:
            self._machine.update(dict.fromkeys(body.functions, body.snapshot))
            return
        if body.shape is Shape.MODULE:
            self._module = body
            self._functions, self._since_module, self._unseen = {}, {}, {}
            self._loop_passes = {}
        else:
            self._since_module[body] = None
        if body.shape is Shape.FUNCTIONS:
            self._functions.update(body.functions)
            for name in body.functions:
                self._unseen.pop(name, None)
                self._loop_passes.pop(name, None)
            if dump.event == "after":
                # The pass split its component, and only one part was printed.
                for name in set(dump.component) - body.functions.keys():
                    self._unseen.setdefault(name, {})[dump.name] = None
        if body.shape is not Shape.LOOP:
            self._latest, self._assembled, self._last_loop = (dump, body), None, None

    def record_unseen(self, dump: Dump) -> None:
        self._unseen.setdefault(dump.scope, {})[dump.name] = None

    def printed(self, body: Body, scope: str) -> Snapshot:
        if body.shape is Shape.LOOP:
            return self._loop_snapshot(body.snapshot.lines, scope)
        return body.snapshot

    def current(self, scope: str) -> Sides | None:
        """What a pass that printed nothing ran on."""
        if scope in self._machine:
            return Sides(self._machine[scope], self._machine[scope])
        if self._module and (not scope or self._prints_modules):
            self._assembled = self._assembled or self._assemble(self._module, set())
            snapshot = self._assembled
        elif lines := self._function(scope):
            snapshot = self._snapshots[lines]
        else:
            return None
        return Sides(snapshot, snapshot, notes.stale(self._unseen_in([scope] if scope else None)))

    def advance(self, dump: Dump, body: Body) -> Sides:
        """Both sides of the pass that printed `body`, which is then the latest that is known."""
        names = None if body.shape is Shape.MODULE and not dump.scope else list(body.functions)
        unseen = self._unseen_in([dump.scope] if dump.scope else names)
        if body.shape is Shape.MACHINE:
            sides = self._machine_sides(dump.scope, body)
        elif body.shape is Shape.LOOP:
            earlier = list(self._loop_passes.get(dump.scope, ()))
            sides = self._loop_sides(dump, body)
            # What a pass did to an inner loop may reach into the one around it.
            is_nest = len(loop_blocks(body.snapshot.lines)) > 1 if sides.is_shared else False
            unseen = list(dict.fromkeys(unseen + earlier * is_nest)) if sides.is_shared else []
        elif body.shape is Shape.FUNCTIONS:
            sides = self._function_sides(dump, body)
            earlier = list(self._loop_passes.get(dump.scope, ()))
            if (
                earlier
                and sides.other
                and not self._is_backward
                and has_lost_flags(sides.other.lines, sides.own.lines)
            ):
                unseen = list(dict.fromkeys(unseen + earlier))
        elif dump.scope in body.functions and self._since_module and not self._prints_modules:
            # A pass that deletes its loop prints the whole module instead.
            function = Body(Shape.FUNCTIONS, self._snapshots[body.functions[dump.scope]])
            sides = self._function_sides(dump, function)
        else:
            sides = self._module_sides(dump, body)
        if sides.other and sides.other != sides.own:
            if "Inlin" in dump.name and dump.component and not self._is_backward:
                self._inlined |= _callees(sides.other) - _callees(sides.own)
            sides = sides._replace(
                notes=(*notes.includes(unseen), *sides.notes), is_shared=bool(unseen)
            )
        if not dump.is_cut_off:
            self.record(dump, body)
        return sides

    def _function(self, name: str) -> Lines | None:
        in_module = self._module.functions.get(name) if self._module else None
        return self._functions.get(name, in_module)

    def _unseen_in(self, functions: list[str] | None) -> list[str]:
        scopes = self._unseen if functions is None else ["", *functions]
        return list(dict.fromkeys(name for at in scopes for name in self._unseen.get(at, ())))

    def _machine_sides(self, scope: str, body: Body) -> Sides:
        if scope in self._machine or self._is_backward:
            return Sides(body.snapshot, self._machine.get(scope))
        lines = self._function(scope)
        return Sides(body.snapshot, self._snapshots[lines] if lines else None)

    def _loop_snapshot(self, lines: Lines, scope: str) -> Snapshot:
        return self._snapshots[(LOOP_TITLE + (scope or "(unknown)"), *lines)]

    def _loop_sides(self, dump: Dump, body: Body) -> Sides:
        own, function = self.printed(body, dump.scope), self._function(dump.scope)
        last, self._last_loop = self._last_loop, own
        if own is last:
            known = self._snapshots[function] if function else None
            return Sides(own, own, whole=(known, known) if known else None)
        is_again, self._last_loop_pass = dump.name == self._last_loop_pass, dump.name
        header = next((block.label for block in loop_blocks(last.lines)), "") if last else ""
        found = spliced = None
        if function and not dump.is_cut_off:
            if function is not self._flow.lines:
                if self._spliced and self._spliced.function is not function:
                    self._spliced = None
                self._flow = ControlFlow(function, self._spliced.blocks if self._spliced else ())
            found = find_loop(self._flow, body.snapshot.lines, header, is_same_pass=is_again)
        other = None
        if found:
            (lines,) = Numbering(own.lines).restate([(found.loop, body.snapshot.lines)])
            other = self._loop_snapshot(lines, dump.scope)
        if found and len(self._flow.lines) <= self._splice_budget:
            self._splice_budget -= len(self._flow.lines)
            spliced = splice_loop(self._flow, found.loop, body.snapshot.lines, self._spliced)
        is_printed = False
        if last and last.lines[0] == own.lines[0] and other != own:
            if found:
                is_same = is_printed = header == found.header
            else:
                is_same = similarity(last.lines, own.lines) >= _SAME_LOOP
            if is_same:
                (lines,) = Numbering(own.lines).restate([(last.lines, own.lines)])
                other = self._snapshots[lines]
        if not spliced or not spliced.is_exact:
            self.record_unseen(dump)
        if remarks := (notes.LOOP,) * (other not in (own, None)):
            self._loop_passes.setdefault(dump.scope, {})[dump.name] = None
        if not spliced:
            return Sides(own, other, (notes.MANY_LOOPS,) if found else remarks)
        whole = self._snapshots[spliced.function], self._snapshots[self._flow.lines]
        self._spliced = spliced._replace(function=whole[0].lines)
        self._functions[dump.scope], self._latest, self._assembled = whole[0].lines, None, None
        return Sides(own, other, remarks, whole, is_shared=other != own and not is_printed)

    def _function_sides(self, dump: Dump, body: Body) -> Sides:
        own, functions = body.snapshot, body.functions
        known = {name: lines for name in functions if (lines := self._function(name))}
        if not known:
            return Sides(own, None)
        if self._latest and dump.body is body and _is_numbered_alike(*self._latest, dump, body):
            printed = self._latest[1].snapshot
            # A shift with no other change is the only sign of a change inside the metadata.
            sketches = map(sketch, (printed.lines, own.lines))
            if self._cited[printed] == self._cited[own]:
                return Sides(own, printed)
            if printed is own or (
                len(printed.lines) == len(own.lines) and next(sketches) == next(sketches)
            ):
                return Sides(own, printed)
        numbering = Numbering(own.lines)
        restated = {
            name: numbering.restate([(lines, functions[name])])[0] for name, lines in known.items()
        }
        remarks = (notes.RESTATED,) * (restated != known)
        remarks += notes.unknown([name for name in functions if name not in known])
        (name, lines), *others = functions.items()
        is_alone = not others and len(lines) == len(own.lines)
        if is_alone and self._latest and restated[name] is self._latest[1].snapshot.lines:
            return Sides(own, self._latest[1].snapshot, remarks)
        lines = restated[name] if is_alone else splice(own.lines, restated)
        return Sides(own, self._snapshots[lines], remarks)

    def _module_sides(self, dump: Dump, body: Body) -> Sides:
        own, module = body.snapshot, self._module
        if not module:
            if not self._functions:
                return Sides(own, None)
            return Sides(own, self._assemble(body, set()), (notes.FIRST_MODULE,))
        if dump.scope and not dump.component and not self._since_module:
            if not differ_elsewhere(module, body, dump.scope):
                return Sides(own, module.snapshot)
            lines = with_function_of(module, body, dump.scope)
            return Sides(own, self._snapshots[lines], (notes.NARROWED,))
        deleted = (module.functions.keys() - body.functions.keys()) & self._inlined
        if not self._since_module and not deleted:
            return Sides(own, module.snapshot)
        remarks = (notes.ASSEMBLED, *notes.inlined(sorted(deleted)))
        return Sides(own, self._assemble(body, deleted), remarks)

    def _assemble(self, near: Body, deleted: set[str]) -> Snapshot:
        far = self._module or near
        if far is near and not self._functions:
            return near.snapshot
        lines = {at for body in self._since_module for at in body.snapshot.lines if "@" in at}
        interval = Interval(self._functions, mentioned(lines), deleted, self._is_backward)
        return self._snapshots[assemble(far.snapshot.lines, near.snapshot.lines, interval)]


def _callees(snapshot: Snapshot) -> set[str]:
    return mentioned(line for line in snapshot.lines if line.startswith(" "))


def _is_numbered_alike(one: Dump, its_body: Body, other: Dump, body: Body) -> bool:
    """Call-graph passes number metadata as a module's dump does, and function passes do not."""
    is_same_printer = bool(one.component) == bool(other.component) and its_body.shape is body.shape
    return is_same_printer and list(its_body.functions) == list(body.functions)
