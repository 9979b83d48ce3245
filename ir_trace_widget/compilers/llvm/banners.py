"""A log as a list of dumps: what each banner says, the IR below it, and any crash."""

import re
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from ir_trace_widget.compilers.llvm.bodies import Body, Shape, read_body
from ir_trace_widget.plugin import Entry, Memo, SnapshotPool, TraceError, tracked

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
    r"\*\*\* (?:(?<=^\*\*\* )|(?<=^[;#] \*\*\* ))"
    r"IR (Dump At Start|Dump Before|Dump After|Deleted After|Pass) ?(.*?) ?\*\*\*:?"
    r"(?: \((function|loop): (.*)\))?",
    re.MULTILINE,
)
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


def has_banner(entry: Entry) -> bool:
    return bool(BANNER.search(entry.log))


class DumpReader:
    def __init__(self, pool: SnapshotPool) -> None:
        self._bodies: Memo[str, Body | None] = Memo(lambda text: read_body(text, pool))
        self._function = ""

    def read(self, entry: Entry) -> list[Dump]:
        text, label = entry.log, entry.label
        # LLVM escapes all but ASCII, so a no-break space comes from a web page.
        text = text.replace("\N{NO-BREAK SPACE}", " ")
        banners = list(BANNER.finditer(text))
        dumps = []
        for index in tracked(range(len(banners)), "Reading dumps"):
            banner, is_last = banners[index], index + 1 == len(banners)
            below = text[banner.end() : None if is_last else banners[index + 1].start()]
            if not is_last:
                below = below.removesuffix("; ").removesuffix("# ")
            is_banner_cut = is_last and bool(_CUT_BANNER.fullmatch(_last_line(below)))
            crash = find_crash(below)
            body = self._bodies[below[: crash.start] if crash else below]
            if not body and banner[1] == "Dump After" and _is_marked(banner[2], below):
                raise _marked_lines_error(label, text.count("\n", 0, banner.start()) + 1)
            if not body and _NO_FUNCTION in below:
                continue
            if dump := self._dump(banner, body):
                if (is_last or crash) and _is_cut_off(dump, banner[2]):
                    dump = replace(dump, is_cut_off=True)
                dumps.append(dump)
            if crash:
                scope = self._function if crash.scope is None else crash.scope
                dumps.append(Dump("crash", crash.name, scope, error=crash.error))
            if is_banner_cut and dumps:
                dumps.append(Dump("start", is_cut_off=True))
        return dumps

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
