"""Runs the named notebooks and stores their outputs, less what only a live kernel can show.

usage: python -m tests.refresh_notebooks notebooks/quick_start.ipynb ...
"""

import sys
import tempfile

import nbformat

from tests.test_notebooks import run_notebook

for path in sys.argv[1:]:
    with tempfile.TemporaryDirectory() as folder:
        run_notebook(path, folder, regenerate=True)
    notebook = nbformat.read(path, 4)
    notebook.metadata.pop("widgets", None)
    notebook.metadata.pop("language_info", None)
    for cell in notebook.cells:
        cell.metadata.pop("execution", None)
        for output in cell.get("outputs", ()):
            for part in (output.get("data", {}), output.get("metadata", {})):
                for kind in [kind for kind in part if "/vnd." in kind]:
                    del part[kind]
    nbformat.write(notebook, path)
