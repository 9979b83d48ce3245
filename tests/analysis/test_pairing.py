"""A few lines of IR beside what the diff must say of them."""

from textwrap import dedent

import ir_trace_widget as irt
from ir_trace_widget.analysis import sequences
from tests.corpus import line_of


def diff_of(before, after, language):
    return irt.diff(dedent(before).lstrip("\n"), dedent(after).lstrip("\n"), language=language)


def changes(before, after, language="mlir"):
    """`{(first line before, first line after): kinds}` for what changed; 0 stands for none."""
    return {
        (min(pair.before, default=0), min(pair.after, default=0)): " ".join(sorted(pair.changes))
        for pair in diff_of(before, after, language).pairs
        if pair.changes
    }


def links(before, after, language="mlir"):
    found = diff_of(before, after, language).links
    assert all(link.inferred for link in found)
    return [(link.kind, link.before[0], link.after[0]) for link in found]


def function(*body, name="f"):
    lines = "".join(f"  {line}\n" for line in body)
    return f"func.func @{name}(%a: i32, %b: i32) -> i32 {{\n{lines}}}\n"


ADD, MUL = "arith.addi %a, %b : i32", "arith.muli %a, %b : i32"


def test_an_insertion_only_renames_what_follows():
    before = function(f"%0 = {ADD}", "return %0 : i32")
    after = function(f"%0 = {MUL}", f"%1 = {ADD}", "return %1 : i32")
    assert changes(before, after) == {(0, 2): "inserted", (2, 3): "names", (3, 4): "names"}


def test_identical_text_that_reads_another_value_is_a_change():
    before = function(f"%0 = {ADD}", f"%1 = {MUL}", "return %1 : i32")
    after = function(f"%0 = {MUL}", f"%1 = {ADD}", "return %1 : i32")
    found = changes(before, after)
    assert found.pop((4, 4)) == "operands"
    assert sorted(found.values()) == ["names", "names order"]


def test_swapped_operands_survive_a_dropped_argument():
    before = "func.func @f(%0: i1, %1: i32, %2: i32) {\n  %3 = arith.subi %1, %2 : i32\n}\n"
    after = "func.func @f(%0: i32, %1: i32) {\n  %2 = arith.subi %X, %Y : i32\n}\n"
    assert changes(before, after.replace("X", "0").replace("Y", "1"))[2, 2] == "names"
    assert "operands" in changes(before, after.replace("X", "1").replace("Y", "0"))[2, 2]


def test_hoisting_is_nesting():
    loop = "scf.for %i = %a to %b step %a : i32 {"
    before = function(loop, f"  %0 = {ADD}", '  "use.it"(%0, %i) : (i32, i32) -> ()', "}")
    after = function(f"%0 = {ADD}", loop, '  "use.it"(%0, %i) : (i32, i32) -> ()', "}")
    assert changes(before, after) == {(3, 2): "format nesting"}


def test_the_first_of_two_equal_operations_survives_elimination():
    before = function(f"%0 = {ADD}", f"%1 = {ADD}", "%2 = arith.subi %1, %0 : i32")
    after = function(f"%0 = {ADD}", "%1 = arith.subi %0, %0 : i32")
    assert changes(before, after) == {(3, 0): "deleted", (4, 3): "names operands"}
    assert links(before, after) == [("merged", 3, 2)]


def test_swapped_functions_are_a_change_and_the_smaller_one_moves():
    small, large = function(f"%0 = {ADD}", name="g"), function(f"%0 = {MUL}", "return %0 : i32")
    assert changes(small + large, large + small) == {(1, 5): "order"}


def test_a_renamed_function_keeps_its_body():
    body = (f"%0 = {ADD}", f"%1 = {MUL}", "%2 = arith.subi %0, %1 : i32", "return %2 : i32")
    edited = (body[0], body[1].replace("muli", "divsi"), *body[2:])
    assert changes(function(*body), function(*body, name="g")) == {(1, 1): "operation"}
    assert changes(function(*body), function(*edited, name="g")).keys() == {(1, 1), (3, 3)}


HELPER = function(f"%0 = {MUL}", "%1 = arith.subi %0, %a : i32", "return %1 : i32", name="g")
CALLING = function(
    "%0 = func.call @g(%a, %b) : (i32, i32) -> i32", f"%1 = {ADD}", "return %0 : i32"
)
INLINED = function(f"%0 = {MUL}", "%1 = arith.subi %0, %a : i32", f"%2 = {ADD}", "return %1 : i32")


def test_outlined_and_inlined_statements_are_followed():
    outlined = changes(INLINED, HELPER + CALLING)
    assert outlined[2, 2] == outlined[3, 3] == "nesting operands"
    inlined = changes(HELPER + CALLING, INLINED)
    assert inlined[2, 2] == inlined[3, 3] == "nesting operands"


def test_a_function_that_is_inlined_and_kept_is_linked_to_its_copy():
    assert links(HELPER + CALLING, HELPER + INLINED) == [("copied", 2, 7), ("copied", 3, 8)]


def test_a_statement_that_moves_to_a_callee_is_linked():
    call, end = "%r = func.call @g(%a, %b) : (i32, i32) -> i32", "return %a : i32"
    before = function(end, name="g") + function(f"%0 = {MUL}", call, end)
    after = function(f"%0 = {MUL}", end, name="g") + function(call, end)
    assert links(before, after) == [("moved", 5, 2)]


def test_fusion_and_expansion_are_links():
    apart = function(f"%0 = {MUL}", "%1 = arith.addi %0, %b : i32", "return %1 : i32")
    fused = function("%0 = math.fma %a, %b, %b : i32", "return %0 : i32")
    assert links(apart, fused) == [("fused", 2, 2)]
    assert links(fused, apart) == [("converted", 2, 2)]


def test_an_edited_constant_keeps_its_type_sooner_than_its_place():
    lines = "%w = {} dense<1.0> : tensor<8xf32>", "%c = arith.constant {} : i32", "return %a : i32"
    text = function(*lines).replace("{\n", "{{\n").replace("\n}", "\n}}")
    found = changes(text.format("arith.constant", 1), text.format("llvm.mlir.constant", 2))
    assert (found[2, 2], found[3, 3]) == ("operation", "operation")


def test_an_operation_that_becomes_a_loop_is_linked_to_it():
    before = function('"vec.copy"(%a, %b) : (i32, i32) -> ()', "return %a : i32")
    after = function("affine.for %i = 0 to 4 {", "  my.move %a[%i], %b[%i]", "}", "return %a : i32")
    assert links(before, after) == [("expanded", 2, 2), ("expanded", 2, 3)]


def test_a_split_block_keeps_its_label():
    head, loop = "define void @f(i32 %n) {\n  br label %1\n", "  call void @a()\n  call void @b()\n"
    before = f"{head}1:\n{loop}  ret void\n}}\n"
    after = f"{head}1:\n  br label %2\n2:\n{loop}  ret void\n}}\n"
    found = changes(before, after, "llvm")
    assert found[3, 5] == "names"
    assert not found.keys() & {(4, 6), (5, 7), (6, 8)}


def test_assigning_over_a_variable_in_a_loop_is_no_renaming():
    before = "def f(x):\n    for i in pl.range(4):\n        x = pl.add(x, i)\n"
    assert "operands" in changes(before, before.replace("x = ", "y = "), "python")[3, 3]


def test_text_that_does_not_parse_is_compared_by_line_and_says_so():
    before = "def f(x):\n    if x:\n        y = g(x\n    z = 1\n\ndef h(x):\n    a = x\n"
    after = before.replace("    z = 1", "        z = 1").replace("a = x", "b = x")
    assert changes(before, after, "python") == {(4, 4): "format nesting", (7, 7): "names"}
    assert "Function f does not parse" in diff_of(before, after, "python").notes[0]


def test_nothing_pairs_across_languages():
    trace = irt.Trace()
    trace.record("input", "def f(x):\n    y = g(x)\n", language="python")
    step = trace.record("codegen", "void f(int x) {\n    y = g(x)\n}\n", language="c")
    assert trace.diff(step).changes == {"inserted", "deleted"}


def test_blank_lines_are_format():
    assert changes("a = 1\nb = 2\n", "a = 1\n\nb = 2\n", "python") == {(0, 2): "format"}


def test_a_5000_term_expression():
    before = f"def f(x):\n    return {' + '.join(['x'] * 5000)}\n"
    assert changes(before, before.replace("x + x\n", "x - x\n"), "python") == {(2, 2): "operation"}


def test_a_function_of_look_alikes_falls_back_and_says_so(monkeypatch):
    monkeypatch.setattr(sequences, "MAX_EXACT_CELLS", 64**2)
    monkeypatch.setattr(sequences, "WINDOW", 64)
    before = [f'"op.{at * at % 7 % 2}"(%a) : (i32) -> ()' for at in range(1000)]
    after = [line for at, line in enumerate(before) if at % 50 != 7]
    diff = diff_of(function(*before), function(*after), "mlir")
    assert "piece by piece" in diff.notes[0]
    assert sum(bool(pair.changes) for pair in diff.pairs) < 60


def test_the_account_names_the_largest_changes():
    before = function(f"%0 = {ADD}", f"%1 = {MUL}", "return %1 : i32")
    after = function("%0 = arith.muli %a, %b : i64", "return %0 : i32")
    assert diff_of(before, after, "mlir").account == "-1 arith.addi, 1 retyped, 1 renamed"


def test_a_fused_node_is_the_one_whose_untouched_users_it_took_over():
    trace = irt.example("rlx")
    step = trace.step("MIR (optimized)")
    fused = line_of(step.after, "= fused_mm_bias(")
    (pair,) = [pair for pair in trace.diff(step).pairs if fused in pair.after]
    assert pair.before[0] == line_of(step.before, "= Add(%22, %11)")


def test_a_module_that_loses_or_gains_its_only_value_is_the_same_module():
    full, empty = "builtin.module {\n  %0 = arith.constant 1 : i32\n}\n", "builtin.module {\n}\n"
    trace = irt.Trace.from_snapshots([("input", full), ("dce", empty), ("undo", full)])
    assert [trace.diff(at).account for at in (1, 2)] == ["-1 arith.constant", "+1 arith.constant"]


def test_a_cast_of_another_value_from_another_line_is_not_the_old_one_edited():
    before = function(
        '%0 = my.cast %a : i32 to i8 loc("k.py":1:1)',
        '%1 = my.dot %0 : i8 to i32 loc("k.py":2:1)',
        "return %1 : i32",
    )
    after = function(
        '%0 = my.alloc %a : i32 to index loc("k.py":1:1)',
        '%1 = my.mma %0 : index to f32 loc("k.py":2:1)',
        '%2 = my.cast %1 : f32 to i32 loc("k.py":2:1)',
        "return %2 : i32",
    )
    assert (2, 4) not in changes(before, after)


def test_a_layout_conversion_is_not_the_source_of_a_cast_on_its_line():
    def function(*body):
        lines = (f'  {each} loc("k.py":3:0)' for each in body)
        return "\n".join(["func.func @f(%x: f32) {", *lines, "  return", "}"])

    before = function(
        "%a = arith.truncf %x : f32 to f16", "%b = ttg.convert_layout %a : f16 -> f16"
    )
    after = function(*(f"%{at} = llvm.fptrunc %x : f32 to f16" for at in range(4)))
    trace = irt.Trace.from_snapshots([("input", before), ("lower", after)])
    assert {trace.history(1, line)[0].text.split()[2] for line in range(2, 6)} == {"arith.truncf"}
