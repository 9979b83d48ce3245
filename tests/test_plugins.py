"""A third party's compiler gets all that a built-in one does."""

import ast
import dataclasses
import json

import pytest

import ir_trace_widget as irt
from ir_trace_widget import plugin, registry
from tests.toy import install_toy


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("toy")


@pytest.fixture(scope="module")
def python(folder):
    return install_toy(folder)


@pytest.fixture
def fresh_registry():
    yield
    registry._registry.cache_clear()


def ask(python, expression, setup="trace = irt.load('toy.log')"):
    script = f"import sys, ir_trace_widget as irt\n{setup}\nprint(repr({expression}))"
    return ast.literal_eval(python("-c", script).stdout)


def test_its_log_is_detected_and_its_diff_sees_through_renumbering(python):
    steps = json.loads(python("-m", "ir_trace_widget", "toy.log", "--format", "json").stdout)
    assert [(step["name"], step["account"]) for step in steps["steps"]] == [
        ("simplify", "+1 shift, -1 times"),
        ("prune", "-1 minus, 3 renamed"),
    ]


def test_history(python):
    assert ask(python, "[(each.kind, each.text) for each in trace.history('prune', 2)]") == [
        ("input", "$3 <- times $0 2"),
        ("changed", "$3 <- shift $0 1"),
    ]


def test_graph(python):
    nodes, edges = ask(
        python,
        "([n.kind for n in graph.nodes], [e[:2] for e in graph.edges])",
        "graph = irt.load('toy.log').graph('prune')",
    )
    assert nodes == ["argument", "argument", "operation", "operation", "output"]
    assert edges == [(0, 2), (2, 3), (1, 3), (3, 4)]


def test_capture_gives_the_steps_of_the_log(python):
    setup = "with irt.capture() as trace:\n    import toyc; toyc.optimise(sys.stdin.read())"
    steps = "[(s.name, s.before.text, s.after.text, s.after.language) for s in trace.steps]"
    assert ask(python, steps, setup) == ask(python, steps) != []


def test_it_is_loaded_only_when_a_dump_is(python):
    assert not ask(python, "'ir_trace_toy' in sys.modules", "irt.Trace()")


def test_its_page_loads_as_plain_text_where_it_is_absent(python, folder):
    python("-m", "ir_trace_widget", "toy.log", "-o", "toy.html")
    trace = irt.load(folder / "toy.html")
    assert [(step.name, step.after.language) for step in trace.steps] == [
        ("simplify", "plain"),
        ("prune", "plain"),
    ]
    assert "language 'toy'" in trace.notes[0]


def entry_point(folder, name, target):
    info = folder / f"{name}-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text(f"Name: {name}\nVersion: 1\n")
    (info / "entry_points.txt").write_text(f"[{registry.GROUP}]\n{name} = {target}\n")
    registry._registry.cache_clear()


@pytest.mark.parametrize("target", ["no_such_module:COMPILER", "json:dumps"])
def test_a_broken_one_is_named_and_left_out(target, tmp_path, monkeypatch, fresh_registry):
    monkeypatch.syspath_prepend(tmp_path)
    entry_point(tmp_path, "shaky", target)
    with pytest.warns(UserWarning, match=rf"shaky \({target}\) is broken"):
        assert irt.diff("def f(): a", "def f(): b").changes


def test_an_installed_clash_is_an_error(tmp_path, monkeypatch, fresh_registry):
    monkeypatch.syspath_prepend(tmp_path)
    entry_point(tmp_path, "twin", "ir_trace_widget.compilers.rlx:COMPILER")
    with pytest.raises(irt.TraceError, match=r"twin .* both provide a compiler named 'RLX'"):
        irt.diff("a", "b")


@pytest.mark.parametrize(
    "compiler",
    [
        plugin.Compiler("MLIR"),
        plugin.Compiler("mine", languages=[plugin.Language("llvm")]),
        plugin.Compiler("mine", languages=[plugin.Language("plain")]),
        plugin.Compiler("mine", [plugin.Reader("tvm", "", bool, print)]),
        plugin.Compiler("mine", [plugin.Reader("text", "", bool, print)]),
    ],
)
def test_a_registered_clash_is_an_error(compiler):
    with pytest.raises(irt.TraceError, match="both provide"):
        plugin.register(compiler)
    assert "mine" not in [each.name for each in registry.compilers()]


def test_a_cell_that_registers_can_be_run_again(fresh_registry):
    for signature in ("^old", "^new"):
        plugin.register(plugin.Compiler("mine", languages=[plugin.Language("mine", signature)]))
    assert [plugin.detect_language(text) for text in ("old", "new")] == ["plain", "mine"]


def lazy_parts(value):
    if isinstance(value, plugin.Lazy):
        yield value
    elif isinstance(value, (list, tuple)) or dataclasses.is_dataclass(value):
        for each in value if isinstance(value, (list, tuple)) else vars(value).values():
            yield from lazy_parts(each)


def test_every_lazy_part_of_the_built_in_ones_exists():
    parts = list(lazy_parts(registry.compilers()))
    assert len(parts) > 30
    assert [each for each in parts if not callable(each.load())] == []
