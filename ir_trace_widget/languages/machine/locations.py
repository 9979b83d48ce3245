"""Where in the source an instruction comes from, by the comment after its `debug-location`."""

import re

from ir_trace_widget.plugin import MAX_FRAMES, Frames, Location

CITATION = re.compile(r"\bdebug-location (!\d{1,9})\b")
_FRAME = re.compile(r"(.*?):(\d{1,9})(?::(\d{1,9}))?(?: \])*\s*")


def line_frames(line: str) -> Frames:
    """As in `; a.c:1:68 @[ a.c:4:38 ]`. Line 0 marks code that belongs to no line."""
    _, mark, comment = line.partition("debug-location ")[2].rpartition("; ")
    places = map(_FRAME.fullmatch, comment.split(" @[ ")[:MAX_FRAMES] if mark else ())
    return tuple(
        Location(place[1], int(place[2]), int(place[3] or 0))
        for place in places
        if place and int(place[2])
    )
