"""`xdsl-opt`, and the tools that projects derive from it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ir_trace_widget.plugin import (
    Finished,
    Outcome,
    SnapshotPool,
    StepRecord,
    Tool,
    TraceRecord,
    detect_language,
    flag_name,
    run_process,
    shortened,
    split_pipeline,
    take_option,
    with_flags,
)

_PASS_LIST = re.compile(r"Available\s+passes\s+are:(.*?)^  -", re.MULTILINE | re.DOTALL)
_BANNER = re.compile(r"^IR after \S+:\n", re.MULTILINE)
_TIME = re.compile(r"^Pass \S+ took (\S+) seconds\n", re.MULTILINE)
_END_OF_DUMP = "\n\n\n\n"
_TRACEBACK = re.compile(r"\A(?s:.*)^Traceback \(most recent call last\):\n(?: .*\n)*", re.MULTILINE)
# These change how the result is printed but not the dumps, so the last pass would get the blame.
_UNTRACEABLE = (
    *("o", "output-file", "split-input-file", "syntax-highlight"),
    *("print-op-generic", "print-no-properties", "print-debuginfo"),
)
_OPTIONS = "Options: "
_EMITTED = "The after is the code for the target, as the tool does not print the last pass's IR."


class XdslTool(Tool):
    language = "mlir"
    _last_input: tuple[str, list[str], Finished] | None = None

    def known_passes(self) -> list[str]:
        found = _PASS_LIST.search(self.usage)
        return sorted(split_pipeline("".join(found[1].split()))) if found else []

    def pipeline_arguments(self, passes: Sequence[str]) -> list[str]:
        return [f"--passes={','.join(passes)}"] if passes else []

    def take_passes(self, arguments: Sequence[str]) -> tuple[list[str], list[str]]:
        """A flag that the tool does not have is taken for a pass."""
        pipeline, rest = take_option(arguments, "passes", "p")
        flags = [each for each in rest if each[:2] == "--" and not self.is_option(flag_name(each))]
        passes = [*split_pipeline(pipeline or ""), *map(flag_name, flags)]
        return passes, [word for word in rest if word not in flags]

    def is_option(self, name: str) -> bool:
        # It takes the beginning of a flag for the flag.
        return f"--{name}" in self.usage and name not in self.known_passes()

    def placed(self, entry: str, step: StepRecord) -> list[str]:
        options = [note.removeprefix(_OPTIONS) for note in step.notes if note.startswith(_OPTIONS)]
        return [step.name + options[0]] if options else [entry]

    def run(self, ir: str, arguments: Sequence[str], timeout: float) -> tuple[Outcome, str]:
        for word in arguments:
            if flag_name(word) in _UNTRACEABLE:
                raise ValueError(f"{self.name} cannot show its passes with {word}; leave it out")
        pipeline, rest = take_option(arguments, "passes", "p")
        passes = split_pipeline(pipeline or "")
        target, plain = take_option(rest, "target", "t")
        start = self._printed_input(ir, plain, timeout)
        if start.failure or not passes:
            return Outcome(None, start.stdout, _without_traceback(start.stderr)), start.failure
        flags = [flag for flag in ("--print-between-passes", "--time-passes") if flag in self.usage]
        finished = run_process([self.path, *with_flags(arguments, flags)], ir, timeout)
        message = _without_traceback(finished.stderr)
        # It checks the names and the options of all passes before it runs the first.
        if finished.failure and "setup_pipeline" in finished.stderr:
            return Outcome(None, "", message), finished.failure
        steps = _steps(start.stdout, passes, finished, is_emitted=target not in (None, "mlir"))
        if not finished.failure:
            record = TraceRecord(self.name, tuple(steps))
            return Outcome(record, steps[-1].after.text, message), ""
        error = message or f"{self.name} {finished.failure}"
        nothing = replace(steps[-1].before, lines=())
        steps[-1] = replace(steps[-1], after=nothing, status="failed", error=error, missing="after")
        return Outcome(TraceRecord(self.name, tuple(steps)), "", ""), finished.failure

    def _printed_input(self, ir: str, arguments: list[str], timeout: float) -> Finished:
        """The tool does not print what its first pass gets, so it is run once with no passes."""
        if self._last_input and self._last_input[:2] == (ir, arguments):
            return self._last_input[2]
        finished = run_process([self.path, *arguments], ir, timeout)
        self._last_input = None if finished.failure else (ir, arguments, finished)
        return finished


def _steps(
    start: str, passes: Sequence[str], finished: Finished, *, is_emitted: bool
) -> list[StepRecord]:
    """Each pass prints its own words, its time and then the IR. The last has no banner."""
    pool = SnapshotPool()
    said, *dumps = _BANNER.split(finished.stdout)
    before = pool.from_text(start.rstrip("\n"), "mlir")
    steps = []
    for number, (entry, dump) in enumerate(zip(passes, [*dumps, None], strict=False), 1):
        words, seconds, rest = _split_at_time(said)
        text, _, said = (rest, "", "") if dump is None else dump.partition(_END_OF_DUMP)
        is_code = is_emitted and dump is None and not finished.failure
        after = pool.from_text(text.rstrip("\n"), detect_language(text) if is_code else "mlir")
        name, brace, options = entry.partition("{")
        notes = [f"{_OPTIONS}{brace}{options}"] * bool(brace) + [_EMITTED] * is_code
        notes += [f"The pass printed:\n{shortened(words)}"] * bool(words.strip())
        steps.append(StepRecord(name, number, before, after, notes=tuple(notes), seconds=seconds))
        before = after
    return steps


def _split_at_time(text: str) -> tuple[str, float | None, str]:
    found = _TIME.search(text)
    return (
        (text[: found.start()], float(found[1]), text[found.end() :]) if found else ("", None, text)
    )


def _without_traceback(stderr: str) -> str:
    return shortened(_TRACEBACK.sub("", stderr))
