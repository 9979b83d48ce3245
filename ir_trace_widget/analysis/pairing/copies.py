"""Finding the code that a new stretch was copied from: unrolled, peeled, threaded or vectorised.

One statement is like many others, but a copy keeps their order and their dataflow, and lies near
its model. A beam search finds the reading of a whole stretch that best fits all three.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from heapq import nlargest
from math import log2
from operator import itemgetter

from ir_trace_widget.analysis.pairing.matching import Matching
from ir_trace_widget.model.statements import Kind

_BEAM = 6
_NEAREST = 4
"""Candidates on each side of the place, for each way in which they are alike."""
_REACH = 10
"""How many of the model's statements a copy may leave out in a row."""
_GAP = 8
"""How many paired statements may lie within one stretch."""
_JUMP, _SKIP, _REPEAT = 4.0, 0.3, 0.7
"""What it costs to start at another place, to leave out a statement, and to copy one again."""
_OPCODE, _OPERATION, _SHAPE, _OPERAND, _OTHER_OPERAND = 1.0, 0.7, 0.5, 1.5, -0.7

Path = tuple[int, int, "Path"] | None
"""A new statement, its model, and the choices before that."""
State = tuple[float, int, Path]
"""A score, the latest model, and the way there."""


def find_copies(matching: Matching, news: Sequence[int]) -> dict[int, int]:
    """For those unpaired statements that are copies, their models."""
    copies: dict[int, int] = {}
    for span in matching.after.spans.values():
        own = news[bisect_left(news, span.start) : bisect_left(news, span.stop)]
        image = next((old for new in span if (old := matching.backward[new]) >= 0), None)
        if own and image is not None:
            olds = next(each for each in matching.before.spans.values() if image in each)
            search = _Search(matching, olds, span)
            for stretch in _stretches(own):
                copies |= search.models(stretch)
    return copies


def _stretches(news: Sequence[int]) -> Iterator[list[int]]:
    stretch = [news[0]]
    for new in news[1:]:
        if new - stretch[-1] > _GAP:
            yield stretch
            stretch = []
        stretch.append(new)
    yield stretch


class _Search:
    def __init__(self, matching: Matching, olds: range, news: range) -> None:
        self._matching, self._olds, self._news = matching, olds, news
        self._alike: dict[object, list[int]] = defaultdict(list)
        self._origins: dict[int, set[int]] = {}
        """What each new statement may stand for."""
        before = matching.before
        for old in olds:
            self._alike[before.forms[old].opcode].append(old)

    def models(self, stretch: list[int]) -> dict[int, int]:
        backward, forms = self._matching.backward, self._matching.after.forms
        wanted = set(stretch)
        places = self._places(stretch)
        beam: list[State] = [(0.0, -_REACH - 1, None)]
        for new in range(stretch[0], stretch[-1] + 1):
            if new in wanted:
                beam = self._advance(beam, new, places)
            elif backward[new] >= 0 and forms[new].kind is Kind.OPERATION:
                score, _, path = beam[0]
                beam = nlargest(_BEAM, [*beam, (score - 1, backward[new], path)], itemgetter(0))
        models, path = {}, beam[0][2]
        while path:
            new, models[new], path = path
        self._origins |= {new: {old} for new, old in models.items()}
        return models

    def _places(self, stretch: list[int]) -> list[int]:
        """Where the statements around the stretch were."""
        backward, forms = self._matching.backward, self._matching.after.forms
        sides = range(stretch[0], self._news.start - 1, -1), range(stretch[-1], self._news.stop)
        found = (
            next((backward[at] for at in side if backward[at] >= 0 and forms[at].uses), -1)
            for side in sides
        )
        return [old for old in found if old in self._olds] or [self._olds.start]

    def _advance(self, beam: list[State], new: int, places: list[int]) -> list[State]:
        before, after = self._matching.before, self._matching.after
        form, shape = after.forms[new], after.shapes[new]
        operands = [found for at in after.producers(new) if (found := self._stands_for(at))]
        best = {state[1]: state for state in beam}
        gains = {}
        for old in self._candidates(new, beam, places, operands):
            gain = _OPCODE + _SHAPE * (before.shapes[old] == shape)
            gain += _OPERATION * (before.forms[old].operation == form.operation)
            producers = before.producers(old)
            for origins in operands:
                gain += _OTHER_OPERAND if origins.isdisjoint(producers) else _OPERAND
            distance = min(abs(old - place) for place in places)
            score, _, path = beam[0]
            score -= _JUMP + log2(1 + distance / _REACH) / 2
            for own, last, way in beam:
                if 0 <= old - last <= _REACH:
                    own -= _SKIP * (old - last - 1) if old > last else _REPEAT
                    if own > score:
                        score, path = own, way
            gains[old] = score + gain
            if old not in best or score + gain > best[old][0]:
                best[old] = score + gain, old, (new, old, path)
        beam = nlargest(_BEAM, best.values(), itemgetter(0))
        likely = {old for old, score in gains.items() if score > beam[0][0] - 2}
        # What has no model, such as a splat, passes on what it reads.
        self._origins[new] = likely or set().union(*operands)
        return beam

    def _stands_for(self, new: int) -> set[int]:
        old = self._matching.backward[new]
        return {old} if old >= 0 else self._origins.get(new, set())

    def _candidates(
        self, new: int, beam: list[State], places: list[int], operands: list[set[int]]
    ) -> set[int]:
        before, after = self._matching.before, self._matching.after
        alike = self._alike.get(after.forms[new].opcode, [])
        if len(alike) <= 4 * _NEAREST:
            return set(alike)
        shape = after.shapes[new]
        if shape not in self._alike:
            self._alike[shape] = [old for old in alike if before.shapes[old] == shape]
        found = set()
        for _, last, _ in beam:
            found.update(alike[bisect_left(alike, last) : bisect_left(alike, last + _REACH + 1)])
        producers = [at for origins in operands for at in sorted(origins)[:_NEAREST]]
        for group in (alike, self._alike[shape]):
            for place in places:
                at = bisect_left(group, place)
                found.update(group[max(at - _NEAREST, 0) : at + _NEAREST])
        for producer in producers:
            at = bisect_left(alike, producer)
            found.update(alike[at : at + 2])
        return found
