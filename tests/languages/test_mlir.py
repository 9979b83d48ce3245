from collections import Counter

import pytest
from xdsl.context import Context
from xdsl.dialects.builtin import Builtin
from xdsl.parser import Parser as XdslParser

import ir_trace_widget as irt
from ir_trace_widget import plugin
from ir_trace_widget.languages.mlir.lexing import MAX_REGION_DEPTH
from ir_trace_widget.model.statements import UNBOUND, Kind
from tests.corpus import corpus
from tests.parsed import definers, parsed_functions, parsed_units
from tests.reading import SAMPLES, read


def sample(name):
    return (SAMPLES / "mlir" / f"{name}.mlir").read_text()


def form(line):
    return parsed_functions(f"func.func @f() {{\n{line}\n}}", "mlir")["f"].forms[1]


def our_uses(text):
    """For each operation in a function, its opcode and the definition of each operand."""
    result = []
    for statements in parsed_functions(text, "mlir").values():
        assert not statements.problem
        names = [name for each in statements.forms for name in each.defs]
        values = [value for value, name in enumerate(names) if name.startswith("%")]
        rank = {value: place for place, value in enumerate(values)}
        result += [
            (each.opcode, [rank[value] for value in reads if names[value][0] == "%"])
            for each, reads in zip(statements.forms, statements.reads, strict=True)
            if each.kind in (Kind.HEADER, Kind.OPERATION)
        ]
    return result


def their_uses(text):
    def name(operation):
        return (
            operation.op_name.data if operation.name == "builtin.unregistered" else operation.name
        )

    def values(operation):
        yield from operation.results
        for block in (block for region in operation.regions for block in region.blocks):
            yield from block.args
            for inner in block.ops:
                yield from values(inner)

    def functions(operation):
        if not name(operation).endswith("module"):
            yield from [operation] * (any(values(operation)) or name(operation).endswith("func"))
            return
        for inner in operation.regions[0].ops:
            yield from functions(inner)

    context = Context(allow_unregistered=True)
    context.load_dialect(Builtin)
    result = []
    for function in functions(XdslParser(context, text).parse_module()):
        rank = {value: place for place, value in enumerate(values(function))}
        result += [(name(each), [rank[v] for v in each.operands]) for each in function.walk()]
    return result


def test_definitions_and_uses_agree_with_xdsl_on_many_dialects():
    ours = our_uses(sample("dialects.generic"))
    assert len(ours) > 100
    assert ours == their_uses(sample("dialects.generic"))


def test_definitions_and_uses_agree_with_xdsl_through_a_real_pipeline():
    steps = read(corpus("mlir/before-only-generic.log")).steps
    texts = [steps[index].before.text for index in (0, 6, 8, 11, 20, 28)]
    for text in [*texts, corpus("fhelium/poly_score/variants/lowered.generic.mlir").read_text()]:
        assert our_uses(text) == their_uses(text)


@pytest.mark.parametrize("name", ["dialects", "dialects.printed"])
def test_custom_syntax_reads_values_as_often_as_generic_syntax(name):
    def use_counts(statements):
        names = [name for each in statements.forms for name in each.defs]
        read_values = [value for reads in statements.reads for value in reads]
        assert UNBOUND not in read_values
        return sorted(Counter(value for value in read_values if names[value][0] == "%").values())

    generic = parsed_functions(sample("dialects.generic"), "mlir")
    custom = parsed_functions(sample(name), "mlir")
    assert set(generic) - set(custom) == {"outside"}
    # These two print a region inline, or under the names of the operands.
    for function in set(custom) - {"masked", "generated"}:
        assert use_counts(custom[function]) == use_counts(generic[function]), function


def test_sibling_regions_reuse_names_and_results_have_numbers():
    text = """func.func @f(%c: i1) {
      %r:2 = scf.if %c -> (i32, i32) {
        %x = arith.constant 1 : i32
        scf.yield %x, %x : i32, i32
      } else {
        %x = arith.constant 2 : i32
        scf.yield %x, %x : i32, i32
      }
      "test.use"(%r#1, %x, %r#0) : (i32, i32, i32) -> ()
    }"""
    statements = parsed_functions(text, "mlir")["f"]
    assert [definers(statements, at) for at in (3, 6, 8)] == [[2, 2], [5, 5], [1, None, 1]]
    assert statements.reads[8][0] == statements.reads[8][2] + 1
    assert statements.parents == [-1, 0, 1, 1, 1, 4, 4, 1, 0, 0]


def test_functions_are_keyed_by_symbol_and_by_module_where_that_repeats():
    def module(name, *functions):
        inner = "".join(f"func.func @{each}() {{\nreturn\n}}\n" for each in functions)
        return f"module @{name} {{\n{inner}}}\n"

    text = f"module {{\n{module('a', 'f', 'g')}{module('b', 'f')}}}"
    assert list(parsed_functions(text, "mlir")) == ["a.f", "g", "b.f"]


def test_a_function_keeps_its_symbol_beside_its_export():
    text = "hal.export @f {\n%0 = hal.count\n}\nfunc.func @f() {\nreturn\n}"
    assert list(parsed_functions(text, "mlir")) == ["f (hal.export)", "f"]


@pytest.mark.parametrize(
    ("other", "differing"),
    [
        ('%b = a.op  %y {n = 1, s = "x y"}: f32 loc("f":1:1) // Why.', set()),
        ('%a = a.op %x {n = 1, s = "x y"} : f64 loc("f":1:1)', {"types"}),
        ('%a = a.op %x {n = 1, s = "x y"} : f32 loc("f":2:1)', {"debug"}),
        ('%a = a.op %x {n = 2, s = "x y"} : f32 loc("f":1:1)', {"operation"}),
        ('%a = a.op %x {n = 1, s = "x  y"} : f32 loc("f":1:1)', {"operation"}),
        ('%a = a.op %x\n  {n = 1,\n   s = "x y"}\n  : f32 loc("f":1:1)', set()),
    ],
)
def test_each_difference_lands_in_its_own_field(other, differing):
    left, right = form('%a = a.op %x {n = 1, s = "x y"} : f32 loc("f":1:1)'), form(other)
    fields = ("operation", "types", "debug")
    assert {each for each in fields if getattr(left, each) != getattr(right, each)} == differing


def test_the_printers_lists_of_users_are_debug_information():
    assert form("// %arg0 is used by %4").kind == Kind.DEBUG
    assert form("// %arg0 is the input").kind == Kind.TEXT


def test_aliases_are_spelled_out_wherever_they_are_defined():
    text = (
        '#m = affine_map<(i) -> (i)>\nfunc.func @f() {\na.op #m "#m" loc(#l)\n}\n#l = loc("f":1:1)'
    )
    unit = parsed_units(text, "mlir")[1][0]
    assert unit.resolved[1] == 'a.op affine_map<(i) -> (i)> "#m" loc("f":1:1)'


def test_aliases_of_aliases_do_not_explode():
    aliases = "".join(f"#a{level + 1} = [#a{level}, #a{level}]\n" for level in range(200))
    units = parsed_units(f"#a0 = 1\n{aliases}func.func @f() {{\na.op #a200\n}}", "mlir")
    assert len(units[1][0].resolved[1]) < 5000


@pytest.mark.parametrize(
    ("body", "problem"),
    [
        ("scf.if %c {\n", "braces do not match"),
        ("a.op {\n" * (MAX_REGION_DEPTH + 1) + "}\n" * (MAX_REGION_DEPTH + 2), "regions nest"),
    ],
    ids=["cut off", "deep"],
)
def test_what_does_not_parse_is_read_by_line_and_spares_its_neighbours(body, problem):
    functions = parsed_functions(
        f"func.func @g() {{\nreturn\n}}\nfunc.func @f() {{\n{body}", "mlir"
    )
    assert problem in functions["f"].problem
    assert not functions["g"].problem


def test_a_wrapped_block_label_ends_at_its_colon():
    text = "func.func @f() {\n^bb0(%a: f32,\n  %b: f32):\n  a.op %b\n}"
    statements = parsed_functions(text, "mlir")["f"]
    assert (statements.starts, definers(statements, 2)) == ([0, 1, 3, 4, 5], [1])


LOCATED = """\
#loc = loc("k.py":3:1)
func.func @f(%a: i32 loc(#loc)) {
  %0 = arith.addi %a, %a : i32 loc(#loc2)
  %1 = arith.muli %a, %a : i32 loc(unknown)
  scf.execute_region {
  ^bb0(%b: i32 loc(#loc)):
    scf.yield loc(#undefined)
  } loc("k.py":9:2)
  return loc(#loc3)
} loc(#loc)
#loc1 = loc("k.py":4:7)
#loc2 = loc("sum"(#loc1))
#loc3 = loc(unknown)
"""


def test_an_operation_is_anchored_at_its_own_resolved_location():
    forms = parsed_functions(LOCATED, "mlir")["f"].forms
    assert {each.opcode: each.anchor for each in forms if each.opcode} == {
        "func.func": 'loc("k.py":3:1)',
        "arith.addi": 'loc("sum"("k.py":4:7))',
        "arith.muli": "",
        "scf.execute_region": 'loc("k.py":9:2)',
        "block": "",
        "scf.yield": "",
        "return": "",
    }


def frames_by_line(text):
    parser = plugin.Parser()
    module = parser.module(plugin.SnapshotPool().from_text(text, "mlir"))
    return dict(parser.syntaxes["mlir"].locations(module, module.functions["f"]))


def test_an_operation_with_regions_is_located_at_its_first_line():
    assert frames_by_line(LOCATED) == {
        0: (("k.py", 3, 1),),
        1: (("k.py", 4, 7),),
        3: (("k.py", 9, 2),),
    }


@pytest.mark.parametrize(
    ("location", "frames"),
    [
        ('callsite(#lib at callsite("a":2:3 at "b":4))', [("l", 1, 1), ("a", 2, 3), ("b", 4, 0)]),
        ('"jit/dot"(callsite("f"("b.py":10:11 to :16) at #lib))', [("b.py", 10, 11), ("l", 1, 1)]),
        ('fused<#di<at = #lib, "x":3>>["a":1:2, "a":1:2, "a":5:6]', [("a", 1, 2), ("a", 5, 6)]),
        ('"caf\\C3\\A9 \\22x\\22\\\\.py":7:1', [('caf\xe9 "x"\\.py', 7, 1)]),
        ('fused["name", unknown, "-":0:0, #undefined]', []),
    ],
)
def test_locations_give_their_frames_innermost_first(location, frames):
    text = f'#lib = loc("l":1:1)\nfunc.func @f() {{\na.op loc({location})\n}}'
    assert list(frames_by_line(text).get(1, ())) == frames


def changes(template, before, after):
    return irt.diff(template.replace("?", before), template.replace("?", after)).changes


@pytest.mark.parametrize(
    "opener",
    [
        "omp.task depend(taskdependin -> ? : i32)",
        "a.op (? as i32)",
        "a.op map(? = 1)",
        "a.op ? in (4)",
        "a.op(?: i32)",
        "a.dispatch @entry(? : i32)",
        "transform.sequence ? : i32",
    ],
)
def test_a_name_that_is_defined_around_an_operation_is_its_operand(opener):
    text = f"func.func @f(%arg0: i32, %arg1: i32) {{\n{opener} {{\na.end\n}}\nreturn\n}}"
    assert changes(text, "%arg0", "%arg1") == {"operands"}


def test_an_operand_may_be_defined_further_down_or_outside_an_excerpt():
    later = "func.func @f() {\na.op -> ? {\na.end\n}\n%a = a.one\n%b = a.two\n}"
    assert changes(later, "%a", "%b") == {"operands"}
    excerpt = "%0 = scf.for %i = ? to %n {\na.use %i\n}"
    assert changes(excerpt, "%arg0", "%arg1") - {"names", "format"}


@pytest.mark.parametrize(
    "body",
    [
        "a.op %x -> ? {\na.use ?\n}",
        "%0 = stablehlo.while(? = %x) : i32\n cond {\na.use ?\n} do {\na.use ?\n}",
        "%0 = stablehlo.reduce(%x init: %x) : i32\n reducer(?: i32) {\na.use ?\n}",
    ],
)
def test_a_renamed_region_argument_is_a_change_of_names(body):
    assert changes(f"func.func @f(%x: i32) {{\n{body}\n}}", "%p", "%q") == {"names"}


def test_distinct_attributes_are_told_by_who_shares_them_and_not_by_number():
    def program(*numbers):
        lines = (f"a.op{at} {{group = distinct[{each}]<>}}\n" for at, each in enumerate(numbers))
        return f"func.func @f() {{\n{''.join(lines)}}}"

    def is_real(before, after):
        return bool(irt.diff(before, after).changes - {"format", "names", "debug"})

    assert not is_real(program(1, 2, 2), program(0, 1, 1))
    assert is_real(program(0, 1, 1), program(0, 0, 1))
    assert is_real(program(0, 1, 1), program(0, 0, 0))


def test_an_annotation_with_a_number_changes_no_type():
    plain, annotated = (
        form(f"%0 = a.b %x {each}: i32") for each in ("", "{loop.stage = 0 : i32} ")
    )
    assert plain.types == annotated.types == "i32"
    assert form("%0 = a.b %x {loop.stage = 0 : i64} : i32").operation != annotated.operation
