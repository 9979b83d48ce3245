"""Where in the source a statement comes from, as `-lineno` prints it."""

import re
from collections.abc import Iterable

from ir_trace_widget.plugin import Frames, Location

_PLACE = re.compile(r"\[(.*):(\d{1,9}):(\d{1,9})(?: discrim \d+)?\]")


def first_place(places: Iterable[str]) -> Frames:
    """A statement with no location of its own, such as a PHI, has its first operand's."""
    for place in filter(None, map(_PLACE.fullmatch, places)):
        if int(place[2]):
            return (Location(place[1], int(place[2]), int(place[3])),)
    return ()
