"""Python imports this first in each process that a script under `ir-trace run` starts."""

import os
import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec


def _run_their_own() -> None:
    """This file hides the environment's own of the same name."""
    here = os.path.dirname(__file__)
    sys.path[:] = [each for each in sys.path if each != here]
    spec = PathFinder.find_spec(__name__)
    if spec and spec.loader:
        sys.modules[__name__] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules[__name__])


def _record(folder: str) -> None:
    try:
        from ir_trace_widget.capturing.processes import record_this_process

        record_this_process(folder)
    except Exception as error:
        # Its output may be the script's data, so the trace is told instead.
        with open(os.path.join(folder, f"{os.getpid()}.unrecorded"), "w", encoding="utf-8") as file:
            file.write(f"{sys.executable}: {error}")


try:
    _run_their_own()
finally:
    if os.path.isdir(os.environ.get("IR_TRACE_CHILDREN", "")):
        _record(os.environ["IR_TRACE_CHILDREN"])
