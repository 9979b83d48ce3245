"""Real PyPTO, which has no wheel: these run with a Python that can import it."""

from pathlib import Path

import pytest

import ir_trace_widget as irt
from tests.corpus import corpus

ir = pytest.importorskip("pypto.ir", reason="PyPTO has to be built from its source")
language = pytest.importorskip("pypto.language")
backend = pytest.importorskip("pypto.backend")
passes = pytest.importorskip("pypto.pypto_core").passes


@pytest.fixture(autouse=True)
def _backend(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    backend.reset_for_testing()
    backend.set_backend_type(backend.BackendType.Ascend910B)


def program(name):
    return language.parse(corpus(f"pypto/{name}/00_frontend.py").read_text(encoding="utf-8"))


def built(source, folder, **options):
    """The generated code, by file."""
    ir.compile(source, folder, skip_ptoas=True, **options)
    files = (file for file in Path(folder).rglob("*") if file.suffix in (".pto", ".cpp"))
    return {file.relative_to(folder): file.read_bytes() for file in files}


def text(program):
    return ir.python_print(program, format=False)


def run_default_pipeline(source):
    return ir.PassManager.get_strategy(ir.OptimizationStrategy.Default).run_passes(source)


@pytest.mark.parametrize("name", ["softmax", "matmul", "layer"])
@pytest.mark.parametrize("planner", ["PYPTO", "DSA_RP"])
def test_the_steps_are_those_of_passes_dump_and_the_code_is_unchanged(name, planner, monkeypatch):
    # Where ruff is installed, PyPTO has it wrap the lines of its dumps.
    unwrapped = lambda node, **options: ir.python_print(node, **options, format=False)  # noqa: E731
    monkeypatch.setattr("pypto.ir.pass_manager.python_print", unwrapped)
    source, options = program(name), {"memory_planner": getattr(passes.MemoryPlanner, planner)}
    plain = built(source, "plain", **options)
    with irt.capture() as trace:
        assert built(source, "captured", dump_passes=False, **options) == plain != {}
    dumped = irt.load("plain/passes_dump").steps
    assert len(dumped) > 30
    assert [(step.name, step.before, step.after) for step in trace.steps] == [
        (step.name, step.before, step.after) for step in dumped
    ]
    assert trace.warnings == ()


def test_passes_see_every_option_of_the_users_context():
    def look(program):
        context = passes.PassContext.current()
        names = [name for name in dir(context) if name.startswith("get_")]
        seen.append({at: repr(getattr(context, at)()) for at in names if at != "get_instruments"})
        return program

    seen, pipeline = [], passes.PassPipeline()
    pipeline.add_pass(passes.create_program_pass(look, "Look"))
    with passes.PassContext(
        [],
        passes.VerificationLevel.NONE,
        passes.DiagnosticPhase.NONE,
        passes.DiagnosticCheckSet(),
        passes.MemoryPlanner.PTOAS,
        True,
        passes.RuntimeKind.HOST_BUILD_GRAPH,
    ):
        pipeline.run(program("softmax"))
        with irt.capture() as trace:
            pipeline.run(program("softmax"))
    assert seen[0] == seen[1]
    assert [step.name for step in trace.steps] == ["Look"]


@pytest.mark.parametrize("name", ["matmul", "layer"])
def test_outside_a_context_the_output_and_the_diagnostics_are_unchanged(name, capfd):
    source = program(name)
    plain, said = text(run_default_pipeline(source)), capfd.readouterr().err
    with irt.capture() as trace:
        assert text(run_default_pipeline(source)) == plain
    assert capfd.readouterr().err.count("\n") == said.count("\n")
    names = ir.PassManager.get_strategy(ir.OptimizationStrategy.Default).get_pass_names()
    assert [step.name for step in trace.steps] == names
    assert trace.steps[-1].after.text.splitlines() == plain.splitlines()
    assert trace.warnings == ()


def test_outside_a_context_a_pass_sees_none_and_is_still_verified():
    seen, claims = [], passes.IRPropertySet()
    claims.insert(passes.IRProperty.SSAForm)
    nothing = passes.IRPropertySet()
    pipeline = passes.PassPipeline()
    pipeline.add_pass(
        passes.create_program_pass(
            lambda program: seen.append(passes.PassContext.current()) or program,
            "Boast",
            passes.PassProperties(nothing, claims, nothing),
        )
    )
    with pytest.raises(Exception, match="Boast") as plain:
        pipeline.run(program("matmul"))
    with pytest.raises(plain.type, match="Boast"), irt.capture() as trace:
        pipeline.run(program("matmul"))
    assert seen == [None, None]
    assert trace.step("Boast").warnings[0].startswith("The compiler stopped after this pass.")


@pytest.mark.parametrize("run", [run_default_pipeline, lambda source: built(source, "out")])
def test_a_failed_compile_raises_what_it_would_have(run):
    source = program("failed_overflow")
    with pytest.raises(Exception, match="exceeds") as plain:
        run(source)
    with pytest.raises(plain.type, match="exceeds"), irt.capture() as trace:
        run(source)
    last = trace.steps[-1]
    assert last.name == "AllocateMemoryAddr"
    assert "exceeds" in last.error + "".join(last.warnings)
    [plan] = trace.memory()
    assert f"({plan.arena_bytes} bytes) exceeds platform limit ({plan.capacity} " in str(
        plain.value
    )
    assert {each.kind for each in plan.conflicts} == {"over_capacity"}


def test_pass_diff_takes_its_programs_and_passes():
    [item] = irt.pass_diff(program("matmul"), passes.convert_to_ssa(), None)
    assert item["name"] == "ConvertToSSA"
    assert item["after_script"] == text(passes.convert_to_ssa()(program("matmul")))
