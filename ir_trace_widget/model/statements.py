"""Programs as statements that define and use values."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from itertools import accumulate, chain, compress, count, repeat
from operator import itemgetter, ne, sub
from typing import NamedTuple

UNBOUND = -1
"""In place of a value: a name that nothing in the function defines."""
NO_PARENT = -1


class Kind(IntEnum):
    """What part a statement plays."""

    OPERATION = 0
    HEADER = 1
    """Opens a function; it defines the arguments."""
    LABEL = 2
    """Opens a block; it defines the block's name first, then its arguments."""
    CLOSER = 3
    """Ends its parent's region, and may open the next one, as `} else {` does."""
    TEXT = 4
    """No operation, but its changes count: comments, decorators, imports, unparsed lines."""
    DEFINITION = 5
    """An alias or a table entry, whose position means nothing."""
    DEBUG = 6
    """Debug information alone."""
    BLANK = 7


class Form(NamedTuple):
    """What one statement's text says, wherever it stands.

    Together the fields must hold everything that is not formatting: two statements whose
    `operation`, `types` and `debug` agree differ in layout and local names at most.
    """

    kind: Kind
    opcode: str
    operation: str
    """Canonical text, less layout, local names, types and debug information."""
    types: str = ""
    debug: str = ""
    defs: tuple[str, ...] = ()
    uses: tuple[str, ...] = ()
    """The names it reads, in order: operands, then names in types or debug information."""
    operand_count: int = 0
    anchor: str = ""
    """What the compiler prints to identify it from pass to pass, such as its source location.

    It is evidence for pairing alone: a change in it must also show in another field.
    """

    @property
    def shape(self) -> int:
        """Equal for statements that differ at most in names, operands and debug information."""
        return hash(_SHAPE(self))


KIND, OPCODE, DEBUG, DEFS, USES, ANCHOR = (
    itemgetter(Form._fields.index(name))
    for name in ("kind", "opcode", "debug", "defs", "uses", "anchor")
)
"""For `map`, which is several times as quick as a loop."""
_SHAPE = itemgetter(*map(Form._fields.index, ("operation", "types")))


def statement_texts(lines: Sequence[str], starts: Sequence[int]) -> Sequence[str]:
    """Each statement's lines as one text. `starts` ends with the line count."""
    if len(starts) > len(lines):
        return lines
    texts: list[str] = []
    done = 0
    for at in several_lines(starts):
        texts += lines[done : starts[at]]
        done = starts[at + 1]
        texts.append("\n".join(lines[starts[at] : done]))
    texts += lines[done:]
    return texts


def several_lines(starts: Sequence[int]) -> Iterator[int]:
    """The statements that take more than one line."""
    extra, last = starts[-1] - len(starts) + 1, len(starts) - 1
    if extra > last // 16:
        yield from compress(count(), map(ne, map(sub, starts[1:], starts), repeat(1)))
        return
    at = 0
    while starts[at] - at < extra:
        at = bisect_right(range(last), starts[at] - at, at, key=lambda index: starts[index] - index)
        yield at - 1


@dataclass(frozen=True, eq=False)
class Statements:
    """A unit's statements as parallel lists. Values are numbered in order of definition."""

    bare_forms: list[Form]
    """The forms, whose names may be placeholders if there are `names`."""
    starts: list[int]
    """Each statement's first line, from 0 within the unit, and last the line count."""
    parents: list[int]
    reads: list[tuple[int, ...]]
    """For each of a statement's `uses`, the value it reads or `UNBOUND`."""
    overwrites: dict[int, int] = field(default_factory=dict)
    """Outside SSA: a value that is assigned over one from another block, and that one."""
    problem: str = ""
    """Why the text was read as plain lines, if it was."""
    known_shapes: list[int] | None = None
    names: Sequence[str] | None = None
    """Each value's name, from the parser of a numbered language that shares its forms.

    One of `bare_forms` then stands for all statements that differ in bound names alone.
    """
    pinned: Sequence[int] = ()
    """Values whose names have a meaning, such as the register that passes an argument."""

    @cached_property
    def forms(self) -> list[Form]:
        if self.names is None:
            return self.bare_forms
        return list(map(self.form, range(len(self.bare_forms))))

    def form(self, index: int) -> Form:
        """One of `forms`, without making the others."""
        form, names = self.bare_forms[index], self.names
        if names is None or not (form.defs or form.uses):
            return form
        defs = tuple(names[self.first_values[index] : self.first_values[index + 1]])
        read = zip(self.reads[index], form.uses, strict=True)
        uses = tuple([name if value == UNBOUND else names[value] for value, name in read])
        return tuple.__new__(Form, (*form[:5], defs, uses, *form[7:]))

    def with_forms(self, forms: list[Form], shapes: list[int]) -> "Statements":
        """With others that have the same kinds and names, so that all else that is known holds."""
        edited = copy(self)
        vars(edited).update(bare_forms=forms, known_shapes=shapes, shapes=shapes)
        vars(edited).pop("forms", None)
        return edited

    def knowing(self, **columns: list[int]) -> "Statements":
        """For a parser that has some of the columns below at hand."""
        vars(self).update(columns)
        return self

    @cached_property
    def def_counts(self) -> list[int]:
        return list(map(len, map(DEFS, self.bare_forms)))

    @cached_property
    def read_counts(self) -> list[int]:
        return list(map(len, self.reads))

    @cached_property
    def values_read(self) -> list[int]:
        """All of `reads` in one row."""
        return list(chain.from_iterable(self.reads))

    @cached_property
    def first_reads(self) -> list[int]:
        """Where each statement's part of that row starts, and last its length."""
        return list(accumulate(self.read_counts, initial=0))

    @cached_property
    def unbound_readers(self) -> list[int]:
        """The statements that read what nothing defines."""
        values, found = self.values_read, list[int]()
        with suppress(ValueError):
            while True:
                place = values.index(UNBOUND, self.first_reads[found[-1] + 1] if found else 0)
                found.append(bisect_right(self.first_reads, place) - 1)
        return found

    @cached_property
    def first_siblings(self) -> list[int]:
        """Where each row of statements starts that have one parent."""
        parents = self.parents
        return [0, *compress(count(1), map(ne, parents, parents[1:]))][: len(parents)]

    @cached_property
    def first_values(self) -> list[int]:
        """The number of each statement's first value, and last the value count."""
        return list(accumulate(self.def_counts, initial=0))

    @cached_property
    def owners(self) -> list[int]:
        """The statement that defines each value."""
        counts = self.def_counts
        # Below the header, statements mostly define one at most.
        head = len(counts) if max(counts[2:], default=0) > 1 else 2
        first = chain.from_iterable(map(repeat, count(), counts[:head]))
        return [*first, *compress(count(head), counts[head:])]

    @cached_property
    def shapes(self) -> list[int]:
        """Each form's `shape`."""
        return self.known_shapes or list(map(hash, map(_SHAPE, self.bare_forms)))

    def at_line(self, line: int) -> int:
        return bisect_right(self.starts, line) - 1


@dataclass(frozen=True, eq=False)
class Unit:
    """A function, or a stretch of text between functions. Equal units are one object."""

    name: str
    """The function's key, such as `Program.run`; empty outside functions."""
    language: str
    lines: tuple[str, ...]
    resolved: tuple[str, ...]
    """The same lines with aliases that are defined elsewhere spelled out."""

    def text_of(self, statements: Statements, index: int) -> str:
        return "\n".join(self.lines[statements.starts[index] : statements.starts[index + 1]])


@dataclass(frozen=True, eq=False)
class Module:
    """A snapshot cut into units, which cover its lines in order."""

    units: tuple[Unit, ...]

    @cached_property
    def starts(self) -> list[int]:
        """Each unit's first line, from 0, and last the line count."""
        return list(accumulate([len(unit.lines) for unit in self.units], initial=0))

    @cached_property
    def start_of(self) -> dict[Unit, int]:
        return dict(zip(self.units, self.starts, strict=False))

    @cached_property
    def functions(self) -> dict[str, Unit]:
        return {unit.name: unit for unit in self.units if unit.name}

    def lines(self) -> Iterator[str]:
        for unit in self.units:
            yield from unit.lines

    def locate(self, line: int) -> tuple[Unit, int]:
        """The unit that holds a line, and the line's place in it, both counted from 0."""
        index = bisect_right(self.starts, line) - 1
        return self.units[index], line - self.starts[index]
