"""FHElium, whose programs are xDSL modules and whose dumps are numbered files."""

import re

from ir_trace_widget.languages.mlir import MLIR
from ir_trace_widget.plugin import Compiler, Hook, Lazy, Styling

_TYPE = re.compile(r"!fhelium\w*\.(\w+)")
_ROLE_ENTRY = re.compile(r'[{ ]role = "(\w+)"')
_ROLES = {
    **{role: role for role in ("encrypted", "message", "plaintext", "material", "resource")},
    "secret": "encrypted",
    "ciphertext": "encrypted",
    "public": "message",
    "compressed_plaintext": "plaintext",
}
_OBLIGATIONS = "fhelium.scheduling_obligations"


def _role(result_type: str) -> str:
    if not (found := _TYPE.match(result_type)):
        return ""
    entry = _ROLE_ENTRY.search(result_type)
    return entry[1] if entry else _ROLES.get(found[1], "")


COMPILER = Compiler(
    "FHElium",
    languages=[MLIR],
    hooks=[
        Hook("fhelium.experimental.jit", Lazy(__name__, "capture.install")),
        Hook("fhelium.compile", Lazy(__name__, "capture.install")),
    ],
    objects=Lazy(__name__, "capture.FheliumObjects"),
    styling=Styling(
        _role,
        color_attributes={"torch.call": ("fhelium.call.kind", "fhelium.call.target")},
        colors={"fhelium.constant": "#E9EBEF"},
        rows={"scheduling_obligations": _OBLIGATIONS},
        hidden=(_OBLIGATIONS,),
    ),
)
