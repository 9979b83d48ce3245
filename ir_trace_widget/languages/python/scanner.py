"""A Python-like statement's form, by regular expressions: `ast` is 20 times slower."""

import re
from typing import NamedTuple

from ir_trace_widget.languages.python.lexing import (
    canonical_punctuation,
    compact,
    depth_change,
    hide_strings,
)
from ir_trace_widget.languages.python.locations import PLACE
from ir_trace_widget.plugin import BLANK_FORM, Form, Kind, Memo, UnreadableError

# Not values: attributes, keyword arguments, keywords and the printers' namespaces.
_VALUE = re.compile(
    r"""(?<![\w."])(?!(?:pl|tl|[TRI]|self)\.(?!data\b)"""
    r"""|(?:True|False|None|and|or|not|in|is|if|else|for|lambda|as)\b)"""
    r"""([^\W\d]\w*)(?![\w"]| ?=(?!=))"""
)
# Inductor counts the graphs of a process, and starts its code with the count.
_COUNTER = "# AOT ID: "
_KEYWORD = re.compile(
    r"(?:async )?(def|class|for|with|if|elif|else|while|return|assert|import|from|pass"
    r"|break|continue|raise|del|try|except|finally|global|nonlocal)\b ?"
)
_ASSIGNMENT = re.compile(r"=(?<![=!<>:]=)(?!=)")
_AUGMENTED = re.compile(r"(?:[-+*/%&|^@]|//|\*\*|<<|>>)$")
_CALL = re.compile(r"[( ]*(?:pl\.)?([^\W\d][\w.]*) ?\(")
_TARGETS = re.compile(r"[\w, ()]+")
_DECLARATION = re.compile(r"([^\W\d]\w*) ?:(?!=)(.+)")
_COMMA, _IN, _AS = re.compile(","), re.compile(r"\bin\b"), re.compile(r"\bas\b")
_SIGNATURE = re.compile(r"(\w+) ?\((.*?)\) ?(?:->(.*))?")
_EXPONENT_SIGN = re.compile(r"(?<=[\d.]e)\+(?=\d)")


class _Expression(NamedTuple):
    skeleton: str
    names: tuple[str, ...]


class Scanner:
    def __init__(self) -> None:
        self.forms = Memo(self._scan)
        # Annotations, and expressions less their names, repeat far more than whole lines do.
        self._skeletons = Memo(_skeleton)
        self._annotations = Memo(self._expression)

    def _expression(self, code: str) -> _Expression:
        parts = _VALUE.split(code)
        return _Expression(self._skeletons["$".join(parts[::2])], tuple(parts[1::2]))

    def _scan(self, text: str) -> Form:
        code, comment, open_quote = hide_strings(text.strip())
        if open_quote:
            raise UnreadableError("a string is not closed")
        if depth_change(code):
            raise UnreadableError("brackets do not match")
        if not code and comment.startswith(_COUNTER):
            return Form(Kind.DEBUG, "", _COUNTER, debug=comment)
        if not code:
            return Form(Kind.TEXT, "", comment) if comment else BLANK_FORM
        if "  " in code or code[-1] == " " or not code.isprintable():
            code = " ".join(code.replace("\\\n", " ").split())
        form = self._statement(code)
        if comment and (place := PLACE.search(comment)):
            form = form._replace(debug=place[0], anchor=place[0])
            comment = comment.replace(place[0], "").strip()
        return form._replace(operation=form.operation + comment) if comment else form

    def _statement(self, code: str) -> Form:
        if code[0] == "@":
            return self._form(Kind.TEXT, "@", code[1:], prefix="@")
        keyword = _KEYWORD.match(code)
        if not keyword:
            return self._simple(code)
        word, rest = keyword[1], code[keyword.end() :]
        prefix = keyword[0].strip() + " "
        if word in ("class", "import", "from"):
            return Form(Kind.TEXT, word, compact(code))
        if word == "def":
            return self._signature(prefix, rest)
        rest = rest.removesuffix(":").rstrip()
        if word == "for" and len(sides := _split(rest, _IN, limit=1)) == 2:
            return self._form(Kind.OPERATION, word, sides[1], prefix, targets=sides[0])
        if word == "with":
            return self._with(prefix, rest)
        # Parentheses around a condition and its message would make them one tuple.
        return self._form(Kind.OPERATION, word, f"{{{rest}}}" if word == "assert" else rest, prefix)

    def _with(self, prefix: str, code: str) -> Form:
        items = [_split(item, _AS, limit=1) for item in _split(code, _COMMA)]
        values = ",".join(item[0] + " as" * (len(item) > 1 and len(items) > 1) for item in items)
        targets = ",".join(target for item in items for target in item[1:])
        return self._form(Kind.OPERATION, "with", values, prefix, targets)

    def _simple(self, code: str) -> Form:
        *left, value = _split(code, _ASSIGNMENT, limit=1)
        call = _CALL.match(value)
        opcode = call[1] if call else "assign" if left else "expression"
        if not left and (declared := _DECLARATION.fullmatch(code)):
            return self._form(Kind.OPERATION, "declare", "", "", declared[1], declared[2])
        if not left:
            return self._form(Kind.OPERATION, opcode, value)
        target, _, annotation = left[0].partition(":")
        if _TARGETS.fullmatch(target):
            return self._form(Kind.OPERATION, opcode, value, "", target, annotation)
        update = _AUGMENTED.search(left[0])
        place = left[0][: update.start()] if update else left[0]
        stored, read = self._expression(place), self._expression(value)
        uses = stored.names + read.names
        operation = f"{stored.skeleton}{update[0] if update else ''}={read.skeleton}"
        defs = stored.names if stored.skeleton == "$" else ()
        return Form(
            Kind.OPERATION, "assign" if defs else "store", operation, "", "", defs, uses, len(uses)
        )

    def _form(
        self,
        kind: Kind,
        opcode: str,
        value: str,
        prefix: str = "",
        targets: str = "",
        annotation: str = "",
    ) -> Form:
        operation, operands = self._expression(value)
        defs: tuple[str, ...] = ()
        if targets.isidentifier():
            operation, defs = "$=" + operation, (targets,)
        elif targets:
            pattern, defs = self._expression(targets)
            operation = f"{pattern}={operation}"
        types, in_types = self._annotations[annotation]
        uses = operands + in_types
        return Form(kind, opcode, prefix + operation, types, "", defs, uses, len(operands))

    def _signature(self, prefix: str, code: str) -> Form:
        found = _SIGNATURE.fullmatch(code[:-1].rstrip()) if code.endswith(":") else None
        if not found:
            raise UnreadableError("a signature is malformed")
        pattern, types = [], []
        defs: list[str] = []
        operands: list[str] = []
        for parameter in filter(None, _split(found[2], _COMMA)):
            declared, *default = _split(parameter, _ASSIGNMENT, limit=1)
            name, _, annotation = declared.partition(":")
            types.append(self._annotations[annotation])
            bound = _Expression(name, ()) if name == "self" else self._expression(name)
            value = self._expression("".join(default))
            pattern.append(f"{bound.skeleton}={value.skeleton}")
            defs += bound.names
            operands += value.names
        types.append(self._annotations[found[3] or ""])
        return Form(
            Kind.HEADER,
            "def",
            f"{prefix}{found[1]}({','.join(pattern)})",
            ";".join(each.skeleton for each in types),
            "",
            tuple(defs),
            (*operands, *(name for each in types for name in each.names)),
            len(operands),
        )


def _skeleton(masked: str) -> str:
    return canonical_punctuation(compact(_EXPONENT_SIGN.sub("", masked)))


def _split(code: str, separator: re.Pattern[str], limit: int = -1) -> list[str]:
    """Split at separators that are outside all brackets, and trim the parts."""
    parts: list[str] = []
    start = scanned = depth = 0
    for found in separator.finditer(code):
        depth += depth_change(code[scanned : found.start()])
        scanned = found.start()
        if depth == 0:
            parts.append(code[start:scanned].strip())
            start = found.end()
            if len(parts) == limit:
                break
    parts.append(code[start:].strip())
    return parts
