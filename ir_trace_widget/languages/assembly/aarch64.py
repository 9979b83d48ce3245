"""Which registers an AArch64 instruction reads and writes.

A register is taken to be read unless it is known to be overwritten whole, which hides no change.
"""

import re

from ir_trace_widget.languages.assembly.cpu import NO_RETURN, CpuSyntax
from ir_trace_widget.languages.assembly.layout import LOCAL
from ir_trace_widget.languages.assembly.pins import Convention
from ir_trace_widget.languages.assembly.syntax import MASK, Instruction
from ir_trace_widget.plugin import Form, action_of


def _bank(letter: str, start: int, stop: int) -> frozenset[str]:
    return frozenset(f"{letter}{number}" for number in range(start, stop))


_ALL = _bank("x", 0, 31) | _bank("v", 0, 32) | _bank("p", 0, 16)
_PRESERVED = _bank("x", 19, 30) | _bank("v", 8, 16)
_RESULTS = _bank("x", 0, 8) | _bank("v", 0, 8) | _bank("p", 0, 4)
_CALL = Convention(_RESULTS | {"x8"}, _ALL - _bank("x", 19, 30))
_RETURN = Convention(_RESULTS | _PRESERVED | {"x30"})
_TAIL_CALL = Convention(_RETURN.reads | {"x8"})
_WHOLES = dict.fromkeys("wx", "x") | dict.fromkeys("bhsdqvz", "v") | {"p": "p"}

# A symbol may be called `x1`, so what follows a relocation is none.
_NAME = re.compile(rf"(?<![\w.$:])([wxbhsdqvzp])([12]?\d|3[01])(?![\w$@])|({LOCAL})")
_INSTRUCTION = re.compile(r"([a-z][\w.]*)(?:\s+|$)(?!=)")
_COMMA = re.compile(r",(?![^\[{]*[\]}])")
_CONDITION = "(?:eq|ne|cs|hs|cc|lo|mi|pl|vs|vc|hi|ls|ge|lt|gt|le)"
_BRANCH = re.compile(rf"(?:b|br|bc?\.\w+|b{_CONDITION}|[ct]bn?z)$")
_ENDS_IN_SYMBOL = re.compile(rf"bl$|adrp?$|(?!br$){_BRANCH.pattern}")
_WRITES_NOTHING = re.compile(
    rf"st(?!l?x[rp])|f?c?cm[pn]e?$|p?tst|ptest|prf|ret|msr|{_BRANCH.pattern}"
)
_OVERWRITES = re.compile(
    r"(?:f?mov|mov[inz]|mvni?|[su]mov|dup|adrp?|f?(?:add|sub|neg)[sp]?|[as][db]cs?|ands?|or[rn]|eo[rn]"
    r"|bics?|[fsu]?(?:n?mul[lh]?2?|div|n?madd|n?msub|max|min|abd)(?:nm)?[lpv]?|mneg|ls[lr]|asr|ror|extr?"
    r"|[su]xt[bhwl]2?|[su]bfx|[su]bfiz|f?csel|cs?(?:et|etm|inc|inv|neg)|cl[sz]|cnt|rbit|rev\d*|f?abs"
    r"|fsqrt|fcvt(?:[amnpz][su]|l2?|n)?|[su]cvtf|frint\w|f?cm(?:eq|ge|gt|hi|hs|le|lt|tst)|shl|[su]shr"
    r"|[su]shl(?:l2?)?|[su](?:add|sub)[lw]2?|addv|xtn|shrn|(?:zip|uzp|trn)[12]|tbl|mrs|ptrue|while\w+"
    r"|ld(?:[ua]?r(?:s?[bhw])?|n?p|psw|[1-4]r?))(?:\.\w+)?$"
)
_LOADS_TWO = re.compile(r"ld(?:n?p|psw|a?xp)$")
_IN_PLACE = re.compile(r"(?:orr|bic)\b[^,]*,\s*#?\d")
_WRITES_BACK = re.compile(r"\[(\w+)[^\]]*\](?:!|\s*,)")
_NEEDS_NOTHING = re.compile(r"nop|isb|yield|bti")
_NAMES_TOO_FEW = re.compile(r"svc|hvc|smc|hint|(?:ld|st)64b")
_ACTIONS = {
    "branch": _BRANCH.pattern,
    "load": r"ld",
    "store": r"st",
    "cmp": r"f?c?cm|tst",
    "select": r"f?cs|cinc|cneg|cinv",
    "convert": r"[su]xt|[su]cvtf|fcvt",
}


class Aarch64Syntax(CpuSyntax):
    comment = "//|;"
    never_falls_through = re.compile(rf"(?:b|br|brk|ret\w*)(?!\S)|bl\s+{NO_RETURN}")
    indirect_jump = re.compile(r"br\s")

    def instruction(self, code: str) -> Instruction | None:
        found = _INSTRUCTION.match(code)
        if not found:
            return super().instruction(code)
        opcode, operands = found[1], _COMMA.split(code[found.end() :])
        has_symbol = _ENDS_IN_SYMBOL.match(opcode) and not re.search(LOCAL, operands[-1])
        symbol = [operands.pop()] if has_symbol else []
        masked = f"{opcode} {','.join([*(_NAME.sub(_mask, each) for each in operands), *symbol])}"
        names = [_names(each) for each in operands]
        if opcode in ("bl", "blr"):
            read = [name for each in names for name in each]
            return Instruction(opcode, masked, ["x0", "x1", "v0", "v1"], read)
        count = 0 if _WRITES_NOTHING.match(opcode) else 2 if _LOADS_TWO.match(opcode) else 1
        written = [name for each in names[:count] for name in each if name in _ALL]
        keeps_some = "[" in "".join(operands[:1]) or "/m" in code or _IN_PLACE.match(code)
        first_read = count if _OVERWRITES.match(opcode) and not keeps_some else 0
        if base := _WRITES_BACK.search(code):
            written += _names(base[1])
        return Instruction(
            opcode, masked, written, [at for each in names[first_read:] for at in each]
        )

    def convention(self, form: Form, *, is_local: bool) -> Convention | None:
        opcode = form.opcode
        if opcode.startswith("bl") and opcode not in ("ble", "blo", "bls", "blt"):
            return _CALL
        if opcode.startswith("ret"):
            return _RETURN
        if _BRANCH.match(opcode):
            return None if is_local else _TAIL_CALL
        is_bare = form.operation == opcode and not _NEEDS_NOTHING.match(opcode)
        return Convention(_ALL) if is_bare or _NAMES_TOO_FEW.match(opcode) else None

    def action(self, form: Form) -> str:
        known = (name for name, spelling in _ACTIONS.items() if re.match(spelling, form.opcode))
        return next(known, None) or action_of(form.opcode)


def _mask(found: re.Match[str]) -> str:
    return (found[1] or "") + MASK


def _names(operand: str) -> list[str]:
    """With a range such as `{v0.4s - v3.4s}` spelled out."""
    found = _NAME.findall(operand)
    if "{" in operand and "-" in operand and len(found) == 2 and found[0][1] and found[1][1]:
        first, last = int(found[0][1]), int(found[1][1])
        return [f"v{(first + at) % 32}" for at in range((last - first) % 32 + 1)]
    return [label or _WHOLES[bank] + number for bank, number, label in found]
