"""One line of machine IR to its form. Virtual registers and blocks are values.

A physical register stays text: they overlap, and which one is used is the allocator's answer.
"""

import re

from ir_trace_widget.plugin import BLANK_FORM, Form, Kind

OPENER, CLOSER = "# Machine code for function ", "# End machine code for function "
SUCCESSORS = "successors"
_MASK = "\0"
_TRACKS_DEBUG = ", TracksDebugUserValues"
# Slot indexes are printed for as long as the register allocator's analyses are alive.
_SLOT_INDEX = re.compile(r"\d+B(?:\s+|$)")
_LABEL = re.compile(r"(bb\.\d+)(.*):")
# A location that the IR does not have is printed in full, with those that it was inlined at.
_DEBUG = re.compile(
    r",? debug-(?:location (?:!\d+|<0x\w+>|!DILocation\(.*?\)(?!\)|, \w+: ))|instr-number \d+)"
)
_PLACE = re.compile(r'; [^";]+:\d+[^";]*$')
_NAME = re.compile(
    r'"[^"]*"|(%bb\.\d+)|(%\d+)(\.\w+)?(:[\w.]+)?(\((?:[sp]\d+|<[^<>]*>)\))?'
    r"|\b(killed|dead|renamable) "
)
_INSTRUCTION = re.compile(r"(?:([^=]*) = )?(?:[a-z-]+ )*([A-Za-z]\w*)(?: |,|$)")
_IMPLICITLY_WRITTEN = re.compile(r"(?:implicit-def|\bdef) (?:[a-z-]+ )*$")


def scan(line: str) -> Form:
    slot = _SLOT_INDEX.match(line)
    text = line[slot.end() if slot else 0 :].strip().replace(_MASK, "\ufffd")
    if not text:
        return BLANK_FORM
    if text.startswith("DBG_"):
        return Form(Kind.DEBUG, "", "debug record", debug=text)
    if text.startswith("; predecessors:"):
        # It only restates the other blocks' successors.
        return Form(Kind.DEBUG, "", "predecessors")
    if text.startswith(OPENER):
        debug = _TRACKS_DEBUG * (_TRACKS_DEBUG in text)
        return Form(Kind.HEADER, "function", text.replace(_TRACKS_DEBUG, ""), debug=debug)
    if text.startswith(CLOSER):
        return Form(Kind.CLOSER, "", text)
    if label := _LABEL.fullmatch(text):
        return Form(Kind.LABEL, "block", _MASK + label[2], defs=(f"%{label[1]}",))
    if text.startswith(f"{SUCCESSORS}:"):
        return _with_values(Kind.TEXT, SUCCESSORS, text.partition(";")[0], 0)
    if text.startswith("Function Live Ins:"):
        # The copies in the entry block say the same, and these names outlive them.
        return Form(Kind.TEXT, "", _with_values(Kind.TEXT, "", text, 0).operation)
    debug = "".join(_DEBUG.findall(text))
    place = _PLACE.search(text) if debug else None
    code = _DEBUG.sub("", text[: place.start()] if place else text) if debug else text
    found = _INSTRUCTION.match(code) if slot or line[0].isspace() else None
    if not found:
        return _with_values(Kind.TEXT, "", text, 0)
    form = _with_values(Kind.OPERATION, found[2], code, found.end(1))
    where = place[0] if place else ""
    # Line 0 is given to what was merged from several lines.
    return form._replace(
        debug=debug + where, anchor="" if re.match(r"\S+ \S+:0\b", where) else where
    )


def _with_values(kind: Kind, opcode: str, code: str, results_end: int) -> Form:
    """Classes and liveness flags are annotations, as types are."""
    defs: list[str] = []
    uses: list[str] = []
    types: list[str] = []

    def hide(found: re.Match[str]) -> str:
        block, register, part, register_class, low_level_type, flag = found.groups("")
        if flag:
            types.append(f"{flag}@{len(defs) + len(uses)},{code.count('$', 0, found.start())}")
            return ""
        if not block and not register:
            return found[0]
        ahead = code[max(found.start() - 32, 0) : found.start()]
        is_written = register and (
            found.start() < results_end or ("def " in ahead and _IMPLICITLY_WRITTEN.search(ahead))
        )
        (defs if is_written else uses).append(block or register)
        # Writing a part of a register keeps the rest.
        if is_written and part and "undef " not in ahead[-11:]:
            uses.append(register)
        types.append(register_class + low_level_type)
        return _MASK + part

    operation = _NAME.sub(hide, code)
    return Form(kind, opcode, operation, " ".join(types), "", tuple(defs), tuple(uses), len(uses))
