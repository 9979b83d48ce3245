from contextlib import ExitStack, closing
from itertools import count

import pytest

from tests.browser.chromium import running_chromium, watched_page
from tests.browser.lab import Notebook, running_server


@pytest.fixture(scope="session")
def browser():
    with running_chromium() as running:
        yield running


@pytest.fixture
def new_page(browser):
    """Makes pages. A script error or a request to the network fails the test."""
    problems, pages = [], []

    def create(**options):
        pages.append(watched_page(browser, problems, **options))
        return pages[-1]

    yield create
    for page in pages:
        page.context.close()
    assert problems == []


@pytest.fixture
def show(new_page, tmp_path):
    """Saves a trace, a widget or any other view, and opens the page."""
    numbers = count()

    def open_saved(view, fragment="", **options):
        path = view.save(tmp_path / f"page{next(numbers)}.html")
        page = new_page(**options)
        page.goto(path.as_uri() + fragment)
        page.locator(".view > *").first.wait_for()
        return page

    return open_saved


@pytest.fixture(scope="session")
def lab_server(tmp_path_factory):
    with running_server(tmp_path_factory.mktemp("lab")) as server:
        yield server


@pytest.fixture(scope="session")
def lab_tab(browser, lab_server):
    """One for all tests, as loading JupyterLab costs more than most of them do."""
    problems = []
    page = watched_page(browser, problems, height=1400)
    yield page, problems
    page.context.close()


@pytest.fixture
def lab(lab_tab, lab_server):
    """Opens a new notebook of the given cells in a real JupyterLab."""
    page, problems = lab_tab
    problems.clear()
    with ExitStack() as cleanup:
        cleanup.callback(page.unroute_all)
        yield lambda *cells: cleanup.enter_context(closing(Notebook(page, lab_server, cells)))
    # JupyterLab has errors of its own; ours come from the viewer's blob or the extension.
    assert [each for each in problems if "blob:" in each or "/ir-trace-widget/" in each] == []
