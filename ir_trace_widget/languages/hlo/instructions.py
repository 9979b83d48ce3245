"""The parts of HLO text: its computations, and what one instruction says."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ir_trace_widget.plugin import Grammar, Memo, Piece

MASK = "\0"
NAME = r"%?[\w.-]+"
HEADER = re.compile(r"\s*(ENTRY )?%?([\w.-]+)( \(.*\) -> .*?)? \{")
COMMENT = re.compile(r"/\*[^*]*\*/")

_START = re.compile(rf"\s*(ROOT )?({NAME}) = (\S.*?) ([a-z][\w-]*)\(")
_PARAMETER_NAME = re.compile(r"[\w.-]+: ")
_PARENTHESIS = re.compile(r"[()]")
_OPERAND = re.compile(rf"(?:^|(?<= ))({NAME})(?=, |$)")
_LITERALS = ("constant", "parameter")
_CALLING = "calls|to_apply|body|condition|select|scatter|(?:true|false)_computation"
_ATTRIBUTE = re.compile(
    rf'{Grammar.STRING}|, metadata=\{{(?P<metadata>(?:{Grammar.STRING}|[^"{{}}])*)\}}'
    r"|, control-predecessors=\{(?P<predecessors>[^{}]*)\}"
    rf"|, (?:{_CALLING}|(?:branch|called)_computations)=(?P<callees>{NAME}|\{{[^{{}}]*\}})"
)


class Attributes(NamedTuple):
    """What follows the operands."""

    text: str
    """Less the metadata, and with the names of instructions masked."""
    anonymous: str
    """Less the names of computations too."""
    metadata: str
    predecessors: tuple[str, ...]
    callees: tuple[str, ...]


class Instruction(NamedTuple):
    name: str
    is_root: bool
    shape: str
    opcode: str
    arguments: str
    """What is in the parentheses, with the operands masked."""
    operands: tuple[str, ...]
    attributes: Attributes


def computations(lines: Sequence[str]) -> Iterator[Piece]:
    """One that was cut off ends where the next begins, or with the text."""
    name, start = "", 0
    for index in [at for at, line in enumerate(lines) if line[-1:] == "{" or " = " not in line]:
        if header := HEADER.fullmatch(lines[index]):
            if name:
                yield Piece(name, start, index)
            # Nothing calls the entry, and its number differs from compile to compile.
            name, start = (header[1] and header[2].partition(".")[0]) or header[2], index
        elif name and is_closer(lines[index]):
            yield Piece(name, start, index + 1)
            name = ""
    if name:
        yield Piece(name, start, len(lines))


def header_shapes(header: re.Match[str]) -> str:
    return _PARAMETER_NAME.sub("", COMMENT.sub("", header[3] or ""))


def with_computations(line: str, names: Mapping[str, str]) -> str:
    """A header or an instruction, with other names for the computations in it."""

    def renamed(found: re.Match[str], group: int | str) -> str:
        if not found[group]:
            return found[0]
        own = re.sub(r"[\w.-]+", lambda name: names.get(name[0], name[0]), found[group])
        return line[found.start() : found.start(group)] + own + line[found.end(group) : found.end()]

    if header := HEADER.fullmatch(line):
        return line if header[1] else renamed(header, 2)
    return _ATTRIBUTE.sub(lambda found: renamed(found, "callees"), line)


def is_closer(line: str) -> bool:
    return line.strip().partition(" //")[0].partition(", execution_thread=")[0] == "}"


def instruction_reader() -> Memo[str, Instruction | None]:
    """From a line to its instruction, if it is one."""
    attributes = Memo(_attributes)

    def read(line: str) -> Instruction | None:
        start = _START.match(line)
        if not start or (stop := _closing(line, start.end())) < 0:
            return None
        root, name, shape, opcode = start.groups()
        arguments, operands = line[start.end() : stop], []
        if "/*" in line:
            shape, arguments = COMMENT.sub("", shape), COMMENT.sub("", arguments)
        if opcode not in _LITERALS:
            parts = _OPERAND.split(arguments)
            arguments, operands = MASK.join(parts[::2]), parts[1::2]
        rest = attributes[line[stop + 1 :].rstrip()]
        return Instruction(name, bool(root), shape, opcode, arguments, tuple(operands), rest)

    return Memo(read)


def _closing(line: str, start: int) -> int:
    depth = 1
    for found in _PARENTHESIS.finditer(line, start):
        depth += 1 if found[0] == "(" else -1
        if not depth:
            return found.start()
    return -1


def _attributes(text: str) -> Attributes:
    kept: list[str] = []
    anonymous: list[str] = []
    predecessors: list[str] = []
    callees: list[str] = []
    metadata, done = "", 0
    for found in _ATTRIBUTE.finditer(text):
        if not found.lastgroup:
            continue
        value, start = found[found.lastgroup], found.start(found.lastgroup)
        if found.lastgroup == "metadata":
            metadata += value
            kept.append(text[done : found.start()])
            anonymous.append(kept[-1])
        elif found.lastgroup == "predecessors":
            predecessors += re.findall(NAME, value)
            kept.append(text[done:start] + re.sub(NAME, MASK, COMMENT.sub("", value)) + "}")
            anonymous.append(text[done : found.start()])
        else:
            callees += re.findall(r"[\w.-]+", COMMENT.sub("", value))
            kept.append(text[done : found.end()])
            anonymous.append(text[done:start])
        done = found.end()
    rest = text[done:]
    return Attributes(
        "".join(kept) + rest,
        "".join(anonymous) + rest,
        metadata,
        tuple(predecessors),
        tuple(callees),
    )
