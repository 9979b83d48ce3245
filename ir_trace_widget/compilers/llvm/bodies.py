"""The IR below a banner, less whatever else was written to the same stream, and its blocks."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import compress, count, repeat
from operator import gt
from typing import NamedTuple

from ir_trace_widget.languages.llvm.lexing import (
    ATTRIBUTES_COMMENT,
    EXITS,
    LABEL,
    LOOP,
    NAME,
    PREHEADER,
    find_functions,
    symbols,
)
from ir_trace_widget.languages.llvm.references import defined_number, split_references
from ir_trace_widget.languages.machine.scanner import CLOSER, OPENER
from ir_trace_widget.languages.machine.syntax import find_machine_functions
from ir_trace_widget.plugin import Snapshot, SnapshotPool, split_lines

_TERMINATOR = re.compile(
    rf"  (?:%{NAME} = )?(?:br|ret|switch|indirectbr|invoke|callbr|resume|unreachable"
    r"|catchswitch|catchret|cleanupret)\b"
)
_REST_OF_TERMINATOR = re.compile(r"    i\d+ .*, label |  \]| {10}to label ")
_TARGET = re.compile(rf"label %({NAME})")


class Block(NamedTuple):
    label: str
    """Empty for an entry block that has none."""
    start: int
    lines: tuple[str, ...]
    successors: tuple[str, ...]
    is_terminated: bool


def split_blocks(lines: Sequence[str]) -> list[Block]:
    """Of a function or of a printed loop. What follows a terminator is left out."""
    indented = list(map(str.startswith, lines, repeat("  ")))
    unindented = compress(count(), map(gt, map(bool, lines), indented))
    starts = [(at, label[1]) for at in unindented if (label := LABEL.fullmatch(lines[at]))]
    if True in indented[: starts[0][0] if starts else None]:
        starts.insert(0, (indented.index(True), ""))
    limits = [start for start, _ in starts[1:]] + [len(lines)]
    return [
        _block(label, start, tuple(lines[start:limit]))
        for (start, label), limit in zip(starts, limits, strict=False)
    ]


def _block(label: str, start: int, lines: tuple[str, ...]) -> Block:
    # A blank line mostly follows the terminator.
    last = len(lines) - 2
    if last < 0 or lines[-1] or not _TERMINATOR.match(lines[last]):
        last = next(compress(count(), map(_TERMINATOR.match, lines)), -1)
    if last < 0:
        return Block(label, start, lines, (), is_terminated=False)
    stop = last + 1
    while stop < len(lines) and lines[stop] and _REST_OF_TERMINATOR.match(lines[stop]):
        stop += 1
    targets = _TARGET.findall("\n".join(lines[last:stop]))
    return Block(label, start, lines[:stop], tuple(targets), True)


def loop_blocks(lines: Sequence[str]) -> list[Block]:
    """Of a printed loop, the blocks that are neither its preheader nor an exit."""
    start = lines.index(LOOP) if LOOP in lines else 0
    return split_blocks(lines[start : lines.index(EXITS) if EXITS in lines else None])


def is_number(label: str) -> bool:
    return label.isdecimal() and len(label) < 10


Lines = tuple[str, ...]
MODULE_ID = "; ModuleID = "
_FIRST_LINE = re.compile(
    rf"^(?:{MODULE_ID}(?='.*')|{ATTRIBUTES_COMMENT}|define .*@|{OPENER}|{PREHEADER}"
    rf"|(?!-){NAME}: +; preds = )",
    re.MULTILINE,
)
# Each finds the next line that is not what it lists, so that Python sees few of a dump's lines.
_LEAVES_FUNCTION = re.compile(rf"\n(?![ \t\n]|(?:{NAME}|<badref>):(?: +;|\n)|;(?! ModuleID = ))")
_LEAVES_FUNCTIONS = re.compile(rf"\n(?!\n|{ATTRIBUTES_COMMENT})")
_LEAVES_MODULE = re.compile(
    rf"\n(?![%@$!^]{NAME} =|\n|; (?!ModuleID = )|source_filename = |target \w+ = |module asm "
    r"|attributes #|declare |uselistorder)"
)
_LEAVES_LOOP = re.compile(rf"\n(?![ \t\n]|{NAME}:[ \t]*(?:;|\n)|(?:{PREHEADER}|{LOOP}|{EXITS})\n)")
_MORE_BLOCKS = re.compile(r"\n  br (?:label|i1) ")
_PADDING = re.compile(r"\n(?<=[ \t]\n)")


class Shape(Enum):
    MODULE = auto()
    FUNCTIONS = auto()
    LOOP = auto()
    MACHINE = auto()


@dataclass(frozen=True, eq=False)
class Body:
    shape: Shape
    snapshot: Snapshot

    @cached_property
    def functions(self) -> dict[str, Lines]:
        lines = self.snapshot.lines
        # Nearly every dump is one function, which needs no look at each of its lines.
        if self.shape is Shape.FUNCTIONS and "}" in lines[-1:] and "}" not in lines[:-1]:
            for name, start, _ in find_functions(lines[:2]):
                return {name: lines[start:]}
        find = find_machine_functions if self.shape is Shape.MACHINE else find_functions
        return {name: lines[start:stop] for name, start, stop in find(lines)}

    @property
    def module_id(self) -> str:
        first = self.snapshot.lines[0] if self.snapshot.lines else ""
        return first.removeprefix(MODULE_ID).strip("'") if first.startswith(MODULE_ID) else ""

    def is_cut_off(self) -> bool:
        """Judged by structure, since a whole log may well lack its last line feed."""
        lines = self.snapshot.lines
        if self.shape is Shape.MACHINE:
            return not lines[-1].startswith(CLOSER)
        if self.shape is Shape.LOOP:
            blocks = split_blocks(lines)
            targets = {label for block in loop_blocks(lines) for label in block.successors}
            is_closed = targets <= {block.label for block in blocks}
            return not (targets and is_closed and blocks[-1].is_terminated)
        if any(own[-1] != "}" for own in self.functions.values()):
            return True
        if self.shape is Shape.FUNCTIONS:
            return lines[-1] != "}"
        return _lacks_definitions(lines)


def _lacks_definitions(lines: Lines) -> bool:
    last = lines[-1]
    if last.count('"') % 2 or last.endswith(("=", ",")):
        return True
    if last.startswith(ATTRIBUTES_COMMENT) or (defined_number(last) and last[-1] not in ")}"):
        return True
    numbers = {name for line in lines for name in split_references(line).references}
    heads = [line for line in lines if line.startswith(("@", "define ", "declare "))]
    known = {name for line in heads for name in symbols(line)[:1]}
    code = [line for line in lines if not line.startswith(";")]
    return not numbers <= set(map(defined_number, lines)) or not mentioned(code) <= known


def mentioned(lines: Iterable[str]) -> set[str]:
    return set(symbols("\n".join([line for line in lines if "@" in line])))


class Printed(NamedTuple):
    """What stands below a banner."""

    body: Body | None
    is_broken: bool = False
    """Whether a function in it lacks its end, or holds lines that are not IR."""
    text: str = ""
    strays: Sequence[int] = ()
    """Where in `text` such lines start, and those between the other parts of a module."""


def read_body(text: str, pool: SnapshotPool) -> Printed:
    first = _FIRST_LINE.search(text)
    if not first:
        return Printed(None)
    text = text[first.start() :]
    if not text.endswith("\n") or _PADDING.search(text):
        # Text that was copied from a terminal is padded with spaces.
        text = "\n".join((*map(str.rstrip, split_lines(text)), ""))
    if first[0] == OPENER:
        lines = split_lines(text)
        stop = max((piece.stop for piece in find_machine_functions(lines)), default=1)
        body = Body(Shape.MACHINE, pool.from_lines(lines[:stop], "machine"))
        return Printed(body, body.is_cut_off())
    if first[0] == MODULE_ID:
        shape = Shape.MODULE
        kept, is_broken, strays = _top_level(text, _LEAVES_MODULE)
    elif first[0].startswith(("define ", ATTRIBUTES_COMMENT)):
        shape = Shape.FUNCTIONS
        kept, is_broken, strays = _top_level(text, _LEAVES_FUNCTIONS)
    else:
        shape = Shape.LOOP
        kept, is_broken, strays = _loop(text)
    while not kept[-1]:
        kept.pop()
    return Printed(Body(shape, pool.from_lines(kept, "llvm")), is_broken, text, strays)


def _top_level(text: str, leaves: re.Pattern[str]) -> tuple[list[str], bool, list[int]]:
    parts, strays, dropped = [], [], []
    start, at, stop = 0, 0, len(text)
    is_inside, is_broken = text.startswith("define "), False
    while found := (_LEAVES_FUNCTION if is_inside else leaves).search(text, at):
        if (at := found.end()) == len(text):
            break
        if is_inside and text.startswith("}\n", at):
            is_inside = False
        elif text.startswith(MODULE_ID, at):
            stop = at  # The compiler's own output, sent to the same stream.
            break
        elif is_inside:
            is_broken = True
            strays.append(at)
        elif text.startswith("define ", at):
            is_inside = True
        else:
            parts.append(text[start:at])
            start = text.index("\n", at) + 1
            dropped.append(at)
    parts.append(text[start:stop])
    # What follows the IR is the build's own business.
    if parts[-1].strip():
        strays += dropped
    return "".join(parts).split("\n"), is_broken or is_inside, strays


def _loop(text: str) -> tuple[list[str], bool, list[int]]:
    """A loop has no closing line, so it ends with the last terminator."""
    found = _LEAVES_LOOP.search(text)
    stop = found.end() if found else len(text)
    lines = text[:stop].split("\n")
    is_broken = not text.startswith(MODULE_ID, stop) and bool(_MORE_BLOCKS.search(text, stop))
    labels = (at for at in reversed(range(len(lines))) if LABEL.fullmatch(lines[at]))
    start = next(labels, 0)
    blocks = split_blocks(lines[start:])
    if blocks and blocks[-1].is_terminated:
        del lines[start + blocks[-1].start + len(blocks[-1].lines) :]
    return lines, is_broken, [stop] * is_broken
