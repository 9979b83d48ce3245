"""The manual's examples run, and its links lead somewhere."""

import ast
import os
import re
import subprocess
import sys

import pytest

from tests.corpus import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
_EXAMPLE = re.compile(r"(<!-- not run: .*-->\n+)?^```python\n((?s:.*?))^```", re.MULTILINE)
_LINK = re.compile(r"\]\((?!https?:)([^)#]+)[^)]*\)")
_LINK_TO_HEADING = re.compile(r"\]\((?!https?:)([^)#]*)#([^)]+)\)")
_HEADING = re.compile(r"^#+ (.+)", re.MULTILINE)


def examples_of(page):
    found = _EXAMPLE.findall(page.read_text(encoding="utf-8"))
    return "\n".join(code for excuse, code in found if not excuse)


@pytest.mark.parametrize("page", list(filter(examples_of, PAGES)), ids=lambda page: page.name)
def test_python_examples_run(page, tmp_path):
    script = tmp_path / "examples.py"
    script.write_text(examples_of(page), encoding="utf-8")
    path = f"{os.path.dirname(sys.executable)}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PYTHONPATH": str(ROOT), "PATH": path}
    done = subprocess.run(
        [sys.executable, script], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", list(filter(examples_of, PAGES)), ids=lambda page: page.name)
def test_what_shows_in_a_cell_ends_its_example(page):
    """A cell displays only its last expression."""
    for _, code in _EXAMPLE.findall(page.read_text(encoding="utf-8")):
        before, found, after = code.partition("# in a cell")
        if found:
            assert (after.count("\n"), type(ast.parse(before).body[-1])) == (1, ast.Expr), code


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = _LINK.findall(page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def anchors_of(page):
    headings = _HEADING.findall(page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_headings(page):
    for file, anchor in _LINK_TO_HEADING.findall(page.read_text(encoding="utf-8")):
        assert anchor in anchors_of(page.parent / (file or page.name)), file
