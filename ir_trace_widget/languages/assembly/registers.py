"""Values out of registers that are written many times.

The writes that may reach one read form a web. A register's name matters only within a web, so
a diff sees through any renumbering that keeps the webs, and through no other.
"""

from dataclasses import dataclass, field

from ir_trace_widget.plugin import UNBOUND, Form, Kind

MARK = "label"
"""The opcode of a label that starts no block, such as a table's."""
_Source = int | tuple[int, str]
"""A value, or a block and a register: whatever that holds on entry."""


@dataclass
class _Block:
    written: dict[str, int] = field(default_factory=dict)
    """The last value that it puts in each register."""
    targets: list[str] = field(default_factory=list)
    predecessors: list[int] = field(default_factory=list)


class _Webs:
    def __init__(self) -> None:
        self._parents: dict[_Source, _Source] = {}

    def find(self, source: _Source) -> _Source:
        parents = self._parents
        while (parent := parents.get(source, source)) != source:
            parents[source] = parents.get(parent, parent)
            source = parents[source]
        return source

    def join(self, one: _Source, other: _Source) -> None:
        self._parents[self.find(one)] = self.find(other)


def bind_registers(
    forms: list[Form], *, lists_successors: bool = False
) -> tuple[list[tuple[int, ...]], dict[int, int]]:
    """Each statement's reads, and for each value the one of its web that it overwrites.

    A statement that names a label leads there from where it stands, unless `lists_successors`:
    then its block does, from its end.
    """
    webs = _Webs()
    labels, sources = _trace(forms, webs, lists_successors)
    first: dict[_Source, int] = {}
    for value in reversed(range(sum(len(form.defs) for form in forms))):
        first[webs.find(value)] = value
    latest: dict[_Source, int] = {}
    reads, overwrites, value = [], {}, 0
    for form, own in zip(forms, sources, strict=True):
        found = zip(form.uses, map(webs.find, own), strict=True)
        reads.append(
            tuple(labels.get(name, latest.get(web, first.get(web, UNBOUND))) for name, web in found)
        )
        for _ in form.defs:
            if (web := webs.find(value)) in latest:
                overwrites[value] = latest[web]
            latest[web] = value
            value += 1
    return reads, overwrites


def _trace(
    forms: list[Form], webs: _Webs, lists_successors: bool
) -> tuple[dict[str, int], list[list[_Source]]]:
    """The values of the labels, and what each statement's uses stand for within its block."""
    names = {form.defs[0] for form in forms if form.kind == Kind.LABEL}
    marks = {name for form in forms if form.opcode == MARK for name in form.defs}
    blocks, places = [_Block()], {}
    labels: dict[str, int] = {}
    sources: list[list[_Source]] = []
    live_in: dict[tuple[int, str], None] = {}
    value, is_empty = 0, True
    for form in forms:
        if form.kind == Kind.LABEL:
            blocks[-1].targets += form.defs * is_empty
            places[form.defs[0]] = len(blocks)
            blocks.append(_Block())
        elif blocks[-1].targets and form.kind == Kind.OPERATION and not lists_successors:
            blocks.append(_Block(predecessors=[len(blocks) - 1]))
        is_empty = form.kind == Kind.LABEL or (is_empty and form.kind != Kind.OPERATION)
        block, place = blocks[-1], len(blocks) - 1
        sources.append([block.written.get(name, (place, name)) for name in form.uses])
        for name in form.uses:
            if name in marks:
                continue
            if name in names:
                block.targets += [name] * (lists_successors or form.kind == Kind.OPERATION)
            elif name not in block.written:
                live_in[place, name] = None
        for name in form.defs:
            (labels if name in names or name in marks else block.written)[name] = value
            value += 1
    for place, block in enumerate(blocks):
        for name in block.targets:
            blocks[places[name]].predecessors.append(place)
    pending = list(live_in)
    while pending:
        place, name = entry = pending.pop()
        for earlier in blocks[place].predecessors:
            source = blocks[earlier].written.get(name, (earlier, name))
            webs.join(entry, source)
            if not isinstance(source, int) and source not in live_in:
                live_in[source] = None
                pending.append(source)
    return labels, sources
