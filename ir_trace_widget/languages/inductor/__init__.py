"""The IR of Inductor's scheduler, as in `ir_pre_fusion.txt`."""

from ir_trace_widget.plugin import Grammar, GraphRules, Language, Lazy

INDUCTOR = Language(
    "inductor",
    r"^\w+: \w*SchedulerNode\(.*\)\n\w+\.writes =",
    parser=Lazy(__name__, "syntax.SchedulerSyntax"),
    priority=55,
    is_input=False,
    grammar=Grammar(
        (
            ("value", r"'?\b(?:\w+_)?(?:op|buf)\d+\b'?"),
            ("string", r"'[^']*'"),
            ("keyword", Grammar.words("class def return self None True False")),
            ("type", r"torch\.\w+"),
            ("operation", r"[A-Za-z_][\w.]*(?=\()"),
            ("attribute", Grammar.KEY),
            ("number", Grammar.NUMBER),
        )
    ),
    graph_rules=GraphRules(
        constant=r"^ops\.constant$",
        annotation=r"^self\.get_index$",
        output="",
        body="^SchedulerNode$",
        details=(r"^(\w+): ",),
    ),
)
