"""GCC's GIMPLE, before and in SSA form, and the GENERIC that it is made from."""

from ir_trace_widget.plugin import Grammar, GraphRules, Language, Lazy, LocationRules

LOCATION = r'(?<![\w\]])\[(?:[^\[\]"]*:\d+:\d+|0:0)(?: discrim \d+)?\] '
PROFILE = r" ?\[(?:(?:local )?count: \w+|[\d.]+%|INV)\]"
_TYPE = Grammar.words(
    "void char short int long unsigned signed float double _Bool bool sizetype vector const "
    "volatile restrict struct union"
)
_KEYWORDS = "if else goto return switch case default try catch finally static extern"
_PLACE = rf"^(?:{LOCATION})*"

GIMPLE = Language(
    "gimple",
    r"^(?:;; Function .* \((?:null\)|\S+, funcdef_no=)|  <bb \d+>.*:$)",
    (".gimple",),
    numbered=True,
    parser=Lazy(__name__, "syntax.GimpleSyntax"),
    locations=LocationRules("dump with -fdump-tree-all-lineno"),
    priority=25,
    is_input=False,
    grammar=Grammar(
        (
            ("string", Grammar.STRING),
            ("comment", rf";;.*|//.*|# DEBUG .*|{LOCATION}"),
            ("attribute", PROFILE),
            ("value", r"<(?:bb |[DL]\.?)\d+>|(?:[A-Za-z_][\w.$]*)?_\d+\b|[A-Za-z_][\w$]*\.\d+\b"),
            ("keyword", Grammar.words(_KEYWORDS)),
            ("type", _TYPE),
            ("operation", r"\.?[A-Z][A-Z_]+(?= ?[<(\[])"),
            ("symbol", r"[A-Za-z_][\w.]*(?= \()"),
            ("number", Grammar.NUMBER),
        ),
        types=PROFILE,
        debug=LOCATION,
    ),
    graph_rules=GraphRules(
        merge="^phi$",
        annotation="^(?:goto|fallthrough|label)$",
        two_way=rf"{_PLACE}if ",
        writes=(
            (".", rf"{_PLACE}\*?([\w$]+(?:\.\d[\w$]*)*)\S* ="),
            ("^store$", rf"{_PLACE}MEM[^=]*?\*\)&?([\w$]+(?:\.\d[\w$]*)*)"),
        ),
        details=(rf"(?:{_PLACE}|= )(?!if |switch )([\w.:~]+) \(",),
    ),
)
