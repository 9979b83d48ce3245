"""The LLVM samples, as texts and as traces."""

import lzma
from functools import cache

from ir_trace_widget.readers.entries import MemoryEntry
from ir_trace_widget.readers.loading import read_entries
from tests.corpus import ROOT

SAMPLES = ROOT / "tests" / "samples" / "llvm"


@cache
def log(name):
    if (SAMPLES / f"{name}.log").exists():
        return (SAMPLES / f"{name}.log").read_text(encoding="utf-8")
    return lzma.decompress((SAMPLES / f"{name}.log.xz").read_bytes()).decode()


def read(text, reader=None):
    return read_entries([MemoryEntry("passes.log", "passes.log", text.encode())], reader)


@cache
def steps_of(name):
    return read(log(name)).steps


def is_changed(step):
    before, after = step.compared
    return before != after


def has_note(step, words):
    return any(words in note for note in step.notes)
