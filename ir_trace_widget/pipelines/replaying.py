"""Running one step's pass again, on that step's input.

A dump names a pass's class and none of its options. So the tool is asked which of its passes that
is, and a command counts as the step's only if it gives what the step gave.
"""

import re
import shlex
import shutil
import warnings
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rapidfuzz import fuzz

from ir_trace_widget.analysis.changes import COSMETIC, change_names
from ir_trace_widget.api.step import Step, index_of, record_of
from ir_trace_widget.api.trace import Trace
from ir_trace_widget.api.view import store_of
from ir_trace_widget.model.compiler import Lazy, Tool, ToolFamily
from ir_trace_widget.model.errors import TraceError
from ir_trace_widget.model.steps import StepRecord
from ir_trace_widget.pipelines.running import (
    DEFAULT_TIMEOUT,
    Attempt,
    attempt,
    find_tool,
    installed_versions,
    origin_of,
    pipeline_entries,
)
from ir_trace_widget.pipelines.tools import (
    Words,
    diagnostics,
    pass_name,
    split_pipeline,
    split_words,
)
from ir_trace_widget.registry import compilers, language_named
from ir_trace_widget.support.files import PathLike, write_atomically
from ir_trace_widget.support.wording import either

_NESTED = re.compile(r"[\w.-]+(?:<[^>]*>)?\((.*)\)", re.DOTALL)
_MAX_GUESSES = 40
"""Each costs a start of the tool."""
_SCRIPT = "reproduce.sh"
_HEADER = "#!/bin/sh\n# Runs one pass: "


class Replay(NamedTuple):
    tool: Tool
    ir: str
    arguments: list[str]
    """Those that name no pass."""
    passes: list[str]
    doubt: str = ""
    """Why this may not be what the step did; empty if it gave the same."""
    runs: bool = True
    is_alone: bool = False
    """Whether the other functions were taken out of `ir`."""


def families_for(language: str) -> list[ToolFamily]:
    families = (family for each in compilers() for family in each.tools)
    return [each for each in families if getattr(_class_of(each), "language", "") == language]


def _class_of(family: ToolFamily) -> type[Tool]:
    return family.create.load() if isinstance(family.create, Lazy) else family.create  # type: ignore[return-value]


def find_replay(
    step: Step,
    tool: PathLike | None = None,
    args: Words = (),
    passes: str | Iterable[str] = (),
    timeout: float = DEFAULT_TIMEOUT,
    ir: str = "",
) -> Replay:
    """The first that gives the step's result, or else the nearest. `ir` replaces the input."""
    record, origin = record_of(step), origin_of(store_of(step))
    language = record.compared[0].language
    families = families_for(language)
    if not families:
        raise TraceError(
            _other_way(record)
            or f"step {record.label} is in {language}, on which no tool runs one pass"
        )
    if record.missing == "before":
        flags = _class_of(families[0]).input_flags
        raise TraceError(f"the dump does not hold the input of step {record.label}; add {flags}")
    tools = [find_tool(tool)] if tool else [origin.tool] if origin else _installed(families)
    named, arguments = pipeline_entries(passes), split_words(args)
    if origin and not tool:
        arguments = arguments or origin.arguments
    found: list[Replay] = []
    for each in tools:
        entries = [] if named else _entries(each, record, origin.passes if origin else [])
        asking = [at for at in each.remark_flags if record.remarks and at not in arguments]
        for chosen in [named] if named else ([entry] for entry in entries):
            replay = Replay(each, ir or record.before.text, [*arguments, *asking], chosen)
            found.append(_tried(replay, record, timeout))
            if not found[-1].doubt:
                return found[-1]
            if diagnostics(found[-1].doubt):
                break
    if found:
        # Of tools that refuse the input, the one that read furthest is nearest in version.
        return max(found, key=lambda replay: (replay.runs, diagnostics(replay.doubt)[:1]))
    doubt = _other_way(record) or (
        f"{either(dict.fromkeys(each.name for each in tools))} has no pass that is known to be "
        f"{record.name}; name it in `passes`, or give the `tool` that has it"
    )
    return Replay(tools[0], ir or record.before.text, arguments, [], doubt, runs=False)


def _other_way(step: StepRecord) -> str:
    makers = (_class_of(family) for each in compilers() for family in each.tools)
    ways = (each.other_way(step) for each in makers if hasattr(each, "other_way"))
    return next(filter(None, ways), "")


def _installed(families: Sequence[ToolFamily]) -> list[Tool]:
    tools = []
    for name in (name for each in families for name in installed_versions(each.example)):
        with suppress(TraceError):
            tools.append(find_tool(name))
    if not tools:
        names = either(each.example for each in families)
        raise TraceError(f"found no {names} on PATH; install it, or give its path as `tool`")
    return tools


def _entries(tool: Tool, step: StepRecord, given: Sequence[str]) -> list[str]:
    """What a step's pass may be in a pipeline. `given` is the one that it ran in, if known."""
    variants = _leaves(pipeline_entries([*given, *tool.usual_pipelines()]))
    known = tool.known_passes()
    quoted = [each for each in re.findall(r"[\w.-]+", step.name) if each in known]
    used = _likeliest(step.name, [each for each in map(pass_name, variants) if each in known])
    guesses = _likeliest(step.name, known)[:_MAX_GUESSES]
    for name in dict.fromkeys([*quoted, *guesses[:3], *used, *guesses]):
        if tool.is_pass_of(name, step):
            entries = [*(each for each in variants if pass_name(each) == name), name]
            ways = [way for each in entries for way in tool.placed(each, step)]
            guessed = tool.options_to_try(name)[:_MAX_GUESSES]
            return list(dict.fromkeys([*ways, *(tool.placed(each, step)[0] for each in guessed)]))
    return []


def _leaves(entries: Iterable[str]) -> list[str]:
    """The distinct passes of a pipeline with their options, however deeply they are nested."""
    found = [
        _leaves(split_pipeline(nested[1])) if (nested := _NESTED.fullmatch(entry)) else [entry]
        for entry in entries
    ]
    return list(dict.fromkeys(leaf for each in found for leaf in each))


def _likeliest(title: str, names: Iterable[str]) -> list[str]:
    """A tool's names for its passes, by how much they resemble what a dump calls one."""
    words = re.findall(r"[A-Z]+(?![a-z])|[A-Za-z][a-z]*|\d+", title.removesuffix("Pass"))
    spaced, joined = " ".join(words).lower(), "".join(words).lower()

    def likeness(name: str) -> float:
        in_order = fuzz.ratio(joined, name.replace("-", ""))
        return in_order + fuzz.token_set_ratio(spaced, name.replace("-", " "))

    return sorted(names, key=likeness, reverse=True)


def _tried(replay: Replay, step: StepRecord, timeout: float) -> Replay:
    tool = replay.tool
    words = [*replay.arguments, *tool.pipeline_arguments(replay.passes)]
    cures = [f"the dump holds only a part of the program, so add {tool.module_flags}"]
    cures = cures if tool.is_part(step) else []
    if step.shared:
        cures.append(
            f"passes that were not printed may have run between, so add {tool.input_flags}"
        )
    try:
        result = attempt(tool, replay.ir, words, timeout)
    except TraceError as error:
        cure = "; ".join(cures) or "give the `tool` and the `args` that made the dump"
        doubt = f"{tool.name} refuses the input or the pass of step {step.label}: {cure}\n{error}"
        return replay._replace(doubt=doubt, runs=False)
    if step.status == "failed" or result.error:
        is_same = step.status == "failed" and bool(result.error)
    elif step.missing:
        return replay._replace(doubt=f"the dump holds no result of step {step.label} to compare")
    else:
        is_same = _gives_after(replay, step, result, timeout)
    if is_same:
        return replay
    cure = "; ".join(cures) or (
        "a dump holds neither a pass's options nor the tool's version, so give `passes` or `tool`"
    )
    command = shlex.join([tool.name, *words])
    return replay._replace(doubt=f"{command} does not do what step {step.label} did: {cure}")


def _gives_after(replay: Replay, step: StepRecord, result: Attempt, timeout: float) -> bool:
    """In the step's function, as the command runs the pass on the others too."""

    def printed(text: str) -> str:
        """For a dump may be in generic syntax, hold locations, or name another file."""
        with suppress(TraceError):
            return attempt(replay.tool, text, replay.arguments, timeout).output or text
        return text

    after = step.after.text
    if replay.is_alone:
        after = replay.tool.alone(after, step.scope, replay.passes)
    expected = printed(after)
    # A pass on loops runs several times in one function.
    runs = [each for each in result.trace.steps if step.scope and each.scope == step.scope]
    texts = [result.output, *(each.after.text for each in runs if each.name == step.name)]
    for text in dict.fromkeys(texts):
        named = [("expected", expected), ("given", printed(text))]
        pair = Trace.from_snapshots(named, language=replay.tool.language)
        with suppress(ValueError):
            if pair.diff(1, function=step.scope or None).changes <= change_names(COSMETIC):
                return True
    return False


def latest_module(step: Step) -> str:
    """The program as last seen before a step, with the functions dumped since put into it."""
    try:
        from ir_trace_widget.testing.checking.programs import pipeline_points, text_of
    except ImportError:
        return ""
    store, index = store_of(step), index_of(step)
    chains = pipeline_points(store.analyzer.parser, store.steps[: index + 1])
    own = next((points for points in chains if any(each.step == index for each in points)), [])
    earlier = (each for each in reversed(own) if (each.step, each.side) != (index, "after"))
    return text_of(next((each.program for each in earlier if each.program), ()))


def reproduce(
    step: Step, folder: PathLike, tool: PathLike | None, args: Words, passes: str | Iterable[str]
) -> Path:
    replay = find_replay(step, tool, args, passes)
    if not replay.runs:
        raise TraceError(replay.doubt)
    is_one_of_many = _is_one_of_many(step)
    if is_one_of_many and not replay.doubt:
        replay = _narrowed(replay, record_of(step))
    home, found = Path(folder).expanduser(), replay.tool
    name = "input" + next(iter(language_named(found.language).suffixes), ".txt")
    script = home / _SCRIPT
    is_ours = script.is_file() and script.read_bytes().startswith(_HEADER.encode())
    if not is_ours and (script.exists() or (home / name).exists()):
        raise TraceError(f"{home} already holds {name} or {_SCRIPT}; choose another folder")
    program = found.name if shutil.which(found.name) == found.path else found.path
    words = [*replay.arguments, *found.pipeline_arguments(replay.passes), *found.text_flags]
    lines = [_HEADER + _one_line(record_of(step).label)]
    if is_one_of_many and not replay.is_alone:
        scope = _one_line(step.scope)
        lines.append(f"# The step ran on {scope}. This runs the pass on every function.")
    lines += [f"# Warning: {_one_line(replay.doubt)}"] * bool(replay.doubt)
    lines += ['cd "$(dirname "$0")" || exit', shlex.join([program, *words, name]), ""]
    home.mkdir(parents=True, exist_ok=True)
    write_atomically(home / name, replay.ir)
    write_atomically(script, "\n".join(lines)).chmod(0o755)
    if replay.doubt:
        warnings.warn(replay.doubt, stacklevel=4)
    return script


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _is_one_of_many(step: Step) -> bool:
    functions = store_of(step).analyzer.parser.module(record_of(step).before).functions
    return step.scope in functions and len(functions) > 1


def _narrowed(replay: Replay, step: StepRecord) -> Replay:
    """What the pass does to the other functions, and says of them, is not the step's."""
    if ir := replay.tool.alone(replay.ir, step.scope, replay.passes):
        alone = _tried(replay._replace(ir=ir, is_alone=True), step, DEFAULT_TIMEOUT)
        return replay if alone.doubt else alone
    return replay
