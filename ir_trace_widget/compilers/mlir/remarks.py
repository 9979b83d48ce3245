"""The diagnostics that are remarks."""

import re
from collections.abc import Iterable, Iterator

from ir_trace_widget.compilers.mlir.dumps import Diagnostic
from ir_trace_widget.languages.mlir.locations import Aliases
from ir_trace_widget.plugin import Location, Remark, RemarkKind

_REMARK = re.compile(r"(.*?): remark: (?:\[(Passed|Missed|Failure|Analysis)\] )?(.*)")
_PLACE = re.compile(r"(.*?):(\d{1,9})(?::(\d{1,9}))?")
_KINDS: dict[str, RemarkKind] = {"Passed": "done", "Missed": "missed", "Failure": "missed"}


def remarks_among(diagnostics: Iterable[Diagnostic]) -> Iterator[Remark]:
    for diagnostic in diagnostics:
        headline, *below = diagnostic.text.split("\n", 3)
        if diagnostic.is_error or not (found := _REMARK.fullmatch(headline)):
            continue
        said = _KINDS.get(found[2], "note"), found[3]
        if (place := _PLACE.fullmatch(found[1])) and int(place[2]):
            quote = below[0] if len(below) > 1 and below[1].strip().startswith("^") else ""
            yield Remark(*said, place[1], int(place[2]), int(place[3] or 0), quote)
        else:
            file, line, column = next(iter(Aliases(()).frames(found[1])), Location("", 0))
            yield Remark(*said, file, line, column)
