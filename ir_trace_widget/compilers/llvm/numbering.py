"""Restating `#N` and `!N` from one dump's numbering in another's.

A function that is printed alone numbers its metadata as if no other function had any, so the
same IR reads differently in a module's dump.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import count

from rapidfuzz.distance import Levenshtein

from ir_trace_widget.compilers.llvm.bodies import Lines
from ir_trace_widget.languages.llvm.lexing import is_attributes_comment
from ir_trace_widget.languages.llvm.references import Split, split_references
from ir_trace_widget.plugin import Memo

_NUMBER = re.compile(r"(?<=[%!#\n])\d+(?:: +; preds = .*)?")
_SURE_VOTE, _MOVED_VOTE = 1000, 600
"""What a line that stayed or moved counts for, against one for a line that took another's place."""


class LineTable:
    """What has been worked out about each distinct line."""

    def __init__(self) -> None:
        self.splits = Memo(split_references)
        self._outlines: dict[str, str] = {}
        self._distinct: dict[str, str] = {}

    def outline(self, lines: Sequence[str]) -> list[str]:
        """Each line as no renumbering of values or metadata changes it."""
        known = self._outlines
        if fresh := list(set(lines).difference(known)):
            # All at once, which is several times as quick as line by line.
            texts = _NUMBER.sub("", "\n" + "\n".join(fresh)).split("\n")[1:]
            known.update(zip(fresh, map(self._distinct.setdefault, texts, texts), strict=True))
        return list(map(known.__getitem__, lines))


def citing(lines: Sequence[str]) -> list[str]:
    return [line for line in lines if "!" in line or "#" in line]


class Numbering:
    """One dump's numbers."""

    def __init__(self, lines: Lines, table: LineTable) -> None:
        self._table = table
        self._taken = {name for line in citing(lines) for name in table.splits[line].references}
        self._unused = {sigil: self._unused_numbers(sigil) for sigil in "#!"}

    def _unused_numbers(self, sigil: str) -> Iterator[str]:
        return (
            name
            for number in count(len(self._taken))
            if (name := f"{sigil}{number}") not in self._taken
        )

    def restate(self, pairs: list[tuple[Lines, Lines]]) -> list[Lines]:
        """The first of each pair, from one other dump, numbered as the second is in this one."""
        votes: Counter[tuple[str, str]] = Counter()
        for old, new in pairs:
            self._vote(old, new, votes)
        renamed: dict[str, str] = {}
        claimed: set[str] = set()
        for (source, target), _ in votes.most_common():
            if source not in renamed and target not in claimed:
                renamed[source] = target
                claimed.add(target)
        splits = self._table.splits
        cited = dict.fromkeys(line for old, _ in pairs for line in citing(old))
        names = dict.fromkeys(name for line in cited for name in splits[line].references)
        clashing = [name for name in names if name not in renamed and name in self._taken]
        self._taken.update(names.keys() - renamed.keys())
        renamed.update({name: next(self._unused[name[0]]) for name in clashing})
        self._taken.update(renamed.values())
        moved = {name for name, image in renamed.items() if name != image}
        changed = {
            line: split.join([renamed.get(name, name) for name in split.references])
            for line in (cited if moved else ())
            if not moved.isdisjoint((split := splits[line]).references)
        }
        return [tuple(map(changed.get, old, old)) if changed else old for old, _ in pairs]

    def _vote(self, old: Lines, new: Lines, votes: Counter[tuple[str, str]]) -> None:
        olds, news = (
            {at: line for at, line in enumerate(side if new else ()) if "!" in line or "#" in line}
            for side in (old, new)
        )
        if not olds or not news:
            return
        splits, outlines = self._table.splits, (self._table.outline(old), self._table.outline(new))

        def vote(pairs: Iterable[tuple[str, str]], one: int, other: int, weight: int) -> None:
            for pair in pairs:
                if pair[0][0] == "!" or _comment_above(old, one) == _comment_above(new, other):
                    votes[pair] += weight

        for span in Levenshtein.opcodes(*outlines):
            shift = span.dest_start - span.src_start
            stop = min(span.src_end, span.dest_end - shift)
            for one in [
                at for at in range(span.src_start, stop) if at in olds and at + shift in news
            ]:
                own, image = splits[olds[one]], splits[news[one + shift]]
                if span.tag == "equal":
                    pairs = zip(own.references, image.references, strict=False)
                    vote(pairs, one, one + shift, _SURE_VOTE)
                    del olds[one], news[one + shift]
                else:
                    roles = dict(_by_role(image))
                    vote(
                        [(name, roles[at]) for at, name in _by_role(own) if at in roles],
                        one,
                        one + shift,
                        1,
                    )
        # A line that moved keeps what it cites.
        places: dict[str, list[int]] = {}
        for other in reversed(news):
            places.setdefault(outlines[1][other], []).append(other)
        for one in olds:
            if free := places.get(outlines[0][one]):
                other = free.pop()
                pairs = zip(
                    splits[old[one]].references, splits[new[other]].references, strict=False
                )
                vote(pairs, one, other, _MOVED_VOTE)


def _comment_above(lines: Lines, index: int) -> str:
    """The comment that lists a function's attributes, and so tells one group from another."""
    is_signature = index and lines[index].startswith(("define ", "declare "))
    return lines[index - 1] if is_signature and is_attributes_comment(lines[index - 1]) else ""


def _by_role(split: Split) -> Iterable[tuple[tuple[str, int], str]]:
    """Each reference, keyed by what introduces it, such as `!tbaa`, and by its place among such."""
    seen: Counter[str] = Counter()
    for text, name in zip(split.texts, split.references, strict=False):
        role = "#" if name[0] == "#" else text.rstrip().rpartition(" ")[2]
        seen[role] += 1
        yield (role, seen[role]), name
