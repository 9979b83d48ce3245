"""Teaches ir-trace-widget the toy compiler, whose programs look like this:

proc scale $0
  $1 <- times $0 2
  give $1
end
"""

import re
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from types import ModuleType

from ir_trace_widget import plugin
from ir_trace_widget.plugin import Form, Kind

VALUE = re.compile(r"\$\w+")
BANNER = re.compile(r"^=== after (.+)\n", re.MULTILINE)


class ToySyntax(plugin.Syntax):
    def functions(self, lines: Sequence[str]) -> list[plugin.Piece]:
        starts = [at for at, line in enumerate(lines) if re.match(r"proc \w", line)]
        stops = [*starts[1:], len(lines)]
        return [
            plugin.Piece(lines[start].split()[1], start, stop)
            for start, stop in zip(starts, stops, strict=False)
        ]

    def scan(self, line: str) -> Form:
        # With its values' names masked, the text says all that renumbering leaves alone.
        words, names = VALUE.sub("$", line).split(), tuple(VALUE.findall(line))
        if not words:
            return plugin.BLANK_FORM
        operation = " ".join(words)
        if words[0] in ("proc", "end"):
            kind = Kind.HEADER if words[0] == "proc" else Kind.CLOSER
            return Form(kind, words[0], operation, defs=names)
        results = int(operation.startswith("$ <- "))
        defs, uses = names[:results], names[results:]
        opcode = words[2 * results]
        return Form(Kind.OPERATION, opcode, operation, "", "", defs, uses, len(uses))


TOY = plugin.Language(
    "toy",
    signature=r"^proc \w+",
    suffixes=(".toy",),
    numbered=True,
    parser=ToySyntax,
    grammar=plugin.Grammar(
        (
            ("value", VALUE.pattern),
            ("keyword", r"(proc|end|give)\b"),
            ("operation", r"(?<=<- )\w+"),
            ("number", plugin.Grammar.NUMBER),
        )
    ),
    graph_rules=plugin.GraphRules(output="^give$", details=(r" (\d+)$",)),
)


def read(log: plugin.Entry) -> plugin.TraceRecord:
    _chatter, *parts = BANNER.split(log.log)
    return plugin.from_named_texts(zip(parts[::2], parts[1::2], strict=True), TOY.name, log.name)


def install(toyc: ModuleType, undo: ExitStack) -> None:
    def run_pass(original: Callable[..., str], own: Callable[[str], str], text: str) -> str:
        with plugin.PassScope():
            plugin.pass_started(own.__name__, plugin.Printable(lambda: text, TOY.name))
            result = original(own, text)
            plugin.pass_finished(own.__name__, plugin.Printable(lambda: result, TOY.name))
        return result

    plugin.wrap_method(undo, toyc, "run_pass", run_pass)


COMPILER = plugin.Compiler(
    "Toy",
    readers=[
        plugin.Reader(
            "toy",
            looks_for="'=== after' banners (python -m toyc)",
            detect=lambda entry: bool(BANNER.search(entry.log)),
            read=read,
        )
    ],
    languages=[TOY],
    hooks=[plugin.Hook("toyc", install)],
)
