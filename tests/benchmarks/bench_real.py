"""a real -O2 log, in CPU time against gzip -6 of the same bytes"""

import json
import lzma
import os
import resource
import shutil
import subprocess
import sys
import time
from contextlib import suppress

import psutil

from tests.corpus import ROOT

# A kernel has imported IPython and the widgets before the user's cell runs.
FIRST_PICTURE = """
import json, os, sys, time, ir_trace_widget as irt
from ir_trace_widget.notebook.backlog import Backlog
widget_class, Backlog.finish = irt.TraceWidget, lambda backlog: None
started = time.process_time()
widget = widget_class(irt.load(sys.argv[1]))
json.dumps([widget._repr_mimebundle_(), widget.get_state()])
print(json.dumps({"cpu": time.process_time() - started}))
"""
PAGE = """
import json, os, sys, time, ir_trace_widget as irt
def cpu():
    return sum(os.times()[:4])
trace = irt.load(sys.argv[1])
wall, loaded = time.perf_counter(), cpu()
trace.save(sys.argv[2])
wall = time.perf_counter() - wall
print(json.dumps({"cpu": cpu(), "saving_cpu": cpu() - loaded, "saving_wall": wall}))
"""


def gzip_seconds(*files):
    times = []
    for _ in range(3):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run(["gzip", "-6", "--stdout", *files], stdout=subprocess.DEVNULL, check=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        times.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
    return min(times)


def measured(script, *arguments, **variables):
    """The round of least CPU time, as for gzip: a neighbour on the host only ever adds some."""
    rounds = (one_round(script, arguments, variables) for _ in range(3))
    return min(rounds, key=lambda each: each["cpu"])


def one_round(script, arguments, variables):
    """What the script prints, and the peak memory of its process and its workers together."""
    env = os.environ | {"PYTHONDONTWRITEBYTECODE": ""} | variables
    command = [sys.executable, "-c", script, *map(str, arguments)]
    process, peak = psutil.Popen(command, cwd=ROOT, env=env, stdout=subprocess.PIPE), 0
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(each.memory_info().rss for each in family))
        time.sleep(0.1)
    return json.loads(process.communicate()[0]) | {"bytes": peak}


def run(bench):
    log, page = bench.folder / "stb_image.log", bench.folder / "stb_image.html"
    with lzma.open(bench.corpus("real/stb_image/passes.log.xz")) as packed, log.open("wb") as out:
        shutil.copyfileobj(packed, out)
    gzip = gzip_seconds(log)
    first, whole = measured(FIRST_PICTURE, log), measured(PAGE, log, page)
    bench.ratio("from load to a widget's first picture / gzip", first["cpu"], gzip, at_most=5)
    bench.ratio("a complete page / gzip", whole["cpu"], gzip, at_most=20)
    # Where two cores are threads of one, each slows the other, which gzip alone does not feel.
    alone = measured(PAGE, log, page, LOKY_MAX_CPU_COUNT="1")
    bench.ratio("the same in one process / gzip", alone["cpu"], gzip, at_most=20)
    times = whole["saving_wall"], whole["saving_cpu"]
    bench.ratio("save: wall time / CPU time", *times, at_most=0.7)
    bench.figure("peak memory / the log", whole["bytes"] / log.stat().st_size, "x", at_most=10)
    bench.figure("page", page.stat().st_size / 1e6, "MB")
