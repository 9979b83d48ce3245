"""LLVM's `opt`."""

import re
from collections.abc import Sequence
from functools import cached_property, partial

from ir_trace_widget.compilers.llvm.reader import read_log
from ir_trace_widget.plugin import (
    PROBE_SECONDS,
    Outcome,
    Tool,
    fits_module_scope,
    flag_name,
    outcome_of_log,
    run_process,
    shortened,
    take_option,
    unwrapped,
    with_flags,
)

_PASS_SECTION = re.compile(r"^(?!Machine)\w+ passes[^\n]*:\n((?:  .*\n)*)", re.MULTILINE)
_NAME = re.compile(r"^ +([\w.-]+)", re.MULTILINE)
_LEVELS = ("O0", "O1", "O2", "O3", "Os", "Oz")
_NEEDS_MEMORY_SSA = re.compile(r"(?:licm|lnicm)(?:<.*>)?")
_FUNCTION = re.compile(r"^\s*define\b", re.MULTILINE)
_BANNER = re.compile(r"^(?:; )?\*\*\* IR Dump (?:After|Before) ", re.MULTILINE)
_CRASH = re.compile(r"^(?:LLVM ERROR|PLEASE submit|Stack dump)", re.MULTILINE)


class LlvmTool(Tool):
    language = "llvm"

    @cached_property
    def _listing(self) -> str:
        return run_process([self.path, "--print-passes"], "", PROBE_SECONDS).stdout

    def known_passes(self) -> list[str]:
        names = {
            name for each in _PASS_SECTION.findall(self._listing) for name in _NAME.findall(each)
        }
        return sorted((names - {"default"}) | {f"default<{level}>" for level in _LEVELS})

    def pipeline_arguments(self, passes: Sequence[str]) -> list[str]:
        """Inside `module`, passes of any kind may follow each other."""
        nested = [
            f"function(loop-mssa({entry}))" if _NEEDS_MEMORY_SSA.fullmatch(entry) else entry
            for entry in passes
        ]
        return [f"-passes=module({','.join(nested)})"] if passes else []

    def take_passes(self, arguments: Sequence[str]) -> tuple[list[str], list[str]]:
        pipeline, words = take_option(arguments, "passes", "p")
        levels = [f"default<{flag_name(word)}>" for word in words if flag_name(word) in _LEVELS]
        rest = [word for word in words if flag_name(word) not in _LEVELS]
        return [*levels, *unwrapped(pipeline or "", "module")], rest

    def run(self, ir: str, arguments: Sequence[str], timeout: float) -> tuple[Outcome, str]:
        flags = ["-S"]
        chosen = ("print-changed", "print-before", "print-after")
        if not any(flag_name(word).removesuffix("-all") in chosen for word in arguments):
            flags.append("-print-changed")
        if fits_module_scope(ir, _FUNCTION):
            flags.append("-print-module-scope")
        finished = run_process([self.path, *with_flags(arguments, flags), "-"], ir, timeout)
        outcome = outcome_of_log(finished, self.name, _BANNER, partial(read_log, initial=ir))
        if not outcome.record and "*** IR Dump At Start ***" in finished.stderr:
            # The message would be the module, with a crash in the first pass behind it.
            crash = _CRASH.search(finished.stderr)
            outcome = outcome._replace(
                message=shortened(finished.stderr[crash.start() :]) if crash else ""
            )
        return outcome, finished.failure
