"""When values are live in a function of nested loops and branches, by one backward walk."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from ir_trace_widget.plugin import NO_PARENT, Span, Statements

_LOOPS = ("for", "while")
_LATER_ARMS = ("elif", "else")
_SKIPPABLE = (*_LOOPS, "if", *_LATER_ARMS)
_WORK_FLOOR, _WORK_PER_STATEMENT = 1_000_000, 100


@dataclass
class _Chain:
    """The arms of one `if`, or a loop, which is one arm that need not run."""

    after: set[int]
    """What is live once it is over."""
    before: set[int]
    """What the arms seen so far need."""
    start: int
    stop: int


def live_spans(
    statements: Statements,
    order: Sequence[int],
    born: Mapping[int, int],
    needs: Mapping[int, Sequence[int]],
) -> dict[int, list[Span]] | None:
    """Each buffer's spans, where time `t` is the statement `order[t]`.

    `born` gives each buffer's statement, and `needs` the buffers that each statement reads.
    The work grows as blocks times live buffers; past its budget there is no answer.
    """
    return _Walk(statements, order, born, needs).run()


def mention_spans(
    order: Sequence[int], born: Mapping[int, int], needs: Mapping[int, Sequence[int]]
) -> dict[int, list[Span]]:
    """From first mention to last, as if there were no loops or branches."""
    times = {index: time for time, index in enumerate(order)}
    last = {buffer: times[index] for index in order for buffer in needs.get(index, ())}
    return {
        buffer: [Span(times[index], max(times[index], last.get(buffer, 0)))]
        for buffer, index in born.items()
    }


class _Walk:
    def __init__(
        self,
        statements: Statements,
        order: Sequence[int],
        born: Mapping[int, int],
        needs: Mapping[int, Sequence[int]],
    ) -> None:
        self._forms, self._parents = statements.forms, statements.parents
        self._order, self._born, self._needs = order, born, needs
        self._spans: dict[int, list[Span]] = {buffer: [] for buffer in born}
        self._live: dict[int, tuple[int, bool]] = {}
        """For each live buffer, how its span ends."""
        self._budget = _WORK_FLOOR + _WORK_PER_STATEMENT * len(order)
        self._blocks: list[tuple[int, _Chain | None]] = []
        self._earlier_arms: dict[int, _Chain] = {}
        """Chains whose earlier arms are still to be walked, by their parent."""

    def run(self) -> dict[int, list[Span]] | None:
        defined: dict[int, list[int]] = {}
        for buffer, index in self._born.items():
            defined.setdefault(index, []).append(buffer)
        live = self._live
        for time, index in reversed(list(enumerate(self._order))):
            if self._budget < 0:
                return None
            if not self._blocks or self._blocks[-1][0] not in (index, self._parents[index]):
                self._enter_blocks_around(index, time)
            if self._forms[index].opcode == "return":
                self._become((), time)
            for buffer in defined.get(index, ()):
                self._spans[buffer].append(Span(time, *live.pop(buffer, (time, False))))
            if self._blocks and self._blocks[-1][0] == index:
                self._leave(time)
            for buffer in self._needs.get(index, ()):
                if buffer not in live and self._reaches(buffer, index):
                    live[buffer] = (time, True)
        return {buffer: spans[::-1] for buffer, spans in self._spans.items()}

    def _enter_blocks_around(self, index: int, time: int) -> None:
        innermost = self._blocks[-1][0] if self._blocks else NO_PARENT
        headers = []
        header = self._parents[index]
        while header > innermost:
            headers.append(header)
            header = self._parents[header]
        for header in reversed(headers):
            is_skippable = self._forms[header].opcode in _SKIPPABLE
            self._blocks.append(
                (header, self._enter(header, index, time) if is_skippable else None)
            )

    def _enter(self, header: int, last: int, time: int) -> _Chain:
        opcode = self._forms[header].opcode
        chain = self._earlier_arms.pop(self._parents[header], None)
        if chain is None:
            after = set(self._live)
            before = set() if opcode == "else" else set(after)
            chain = _Chain(after, before, self._first_arm(header), last + 1)
        live = {
            buffer
            for buffer in chain.after
            if self._born[buffer] < chain.start or header <= self._born[buffer] <= last
        }
        if opcode in _LOOPS:
            # The next iteration reads again whatever this one reads from outside.
            for index in range(header + 1, last + 1):
                live.update(
                    buffer
                    for buffer in self._needs.get(index, ())
                    if self._born[buffer] < header and self._reaches(buffer, index)
                )
        self._become(live, time)
        return chain

    def _leave(self, time: int) -> None:
        header, chain = self._blocks.pop()
        if chain is None:
            return
        chain.before.update(self._live)
        self._become([each for each in chain.before if self._born[each] < chain.start], time)
        if self._forms[header].opcode in _LATER_ARMS:
            self._earlier_arms[self._parents[header]] = chain

    def _first_arm(self, header: int) -> int:
        parent = self._parents[header]
        while header > 0 and (
            self._parents[header] != parent or self._forms[header].opcode in ("", *_LATER_ARMS)
        ):
            header -= 1
        return header

    def _reaches(self, buffer: int, index: int) -> bool:
        """Whether a buffer can be read at a statement: not so if another arm defines it."""
        born = self._born[buffer]
        return born < index and not any(
            chain and chain.start <= born < header for header, chain in self._blocks
        )

    def _become(self, wanted: Iterable[int], time: int) -> None:
        """Make exactly these buffers live at the end of the statement at `time`."""
        kept = set(wanted)
        self._budget -= len(kept) + len(self._live)
        for buffer in self._live.keys() - kept:
            span = Span(time + 1, *self._live.pop(buffer))
            # Where several blocks end at one statement, only the innermost has a say.
            if span.last > time:
                self._spans[buffer].append(span)
        for buffer in kept - self._live.keys():
            spans = self._spans[buffer]
            is_unbroken = spans and spans[-1].first == time + 1
            self._live[buffer] = spans.pop()[1:] if is_unbroken else (time, False)
