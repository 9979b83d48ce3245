"""Small tables, as aligned text and as HTML, for places where no script runs."""

from collections.abc import Callable, Sequence
from html import escape
from typing import Any, NamedTuple, TypeVar

from ir_trace_widget.report.terminal import printable

MAX_SHOWN_ROWS = 60

Row = Sequence[object]
Item = TypeVar("Item")


class LazyRows(Sequence[Row]):
    """For rows that cost something, of which a cell shows only the first."""

    def __init__(self, items: Sequence[Item], row_of: Callable[[Item], Row]) -> None:
        self._count = len(items)
        self._row_at: Callable[[int], Row] = lambda index: row_of(items[index])

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: Any) -> Any:
        chosen = range(self._count)[index]
        return (
            list(map(self._row_at, chosen)) if isinstance(chosen, range) else self._row_at(chosen)
        )


class Table(NamedTuple):
    caption: str
    columns: Sequence[str]
    rows: Sequence[Row]

    def shortened(self) -> "Table":
        """For a cell's output, which a long trace must not flood."""
        rest = len(self.rows) - MAX_SHOWN_ROWS
        if rest <= 0:
            return self
        last = ["", f"and {rest} more", *[""] * (len(self.columns) - 2)]
        return self._replace(rows=[*self.rows[:MAX_SHOWN_ROWS], last])

    def mime_bundle(self) -> dict[str, str]:
        shown = self.shortened()
        return {"text/html": shown.html(), "text/plain": shown.text()}

    def text(self) -> str:
        rows = [[printable(str(cell)) for cell in row] for row in (self.columns, *self.rows)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
        return "\n".join([printable(self.caption), *(lines if self.rows else [])])

    def html(self) -> str:
        def row(cells: Sequence[object], tag: str) -> str:
            inner = (f'<{tag} style="text-align:left">{_html(cell)}</{tag}>' for cell in cells)
            return f"<tr>{''.join(inner)}</tr>"

        body = "".join(row(cells, "td") for cells in self.rows)
        table = f"<table><thead>{row(self.columns, 'th')}</thead><tbody>{body}</tbody></table>"
        # The classes keep MathJax from reading `$` in IR as the start of a formula.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><p>{_html(self.caption)}</p>'
            f"{table if self.rows else ''}</div>"
        )


def _html(cell: object) -> str:
    return escape(printable(str(cell)))
