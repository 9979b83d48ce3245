"""Cutting a log at its banners, and telling each dump's IR from the diagnostics after it."""

import hashlib
import re
from collections import deque
from dataclasses import dataclass, replace
from typing import NamedTuple

from ir_trace_widget.languages.mlir.lexing import line_facts
from ir_trace_widget.plugin import Entry, Side, Snapshot, SnapshotPool, text_entry, tracked

_PLACE = r'(?:[^\s#!"%][^\n]{0,1000}?:\d+(?::\d+)?|loc\([^\n]*\))'
_DIAGNOSTIC = re.compile(rf"(?:{_PLACE}: (error|warning|remark|note)|(error)): ")
_CRASH_LINE = re.compile(
    r"LLVM ERROR: |UNREACHABLE executed|Stack dump|Segmentation fault|Aborted\b"
    r"|[^\s\"].{0,2000}: Assertion [`'].* failed"
)
# A C compiler's warnings, and the last words of pip, setuptools and cargo.
_OF_THE_BUILD = re.compile(
    r"\[-W[\w=#+,-]+\]$|^error: (?:[a-z]+(?:-[a-z]+)+$|[Cc]ommand '"
    r"|could not compile `|failed to run custom build command)"
)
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
            is_open = not _OF_THE_BUILD.search(line)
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
    r"// (?<![^\n]// )(?:-----//|\*\*\*) IR Dump (Before|After) ([^\n]+) (?://----- //|\*\*\*)"
    r"([^\n]*)(?:\n|\Z)"
)
_BROKEN_BANNER = re.compile(r"// (?<![^\n]// )-----// IR Dump [^\n]*\n")
_ONE_WRITER = (
    "run one compiler at a time, with --mlir-disable-threading, or give each a log of its own"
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
_TOP_LEVEL = re.compile(r"[#!][\w$.-]+ = |\{-#|#-\}|//|[\t)\]>]")
_FOREIGN_LINE = re.compile(r"\n(?=[^ \n^}])")
_ODD_LINE = re.compile(r"\n(?=[^ \n^}]| \S)")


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
    snapshot: Snapshot
    is_whole: bool
    trailer: str
    strays: tuple[int, ...] = ()
    """Where lines start that stand inside the IR and are not IR."""


class Log(NamedTuple):
    preamble: str
    """What comes before the first banner."""
    dumps: list[Dump]
    first_line: int
    warnings: tuple[str, ...]


def has_banner(log: str) -> bool:
    return bool(_BANNER.search(log))


def split_log(log: str, pool: SnapshotPool, folder: str = "") -> tuple[str, list[Dump]]:
    """What comes before the first banner, and the dumps."""
    return read_dumps(text_entry(folder or "the log", log), pool, folder)[:2]


def read_dumps(entry: Entry, pool: SnapshotPool, folder: str = "") -> Log:
    """The file is read as a stream."""
    sections = entry.sections(_BANNER)
    preamble, first_line = "", 0
    dumps: list[Dump] = []
    waiting: deque[int] = deque()
    bodies: dict[bytes, _Body] = {}
    for section in tracked(sections, "Reading dumps"):
        banner, text, line, is_last = section
        if broken := [each.end() for each in _BROKEN_BANNER.finditer(text)]:
            sections.mark_strays(section, text, broken)
        if not banner:
            preamble = text
            continue
        first_line = first_line or line
        # Most passes change nothing. Keeping the texts as keys would keep much of the log.
        key = hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=16).digest()
        if key not in bodies:
            bodies[key] = _split_body(text, pool)
        body = bodies[key]
        sections.mark_strays(section, text, body.strays)
        is_cut = bool(body.snapshot.lines) and not body.is_whole
        is_end = is_last or bool(_CRASH.search(body.trailer))
        is_glued = " IR Dump " in banner[2] + banner[3]
        has_strays = not is_cut and any(text[start] != " " for start in body.strays)
        if is_glued or has_strays or (not is_end and (is_cut or broken)):
            sections.mark_damaged(section)
        # IREE's threads print a banner and its IR apart, and other dumps come between them.
        while waiting and _STARTS_WITH_IR.match(body.trailer):
            late, index = _split_body(body.trailer, pool), waiting.popleft()
            dumps[index] = replace(dumps[index], snapshot=late.snapshot, is_whole=late.is_whole)
            body = body._replace(trailer=late.trailer)
        if not text:
            waiting.append(len(dumps))
        dumps.append(_dump(banner, body, folder))
    return Log(preamble, dumps, first_line, sections.verdict(_ONE_WRITER))


def _dump(banner: re.Match[str], body: _Body, folder: str) -> Dump:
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
        body.snapshot,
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


def _split_body(body: str, pool: SnapshotPool) -> _Body:
    operation = _OPERATION.search(body)
    alias = _FIRST_ALIAS.search(body, 0, operation.start() if operation else len(body))
    first = alias or operation
    if not first:
        return _Body(pool.from_text("", "mlir"), is_whole=False, trailer=body)
    stop, is_whole = _operation_end(body, operation.start()) if operation else (len(body), False)
    kept, others, strays, position = [], [body[: first.start()]], [], first.start()
    for line in _ODD_LINE.finditer(body, position, stop):
        # Other processes write in the middle of a dump.
        if other := INTERRUPTION.match(body, line.end(), stop):
            kept.append(body[position : other.start()])
            others.append(other[0])
            position = other.end()
        elif line.end() != (operation or first).start() and not _TOP_LEVEL.match(body, line.end()):
            strays.append(line.end())
    snapshot = pool.from_text("".join((*kept, body[position:stop])), "mlir")
    return _Body(snapshot, is_whole, "".join((*others, body[stop:])), tuple(strays))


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
