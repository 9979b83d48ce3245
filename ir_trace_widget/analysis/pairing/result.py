"""The outcome of pairing, as a plain value in terms of lines, which count from 0 here."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from typing import Literal, NamedTuple

from ir_trace_widget.analysis.changes import MOVED, ORDER
from ir_trace_widget.analysis.sequences import heaviest_chain
from ir_trace_widget.model.statements import Module, Unit

LinkKind = Literal["converted", "copied", "merged", "fused", "expanded", "moved"]


NOTHING = Module(())


class Run(NamedTuple):
    """Lines that differ alike. Equal counts correspond line by line; others are one statement."""

    before: int
    before_count: int
    after: int
    after_count: int
    changes: int

    @property
    def is_paired(self) -> bool:
        return bool(self.before_count and self.after_count)

    def mirrored(self) -> "Run":
        return Run(self.after, self.after_count, self.before, self.before_count, self.changes)


class Link(NamedTuple):
    """A relation between the statements that start on two lines."""

    kind: LinkKind
    before: int
    """Past the end of the text before, it counts on in the pairing's `context`."""
    after: int
    is_stated: bool = False
    """Whether the compiler says so. Otherwise it is inferred."""
    call: int = -1
    """For a copy that was inlined, the line before of the call that it replaced."""


@dataclass(frozen=True, eq=False)
class Pairing:
    before: Module
    after: Module
    runs: list[Run]
    """They cover both texts exactly once, in the order of the text before, insertions last."""
    links: list[Link]
    notes: list[str]
    by_line: frozenset[Unit]
    account: str
    """One line, such as `+24 tile.load, -12 tensor.slice, 154 retyped`."""
    context: Module = NOTHING
    """The functions that were inlined, where the text before does not hold them."""
    is_translation: bool = False
    """Whether the two texts are in different languages."""

    @cached_property
    def sources(self) -> dict[int, list[Link]]:
        """By the line after."""
        return _grouped(self.links, lambda link: link.after)

    @cached_property
    def heirs(self) -> dict[int, list[Link]]:
        """By the line before."""
        return _grouped(self.links, lambda link: link.before)

    @cached_property
    def known(self) -> Module:
        """All that links can lead from."""
        return Module(self.before.units + self.context.units) if self.context.units else self.before

    @cached_property
    def _forward(self) -> list[Run]:
        return [run for run in self.runs if run.before_count]

    @cached_property
    def _backward(self) -> list[Run]:
        return sorted(run.mirrored() for run in self.runs if run.after_count)

    def run_at(self, line: int, *, backward: bool = False) -> Run:
        runs = self._backward if backward else self._forward
        return runs[bisect_right(runs, line, key=itemgetter(0)) - 1]

    def follow(self, line: int, *, backward: bool = False) -> tuple[int | None, int]:
        """Where the statement on a line is on the other side, if anywhere, and its changes."""
        run = self.run_at(line, backward=backward)
        if not run.after_count:
            return None, run.changes
        offset = line - run.before if run.before_count == run.after_count else 0
        return run.after + offset, run.changes

    def origin(self, line: int) -> tuple[int | None, int]:
        """As `follow` backward, unless a statement took over only the result of its counterpart."""
        links = self.sources.get(line)
        is_converted = links and links[0].kind == "converted"
        return (None, 0) if is_converted else self.follow(line, backward=True)

    def differs(self, ignored: int = 0) -> bool:
        return any(run.changes & ~ignored for run in self.runs)


def _grouped(links: list[Link], key: Callable[[Link], int]) -> dict[int, list[Link]]:
    groups: dict[int, list[Link]] = {}
    for link in links:
        groups.setdefault(key(link), []).append(link)
    return groups


def narrowed(pairing: Pairing, function: str) -> list[Run]:
    """Runs with a line in the function on either side, so a renamed one keeps its counterpart."""
    old, new = _extent(pairing.before, function), _extent(pairing.after, function)
    runs = []
    for run in pairing.runs:
        offsets = [
            (max(extent.start - start, 0), min(extent.stop - start, count))
            for extent, start, count in (
                (old, run.before, run.before_count),
                (new, run.after, run.after_count),
            )
        ]
        pieces = sorted({piece for piece in offsets if piece[0] < piece[1]})
        if pieces and run.is_paired and run.before_count != run.after_count:
            runs.append(run)
            continue
        done = 0
        for first, stop in pieces:
            if (start := max(first, done)) < stop:
                runs.append(_part(run, start, stop - start))
                done = stop
    return runs


def _part(run: Run, offset: int, count: int) -> Run:
    before = (run.before + offset, count) if run.before_count else (0, 0)
    after = (run.after + offset, count) if run.after_count else (0, 0)
    return Run(*before, *after, run.changes)


def _extent(module: Module, function: str) -> range:
    unit = module.functions.get(function)
    return (
        range(module.start_of[unit], module.start_of[unit] + len(unit.lines)) if unit else range(0)
    )


class Stretch(NamedTuple):
    """Runs that have lines on one side only at this place, then one that has them on both."""

    leaving: list[Run]
    arriving: list[Run]
    aligned: Run | None


def stretches(pairing: Pairing, runs: list[Run]) -> list[Stretch]:
    """A moved run appears twice: where it leaves and where it arrives."""
    paired = [run for run in runs if run.is_paired and not _has_left(pairing, run)]
    # Lines that went to another block give way to those that stayed in theirs.
    weights = [run.before_count * (1 if run.changes & MOVED else 4) for run in paired]
    chain = [paired[at] for at in heaviest_chain([run.after for run in paired], weights)]
    result = [Stretch([], [], run) for run in (*chain, None)]
    olds, news, in_chain = [run.before for run in chain], [run.after for run in chain], set(chain)
    loose = [run for run in runs if run not in in_chain]
    for run in loose:
        if run.before_count:
            result[bisect_left(olds, run.before)].leaving.append(run)
    for run in sorted(loose, key=lambda each: each.after):
        if run.after_count:
            result[bisect_left(news, run.after)].arriving.append(run)
    return result


def _has_left(pairing: Pairing, run: Run) -> bool:
    """Whether it changed places, or went to another function than a renamed one."""
    before, after = pairing.before, pairing.after
    old, new = before.locate(run.before)[0].name, after.locate(run.after)[0].name
    has_crossed = old != new and (old in after.functions or new in before.functions)
    return has_crossed or bool(run.changes & ORDER)


def in_reading_order(pairing: Pairing, runs: list[Run]) -> list[Run]:
    """Each run once: a moved one where it arrives."""
    return [
        run
        for leaving, arriving, aligned in stretches(pairing, runs)
        for run in (*[each for each in leaving if not each.after_count], *arriving, aligned)
        if run
    ]
