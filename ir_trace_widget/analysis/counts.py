"""Counting operations. js/src/views/summary/counts.ts counts the same way."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from ir_trace_widget.model.compiler import Facts
from ir_trace_widget.model.snapshot import Snapshot
from ir_trace_widget.model.statements import Kind, Module, Unit
from ir_trace_widget.parser import Parser
from ir_trace_widget.registry import compilers, language_named


def counted_units(module: Module, function: str) -> list[Unit]:
    """What surrounds functions, such as a module, is no node; but a fragment may have none."""
    units = module.functions.values() if module.functions else module.units
    return [unit for unit in units if function in ("", unit.name)]


def histogram(parser: Parser, units: Iterable[Unit]) -> dict[str, int]:
    """Commonest first. A return is no node: it names the outputs."""
    counts = Counter(
        form.opcode
        for unit in units
        for counted in [language_named(unit.language).counted]
        for form in parser.statements(unit).forms
        if form.kind == counted and form.opcode
    )
    ranked = sorted(counts.items(), key=lambda each: (-each[1], each[0]))
    return {opcode: count for opcode, count in ranked if not is_return(opcode)}


def delta(before: dict[str, int], after: dict[str, int]) -> dict[str, int]:
    """By name, and only where the count changed."""
    changes = {name: after.get(name, 0) - before.get(name, 0) for name in sorted(before | after)}
    return {name: change for name, change in changes.items() if change}


def output_count(parser: Parser, unit: Unit) -> int:
    """How many values a function's last return gives."""
    for form in reversed(parser.statements(unit).forms):
        if form.kind == Kind.OPERATION and is_return(form.opcode):
            return parser.syntaxes[unit.language].output_count(form)
    return 0


def is_return(opcode: str) -> bool:
    return opcode in ("ret", "return") or opcode.endswith(".return")


def facts_of(parser: Parser, snapshots: Sequence[Snapshot]) -> Mapping[Unit, Facts]:
    """What its compiler tells of the functions in the last snapshot."""
    for summary in (each.summary for each in compilers()):
        is_own = summary and summary.language == snapshots[-1].language
        if summary and is_own and (found := summary.facts(parser, snapshots)):
            return found
    return {}
