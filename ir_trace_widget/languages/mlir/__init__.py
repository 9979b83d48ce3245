"""MLIR and xDSL, in generic or custom syntax and any dialect."""

from ir_trace_widget.plugin import Advice, Grammar, GraphRules, Language, Lazy, LocationRules

_SCALAR = r"(?:[su]?i\d+|bf16|tf32|f\d+(?:E\w+)?|index)\b"
_KEYWORDS = "ins outs iter_args to step into else loc attributes private true false"

MLIR = Language(
    "mlir",
    r'^[ \t]*(?:%[\w$.:, %-]+ = "?\w+\.\w|"\w+\.[\w.]+"\('
    r"|(?:\w+\.)?module\b.*\{|\w+\.func .*@)",
    (".mlir", ".xdsl"),
    numbered=True,
    parser=Lazy(__name__, "syntax.MlirSyntax"),
    locations=LocationRules("print with --mlir-print-debuginfo"),
    priority=70,
    advice=Advice(
        binaries={b"ML\xefR": "MLIR bytecode; turn it into text with mlir-opt"},
        long_lines="MLIR: --mlir-elide-elementsattrs-if-larger=64 "
        "--mlir-elide-resource-strings-if-larger=64",
        threads="print both with --mlir-disable-threading",
    ),
    grammar=Grammar(
        (
            ("comment", "//.*"),
            ("operation", r'"\w+\.[\w.]+"(?=\()'),
            ("string", Grammar.STRING),
            ("value", r"[%^][\w$.]+(?:-(?!>)[\w$.]*)*(?:#\d+)?"),
            ("symbol", r'@(?:[\w$.-]+|"[^"]*")'),
            ("type", r"![\w$.]+|(?:tensor|memref|vector|complex|tuple)(?=<)|(?<=[\d?\]])x"),
            ("type", _SCALAR),
            ("attribute", r"#[\w$.]+"),
            ("attribute", Grammar.KEY),
            ("operation", r"[A-Za-z_]\w*\.[\w.]+|(?:return|call|module)\b"),
            ("keyword", Grammar.words(_KEYWORDS)),
            ("number", f"(?<!<){Grammar.NUMBER}"),
        ),
        types=rf"(?:tensor|memref|vector|![\w$.]+)<(?:[^<>]|<[^<>]*>)*>|\b{_SCALAR}",
        debug=r"\bloc\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)",
    ),
    graph_rules=GraphRules(
        constant=r"(?:^|\.)const(?:ant)?$|mlir\.(?:undef|poison|zero)$",
        loop=r"(?:^|\.)(?:for|forall|while|parallel|loop)$",
        yields=r"(?:^|\.)(?:yield|condition|in_parallel)$",
        allocation=r"(?<!de)alloc|^tensor\.empty$",
        view=r"\.(?:getelementptr|addrspacecast)$|^memref\.(?:subview|view|\w*cast|\w+_shape)$",
        body=r"^(?:linalg|tensor|stablehlo)\.",
        two_way=r"^\S*cond_br",
        cases=r"[\[,] ?(-?\d+|default) ?: \^",
        has_terminators=True,
        has_dictionaries=True,
        writes=(
            (
                r"\.store$|transfer_write$|^memref\.copy$",
                r'^"?[\w.]+"?[ (](?:volatile )?%[^,]+, (%[^,\s\[)]+)',
            ),
            (r"^linalg\.", r"^linalg.*\bouts\(([^:]*)"),
        ),
        types=(
            r"^[%}].* (?:->|to|into) ((?:[!(]|[a-z]+[\d<]|index).*?)(?: \{_*\}?)?(?: loc\(_*\))?$",
            r"^[%}](?!\S* = \w+\.[if]?cmp).* : (.*?)(?: \{_*\}?)?(?: loc\(_*\))?$",
        ),
        element_types=(
            r"^\S+ = (?:(?:memref|affine)\.load|tensor\.extract) .* : "
            r"\w+<(?:[\d?]+x)*([a-z]+\d*)[,>]",
        ),
        details=(
            r'fhelium\.(?:call\.target|literal) = "([^"]*)"',
            r'\bsymbol = "([^"]*)"',
            r'(@(?:[\w$.-]+|"[^"]*"))',
            r"constant\"?(?:\(\) <?\{value = |[ (])([^:)}]*[^:)} ])",
            r"\.cmp[if] (\w+)",
        ),
        shortenings=(
            (r"^!(?:\w+\.)?([\w.]+)<\{.*", r"$1"),
            (r", (?:strided|affine_map|#).*>$", r", …>"),
        ),
    ),
)
