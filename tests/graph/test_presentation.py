"""FHElium's manual, under its names."""

from types import SimpleNamespace
from xml.etree import ElementTree

import pytest

import ir_trace_widget as irt
from ir_trace_widget.graph import (
    SvgGraphError,
    SvgGraphOutput,
    SvgGraphPresentation,
    SvgGraphTheme,
    SvgGraphVisualizationPass,
    SvgNodeSection,
    default_svg_operation_color_key,
)
from ir_trace_widget.graph.cards import cards

PROGRAM = """func.func @main(%x: !fhelium.encrypted<{}>) -> !fhelium.encrypted<{}> {
  %k = "fhelium.constant"() {fhelium.literal = "0.5"} : () -> !fhelium.message<{role = "static"}>
  %t = "torch.call"(%k) {fhelium.call.kind = "function", fhelium.call.target = "torch.tanh"} \
: (!fhelium.message<{}>) -> !fhelium.message<{}>
  %m = "fhelium.ckks.multiply"(%x, %t) <{shift = 1 : i64}> {scale = "0123456789, {x}", fused, \
op_name__ = "x", fhelium.scheduling_obligations = ["relinearize", "rescale"]} \
: (!fhelium.encrypted<{}>, !fhelium.message<{}>) -> !fhelium.encrypted<{}>
  %s = "fhelium.ckks.add"(%m, %m) : (!fhelium.encrypted<{}>, !fhelium.encrypted<{}>) \
-> !fhelium.encrypted<{}>
  func.return %s : !fhelium.encrypted<{}>
}
"""
ARGUMENT, CONSTANT, CALL, MULTIPLY, ADD, RETURN = range(6)
SVG = "{http://www.w3.org/2000/svg}"


def drawn(presentation=None, ir=PROGRAM, **options):
    return cards(irt.Graph(ir)._network, presentation or SvgGraphPresentation(**options))


def test_all_eight_fields_by_default_less_internal_attributes():
    assert drawn()[MULTIPLY].rows == [
        ("name", "%m"),
        ("opcode", "fhelium.ckks.multiply"),
        ("role", "encrypted"),
        ("operands", "%x, %t"),
        ("result_types", "!fhelium.encrypted<{}>"),
        ("attr:fused", "unit"),
        ("attr:scale", '"0123456789, {x}"'),
        ("attr:shift", "1 : i64"),
        ("scheduling_obligations", "relinearize, rescale"),
        ("num_users", "2"),
    ]
    assert drawn(fields={"role", "num_users"})[ARGUMENT].rows == [
        ("role", "encrypted"),
        ("num_users", "1"),
    ]


def test_the_row_of_roles_answers_to_both_of_its_names():
    [(name, _)] = drawn(fields={"role"})[MULTIPLY].rows
    assert (f"{name}", name == "role", name != "role", name in {"roles"}) == (
        "roles",
        True,
        False,
        True,
    )
    assert name != "opcode"


def test_a_theme_takes_none_for_its_defaults_and_either_colour_hook():
    unset = dict.fromkeys(["operation_palette", "operation_colors", "operation_color_key"])
    assert SvgGraphTheme(**unset) == SvgGraphTheme()
    for hook in ("operation_color", "operation_fill_color"):
        theme = type("Red", (SvgGraphTheme,), {hook: lambda *_: "red"})()
        assert drawn(theme=theme)[ADD].fill == "red"


def test_with_no_path_the_pass_says_where_it_wrote(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    workspace = {}
    SvgGraphVisualizationPass().run(PROGRAM, workspace)
    [path] = tmp_path.glob("*/main.svg")
    assert workspace == {SvgGraphOutput: SvgGraphOutput(path.resolve(), temporary=True)}
    for target in (path, path / "below_a_file.svg"):
        with pytest.raises(SvgGraphError, match=r"main\.svg"):
            SvgGraphVisualizationPass(target).run(PROGRAM)


def test_fields_and_the_allowlist_select_separately():
    allowed = {"shift", "absent", "op_name__"}
    rows = drawn(fields={"attributes"}, attribute_names=allowed)[MULTIPLY].rows
    assert rows == [("attr:shift", "1 : i64")]
    assert drawn(fields={"name"}, attribute_names=allowed)[MULTIPLY].rows == [("name", "%m")]


def test_keyword_arguments_are_a_calls_attributes():
    ir = "def f(x):\n    y: T[a, b] = pl.load(x, [1, 2], mode=pl.A, same=g(x == 1, k=2))\n"
    rows = drawn(ir=ir, fields={"attributes"})[1].rows
    assert rows == [("attr:mode", "pl.A"), ("attr:same", "g(x == 1, k=2)")]


def test_a_preview_counts_what_it_omits_and_the_tooltip_keeps_it():
    options = {"fields": {"attributes"}, "attribute_names": {"scale"}}
    card = drawn(attribute_preview_chars=4, **options)[MULTIPLY]
    assert card.rows == [("attr:scale", '"012... [13 chars omitted]')]
    assert card.tooltip == 'attr:scale="0123456789, {x}"'
    for limit in (17, None):
        assert "omitted" not in drawn(attribute_preview_chars=limit, **options)[MULTIPLY].rows[0][1]


def test_each_hook_takes_effect():
    class Custom(SvgGraphPresentation):
        def select_attributes(self, operation):
            return super().select_attributes(operation)[-1:]

        def format_attribute_value(self, operation, name, attribute):
            return attribute.upper()

        def operation_sections(self, context):
            extra = SvgNodeSection("reads", "+".join(context.operand_names), "whole")
            return (extra, *super().operation_sections(context))

        def operation_tooltip(self, context, sections):
            return f"{context.result_names} {super().operation_tooltip(context, sections)}"

    card = drawn(Custom(fields={"attributes"}))[MULTIPLY]
    assert card.rows == [("reads", "%x+%t"), ("attr:shift", "1 : I64")]
    assert card.tooltip == "('%m',) reads=whole\nattr:shift=1 : i64"


@pytest.mark.parametrize(
    ("hook", "result"),
    [
        ("select_attributes", ["shift"]),
        ("format_attribute_value", 1),
        ("operation_sections", [SvgNodeSection("a", "b")]),
        ("operation_sections", (("a", "b"),)),
        ("operation_tooltip", 1),
    ],
)
def test_a_hook_that_returns_the_wrong_thing_is_named_before_anything_is_written(
    hook, result, tmp_path
):
    wrong = type("Wrong", (SvgGraphPresentation,), {hook: lambda *_: result})()
    with pytest.raises(TypeError, match=hook):
        SvgGraphVisualizationPass(tmp_path / "new/a.svg", presentation=wrong).run(PROGRAM)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("make", "error"),
    [
        (lambda: SvgGraphPresentation(fields=set()), ValueError),
        (lambda: SvgGraphPresentation(fields={"colour"}), ValueError),
        (lambda: SvgGraphPresentation(fields="name"), TypeError),
        (lambda: SvgGraphPresentation(attribute_preview_chars=0), ValueError),
        (lambda: SvgGraphPresentation(attribute_preview_chars=True), TypeError),
        (lambda: SvgGraphPresentation(theme="dark"), TypeError),
        (lambda: SvgGraphTheme(operation_palette=()), ValueError),
        (lambda: SvgGraphTheme(edge_color='red" x="'), ValueError),
        (lambda: SvgGraphTheme(operation_color_key="opcode"), TypeError),
        (lambda: drawn(theme=SvgGraphTheme(operation_color_key=lambda _: 1)), TypeError),
        (lambda: SvgNodeSection("a", 1), TypeError),
        (lambda: SvgGraphVisualizationPass("a.png"), ValueError),
        (lambda: SvgGraphVisualizationPass("a.svg", rank_direction="UP"), ValueError),
        (lambda: SvgGraphVisualizationPass("a.svg", entry="other").run(PROGRAM), ValueError),
    ],
)
def test_wrong_arguments(make, error):
    with pytest.raises(error):
        make()


def test_colours_follow_keys_and_overrides_come_first():
    keys = []

    def family(context):
        keys.append(default_svg_operation_color_key(context))
        return "ckks" if ".ckks." in context.opcode else keys[-1]

    theme = SvgGraphTheme(
        operation_palette=("#111111",),
        operation_colors={"ckks": "#222222"},
        operation_color_key=family,
        input_fill_color="#333333",
        output_fill_color="gold",
    )
    fills = [card.fill for card in drawn(theme=theme)]
    assert fills == ["#333333", "#111111", "#111111", "#222222", "#222222", "gold"]
    assert keys[1] == "torch.call:function:torch.tanh"
    assert drawn(theme=SvgGraphTheme(operation_palette=["red"]))[CONSTANT].fill == "#E9EBEF"
    reordered = PROGRAM.replace("ckks.multiply", "ckks.add")
    assert drawn(ir=reordered)[MULTIPLY].fill == drawn()[ADD].fill != drawn()[MULTIPLY].fill


def test_the_pass_makes_folders_spares_files_and_returns_the_program(tmp_path):
    path, program = tmp_path / "a/b/graph.svg", SimpleNamespace(to_text=lambda: PROGRAM)
    result = SvgGraphVisualizationPass(path).run(program, {})
    assert (result.program, result.stats.matched, result.changed) == (program, 4, False)
    classes = [group.get("class") for group in ElementTree.parse(path).iter(f"{SVG}g")]
    kinds = [name.split()[1] for name in classes if name and name.startswith("node ")]
    assert sorted(kinds) == ["argument", "constant", *["operation"] * 3, "output"]
    assert classes.count("edge value") == 6

    path.write_text("mine")
    with pytest.raises(FileExistsError, match="overwrite=True"):
        SvgGraphVisualizationPass(path).run(program)
    assert path.read_text() == "mine"
    SvgGraphVisualizationPass(path, overwrite=True).run(SimpleNamespace(program=program))
    assert "torch.tanh" in path.read_text()


@pytest.mark.parametrize(
    ("direction", "axis", "sign"),
    [("TB", "y", 1), ("BT", "y", -1), ("LR", "x", 1), ("RL", "x", -1)],
)
def test_rank_directions(direction, axis, sign):
    root = ElementTree.fromstring(irt.Graph(PROGRAM, rank_direction=direction).to_svg())
    places = {text.text: float(text.get(axis)) for text in root.iter(f"{SVG}text")}
    assert (places["func.return"] - places["fhelium.constant"]) * sign > 150
