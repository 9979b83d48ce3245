"""Optimisation remarks in a log, and the pass that each came from."""

import re
from collections.abc import Iterable, Sequence

from ir_trace_widget.plugin import Remark, RemarkKind

# clang's form, with the line that it quotes, and then that of opt and llc.
_REMARK = re.compile(
    r"^(?:(?P<place>\S[^\n]{0,1000}?:\d{1,9}:\d{1,9}): )?remark: (?P<text>.*"
    # It may run on to clang's tag. Without one, only the vectoriser's second line is known.
    r"(?:(?<!\])(?:\n(?!.*remark: ).*){1,60}?\[-Rpass[\w=-]*\]$|\n[A-Z][a-z ]+ dependence\b.*)?)"
    r"(?:\n(?: +\S.*\n)*? *(?P<line>\d+) \| (?P<quote>.*)(?=\n +\|))?",
    re.MULTILINE,
)
_PLACE = re.compile(r"(.*?):(\d{1,9}):(\d{1,9})(?:: |$)")
_TAG = re.compile(r" ?\[-Rpass(-missed|-analysis)?(?:=([\w-]+))?\]$")
_OPEN_END = re.compile(r"(?<=\w)(?=\n(?! ?\[-R))")
_BREAK = re.compile(r" ?\n\s*")
_KINDS: dict[str | None, RemarkKind] = {None: "done", "-missed": "missed", "-analysis": "note"}
_SKIPPED = "explicitly disabled"
"""No refusal follows this note, so the next one is another loop's."""
_OTHER_NAMES = {"regalloc": "register-allocator", "sdagisel": "isel", "transform-warning": "warn"}


def find_remarks(text: str) -> list[tuple[Remark, str]]:
    """Each with the short name of its pass, if it gives one."""
    found: list[tuple[Remark, str]] = []
    start = text.find("remark: ")
    for each in _REMARK.finditer(text, text.rfind("\n", 0, start) + 1) if start >= 0 else ():
        place, message = _PLACE.match(each["place"] or each["text"]), each["text"].rstrip()
        message = _BREAK.sub(" ", _OPEN_END.sub(".", message))
        message = message[place.end() :] if place and not each["place"] else message
        tag = _TAG.search(message)
        remark = Remark(_KINDS[tag[1]] if tag else "note", _TAG.sub("", message))
        if place and int(place[2]):
            quote = each["quote"] if each["line"] == place[2] else ""
            remark = Remark(*remark[:2], place[1], int(place[2]), int(place[3]), quote)
        if remark.kind == "missed":
            remark = _explained(remark, (earlier for earlier, _ in reversed(found)))
        found.append((remark, (tag and tag[2]) or ""))
    return found


def _explained(refusal: Remark, earlier: Iterable[Remark]) -> Remark:
    """`loop not vectorized` follows its reasons, each as `loop not vectorized: WHY`."""
    lead = refusal.text.partition(" (")[0] + ":"
    for each in earlier:
        if each.kind != "note" or not each.text.startswith(lead) or _SKIPPED in each.text:
            break
        if (explained := refusal.explained_by(each)) != refusal:
            return explained
    return refusal


def said_during(name: str, remarks: Sequence[tuple[Remark, str]]) -> tuple[Remark, ...]:
    """A log may leave passes out, so a remark that names another pass says so."""
    return tuple(
        remark
        if _is_called(name, author)
        else remark._replace(text=f"{remark.text} (from the pass {author})")
        for remark, author in remarks
    )


def _is_called(name: str, short: str) -> bool:
    """`loop-unroll` is also `LoopFullUnrollPass`, and `inline` `InlinerPass`."""
    return all(word[:5] in name.lower() for word in _OTHER_NAMES.get(short, short).split("-"))
