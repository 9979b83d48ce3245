"""Pairing and counts on real dumps, against what other tools say of them."""

import json
import os
import re
import subprocess
import sys

import pytest

import ir_trace_widget as irt
from tests.analysis.programs import branching, stencils
from tests.corpus import ROOT, corpus, program

WITH_PEER_COUNTS = [
    *("failed_overflow", "layer", "layer_ruff", "matmul", "matmul_explicit", "matmul_k256"),
    *("softmax", "warn_forced", "stack10.tar.xz", "stack100.tar.xz"),
]


@pytest.mark.parametrize("name", WITH_PEER_COUNTS)
def test_counts_agree_with_pypto_ir_trace(name):
    expected = json.loads(corpus(f"pypto/{name.partition('.')[0]}.peer-counts.json").read_text())
    steps = irt.load(corpus(f"pypto/{name}")).steps
    assert [(s.number, s.name, s.changed, s.inserted - s.deleted) for s in steps] == [
        (each["index"], each["name"], each["changed"], each["inserted"] - each["deleted"])
        for each in expected
    ]


def noise(report):
    return float(re.search(r"shown as edited ([\d.]+)%", report)[1])


def test_pairs_agree_with_the_compiler():
    command = [sys.executable, corpus("../tools/score_pairing.py"), corpus("pairs")]
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    print(done.stdout)
    assert done.returncode == 0, done.stderr
    assert noise(done.stdout) <= 0.1


def test_rewrapping_is_format_alone():
    plain, wrapped = (irt.load(corpus(f"pypto/{name}")) for name in ("layer", "layer_ruff"))
    comparison = irt.compare(plain, wrapped)
    assert {step.diff.changes for step in comparison.steps} == {frozenset({"format"})}


def test_each_tensor_operation_pairs_with_the_tile_operation_it_became():
    trace = irt.load(corpus("pypto/softmax"))
    step = trace.step(11)

    def opcode(snapshot, lines):
        return snapshot.lines[lines[0] - 1].split(" = pl.")[1].split("(")[0] if lines else None

    edited = [pair for pair in trace.diff(step).pairs if pair.changes - {"types"}]
    assert [(opcode(step.before, p.before), opcode(step.after, p.after)) for p in edited] == [
        ("tensor.slice", "tile.load"),
        ("tensor.muls", "tile.muls"),
        (None, "tile.create"),
        ("tensor.row_max", "tile.row_max"),
        ("tensor.row_expand_sub", "tile.row_expand_sub"),
        ("tensor.exp", "tile.exp"),
        (None, "tile.create"),
        ("tensor.row_sum", "tile.row_sum"),
        ("tensor.row_expand_div", "tile.row_expand_div"),
        ("tensor.assemble", "tile.store"),
    ]


@pytest.mark.parametrize("generated", [branching(0), stencils(10)], ids=["branching", "stencils"])
def test_noise_stays_low_on_other_programs(generated, tmp_path):
    tools, compiler = corpus("../tools"), program("mlir-opt-22")
    (tmp_path / "mlir-opt").symlink_to(compiler)
    text, passes = generated
    (tmp_path / "program.mlir").write_text(text)
    environment = os.environ | {"PYTHONPATH": str(ROOT), "PATH": str(tmp_path)}
    options = {"cwd": tmp_path, "env": environment, "text": True}
    making = [sys.executable, tools / "make_pairs.py", "program.mlir", "pairs", *passes]
    subprocess.run(making, check=True, **options)
    scoring = [sys.executable, tools / "score_pairing.py", "pairs"]
    report = subprocess.run(scoring, capture_output=True, **options).stdout
    print(report)
    assert noise(report) <= 0.3
    assert "hidden changes 0 " in report
