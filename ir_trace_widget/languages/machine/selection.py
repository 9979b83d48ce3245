"""Which instruction of LLVM IR each machine instruction was selected for."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from rapidfuzz.distance import Indel

from ir_trace_widget.languages.llvm import locations as llvm_locations
from ir_trace_widget.languages.llvm.lexing import NAME, symbols
from ir_trace_widget.languages.machine.locations import CITATION, line_frames
from ir_trace_widget.plugin import Form, Kind, Statements, Unit, action_of

_BLOCK = re.compile(rf"%ir-block\.({NAME})|^\0\.([-\w$.]+)")
_ACCESS = re.compile(rf"\b(load|store) [^:]*? (?:from|into|on) %ir\.({NAME})")
_MEMORY = re.compile(
    r" :: \((?:[\w-]+ )*?(load|store) (?!.*(?:%stack|constant-pool|jump-table|got))"
)
_PHYSICAL = re.compile(r"(implicit-def )?\$(\w+)")
_STANDS_FOR = {
    "add": ("address", "fma", "or", "sub", "shl", "mul"),
    "sub": ("cmp", "add", "mul"),
    "mul": ("fma", "div"),
    "shl": ("mul", "address"),
    "shr": ("div",),
    "and": ("select", "convert"),
    "or": ("select",),
    "cmp": ("and", "branch"),
    "max": ("select",),
    "min": ("select",),
    "fma": ("add",),
    "setcc": ("cmp",),
}
"""What else an instruction with one action may be selected for."""
_LANDMARKS = ("phi", "load", "store", "call", "cmp", "mul", "div", "shr", "xor", "select", "return")
_REACH = 3
"""How many instructions deep one machine instruction may fold its operands."""
_MAX_CANDIDATES = 64
_MAX_SHIFTS = 64
_SHIFT_COST = 4

Cited = int | str
"""A location, by its number or by its line and column."""


def selected_from(unit: Unit, machine: Statements, source: Unit, ir: Statements) -> dict[int, int]:
    """By structure first. Where there are locations, again among the instructions of each."""
    original = _Original(source, ir)
    homes = _named_homes(machine, original)
    if homes is None:
        original.forget_names()
        homes = _aligned_homes(machine, original)
    if original.has_places:
        places = {at: _place(machine.forms[at].debug) for at in homes}
        known = {at: place for at, place in places.items() if place in original.citing}
        return _Selection(machine, original, homes, known).run()
    found = _Selection(machine, original, homes, {}).run()
    cited = {
        index: int(citation[1][1:])
        for index in homes
        if (citation := CITATION.search(machine.forms[index].debug))
    }
    if not cited or not original.citing:
        return found
    numbers = _renumbered(cited, homes, found, original)
    located = {index: numbers[number] for index, number in cited.items() if number in numbers}
    return _Selection(machine, original, homes, located).run()


def _place(debug: str) -> str:
    """As an anchor of LLVM IR spells it."""
    return "".join(f"{frame.line}.{frame.column}" for frame in line_frames(debug)[:1])


class _Original:
    """A function of LLVM IR. A block is its label, or the header for an entry that has none."""

    def __init__(self, unit: Unit, statements: Statements) -> None:
        self.statements, self.forms = statements, statements.forms
        self.blocks: dict[int, list[int]] = defaultdict(list)
        self.labels: dict[str, int] = {}
        self.actions: dict[int, str] = {}
        self.has_places = any(form.anchor for form in self.forms)
        """Whether the dump defines the locations that it cites."""
        self.numbers: dict[int, int] = {}
        self.citing: dict[Cited, list[int]] = defaultdict(list)
        self.users: dict[int, list[int]] = defaultdict(list)
        self.by_clue: dict[tuple[int, str, str], list[int]] = {}
        self.callees: dict[int, str] = {}
        for index, form in enumerate(self.forms):
            if form.kind == Kind.LABEL:
                self.labels[form.defs[0][1:]] = index
            elif form.kind == Kind.OPERATION:
                self._add(index, unit.lines[statements.starts[index + 1] - 1])

    def _add(self, index: int, line: str) -> None:
        form, block = self.forms[index], self.statements.parents[index]
        callees = symbols(form.operation)[:1] if form.opcode in ("call", "invoke") else []
        is_intrinsic = callees and callees[0].startswith("llvm.")
        action = action_of(callees[0].split(".")[1] if is_intrinsic else form.opcode)
        self.actions[index] = action
        self.callees[index] = "".join(callees)
        self.blocks[block].append(index)
        for name in {"", *callees, *(form.uses[-1:] if action in ("load", "store") else ())}:
            self.by_clue.setdefault((block, action, name), []).append(index)
        for producer in self.producers(index):
            self.users[producer].append(index)
        if form.anchor:
            self.citing[form.anchor].append(index)
        elif cited := llvm_locations.CITATION.search(line):
            self.numbers[index] = int(cited[1][1:])
            self.citing[self.numbers[index]].append(index)

    def landmarks(self) -> Iterator[tuple[str, int]]:
        for block, members in self.blocks.items():
            yield "", block
            for index in members:
                if (action := self.actions[index]) in _LANDMARKS:
                    yield (action == "call" and self.callees[index]) or action, block

    def forget_names(self) -> None:
        """Its numbers are not those that the machine code cites."""
        self.by_clue = {key: at for key, at in self.by_clue.items() if not key[2].startswith("%")}

    def producers(self, index: int) -> list[int]:
        owners = (self.statements.owners[at] for at in self.statements.reads[index] if at >= 0)
        return [at for at in owners if self.forms[at].kind == Kind.OPERATION]


def _named_homes(machine: Statements, original: _Original) -> dict[int, int] | None:
    """Each instruction's block in the IR. A block that names none was split off the one above.

    None if the names do not fit: `-print-changed` leaves out the last passes on the IR.
    """
    homes: dict[int, int] = {}
    block, labels = next(iter(original.blocks), 0), dict(original.labels)
    for index, form in enumerate(machine.forms):
        if form.kind == Kind.LABEL and (named := _BLOCK.search(form.operation)):
            name = named[1] or named[2]
            if not homes:
                labels.setdefault(name, block)  # An entry block may be printed with no label.
            if name not in labels:
                return None
            block = labels[name]
        elif form.kind == Kind.OPERATION:
            homes[index] = block
    return homes


def _aligned_homes(machine: Statements, original: _Original) -> dict[int, int]:
    """Both have their blocks in one order, so their loads, calls and the like line up."""
    olds, news = list(original.landmarks()), list(_landmarks(machine))
    votes: dict[int, Counter[int]] = defaultdict(Counter)
    edits = Indel.editops([mark for mark, _ in olds], [mark for mark, _ in news])
    for run in edits.as_matching_blocks():
        for offset in range(run.size):
            (mark, home), (_, block) = olds[run.a + offset], news[run.b + offset]
            votes[block][home] += 2 if mark else 1
    homes, home = {}, next(iter(original.blocks), 0)
    for index, form in enumerate(machine.forms):
        if form.kind == Kind.LABEL and votes[index]:
            ((home, _),) = votes[index].most_common(1)
        elif form.kind == Kind.OPERATION:
            homes[index] = home
    return homes


def _landmarks(machine: Statements) -> Iterator[tuple[str, int]]:
    """Each with its block. An empty one starts a block."""
    for index, (form, block) in enumerate(zip(machine.forms, machine.parents, strict=True)):
        if form.kind == Kind.LABEL:
            yield "", index
        elif form.kind == Kind.OPERATION:
            if access := _MEMORY.search(form.operation):
                yield access[1], block
            action = action_of(form.opcode)
            # A subtraction whose flags are read is a comparison.
            action = "cmp" if action == "sub" and "dead" not in form.types else action
            if action == "call":
                yield next(iter(symbols(form.operation)), action), block
            elif action in _LANDMARKS and not (access and access[1] == action):
                yield action, block


class _Selection:
    def __init__(
        self,
        machine: Statements,
        ir: _Original,
        homes: dict[int, int],
        located: Mapping[int, Cited],
    ) -> None:
        self._machine, self._ir, self._homes, self._located = machine, ir, homes, located
        self._actions = {at: machine_action(machine.forms[at]) for at in homes}
        self._producers = self._find_producers()
        self._found: dict[int, int] = {}
        self._taken: Counter[int] = Counter()

    def run(self) -> dict[int, int]:
        found, ir, homes = self._found, self._ir, self._homes
        users = defaultdict(list)
        for index in homes:
            self._choose(index, self._named(index))
            for producer in self._producers[index]:
                users[producer].append(index)
        for index in reversed(homes):
            self._follow(index, [found[at] for at in users[index] if at in found], upward=True)
        for index in homes:
            known = [found[at] for at in self._producers[index] if at in found]
            self._follow(index, known, upward=False)
        for index in reversed(homes):
            alike = ir.by_clue.get((homes[index], self._actions[index], ""), ())
            self._choose(index, [at for at in alike[::-1][:_MAX_CANDIDATES] if not self._taken[at]])
            readers = [found[at] for at in users[index] if at in found]
            self._follow(index, readers, upward=True)
            # What does nothing of its own, such as a copy, is part of what it feeds.
            self._choose(index, readers[:1])
            if index in self._located:
                self._choose_located(index)
        for index in homes:
            self._choose(index, [found[at] for at in self._producers[index] if at in found][:1])
        return found

    def _find_producers(self) -> dict[int, list[int]]:
        """Also through flags and the registers of a call, whose names hold until the next write."""
        machine, producers = self._machine, {}
        latest: dict[tuple[int, str], int] = {}
        for index in self._homes:
            form, block = machine.forms[index], machine.parents[index]
            own = [machine.owners[at] for at in machine.reads[index] if at >= 0]
            start = form.operation.find(form.opcode)
            written = {}
            for found in _PHYSICAL.finditer(form.operation):
                if found[1] or found.start() < start:
                    written[block, found[2]] = index
                elif (block, found[2]) in latest:
                    own.append(latest[block, found[2]])
            latest |= written
            producers[index] = [at for at in own if at in self._homes]
        return producers

    def _named(self, index: int) -> Sequence[int]:
        """By what it says of itself: a pointer, a callee, or its part in control flow."""
        operation, action = self._machine.forms[index].operation, self._actions[index]
        block, by_clue = self._homes[index], self._ir.by_clue
        if action in ("load", "store") and (access := _ACCESS.search(operation)):
            alike = by_clue.get((block, action, ""), ())[:_MAX_CANDIDATES]
            return by_clue.get((block, action, f"%{access[2]}"), alike)
        if action == "call" and (callees := symbols(operation)):
            return by_clue.get((block, action, callees[0]), ())
        if action in ("branch", "return"):
            return self._ir.blocks[block][-1:]
        return by_clue.get((block, action, ""), ()) if action in ("phi", "call") else ()

    def _follow(self, index: int, known: list[int], *, upward: bool) -> None:
        """Among the neighbours in the IR of what its own neighbours were selected for."""
        if index in self._found or not known:
            return
        ir, action = self._ir, self._actions[index]
        near, layer = dict.fromkeys(known), known
        for _ in range(_REACH):
            beside = (
                at for each in layer for at in (ir.producers(each) if upward else ir.users[each])
            )
            layer = [at for at in dict.fromkeys(beside) if at not in near][:_MAX_CANDIDATES]
            near |= dict.fromkeys(layer)
        parents = ir.statements.parents
        own = [at for at in near if parents[at] == self._homes[index]]
        for wanted in ((action,), _STANDS_FOR.get(action, ())):
            self._choose(index, [at for at in own if ir.actions[at] in wanted])

    def _choose_located(self, index: int) -> None:
        ir, action = self._ir, self._actions[index]
        citing = ir.citing[self._located[index]]
        own = [at for at in citing if ir.statements.parents[at] == self._homes[index]] or citing
        for wanted in ((action,), _STANDS_FOR.get(action, ())):
            self._choose(index, [at for at in own[:_MAX_CANDIDATES] if ir.actions[at] in wanted])
        self._choose(index, own[-1:])

    def _choose(self, index: int, candidates: Iterable[int]) -> None:
        """The first of those that have been chosen least. A location rules all others out."""
        if index in self._found:
            return
        if (cited := self._located.get(index)) is not None:
            forms, numbers = self._ir.forms, self._ir.numbers
            candidates = [at for at in candidates if (forms[at].anchor or numbers.get(at)) == cited]
        best = min(candidates, key=self._taken.__getitem__, default=None)
        if best is not None:
            self._found[index] = best
            self._taken[best] += 1


def machine_action(form: Form) -> str:
    """A move is told by its memory operand."""
    action = action_of(form.opcode)
    access = _MEMORY.search(form.operation) if "mov" in form.opcode.lower() else None
    return access[1] if access and action != "select" else action


def _renumbered(
    cited: dict[int, int], homes: dict[int, int], found: dict[int, int], ir: _Original
) -> dict[int, int]:
    """From the machine dump's `!N` to the IR's.

    Each printer numbers a function's metadata in the same order, but from a start of its own and
    with gaps of its own. So the shift between the two changes seldom.
    """
    votes: dict[int, Counter[int]] = defaultdict(Counter)
    blocks = defaultdict(set)
    for index, number in cited.items():
        blocks[number].add(homes[index])
        if (guess := ir.numbers.get(found.get(index, -1))) is not None:
            votes[number][number - guess] += 1
    usual = Counter(shift for each in votes.values() for shift in each)
    shifts = [0, *(shift for shift, _ in usual.most_common(_MAX_SHIFTS) if shift)]
    parents, numbers = ir.statements.parents, sorted(blocks)
    scores, earlier = dict.fromkeys(shifts, 0), []
    for number in numbers:
        best = max(scores, key=scores.__getitem__)
        floor = scores[best] - _SHIFT_COST
        earlier.append({at: at if scores[at] >= floor else best for at in shifts})
        for shift in shifts:
            citing = ir.citing.get(number - shift, ())
            fit = 1 if any(parents[at] in blocks[number] for at in citing) else 0 if citing else -2
            scores[shift] = max(scores[shift], floor) + fit + 2 * (shift in votes[number])
    shift, renumbered = max(scores, key=scores.__getitem__), {}
    for number, choices in zip(reversed(numbers), reversed(earlier), strict=True):
        if ir.citing.get(number - shift):
            renumbered[number] = number - shift
        shift = choices[shift]
    return renumbered
