"""Writing a notebook as one page."""

import json
import logging
import warnings
from pathlib import Path
from typing import Any

from ir_trace_widget.model.errors import TraceError
from ir_trace_widget.readers.entries import DiskEntry
from ir_trace_widget.support.files import PathLike, write_atomically


def export_notebook(notebook: PathLike, output: PathLike | None = None) -> Path:
    """Write a saved notebook as one offline page with working viewers, without running it.

    The page goes beside the notebook, as `.html`, unless `output` names another file.
    """
    path, problems = export_with_problems(notebook, output)
    for problem in problems:
        warnings.warn(problem, stacklevel=2)
    return path


def export_with_problems(
    notebook: PathLike, output: PathLike | None, *, with_code: bool = True
) -> tuple[Path, list[str]]:
    entry = DiskEntry.existing(notebook)
    if entry.is_folder:
        raise TraceError(f"{entry.label} is a folder; name a notebook in it")
    target = Path(output).expanduser() if output else entry.path.with_suffix(".html")
    document = _read(entry.read_text(), entry.label)
    if target.exists() and target.samefile(entry.path):
        raise TraceError(f"output {target} is the notebook; choose another name")
    try:
        from ir_trace_widget.notebook.exporter import IrTraceHtmlExporter
    except ImportError as error:
        raise TraceError(
            f"exporting needs nbconvert ({error}); pip install 'ir-trace-widget[export]'"
        ) from error
    # Not the root logger, on which nbconvert would repeat the problems among remarks of its own.
    quiet = logging.Logger(__name__, logging.ERROR)
    exporter = IrTraceHtmlExporter(exclude_input=not with_code)
    exporter.log = quiet
    metadata = {"name": entry.path.stem, "path": str(entry.path.parent)}
    html, resources = exporter.from_notebook_node(document, {"metadata": metadata})
    problems = [f"{entry.label}: {each}" for each in resources["ir_trace_warnings"]]
    return write_atomically(target, html.encode(errors="replace")), problems


def _read(text: str, label: str) -> Any:
    import nbformat

    try:
        json.loads(text)
        document = nbformat.convert(nbformat.reader.reads(text), 4)  # type: ignore[no-untyped-call]
        _, document = nbformat.validator.normalize(document)
        nbformat.validate(document, relax_add_props=True)
    except json.JSONDecodeError as error:
        cure = "resolve its merge conflict" if "\n<<<<<<< " in text else "name an .ipynb file"
        raise TraceError(f"{label}:{error.lineno}: not a notebook ({error.msg}); {cure}") from error
    except (nbformat.ValidationError, ValueError, LookupError, AttributeError, TypeError) as error:
        reason = str(error).partition("\n")[0][:200]
        raise TraceError(
            f"{label} is not a valid notebook ({reason}); save it again in Jupyter"
        ) from error
    return document
