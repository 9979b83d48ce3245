"""What a language provides: a parser, and the rules by which its text is coloured and drawn."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from itertools import accumulate, chain, compress, count, repeat
from typing import ClassVar, Literal, NamedTuple

from ir_trace_widget.model.actions import action_in
from ir_trace_widget.model.statements import (
    DEFS,
    KIND,
    NO_PARENT,
    UNBOUND,
    USES,
    Form,
    Kind,
    Module,
    Statements,
    Unit,
)

BLANK_FORM = Form(Kind.BLANK, "", "")
TOP_LEVEL = "(top level)"
"""The function name of statements that define values outside any function."""

Colour = Literal[
    "comment", "string", "number", "keyword", "operation", "type", "value", "symbol", "attribute"
]
Replacements = tuple[tuple[str, str], ...]
"""Patterns, each with what takes its place, in which `$1` is its first group."""


class Piece(NamedTuple):
    """A function's lines `start:stop` in a snapshot."""

    name: str
    start: int
    stop: int


class Location(NamedTuple):
    """A place in a program's source. Lines and columns count from 1, and 0 is unknown."""

    file: str
    line: int
    column: int = 0

    @property
    def inferred(self) -> bool:
        """Whether it is another statement's, such as its origin's, as the dump gives it none."""
        return isinstance(self, InferredLocation)


class InferredLocation(Location):
    """`Syntax.locations` gives these for a statement that borrows another's frames."""

    __slots__ = ()


Frames = tuple[Location, ...]
"""The innermost first."""
MAX_FRAMES = 64
"""Fusions of fusions would otherwise grow without bound."""


class UnreadableError(Exception):
    """Raised by `Syntax.parse`; the unit is then read as plain lines, with this as the note."""


class Syntax:
    """A parser. One instance serves one trace, so it may cache what it has scanned.

    As it stands it reads a statement from each line, so most syntaxes need only `functions`
    and `scan`. One with wrapped lines or nested scopes overrides `parse`.
    """

    def functions(self, lines: Sequence[str]) -> list[Piece]:
        """The functions in order, never overlapping. Any text at all must be accepted."""
        return []

    def scan(self, line: str) -> Form:
        """What one line says."""
        text = line.strip()
        return Form(Kind.TEXT, "", text) if text else BLANK_FORM

    def resolve(self, lines: tuple[str, ...]) -> tuple[str, ...]:
        """The same lines with aliases spelled out, or `lines` itself if there are none."""
        return lines

    def parse(self, unit: Unit) -> Statements:
        """Statements that cover `unit.resolved`. Outside functions none has a parent."""
        forms = list(map(self.scan, unit.resolved))
        return in_one_scope(forms, list(range(len(forms) + 1)), is_function=bool(unit.name))

    def aligned(self, own: Statements, other: Statements) -> Statements:
        """A function's statements, with none added or dropped, spelled as its counterpart is."""
        return own

    def restated(
        self, before: Module, after: Module
    ) -> tuple[Mapping[Unit, Unit], Mapping[Unit, Unit]]:
        """Where functions' names are mere numbers: for each side, stand-ins for its functions.

        Those of counterparts have one `name`, and their `resolved` lines refer to it alike.
        """
        return {}, {}

    def locations(self, module: Module, unit: Unit) -> Mapping[int, Frames]:
        """By a statement's first line in the unit, from 0, the frames that the dump gives it."""
        return {}

    def quoted_source(self, unit: Unit) -> Iterable[tuple[Location, str]]:
        """Source text that the dump holds: one line or many, and where they start."""
        return ()

    def translated_from(
        self, unit: Unit, statements: Statements, source: Unit, originals: Statements
    ) -> Mapping[int, int]:
        """For statements of a function, their origins in its namesake in another language."""
        return {}

    def action(self, form: Form) -> str:
        """What an operation does, in the words of `action_of`."""
        return action_in(form)

    def output_count(self, form: Form) -> int:
        """How many values a return gives."""
        return form.operand_count

    def is_whole(self, lines: Sequence[str]) -> bool:
        """Whether the dump of a pass on one function is a whole program."""
        return True

    def is_fragment(self, lines: Sequence[str]) -> bool:
        """Whether a dump holds less than a function, such as one loop."""
        return False

    def portable(self, module: Module, function: Unit, replaced: Unit | None) -> tuple[str, ...]:
        """A function that was dumped alone, spelled so that it runs in the whole program."""
        return function.resolved

    def code(self, function: Unit) -> Sequence[str]:
        """A function's lines, less what differs between a dump of it and one of its module."""
        return function.resolved


_HEADER, _LABEL = Kind.HEADER, Kind.LABEL
_IS_OUTSIDE_BLOCKS = bytes(code in (_HEADER, _LABEL, Kind.CLOSER) for code in range(256))


def in_one_scope(
    forms: list[Form],
    starts: list[int],
    *,
    is_function: bool,
    reads: list[tuple[int, ...]] | None = None,
    shapes: list[int] | None = None,
    names: Sequence[str] | None = None,
) -> Statements:
    """For SSA text of blocks that do not nest, where a use may come before its definition.

    A parser that already knows what `Statements` calls the reads, shapes or names may give them.
    """
    if not is_function:
        unbound = [(UNBOUND,) * len(form.uses) for form in forms]
        return Statements(forms, starts, [NO_PARENT] * len(forms), unbound, names=names)
    # No loop in Python visits each statement, as this runs for every line of a log.
    if reads is None:
        values = dict(zip(chain.from_iterable(map(DEFS, forms)), count()))
        uses = list(map(USES, forms))
        read = tuple(map(values.get, chain.from_iterable(uses), repeat(UNBOUND)))
        bounds = list(accumulate(map(len, uses), initial=0))
        reads = list(map(read.__getitem__, map(slice, bounds, bounds[1:])))
    parents: list[int] = []
    header = block = NO_PARENT
    kinds = bytes(map(KIND, forms))
    outside = list(compress(count(), kinds.translate(_IS_OUTSIDE_BLOCKS)))
    for index in outside:
        parents += [block] * (index - len(parents))
        parents.append(header)
        if kinds[index] == _LABEL:
            block = index
        elif kinds[index] == _HEADER:
            header = block = index
    parents += [block] * (len(forms) - len(parents))
    bounds = sorted({0, *outside, *[index + 1 for index in outside]} - {len(forms)})
    firsts = [at for at in bounds if not at or parents[at] != parents[at - 1]]
    found = Statements(forms, starts, parents, reads, known_shapes=shapes, names=names)
    return found.knowing(first_siblings=firsts)


def digest(text: str) -> str:
    """A word that stands for a text. Aliases of aliases would otherwise grow exponentially."""
    return "h" + blake2b(text.encode(errors="surrogatepass"), digest_size=12).hexdigest()


@dataclass(frozen=True)
class Grammar:
    """How a line is cut into coloured tokens. Only the viewer runs these, as JavaScript's."""

    rules: tuple[tuple[Colour, str], ...] = ()
    """Tried in order at each position."""
    types: str = ""
    debug: str = ""
    """The stretches of a line that are types, and that are debug information."""

    STRING: ClassVar = r'"(?:[^"\\]|\\.)*"'
    NUMBER: ClassVar = r"0x[\da-fA-F]+\b|\d+(?:\.\d+)?(?:[eE][-+]?\d+)?"
    KEY: ClassVar = r"[A-Za-z_][\w.]*(?= ?=(?!=))"
    CALLED: ClassVar = r"[A-Za-z_]\w*(?=\()"

    @staticmethod
    def words(listed: str) -> str:
        """A pattern for any of some words, given with spaces between them."""
        return rf"(?:{'|'.join(listed.split())})(?![\w.])"


@dataclass(frozen=True, eq=False)
class GraphRules:
    """What statements mean to a graph, as patterns that Python and JavaScript read alike.

    Those up to `body` are searched for in an opcode. The others are searched for in a
    statement's text, and their first group is the answer. An empty one matches nothing.
    """

    argument: str = ""
    constant: str = r"(?:^|\.)const(?:ant)?$"
    output: str = r"(?:^|\.)ret(?:urn)?$"
    loop: str = ""
    arm: str = ""
    """A branch of an `if` that is a statement of its own."""
    yields: str = ""
    """Hands values to the operation around it."""
    merge: str = ""
    """Takes a value and a block, for each block that leads to its own."""
    annotation: str = ""
    """Gets no node."""
    allocation: str = ""
    view: str = ""
    """Points into its first operand."""
    body: str = ""
    """Its region is a formula, which a folded group spells out."""
    writes: tuple[tuple[str, str], ...] = ()
    """For the opcodes that match the first, where the text names the buffers that are written."""
    two_way: str = ""
    """Matches a branch whose two targets are taken on true and on false."""
    types: tuple[str, ...] = ()
    """A result's type, in text that has `_` for all that is inside brackets or quotes."""
    element_types: tuple[str, ...] = ()
    """The same for a load, whose type lies inside its buffer's, in the text as it is."""
    argument_type: str = r"^(?:[^\s:]+) ?: (.*?)(?: \{_*\})?(?: loc\(_*\)| =.*)?$"
    argument_name: str = r"^([^\s:]+) ?: "
    """In one item of an argument list, masked as for `types`."""
    titles: tuple[str, ...] = ()
    """A better title than the opcode, as `Add` is for `Binary`."""
    details: tuple[str, ...] = ()
    """What the opcode leaves out, such as a callee."""
    shortenings: Replacements = ()
    """Made in order, they turn a type into a short one."""
    dialects: Replacements = ()
    """Made in order, they put an opcode's dialect before its first dot."""
    has_dictionaries: bool = False
    """Whether attributes stand in braces, and not as a call's keyword arguments."""
    groups_by_detail: bool = False
    """Whether details are dotted names, such as `layer0.ffn`, that nodes are grouped by."""
    inlined: str = ""
    """Names a function of the same snapshot, whose body is drawn as a group under the node."""
    argument_position: str = ""
    """In such a body, which operand an argument stands for, from 0. By default, in order."""
    result: str = ""
    """Matches the statement that gives such a body's result. By default its outputs or last one."""
    conditional: str = r"(?:^|\.)if$"
    """Searched for in an opcode: an operation whose only region may not run."""
    aside: str = ""
    """What is cut from a statement's text before any other rule reads it, such as a comment."""
    cases: str = ""
    """Found once for each target of a switch, less perhaps the first, which is the default."""
    has_terminators: bool = False
    """Whether no block ever runs on into the next."""
    entry: str = ""
    """Matches the first line of the function whose outputs are the whole program's."""
    successors: str = ""
    """The opcode of a statement that lists its block's successors. Then no other leads anywhere."""
    abridgements: Replacements = ()
    """Made in order, they shorten a statement to a row of a block or the label of a scope."""


@dataclass(frozen=True)
class Advice:
    """What a message can suggest to someone with a dump in this language."""

    binaries: Mapping[bytes, str] = field(default_factory=dict)
    """By their first bytes, what its binary files are and how to get the text."""
    long_lines: str = ""
    """How to leave large constants out."""
    threads: str = ""
    """How to keep threads from printing passes in any order."""


@dataclass(frozen=True)
class LocationRules:
    """What else there is to know of the locations that `Syntax.locations` reads."""

    cure: str = ""
    """How to get a dump that has them."""
    has_tables: bool = False
    """Whether they depend on text outside a function that `Syntax.resolve` does not spell out."""
    is_cited: bool = False
    """Whether a dump may cite them without defining them. Equal `debug` texts then share one."""
    heading: str = ""
    """Matches a line that gives the location of the statements below it."""


@dataclass(frozen=True)
class Language:
    """A syntax. Compilers that share one list the same record."""

    name: str
    signature: str = ""
    """A pattern, matched line by line, that gives the language away."""
    suffixes: tuple[str, ...] = ()
    numbered: bool = False
    """Whether its printer renumbers values, so that names say nothing about identity."""
    parser: Callable[[], Syntax] | None = None
    """None for plain lines."""
    grammar: Grammar = field(default_factory=Grammar)
    graph_rules: GraphRules = field(default_factory=GraphRules)
    priority: int = 50
    """Signatures are tried in rising order, so a loose one has a high number."""
    indented: bool = False
    """Whether indentation makes its blocks."""
    counted: Kind = Kind.OPERATION
    """The statements that a summary counts."""
    renumbered: str = ""
    """A pattern for references that each dump numbers afresh, defined there or not."""
    is_input: bool = True
    """Whether tools read the text back, so that a snapshot can be run."""
    advice: Advice = field(default_factory=Advice)
    locations: LocationRules = field(default_factory=LocationRules)
    unlisted: str = ""
    """A pattern for the names of passes that some print flags leave out, whatever they change."""
    annotated_by: str = ""
    """The same for analyses, which change no more than types and debug information."""


PLAIN = Language("plain", indented=True)
"""Text of no known syntax, whose indentation may well mean something."""
