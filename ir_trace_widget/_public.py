"""The package's names that need no Jupyter."""

from ir_trace_widget.api.checks import Bisection, Checks, StepCheck
from ir_trace_widget.api.compare import AlignedStep, Comparison, compare
from ir_trace_widget.api.diff import Diff, Link, Pair
from ir_trace_widget.api.graph import Graph
from ir_trace_widget.api.history import Blame, BlamedLine, Event, History
from ir_trace_widget.api.loading import diff, example, load
from ir_trace_widget.api.memory import MemoryPlan, MemoryPlans
from ir_trace_widget.api.search import Count, Mention, Search
from ir_trace_widget.api.step import Step
from ir_trace_widget.api.summary import Summary
from ir_trace_widget.api.timeline import Timeline, load_timeline
from ir_trace_widget.api.trace import Trace
from ir_trace_widget.capturing.capture import capture
from ir_trace_widget.capturing.pass_diff import PassDiff, pass_diff
from ir_trace_widget.model.errors import TraceError
from ir_trace_widget.model.language import Location
from ir_trace_widget.model.memory import Buffer, Conflict
from ir_trace_widget.model.snapshot import Snapshot
from ir_trace_widget.model.steps import Remark
from ir_trace_widget.notebook.export import export_notebook
from ir_trace_widget.pipelines.running import ir_opt
from ir_trace_widget.timeline.dumping import dump_traces

__all__ = [
    "AlignedStep",
    "Bisection",
    "Blame",
    "BlamedLine",
    "Buffer",
    "Checks",
    "Comparison",
    "Conflict",
    "Count",
    "Diff",
    "Event",
    "Graph",
    "History",
    "Link",
    "Location",
    "MemoryPlan",
    "MemoryPlans",
    "Mention",
    "Pair",
    "PassDiff",
    "Remark",
    "Search",
    "Snapshot",
    "Step",
    "StepCheck",
    "Summary",
    "Timeline",
    "Trace",
    "TraceError",
    "capture",
    "compare",
    "diff",
    "dump_traces",
    "example",
    "export_notebook",
    "ir_opt",
    "load",
    "load_timeline",
    "pass_diff",
]
