"""History over whole -O2 pipelines, against the origins that LLVM's debugify gives."""

import os
import re
import subprocess
import sys

import pytest

import ir_trace_widget as irt
from tests.corpus import ROOT, SAMPLES, corpus

FILTERS = SAMPLES / "llvm" / "history"


def scores(folder):
    command = [sys.executable, corpus("../tools/score_history.py"), folder]
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return [float(re.search(rf"{word} ([\d.]+)%", done.stdout)[1]) for word in ("right", "wrong")]


def test_look_alike_loops_and_inlined_helpers():
    right, wrong = scores(FILTERS)
    assert right >= 94
    assert wrong <= 3


@pytest.mark.extended
def test_a_real_library():
    right, wrong = scores(corpus("real/stb_image"))
    assert right >= 93
    assert wrong <= 5


def test_an_inlined_store_leads_to_its_callee_and_names_the_call():
    trace = irt.load(FILTERS / "passes.log.xz")
    last = trace.steps[-1]
    line = next(at for at, text in enumerate(last.after.lines, 1) if "store ptr @.str.2," in text)
    events = trace.history(last, line=line, side="after")
    first = trace.steps[0].after.lines
    assert events[0].kind == "input"
    assert "@fail(" in next(at for at in first[events[0].line :: -1] if at.startswith("define"))
    inlined = next(event for event in events if event.kind == "inlined")
    assert re.search(r"@fail\(.*@\.str\.2\)", inlined.step.before.lines[inlined.call_site - 1])
