"""`mlir-opt`, and the tools that projects build like it."""

import re
from collections.abc import Sequence
from functools import cached_property, partial

from ir_trace_widget.compilers.mlir.reader import read_log
from ir_trace_widget.plugin import (
    PROBE_SECONDS,
    Memo,
    Outcome,
    Tool,
    fits_module_scope,
    flag_name,
    outcome_of_log,
    run_process,
    take_option,
    unwrapped,
    with_flags,
)

_PASS_SECTION = re.compile(r"^ {4}Pass(?:es| Pipelines):\n((?:(?: {3}.*)?\n)*)", re.MULTILINE)
_PASS_FLAG = re.compile(r"^ {6}--([\w.-]+)", re.MULTILINE)
_ENTRY = re.compile(r"([\w.-]+)(?:\{(.*)\})?", re.DOTALL)
_RESTRICTED = re.compile(r"restricted to '([\w.]+)'")
_FUNCTION = re.compile(r"\bfunc\"?[ (]")
_BANNER = re.compile(r"^// (?:-----// |\*\*\* )IR Dump ", re.MULTILINE)


class MlirTool(Tool):
    language = "mlir"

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
        anchors = {entry: self._anchors[found[1]] for entry, found in plain.items()}
        if all(anchors.get(entry) == "" for entry in passes):
            flags = (plain[entry].groups() for entry in passes)
            return [f"--{name}={options}" if options else f"--{name}" for name, options in flags]
        nested = [f"{anchors[each]}({each})" if anchors.get(each) else each for each in passes]
        return [f"--pass-pipeline=builtin.module({','.join(nested)})"]

    @cached_property
    def _anchors(self) -> Memo[str, str]:
        return Memo(self._anchor)

    def _anchor(self, name: str) -> str:
        """The operation that a pass must be nested under. No help tells, but a refusal does."""
        command = [self.path, f"--pass-pipeline=builtin.module({name})", "-"]
        refusal = run_process(command, "", PROBE_SECONDS).stderr
        if found := _RESTRICTED.search(refusal):
            return found[1]
        return "func.func" if "unable to schedule pass" in refusal else ""

    def take_passes(self, arguments: Sequence[str]) -> tuple[list[str], list[str]]:
        pipeline, words = take_option(arguments, "pass-pipeline", "p")
        passes, rest = unwrapped(pipeline or "", "builtin.module"), []
        known = set(self.known_passes())
        for word in words:
            name, options = flag_name(word), word.partition("=")[2]
            if name in known:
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
        return outcome_of_log(
            finished, self.name, _BANNER, partial(read_log, initial=ir)
        ), finished.failure
