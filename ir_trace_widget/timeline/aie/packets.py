"""From a trace buffer, as text or bytes, to its words and to each trace unit's stream of bytes."""

import re
import struct
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ir_trace_widget.model.errors import TraceError
from ir_trace_widget.support.wording import counted

Words = Sequence[int]

_WORDS_LINE = re.compile(r"[\s,]*(?:(?:0[xX])?[0-9a-fA-F]{1,8}(?:[\s,]+|$))*")


def words_of_text(text: str, label: str, warnings: list[str]) -> Words:
    tokens = text.split()
    if set(map(len, tokens)) == {8}:
        try:
            return words_of_bytes(bytes.fromhex(" ".join(tokens)), ">")
        except ValueError:
            pass
    tokens, strays = [], []
    for number, line in enumerate(text.split("\n"), 1):
        if _WORDS_LINE.fullmatch(line):
            tokens += line.replace(",", " ").split()
        else:
            strays.append((number, line.strip()[:40]))
    if strays:
        number, line = strays[0]
        problem = f"{label}:{number}: {line!r} is not a word of 8 hex digits"
        if len(strays) >= len(tokens):
            raise TraceError(
                f"{problem}; a timeline is a raw trace, as hex words or binary, or Perfetto JSON"
            )
        warnings.append(f"{problem}; {counted(len(strays), 'such line')} left out.")
    if tokens and text.endswith(tokens[-1]) and len(tokens[-1]) < min(map(len, tokens[:-1] or "0")):
        warnings.append(f"{label} ends inside a word, {tokens.pop()!r}, which was left out.")
    return [int(token, 16) for token in tokens]


def words_of_bytes(data: bytes, order: str = "<") -> Words:
    return struct.unpack_from(f"{order}{len(data) // 4}I", data)


def words_as_text(words: Words) -> str:
    """As mlir-aie writes a buffer: without the zeros at its end."""
    stop = len(words)
    while stop and not words[stop - 1]:
        stop -= 1
    return "".join(f"{word:08x}\n" for word in words[:stop])


CORE, MEMORY, SHIM, MEMORY_TILE = range(4)
KIND_NAMES = ("core", "mem", "shim", "memtile")
SLOTS = range(8)
UNIT_NAME = re.compile(rf"\b(?:{'|'.join(KIND_NAMES)})_trace for tile\d+,\d+$")
_RESERVED_BITS = 0x7008_0FE0


class TraceUnit(NamedTuple):
    kind: int
    row: int
    column: int

    def shifted(self, columns: int) -> "TraceUnit":
        return self._replace(column=self.column + columns)

    def __str__(self) -> str:
        """As mlir-aie names it: row first."""
        return f"{KIND_NAMES[self.kind]}_trace for tile{self.row},{self.column}"


def is_header(word: int) -> bool:
    return not word & _RESERVED_BITS and word.bit_count() % 2 == 1


def unit_of(header: int) -> TraceUnit:
    return TraceUnit(header >> 12 & 3, header >> 16 & 0x1F, header >> 21 & 0x7F)


PACKET_WORDS = 8
_FILLER = 0xFEFE_FEFE
_PADDING = 0xA5A5_A5A5
# Over one byte for each word: 0 for zero, 2 for filler and 1 for the rest.
_SEGMENT = re.compile(rb"[^\0]+(?:\0{1,7}[^\0]+)*")
_END_OF_DATA = b"\2\0\0"
_STOP = re.compile(rb"[\xdc-\xdf]...\xfe*\Z", re.DOTALL)


def unit_streams(words: Sequence[int], label: str, warnings: list[str]) -> dict[TraceUnit, bytes]:
    """In the order of their first packets."""
    payloads: dict[int, list[int]] = {}
    by_unit: dict[TraceUnit, list[int]] = {}
    faults: list[int] = []
    used = total = 0
    last: Sequence[int] = ()
    for segment in _segments(words, label, warnings):
        total += len(segment)
        for header, start, stop in _packets(words, segment, faults):
            if header not in payloads:
                payloads[header] = by_unit.setdefault(unit_of(header), [])
            last = words[start + 1 : stop]
            payloads[header] += last
            used += stop - start if words[start] == header else 0
    if 2 * used < total:
        raise TraceError(
            f"{label}: word {faults[0] + 1:,} is not a packet header, and only {used:,} of "
            f"{total:,} words lie in packets; check that this is the trace buffer, whole"
        )
    if faults:
        warnings.append(
            f"{label}: the packets are damaged or misaligned in {counted(len(faults), 'place')}, "
            f"first at word {faults[0] + 1:,}, so later times may be wrong. "
            "Write the buffer again with every word, zeros too."
        )
    if total and words[-1] and not (len(last) == PACKET_WORDS - 1 and _STOP.search(_bytes(last))):
        warnings.append(
            f"{label} ends before the capture does: the file is cut off, or the buffer was full "
            "and a larger trace size would show more."
        )
    return {unit: _bytes(payload) for unit, payload in by_unit.items()}


def _bytes(words: Sequence[int]) -> bytes:
    kept = [word for word in words if word != _PADDING]
    return struct.pack(f">{len(kept)}I", *kept)


def _segments(words: Sequence[int], label: str, warnings: list[str]) -> Iterator[range]:
    """Several DMA channels may each fill a region of one buffer."""
    classes = bytes([2 if word == _FILLER else word != 0 for word in words])
    for found in _SEGMENT.finditer(classes):
        start, stop = found.span()
        if (end := classes.find(_END_OF_DATA, start, stop)) >= 0:
            warnings.append(
                f"{label}: the capture ends at word {end + 1:,}; "
                f"what follows up to word {stop:,} was left out as stale."
            )
            stop = end + 1
        if stop - start > 1:
            yield range(start, stop)


def _packets(
    words: Sequence[int], segment: range, faults: list[int]
) -> Iterator[tuple[int, int, int]]:
    """Each packet's header, start and stop. Where one is not as it should be goes to `faults`."""

    def is_boundary(at: int) -> bool:
        return at >= segment.stop or is_header(words[at])

    at, header = segment.start, 0
    while at < segment.stop:
        stop = min(at + PACKET_WORDS, segment.stop)
        if is_header(words[at]):
            header = words[at]
            if not is_boundary(stop):
                # Some writers dropped every zero word, which leaves a packet short.
                early = next(filter(is_boundary, range(stop - 1, at, -1)), None)
                if early is not None:
                    faults.append(stop := early)
        else:
            faults.append(at)
            # As in mlir-aie, a packet that only has a bad header continues the one before.
            if not (header and is_boundary(stop)):
                at = next(filter(is_boundary, range(at, segment.stop + 1)))
                continue
        yield header, at, stop
        at = stop
