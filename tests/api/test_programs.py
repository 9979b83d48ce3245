import pytest

import ir_trace_widget as irt
from ir_trace_widget import plugin
from ir_trace_widget.api.trace import trace_of
from ir_trace_widget.api.view import opening_state
from ir_trace_widget.store import Store


def program(size, title=""):
    return plugin.from_named_texts([("in", "a\n" * size), ("fold", "b\n" * size)], title=title)


def test_a_dump_opens_on_its_largest_program_and_one_can_be_chosen(tmp_path):
    programs = {"jit_small": program(1), "jit_large": program(9), "other": program(2)}
    store = Store(plugin.as_programs("dump", programs))
    assert opening_state(store, {})["step"] == 2
    page = trace_of(store).save(tmp_path / "page.html")
    assert irt.load(page).programs == list(programs)
    assert [step.program for step in irt.load(page, program="large").steps] == ["jit_large"]
    with pytest.raises(ValueError, match="2 programs are named 'jit'"):
        irt.load(page, program="jit")


def test_repeated_compiles_get_names_of_their_own():
    with irt.capture() as trace:
        for _ in range(3):
            plugin.compiled(program(1, "kernel"))
    assert trace.programs == ["kernel", "kernel (2)", "kernel (3)"]
    assert [step.number for step in trace.steps] == [1, 2, 3]
    assert [step.number for step in trace.program("(2)").steps] == [2]


def test_programs_are_compared_with_their_namesakes():
    def dump(**sizes):
        programs = {name: program(size) for name, size in sizes.items()}
        return trace_of(Store(plugin.as_programs("dump", programs)))

    both = dump(f=1, g=2)
    assert irt.compare(both, dump(g=2, f=1)).first_divergence is None
    assert irt.compare(both, dump(f=1, renamed=2)).first_divergence is None
    assert "from the start in g: their inputs differ" in repr(irt.compare(both, dump(g=3, f=1)))
    assert "only run A has g" in repr(irt.compare(both, dump(f=1)))
    assert "only run B has f" in repr(irt.compare(dump(g=2), both))
    assert "end the same" not in repr(irt.compare(dump(g=2), both))
