"""Telling a timeline from an IR dump by its first few kilobytes."""

import json
import re

from ir_trace_widget.model.entry import Entry
from ir_trace_widget.readers.decoding import clean_log
from ir_trace_widget.timeline.aie.packets import (
    PACKET_WORDS,
    SHIM,
    Words,
    is_header,
    unit_of,
    words_of_bytes,
)

EVENTS_KEY = re.compile(r'"traceEvents"\s*:\s*\[')
_HEAD_BYTES = 4096
_SAMPLED_WORDS = 64
_HEADERS_IN_A_ROW = 3
_JSON_OPENING = re.compile(r'\s*(?:\[\s*(?:[{\]]|\Z)|\{\s*")')
_PHASE = re.compile(r'"ph"\s*:\s*"\w"')
_WORDS_LINE = re.compile(r"\s*(?:(?:0[xX][0-9a-fA-F]{1,8}|[0-9a-fA-F]{8})(?:[\s,]+|$))+")


def holds_timeline(entry: Entry) -> bool:
    """Only JSON, and a buffer that begins with zeros, may have to be read to the end."""
    if entry.is_folder:
        return False
    with entry.open() as stream:
        start = stream.read(_HEAD_BYTES)
    is_undecided = is_json(head_of(start)) or start.startswith(bytes(4)) or not start.strip(b"\0")
    return is_timeline(entry.read_bytes() if is_undecided else start)


def is_timeline(data: bytes) -> bool:
    head = head_of(data)
    if is_json(head):
        return bool(_PHASE.search(head) or EVENTS_KEY.search(text_of(data)))
    is_blank_buffer = data.startswith(b"\0") and not data.strip(b"\0")
    return is_blank_buffer or _is_words_text(head) or byte_order(data) is not None


def text_of(data: bytes) -> str:
    """With no limit on a line's length, as a JSON trace is often one line."""
    return data.decode(json.detect_encoding(data), "replace")


def head_of(data: bytes) -> str:
    return text_of(data[:_HEAD_BYTES])


def is_json(head: str) -> bool:
    return bool(_JSON_OPENING.match(head))


def is_text(data: bytes) -> bool:
    """A binary trace has a zero byte in every start command and in nearly every header."""
    return b"\0" not in data[:_HEAD_BYTES] or _is_words_text(head_of(data))


def _is_words_text(head: str) -> bool:
    """Whether a file that begins so is mostly words of eight hex digits."""
    lines = [line for line in clean_log(head).splitlines() if line.strip()]
    # The last line may be cut anywhere.
    lines = lines[:-1] or [line.rsplit(" ", 1)[0] for line in lines]
    return 3 * sum(bool(_WORDS_LINE.fullmatch(line)) for line in lines) > 2 * len(lines)


def byte_order(data: bytes) -> str | None:
    """For `struct`, if the bytes begin like a trace buffer."""
    first = (len(data) - len(data.lstrip(b"\0"))) // 4 * 4 if data[:4] == bytes(4) else 0
    head = data[first : first + 4 * _SAMPLED_WORDS]
    # UTF-16 text is full of words that pass for headers, but no capture is all ASCII.
    orders = "" if head.isascii() else "<>"
    return next((each for each in orders if _has_packets(words_of_bytes(head, each))), None)


def _has_packets(words: Words) -> bool:
    def is_plausible(at: int) -> bool:
        unit = unit_of(words[at])
        return is_header(words[at]) and (unit.row == 0) == (unit.kind == SHIM)

    headers = {at for at in range(len(words) - 1) if is_plausible(at)}
    return any(
        words[at + 1] & 0xF8FF_0000 == 0xF000_0000
        or headers.issuperset(range(at, at + _HEADERS_IN_A_ROW * PACKET_WORDS, PACKET_WORDS))
        for at in headers
    )
