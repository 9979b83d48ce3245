"""Numba's IR, as `FunctionIR.dump` writes it. A capture adds `:: TYPE` and `@ FILE:LINE`."""

from ir_trace_widget.plugin import Grammar, GraphRules, Language, Lazy, LocationRules

VARIABLES = r" \[(?:'[^'\n]*'(?:, )?)*\]"
"""The list that ends every statement."""

NUMBA = Language(
    "numba",
    rf"^label \d+:\n    \S.*{VARIABLES}(?:$|  [:@])",
    parser=Lazy(__name__, "syntax.NumbaSyntax"),
    locations=LocationRules("capture the compile, as a log has few"),
    priority=20,
    is_input=False,
    grammar=Grammar(
        (
            ("comment", rf"{VARIABLES}(?=$|  :: |  @ )|  @ .*"),
            ("type", r"  :: .*?(?=  @ |$)"),
            ("symbol", r"^label \d+:"),
            ("keyword", Grammar.words("jump branch return del raise yield call None True False")),
            ("value", r"\$[\w.]+"),
            ("string", r"'[^']*'"),
            ("operation", Grammar.CALLED),
            ("attribute", r"\w+(?==(?!=))"),
            ("number", Grammar.NUMBER),
        ),
        types=r"  :: .*?(?=  @ |$)",
        debug=r"  @ .*",
    ),
    graph_rules=GraphRules(
        argument="^arg$",
        constant="^(?:const|global|freevar)$",
        merge="^phi$",
        annotation="^del$",
        writes=(("^setitem$", r"^([$\w.]+)\["), ("^setattr$", r"^\(([$\w.]+)\)")),
        two_way="^branch ",
        element_types=(r"  :: (.*?)(?:  @ |$)",),
        details=(
            r"= (?:global|freevar)\((\w+): ",
            r"= const\(\w+, (.*)\) +\[",
            r"= getattr\(.*, attr=(\w+)\)",
            r"= arg\(\d+, name=(\w+)\)",
            r"= (?:inplace_binop|unary)\(fn=<built-in function (\w+)>",
        ),
        dialects=((r".*", "numba"),),
    ),
)
