"""What "Copy full source" puts on the clipboard."""

import pytest
from playwright.sync_api import expect

import ir_trace_widget as irt
from tests.browser.viewer import heading
from tests.corpus import transformer
from tests.file_dumps import FOLDERS, SAVINGS, files_of
from tests.reading import zipped

CLIPBOARD = ["clipboard-read", "clipboard-write"]
TEXTS = ["a = 'é'\n\n", "\ufeffa = 2\r\n\tb ", "a = 2\n\tb \r\n", "a = 3\n"]


def copied(page, side):
    page.evaluate("Clipboard.prototype.writeText.call(navigator.clipboard, '')")
    page.locator(f'[data-heading="{side}"] button').click()
    # A page's own script gets a byte order mark intact, and Playwright drops it.
    return page.evaluate("navigator.clipboard.readText().then((text) => `>${text}`)")[1:]


def small_dump(folder):
    path = folder / "dump.zip"
    path.write_bytes(zipped({f"{at}_pass.py": text.encode() for at, text in enumerate(TEXTS)}))
    return path


def test_a_copy_is_the_whole_snapshot_whatever_function_shows(show):
    page = show(transformer(), "#step=11&function=Transformer.emit", permissions=CLIPBOARD)
    for side in ("before", "after"):
        assert copied(page, side) == getattr(transformer().step(11), side).text
    page.clock.install()
    page.clock.pause_at(2**32)
    page.locator('[data-heading="before"] button').click()
    expect(page.locator('[data-heading="before"] button')).to_have_text("Copied")


@pytest.mark.parametrize("has_clipboard_api", [True, False])
def test_a_copy_equals_the_file_in_a_page_saved_again(show, tmp_path, has_clipboard_api):
    reloaded = irt.load(irt.load(small_dump(tmp_path)).save(tmp_path / "first.html"))
    page = show(reloaded, permissions=CLIPBOARD)
    if not has_clipboard_api:
        page.evaluate("navigator.clipboard.writeText = undefined")
    for number, to in (1, 1), (2, 2), (1, 3):
        page.evaluate(f"location.hash = 'step={number}&to={to}'")
        expect(heading(page)).to_have_text(f"{number} pass" + f" to {to} pass" * (to > number))
        assert (copied(page, "before"), copied(page, "after")) == (TEXTS[number - 1], TEXTS[to])


def test_a_copy_equals_the_file_in_a_widget_and_once_it_is_reopened(lab, tmp_path):
    path = str(small_dump(tmp_path))
    notebook = lab(f"import ir_trace_widget as irt; irt.TraceWidget({path!r}, step=2)")
    notebook.page.context.grant_permissions(CLIPBOARD)
    expect(heading(notebook.run(0))).to_have_text("2 pass")
    assert [copied(notebook.page, side) for side in ("before", "after")] == TEXTS[1:3]
    notebook.reopen_without_kernel()
    assert [copied(notebook.page, side) for side in ("before", "after")] == TEXTS[1:3]


@pytest.mark.extended
@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("folder", FOLDERS)
def test_every_side_of_the_corpus(show, tmp_path, folder, saving):
    """tests/readers/test_framing.py holds `verbatim` to the files."""
    (tmp_path / "dump.zip").write_bytes(zipped(files_of(folder, saving)))
    trace = irt.load(tmp_path / "dump.zip")
    page = show(irt.load(trace.save(tmp_path / "first.html")), permissions=CLIPBOARD)
    for step in trace.steps:
        page.evaluate(f"location.hash = 'step={step.number}'")
        expect(heading(page)).to_contain_text(f"{step.number} {step.name}")
        for side in ("before", "after"):
            if getattr(step, side).lines:
                assert copied(page, side) == getattr(step, side).verbatim, (step, side)
