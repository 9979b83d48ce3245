"""A log as a list of dumps: what each banner says, the IR below it, and any crash."""

import hashlib
import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from ir_trace_widget.compilers.llvm.bodies import Body, Printed, Shape, read_body
from ir_trace_widget.compilers.llvm.remarks import find_remarks, said_during
from ir_trace_widget.plugin import Entry, Remark, SnapshotPool, TraceError, tracked

_SIGNS = ("Stack dump:", "LLVM ERROR: ")
_START = re.compile(
    r"^(?:Stack dump:|LLVM ERROR: |UNREACHABLE executed|fatal error: error in backend: "
    r"|\S+: .*: Assertion .* failed|Assertion failed: )",
    re.MULTILINE,
)
_STACK_ENTRY = re.compile(r"\d+\.\s+(?!Program arguments)\S")
_RUNNING = re.compile(
    r"""Running pass ["'](.*?)["'](?: on (?:function (?:"(.*)"|'@"?(.*?)"?')$|(module)))?""",
    re.MULTILINE,
)
_PIPELINE = re.compile(r"[\w<>;=-]+\(")
_UNNAMED = "(crash)"


class Crash(NamedTuple):
    start: int
    name: str
    scope: str | None
    """None where the message does not say."""
    error: str


def find_crash(text: str) -> Crash | None:
    first = _START.search(text) if any(sign in text for sign in _SIGNS) else None
    if not first:
        return None
    lines = text[first.start() :].split("\n")
    error = "\n".join(line for line in lines if _START.match(line) or _STACK_ENTRY.match(line))
    running = _RUNNING.findall(error)
    if not running:
        return Crash(first.start(), _UNNAMED, None, error)
    name, function, legacy_function, module = running[-1]
    if _PIPELINE.match(name):
        name = _UNNAMED
    return Crash(first.start(), name, "" if module else function or legacy_function or None, error)


Event = Literal["start", "before", "after", "unchanged", "filtered", "lost", "crash"]
"""`lost` is a pass that destroyed what it ran on, which left nothing to print."""

# It starts with a literal, which makes the search many times quicker than one from `^`.
BANNER = re.compile(
    r"\*\*\* (?:(?<=^\*\*\* )|(?<=^[;#] \*\*\* ))(?:IR |Dump of (?:Module )?IR )"
    r"(Dump At Start|Dump Before|Dump After|Deleted After|Pass|Before Last Pass) ?(.*?) ?\*\*\*:?"
    r"(?: \((function|loop): (.*)\))?",
    re.MULTILINE,
)
_ON_CRASH = "Before Last Pass"
_ON_CRASH_OUTCOME = re.compile(r" (?:Started|Filtered Out)$")
_BROKEN_BANNER = re.compile(r"\*\*\* IR (?:Dump|Pass) (?<![\"\w] \*\*\* IR .....)[^\n\"]*\n")
_EXPORTED = re.compile(r"define (?!internal|private|linkonce|available_externally)")
_ONE_WRITER = (
    "compile one file at a time (make -j1; for rustc, -C codegen-units=1), or give each compiler "
    "a log of its own"
)
_MOST_RETURNS = 2
_OUTCOME = re.compile(r" (omitted because no change|filtered out|ignored|\(?invalidated\)?)$")
_LEGACY_NAME = re.compile(r".* \([a-z][\w.-]*\)")
_LOOP = re.compile(r"loop %.*? in function (.*)|Loop at depth \d+ containing: .*")
_PASS_NUMBER = re.compile(r"^\d+-(?=[A-Z])")
_PASS_MANAGER = re.compile(r"PassManager<|PassAdaptor|DevirtSCCRepeatedPass")
_MARKED_LINE = re.compile(r"^[-+](?:  +[%$a-zA-Z#]|[\w.]+:|# Machine code)", re.MULTILINE)
_CUT_BANNER = re.compile(r"(?:[;#] )?\*\*\* I(?:R(?: .*)?)?\s*")
_NO_FUNCTION = "Printing <null> Function"
_EVENTS: dict[str, Event] = {
    "Dump At Start": "start",
    "Dump Before": "before",
    "Dump After": "after",
    "Deleted After": "lost",
    "Pass": "lost",
    "omitted because no change": "unchanged",
    "filtered out": "filtered",
}


@dataclass(frozen=True)
class Dump:
    event: Event
    name: str = ""
    scope: str = ""
    body: Body | None = None
    component: tuple[str, ...] = ()
    """The functions that a call-graph pass ran on."""
    is_legacy: bool = False
    """Whether the legacy pass manager ran it, as it does all of code generation."""
    is_cut_off: bool = False
    error: str = ""
    number: int = 0
    remarks: tuple[Remark, ...] = ()


def has_banner(entry: Entry) -> bool:
    return bool(BANNER.search(entry.head))


class DumpReader:
    """Reads a log, or the files of one folder."""

    def __init__(self, pool: SnapshotPool) -> None:
        self.warnings: list[str] = []
        """What is wrong with the logs as a whole."""
        self._pool = pool
        self._bodies: dict[bytes, tuple[Printed, Crash | None]] = {}
        self._function = ""

    def read(self, entry: Entry) -> list[Dump]:
        dumps: list[Dump] = []
        sections, modules = entry.sections(BANNER), _Modules()
        marked_line, crash = 0, None
        said: list[tuple[Remark, str]] = []
        for section in tracked(sections, "Reading dumps"):
            banner, below, line, is_last = section
            broken = [each.end() for each in _BROKEN_BANNER.finditer(below)]
            sections.mark_strays(section, below, broken)
            if not banner:
                crash = find_crash(below)
                said += find_remarks(below)
                continue
            earlier_crash = crash
            printed, crash = self._read_below(below)
            body, is_end = printed.body, is_last or bool(crash)
            # Below a broken banner lies another dump, all of which looks astray.
            sections.mark_strays(section, printed.text, () if broken else printed.strays)
            if banner[1] == _ON_CRASH:
                _add_last_pass(dumps, banner[2], body, earlier_crash or crash)
                continue
            is_glued = banner[0].endswith(("; ***", "# ***")) or below.startswith(" IR ")
            if is_glued or (not is_end and (printed.is_broken or broken)):
                sections.mark_damaged(section)
            if not body and banner[1] == "Dump After" and _is_marked(banner[2], below):
                marked_line = marked_line or line
            if not body and _NO_FUNCTION in below:
                continue
            if dump := self._dump(banner, body):
                if is_end and (_is_cut_off(dump, banner[2]) or _lost_functions(dump, dumps)):
                    dump = replace(dump, is_cut_off=True)
                elif (is_end and printed.is_broken) or modules.is_out_of_place(dump):
                    sections.mark_damaged(section)
                dumps.append(dump)
                said = _credit(dumps, said)
            if remarks := find_remarks(below):
                is_running = dumps and dumps[-1].event == "before"
                said = _credit(dumps, said + remarks) if is_running else said + remarks
            if crash:
                scope = self._function if crash.scope is None else crash.scope
                dumps.append(Dump("crash", crash.name, scope, error=crash.error))
            if is_last and dumps and _CUT_BANNER.fullmatch(_last_line(below)):
                dumps.append(Dump("start", is_cut_off=True))
        _credit(dumps, said)
        warnings = sections.verdict(_ONE_WRITER)
        if marked_line and not warnings:
            raise _marked_lines_error(entry.label, marked_line)
        self.warnings += warnings
        return dumps

    def _read_below(self, text: str) -> tuple[Printed, Crash | None]:
        # Most passes change nothing. Keeping the texts as keys would keep much of the log.
        key = hashlib.sha1(text.encode(errors="surrogatepass"), usedforsecurity=False).digest()
        if key in self._bodies:
            return self._bodies[key]
        crash = find_crash(text)
        printed = read_body(text[: crash.start] if crash else text, self._pool)
        self._bodies[key] = Printed(printed.body, printed.is_broken), crash
        return printed, crash

    def _dump(self, banner: re.Match[str], body: Body | None) -> Dump | None:
        outcome = _OUTCOME.search(banner[2])
        title = banner[2][: outcome.start()] if outcome else banner[2]
        event = _EVENTS.get(outcome[1] if outcome else "", _EVENTS[banner[1]])
        if (outcome and outcome[1] == "ignored") or _PASS_MANAGER.search(title):
            return None
        name, _, target = title.partition(" on ")
        if " " in name.partition("<")[0] and _LEGACY_NAME.fullmatch(title):
            name, target = title, ""  # The word belongs to the pass's description.
        if event not in ("start", "before", "after"):
            body = None
        loop = _LOOP.fullmatch(target)
        is_loop = bool(loop or banner[3] == "loop" or (body and body.shape is Shape.LOOP))
        is_call_graph = target.startswith("(") and target.endswith(")")
        component = tuple(target[1:-1].split(", ")) if is_call_graph else ()
        if target == "[module]" or len(component) > 1:
            scope = ""
        elif body and body.shape in (Shape.FUNCTIONS, Shape.MACHINE):
            scope = next(iter(body.functions)) if len(body.functions) == 1 else ""
        elif is_loop or banner[1] == "Pass":
            # Old versions do not name a loop's function, but the pass before ran on it.
            scope = (loop and loop[1]) or self._function
        else:
            scope = component[0] if component else target or banner[4] or ""
        self._function = scope
        is_legacy = not target or " " in name.partition("<")[0]
        return Dump(
            "lost" if event == "after" and outcome and not body else event,
            _PASS_NUMBER.sub("", name) or "(unnamed pass)",
            scope,
            body,
            component,
            is_legacy and event in ("before", "after", "unchanged"),
        )


def _credit(dumps: list[Dump], said: list[tuple[Remark, str]]) -> list[tuple[Remark, str]]:
    """Give remarks to the latest dump if that is of a pass. Returns those that still wait."""
    if not said or not dumps or dumps[-1].event in ("start", "filtered"):
        return said
    last = dumps[-1]
    dumps[-1] = replace(last, remarks=(*last.remarks, *said_during(last.name, said)))
    return []


class _Modules:
    """Notices compilations that take turns, even where each of their dumps is whole."""

    def __init__(self) -> None:
        self._current = ""
        self._latest: Body | None = None
        self._first: dict[str, Dump] = {}
        self._returns: Counter[str] = Counter()
        self._left_behind: set[str] = set()

    def is_out_of_place(self, dump: Dump) -> bool:
        name = dump.body.module_id if dump.body else ""
        if not name:
            is_known = dump.scope in self._left_behind
            return bool(is_known and self._latest and dump.scope not in self._latest.functions)
        is_switch = name != self._current
        if is_switch and self._current and (start := self._first[self._current].body):
            # Not its later functions: passes may make some of the same names in the next module.
            self._left_behind.update(start.functions)
        self._current, self._latest = name, dump.body
        if self._first.setdefault(name, dump).name == dump.name or dump.event == "start":
            self._returns[name] = 0
        else:
            # Link-time optimisation and code generation each come back to a module once.
            self._returns[name] += is_switch
        return is_switch and self._returns[name] > _MOST_RETURNS


def _add_last_pass(dumps: list[Dump], title: str, body: Body | None, crash: Crash | None) -> None:
    """-print-on-crash prints the input of the pass that crashed, after the stack."""
    name = _ON_CRASH_OUTCOME.sub("", title)
    is_one_function = body and body.shape is not Shape.MODULE and len(body.functions) == 1
    scope = next(iter(body.functions)) if body and is_one_function else ""
    scope = (crash and crash.scope) or scope
    if dumps and dumps[-1].event == "crash":
        dumps.pop()
    if not dumps or (dumps[-1].event, dumps[-1].name) != ("before", name):
        dumps.append(Dump("before", name, scope, body))
    dumps.append(Dump("crash", name, scope, error=crash.error if crash else "LLVM crashed."))


def _lost_functions(dump: Dump, earlier: list[Dump]) -> bool:
    """A module that is cut above its first function is well formed, but no pass drops exports."""
    if not dump.body or dump.body.shape is not Shape.MODULE or dump.body.functions:
        return False
    bodies = (each.body for each in reversed(earlier) if each.body)
    last = next((body for body in bodies if body.shape is Shape.MODULE), None)
    if dump.event == "start" or not last or last.module_id != dump.body.module_id:
        return False
    return any(map(_EXPORTED.match, last.snapshot.lines))


def _last_line(text: str) -> str:
    return text[text.rfind("\n", 0, len(text) - 1) + 1 :]


def _is_cut_off(dump: Dump, title: str) -> bool:
    if dump.body:
        return dump.body.is_cut_off()
    return dump.event in ("start", "before", "after") and not _OUTCOME.search(title)


def _is_marked(title: str, below: str) -> bool:
    return not _OUTCOME.search(title) and bool(_MARKED_LINE.search(below))


def _marked_lines_error(label: str, line: int) -> TraceError:
    return TraceError(
        f"{label}:{line}: -print-changed=diff and cdiff leave out signatures and globals, so the "
        "IR cannot be rebuilt from this log; compile again with plain -print-changed"
    )
