"""What an opcode does, in words that are the same in every language."""

import re
from functools import lru_cache

from ir_trace_widget.model.statements import Form

_SPELLINGS = {
    "load": "load|ld|ldr|ldp|ldur|ldmatrix|read",
    "store": "store|st|str|stp|stur|stmatrix|write",
    "dot": "dot|w?g?mma|mfma|wmma|matmul|contract|mm",
    "fma": "fma|fmuladd|fmadd|fmla|madd|mad|mla",
    "add": "add|inc|lea",
    "sub": "sub|subtract|dec|sbb",
    "mul": "mul|multiply",
    "div": "div|divide|rem|remainder|rcp",
    "neg": "neg|negate",
    "and": "and|andn|bic",
    "or": "or|orr",
    "xor": "xor|eor|not",
    "shl": "shl|sll|lsl|lshl",
    "shr": "shr|[la]shr|sar|sra|srl|[la]sr",
    "cmp": "cmp|compare|setp|test|u?comi|bt",
    "select": "select|selp?|cmov|csel|cndmask|blendv?",
    "max": "max|maximum|maxnum",
    "min": "min|minimum|minnum",
    "convert": "convert|cvtt?|[sz]ext|ext|fpext|(?:fp)?trunc|[su]itofp|fpto[su]i|mov[sz]x",
    "shuffle": "shuf|shufd|shufflevector|shfl|unpck[hl]|insertelement|insertvalue|insr",
    "extract": "extr|extractelement|extractvalue",
    "address": "getelementptr|addptr",
    "exp": "exp|ex|exponential",
    "call": "call|invoke|bl|blr|tcreturn\\w*",
    "return": "ret|return|endpgm",
    "branch": "br|bra|c?branch|b|bcc|cbn?z|tbn?z|jmp|jcc|switch",
    "barrier": "barrier|bar",
}
_ACTION = re.compile(
    "(?:[vp]|vp)??[fisu]??(?:"
    + "|".join(f"(?P<{action}>{words})" for action, words in _SPELLINGS.items())
    + ")(?:[sp][sd]|[su]?i|f|s?[wx]|[bwdq]|s)?"
)
_WORD = re.compile(r"[A-Z]{2,}|[A-Za-z][a-z]*")
_NO_CAST = re.compile(r"convert_?(?:layout|memory_?space|encoding)", re.IGNORECASE)
"""These move values, and leave each as it is."""
_TYPES = re.compile(r"\.(?:v\d+)?b?[fipsu]\d+\b")
_INTRINSIC = re.compile(r"@(?:llvm|xla)\.([\w.]+)")
_ASSEMBLY = re.compile(r'"(?:\\0A|[\s{@$!\d])*([a-z]\w*[._][\w.]+)')


@lru_cache(maxsize=4096)
def action_of(opcode: str) -> str:
    """`arith.addf`, `fadd`, `add.rn.f32` and `ADDPSrr` all add. Any other is its last word."""
    words = [word.lower() for word in _WORD.findall(_NO_CAST.sub("", opcode))]
    found = next(filter(None, map(_ACTION.fullmatch, words)), None)
    return (found and found.lastgroup) or _TYPES.sub("", opcode).rpartition(".")[2].lower()


def action_in(form: Form) -> str:
    """That of an intrinsic or of inline assembly, where the statement calls one."""
    text = form.operation
    called = _ASSEMBLY.search(text) if "asm" in text else "@" in text and _INTRINSIC.search(text)
    return action_of(called[1] if called else form.opcode)
