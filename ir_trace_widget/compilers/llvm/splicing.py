"""Putting the loop that a loop pass printed back in its function.

LLVM prints only the loop's blocks, its preheader and its exits, numbered as in the function that
the pass left. The other blocks are taken to be as they were, and are numbered to fit.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from rapidfuzz.distance import Indel, Levenshtein

from ir_trace_widget.compilers.llvm.bodies import Block, Lines, is_number, split_blocks
from ir_trace_widget.compilers.llvm.loops import LEAST_SIMILARITY, ControlFlow, Parts, loop_parts
from ir_trace_widget.compilers.llvm.numbering import Numbering, outline
from ir_trace_widget.languages.llvm.lexing import NAME, NUMBERED
from ir_trace_widget.plugin import Memo

_DEFINITION = re.compile(r"^(?:  %(?=\d+ = )|(?=\d+:))(\d{1,9})", re.MULTILINE)
# The same after a line feed, a literal that makes the search several times as quick.
_NEXT_DEFINITION = re.compile(r"\n(?:  %(?=\d+ = )|(?=\d+:))(\d{1,9})")
_VALUE = re.compile(rf"%({NAME})")
_COPY = 100_000_000
"""Added to a number, it makes one that the function does not use."""
_FINAL = "\1"
"""Before a name, it keeps that from being renumbered."""
_AWAY_FROM_HOLE = 12
"""By how many values unprinted blocks may have grown or shrunk before a hole is given up."""
_MOST_ARGUMENTS = 1000
UNKNOWN = "unknown."
"""Begins the name of a value or block whose new number no dump tells."""
_INCOMING = re.compile(r"\[ ([^][]+), %([^][ ]+) \]")
_Layout = list[tuple[str, Lines | None]]
"""Each block's label and its text, which is None for a printed one."""


class _Scanned(NamedTuple):
    defined: list[str]
    cited: frozenset[str]
    """All the numbered names in a block, its own too."""


def _scan(lines: Lines) -> _Scanned:
    text = "\n".join(lines)
    return _Scanned(_NEXT_DEFINITION.findall(f"\n{text}"), frozenset(NUMBERED.findall(f"%{text}")))


class Spliced(NamedTuple):
    function: Lines
    is_exact: bool
    """Whether the numbers leave no room for a change outside the printed blocks."""
    blocks: list[Block]
    scanned: Memo[Lines, _Scanned]


def splice_loop(flow: ControlFlow, known: Lines, printed: Lines, last: Spliced | None) -> Spliced:
    """The function keeps its own numbers for metadata. `last` is the splice that made it."""
    scanned = last.scanned if last else Memo(_scan)
    (printed,) = Numbering(flow.lines).restate([(printed, known)])
    blocks = list(flow.by_label.values())
    if known == printed:
        return Spliced(flow.lines, True, blocks, scanned)
    splice = _Splice(flow, scanned, loop_parts(known), loop_parts(printed))
    head, blocks = flow.lines[: blocks[0].start], splice.blocks()
    body = [line for block in blocks for line in (*block.lines, "")]
    function = (*head, *body[:-1], "}")
    blocks[0] = blocks[0]._replace(start=len(head))
    if not all(block.label for block in blocks[1:]):
        # A second entry block reads as the rest of the one above it.
        blocks = split_blocks(function)
    return Spliced(function, splice.is_exact, blocks, scanned)


class _Splice:
    def __init__(
        self, flow: ControlFlow, scanned: Memo[Lines, _Scanned], old: Parts, new: Parts
    ) -> None:
        self._blocks = blocks = list(flow.by_label.values())
        self._scanned, self._old, self._new = scanned, old, new
        self._printed = {block.label: block for part in new for block in part}
        self._numbers: dict[str, str] = {}
        """From the function's to the printed loop's."""
        self._targets: dict[str, int] = {}
        """The numbers that the printed blocks' branches give to other blocks."""
        self._replaced = {block.label for block in old.members}
        self._guard: Block | None = None
        firsts = (_DEFINITION.search("\n".join(block.lines)) for block in blocks)
        self._first = next((int(found[1]) for found in firsts if found), 0)
        """The numbers below it are the arguments' and the entry block's."""
        self.is_exact = True
        self._match(*([line for at in part.members for line in at.lines] for part in (old, new)))
        self._match_preheaders()
        self._match_exits()

    def _match(self, old: Sequence[str], new: Sequence[str]) -> None:
        for span in Levenshtein.opcodes(outline(old), outline(new)):
            lines = old[span.src_start : span.src_end], new[span.dest_start : span.dest_end]
            for one, other in zip(*lines, strict=False):
                own, image = _DEFINITION.match(one), _DEFINITION.match(other)
                if own and image and (one[0] == " ") == (other[0] == " "):
                    self._numbers[own[1]] = image[1]

    def _replace(self, old: Block, new: Block) -> None:
        self._replaced.add(old.label)
        self._match(old.lines, new.lines)
        self._numbers[old.label] = new.label

    def _match_preheaders(self) -> None:
        for old, new in zip(self._old.preheader, self._new.preheader, strict=False):
            predecessors = new.lines[0].partition("; preds = ")[2].split(", ") if new.label else []
            follows_it = f"%{old.label}" in predecessors or not old.label
            has_lost_code = len(new.lines) < len(old.lines)
            is_other = old.label != new.label and (
                follows_it or has_lost_code or not is_number(new.label)
            )
            if is_other and self._header_exits():
                # Rotation leaves the old one to guard the loop, with the header's test.
                self._guard, self.is_exact = old, False
            else:
                self._replace(old, new)

    def _header_exits(self) -> set[str]:
        """Of a loop that tests at its top, where that test leaves to."""
        header = self._old.members[0]
        exits = set(header.successors).difference(block.label for block in self._old.members)
        return set() if header.label in header.successors else exits

    def _match_exits(self) -> None:
        def body(block: Block) -> list[str]:
            return outline([at for at in block.lines[1:] if " = phi " not in at])

        def likeness(old: Block, new: Block) -> float:
            if not (is_number(old.label) and is_number(new.label)):
                return float(old.label == new.label)
            distance = abs(int(old.label) - int(new.label))
            return Indel.normalized_similarity(body(old), body(new)) - distance / 1e6

        olds, news = list(self._old.exits), list(self._new.exits)
        # The guard still branches there, so the loop has a new exit ahead of it.
        kept = self._header_exits() if self._guard else ()
        rivals = [old for old in olds[:64] if old.label not in kept]
        trials = [(likeness(old, new), old, new) for old in rivals for new in news[:64]]
        for score, old, new in sorted(trials, key=lambda trial: -trial[0]):
            if score > LEAST_SIMILARITY and old in olds and new in news:
                olds.remove(old)
                news.remove(new)
                self._replace(old, new)
                self._aim(old.successors, new.successors)
        # A new exit leads to the block that was the exit.
        beyond = dict.fromkeys(at for new in news for at in new.successors[:1])
        self._aim([old.label for old in olds], list(beyond))
        self.is_exact &= not olds

    def _aim(self, olds: Sequence[str], news: Sequence[str]) -> None:
        for old, new in zip(olds, news, strict=True) if len(olds) == len(news) else ():
            if is_number(new) and new not in self._printed:
                self._targets[old] = int(new)

    def blocks(self) -> list[Block]:
        taken = {
            label: [int(at) for at in _DEFINITION.findall("\n".join(block.lines))]
            for label, block in self._printed.items()
        }
        layout = self._layout(taken)
        self._renumber(layout, taken)
        if self._aim_loose_branches([label for label, text in layout if text is not None]):
            self.is_exact = False
            self._renumber(layout, taken)
        # Most blocks keep all their numbers, since LLVM takes a function's loops from the last.
        kept = {f"%{old}" for old, new in self._numbers.items() if old == new}
        kept.update(map("%{}".format, range(min(self._first, _MOST_ARGUMENTS))))
        known, images = {block.lines: block for block in self._blocks}, Memo(self._image)
        blocks = []
        for label, text in layout:
            if text is None:
                blocks.append(self._printed[label])
            elif text in known and self._scanned[text].cited <= kept:
                blocks.append(known[text])
            else:
                # With a `%` before it, a label is renumbered like a value.
                parts = NUMBERED.split("%" + "\n".join(text))
                parts[1::2] = map(images.__getitem__, parts[1::2])
                blocks += split_blocks("".join(parts)[1:].replace(_FINAL, "").split("\n"))
        return blocks

    def _renumber(self, layout: _Layout, taken: dict[str, list[int]]) -> None:
        used = {number for numbers in taken.values() for number in numbers}
        reserved, following = set(self._targets.values()), self._first
        for label, text in layout:
            if text is None:
                if numbers := taken[label]:
                    self.is_exact &= following == numbers[0]
                    following = numbers[-1] + 1
                continue
            for name in self._scanned[text].defined:
                wanted = own = self._targets.get(name, following)
                is_aimed = name in self._targets
                while wanted in used or (wanted in reserved and not (is_aimed and wanted == own)):
                    wanted += 1
                self.is_exact &= following == wanted
                following, self._numbers[name] = wanted + 1, str(wanted)
                used.add(wanted)

    def _aim_loose_branches(self, unprinted: list[str]) -> bool:
        """One that led nowhere would cut an outer loop short, and its rest would appear twice."""
        places = {old: int(self._numbers[old]) for old in unprinted if old in self._numbers}
        wanted = {at for block in self._printed.values() for at in block.successors}
        numbers = {int(at) for at in wanted - self._printed.keys() if is_number(at)}
        loose = sorted(numbers.difference(places.values()))
        free = {old: place for old, place in places.items() if place not in numbers}
        exits = {at for old in self._blocks if old.label in self._replaced for at in old.successors}
        for target in loose[: len(free)]:
            ranks = ((old not in exits, abs(place - target), old) for old, place in free.items())
            del free[nearest := min(ranks)[2]]
            self._targets = {old: at for old, at in self._targets.items() if at != target}
            self._targets[nearest] = target
        return bool(loose)

    def _image(self, name: str) -> str:
        number = name[1:]
        if number in self._numbers:
            return f"%{self._numbers[number]}"
        if not is_number(number) or int(number) < self._first:
            return name
        self.is_exact = False
        return f"%{UNKNOWN}{number}"

    def _layout(self, taken: dict[str, list[int]]) -> _Layout:
        is_numbered = all(is_number(label) for label in self._printed if label)
        replaced = self._replaced if is_numbered else self._replaced | self._printed.keys()
        texts = [None if at.label in replaced else self._outside_text(at) for at in self._blocks]
        places = self._places_by_number(texts, taken) if is_numbered else self._places_by_name()
        ahead = defaultdict(list)
        for label, place in places.items():
            ahead[place].append((label, None))
        layout: _Layout = []
        for place, (block, text) in enumerate(zip(self._blocks, texts, strict=True)):
            layout += ahead.get(place, ())
            if text is not None:
                layout.append((block.label, text))
        return layout + ahead[len(texts)]

    def _places_by_name(self) -> dict[str, int]:
        """A new block goes with the one that is printed before it."""
        places = {block.label: at for at, block in enumerate(self._blocks)}
        place = min(places[label] for label in self._replaced)
        return {label: (place := places.get(label, place)) for label in self._printed}

    def _places_by_number(
        self, texts: list[Lines | None], taken: dict[str, list[int]]
    ) -> dict[str, int]:
        """Each goes where its number fits, which is mostly where the old loop left a hole."""
        sizes = [len(self._scanned[text].defined) if text else 0 for text in texts]
        likely = {at for at, text in enumerate(texts) if text is None}
        labels = {block.label: at for at, block in enumerate(self._blocks)}
        likely.update(labels[block.label] for block in self._old.exits)
        likely.update([labels[self._guard.label] + 1] if self._guard else ())
        places: dict[str, int] = {}
        place, following = 0, self._first
        for label in sorted(self._printed, key=lambda label: int(label or -1)):
            wanted, best = int(label or self._first), (inf, place)
            for at in range(place, len(texts) + 1):
                is_likely = at in likely or (at == place and bool(places))
                best = min(best, (abs(following - wanted) + _AWAY_FROM_HOLE * (not is_likely), at))
                if following - wanted >= best[0]:
                    break
                following += sizes[at] if at < len(texts) else 0
            places[label] = place = best[1]
            following = max(taken[label], default=self._first - 1) + 1
        return places

    def _outside_text(self, block: Block) -> Lines:
        if not self._guard or block.label != self._guard.label:
            return block.lines
        header, label = self._old.members[0], self._new.preheader[0].label
        first = header.lines[1:]
        # The guard is the header's first run, in which each phi has its value from outside.
        names = {each.label: f"%{_FINAL}{label}" for each in self._old.members}
        for line in first:
            if " = phi " in line:
                values = [value for value, source in _INCOMING.findall(line) if source not in names]
                names[line.split()[0][1:]] = values[0] if values else "undef"
        copied = [at for at in first if " = phi " not in at and "#dbg_" not in at]
        for line in copied:
            if found := _VALUE.match(line, 2):
                name = found[1]
                names[name] = f"%{_COPY + int(name) if is_number(name) else UNKNOWN + name}"
        text = _VALUE.sub(lambda found: names.get(found[1], found[0]), "\n".join(copied))
        return (*block.lines[:-1], *text.split("\n"))
