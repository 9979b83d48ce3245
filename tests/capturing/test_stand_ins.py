"""Other releases of PyPTO and FHElium than those that the tests in real/ run against."""

import sys
from dataclasses import dataclass, field
from types import SimpleNamespace

import pytest

import ir_trace_widget as irt


@pytest.fixture
def pypto(monkeypatch):
    entered, used = [], []

    class PassContext:
        def __init__(self, instruments, verification_level="basic", **others):
            self.get_instruments = lambda: instruments
            self.options = {"verification_level": verification_level, **others}
            for name, value in self.options.items():
                setattr(self, f"get_{name}", lambda value=value: value)

        @staticmethod
        def current():
            return entered[-1] if entered else None

        def __enter__(self):
            entered.append(self)

        def __exit__(self, *_):
            entered.pop()

    class CallbackInstrument:
        def __init__(self, before_pass=print, after_pass=print, name="callback"):
            self.before, self.after, self.get_name = before_pass, after_pass, lambda: name

    class Pass:
        def __init__(self, function):
            self.function, self.get_name = function, lambda: function.__name__

        def natively(self, program):
            context = PassContext.current() or SimpleNamespace(options={}, get_instruments=list)
            used.append(context.options)
            for instrument in context.get_instruments():
                instrument.before(self, program)
            program = self.function(program)
            for instrument in context.get_instruments():
                instrument.after(self, program)
            return program

        __call__ = natively

    class PassPipeline(list):
        def run(self, program):
            for each in self:
                program = each.natively(program)
            return program

    passes = SimpleNamespace(
        **{kind.__name__: kind for kind in (PassContext, CallbackInstrument, Pass, PassPipeline)},
        used=used,
    )
    printer = SimpleNamespace(python_print=lambda program, format: program)
    monkeypatch.setitem(sys.modules, "pypto.pypto_core", SimpleNamespace(passes=passes))
    monkeypatch.setitem(sys.modules, "pypto.ir", printer)
    return passes


def outline(trace):
    return [(step.name, step.before.text, step.after.text) for step in trace.steps]


def test_a_pypto_pipeline_that_cannot_be_wrapped_is_given_no_context(pypto):
    with irt.capture() as trace:
        assert pypto.PassPipeline([pypto.Pass(str.upper)]).run("x = 1") == "X = 1"
        pypto.Pass(str.lower)("Y = 1")
    assert outline(trace) == [("lower", "Y = 1\n", "y = 1\n")]
    assert pypto.used == [{}, {}]
    assert "PyPTO's passes ran unrecorded" in trace.warnings[0]


@pytest.mark.parametrize("option", ["verification_level", "enable_buffer_ir"])
def test_a_pypto_option_that_cannot_be_copied_leaves_the_compile_unrecorded(option, pypto):
    class Newer(pypto.PassContext):
        def __init__(self, instruments, verification_level="basic", enable_buffer_ir=True):
            super().__init__(instruments, verification_level, enable_buffer_ir=enable_buffer_ir)

    theirs = Newer([], "full", enable_buffer_ir=False)
    delattr(theirs, f"get_{option}")
    with irt.capture() as trace, theirs:
        pypto.PassPipeline([pypto.Pass(str.upper)]).run("x")
    assert (pypto.used, trace.steps) == ([theirs.options], [])
    [warning] = trace.warnings
    assert f"does not tell its {option}" in warning


def test_pypto_keeps_the_users_instruments_and_options(pypto):
    def verify(_pass, program):
        raise ValueError(f"bad {program}")

    instruments = [pypto.CallbackInstrument(after_pass=verify)]
    theirs = pypto.PassContext(instruments, "full", enable_buffer_ir=False, yet_to_come=3)
    with pytest.raises(ValueError, match="bad X"), irt.capture() as trace, theirs:
        pypto.PassPipeline([pypto.Pass(str.upper)]).run("x")
    assert pypto.used == [theirs.options]
    assert outline(trace) == [("upper", "x\n", "X\n")]
    assert trace.step(1).warnings == ("The compiler stopped after this pass. ValueError: bad X",)


def test_a_version_that_cannot_be_hooked_is_a_warning(pypto):
    run = pypto.PassPipeline.run
    del pypto.Pass
    with irt.capture() as trace:
        assert pypto.PassPipeline.run is run
    assert "this version of PyPTO cannot be hooked" in trace.warnings[0]


@dataclass
class Program:
    text: str

    def to_text(self):
        return self.text


@dataclass
class Doubling:
    name: str = "double"
    stats: object = field(default_factory=lambda: SimpleNamespace(matched=2, skipped=0))

    def run(self, subject, *_workspace):
        program = getattr(subject, "program", subject)
        program.text *= 2
        return SimpleNamespace(program=program, stats=self.stats, diagnostics=("slow",))


@pytest.mark.parametrize(
    ("module", "name", "arguments"),
    [
        ("fhelium.experimental.jit", "PassPipeline", lambda program: (program, {})),
        ("fhelium.compile", "Pipeline", lambda program: (SimpleNamespace(program=program),)),
    ],
)
def test_fhelium_with_either_way_of_calling_a_pass(module, name, arguments, monkeypatch):
    @dataclass(frozen=True)
    class Pipeline:
        passes: tuple

        def run(self, program):
            return [(each.name, each.run(*arguments(program)).stats) for each in self.passes]

    monkeypatch.setitem(sys.modules, module, SimpleNamespace(**{name: Pipeline}))
    pipeline = Pipeline((Doubling(), Doubling("again")))
    with irt.capture() as trace:
        assert pipeline.run(Program("a")) == [(each.name, each.stats) for each in pipeline.passes]
    assert outline(trace) == [("double", "a\n", "aa\n"), ("again", "aa\n", "aaaa\n")]
    assert trace.step(1).notes == ("FHElium counts 2 matched.",)
    assert trace.step(1).warnings == ("slow",)
