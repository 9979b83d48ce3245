import random
import re
from collections import Counter

import pytest
from llvmlite import binding

from ir_trace_widget.languages.llvm.lexing import find_functions, line_facts, statement_starts
from ir_trace_widget.languages.llvm.lines import ENTRY, LineReader
from ir_trace_widget.languages.llvm.scanner import Scanner
from ir_trace_widget.model.statements import Kind, statement_texts
from ir_trace_widget.plugin import Memo, in_one_scope
from ir_trace_widget.registry import detect_language
from tests.corpus import ROOT
from tests.parsed import definers, parsed_functions, parsed_units

SAMPLES = ROOT / "tests" / "samples" / "llvm"


def sample(name):
    return (SAMPLES / name).read_text(encoding="utf-8")


def form_of(line, definitions=""):
    return parsed_functions(f"define void @f() {{\n{line}\n}}\n{definitions}", "llvm")["f"].forms[1]


def meaning(text):
    """Everything that is neither layout, nor a local name, nor debug information."""
    return [
        (form.operation, form.types)
        for _, statements in parsed_units(text, "llvm")
        for form in statements.forms
        if form.kind not in (Kind.BLANK, Kind.DEBUG)
    ]


def read_by_llvm(function):
    """Each instruction's opcode and local operands, as places in the function."""
    blocks = list(function.blocks)
    instructions = [each for block in blocks for each in block.instructions]
    kinds = {"argument": list(function.arguments), "block": blocks, "instruction": instructions}
    places = {
        value: (kind, at) for kind, values in kinds.items() for at, value in enumerate(values)
    }
    for each in instructions:
        operands = [*each.operands, *(each.incoming_blocks if each.opcode == "phi" else ())]
        yield each.opcode, Counter(places[value] for value in operands if value in places)


def read_by_us(statements):
    kinds = [form.kind for form in statements.forms]
    header = kinds.index(Kind.HEADER)
    instructions = [at for at, kind in enumerate(kinds) if kind == Kind.OPERATION]
    blocks = list(dict.fromkeys(statements.parents[at] for at in instructions))

    def place(value, owner):
        if owner is None:
            return "block", 0
        if owner == header:
            return "argument", value
        if kinds[owner] == Kind.LABEL:
            return "block", blocks.index(owner)
        return "instruction", instructions.index(owner)

    for at in instructions:
        operands = map(place, statements.reads[at], definers(statements, at))
        yield statements.forms[at].opcode, Counter(operands)


@pytest.mark.parametrize("name", ["program.ll", "syntax.ll", "odd.ll"])
def test_definitions_and_uses_agree_with_llvms_own_parser(name):
    module = binding.parse_assembly(sample(name), binding.create_context())
    theirs = {f.name: list(read_by_llvm(f)) for f in module.functions if not f.is_declaration}
    ours = parsed_functions(sample(name), "llvm")
    assert detect_language(sample(name)) == "llvm"
    assert {name: list(read_by_us(statements)) for name, statements in ours.items()} == theirs


def scanned_one_by_one(lines):
    starts, forms = statement_starts(lines, Memo(line_facts)), Scanner().forms
    texts = statement_texts(lines, starts)
    return in_one_scope([forms[text.strip()] for text in texts], starts, is_function=True)


EDITS = [
    (r"%(\d+)", r"%\g<1>1"),
    (r"%(\d+)", r"%v\1"),
    (r"%(\d+)", r"%\1x"),
    (r"\bi32\b", "%7"),
    (r"\bi32\b", "i16"),
    (r"$", " ; was %3"),
    (r"$", ","),
    (r"^  ", "    "),
    (r".*", ""),
    (r"; preds.*", ""),
]


@pytest.mark.parametrize("name", sorted(path.name for path in SAMPLES.glob("*.ll")))
def test_reading_lines_by_their_like_equals_scanning_each(name):
    text, chance, reader = sample(name).split("\n"), random.Random(name), LineReader()
    for _, start, stop in find_functions(text)[:4]:
        lines = text[start:stop][:150]
        for _ in range(25):
            read, expected = reader.statements(lines, is_function=True), scanned_one_by_one(lines)
            assert (read.starts, read.parents) == (expected.starts, expected.parents)
            assert (read.reads, read.shapes) == (expected.reads, expected.shapes)
            for form, other in zip(read.forms, expected.forms, strict=True):
                assert form._replace(uses=()) == other._replace(uses=())
                assert all(a in (b, ENTRY) for a, b in zip(form.uses, other.uses, strict=True))
            at, lines = chance.randrange(len(lines)), list(lines)
            lines[at] = re.sub(*chance.choice(EDITS), lines[at], count=1)


def test_typed_pointers_to_named_types_are_types():
    form = form_of("%3 = call %T* bitcast (i8* (%U*)* @g to %T* (%0*)*)(%0* %1, %T** %T)")
    assert (form.defs, form.uses) == (("%3",), ("%1", "%T"))
    assert re.findall(r"%\w", form.types) == ["%T", "%U", "%T", "%0", "%0", "%T"]


def test_wrapped_instructions_are_one_statement_each():
    statements = parsed_functions(sample("program.ll"), "llvm")["_Z4pickiPi"]
    heights = {
        form.opcode: statements.starts[at + 1] - statements.starts[at]
        for at, form in enumerate(statements.forms)
        if form.opcode in ("switch", "invoke", "landingpad")
    }
    assert heights == {"switch": 4, "invoke": 2, "landingpad": 2}


def test_functions_are_named_as_banners_name_them():
    text = 'define void @"caf\\C3\\A9 \\22x\\22"() {\n}\ndefine void @a-b.c() {\n}'
    assert list(parsed_functions(text, "llvm")) == ['café "x"', "a-b.c"]


def test_a_function_that_is_cut_off_ends_at_the_next():
    text = "define void @f() {\n  call void @h(i32 1,\ndefine void @g() {\n  ret void\n}"
    assert [len(unit.lines) for unit, _ in parsed_units(text, "llvm")] == [2, 3]


def test_a_pasted_snippet_has_values():
    (statements,) = parsed_functions("%a = add i32 1, 2\n%b = mul i32 %a, %c", "llvm").values()
    assert definers(statements, 1) == [0, None]


def test_an_entry_block_without_a_label_keeps_its_name_when_arguments_go():
    def phi(arguments, entry):
        text = f"define void @f({arguments}) {{\n  %p = phi i1 [ true, {entry} ]\n}}"
        return parsed_functions(text, "llvm")["f"].forms[1]

    assert phi("i32 %0, i32 %1", "%2") == phi("i32 %0, i32 %named", "%1")


def test_renumbered_attributes_and_metadata_mean_the_same():
    text = sample("program.ll")
    renumbered = re.sub(r'"[^"]*"|([#!])(\d+)', lambda m: f"{m[1]}9{m[2]}" if m[1] else m[0], text)
    forms = [
        [form[:5] for _, statements in parsed_units(each, "llvm") for form in statements.forms]
        for each in (text, renumbered)
    ]
    assert renumbered != text
    assert forms[0] == forms[1]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("5:   ; preds = %1, %2", '"a label":'),
        ("%a = add i32 %b, 1 ; why", "%7=add  i32\t%0 ,\n 1"),
        ("store i32 0, ptr %p, !dbg !4, !DIAssignID !5", "store i32 0, ptr %q"),
        ("#dbg_value(i32 %0, !1, !DIExpression(), !2)", "#dbg_declare(ptr null, !3, !4, !5)"),
        ("call void @llvm.dbg.value(metadata i32 %0, metadata !1)", "#dbg_label(!1, !2)"),
    ],
)
def test_names_comments_and_debug_information_are_not_the_operation(one, other):
    assert form_of(one)[:4] == form_of(other)[:4]


@pytest.mark.parametrize(
    ("one", "other", "field"),
    [
        ("%a = add nsw i32 %b, 1", "%a = add i32 %b, 1", "operation"),
        ("%a = add i32 %b, 1", "%a = add i32 1, %b", "operation"),
        ("%a = fadd float %b, 1.0e+00", "%a = fadd float %b, 1.0e-00", "operation"),
        ("call void @f(ptr @1)", "call void @f(ptr @2)", "operation"),
        ("tail call void @f()", "call void @f()", "operation"),
        ("call void @f() #1", "call void @f() #2", "operation"),
        ("store i8 0, ptr %p, !tbaa !1", "store i8 0, ptr %p, !tbaa !2", "operation"),
        ('call void asm "a ; %1", ""()', 'call void asm "a ; %2", ""()', "operation"),
        ('call void asm "a !dbg !1", ""()', 'call void asm "a !dbg !2", ""()', "operation"),
        ("ret ptr blockaddress(@g, %1)", "ret ptr blockaddress(@g, %2)", "operation"),
        ("%a = alloca %struct.A", "%a = alloca %struct.B", "types"),
        ("%a = load <4 x i32>, ptr %p", "%a = load <8 x i32>, ptr %p", "types"),
        ("%a = load i8, ptr %p", "%a = load i8, ptr addrspace(1) %p", "types"),
        ("ret void, !dbg !1", "ret void, !dbg !2", "debug"),
    ],
)
def test_a_change_lands_in_one_field(one, other, field):
    one, other = form_of(one), form_of(other)
    fields = ("operation", "types", "debug")
    assert [each for each in fields if getattr(one, each) != getattr(other, each)] == [field]


@pytest.mark.parametrize(
    ("line", "definitions", "old", "new"),
    [
        ("call void @g() #0", "attributes #0 = { nounwind }", "nounwind", "cold"),
        ("store i8 0, ptr %p, !tbaa !0", '!0 = !{!1}\n!1 = !{!"a b"}', "a b", "a  b"),
        ("br label %a, !llvm.loop !0", '!0 = distinct !{!0, !1}\n!1 = !{!"x"}', "x", "y"),
        ("fence acquire, !m !1", "!0 = !{!1, i8 1}\n!1 = !{!0}", "i8 1", "i8 2"),
    ],
)
def test_a_change_in_a_definition_reaches_its_users(line, definitions, old, new):
    changed = definitions.replace(old, new)
    assert form_of(line, definitions).operation != form_of(line, changed).operation


def test_scopes_that_differ_only_in_identity_stay_apart():
    scopes = "!0 = !{!2}\n!1 = !{!3}\n!2 = distinct !{!2}\n!3 = distinct !{!3}"
    loads = [form_of(f"%a = load i8, ptr %p, !noalias !{number}", scopes) for number in (0, 1)]
    assert loads[0].operation != loads[1].operation


def test_source_lines_are_debug_information_even_in_loop_metadata():
    text = sample("program.ll")
    assert meaning(re.sub(r"line: (\d+)", r"line: 1\1", text)) == meaning(text)


def test_the_attributes_comment_counts_only_where_its_group_is_not_printed():
    comment, function = "; Function Attrs: cold\n", "define void @f() #0 {\n}\n"
    group = 'attributes #0 = { cold "a"="b" }'
    assert meaning(comment + function + group) == meaning(function + group)
    assert meaning(comment + function) != meaning(function)


def test_a_long_chain_of_metadata_needs_no_recursion():
    chain = "\n".join(f"!{at} = !{{!{at + 1}, !{at + 1}}}" for at in range(3000))
    ends = [form_of("fence acquire, !m !0", f"{chain}\n!3000 = !{{i8 {end}}}") for end in (1, 2)]
    assert ends[0].operation != ends[1].operation
    assert len(ends[0].operation) < 100


def test_machine_code_is_cut_into_functions_and_read_by_line():
    text = (
        "# Machine code for function a: b: NoPHIs\n"
        "  BUNDLE implicit $r1 {\n  }\n"
        "  renamable $eax = nsw ADD32rr $eax, $esi\n"
        "32B\t  renamable $eax = nsw ADD32rr $eax, $esi, debug-location !4; a.c:1:2\n"
        "# End machine code for function a: b.\n"
        "\n# Machine code for function c: IsSSA\n"
    )
    functions = parsed_functions(text, detect_language(text))
    plain, numbered = functions["a: b"].forms[3:5]
    assert list(functions) == ["a: b", "c"]
    assert (plain.opcode, plain.operation) == ("ADD32rr", numbered.operation)
    assert numbered.debug == ", debug-location !4; a.c:1:2"
