"""Where a name's spelling means more than which local value it is, so that no renaming is free."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, compress
from typing import NamedTuple

from ir_trace_widget.languages.python.lexing import depth_change, hide_strings, split_arguments
from ir_trace_widget.plugin import NO_PARENT, UNBOUND, Form, Kind, Memo

_WORD = re.compile(r"[^\W\d]\w*")
_STRING = re.compile(r'(\w*)"0([\da-f]*)"')
_KEYWORD = re.compile(r"(?<![\w.])([^\W\d]\w*) ?=(?!=)")
_NAME = re.compile(r"([^\W\d]\w*)(\s*\()?")
_SIBLING_CALL = re.compile(r"(?:self|cls)\.(\w+)(\s*\()")
_DECLARED_VARIABLE = re.compile(r"=T\.(?:\w+\((?:is_size_var=\w+)?\)|var\()")
_DEFERRED = re.compile(r"\blambda\b|.\bfor\b|:=")
_PLAIN_CALL = re.compile(r"\$=[\w.]+\(")
_SPELLING_MARKS = (";", "]=", 'f"0', 'F"0', 'r"0', 'R"0')
_NAMESPACES = frozenset(("pl", "tl", "T", "R", "I", "self"))
_SCOPING = frozenset(("def", "class", "global", "nonlocal"))
_REFLECTION = frozenset(("locals", "vars", "dir", "eval", "exec"))


class Spellings:
    def __init__(self) -> None:
        self._names = Memo(_names)
        self._quoted = Memo(_quoted)
        self._traits = Memo(_trait)

    def pin(
        self, forms: list[Form], parents: list[int], reads: list[tuple[int, ...]]
    ) -> list[Form]:
        """A function's forms, in which each name that is not proved local is spelled out."""
        _, opcodes, operations, types, _, defs, uses, *_ = zip(*forms, strict=True)
        distinct = set(operations)
        names = set(_NAMESPACES).union(
            *map(self._names.__getitem__, distinct),
            *map(self._quoted.__getitem__, set(types)),
            compress(chain(*uses), map(UNBOUND.__eq__, chain(*reads))),
        )
        traits = set(map(self._traits.__getitem__, distinct))
        header = _header(forms)
        if "declares" in traits:
            # A string can name a shape variable, as "n" does after `n = T.int64()`.
            declaring = (self._traits[each] == "declares" for each in operations)
            declared = set(chain(*compress(defs, declaring)))
            names.update(*(self._quoted[each] & declared for each in distinct))
        if "defers" in traits or not _SCOPING.isdisjoint(opcodes[header + 1 :]):
            names.update(_shared_between_scopes(forms, parents))
        if not _REFLECTION.isdisjoint(names):
            names.update(*defs)
        names.update(_keyword_only(forms[header]))
        if names.isdisjoint(chain(*defs)):
            return forms
        return [form if names.isdisjoint(form.defs) else spelled(form, names) for form in forms]


def spelled(form: Form, names: set[str] | None = None) -> Form:
    shown = [name if names is None or name in names else "$" for name in form.defs]
    return form._replace(operation=" ".join((*shown, form.operation)))


def _header(forms: list[Form]) -> int:
    """Where the function opens, after its decorators; 0 for statements outside any."""
    headers = (at for at, form in enumerate(forms) if form.kind <= Kind.HEADER)
    return next(headers, 0)


def _quoted(text: str, *, formatted_only: bool = False) -> frozenset[str]:
    if '"' not in text:
        return frozenset()
    return frozenset(
        word
        for prefix, content in _STRING.findall(text)
        if len(content) % 2 == 0 and (not formatted_only or "f" in prefix.lower())
        for word in _WORD.findall(bytes.fromhex(content).decode(errors="replace"))
    )


def _names(operation: str) -> frozenset[str]:
    """The variables that a form's text still spells."""
    if _PLAIN_CALL.match(operation) and not any(mark in operation for mark in _SPELLING_MARKS):
        return frozenset()
    code = operation.partition("#")[0]
    if code.startswith(("class ", "import ", "from ")):
        return frozenset(_WORD.findall(code))
    # Outside brackets it is assigned, as in `a = b = 0` and `if a: b = 0`.
    assigned = [at[1] for at in _KEYWORD.finditer(code) if not depth_change(code[: at.start()])]
    return _quoted(code, formatted_only=True).union(assigned)


def _trait(operation: str) -> str:
    if _DECLARED_VARIABLE.search(operation):
        return "declares"
    # A lambda, for one, reads at another time than its statement does.
    may_defer = "lambda" in operation or "for" in operation or ":=" in operation
    return "defers" if may_defer and _DEFERRED.search(operation) else ""


def _keyword_only(form: Form) -> Sequence[str]:
    """The parameters after a `*`, which callers can only name."""
    if form.kind != Kind.HEADER or "*" not in form.operation:
        return ()
    patterns = [
        each.partition("=")[0] for each in split_arguments(form.operation.partition("(")[2])
    ]
    star = next((at for at, each in enumerate(patterns) if each[0] == "*"), len(patterns))
    named = [(at, each) for at, each in enumerate(patterns) if "$" in each]
    pairs = zip(named, form.defs, strict=False)
    return [name for (at, each), name in pairs if at > star and each == "$"]


def _shared_between_scopes(forms: list[Form], parents: list[int]) -> Iterator[str]:
    assigned = Counter(name for form in forms for name in form.defs)
    keywords = {word for form in forms for word in _KEYWORD.findall(form.operation)}
    scopes: list[int] = []
    for index, (form, parent) in enumerate(zip(forms, parents, strict=True)):
        scope = NO_PARENT if parent == NO_PARENT else scopes[parent]
        is_inner = form.opcode == "class" or (form.opcode == "def" and index > _header(forms))
        scopes.append(index if is_inner else scope)
        if form.opcode in ("global", "nonlocal"):
            yield from form.uses
        if scope != NO_PARENT and forms[scope].opcode == "class":
            yield from form.defs
        if scope != NO_PARENT or _trait(form.operation) == "defers":
            # A closure reads the assignment that is the latest when it runs.
            yield from (name for name in form.uses if assigned[name] > 1)
        if ":=" in form.operation:
            yield from form.uses
        if is_inner and form.opcode == "def":
            name = form.operation.partition("(")[0].split()[-1]
            yield name
            is_called_plainly = all(
                _is_plain_call(other, name) for other in forms if name in other.uses
            )
            yield from (each for each in form.defs if each in keywords or not is_called_plainly)
            yield from _keyword_only(form)


def _is_plain_call(form: Form, name: str) -> bool:
    """Whether the form only calls the function, and spells every keyword that it passes."""
    gaps = form.operation.split("$")[1 + len(form.defs) :]
    followers = [gap for used, gap in zip(form.uses, gaps, strict=False) if used == name]
    return "**" not in form.operation and all(gap.startswith("(") for gap in followers)


class Reference(NamedTuple):
    """A name that may be one of the module's functions."""

    name: str
    keywords: tuple[str, ...] | None
    """Those that it is called with; None if the statement does not show them."""

    def reach(self, parameters: Sequence[str]) -> Sequence[str]:
        """How it depends on the spelling of a function's parameters."""
        if self.keywords is None:
            return parameters
        return [f"{each}:{parameters.index(each)}" for each in self.keywords if each in parameters]


def references(text: str, *, is_printed: bool) -> list[Reference]:
    """A printer's module hands its functions on only to calls that pass arguments by position."""
    code = hide_strings(text)[0]
    found = []
    for word in (_SIBLING_CALL if is_printed else _NAME).finditer(code):
        arguments = split_arguments(code[word.end() :]) if word[2] else ["**"]
        keywords = tuple(each[1] for each in map(_KEYWORD.match, arguments) if each)
        is_hidden = any(each.startswith("**") for each in arguments)
        if keywords or is_hidden:
            found.append(Reference(word[1], None if is_hidden else keywords))
    return found
