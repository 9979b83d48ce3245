"""PyTorch's FX graphs, as `print_readable` writes them."""

from ir_trace_widget.plugin import Grammar, GraphRules, Language, Lazy, LocationRules

FX = Language(
    "fx",
    r";  (?:\w+ = )+None$|^class (?:GraphModule|<lambda>)\(torch\.nn\.Module\):$",
    parser=Lazy(__name__, "syntax.FxSyntax"),
    locations=LocationRules(
        "print the graph with print_readable(), or verbose=True", heading=r"\s*# File: "
    ),
    priority=55,
    indented=True,
    is_input=False,
    grammar=Grammar(
        (
            ("comment", r"#.*|;  (?:\w+ = )+None$"),
            ("type", r'(?<=: )"[^"]*"'),
            ("string", rf"{Grammar.STRING}|'(?:[^'\\]|\\.)*'"),
            ("keyword", Grammar.words("class def return self None True False")),
            ("symbol", r"(?<=\b(?:def|class) )[\w<>]+"),
            ("operation", r"[A-Za-z_][\w.]*(?=\()"),
            ("number", Grammar.NUMBER),
        ),
        types=r': "[^"]*"',
        debug="#.*",
    ),
    graph_rules=GraphRules(
        constant=r"^(?:getattr|aten\.(?:full|scalar_tensor)\.default)$",
        allocation=r"^aten\.empty",
        types=(r'^\w+: ("_*")',),
        details=(r"= \w+(\[.*?\])(?:;|$)", r"= self\.([\w.]+)(?:;|$)"),
        shortenings=((r'^"(\w+)(\[[^\]]*\]).*', r"$2 $1"), (r'^"(.*)"$', r"$1")),
        dialects=((r"^[^.]*$", "python"),),
    ),
)
