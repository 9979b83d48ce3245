"""A pipeline that can be edited in the notebook, above the viewer of its trace."""

import shlex
from collections.abc import Iterable
from typing import Any

import traitlets

from ir_trace_widget.api.compare import Comparison
from ir_trace_widget.api.step import Step, record_of
from ir_trace_widget.api.trace import Trace
from ir_trace_widget.api.view import Scene, scene_of, store_of
from ir_trace_widget.model.compiler import Tool
from ir_trace_widget.model.errors import TraceError
from ir_trace_widget.notebook.widget import TraceWidget
from ir_trace_widget.pipelines.change import Change
from ir_trace_widget.pipelines.replaying import find_replay, latest_module
from ir_trace_widget.pipelines.running import (
    DEFAULT_TIMEOUT,
    Attempt,
    attempt,
    find_tool,
    ir_text,
    pipeline_entries,
)
from ir_trace_widget.pipelines.tools import Words, diagnostics, pass_name, split_words
from ir_trace_widget.report.stored import Json
from ir_trace_widget.support.files import PathLike

Passes = str | Iterable[str | tuple[str, bool]]
MAX_EDITED = 1_000_000
"""In characters. A longer input is not sent to the browser."""
_PUT_TOGETHER = (
    "The dump holds only a part of this step's input, so this is the module as last seen, and may "
    "differ from it. For the real one, add "
)
_CONTROLS = ("passes", "ir", "showing", "error", "_report")


class Playground(TraceWidget):
    """Runs a tool as `ir_opt` does, and again whenever `passes` or `ir` changes."""

    passes = traitlets.Any([]).tag(sync=True)
    """`(pass, is_on)` pairs. Passes alone, or a pipeline's text, may be assigned too."""
    ir = traitlets.Any("").tag(
        sync=True, to_json=lambda text, _: text if len(text) <= MAX_EDITED else None
    )
    showing = traitlets.Enum(("trace", "comparison", "result"), "trace").tag(sync=True)
    """This attempt's passes, those against the previous attempt's, or the two results."""
    error = traitlets.Unicode("", read_only=True).tag(sync=True)
    """Why the latest pipeline failed. If it ran no pass, `trace` is still the one before."""

    _known_passes = traitlets.List(traitlets.Unicode()).tag(sync=True)
    _report = traitlets.Dict().tag(sync=True)
    # The browser counts its edits, and shows that one is running until the two are equal.
    _asked = traitlets.Int().tag(sync=True)
    _answered = traitlets.Int().tag(sync=True)
    _note = ""

    def __init__(
        self,
        tool: PathLike | Tool,
        ir: object,
        args: Words = (),
        *,
        passes: Passes = (),
        timeout: float = DEFAULT_TIMEOUT,
        **traits: Any,
    ) -> None:
        self._tool, self._timeout = tool if isinstance(tool, Tool) else find_tool(tool), timeout
        named, self._arguments = self._tool.take_passes(split_words(args))
        entries, text = _entries(named) + _entries(passes), ir_text(ir)
        self._latest: Attempt | None = None
        self._change: Change | None = None
        error = self._run(text, entries)
        super().__init__(
            self._latest.trace if self._latest else Trace(self._tool.name),
            passes=entries,
            ir=text,
            _known_passes=self._tool.known_passes(),
            **traits,
        )
        self._tell(error)

    @classmethod
    def from_step(
        cls,
        step: Step,
        *,
        tool: PathLike | None = None,
        args: Words = (),
        passes: str | Iterable[str] = (),
        timeout: float = DEFAULT_TIMEOUT,
        **traits: Any,
    ) -> "Playground":
        """Starts from a step's input and pass, as `Step.reproduce` finds them."""
        replay = find_replay(step, tool, args, passes, timeout)
        # A part that cannot run alone is of no use here, though it is the real input.
        if not replay.runs and replay.tool.is_part(record_of(step)) and (ir := latest_module(step)):
            whole = find_replay(step, tool, args, passes, timeout, ir)
            if whole.runs:
                replay = whole._replace(doubt=_PUT_TOGETHER + whole.tool.module_flags)
        play = cls(
            replay.tool,
            replay.ir,
            replay.arguments,
            passes=replay.passes,
            timeout=timeout,
            **traits,
        )
        if play.error and not replay.passes:
            play.close()
            # Such as Triton's dialects in mlir-opt: no edit could make it run.
            raise TraceError(replay.doubt)
        same = (each for each in play.trace.steps if each.name == step.name)
        if first := next((each for each in same if each.scope == step.scope), None):
            play.step = first
        play._note = replay.doubt.partition("\n")[0]
        play._tell(play.error)
        return play

    @property
    def command(self) -> str:
        """The command line that runs the passes that are on."""
        return shlex.join([self._tool.name, *self._words(self.passes)])

    @property
    def comparison(self) -> Comparison | None:
        """Of the previous attempt, as run A, with this one."""
        return self._change.comparison if self._change else None

    @property
    def output(self) -> str:
        """The program that `trace` ends with; empty if the tool failed."""
        return self._latest.output if self._latest else ""

    @traitlets.validate("passes")
    def _valid_passes(self, proposal: Any) -> list[tuple[str, bool]]:
        return _entries(proposal["value"])

    @traitlets.validate("ir")
    def _valid_ir(self, proposal: Any) -> str:
        return ir_text(proposal["value"])

    @traitlets.observe("passes", "ir")
    def _try_again(self, _change: Any) -> None:
        # Both may change in one message.
        if not self._is_open or (self.ir, self.passes) == self._tried:
            return
        self._note = ""
        with self.hold_sync():
            error = self._run(self.ir, self.passes)
            if self._latest:
                self.trace = self._latest.trace
            self._tell(error)

    def set_state(self, sync_data: Json) -> None:
        try:
            super().set_state(sync_data)
            # An edit that is tidied back into what was there is no change, so nothing was sent.
            if sync_data.get("passes", []) not in ([], list(map(list, self.passes))):
                self.send_state("passes")
        finally:
            self._answered = sync_data.get("_asked", self._answered)

    def _stored_controls(self) -> Json:
        return {"playground": self.get_state(_CONTROLS)}

    @traitlets.observe("trace", "showing")
    def _replace_trace(self, change: Any) -> None:
        if self._is_open:
            self._show(self._chosen_scene())

    def _words(self, entries: Iterable[tuple[str, bool]]) -> list[str]:
        chosen = [entry for entry, is_on in entries if is_on]
        # A misspelt flag becomes a chip too, and is a flag again once it is mended.
        flags = [entry for entry in chosen if self._is_flag(entry)]
        passes = self._tool.pipeline_arguments([each for each in chosen if each not in flags])
        written = ("--" + each.replace("{", "=", 1).removesuffix("}") for each in flags)
        return [*self._arguments, *written, *passes]

    def _is_flag(self, entry: str) -> bool:
        name = pass_name(entry)
        is_pass = "(" in entry or "<" in entry or name in self._tool.known_passes()
        # With these the tool would end well, and run nothing.
        return not (is_pass or name.startswith(("help", "version"))) and self._tool.is_option(name)

    def _run(self, ir: str, entries: list[tuple[str, bool]]) -> str:
        """Gives the error, if there is one."""
        self._tried = ir, entries
        try:
            latest = attempt(self._tool, ir, self._words(entries), self._timeout)
        except TraceError as error:
            return str(error)
        if self._latest:
            self._change = Change(self._latest, latest, self._tool.language)
        self._latest = latest
        return latest.error

    def _chosen_scene(self) -> Scene:
        """The way of looking at a trace outlasts the attempt."""
        kept: Json = {"view": self.view}
        if not self.auto_ignore:
            kept["ignore"] = self.ignore
        change = self._change
        if change and self.showing == "comparison":
            return Scene(store_of(change.comparison), scene_of(change.comparison).state | kept)
        if change and change.results and self.showing == "result":
            return Scene(store_of(change.results), kept)
        first = change and change.comparison.first_divergence
        if first and first.b and store_of(first.b) is store_of(self.trace):
            kept["step"] = first.b.number
        return Scene(store_of(self.trace), kept)

    def _tell(self, error: str) -> None:
        with self.hold_sync():
            self.set_trait("error", error)
            self._report = {
                "command": self.command,
                "magic": f"%%ir_opt --play {self.command}",
                "diagnostics": diagnostics(error),
                "note": self._note,
                "isStale": bool(error and self._latest and error != self._latest.error),
                "verdict": self._change.verdict() if self._change else "",
                "hasResults": bool(self._change and self._change.results),
            }
        self._notice_change()


def _entries(passes: Passes) -> list[tuple[str, bool]]:
    items = [passes] if isinstance(passes, str) else passes
    pairs = [item if isinstance(item, (tuple, list)) else (item, True) for item in items]
    entries = [(entry, is_on) for text, is_on in pairs for entry in pipeline_entries([text])]
    return [(entry.lstrip("-") or entry, bool(is_on)) for entry, is_on in entries]
