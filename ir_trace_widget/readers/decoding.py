"""Bytes to text, and a log to its clean text."""

import codecs
import json
from collections.abc import Iterable, Iterator
from itertools import chain

from ir_trace_widget.model.errors import TraceError
from ir_trace_widget.model.snapshot import with_line_feeds
from ir_trace_widget.readers.cleaning import LogCleaner
from ir_trace_widget.readers.refusals import check_line_count, check_lines, long_line_error
from ir_trace_widget.support import limits


def decode(data: bytes, label: str, *, strict: bool = True) -> str:
    """Line ends become LF."""
    return with_line_feeds(decode_verbatim(data, label, strict=strict))


def decode_verbatim(data: bytes, label: str, *, strict: bool = True) -> str:
    """UTF-8, UTF-16 or UTF-32."""
    encoding = json.detect_encoding(data)
    try:
        text = data.decode(encoding, "strict" if strict else "backslashreplace")
    except UnicodeDecodeError as error:
        line = error.object[: error.start].decode(encoding, "replace").count("\n") + 1
        raise TraceError(
            f"{label}:{line}: not valid {encoding.removesuffix('-sig').upper()}; "
            "save it as UTF-8 or dump it again"
        ) from error
    check_lines(with_line_feeds(text), label)
    # These codecs are chosen by a byte order mark, and drop it.
    return "\ufeff" * (encoding in ("utf-8-sig", "utf-16", "utf-32")) + text


def decode_stream(chunks: Iterable[bytes], label: str) -> Iterator[str]:
    """Pieces of whole lines, with their line ends as they came. Bad bytes become escapes."""
    rest = iter(chunks)
    first = next(rest, b"")
    texts = codecs.iterdecode(chain([first], rest), json.detect_encoding(first), "backslashreplace")
    unfinished, line_count = "", 0
    for text in texts:
        end = text.rfind("\n") + 1 or text.rstrip("\r").rfind("\r") + 1
        if end:
            piece, unfinished = unfinished + text[:end], text[end:]
            check_lines(piece, label, line_count)
            line_count += piece.count("\n") or piece.count("\r")
            check_line_count(line_count, label)
            yield piece
        else:
            unfinished += text
        if len(unfinished) > limits.MAX_LINE_CHARACTERS:
            raise long_line_error(label, line_count + 1)
    if unfinished:
        yield unfinished


def clean_log(text: str) -> str:
    """Less colours and what CI puts before every line. A clean log is returned as it is."""
    return "".join(LogCleaner().clean([text]))
