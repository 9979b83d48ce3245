"""LLVM's machine IR."""

from ir_trace_widget.plugin import Grammar, GraphRules, Language, Lazy, LocationRules

_KEYWORDS = r"(?:implicit-def|implicit|killed|dead|undef|renamable|successors|liveins)\b"

MACHINE = Language(
    "machine",
    "^# Machine code for function ",
    (".mir",),
    numbered=True,
    parser=Lazy(__name__, "syntax.MachineSyntax"),
    locations=LocationRules("compile with -g or -gline-tables-only"),
    priority=20,
    is_input=False,
    grammar=Grammar(
        (
            ("comment", ";.*|^#.*"),
            ("string", Grammar.STRING),
            ("value", r"[%$][\w.-]+|^\s*bb\.[\w.]+"),
            ("symbol", r"[@&][\w$.-]+"),
            ("operation", r"[A-Z][A-Z_]\w*"),
            ("keyword", _KEYWORDS),
            ("number", Grammar.NUMBER),
        ),
        types=r"(?<=%[\w.]+):[\w.]+|\b(?:killed|dead|renamable)\b",
        debug=r",? debug-(?:location !\d+|instr-number \d+)|; [^\";]+:\d+[^\";]*$",
    ),
    # Only -print-changed lists these.
    annotated_by=r"\((?:liveintervals|livedebugvars)\)$",
    graph_rules=GraphRules(
        constant="",
        output=r"^(?:RET|Return|S_ENDPGM|SI_RETURN)",
        merge="^(?:G_)?PHI$",
        types=(r"^(?:\d+B\s+)?%\d+:(\w+) = ",),
        details=(r'([@&](?:[\w$.-]+|"[^"]*"))',),
        successors="successors",
    ),
)
