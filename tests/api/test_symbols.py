"""Mangled names, and the step that a trace opens on."""

import pytest

import ir_trace_widget as irt
from ir_trace_widget.api.lookup import function_key
from ir_trace_widget.model.symbols import demangled
from tests.made_traces import trace_of

PUSH = "_ZNSt6vectorINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEESaIS5_EE9push_backERKS5_"
DROP = (
    "_ZN70_$LT$alloc..vec..Vec$LT$T$C$A$GT$$u20$as$u20$core..ops..drop..Drop$GT$"
    "4drop17h0123456789abcdefE"
)
SHORT_NAMES = {
    PUSH: "std::vector<…>::push_back(…)",
    DROP: "<alloc::vec::Vec<T,A> as core::ops::drop::Drop>::drop",
    "_RNvCs15kBYyAo9fc_7mycrate7example": "mycrate::example",
    "_Z3fooi": "foo(int)",
    "_Z3food": "foo(double)",
    "_Z3barv.cold.1": "bar() (.cold.1)",
    "_ZN1AltERKS_": "A::operator<(A const&)",
    "_ZNK1AcviEv": "A::operator int() const",
    "_ZZ4mainENK3$_0clEv": "main::$_0::operator()() const",
    "_Z1fIiEDTplfp_fp_ET_": "f<int>(int)",
    "_ZTV3Foo": "vtable for Foo",
    "?baz@@YAHH@Z": "baz(int)",
}


def test_shortening_keeps_what_tells_a_function():
    assert {symbol: demangled(symbol).short for symbol in SHORT_NAMES} == SHORT_NAMES
    assert [demangled(name) for name in ("main", "_Result", "_Z1f" + "P" * 10**6)] == [None] * 3


def test_every_spelling_leads_to_its_function():
    for symbol in SHORT_NAMES:
        short, full, tag = demangled(symbol)
        for name in (symbol, f"@{symbol}", short, full, f"{short} {tag}"):
            assert function_key(SHORT_NAMES, name) == symbol
    for name in ("push_back", "vector::push_back", "std::vector::push_back"):
        assert function_key(SHORT_NAMES, name) == PUSH
    with pytest.raises(ValueError, match=r"2 functions .* foo\(int\) #\w{4}, foo\(double\) #"):
        function_key(SHORT_NAMES, "foo")
    with pytest.raises(ValueError, match=r"did you mean std::vector<…>::push_back"):
        function_key(SHORT_NAMES, "push")


def test_a_demangled_function_picks_among_the_runs_of_a_pass():
    def run(name):
        text = f"define i32 @{name}() {{\n  ret i32 1\n}}\n"
        return "fold", text, text.replace("i32 1", "i32 2"), {"scope": name}

    trace = trace_of(run("_Z3fooi"), run(PUSH), language="llvm")
    assert PUSH in trace.diff("fold", function="push_back").unified()
    assert repr(trace.step(1)) == "<Step 1 fold on foo(int): +1 -1>"
    assert f"fold on {SHORT_NAMES[PUSH]} " in str(trace.find("i32 2"))


def test_a_failed_compilation_opens_on_the_innermost_failed_pass():
    failed = {"status": "failed", "error": "no"}
    trace = trace_of(
        ("edit", "a", "b"),
        ("outer", "b", "b", failed),
        ("fine", "b", "b", {"depth": 1}),
        ("cause", "b", "b", failed | {"depth": 1}),
        ("later", "b", "b", failed),
    )
    assert irt.TraceWidget(trace).step == 4
