"""Where in the source a statement comes from, by the comment that a capture puts after it."""

import re
from collections.abc import Sequence
from itertools import pairwise

from ir_trace_widget.plugin import Frames, Location

MARK = "# @ "
PLACE = re.compile(rf"{MARK}(.+?):(\d{{1,9}}):(\d{{1,9}})(?=  #|$)")


def statement_locations(lines: Sequence[str], starts: Sequence[int]) -> dict[int, Frames]:
    return {
        start: (Location(place[1], int(place[2]), int(place[3])),)
        for start, stop in pairwise(starts)
        if (place := PLACE.search(lines[stop - 1])) and int(place[2])
    }
