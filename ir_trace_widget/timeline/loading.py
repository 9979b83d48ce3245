"""Telling what kind of timeline a file holds, and reading it."""

from ir_trace_widget.model.entry import Entry
from ir_trace_widget.model.errors import TraceError
from ir_trace_widget.support.wording import counted
from ir_trace_widget.timeline.aie.decoding import decode_buffer
from ir_trace_widget.timeline.aie.packets import Words, words_of_bytes, words_of_text
from ir_trace_widget.timeline.detection import byte_order, head_of, is_json, is_text, text_of
from ir_trace_widget.timeline.perfetto.reading import read_json
from ir_trace_widget.timeline.records import DesignRecord


def read_timeline(entry: Entry, mlir: Entry | None, colshift: int | None) -> list[DesignRecord]:
    for each in filter(None, (entry, mlir)):
        if each.is_folder:
            raise TraceError(f"{each.label} is a folder; name the file in it")
    data, warnings = entry.read_bytes(), [*entry.warnings]
    if is_json(head_of(data)):
        designs = [read_json(text_of(data), entry.name, entry.label)]
        if mlir or colshift is not None:
            warnings.append(f"{entry.label} names its own events; mlir and colshift were not used.")
    else:
        words = _words(entry, data, warnings)
        designs = decode_buffer(words, entry.name, entry.label, mlir, colshift)
    for design in designs:
        # Warnings are saved, and a page must not depend on the folder that it was made in.
        said = [*warnings, *design.warnings]
        design.warnings = [each.replace(entry.label, entry.name) for each in said]
    return designs


def _words(entry: Entry, data: bytes, warnings: list[str]) -> Words:
    order = byte_order(data)
    if not order and is_text(data):
        return words_of_text(entry.log, entry.label, warnings)
    if extra := len(data) % 4:
        warnings.append(f"{entry.label} ends inside a word; {counted(extra, 'byte')} left out.")
    return words_of_bytes(data, order or "<")
