"""TVM keeps a span on each statement that was written in TVMScript, and prints none by itself."""

import re
import sys
from typing import Any

from ir_trace_widget.languages.python.locations import MARK

# The printer puts what is said of a loop or a block on lines above it.
_ABOVE = re.compile(rf"^ *({MARK}.*)\n(?: *{MARK}.*\n)*(.*)", re.MULTILINE)


def located_script(module: Any, files: set[str]) -> str:
    """Its script, with each statement's span in a comment. `files` gains those that are named."""
    places: dict[Any, str] = {}

    def note(statement: Any) -> None:
        span = statement.span or getattr(getattr(statement, "value", None), "span", None)
        first: Any = next(iter(getattr(span, "spans", ())), span)
        if name := getattr(first, "source_name", None):
            files.add(file := str(name.name))
            places[statement] = f"{MARK[2:]}{file}:{first.line}:{first.column}"

    tvm, walk = sys.modules["tvm"], getattr(sys.modules.get("tvm_ffi"), "structural_walk", None)
    # Older releases cannot walk a whole module.
    if walk:
        relax = sys.modules.get("tvm.relax")
        walk(module, ((tvm.tirx.Stmt, *([relax.Binding] if relax else ())), note))
    text: str = module.script(obj_to_annotate=places) if places else module.script()
    return _ABOVE.sub(r"\2  \1", text) if places else text
