"""Reading a text into statements, for the tests of the languages."""

from ir_trace_widget.model.snapshot import SnapshotPool
from ir_trace_widget.model.statements import UNBOUND
from ir_trace_widget.parser import Parser


def parsed_units(text, language):
    """Each unit with its statements, checked to cover the text."""
    parser = Parser()
    snapshot = SnapshotPool().from_text(text, language)
    module = parser.module(snapshot)
    assert tuple(module.lines()) == snapshot.lines
    units = [(unit, parser.statements(unit)) for unit in module.units]
    for unit, statements in units:
        assert statements.starts == sorted(set(statements.starts))
        assert (statements.starts[0], statements.starts[-1]) == (0, len(unit.lines))
        assert [len(each) for each in statements.reads] == [len(f.uses) for f in statements.forms]
        assert all(parent < index for index, parent in enumerate(statements.parents))
    return units


def parsed_functions(text, language):
    return {unit.name: statements for unit, statements in parsed_units(text, language) if unit.name}


def definers(statements, index):
    """For each name that a statement reads, the statement that defines it, or None."""
    return [
        None if value == UNBOUND else statements.owners[value] for value in statements.reads[index]
    ]
