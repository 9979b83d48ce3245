"""PTX's functions, and which registers an instruction writes."""

import re
from collections.abc import Sequence

from ir_trace_widget.languages.assembly.syntax import LABEL, MASK, AssemblySyntax, Instruction
from ir_trace_widget.plugin import Piece

_FUNCTION = re.compile(r"(?:\.\w+\s+)*\.(?:entry|func)\s+(?:\([^()]*\)\s*)?([\w$]+)")
# Other names with a percent sign are the hardware's, such as `%tid.x` and `%clock64`.
_NAME = re.compile(rf"%(?:p|r[sdq]?|fd?|hh?)\d+\b|{LABEL}")
_INSTRUCTION = re.compile(
    r"(@!?%?\w+\s+)?([a-z][\w.]*(?:::[\w.]+)*)(?![\w.:])\s*(\{[^{}]*\}|[^,]*)"
)
_COUNT = re.compile(r"(?<=\w)<\d+>")
_WRITES_NOTHING = re.compile(
    r"(?:bra|brx|call|nanosleep|stackrestore|tcgen05\.dealloc|bar(?:rier)?(?!\S*\.red))\b"
)
_ACCUMULATES = "wgmma.mma_async"


class PtxSyntax(AssemblySyntax):
    comment = "//"
    never_falls_through = re.compile(r"(?:bra|ret|exit|trap)\b")

    def functions(self, lines: Sequence[str]) -> list[Piece]:
        pieces, name, start, depth = [], "", 0, 0
        for index, line in enumerate(lines):
            if not depth and (found := _FUNCTION.match(line)):
                name, start = found[1], index
            if name and (depth or "{" in line or ";" in line):
                code = self.code_of(line) if "{" in line or "}" in line else ""
                has_body = depth or "{" in code
                depth = max(depth + code.count("{") - code.count("}"), 0)
                if not depth:
                    pieces += [Piece(name, start, index + 1)] if has_body else []
                    name = ""
        return [*pieces, Piece(name, start, len(lines))] if depth else pieces

    def header_length(self, lines: tuple[str, ...]) -> int:
        return next((at + 1 for at, line in enumerate(lines) if "{" in line), 1)

    def instruction(self, code: str) -> Instruction | None:
        if code.startswith(".reg"):
            # How many there are follows from the numbering.
            return Instruction("", _COUNT.sub("<>", code), [], [])
        found, masked = _INSTRUCTION.match(code), _NAME.sub(MASK, code)
        if not found or code.count(";") > 1:
            # Inline assembly may put anything on a line. What it writes is then not followed.
            names = _NAME.findall(code)
            return Instruction("asm", masked, [], names) if names else None
        guard, opcode, first = found.groups("")
        if first.startswith("[") or _WRITES_NOTHING.match(opcode):
            return Instruction(opcode, masked, [], _NAME.findall(code))
        written = _NAME.findall(first)
        # Where its guard is false, an instruction leaves the old value.
        kept = written if guard or opcode.startswith(_ACCUMULATES) else []
        read = [*_NAME.findall(guard), *_NAME.findall(code, found.end()), *kept]
        return Instruction(opcode, masked, written, read)
