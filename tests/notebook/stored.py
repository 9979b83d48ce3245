"""Notebooks as JupyterLab saves them, made with no kernel."""

import ipywidgets
import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from ir_trace_widget.notebook.output import WIDGET_MIME_TYPE


def notebook_of(path, *cells, **metadata):
    """A text is prose. Anything else is a code cell's output: a view, a widget or its data."""
    nbformat.write(new_notebook(cells=list(map(_cell, cells)), metadata=metadata), path)
    return path


def _cell(content):
    if isinstance(content, str):
        return new_markdown_cell(content)
    if isinstance(content, ipywidgets.Box):
        view = {"model_id": content.model_id, "version_major": 2, "version_minor": 0}
        content = {WIDGET_MIME_TYPE: view, "text/plain": repr(content)}
    data = content if isinstance(content, dict) else content._repr_mimebundle_()
    data = data[0] if isinstance(data, tuple) else data
    return new_code_cell("the_code()", outputs=[new_output("display_data", data)])
