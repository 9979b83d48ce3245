"""Where the statements of one language came from in another. Every link here is inferred."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import TypeVar

from ir_trace_widget.analysis.pairing.matching import Matching, Program
from ir_trace_widget.analysis.pairing.result import Link
from ir_trace_widget.analysis.pairing.words import link_by_words
from ir_trace_widget.analysis.sequences import align
from ir_trace_widget.model.language import Frames
from ir_trace_widget.model.statements import Form, Kind, Unit
from ir_trace_widget.parser import Parser
from ir_trace_widget.registry import language_named

MIN_ALIGNED = 0.6
"""How much of both functions must line up for one to be the other, statement by statement."""
Key = TypeVar("Key", bound=Hashable)
_FLOATING = re.compile(r"\b(?:b?f\d+|b?float|double|half)\b")
_PLACES: tuple[Callable[[Frames], Hashable], ...] = (
    lambda frames: tuple((at.file.rpartition("/")[2], at.line, at.column) for at in frames),
    lambda frames: (frames[0].file.rpartition("/")[2], frames[0].line, frames[0].column),
    lambda frames: (frames[0].file.rpartition("/")[2], frames[0].line),
)


def link_across(matching: Matching, parser: Parser, stated: Sequence[Link]) -> list[Link]:
    """By what the languages know of each other, then by location, and last by structure."""
    before, after = matching.before, matching.after
    crossing, functions = _Crossing(before, after, parser), _namesakes(before, after)
    for old, new in functions:
        crossing.ask_language(parser, old, new)
    old_places, new_places = _locations(before, parser), _locations(after, parser)
    # An inlined line is in many functions, and not every language tells its callers.
    for old, new in functions:
        crossing.by_location(
            {at: old_places[at] for at in before.spans[old] if at in old_places},
            {at: new_places[at] for at in after.spans[new] if at in new_places},
        )
    named = {at for _, new in functions for at in after.spans[new]}
    crossing.by_location(
        old_places, {at: each for at, each in new_places.items() if at not in named}
    )
    # What is left may have been inlined in this very step.
    originals = {at: each for at, each in old_places.items() if len(each) == 1}
    left = {at: each for at, each in new_places.items() if at not in crossing.found}
    crossing.by_location(originals, left)
    kernels = _stated_sources(matching, stated)
    for unit, sources in kernels.items():
        # The other functions beside a lone kernel are its own.
        crossing.fill_kernel(sources, list(after.spans) if len(kernels) == 1 else [unit])
    for old, new in () if stated or (old_places and new_places) else functions:
        crossing.line_up(old, new)
    for unit in after.spans:
        if not language_named(unit.language).parser:
            crossing.found |= link_by_words(before, after, unit)
    return crossing.links({link.after for link in stated})


class _Crossing:
    def __init__(self, before: Program, after: Program, parser: Parser) -> None:
        self._before, self._after = before, after
        self._old_actions, self._new_actions = _actions(before, parser), _actions(after, parser)
        self.found: dict[int, int] = {}
        """For statements after, their sources."""

    def ask_language(self, parser: Parser, old: Unit, new: Unit) -> None:
        before, after = self._before, self._after
        first, image = before.spans[old].start, after.spans[new].start
        syntax = parser.syntaxes[new.language]
        known = syntax.translated_from(new, after.parsed[new], old, before.parsed[old])
        self.found |= {image + own: first + source for own, source in known.items()}
        self.found |= zip(_headers(after, new), _headers(before, old), strict=False)

    def by_location(self, olds: Mapping[int, Frames], news: Mapping[int, Frames]) -> None:
        for place in _PLACES if news else ():
            sources = _grouped({at: place(frames) for at, frames in olds.items()})
            for key, group in _grouped({at: place(each) for at, each in news.items()}).items():
                self.spread(sources.get(key, []), group, must_agree=False)

    def spread(self, olds: list[int], news: list[int], *, must_agree: bool) -> None:
        """Those of one action follow each other in order. The rest may be part of the last."""
        sources = _grouped({at: self._old_actions[at] for at in olds})
        waiting = {at: self._new_actions[at] for at in news if at not in self.found}
        for action, group in _grouped(waiting).items():
            if own := sources.get(action, [] if must_agree else olds[-1:]):
                self.found |= {
                    new: own[at * len(own) // len(group)] for at, new in enumerate(group)
                }

    def fill_kernel(self, sources: list[int], units: list[Unit]) -> None:
        """The arithmetic of its addresses must not be taken for that of its data."""
        news = [at for unit in units if unit.name for at in _operations(self._after, unit)]
        if len(sources) == 1:
            self.spread(sources, news, must_agree=False)
        olds = _grouped({at: _is_floating(self._before.forms[at]) for at in sources})
        for key, own in _grouped({at: _is_floating(self._after.forms[at]) for at in news}).items():
            self.spread(olds.get(key, []), own, must_agree=True)

    def line_up(self, old: Unit, new: Unit) -> None:
        """Only actions that the result has are compared: constants, for one, become operands."""
        news = _operations(self._after, new)
        actions = [self._new_actions[at] for at in news]
        kept = set(actions)
        olds = [at for at in _operations(self._before, old) if self._old_actions[at] in kept]
        common = align([self._old_actions[at] for at in olds], actions)
        is_alike = len(common.left) >= MIN_ALIGNED * max(len(olds), len(news))
        if is_alike and self.found.keys().isdisjoint(news):
            self.found |= {news[b]: olds[a] for a, b in zip(common.left, common.right, strict=True)}

    def links(self, stated_lines: set[int]) -> list[Link]:
        """Of what a statement became, the one that does its work is what history goes on with."""
        starts, links = self._after.starts, []
        found = {
            at: old for at, old in sorted(self.found.items()) if starts[at] not in stated_lines
        }
        for old, news in _grouped(found).items():
            alike = (new for new in news if self._new_actions[new] == self._old_actions[old])
            main = news[0] if len(news) == 1 else next(alike, -1)
            links += [
                Link(
                    "converted" if at == main else "expanded", self._before.starts[old], starts[at]
                )
                for at in news
            ]
        return links


def _grouped(keys: Mapping[int, Key]) -> dict[Key, list[int]]:
    groups = defaultdict(list)
    for index, key in keys.items():
        groups[key].append(index)
    return groups


def _actions(program: Program, parser: Parser) -> list[str]:
    return [
        parser.syntaxes[unit.language].action(program.forms[at])
        for unit, span in program.spans.items()
        for at in span
    ]


def _operations(program: Program, unit: Unit) -> list[int]:
    return [at for at in program.spans[unit] if program.forms[at].kind == Kind.OPERATION]


def _headers(program: Program, unit: Unit) -> list[int]:
    return [at for at in program.spans[unit][:3] if program.forms[at].kind == Kind.HEADER]


def _locations(program: Program, parser: Parser) -> dict[int, Frames]:
    return {
        index: stated[start]
        for unit in program.spans
        if unit.name and (stated := parser.syntaxes[unit.language].locations(program.module, unit))
        for index in _operations(program, unit)
        if (start := program.starts[index] - program.module.start_of[unit]) in stated
    }


def _namesakes(before: Program, after: Program) -> list[tuple[Unit, Unit]]:
    """One language may put the name of a module in front."""
    olds = {unit.name.rpartition(".")[2]: unit for unit in before.spans if unit.name}
    olds |= {unit.name: unit for unit in before.spans if unit.name}
    return [(olds[unit.name], unit) for unit in after.spans if unit.name in olds]


def _stated_sources(matching: Matching, stated: Sequence[Link]) -> dict[Unit, list[int]]:
    """The operations that the compiler says a whole function was made from."""
    before, after = matching.before, matching.after
    headers = {after.starts[at]: unit for unit in after.spans for at in _headers(after, unit)}
    operations = {
        before.starts[at]: at for unit in before.spans for at in _operations(before, unit)
    }
    sources = defaultdict(list)
    for link in sorted(stated):
        if link.after in headers and link.before in operations:
            sources[headers[link.after]].append(operations[link.before])
    return sources


def _is_floating(form: Form) -> bool:
    return bool(_FLOATING.search(form.types))
