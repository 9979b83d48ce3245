"""The rows, the tooltip and the colour of each node."""

import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from types import MappingProxyType
from typing import Literal, get_args

from ir_trace_widget.graph.labels import split_items
from ir_trace_widget.graph.operations import Operation, SvgOperationContext
from ir_trace_widget.registry import compilers

_PALETTE = (
    *("#DBE6FB", "#D3EEE3", "#FBE6CC", "#F6DCEB", "#E4DDF8", "#D3ECF4"),
    *("#EFECC6", "#F9DCD7", "#DFEFD0", "#D9DEF0", "#EFE0D2", "#CFE8E8"),
)


def default_svg_operation_color_key(context: SvgOperationContext) -> str:
    """The opcode, with the attributes that tell its kinds apart, such as a call's target."""
    names = (
        name for at in compilers() for name in at.styling.color_attributes.get(context.opcode, ())
    )
    parts = (context.operation.attributes.get(name, "").strip('"') for name in names)
    return ":".join((context.opcode, *parts))


def _compilers_colors() -> dict[str, str]:
    return {key: color for at in compilers() for key, color in at.styling.colors.items()}


@dataclass(frozen=True, kw_only=True)
class SvgGraphTheme:
    """Equal colour keys get equal colours, in every picture and every run."""

    operation_palette: Sequence[str] = _PALETTE
    operation_colors: Mapping[str, str] = field(default_factory=_compilers_colors)
    """By colour key. These come before the palette."""
    operation_color_key: Callable[[SvgOperationContext], str] = default_svg_operation_color_key
    canvas_color: str = "transparent"
    input_fill_color: str = "#FFFFFF"
    output_fill_color: str = "#F7DFA5"
    node_font_color: str = "#1C2128"
    node_stroke_color: str = "#6B7482"
    edge_color: str = "#7D8794"

    def __post_init__(self) -> None:
        for name, default in (
            ("operation_palette", _PALETTE),
            ("operation_colors", _compilers_colors()),
            ("operation_color_key", default_svg_operation_color_key),
        ):
            if getattr(self, name) is None:
                object.__setattr__(self, name, default)
        if isinstance(self.operation_palette, str):
            raise TypeError("operation_palette is a sequence of colours, not one string")
        if not callable(self.operation_color_key):
            raise TypeError("operation_color_key must be a function of an SvgOperationContext")
        object.__setattr__(self, "operation_palette", tuple(self.operation_palette))
        object.__setattr__(self, "operation_colors", MappingProxyType(dict(self.operation_colors)))
        if not self.operation_palette:
            raise ValueError("operation_palette needs at least one colour")
        plain = [getattr(self, each.name) for each in fields(self) if each.name.endswith("_color")]
        for color in (*self.operation_palette, *self.operation_colors.values(), *plain):
            if not isinstance(color, str):
                raise TypeError(f"a colour is a string such as '#DCE4FF', got {color!r}")
            if not color.removeprefix("#").isalnum():
                raise ValueError(f"a colour is a name or like '#DCE4FF', got {color!r}")

    def operation_color(self, context: SvgOperationContext) -> str:
        """What is drawn. A subclass may override this or `operation_fill_color`."""
        return self.operation_fill_color(context)

    def operation_fill_color(self, context: SvgOperationContext) -> str:
        key = self.operation_color_key(context)
        if not isinstance(key, str):
            raise TypeError(f"operation_color_key must return a string, got {key!r}")
        position = zlib.crc32(key.encode(errors="replace")) % len(self.operation_palette)
        return self.operation_colors.get(key) or self.operation_palette[position]


SvgGraphField = Literal[
    "name",
    "opcode",
    "role",
    "operands",
    "result_types",
    "attributes",
    "scheduling_obligations",
    "num_users",
]
SvgGraphDirection = Literal["TB", "BT", "LR", "RL"]
FIELDS: tuple[str, ...] = get_args(SvgGraphField)


class _RolesRow(str):
    """The name of the `role` field's row. Hooks look for it under either spelling."""

    def __eq__(self, other: object) -> bool:
        return other in ("role", "roles")

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__


@dataclass(frozen=True)
class SvgNodeSection:
    """A row. `value` takes room in the picture; `tooltip` stands in for it on hover."""

    name: str
    value: str
    tooltip: str | None = None

    def __post_init__(self) -> None:
        if not all(isinstance(text, str) for text in (self.name, self.value, self.tooltip or "")):
            raise TypeError(f"a section's name, value and tooltip are strings, got {self!r}")


class SvgGraphPresentation:
    """Chooses rows by its arguments. For more, override any of its four methods."""

    def __init__(
        self,
        *,
        fields: Iterable[str] | None = None,
        attribute_names: Iterable[str] | None = None,
        attribute_preview_chars: int | None = 180,
        theme: SvgGraphTheme | None = None,
    ) -> None:
        self.fields = frozenset(FIELDS) if fields is None else _names("fields", fields)
        if not self.fields or self.fields - set(FIELDS):
            raise ValueError(
                f"fields must be some of {', '.join(FIELDS)}; got {sorted(self.fields)}"
            )
        self.attribute_names = (
            None if attribute_names is None else _names("attribute_names", attribute_names)
        )
        limit = self.attribute_preview_chars = attribute_preview_chars
        if limit is not None and (isinstance(limit, bool) or not isinstance(limit, int)):
            raise TypeError(f"attribute_preview_chars is a number or None, got {limit!r}")
        if limit is not None and limit < 1:
            raise ValueError(f"attribute_preview_chars must be positive, got {limit}")
        if theme is not None and not isinstance(theme, SvgGraphTheme):
            raise TypeError(f"theme must be an SvgGraphTheme, got {type(theme).__name__}")
        self.theme = theme or SvgGraphTheme()

    def select_attributes(self, operation: Operation) -> tuple[tuple[str, str], ...]:
        """The `(name, text)` pairs that get rows, sorted."""
        allowed = self.attribute_names
        hidden = {name for each in compilers() for name in each.styling.hidden}
        return tuple(
            (name, text)
            for name, text in sorted(operation.attributes.items())
            if "attributes" in self.fields
            and name not in hidden
            and (allowed is None or name in allowed)
        )

    def format_attribute_value(self, operation: Operation, name: str, attribute: str) -> str:
        """What an attribute's row shows."""
        limit = self.attribute_preview_chars
        if limit is None or len(attribute) <= limit:
            return attribute
        return f"{attribute[:limit]}... [{len(attribute) - limit} chars omitted]"

    def operation_sections(self, context: SvgOperationContext) -> tuple[SvgNodeSection, ...]:
        """All of an operation's rows. A field with nothing to say has none."""
        operation = context.operation
        values = {
            "name": ", ".join(context.result_names),
            "opcode": context.opcode,
            "role": _roles(context),
            "operands": ", ".join(context.operand_names),
            "result_types": ", ".join(operation.result_types),
            "num_users": str(context.num_users) if context.result_names else "",
        }
        for name, attribute in (row for at in compilers() for row in at.styling.rows.items()):
            items = split_items(operation.attributes.get(attribute, "").strip("[]"))
            values[name] = ", ".join(each.strip('"') for each in items)
        sections: list[SvgNodeSection] = []
        for name in (each for each in FIELDS if each in self.fields):
            if name == "attributes":
                sections += _attribute_sections(self, operation)
            elif values.get(name):
                row = _RolesRow("roles") if name == "role" else name
                sections.append(SvgNodeSection(row, values[name]))
        return tuple(sections)

    def operation_tooltip(
        self, context: SvgOperationContext, sections: tuple[SvgNodeSection, ...]
    ) -> str | None:
        """The hover text, from the rows that `operation_sections` gave, or None for none."""
        return "\n".join(f"{row.name}={row.tooltip or row.value}" for row in sections)


def _roles(context: SvgOperationContext) -> str:
    """One for each result, unless none has any."""
    operation = context.operation
    roles = [
        replace(context, operation=replace(operation, result_types=(each,))).role
        for each in operation.result_types
    ]
    return ", ".join(role or "none" for role in roles) if any(roles) else ""


def _attribute_sections(
    presentation: SvgGraphPresentation, operation: Operation
) -> list[SvgNodeSection]:
    pairs = presentation.select_attributes(operation)
    if not isinstance(pairs, (tuple, list)) or not all(
        isinstance(pair, tuple) and len(pair) == 2 and isinstance(pair[0], str) for pair in pairs
    ):
        raise TypeError(f"select_attributes must return (name, attribute) pairs, got {pairs!r}")
    sections = []
    for name, attribute in pairs:
        value = presentation.format_attribute_value(operation, name, attribute)
        if not isinstance(value, str):
            raise TypeError(f"format_attribute_value must return a string, got {value!r}")
        sections.append(SvgNodeSection(f"attr:{name}", value, str(attribute)))
    return sections


def _names(argument: str, given: Iterable[str]) -> frozenset[str]:
    names = frozenset(given)
    if isinstance(given, str) or not all(isinstance(name, str) for name in names):
        raise TypeError(f"{argument} is a set of names, got {given!r}")
    return names
