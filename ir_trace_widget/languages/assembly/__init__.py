"""Assembly: NVIDIA's PTX, AMD's, and what Clang and GCC write for CPUs."""

from ir_trace_widget.plugin import Grammar, GraphRules, Language, Lazy, LocationRules


def _located(cure: str) -> LocationRules:
    return LocationRules(cure, has_tables=True, heading=r"\s*\.loc\s")


PTX = Language(
    "ptx",
    r"^\.version \d+\.\d+\s+\.target sm_",
    (".ptx",),
    numbered=True,
    parser=Lazy(__name__, "ptx.PtxSyntax"),
    locations=_located("compile with line information, as with -lineinfo"),
    priority=15,
    is_input=False,
    grammar=Grammar(
        (
            ("comment", "//.*"),
            ("string", Grammar.STRING),
            ("value", r"%[\w.]+|\$L__\w+"),
            ("keyword", r"\.[a-z]\w*"),
            ("operation", r"(?<=^\s*(?:@!?%?\w+\s+)?)[a-z][\w.]*(?:::[\w.]+)*(?=[\s;])"),
            ("number", rf"0[fd][\dA-F]{{8,}}|{Grammar.NUMBER}"),
        ),
        debug=r"\.loc\s.*",
    ),
    graph_rules=GraphRules(constant="", output=r"^(?:ret|exit)$", two_way=r"^@.*\bbra\b"),
)

AMDGCN = Language(
    "amdgcn",
    r"^\s*\.amdgcn_target ",
    (".amdgcn",),
    numbered=True,
    parser=Lazy(__name__, "amdgcn.AmdgcnSyntax"),
    locations=_located("compile with -g or -gline-tables-only"),
    priority=15,
    is_input=False,
    grammar=Grammar(
        (
            ("comment", ";.*"),
            ("string", Grammar.STRING),
            ("value", r"[vsa](?:\d+\b|\[\d+:\d+\])|\.LBB\w+|(?:vcc|exec)(?:_lo|_hi)?\b|m0\b"),
            ("keyword", r"\.[a-z]\w*"),
            ("operation", r"(?:[vs]|ds|buffer|global|flat|scratch|tensor)_\w+"),
            ("number", Grammar.NUMBER),
        ),
        debug=r"\.loc\s.*",
    ),
    graph_rules=GraphRules(constant="", output=r"^s_(?:endpgm|setpc)", two_way="^s_cbranch"),
)


def _cpu(name: str, parser: str, signature: str, comment: str, registers: str) -> Language:
    return Language(
        name,
        signature,
        () if registers else (".s",),
        numbered=True,
        parser=Lazy(__name__, parser),
        locations=_located("compile with -g"),
        priority=16 if registers else 17,
        is_input=False,
        grammar=Grammar(
            (
                ("comment", f"(?:{comment}).*"),
                ("string", Grammar.STRING),
                ("operation", r"(?<=^\s+)[a-z][\w.]*"),
                ("value", rf"(?:{registers}{'|' * bool(registers)}\.L[\w.]+|LBB\w+)\b"),
                ("keyword", r"(?<=^\s*)\.[a-z]\w*"),
                ("number", Grammar.NUMBER),
            ),
            debug=r"\.(?:loc|file|cfi_\w+)\b.*",
        ),
        graph_rules=GraphRules(
            constant="",
            output=r"^ret[lq]?$",
            two_way=r"^\s*(?:j(?!mp|r?\s)|[ct]bn?z|b\.?(?:eq|ne|[gl][et]|h[is]|l[os]|c[cs]|mi|pl|v[cs]))",
            aside=rf"\s*(?:{comment}).*",
        ),
    )


CPU_ASSEMBLIES = (
    _cpu(
        "x86",
        "x86.X86Syntax",
        r"^\s*\.intel_syntax\b|^\t(?:retq\b|[a-z]\w*\t[^\n\"=]{0,200}%(?:[re](?:[a-d]x|[sd]i|[sbi]p)|[xyz]mm\d+)\b)",
        "#",
        r"%\w+|[re]?(?:[a-d]x|[sd]i|[sbi]p)|[a-d][lh]|(?:[sd]i|bp)l|r\d+[dwb]?|[xyz]mm\d+",
    ),
    _cpu(
        "aarch64",
        "aarch64.Aarch64Syntax",
        r"^\t(?:\.arch armv[89]|(?:ld[rp]|st[rp]|mov|add|sub|cmp|adrp|f?mul|fadd|fmov|cbn?z)\t"
        r"(?:[wx]\d\d?, |[sdq]\d\d?, \[x\d|v\d\d?\.\d*[bhsd]))|^\w+: +// @",
        "//|;",
        r"[wxbhsdqvzp]\d\d?|[wx]zr|sp",
    ),
    _cpu(
        "assembly",
        "cpu.CpuSyntax",
        r"^\t\.(?:type\t\S+, ?[@%]function|cfi_startproc)",
        r"#(?![-\d:])|@(?!\S)|//",
        "",
    ),
)
"""The last is for any other CPU, whose registers stay text."""
