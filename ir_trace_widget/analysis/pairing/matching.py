"""Which statement is whose counterpart, as far as is known."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import compress, count, repeat
from operator import not_
from typing import NamedTuple

from ir_trace_widget.analysis.sequences import heaviest_chain
from ir_trace_widget.model.statements import (
    NO_PARENT,
    UNBOUND,
    Form,
    Kind,
    Module,
    Statements,
    Unit,
    several_lines,
    statement_texts,
)

HOLDS = -1
"""In place of an operand's position: the user lies in the statement's region."""


def _shifted(numbers: list[int], amount: int) -> list[int]:
    return [amount + each for each in numbers] if amount else numbers


def _in_one_row(parts: Collection[Statements]) -> Statements:
    """Without their lines. Most steps change one function, whose columns then serve as they are."""
    if len(parts) == 1:
        return next(iter(parts))
    shapes: list[int] = []
    def_counts: list[int] = []
    pinned: list[int] = []
    whole, value = Statements([], [], [], [], known_shapes=shapes, pinned=pinned), 0
    for part in parts:
        first = len(whole.bare_forms)
        whole.bare_forms.extend(part.bare_forms)
        whole.parents.extend([NO_PARENT if at < 0 else first + at for at in part.parents])
        shifted = [*range(value, value + part.first_values[-1]), UNBOUND].__getitem__
        reads = map(tuple, map(map, repeat(shifted), part.reads))
        whole.reads.extend(reads if value else part.reads)
        whole.overwrites.update({value + new: value + old for new, old in part.overwrites.items()})
        pinned += [value + each for each in part.pinned]
        shapes += part.shapes
        def_counts += part.def_counts
        value += part.first_values[-1]
    return whole.knowing(def_counts=def_counts)


class Program:
    """The statements of some units, numbered on. Its lists may be theirs, so none may change."""

    def __init__(self, module: Module, parsed: dict[Unit, Statements]) -> None:
        self.module = module
        self.parsed = parsed
        self.whole = whole = _in_one_row(parsed.values())
        self.forms = whole.bare_forms
        """Bare ones. `named` gives a statement's form with its names."""
        self.shares_forms = all(each.names is not None for each in parsed.values())
        self.shapes, self.parents, self.reads = whole.shapes, whole.parents, whole.reads
        self.first_values, self.overwrites = whole.first_values, whole.overwrites
        self.pinned = set(whole.pinned)
        # Index -1 lands on the last, so an unbound read needs no test of its own.
        self.owners = [*whole.owners, UNBOUND]
        self.spans: dict[Unit, range] = {}
        self.texts: list[str] = []
        self.starts: list[int] = []
        self.stops: list[int] = []
        for unit, statements in parsed.items():
            first, bounds = len(self.texts), _shifted(statements.starts, module.start_of[unit])
            self.spans[unit] = range(first, first + len(statements.bare_forms))
            self.texts += statement_texts(unit.lines, statements.starts)
            self.starts += bounds[:-1]
            self.stops += bounds[1:]

    def named(self, index: int) -> Form:
        unit, _ = self.module.locate(self.starts[index])
        return self.parsed[unit].form(index - self.spans[unit].start)

    def several_lines(self) -> Iterator[int]:
        """The statements that take more than one line."""
        for unit, span in self.spans.items():
            yield from map(span.__getitem__, several_lines(self.parsed[unit].starts))

    def users(self, indices: Sequence[int]) -> dict[int, list[tuple[int, int]]]:
        """For each statement, which of these read it, and at which position."""
        users: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
        owners = self.owners
        for index in indices:
            users[self.parents[index]].append((index, HOLDS))
            for position, value in enumerate(self.reads[index]):
                users[owners[value]].append((index, position))
        return users

    def producers(self, index: int) -> list[int]:
        """The statements that define a statement's operands."""
        operands = self.reads[index][: self.forms[index].operand_count]
        return [self.owners[value] for value in operands if value != UNBOUND]


UNPAIRED = -2
LINKED = -3
"""Has no counterpart and must not get one, as a link says where it came from or went."""

Gap = tuple[list[int], list[int]]


class Settled(NamedTuple):
    """A stretch of statements that kept their shapes, their parents and the values they read."""

    old: int
    new: int
    size: int


def _without(span: range, stretches: list[tuple[int, int]]) -> list[int]:
    rest: list[int] = []
    done = span.start
    for start, size in stretches:
        rest += range(done, start)
        done = start + size
    return [*rest, *range(done, span.stop)]


def _singles(partners: list[int], played: Sequence[int], released: list[int]) -> list[int]:
    found = [at for at in played if partners[at] < 0]
    return sorted({*found, *(at for at in released if partners[at] < 0)}) if released else found


class Matching:
    """`old` always indexes the statements before, and `new` those after."""

    def __init__(
        self, before: Program, after: Program, context: Module, *, trust_names: bool
    ) -> None:
        self.context = context
        """The callees that the text before lacks."""
        self.before, self.after = before, after
        self.trust_names = trust_names
        # The last entries map "no parent" and "unbound" to themselves.
        self.forward = [*[UNPAIRED] * len(before.forms), NO_PARENT]
        self.backward = [*[UNPAIRED] * len(after.forms), NO_PARENT]
        self.values = [*[UNPAIRED] * (len(before.owners) - 1), UNBOUND]
        self.is_rough = False
        self.unedited: set[int] = set()
        """Statements before that no pass of a range edited, however its dumps spell them."""
        self.stated: set[int] = set()
        """Statements before whose counterpart the compiler has named."""
        self.released: list[int] = []
        """Statements before whose pairs were undone since any were settled."""
        self._bereft: list[int] = []
        """The same of those after."""
        self.settled: list[Settled] = []
        """In order. No stage looks at them."""
        self.has_uneven_pairs = False
        """Whether a statement may have gained or lost values."""

    def line_before(self, unit: Unit) -> int:
        """Functions that the text before does not hold are counted on after its end."""
        module = self.before.module
        if unit in module.start_of:
            return module.start_of[unit]
        return module.starts[-1] + self.context.start_of[unit]

    def in_play(self, olds: range, news: range) -> tuple[Sequence[int], ...]:
        """These statements, less the settled ones."""
        first, stop = (bisect_left(self.settled, (at,)) for at in (olds.start, olds.stop))
        if not (own := self.settled[first:stop]):
            return olds, news
        return (
            _without(olds, [(old, size) for old, _, size in own]),
            _without(news, sorted((new, size) for _, new, size in own)),
        )

    @cached_property
    def played(self) -> tuple[Sequence[int], ...]:
        """All that is in play on either side. It is asked for once nothing more is settled."""
        return self.in_play(range(len(self.before.forms)), range(len(self.after.forms)))

    def single_olds(self) -> list[int]:
        """The statements before that have no counterpart, in order."""
        return _singles(self.forward, self.played[0], self.released)

    def single_news(self) -> list[int]:
        return _singles(self.backward, self.played[1], self._bereft)

    def readers(self, olds: Iterable[int], among: range) -> Iterator[int]:
        """The statements before that read any of these, or lie directly in one."""
        before, holders = self.before, set(olds)
        firsts, forms = before.first_values, before.forms
        values = {firsts[old] + at for old in holders for at in range(len(forms[old].defs))}
        own = slice(among.start, among.stop)
        if values:
            yield from compress(among, map(not_, map(values.isdisjoint, before.reads[own])))
        if holders:
            yield from compress(among, map(holders.__contains__, before.parents[own]))

    def release(self, old: int) -> None:
        """Undo a statement's pair, if it has one."""
        new = self.forward[old] if old >= 0 else UNPAIRED
        if new >= 0:
            self.forward[old] = self.backward[new] = UNPAIRED
            self.released.append(old)
            self._bereft.append(new)
            first, size = self.before.first_values[old], len(self.before.forms[old].defs)
            self.values[first : first + size] = [UNPAIRED] * size

    def contradicts(self, old: int, new: int) -> bool:
        """Whether what the compiler prints says that these are two different operations."""
        one, other = self.before.forms[old], self.after.forms[new]
        return bool(one.anchor and other.anchor) and one.anchor != other.anchor

    def pair(self, old: int, new: int) -> None:
        if self.forward[old] >= 0:
            self.released.append(old)
        self.forward[old], self.backward[new] = new, old
        olds, news = self.before.forms[old].defs, self.after.forms[new].defs
        first, image = self.before.first_values[old], self.after.first_values[new]
        if len(olds) == len(news) == 1:
            self.values[first] = image
        elif len(olds) == len(news):
            self.values[first : first + len(olds)] = range(image, image + len(olds))
        else:
            self.has_uneven_pairs = True
        if len(olds) != len(news) and self.trust_names:
            images = {name: value for value, name in enumerate(news, image)}
            for value, name in enumerate(olds, first):
                self.values[value] = images.pop(name, UNPAIRED)


class Scope:
    """Statements that may pair with each other, such as those of two versions of a function."""

    def __init__(self, matching: Matching, olds: Sequence[int], news: Sequence[int]) -> None:
        self.matching = matching
        self.all_olds, self.all_news = olds, news
        self.olds: list[int] = []
        self.news: list[int] = []
        self._anchored: tuple[list[int], list[int], list[int]] = [], [], []
        self.reopen()

    def is_open(self) -> bool:
        """Forget what has been paired, and say whether both sides have anything left."""
        forward, backward = self.matching.forward, self.matching.backward
        self.olds = [old for old in self.olds if forward[old] == UNPAIRED]
        self.news = [new for new in self.news if backward[new] == UNPAIRED]
        return bool(self.olds and self.news)

    @cached_property
    def users(self) -> dict[int, list[tuple[int, int]]]:
        """Who reads each statement after."""
        return self.matching.after.users(self.all_news)

    @cached_property
    def old_users(self) -> dict[int, list[tuple[int, int]]]:
        return self.matching.before.users(self.all_olds)

    def admit_all(self) -> None:
        """Let blank lines and closing braces pair like any other statement."""
        self.olds, self.news = list(self.all_olds), list(self.all_news)

    def reopen(self) -> None:
        """Take up again the statements that were released."""
        self.olds = _movable(self.matching.before, self.all_olds)
        self.news = _movable(self.matching.after, self.all_news)

    @cached_property
    def _places(self) -> tuple[dict[int, int], dict[int, int]]:
        olds, news = self.all_olds, self.all_news
        return (
            dict(zip(olds, range(len(olds)), strict=True)),
            dict(zip(news, range(len(news)), strict=True)),
        )

    def _anchors(self) -> tuple[list[int], list[int]]:
        """The places of the pairs that kept their order."""
        partners = list(map(self.matching.forward.__getitem__, self.all_olds))
        if partners != self._anchored[0]:
            places = self._places[1]
            olds = list(compress(count(), map(places.__contains__, partners)))
            news = list(map(places.__getitem__, map(partners.__getitem__, olds)))
            if len(chain := heaviest_chain(news)) < len(news):
                olds, news = (list(map(side.__getitem__, chain)) for side in (olds, news))
            self._anchored = partners, olds, news
        return self._anchored[1:]

    def gaps(self, olds: Iterable[int], news: Iterable[int]) -> list[Gap]:
        """Group statements by the pairs that they lie between, of those that kept their order."""
        old_places, new_places = self._places
        old_anchors, new_anchors = self._anchors()
        gaps: dict[int, Gap] = {}
        for old in olds:
            gaps.setdefault(bisect_left(old_anchors, old_places[old]), ([], []))[0].append(old)
        for new in news:
            if gap := gaps.get(bisect_left(new_anchors, new_places[new])):
                gap[1].append(new)
        return [gap for gap in gaps.values() if gap[1]]


def _movable(program: Program, indices: Sequence[int]) -> list[int]:
    """Blank lines and closing braces are all alike, so they follow the rest in the end."""
    forms, parents = program.forms, program.parents
    blank, closer = Kind.BLANK, Kind.CLOSER
    return [
        index
        for index in indices
        if (kind := forms[index].kind) is not blank and (kind is not closer or parents[index] < 0)
    ]
