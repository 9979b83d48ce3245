"""The viewer's state as traits. js/src/app/state.ts holds the same names and defaults."""

from collections.abc import Container, Iterator
from contextlib import contextmanager
from os import PathLike, fspath
from typing import Any

import ipywidgets
import traitlets

from ir_trace_widget.analysis.changes import ignored_changes, listed_names
from ir_trace_widget.report.stored import Json

LAYOUTS = ("auto", "side-by-side", "stacked", "unified")


class PaneLayout(str):
    """One of `LAYOUTS`. CSS properties, which `AppLayout` and the like set, go on to the box."""

    box: ipywidgets.Layout

    def __new__(cls, name: str, box: ipywidgets.Layout) -> "PaneLayout":
        layout = super().__new__(cls, name)
        layout.__dict__["box"] = box
        return layout

    def __getattr__(self, name: str) -> Any:
        if not self.box.has_trait(name):
            raise AttributeError(f"a layout has no property {name!r}")
        return getattr(self.box, name)

    def __setattr__(self, name: str, value: object) -> None:
        self.__getattr__(name)
        setattr(self.box, name, value)

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        return str, (str(self),)


def css_properties(layout: ipywidgets.Layout | dict[str, Any]) -> dict[str, Any]:
    if isinstance(layout, dict):
        return layout
    return {name: getattr(layout, name) for name in layout.keys if not name.startswith("_")}


VIEWS = ("diff", "overview", "graph", "memory", "summary", "checks", "timeline")
_GRAPH_OPTIONS: dict[str, Container[object]] = {
    "side": ("before", "after", "changes"),
    "flow": ("data", "control"),
    "direction": ("TB", "BT", "LR", "RL"),
    "depth": range(1_000_000),
}
_SHARED = {"sync": True, "view_state": True}


class Refusal(ValueError, traitlets.TraitError):
    """traitlets takes a change back only for an error of its own kind."""


@contextmanager
def refusing() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise Refusal(*error.args) from None


class ViewState(traitlets.HasTraits):
    step = traitlets.Any(None).tag(**_SHARED)
    """The selected step's number. A `Step` or a name may be assigned too."""
    to = traitlets.Any(None).tag(**_SHARED)
    """The last step of a range that starts at `step`, or None."""
    function = traitlets.Unicode("").tag(**_SHARED)
    """The function to show; empty for the whole file."""
    focus = traitlets.Unicode("").tag(**_SHARED)
    """The function whose passes the sidebar lists; empty for all."""
    view = traitlets.Enum(VIEWS, "diff").tag(**_SHARED)
    selection = traitlets.Dict(default_value=None, allow_none=True).tag(**_SHARED)
    """The selected statement, such as `{"side": "after", "line": 41}`, or None."""
    layout = traitlets.Any().tag(
        **_SHARED, to_json=lambda _, widget: f"IPY_MODEL_{widget._box.model_id}"
    )
    """How the panes are arranged: `auto`, `side-by-side`, `stacked` or `unified`."""
    theme = traitlets.Enum(("auto", "light", "dark"), "auto").tag(**_SHARED)
    context = traitlets.Int(3, min=0).tag(**_SHARED)
    wrap = traitlets.Bool(True).tag(**_SHARED)
    ignore = traitlets.Any([]).tag(**_SHARED)
    """The kinds of change to hide: any of `format`, `names`, `debug` and `types`."""
    auto_ignore = traitlets.Bool(True).tag(**_SHARED)
    """Whether `ignore` follows each step's language, as it does until another is chosen."""
    query = traitlets.Unicode("").tag(**_SHARED)
    """What to count after each pass: a text, or a pattern between slashes."""
    show_changed = traitlets.Bool(True).tag(**_SHARED)
    show_unchanged = traitlets.Bool(True).tag(**_SHARED)
    grouped = traitlets.Bool(False).tag(**_SHARED)
    """Whether the list gathers each function's passes."""
    blame = traitlets.Bool(False).tag(**_SHARED)
    """Whether the diff names the pass behind each line."""
    source = traitlets.Dict(default_value=None, allow_none=True).tag(**_SHARED)
    """The selected line of source, such as `{"file": "model.py", "line": 11}`, or None."""
    show_source = traitlets.Bool(None, allow_none=True).tag(**_SHARED)
    """Whether the source pane is open. None opens it where it has text and room."""
    graph = traitlets.Dict().tag(**_SHARED)
    """The graph tab's `side`, `flow`, `direction` and `depth`, each optional."""
    space = traitlets.Unicode("").tag(**_SHARED)
    """The memory space to show; empty for the first."""
    capacities = traitlets.Dict(traitlets.Int(min=0), key_trait=traitlets.Unicode()).tag(**_SHARED)
    """Bytes by memory space, over any that the shown plans were given."""
    height = traitlets.Int(620, min=200).tag(**_SHARED)
    """In pixels, in a notebook. A saved page fills its window."""

    # In the browser `layout` is ipywidgets' own, the box, so ours travels under another name.
    _layout = traitlets.Enum(LAYOUTS, "auto").tag(sync=True)
    # A viewer has no width of its own, so in an `HBox` it would get any share.
    _box = traitlets.Instance(ipywidgets.Layout, kw={"width": "100%", "min_width": "0"})

    @traitlets.default("layout")
    def _default_layout(self) -> PaneLayout:
        return PaneLayout(self._layout, self._box)

    @traitlets.validate("layout")
    def _valid_layout(self, proposal: Any) -> PaneLayout:
        value = proposal["value"]
        if isinstance(value, (ipywidgets.Layout, dict)):
            for name, each in css_properties(value).items():
                setattr(self._default_layout(), name, each)
            return self._default_layout()
        if value not in LAYOUTS:
            raise Refusal(f"layout must be one of {', '.join(LAYOUTS)}, got {value!r}")
        return PaneLayout(value, self._box)

    @traitlets.observe("layout", "_layout")
    def _mirror_layout(self, change: Any) -> None:
        self._layout = str(change["new"])
        self.layout = self._layout

    @traitlets.validate("ignore")
    def _valid_ignore(self, proposal: Any) -> list[str]:
        with refusing():
            return listed_names(ignored_changes(proposal["value"]))

    @traitlets.validate("selection")
    def _valid_selection(self, proposal: Any) -> Json | None:
        value: Json | None = proposal["value"]
        if value is None:
            return None
        line = value.get("line")
        if value.get("side") not in ("before", "after") or not isinstance(line, int) or line < 1:
            raise Refusal(
                f"a selection is None or like {{'side': 'after', 'line': 41}}, got {value!r}"
            )
        return value

    @traitlets.validate("source")
    def _valid_source(self, proposal: Any) -> Json | None:
        value: Json | None = proposal["value"]
        if value is None:
            return None
        file, line = value.get("file"), value.get("line")
        if not isinstance(file, (str, PathLike)) or not isinstance(line, int) or line < 1:
            raise Refusal(f"source is None or like {{'file': 'a.py', 'line': 11}}, got {value!r}")
        return {"file": fspath(file), "line": line}

    @traitlets.validate("graph")
    def _valid_graph(self, proposal: Any) -> Json:
        options: Json = proposal["value"]
        for name, value in options.items():
            if value not in _GRAPH_OPTIONS.get(name, ()):
                raise Refusal(f"the graph has no option {name}={value!r}; see docs/notebooks.md")
        return options

    def _view_state(self) -> Json:
        names = sorted(self.trait_names(view_state=True))
        return {name: getattr(self, name) for name in names} | {"layout": self._layout}
