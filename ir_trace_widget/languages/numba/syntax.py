"""Blocks of statements whose variables are in SSA form for only a few passes."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise

from ir_trace_widget.languages.numba import VARIABLES
from ir_trace_widget.plugin import (
    BLANK_FORM,
    TOP_LEVEL,
    Form,
    Kind,
    Location,
    Memo,
    Module,
    Piece,
    Statements,
    Syntax,
    Unit,
    in_one_scope,
    statement_texts,
)

_LABEL = re.compile(r"label (\d+):")
_STATEMENT = re.compile(
    rf"(.*)({VARIABLES})(?:  :: ([^\n]*?))?(?:  @ ([^\n]*):(\d+))?",
    re.DOTALL,
)
_TARGET = re.compile(r"([$\w.]+) = (.*)", re.DOTALL)
_VAR = r"Var\((?P<var>[$\w.]+), (?P<file>[^,()]*):(?P<line>-?\d+)\)"
_VARS = re.compile(_VAR)
# Reprs, strings, keywords and attributes may be spelled as a variable is.
_TOKEN = re.compile(
    rf"""{_VAR}|<[^<> ][^<>]*>|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|attr=\w+|\)\.\w+|^call """
    r"|(?P<name>[$\w.]+)(?![$\w.]|=(?!=))"
)
_LITERAL = ("const(", "global(", "freevar(", "arg(")
_ADDRESS = re.compile(r"(?<= at 0x)[\da-fA-F]+(?=[>,])|(?<=_0x)[\da-f]{8,}")
_TARGETS = re.compile(r"(?<=^jump )\d+$|^branch \$, \d+, \d+$|(?<=incoming_blocks=\[)[\d, ]*")
_PARFOR_VARIABLES = re.compile(r"(index_var|params|races) = (.*)")
_NUMBER = re.compile(r"\d+")
_OPCODE = re.compile(r"(?:<\w+> )?([a-z_]+)\b|\$ (\S+|is not|not in) \$$")


class NumbaSyntax(Syntax):
    def __init__(self) -> None:
        self._forms = Memo(_scan)
        self._ends = Memo(_ends_statement)

    def functions(self, lines: Sequence[str]) -> list[Piece]:
        """A dump is one function's body."""
        return [Piece(TOP_LEVEL, 0, len(lines))] if any(map(_LABEL.fullmatch, lines)) else []

    def parse(self, unit: Unit) -> Statements:
        starts = self._starts(unit.lines)
        forms = [self._forms[text] for text in statement_texts(unit.lines, starts)]
        statements = in_one_scope(forms, starts, is_function=bool(unit.name))
        return _with_reassignments(statements) if unit.name else statements

    def _starts(self, lines: Sequence[str]) -> list[int]:
        """The repr of a string or an array may run over several lines."""
        starts, index = [], 0
        while index < len(lines):
            starts.append(index)
            stop = index
            if lines[index].startswith("    "):
                while stop < len(lines) and not self._ends[lines[stop]]:
                    stop += 1
            index = stop + 1 if stop < len(lines) else index + 1
        return [*starts, len(lines)]

    def locations(self, module: Module, unit: Unit) -> Mapping[int, tuple[Location, ...]]:
        """A log gives a line only where it mentions a variable: that of its definition."""
        starts = self._starts(unit.lines)
        texts = statement_texts(unit.lines, starts)
        forms = [self._forms[text] for text in texts]
        assigned = Counter(name for form in forms for name in form.defs)
        defined = {
            at["var"]: at.group("file", "line") for text in texts for at in _VARS.finditer(text)
        }
        found = {}
        for start, text, form in zip(starts, texts, forms, strict=False):
            statement = _STATEMENT.fullmatch(text)
            if statement and statement[4]:
                file, line = statement.group(4, 5)
            elif form.defs and form.defs[0] in defined and assigned[form.defs[0]] == 1:
                file, line = defined[form.defs[0]]
            else:
                continue
            if int(line) > 0:
                found[start] = (Location(file, int(line)),)
        return found


def _ends_statement(line: str) -> bool:
    return bool(_STATEMENT.fullmatch(line))


def _with_reassignments(statements: Statements) -> Statements:
    """A use reads one of the assignments that reach it. The overwrites tie all of them together."""
    forms, owners, blocks = statements.forms, statements.owners, statements.parents
    values = defaultdict(list)
    for value, name in enumerate(name for form in forms for name in form.defs):
        values[name].append(value)
    several = {name: each for name, each in values.items() if len(each) > 1}
    if not several:
        return statements
    sources = defaultdict(list)
    for index, form in enumerate(forms):
        for value in statements.reads[index] if form.opcode in ("jump", "branch") else ():
            if value >= 0 and forms[owners[value]].kind == Kind.LABEL:
                sources[owners[value]].append(blocks[index])

    def on_entry(key: tuple[int, str]) -> int:
        block, name = key
        last = {blocks[owners[value]]: value for value in several[name]}
        queue = list(sources[block])
        seen = set(queue)
        for earlier in queue:
            if earlier in last:
                return last[earlier]
            queue += [each for each in sources[earlier] if each not in seen]
            seen.update(sources[earlier])
        return several[name][0]

    entering, reads = Memo(on_entry), list(statements.reads)
    latest: dict[str, int] = {}
    for index, form in enumerate(forms):
        if form.kind == Kind.LABEL:
            latest = {}
        if not several.keys().isdisjoint(form.uses):
            reads[index] = tuple(
                latest.get(name, entering[blocks[index], name]) if name in several else value
                for name, value in zip(form.uses, reads[index], strict=True)
            )
        latest.update(
            zip(form.defs, range(statements.first_values[index], len(owners)), strict=False)
        )
    overwrites = {later: earlier for each in several.values() for earlier, later in pairwise(each)}
    return Statements(forms, statements.starts, blocks, reads, overwrites)


def _scan(text: str) -> Form:
    if not text.strip():
        return BLANK_FORM
    if label := _LABEL.fullmatch(text):
        return Form(Kind.LABEL, "label", "label", defs=(label[1],))
    statement = _STATEMENT.fullmatch(text)
    if not statement or not text.startswith("    "):
        return _parfor_line(text)
    code, listed = statement[1].strip(" "), statement[2][3:-2].split("', '")
    defs: tuple[str, ...] = ()
    if (target := _TARGET.fullmatch(code)) and target[1] in listed:
        defs, code = (target[1],), target[2]
    if code.startswith("del "):
        listed = [code[4:]]
    if code.startswith(_LITERAL):
        operation, uses, places = code, list[str](), list[str]()
    else:
        operation, uses, places = _masked(code, set(listed))
    if not code.startswith("const(str, "):
        operation = _ADDRESS.sub("", operation)
    # A constant index is printed in place of the variable that holds it.
    unprinted = [name for name in listed if name and name not in uses and name not in defs]
    if targets := _TARGETS.search(operation):
        uses += _NUMBER.findall(targets[0])
        operation = (
            operation[: targets.start()] + _NUMBER.sub("$", targets[0]) + operation[targets.end() :]
        )
    if operation.startswith("call "):
        operation, uses = _without_repeats(operation, uses)
    debug = " ".join([*places, *filter(None, statement.group(4, 5))])
    types = _ADDRESS.sub("", statement[3] or "")
    uses += unprinted
    return Form(
        Kind.OPERATION,
        _opcode(operation),
        "$ = " * len(defs) + operation,
        types,
        debug,
        defs,
        tuple(uses),
        len(uses),
    )


def _masked(code: str, variables: set[str]) -> tuple[str, list[str], list[str]]:
    """The code with `$` for each variable, the variables, and where they were defined."""
    uses, places = [], []
    is_static = code.startswith("static_getitem(")

    def mask(token: re.Match[str]) -> str:
        if token["var"]:
            places.append(f"{token['file']}:{token['line']}")
        elif token["name"] not in variables or (
            is_static and code.endswith("index=", 0, token.start())
        ):
            return token[0]
        uses.append(token["var"] or token["name"])
        return "$"

    return _TOKEN.sub(mask, code), uses, places


def _without_repeats(call: str, uses: list[str]) -> tuple[str, list[str]]:
    """A call is printed with its callee and arguments twice."""
    shown, mark, fields = call.partition("func=")
    count = shown.count("$")
    if mark and uses[:count] == uses[count : 2 * count]:
        return shown.replace("$", "") + mark + fields, uses[count:]
    return call, uses


def _opcode(operation: str) -> str:
    if found := _OPCODE.match(operation):
        return found[1] or found[2]
    return {"$[": "setitem", "($": "setattr"}.get(operation[:2], "assign")


def _parfor_line(text: str) -> Form:
    """A parallel loop's heading has no list, and names its variables bare."""
    if text.startswith("LoopNest(index_variable = "):
        index = text.removeprefix("LoopNest(index_variable = ").partition(",")[0]
        rest = text.partition(",")[2]
        bounds = {word for word in re.findall(r"[$\w.]+", rest) if not word.isdigit()} - {"range"}
        operation, uses, _ = _masked(rest, bounds)
        return Form(Kind.OPERATION, "LoopNest", operation, "", "", (index,), tuple(uses), len(uses))
    if listing := _PARFOR_VARIABLES.fullmatch(text):
        names = sorted(set(re.findall(r"[$\w.]+", listing[2])) - {"None", "set"})
        return Form(Kind.TEXT, "", listing[1], uses=tuple(names), operand_count=len(names))
    return Form(Kind.TEXT, "", text.strip())
