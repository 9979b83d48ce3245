"""RLX at its three levels: HIR, MIR and LIR."""

from ir_trace_widget.plugin import Grammar, GraphRules, Language, Lazy

RLX = Language(
    "rlx",
    r"^(?:hir|mir|lir|graph) @.* [({]",
    numbered=True,
    parser=Lazy(__name__, "syntax.RlxSyntax"),
    priority=10,
    grammar=Grammar(
        (
            ("comment", r"//.*|(?<=^\s*)#.*"),
            ("string", Grammar.STRING),
            ("value", r"%\d+"),
            ("symbol", r"@[\w.-]+"),
            ("keyword", r"(?<=^\s*)(?:hir|mir|lir|graph|return)\b"),
            ("type", r"(?:[iuf]\d+|bf16|bool)\b"),
            ("operation", Grammar.CALLED),
            ("attribute", Grammar.KEY),
            ("number", Grammar.NUMBER),
        ),
        types=r" : \[[^\]]*\] \w+",
        debug=r"//.*|(?<=^\s*%\d+ )\[.*?\](?= *=)",
    ),
    graph_rules=GraphRules(
        argument="^Input$",
        constant="^(?:Param|Constant)$",
        groups_by_detail=True,
        types=(r" : (\[_*\] \w+)",),
        details=(r'^\S+ \[(?:input |param )?"(.*?)"\] *=',),
        titles=(r'^\S+ (?:\[.*?"\])? *= (?:mir\()?([A-Z]\w*)[()]',),
    ),
)
