"""XLA's HLO, in its long form and in its short one, which has no `%`."""

from ir_trace_widget.plugin import Grammar, GraphRules, Language, Lazy, LocationRules

_ELEMENT = r"(?:pred|token|opaque|[suc]\d+|b?f\d+\w*)"
_TYPE = rf"\b{_ELEMENT}\[[^\]]*\](?:\{{[^{{}}]*\}})?"

HLO = Language(
    "hlo",
    r"^(?:HloModule [\w.-]+|ENTRY %?[\w.-]+ .*\{$)",
    (".hlo",),
    parser=Lazy(__name__, "syntax.HloSyntax"),
    locations=LocationRules("leave out --xla_dump_disable_metadata", has_tables=True),
    priority=15,
    is_input=False,
    grammar=Grammar(
        (
            ("comment", r"/\*.*?\*/|//.*"),
            ("string", Grammar.STRING),
            ("symbol", r"(?<=^(?:ENTRY )?|(?:calls|to_apply|body|condition)=)%[\w.-]+"),
            ("value", r"%[\w.-]+"),
            ("keyword", Grammar.words("HloModule ENTRY ROOT true false")),
            ("type", _TYPE),
            ("operation", r"[a-z][\w-]*(?=\()"),
            ("attribute", Grammar.KEY),
            ("number", Grammar.NUMBER),
        ),
        types=_TYPE,
        debug=rf', metadata=\{{(?:{Grammar.STRING}|[^"{{}}])*\}}',
    ),
    graph_rules=GraphRules(
        argument="^parameter$",
        types=(r"^(?:ROOT )?\S+ = (\S+) ",),
        shortenings=((r"\{[^{}]*\}|/\*.*?\*/", ""),),
        details=(
            r" constant\(([^{)]{1,24})\)",
            r'custom_call_target="([^"]*)"',
            r"\), (?:kind|direction)=(\w+)",
            r"\), (index=\d+)",
            r" (?:body|to_apply)=%?([\w.-]+)",
        ),
        inlined=r" fusion\(.*?, calls=%?([\w.-]+)",
        argument_position=r" parameter\((\d+)\)",
        result="^ROOT ",
        entry="^ENTRY ",
    ),
)
