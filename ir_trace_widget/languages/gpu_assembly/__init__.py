"""What LLVM emits for GPUs: NVIDIA's PTX, and AMD's assembly."""

from ir_trace_widget.plugin import Grammar, GraphRules, Language, Lazy, LocationRules

PTX = Language(
    "ptx",
    r"^\.version \d+\.\d+\s+\.target sm_",
    (".ptx",),
    numbered=True,
    parser=Lazy(__name__, "ptx.PtxSyntax"),
    locations=LocationRules("compile with line information, as with -lineinfo", has_tables=True),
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
    locations=LocationRules("compile with -g or -gline-tables-only", has_tables=True),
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
