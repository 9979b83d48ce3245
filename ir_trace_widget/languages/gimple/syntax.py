"""A function's values and blocks. Only its declarations tell `i_2` from a global of that name."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from ir_trace_widget.languages.gimple.lexing import SECTION, Lexed, Role, find_bodies, lex, name_in
from ir_trace_widget.languages.gimple.locations import first_place
from ir_trace_widget.plugin import (
    BLANK_FORM,
    UNBOUND,
    Form,
    Frames,
    Kind,
    Memo,
    Module,
    Piece,
    Statements,
    Syntax,
    Unit,
    in_one_scope,
    statement_texts,
)

_MASK = "\0"
_VERSIONED = re.compile(r"(.*)_\d+")
_ENDS_BLOCK = ("goto", "if", "switch", "return", "resx", "eh_dispatch")
_NEVER_RETURNS = re.compile(
    r"(?:__builtin_)?(?:abort|_?exit|trap|unreachable|(?:sig)?longjmp|unwind_resume|__assert_fail"
    r"|__cxa_(?:re)?throw|std::(?:terminate|__throw_\w+)) \("
)
# What a statement does with each of its names.
_LITERAL, _UNNUMBERED, _DEFINED, _READ = "l", "u", "d", "r"


class GimpleSyntax(Syntax):
    def __init__(self) -> None:
        self._lexed = Memo(lex)
        self._signatures = Memo(partial(lex, is_signature=True))
        self._forms = Memo(_form)
        self._bases = Memo(_base)
        self._frames: Memo[tuple[str, ...], Frames] = Memo(first_place)

    def functions(self, lines: Sequence[str]) -> list[Piece]:
        """GENERIC may have no braces, so a section with no body is a function too."""
        pieces = {
            index: Piece(_symbol(line), index, stop)
            for index, line in enumerate(lines)
            if line.startswith(";; Function ") and line.endswith(" (null)")
            for stop in [_section_stop(lines, index)]
        }
        generic = set(pieces)
        for section, start, opener, stop, _ in find_bodies(lines):
            if section not in generic:
                name = _symbol(lines[section]) if section >= 0 else name_in(lines[opener - 1])
                start = section if section == start - 1 >= 0 else start
                pieces[start] = Piece(name, start, stop)
        return sorted(pieces.values(), key=lambda piece: piece.start)

    def parse(self, unit: Unit) -> Statements:
        if not unit.name:
            return super().parse(unit)
        starts = _statement_starts(unit.lines)
        lexed = self._lex(statement_texts(unit.lines, starts))
        scope = _Scope(lexed, self._bases)
        forms = [self._forms[scope.reading_of(each)] for each in lexed]
        if unit.lines[-1] == "}":
            forms[-1] = Form(Kind.CLOSER, "", "}")
        if scope.has_blocks:
            _add_fallthroughs(forms)
        statements = in_one_scope(forms, starts, is_function=True)
        values = {name: at for at, name in enumerate(name for form in forms for name in form.defs)}
        values |= {name: values.get(target, UNBOUND) for name, target in scope.aliases.items()}
        reads = [tuple([values.get(name, UNBOUND) for name in form.uses]) for form in forms]
        return replace(statements, reads=reads)

    def _lex(self, texts: Sequence[str]) -> list[Lexed]:
        lexed = [self._lexed[text] for text in texts]
        head = next(
            (at for at, text in enumerate(texts) if not text.startswith((";;", "__attr"))), 0
        )
        if texts[0].endswith(" (null)") or not texts[head].endswith(")"):
            lexed[0] = lexed[0]._replace(kind=Kind.HEADER, opcode="function")
        else:
            lexed[head] = self._signatures[texts[head]]
        return lexed

    def locations(self, module: Module, unit: Unit) -> Mapping[int, Frames]:
        starts = _statement_starts(unit.lines)
        return {
            start: frames
            for start, text in zip(starts, statement_texts(unit.lines, starts), strict=False)
            if "[" in text and (frames := self._frames[self._lexed[text].locations])
        }

    def output_count(self, form: Form) -> int:
        return int(form.operation != "return;")


def _symbol(heading: str) -> str:
    found = SECTION.fullmatch(heading)
    return "function" if not found else found[1] if found[2] == "null" else found[2].lstrip("*")


def _section_stop(lines: Sequence[str], start: int) -> int:
    later = (at for at in range(start + 1, len(lines)) if SECTION.fullmatch(lines[at]))
    stop = next(later, len(lines))
    while not lines[stop - 1]:
        stop -= 1
    return stop


def _statement_starts(lines: Sequence[str]) -> list[int]:
    """A branch takes four lines, and the text of an `asm` any number."""
    starts, index, count = [], 0, len(lines)
    while index < count:
        starts.append(index)
        line = lines[index]
        if line[-1:] == ")" and index + 3 < count and lines[index + 2] == "  else":
            index += 3 * ("goto " in lines[index + 1] and "goto " in lines[index + 3])
        elif "__asm__" in line and not line.endswith(");"):
            index = next((at for at in range(index, count) if lines[at].endswith(");")), index)
        index += 1
    return [*starts, count]


def _base(name: str) -> str | None:
    """The variable that an SSA name is a version of. A temporary's is empty."""
    return found[1] if (found := _VERSIONED.fullmatch(name)) else None


class _Scope:
    """Which names are a function's own. One that is defined twice stays as it is spelled."""

    def __init__(self, statements: list[Lexed], bases: Mapping[str, str | None]) -> None:
        self._bases = bases
        self._types: dict[str, list[str]] = {}
        self.aliases: dict[str, str] = {}
        """A label stands for its block, and an incoming value for its variable."""
        assigned: Counter[str] = Counter()
        labels: Counter[str] = Counter()
        incoming, block = set(), ""
        for each in statements:
            for name, role in zip(each.names, each.roles, strict=True):
                if role is Role.USED:
                    continue
                if role is Role.ASSIGNED:
                    assigned[name] += 1
                elif role is Role.DECLARED:
                    self._types.setdefault(name, []).append(each.types)
                elif role is Role.INCOMING:
                    incoming.add(name)
                else:
                    labels[name] += 1
                    if each.kind == Kind.LABEL:
                        block = name
                    elif block:
                        self.aliases[name] = block
        self.has_blocks = bool(block)
        self._versions = {
            name
            for name, count in assigned.items()
            if count == 1 and (base := bases[name]) is not None
            if not base or "." in base or base in self._types or name in self._types
        }
        # A variable may share its name with a label, or with a variable of an inner scope.
        self._own = self._versions | {
            name
            for name in (*self._types, *labels)
            if len(self._types.get(name, ())) + labels[name] == 1
        }
        for name in incoming - self._own:
            if (base := bases[name]) and base in self._own:
                self.aliases[name] = base
                self._own.add(name)
        # An inlined function's variable may share an argument's name.
        counts = Counter(bases[name] for name in incoming)
        self._only_incoming = {
            name for name in incoming if bases[name] and counts[bases[name]] == 1
        }

    def reading_of(self, statement: Lexed) -> tuple[Lexed, str, str]:
        """What it does with each name, and the type of the variables that it makes versions of."""
        actions = types = ""
        for name, role in zip(statement.names, statement.roles, strict=True):
            if name not in self._own:
                actions += _UNNUMBERED if name in self._only_incoming else _LITERAL
            elif name in self._versions:
                actions += _DEFINED if role is Role.ASSIGNED else _READ
                if role is Role.ASSIGNED and name not in self._types:
                    types += "|".join(sorted(set(self._types.get(self._bases[name] or "", ()))))
            else:
                is_new = role in (Role.DECLARED, Role.LABEL) and name not in self.aliases
                actions += _DEFINED if is_new else _READ
        return statement, actions, types


def _spelling(name: str, action: str) -> str:
    if action == _UNNUMBERED:
        return name.rstrip("0123456789")
    return name if action == _LITERAL else _MASK + action


def _form(reading: tuple[Lexed, str, str]) -> Form:
    (kind, opcode, pieces, names, roles, types, locations), actions, own_types = reading
    if kind == Kind.BLANK:
        return BLANK_FORM
    acted = list(zip(names, actions, strict=True))
    spelled = (_spelling(name, action) for name, action in acted)
    operation = "".join(piece + name for piece, name in zip(pieces, (*spelled, ""), strict=True))
    defs = tuple(name for name, action in acted if action == _DEFINED)
    uses = tuple(name for name, action in acted if action == _READ)
    debug = " ".join(locations)
    if kind == Kind.DEBUG:
        return Form(kind, "", "debug statement", "", operation + debug, uses=uses)
    if roles[:1] in ((Role.DECLARED,), (Role.LABEL,)) and actions[0] == _READ:
        # It gives a value's type, or a block's other name.
        kind, opcode = Kind.DEFINITION, ""
    is_placed = kind == Kind.OPERATION and locations and not locations[0].endswith("0:0]")
    anchor = f"{locations[0]} {operation}" if is_placed else ""
    return Form(kind, opcode, operation, own_types + types, debug, defs, uses, len(uses), anchor)


def _add_fallthroughs(forms: list[Form]) -> None:
    """GCC prints no jump to the next block, so the empty line before that block stands for one."""
    labels = [index for index, form in enumerate(forms) if form.kind == Kind.LABEL]
    for start, stop, end in zip(labels, labels[1:], [*labels[2:], len(forms)], strict=False):
        operations = (form for form in reversed(forms[start:stop]) if form.kind == Kind.OPERATION)
        last = next(operations, BLANK_FORM)
        if last.opcode in _ENDS_BLOCK or _NEVER_RETURNS.match(last.operation):
            continue
        phi = next((form for form in forms[stop:end] if form.opcode == "phi"), None)
        is_entered = not phi or set(forms[start].defs) <= set(phi.uses)
        if is_entered and forms[stop - 1] is BLANK_FORM:
            target = forms[stop].defs
            forms[stop - 1] = Form(
                Kind.OPERATION, "fallthrough", _MASK, uses=target, operand_count=len(target)
            )
