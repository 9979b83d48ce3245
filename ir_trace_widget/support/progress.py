"""A progress bar for long work, on a terminal or in a notebook."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import ExitStack, contextmanager
from typing import TypeVar

Item = TypeVar("Item")
Report = Callable[[int], None]

QUIET_SECONDS = 1.0
REFRESH_SECONDS = 0.2


def tracked(items: Iterable[Item], label: str) -> Iterator[Item]:
    """Yield the items. If that takes long, show a bar, which is gone at the end."""
    total = len(items) if isinstance(items, Sized) else None
    due = time.monotonic() + QUIET_SECONDS
    report: Report | None = None
    with ExitStack() as stack:
        for done, item in enumerate(items):
            if time.monotonic() >= due:
                report = report or stack.enter_context(_bar(label, total))
                report(done)
                due = time.monotonic() + REFRESH_SECONDS
            yield item


def in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return hasattr(ipython and ipython.get_ipython(), "kernel")


@contextmanager
def _bar(label: str, total: int | None) -> Iterator[Report]:
    if in_notebook():
        with _notebook_bar(label, total) as report:
            yield report
    elif sys.stderr is not None and sys.stderr.isatty():
        with _terminal_bar(label, total) as report:
            yield report
    else:
        yield lambda _done: None


@contextmanager
def _notebook_bar(label: str, total: int | None) -> Iterator[Report]:
    # Not rich's bar: in a notebook it leaves an empty widget in the saved output.
    display = sys.modules["IPython.display"].display
    handle = display({"text/plain": label}, raw=True, display_id=True)

    def report(done: int) -> None:
        text = f"{label} {done}/{total}" if total else f"{label} {done}"
        bar = f'<progress value="{done}" max="{total}">' if total else "<progress>"
        html = f"{bar}</progress> {text}"
        handle.update({"text/plain": text, "text/html": html}, raw=True)

    try:
        yield report
    finally:
        handle.update({"text/plain": "", "text/html": ""}, raw=True)


@contextmanager
def _terminal_bar(label: str, total: int | None) -> Iterator[Report]:
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(
        console=console, transient=True, auto_refresh=False, redirect_stdout=False
    ) as bar:
        task = bar.add_task(label, total=total)
        yield lambda done: bar.update(task, completed=done, refresh=True)
