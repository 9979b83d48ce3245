"""Restating `#N` and `!N` from one dump's numbering in another's.

A function that is printed alone numbers its metadata as if no other function had any, so the
same IR reads differently in a module's dump.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import count

from rapidfuzz.distance import Levenshtein

from ir_trace_widget.compilers.llvm.bodies import Lines
from ir_trace_widget.languages.llvm.lexing import is_attributes_comment
from ir_trace_widget.languages.llvm.references import REFERENCE, Split, split_references
from ir_trace_widget.plugin import Memo

# Each starts with a literal or a set of them, which makes the search several times as quick.
_NUMBER = re.compile(r"[0-9](?<=[%!#\n].)[0-9]*(?:: +; preds = .*)?")
_FROM_FIRST_MARK = re.compile(r'[!#";].*', re.DOTALL)
_METADATA, _GROUP = re.compile(r"!\d+"), re.compile(r"#\d+")
_LOCAL = re.compile(r"%[-\w$.]+")
_LATCH = b",!llvm.loop!"
_SURE_VOTE, _MOVED_VOTE = 1000, 600
"""What a line that stayed or moved counts for, against one for a line that took another's place."""

Votes = Counter[tuple[str, str]]


def outline(lines: Sequence[str]) -> list[str]:
    """Each line as no renumbering of values or metadata changes it."""
    return _NUMBER.sub("", "\n".join(("", *lines))).split("\n")[1:]


def sketch(lines: Sequence[str]) -> list[bytes]:
    """An outline that has lost all digits, and is many times as quick to make."""
    data = "\n".join(("", *lines)).encode(errors="surrogatepass")
    return data.translate(None, b"0123456789 ").split(b"\n")[1:]


def cited(lines: Sequence[str]) -> list[str]:
    text = "\n".join(lines)
    if '"' in text:
        text = " ".join(REFERENCE.findall(text))
    return _METADATA.findall(text) + _GROUP.findall(text)


class Numbering:
    """One dump's numbers."""

    def __init__(self, lines: Lines) -> None:
        self._lines = lines
        self._unused = {sigil: self._unused_numbers(sigil) for sigil in "#!"}

    @cached_property
    def _taken(self) -> set[str]:
        return set(cited(self._lines))

    def _unused_numbers(self, sigil: str) -> Iterator[str]:
        for number in count(len(self._taken)):
            if (name := f"{sigil}{number}") not in self._taken:
                yield name

    def restate(self, pairs: list[tuple[Lines, Lines]]) -> list[Lines]:
        """The first of each pair, from one other dump, numbered as the second is in this one."""
        votes: Votes = Counter()
        names: dict[str, None] = {}
        for old, new in pairs:
            names |= dict.fromkeys(_vote(old, new, votes) if new else cited(old))
        renamed: dict[str, str] = {}
        claimed: set[str] = set()
        for (source, target), _ in votes.most_common():
            if source not in renamed and target not in claimed:
                renamed[source] = target
                claimed.add(target)
        if unclaimed := [name for name in names if name not in renamed]:
            clashing = [name for name in unclaimed if name in self._taken]
            self._taken.update(unclaimed)
            renamed.update({name: next(self._unused[name[0]]) for name in clashing})
            self._taken.update(renamed.values())
        moved = {name: image for name, image in renamed.items() if name != image}
        return [_renamed(old, moved) if moved else old for old, _ in pairs]


def _renamed(lines: Lines, moved: dict[str, str]) -> Lines:
    def image(found: re.Match[str]) -> str:
        return moved.get(found[0], found[0])

    # Many lines end alike.
    ends = Memo(partial(REFERENCE.sub, image))
    return tuple(
        [
            line[: end.start()] + ends[end[0]]
            if ("!" in line or "#" in line) and (end := _FROM_FIRST_MARK.search(line))
            else line
            for line in lines
        ]
    )


def _vote(old: Lines, new: Lines, votes: Votes) -> list[str]:
    """Gives all that `old` cites."""
    sketches = sketch(old), sketch(new)
    if len(old) > len(new) and _slot_count(sketches[0]) > _slot_count(sketches[1]):
        sketches = _with_slots_apart(old), _with_slots_apart(new)
    same: tuple[list[str], list[str]] = [], []
    loose: tuple[dict[int, Split], dict[int, Split]] = {}, {}

    def vote(one: int, other: int, weight: int) -> None:
        roles = dict(_by_role(loose[1][other]))
        for pair in [(name, roles[at]) for at, name in _by_role(loose[0][one]) if at in roles]:
            if pair[0][0] == "!" or _comment_above(old, one) == _comment_above(new, other):
                votes[pair] += weight

    for tag, start, stop, image, image_stop in Levenshtein.opcodes(*sketches).as_list():
        if tag == "equal":
            # Under another comment, a signature cites another group.
            if _comment_above(old, start) != _comment_above(new, image):
                loose[0][start] = split_references(old[start])
                loose[1][image] = split_references(new[image])
                start, image = start + 1, image + 1
            same[0].extend(old[start:stop])
            same[1].extend(new[image:image_stop])
            continue
        for own, lines, span in zip(
            loose, (old, new), (range(start, stop), range(image, image_stop)), strict=True
        ):
            own |= {at: split_references(lines[at]) for at in span if _may_cite(lines[at])}
        for one, other in zip(range(start, stop), range(image, image_stop), strict=False):
            if one in loose[0] and other in loose[1]:
                vote(one, other, 1)
    names = cited(same[0])
    for pair, times in Counter(zip(names, cited(same[1]), strict=False)).items():
        votes[pair] += _SURE_VOTE * times
    # A line that moved keeps what it cites. A branch that did may have become a loop's latch.
    places: dict[bytes, list[int]] = {}
    for other in reversed(loose[1]):
        places.setdefault(sketches[1][other].removesuffix(_LATCH), []).append(other)
    for one, split in loose[0].items():
        names += split.references
        if free := places.get(sketches[0][one].removesuffix(_LATCH)):
            vote(one, free.pop(), _MOVED_VOTE)
    return names


def _slot_count(lines: list[bytes]) -> int:
    return b"".join(lines).count(b"=alloca")


def _with_slots_apart(lines: Lines) -> list[bytes]:
    """Where stack slots go, so do their loads and stores, which look like any others."""
    slots = {line.split()[0] for line in lines if " = alloca " in line}
    return [
        (own + "*" * (not slots.isdisjoint(_LOCAL.findall(line)))).encode(errors="surrogatepass")
        for line, own in zip(lines, outline(lines), strict=True)
    ]


def _may_cite(line: str) -> bool:
    return "!" in line or "#" in line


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
