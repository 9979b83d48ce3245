"""Finding the code that a new stretch was copied from: unrolled, peeled, threaded or vectorised.

One statement is like many others, but a copy keeps their order and their dataflow, and lies near
its model. A beam search finds the reading of a whole stretch that best fits all three.
"""

import re
from bisect import bisect_left
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import compress
from math import log2
from operator import itemgetter, not_

from ir_trace_widget.analysis.pairing.matching import Matching, Program
from ir_trace_widget.analysis.sequences import positions
from ir_trace_widget.model.statements import KIND, OPCODE, Form, Kind
from ir_trace_widget.support.memo import Memo

_BEAM = 16
_NEAREST = 4
"""Candidates on each side of the place, and among the readers of each operand."""
_MOST_NEARBY = 32
"""Candidates in the blocks that control flow leads to or from."""
_REACH = 8
"""How many of the model's statements a copy may leave out in a row."""
_GAP = 8
"""How many paired statements may lie within one stretch."""
_MOST_EDGES, _HUB = 3, 4
"""How far control flow is followed, and how many neighbours make a block lead anywhere."""
_JUMP, _EDGE, _ELSEWHERE, _AGAIN = 2.5, 0.8, 3.0, 2.0
"""What it costs to start at another place, for each edge to it or for none, and in one block."""
_SKIP, _REPEAT = 0.3, 0.7
"""What it costs to leave out a statement, and to copy one again."""
_OPCODE, _OPERATION, _SHAPE, _OPERAND, _OTHER_OPERAND = 1.0, 0.5, 0.7, 1.2, -0.4
_RARITY = 1.0
_WORD = re.compile(r"[A-Za-z_]\w*")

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


def _best(states: Iterable[State]) -> list[State]:
    return sorted(states, key=itemgetter(0), reverse=True)[:_BEAM]


def _cost(before: Program, places: list[int], edges_to: dict[int, int], old: int) -> float:
    """Of starting to copy at a statement."""
    far = log2(1 + min(abs(old - places[0]), abs(old - places[-1])) / _REACH)
    edges = edges_to.get(before.parents[old])
    return _JUMP + far / 8 + (_ELSEWHERE + far / 4 if edges is None else _EDGE * edges)


def _all_producers(before: Program, old: int) -> set[int]:
    """A copy in another turn of a loop reads what a merge would have handed on."""
    found = set(before.producers(old))
    for producer in list(found):
        if len(before.reads[producer]) <= 2 * _HUB:
            merged = before.producers(producer)
            if Kind.LABEL in map(KIND, map(before.forms.__getitem__, merged)):
                found.update(merged)
    return found


def _has_constants_for_values(copy: Form, model: Form) -> bool:
    """As the first turn of a loop has for its counter."""
    is_shorter = 0 < len(copy.uses) < len(model.uses) and copy.types == model.types
    return is_shorter and _WORD.findall(copy.operation) == _WORD.findall(model.operation)


class _Search:
    def __init__(self, matching: Matching, olds: range, news: range) -> None:
        self._matching, self._olds, self._news = matching, olds, news
        self._origins: dict[int, set[int]] = {}
        """What each new statement may stand for."""
        self._producers = Memo(partial(_all_producers, matching.before))
        opcodes = list(map(OPCODE, matching.before.forms[olds.start : olds.stop]))
        self._alike: Memo[str, list[int]] = Memo(
            lambda opcode: list(map(olds.__getitem__, positions(opcodes, opcode)))
        )
        alike, shapes = self._alike, matching.before.shapes
        self._shapes: Memo[str, Counter[int]] = Memo(
            lambda opcode: Counter(map(shapes.__getitem__, alike[opcode]))
        )

    def models(self, stretch: list[int]) -> dict[int, int]:
        backward, forms = self._matching.backward, self._matching.after.forms
        wanted = set(stretch)
        self._places, self._edges = self._places_of(stretch), self._edges_from(stretch)
        self._costs = Memo(partial(_cost, self._matching.before, self._places, self._edges))
        self._nearby: dict[str, list[int]] = {}
        beam: list[State] = [(0.0, -_REACH - 1, None)]
        for new in range(stretch[0], stretch[-1] + 1):
            if new in wanted:
                beam = self._advance(beam, new)
            elif backward[new] >= 0 and forms[new].kind is Kind.OPERATION:
                score, _, path = beam[0]
                beam = _best([*beam, (score - 1, backward[new], path)])
        models, path = {}, beam[0][2]
        while path:
            new, models[new], path = path
        self._origins |= {new: {old} for new, old in models.items()}
        return models

    def _places_of(self, stretch: list[int]) -> list[int]:
        """Where the statements around the stretch were."""
        backward, forms = self._matching.backward, self._matching.after.forms
        sides = range(stretch[0], self._news.start - 1, -1), range(stretch[-1], self._news.stop)
        found = (
            next((backward[at] for at in side if backward[at] >= 0 and forms[at].uses), -1)
            for side in sides
        )
        return [old for old in found if old in self._olds] or [self._olds.start]

    @cached_property
    def _neighbours(self) -> dict[int, set[int]]:
        """Of each block after, those that it names or that name it."""
        after = self._matching.after
        kinds = list(map(KIND, after.forms[self._news.start : self._news.stop]))
        labels = map(self._news.__getitem__, positions(kinds, Kind.LABEL))
        values = {after.first_values[at]: at for at in labels}
        neighbours = defaultdict(set)
        reads = after.reads[self._news.start : self._news.stop]
        for at in compress(self._news, map(not_, map(values.keys().isdisjoint, reads))):
            for value in values.keys() & after.reads[at]:
                neighbours[after.parents[at]].add(values[value])
                neighbours[values[value]].add(after.parents[at])
        return neighbours

    def _edges_from(self, stretch: list[int]) -> dict[int, int]:
        """For blocks before, how many that are not new lie between them and the stretch."""
        backward = self._matching.backward
        edges = dict.fromkeys(map(self._matching.after.parents.__getitem__, stretch), 0)
        # A few statements in a block that was there come from near it, or from their operands.
        is_small = len(stretch) <= _NEAREST and min(map(backward.__getitem__, edges)) >= 0
        waiting = deque(() if is_small else edges)
        while waiting and len(edges) < len(stretch) + _MOST_NEARBY * _HUB:
            block = waiting.popleft()
            others = self._neighbours.get(block, set())
            length = edges[block] + (backward[block] >= 0) * (1 + (len(others) > _HUB))
            for other in sorted(others - edges.keys()) if length <= _MOST_EDGES else ():
                edges[other] = length
                waiting.append(other) if backward[other] >= 0 else waiting.appendleft(other)
        return {backward[block]: count for block, count in edges.items() if backward[block] >= 0}

    def _cheapest(self, opcode: str) -> list[int]:
        alike, parents = self._alike[opcode], self._matching.before.parents
        found: set[int] = set()
        for start in (*self._edges, *self._places):
            at = bisect_left(alike, start)
            if start in self._edges:
                found.update(
                    [old for old in alike[at : at + _MOST_NEARBY] if parents[old] == start]
                )
            else:
                found.update(alike[max(at - _NEAREST, 0) : at + _NEAREST])
        return sorted(sorted(found), key=self._costs.__getitem__)[:_MOST_NEARBY]

    def _advance(self, beam: list[State], new: int) -> list[State]:
        before, after = self._matching.before, self._matching.after
        form, shape, parents = after.forms[new], after.shapes[new], before.parents
        producers = after.producers(new)[:_REACH]
        operands = [found for at in producers if (found := self._stands_for(at))]
        best = {state[1]: state for state in beam}
        gains = {}
        sameness = _SHAPE + _RARITY * (self._shapes[form.opcode][shape] <= 2 and bool(operands))
        for old in self._candidates(form.opcode, beam, operands):
            is_same = before.shapes[old] == shape
            is_folded = not is_same and _has_constants_for_values(form, before.forms[old])
            is_folded = is_folded and self._producers[old] != set(before.producers(old))
            gain = _OPCODE + sameness * is_same + (_SHAPE + _RARITY) * is_folded
            gain += _OPERATION * (before.forms[old].operation == form.operation)
            others = sum(map(self._producers[old].isdisjoint, operands)) if operands else 0
            gain += _OTHER_OPERAND * others + _OPERAND * (len(operands) - others)
            cost = self._costs[old]
            if operands and not others and (is_same or is_folded):
                cost = min(cost, _JUMP + _EDGE + cost / 8)
            score, _, path = beam[0]
            score -= cost
            block = parents[old]
            for own, last, way in beam:
                if own <= score:
                    break
                if 0 <= old - last <= _REACH:
                    own -= _SKIP * (old - last - 1) if old > last else _REPEAT
                elif last >= 0 and block == parents[last]:
                    own -= _AGAIN
                else:
                    continue
                if own > score:
                    score, path = own, way
            gains[old] = score + gain
            if old not in best or score + gain > best[old][0]:
                best[old] = score + gain, old, (new, old, path)
        beam = _best(best.values())
        likely = {old for old, score in gains.items() if score > beam[0][0] - 3}
        # What has no model, such as a splat, passes on what it reads.
        self._origins[new] = likely or set().union(*operands)
        return beam

    def _stands_for(self, new: int) -> set[int]:
        old = self._matching.backward[new]
        return {old} if old >= 0 else self._origins.get(new, set())

    def _candidates(self, opcode: str, beam: list[State], operands: list[set[int]]) -> list[int]:
        alike = self._alike[opcode]
        if len(alike) <= _MOST_NEARBY // 2:
            return alike
        if opcode not in self._nearby:
            self._nearby[opcode] = self._cheapest(opcode)
        found = set(self._nearby[opcode])
        for _, last, _ in beam:
            found.update(alike[bisect_left(alike, last) : bisect_left(alike, last + _REACH + 1)])
        for producer in [at for origins in operands for at in sorted(origins)[:_NEAREST]]:
            at = bisect_left(alike, producer)
            found.update(alike[at : at + _NEAREST])
        return sorted(found)
