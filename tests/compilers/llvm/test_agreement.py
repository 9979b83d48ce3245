"""One compile, printed in five ways. The log with both sides of every pass is the right answer."""

import re

import pytest

from ir_trace_widget.parser import Parser
from ir_trace_widget.readers.loading import open_entry, read_entries
from tests.compilers.llvm.logs import has_note, is_changed, log, read, steps_of
from tests.corpus import corpus

MARKERS = {"; Preheader:", "; Loop:", "; Exit blocks", ""}


def is_loop(side):
    return side.lines[0].startswith("; A loop")


def optimisation(name):
    return [step for step in steps_of(name) if step.phase == "optimisation"]


def with_truth(name):
    pairs = list(zip(optimisation(name), optimisation("both"), strict=True))
    # -print-changed names a call-graph component as the pass left it, which may be smaller.
    assert all(step.name == truth.name and truth.scope in ("", step.scope) for step, truth in pairs)
    return [(step, truth) for step, truth in pairs if not step.missing]


def unnumbered(lines):
    return [re.sub(r"[#!]\d+", "", line) for line in lines]


@pytest.mark.parametrize("name", ["after", "before", "changed", "module-scope"])
def test_no_change_is_missed_and_none_is_misplaced_without_a_note(name):
    pairs = with_truth(name)
    assert len(pairs) > 580
    assert [step for step, truth in pairs if is_changed(truth) and not is_changed(step)] == []
    misplaced = [step for step, truth in pairs if is_changed(step) and not is_changed(truth)]
    assert len(misplaced) <= 6
    assert [s for s in misplaced if not (s.shared and has_note(s, "also shows the"))] == []


@pytest.mark.parametrize("name", ["after", "before"])
def test_a_side_that_was_not_printed_is_rebuilt(name):
    compared = 0
    for step, truth in with_truth(name):
        if truth.scope and not step.whole and not step.shared:
            for ours, theirs in zip(step.compared, truth.compared, strict=True):
                assert unnumbered(ours.lines) == unnumbered(theirs.lines), step
            compared += 1
    assert compared > 450


@pytest.mark.parametrize("name", ["after", "before", "changed"])
def test_a_module_pass_sees_the_latest_state_of_every_function(name):
    parser = Parser()

    def functions(snapshot):
        units = parser.module(snapshot).functions
        return {name: unnumbered(unit.lines) for name, unit in units.items()}

    pairs = [(step, truth) for step, truth in with_truth(name) if is_changed(step)]
    pairs = [(step, truth) for step, truth in pairs if step.before.lines[0].startswith("; Module")]
    assert len(pairs) >= 4
    for step, truth in pairs:
        assert list(map(functions, step.compared)) == list(map(functions, truth.compared))


@pytest.mark.parametrize("name", ["after", "before", "both", "changed"])
def test_a_loop_is_only_compared_with_a_loop_and_stands_in_its_function(name):
    parser = Parser()
    for step in steps_of(name):
        assert {is_loop(side) for side in step.compared if side.lines} == {bool(step.whole)}
        if step.whole:
            printed = 0 if name == "before" else 1
            loop, function = (unnumbered(at[printed].lines) for at in (step.compared, step.whole))
            assert set(loop[1:]) - set(function) <= MARKERS
        assert not step.scope or step.scope in parser.module(step.compared[1]).functions


def test_a_loop_is_cut_from_its_function_exactly_as_llvm_prints_it():
    loops = [(s, truth) for s, truth in with_truth("after") if s.whole and not s.shared]
    assert sum(is_changed(truth) for _, truth in loops) >= 8
    for step, truth in loops:
        assert unnumbered(step.before.lines) == unnumbered(truth.before.lines)


def test_source_locations_that_come_and_go_do_not_renumber_other_metadata():
    def tags(snapshot):
        return set(re.findall(r"!tbaa !\d+", snapshot.text))

    pairs = [(s, truth) for s, truth in with_truth("after") if s.name == "EarlyCSEPass"]
    assert any(not tags(truth.after) <= tags(truth.before) for _, truth in pairs)
    assert all(tags(step.after) <= tags(step.before) for step, _ in pairs)


def test_what_the_inliner_deleted_is_not_the_next_module_passes_change():
    step = next(step for step in steps_of("after") if step.name == "DeadArgumentEliminationPass")
    assert (is_changed(step), has_note(step, "_ZL6squarei")) == (False, True)


def test_the_quiet_log_holds_the_steps_that_changed_something():
    quiet = re.sub(r"(?m)^\*\*\* IR (?:Pass .*|.* no change \*\*\*)\n", "", log("changed"))
    changed = [(s.name, s.after) for s in steps_of("changed") if is_changed(s)]
    assert [(step.name, step.after) for step in read(quiet).steps] == changed


def test_the_corpus_logs_agree_on_what_changed():
    after, changed, scoped = (
        read_entries([open_entry(corpus(f"llvm/print-{name}.log"))]).steps
        for name in ("after-all", "changed", "changed-module-scope-debug")
    )
    pairs = zip(after, changed, strict=False)
    differing = [one for one, other in pairs if is_changed(one) != is_changed(other)]
    assert differing == []
    assert {(s.name, s.scope) for s in changed if is_changed(s)} <= {
        (s.name, s.scope) for s in scoped if is_changed(s)
    }
