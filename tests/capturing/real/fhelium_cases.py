"""Run by test_real_compilers.py, with a Python that has FHElium 0.30."""

from pathlib import Path

import pytest
import torch
from fhelium import Preset
from fhelium import compile as theirs
from fhelium.backend import OperationBackend
from fhelium.config import CkksConfig

import ir_trace_widget as irt
from ir_trace_widget import graph as ours

CONFIG = CkksConfig.parse(Preset.slots8192_scale40_depth7_int64)
PIPELINE = theirs.Pipeline(
    (
        theirs.EliminateDeadValuesPass(),
        theirs.LowerSemanticToLogicalPass(),
        theirs.InsertMultiplyNttTransitionsPass(),
        theirs.LowerLogicalToCkksPass(),
        theirs.ResolveRotationKeyOperandsPass(),
        theirs.InsertRelinearizationPass(),
        theirs.InsertRescalePass(),
        theirs.AssignCkksDepthsPass(entry_depth=0),
        theirs.AssignCkksScalesPass(entry_scale=CONFIG.default_scale),
        theirs.LowerCkksToRnsNttPass(),
        theirs.SelectNttImplementationsPass(OperationBackend().registry),
    )
)


def correlation(x, y):
    return torch.roll(x, shifts=2, dims=-1) * y + x * x


def traced():
    secret = theirs.encrypted(
        slots=8, polynomial_domain="coefficient", residue_representation="standard"
    )
    workspace = theirs.CompileWorkspace({CkksConfig: CONFIG})
    return theirs.capture(correlation, inputs={"x": secret, "y": secret}, workspace=workspace)


def test_capture_changes_nothing_and_holds_each_report():
    plain, source = PIPELINE.run(traced()), traced()
    with irt.capture() as trace:
        captured = PIPELINE.run(source)
    assert (captured.program.to_text(), captured.reports) == (
        plain.program.to_text(),
        plain.reports,
    )
    assert trace.steps[-1].after.text.splitlines() == plain.program.to_text().splitlines()
    assert any(report.decisions for report in plain.reports)
    for step, report in zip(trace.steps, plain.reports, strict=True):
        assert (step.name, step.warnings) == (report.name, report.diagnostics)
        notes = [note for note in step.notes if note.startswith("Decision on ")]
        for note, each in zip(notes, report.decisions, strict=True):
            parts = (each.subject, each.selected or "", *each.candidates, *each.details)
            assert [part for part in parts if part not in note] == []
    assert trace.warnings == ()


def test_a_failed_pass_keeps_its_input():
    with pytest.raises(Exception, match=r".") as raised, irt.capture() as trace:
        theirs.Pipeline((*PIPELINE.passes[:2], ours.SvgGraphVisualizationPass(entry="no"))).run(
            traced()
        )
    assert [step.status for step in trace.steps] == ["ok", "ok", "failed"]
    assert str(raised.value) in trace.step(3).error
    assert trace.step(3).before == trace.step(2).after


def test_the_svg_pass_runs_in_a_pipeline(tmp_path):
    path = tmp_path / "new/lowered.svg"
    pipeline = PIPELINE.then(ours.SvgGraphVisualizationPass(path))
    result = pipeline.run(traced())
    assert result.program.to_text() == PIPELINE.run(traced()).program.to_text()
    assert result.workspace[ours.SvgGraphOutput] == ours.SvgGraphOutput(path, False)
    assert result.workspace[theirs.SvgGraphOutput] == theirs.SvgGraphOutput(path, False)
    operations = list(result.program.single_block("main").ops)
    assert result.reports[-1].stats == theirs.PassStats(matched=len(operations) - 1)
    assert all(each.name in path.read_text() for each in operations)
    with pytest.raises(ours.SvgGraphError, match="overwrite=True"):
        pipeline.run(traced())


def test_the_svg_pass_needs_no_path(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    pipeline = theirs.Pipeline((ours.SvgGraphVisualizationPass(),))
    one, other = (pipeline.run(traced()).workspace[ours.SvgGraphOutput] for _ in range(2))
    assert (one.temporary, one.path.name, one.path.parents[1]) == (True, "main.svg", Path(tmp_path))
    assert one.path != other.path
    assert one.path.read_bytes() == other.path.read_bytes()


def test_every_name_of_their_tool_is_ours_too():
    assert [
        name for name in dir(theirs) if "svg" in name.lower() and name not in ours.__all__
    ] == []
    for name in ("SvgGraphTheme", "SvgGraphPresentation", "SvgGraphVisualizationPass"):
        members = [set(dir(getattr(package, name)())) for package in (theirs, ours)]
        assert [each for each in members[0] - members[1] if each[0] != "_"] == []


@pytest.mark.parametrize("count", [0, 4, len(PIPELINE.passes)])
def test_the_rows_of_a_compilations_graph_are_those_that_their_hooks_get(count, tmp_path):
    class Witness(ours.SvgGraphPresentation):
        def operation_sections(self, context):
            sections = super().operation_sections(context)
            seen.append({str(row.name): row.value for row in sections})
            return sections

    seen, compilation = [], theirs.Pipeline(PIPELINE.passes[:count]).run(traced())
    irt.Graph(compilation, presentation=Witness()).to_dot()
    operations = list(compilation.program.single_block("main").ops)
    for rows, operation in zip(seen[:-1], operations[:-1], strict=True):
        context = theirs.SvgOperationContext(operation, (), ())
        sections = theirs.SvgGraphPresentation().operation_sections(context)
        expected = {row.name: row.value for row in sections}
        assert set(expected) - {"operands", "roles"} <= set(rows)
        for name in ("opcode", "num_users", *(at for at in expected if at.startswith("attr:"))):
            assert rows[name].partition("... [")[0] == expected[name].partition("… [")[0]
        assert f"({rows.get('roles', 'none')})" == expected["roles"].lower()


@pytest.mark.parametrize("passes", [PIPELINE, list(PIPELINE.passes)], ids=["pipeline", "list"])
def test_pass_diff_takes_a_compilation_and_leaves_it(passes):
    source = traced()
    before = source.program.to_text()
    steps = irt.pass_diff(source, passes, None)
    assert tuple(item["name"] for item in steps) == PIPELINE.names
    assert steps[0]["before_script"] == before == source.program.to_text()
    assert steps[-1]["after_script"] == PIPELINE.run(traced()).program.to_text()


def test_pass_diff_takes_a_bare_program():
    passes = PIPELINE.passes[:4]
    steps = irt.pass_diff(
        traced().program, [passes[0], ("rest", theirs.Pipeline(passes[1:]))], None
    )
    assert [item["name"] for item in steps] == [passes[0].name, "rest"]
    assert steps[-1]["after_script"] == theirs.Pipeline(passes).run(traced()).program.to_text()
