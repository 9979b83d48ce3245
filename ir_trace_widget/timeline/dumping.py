"""Writing a run's trace buffer, as IRON's `dump_traces` does."""

import logging
import operator
import re
from pathlib import Path
from typing import Any

from ir_trace_widget.model.errors import TraceError
from ir_trace_widget.readers.loading import open_entry
from ir_trace_widget.support.files import PathLike, write_atomically
from ir_trace_widget.timeline.aie.packets import Words, words_as_text, words_of_bytes
from ir_trace_widget.timeline.records import DesignRecord
from ir_trace_widget.timeline.summary import summary_lines, tile_summaries

_logger = logging.getLogger(__name__)


def dump_traces(
    run: Any,
    trace_file: PathLike,
    *,
    colshift: int | None = None,
    mlir: PathLike | None = None,
    summary: bool = True,
) -> list[Path]:
    """Write a trace buffer as text, and beside it one Perfetto JSON for each design.

    `run` is the buffer (bytes, an array or a list of words), or an object that has it as
    `trace_buffer`. Returns the JSON files: none for an untraced run or one that cannot be decoded.
    """
    # Late, because every use of the package imports this module.
    from ir_trace_widget.timeline.aie.decoding import decode_buffer

    colshift = None if colshift is None else operator.index(colshift)
    buffer = _buffer_of(run)
    if buffer is None:
        return []
    words, path = _words_of(buffer), Path(trace_file).expanduser()
    if path.suffix.lower() == ".json":
        raise ValueError(f"the JSON would replace the raw words in {path}; name a .txt file")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise TraceError(f"cannot create {path.parent}: {error.strerror or error}") from error
    write_atomically(path, words_as_text(words))
    if not any(words):
        _logger.warning("the trace buffer is all zeros, so nothing was captured")
        return []
    mlir = mlir or getattr(run, "lowered_mlir_path", None)
    dispatched = (run.device_name, run.sequence_name) if hasattr(run, "sequence_name") else None
    try:
        entry = open_entry(mlir) if mlir else None
        designs = decode_buffer(words, path.name, str(path), entry, colshift, dispatched)
        written = [_write(design, path) for design in designs]
    except Exception as error:
        # The run itself went well, and must not fail for want of a picture.
        _logger.warning("cannot decode the trace (%s); its raw words are in %s", error, path)
        return []
    for warning in dict.fromkeys(each for design in designs for each in design.warnings):
        _logger.warning("%s", warning)
    if summary and mlir:
        for design in designs:
            print(*summary_lines(tile_summaries(design)), sep="\n")
    return written


def _buffer_of(run: Any) -> Any:
    if hasattr(run, "trace_buffer"):
        return run.trace_buffer
    if not hasattr(run, "op"):
        return run
    if getattr(run.op, "traced", False):
        raise TypeError(
            f"this {type(run).__name__} was built with tracing, but has no trace_buffer"
        )
    return None


def _words_of(buffer: Any) -> Words:
    buffer = buffer.numpy() if hasattr(buffer, "numpy") else buffer
    is_wide = getattr(buffer, "itemsize", 0) == 8
    if is_wide and hasattr(buffer, "flat"):
        # What numpy makes of a list of words when it is not told a type.
        buffer = list(buffer.flat)
    if isinstance(buffer, (list, tuple)):
        words = [operator.index(word) for word in buffer]
        if not all(-(2**31) <= word < 2**32 for word in words):
            raise ValueError("a trace buffer's words have 32 bits, and one of these has more")
        return [word % 2**32 for word in words]
    try:
        data = buffer.tobytes() if hasattr(buffer, "tobytes") else memoryview(buffer).tobytes()
    except TypeError:
        raise TypeError(
            f"expected a buffer of words or a run with a trace_buffer, got {type(buffer).__name__}"
        ) from None
    return words_of_bytes(data + bytes(-len(data) % 4))


def _write(design: DesignRecord, text_path: Path) -> Path:
    from ir_trace_widget.timeline.perfetto.writing import perfetto_text

    suffix = "_" + re.sub(r"[^\w.-]", "_", design.name) if design.name else ""
    path = text_path.with_name(f"{text_path.stem}{suffix}.json")
    return write_atomically(path, perfetto_text([design]))
