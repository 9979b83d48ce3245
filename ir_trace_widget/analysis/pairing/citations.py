"""A new statement comes from one that has the same source location."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from ir_trace_widget.analysis.pairing.branches import is_branch
from ir_trace_widget.analysis.pairing.matching import Matching
from ir_trace_widget.model.statements import ANCHOR, DEBUG, Kind
from ir_trace_widget.registry import language_named

_NUMBERED = re.compile(r"(\D*)(\d{1,9})")
_REACH = 32


class Citations:
    """A dump may give a location by a number alone, and the next dump by another.

    Statements with one number share a location, so what is known of one holds for all.
    """

    def __init__(self, matching: Matching, news: Sequence[int]) -> None:
        self._matching = matching
        before, after = matching.before, matching.after
        wanted = {after.forms[new].debug for new in news if not after.forms[new].anchor} - {""}
        self._citing: dict[str, list[int]] = defaultdict(list)
        self._was: dict[str, str] = {}
        """For what new statements cite, its number before."""
        self._hemmed_in: dict[str, str] = {}
        if not wanted or not language_named(next(iter(after.spans)).language).locations.is_cited:
            return
        for old, form in enumerate(before.forms):
            if form.debug and form.kind is Kind.OPERATION:
                self._citing[form.debug].append(old)
        holders = (new for new, debug in enumerate(map(DEBUG, after.forms)) if debug in wanted)
        self.learn({new: old for new in holders if (old := matching.backward[new]) >= 0})
        self._hemmed_in = dict(self._between_pairs(news))
        self._was |= self._hemmed_in

    def _between_pairs(self, news: Sequence[int]) -> Iterator[tuple[str, str]]:
        """A number shifts as the pairs on both sides of it do, if that leads to what is gone."""
        forms, forward = self._matching.after.forms, self._matching.forward
        firsts = {forms[new].debug: new for new in reversed(news)}
        for debug, new in firsts.items():
            if debug not in self._was and (found := _NUMBERED.fullmatch(debug)):
                above = self._shift(range(new - 1, max(new - _REACH, -1), -1))
                below = self._shift(range(new + 1, min(new + _REACH, len(forms))))
                if above is not None and above == below:
                    earlier = f"{found[1]}{int(found[2]) - above}"
                    olds = self._citing.get(earlier)
                    if olds and all(forward[old] < 0 for old in olds):
                        yield debug, earlier

    def _shift(self, news: range) -> int | None:
        """By how much the number grew that the first of these with a pair cites."""
        before, after = self._matching.before.forms, self._matching.after.forms
        for new in news:
            if (old := self._matching.backward[new]) >= 0 and after[new].kind is Kind.OPERATION:
                was, now = (_NUMBERED.fullmatch(at.debug) for at in (before[old], after[new]))
                if was and now:
                    return int(now[2]) - int(was[2])
        return None

    def learn(self, sources: Mapping[int, int]) -> None:
        """From statements whose sources are known. What was learnt first stays."""
        if not self._citing:
            return
        before, after = self._matching.before, self._matching.after
        votes: Counter[tuple[str, str]] = Counter()
        for new, old in sources.items():
            if (debug := after.forms[new].debug) and (earlier := before.forms[old].debug):
                votes[debug, earlier] += 2 + (debug == earlier)
        for (debug, earlier), _ in votes.most_common():
            self._was.setdefault(debug, earlier)

    def agreeing(self, sources: Mapping[int, int]) -> dict[int, int]:
        """Less those of another location."""
        olds, news = self._matching.before.forms, self._matching.after.forms
        is_anchored = any(news[new].anchor for new in sources)
        anchors = set(map(ANCHOR, olds)) - {""} if is_anchored else set()
        return {
            new: old
            for new, old in sources.items()
            if self._known_for(old).get(news[new].debug) in (None, olds[old].debug)
            if olds[old].anchor or news[new].anchor not in anchors
        }

    def _known_for(self, old: int) -> dict[str, str]:
        """Numbers may mislead, so only the surest outweigh a move."""
        return self._was if self._matching.forward[old] >= 0 else self._hemmed_in

    def sources(self, news: Sequence[int]) -> dict[int, int]:
        before, after, forward = self._matching.before, self._matching.after, self._matching.forward
        was = self._was
        for debug in {after.forms[new].debug for new in news} & self._citing.keys() - was.keys():
            # No pair says otherwise, so the number was kept.
            if all(forward[old] < 0 for old in self._citing[debug]):
                was[debug] = debug
        likest: dict[tuple[str, str], int] = {}
        # Later ones win: one that is gone is the better source.
        for earlier in set(was.values()):
            for old in sorted(self._citing[earlier], key=lambda at: forward[at] < 0):
                likest[earlier, before.forms[old].opcode] = likest[earlier, ""] = old
        return {
            new: likest.get((was[form.debug], form.opcode), likest[was[form.debug], ""])
            for new in news
            if (form := after.forms[new]).debug in was and (was[form.debug], "") in likest
        }

    def split_edges(self, news: Sequence[int]) -> dict[int, int]:
        """A new block that only jumps stands for the loop that it enters, or else for its edge."""
        after, backward = self._matching.after, self._matching.backward
        jumps = {
            block: new
            for new in (news if self._citing else ())
            if (block := after.parents[new]) == new - 1 and backward[block] < 0
            if after.forms[new].debug and len(after.reads[new]) == 1 and is_branch(after, new)
        }
        entering = defaultdict(list)
        for new in jumps.values():
            entering[after.producers(new)[0]].append(new)
        edges: dict[int, int] = {}
        loops: dict[int, int] = {}
        for branch, form in enumerate(after.forms if jumps else ()):
            if form.debug and not form.defs and backward[branch] >= 0:
                for target in after.producers(branch) if form.kind is Kind.OPERATION else ():
                    if target in jumps:
                        edges[jumps[target]] = backward[branch]
                    if target < branch:
                        ahead = (new for new in entering.get(target, ()) if new < target)
                        loops |= dict.fromkeys(ahead, backward[branch])
        return edges | loops
