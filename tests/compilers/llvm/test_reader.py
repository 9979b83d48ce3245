import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ir_trace_widget.model.errors import TraceError
from ir_trace_widget.parser import Parser
from ir_trace_widget.readers.loading import open_entry, read_entries
from tests.compilers.llvm.logs import SAMPLES, has_note, is_changed, log, read, steps_of
from tests.corpus import corpus
from tests.reading import read_log

SMALL = ["odd-names-loops", "llvm14", "filtered-invalidated", "crash", "machine"]
BANNER = re.compile(r"^(?:[;#] )?\*\*\* IR Dump After (.*) \*\*\*", re.MULTILINE)


def load(path):
    return read_entries([open_entry(path)])


def check_against_banners(steps, text):
    banners = [each for each in BANNER.findall(text) if not each.endswith("filtered out")]
    printed = [step for step in steps if not has_note(step, "deleted the loop")]
    assert len(printed) == len(banners)
    for step, banner in zip(printed, banners, strict=True):
        assert banner == step.name or banner.startswith(f"{step.name} on ")
        if banner.endswith("no change"):
            assert not is_changed(step)
        target = banner.removeprefix(step.name).removesuffix(" omitted because no change")
        if target == " on [module]" or ", " in target:
            assert step.scope == ""
        elif target and "Loop at depth" not in target:
            assert step.scope
            assert step.scope in target
    assert len({step.number for step in steps}) == len(steps)
    assert not any(step.warnings for step in steps)


@pytest.mark.parametrize("name", [*SMALL[:3], "after", "both", "changed", "module-scope"])
def test_every_banner_is_a_step(name):
    check_against_banners(steps_of(name), log(name))


def test_everything_in_the_corpus_opens():
    for path in corpus("llvm").glob("*.log"):
        if "cdiff" not in path.name:
            check_against_banners(load(path).steps, path.read_text(encoding="utf-8"))
    steps = load(corpus("llvm/dump-directory")).steps
    assert [step.number for step in steps] == list(range(1, 110))
    assert (steps[9].name, steps[9].scope, is_changed(steps[9])) == ("SROAPass", "classify", True)


def test_a_function_pass_is_compared_with_that_function():
    step = next(step for step in steps_of("llvm14") if step.scope == "mix-bits")
    assert step.name == "DCEPass"
    assert step.before.text == (SAMPLES / "odd.ll").read_text().partition("}\n")[2]


def test_old_loop_banners_get_the_function_of_the_pass_before():
    rotate, deletion = steps_of("llvm14")[4:6]
    assert (rotate.scope, deletion.scope) == ("count up", "count up")
    assert rotate.compared == steps_of("odd-names-loops")[3].compared
    assert (deletion.before, deletion.shared) == (rotate.whole[1], False)
    assert "mix-bits" not in deletion.after.text


def test_banners_without_a_body():
    trace = read(log("filtered-invalidated"))
    assert [(step.name, is_changed(step), step.missing) for step in trace.steps[2:]] == [
        ("LCSSAPass", False, None),
        ("LoopRotatePass", True, None),
        ("LoopDeletionPass", False, "after"),
        ("SimplifyCFGPass", True, None),
        ("InstCombinePass", False, None),
    ]
    assert has_note(trace.steps[5], "changes of LoopDeletionPass")
    assert trace.notes[-1].endswith("not listed: 5.")


def test_the_legacy_pass_manager_runs_its_banner_into_the_function():
    steps = steps_of("llvm14-legacy")
    inlined = [step for step in steps if step.name.endswith("(inline)")]
    assert [(step.scope, is_changed(step)) for step in inlined] == [
        ("count up", False),
        ("mix-bits", False),
    ]
    assert {step.phase for step in steps} == {"optimisation"}


def test_instruction_selection_leads_from_ir_to_machine_code():
    steps = [step for step in steps_of("after") if step.scope == "_Z4eveni"]
    assert [step.phase for step in steps] == sorted((step.phase for step in steps), reverse=True)
    first = next(step for step in steps if step.after.language == "machine")
    assert (first.phase, first.before.language) == ("code generation", "llvm")
    assert first.name == "X86 DAG->DAG Instruction Selection (x86-isel)"


def test_a_side_that_no_dump_holds_is_missing():
    first, last = steps_of("after")[0], steps_of("before")[-1]
    assert (first.missing, first.before.lines, has_note(first, "-print-before-all")) == (
        "before",
        (),
        True,
    )
    assert (last.missing, last.after.lines) == ("after", ())


def test_the_compilers_input_is_the_first_before():
    source = (SAMPLES / "odd.ll").read_text(encoding="utf-8")
    step = read_log(log("llvm14"), "opt", initial=source).steps[0]
    assert (step.missing, step.before.text) == (None, source)


def test_with_module_scope_other_functions_changes_are_not_this_passes():
    def dump(f, g):
        functions = "".join(
            f"\ndefine i8 @{n} {{\n  ret i8 {v}\n}}\n" for n, v in [("f()", f), ("g()", g)]
        )
        return f"; *** IR Dump After P on f ***\n; ModuleID = 'm'\n{functions}"

    step = read(dump(1, 2) + dump(3, 4)).steps[1]
    assert step.before == read(dump(1, 4)).steps[0].after


def test_passes_that_run_other_passes_nest():
    before, after = (
        f"; *** IR Dump {word} {{}} on f ***\ndefine void @f() {{{{\n}}}}\n"
        for word in ("Before", "After")
    )
    text = before.format("Outer") + before.format("In") + after.format("In") + after.format("Outer")
    assert [(step.name, step.depth) for step in read(text).steps] == [("Outer", 0), ("In", 1)]


@pytest.mark.parametrize("name", SMALL[:3] + SMALL[4:])
def test_chatter_between_dumps_changes_nothing(name):
    chatter = (
        "[2/9] Building CXX object a.o\na.c:1:2: warning: unused [-Wall]\n    1 | int x;\n"
        "make: *** [all] Error 1\n  CC      b.o\n"
    )
    noisy = re.sub(r"(?m)^(?=.{0,2}\*\*\* IR)", chatter, log(name)) + chatter
    assert read(noisy).steps == steps_of(name)


@pytest.mark.parametrize("name", SMALL[:3] + SMALL[4:])
def test_a_log_pasted_from_a_terminal_or_a_web_page(name):
    assert read(log(name).replace("\n", "  \n")).steps == steps_of(name)
    assert read(log(name).replace("  ", "\xa0 ").replace(" on ", "\xa0on ")).steps == steps_of(name)


def test_the_compilers_output_after_the_last_dump_is_left_out():
    output = "; ModuleID = 'odd.ll'\n\ndefine void @other() {\n  ret void\n}\n"
    for name in ("llvm14", "odd-names-loops"):
        assert read(log(name) + output).steps == steps_of(name)


def test_compilations_in_one_log_are_chains_of_their_own():
    steps = read(log("llvm14") + log("llvm14").replace("odd.ll", "two.ll")).steps
    assert [(step.number, step.phase, step.chain) for step in steps if step.missing] == [
        (1, "odd.ll: optimisation", "odd.ll"),
        (15, "two.ll: optimisation", "two.ll"),
    ]


def test_a_crash_is_a_failed_step():
    whole, failed = steps_of("crash")
    assert (whole.status, whole.warnings) == ("ok", ())
    assert (failed.name, failed.scope, failed.status) == (
        "trigger-crash-function",
        "count up",
        "failed",
    )
    assert (failed.before, failed.missing) == (whole.after, "after")
    assert failed.error.endswith('on function "count up"')


def test_a_crash_fails_the_pass_that_was_last_announced():
    text = log("odd-names-loops").rpartition("; *** IR Dump After")[0]
    *whole, last = read(text + "LLVM ERROR: out of cheese\n").steps
    assert (last.name, last.error) == ("InstCombinePass", "LLVM ERROR: out of cheese")
    assert {step.status for step in whole} == {"ok"}


@pytest.mark.parametrize(
    ("name", "marker"),
    [
        ("llvm14", "%4 = sub i3"),
        ("llvm14", "; Loop:\nhead:"),
        ("llvm14", "label %head, label %exit\n\n; Exit"),
        ("llvm14", "LCSSAPass on count up ***\n"),
        ("llvm14", "*** IR Dump After LCS"),
        ("machine", "bb.1.head:"),
        ("module-scope", "\nattributes #0"),
        ("module-scope", "\n!20 = "),
    ],
)
def test_a_log_that_is_cut_off_warns_on_its_last_step(name, marker):
    text = log(name)
    cut = text.index(marker, text.index("IR Dump After")) + len(marker)
    if name == "module-scope":
        cut = text.index(marker, text.index("\n; ModuleID", 100)) + len(marker)
    *whole, last = read(text[:cut]).steps
    assert "cut off" in last.warnings[0]
    assert not any(step.warnings for step in whole)


def test_marked_lines_are_refused_with_the_flag_to_use():
    with pytest.raises(TraceError, match=r"passes\.log:33: .* plain -print-changed$"):
        read(log("cdiff-ansi"))


def test_a_log_in_which_no_pass_ran_is_refused():
    with pytest.raises(TraceError, match=r"passes\.log shows no pass"):
        read(log("filtered-invalidated").partition("*** IR Dump After")[0])


def test_a_dump_directory_reads_as_the_log_does(tmp_path):
    dumps = re.split(r"(?m)^(?=; \*\*\*)", log("odd-names-loops"))[1:]
    for index, dump in enumerate(dumps):
        side = "after" if index % 2 else "before"
        (tmp_path / f"{5 + index // 2}-ab-function-cd-P<a::b, c>-{side}.ll").write_text(dump)
    (tmp_path / "3-ab-module-Emptied-after.ll").write_text("text")
    trace = load(tmp_path)
    assert [step.number for step in trace.steps] == list(range(5, 17))
    assert [s.compared for s in trace.steps] == [s.compared for s in steps_of("odd-names-loops")]
    assert "Emptied" in trace.warnings[0]


def test_an_attributes_comment_that_lost_its_function():
    text = mutable("after").replace("\ndeclare ", "\n\ndeclare ", 1)
    assert len(read(text).steps) == 4


def survives(text):
    try:
        steps = read(text, "llvm").steps
    except TraceError:
        return
    parser = Parser()
    for snapshot in {side for step in steps for side in (step.before, step.after)}:
        for unit in parser.module(snapshot).units:
            assert parser.statements(unit).starts[-1] == len(unit.lines)
    assert len({step.number for step in steps}) == len(steps)


def mutable(name):
    if name in SMALL:
        return log(name)
    # A module, some functions and a module again, with attributes and metadata.
    dumps = re.split(r"(?m)^(?=; \*\*\*)", log(name))
    return "".join([dumps[6], dumps[7], dumps[10], dumps[39]])


@given(st.sampled_from([*SMALL, "after", "before"]), st.randoms(use_true_random=False))
def test_no_truncation_or_mutation_raises_anything_else(name, random):
    text = mutable(name)
    for _ in range(random.randint(1, 6)):
        start = random.randrange(len(text) + 1)
        stop = start + random.choice([0, 1, 30, 400])
        source = random.randrange(len(text) + 1)
        noise = random.choice(["", text[source : source + 80], *'\n"%!#@;:{}[]()<>=²'])
        text = text[:start] + noise + text[stop:]
    survives(text)
    survives(text[: random.randrange(len(text) + 1)])
