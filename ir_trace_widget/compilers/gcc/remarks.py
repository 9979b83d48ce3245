"""What `-fopt-info` prints, in a pass's own dump or in a file beside the dumps."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from ir_trace_widget.plugin import Entry, Remark, RemarkKind, StepRecord, TraceRecord, split_lines

_REMARK = re.compile(r"(\S.{0,1000}?):(\d{1,9}):(\d{1,9}): (optimized|missed|note): +(.*)")
_KINDS: dict[str, RemarkKind] = {"optimized": "done", "missed": "missed", "note": "note"}
_SUFFIXES = (".txt", ".log", ".err", ".opt", ".opt-info", ".all", ".missed", ".optimized")
_GIVING_UP = "couldn't vectorize loop"
_OF_VECTORISER = re.compile(
    rf"{_GIVING_UP}|loop (?:vectorized|\w+ for vectorization)|vectorized \d+ loops"
)
_UNSIGNED = " (from a pass that is not named)"
_MOST = 2000
"""For one pass. With `-details` the vectoriser notes every statement."""


def remarks_in(lines: Iterable[str]) -> tuple[Remark, ...]:
    found = list(dict.fromkeys(_parsed(lines)))
    if len(found) > _MOST:
        found = [each for each in found if each.kind != "note"]
    return tuple(found)


def without_remarks(messages: list[str]) -> list[str]:
    """Less the headings of functions that then have none."""
    rest = [line for line in messages if not _REMARK.match(line)]
    pairs = zip(rest, [*rest[1:], "In "], strict=False)
    return [line for line, below in pairs if not (line[:3] == below[:3] == "In ")]


def _parsed(lines: Iterable[str]) -> Iterator[Remark]:
    for found in filter(None, map(_REMARK.match, lines)):
        yield Remark(_KINDS[found[4]], found[5].rstrip(), found[1], int(found[2]), int(found[3]))


def with_reports(record: TraceRecord, folder: Entry) -> TraceRecord:
    """Such a file names no pass, and only the loop vectoriser's messages are its alone."""
    files = (each for each in folder.files() if each.name.endswith(_SUFFIXES))
    lines = (line for each in files for line in split_lines(each.read_text(strict=False)))
    signed: list[Remark] = []
    unsigned: list[Remark] = []
    previous = ""
    for remark in _parsed(lines):
        is_reason = previous == _GIVING_UP and remark.kind == "missed"
        # Not so in a pass's own dump, where the next message may be another loop's.
        if is_reason and remark.text != _GIVING_UP:
            signed[-1] = signed[-1].explained_by(remark)
        (signed if is_reason or _OF_VECTORISER.match(remark.text) else unsigned).append(remark)
        previous = remark.text
    steps = list(record.steps)
    vectoriser = next((at for at, step in enumerate(steps) if step.name == "vect"), None)
    if vectoriser is None:
        unsigned += signed
    else:
        steps[vectoriser] = _with(steps[vectoriser], signed)
    known = {remark for step in steps for remark in step.remarks}
    rest = (each._replace(text=each.text + _UNSIGNED) for each in unsigned if each not in known)
    steps[-1] = _with(steps[-1], rest)
    return replace(record, steps=tuple(steps))


def _with(step: StepRecord, remarks: Iterable[Remark]) -> StepRecord:
    return replace(step, remarks=tuple(dict.fromkeys((*step.remarks, *remarks))))
