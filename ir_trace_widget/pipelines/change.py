"""How one attempt at a pipeline differs from the one before."""

from ir_trace_widget.analysis.changes import COSMETIC, change_names
from ir_trace_widget.api.compare import compare
from ir_trace_widget.api.trace import Trace
from ir_trace_widget.api.view import store_of
from ir_trace_widget.pipelines.running import Attempt

_SIDES = {"sides": ["Previous (A)", "This (B)"]}


class Change:
    def __init__(self, previous: Attempt, latest: Attempt, language: str) -> None:
        self.comparison = compare(previous.trace, latest.trace)
        store = store_of(self.comparison)
        rows = store.record.attachments["comparison"]["rows"]
        store.attach("comparison", _SIDES | {"rows": rows})
        self.results: Trace | None = None
        """One step from the previous result to this one, if both attempts gave one."""
        if previous.output and latest.output:
            texts = [("previous", previous.output), ("Result", latest.output)]
            self.results = Trace.from_snapshots(texts, language=language, title="The two results")
            store_of(self.results).attach("comparison", _SIDES)

    def verdict(self) -> str:
        return f"{self._of_passes()} {self._of_results()}".strip()

    def _of_passes(self) -> str:
        first = self.comparison.first_divergence
        if not first:
            return "No pass acts differently."
        if not first.a and not first.b:
            return f"The {first.name.strip('()')} differs."
        since = "" if first.a and first.b else ", new here" if first.b else ", no longer here"
        return f"First difference: {first.name}{since}."

    def _of_results(self) -> str:
        if not self.results:
            return ""
        diff = self.results.diff(1)
        is_same = diff.changes <= change_names(COSMETIC)
        return "The result is the same." if is_same else f"Result: {diff.account}."
