"""Cutting a log at its banners, and telling each dump's IR from the diagnostics after it."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ir_trace_widget.languages.mlir.lexing import line_facts
from ir_trace_widget.plugin import Side, Snapshot, SnapshotPool

_PLACE = r'(?:[^\s#!"%][^\n]{0,1000}?:\d+(?::\d+)?|loc\([^\n]*\))'
_DIAGNOSTIC = re.compile(rf"(?:{_PLACE}: (error|warning|remark|note)|(error)): ")
_CRASH_LINE = re.compile(
    r"LLVM ERROR: |UNREACHABLE executed|Stack dump|Segmentation fault|Aborted\b"
    r"|[^\s\"].{0,2000}: Assertion [`'].* failed"
)
_C_COMPILER_WARNING = re.compile(r"\[-W[\w=#+,-]+\]$")
_CARET = re.compile(r"\s*\^~*\s*")
_QUOTED_IR = re.compile(r'[ \t%^}]|"\w+\.|\d+\.\t')
_MAX_LINES = 60

INTERRUPTION = re.compile(
    r"(?:\[ *\d+(?:[,\d]* ?/ ?[\d,]+|%)\] |(?:g?make(?:\[\d+\])?|ninja|INFO|WARNING|FAILED): "
    rf"|-- [A-Z]|{_DIAGNOSTIC.pattern})[^\n]*\n?"
)
"""A line that cannot be IR."""


class Diagnostic(NamedTuple):
    is_error: bool
    text: str
    """With its source line and its notes."""

    @property
    def headline(self) -> str:
        return self.text.partition("\n")[0]


def find_diagnostics(text: str) -> list[Diagnostic]:
    if not text.strip():
        return []
    lines = text.split("\n")
    blocks: list[tuple[bool, list[str]]] = []
    is_open = False
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        found = _DIAGNOSTIC.match(line) if not line.startswith(" ") else None
        if found and found[1] != "note":
            is_open = not _C_COMPILER_WARNING.search(line)
            if is_open:
                blocks.append(("error" in (found[1], found[2]), []))
        elif _CRASH_LINE.match(line):
            is_open = True
            blocks.append((True, []))
        elif not (found or _QUOTED_IR.match(line) or _CARET.fullmatch(following)):
            is_open = False
        if is_open:
            blocks[-1][1].append(line)
    return [Diagnostic(is_error, _shortened(block)) for is_error, block in blocks]


def _shortened(lines: list[str]) -> str:
    """A note may quote a whole module, which the step shows anyway."""
    if len(lines) > _MAX_LINES:
        lines = [*lines[:_MAX_LINES], f"({len(lines) - _MAX_LINES} more lines are in the log)"]
    return "\n".join(lines)


_OPENINGS = ("// -----// IR Dump ", "// *** IR Dump ")
_BANNER = re.compile(
    r"// (?:-----//|\*\*\*) IR Dump (Before|After) ([^\n]+) (?://----- //|\*\*\*)([^\n]*)(?:\n|\Z)"
)
_ANCHOR = re.compile(r" \('([\w.$]+)' operation(?:: @(.*))?\)")
# The pass's name on the command line follows: ` (cse)`, or of late `: cse{options}`.
_TITLE = re.compile(r"(?<=.)(?: \([\w.-]*\)$|: )")
_NAMESPACE = re.compile(r"(?:\w+|\(anonymous namespace\)|\{anonymous\}|`anonymous.namespace')::")
_CRASH = re.compile(r"Stack dump|PLEASE submit|Assertion|LLVM ERROR|Segmentation|Aborted|Killed")
_ALIASES = r"(?:[#!][\w$.-]+ = [^\n]*\n\n?)*"
_FIRST_ALIAS = re.compile(r"^[#!][\w$.-]+ = ", re.MULTILINE)
_OPERATION = re.compile(
    r'^(?:"\w+\.[\w.$]+"\(|(?:module|func|[a-z_]\w*(?:\.[\w$]+)+)(?=[ (<]).*(?:[{(,]$|@))',
    re.MULTILINE,
)
_STARTS_WITH_IR = re.compile(rf"\n*{_ALIASES}{_OPERATION.pattern}", re.MULTILINE)
_CLOSER = re.compile(r"\n\}(?![^\n]*\{\n)[^\n]*")
_TAIL = re.compile(rf"\n{_ALIASES}(?:\n?\{{-#\n(?:(?: [^\n]*)?\n)*#-\}}\n?)?")
_CUT_TAIL = re.compile(r"[#!][^\n]*\Z|\n?\{(?:-|\Z)")
_FOREIGN_LINE = re.compile(r"\n(?=[^ \n^}])")


@dataclass(frozen=True, eq=False)
class Dump:
    side: Side
    name: str
    has_failed: bool
    anchor: tuple[str, str] | None
    """Under module scope, the opcode and the symbol of the operation that the pass ran on."""
    snapshot: Snapshot
    is_whole: bool
    trailer: str
    """What else was printed up to the next banner."""
    folder: str = ""
    """In a tree dump, the folder of the enclosing operation."""


class _Body(NamedTuple):
    text: str
    is_whole: bool
    trailer: str


_NOTHING = _Body("", is_whole=False, trailer="")


def has_banner(log: str) -> bool:
    return next(_banners(log), None) is not None


def split_log(log: str, pool: SnapshotPool, folder: str = "") -> tuple[str, list[Dump]]:
    """What comes before the first banner, and the dumps."""
    banners = list(_banners(log))
    starts = [*(banner.start() for banner in banners), len(log)]
    bodies: list[_Body] = []
    waiting: deque[int] = deque()
    for banner, stop in zip(banners, starts[1:], strict=True):
        body = _split_body(log[banner.end() : stop])
        # IREE's threads print a banner and its IR apart, and other dumps come between them.
        while waiting and _STARTS_WITH_IR.match(body.trailer):
            late = _split_body(body.trailer)
            bodies[waiting.popleft()] = late._replace(trailer="")
            body = body._replace(trailer=late.trailer)
        if body == _NOTHING:
            waiting.append(len(bodies))
        bodies.append(body)
    dumps = [_dump(*pair, pool, folder) for pair in zip(banners, bodies, strict=True)]
    return log[: starts[0]], dumps


def _dump(banner: re.Match[str], body: _Body, pool: SnapshotPool, folder: str) -> Dump:
    # Old banners name the operation after their closing stars.
    title, opening, rest = (banner[2] + banner[3].rstrip()).rpartition(" ('")
    anchor = _ANCHOR.fullmatch(opening + rest)
    title = title if anchor else banner[2]
    name, failed = _TITLE.split(title, maxsplit=1)[0], " Failed"
    return Dump(
        "before" if banner[1] == "Before" else "after",
        without_namespaces(name.removesuffix(failed)),
        name.endswith(failed),
        (anchor[1], anchor[2] or "") if anchor else None,
        pool.from_text(body.text, "mlir"),
        body.is_whole,
        body.trailer,
        folder,
    )


def ends_in_banner(trailer: str) -> bool:
    """Whether the log stops in the middle of a banner."""
    last = trailer.rstrip("\n").rpartition("\n")[2]
    return bool(last) and any(last.startswith(each) or each.startswith(last) for each in _OPENINGS)


def ends_abruptly(last: Dump) -> bool:
    """Whether the log that ends with this dump is cut off, or the compiler gave up."""
    return (
        not last.is_whole
        or ends_in_banner(last.trailer)
        or bool(_CRASH.search(last.trailer))
        or (last.side == "before" and any(each.is_error for each in find_diagnostics(last.trailer)))
    )


def without_namespaces(name: str) -> str:
    return _NAMESPACE.sub("", name)


def _banners(log: str) -> Iterator[re.Match[str]]:
    # Not anchored at a line's start, where a build tool may have left its progress.
    position = 0
    while (found := log.find(" IR Dump ", position)) >= 0:
        start = log.rfind("// ", max(found - 10, 0), found)
        if banner := _BANNER.match(log, max(start, 0)):
            yield banner
        position = log.find("\n", found) + 1 or len(log)


def _split_body(body: str) -> _Body:
    operation = _OPERATION.search(body)
    alias = _FIRST_ALIAS.search(body, 0, operation.start() if operation else len(body))
    first = alias or operation
    if not first:
        return _NOTHING._replace(trailer=body)
    stop, is_whole = _operation_end(body, operation.start()) if operation else (len(body), False)
    text, strays = _without_interruptions(body[first.start() : stop])
    return _Body(text, is_whole, body[: first.start()] + strays + body[stop:])


def _operation_end(body: str, start: int) -> tuple[int, bool]:
    end = body.find("\n", start)
    if end >= 0 and line_facts(body[start:end]).opened:
        closer = _CLOSER.search(body, end)
        if not closer:
            # Whatever stopped the compiler may have had the last word.
            foreign = _FOREIGN_LINE.search(body, max(body.rfind("\n  %"), end))
            return foreign.end() if foreign else len(body), False
        end = closer.end()
        if end == len(body):
            return end, closer[0] == "\n}" or closer[0].endswith("-> ()")
    tail = _TAIL.match(body, end) if end >= 0 else None
    if not tail:
        return len(body), False
    stop = tail.end() - tail[0].endswith("\n\n")
    return stop, not _CUT_TAIL.match(body, stop)


def _without_interruptions(text: str) -> tuple[str, str]:
    """Take out the lines that other processes wrote in the middle of a dump."""
    kept, strays, position = [], [], 0
    for line in _FOREIGN_LINE.finditer(text):
        if stray := INTERRUPTION.match(text, line.end()):
            kept.append(text[position : stray.start()])
            strays.append(stray[0])
            position = stray.end()
    return "".join((*kept, text[position:])), "".join(strays)
