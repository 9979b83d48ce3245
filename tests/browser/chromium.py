"""Starting a browser with the network blocked."""

import os
import shutil
from contextlib import contextmanager
from urllib.parse import urlparse

from playwright.sync_api import expect, sync_playwright

PATIENCE_MS = 60_000
"""A wait ends as soon as it can, so this costs only a failing test, and spares a busy machine."""
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


def find_chromium():
    """The one that CHROMIUM names or PATH has. With None, Playwright takes its own."""
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def running_chromium():
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=_QUIET)
        yield browser
        browser.close()


def watched_page(browser, problems, *, width=1440, height=900, **options):
    """A page that reaches only files and loopback. Errors and other requests go to `problems`."""
    context = browser.new_context(viewport={"width": width, "height": height}, **options)

    def refuse(route):
        problems.append(f"request to {route.request.url}")
        route.abort()

    context.route(lambda url: urlparse(url).hostname not in (None, "127.0.0.1"), refuse)
    page = context.new_page()
    page.set_default_timeout(PATIENCE_MS)
    page.on("pageerror", lambda error: problems.append(f"{error}\n{error.stack}"))
    return page
