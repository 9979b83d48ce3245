"""FX text is nearly Python: one flat function for each graph, and one node for each statement."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise, repeat

from ir_trace_widget.languages.fx.locations import NO_SOURCE, node_locations, quoted_lines
from ir_trace_widget.plugin import (
    BLANK_FORM,
    NO_PARENT,
    UNBOUND,
    Form,
    Frames,
    Kind,
    Location,
    Memo,
    Module,
    Piece,
    Statements,
    Syntax,
    Unit,
    UnreadableError,
    statement_texts,
)

MAIN = "forward"
_OPENING = re.compile(r"( *)(class|def) ([\w<>]+)")
_STRING = r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'"""
_STRING_OR_COMMENT = re.compile(rf"({_STRING})|\s*(#.*)")
_GLOBALS = "torch|self|None|True|False|return|device|inf|nan|slice|operator|math|pytree|fx_pytree"
_GLOBAL = re.compile(_GLOBALS)
# Not values: attributes, keyword arguments, and what the printer puts in the module's globals.
_STRING_OR_VALUE = re.compile(
    rf"""({_STRING})|(?<![\w.])(?!(?:{_GLOBALS})\b)([^\W\d]\w*)(?![\w"']| ?=(?!=))"""
)
_NODE = re.compile(r'(\w+)(?: ?: ("[^"]*"|[\w.\[\], ]+?))? = (.*)', re.DOTALL)
_FREED = re.compile(r"(?:\w+ = )+None")
_DECLARED = re.compile(r'(\w+): ("[^"]*")(?:;\s*|\s+(?![\s=])|$)')
_DECLARATION = re.compile(r'\s*\w+: "[^"]*"(?:;|  #|$)')
_UNPACKING = re.compile(r"((?:\w+, )+)= (.*)")
_SIGNATURE = re.compile(r"def (\w+)\((.*)\)(.*):")
_PARAMETER = re.compile(r'\s*(\w+)(?: ?: ("[^"]*"|[\w.]+))?\s*(?:,|$)')
_CALL = re.compile(r"(?:torch\.ops\.|\$\.)?([\w.]+)\(")
_OPERATOR = re.compile(r"^\S+ ([-+*/@%&|^<>=!]+) ")
_SOURCE_ALONE = ("# File: ", f"# {NO_SOURCE}", "# graph id: ")


class FxSyntax(Syntax):
    def __init__(self) -> None:
        self._forms = Memo(_scan)
        self._openings = Memo(_OPENING.match)
        self._lines = Memo(_line)

    def functions(self, lines: Sequence[str]) -> list[Piece]:
        """A subgraph is a nested class. The outermost class's name is only the printer's."""
        pieces = []
        classes: list[tuple[int, str]] = []
        found = [
            (at, each) for at, each in enumerate(map(self._openings.__getitem__, lines)) if each
        ]
        for (start, opening), (stop, _) in pairwise([*found, (len(lines), None)]):
            assert opening
            indent = len(opening[1])
            classes = [each for each in classes if each[0] < indent]
            if opening[2] == "class":
                classes.append((indent, opening[3]))
                continue
            end, inside = stop, (opening[1] + " ", opening[1] + ")")
            while end > start + 1 and not (
                lines[end - 1].startswith(inside) and lines[end - 1].strip()
            ):
                end -= 1
            pieces.append(Piece(".".join([*(n for _, n in classes[1:]), opening[3]]), start, end))
        return pieces

    def parse(self, unit: Unit) -> Statements:
        lines = unit.lines
        if not unit.name:
            count = len(lines)
            forms = list(map(_outside, lines))
            return Statements(forms, list(range(count + 1)), [NO_PARENT] * count, [()] * count)
        starts = self._starts(lines)
        forms = [self._forms[text.strip()] for text in statement_texts(lines, starts)]
        latest: dict[str, int] = {}
        reads, count, unbound = [], 0, repeat(UNBOUND)
        for form in forms:
            reads.append(tuple(map(latest.get, form.uses, unbound)))
            for name in form.defs:
                latest[name] = count
                count += 1
        return Statements(forms, starts, [NO_PARENT, *[0] * (len(forms) - 1)], reads)

    def _starts(self, lines: Sequence[str]) -> list[int]:
        starts, depth, indents, is_declaring = [], 0, set(), False
        for index, (indent, change, declares) in enumerate(map(self._lines.__getitem__, lines)):
            if not depth and not is_declaring:
                starts.append(index)
                if index and indent >= 0:
                    indents.add(indent)
            # Inputs are declared, on one line or several, ahead of the statement that unpacks them.
            is_declaring = (declares or (is_declaring and not lines[index].strip())) and not depth
            depth += change
        if depth or len(indents) > 1:
            raise UnreadableError("brackets do not match" if depth else "it is not a flat graph")
        return [*starts, len(lines)]

    def locations(self, module: Module, unit: Unit) -> Mapping[int, Frames]:
        try:
            return node_locations(unit.lines, self._starts(unit.lines)[1:-1]) if unit.name else {}
        except UnreadableError:
            return {}

    def quoted_source(self, unit: Unit) -> Iterator[tuple[Location, str]]:
        return quoted_lines(unit.lines)

    def nodes(self, lines: Sequence[str]) -> Iterator[tuple[str, str, str, int]]:
        """Each node's function, name, opcode and line, without the cost of a parse."""
        for function, start, stop in self.functions(lines):
            for index in range(start + 1, stop):
                if node := _NODE.match(lines[index].lstrip()):
                    yield function, node[1], node[3].partition("(")[0].partition(";")[0], index


def _line(line: str) -> tuple[int, int, bool]:
    """Its indentation or -1, the brackets that it leaves open, and whether it declares inputs."""
    text = line.lstrip()
    if not text or text[0] == "#":
        return -1, 0, False
    indent = len(line) - len(text)
    if text.endswith(" = None") and "#" not in text:
        return indent, 0, False
    code = _STRING_OR_COMMENT.sub("", text)
    change = sum(map(code.count, "([{")) - sum(map(code.count, ")]}"))
    return indent, change, bool(_DECLARATION.match(text)) and "=" not in code


def _comment(text: str) -> Form:
    """Beside the source it may hold a tag that steers the partitioner, which is no mere comment."""
    if text.startswith(_SOURCE_ALONE):
        return Form(Kind.DEBUG, "", "", debug=text)
    tags, mark, source = text.partition(" File: ")
    return Form(Kind.TEXT, "", tags, debug=mark + source)


def _outside(line: str) -> Form:
    text = line.strip()
    if not text:
        return BLANK_FORM
    if text[0] == "#":
        return _comment(text)
    if line.startswith("class ") and text.endswith("(torch.nn.Module):"):
        return Form(Kind.TEXT, "class", "class", debug=text)
    return Form(Kind.TEXT, "", line.rstrip())


def _scan(text: str) -> Form:
    if not text:
        return BLANK_FORM
    if text[0] == "#":
        return _comment(text)
    comments: list[str] = []
    if "#" in text:
        comments = [found[2] for found in _STRING_OR_COMMENT.finditer(text) if found[2]]
        text = _STRING_OR_COMMENT.sub(lambda found: found[1] or "", text)
    if "\n" in text:
        text = _joined(text)
    form = _header(text) if text.startswith("def ") else _statement(text)
    if any(map(_GLOBAL.fullmatch, form.defs)):
        raise UnreadableError("a node has the name of a global")
    return form._replace(debug=" ".join(comments)) if comments else form


def _joined(text: str) -> str:
    """As the printer writes it on one line."""
    line = " ".join(each.strip() for each in text.split("\n"))
    line = re.sub(r"(?<=[(\[]) |,? (?=\])", "", line)
    return line.replace(", )", ",)" if line.count(",") == 1 else ")")


def _header(text: str) -> Form:
    signature = _SIGNATURE.fullmatch(text)
    if not signature or _PARAMETER.sub("", signature[2]):
        raise UnreadableError("the signature is not a graph's")
    parameters = [each for each in _PARAMETER.findall(signature[2]) if each[0] != "self"]
    operation = f"def {signature[1]}({len(parameters)}){signature[3]}"
    types = ";".join(each for _, each in parameters)
    return Form(Kind.HEADER, "def", operation, types, defs=tuple(name for name, _ in parameters))


def _masked(code: str) -> tuple[str, tuple[str, ...]]:
    parts = _STRING_OR_VALUE.split(code)
    names = tuple(filter(None, parts[2::3]))
    parts[1::3] = [string or "$" for string in parts[1::3]]
    del parts[2::3]
    return "".join(parts), names


def _statement(text: str) -> Form:
    declared = {}
    while found := _DECLARED.match(text):
        declared[found[1]], text = found[2], text[found.end() :]
    defs: tuple[str, ...] = ()
    types = ""
    if unpacking := _UNPACKING.fullmatch(text):
        defs, code = tuple(unpacking[1].replace(",", "").split()), unpacking[2]
        types = ";".join(declared.pop(name, "") for name in defs)
    elif node := _NODE.fullmatch(text):
        defs, types, code = (node[1],), node[2] or "", node[3]
    else:
        code = text
    value, mark, freed = code.rpartition(";  ")
    if not mark or not _FREED.fullmatch(freed):
        value, freed = code, ""
    operation, uses = _masked(value)
    # The printer frees each value at its last use, which follows from the graph.
    if (
        declared
        or ";" in _STRING_OR_COMMENT.sub("", operation)
        or (freed and not {*uses, *defs, "None"}.issuperset(freed.split(" = ")))
    ):
        raise UnreadableError("a statement is more than one node")
    if not defs and not value.startswith("return "):
        raise UnreadableError("a statement is not a node")
    opcode = _opcode(operation) if defs else "return"
    prefix = "$," * len(defs) + "=" if unpacking else ""
    return Form(Kind.OPERATION, opcode, prefix + operation, types, "", defs, uses, len(uses))


def _opcode(operation: str) -> str:
    if call := _CALL.match(operation):
        return call[1]
    if operator := _OPERATOR.match(operation):
        return operator[1]
    if operation.startswith("$["):
        return "getitem"
    return "getattr" if operation.startswith("self.") else "assign"
