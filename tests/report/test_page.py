"""The saved page is the stored format."""

import re
from dataclasses import MISSING, fields, replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ir_trace_widget as irt
from ir_trace_widget.api.view import page_text
from ir_trace_widget.model.steps import StepRecord
from ir_trace_widget.report.page import read_page
from ir_trace_widget.report.stored import FORMAT_VERSION
from tests.made_traces import trace_of
from tests.report.stored_page import FOLDER, STATE, sample_trace

PAGE = FOLDER / f"format-{FORMAT_VERSION}.html"


def without_attachments(trace):
    return replace(trace._store.record, attachments={})


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_page_of_every_version_opens_whole(version, tmp_path):
    page = FOLDER / f"format-{version}.html"
    for path in (page, irt.load(page).save(tmp_path / "again.html")):
        trace = irt.load(path)
        assert without_attachments(trace) == sample_trace(version)._store.record
        assert {"auto_ignore": False} | trace._store.state == {"auto_ignore": False} | STATE
        assert irt.Checks(trace).first_bad.name == "fold"
        assert irt.load_timeline(path).save_perfetto(tmp_path / "trace.json").stat().st_size > 1000


def test_the_sample_uses_every_field_of_a_step():
    steps = sample_trace()._store.steps
    optional = [
        field for field in fields(StepRecord) if field.default is not MISSING and field.compare
    ]
    assert [f.name for f in optional if all(getattr(s, f.name) == f.default for s in steps)] == []


@given(st.lists(st.tuples(st.text(), st.text(), st.text()), max_size=3), st.text())
def test_any_text_comes_back(steps, remark):
    said = [(*step, {"warnings": (remark,)}) for step in steps]
    trace = trace_of(*said, language="plain", notes=(remark,), attachments={"own": [remark]})
    record, state = read_page(page_text(trace._store, {"query": remark}), "page")
    assert (record, state["query"]) == (trace._store.record, remark)


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        # As a browser's "Save page as" and a formatter write it.
        lambda text: text.replace("data-ir-trace>", 'data-ir-trace="">').encode(),
        lambda text: f"<!-- saved from url=(0014)about:internet -->\n{text}".encode(),
        lambda text: re.sub(r"(data-ir-trace>|,)(?=[{\"])", "\\1\n    ", text).encode(),
    ],
)
def test_a_page_as_people_save_it_opens(tmp_path, resave):
    (tmp_path / "page.html").write_bytes(resave(PAGE.read_text(encoding="utf-8")))
    assert without_attachments(irt.load(tmp_path / "page.html")) == sample_trace()._store.record


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (
            lambda text: re.sub(r'"version":\d+,"source"', '"version":99,"other"', text),
            f"page.html is in format 99, and this release reads up to {FORMAT_VERSION}; upgrade",
        ),
        (lambda text: text[: text.index('"derived"')], "page.html is damaged .*cut short"),
        (lambda text: re.sub(r'("source":\["[^"]{40})....', r"\1AAAA", text), "is damaged"),
        (lambda text: re.sub(r'"source":\[.*?\]', '"source":[]', text), "is damaged"),
    ],
)
def test_a_newer_or_damaged_page_is_refused(tmp_path, spoil, complaint):
    (tmp_path / "page.html").write_text(spoil(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
    with pytest.raises(irt.TraceError, match=complaint):
        irt.load(tmp_path / "page.html")
