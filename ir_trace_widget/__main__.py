"""`python -m ir_trace_widget` is `ir-trace`."""

from ir_trace_widget.cli.main import run_as_program

raise SystemExit(run_as_program())
