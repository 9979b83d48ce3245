import ast
import re
from contextlib import suppress
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ir_trace_widget as irt
from ir_trace_widget.model.snapshot import SnapshotPool
from ir_trace_widget.model.statements import UNBOUND, Kind
from ir_trace_widget.parser import Parser
from ir_trace_widget.registry import detect_language
from tests.corpus import ROOT, corpus
from tests.parsed import definers, parsed_functions, parsed_units

SAMPLES = {
    path.stem: path.read_text(encoding="utf-8")
    for path in sorted((ROOT / "tests" / "samples" / "python").glob("*.txt"))
}
NAMESPACES = {"pl", "T", "R", "I", "tl", "self"}


def body(*lines):
    """A function whose statement N is the Nth of these lines, counted from 1."""
    text = "\n".join(("def f(a, b):", *(f"    {line}" for line in lines)))
    return parsed_functions(text, "python")["f"]


def meaning(line):
    form = body(line).forms[1]
    return form.operation, form.types, form.uses


def names_by_python(text):
    source = text + ("\n pass" if text.endswith(":") else "")
    if text.startswith(("else", "elif")):
        source = f"if 1:\n pass\n{source}"
    # TileLang prints keyword arguments with dots in them, which Python rejects.
    nodes = list(ast.walk(ast.parse(re.sub(r"\btl\.(?=\w+=)", "", source))))
    names = [node for node in nodes if isinstance(node, ast.Name) and node.id not in NAMESPACES]
    arguments = [node.arg for node in nodes if isinstance(node, ast.arg) and node.arg != "self"]
    stored = [name.id for name in names if isinstance(name.ctx, ast.Store)]
    return sorted(stored + arguments), sorted(n.id for n in names if isinstance(n.ctx, ast.Load))


def check_against_python(texts):
    """Returns how many distinct statements were checked, and the names that nothing defines."""
    parser, pool = Parser(), SnapshotPool()
    units = {unit for text in texts for unit in parser.module(pool.from_text(text, "python")).units}
    forms, unbound = {}, set()
    for unit in units:
        statements = parser.statements(unit)
        assert not statements.problem
        for index, form in enumerate(statements.forms):
            if form.kind in (Kind.OPERATION, Kind.HEADER):
                forms[unit.text_of(statements, index).strip()] = form
                reads = zip(form.uses, statements.reads[index], strict=True)
                unbound |= {name for name, value in reads if value == UNBOUND}
    for text, form in forms.items():
        assert (sorted(form.defs), sorted(form.uses)) == names_by_python(text), text
    return len(forms), unbound


def test_definitions_and_uses_agree_with_pythons_parser():
    count, unbound = check_against_python(SAMPLES.values())
    assert (count > 50, unbound) == (True, set())
    assert {detect_language(text) for text in SAMPLES.values()} == {"python"}


def test_definitions_and_uses_agree_on_the_whole_corpus():
    paths = [path for name in ("pypto", "tvm", "tilelang") for path in corpus(name).rglob("*")]
    texts = {path.read_text(encoding="utf-8") for path in paths if path.suffix in (".py", ".tir")}
    count, unbound = check_against_python(texts)
    assert (count > 4000, unbound) == (True, {"Module", "metadata", "range"})


def test_wrapping_by_a_formatter_changes_no_form_in_the_corpus():
    parser, pool = Parser(), SnapshotPool()

    def forms(path):
        module = parser.module(pool.from_text(path.read_text(encoding="utf-8"), "python"))
        every = [form for unit in module.units for form in parser.statements(unit).forms]
        return [form for form in every if form.kind != Kind.BLANK]

    paths = sorted(corpus("pypto/layer").glob("*.py"))
    assert len(paths) == 50
    for path in paths:
        assert forms(path) == forms(corpus("pypto/layer_ruff") / path.name), path.name


def test_functions_are_keyed_by_class_and_hold_their_decorators():
    units = [unit for unit, _ in parsed_units(SAMPLES["pypto"], "python")]
    assert [unit.name for unit in units] == ["", "Softmax.softmax_rows", "Softmax.main"]
    assert units[2].lines[0].lstrip().startswith("@pl.function")


def test_functions_of_one_name_and_nested_functions():
    text = "def f():\n  def g():\n    pass\n  g()\n# between\ndef f():\n  pass\nx = 1"
    units = [(unit.name, len(unit.lines)) for unit, _ in parsed_units(text, "python")]
    assert units == [("f", 4), ("", 1), ("f#2", 2), ("", 1)]


def test_text_in_a_string_opens_no_function_and_names_no_value():
    statements = body('s = """', "def g(: # a", '"""', "t = 'a # b' + s")
    assert statements.starts == [0, 1, 4, 5]
    assert [form.uses for form in statements.forms[1:]] == [(), ("s",)]


@pytest.mark.parametrize(
    ("line", "opcode", "defs", "operands", "in_types"),
    [
        ("x: pl.Tile[[n], pl.MemRef(m)] = pl.tile.add(a, b, k=c)", "tile.add", "x", "abc", "nm"),
        ("for i, (x,) in pl.range(a, init_values=(b,)):", "for", "ix", "ab", ""),
        ('with T.launch_thread("x", a) as t:', "with", "t", "a", ""),
        ("with T.ws(a) as x, T.Kernel(b) as (y, z):", "with", "xyz", "ab", ""),
        ("x, y = T.axis.remap('SS', [a, b])", "T.axis.remap", "xy", "ab", ""),
        ("x: T.Buffer((n,))", "declare", "x", "", "n"),
        ("a[i] = a[i] + b.data", "store", "", "aiaib", ""),
        ("a += b", "assign", "a", "ab", ""),
        ("return a if a == b else None", "return", "", "aab", ""),
    ],
)
def test_what_a_statement_defines_and_reads(line, opcode, defs, operands, in_types):
    form = body(line).forms[1]
    assert (form.opcode, form.defs, form.uses) == (opcode, tuple(defs), tuple(operands + in_types))
    assert form.operand_count == len(operands)


def test_blocks_parent_their_statements():
    statements = body("for i in r:", "  if a:", "    f(i)", "# note", "  else:", "    g(i)", "h()")
    assert [statements.parents[at] for at in (1, 2, 3, 5, 6, 7)] == [0, 1, 2, 1, 5, 0]


def test_a_name_reads_its_latest_assignment():
    statements = body("a = f(a)", "a = f(a, b)", "for i in a:", "  g(i)", "for i in a:", "  g(i)")
    assert [definers(statements, at)[1:] for at in (1, 2, 4, 6)] == [[0], [1, 0], [3], [5]]
    assert statements.overwrites == {}


def test_an_arm_does_not_read_the_other_arms_assignment():
    statements = body("x = 0", "if a:", "  x = 1", "elif b:", "  x = x", "else:", "  y = x")
    assert [definers(statements, at) for at in (5, 7)] == [[1], [1]]


def test_a_nested_functions_names_end_with_it():
    statements = body("def g(a):", "  b = a", "return a, b")
    assert (definers(statements, 2), definers(statements, 3)) == ([1], [0, 0])


def test_an_assignment_in_a_loop_overwrites_the_value_outside():
    carried, fresh = (body("x = 0", "for i in a:", f"  {name} = x + i") for name in "xy")
    assert (carried.overwrites, fresh.overwrites) == ({4: 2}, {})


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("x = f(a, k='s')", 'y = f(\n  a,\n  k="s",\n)'),
        ("x: t[[1], 2] = a + b", "x: t[\n[1], 2,\n] = (\n a\n + b\n)"),
        ("x = 'it\\'s'", 'x = "it\'s"'),
        ("x = a + b", "x = a + \\\n b"),
        ("x = 1e+20", "x = 1e20"),
        ("return a, b", "return (a, b)"),
        ("assert a, 'm'", "assert (\n a\n), 'm'"),
    ],
)
def test_layout_is_not_the_operation(one, other):
    assert meaning(one) == meaning(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("x = (a,)", "x = (a)"),
        ("x = a[b,]", "x = a[b]"),
        ("x = f((a, b))", "x = f(a, b)"),
        ("x = 'a b'", "x = 'a  b'"),
        ("x = r'\\n'", "x = '\\n'"),
        ("x = f(k=1)", "x = f(j=1)"),
        ("x = a.k", "x = a.j"),
        ("x = 1", "x = 1.0"),
        ("x = a  # one", "x = a  # two"),
        ("a += b", "a -= b"),
        ("assert a, 'm'", "assert (a, 'm')"),
    ],
)
def test_real_changes_are_the_operation(one, other):
    assert meaning(one)[0] != meaning(other)[0]


OPERATORS = ["+", "-", "*", "//", "%", "**", "<<", "&", "|", "<", "==", "and", "or", "is not", "in"]


@given(st.randoms(use_true_random=False))
def test_parentheses_are_dropped_only_where_python_reads_the_same(random):
    def expression(depth):
        if not depth or random.random() < 0.2:
            return [random.choice("ab1")]
        left, right = expression(depth - 1), expression(depth - 1)
        shapes = [[left, random.choice(OPERATORS), right]] * 4
        shapes += [
            [random.choice(["-", "~", "not"]), left],
            [left, "if a else", right],
            [left, "[a]"],
        ]
        return random.choice(shapes)

    def spell(tree):
        text = " ".join(part if isinstance(part, str) else spell(part) for part in tree)
        return f"({text})" if random.random() < 0.6 else text

    tree, readings = expression(3), {}
    for text in (spell(tree) for _ in range(12)):
        try:
            reading = ast.dump(ast.parse(text))
        except SyntaxError:
            continue
        assert readings.setdefault(meaning(f"x = {text}"), reading) == reading


@pytest.mark.parametrize(
    "nest", [lambda n: " + ".join("a" * n), lambda n: "(a - " * (n - 1) + "a" + ")" * (n - 1)]
)
def test_an_expression_of_5000_terms(nest):
    assert definers(body(f"x = {nest(5000)}"), 1) == [0] * 5000


@pytest.mark.parametrize("broken", ["x = f(a", "x = 'a", "x = a)", "def g(:"])
def test_a_function_that_does_not_parse_is_plain_lines_and_spares_the_next(broken):
    functions = parsed_functions(f"def f(a):\n  {broken}\ndef h(b):\n  return b", "python")
    assert "Function f does not parse" in functions["f"].problem
    assert {form.kind for form in functions["f"].forms} == {Kind.TEXT}
    assert definers(functions["h"], 1) == [0]


@given(st.sampled_from(sorted(SAMPLES)), st.randoms(use_true_random=False))
def test_any_mutation_is_covered_by_statements(name, random):
    text = SAMPLES[name]
    for _ in range(random.randint(1, 6)):
        start = random.randrange(len(text) + 1)
        noise = random.choice(["", '"""', "\nelse:\n", "def ", " as ", *"\n\\\"'#()[]:=,@\t"])
        text = text[:start] + noise + text[start + random.choice([0, 1, 40, len(text)]) :]
    assert sum(len(unit.lines) for unit, _ in parsed_units(text, "python")) >= text.count("\n")


def is_cosmetic(before, after):
    return irt.diff(before, after, language="python").changes <= {"format", "names", "debug"}


def swapped(template):
    """The text with `x` for each `X` and `y` for each `Y`, and the other way about."""
    return [template.replace("X", a).replace("Y", b) for a, b in ("xy", "yx")]


@pytest.mark.parametrize(
    "template",
    [
        'def f(a: R.Tensor(("x", "y * 2"))):\n X = T.int64()\n return R.zeros(X)',
        'def f():\n R.func_attr({"bound": {"x": 8}})\n X = T.int64()\n return X',
        "def f(X, Y):\n return X - Y\ndef g():\n return f(x=1, y=2)",
        "def f(X, Y):\n return X - Y\ndef g(k):\n return f(**k)",
        "def f(X, Y):\n return X - Y\ng = partial(f)",
        "def f(*, X, Y):\n return X - Y",
        "class C:\n def __init__(self, X, Y):\n  self.a = X\nC(x=1, y=2)",
        "@pl.program\nclass P:\n def f(self, X, Y):\n  return X\n"
        " def g(self):\n  return self.f(\n   x=1, y=2)",
        "def f():\n def g(X, Y):\n  return X\n return g(x=1, y=2)",
        "def f():\n def g(X, Y):\n  return X\n return g",
        "def f():\n global x, y\n X = 1",
        "def f():\n x = y = 0\n def g():\n  nonlocal x, y\n  X = 1\n g()\n return x",
        "def f():\n def g():\n  return x\n X = 1\n return g",
        "def f():\n x = 0\n g = lambda: x\n X = 1\n return g",
        "def f():\n X = 1\n Y = 2\n return f'{x}'",
        "def f():\n X = 1\n return locals()",
        "def f(a):\n X = 1\n if a: x = 2\n return X",
        "def f():\n class C:\n  X = 1\n return C",
        "def f(a, b):\n if a:\n  X = 1\n if b:\n  x = 2\n return x",
        "def f(a):\n X = 1\n for x in a:\n  pass\n return x",
        "def f(a):\n x = 1\n while a():\n  g(x)\n  for X in a:\n   pass",
    ],
)
def test_a_name_that_means_something_elsewhere_is_not_free(template):
    assert not is_cosmetic(*swapped(template))


@pytest.mark.parametrize(
    "template",
    [
        "def f(X, Y):\n return X - Y\ndef g():\n return f(1, 2) + h(x=1)",
        'def f(X):\n with T.sblock("x"):\n  X[0] = 1',
        "@I.ir_module\nclass M:\n def f(X):\n  X[0] = 1\n def g(a):\n  R.call_tir(cls.f, x=a)",
        "def f(a):\n for x in a:\n  g(x)\n for X in a:\n  g(X)",
        "def f(X):\n def g(Y):\n  return X + Y\n return g(1)",
    ],
)
def test_a_name_that_is_proved_local_is_free(template):
    assert is_cosmetic(*swapped(template))


@pytest.mark.parametrize(
    "template",
    [
        "def f():\n pass\nfor i in a:\n f()\n>g()",
        "class C:\n def f(self):\n  pass\n>x = 1",
        "class C:\n a = 1\n>def f(self):\n> return 1",
        "if a:\n b()\n>def f():\n> return 1",
        "class C:\n class D:\n  a = 1\n >def f(self):\n > return 1",
    ],
)
def test_indentation_outside_functions_counts_by_its_depth_alone(template):
    inside, outside = (template.replace(">", indent) for indent in (" ", ""))
    assert not is_cosmetic(inside, outside)
    assert is_cosmetic(inside, re.sub(r"(?m)^ +", lambda found: found[0] * 4, inside))


def random_block(random, depth):
    lines = []
    for _ in range(random.randint(1, 3)):
        simple = [f"@ = {random.randrange(1000)}", "@ = [@]", "see(@)", "later(lambda: @)"]
        opening = ["if coin():", "for @ in some():", "while coin():"] * bool(depth)
        lines.append(random.choice(simple + opening))
        if lines[-1].endswith(":"):
            is_if = lines[-1].startswith("if")
            lines += [f" {line}" for line in random_block(random, depth - 1)]
            if is_if and random.random() < 0.5:
                lines += ["else:", *(f" {line}" for line in random_block(random, depth - 1))]
    return lines


def behaviour(text, seed):
    random, seen, deferred = Random(seed), [], []
    scope = {"see": seen.append, "later": deferred.append, "coin": lambda: random.random() < 0.6}
    exec(text, scope := scope | {"some": lambda: random.sample(range(99), random.randrange(3))})
    with suppress(NameError):
        scope["f"](-1, -2)
        seen += [each() for each in deferred]
    return seen


def test_a_respelling_that_is_called_cosmetic_runs_the_same():
    random, cosmetic = Random(0), 0
    for _ in range(1500):
        shape = "\n ".join(["def f(x, y):", *random_block(random, 2), "see(@)"])
        names = [random.choice("xyz") for _ in range(shape.count("@"))]
        others = names.copy()
        for at in random.choices(range(len(names)), k=random.randint(1, 2)):
            others[at] = random.choice("xyzw")
        before, after = (shape.replace("@", "{}").format(*each) for each in (names, others))
        if before != after and is_cosmetic(before, after):
            cosmetic += 1
            for seed in range(12):
                assert behaviour(before, seed) == behaviour(after, seed), f"{before}\n{after}"
    assert cosmetic > 30
