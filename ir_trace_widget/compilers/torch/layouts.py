"""Where PyTorch's dumps lie. Every input passes through here, so it imports nothing more."""

import re

from ir_trace_widget.plugin import Entry

RECORD = r"V\d{4} [\d:.]+ \d+ [^\n]*?:\d+\] (?=\{\")"
"""The start of a record in a TORCH_TRACE log."""
PAIRED = re.compile(
    r"(?:pass_)?(\d{1,9})[_.-](.+)[_.-](before|after|(?:in|out)put(?=_graph))(?:_graph)?\.\w+"
)
_TRACE = re.compile(rf"^{RECORD}.*\"(?:has_payload|frame_id|str)\": ", re.MULTILINE)
_DEBUG_FOLDER = re.compile(r"torch_compile_debug|run_\d{4}_.*|torchinductor|\w+__\d+_\w+\.\d+")
_DEBUG_DEPTH = 5


def logs(entry: Entry) -> list[Entry]:
    """The entry if it is a TORCH_TRACE log, or those in it: each process writes its own."""
    if not entry.is_folder:
        return [entry] if '] {"' in entry.head and _TRACE.search(entry.head) else []
    named = [file for file in entry.files() if file.name.startswith("dedicated_log_torch_trace")]
    return [file for file in named if logs(file)]


def graph_folders(entry: Entry, depth: int = _DEBUG_DEPTH) -> list[tuple[str, Entry]]:
    """The folders that TORCH_COMPILE_DEBUG wrote for graphs, each after the name of its run."""
    if "fx_graph_readable.py" in entry.children:
        return [("", entry)]
    inner = [each for each in entry.folders() if depth and _DEBUG_FOLDER.fullmatch(each.name)]
    return [
        (folder.name if folder.name.startswith("run_") else run, graph)
        for folder in inner
        for run, graph in graph_folders(folder, depth - 1)
    ]


def dumps(entry: Entry) -> tuple[list[Entry], list[tuple[str, Entry]]]:
    """Its logs and graph folders. A log and a debug folder side by side are one dump."""
    found, graphs = logs(entry), graph_folders(entry)
    if found or not entry.is_folder:
        return found, graphs
    traced = [each for each in map(logs, entry.folders()) if each]
    debugged = [graphs] if graphs else [at for at in map(graph_folders, entry.folders()) if at]
    return (traced[0], debugged[0]) if len(traced) == len(debugged) == 1 else ([], graphs)


def detect(entry: Entry) -> bool:
    return any(dumps(entry))


def detect_pairs(entry: Entry) -> bool:
    found = [each for file in entry.files() if (each := PAIRED.fullmatch(file.name))]
    return len({each.group(1, 2) for each in found}) < len(found)
