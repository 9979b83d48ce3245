"""Restating `#N` and `!N` from one dump's numbering in another's.

A function that is printed alone numbers its metadata as if no other function had any, so the
same IR reads differently in a module's dump.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import count

from rapidfuzz.distance import Levenshtein

from ir_trace_widget.compilers.llvm.bodies import Lines
from ir_trace_widget.languages.llvm.lexing import is_attributes_comment
from ir_trace_widget.languages.llvm.references import Split, split_references
from ir_trace_widget.plugin import Memo

_LOCAL_NUMBER = re.compile(r"%\d+|^\d+:|\s*; preds = .*")
_LOCATION = re.compile(r"!dbg !(\d{1,9})\b")
_SURE_VOTE = 1000
"""What a line that stayed counts for, against one for a line that took another's place."""


class LineTable:
    """What has been worked out about each distinct line."""

    def __init__(self) -> None:
        self.splits = Memo(split_references)
        self._ids: dict[str, int] = {}
        self._outlines = Memo(self._outline)

    def outline(self, lines: Lines) -> list[int]:
        """An id for each line, which no renumbering of values or metadata changes."""
        return [self._outlines[line] for line in lines]

    def _outline(self, line: str) -> int:
        text = _LOCAL_NUMBER.sub("", "\0".join(self.splits[line].texts))
        return self._ids.setdefault(text, len(self._ids))


class Numbering:
    """One dump's numbers."""

    def __init__(self, lines: Lines, table: LineTable) -> None:
        self._table = table
        self._taken = {name for line in lines for name in table.splits[line].references}
        self._unused = {sigil: self._unused_numbers(sigil) for sigil in "#!"}

    def _unused_numbers(self, sigil: str) -> Iterator[str]:
        return (
            name
            for number in count(len(self._taken))
            if (name := f"{sigil}{number}") not in self._taken
        )

    def restate(self, pairs: list[tuple[Lines, Lines]], fixed: Iterable[str] = ()) -> list[Lines]:
        """The first of each pair, from one other dump, numbered as the second is in this one."""
        votes: Counter[tuple[str, str]] = Counter()
        for old, new in pairs:
            self._vote(old, new, votes)
        renamed = {name: name for name in fixed}
        claimed = set(renamed)
        for (source, target), _ in votes.most_common():
            if source not in renamed and target not in claimed:
                renamed[source] = target
                claimed.add(target)
        splits = self._table.splits
        names = dict.fromkeys(
            n for old, _ in pairs for line in old for n in splits[line].references
        )
        clashing = [name for name in names if name not in renamed and name in self._taken]
        self._taken.update(names.keys() - renamed.keys())
        renamed.update({name: next(self._unused[name[0]]) for name in clashing})
        self._taken.update(renamed.values())
        return [tuple(_renamed(line, splits[line], renamed) for line in old) for old, _ in pairs]

    def _vote(self, old: Lines, new: Lines, votes: Counter[tuple[str, str]]) -> None:
        splits = self._table.splits
        for block in Levenshtein.opcodes(self._table.outline(old), self._table.outline(new)):
            weight = _SURE_VOTE if block.tag == "equal" else 1
            aligned = range(block.src_start, block.src_end), range(block.dest_start, block.dest_end)
            for one, other in zip(*aligned, strict=False):
                source, target = splits[old[one]], splits[new[other]]
                if not source.references:
                    continue
                if block.tag == "equal":
                    pairs = list(zip(source.references, target.references, strict=False))
                else:
                    targets = dict(_by_role(target))
                    pairs = [(name, targets[at]) for at, name in _by_role(source) if at in targets]
                for pair in pairs:
                    if pair[0][0] == "!" or _comment_above(old, one) == _comment_above(new, other):
                        votes[pair] += weight


def follow_debug_shift(old: Lines, new: Lines, table: LineTable) -> Lines:
    """`old`, the dump just before `new`, less the shift of metadata numbers between them.

    A function's own nodes are numbered in order of mention, so each source location that comes
    or goes renumbers every later `!tbaa`. Numbers below its first location are the module's.
    """
    locations = _LOCATION.findall("\n".join(new)) if old != new else []
    if not locations:
        return old
    first = min(map(int, locations))
    names = {name for line in old + new for name in table.splits[line].references}
    fixed = [name for name in names if name[0] == "#" or (len(name) < 12 and int(name[1:]) < first)]
    (restated,) = Numbering(new, table).restate([(old, new)], fixed)
    # A shift with no other change is the only sign of a change inside the metadata.
    return old if restated == new else restated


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


def _renamed(line: str, split: Split, renamed: dict[str, str]) -> str:
    if not split.references:
        return line
    return split.join([renamed.get(name, name) for name in split.references])
