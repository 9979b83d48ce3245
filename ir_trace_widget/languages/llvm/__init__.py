"""LLVM IR: whole modules, single functions, and the loops that loop passes print."""

from ir_trace_widget.plugin import Advice, Grammar, GraphRules, Language, Lazy, LocationRules

_TYPE = r"(?:i\d+|ptr|void|half|bfloat|float|double|fp128|label|metadata)\b"
_RESULT = r"((?:[<\[{]_*[>\]}]|\b(?:i\d+|ptr|half|bfloat|float|double|fp128)\b)\**)"
_KEYWORDS = """define declare attributes global constant type target align inbounds nsw nuw nneg
    exact fast to true false null undef poison zeroinitializer distinct"""

LLVM = Language(
    "llvm",
    r"^(?:define .*@.*\(|declare .*@.*\(|; ModuleID = |target triple = )",
    (".ll",),
    numbered=True,
    parser=Lazy(__name__, "syntax.LlvmSyntax"),
    locations=LocationRules("compile with -g or -gline-tables-only", is_cited=True),
    priority=30,
    renumbered=r"[#!]\d+",
    advice=Advice(binaries={b"BC\xc0\xde": "LLVM bitcode; turn it into text with llvm-dis"}),
    grammar=Grammar(
        (
            ("comment", ";.*"),
            ("value", r'%(?:[\w$.-]+|"[^"]*")|^(?:[\w$.-]+|"[^"]*")(?=:)'),
            ("symbol", r'@(?:[\w$.-]+|"[^"]*")'),
            ("string", Grammar.STRING),
            ("attribute", r"[!#][\w$.-]+"),
            ("type", _TYPE),
            ("keyword", Grammar.words(_KEYWORDS)),
            ("operation", r"(?<=^\s*(?:%\S+ = )?(?:(?:must|no)?tail )?)[a-z_]+\b"),
            ("number", Grammar.NUMBER),
        ),
        types=rf"\b{_TYPE}",
        debug=r",? !dbg !\d+|; preds = .*",
    ),
    # -print-changed leaves out the legacy pass manager's, whose names end in their flags.
    unlisted=r" \([a-z][\w.-]*\)$",
    graph_rules=GraphRules(
        merge="^phi$",
        allocation="^alloca$",
        view="^(?:getelementptr|addrspacecast|bitcast)$",
        two_way="^br ",
        cases=r"(?<!switch )\bi\d+ (-?\d+|true|false), label ",
        has_terminators=True,
        abridgements=((r", (?:align \d+|![\w.]+ !\d+)", ""),),
        argument_name=r"(\S+)$",
        argument_type=r"^(\S*) ",
        types=(f"^%.* to {_RESULT}", rf"^%\S+ = (?![if]cmp|getelementptr).*?{_RESULT}"),
        writes=(
            (r"^store$", r"^store .*, [^,]*[r*)] (%[^,\s]+)"),
            (r"^call$", r"@llvm\.mem(?:cpy|move|set)[^(]*\([^%@]*(%[^,\s]+)"),
        ),
        details=(r'(@(?:[\w$.-]+|"[^"]*"))', r"= [if]cmp (?:samesign |fast )?(\w+)"),
    ),
)
