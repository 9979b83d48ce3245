"""The Python-like syntax of PyPTO and TVMScript."""

from ir_trace_widget.plugin import Grammar, GraphRules, Language, Lazy, LocationRules

_KEYWORDS = """def class for in with as if elif else while return import from and or not is assert
    pass break continue lambda True False None self"""
_PLACE = r"  # @ .*:\d+:\d+$"

PYTHON = Language(
    "python",
    r"^[ \t]*(?:def \w+\(|class \w+.*:$|@(?:pl|[TRI])\.\w)",
    (".py", ".tir"),
    parser=Lazy(__name__, "syntax.PythonSyntax"),
    locations=LocationRules("PyPTO has them only in .pto files, and TVMScript only in a capture"),
    priority=60,
    indented=True,
    grammar=Grammar(
        (
            ("comment", "#.*"),
            ("string", rf"{Grammar.STRING}|'(?:[^'\\]|\\.)*'"),
            ("keyword", Grammar.words(_KEYWORDS)),
            ("keyword", r"(?<=^\s*)@[\w.]+"),
            ("symbol", r"(?<=\b(?:def|class) )\w+"),
            ("type", r"(?:pl|[TRI])\.(?:[A-Z][\w.]*|(?:u?int|b?float)\d+\w*|handle|bool)"),
            ("operation", rf"(?:pl|[TRI]|self|cls)\.[\w.]+|{Grammar.CALLED}"),
            ("attribute", r"[A-Za-z_]\w*(?==(?!=))"),
            ("number", Grammar.NUMBER),
        ),
        types=r"(?<=^\s*\w+): .*?(?= = |  # @ |$)",
        debug=_PLACE,
    ),
    graph_rules=GraphRules(
        abridgements=((r'^(with [\w.]+\().*?("[^"]*").*', "$1$2)"),),
        loop=r"(?:^|\.)(?:for|while|parallel|loop)$",
        aside=_PLACE,
        arm="^(?:if|elif|else)$",
        yields=r"(?:^|\.)yield_?$",
        annotation=r"^[TR]\.(?:func_attr|reads|writes|s?block_attr)$",
        allocation=r"(?<!de)alloc|^tensor\.empty$",
        dialects=((r"^(?:self\..*|[^.]*)$", "control and calls"), (r"^[TRI]\.(?=.)", "")),
        writes=(
            (r"^store$", r"^([^\s\[.]+)[\[.]"),
            (r"^T\.", r"T\.region\(([^\s\[]+)\[[^\]]*\], [23]"),
            (
                r"^T\.",
                r"tvm_access_ptr\(T\.type_annotation\([^)]*\), "
                r"([^\s.,]+)(?:[^()]|\([^()]*\))*, [23]\)",
            ),
            (r"^cls\.", r"^cls\..*, ([^\s,()]+)\)$"),
        ),
        types=(r"^[^\s:=]+ ?: (.*?)(?: =|$)", r"= T\.\w*buffer(\(_*\))"),
        details=(
            r"^(?:for .* in|with|if|elif|while|assert) (.*?):?$",
            r"^([^\s\[=:]+\[.*?\]) \S?= ",
            r"^[^=(]*= ((?![\w.]+\().*)",
        ),
        shortenings=(
            (r"T\.int\d+\((\d+)\)", r"$1"),
            (
                r"^(?:[\w.]+)?[\[(] ?(?:\w+, )?[\[(]([^\])]*?),?[\])], "
                r'(?:dtype=)?"?(?:\w+\.)?(\w+)(?![\w=]).*',
                r"[$1] $2",
            ),
            (r"^\((?:\w+, )?\(([^)]*?),?\).*", r"[$1]"),
            (r"^pl\.Scalar\[(.*)\]$", r"$1"),
            (r"^pl\.(?:In)?Out\[pl\.\w+\[\[([^\]]*)\], pl\.(\w+).*", r"[$1] $2"),
            (r"\b(?:pl|T|R)\.", r""),
        ),
    ),
)
