"""A pipeline that can be edited in the notebook, above the viewer of its trace."""

import shlex
from collections.abc import Iterable
from typing import Any

import traitlets

from ir_trace_widget.api.compare import Comparison
from ir_trace_widget.api.trace import Trace
from ir_trace_widget.api.view import Scene, scene_of, store_of
from ir_trace_widget.model.errors import TraceError
from ir_trace_widget.notebook.widget import TraceWidget
from ir_trace_widget.pipelines.change import Change
from ir_trace_widget.pipelines.running import (
    DEFAULT_TIMEOUT,
    Attempt,
    attempt,
    find_tool,
    ir_text,
    pipeline_entries,
)
from ir_trace_widget.pipelines.tools import Words, split_words
from ir_trace_widget.report.stored import Json
from ir_trace_widget.support.files import PathLike

Passes = str | Iterable[str | tuple[str, bool]]


class Playground(TraceWidget):
    """Runs a tool as `ir_opt` does, and again whenever `passes` or `ir` changes."""

    passes = traitlets.Any([]).tag(sync=True)
    """`(pass, is_on)` pairs. Passes alone, or a pipeline's text, may be assigned too."""
    ir = traitlets.Any("")
    showing = traitlets.Enum(("trace", "comparison", "result"), "trace").tag(sync=True)
    """This attempt's passes, those against the previous attempt's, or the two results."""
    error = traitlets.Unicode("", read_only=True).tag(sync=True)
    """Why the latest pipeline failed. If it ran no pass, `trace` is still the one before."""

    _known_passes = traitlets.List(traitlets.Unicode()).tag(sync=True)
    _report = traitlets.Dict().tag(sync=True)

    def __init__(
        self,
        tool: PathLike,
        ir: object,
        args: Words = (),
        *,
        passes: Passes = (),
        timeout: float = DEFAULT_TIMEOUT,
        **traits: Any,
    ) -> None:
        self._tool, self._timeout = find_tool(tool), timeout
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
        if not self._is_open:
            return
        with self.hold_sync():
            error = self._run(self.ir, self.passes)
            if self._latest:
                self.trace = self._latest.trace
            self._tell(error)

    @traitlets.observe("trace", "showing")
    def _replace_trace(self, change: Any) -> None:
        if self._is_open:
            self._show(self._chosen_scene())

    def _words(self, entries: Iterable[tuple[str, bool]]) -> list[str]:
        chosen = [entry for entry, is_on in entries if is_on]
        return [*self._arguments, *self._tool.pipeline_arguments(chosen)]

    def _run(self, ir: str, entries: Iterable[tuple[str, bool]]) -> str:
        """Gives the error, if there is one."""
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
        kept: Json = {"ignore": self.ignore, "view": self.view}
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
                "passes": self.passes,
                "command": self.command,
                "isStale": bool(error and self._latest and error != self._latest.error),
                "verdict": self._change.verdict() if self._change else "",
                "hasResults": bool(self._change and self._change.results),
            }


def _entries(passes: Passes) -> list[tuple[str, bool]]:
    items = [passes] if isinstance(passes, str) else passes
    pairs = [item if isinstance(item, (tuple, list)) else (item, True) for item in items]
    return [(entry, bool(is_on)) for text, is_on in pairs for entry in pipeline_entries([text])]
