"""`mlir-opt`, and the tools that projects build like it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple

from ir_trace_widget.compilers.mlir.dumps import without_namespaces
from ir_trace_widget.compilers.mlir.reader import read_log
from ir_trace_widget.plugin import (
    PROBE_SECONDS,
    SOURCES,
    Entry,
    Memo,
    Outcome,
    StepRecord,
    Tool,
    TraceRecord,
    fits_module_scope,
    flag_name,
    outcome_of_log,
    run_process,
    take_option,
    unwrapped,
    with_flags,
)

_INPUT = "<stdin>"
_PASS_SECTION = re.compile(r"^ {4}Pass(?:es| Pipelines):\n((?:(?: {3}.*)?\n)*)", re.MULTILINE)
_PASS_FLAG = re.compile(r"^ {6}--([\w.-]+)", re.MULTILINE)
_PASS_OPTION = re.compile(r"^ {8}--([\w.-]+)(=?).*\n((?: +=.*\n)*)", re.MULTILINE)
_ENTRY = re.compile(r"([\w.-]+)(?:\{(.*)\})?", re.DOTALL)
_RESTRICTED = re.compile(r"restricted to '([\w.]+)'")
_FUNCTION = re.compile(r"\bfunc\"?[ (]")
_BANNER = re.compile(r"^// (?:-----// |\*\*\* )IR Dump ", re.MULTILINE)
_OPTION = re.compile(r"^  --?([\w.-]+)", re.MULTILINE)
_CLASS = re.compile(r"IR Dump Before (\S.*?) (?:\([\w.-]+\)|//)|(?:add|schedule) pass '(.*?)'")
_OPCODE = re.compile(r'( *)(?:%\S+ = )?"?([\w.]+)')
_MODULE = re.compile(r'^"?(?:builtin\.)?module\b', re.MULTILINE)


class _Probe(NamedTuple):
    anchor: str
    """The operation that the pass must be nested under, if not the module."""
    title: str
    """What a dump calls it."""


class MlirTool(Tool):
    language = "mlir"
    input_flags = "--mlir-print-ir-before-all"
    module_flags = "--mlir-print-ir-module-scope and --mlir-disable-threading"

    def known_passes(self) -> list[str]:
        sections = _PASS_SECTION.findall(self.usage)
        return sorted({name for section in sections for name in _PASS_FLAG.findall(section)})

    def pipeline_arguments(self, passes: Sequence[str]) -> list[str]:
        """As flags where that will do, since a registered pipeline may count on their nesting."""
        known = set(self.known_passes())
        plain = {
            entry: found
            for entry in passes
            if (found := _ENTRY.fullmatch(entry)) and found[1] in known
        }
        anchors = {entry: self._probes[found[1]].anchor for entry, found in plain.items()}
        if all(anchors.get(entry) == "" for entry in passes):
            flags = (plain[entry].groups() for entry in passes)
            return [f"--{name}={options}" if options else f"--{name}" for name, options in flags]
        nested = [f"{anchors[each]}({each})" if anchors.get(each) else each for each in passes]
        return [f"--pass-pipeline=builtin.module({','.join(nested)})"]

    @cached_property
    def _probes(self) -> Memo[str, _Probe]:
        return Memo(self._probe)

    def _probe(self, name: str) -> _Probe:
        """No help tells these, but a run on an empty module or its refusal does."""
        command = [self.path, f"--pass-pipeline=builtin.module({name})", self.input_flags, "-"]
        said = run_process(command, "", PROBE_SECONDS).stderr
        restricted, named = _RESTRICTED.search(said), _CLASS.search(said)
        anchor = "func.func" if "unable to schedule pass" in said else ""
        title = without_namespaces(named[1] or named[2]) if named else ""
        return _Probe(restricted[1] if restricted else anchor, title)

    @cached_property
    def _options(self) -> set[str]:
        hidden = run_process([self.path, "--help-hidden"], "", PROBE_SECONDS).stdout
        return set(_OPTION.findall(self.usage + hidden))

    def is_option(self, name: str) -> bool:
        return name in self._options

    def is_pass_of(self, name: str, step: StepRecord) -> bool:
        return self._probes[name].title == step.name

    def options_to_try(self, name: str) -> list[str]:
        """Each switch, and each choice of an option, by itself."""
        listed = re.search(
            rf"^ {{6}}--{re.escape(name)} .*\n((?: {{8}}--.*\n| +=.*\n)*)", self.usage, re.M
        )
        settings = []
        for option, value, choices in _PASS_OPTION.findall(listed[1] if listed else ""):
            settings += [option + each for each in re.findall(r"^ +(=[\w-]+)", choices, re.M)]
            settings += [] if value else [f"{option}=true", f"{option}=false"]
        return [f"{name}{{{each}}}" for each in settings]

    def placed(self, entry: str, step: StepRecord) -> list[str]:
        path = _nesting(step)
        return ["(".join([*path, entry]) + ")" * len(path), entry]

    def is_part(self, step: StepRecord) -> bool:
        return not _MODULE.search(step.before.text)

    def take_passes(self, arguments: Sequence[str]) -> tuple[list[str], list[str]]:
        pipeline, words = take_option(arguments, "pass-pipeline", "p")
        passes, rest = unwrapped(pipeline or "", "builtin.module"), []
        known = set(self.known_passes())
        for word in words:
            name, options = flag_name(word), word.partition("=")[2]
            # A flag that the tool does not have is taken for a misspelt pass.
            if name in known or (name[:1].isalpha() and name[1:] and not self.is_option(name)):
                passes.append(f"{name}{{{options}}}" if options else name)
            else:
                rest.append(word)
        return passes, rest

    def run(self, ir: str, arguments: Sequence[str], timeout: float) -> tuple[Outcome, str]:
        # Threads would print functions in any order, and hold diagnostics back.
        flags = ["--mlir-disable-threading"]
        chosen = ("mlir-print-ir-before", "mlir-print-ir-after")
        if not any(flag_name(word).removesuffix("-all") in chosen for word in arguments):
            flags += ["--mlir-print-ir-before-all", "--mlir-print-ir-after-all"]
        if fits_module_scope(ir, _FUNCTION):
            flags.append("--mlir-print-ir-module-scope")
        finished = run_process([self.path, *with_flags(arguments, flags), "-"], ir, timeout)
        return outcome_of_log(finished, self.name, _BANNER, partial(_read, ir)), finished.failure


def _read(ir: str, log: Entry) -> TraceRecord:
    """Where the input has no locations of its own, the tool gives it those of its lines."""
    record = read_log(log, initial=ir)
    lines = (line for step in record.steps[:1] for line in step.compared[0].lines)
    if any(f'loc("{_INPUT}":' in line for line in lines):
        return replace(record, attachments={**record.attachments, SOURCES: {_INPUT: ir}})
    return record


def _nesting(step: StepRecord) -> list[str]:
    """The operations from below the outermost module down to the step's function."""
    names = {step.scope, step.scope.rpartition(".")[2].partition("#")[0]}
    name = "|".join(map(re.escape, sorted(names)))
    defines = re.compile(rf' *[\w.]+ (?:\w+ )*@"?(?:{name})"?[ (].*\{{|.*sym_name = "(?:{name})"')
    around: list[tuple[int, str]] = []
    for line in step.before.lines if step.scope else ():
        if found := _OPCODE.match(line):
            depth, opcode = len(found[1]), found[2]
            around = [each for each in around if each[0] < depth]
            around.append((depth, "builtin.module" if opcode == "module" else opcode))
            if defines.match(line):
                return [each for depth, each in around if depth or each != "builtin.module"]
    return []
