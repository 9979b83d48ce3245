"""C, C++ and CUDA, which are coloured and compared as plain lines."""

from ir_trace_widget.plugin import Grammar, Language

_KEYWORDS = """if else for while do return break continue switch case default goto extern static
    const struct typedef template using namespace sizeof inline volatile"""
_TYPE = r"(?:void|bool|char|short|long|unsigned|(?:u?int|float|double|half)\d*|\w+_t)\b"

C = Language(
    "c",
    r'^(?:#include [<"]|extern "C" |__global__ )',
    (".c", ".cc", ".cpp", ".cu", ".h", ".hip"),
    priority=90,
    grammar=Grammar(
        (
            ("comment", r"//.*|/\*.*?\*/"),
            ("string", Grammar.STRING),
            ("keyword", r"(?<=^\s*)#\s*\w+|__\w+__"),
            ("keyword", Grammar.words(_KEYWORDS)),
            ("type", _TYPE),
            ("operation", Grammar.CALLED),
            ("number", r"0x[\da-fA-F]+\w*|\d+(?:\.\d+)?(?:[eE][-+]?\d+)?\w*"),
        )
    ),
)
