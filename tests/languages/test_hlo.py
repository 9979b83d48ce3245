import re
from random import Random

import pytest

import ir_trace_widget as irt
from ir_trace_widget.parser import Parser
from ir_trace_widget.plugin import Kind, Location, Snapshot
from tests.compilers.xla.dumps import EXPECTED, trace_of
from tests.corpus import line_of
from tests.parsed import definers, parsed_functions

COSMETIC = {"format", "names", "debug"}
OLDER = r"""HloModule jit_f, entry_computation_layout={(f32[4]{0})->f32[4]{0}}

ENTRY main.5 {
  Arg_0.1 = f32[4]{0} parameter(0)
  constant.2 = c64[2]{0} constant({(1, 2), (3, 4)})
  pair.3 = (f32[4]{0}, /*index=1*/c64[2]{0}) tuple(f32[4]{0} Arg_0.1, /*index=1*/constant.2)
  ROOT sine.4 = f32[4]{0:T(8)} sine(Arg_0.1), control-predecessors={pair.3}, METADATA
}
""".replace("METADATA", r'metadata={op_name="}" source_file="caf\303\251.py" source_line=7}')


def final(sample):
    return trace_of(sample).step("buffer-assignment").before


def kinds(before, after):
    return {kind for pair in irt.diff(before, after).pairs for kind in pair.changes}


def frames_at(snapshot, line):
    parser = Parser()
    module = parser.module(snapshot)
    unit, offset = module.locate(line - 1)
    return parser.syntaxes["hlo"].locations(module, unit).get(offset)


def test_the_short_form_and_typed_operands():
    main = parsed_functions(OLDER, "hlo")["main"]
    assert [form.opcode for form in main.forms[1:5]] == ["parameter", "constant", "tuple", "sine"]
    assert [definers(main, index) for index in range(1, 5)] == [[], [], [1, 2], [1, 3]]
    assert main.forms[4].types == "f32[4]{0:T(8)}"


@pytest.mark.parametrize("sample", ["mlp", "decode", "medley"])
def test_every_line_of_a_computation_is_understood(sample):
    for step in trace_of(sample).steps:
        if step.after.language == "hlo":
            for body in parsed_functions(step.after.text, "hlo").values():
                assert {form.kind for form in body.forms[1:-1]} == {Kind.OPERATION}
                assert all(None not in definers(body, at) for at in range(len(body.forms)))


@pytest.mark.parametrize("sample", ["mlp", "decode", "medley"])
def test_renumbered_values_are_cosmetic(sample):
    text = final(sample).text
    names = re.findall(r"(%\S+) = ", text)
    renamed = dict(zip(names, Random(0).sample(names, len(names)), strict=True))
    other = re.sub(r"%[\w.-]+", lambda found: renamed.get(found[0], found[0]), text)
    assert kinds(text, other) == {"names"}


def test_metadata_is_debug_information():
    text = final("mlp").text
    assert kinds(text, text.replace("jvp()", "f").replace(" line=1", " line=2")) == {"debug"}


def test_a_string_is_not_taken_for_metadata():
    text = OLDER.replace("parameter(0)", 'parameter(0), backend_config="a, metadata={x}"')
    assert kinds(text, text.replace("{x}", "{y}")) == {"operation"}


@pytest.mark.parametrize("seed", range(4))
def test_no_real_change_is_hidden(seed):
    """Any word or sign of an instruction counts, but for its name, comments and metadata."""
    random = Random(seed)
    parsed = Parser().module(final("medley")).functions.values()
    bodies = [unit.lines for unit in parsed if len(unit.lines) < 40]
    for _ in range(100):
        lines = list(random.choice(bodies))
        text, index = "\n".join(["HloModule m", *lines]), random.randrange(1, len(lines) - 1)
        line = lines[index]
        shown = re.sub(r"%\S+ =|, metadata=\{.*?\}|/\*.*?\*/", lambda at: " " * len(at[0]), line)
        token = random.choice(list(re.finditer(r"%[\w.-]+|\w+|\S", shown)))
        others = set(re.findall(r"(%\S+) = ", text) if token[0][0] == "%" else ["7", "x", ""])
        other = random.choice(sorted(others - {token[0]}))
        lines[index] = line[: token.start()] + other + line[token.end() :]
        assert kinds(text, "\n".join(["HloModule m", *lines])) - COSMETIC, lines[index]


@pytest.mark.parametrize("origin", EXPECTED["origins"], ids=lambda origin: origin["text"])
def test_the_corpus_has_its_source_lines(origin):
    frames = frames_at(final("mlp"), line_of(final("mlp"), origin["text"]))
    assert [frame.line for frame in frames] == [origin["source_line"], 17, 22]
    assert {frame.file for frame in frames} == {"/src/model/a.py"}


def test_parents_that_are_printed_rightly_give_the_same_frames():
    lines = tuple(
        re.sub(r"(?<=parent_frame_id=)\d+", lambda at: str(int(at[0]) - 1), line)
        for line in final("mlp").lines
    )
    line = line_of(final("mlp"), " tanh(")
    assert frames_at(Snapshot(lines, "hlo"), line) == frames_at(final("mlp"), line)
    assert frames_at(final("mlp"), line)[0].column == len("    h = ") + 1


def test_older_metadata_names_the_line_itself():
    snapshot = Snapshot(tuple(OLDER.splitlines()), "hlo")
    assert frames_at(snapshot, 7) == (Location("café.py", 7),)
    assert frames_at(snapshot, 6) is None


def with_computations_renamed(text, names):
    return re.sub(r"%[\w.-]+", lambda found: names.get(found[0], found[0]), text)


def computation_names(text):
    return re.findall(r"^(%\S+) \(", text, re.MULTILINE)


@pytest.mark.parametrize("sample", ["mlp", "decode", "medley"])
@pytest.mark.parametrize("with_values", [False, True])
def test_renumbered_computations_are_cosmetic(sample, with_values):
    text = final(sample).text
    names = computation_names(text)
    shifted = dict(zip(names, [*names[1:], "%fused_computation.999"], strict=True))
    values = re.findall(r"(%\S+) = ", text) if with_values else []
    shifted |= zip(values, Random(0).sample(values, len(values)), strict=True)
    assert kinds(text, with_computations_renamed(text, shifted)) == {"names"}


def calling(*computations, calls):
    """Each computation is a name and an opcode."""
    bodies = [
        f"%{name} (p: f32[]) -> f32[] {{\n  %p.{opcode} = f32[] parameter(0)\n"
        f"  ROOT %{opcode}.1 = f32[] {opcode}(%p.{opcode})\n}}\n\n"
        for name, opcode in computations
    ]
    return (
        f"HloModule m\n\n{''.join(bodies)}ENTRY %main (x: f32[]) -> f32[] {{\n"
        f"  %x = f32[] parameter(0)\n  ROOT %y = f32[] fusion(%x), calls=%{calls}\n}}\n"
    )


def test_a_call_that_reads_the_same_shows_when_its_callee_is_another():
    before = calling(("f.1", "sine"), ("f.2", "cosine"), calls="f.1")
    after = calling(("f.2", "sine"), ("f.1", "cosine"), calls="f.1")
    assert kinds(before, after) == {"names", "operation"}
    assert kinds(before, after.replace("calls=%f.1", "calls=%f.2")) == {"names"}


def test_a_new_computation_that_shifts_the_others_is_all_that_shows():
    before = calling(("f.1", "sine"), ("f.2", "cosine"), calls="f.2")
    after = calling(("f.1", "tanh"), ("f.2", "sine"), ("f.3", "cosine"), calls="f.3")
    assert kinds(before, after) - COSMETIC == {"inserted"}
    assert kinds(after, before) - COSMETIC == {"deleted"}


@pytest.mark.parametrize("seed", range(6))
def test_renumbering_hides_no_change_of_callee(seed):
    random, text = Random(seed), final("medley").text
    names = computation_names(text)
    call = random.choice(list(re.finditer(r"(?<=calls=)%[\w.-]+", text)))
    opcodes = {
        f"%{name}": [form.opcode for form in body.forms]
        for name, body in parsed_functions(text, "hlo").items()
    }
    other = random.choice([name for name in names if opcodes[name] != opcodes[call[0]]])
    edited = text[: call.start()] + other + text[call.end() :]
    shuffled = dict(zip(names, random.sample(names, len(names)), strict=True))
    assert kinds(text, with_computations_renamed(edited, shuffled)) - COSMETIC == {"operation"}


def test_the_frames_that_ran_a_cell_are_left_out():
    text = (
        'HloModule m\n\nFileNames\n1 "runpy.py"\n2 "/lib/IPython/core/interactiveshell.py"\n'
        '3 "cell.py"\n\nFileLocations\n'
        + "".join(f"{at} {{file_name_id={at} line=7}}\n" for at in (1, 2, 3))
        + "\nStackFrames\n"
        + "".join(f"{at} {{file_location_id={at} parent_frame_id={at}}}\n" for at in (1, 2, 3))
        + "\nENTRY m {\n  ROOT x = f32[] parameter(0), metadata={stack_frame_id=3}\n}"
    )
    snapshot = Snapshot(tuple(text.splitlines()), "hlo")
    assert frames_at(snapshot, line_of(snapshot, "ROOT")) == (Location("cell.py", 7),)


def test_a_fusion_whose_root_has_no_line_takes_that_of_its_body():
    lines = [
        re.sub(r", metadata=\{.*?\}", "", line)
        if re.search(r" tanh\(|tanh_fusion = ", line)
        else line
        for line in final("mlp").lines
    ]
    snapshot = Snapshot(tuple(lines), "hlo")
    fusion, addition = (line_of(snapshot, text) for text in ("%add_tanh_fusion = ", "%add.0 = "))
    assert frames_at(snapshot, fusion) == frames_at(snapshot, addition) is not None
    assert all(frame.inferred for frame in frames_at(snapshot, fusion))
