"""The saved page: one HTML file that holds the viewer and a payload, and can be read back."""

import json
import re
import zlib
from functools import cache
from hashlib import sha256
from html import escape
from pathlib import Path
from typing import Literal

from ir_trace_widget.model.errors import TraceError
from ir_trace_widget.model.steps import TraceRecord
from ir_trace_widget.report.stored import (
    FORMAT_VERSION,
    Json,
    Payload,
    UnfinishedError,
    decode_stored,
    unpack,
)
from ir_trace_widget.support import limits
from ir_trace_widget.support.wording import counted

_FOLDER = Path(__file__).parent.parent / "static"

AssetName = Literal["page.js", "page.hashes", "widget.js", "loader.js", "layout.txt"]


@cache
def asset(name: AssetName) -> str:
    try:
        return (_FOLDER / name).read_text(encoding="utf-8")
    except FileNotFoundError as error:
        raise TraceError(
            f"the viewer is not built: {_FOLDER / name} is missing; run `make build`"
        ) from error


@cache
def viewer_digest() -> str:
    """Changes with the viewer's code, and so whenever the derived format does."""
    return sha256(asset("widget.js").encode()).hexdigest()[:16]


# Browsers rewrite the tag when they save a page, so it is matched loosely.
_DATA = re.compile(r"<script\s[^<>]*\bdata-ir-trace(?![\w-])[^<>]*>\s*(\{[^<]*)")
_START = re.compile(r"\s*(?:<!--.*?-->\s*)?<(?:!doctype html|html)\b", re.IGNORECASE)
_FILL_WINDOW = "html,body{margin:0;height:100%}"


def viewer_markup(payload: Payload, state: Json) -> str:
    """One viewer's place in a page. `viewer_scripts` brings it to life."""
    return _markup("data-ir-trace", {**payload, "state": state})


def repeated_markup(first: int, state: Json) -> str:
    """Another viewer of the trace that the page's viewer at position `first` holds."""
    return _markup("data-ir-trace-again", {"of": first, "state": state})


def _markup(attribute: str, data: Json) -> str:
    # With no `<` left, nothing in the data can end the element or open a comment.
    text = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    return f'<div><script type="application/json" {attribute}>{text}</script></div>'


def viewer_scripts(*, with_layout: bool) -> str:
    """The viewer's code, for the end of a page. Graphs need the layout engine."""
    layout = f'<script type="text/plain" data-ir-trace-layout>{asset("layout.txt")}</script>\n'
    return f"{layout if with_layout else ''}<script>{asset('page.js')}</script>"


def content_security_policy() -> str:
    """Allows the viewer's own code and no network."""
    scripts = asset("page.hashes").strip()
    return (
        f"default-src 'none'; script-src {scripts} 'wasm-unsafe-eval'; worker-src blob:; "
        "style-src 'unsafe-inline'; img-src data: blob:; base-uri 'none'; form-action 'none'"
    )


def render_page(title: str, payload: Payload, state: Json, *, graphs: bool = True) -> str:
    name = escape(title).encode(errors="replace").decode()
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{content_security_policy()}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{name} · IR trace</title>
<link rel="icon" href="data:,">
<style>{_FILL_WINDOW}</style>
</head>
<body data-ir-trace-page>
<noscript>This page needs JavaScript to show the trace.</noscript>
{viewer_markup(payload, state)}
{viewer_scripts(with_layout=graphs and payload["has_graphs"])}
</body>
</html>
"""


def is_page(text: str) -> bool:
    return bool(_START.match(text) and _DATA.search(text))


def read_page(text: str, label: str, choice: int | str | None = None) -> tuple[TraceRecord, Json]:
    """The trace and the view state that a saved page holds: of several, by number or title."""
    found = _DATA.findall(text)
    if len(found) == 1 and choice is None:
        return _read_data(found[0], label)
    if isinstance(choice, int) and 1 <= choice <= len(found):
        return _read_data(found[choice - 1], label)
    traces = [_read_data(each, label) for each in found]
    named = [each for each in traces if each[0].title == choice]
    if len(named) == 1:
        return named[0]
    listed = ", ".join(
        f"{number} {record.title!r} ({counted(len(record.steps), 'step')})"
        for number, (record, _) in enumerate(traces, 1)
    )
    missed = "" if choice is None else f", and {'several are' if named else 'none is'} {choice!r}"
    raise TraceError(
        f"{label} holds {counted(len(found), 'trace')}{missed}; "
        f"give `trace` the number or the title of one: {listed}"
    )


def _read_data(text: str, label: str) -> tuple[TraceRecord, Json]:
    try:
        data = json.loads(text)
    except ValueError as error:
        raise _damaged(label, "its data is cut short or was edited") from error
    return read_stored(data, label)


def read_stored(data: Json, label: str) -> tuple[TraceRecord, Json]:
    """From the stored part of a payload, as a page or a notebook's output holds it."""
    try:
        if data["version"] > FORMAT_VERSION:
            raise TraceError(
                f"{label} is in format {data['version']}, and this release reads up to "
                f"{FORMAT_VERSION}; upgrade ir-trace-widget"
            )
        chunks = (unpack(chunk, limits.MAX_TOTAL_BYTES) for chunk in data["source"])
        return decode_stored(chunks), dict(data["state"])
    except UnfinishedError as error:
        raise TraceError(f"{label} {error}; save again once its cell has finished") from error
    except (LookupError, TypeError, ValueError, AttributeError, zlib.error) as error:
        raise _damaged(label, f"{type(error).__name__}: {error}") from error


def _damaged(label: str, reason: str) -> TraceError:
    return TraceError(f"{label} is damaged ({reason}); save or copy it again")
