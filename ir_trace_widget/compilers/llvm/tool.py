"""LLVM's `opt`."""

import re
import shutil
from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path

from ir_trace_widget.compilers.llvm.reader import read_log
from ir_trace_widget.plugin import (
    PROBE_SECONDS,
    Memo,
    Outcome,
    StepRecord,
    Tool,
    fits_module_scope,
    flag_name,
    outcome_of_log,
    pass_name,
    run_process,
    shortened,
    take_option,
    unwrapped,
    with_flags,
)

_PASS_SECTION = re.compile(r"^(?!Machine)\w+ passes[^\n]*:\n((?:  .*\n)*)", re.MULTILINE)
_LOCAL_SECTION = re.compile(r"^(?:Function|Loop\w*) passes[^\n]*:\n((?:  .*\n)*)", re.MULTILINE)
_NAME = re.compile(r"^ +([\w.-]+)", re.MULTILINE)
_LEVELS = ("O0", "O1", "O2", "O3", "Os", "Oz")
_NEEDS_MEMORY_SSA = re.compile(r"(?:licm|lnicm)(?:<.*>)?")
_FUNCTION = re.compile(r"^\s*define\b", re.MULTILINE)
_BANNER = re.compile(r"^(?:; )?\*\*\* IR Dump (?:After|Before) ", re.MULTILINE)
_CRASH = re.compile(r"^(?:LLVM ERROR|PLEASE submit|Stack dump)", re.MULTILINE)
_OPTION = re.compile(r"^  --?([\w.-]+)", re.MULTILINE)
_RUNNING = re.compile(r"^ *Running pass: (.*) on ", re.MULTILINE)
_WHOLE = re.compile(r"^(?:; ModuleID|source_filename|target )", re.MULTILINE)
_LEGACY_NAME = re.compile(r"\(([\w-]+)\)$")
# These write files, open windows or crash, so none is run only to learn its name.
_NOT_PROBED = ("dot-", "view-", "print", "trigger-", "default", "ir2vec")
_LOOP = """
define void @f(i1 %again) {
  br label %loop
loop:
  br i1 %again, label %loop, label %end
end:
  ret void
}
"""


class LlvmTool(Tool):
    language = "llvm"
    text_flags = ("-S",)
    remark_flags = tuple(f"-pass-remarks{kind}=." for kind in ("", "-missed", "-analysis"))
    input_flags = "-print-before-all"
    module_flags = "-print-module-scope (for Clang, -mllvm -print-module-scope)"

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
        # A pass as a flag is the old way, and a flag that the tool lacks is taken for one.
        flags = [
            word for word in rest if _is_long_flag(word) and not self.is_option(flag_name(word))
        ]
        passes = [*levels, *unwrapped(pipeline or "", "module"), *map(flag_name, flags)]
        return passes, [word for word in rest if word not in flags]

    @cached_property
    def _options(self) -> set[str]:
        hidden = run_process([self.path, "--help-hidden"], "", PROBE_SECONDS).stdout
        listed = {*_OPTION.findall(self.usage + hidden)}
        # The old pass manager's passes, which are listed deeper. Code generation still uses them.
        return listed | ({*re.findall(r"^ {6}--([\w.-]+)", hidden, re.M)} - {*self.known_passes()})

    def is_option(self, name: str) -> bool:
        return name in self._options

    @cached_property
    def _titles(self) -> Memo[str, str]:
        return Memo(self._title)

    def _title(self, name: str) -> str:
        """What a dump calls a pass. The passes that prepare a loop for it come first."""
        flags = ["-debug-pass-manager", "-disable-output", "-disable-verify", "-"]
        command = [self.path, *self.pipeline_arguments([name]), *flags]
        return str(["", *_RUNNING.findall(run_process(command, _LOOP, PROBE_SECONDS).stderr)][-1])

    def is_pass_of(self, name: str, step: StepRecord) -> bool:
        if legacy := _LEGACY_NAME.search(step.name):
            return name == legacy[1]
        return not name.startswith(_NOT_PROBED) and self._titles[name] == step.name

    @cached_property
    def _usual(self) -> list[str]:
        levels = [f"default<{level}>" for level in ("O2", "O3", "O1", "Os", "Oz")]
        flags = ["-print-pipeline-passes", "-disable-output", "-"]
        commands = ([self.path, f"-passes={each}", *flags] for each in (*levels, "lto<O2>"))
        return [run_process(each, "", PROBE_SECONDS).stdout.replace("<>", "") for each in commands]

    def usual_pipelines(self) -> list[str]:
        return self._usual

    @staticmethod
    def other_way(step: StepRecord) -> str:
        legacy = _LEGACY_NAME.search(step.name)
        if not legacy or step.compared[0].language not in ("llvm", "machine"):
            return ""
        return (
            f"a log lacks what code generation needs to run {legacy[1]} alone, so add "
            f"-stop-before={legacy[1]} to llc (for Clang, -S -mllvm -stop-before={legacy[1]}), "
            f"and run llc -start-before={legacy[1]} -stop-after={legacy[1]} on the .mir file "
            "that this writes"
        )

    def is_part(self, step: StepRecord) -> bool:
        return not _WHOLE.search(step.before.text)

    def alone(self, ir: str, function: str, passes: Sequence[str]) -> str:
        local = _NAME.findall("".join(_LOCAL_SECTION.findall(self._listing)))
        extractor = shutil.which("llvm-extract", path=Path(self.path).resolve().parent)
        if not extractor or not set(map(pass_name, passes)) <= set(local):
            return ""
        command = [extractor, f"--func={function}", "--keep-const-init", "-S", "-"]
        finished = run_process(command, ir, PROBE_SECONDS)
        return "" if finished.failure else finished.stdout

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


def _is_long_flag(word: str) -> bool:
    return "=" not in word and len(flag_name(word)) > 1 and flag_name(word)[0].isalpha()
