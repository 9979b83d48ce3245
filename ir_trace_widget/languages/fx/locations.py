"""Where in the source a node comes from. A `# File:` comment covers every node down to the next."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ir_trace_widget.plugin import Frames, Location

NO_SOURCE = "No stacktrace found for following nodes"
_SOURCE = re.compile(r"File: (.*?):(\d{1,9}) in (?:.*?, code: (.*))?")


def node_locations(lines: Sequence[str], starts: Iterable[int]) -> dict[int, Frames]:
    found: dict[int, Frames] = {}
    frames: Frames = ()
    for start in starts:
        text = lines[start].lstrip()
        if not text.startswith("#"):
            if frames and text and not text.startswith("return "):
                found[start] = frames
        elif source := _SOURCE.search(text):
            frames = (Location(source[1], int(source[2])),)
        elif NO_SOURCE in text:
            frames = ()
    return found


def quoted_lines(lines: Iterable[str]) -> Iterator[tuple[Location, str]]:
    for line in lines:
        if line.lstrip().startswith("#") and (source := _SOURCE.search(line)) and source[3]:
            yield Location(source[1], int(source[2])), source[3]
