"""From a trace unit's bytes to its commands, and from those to the events on its eight tracks."""

import json
from collections.abc import Callable, Iterable, Iterator

from ir_trace_widget.timeline.aie.packets import SLOTS
from ir_trace_widget.timeline.records import Label, TrackRecord

START, EVENTS, PROGRAM_COUNTER, REPEAT, SYNC = range(5)

Command = tuple[int, int, int]
"""One of these. Plain tuples, because there are millions.

(START, mode, timer), (EVENTS, mask of slots, cycles), (PROGRAM_COUNTER, mask of slots, counter),
(REPEAT, 0, count), (SYNC, 0, 0)
"""

TIME_MODE, COUNTER_MODE = 0, 1
_SKIPPED, _SINGLE = 5, 6

# By first byte: the command, its length, and the bits of the number that ends it.
_Forms = dict[int, tuple[int, int, int]]


def _forms(*rows: tuple[int, int, int, int, int]) -> _Forms:
    return {
        byte: (kind, length, bits)
        for first, last, kind, length, bits in rows
        for byte in range(first, last + 1)
    }


_ANY_MODE = _forms(
    (0xD8, 0xDB, REPEAT, 2, 10),
    (0xDC, 0xDF, _SKIPPED, 4, 0),
    (0xE0, 0xEF, REPEAT, 1, 4),
    (0xF0, 0xF2, START, 8, 56),
    (0xF4, 0xF6, START, 8, 56),
    (0xFE, 0xFE, _SKIPPED, 1, 0),
    (0xFF, 0xFF, SYNC, 1, 0),
)
_TIMED = _forms(
    (0x00, 0x7F, _SINGLE, 1, 4),
    (0x80, 0x9F, _SINGLE, 2, 10),
    (0xA0, 0xBF, _SINGLE, 3, 18),
    (0xC0, 0xCF, EVENTS, 2, 4),
    (0xD0, 0xD3, EVENTS, 3, 10),
    (0xD4, 0xD7, EVENTS, 4, 18),
)
_MODES = {
    TIME_MODE: _ANY_MODE | _TIMED,
    COUNTER_MODE: _ANY_MODE | _forms((0xC4, 0xC7, PROGRAM_COUNTER, 4, 18)),
}
_COUNTER_MASK = 2**14 - 1


def commands(stream: bytes, problems: list[str]) -> Iterator[Command]:
    """It stops at what cannot be decoded, and says why in `problems`."""
    forms, at, size = _MODES[TIME_MODE], 0, len(stream)
    while at < size:
        code = stream[at]
        if code not in forms:
            problems.append(
                f"has an undefined command, {code:#04x}, at byte {at:,} of {size:,}; "
                "the rest was left out"
            )
            return
        kind, length, bits = forms[code]
        if at + length > size:
            problems.append("ends inside a command, which was left out")
            return
        if length > 1:
            code = int.from_bytes(stream[at : at + length], "big")
        at += length
        upper, number = code >> bits, code & (1 << bits) - 1
        if kind == _SINGLE:
            yield EVENTS, 1 << (upper & 7), number
        elif kind == EVENTS:
            yield kind, upper & 0xFF, number
        elif kind == PROGRAM_COUNTER:
            yield kind, upper & 0xFF, number & _COUNTER_MASK
        elif kind == START:
            mode = upper & 3
            if mode not in _MODES:
                problems.append("is in execution mode, which cannot be read; use event-time mode")
                return
            forms = _MODES[mode]
            yield kind, mode, number
        elif kind != _SKIPPED:
            yield kind, 0, number


SYNC_CYCLES = 2**18
_SLOTS_OF_MASK = [[slot for slot in SLOTS if mask >> slot & 1] for mask in range(256)]


def fill_spans(
    tracks: list[TrackRecord], commands: Iterable[Command], budget: int, problems: list[str]
) -> int:
    """Event-time mode. Returns how many spans were open across a sync.

    Two bytes can repeat into thousands of spans, so it stops after about `budget` of them.
    """
    begin = [[tracks[slot].starts.append for slot in slots] for slots in _SLOTS_OF_MASK]
    end = [[tracks[slot].ends.append for slot in slots] for slots in _SLOTS_OF_MASK]
    now = active = cycles = stretched = 0
    for kind, mask, number in commands:
        if kind == EVENTS:
            cycles, times = number, 1
        elif kind == REPEAT and cycles and active:
            mask, times = active, number
        else:
            if kind == REPEAT:
                now += number * (1 + cycles)
            elif kind == SYNC:
                now += SYNC_CYCLES
                stretched += active != 0
            continue
        kept = 0 if cycles else active & mask
        for _ in range(times):
            now += 1
            for append in end[active ^ kept]:
                append(now)
            now += cycles
            for append in begin[mask ^ kept]:
                append(now)
            active = mask
        budget -= times * len(begin[mask ^ kept])
        if budget < 0:
            problems.append(f"was cut at cycle {now:,}, where the limit on events was reached")
            break
    for slot in _SLOTS_OF_MASK[active]:
        tracks[slot].unclosed.append(len(tracks[slot].ends))
        tracks[slot].ends.append(now)
    return stretched


def fill_instants(
    tracks: list[TrackRecord], commands: Iterable[Command], number_of: Callable[[Label], int]
) -> None:
    """Program-counter mode, which has an order and no time."""
    samples: list[list[int]] = []
    for kind, mask, number in commands:
        if kind == PROGRAM_COUNTER:
            samples.append([mask, number, 0])
        elif kind == REPEAT and samples:
            samples[-1][-1] += number
    for track in tracks:
        track.kind = "instants"
    for place, (mask, counter, repeats) in enumerate(samples):
        arguments = json.dumps({"pc": counter} | ({"repeats": repeats} if repeats else {}))
        for slot in _SLOTS_OF_MASK[mask]:
            tracks[slot].starts.append(place)
            tracks[slot].labels.append(number_of(Label(tracks[slot].name, "", arguments)))
