"""HLO as statements, and where in the source each comes from."""

from collections import Counter
from collections.abc import Mapping, Sequence

from ir_trace_widget.languages.hlo.instructions import (
    HEADER,
    MASK,
    computations,
    header_shapes,
    instruction_reader,
    is_closer,
)
from ir_trace_widget.languages.hlo.locations import TABLE_ROW, TABLES, FrameTables
from ir_trace_widget.languages.hlo.renumbering import restated
from ir_trace_widget.plugin import (
    BLANK_FORM,
    TOP_LEVEL,
    Form,
    Frames,
    InferredLocation,
    Kind,
    Memo,
    Module,
    Piece,
    Statements,
    Syntax,
    Unit,
    in_one_scope,
)

_HANDING_ON = ("copy", "tuple")


class HloSyntax(Syntax):
    def __init__(self) -> None:
        self._instructions = instruction_reader()
        self._forms = Memo(self.scan)
        self._unanchored: Memo[Form, Form] = Memo(lambda form: form._replace(anchor=""))
        self._frames = Memo(FrameTables)

    def functions(self, lines: Sequence[str]) -> list[Piece]:
        found = list(computations(lines))
        if not found and any(self._instructions[line] for line in lines):
            return [Piece(TOP_LEVEL, 0, len(lines))]
        return found

    def parse(self, unit: Unit) -> Statements:
        forms = [self._forms[line] for line in unit.resolved]
        # The layers of a model share their lines of source, yet none is another's copy.
        anchors = Counter(form.anchor for form in forms)
        forms = [self._unanchored[at] if anchors[at.anchor] > 1 else at for at in forms]
        return in_one_scope(forms, list(range(len(forms) + 1)), is_function=bool(unit.name))

    def output_count(self, form: Form) -> int:
        return form.operand_count if form.opcode == "tuple" else 1

    def restated(
        self, before: Module, after: Module
    ) -> tuple[Mapping[Unit, Unit], Mapping[Unit, Unit]]:
        return restated(before, after, self._instructions)

    def scan(self, line: str) -> Form:
        if found := self._instructions[line]:
            name, is_root, shape, opcode, arguments, operands, attributes = found
            metadata, uses = attributes.metadata, operands + attributes.predecessors
            call = f"{opcode}({arguments})"
            # Constants and parameters inherit the metadata of whatever call they were in.
            is_told_apart = metadata and operands
            return Form(
                Kind.OPERATION,
                opcode,
                f"{'ROOT ' * is_root}{MASK}={call}{attributes.text}",
                shape,
                metadata,
                (name,),
                uses,
                len(uses),
                f"{call}{attributes.anonymous} {shape} {metadata}" if is_told_apart else "",
            )
        text = line.strip()
        if header := HEADER.fullmatch(text):
            name = f"ENTRY {header[2].partition('.')[0]}" if header[1] else header[2]
            return Form(Kind.HEADER, "computation", name, header_shapes(header))
        if is_closer(text):
            return Form(Kind.CLOSER, "", text.partition(" //")[0])
        if text in TABLES or TABLE_ROW.fullmatch(text):
            return Form(Kind.DEBUG, "", "frame table", debug=text)
        return Form(Kind.TEXT, "", text) if text else BLANK_FORM

    def locations(self, module: Module, unit: Unit) -> Mapping[int, Frames]:
        stacks = self._frames[module.units[0]].stacks
        own = {
            at: found for at, line in enumerate(unit.lines) if (found := self._instructions[line])
        }
        constants = {each.name for each in own.values() if each.opcode == "constant"}
        first_use: dict[str, Frames] = {}
        located: dict[int, Frames] = {}
        for index, each in reversed(own.items()):
            stack = stacks[each.attributes.metadata]
            if not stack and each.opcode == "fusion":
                # It has only its root's, which a pass may have made. Its body has the others.
                body = module.functions.get("".join(each.attributes.callees))
                inner = map(self._instructions.__getitem__, reversed(body.lines) if body else ())
                working = (stacks[at.attributes.metadata] for at in inner if at and at.operands)
                stack = _borrowed(next(filter(None, working), ()))
            elif not stack and each.opcode == "broadcast" and constants.issuperset(each.operands):
                # A constant array is exported with no line, yet may get a buffer.
                stack = _borrowed(first_use.get(each.name, ()))
            if stack:
                located[index] = stack
            if used := stack or (each.opcode in _HANDING_ON and first_use.get(each.name)):
                first_use.update(dict.fromkeys(each.operands, used))
        lines = {each.name: index for index, each in own.items()}
        for index, each in own.items():
            if index not in located and each.opcode == "copy":
                copied = located.get(lines.get("".join(each.operands), -1))
                if stack := copied or first_use.get(each.name, ()):
                    located[index] = _borrowed(stack)
        return dict(sorted(located.items()))


def _borrowed(stack: Frames) -> Frames:
    return tuple(InferredLocation(*frame) for frame in stack)
