"""Which registers an x86 instruction reads and writes, in AT&T's syntax or Intel's.

A register is taken to be read unless it is known to be overwritten whole, which hides no change.
"""

import re

from ir_trace_widget.languages.assembly.cpu import NO_RETURN, CpuSyntax
from ir_trace_widget.languages.assembly.layout import LOCAL
from ir_trace_widget.languages.assembly.pins import Convention
from ir_trace_widget.languages.assembly.syntax import MASK, Instruction
from ir_trace_widget.plugin import Form, action_of


def _parts() -> dict[str, tuple[str, str]]:
    """For each name, its whole register and which part it is. The stack pointer stays text."""
    spellings: dict[str, tuple[str, ...]]
    spellings = {f"r{x}x": (f"e{x}x", f"{x}x", f"{x}l", f"{x}h") for x in "abcd"}
    spellings |= {f"r{x}": (f"e{x}", x, f"{x}l") for x in ("si", "di", "bp")}
    spellings |= {f"r{n}": (f"r{n}d", f"r{n}w", f"r{n}b") for n in range(8, 32)}
    parts = {
        name: (whole, part)
        for whole, names in spellings.items()
        for name, part in zip((whole, *names), "qdwbh", strict=False)
    }
    parts |= {f"{size}mm{n}": (f"xmm{n}", size) for size in "xyz" for n in range(32)}
    return parts | {f"k{n}": (f"k{n}", "k") for n in range(8)}


_PARTS = _parts()
_ALL = frozenset(whole for whole, _ in _PARTS.values())
_PRESERVED = frozenset(("rbx", "rbp", "r12", "r13", "r14", "r15"))
_VECTORS = [f"xmm{n}" for n in range(8)]
_ARGUMENTS = frozenset(("rdi", "rsi", "rdx", "rcx", "r8", "r9", "rax", "r10", *_VECTORS))
_CALL = Convention(_ARGUMENTS, _ALL - _PRESERVED)
_TAIL_CALL = Convention(_ARGUMENTS | _PRESERVED)
# LLVM returns more in registers than C does.
_RETURN = Convention(_PRESERVED.union(("rax", "rdx", "rcx"), _VECTORS[:4]))

_ATT_NAME = re.compile(rf"%(\w+)|({LOCAL})")
_INTEL_NAME = re.compile(rf"(?<![\w.@$])([a-z]\w+)(?![\w.@$])|({LOCAL})")
_PREFIXES = r"(?:(?:lock|rep\w*|notrack|data16|rex64|\{\w+\});?\s+)*"
_INSTRUCTION = re.compile(rf"{_PREFIXES}([a-z]\w*)(?:\s+|;?$)(?!=)")
_COMMA = re.compile(r",(?![^(]*\))")
_REGISTER_ALONE = re.compile(r"\s*%?(\w+)\s*(\{%?k\d\})?\s*(\{z\})?\s*")
_WRITES_NOTHING = re.compile(
    r"(?:cmp|test|bt|push|call|i?div|mul|nop|out)[bwlq]?$|j|v?u?comi|v?p?test(?:p[sd])?$|k(?:or)?test"
)
_OVERWRITES = re.compile(
    r"mov(?![lh]p[sd]|hlps|lhps)|(?:lea|pop|rorx|s[ah][lr]x|andn|bzhi|pdep|pext|bextr|bls(?:i|r|msk)"
    r"|popcnt|[lt]zcnt)[wlq]?$|pextr|extractps|pmov|pshuf(?:d|[lh]w)|pabs|cvtt?(?:s[sd]2si|p[sd]2|dq2)"
    r"|(?:sqrt|rcp|rsqrt|round)p|k"
    r"|v(?!f(?:n?m|cmadd|ixup)|pternlog|perm[ti]2|p?dp(?!p[sd]$)|psh[lr]dv|pmadd52|p?gather|p?4|sha|sm[34])"
)
_CLEARS = re.compile(r"v?p?xor(?:[lqd]|p[sd])?$|sub[lq]?$|v?pcmpeq[bwdq]$")
_UNNAMED = {
    r"call": ((), ("rax", "rdx", "xmm0", "xmm1")),
    r"cltq|cwtl|cbtw|cdqe|cwde|cbw": (("rax",), ("rax",)),
    r"cltd|cqto|cdq$|cqo": (("rax",), ("rdx",)),
    r"i?div[lq]?$": (("rax", "rdx"), ("rax", "rdx")),
    r"mul[lq]?$": (("rax",), ("rax", "rdx")),
}
"""The registers that an instruction reads, and writes, though its text names neither."""
_NAMES_TOO_FEW = re.compile(
    r"rep|cmpxchg|i?div[bw]|mul[bwx]|p?blendv|v?pcmp[ei]str|sha256rnds2|v?maskmov[dq]|j[er]?cxz|loop"
    r"|(?:stos|lods|scas|movs|cmps)[bwlq]?$|xsave|xrstor|fx|int|enter|(?:in|out)[bwl]?$|tpause|umwait"
)
_NEEDS_NOTHING = re.compile(r"nop|vzeroupper|endbr|ud2|[lms]fence|pause|lock|f|int3|data16|rex64")
_ACTIONS = {
    "branch": r"j",
    "select": r"cmov",
    "setcc": r"set",
    "convert": r"mov[sz](?:[bwl][wlq]|xd?)$|cltq|cdqe",
    "fma": r"vfn?m(?:add|sub)",
}
_ADDRESS = re.compile(r"[(\[]")


class X86Syntax(CpuSyntax):
    comment = "#"
    never_falls_through = re.compile(
        rf"(?:rep\w*;?\s+|notrack\s+)?(?:(?:jmp|ret)[lq]?|ud2)\b|call[lq]?\s+{NO_RETURN}"
    )
    indirect_jump = re.compile(
        r"(?:notrack\s+)?jmp[lq]?\s+(?!.*\brip\b)(?:\*|.*\[|(?:r\d+|[re]\w[xip])\s*(?:#|$))"
    )

    def instruction(self, code: str) -> Instruction | None:
        found = _INSTRUCTION.match(code)
        if not found:
            return super().instruction(code)
        opcode, text = found[1], code[found.end() :]
        is_intel = "%" not in text and "$" not in text
        pattern = _INTEL_NAME if is_intel else _ATT_NAME
        masked = code[: found.end()] + pattern.sub(_mask, text)
        # From here on, the destination comes first.
        operands = _COMMA.split(text)[:: 1 if is_intel else -1]
        names = [_names(pattern, each) for each in operands]
        read = [name for each in names for name in each]
        meaning = opcode.removeprefix("i") if len(operands) == 1 and "imul" in opcode else opcode
        for spelling, (reads, writes) in _UNNAMED.items():
            if re.match(spelling, meaning):
                return Instruction(opcode, masked, list(writes), [*read, *reads])
        first = _REGISTER_ALONE.fullmatch(operands[0])
        if not first or first[1] not in _PARTS or not read or _WRITES_NOTHING.match(meaning):
            return Instruction(opcode, masked, [], read)
        whole, part = _PARTS[first[1]]
        if opcode.startswith("pop") and part == "d" and len(operands) == 1:
            # 32-bit code restores other registers for its caller.
            return Instruction(opcode, f"{masked} {whole}", [whole], [])
        keeps_some = part in "wbh" or (first[2] and not first[3] and part != "k")
        if _CLEARS.match(opcode) and not keeps_some and _are_one_register(operands[-2:]):
            return Instruction(opcode, masked, [whole], read[1:-2])
        is_merge = opcode in ("movss", "movsd") and not _ADDRESS.search(text)
        overwrites = _OVERWRITES.match(opcode) or ("imul" in opcode and len(operands) == 3)
        written = [
            whole,
            *(
                names[-1]
                if opcode.startswith(("xchg", "xadd")) and _are_one_register(operands[-1:] * 2)
                else ()
            ),
        ]
        is_read = keeps_some or is_merge or not overwrites
        return Instruction(opcode, masked, written, read if is_read else read[1:])

    def convention(self, form: Form, *, is_local: bool) -> Convention | None:
        opcode = form.opcode
        if opcode.startswith("call"):
            return _CALL
        if opcode.startswith("ret"):
            return _RETURN
        if opcode.startswith("leave"):
            return Convention(frozenset(("rbp",)))
        is_bare = form.operation.rstrip(";") == opcode and not form.defs
        is_short_product = opcode in ("imulb", "imulw", "mul", "imul", "div", "idiv") and any(
            MASK + part in form.operation for part in "wbh"
        )
        if (
            _NAMES_TOO_FEW.match(opcode)
            or form.operation.startswith("rep")
            or is_short_product
            or (is_bare and not _NEEDS_NOTHING.match(opcode))
        ):
            return Convention(_ALL)
        return _TAIL_CALL if opcode.startswith("j") and not is_local else None

    def action(self, form: Form) -> str:
        opcode = form.opcode
        if action := next((name for name, at in _ACTIONS.items() if re.match(at, opcode)), None):
            is_load = action == "convert" and _ADDRESS.search(form.operation)
            return "load" if is_load else action
        if "mov" in opcode or "broadcast" in opcode:
            return (
                "mov" if not _ADDRESS.search(form.operation) else "load" if form.defs else "store"
            )
        action = action_of(opcode)
        return (
            action_of(opcode[:-1]) if action == opcode and opcode.endswith(tuple("lq")) else action
        )


def _mask(found: re.Match[str]) -> str:
    return MASK if found[2] else MASK + _PARTS[found[1]][1] if found[1] in _PARTS else found[0]


def _names(pattern: re.Pattern[str], operand: str) -> list[str]:
    found = pattern.findall(operand)
    return [label or _PARTS[name][0] for name, label in found if label or name in _PARTS]


def _are_one_register(operands: list[str]) -> bool:
    names = [each.strip().removeprefix("%") for each in operands]
    return len(names) == 2 and names[0] == names[1] and names[0] in _PARTS
