"""One LLVM statement's text to its form."""

import re
from enum import Enum, auto
from typing import NamedTuple

from ir_trace_widget.languages.llvm.lexing import (
    ADDRESS_MARK,
    EMPTY_COMMENT,
    EXITS,
    LABEL,
    LOOP,
    LOOP_TITLE,
    NAME,
    PREHEADER,
    STRING,
)
from ir_trace_widget.plugin import BLANK_FORM, Form, Kind, Memo

MASK = "\0"
_TYPE_MARK = "\1"
_TOKEN = re.compile(
    rf"{STRING}|[@!#$]{NAME}|!\{{|addrspace\(\d+\)|[\[<]\s*(?:vscale\s+x\s+)?\d+\s+x\b|<\{{|\}}>"
    r"|[-+\w$.]+|\S"
)
_PRIMITIVE = re.compile(
    r"i\d+|ptr|void|label|token|half|bfloat|float|double|fp128|x86_(?:fp80|mmx|amx)|ppc_fp128"
)
_OPENERS, _CLOSERS = ("(", "[", "{", "<", "<{", "!{"), (")", "]", "}", ">", "}>")
_CALL_PREFIXES = ("tail", "musttail", "notail")
_ONE_TYPE_FOR_ALL = re.compile(
    r"phi|[if]cmp|f?(?:add|sub|mul)|[usf](?:div|rem)|shl|[la]shr|and|or|xor"
)
_TYPE_FOLLOWS = ("to", "catch", "filter", "personality", "prefix", "prologue")
_VALUE_FOLLOWS = ("within", "from")


class Role(Enum):
    TYPE = auto()
    VALUE = auto()
    BLOCK_ADDRESS = auto()
    """A label that may be another function's."""


class Template(NamedTuple):
    """What all statements share that differ in `%` names and debug information alone."""

    opcode: str
    operation: str
    types: str
    """With a mask for each named type."""
    roles: tuple[Role, ...]


def read_template(masked: str) -> Template:
    """In each item between commas the type comes first, so a name after one is a value."""
    tokens = _TOKEN.findall(masked)
    opcode = next((token for token in tokens if token not in _CALL_PREFIXES), "")
    shares_type = bool(_ONE_TYPE_FOR_ALL.fullmatch(opcode))
    operation: list[str] = []
    types: list[str] = []
    roles: list[Role] = []
    enclosing: list[tuple[bool, str]] = []
    has_type, type_depth = False, 0
    for token in tokens:
        if type_depth or (not has_type and _opens_type(token)):
            if not type_depth:
                operation.append(_TYPE_MARK)
            type_depth += (token in _OPENERS or _opens_type(token)) - (token in _CLOSERS)
            types.append(token)
            roles += [Role.TYPE] * (token == MASK)
            has_type = True
            continue
        if token == MASK and enclosing and enclosing[-1][1] == "blockaddress":
            roles.append(Role.BLOCK_ADDRESS)
        elif token == MASK and has_type:
            roles.append(Role.VALUE)
        elif token == MASK or _PRIMITIVE.fullmatch(token):
            roles += [Role.TYPE] * (token == MASK)
            types.append(token)
            token, has_type = _TYPE_MARK, True
        elif (token == "*" or token.startswith("addrspace(")) and operation[-1:] == [_TYPE_MARK]:
            types.append(token)
            continue
        elif token in _OPENERS:
            enclosing.append((has_type, operation[-1] if operation else ""))
            has_type = opcode == "phi" and len(enclosing) == 1
        elif token in _CLOSERS and enclosing:
            has_type, word = enclosing.pop()
            has_type |= word == "target"
        elif token == ",":
            has_type = shares_type and len(enclosing) <= (opcode == "phi")
        elif token in _TYPE_FOLLOWS or token in _VALUE_FOLLOWS:
            has_type = token in _VALUE_FOLLOWS
        operation.append(token)
    spelled = " ".join(" ".join(types).split())
    return Template(opcode, " ".join(operation), spelled, tuple(roles))


def _opens_type(token: str) -> bool:
    return token in ("{", "<{") or (token[0] in "[<" and token[-1] == "x")


DEBUG_ATTACHMENT = r"!(?:dbg|DIAssignID|heapallocsite|srcloc)\s+![\w.]+(?![\w.({])"
_PART = re.compile(rf"(%{NAME})|((?:,\s*)?{DEBUG_ATTACHMENT})|({STRING})|;.*")
_PLACE = re.compile(r"!dbg !L(\d+\.\d+)")
_RESULT = re.compile(rf"{MASK}\s*=\s*")
_TABLE_ENTRY = re.compile(rf"(?:attributes\s+(#\d+)|(!{NAME}))\s*=(.*)", re.DOTALL)
_DEBUG_NODE = re.compile(r"\s*(?:distinct\s*)?!(?:Generic)?DI")
_DEBUG_RECORD = re.compile(r'#dbg_\w+\s*\(|(?:(?:tail\s+)?call|declare)\s[^@"]*@llvm\.dbg\.')
_GLOBAL = re.compile(rf"[@$]|%{NAME}\s*=\s*type\b|(?:declare|target|module)\b")
_SPACE = re.compile(rf"({STRING})|;.*|(?<=\w)(\s)\s*(?=\w)|\s+")


class Scanner:
    def __init__(self) -> None:
        self.forms = Memo(self._scan)
        self._templates = Memo(read_template)

    def _scan(self, text: str) -> Form:
        if not text or text in (EMPTY_COMMENT, PREHEADER, LOOP, EXITS):
            return BLANK_FORM
        if text.startswith(("; ModuleID = ", "source_filename = ")):
            return Form(Kind.DEBUG, "", text.partition(" = ")[0], "", text)
        if text[0] == ";":
            return Form(Kind.HEADER if text.startswith(LOOP_TITLE) else Kind.TEXT, "", text)
        if label := LABEL.fullmatch(text):
            address = "".join(text.partition(ADDRESS_MARK)[1:]) or ":"
            return Form(Kind.LABEL, "block", MASK + address, defs=(f"%{label[1]}",))
        if text[0] in "!a" and (entry := _TABLE_ENTRY.match(text)):
            return _table_entry(entry[1] or entry[2], _compact(entry[3]))
        form = self._instruction(text)
        if _DEBUG_RECORD.match(text):
            debug = f"{form.operation};{form.types};{form.debug}"
            return Form(Kind.DEBUG, "", "debug record", "", debug, uses=form.uses)
        if form.opcode == "define":
            return Form(Kind.HEADER, *form[1:5], defs=form.uses)
        if _GLOBAL.match(text):
            opcode = {"@": "global", "$": "comdat", "%": "type"}.get(text[0], form.opcode)
            operation = " ".join((*form.defs, form.operation, *form.uses))
            kind = Kind.OPERATION if opcode in ("global", "declare") else Kind.DEFINITION
            return Form(kind, opcode, operation, form.types, form.debug)
        return form._replace(kind=Kind.CLOSER, opcode="") if form.opcode == "}" else form

    def _instruction(self, text: str) -> Form:
        parts = _PART.split(text.replace(MASK, "\ufffd"))
        names = [name for name in parts[1::4] if name]
        debug = " ".join(" ".join(filter(None, parts[2::4])).replace(",", " ").split())
        parts[1::4] = [name and MASK for name in parts[1::4]]
        del parts[2::4]
        masked = "".join(filter(None, parts))
        result = _RESULT.match(masked)
        defs = (names.pop(0),) if result else ()
        opcode, operation, types, roles = self._templates[masked[result.end() if result else 0 :]]
        if Role.TYPE in roles or Role.BLOCK_ADDRESS in roles:
            by_role = list(zip(roles, names, strict=True))
            named_types = (name for role, name in by_role if role is Role.TYPE)
            types = re.sub(MASK, lambda _: next(named_types), types)
            operation += "".join(name for role, name in by_role if role is Role.BLOCK_ADDRESS)
            names = [name for role, name in by_role if role is not Role.TYPE]
        operation = f"{MASK}={operation}" if result else operation
        place = _PLACE.search(debug) if "!L" in debug else None
        uses, anchor = tuple(names), place[1] if place else ""
        return Form(Kind.OPERATION, opcode, operation, types, debug, defs, uses, len(uses), anchor)


def is_debug_node(body: str) -> bool:
    return bool(_DEBUG_NODE.match(body))


def _table_entry(name: str, body: str) -> Form:
    is_numbered = name[1:].isdigit()
    defs = (name,) if is_numbered else ()
    if is_debug_node(body) or name.startswith("!llvm.dbg."):
        return Form(Kind.DEBUG, "", "!" if is_numbered else name, "", body, defs)
    return Form(Kind.DEFINITION, "", (name[0] if is_numbered else name) + body, defs=defs)


def _compact(text: str) -> str:
    return _SPACE.sub(lambda found: found[1] or (" " if found[2] else ""), text)
