"""A notebook as one page, by each of the three ways. tests/browser opens such pages."""

import json
import os
import re
import subprocess
import sys

import ipywidgets
import nbformat
import pytest

import ir_trace_widget as irt
from ir_trace_widget.cli.main import main
from ir_trace_widget.notebook.output import MIME_TYPE
from ir_trace_widget.report.page import asset
from tests.corpus import ROOT
from tests.notebook.stored import notebook_of


def small(name="fold"):
    return irt.Trace.from_snapshots([("input", "a = f(1)"), (name, "a = 2")], title=name.title())


def viewers(page):
    found = re.findall(r"<script [^>]*data-ir-trace(?:-again)?>(.*?)</script>", page)
    return list(map(json.loads, found))


@pytest.fixture(autouse=True)
def _no_widgets_left():
    yield
    ipywidgets.Widget.close_all()


def test_the_code_and_each_trace_appear_once_and_the_bytes_repeat(tmp_path):
    trace = small()
    path = notebook_of(tmp_path / "n.ipynb", "# Prose", *[trace] * 19, small("other"))
    page = irt.export_notebook(path).read_text()
    assert page.count(asset("page.js")) == 1
    assert ["source" in each for each in viewers(page)] == [True, *[False] * 18, True]
    assert (page.count("the_code"), "Prose" in page) == (20, True)
    assert not re.search(r"""(src|href)=["']https?:|url\(["']?https?:""", page)
    assert main(["export", str(path), "-o", str(tmp_path / "again.html")]) == 0
    assert (tmp_path / "again.html").read_text() == page
    with pytest.raises(irt.TraceError, match=r"holds 2 traces; .* 2 'Other' \(1 step\)"):
        irt.load(tmp_path / "n.html")
    picked = [irt.load(tmp_path / "n.html", trace=each) for each in (1, 2, "Other")]
    assert [each.steps[0].name for each in picked] == ["fold", "other", "other"]
    for absent in (0, 3, "other"):
        with pytest.raises(irt.TraceError, match=f"and none is {absent!r}"):
            irt.load(tmp_path / "n.html", trace=absent)
    with pytest.raises(ValueError, match="picks from an exported notebook"):
        irt.load(ROOT / "README.md", trace=1)


def test_an_exported_notebook_of_one_trace_loads_and_may_leave_the_code_out(tmp_path):
    path = notebook_of(tmp_path / "n.ipynb", small(), small().diff(1))
    assert main(["export", str(path), "--no-input"]) == 0
    assert "the_code" not in (tmp_path / "n.html").read_text()
    assert irt.load(tmp_path / "n.html").step("fold").after.text == "a = 2\n"


def test_saved_widget_state_gives_the_viewers_in_boxes_and_where_they_were_left(tmp_path):
    alone, boxed = irt.TraceWidget(small()), irt.TraceWidget(small("boxed"), layout="stacked")
    cells = [alone._repr_mimebundle_()[0], ipywidgets.VBox([ipywidgets.Tab([boxed])])]
    with pytest.warns(UserWarning, match="cell 2: a viewer inside another widget is not stored"):
        page = irt.export_notebook(notebook_of(tmp_path / "n.ipynb", *cells)).read_text()
    assert (len(viewers(page)), "Not shown." in page) == (1, True)

    alone.query = "later"
    state = {"application/vnd.jupyter.widget-state+json": ipywidgets.Widget.get_manager_state()}
    page = irt.export_notebook(notebook_of(tmp_path / "n.ipynb", *cells, widgets=state)).read_text()
    first, second = viewers(page)
    assert (first["state"]["query"], second["state"]["layout"]) == ("later", "stacked")
    assert "widget-state" not in page


@pytest.mark.parametrize(
    ("change", "complaint"),
    [({"version": 99}, "is in format 99.*upgrade"), ({"source": ["AAAA"]}, "is damaged")],
)
def test_an_output_that_cannot_be_read_is_named_and_the_rest_is_exported(
    tmp_path, capsys, change, complaint
):
    data = small()._repr_mimebundle_()
    data[MIME_TYPE] |= change
    assert main(["export", str(notebook_of(tmp_path / "n.ipynb", small("good"), data))]) == 0
    [line] = capsys.readouterr().err.splitlines()
    assert re.search(f"warning: .*n.ipynb: the trace in cell 2 {complaint}", line)
    assert irt.load(tmp_path / "n.html").steps[0].name == "good"


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", r"n.ipynb:1: not a notebook"),
        ('{\n<<<<<<< HEAD\n "cells": []}', r"n.ipynb:2: .*merge conflict"),
        ("[]", "not a valid notebook"),
        ('{"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": [{}]}', "not a valid"),
        ('{"nbformat": 9}', "not a valid notebook"),
    ],
)
def test_what_is_no_notebook_is_refused(tmp_path, text, complaint):
    (tmp_path / "n.ipynb").write_text(text)
    with pytest.raises(irt.TraceError, match=complaint):
        irt.export_notebook(tmp_path / "n.ipynb")
    assert not (tmp_path / "n.html").exists()


def test_a_notebook_as_windows_saves_it_is_read_and_is_never_overwritten(tmp_path):
    path = notebook_of(tmp_path / "n.ipynb", "größer", small())
    expected = irt.export_notebook(path).read_bytes()
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert irt.export_notebook(path).read_bytes() == expected
    with pytest.raises(irt.TraceError, match="is the notebook"):
        irt.export_notebook(path, path)
    with pytest.raises(irt.TraceError, match="absent"):
        irt.export_notebook(tmp_path / "absent.ipynb")


def test_nbconvert_finds_the_exporter_and_can_run_the_notebook_first(tmp_path):
    # The entry point as pyproject.toml declares it, whether or not the package is installed.
    declared = re.search(r'^ir_trace_html = "(.*)"', (ROOT / "pyproject.toml").read_text(), re.M)
    info = tmp_path / "declared-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: declared\nVersion: 1\n")
    (info / "entry_points.txt").write_text(
        f"[nbconvert.exporters]\nir_trace_html = {declared[1]}\n"
    )
    code = "import ir_trace_widget as irt\ntrace = irt.Trace()\ndisplay(irt.TraceWidget(trace))"
    cells = [code, "trace.record('input', 'a = 1'); trace.record('late', 'a = 2');"]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    nbformat.write(notebook, tmp_path / "n.ipynb")
    subprocess.run(
        [sys.executable, "-m", "nbconvert", "--to", "ir_trace_html", "--execute", "n.ipynb"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": f"{ROOT}{os.pathsep}{tmp_path}"},
        check=True,
    )
    assert [step.name for step in irt.load(tmp_path / "n.html").steps] == ["late"]
