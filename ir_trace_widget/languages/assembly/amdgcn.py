"""The functions of AMD's assembly, and which registers an instruction writes."""

import re
from collections.abc import Sequence

from ir_trace_widget.languages.assembly.syntax import LABEL, MASK, AssemblySyntax, Instruction
from ir_trace_widget.plugin import Piece

_TYPE = re.compile(r"\s*\.type\s+(\S+),\s*@function")
_END = re.compile(r"\.Lfunc_end\d+:|\s*\.section\s")
# `vcc`, `exec` and `m0` are never renumbered, so they stay text.
_NAME = re.compile(rf"(?<![\w.])([vsa])(?:(\d+)\b|\[(\d{{1,4}}):(\d{{1,4}})\])|({LABEL})")
_INSTRUCTION = re.compile(r"([a-z][a-z\d]*_\w+)(?:\s+|$)")
_WRITES = re.compile(
    r"v_(?!nop|cmpx)|ds_(?:read|load|b?permute|swizzle|\w+_rtn)|\w+_load_(?!.*lds)"
    r"|\w+_atomic_.*\b(?:glc|sc0|th:TH_ATOMIC_RETURN)\b"
    r"|s_(?:load|mov(?!reld)|cmov|add|sub|mul|min|max|and|or|xor|nand|nor|xnor|not|lsh|ashr|bfe|bfm"
    r"|cselect|abs|sext|pack|brev|bcnt|ff[01]|flbit|bitset|getpc|getreg|swappc|memtime|cvt)"
)
_WRITES_TWO = re.compile(r"v_(?:(?:add|sub)\w*_co_|div_scale|mad_[ui]64_|swap|permlane\d+_swap)")
_KEEPS_OR_READS = re.compile(
    r"v_(?:\w*mac_|dot\w+c_|smfmac|writelane|swap|permlane|cvt_\w*[fb]f?8_)|buffer_atomic_|\w+_d16"
    r"|s_(?:cmov|addk|mulk|bitset)|\w+_(?:dpp|sdwa)"
)


class AmdgcnSyntax(AssemblySyntax):
    comment = ";"
    never_falls_through = re.compile(r"s_(?:branch|endpgm|setpc)")

    def functions(self, lines: Sequence[str]) -> list[Piece]:
        pieces, name, start = [], "", None
        for index, line in enumerate(lines):
            if start is not None:
                if _END.match(line):
                    pieces.append(Piece(name, start, index))
                    name, start = "", None
            elif found := _TYPE.match(line):
                name = found[1]
            elif name and line.startswith(f"{name}:"):
                start = index
        return pieces if start is None else [*pieces, Piece(name, start, len(lines))]

    def instruction(self, code: str) -> Instruction | None:
        found = _INSTRUCTION.match(code)
        if not found:
            return None
        operands = [_registers(each) for each in code[found.end() :].split(",")]
        count = 2 if _WRITES_TWO.match(code) else 1 if _WRITES.match(code) else 0
        first_read = 0 if _KEEPS_OR_READS.match(code) else count
        return Instruction(
            found[1],
            _NAME.sub(lambda name: (name[1] or "") + MASK * len(_registers(name[0])), code),
            [name for each in operands[:count] for name in each],
            [name for each in operands[first_read:] for name in each],
        )


def _registers(operand: str) -> list[str]:
    """With a range such as `s[2:3]` spelled out."""
    names = []
    for bank, single, low, high, label in _NAME.findall(operand):
        numbers = range(int(low), int(high) + 1) if low else [single]
        names += [label] if label else [f"{bank}{number}" for number in numbers]
    return names
