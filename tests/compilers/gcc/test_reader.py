import pytest

import ir_trace_widget as irt
from ir_trace_widget.parser import Parser
from tests.compilers.gcc.dumps import EXPECTED, dumped, relu
from tests.reading import read_folder

ALL = ("-O2", "-fdump-tree-all")
SPLIT = """
extern int printf(const char *, ...);
int rare(int x) {
  if (__builtin_expect(x, 0) == 0) return 0;
  for (int i = 0; i < x; i++) printf("%d %d %d", i, x, i * x), printf("a"), printf("b %d", x);
  return printf("%d", x) + printf("%x", x);
}
int one(int x) { return rare(x) + rare(x + 1); }
"""


def functions(snapshot):
    return {name: unit.lines for name, unit in Parser().module(snapshot).functions.items()}


def step_named(record, name):
    return next(step for step in record.steps if step.name == name)


def test_the_corpus_has_its_passes_and_changes():
    steps = relu().steps
    assert [step.name for step in steps] == EXPECTED["passes"]
    assert [step.number for step in steps] == EXPECTED["file_numbers"]
    assert [at for at, step in enumerate(steps) if step.changed] == EXPECTED["changed_positions"]
    assert list(dict.fromkeys(step.phase for step in steps)) == [
        "lowering",
        "early optimisation",
        "optimisation",
    ]


@pytest.mark.parametrize("name", EXPECTED["changed_by_function"])
def test_the_corpus_has_its_changes_by_function(name):
    steps = relu().steps[1:]
    changed = [
        at for at in steps if functions(at.before).get(name) != functions(at.after).get(name)
    ]
    assert [step.name for step in changed] == EXPECTED["changed_by_function"][name]


def test_messages_are_notes():
    step = relu().step("optimized")
    assert "In bias_relu:\nRemoving basic block 11\n" in step.notes[0]
    assert "Removing" not in step.after.text


def test_long_messages_say_where_the_rest_is():
    step = step_named(read_folder(dumped("-O2", "-fdump-tree-all-details")), "pre")
    assert step.notes[-1].count("\n") < 210
    assert f"more lines are in medley.c.{step.number}t.pre" in step.notes[-1]


def test_options_for_more_messages_change_no_function():
    plain, detailed = (read_folder(dumped("-O2", f"-fdump-tree-all{at}")) for at in ("", "-stats"))
    assert [step.after for step in plain.steps] == [step.after for step in detailed.steps]


def test_no_pass_is_credited_with_interprocedural_work():
    record = read_folder(dumped(*ALL))
    step = step_named(record, "fixup_cfg3")
    earlier = record.steps[record.steps.index(step) - 1]
    assert [each.name for each in record.steps if each.shared] == ["fixup_cfg3"]
    assert "clamp" in functions(earlier.after).keys() - functions(step.before).keys()
    assert "scaled.constprop.0" in functions(step.before).keys() - functions(earlier.after).keys()
    assert "clamp" in step.notes[0]


def test_a_function_that_a_pass_skips_stays():
    step = step_named(read_folder(dumped(*ALL)), "ivopts")
    before, after = functions(step.before), functions(step.after)
    assert (before["classify"], list(before)) == (after["classify"], list(after))
    assert before["walk"] != after["walk"]


def test_a_split_function_is_made_by_the_pass_that_split_it():
    step = step_named(read_folder(dumped(*ALL, source=SPLIT)), "fnsplit")
    assert functions(step.after).keys() - functions(step.before).keys() == {"rare.part.0"}
    assert "rare.part.0 (x" in "".join(functions(step.after)["rare"])


def test_overloads_are_kept_apart():
    source = "int f(int x) { return x + 1; } int f(double x) { return x * 2; }"
    record = read_folder(dumped(*ALL, source=source, name="f.cc"))
    for step in record.steps[1:]:
        found = functions(step.after)
        assert {name: lines[1] for name, lines in found.items()} == {
            "_Z1fi": "int f (int x)",
            "_Z1fd": "int f (double x)",
        }


def test_a_few_dumps_credit_no_pass():
    first, last = read_folder(dumped("-O2", "-fdump-tree-ssa", "-fdump-tree-optimized")).steps
    assert (first.missing, last.name, last.shared) == ("before", "optimized", True)
    assert any("-fdump-tree-all" in note for note in last.notes)


def test_source_files_are_programs_and_other_dumps_are_mentioned():
    files = dumped(*ALL) | dumped(*ALL, "-fdump-rtl-expand", source=SPLIT, name="split.c")
    record = read_folder(files)
    assert list(dict.fromkeys(step.program for step in record.steps)) == ["medley.c", "split.c"]
    assert "1 of IPA or RTL passes" in record.notes[0]


def test_a_cut_file_warns_and_removes_nothing():
    files = dict(dumped(*ALL))
    name = next(name for name in files if name.endswith(".optimized"))
    files[name] = files[name][: files[name].index(b"fill")]
    step = read_folder(files).steps[-1]
    assert step.warnings[0].startswith("The dump of classify is cut off")
    assert functions(step.after).keys() == {"classify", "walk", "scaled.constprop.0"}


def test_dumps_of_two_versions_are_refused():
    with pytest.raises(irt.TraceError, match="dump into an empty folder"):
        read_folder({"a.c.021t.ssa": "", "a.c.021t.cfg": ""})


def test_only_a_body_that_cannot_be_found_warns():
    files = dumped(*ALL)
    assert not any(step.warnings for step in read_folder(files).steps)
    changed = {
        name: data.replace(b"\n{\n", b"\n{ \n") if name.endswith(".pre") else data
        for name, data in files.items()
    }
    assert [step.name for step in read_folder(changed).steps if step.warnings] == ["pre"]


@pytest.mark.parametrize("origin", EXPECTED["origins"], ids=lambda origin: origin["text"])
def test_the_corpus_has_its_origins(origin):
    """What a statement is lowered from, such as a scalar one, may be earlier in its history."""
    step = relu().step(origin["introduced_by"])
    found = (at for at, text in enumerate(step.after.lines, 1) if origin["text"] in text)
    line = next(at for at in found if " = " in step.after.lines[at - 1])
    first = next(event for event in relu().history(step, line) if origin["text"] in event.text)
    assert first.step.name == origin["introduced_by"]
    assert first.kind in ("created", "expanded", "copied")
